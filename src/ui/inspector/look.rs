//! The Look tab: the gallery of presets, and every value of the one in use.

use super::section;
use super::settings::PICTURE_ENDINGS;
use crate::gpu::{Camera, CameraKind};
use crate::map::looks;
use crate::ui::file_dialog::Request;
use crate::ui::form::{self, Form};
use crate::ui::{App, theme};
use eframe::egui::{self, Color32, Rect, Ui, pos2, vec2};
use fogwright_runtime::look::{Blend, DistanceMode, FogLook, Look, Tiling};
use lucide_icons::Icon;

const MODES: [(DistanceMode, &str); 4] = [
    (DistanceMode::Off, "Off"),
    (DistanceMode::Linear, "Linear"),
    (DistanceMode::Exp, "Exp"),
    (DistanceMode::Exp2, "Exp2"),
];

/// One of a look's pictures.
type Slot = fn(&mut Look) -> &mut Tiling;

pub fn show(app: &mut App, ui: &mut Ui) {
    let available = looks::available(&app.editor.map().catalog);
    gallery(app, ui, &available);
    manage(app, ui);
    let others = available.iter().map(|look| (Some(look.name.clone()), look.name.as_str()));
    let compared: Vec<_> = [(None, "Nothing")].into_iter().chain(others).collect();
    form::show(ui, |form| _ = form.dropdown("Compare with", &mut app.canvas.compared, &compared));

    let (look, mut browsed) = (app.editor.map().catalog.look().clone(), None);
    let rows = |form: &mut Form, look: &mut Look| {
        form.text("Preset name", &mut look.name);
        fog(form, look);
        scene(form, look, &mut browsed);
    };
    app.edit_part(ui, look, rows, |map, look| map.catalog_mut().replace_look(look));
    if let Some(slot) = browsed {
        app.ask_for_path(Request::open("Choose a picture", &PICTURE_ENDINGS), move |app, path| {
            app.edit("Change picture", |map| {
                slot(map.catalog_mut().look_mut()).path = path.to_string_lossy().into_owned()
            });
            Ok(())
        });
    }
    section(ui, "Game camera", false, |ui| camera(app, ui));
}

/// The map's own looks come first. Choosing a shipped one copies it into the map.
fn gallery(app: &mut App, ui: &mut Ui, available: &[Look]) {
    let presets = &app.editor.map().catalog.presets;
    let (in_use, own, mut clicked) = (presets.look, presets.looks.len(), None);
    let width = (ui.available_width() - 12.0) / 3.0;
    // By name, so that a look keeps its place when it is copied.
    let mut order: Vec<usize> = (0..available.len()).collect();
    order.sort_by_key(|&index| &available[index].name);
    for (row, indices) in order.chunks(3).enumerate() {
        ui.horizontal(|ui| {
            for (column, &index) in indices.iter().enumerate() {
                let look = &available[index];
                let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.625 + 17.0), egui::Sense::click());
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &look.name));
                let (picture, painter) = (rect.with_max_y(rect.max.y - 17.0), ui.painter_at(rect));
                let fill = if index == in_use { theme::ACCENT } else { ui.style().interact(&response).weak_bg_fill };
                painter.rect_filled(rect, 4.0, fill);
                if let Some(texture) = app.inspector.thumbnails.get(ui.ctx(), &app.preview, 3 * row + column, look) {
                    painter.image(
                        texture,
                        picture.shrink(2.0),
                        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                        Color32::WHITE,
                    );
                }
                let color = if index == in_use { Color32::WHITE } else { ui.visuals().text_color() };
                painter.text(
                    rect.center_bottom() - vec2(0.0, 9.5),
                    egui::Align2::CENTER_CENTER,
                    &look.name,
                    egui::FontId::proportional(12.0),
                    color,
                );
                if response
                    .on_hover_text(if index < own {
                        "In this map"
                    } else {
                        "Shipped with Fogwright; choosing it copies it into the map"
                    })
                    .clicked()
                {
                    clicked = Some(index);
                }
            }
        });
    }
    if let Some(index) = clicked {
        app.edit(&format!("Use the look {}", available[index].name), |map| match map.catalog_mut() {
            catalog if index < own => catalog.presets.look = index,
            catalog => catalog.add_look(available[index].clone()),
        });
    }
}

fn manage(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let look = catalog.look().clone();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if ui.button("Duplicate look").clicked() {
            app.edit("Duplicate look", |map| map.catalog_mut().add_look(look.clone()));
        }
        if ui.button("Load…").on_hover_text("Add a look from a file").clicked() {
            app.ask_for_path(Request::open("Load a look", &["json"]), |app, path| {
                let look = looks::open(&path)?;
                app.edit("Import look", |map| map.catalog_mut().add_look(look));
                Ok(())
            });
        }
        if ui.button("Share…").on_hover_text("Save this look as a file, for other maps").clicked() {
            app.ask_for_path(Request::save("Save the look", &look.name, "foglook.json"), move |_, path| {
                looks::save(&look, &path)
            });
        }
        let remove = ui
            .add_enabled_ui(catalog.presets.looks.len() > 1, |ui| {
                theme::icon_button(ui, Icon::Trash2, "Remove look", false)
            })
            .inner;
        if remove.on_hover_text("Remove this look from the map").clicked() {
            app.edit("Remove look", |map| {
                let presets = &mut map.catalog_mut().presets;
                presets.looks.remove(std::mem::take(&mut presets.look));
            });
        }
    });
}

fn fog(form: &mut Form, Look { fog, noise, distance_fog, .. }: &mut Look) {
    form.section("Fog of war", true, |form| {
        form.color("Fog colour", &mut fog.color);
        form.slider("Fog opacity", &mut fog.opacity, 0.0..=1.0, "");
        form.choice("Blend", &mut fog.blend, &[(Blend::Mix, "Mix"), (Blend::Multiply, "Multiply")]);
        form.color("Explored tint", &mut fog.explored_tint);
        form.slider("Its brightness", &mut fog.explored_brightness, 0.0..=2.5, "");
        form.slider("Its saturation", &mut fog.explored_saturation, 0.0..=1.0, "");
        form.slider_within("Softness", &mut fog.softness_cells, 0.0..=8.0, 0.0..=FogLook::MAX_SOFTNESS_CELLS, "")
            .on_hover_text("In fog cells");
        if form.slider("Edge start", &mut fog.edge_start, 0.0..=1.0, "").changed() {
            fog.edge_end = fog.edge_end.max(fog.edge_start);
        }
        if form.slider("Edge end", &mut fog.edge_end, 0.0..=1.0, "").changed() {
            fog.edge_start = fog.edge_start.min(fog.edge_end);
        }
        form.slider_within("Fade", &mut fog.fade_seconds, 0.0..=2.0, 0.0..=30.0, " s");
    });
    form.section("Drifting noise", false, |form| {
        form.slider("Noise strength", &mut noise.strength, 0.0..=1.0, "");
        form.slider("Noise scale", &mut noise.scale, 1.0..=200.0, " m");
        form.slider("Drift speed", &mut noise.speed, 0.0..=20.0, " m/s");
        form.slider("Drift direction", &mut noise.direction_degrees, 0.0..=360.0, "°");
        form.note("It drifts while the timeline plays.");
    });
    form.section("Distance fog", false, |form| {
        form.dropdown("Mode", &mut distance_fog.mode, &MODES);
        if distance_fog.mode == DistanceMode::Linear {
            form.slider_within("Start", &mut distance_fog.start, 0.0..=500.0, -1e6..=1e6, " m");
            form.slider_within("End", &mut distance_fog.end, 0.0..=1500.0, -1e6..=1e6, " m");
        } else if distance_fog.mode != DistanceMode::Off {
            form.slider_within("Density", &mut distance_fog.density, 0.0002..=0.1, 0.0..=10.0, "");
        }
        if distance_fog.mode != DistanceMode::Off {
            form.color("Haze colour", &mut distance_fog.color);
            form.choice("Measured", &mut distance_fog.radial, &[(false, "By depth"), (true, "By distance")]);
        }
    });
}

fn scene(form: &mut Form, Look { surface, light, toon, snow, .. }: &mut Look, browsed: &mut Option<Slot>) {
    form.section("Ground surface", false, |form| {
        if picture(form, "Albedo", &mut surface.albedo) {
            *browsed = Some(|look| &mut look.surface.albedo);
        }
        if surface.albedo.path.is_empty() {
            form.color("Low ground", &mut surface.low_color);
            form.color("High ground", &mut surface.high_color);
            form.color("Cliffs", &mut surface.cliff_color);
            form.slider("Variation", &mut surface.variation, 0.0..=1.5, "");
        } else {
            tiling(form, "Albedo", &mut surface.albedo);
        }
        form.color("Tint", &mut surface.tint);
        if picture(form, "Normal map", &mut surface.normal_map) {
            *browsed = Some(|look| &mut look.surface.normal_map);
        }
        tiling(form, "Bump", &mut surface.normal_map);
        form.slider("Bump scale", &mut surface.bump_scale, 0.0..=3.0, "");
    });
    form.section("Light", false, |form| {
        form.slider("Sun direction", &mut light.sun_azimuth_degrees, 0.0..=360.0, "°");
        form.slider("Sun elevation", &mut light.sun_elevation_degrees, 5.0..=90.0, "°");
        form.color("Sun colour", &mut light.sun_color);
        form.slider("Sun intensity", &mut light.sun_intensity, 0.0..=2.0, "");
        form.color("Ambient colour", &mut light.ambient_color);
        form.slider("Ambient light", &mut light.ambient_intensity, 0.0..=1.5, "");
        form.slider("Shadows", &mut light.shadows, 0.0..=1.0, "");
    });
    form.section("Toon and outlines", false, |form| {
        form.slider("Toon amount", &mut toon.amount, 0.0..=1.0, "");
        form.slider("Toon steps", &mut toon.steps, 1..=30, "");
        form.slider("Outline width", &mut toon.outline_pixels, 0.0..=6.0, " px");
        form.color("Outline colour", &mut toon.outline_color);
    });
    form.section("Snow", false, |form| {
        form.slider("Snow level", &mut snow.level, 0.0..=1.0, "");
        form.color("Snow colour", &mut snow.color);
        form.slider("Edge softness", &mut snow.softness, 0.0..=0.5, "");
        ["From the east", "From above", "From the south"]
            .iter()
            .zip(&mut snow.direction)
            .for_each(|(label, part)| _ = form.slider(label, part, -1.0..=1.0, ""));
        form.slider_within("Builds up over", &mut snow.build_up_seconds, 0.0..=120.0, 0.0..=86_400.0, " s");
        form.note("With 0 it lies from the start. Restarting the timeline clears what has built up.");
    });
}

/// Returns whether the user wants to choose a file.
fn picture(form: &mut Form, label: &str, tiling: &mut Tiling) -> bool {
    let mut browse = false;
    form.row(label, |ui| {
        let name = if tiling.path.is_empty() {
            "Built in…".to_owned()
        } else {
            crate::files::title_of(tiling.path.as_ref())
        };
        let mut response = form::named(ui.add_sized([130.0, 22.0], egui::Button::new(name).truncate()), label)
            .on_hover_text("Choose a picture");
        browse = response.clicked();
        if !tiling.path.is_empty()
            && theme::icon_button(ui, Icon::X, "Use the built-in picture", false)
                .on_hover_text("Use the built-in picture")
                .clicked()
        {
            tiling.path.clear();
            response.mark_changed();
        }
        response
    });
    browse
}

fn tiling(form: &mut Form, name: &str, tiling: &mut Tiling) {
    form.slider_within(&format!("{name} size"), &mut tiling.size, 0.5..=500.0, 0.001..=1e6, " m");
    form.numbers(&format!("{name} offset"), &mut tiling.offset, &["u", "v"], -1e3..=1e3, 0.005);
}

/// The camera is the user's own, and no part of a look.
fn camera(app: &mut App, ui: &mut Ui) {
    let (camera, cell_size) = (&mut app.preferences.camera, app.editor.map().settings.bounds.cell_size);
    let mut distance = crate::map::round_to(camera.distance() * cell_size, 10.0);
    let changed = form::show(ui, |form| {
        form.slider("Pitch", &mut camera.pitch_degrees, 10.0..=90.0, "°");
        form.slider("Yaw", &mut camera.yaw_degrees, 0.0..=360.0, "°");
        form.slider("Field of view", &mut camera.fov_degrees, 10.0..=100.0, "°");
        form.slider_within("Distance", &mut distance, 5.0..=2000.0, 0.1..=1e6, " m");
        form.note("On the canvas, right-drag or Shift+Space-drag turns it.");
    });
    if changed.is_some() {
        camera.kind = CameraKind::Game;
        camera.span = (camera.span * distance / cell_size / camera.distance())
            .clamp(*Camera::SPANS.start(), *Camera::SPANS.end());
    }
}
