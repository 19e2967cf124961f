use super::{Folder, ground_picture, plan, sees};
use fogwright_runtime::Cell;
use serde_json::{Value, json};

fn level(name: &str, [x, y]: [i32; 2], values: &[u32]) -> Value {
    let layer = json!({
        "layerDefUid": 1, "__cWid": values.len(), "__cHei": 1, "__gridSize": 8, "intGridCsv": values, "__tilesetDefUid": 2,
        "autoLayerTiles": [{ "px": [0, 0], "src": [0, 0], "f": 1 }],
    });
    json!({ "identifier": name, "worldX": x, "worldY": y, "pxWid": 8 * values.len(), "pxHei": 8, "layerInstances": [layer] })
}

fn write(folder: &Folder, mut project: Value) {
    super::tiled::tileset(folder);
    let values =
        (1..).zip(["stone", "Ladder", "deep_water"]).map(|(value, name)| json!({ "value": value, "identifier": name }));
    let layer = json!({ "uid": 1, "identifier": "Collisions", "__type": "IntGrid", "intGridValues": values.collect::<Vec<_>>() });
    project["defs"] = json!({ "layers": [layer], "tilesets": [{ "uid": 2, "relPath": "art.png", "tileGridSize": 8 }] });
    project["defaultGridSize"] = json!(8);
    folder.write("a.ldtk", project.to_string());
}

#[test]
fn a_ladder_or_water_is_not_a_wall() {
    let folder = Folder::new();
    write(&folder, json!({ "levels": [level("One", [0, 0], &[0, 2, 3, 0, 1, 0])] }));
    for flags in ["", "--walls Collisions"] {
        let map = folder.map("a.ldtk", flags);
        assert_eq!(plan(&map), ".L~.#.");
        assert!(sees(&map, Cell::new(0, 0), Cell::new(3, 0)) && !sees(&map, Cell::new(0, 0), Cell::new(5, 0)));
        assert_eq!(ground_picture(&map).get_pixel(0, 0).0, [0, 255, 0, 255]);
    }
    assert_eq!(plan(&folder.map("a.ldtk", "--material stone=Trees --material ladder=none")), "..~.T.");
}

#[test]
fn worlds_are_laid_out_and_external_levels_are_read() {
    let folder = Folder::new();
    let mut external = level("Cave", [-1, -1], &[0, 1]);
    folder.write("a/Cave.ldtkl", external.to_string());
    (external["layerInstances"], external["externalRelPath"]) = (Value::Null, json!("a/Cave.ldtkl"));
    let mut attic = level("Attic", [0, 0], &[1, 1]);
    attic["worldDepth"] = json!(1);
    let worlds = json!([
        { "identifier": "Line", "worldLayout": "LinearVertical", "levels": [level("Top", [-1, -1], &[1, 0]), external] },
        { "identifier": "Free", "worldLayout": "Free", "levels": [level("West", [-16, 8], &[1]), level("East", [0, 0], &[0, 1]), attic] },
    ]);
    write(&folder, json!({ "levels": [], "worlds": worlds }));
    for (flags, rows) in
        [("", "#./.#"), ("--level Free", "...#/#..."), ("--level cave", ".#"), ("--level Free/Attic", "##")]
    {
        assert_eq!(plan(&folder.map("a.ldtk", flags)), rows, "{flags}");
    }
    folder.refuses("a.ldtk", "--level Moon", "\"Free/West\"");
    std::fs::remove_file(folder.path().join("a/Cave.ldtkl")).unwrap();
    folder.refuses("a.ldtk", "--level Cave", "a/Cave.ldtkl");
    assert!(folder.import("a.ldtk", "--level Line").warnings[0].contains("a/Cave.ldtkl"));

    let mut worlds = worlds;
    worlds[1]["levels"][0]["identifier"] = json!("Cave");
    write(&folder, json!({ "worlds": worlds }));
    assert_eq!(plan(&folder.map("a.ldtk", "--level Free/Cave")), "#", "its namesake's file is lost, and not its own");
}
