//! The clock that drives play, and its bar.

use super::commands::Command;
use super::{App, form, toolbar};
use crate::map::Map;
use crate::play::{Play, TICKS_PER_SECOND, tick_at};
use eframe::egui::{self, Ui};

const SPEEDS: [(f64, &str); 6] = [(0.25, "0.25x"), (0.5, "0.5x"), (1.0, "1x"), (2.0, "2x"), (4.0, "4x"), (8.0, "8x")];

pub struct Clock {
    pub is_playing: bool,
    speed: f64,
    /// Time that has passed and is less than a tick.
    spare_ticks: f64,
    /// The timeline's length. It doubles when play reaches its end.
    length_seconds: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_playing: false, speed: 1.0, spare_ticks: 0.0, length_seconds: 60.0 }
    }
}

impl Clock {
    /// A map in which something walks starts playing.
    pub fn for_map(map: &Map) -> Self {
        Self {
            is_playing: map.has_agents() || map.objects.values().any(|object| !object.patrol.waypoints.is_empty()),
            ..Self::default()
        }
    }

    /// Where play cannot keep up, time slows and does not pile up.
    pub fn advance(&mut self, play: &mut Play, seconds: f64) {
        if self.is_playing && play.tick() == play.goal() {
            self.spare_ticks += seconds.min(0.25) * self.speed * TICKS_PER_SECOND;
            play.advance(self.spare_ticks as u64);
            self.spare_ticks = self.spare_ticks.fract();
        }
    }

    /// Play time between ticks too, so that noise drifts smoothly.
    pub fn seconds(&self, play: &Play) -> f64 {
        play.seconds() + self.spare_ticks / TICKS_PER_SECOND
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        toolbar::command_button(app, ui, Command::Restart);
        toolbar::command_button(app, ui, Command::Play);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            toolbar::command_button(app, ui, Command::ResetExplored);
            form::dropdown(ui, "Speed", &mut app.clock.speed, &SPEEDS, 58.0).on_hover_text("Speed of play");
            let (clock, play) = (&mut app.clock, &mut app.editor.play);
            let mut seconds = play.goal() as f64 / TICKS_PER_SECOND;
            let typed = egui::DragValue::new(&mut seconds)
                .range(0.0..=86_400.0)
                .speed(0.05)
                .fixed_decimals(1)
                .suffix(" s")
                .update_while_editing(false);
            let typed = form::named(ui.add_sized([62.0, 22.0], typed), "Play time");
            let tracks = play.map().catalog.tracks.as_ref().map_or(0.0, |tracks| tracks.seconds().min(86_400.0));
            clock.length_seconds = clock.length_seconds.max(tracks.ceil());
            while seconds > clock.length_seconds {
                clock.length_seconds *= 2.0;
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 10.0).max(20.0);
            let scrubbed = form::named(
                ui.add(egui::Slider::new(&mut seconds, 0.0..=clock.length_seconds).show_value(false).smart_aim(false)),
                "Timeline",
            );
            clock.is_playing &= !scrubbed.dragged() && !typed.has_focus();
            if scrubbed.changed() || typed.changed() {
                play.seek(tick_at(seconds));
            }
            super::analyse::draw_on_timeline(app, ui, scrubbed.rect, app.clock.length_seconds);
        });
    });
    ui.add_space(1.0);
}
