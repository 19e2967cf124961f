//! Times importing large files, from reading the source to a map that is written: `cargo bench --bench import`.

#[path = "../tests/editor/import/glb.rs"]
mod glb;

use anyhow::Result;
use fogwright::import::{self, Options};
use image::{DynamicImage, ImageBuffer, Luma};
use std::time::Instant;

const RUNS: usize = 5;

fn hills(x: f32, z: f32) -> f32 {
    (x / 97.0).sin() * (z / 71.0).cos() * 9.0 + (x / 13.0 + z / 17.0).sin()
}

fn main() -> Result<()> {
    let (folder, mut rng) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let path = |name: &str| folder.path().join(name);
    // The low bits are noise, as in an eroded terrain, which makes the files hard to compress.
    let sample = |x, y| Luma([(32_000.0 + 3000.0 * hills(x as f32 / 4.0, y as f32 / 4.0)) as u16 + rng.u16(..16)]);
    let heightmap = DynamicImage::from(ImageBuffer::from_fn(4096, 4096, sample));
    heightmap.save(path("16.png"))?;
    heightmap.to_luma8().save(path("8.png"))?;
    std::fs::write(path("16.r16"), heightmap.as_bytes())?;

    // 500,000 triangles of terrain, and as many in 41,667 crates that are copies of one mesh.
    let mut scene = glb::Scene::default();
    scene.terrain("Plane", 500, 1.0, hills);
    let first = scene.cuboid("Cube", [0.0, -1.0, 0.0], [0.7, 2.0, 0.4]).clone();
    for _ in 1..41_667 {
        let [x, z] = [(); 2].map(|()| 499.0 * rng.f32());
        scene.nodes.push_mut(first.clone())["translation"] = [x, hills(x, z), z].to_vec().into();
    }
    std::fs::write(path("level.glb"), scene.glb())?;

    let smooth = Options { smooth: true, ..Options::default() };
    for (label, name, options) in [
        ("4096 x 4096, 16-bit PNG", "16.png", &Options::default()),
        ("4096 x 4096, .r16", "16.r16", &Options::default()),
        ("4096 x 4096, 8-bit PNG, smoothed", "8.png", &smooth),
        ("1,000,004 triangles, .glb", "level.glb", &Options::default()),
    ] {
        let mut best = [f64::MAX; 2];
        for _ in 0..RUNS {
            let began = Instant::now();
            let map = import::open(&path(name), options)?.map;
            best[0] = best[0].min(began.elapsed().as_secs_f64());
            map.save(&path("out.fogmap"))?;
            best[1] = best[1].min(began.elapsed().as_secs_f64());
        }
        println!("{label}: imported in {:.2} s, and written by {:.2} s (best of {RUNS})", best[0], best[1]);
    }
    Ok(())
}
