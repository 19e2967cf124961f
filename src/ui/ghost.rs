//! What the revealer under the pointer would reveal, before it is placed.

use super::App;
use super::pen::{Pen, caption};
use crate::gpu::Overlay;
use crate::map::centre_of;
use eframe::egui::{Align2, Painter, vec2};
use fogwright_runtime::{Cell, Revealer};

/// A larger ghost is tinted in blocks of cells.
const MOST_TEXELS_A_SIDE: usize = 1024;

pub struct Ghost {
    revealer: Revealer,
    pub overlay: Overlay,
    cells: u64,
    /// Those that its team does not see yet, if the fog is as fine as the map.
    new_cells: Option<u64>,
}

pub fn update(app: &mut App, map_changed: bool) {
    let wanted = app.editor.ghost();
    if map_changed || wanted != app.canvas.ghost.as_ref().map(|ghost| ghost.revealer) {
        app.canvas.ghost = wanted.and_then(|revealer| cast(app, revealer));
    }
}

fn cast(app: &mut App, revealer: Revealer) -> Option<Ghost> {
    let mask = Some(app.editor.play.preview(revealer)).filter(|mask| !mask.rect().is_empty())?;
    let (catalog, fog, rect) = (&app.editor.map().catalog, app.editor.play.fog(), mask.rect());
    let team = catalog.team_index(app.editor.team());
    let [red, green, blue] = catalog.teams[team].color.0.map(|channel| 128 + channel / 2);
    let side = rect.columns().max(rect.rows()).div_ceil(MOST_TEXELS_A_SIDE) as i32;
    let blocks = rect.in_blocks(side);
    let texel = |block: Cell| [red, green, blue, 96 * u8::from(mask.get(block * side))];
    let overlay = Overlay::of_blocks(app.preview.gpu(), blocks, side, &blocks.cells().map(texel).collect::<Vec<_>>());
    let cells = mask.count();
    let known = (fog.budget().fog_scale == 1).then(|| mask.count_common(&fog.visible_in(team, rect)));
    Some(Ghost { revealer, overlay, cells, new_cells: known.map(|known| cells - u64::from(known)) })
}

/// Says how much it sees, so that two spots can be compared.
pub fn draw(app: &App, painter: &Painter) {
    let (Some(ghost), settings) = (&app.canvas.ghost, &app.editor.map().settings) else { return };
    let area = |cells: u64| cells as f64 * settings.bounds.cell_size.powi(2);
    let new = ghost.new_cells.map(|cells| format!(", {:.0} of it new", area(cells))).unwrap_or_default();
    if let Some(at) = Pen::new(app, painter).at(centre_of(ghost.revealer.cell + settings.corner)) {
        caption(painter, at + vec2(22.0, 20.0), Align2::LEFT_TOP, &format!("Sees {:.0} m²{new}", area(ghost.cells)));
    }
}
