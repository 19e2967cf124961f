//! The version, and the notices that the embedded fonts ask for.

use super::dialogs::{self, Dialog};
use super::{App, theme};
use eframe::egui::{self, RichText, Ui};

pub const ICON: &[u8] = include_bytes!("../../assets/desktop/fogwright.png");

pub struct About;

impl Dialog for About {
    fn show(&mut self, _: &mut App, ui: &mut Ui) -> bool {
        ui.set_width(620.0);
        ui.heading(concat!("Fogwright ", env!("CARGO_PKG_VERSION")));
        ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
        ui.label("It is under the MIT licence or the Apache License 2.0, at your choice.");
        ui.separator();
        ui.collapsing("Licences of the fonts", |ui| {
            egui::ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).show(ui, |ui| {
                ui.add(egui::Label::new(RichText::new(include_str!("../../NOTICE")).small()).selectable(true));
            });
        });
        !dialogs::buttons(ui, |ui| ui.add(theme::primary("Close")).clicked())
    }
}
