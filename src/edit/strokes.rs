//! The tools that are brushes: obstacles, the eraser, sculpting and set height.

use super::paint::Paint;
use super::stamp::{Brush, Stamp};
use super::{Editor, Gesture, Pointer, Sculpt, Tool};
use anyhow::Result;
use glam::DVec2;

const HELD_DABS_A_SECOND: f64 = 20.0;

pub struct Stroke {
    name: &'static str,
    paint: Paint,
    brush: Brush,
    /// Dabs are spaced out and add up. Otherwise the brush sweeps, and going over a cell again changes nothing.
    builds_up: bool,
    last: DVec2,
    held_seconds: f64,
}

impl Stroke {
    pub fn begin(editor: &mut Editor, pointer: Pointer, brush: Brush) -> Result<Self> {
        let (options, map) = (&editor.options, editor.map());
        let settings = &map.settings;
        let rate = options.strength as f32;
        let dab_steps = (0.05 * options.strength * f64::from(brush.size) / settings.cells_per_step()).max(1.0) as f32;
        let sculpt = match options.sculpt {
            _ if pointer.shift => Sculpt::Smooth,
            Sculpt::Raise if pointer.ctrl => Sculpt::Lower,
            Sculpt::Lower if pointer.ctrl => Sculpt::Raise,
            chosen => chosen,
        };
        let (name, paint) = match (editor.tool(), sculpt) {
            (Tool::Brush, _) => ("Paint obstacles", Paint::Obstacle(editor.material()?)),
            (Tool::Eraser, _) => ("Erase obstacles", Paint::Obstacle(0)),
            (Tool::SetHeight, _) => {
                ("Set height", Paint::Level { ground: settings.ground_for(options.height), rate: 1.0 })
            }
            (_, Sculpt::Raise) => ("Raise ground", Paint::Raise(dab_steps)),
            (_, Sculpt::Lower) => ("Lower ground", Paint::Raise(-dab_steps)),
            (_, Sculpt::Smooth) => ("Smooth ground", Paint::Smooth { reach: 1 + brush.size as i32 / 16, rate }),
            (_, Sculpt::Flatten) => {
                ("Flatten ground", Paint::Level { ground: map.ground_at(pointer.position).round() as u16, rate })
            }
            (_, Sculpt::Terrace) => ("Terrace ground", Paint::Terrace),
            (_, Sculpt::Noise) => (
                "Roughen ground",
                Paint::Noise {
                    height: dab_steps / 2.0,
                    width_cells: 1.0 + brush.radius() / 3.0,
                    seed: fastrand::u64(..),
                },
            ),
        };
        let builds_up = editor.tool() == Tool::Sculpt && paint != Paint::Terrace;
        let from =
            editor.last_painted.filter(|_| pointer.shift && editor.tool() != Tool::Sculpt).unwrap_or(pointer.position);
        let mut stroke = Self { name, paint, brush, builds_up, last: from, held_seconds: 0.0 };
        stroke.sweep(editor, from, from)?;
        stroke.drag(editor, pointer)?;
        Ok(stroke)
    }

    fn sweep(&mut self, editor: &mut Editor, from: DVec2, to: DVec2) -> Result<()> {
        (self.last, editor.last_painted) = (to, Some(to));
        let (rect, symmetry) = (editor.map().settings.rect(), editor.options.symmetry);
        editor.ensure_paintable(self.paint)?;
        editor.change(self.name, |map| match self.builds_up {
            true => self.paint.apply(map, &Stamp::dab(rect, to, self.brush), symmetry),
            false => {
                Stamp::stroke(rect, from, to, self.brush).for_each(|stamp| self.paint.apply(map, &stamp, symmetry))
            }
        })
    }
}

impl Gesture for Stroke {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        if !self.builds_up {
            return self.sweep(editor, self.last, pointer.position);
        }
        let spacing = (self.brush.radius() / 4.0).max(0.5);
        while self.last.distance(pointer.position) >= spacing {
            let next = self.last.move_towards(pointer.position, spacing);
            self.held_seconds = 0.0;
            self.sweep(editor, next, next)?;
        }
        Ok(())
    }

    fn hold(&mut self, editor: &mut Editor, seconds: f64) -> Result<()> {
        self.held_seconds += seconds;
        if self.builds_up && self.held_seconds >= 1.0 / HELD_DABS_A_SECOND {
            self.held_seconds = 0.0;
            self.sweep(editor, self.last, self.last)?;
        }
        Ok(())
    }
}
