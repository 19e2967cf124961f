//! What editing costs on a small map and a large one, each figure beside its target.

use eframe::egui::{Key, Modifiers};
use fogwright::edit::{Document, Editor, Pointer, Tool};
use fogwright::gpu::{Dress, Gpu, Quality, Renderer, Stage};
use fogwright::map::{Map, Object, Overrides, Role, Settings, stock};
use fogwright::ui::driver::Window;
use glam::DVec2;
use std::time::{Duration, Instant};

/// Rough hills with scattered walls, and revealers on seeded cells.
fn terrain(side: u32, revealers: usize) -> Map {
    let (mut map, mut rng) = (Map::new(Settings::new(side, side, 1.0)), fastrand::Rng::with_seed(1));
    let all = map.settings.rect();
    let wave = |cell: i32| (cell as f32 * 0.031).sin() + 0.3 * (cell as f32 * 0.17).sin();
    map.ground.write(
        all,
        &all.cells()
            .map(|cell| (20_000.0 + 3000.0 * wave(cell.x) * wave(cell.y)) as u16 + rng.u16(..16))
            .collect::<Vec<_>>(),
    );
    map.obstacles.write(all, &all.cells().map(|_| if rng.u8(..50) == 0 { stock::WALL } else { 0 }).collect::<Vec<_>>());
    let role = Role::Revealer(Overrides { radius: Some(16.0), ..Overrides::default() });
    for index in 0..revealers {
        let position = DVec2::new(rng.f64(), rng.f64()) * f64::from(side);
        map.add(Object::new(format!("Unit {index}"), position, map.catalog.teams[index % 2].id, role));
    }
    map
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    1000.0 * began.elapsed().as_secs_f64()
}

fn median(times: Vec<f64>) -> f64 {
    fogwright::analysis::budget::Spread::of(times.into_iter()).median
}

fn report(name: &str, figure: f64, unit: &str, target: f64) {
    println!("{name:<66}{figure:9.3} {unit:<3} target {target}: {}", if figure <= target { "met" } else { "MISSED" });
}

/// A dab and its undo, each from the press until the fog is up to date and the GPU's work is submitted.
fn dab_and_undo(renderer: &Renderer, side: u32, tool: Tool, radius: u32) -> [f64; 2] {
    let (gpu, mut map) = (&renderer.gpu, terrain(side, 0));
    for index in 0..16 {
        let position = DVec2::new(f64::from(index % 4), f64::from(index / 4)) * 40.0 + 200.0;
        map.add(Object::new("", position, map.catalog.teams[0].id, Role::Revealer(Overrides::default())));
    }
    let mut editor = Editor::new(Document::new(map, None, "")).unwrap();
    (editor.options.ground_brush.size, editor.options.obstacle_brush.size) = (2 * radius, 2 * radius);
    editor.set_tool(tool).unwrap();
    let mut stage = Stage::new(gpu, &editor.play);
    let mut dress = Dress::new(renderer, &stage, Quality { shadow_samples: 0, light_texels: 0, ..Quality::LIGHT });
    let mut timed = |editor: &mut Editor, act: &dyn Fn(&mut Editor)| {
        let time = milliseconds(|| {
            act(editor);
            let changes = editor.play.update(editor.document.map(), None, Duration::MAX).unwrap();
            stage.update(gpu, &mut editor.play, &changes, None, None);
        });
        dress.update(renderer, &stage, editor.map(), editor.map().catalog.look(), f64::INFINITY);
        gpu.finish().unwrap();
        time
    };
    timed(&mut editor, &|_| {});
    let round = |index| {
        let pointer = Pointer { position: DVec2::splat(230.0 + f64::from(index)), ..Pointer::default() };
        let dab = timed(&mut editor, &|editor| editor.press(pointer).and_then(|()| editor.release()).unwrap());
        (dab, timed(&mut editor, &Editor::undo))
    };
    let (dabs, undos) = (0..41).map(round).unzip();
    [median(dabs), median(undos)]
}

/// Whole frames of the real app, up to the point where egui's shapes are ready.
fn frames(folder: &std::path::Path) {
    let file = folder.join("crowded.fogmap");
    terrain(1024, 10_000).save(&file).unwrap();
    let harness = &mut Window::sized(folder, Some(&file), [1500.0, 900.0], 1.0).harness;
    for (name, selects_all) in [("pointer moving", false), ("all selected", true)] {
        if selects_all {
            harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        }
        let frame = |index: u16| {
            harness.hover_at([600.0 + f32::from(index), 400.0].into());
            milliseconds(|| harness.step())
        };
        report(&format!("A frame with 10,000 objects, {name}"), median((0..101).map(frame).collect()), "ms", 4.0);
    }
}

fn main() {
    let renderer = Renderer::new(&Gpu::headless().unwrap());
    for (name, tool, radius) in [("wall", Tool::Brush, 4), ("raise", Tool::Sculpt, 16), ("raise", Tool::Sculpt, 128)] {
        let [small, large] = [512, 4096].map(|side| dab_and_undo(&renderer, side, tool, radius));
        for (index, what) in ["Dab", "Undo"].into_iter().enumerate() {
            let title = format!(
                "{what}, {name}, radius {radius}: {:.3} ms on 4096, {:.3} ms on 512",
                large[index], small[index]
            );
            report(&title, large[index] / small[index], "x", 1.5);
        }
        if radius == 128 {
            report("A dab of radius 128 on 4096 x 4096", large[0], "ms", 4.0);
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let (path, map) = (folder.path().join("large.fogmap"), terrain(4096, 1000));
    report("Save 4096 x 4096, every tile new", milliseconds(|| map.save(&path).unwrap()) / 1000.0, "s", 1.0);
    report("Save 4096 x 4096 again", milliseconds(|| map.save(&path).unwrap()) / 1000.0, "s", 1.0);
    let open = || {
        let map = fogwright::import::open(&path, &Default::default()).unwrap().map;
        fogwright::play::Play::at(&map, 0.0).unwrap();
    };
    report("Open 4096 x 4096, up to its first fog", milliseconds(open) / 1000.0, "s", 1.0);
    frames(folder.path());
}
