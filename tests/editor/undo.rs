//! Any sequence of edits keeps the fog right, and can be undone to the first file's bytes.

use crate::support::{editor_of, flat_map, rect, text_of};
use fastrand::Rng;
use fogwright::edit::{Editor, Form, Ink, Pointer, Sculpt, Symmetry, Tool, Turn};
use fogwright::map::Map;
use fogwright::play::Play;
use fogwright_runtime::export::RuleName;
use fogwright_runtime::{Mask, reference};
use glam::DVec2;
use std::path::Path;
use std::time::Duration;

const TOOLS: [Tool; 19] = {
    use Tool::*;
    [
        Select, Select, Region, Brush, Brush, Eraser, Fill, Shape, Polygon, Sculpt, SetHeight, Ramp, Revealer,
        Revealer, Revealer, Hider, Door, Smoke, Patrol,
    ]
};

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// It may be refused, which must change nothing.
fn act(editor: &mut Editor, rng: &mut Rng) -> anyhow::Result<()> {
    let position = DVec2::new(rng.f64() * 80.0 - 4.0, rng.f64() * 34.0 - 4.0);
    let pointer = Pointer {
        position,
        reach: 3.0,
        ctrl: rng.u8(..8) == 0,
        shift: rng.u8(..8) == 0,
        alt: rng.u8(..30) == 0,
        double: rng.u8(..6) == 0,
    };
    let action = rng.u8(..40);
    if action >= 30 {
        editor.end_gesture()?;
        editor.document.commit();
    }
    match action {
        0..=7 => editor.press(pointer),
        8..=14 => editor.move_to(pointer),
        15..=20 => editor.release(),
        21..=25 => {
            let options = &mut editor.options;
            (options.material, options.filled, options.obstacle_brush.size) = (rng.u8(1..9), rng.bool(), rng.u32(1..6));
            options.sculpt =
                pick(rng, &[Sculpt::Raise, Sculpt::Smooth, Sculpt::Noise, Sculpt::Terrace, Sculpt::Flatten]);
            (options.form, options.ink) = (
                pick(rng, &[Form::Line, Form::Rectangle, Form::Ellipse]),
                pick(rng, &[Ink::Material, Ink::Erase, Ink::Height]),
            );
            options.symmetry = pick(rng, &[Symmetry::Off, Symmetry::Off, Symmetry::HalfTurn, Symmetry::FourWays]);
            editor.set_tool(pick(rng, &TOOLS))
        }
        26 => editor.escape(),
        27 | 28 => {
            if action == 27 {
                editor.undo()
            } else {
                editor.redo()
            }
            Ok(())
        }
        29 => editor.turn(pick(rng, &[Turn::Clockwise, Turn::FlipEastWest, Turn::FlipNorthSouth])),
        30 => editor.delete(),
        31 => editor.duplicate(),
        32 | 33 => editor.copy().and_then(|()| editor.paste()),
        34 => editor.nudge(DVec2::X),
        35 => editor
            .document
            .edit("Resize", |map| map.resize(rect(rng.i32(-9..9), rng.i32(-9..9), rng.i32(1..80), rng.i32(1..30)))),
        36 => editor
            .document
            .apply("Rule", |map| map.settings.heights.rule = pick(rng, &[RuleName::Levels, RuleName::LineOfSight])),
        37 => editor.document.apply("Type", |map| map.catalog_mut().types[0].senses.sight.radius = rng.f64() * 20.0),
        38 => editor.document.apply("Material", |map| map.remove_material(rng.u8(1..9))),
        _ => editor.document.edit("Range", |map| map.set_height_range([-5.0, rng.f64() * 200.0])),
    }
}

/// By the reference, on a terrain that is built from nothing.
fn fresh_fog(map: &Map, team: usize) -> Mask {
    let terrain = Play::starting_terrain(map).unwrap();
    let mut all = Mask::new(terrain.rect());
    let own = map.revealers().filter(|(object, _)| map.catalog.team_index(object.team) == team);
    own.for_each(|(object, revealer)| {
        let pose = fogwright::play::patrol::pose_at(object, map.settings.bounds.cell_size, 0.0);
        all.merge(&reference::mask(
            &terrain,
            &fogwright_runtime::Revealer { cell: map.settings.local_cell(pose.position), ..revealer },
        ));
    });
    all
}

#[test]
fn random_edits_keep_the_fog_fresh_and_undo_to_the_first_bytes() {
    let mut steps = 0;
    for seed in 0..30 {
        let (rng, mut editor) = (&mut Rng::with_seed(seed), editor_of(flat_map(70, 26)));
        let first = text_of(editor.map());
        for step in 0..150 {
            _ = act(&mut editor, rng);
            editor.forget_missing();
            let map = editor.map().clone();
            // Double clicks try doors, which is play and not an edit.
            if editor.play.is_busy() {
                editor.play.update(&map, None, Duration::MAX).unwrap();
                editor.play.restart();
            }
            editor.play.update(&map, None, Duration::MAX).unwrap();
            for team in 0..2 {
                assert!(*editor.play.fog().visible(team) == fresh_fog(&map, team), "seed {seed}, step {step}");
            }
        }
        editor.end_gesture().unwrap();
        editor.document.commit();
        let (last, done) = (text_of(editor.map()), editor.document.done().len());
        assert!(Map::from_json(&last, Path::new("/")).unwrap() == *editor.map(), "seed {seed}");
        (0..done).for_each(|_| editor.undo());
        assert!(text_of(editor.map()) == first && !editor.document.is_modified(), "seed {seed}");
        (0..done).for_each(|_| editor.redo());
        assert!(text_of(editor.map()) == last, "seed {seed}");
        steps += done;
    }
    assert!(steps > 400, "only {steps} edits were made");
}

#[test]
fn undo_memory_follows_the_area_touched_and_has_a_cap() {
    let cost_of_a_dab = |side| {
        let mut editor = editor_of(flat_map(side, side));
        crate::support::drag(&mut editor, Tool::Sculpt, &[(90, 90)]);
        editor.document.undo_bytes()
    };
    assert_eq!(cost_of_a_dab(256), cost_of_a_dab(4096));

    let mut document = editor_of(flat_map(8192, 8192)).document;
    for ground in 1..=5 {
        document.apply("Level", |map| map.ground = fogwright::map::Grid::filled(map.settings.rect(), ground)).unwrap();
        document.commit();
    }
    assert!(document.undo_bytes() <= fogwright::edit::MOST_UNDO_BYTES && (1..5).contains(&document.done().len()));
}
