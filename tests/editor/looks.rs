//! Each formula of a look, by rendering it and comparing pixels with values worked out here.

use crate::support::{RENDERER, add_revealer, flat_map, point, rect};
use fogwright::gpu::{Camera, CameraKind, Shot, Shows, Still};
use fogwright::map::{Map, looks, samples, stock};
use fogwright::play::{Input, Play};
use fogwright_runtime::look::{Blend, DistanceFog, DistanceMode, Look, Rgb};
use glam::{DVec2, DVec3, UVec2, Vec3};
use image::RgbaImage;
use std::time::Duration;

const GROUND: Rgb = Rgb::hex(0xc09050);
const SIZE: UVec2 = UVec2::splat(256);

/// Level ground shows as exactly `GROUND`.
fn plain() -> Look {
    let mut look = Look::default();
    let Look { surface, light, noise, .. } = &mut look;
    (surface.low_color, surface.high_color, surface.cliff_color, surface.variation, surface.bump_scale) =
        (GROUND, GROUND, GROUND, 0.0, 0.0);
    (light.sun_color, light.sun_intensity, light.sun_elevation_degrees) = (Rgb::hex(0xffffff), 1.0, 90.0);
    (light.ambient_intensity, light.shadows, noise.strength) = (0.0, 0.0, 0.0);
    look
}

fn linear(color: Rgb) -> Vec3 {
    color.to_linear().into()
}

fn smoothstep(value: f32) -> f32 {
    value * value * (3.0 - 2.0 * value)
}

struct Studio {
    still: Still,
    shot: Shot<'static>,
}

impl Studio {
    fn new(play: Play, kind: CameraKind, shows: Shows) -> Self {
        let mut camera = Camera { kind, ..Camera::default() };
        camera.fit(play.map(), SIZE.as_dvec2(), 0.0);
        Self { still: Still::new(&RENDERER, play, None), shot: Shot { shows, ..Shot::new(camera, SIZE) } }
    }

    fn of(map: &Map, shows: Shows) -> Self {
        Self::new(Play::at(map, 0.0).unwrap(), CameraKind::Top, shows)
    }

    fn picture(&mut self, look: &Look) -> RgbaImage {
        self.still.picture(&RENDERER, look, &self.shot).unwrap()
    }

    fn pixel_of(&self, point: DVec2) -> UVec2 {
        let map = self.still.play.map();
        self.shot.camera.projection(&map.settings, SIZE.as_dvec2()).ground_to_screen(map, point).unwrap().as_uvec2()
    }

    fn color(&mut self, look: &Look, point: DVec2) -> [u8; 3] {
        let at = self.pixel_of(point);
        let [red, green, blue, _] = self.picture(look).get_pixel(at.x, at.y).0;
        [red, green, blue]
    }

    #[track_caller]
    fn expect(&mut self, look: &Look, point: DVec2, expected: Vec3) {
        let encode =
            |value: f32| 255.0 * if value <= 0.0031308 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
        let (found, expected) = (Vec3::from(self.color(look, point).map(f32::from)), expected.map(encode));
        assert!(found.abs_diff_eq(expected, 1.6), "found {found}, expected {expected}");
    }
}

/// A unit has walked from (12, 32) to (50, 32).
fn after_a_walk() -> Play {
    let mut map = flat_map(64, 64);
    let unit = add_revealer(&mut map, 0, point(12, 32), 9.0);
    let mut play = Play::at(&map, 0.0).unwrap();
    play.input(Input::WalkTo(unit, point(50, 32)));
    play.advance(300);
    play.update(&map, None, Duration::MAX).unwrap();
    play
}

#[test]
fn the_three_states_and_both_blends_are_right_from_both_cameras() {
    for kind in [CameraKind::Top, CameraKind::Game] {
        let (mut studio, mut look, ground) =
            (Studio::new(after_a_walk(), kind, Shows::Fogged), plain(), linear(GROUND));
        (look.fog.color, look.fog.opacity) = (Rgb::hex(0x4060a0), 0.8);
        let fog = look.fog;
        assert_eq!(studio.color(&look, point(50, 32)), GROUND.0);
        let grey = Vec3::splat(ground.dot(Vec3::new(0.2126, 0.7152, 0.0722)));
        studio.expect(
            &look,
            point(20, 32),
            grey.lerp(ground, fog.explored_saturation as f32)
                * linear(fog.explored_tint)
                * fog.explored_brightness as f32,
        );
        studio.expect(&look, point(30, 55), ground.lerp(linear(fog.color), 0.8));
        look.fog.blend = Blend::Multiply;
        studio.expect(&look, point(30, 55), ground.lerp(ground * linear(fog.color), 0.8));
    }
}

#[test]
fn softness_is_a_gaussian_and_the_edge_range_a_smoothstep_over_it() {
    let mut map = flat_map(256, 256);
    let id = add_revealer(&mut map, 0, point(128, 128), 400.0);
    map.edit_objects([id], |object| {
        let fogwright::map::Role::Revealer(overrides) = &mut object.role else { unreachable!() };
        (overrides.cone_degrees, object.facing_degrees) = (Some(180.0), 90.0);
    });
    let (mut studio, mut look) = (Studio::of(&map, Shows::Softened), plain());
    (look.fog.softness_cells, look.fog.edge_start, look.fog.edge_end) = (4.0, 0.1, 0.8);
    let picture = studio.picture(&look);
    let weight = |offset: i32| (-(offset * offset) as f32 / 32.0).exp();
    for x in 112..144 {
        let share = (-10..=10).filter(|offset| x + offset >= 128).map(weight).sum::<f32>()
            / (-10..=10).map(weight).sum::<f32>();
        let expected = 255.0 * smoothstep(((share - 0.1) / 0.7).clamp(0.0, 1.0));
        // The border's rows are as the middle's.
        for y in [0, 100, 255] {
            assert!((f32::from(picture.get_pixel(x as u32, y).0[0]) - expected).abs() <= 2.5, "at {x}, {y}");
        }
    }
}

#[test]
fn at_any_softness_a_sealed_room_is_dark_and_ground_in_sight_keeps_its_colour() {
    let mut map = flat_map(64, 64);
    let from_middle = |x: i32, y: i32| (x - 32).abs() + (y - 32).abs();
    map.settings
        .rect()
        .cells()
        .filter(|cell| from_middle(cell.x, cell.y) == 12)
        .for_each(|cell| map.obstacles.fill(rect(cell.x, cell.y, 1, 1), stock::WALL));
    [(2, 2), (61, 2), (2, 61), (61, 61)]
        .into_iter()
        .for_each(|(x, y)| _ = add_revealer(&mut map, 0, point(x, y), 99.0));
    let (mut fog, mut scene, mut look) = (Studio::of(&map, Shows::Softened), Studio::of(&map, Shows::Fogged), plain());
    (look.fog.edge_start, look.fog.edge_end, look.noise.strength) = (0.0, 1.0, 1.0);
    for softness in [0.0, 1.0, 4.0, 16.0] {
        look.fog.softness_cells = softness;
        for (x, y, pixel) in fog.picture(&look).enumerate_pixels() {
            match from_middle(x as i32 / 4, y as i32 / 4) {
                12 => {}
                distance => {
                    assert_eq!(pixel.0[0], if distance < 12 { 0 } else { 255 }, "at {x}, {y} with softness {softness}")
                }
            }
        }
        assert_eq!([point(0, 63), point(20, 24)].map(|point| scene.color(&look, point)), [GROUND.0; 2]);
    }
}

#[test]
fn a_coarse_grid_gives_a_smooth_circle() {
    let mut map = flat_map(32, 32);
    add_revealer(&mut map, 0, point(16, 16), 11.3);
    let picture = Studio::of(&map, Shows::Softened).picture(&plain());
    let on_edge = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0[0].abs_diff(128) < 8);
    let radii: Vec<f64> =
        on_edge.map(|(x, y, _)| ((DVec2::new(x.into(), y.into()) + 0.5) / 8.0).distance(point(16, 16))).collect();
    let spread = radii.iter().copied().fold(0.0, f64::max) - radii.iter().copied().fold(99.0, f64::min);
    // The cells' own steps wander by more than one.
    assert!(radii.len() > 100 && spread < 0.6, "the edge wanders by {spread} cells");
}

#[test]
fn the_fog_cross_fades_evenly_over_its_time() {
    let mut map = flat_map(32, 32);
    let id = add_revealer(&mut map, 0, point(8, 16), 6.0);
    let (mut studio, mut look) = (Studio::of(&map, Shows::RawFading), plain());
    look.fog.fade_seconds = 2.0;
    studio.picture(&look);
    map.edit_objects([id], |object| object.position = point(24, 16));
    let Still { play, stage, dress, view } = &mut studio.still;
    let mut seen = Vec::new();
    for _ in 0..5 {
        let changes = play.update(&map, None, Duration::MAX).unwrap();
        stage.update(&RENDERER.gpu, play, &changes, None, None);
        dress.update(&RENDERER, stage, &map, &look, 0.5);
        view.draw(&RENDERER, stage, dress, play, &studio.shot, |_| {});
        let picture = RENDERER.gpu.read_picture(view.picture()).unwrap();
        seen.push([68, 196].map(|x| picture.get_pixel(x, 132).0[0]));
    }
    assert_eq!(seen, [[192, 63], [128, 127], [64, 191], [0, 255], [0, 255]]);
    assert!(!dress.is_busy());
    view.draw(&RENDERER, stage, dress, play, &studio.shot, |pass| {
        panic!("{pass} was drawn again with nothing changed")
    });
}

#[test]
fn noise_drifts_at_its_speed_and_leaves_what_is_seen_alone() {
    let mut map = flat_map(64, 64);
    add_revealer(&mut map, 0, point(10, 10), 8.0);
    let (mut studio, mut look) = (Studio::of(&map, Shows::Fogged), plain());
    (look.fog.color, look.fog.opacity) = (Rgb::hex(0x404040), 1.0);
    (look.noise.strength, look.noise.speed, look.noise.direction_degrees, look.noise.scale) = (1.0, 2.0, 90.0, 10.0);
    let before = studio.picture(&look);
    studio.shot.seconds = 2.0;
    let after = studio.picture(&look);
    let difference = |shift: u32| {
        (40..200)
            .flat_map(|x| (120..250).map(move |y| (x, y)))
            .map(|(x, y)| u32::from(before.get_pixel(x, y).0[0].abs_diff(after.get_pixel(x + shift, y).0[0])))
            .sum::<u32>()
    };
    // 4 units are 16 pixels. The fainter of the two layers runs a little ahead.
    assert!(matches!((0..40).min_by_key(|&shift| difference(shift)), Some(16 | 17)));
    assert_eq!(studio.color(&look, point(10, 10)), GROUND.0);
}

#[test]
fn distance_fog_follows_its_three_formulas() {
    let map = flat_map(64, 64);
    let (mut studio, mut look) =
        (Studio::new(Play::at(&map, 0.0).unwrap(), CameraKind::Game, Shows::Unfogged), plain());
    let projection = studio.shot.camera.projection(&map.settings, SIZE.as_dvec2());
    let color = Rgb::hex(0x80c0ff);
    for (point, radial) in [(point(30, 5), false), (point(5, 58), false), (point(5, 58), true)] {
        let from_eye = projection.on_ground(&map, point) - projection.eye;
        let z = if radial { from_eye.length() } else { from_eye.dot(projection.forward) } as f32;
        for (mode, clear) in [
            (DistanceMode::Linear, (220.0 - z) / 190.0),
            (DistanceMode::Exp, (-0.006 * z).exp()),
            (DistanceMode::Exp2, (-(0.006 * z).powi(2)).exp()),
        ] {
            look.distance_fog = DistanceFog { mode, color, start: 30.0, end: 220.0, density: 0.006, radial };
            studio.expect(&look, point, linear(color).lerp(linear(GROUND), clear));
        }
    }
}

#[test]
fn light_is_half_lambert_in_bands() {
    let (mut studio, mut look) = (Studio::of(&flat_map(16, 16), Shows::Unfogged), plain());
    (look.light.sun_elevation_degrees, look.light.ambient_color, look.light.ambient_intensity) =
        (20.0, Rgb::hex(0x0000ff), 0.2);
    let diffuse = smoothstep(20f32.to_radians().sin() * 0.5 + 0.5);
    for (amount, steps) in [(0.0, 4), (1.0, 2), (0.5, 3), (1.0, 30)] {
        (look.toon.amount, look.toon.steps) = (amount, steps);
        let banded = diffuse + ((diffuse * steps as f32).floor() / steps as f32 - diffuse) * amount as f32;
        studio.expect(&look, point(8, 8), linear(GROUND) * (banded + Vec3::Z * 0.2));
    }
}

#[test]
fn the_user_s_albedo_is_tinted_and_tiled_and_the_normal_map_bends_the_light() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, picture: RgbaImage| {
        picture.save(folder.path().join(name)).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let (mut studio, mut look) = (Studio::of(&flat_map(32, 32), Shows::Unfogged), plain());
    look.surface.albedo.path =
        save("albedo.png", RgbaImage::from_fn(16, 16, |x, _| [if x < 8 { 200 } else { 60 }, 200, 200, 255].into()));
    (look.surface.albedo.size, look.surface.tint) = (16.0, Rgb::hex(0xff80c0));
    let [west, east] = [0xc8c8c8, 0x3cc8c8].map(|hex| linear(Rgb::hex(hex)) * linear(look.surface.tint));
    studio.expect(&look, point(20, 9), west);
    look.surface.albedo.offset = [0.5, 0.0];
    studio.expect(&look, point(20, 9), east);

    look.surface.normal_map.path = save("normal.png", RgbaImage::from_pixel(4, 4, [200, 180, 220, 255].into()));
    (look.surface.bump_scale, look.light.sun_elevation_degrees, look.light.sun_azimuth_degrees) = (2.0, 30.0, 200.0);
    let bump = Vec3::new(200.0, 180.0, 220.0) / 127.5 - 1.0;
    let normal = Vec3::new(2.0 * bump.x, bump.z, -2.0 * bump.y).normalize();
    let (azimuth, elevation) = (200f32.to_radians(), 30f32.to_radians());
    let sun = Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos());
    studio.expect(&look, point(20, 9), east * smoothstep(sun.dot(normal) * 0.5 + 0.5));
}

#[test]
fn snow_lies_where_the_ground_faces_it_and_builds_up() {
    let (mut studio, mut look) = (Studio::of(&flat_map(16, 16), Shows::Unfogged), plain());
    // Level ground meets this direction at a dot product of 0.6.
    (look.snow.direction, look.snow.softness) = (DVec3::new(4.0, 3.0, 0.0).into(), 0.0);
    let (ground, snow) = (linear(GROUND), linear(look.snow.color));
    for (level, softness, expected) in [(0.19, 0.0, ground), (0.21, 0.0, snow), (0.3, 0.4, ground.lerp(snow, 0.5))] {
        (look.snow.level, look.snow.softness) = (level, softness);
        studio.expect(&look, point(8, 8), expected);
    }
    (look.snow.level, look.snow.softness, look.snow.build_up_seconds) = (0.4, 0.0, 10.0);
    for (seconds, expected) in [(4.9, ground), (5.1, snow)] {
        studio.shot.seconds = seconds;
        studio.expect(&look, point(8, 8), expected);
    }
}

#[test]
fn an_outline_has_its_width_and_colour() {
    let mut map = flat_map(16, 16);
    map.obstacles.fill(rect(4, 4, 8, 8), stock::WALL);
    let (mut studio, mut look) = (Studio::of(&map, Shows::Unfogged), plain());
    studio.still.dress.quality.antialias = false;
    look.toon.outline_color = Rgb::hex(0xff00ff);
    for width in [0, 2, 5] {
        look.toon.outline_pixels = width.into();
        let picture = studio.picture(&look);
        assert_eq!((0..256).filter(|&x| picture.get_pixel(x, 128).0 == [255, 0, 255, 255]).count(), 2 * width as usize);
    }
}

#[test]
fn a_wall_s_face_has_the_fog_of_the_ground_before_it() {
    let mut map = flat_map(32, 32);
    map.obstacles.fill(rect(0, 16, 32, 1), stock::WALL);
    let mut look = plain();
    (look.fog.color, look.fog.opacity) = (Rgb::hex(0), 1.0);
    // The camera is in the south, and this point lies behind the wall's southern face.
    let face_is_dark = [8, 24].map(|row| {
        let mut map = map.clone();
        add_revealer(&mut map, 0, point(16, row), 30.0);
        Studio::new(Play::at(&map, 0.0).unwrap(), CameraKind::Game, Shows::Fogged).color(&look, DVec2::new(16.0, 15.8))
            == [0; 3]
    });
    assert_eq!(face_is_dark, [true, false]);
}

fn hills(side: u32) -> Map {
    let mut map = flat_map(side, side);
    let (all, scale) = (map.settings.rect(), 512.0 / side as f32);
    let wave = |cell: i32| (cell as f32 * scale * 0.05).sin() + 0.2 * (cell as f32 * 1.3).sin();
    map.ground.write(
        all,
        &all.cells().map(|cell| (20_000.0 + 4000.0 * wave(cell.x) * wave(cell.y)) as u16).collect::<Vec<_>>(),
    );
    map
}

#[test]
fn the_ground_has_no_cracks_between_levels_of_detail() {
    let mut studio = Studio::new(Play::at(&hills(512), 0.0).unwrap(), CameraKind::Game, Shows::Unfogged);
    studio.still.dress.quality.antialias = false;
    studio.shot.background = Rgb::hex(0xff00ff);
    for yaw_degrees in [0.0, 130.0, 250.0] {
        studio.shot.camera = Camera { span: 70.0, pitch_degrees: 42.0, yaw_degrees, ..studio.shot.camera };
        assert!(studio.picture(&plain()).pixels().all(|pixel| pixel.0 != [255, 0, 255, 255]));
    }
}

#[test]
fn a_large_map_draws_no_more_than_twice_the_triangles_of_a_small_one() {
    let [small, large] = [512, 4096].map(|side| {
        let play = Play::at(&hills(side), 0.0).unwrap();
        let stage = fogwright::gpu::Stage::new(&RENDERER.gpu, &play);
        [CameraKind::Top, CameraKind::Game].map(|kind| {
            let (mut camera, size) = (Camera { kind, ..Camera::default() }, DVec2::new(1920.0, 1080.0));
            camera.fit(play.map(), size, 0.0);
            stage.patches(&camera.projection(&play.map().settings, size), &fogwright::gpu::Quality::FULL).len()
        })
    });
    assert!(small[0] > 20 && large[0] <= 2 * small[0] && large[1] <= 2 * small[1], "{small:?} and {large:?} patches");
}

#[test]
fn picking_finds_the_ground_under_a_pixel_from_both_cameras() {
    let map = samples::ALL[0].open();
    for kind in [CameraKind::Top, CameraKind::Game] {
        let mut camera = Camera { kind, yaw_degrees: 35.0, pitch_degrees: 70.0, ..Camera::default() };
        camera.fit(&map, SIZE.as_dvec2(), 0.0);
        let projection = camera.projection(&map.settings, SIZE.as_dvec2());
        for point in [point(24, 24), point(88, 66), point(170, 5), point(26, 108)] {
            let picked = projection.pick(projection.ground_to_screen(&map, point).unwrap(), |at| {
                map.ground_at(at) * map.settings.cells_per_step()
            });
            assert!(picked.distance(point) < 0.01, "{picked} for {point}");
        }
    }
}

#[test]
fn the_shipped_looks_really_differ() {
    let mut studio = Studio::new(Play::at(&samples::ALL[0].open(), 8.0).unwrap(), CameraKind::Top, Shows::Fogged);
    let pictures: Vec<_> = looks::built_in().iter().map(|look| (&look.name, studio.picture(look))).collect();
    assert!(pictures.len() >= 6);
    for (index, (name, picture)) in pictures.iter().enumerate() {
        for (other_name, other) in &pictures[..index] {
            let difference = picture.iter().zip(other.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum::<usize>()
                / picture.len();
            assert!(difference >= 5, "{name} and {other_name} differ by {difference}");
        }
    }
}
