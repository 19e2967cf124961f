//! All of wgpu. Everything is drawn off screen, so the window, the command line and the tests share it.
//!
//! A [`Stage`] is a map on the GPU, a [`Dress`] is one look on a stage, and a [`View`] is one picture of the two.

mod camera;
mod context;
mod dress;
mod fog_bits;
mod fog_cost;
mod fog_picture;
mod heat;
mod heat_mesh;
mod mesh;
mod patches;
mod props;
mod renderer;
mod shaders;
mod sight;
mod sight_terrain;
mod stage;
mod still;
mod stopwatch;
mod textures;
mod uniforms;
mod units;
mod view;

pub use camera::{Camera, CameraKind, Projection};
pub use context::{Gpu, NO_ADAPTER};
pub use dress::Dress;
pub use fog_cost::{DrawingCost, FogDrawing};
pub use heat::HeatLayer;
pub use renderer::{Quality, Renderer};
pub use sight::{GpuSight, sight_backend};
pub use stage::Stage;
pub use still::Still;
pub use textures::noise_picture;
pub use view::{Guides, Overlay, Shot, Shows, View};
