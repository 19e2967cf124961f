use crate::{Backend, Mask, Reference, Revealer, Terrain};

#[derive(Debug, Default)]
pub struct Cpu {}

impl Backend for Cpu {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        Reference.masks(terrain, revealers)
    }
}
