//! A level's doors and revealers on a map, known again by a checksum of what the file said of each.

use super::frame::Frame;
use crate::map::{Id, Map, Object, Overrides, Role, Source, cell_of, checksum, round_to};
use std::collections::HashMap;
use std::sync::Arc;

/// An object that the file still has, unchanged, is left as the user has it, even if that is deleted.
/// Returns how many new ones are off the map.
pub fn lay_objects(map: &mut Map, level: &Map, source: &mut Source, frame: Frame, material_ids: &[u8; 256]) -> usize {
    let mut gone: HashMap<u32, Vec<Id>> = HashMap::new();
    source.objects.iter().rev().for_each(|&(id, print)| gone.entry(print).or_default().push(id));
    let mut new_ids: Vec<Id> = level.objects.keys().map(|_| Id::random()).collect();
    new_ids.sort();
    let (mut record, mut off_map) = (Vec::new(), 0);
    for (object, new_id) in level.objects.values().zip(new_ids) {
        let print = fingerprint(level, object);
        let id = gone.get_mut(&print).and_then(Vec::pop).unwrap_or_else(|| {
            let placed = carry_over(object, level, map, frame, material_ids);
            off_map += usize::from(!map.settings.rect().contains(cell_of(placed.position)));
            map.objects.insert(new_id, Arc::new(placed));
            new_id
        });
        record.push((id, print));
    }
    gone.values().flatten().for_each(|id| _ = map.objects.remove(id));
    source.objects = Arc::new(record);
    off_map
}

fn carry_over(object: &Object, level: &Map, map: &mut Map, frame: Frame, material_ids: &[u8; 256]) -> Object {
    let growth = frame.scale.max_element() * map.settings.bounds.cell_size / level.settings.bounds.cell_size;
    let grown = |length: f64| round_to(length * growth, 1e9);
    let mut placed = Object { position: frame.point(object.position), ..object.clone() };
    placed.team = map.team_named(&level.catalog.team(object.team).name);
    match &mut placed.role {
        Role::Door { shape, material, .. } => {
            (shape.size, *material) = (shape.size.map(grown), material_ids[usize::from(*material)])
        }
        Role::Revealer(own) => {
            let name = level.catalog.revealer_type(own.type_id).map(|named| &named.name);
            let type_id = map.catalog.types.iter().find(|named| Some(&named.name) == name).map(|named| named.id);
            let senses = level.senses(own);
            let without_type = Overrides { radius: Some(senses.sight.radius), ..Overrides::of(&senses) };
            let kept = if type_id.is_some() { *own } else { without_type };
            *own = Overrides { type_id, radius: kept.radius.map(grown), ..kept };
        }
        _ => {}
    }
    placed
}

/// Leaves out a number at the end of its name, which shifts when an earlier object goes.
pub fn fingerprint(level: &Map, object: &Object) -> u32 {
    let name = object.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let place = (object.position * level.settings.bounds.cell_size).map(|value| round_to(value, 1e6));
    let facts =
        serde_json::json!([name, place, object.facing_degrees, level.catalog.team(object.team).name, object.role]);
    checksum(facts.to_string().as_bytes())
}
