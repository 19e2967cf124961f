//! The status bar, and the notices that show over the canvas.

use super::{App, theme};
use crate::map::cell_of;
use eframe::egui::{self, Ui};
use std::time::{Duration, Instant};

pub struct Notice {
    text: String,
    is_warning: bool,
    until: Instant,
}

impl Notice {
    pub fn new(text: String, is_warning: bool) -> Self {
        Self { text, is_warning, until: Instant::now() + Duration::from_secs(if is_warning { 7 } else { 3 }) }
    }
}

pub fn show_notice(app: &mut App, ui: &mut Ui, canvas: egui::Rect) {
    app.notice.take_if(|notice| Instant::now() >= notice.until);
    let Some(notice) = &app.notice else { return };
    ui.ctx().request_repaint_after(notice.until.saturating_duration_since(Instant::now()));
    let area = egui::Area::new(egui::Id::unique("notice"))
        .pivot(egui::Align2::CENTER_BOTTOM)
        .fixed_pos(canvas.center_bottom() - egui::vec2(0.0, 14.0));
    area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).inner_margin(9.0).show(ui, |ui| {
            ui.set_max_width((canvas.width() - 60.0).max(120.0));
            ui.colored_label(
                if notice.is_warning { ui.visuals().warn_fg_color } else { ui.visuals().text_color() },
                &notice.text,
            );
        });
    });
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let backend = ui.weak(if app.preview.uses_gpu_sight() { "Sight: GPU" } else { "Sight: CPU" });
            backend.on_hover_ui(|ui| {
                let (gpu, stats) = (app.preview.gpu(), app.editor.play.fog().stats());
                ui.label(format!(
                    "Drawing on {}{}",
                    gpu.name(),
                    if gpu.is_software() { ", a software adapter" } else { "" }
                ));
                ui.label(format!(
                    "{} revealers, of which {} were recomputed at the last tick",
                    stats.revealers, stats.recomputed
                ));
            });
            ui.separator();
            super::analyse::show_badge(app, ui);
            ui.label(cursor_text(app));
            ui.separator();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| activity(app, ui));
        });
    });
}

/// The running job, or else the tool's hint.
fn activity(app: &App, ui: &mut Ui) {
    let play = &app.editor.play;
    if let Some(job) = app.jobs.running.as_ref().or(app.long_jobs.running.as_ref()) {
        progress_bar(ui, &job.name, job.progress.done());
        if ui.add_enabled(!job.progress.is_cancelled(), egui::Button::new("Stop")).clicked() {
            job.progress.cancel();
        }
    } else if play.goal() > play.tick() + 60 {
        progress_bar(ui, "Playing up to there", play.tick() as f32 / play.goal() as f32);
    } else {
        ui.label(theme::icon(super::Command::Tool(app.editor.tool()).entry().icon));
        ui.add(egui::Label::new(app.editor.hint()).truncate());
    }
}

fn progress_bar(ui: &mut Ui, name: &str, done: f32) {
    let label = ui.label(name);
    ui.add(egui::ProgressBar::new(done).desired_width(160.0).desired_height(12.0).animate(true)).labelled_by(label.id);
}

fn cursor_text(app: &App) -> String {
    let (editor, map) = (&app.editor, app.editor.map());
    let (settings, bounds) = (&map.settings, map.settings.bounds);
    let Some(point) =
        editor.pointer.map(|pointer| pointer.position).filter(|&point| settings.rect().contains(cell_of(point)))
    else {
        return format!("{} x {} cells of {} m", bounds.columns, bounds.rows, bounds.cell_size);
    };
    let (cell, local, world) = (cell_of(point), settings.local_cell(point), settings.world_from_grid(point));
    let extent = editor.extent().map(|size| format!("{} x {} cells     ", size.x, size.y)).unwrap_or_default();
    let material = map
        .catalog
        .material(map.obstacles.get(cell))
        .map(|material| format!("{}     ", material.name))
        .unwrap_or_default();
    let height = settings.world_height(map.ground.get(cell));
    format!(
        "{extent}{material}Cell {}, {}     x {:.1}  z {:.1}     Height {height:.2} m",
        local.x, local.y, world.x, world.y
    )
}
