//! What the tests share: small maps, made-up input, the program, the GPU and the window.

pub use fogwright::ui::driver::{Window, wait_until};

use fogwright::edit::{Document, Editor, Pointer, Tool};
use fogwright::gpu::{Gpu, Renderer};
use fogwright::map::{Id, Map, Object, Overrides, Role, Settings};
use fogwright_runtime::{Cell, CellRect};
use glam::DVec2;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

/// Without an adapter this fails the test that asks; it never skips it.
pub static RENDERER: LazyLock<Renderer> = LazyLock::new(|| Renderer::new(&Gpu::headless().unwrap()));

pub fn flat_map(columns: u32, rows: u32) -> Map {
    Map::new(Settings::new(columns, rows, 1.0))
}

pub fn rect(west: i32, north: i32, columns: i32, rows: i32) -> CellRect {
    CellRect::new(Cell::new(west, north), Cell::new(west + columns, north + rows))
}

/// The centre of a cell.
pub fn point(x: i32, y: i32) -> DVec2 {
    fogwright::map::centre_of(Cell::new(x, y))
}

pub fn add_object(map: &mut Map, team: usize, position: DVec2, role: Role) -> Id {
    map.add(Object::new(role.name(), position, map.catalog.teams[team].id, role))
}

pub fn add_revealer(map: &mut Map, team: usize, position: DVec2, radius: f64) -> Id {
    add_object(map, team, position, Role::Revealer(Overrides { radius: Some(radius), ..Overrides::default() }))
}

/// The map's file.
pub fn text_of(map: &Map) -> String {
    let mut bytes = Vec::new();
    map.write_json(&mut bytes, Path::new("/")).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn editor_of(map: Map) -> Editor {
    Editor::new(Document::new(map, None, "Test")).unwrap()
}

pub fn pointer(position: DVec2) -> Pointer {
    Pointer { position, reach: 0.9, ..Pointer::default() }
}

/// Presses on the first cell, moves through the rest and lets go.
pub fn drag(editor: &mut Editor, tool: Tool, cells: &[(i32, i32)]) {
    if editor.tool() != tool {
        editor.set_tool(tool).unwrap();
    }
    editor.press(pointer(point(cells[0].0, cells[0].1))).unwrap();
    cells[1..].iter().for_each(|&(x, y)| editor.move_to(pointer(point(x, y))).unwrap());
    editor.release().unwrap();
}

/// The program, to be run in a folder with arguments that are split at spaces.
pub fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogwright"));
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Expects success, and returns the standard output.
pub fn run(folder: &Path, arguments: &str) -> String {
    let Output { status, stdout, stderr } = program(folder, arguments).output().unwrap();
    assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Expects this exit status, and returns the message.
pub fn fail(mut command: Command, status: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    message
}
