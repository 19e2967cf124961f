//! The map's lists: materials, layers, teams and revealer types.

use super::object;
use crate::map::{Id, MapMaterial, RevealerType, Senses, Team, round_to, unique_name};
use crate::ui::{App, form, theme};
use eframe::egui::{self, Ui};
use fogwright_runtime::export::{Layer, Style, team_color};
use fogwright_runtime::limits::{MAX_LAYER, MAX_TEAMS};
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Kind, Material};
use lucide_icons::Icon;

const KINDS: [(Kind, &str); 3] = [(Kind::Solid, "Solid"), (Kind::Brush, "Like brush"), (Kind::Clear, "Clear")];
const STYLES: [(Style, &str); 4] =
    [(Style::Block, "Block"), (Style::Tree, "Tree"), (Style::Bush, "Bush"), (Style::Flat, "Flat")];

/// Buttons to add and to remove one of `what`. Returns which were clicked.
fn add_and_remove(ui: &mut Ui, what: &str, can_add: bool, can_remove: bool) -> (bool, bool) {
    let button = |ui: &mut Ui, verb, icon, enabled| {
        let label = format!("{verb} {what}");
        form::named(ui.add_enabled(enabled, egui::Button::new((theme::icon(icon), label.as_str()))), &label).clicked()
    };
    ui.horizontal(|ui| (button(ui, "Add", Icon::Plus, can_add), button(ui, "Remove", Icon::Trash2, can_remove))).inner
}

/// A two-column list of coloured names. Returns the one that was clicked.
fn swatches<T: Copy + PartialEq>(ui: &mut Ui, items: &[(T, &str, Icon, Option<Rgb>)], chosen: Option<T>) -> Option<T> {
    let (mut clicked, width) = (None, ui.available_width() / 2.0 - 3.0);
    for pair in items.chunks(2) {
        ui.horizontal(|ui| {
            for &(item, name, icon, color) in pair {
                let icon = color.into_iter().fold(theme::icon(icon), |icon, color| {
                    icon.color(theme::color(color)).background_color(theme::color(color))
                });
                let button =
                    egui::Button::new((icon, name, egui::Atom::grow())).selected(Some(item) == chosen).truncate();
                if form::named(ui.add_sized([width, 25.0], button), name).clicked() {
                    clicked = Some(item);
                }
            }
        });
    }
    clicked
}

pub fn materials(app: &mut App, ui: &mut Ui) {
    let (map, chosen) = (app.editor.map().clone(), app.editor.material().ok());
    let catalog = &map.catalog;
    let items: Vec<_> = catalog
        .materials
        .iter()
        .map(|material| (material.id, material.name.as_str(), Icon::Square, Some(material.color)))
        .collect();
    app.editor.options.material = swatches(ui, &items, chosen).or(chosen).unwrap_or(0);
    ui.add_space(4.0);
    if let Some(index) = catalog.materials.iter().position(|material| Some(material.id) == chosen) {
        let rows = |form: &mut form::Form, material: &mut MapMaterial| {
            form.text("Name", &mut material.name);
            form.choice("Kind", &mut material.sight.kind, &KINDS);
            form.note(match material.sight.kind {
                Kind::Solid => "Blocks sight up to its height.",
                Kind::Brush => "Hides what is in it from all who stand outside the same patch.",
                Kind::Clear => "Does not exist for sight.",
            });
            let step = map.settings.heights.height_step;
            let (mut is_unlimited, mut height) =
                (material.sight.height == 0, round_to(f64::from(material.sight.height) * step, 1e3));
            if form.switch("Unlimited height", &mut is_unlimited).changed() {
                material.sight.height = if is_unlimited { 0 } else { map.settings.steps(2.0).max(1) };
            }
            if !is_unlimited
                && form.slider_within("Height", &mut height, 0.25..=10.0, step..=step * 65_535.0, " m").changed()
            {
                material.sight.height = map.settings.steps(height).max(1);
            }
            form.dropdown(
                "Layer",
                &mut material.sight.layer,
                &(1..=MAX_LAYER).map(|layer| (layer, catalog.layer_name(layer))).collect::<Vec<_>>(),
            );
            form.switch("Blocks walking", &mut material.blocks_walking);
            form.dropdown("Drawn as", &mut material.style, &STYLES);
            form.color("Colour", &mut material.color);
        };
        ui.push_id(index, |ui| {
            app.edit_part(ui, catalog.materials[index].clone(), rows, |map, material| {
                map.catalog_mut().materials[index] = material
            })
        });
    }
    let free = (1..=u8::MAX).find(|&id| catalog.material(id).is_none());
    match (add_and_remove(ui, "material", free.is_some(), chosen.is_some()), free, chosen) {
        ((true, _), Some(id), _) => {
            let name = unique_name("Material", catalog.materials.iter().map(|material| material.name.as_str()));
            let sight = Material { kind: Kind::Solid, height: 0, layer: 1 };
            let material = MapMaterial {
                id,
                name,
                sight,
                blocks_walking: true,
                color: team_color(id.into()),
                style: Style::Block,
            };
            app.edit("Add material", |map| map.catalog_mut().materials.push(material));
            app.editor.options.material = id;
        }
        ((_, true), _, Some(id)) => app.edit("Remove material and its cells", |map| map.remove_material(id)),
        _ => {}
    }
}

pub fn layers(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let layers: Vec<Layer> =
        catalog.layers_in_use().into_iter().map(|layer| Layer { layer, name: catalog.layer_name(layer) }).collect();
    let rows = |form: &mut form::Form, layers: &mut Vec<Layer>| {
        form.note("Each material is on a layer, and each revealer chooses the layers that block it.");
        layers.iter_mut().for_each(|named| _ = form.text(&format!("Layer {}", named.layer), &mut named.name));
    };
    app.edit_part(ui, layers, rows, |map, layers| map.catalog_mut().layers = layers);
}

pub fn teams(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let items: Vec<_> =
        catalog.teams.iter().map(|team| (team.id, team.name.as_str(), Icon::Square, Some(team.color))).collect();
    app.editor.options.team = swatches(ui, &items, Some(app.editor.team())).or(app.editor.options.team);
    let index = catalog.team_index(app.editor.team());
    let rows = |form: &mut form::Form, team: &mut Team| {
        form.text("Team name", &mut team.name);
        form.color("Team colour", &mut team.color);
        let others = catalog.teams.iter().filter(|other| other.id != team.id);
        let flags: Vec<_> =
            others.map(|other| (other.name.clone(), team.shares_vision_with.contains(&other.id), other.id)).collect();
        if let Some(id) = form.flags("Shares sight with", &flags) {
            let allies = &mut team.shares_vision_with;
            if allies.extract_if(.., |ally| *ally == id).count() == 0 {
                allies.push(id);
            }
        }
    };
    ui.push_id(index, |ui| {
        app.edit_part(ui, catalog.teams[index].clone(), rows, |map, team| map.catalog_mut().teams[index] = team)
    });
    let (add, remove) = add_and_remove(ui, "team", catalog.teams.len() < MAX_TEAMS, catalog.teams.len() > 1);
    if add {
        let name = unique_name("Team", catalog.teams.iter().map(|team| team.name.as_str()));
        let team =
            Team { id: Id::random(), name, color: team_color(catalog.teams.len()), shares_vision_with: Vec::new() };
        app.editor.options.team = Some(team.id);
        app.edit("Add team", |map| map.catalog_mut().teams.push(team));
    } else if remove {
        app.edit("Remove team", |map| map.remove_team(catalog.teams[index].id));
    }
}

pub fn types(app: &mut App, ui: &mut Ui) {
    let map = app.editor.map().clone();
    let types = &map.catalog.types;
    let items: Vec<_> = types.iter().map(|named| (named.id, named.name.as_str(), Icon::Eye, None)).collect();
    app.editor.options.revealer_type = swatches(ui, &items, app.editor.revealer_type()).or(app.editor.revealer_type());
    let chosen = types.iter().position(|named| Some(named.id) == app.editor.revealer_type());
    if let Some(index) = chosen {
        let rows = |form: &mut form::Form, named: &mut RevealerType| {
            form.text("Type name", &mut named.name);
            object::senses(form, &map, &mut named.senses);
        };
        ui.push_id(index, |ui| {
            app.edit_part(ui, types[index].clone(), rows, |map, named| map.catalog_mut().types[index] = named)
        });
    }
    let (add, remove) = add_and_remove(ui, "type", true, chosen.is_some());
    if add {
        let name = unique_name("Type", types.iter().map(|named| named.name.as_str()));
        let named = RevealerType {
            id: Id::random(),
            name,
            senses: chosen.map_or(Senses::default(), |index| types[index].senses),
        };
        app.editor.options.revealer_type = Some(named.id);
        app.edit("Add revealer type", |map| map.catalog_mut().types.push(named));
    } else if let Some(index) = chosen.filter(|_| remove) {
        app.edit("Remove revealer type", |map| map.remove_type(types[index].id));
    }
}
