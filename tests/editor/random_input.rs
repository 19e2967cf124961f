//! Seeded random input for the whole window. `FOGWRIGHT_SEEDS=10..40` runs other seeds.

use crate::support::{Window, flat_map, text_of};
use eframe::egui::{self, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;
use fogwright::map::{Map, samples};
use fogwright::play::Play;
use std::path::Path;

const EVENTS: usize = 1000;
const TOOL_KEYS: [Key; 20] = {
    use Key::*;
    [V, V, Q, Q, B, E, F, U, P, R, H, S, I, J, D, K, A, T, W, M]
};
const TEXTS: [&str; 12] = ["0", "-1", "1", "2", "0,5", "7.25", "40", "361", "NaN", "", "a b", "名"];

/// What undo must be able to bring back: the map after each number of steps, where a frame ended on it.
#[derive(Default)]
struct Witness {
    maps: Vec<Option<Map>>,
    /// How often the map was a new one.
    edits: usize,
}

impl Witness {
    fn watch(&mut self, window: &Window) {
        let document = &window.app().editor.document;
        let (done, undone) = (document.done().len(), document.undone().len());
        self.maps.resize(done + undone + 1, None);
        match &self.maps[done] {
            Some(known) if undone > 0 => assert!(known == document.base(), "undo led to another map"),
            Some(known) if known == document.base() => {}
            _ => (self.maps[done], self.edits) = (Some(document.base().clone()), self.edits + 1),
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn point_in(rng: &mut Rng, rect: egui::Rect) -> Pos2 {
    rect.lerp_inside(vec2(rng.f32(), rng.f32()))
}

/// The events of one act, a frame each.
fn random_events(window: &Window, rng: &mut Rng) -> Vec<Event> {
    let modifiers =
        pick(rng, &[[Modifiers::NONE; 5].as_slice(), &[Modifiers::COMMAND, Modifiers::SHIFT, Modifiers::ALT]].concat());
    let button = |pos, button, pressed| Event::PointerButton { pos, button, pressed, modifiers };
    let key = |key, modifiers| {
        [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    let canvas = window.control("Canvas").rect();
    let controls: Vec<_> = (window.harness)
        .query_all_by(|node| {
            matches!(
                node.role(),
                Role::Button
                    | Role::CheckBox
                    | Role::RadioButton
                    | Role::ComboBox
                    | Role::Slider
                    | Role::SpinButton
                    | Role::TextInput
                    | Role::ColorWell
            )
        })
        .filter(|node| !node.accesskit_node().is_disabled())
        .map(|node| node.rect())
        .collect();
    let (on_canvas, control) = (point_in(rng, canvas), pick(rng, &controls));
    // Most of a dialog's or a menu's controls come last.
    let control = if rng.bool() { control } else { pick(rng, &controls[controls.len().saturating_sub(25)..]) };
    let on_control = point_in(rng, control);
    let click = |at| {
        vec![
            Event::PointerMoved(at),
            button(at, PointerButton::Primary, true),
            button(at, PointerButton::Primary, false),
        ]
    };
    let letters: Vec<Key> = Key::ALL.iter().copied().filter(|key| key.name().len() == 1).collect();
    match rng.u8(..24) {
        choice if choice % 3 == 0 && (window.shows("Cancel") || window.shows("Restore the defaults")) => {
            key(Key::Escape, Modifiers::NONE).into()
        }
        0..=5 => click(on_control),
        6 | 7 => {
            let typing =
                [Event::Text(pick(rng, &TEXTS).to_owned())].into_iter().chain(key(Key::Enter, Modifiers::NONE));
            click(on_control).into_iter().chain(typing).collect()
        }
        8..=11 | 20.. => {
            let (from, to) =
                (if rng.u8(..6) == 0 { on_control } else { on_canvas }, point_in(rng, canvas.expand(60.0)));
            let which = pick(
                rng,
                &[[PointerButton::Primary; 6].as_slice(), &[PointerButton::Secondary, PointerButton::Middle]].concat(),
            );
            let interruption = key(pick(rng, &[Key::Escape, Key::Z, Key::Delete, Key::Y, Key::V, Key::I]), modifiers);
            let is_interrupted = rng.u8(..4) == 0;
            let tool = key(pick(rng, &TOOL_KEYS), Modifiers::NONE);
            let start = [Event::PointerMoved(from), button(from, which, true), Event::PointerMoved(to)];
            tool.into_iter()
                .chain(start)
                .chain(interruption.into_iter().filter(|_| is_interrupted))
                .chain([button(to, which, false)])
                .collect()
        }
        12 => {
            let objects: Vec<_> = window
                .map()
                .objects
                .values()
                .filter_map(|object| window.app().screen_position(object.position))
                .collect();
            click(pick(rng, &[objects, vec![on_canvas]].concat()))
        }
        13..=15 => key(pick(rng, &letters), modifiers).into(),
        16 => key(pick(rng, Key::ALL), modifiers).into(),
        17 => key(pick(rng, &[Key::Z, Key::Z, Key::Y]), Modifiers::COMMAND).into(),
        18 => key(pick(rng, &[Key::Escape, Key::Enter]), Modifiers::NONE).into(),
        _ => {
            let (unit, delta) = (MouseWheelUnit::Line, vec2(0.0, rng.i8(-6..=6).into()));
            let wheel = Event::MouseWheel {
                unit,
                delta,
                source: egui::MouseWheelSource::Wheel,
                phase: egui::TouchPhase::Move,
                modifiers,
            };
            vec![Event::PointerMoved(pick(rng, &[on_canvas, on_control])), wheel]
        }
    }
}

/// Returns how many edits it made.
fn play_at_random(seed: u64, folder: &Path) -> usize {
    let (mut rng, mut witness) = (Rng::with_seed(seed), Witness::default());
    let (file, mut map) = (
        folder.join("map.fogmap"),
        match seed % 6 {
            1 => flat_map(1, 8192),
            2 => flat_map(1, 1),
            other => samples::ALL[other.saturating_sub(2) as usize].open(),
        },
    );
    map.catalog_mut().crowd.agents = map.catalog.crowd.agents.min(50);
    map.save(&file).unwrap();
    let mut window = Window::sized(folder, Some(&file), [960.0, 700.0], 0.5);
    let mut sent = 0;
    while sent < EVENTS {
        for event in random_events(&window, &mut rng) {
            if let Event::Key { modifiers, .. } | Event::PointerButton { modifiers, .. } = event {
                window.harness.input_mut().events.push(Event::ModifiersChanged(modifiers));
            }
            window.harness.input_mut().events.push(event);
            window.steps(1);
            witness.watch(&window);
            sent += 1;
            // Random input must not choose where to write.
            if window.shows("File name or path") {
                window.harness.input_mut().events.push(Event::ModifiersChanged(Modifiers::NONE));
                window.steps(2);
                if window.shows("File name or path") {
                    window.choose(&folder.join(format!("file {sent}")));
                }
                witness.watch(&window);
                break;
            }
            assert!(!window.shows("met a fault"));
            if window.shows("Trying the levers") {
                window.harness.query_all_by_label("Stop").for_each(|stop| stop.click_accesskit());
            }
        }
    }

    let editor = &mut window.harness.state_mut().editor;
    editor.end_gesture().unwrap();
    editor.document.commit();
    let last = editor.map().clone();
    assert_eq!(text_of(&Map::from_json(&text_of(&last), Path::new("/")).unwrap()), text_of(&last));
    let steps = editor.document.done().len();
    for _ in 0..steps {
        window.harness.state_mut().editor.undo();
        witness.watch(&window);
    }
    (0..steps).for_each(|_| window.harness.state_mut().editor.redo());
    assert!(*window.map() == last);

    let play = &mut window.harness.state_mut().editor.play;
    play.set_crouched_targets(false);
    play.restart();
    play.update(&last, None, std::time::Duration::MAX).unwrap();
    let fresh = Play::at(&last, 0.0).unwrap();
    assert!((0..fresh.fog().teams()).all(|team| play.fog().visible(team) == fresh.fog().visible(team)));
    println!("{} edits, and {steps} steps of undo at the end", witness.edits);
    witness.edits
}

#[test]
fn random_input_breaks_neither_the_editor_nor_undo() {
    let seeds = std::env::var("FOGWRIGHT_SEEDS").unwrap_or("0..3".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut edits = 0;
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        edits += play_at_random(seed, tempfile::tempdir().unwrap().path());
    }
    assert!(edits >= 5, "the input reached too little");
}
