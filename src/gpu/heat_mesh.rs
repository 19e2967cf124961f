//! The mesh of the heat's relief. Its lines run the whole way across the map, closer together near the camera, so
//! that levels of detail meet without cracks.

use crate::map::{Map, corner_of};
use crate::play::heat::HeatGrid;
use glam::{DVec2, DVec3, Vec3Swizzles, Vec4};

/// A level's spacing is widened if it would give more lines than this along an axis.
const MOST_LINES_A_LEVEL: f64 = 256.0;

#[derive(Default)]
pub struct HeatMesh {
    /// The ground in local cells, and the heat there when it was last refreshed.
    pub vertices: Vec<Vec4>,
    pub indices: Vec<u32>,
    /// Along x and along z.
    lines: [Vec<f64>; 2],
    /// What the ground's heights were read from.
    map: Option<Map>,
    frame: u32,
    /// For each level, whether the heat has changed since its last refresh.
    stale: [bool; 3],
}

impl HeatMesh {
    pub fn is_stale(&self) -> bool {
        self.stale.contains(&true)
    }

    /// Goes on by one frame. Returns whether the mesh changed.
    pub fn update(&mut self, map: &Map, grid: &HeatGrid, is_new: bool, eye: DVec3) -> bool {
        let (settings, heat) = (&map.settings, &map.catalog.heat);
        let ends = heat.level_ends.map(|end| end / settings.bounds.cell_size);
        let spacings = heat.levels.map(|level| level.spacing / settings.bounds.cell_size);
        let above = eye.y - map.ground_at(eye.xz() + corner_of(settings.corner)) * settings.cells_per_step();
        let reaches = ends.map(|end| (end * end - above * above).max(0.0).sqrt());
        let size = corner_of(settings.bounds.rect().max);
        let lines = [0, 1].map(|axis| lines_along(size[axis], eye.xz()[axis], reaches, spacings));

        let same_ground = |old: &Map| old.settings == *settings && old.ground == map.ground;
        let is_rebuilt = lines != self.lines || !self.map.as_ref().is_some_and(same_ground);
        if is_rebuilt {
            self.build(map, lines);
        }
        self.frame = self.frame.wrapping_add(1);
        let due: [bool; 3] = std::array::from_fn(|level| {
            let is_stale = self.stale[level] || is_new;
            let is_due = is_rebuilt || (is_stale && self.frame.is_multiple_of(heat.levels[level].frames));
            self.stale[level] = is_stale && !is_due;
            is_due
        });
        for vertex in self.vertices.iter_mut().take(if due.contains(&true) { usize::MAX } else { 0 }) {
            let ground = vertex.truncate().as_dvec3();
            if due[ends.iter().filter(|&&end| ground.distance(eye) >= end).count()] {
                vertex.w = grid.at(ground.xz());
            }
        }
        due.contains(&true)
    }

    fn build(&mut self, map: &Map, lines: [Vec<f64>; 2]) {
        let (settings, [xs, zs]) = (&map.settings, &lines);
        let vertex = |x: f64, z: f64| {
            let height = map.ground_at(DVec2::new(x, z) + corner_of(settings.corner)) * settings.cells_per_step();
            DVec3::new(x, height, z).as_vec3().extend(0.0)
        };
        self.vertices = zs.iter().flat_map(|&z| xs.iter().map(move |&x| vertex(x, z))).collect();
        let (columns, rows) = (xs.len() as u32, zs.len() as u32);
        let corners = (0..rows - 1).flat_map(|row| row * columns..(row + 1) * columns - 1);
        self.indices =
            corners.flat_map(|at| [at, at + columns, at + 1, at + 1, at + columns, at + columns + 1]).collect();
        (self.lines, self.map) = (lines, Some(map.clone()));
    }
}

/// From 0 to `length`. Each line is at a multiple of its level's spacing, so it stays put while the camera moves.
fn lines_along(length: f64, camera: f64, [near, middle]: [f64; 2], spacings: [f64; 3]) -> Vec<f64> {
    let (mut lines, reaches) = (vec![0.0, length], [0.0, near, middle.max(near), f64::INFINITY]);
    for (&[inner, outer], spacing) in reaches.array_windows().zip(spacings) {
        let spacing = spacing.max(length.min(2.0 * outer) / MOST_LINES_A_LEVEL);
        let [first, end] =
            [(camera - outer).max(0.0), (camera + outer).min(length)].map(|at| (at / spacing).ceil() as i64);
        lines.extend((first..end).map(|line| line as f64 * spacing).filter(|line| (line - camera).abs() >= inner));
    }
    lines.sort_by(f64::total_cmp);
    lines.dedup();
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Settings;

    #[test]
    fn near_vertices_are_closer_together_and_refreshed_more_often() {
        let (map, eye) = (Map::new(Settings::new(200, 200, 1.0)), DVec3::new(100.0, 21.0, 100.0));
        let grid = |heat| HeatGrid { stride: 200, size: [1, 1], values: vec![heat] };
        let mut mesh = HeatMesh::default();
        let heats = (1..=11u8).map(|frame| {
            mesh.update(&map, &grid(frame.into()), true, eye);
            let heat_at = |x| mesh.vertices.iter().find(|vertex| (vertex.x, vertex.z) == (x, 100.0)).unwrap().w as u8;
            [105.0, 120.0, 150.0].map(heat_at)
        });
        assert_eq!(heats.collect::<Vec<_>>()[7..], [[8, 6, 5], [9, 9, 5], [10, 9, 10], [11, 9, 10]]);
        let count = |from, to| mesh.lines[0].iter().filter(|&&line| line >= from && line < to).count();
        assert_eq!([count(100.0, 110.0), count(110.0, 130.0), count(130.0, 200.0)], [10, 10, 14]);

        assert!(mesh.is_stale());
        (0..4).for_each(|_| _ = mesh.update(&map, &grid(11.0), false, eye));
        assert!(!mesh.is_stale() && mesh.vertices.iter().all(|vertex| vertex.w == 11.0));
    }
}
