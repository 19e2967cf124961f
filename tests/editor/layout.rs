//! Where things lie: controls in the window, and modules in their layers.

use crate::support::Window;
use eframe::egui::Rect;
use std::path::Path;

#[test]
fn no_tool_or_view_switch_is_cut_off_at_any_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Play or pause");
    for width in (960..1500).step_by(20) {
        window.harness.set_size([width as f32, 600.0].into());
        window.settle();
        let canvas = window.control("Canvas").rect();
        assert!(canvas.height() > 450.0 && canvas.width() > 380.0, "{width}: {canvas:?}");
        let bar = Rect::from_x_y_ranges(canvas.x_range(), 0.0..=canvas.top());
        for label in ["Fog", "Viewer", "Crouched targets", "Game camera", "Hillshade", "Symmetry"] {
            assert!(bar.contains_rect(window.control(label).rect()), "{label} at {width}");
        }
        assert!(
            window.control("Measure and probe sight").rect().bottom() < window.control("Restart").rect().bottom() + 6.0
        );
    }
}

#[test]
fn dependencies_point_one_way() {
    const LAYERS: [&[&str]; 4] =
        [&["map"], &["play"], &["gpu", "edit", "analysis", "import", "export"], &["ui", "cli"]];
    fn sources(folder: &Path) -> Vec<std::path::PathBuf> {
        let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
    }
    for (index, layer) in LAYERS.iter().enumerate() {
        for path in layer.iter().flat_map(|module| sources(&Path::new("src").join(module))) {
            let text = std::fs::read_to_string(&path).unwrap();
            for above in LAYERS[index + 1..].concat() {
                assert!(!text.contains(&format!("crate::{above}::")), "{} uses {above}", path.display());
            }
            assert!(index == 3 || !text.contains("egui::"), "{} uses egui", path.display());
            assert!(index >= 2 || !text.contains("wgpu"), "{} uses wgpu", path.display());
        }
    }
}
