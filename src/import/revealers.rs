//! Revealers from a table: a row for each, with its position in world units.

use super::draft::{Draft, Format, cells_covering};
use super::shapes::bounds_of;
use super::{Kind, Options};
use crate::map::{Map, Object, Overrides, Role};
use crate::progress::Progress;
use crate::table::{Row, Table};
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::{Axes, limits};
use glam::DVec2;
use std::path::Path;

/// What a column can hold. `y` is the second axis on the ground, which is the world's z.
pub const FIELDS: [&str; 9] = ["x", "y", "radius", "name", "team", "type", "facing", "cone", "eye"];

const HEADINGS: [&[&str]; FIELDS.len()] = [
    &["x", "pos x", "position x", "x pos", "x position", "world x", "location x", "x coordinate", "east", "easting"],
    &["y", "pos y", "position y", "y pos", "y position", "world y", "location y", "y coordinate", "north", "northing"],
    &["radius", "sight radius", "vision radius", "view radius", "sight range", "vision range", "range", "sight", "r"],
    &["name", "label", "unit", "id"],
    &["team", "faction", "side"],
    &["type", "kind"],
    &["facing", "facing degrees", "heading", "yaw"],
    &["cone", "cone degrees", "fov"],
    &["eye", "eye height"],
];
const Z_HEADINGS: [&str; 8] =
    ["z", "pos z", "position z", "z pos", "z position", "world z", "location z", "z coordinate"];

struct Revealers(Table);

pub(super) fn read(path: &Path, _: &Progress) -> Result<Box<dyn Format>> {
    Ok(Box::new(Revealers(Table::read(path, "revealers", limits::MAX_REVEALERS)?)))
}

impl Revealers {
    /// The column of each of the [`FIELDS`].
    fn columns(&self, draft: &mut Draft) -> Result<[Option<usize>; FIELDS.len()]> {
        let (table, choices) = (&self.0, &draft.options.columns);
        if let Some((field, _)) = choices.iter().find(|(field, _)| !FIELDS.contains(&field.to_lowercase().as_str())) {
            bail!("there is no field {field:?}; there are {FIELDS:?}");
        }
        let chosen = |field: &str| {
            choices.iter().rfind(|choice| choice.0.eq_ignore_ascii_case(field)).map(|choice| choice.1.as_str())
        };
        let mut columns = [None; FIELDS.len()];
        for (index, field) in FIELDS.into_iter().enumerate().filter(|(_, field)| chosen(field) != Some("none")) {
            columns[index] = table.column(HEADINGS[index], chosen(field))?;
        }
        if let (Some(z), None) = (table.column(&Z_HEADINGS, None)?, chosen("y")) {
            // With three axes y is up, unless z is the same everywhere and y is not, as in a 2D game.
            let varies = |column| {
                table.rows().zip(table.rows().skip(1)).any(|(one, next)| one.text(column) != next.text(column))
            };
            columns[1] = columns[1].filter(|&y| varies(y) && !varies(z)).or(Some(z));
        }
        let numbers = table.number_columns();
        if !table.has_header() && numbers.len() <= 3 && columns[..3] == [None; 3] {
            columns.iter_mut().zip(&numbers).for_each(|(column, &number)| *column = Some(number));
            columns[3] = columns[3].or((0..table.column_names().len()).find(|column| !numbers.contains(column)));
        }
        let names = table.column_names();
        let found = FIELDS
            .iter()
            .zip(columns)
            .filter_map(|(&field, column)| Some((field.to_owned(), names.get(column?)?.clone())));
        draft.report.used.columns = found.collect();
        Ok(columns)
    }
}

impl Format for Revealers {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Table
    }

    fn choices(&self) -> Vec<String> {
        self.0.column_names()
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let (table, options) = (&self.0, draft.options);
        let [x, y, radius, name, team, type_name, facing, cone, eye] = self.columns(draft)?;
        let unclear = |field: &str, or_else: &str| {
            format!(
                "it is not clear which of {:?} is {field}; choose the column (--column {field}=COLUMN){or_else}",
                self.choices()
            )
        };
        let (x, y) = (x.with_context(|| unclear("x", ""))?, y.with_context(|| unclear("y", ""))?);
        ensure!(
            radius.or(type_name).is_some() || options.radius.is_some(),
            unclear("radius", " or give one for all (--radius)")
        );
        let number = |row: Row, column: Option<usize>| column.map_or(Ok(None), |column| row.optional_number(column));
        let places = table
            .rows()
            .map(|row| Ok((DVec2::new(row.number(x)?, row.number(y)?), number(row, radius)?.or(options.radius))));
        let places: Vec<(DVec2, Option<f64>)> = places.collect::<Result<_>>()?;

        // A map of its own holds all that they see.
        let axes = options.axes.unwrap_or_default();
        let south = DVec2::new(1.0, if axes == Axes::Unity { -1.0 } else { 1.0 });
        let reach = |&(place, radius): &(DVec2, Option<f64>)| {
            [-1.0, 1.0].map(|side| place * south + side * radius.unwrap_or(16.0).max(1.0))
        };
        let (min, max) = bounds_of(places.iter().flat_map(reach));
        let fitting = ((max - min).max_element() / 2048.0).log2().ceil().exp2().max(0.5);
        let cell_size = options.cell_size.unwrap_or(fitting);
        let (min, mut max) = (min / cell_size, max / cell_size);
        if draft.onto.is_some() {
            // Only the revealers go onto the other map, so this one need not hold them.
            max = max.min(min.floor() + f64::from(limits::MAX_SIDE_CELLS));
        }
        let mut map = Map::new(draft.world_settings(cells_covering(min, max)?, cell_size, axes)?);

        let mut objects = Vec::new();
        for (row, (place, radius)) in table.rows().zip(places) {
            let text = |column: Option<usize>| column.map(|column| row.text(column)).filter(|text| !text.is_empty());
            let type_id = text(type_name).and_then(|name| map.type_named(name, draft.onto));
            ensure!(
                radius.is_some() || type_id.is_some(),
                "line {} has neither a radius nor a known revealer type; give a radius for such rows (--radius)",
                row.line()
            );
            let overrides = Overrides {
                radius,
                cone_degrees: number(row, cone)?,
                eye_height: number(row, eye)?,
                ..Overrides::following(type_id)
            };
            map.senses(&overrides).sight.validate(cell_size).with_context(|| format!("line {}", row.line()))?;
            let name = text(name).map_or_else(|| format!("Revealer {}", objects.len() + 1), str::to_owned);
            let object = map.new_object(name, map.settings.grid_in_same_cell(place), Role::Revealer(overrides));
            let team = text(team).map_or(object.team, |name| map.team_named(name));
            limits::check_count("teams", map.catalog.teams.len(), limits::MAX_TEAMS)?;
            objects.push(Object {
                team,
                facing_degrees: number(row, facing)?.unwrap_or(0.0).rem_euclid(360.0),
                ..object
            });
        }
        map.set_objects(objects);
        Ok(map)
    }
}
