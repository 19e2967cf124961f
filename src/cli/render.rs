use super::{LONGEST_SECONDS, Summary, ensure_distinct, open, position_of, team_named, within};
use crate::files;
use crate::gpu::{Camera, CameraKind, Gpu, HeatLayer, Renderer, Shot, Shows, Still};
use crate::map::{Map, corner_of, looks};
use crate::play::Play;
use anyhow::Result;
use fogwright_runtime::look::{FogLook, Look};
use glam::UVec2;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Render {
    /// A map or an export
    file: PathBuf,
    #[arg(short, long, value_name = "PICTURE.png")]
    output: PathBuf,
    /// In pixels [default: 1600 on the map's longer side]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// One of the map's looks, a shipped one, or a look file [default: the map's]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    #[arg(long, default_value = "top")]
    camera: CameraKind,
    /// Play up to this time first
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = within(0.0..=LONGEST_SECONDS))]
    time: f64,
    /// [default: the look's]
    #[arg(long, value_name = "CELLS", value_parser = within(0.0..=FogLook::MAX_SOFTNESS_CELLS))]
    softness: Option<f64>,
    /// Draw the softened fog alone, white where visible, stretched over the bounds
    #[arg(long)]
    fog_only: bool,
    /// Show what this team sees [default: what any does]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
}

impl Render {
    pub(super) fn run(self) -> Result<Summary> {
        ensure_distinct(&self.file, &self.output)?;
        let map = open(&self.file)?;
        let team = team_named(&map, self.team.as_deref())?;
        let mut look =
            self.preset.as_deref().map_or_else(|| Ok(map.catalog.look().clone()), |name| look_named(&map, name))?;
        look.fog.softness_cells = self.softness.unwrap_or(look.fog.softness_cells);
        let cells = corner_of(map.settings.bounds.rect().max);
        let size = self.size.unwrap_or((cells * 1600.0 / cells.max_element()).round().as_uvec2().max(UVec2::ONE));
        let mut camera = Camera { kind: self.camera, ..Camera::default() };
        camera.fit(&map, size.as_dvec2(), if self.camera == CameraKind::Top { 0.0 } else { 0.03 });

        let renderer = Renderer::new(&Gpu::headless()?);
        let mut still = Still::new(&renderer, Play::at(&map, self.time)?, team);
        let units = still.play.units(team);
        let mut heat = HeatLayer::default();
        heat.update(&renderer.gpu, &still.play, &camera.projection(&map.settings, size.as_dvec2()));
        let shows = if self.fog_only {
            Shows::Softened
        } else if map.has_agents() && !map.has_fog() {
            Shows::Unfogged
        } else {
            Shows::Fogged
        };
        let picture = still.picture(
            &renderer,
            &look,
            &Shot { seconds: self.time, shows, units: &units, heat: Some(&heat), ..Shot::new(camera, size) },
        )?;
        still
            .dress
            .warnings
            .iter()
            .for_each(|warning| eprintln!("fogwright: warning: {warning:#}; drawing without it"));
        let picture = image::DynamicImage::from(picture);
        files::replace_with_png(&self.output, if self.fog_only { picture.into_luma8().into() } else { picture })?;
        Ok(Summary::new(
            format!("Wrote {}: {} x {} pixels, look {:?}", self.output.display(), size.x, size.y, look.name),
            json!({ "output": self.output.to_string_lossy(), "width": size.x, "height": size.y, "preset": look.name, "triangles": still.view.triangles }),
        ))
    }
}

fn look_named(map: &Map, name: &str) -> Result<Look> {
    if files::ending_of(Path::new(name)) == "json" {
        return looks::open(Path::new(name));
    }
    let mut all = looks::available(&map.catalog);
    let index = position_of("preset", name, &all.iter().map(|look| look.name.as_str()).collect::<Vec<_>>())?;
    Ok(all.swap_remove(index))
}

pub(super) fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "it must be like 1920x1080, with sides from 1 to 8192".to_owned())
}
