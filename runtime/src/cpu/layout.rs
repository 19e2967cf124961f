//! How an octant is cut into wedges. That depends on the window's shape alone, so revealers share it.
//!
//! A cell is on diagonal `k = x + y`, at *bearing* `y / k`. A wedge is the range of bearings between two *sides*.

use super::octants::Shape;
use super::ray::Ray;
use std::ops::Range;

/// Bearings are fixed point. A side's is odd, so it passes through no cell's centre or corner.
pub const BEARING_BITS: u32 = 19;
pub const ONE: i32 = 1 << BEARING_BITS;
const LAST_SIDE: i32 = ONE / 2 + 1;

/// How much of a cell's width a wedge takes at its far end. It must be less than all. Narrower wedges give tighter
/// bounds, and there are more to walk.
const WEDGE_WIDTH: f32 = 0.7;

/// A game has a few radii.
const LAYOUTS_KEPT: usize = 8;

pub struct Side {
    pub bearing: i32,
    /// The last diagonal that the wedge on either hand needs.
    pub last: usize,
    /// The cells since the side before.
    pub cells: Range<usize>,
}

pub struct Layout {
    shape: Shape,
    /// From the axis to just past the octant's edge.
    pub sides: Vec<Side>,
    /// The window's cells, and any others that have their centre in a wedge within its length.
    pub cells: Vec<Ray>,
}

impl Layout {
    /// Finds it among those `kept`, or adds it to them.
    pub fn of(shape: Shape, kept: &mut Vec<Self>) -> &Self {
        let index = kept.iter().position(|layout| layout.shape == shape).unwrap_or_else(|| {
            kept.truncate(LAYOUTS_KEPT - 1);
            kept.insert(0, Self::new(shape));
            0
        });
        &kept[index]
    }

    fn new(shape: Shape) -> Self {
        let mut sides = vec![Side { bearing: 0, last: last_diagonal(shape, 0), cells: 0..0 }];
        let mut cells = Vec::new();
        while let Some(near) = sides.last().filter(|side| side.bearing < LAST_SIDE) {
            let width = WEDGE_WIDTH * ONE as f32 / (near.last.max(shape.last_x) + 1) as f32;
            let bearing = ((near.bearing + width as i32) | 1).min(LAST_SIDE);
            let (last, first_cell) = (last_diagonal(shape, bearing), cells.len());
            // The first wedge also takes the cells on the axis.
            let near_bearing = if near.bearing == 0 { -1 } else { near.bearing };
            for k in 1..near.last.min(last) as i32 + 1 {
                let y = (k * bearing) >> BEARING_BITS;
                // Which diagonals have a cell is too erratic to branch on.
                let length = cells.len() + usize::from(y > (k * near_bearing) >> BEARING_BITS);
                cells.push(Ray { x: (k - y) as u16, y: y as u16 });
                cells.truncate(length);
            }
            sides.push(Side { bearing, last, cells: first_cell..cells.len() });
        }
        Self { shape, sides, cells }
    }
}

/// The last diagonal that may have a cell of the window in either wedge beside a side.
fn last_diagonal(shape: Shape, side: i32) -> usize {
    // The hundredths outweigh rounding.
    let [radius, last_x, last_y] =
        [(shape.radius_squared as f32).sqrt(), shape.last_x as f32, shape.last_y as f32].map(|length| length + 0.01);
    let (bearing, widest_wedge) = (side as f32 / ONE as f32, 1.0 / (shape.last_x + 1) as f32);
    let (low, high) = ((bearing - widest_wedge).max(1e-9), (bearing + widest_wedge).min(0.5));
    let in_circle = radius / (high * high + (1.0 - high) * (1.0 - high)).sqrt();
    in_circle.min(last_x / (1.0 - high)).min(last_y / low) as usize
}
