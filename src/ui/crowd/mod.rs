//! The Crowd tab, and the heat map's legend.

mod heat;
pub mod legend;
mod tracks;

use super::form::Form;
use super::inspector::section;
use super::objects::site_icon;
use super::{App, Command, theme};
use crate::edit::Tool;
use crate::map::{Catalog, CrowdSettings, MAX_AGENTS, MAX_SPOTS, Site, SiteKind};
use crate::play::crowd::Behaviour;
use eframe::egui::{self, Ui};

const BEHAVIOURS: [&str; 4] = ["Wander", "Visit", "Rest", "Facility"];

pub fn show(app: &mut App, ui: &mut Ui) {
    section(ui, "Crowd", true, |ui| crowd(app, ui));
    section(ui, "Behaviour", false, |ui| behaviour(app, ui));
    section(ui, "Recorded tracks", true, |ui| tracks::show(app, ui));
    section(ui, "Heat map", true, |ui| heat::show(app, ui));
}

/// How many agents there are, and what they see with.
pub fn load_rows(form: &mut Form, catalog: &Catalog, crowd: &mut CrowdSettings) {
    form.slider_within("Agents", &mut crowd.agents, 0..=2000, 0..=MAX_AGENTS, "");
    let types = catalog.types.iter().map(|named| (Some(named.id), named.name.as_str()));
    form.dropdown(
        "Agents' sight",
        &mut crowd.revealer_type,
        &[(None, "Nothing")].into_iter().chain(types).collect::<Vec<_>>(),
    )
    .on_hover_text("With a revealer type, every agent reveals fog for its team");
}

fn crowd(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let rows = |form: &mut Form, crowd: &mut CrowdSettings| {
        load_rows(form, &catalog, crowd);
        form.number("Seed", &mut crowd.seed, 0..=u32::MAX, 0.1, "").on_hover_text("The same seed gives the same crowd");
    };
    app.edit_part(ui, catalog.crowd, rows, |map, crowd| map.catalog_mut().crowd = crowd);
    app.clock.is_playing |= catalog.crowd.agents == 0 && app.editor.map().catalog.crowd.agents > 0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for kind in SiteKind::ALL {
            let button = ui.add(egui::Button::new((theme::icon(site_icon(kind)), kind.name())));
            let name = format!("Place {}", kind.name().to_lowercase());
            if super::form::named(button, &name).on_hover_text(name).clicked() {
                app.editor.options.site_kind = kind;
                app.commands.push(Command::Tool(Tool::Site));
            }
        }
    });
}

fn behaviour(app: &mut App, ui: &mut Ui) {
    let doing = |behaviour| {
        let crowd = app.editor.play.agents().crowd();
        crowd.map_or(0, |crowd| crowd.behaviours().filter(|&own| own == Some(behaviour)).count())
    };
    let now = Behaviour::ALL.map(doing);
    let rows = |form: &mut Form, crowd: &mut CrowdSettings| {
        form.note("How often an agent chooses each.");
        let weights = &mut crowd.weights;
        let weights = [&mut weights.wander, &mut weights.visit, &mut weights.rest, &mut weights.facility];
        weights.into_iter().zip(BEHAVIOURS).for_each(|(weight, name)| _ = form.slider(name, weight, 0..=100, ""));
        form.note(&format!("Now {} wander, {} visit, {} rest and {} use a facility.", now[0], now[1], now[2], now[3]));
        form.slider_within("Walking speed", &mut crowd.speed, 0.2..=8.0, 0.01..=1000.0, " m/s");
        form.slider_within("Stay", &mut crowd.stay_seconds, 0.0..=60.0, 0.0..=3600.0, " s")
            .on_hover_text("The mean time of a rest, or of a wait at a spot");
    };
    app.edit_part(ui, app.editor.map().catalog.crowd, rows, |map, crowd| map.catalog_mut().crowd = crowd);
}

/// The rows of a selected site.
pub fn site_rows(form: &mut Form, site: &mut Site) {
    form.dropdown("Kind", &mut site.kind, &SiteKind::ALL.map(|kind| (kind, kind.name())));
    form.slider("Weight", &mut site.weight, 0.0..=2.0, "")
        .on_hover_text("How often it is chosen among those of its kind");
    if site.kind != SiteKind::Spawn {
        form.slider_within("Waiting spots", &mut site.spots, 0..=60, 0..=MAX_SPOTS, "")
            .on_hover_text("Those who find none free look around and leave");
        form.slider_within("Own heat", &mut site.heat, 0.0..=20.0, 0.0..=1e6, "")
            .on_hover_text("It adds the heat of this many agents");
    }
}
