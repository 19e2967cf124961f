use super::{Folder, mask, plan};
use crate::support::{Window, add_revealer, flat_map, point};
use eframe::egui::{Key, Modifiers};

#[test]
fn a_dropped_level_is_previewed_imported_with_fog_and_imported_again() {
    let folder = Folder::new();
    let path = folder.write("maze.png", mask("#.#/#../###"));
    let mut window = Window::open(folder.path(), None);
    window.drop_file(&path);
    assert!(window.shows("Obstacle mask") && window.shows("3 x 3 cells, 3 x 3 m, 1 revealer"));
    window.enter("Width", "6");
    assert!(window.shows("3 x 3 cells, 6 x 6 m"));
    window.click("Invert");
    window.key(Modifiers::NONE, Key::Enter);
    assert_eq!((plan(window.map()).as_str(), window.map().revealers().count()), (".#./.##/...", 1));

    folder.write("maze.png", mask("#.#/#../##."));
    window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert_eq!((plan(window.map()).as_str(), window.map().revealers().count()), (".#./.##/..#", 1));
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(plan(window.map()), ".#./.##/...");

    window.click("Map tab");
    window.click("Settings of maze.png");
    window.click("Invert");
    window.click("Import");
    assert_eq!((plan(window.map()).as_str(), window.map().catalog.sources.len()), ("#.#/#../##.", 1));
}

#[test]
fn the_open_map_is_untouched_until_an_import_succeeds() {
    let (folder, mut map) = (Folder::new(), flat_map(8, 8));
    add_revealer(&mut map, 0, point(1, 1), 3.0);
    let mut window = Window::on(folder.path(), &map);
    window.drop_file(&folder.write("cut.tmx", "<map"));
    assert!(window.shows("cut.tmx: it is not valid XML"));
    window.click("OK");

    window.key(Modifiers::COMMAND, Key::I);
    window.choose(&folder.write("posts.csv", "a,b,radius\n2,3,4\n"));
    assert!(window.shows("it is not clear which"));
    window.click("Import");
    assert!(*window.map() == map);
    for (field, column) in [("X", "Column a"), ("Z (or Y in 2D)", "Column b")] {
        window.click(field);
        window.click(column);
    }
    window.click("Import");
    assert_eq!((window.map().revealers().count(), window.app().editor.document.done().len()), (2, 1));
    window.key(Modifiers::COMMAND, Key::Z);
    assert!(*window.map() == map);
}
