//! The left panel: layers, the list of objects, and the minimap.

use super::inspector::Tab;
use super::{App, form, minimap, theme};
use crate::edit::Layer;
use crate::map::{Id, Map, Object, Role, SiteKind};
use eframe::egui::{self, Ui};
use fogwright_runtime::Kind;
use lucide_icons::Icon;

#[derive(Default)]
pub struct ObjectList {
    search: String,
    /// Sorted by name, for the map and the search that they were made from.
    rows: Vec<Id>,
    source: Option<(Map, String)>,
    /// Where a Shift-click's range starts.
    anchor: Option<Id>,
}

impl ObjectList {
    /// Moving an object leaves the list as it is.
    fn refresh(&mut self, map: &Map) {
        let listed = |map: &Map, id: Id| map.objects.get(&id).map(|object| (object.name.clone(), object.team));
        let is_current = |(old, search): &(Map, String)| {
            *search == self.search
                && old.catalog.teams == map.catalog.teams
                && map.changed_objects(old).all(|id| listed(map, id) == listed(old, id))
        };
        if !self.source.as_ref().is_some_and(is_current) {
            let search = self.search.to_lowercase();
            let words = |object: &Object| {
                format!("{} {} {}", object.name, object.role.name(), map.catalog.team(object.team).name).to_lowercase()
            };
            let matches = |object: &Object| search.split_whitespace().all(|word| words(object).contains(word));
            let mut rows: Vec<_> = map.objects.iter().filter(|(_, object)| matches(object)).collect();
            rows.sort_by_cached_key(|(_, object)| natural_order(&object.name));
            self.rows = rows.into_iter().map(|(&id, _)| id).collect();
        }
        self.source = Some((map.clone(), self.search.clone()));
    }
}

/// "Guard 9" comes before "Guard 10".
fn natural_order(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|letter: char| letter.is_ascii_digit()), name.len(), name)
}

pub fn icon_of(map: &Map, object: &Object) -> Icon {
    match object.role {
        Role::Revealer(_) => Icon::Eye,
        Role::Hider(body) if body.remembered => Icon::Castle,
        Role::Hider(_) => Icon::Ghost,
        Role::Door { material, .. }
            if map.catalog.material(material).is_some_and(|material| material.sight.kind == Kind::Brush) =>
        {
            Icon::Cloud
        }
        Role::Door { .. } => Icon::DoorClosed,
        Role::Area(_) => Icon::ScanEye,
        Role::Site(site) => site_icon(site.kind),
    }
}

pub fn site_icon(kind: SiteKind) -> Icon {
    match kind {
        SiteKind::Attractor => Icon::Store,
        SiteKind::Facility => Icon::Toilet,
        SiteKind::Spawn => Icon::LogIn,
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    if app.preferences.minimap {
        egui::Panel::bottom("minimap")
            .resizable(false)
            .frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 7)))
            .show(ui, |ui| minimap::lay_out(app, ui));
    }
    ui.add_space(5.0);
    theme::heading(ui, "Layers");
    let layers = &mut app.editor.layers;
    for (name, layer) in
        [("Objects", &mut layers.objects), ("Obstacles", &mut layers.obstacles), ("Ground", &mut layers.ground)]
    {
        layer_row(ui, name, layer);
    }
    reference_row(app, ui);
    ui.separator();
    theme::heading(ui, &format!("Objects ({})", app.editor.map().objects.len()));
    form::named(
        ui.add(
            egui::TextEdit::singleline(&mut app.object_list.search).hint_text("Search").desired_width(f32::INFINITY),
        ),
        "Search objects",
    );
    app.object_list.refresh(app.editor.map());
    if app.object_list.rows.is_empty() {
        ui.weak(if app.editor.map().objects.is_empty() { "Nothing is placed yet." } else { "Nothing matches." });
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, 22.0, app.object_list.rows.len(), |ui, rows| rows.for_each(|index| row(app, ui, index)));
}

fn layer_row(ui: &mut Ui, name: &str, layer: &mut Layer) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let switches = [
            (&mut layer.hidden, "Hide", Icon::Eye, Icon::EyeOff),
            (&mut layer.locked, "Lock", Icon::LockOpen, Icon::Lock),
        ];
        for (value, verb, off, on) in switches {
            let label = format!("{verb} {}", name.to_lowercase());
            *value ^=
                theme::icon_button(ui, if *value { on } else { off }, &label, *value).on_hover_text(label).clicked();
        }
        ui.add_space(5.0);
        ui.label(name);
    });
}

fn reference_row(app: &mut App, ui: &mut Ui) {
    let Some(mut reference) = app.editor.map().catalog.reference.clone() else { return };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let (is_shown, label) = (&mut app.preferences.guides.reference, "Hide the reference image");
        let icon = if *is_shown { Icon::Eye } else { Icon::EyeOff };
        *is_shown ^= theme::icon_button(ui, icon, label, !*is_shown).on_hover_text(label).clicked();
        ui.add_space(5.0);
        ui.label("Reference");
        ui.add_space(5.0);
        ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(20.0);
        let slider = ui.add(egui::Slider::new(&mut reference.opacity, 0.0..=1.0).show_value(false));
        if form::named(slider, "Reference opacity").on_hover_text("Opacity").changed() {
            app.edit("Change opacity", |map| map.catalog_mut().reference = Some(reference));
        }
    });
}

fn row(app: &mut App, ui: &mut Ui, index: usize) {
    let (list, editor) = (&mut app.object_list, &mut app.editor);
    let (id, map) = (list.rows[index], editor.document.map());
    let object = &map.objects[&id];
    let icon = theme::icon(icon_of(map, object));
    let is_selected = editor.selection.contains(&id);
    let icon = if is_selected || !object.has_team() {
        icon
    } else {
        icon.color(theme::color(map.catalog.team(object.team).color))
    };
    let name = if object.name.is_empty() { object.role.name() } else { &object.name };
    let button = egui::Button::selectable(is_selected, (icon, name, egui::Atom::grow()))
        .truncate()
        .min_size(egui::vec2(ui.available_width(), 22.0));
    let response = form::named(ui.add(button), name);
    if response.double_clicked() {
        app.preferences.camera.look_at(map, editor.play.pose(id, object).position);
    } else if response.clicked() {
        let (modifiers, anchor) =
            (ui.input(|input| input.modifiers), list.rows.iter().position(|&row| Some(row) == list.anchor));
        match anchor.filter(|_| modifiers.shift) {
            Some(anchor) => {
                editor.selection = list.rows[anchor.min(index)..=anchor.max(index)].iter().copied().collect()
            }
            None if modifiers.command => _ = editor.selection.remove(&id) || editor.selection.insert(id),
            None => (editor.selection, list.anchor) = ([id].into(), Some(id)),
        }
        app.preferences.tab = Tab::Edit;
        if !editor.tool().handles_objects() && editor.walker().is_none() {
            app.commands.push(super::Command::Tool(crate::edit::Tool::Select));
        }
    }
}
