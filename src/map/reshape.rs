//! Changes to a whole map: its extent, its cell size and its height range.

use super::{Grid, Map, Settings, centre_of, corner_of, round_to};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use fogwright_runtime::{Cell, CellRect, Kind, limits};
use glam::DVec2;
use rayon::prelude::*;
use std::sync::Arc;

impl Map {
    /// Makes `rect`, in grid coordinates, the map. What stays keeps its place in the world.
    pub fn resize(&mut self, rect: CellRect) -> Result<()> {
        limits::check_size(rect.columns() as u64, rect.rows() as u64)?;
        let (old, base) = (self.settings.rect(), self.settings.base_ground);
        for (ground, obstacles) in self.grids_mut() {
            // Tiles reach past the map, and what is cut off must not come back when it grows again.
            for cut in old.without(rect).into_iter().chain(rect.without(old)) {
                ground.fill(cut, base);
                obstacles.fill(cut, 0);
            }
            (*ground, *obstacles) = (ground.covering(rect, base), obstacles.covering(rect, 0));
        }
        self.settings = self.settings.over(corner_of(rect.min), corner_of(rect.max));
        (self.settings.bounds.columns, self.settings.bounds.rows) = (rect.columns() as u32, rect.rows() as u32);
        self.settings.corner = rect.min;
        Ok(())
    }

    /// The same world on cells of another size. No wall vanishes, and objects keep their world positions.
    pub fn resampled(&self, cell_size: f64, progress: &Progress) -> Result<Self> {
        ensure!(cell_size > 0.0, "the cell size must be above zero");
        let (old, scale) = (self.settings, self.settings.bounds.cell_size / cell_size);
        let [columns, rows] =
            [old.bounds.columns, old.bounds.rows].map(|cells| (f64::from(cells) * scale - 1e-6).ceil().max(1.0));
        limits::check_size(columns as u64, rows as u64)?;
        let north_west = corner_of(old.corner);
        let mut settings = old.over(north_west, north_west + DVec2::new(columns, rows) / scale);
        (settings.bounds.columns, settings.bounds.rows, settings.bounds.cell_size) =
            (columns as u32, rows as u32, cell_size);
        settings.corner = Cell::default();
        settings.highest_step = round_to(old.highest_step / scale, 1e6);
        settings.validate()?;

        let (mut map, rect) = (Self { settings, ..self.clone() }, settings.rect());
        for (ground, obstacles) in map.grids_mut() {
            let before = Self { ground: ground.clone(), obstacles: obstacles.clone(), ..self.clone() };
            let (heights, ids) = before.sampled(rect, -north_west * scale, DVec2::splat(scale), progress)?;
            (*ground, *obstacles) =
                (Grid::from_values(rect, &heights, old.base_ground), Grid::from_values(rect, &ids, 0));
        }
        let rescale = |point: DVec2| (point * scale).map(|value| round_to(value, 1e9));
        map.edit_objects(self.objects.keys().copied(), |object| {
            object.position = rescale(object.position - north_west);
            object
                .patrol
                .waypoints
                .iter_mut()
                .for_each(|waypoint| waypoint.offset = rescale(waypoint.offset.into()).into());
        });
        map.catalog_mut().checks.move_places(|point| rescale(point - north_west));
        if let Some(reference) = &mut Arc::make_mut(&mut map.catalog).reference {
            (reference.corner, reference.width_cells) =
                (rescale(reference.corner - north_west), reference.width_cells * scale);
        }
        let catalog = map.catalog_mut();
        if let Some(picture) = &mut catalog.ground_picture {
            (picture.corner, picture.size) = (rescale(picture.corner - north_west), rescale(picture.size));
        }
        for source in &mut catalog.sources {
            source.placement = source.placement.regridded(north_west, scale);
            let [min, max] = source.extent.map(|corner| rescale(corner_of(corner) - north_west));
            source.extent = [super::cell_of(min), super::cell_of(max.ceil())];
        }
        Ok(map)
    }

    /// Its ground and obstacles over `rect` of another grid, in which its own points are at `offset + point * scale`.
    pub fn sampled(
        &self,
        rect: CellRect,
        offset: DVec2,
        scale: DVec2,
        progress: &Progress,
    ) -> Result<(Vec<u16>, Vec<u8>)> {
        let (source, same_cells) = (self.settings.rect(), rect.translate(super::cell_of(-offset)));
        if scale == DVec2::ONE && offset == offset.floor() && source.intersect(same_cells) == same_cells {
            return Ok((self.ground.read(same_cells), self.obstacles.read(same_cells)));
        }
        let (ground, obstacles) = (self.ground.read(source), self.obstacles.read(source));
        let mut rank = [(0, 0); 256];
        for material in &self.catalog.materials {
            let kind = [Kind::Clear, Kind::Brush, Kind::Solid].iter().position(|&kind| kind == material.sight.kind);
            rank[usize::from(material.id)] = (kind.unwrap_or(0) + 1, material.sight.height.wrapping_sub(1));
        }
        let sample = |cell: Cell| {
            let centre = (centre_of(cell) - offset) / scale;
            // A smaller cell takes the obstacle under its centre, and a larger one the strongest that it covers.
            let reach = (0.5 / scale - 0.5).max(DVec2::ZERO);
            let covered = super::cells_around([centre - reach, centre + reach]).intersect(source);
            let obstacle =
                covered.cells().map(|cell| obstacles[source.index_of(cell)]).max_by_key(|&id| rank[usize::from(id)]);
            let height = super::interpolate(source, centre, |cell| ground[source.index_of(cell)]);
            (height.round() as u16, obstacle.unwrap_or(0))
        };
        let (mut new_ground, mut new_obstacles) = (Vec::new(), Vec::new());
        for y in rect.min.y..rect.max.y {
            progress.report((y - rect.min.y) as f32 / rect.rows() as f32)?;
            let row: Vec<_> =
                (rect.min.x..rect.max.x).into_par_iter().with_min_len(512).map(|x| sample(Cell::new(x, y))).collect();
            new_ground.extend(row.iter().map(|cell| cell.0));
            new_obstacles.extend(row.iter().map(|cell| cell.1));
        }
        Ok((new_ground, new_obstacles))
    }

    /// Its own grids, and those of its sources, which have to be reshaped alike.
    fn grids_mut(&mut self) -> impl Iterator<Item = (&mut Grid<u16>, &mut Grid<u8>)> {
        let imported = self.imported.as_mut().map(|imported| (&mut imported.ground, &mut imported.obstacles));
        [(&mut self.ground, &mut self.obstacles)].into_iter().chain(imported)
    }

    /// The lowest and the highest world height that ground can have.
    pub fn height_range(&self) -> [f64; 2] {
        [0, u16::MAX].map(|ground| self.settings.world_height(ground))
    }

    /// Spreads the 65,536 steps over another range. Ground and materials keep their world heights, as far as they fit.
    pub fn set_height_range(&mut self, [lowest, highest]: [f64; 2]) -> Result<()> {
        ensure!(highest > lowest, "the highest ground must be above the lowest");
        let old = self.settings;
        let mut new = old;
        (new.bounds.min[1], new.heights.height_step) = (lowest, round_to((highest - lowest) / 65_535.0, 1e12));
        let convert = |steps: u16| new.steps(f64::from(steps) * old.heights.height_step).max(steps.min(1));
        let table: Vec<u16> = (0..=u16::MAX).map(|ground| new.ground_for(old.world_height(ground))).collect();
        self.grids_mut().for_each(|(ground, _)| *ground = ground.map(|step| table[usize::from(step)]));
        self.catalog_mut()
            .materials
            .iter_mut()
            .for_each(|material| material.sight.height = convert(material.sight.height));
        self.settings = new;
        self.settings.heights.level_height = convert(old.heights.level_height);
        self.settings.base_ground = table[usize::from(old.base_ground)];
        Ok(())
    }
}

impl Settings {
    /// With the world origin of the area between two grid points.
    fn over(mut self, north_west: DVec2, south_east: DVec2) -> Self {
        let min = self.world_from_grid(north_west).min(self.world_from_grid(south_east));
        [self.bounds.min[0], self.bounds.min[2]] = min.into();
        self
    }
}
