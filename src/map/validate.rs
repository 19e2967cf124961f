//! What must hold of a map. Files are checked as they open and edits as they are made, so what is saved opens again.

use super::{Catalog, Map, Object, Role, Settings, corner_of};
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::limits::{self, check_count};
use std::collections::HashSet;

impl Settings {
    pub fn validate(&self) -> Result<()> {
        self.bounds.validate()?;
        self.heights.validate()?;
        ensure!(corner_of(self.corner).length() < f64::from(1 << 24), "the map's corner is too far from its anchor");
        ensure!(self.highest_step.is_finite(), "the highest step is not a number");
        Ok(())
    }
}

impl Map {
    pub fn validate(&self) -> Result<()> {
        self.validate_lists()?;
        let used = self.obstacles.used_ids();
        if let Some(id) = (1..=u8::MAX).find(|&id| used[usize::from(id)] && self.catalog.material(id).is_none()) {
            bail!("obstacles uses material {id}, which is not among the materials");
        }
        Ok(())
    }

    /// Checks an edit of a valid map, at a cost that follows the edit.
    pub fn validate_changes(&self, old: &Self) -> Result<()> {
        if self.settings != old.settings || self.catalog != old.catalog {
            return self.validate_lists();
        }
        if self.objects.len() > old.objects.len() {
            self.check_revealer_count()?;
        }
        self.changed_objects(old)
            .filter_map(|id| self.objects.get(&id))
            .try_for_each(|object| self.validate_object(object))
    }

    fn validate_lists(&self) -> Result<()> {
        self.settings.validate()?;
        self.catalog.validate(&self.settings)?;
        self.validate_crowd()?;
        self.catalog.checks.validate(self)?;
        self.check_revealer_count()?;
        self.objects.values().try_for_each(|object| self.validate_object(object))
    }

    fn check_revealer_count(&self) -> Result<()> {
        let agents = if self.agents_reveal() { self.catalog.crowd.agents as usize } else { 0 };
        if self.objects.len() + agents > limits::MAX_REVEALERS {
            check_count(
                "revealers",
                self.objects.values().filter(|object| object.is_revealer()).count() + agents,
                limits::MAX_REVEALERS,
            )?;
        }
        Ok(())
    }

    fn validate_object(&self, object: &Object) -> Result<()> {
        let check = || {
            let catalog = &self.catalog;
            ensure!(catalog.team(object.team).id == object.team, "its team is not among the teams");
            ensure!(
                object.waypoints().chain([object.position]).all(|point| point.length() < 1e12),
                "it is too far from the map"
            );
            ensure!(object.facing_degrees.is_finite(), "its facing is not a number");
            match object.role {
                Role::Revealer(overrides) => {
                    let type_id = overrides.type_id;
                    ensure!(
                        type_id.is_none() || catalog.revealer_type(type_id).is_some(),
                        "its type is not among the types"
                    );
                    self.senses(&overrides).sight.validate(self.settings.bounds.cell_size)?;
                }
                Role::Door { material, .. } => {
                    ensure!(catalog.material(material).is_some(), "its material {material} is not among the materials")
                }
                Role::Site(site) => site.validate()?,
                Role::Hider(_) | Role::Area(_) => {}
            }
            Ok(())
        };
        check().with_context(|| format!("{} {:?}", object.role.name().to_lowercase(), object.name))
    }
}

impl Catalog {
    fn validate(&self, settings: &Settings) -> Result<()> {
        check_count("materials", self.materials.len(), limits::MAX_MATERIALS)?;
        check_count("teams", self.teams.len(), limits::MAX_TEAMS)?;
        ensure!(!self.teams.is_empty(), "a map needs a team");
        ensure!(!self.presets.looks.is_empty() && !self.presets.budgets.is_empty(), "a map needs a look and a budget");
        self.presets.validate()?;
        self.materials.iter().try_for_each(|material| material.sight.validate(material.id))?;
        ensure!(
            self.layers.iter().all(|named| (1..=limits::MAX_LAYER).contains(&named.layer)),
            "layers run from 1 to {}",
            limits::MAX_LAYER
        );
        ensure_distinct("materials have the id", self.materials.iter().map(|material| material.id))?;
        ensure_distinct("teams have the id", self.teams.iter().map(|team| String::from(team.id)))?;
        ensure_distinct("revealer types have the id", self.types.iter().map(|named| String::from(named.id)))?;
        // Exports and the command line find these by name.
        ensure_distinct("teams have the name", self.teams.iter().map(|team| &team.name))?;
        ensure_distinct("budgets have the name", self.presets.budgets.iter().map(|named| &named.name))?;
        ensure_distinct("revealer types have the name", self.types.iter().map(|named| &named.name))?;
        ensure!(self.teams.iter().all(|team| !team.name.is_empty()), "a team needs a name");
        for named in &self.types {
            ensure!(!named.name.is_empty(), "a revealer type needs a name");
            named
                .senses
                .sight
                .validate(settings.bounds.cell_size)
                .with_context(|| format!("revealer type {:?}", named.name))?;
        }
        Ok(())
    }
}

fn ensure_distinct<T: std::hash::Hash + Eq + std::fmt::Debug>(
    what: &str,
    values: impl Iterator<Item = T>,
) -> Result<()> {
    let mut seen = HashSet::new();
    for value in values {
        if let Some(twice) = seen.replace(value) {
            bail!("two {what} {twice:?}");
        }
    }
    Ok(())
}
