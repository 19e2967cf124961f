//! The selected objects. It shows the first one's values, and a change goes to all that have such a value.

use crate::edit::Tool;
use crate::edit::edit_senses;
use crate::map::{Id, Map, Object, Overrides, Role, Senses};
use crate::play::patrol::cycle_seconds;
use crate::ui::form::{self, Form};
use crate::ui::{App, Command, theme};
use eframe::egui::{self, Ui};
use fogwright_runtime::export::{Patrol, Waypoint};
use fogwright_runtime::limits::MAX_RADIUS_CELLS;
use glam::DVec2;
use lucide_icons::Icon;

const FAR: f64 = 1e9;
const POINT_FIELD: [f32; 2] = [54.0, 22.0];

pub fn show(app: &mut App, ui: &mut Ui) {
    let map = app.editor.map().clone();
    let Some((id, before)) = app.editor.selected().next().map(|(id, object)| (id, object.clone())) else { return };
    let count = app.editor.selection.len();
    theme::heading(ui, &if count == 1 { before.role.name().to_owned() } else { format!("{count} objects") });
    let (mut after, old_senses) = (before.clone(), map.senses_of(&before));
    let (mut senses, mut draws_patrol, mut shares) = (old_senses, false, None);
    let changed = ui.push_id(id, |ui| {
        form::show(ui, |form| {
            // With the patrol tool the route's rows are wanted, and they come last.
            form.text("Name", &mut after.name);
            if app.editor.tool() != Tool::Patrol {
                placement(form, &map, &mut after);
                role(form, &map, &mut after, &mut senses);
                shares = (count == 1).then(|| type_buttons(form, &after)).flatten();
            }
            form.section("Timing", after.timing != Default::default(), |form| {
                form.number("Appears at", &mut after.timing.start_seconds, 0.0..=86_400.0, 0.1, " s");
                form.number("Lasts", &mut after.timing.duration_seconds, 0.0..=86_400.0, 0.1, " s")
                    .on_hover_text("0 is for ever");
            });
            if after.is_unit() {
                let cycle = cycle_seconds(&after, map.settings.bounds.cell_size);
                // Another title is another section, which opens when a route is drawn.
                let has_patrol = !after.patrol.waypoints.is_empty();
                form.section(if has_patrol { "Patrol" } else { "No patrol" }, has_patrol, |form| {
                    draws_patrol = patrol(form, &mut after.patrol, cycle, count == 1)
                });
            }
        })
    });
    app.commands.extend(draws_patrol.then_some(Command::Tool(Tool::Patrol)));
    match shares {
        Some(Share::WithType) => app.edit("Give the values to the type", |map| map.give_to_type(id)),
        Some(Share::AsNewType) => app.edit("Make a type", |map| map.make_type_of(id)),
        None => {}
    }
    let Some(name) = changed.inner else { return };
    let ids: Vec<Id> = app.editor.selection.iter().copied().collect();
    let change = |map: &mut Map| {
        map.edit_objects(ids.iter().copied(), |object| carry_over(&before, &after, object));
        let mut edited = Overrides::default();
        old_senses.iter().zip(&senses).for_each(|(old, new)| edited.record(old, new));
        ids.iter().for_each(|&id| edit_senses(map, id, |senses| *senses = edited.applied_to(*senses)));
        // Following the type again is asked for, not a difference, so it goes to all.
        if let (Role::Revealer(plain), "Change overrides") = (after.role, name.as_str()) {
            map.edit_objects(ids.iter().copied(), |object| {
                object.role = if object.is_revealer() { Role::Revealer(plain) } else { object.role }
            });
        }
    };
    let outcome = app.editor.end_gesture().and_then(|()| app.editor.change_objects(&name, change));
    app.warn(outcome);
}

/// Gives `object` each value that differs between `before` and `after`.
fn carry_over(before: &Object, after: &Object, object: &mut Object) {
    macro_rules! carry {
        ($old:ident, $new:ident, $own:ident: $($($field:ident).+),+) => {{
            $(if $old.$($field).+ != $new.$($field).+ {
                $own.$($field).+.clone_from(&$new.$($field).+);
            })+
        }};
    }
    object.position = if object.position == before.position {
        after.position
    } else {
        object.position + (after.position - before.position)
    };
    carry!(before, after, object: name, team, facing_degrees, timing.start_seconds, timing.duration_seconds);
    carry!(before, after, object: patrol.waypoints, patrol.speed, patrol.back_and_forth, patrol.phase_seconds);
    if let (Some(old), Some(new), Some(own)) = (before.role.shape(), after.role.shape(), object.role.shape_mut()) {
        carry!(old, new, own: round, size);
    }
    match (before.role, after.role, &mut object.role) {
        (Role::Revealer(old), Role::Revealer(new), Role::Revealer(own)) if old.type_id != new.type_id => *own = new,
        (Role::Site(old), Role::Site(new), Role::Site(own)) => carry!(old, new, own: kind, weight, spots, heat),
        (Role::Hider(old), Role::Hider(new), Role::Hider(own)) => {
            carry!(old, new, own: height, width, stealthy, remembered)
        }
        (
            Role::Door { material: old, closed: was_closed, .. },
            Role::Door { material: new, closed: is_closed, .. },
            Role::Door { material, closed, .. },
        ) => {
            *material = if old == new { *material } else { new };
            *closed = if was_closed == is_closed { *closed } else { is_closed };
        }
        _ => {}
    }
}

fn placement(form: &mut Form, map: &Map, object: &mut Object) {
    if object.has_team() {
        form.dropdown(
            "Team",
            &mut object.team,
            &map.catalog.teams.iter().map(|team| (team.id, &team.name)).collect::<Vec<_>>(),
        );
    }
    let mut world = map.settings.world_from_grid(object.position).to_array();
    if form.numbers("Position", &mut world, &["x", "z"], -FAR..=FAR, 0.1).changed() {
        let to_grid = if object.is_unit() {
            crate::map::Settings::grid_in_same_cell
        } else {
            crate::map::Settings::grid_from_world
        };
        object.position = to_grid(&map.settings, DVec2::from(world));
    }
    form.slider("Facing", &mut object.facing_degrees, 0.0..=360.0, "°").on_hover_text("Clockwise from north");
}

fn role(form: &mut Form, map: &Map, object: &mut Object, own_senses: &mut Option<Senses>) {
    if let Some(shape) = object.role.shape_mut() {
        form.choice("Shape", &mut shape.round, &[(false, "Box"), (true, "Ellipse")]);
        form.numbers("Size", &mut shape.size, &["w", "d"], 0.0..=1e6, 0.1);
    }
    match (&mut object.role, own_senses) {
        (Role::Revealer(overrides), Some(own)) => {
            let types = map.catalog.types.iter().map(|named| (Some(named.id), named.name.as_str()));
            let mut type_id = overrides.type_id;
            if form.dropdown("Type", &mut type_id, &types.chain([(None, "None")]).collect::<Vec<_>>()).changed() {
                *overrides = Overrides::following(type_id);
                if type_id.is_none() {
                    overrides.record(&Senses::default(), own);
                }
            }
            senses(form, map, own);
            let plain = Overrides::following(overrides.type_id);
            if *overrides != plain && overrides.type_id.is_some() && form.action("Overrides", "Follow the type again") {
                *overrides = plain;
            }
        }
        (Role::Hider(body), _) => {
            form.slider_within("Height", &mut body.height, 0.0..=10.0, 0.0..=1e4, " m");
            form.slider_within("Footprint", &mut body.width, 0.0..=20.0, 0.0..=1e4, " m");
            form.switch("Stealthy", &mut body.stealthy).on_hover_text("Only a detector sees it");
            form.switch("Building", &mut body.remembered).on_hover_text("It stays as last seen");
        }
        (Role::Site(site), _) => crate::ui::crowd::site_rows(form, site),
        (Role::Door { material, closed, .. }, _) => {
            form.dropdown(
                "Material",
                material,
                &map.catalog.materials.iter().map(|material| (material.id, &material.name)).collect::<Vec<_>>(),
            );
            form.choice("Starts", closed, &[(true, "Blocking"), (false, "Open")]);
        }
        _ => {}
    }
}

enum Share {
    WithType,
    AsNewType,
}

/// For a revealer with values of its own.
fn type_buttons(form: &mut Form, object: &Object) -> Option<Share> {
    let Role::Revealer(own) = object.role else { return None };
    let mut share = None;
    if own != Overrides::following(own.type_id) {
        form.row("Share them", |ui| {
            let to_type = ui.add_enabled(own.type_id.is_some(), egui::Button::new("With its type"));
            let as_type = ui.button("As a type").on_hover_text("A new type, named after this revealer");
            share = to_type.clicked().then_some(Share::WithType).or(as_type.clicked().then_some(Share::AsNewType));
            to_type | as_type
        });
    }
    share
}

/// The rows of a revealer or of a type.
pub fn senses(form: &mut Form, map: &Map, senses: &mut Senses) {
    let (sight, cell_size) = (&mut senses.sight, map.settings.bounds.cell_size);
    let longest = f64::from(MAX_RADIUS_CELLS) * cell_size;
    form.slider_within("Radius", &mut sight.radius, 0.0..=100.0 * cell_size, 0.0..=longest, " m");
    form.slider_within("Cone", &mut sight.cone_degrees, 10.0..=360.0, 1.0..=360.0, "°");
    if sight.cone_degrees < 360.0 {
        form.slider_within("Near radius", &mut sight.near_radius, 0.0..=20.0 * cell_size, 0.0..=longest, " m")
            .on_hover_text("It sees all round within this");
    }
    form.slider_within("Eye height", &mut sight.eye_height, 0.0..=20.0, 0.0..=1e6, " m");
    form.slider_within("Target height", &mut sight.target_height, 0.0..=5.0, 0.0..=1e6, " m")
        .on_hover_text("How far above the ground it looks");
    form.switch("Detector", &mut senses.detector).on_hover_text("It sees stealthy hiders");
    let layers = map.catalog.layers_in_use();
    let flags: Vec<_> = [0]
        .into_iter()
        .chain(layers)
        .map(|layer| (map.catalog.layer_name(layer), sight.blocked_by >> layer & 1 != 0, layer))
        .collect();
    if let Some(layer) = form.flags("Blocked by", &flags) {
        sight.blocked_by ^= 1 << layer;
    }
}

/// Returns whether the user wants to draw a route.
fn patrol(form: &mut Form, patrol: &mut Patrol, cycle_seconds: f64, is_alone: bool) -> bool {
    if patrol.waypoints.len() > 1 {
        form.slider_within("Speed", &mut patrol.speed, 0.5..=15.0, 0.01..=1e4, " m/s");
        form.choice("Route", &mut patrol.back_and_forth, &[(false, "Loop"), (true, "Back and forth")]);
    }
    if !patrol.waypoints.is_empty() {
        form.slider_within(
            "Phase",
            &mut patrol.phase_seconds,
            0.0..=cycle_seconds.ceil().max(1.0),
            0.0..=86_400.0,
            " s",
        )
        .on_hover_text("How far into its cycle it starts");
        form.note(&format!("A cycle takes {cycle_seconds:.1} s."));
    }
    if !is_alone {
        return false;
    }
    let (mut removed, mut split) = (None, None);
    if !patrol.waypoints.is_empty() {
        form.row("", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut title =
                |text| ui.add_sized([POINT_FIELD[0], 14.0], egui::Label::new(egui::RichText::new(text).small().weak()));
            title("Waits") | title("Sweeps")
        });
    }
    for (index, waypoint) in patrol.waypoints.iter_mut().enumerate() {
        let label = format!("Point {}", index + 1);
        form.row(&label, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let wait = form::named(
                ui.add_sized(POINT_FIELD, form::number(&mut waypoint.wait_seconds, 0.0..=3600.0, 0.1, " s")),
                &format!("{label} wait"),
            );
            let sweep = form::named(
                ui.add_sized(POINT_FIELD, form::number(&mut waypoint.sweep_degrees, -360.0..=360.0, 1.0, "°")),
                &format!("{label} sweep"),
            );
            let mut response = wait | sweep;
            for (icon, name, chosen) in
                [(Icon::Plus, "Add a point after this one", &mut split), (Icon::X, "Remove this point", &mut removed)]
            {
                if (index > 0 || name.starts_with("Add"))
                    && theme::icon_button(ui, icon, name, false).on_hover_text(name).clicked()
                {
                    *chosen = Some(index);
                    response.mark_changed();
                }
            }
            response
        });
    }
    removed.into_iter().for_each(|index| _ = patrol.waypoints.remove(index));
    if let Some(index) = split {
        let [here, next] =
            [index, (index + 1) % patrol.waypoints.len()].map(|index| DVec2::from(patrol.waypoints[index].offset));
        let between = if here == next { here + 4.0 } else { ((here + next) / 2.0).round() };
        patrol.waypoints.insert(index + 1, Waypoint { offset: between.into(), ..Waypoint::default() });
    }
    if !patrol.waypoints.is_empty() && form.action("Patrol", "Remove the patrol") {
        patrol.waypoints.clear();
    } else if patrol.waypoints.is_empty() && form.action("Sweep", "Look left and right") {
        *patrol = Patrol {
            waypoints: vec![Waypoint { wait_seconds: 6.0, sweep_degrees: 90.0, ..Waypoint::default() }],
            speed: 3.0,
            ..Patrol::default()
        };
    }
    form.ui.add(egui::Button::new((theme::icon(Icon::Route), "Draw a route"))).clicked()
}
