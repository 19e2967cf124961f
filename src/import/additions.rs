//! Adding a level's materials, teams, types and objects to a map. What the map has already is found by name.

use super::parts::{Becomes, Hint, hint_of};
use crate::map::{Grid, Id, Map, MapMaterial, Object, RevealerType, Role, Team, checksum};
use anyhow::{Context, Result};
use fogwright_runtime::export::{Style, team_color};
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Kind, Material, limits};
use glam::DVec2;

impl Map {
    /// The id that a part is painted with: 0 for none, and that of a new material for a name that the map lacks.
    pub(super) fn id_for(&mut self, becomes: &Becomes, color: Option<Rgb>) -> Result<u8> {
        let Becomes::Material(name) = becomes else { return Ok(0) };
        if let Some(id) = self.material_named(name) {
            return Ok(id);
        }
        let is_open = matches!(hint_of(name), Some(Hint::Passable | Hint::Floor | Hint::Material("Water")));
        let (kind, style) = if is_open { (Kind::Clear, Style::Flat) } else { (Kind::Solid, Style::Block) };
        self.add_material(MapMaterial {
            id: 0,
            name: name.clone(),
            sight: Material { kind, height: 0, layer: 1 },
            blocks_walking: !is_open,
            color: color.unwrap_or(Rgb::hex(0x8c8478)),
            style,
        })
    }

    pub(super) fn material_named(&self, name: &str) -> Option<u8> {
        self.catalog.materials.iter().find(|material| material.name.eq_ignore_ascii_case(name)).map(|found| found.id)
    }

    /// Gives it the lowest free id.
    pub(super) fn add_material(&mut self, material: MapMaterial) -> Result<u8> {
        let id = (1..=u8::MAX).find(|&id| self.catalog.material(id).is_none());
        let id = id.with_context(|| format!("it needs more than the limit of {} materials", limits::MAX_MATERIALS))?;
        self.catalog_mut().materials.push(MapMaterial { id, ..material });
        Ok(id)
    }

    pub(super) fn set_obstacles(&mut self, ids: &[u8]) {
        self.obstacles = Grid::from_values(self.settings.rect(), ids, 0);
    }

    /// An object of the first team.
    pub(super) fn new_object(&self, name: String, position: DVec2, role: Role) -> Object {
        Object::new(name, position, self.catalog.teams[0].id, role)
    }

    pub(super) fn is_solid(&self, id: u8) -> bool {
        self.catalog.material(id).is_some_and(|material| material.sight.kind == Kind::Solid)
    }

    /// Copies the type from `other` if only that map has it.
    pub(super) fn type_named(&mut self, name: &str, other: Option<&Self>) -> Option<Id> {
        let find = |map: &Self| map.catalog.types.iter().find(|named| named.name.eq_ignore_ascii_case(name)).cloned();
        if let Some(own) = find(self) {
            return Some(own.id);
        }
        let copy = find(other?)?;
        // Its own id may be that of a stock type, renamed. This one is the same at every import.
        let id = Id::try_from(format!("{:x}", checksum(copy.name.as_bytes()))).ok()?;
        self.catalog_mut().types.push(RevealerType { id, ..copy });
        Some(id)
    }

    /// Adds the team if the map lacks it.
    pub(super) fn team_named(&mut self, name: &str) -> Id {
        if let Some(team) = self.catalog.teams.iter().find(|team| team.name.eq_ignore_ascii_case(name)) {
            return team.id;
        }
        let (id, color) = (Id::random(), team_color(self.catalog.teams.len()));
        self.catalog_mut().teams.push(Team { id, name: name.to_owned(), color, shares_vision_with: Vec::new() });
        id
    }
}
