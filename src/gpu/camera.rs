//! The two cameras, and the way between the map and the screen.
//!
//! Scene space counts local cells: x east, y up, z south.

use crate::map::{Map, Settings, corner_of, direction_of};
use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The top camera stands this high above its target, in world units. Only distance fog can tell.
const TOP_CAMERA_HEIGHT: f64 = 60.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum CameraKind {
    /// Straight down, orthographic
    #[default]
    Top,
    /// In perspective
    Game,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub kind: CameraKind,
    /// The grid point in the middle of the picture, and its height in cells.
    pub target: DVec2,
    pub target_height: f64,
    /// The cells from the picture's top to its bottom, at the target.
    pub span: f64,
    /// Down from level.
    pub pitch_degrees: f64,
    /// Clockwise from north.
    pub yaw_degrees: f64,
    /// Vertical.
    pub fov_degrees: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            kind: CameraKind::Top,
            target: DVec2::ZERO,
            target_height: 0.0,
            span: 100.0,
            pitch_degrees: 50.0,
            yaw_degrees: 0.0,
            fov_degrees: 40.0,
        }
    }
}

impl Camera {
    pub const SPANS: std::ops::RangeInclusive<f64> = 4.0..=40_000.0;

    /// From the game camera to its target, in cells.
    pub fn distance(&self) -> f64 {
        self.span / 2.0 / (self.fov_degrees.to_radians() / 2.0).tan()
    }

    pub fn look_at(&mut self, map: &Map, point: DVec2) {
        let (rect, settings) = (map.settings.rect(), &map.settings);
        self.target = point.clamp(corner_of(rect.min), corner_of(rect.max));
        self.target_height = map.ground_at(self.target) * settings.cells_per_step();
    }

    /// Shows the whole map in a picture of this size, with `margin` as a share of the map left around it.
    pub fn fit(&mut self, map: &Map, size: DVec2, margin: f64) {
        let rect = map.settings.rect();
        let (min, max) = (corner_of(rect.min), corner_of(rect.max));
        self.look_at(map, map.settings.centre());
        self.span = (max.y - min.y).max((max.x - min.x) * size.y / size.x) * (1.0 + margin);
        for _ in 0..if self.kind == CameraKind::Game { 12 } else { 0 } {
            let projection = self.projection(&map.settings, size);
            let reach = |corner| {
                projection
                    .to_screen(projection.on_ground(map, corner))
                    .map_or(2.0, |pixel| (2.0 * pixel / size - 1.0).abs().max_element())
            };
            let widest = [min, max, min.with_x(max.x), min.with_y(max.y)].map(reach).into_iter().fold(0.0, f64::max);
            self.span *= (widest * (1.0 + margin)).clamp(0.25, 4.0).sqrt();
        }
    }

    /// Zooms in by `factor`, and keeps what is under `pixel` there.
    pub fn zoom(&mut self, map: &Map, size: DVec2, pixel: DVec2, factor: f64) {
        let before = self.projection(&map.settings, size).on_level(pixel, self.target_height);
        self.span = (self.span / factor).clamp(*Self::SPANS.start(), *Self::SPANS.end());
        self.bring(map, size, before, pixel);
    }

    /// Moves the map by a distance on the screen.
    pub fn pan(&mut self, map: &Map, size: DVec2, pixels: DVec2) {
        self.bring(map, size, self.target, size / 2.0 + pixels);
    }

    fn bring(&mut self, map: &Map, size: DVec2, point: DVec2, pixel: DVec2) {
        let height = self.target_height;
        self.look_at(map, self.target + point - self.projection(&map.settings, size).on_level(pixel, height));
        // The camera follows the ground's height slowly, so that a cliff does not jolt it.
        self.target_height += 0.85 * (height - self.target_height);
    }

    pub fn projection(&self, settings: &Settings, size: DVec2) -> Projection {
        let local = settings.local_from_grid(self.target);
        let origin = DVec3::new(local.x, self.target_height, local.y);
        let aspect = size.x / size.y;
        let (forward, up, distance, lens) = match self.kind {
            CameraKind::Top => {
                let (half, reach) =
                    (self.span / 2.0, 2.0 * 65_536.0 * settings.cells_per_step() + 2.0 * self.span + 100.0);
                let distance = TOP_CAMERA_HEIGHT / settings.bounds.cell_size;
                (
                    DVec3::NEG_Y,
                    DVec3::NEG_Z,
                    distance,
                    directx::orthographic(
                        -half * aspect,
                        half * aspect,
                        -half,
                        half,
                        distance + reach,
                        distance - reach,
                    ),
                )
            }
            CameraKind::Game => {
                let ((sin, cos), heading) = (self.pitch_degrees.to_radians().sin_cos(), direction_of(self.yaw_degrees));
                let (forward, up) = (
                    DVec3::new(heading.x * cos, -sin, heading.y * cos),
                    DVec3::new(heading.x * sin, cos, heading.y * sin),
                );
                (
                    forward,
                    up,
                    self.distance(),
                    directx::perspective_infinite_reverse(
                        self.fov_degrees.to_radians(),
                        aspect,
                        self.distance() / 50.0,
                    ),
                )
            }
        };
        let clip_from_near = lens * view::look_to_mat4(-forward * distance, forward, up);
        Projection {
            size,
            origin,
            eye: origin - forward * distance,
            forward,
            clip_from_near,
            near_from_clip: clip_from_near.inverse(),
            corner: corner_of(settings.corner),
            pixels_at_target: size.y / self.span,
            distance: (self.kind == CameraKind::Game).then_some(distance),
        }
    }
}

/// A camera over one map, for a picture of one size. Pixels count from the top left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projection {
    pub size: DVec2,
    /// The matrices take positions relative to this one.
    pub origin: DVec3,
    pub eye: DVec3,
    pub forward: DVec3,
    pub clip_from_near: DMat4,
    pub near_from_clip: DMat4,
    corner: DVec2,
    pixels_at_target: f64,
    /// To the target, if in perspective.
    distance: Option<f64>,
}

impl Projection {
    /// The scene position of the ground at a grid point.
    pub fn on_ground(&self, map: &Map, point: DVec2) -> DVec3 {
        (point - self.corner).extend(map.ground_at(point) * map.settings.cells_per_step()).xzy()
    }

    /// `None` behind the camera.
    pub fn to_screen(&self, position: DVec3) -> Option<DVec2> {
        let clip = self.clip_from_near * (position - self.origin).extend(1.0);
        (clip.w > 1e-6).then(|| (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.size)
    }

    /// Where a grid point on the ground shows.
    pub fn ground_to_screen(&self, map: &Map, point: DVec2) -> Option<DVec2> {
        // Height makes no difference from straight above, and looking it up is most of the cost.
        self.to_screen(if self.distance.is_some() {
            self.on_ground(map, point)
        } else {
            (point - self.corner).extend(0.0).xzy()
        })
    }

    pub fn pixels_per_cell(&self, position: DVec3) -> f64 {
        self.distance.map_or(self.pixels_at_target, |distance| {
            self.pixels_at_target * distance / position.distance(self.eye).max(1e-3)
        })
    }

    /// A point on the line of sight through a pixel, and its direction, which always points down a little.
    fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let clip = (2.0 * pixel / self.size - 1.0) * DVec2::new(1.0, -1.0);
        let [near, far] = [1.0, 0.5].map(|depth| self.near_from_clip.project_point3(clip.extend(depth)));
        let direction = (far - near).normalize();
        (near + self.origin, direction.with_y(direction.y.min(-0.02)))
    }

    /// The grid point under a pixel, on the level plane at `height`.
    pub fn on_level(&self, pixel: DVec2, height: f64) -> DVec2 {
        let (start, direction) = self.ray(pixel);
        (start + direction * (height - start.y) / direction.y).xz() + self.corner
    }

    /// The grid point where the line through a pixel first meets a surface, whose height in cells `surface` gives.
    pub fn pick(&self, pixel: DVec2, surface: impl Fn(DVec2) -> f64) -> DVec2 {
        let (start, direction) = self.ray(pixel);
        let point = |distance: f64| (start + direction * distance).xz() + self.corner;
        if self.distance.is_none() {
            return point(0.0);
        }
        let is_under = |distance: f64| start.y + direction.y * distance <= surface(point(distance));
        // No surface is below zero.
        let end = (start.y / -direction.y).max(0.0);
        let step = (end / 20_000.0).max(0.25);
        let mut under = (0..)
            .map(|index| f64::from(index) * step)
            .find(|&distance| distance >= end || is_under(distance))
            .unwrap_or(end);
        for halving in 1..12 {
            let nearer = under - step / f64::from(1 << halving);
            under = if is_under(nearer) { nearer } else { under };
        }
        point(under)
    }

    /// Whether any of a box may be in the picture.
    pub fn may_see(&self, min: DVec3, max: DVec3) -> bool {
        let beyond = |corner: u8| {
            let position = DVec3::select(glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), max, min);
            let clip = self.clip_from_near * (position - self.origin).extend(1.0);
            glam::BVec4::new(clip.x < -clip.w, clip.x > clip.w, clip.y < -clip.w, clip.y > clip.w).bitmask()
        };
        (0..8).map(beyond).fold(u32::MAX, |all, sides| all & sides) == 0
    }
}
