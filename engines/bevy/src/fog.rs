//! Fogwright's fog for a 2D Bevy game, whose y is the export's -z. Copy this file into yours.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use fogwright_runtime::export::{Body, Driver, Export, Level};
use fogwright_runtime::{Axes, CellRect, HiderId, RevealerId, Sight};

/// The fog is drawn at this depth. What lies above it is not dimmed.
const FOG_Z: f32 = 1.0;

#[derive(Resource)]
pub struct FogOfWar {
    pub export: Export,
    pub level: Level,
    pub shown_team: usize,
    driver: Driver,
}

/// Its cone points along the entity's up axis.
#[derive(Component)]
pub struct Revealer {
    pub team: usize,
    pub sight: Sight,
}

/// Visible only while the shown team knows of it.
#[derive(Component)]
pub struct Hider {
    pub team: usize,
    pub body: Body,
}

#[derive(Component)]
struct Revealing(RevealerId);

#[derive(Component)]
struct Hiding(HiderId);

#[derive(Component)]
struct FogPicture;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, add_picture)
        .add_systems(FixedUpdate, (follow_revealers, follow_hiders, tick).chain())
        .add_systems(Update, fade)
        .add_observer(|gone: On<Remove, Revealing>, ids: Query<&Revealing>, mut fog: ResMut<FogOfWar>| {
            ids.get(gone.entity).into_iter().for_each(|id| fog.level.fog.remove_revealer(id.0));
        })
        .add_observer(|gone: On<Remove, Hiding>, ids: Query<&Hiding>, mut fog: ResMut<FogOfWar>| {
            ids.get(gone.entity).into_iter().for_each(|id| fog.level.fog.remove_hider(id.0));
        });
}

impl FogOfWar {
    pub fn new(mut export: Export, shown_team: usize) -> Result<Self> {
        if export.bounds.grid.axes != Axes::Godot {
            return Err("the export is for Unity's axes; export it with --axes godot".into());
        }
        let budget = export.presets.chosen_named_budget();
        Ok(Self { level: Level::new(&export)?, driver: Driver::new(&mut export, &budget)?, export, shown_team })
    }

    /// Where a grid lies on the screen's plane, if its cells are `scale` map cells wide.
    pub fn area_of(&self, cells: CellRect, scale: u32) -> Rect {
        let bounds = self.export.bounds.grid;
        let corner = Vec2::new(bounds.min[0] as f32, -bounds.min[2] as f32);
        let size = Vec2::new(cells.columns() as f32, -(cells.rows() as f32)) * scale as f32 * bounds.cell_size as f32;
        Rect::from_corners(corner, corner + size)
    }

    fn look(&self) -> fogwright_runtime::look::FogLook {
        self.export.presets.looks.get(self.export.presets.look).map(|look| look.fog).unwrap_or_default()
    }
}

pub fn image_of(cells: CellRect, rgba: Vec<u8>) -> Image {
    let size = Extent3d { width: cells.columns() as u32, height: cells.rows() as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, rgba, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

fn x_and_z(transform: &Transform) -> (f64, f64) {
    (transform.translation.x.into(), (-transform.translation.y).into())
}

fn follow_revealers(
    mut commands: Commands,
    mut fog: ResMut<FogOfWar>,
    revealers: Query<(Entity, &Revealer, &Transform, Option<&Revealing>)>,
) -> Result {
    for (entity, Revealer { team, sight }, transform, known) in revealers {
        let ((x, z), up) = (x_and_z(transform), transform.up());
        let revealer = fog.export.revealer_at(sight, x, z, up.x.atan2(up.y).to_degrees().into());
        match known {
            Some(id) => fog.level.fog.set_revealer(id.0, revealer),
            None => _ = commands.entity(entity).insert(Revealing(fog.level.fog.add_revealer(*team, revealer)?)),
        }
    }
    Ok(())
}

fn follow_hiders(
    mut commands: Commands,
    mut fog: ResMut<FogOfWar>,
    hiders: Query<(Entity, &Hider, &Transform, Option<&Hiding>)>,
) -> Result {
    for (entity, Hider { team, body }, transform, known) in hiders {
        let (x, z) = x_and_z(transform);
        let hider = fog.export.hider_at(body, *team, x, z);
        match known {
            Some(id) => fog.level.fog.set_hider(id.0, hider)?,
            None => _ = commands.entity(entity).insert(Hiding(fog.level.fog.add_hider(hider)?)),
        }
    }
    Ok(())
}

fn tick(fog: ResMut<FogOfWar>, hiders: Query<(&Hiding, &mut Visibility)>) -> Result {
    let FogOfWar { level, driver, shown_team, .. } = fog.into_inner();
    driver.tick(&mut level.fog)?;
    for (id, mut visibility) in hiders {
        let is_known = level.fog.last_seen(id.0, *shown_team).is_some();
        visibility.set_if_neq(if is_known { Visibility::Inherited } else { Visibility::Hidden });
    }
    Ok(())
}

fn add_picture(mut commands: Commands, fog: Res<FogOfWar>, mut images: ResMut<Assets<Image>>) {
    let (cells, [red, green, blue]) = (fog.level.fog.fog_terrain().rect(), fog.look().color.0);
    let area = fog.area_of(cells, fog.level.fog.budget().fog_scale);
    let image =
        Image { sampler: ImageSampler::linear(), ..image_of(cells, [red, green, blue, 255].repeat(cells.area())) };
    let sprite = Sprite { image: images.add(image), custom_size: Some(area.size()), ..default() };
    commands.spawn((FogPicture, sprite, Transform::from_translation(area.center().extend(FOG_Z))));
}

/// Moves each cell's opacity toward what the shown team knows of it.
fn fade(
    fog: Res<FogOfWar>,
    time: Res<Time>,
    sprite: Single<&Sprite, With<FogPicture>>,
    mut images: ResMut<Assets<Image>>,
) {
    let Some(mut image) = images.get_mut(&sprite.image) else { return };
    let (visible, explored) = (fog.level.fog.visible(fog.shown_team), fog.level.fog.explored(fog.shown_team));
    let look = fog.look();
    let [remembered, unknown] = [1.0 - look.explored_brightness, look.opacity].map(|opacity| (255.0 * opacity) as u8);
    let step = (255.0 * time.delta_secs_f64() / look.fade_seconds.max(1e-6)).ceil() as u8;
    let pixels = image.data.iter_mut().flat_map(|rgba| rgba.as_chunks_mut().0);
    for (cell, [_, _, _, alpha]) in visible.rect().cells().zip(pixels) {
        let goal = match (visible.get(cell), explored.get(cell)) {
            (true, _) => 0,
            (false, true) => remembered,
            (false, false) => unknown,
        };
        *alpha = goal.clamp(alpha.saturating_sub(step), alpha.saturating_add(step));
    }
}
