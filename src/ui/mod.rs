//! All of egui. It turns input into calls on the [`Editor`](crate::edit::Editor), and shows what the renderer drew.

mod about;
mod actions;
mod analyse;
mod app;
mod budget;
mod canvas;
mod commands;
mod crowd;
mod derived;
mod dialogs;
#[cfg(feature = "driver")]
pub mod driver;
mod export_dialog;
mod exporting;
mod file_dialog;
mod first_steps;
mod form;
mod ghost;
mod gizmos;
mod import;
mod inspector;
mod jobs;
mod key_sheet;
mod keys;
mod menus;
mod minimap;
mod new_map;
mod objects;
mod palette;
mod pen;
mod pointer;
mod preferences;
mod preview;
mod session;
mod status;
mod theme;
mod thumbnails;
mod timeline;
mod toolbar;

pub use app::{App, Setup};
pub use commands::Command;

use crate::gpu::{Gpu, NO_ADAPTER};
use anyhow::{Context, anyhow};
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const APP_ID: &str = "fogwright";

/// Opens the window, and returns when it is closed.
pub fn run(file: Option<PathBuf>) -> anyhow::Result<()> {
    let data_folder =
        eframe::storage_dir(APP_ID).context("there is no home folder to keep settings and recovery copies in")?;
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(eframe::icon_data::from_png_bytes(about::ICON)?)
        .with_inner_size([1500.0, 900.0])
        .with_min_inner_size([960.0, 600.0]);
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = wgpu_setup();
    let fatal = Arc::new(OnceLock::new());
    let setup = Setup { file, data_folder, native_dialogs: true, fatal: Arc::clone(&fatal) };
    eframe::run_native("Fogwright", options, Box::new(|creation| Ok(Box::new(App::new(creation, setup)?)))).map_err(
        |cause| match cause {
            eframe::Error::Wgpu(cause) => anyhow!("cannot draw the window: {NO_ADAPTER}. ({cause})"),
            other => anyhow!("cannot open the window: {other}"),
        },
    )?;
    fatal.get().map_or(Ok(()), |cause| Err(anyhow!("{cause}. Unsaved work will be offered at the next start")))
}

/// The device that the editor needs.
pub fn wgpu_setup() -> WgpuSetup {
    WgpuSetupCreateNew { device_descriptor: Arc::new(Gpu::descriptor), ..WgpuSetupCreateNew::without_display_handle() }
        .into()
}
