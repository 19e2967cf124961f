use crate::{CellRect, Mask, Revealer, Terrain};

/// Turns revealers into masks. Every backend gives the same bits.
pub trait Backend {
    /// One mask per revealer, in order, each over its [`Revealer::window`].
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask>;

    /// Tells a backend that keeps data derived from the terrain which cells changed since it last saw it.
    /// A backend serves one terrain: after a change of size, rule or materials, make a new one.
    fn terrain_changed(&mut self, _terrain: &Terrain, _changed: CellRect) {}
}
