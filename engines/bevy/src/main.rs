//! An export in Bevy, from above: `cargo run --release -- level.fog.json`. The arrow keys move a scout.

mod fog;

use bevy::prelude::*;
use fog::{FogOfWar, Hider, Revealer};
use fogwright_runtime::export::Export;
use fogwright_runtime::{Sight, Terrain};

const SPEED: f32 = 16.0;
const SHOWN_TEAM: usize = 0;

#[derive(Component)]
struct Scout;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("give the path of an export for Godot's and Bevy's axes")?;
    let export = Export::from_json(&std::fs::read_to_string(path)?)?;
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), fog::plugin))
        .insert_resource(FogOfWar::new(export, SHOWN_TEAM)?)
        .add_systems(Startup, build_level)
        .add_systems(Update, steer)
        .run();
    Ok(())
}

fn build_level(mut commands: Commands, fog: Res<FogOfWar>, mut images: ResMut<Assets<Image>>) {
    let (export, terrain) = (&fog.export, fog.level.fog.terrain());
    let area = fog.area_of(terrain.rect(), 1);
    let scaling_mode = bevy::camera::ScalingMode::AutoMin { min_width: area.width(), min_height: area.height() };
    let projection = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    let at_centre = |z| Transform::from_translation(area.center().extend(z));
    commands.spawn((Camera2d, projection, at_centre(0.0)));

    let image = images.add(fog::image_of(terrain.rect(), colors(export, terrain)));
    commands.spawn((Sprite { image, custom_size: Some(area.size()), ..default() }, at_centre(0.0)));

    let revealer = Revealer { team: SHOWN_TEAM, sight: Sight::with_radius(16.0) };
    commands.spawn((Scout, revealer, Sprite::from_color(Color::WHITE, Vec2::splat(1.5)), at_centre(2.0)));
    for placed in &export.hiders {
        let ([x, _, z], team) = (placed.placement.position, export.team_index(&placed.placement.team));
        let sprite = Sprite::from_color(Srgba::from_u8_array_no_alpha(export.teams[team].color.0), Vec2::splat(2.0));
        commands.spawn((Hider { team, body: placed.body }, sprite, Transform::from_xyz(x as f32, -z as f32, 2.0)));
    }
}

/// Each material's colour, over ground that is paler where it is higher.
fn colors(export: &Export, terrain: &Terrain) -> Vec<u8> {
    let (lowest, highest) = terrain.ground().iter().fold((u16::MAX, 1), |(low, high), &at| (low.min(at), high.max(at)));
    let color = |(&id, &ground): (&u8, &u16)| {
        let lift = (90.0 * f32::from(ground - lowest) / f32::from((highest - lowest).max(1))) as u8;
        let material = export.occlusion.materials.iter().find(|material| material.id == id);
        let [red, green, blue] = material.and_then(|found| found.color).map_or([100 + lift, 152, 74], |rgb| rgb.0);
        [red, green, blue, 255]
    };
    terrain.obstacles().iter().zip(terrain.ground()).flat_map(color).collect()
}

fn steer(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut scout: Single<&mut Transform, With<Scout>>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let heading = Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    scout.translation += (heading.normalize_or_zero() * SPEED * time.delta_secs()).extend(0.0);
}
