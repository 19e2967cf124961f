//! Each stated limit from both sides, through the readers that can meet it, and the smallest maps through each command.

use crate::support::{add_revealer, fail, flat_map, point, program, run, text_of};
use fogwright::export;
use fogwright::import::{self, Options};
use fogwright::progress::Progress;
use fogwright_runtime::export::grid;
use serde_json::{Value, json};
use std::fs;

/// The file that `write` makes for `limit` opens, and the next is refused by that limit.
#[track_caller]
fn assert_limit<T: AsRef<[u8]>>(name: &str, limit: usize, write: impl Fn(usize) -> T) {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join(name), Options { raw_width: Some(1), ..Options::default() });
    fs::write(&path, write(limit)).unwrap();
    import::open(&path, &options).unwrap();
    fs::write(&path, write(limit + 1)).unwrap();
    let message = format!("{:#}", import::open(&path, &options).err().expect("it opens past the limit"));
    assert!(message.contains(&format!("limit of {limit}")), "{name}: {message}");
}

/// The file with a value that `make` derives from the one at `pointer`.
fn changed(file: &Value, pointer: &str, make: impl Fn(&Value) -> Value) -> String {
    let mut file = file.clone();
    let value = file.pointer_mut(pointer).unwrap();
    *value = make(value);
    file.to_string()
}

/// A map with one revealer, and its export.
fn own_files() -> [Value; 2] {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(1, 1));
    add_revealer(&mut map, 0, point(0, 0), 1.0);
    export::write(&map, &folder.path().join("a"), &Progress::default()).unwrap();
    [text_of(&map), fs::read_to_string(folder.path().join("a")).unwrap()].map(|text| text.parse().unwrap())
}

#[test]
fn cells_a_side() {
    let [map, export] = own_files();
    assert_limit("a.fogmap", 8192, |rows| {
        let mut map = map.clone();
        let tiles: Value = (0..rows.div_ceil(64)).map(|y| json!({ "at": [0, y], "fill": 0 })).collect();
        (map["settings"]["rows"], map["ground"], map["obstacles"]) = (json!(rows), tiles.clone(), tiles);
        map.to_string()
    });
    assert_limit("a.fog.json", 8192, |rows| {
        let mut export = export.clone();
        export["bounds"]["rows"] = json!(rows);
        export["occlusion"]["ground"] = json!(grid::pack(&vec![0; 2 * rows]));
        export["occlusion"]["obstacles"] = json!(grid::pack(&vec![0; rows]));
        export.to_string()
    });
    assert_limit("a.r16", 8192, |rows| vec![0; 2 * rows]);
    assert_limit("a.map", 8192, |rows| format!("height {rows}\nwidth 1\nmap\n{}", ".\n".repeat(rows)));
    assert_limit("a.tmx", 8192, |rows| {
        format!(r#"<map orientation="orthogonal" tilewidth="8" tileheight="8" width="1" height="{rows}"/>"#)
    });
    assert_limit("a.ldtk", 8192, |rows| {
        json!({ "defs": {}, "levels": [{ "identifier": "A", "pxWid": 16, "pxHei": 16 * rows }] }).to_string()
    });
    assert_limit("a.uvtt", 8192, |rows| json!({ "resolution": { "map_size": { "x": 1, "y": rows } } }).to_string());
}

#[test]
fn radius() {
    let [map, export] = own_files();
    for pointer in ["/objects/0/revealer/radius", "/catalog/types/0/radius", "/catalog/types/0/near_radius"] {
        assert_limit("a.fogmap", 2048, |radius| changed(&map, pointer, |_| json!(radius)));
    }
    for pointer in ["/revealers/0/radius", "/revealers/0/near_radius", "/revealer_types/0/radius"] {
        assert_limit("a.fog.json", 2048, |radius| changed(&export, pointer, |_| json!(radius)));
    }
}

#[test]
fn agents_and_waiting_spots() {
    let map = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/version-1/all.fogmap")).unwrap();
    let map: Value = map.parse().unwrap();
    assert_limit("a.fogmap", 500_000, |agents| changed(&map, "/catalog/crowd", |_| json!({ "agents": agents })));
    assert_limit("a.fogmap", 1000, |spots| changed(&map, "/objects/6/site/spots", |_| json!(spots)));
}

#[test]
fn materials_and_teams() {
    let [map, export] = own_files();
    let numbered = |list: &Value, count: usize, id: fn(usize) -> Value| {
        let item = |number: usize| {
            let mut item = list[0].clone();
            if number > 1 {
                (item["id"], item["name"]) = (id(number), json!(number.to_string()));
            }
            item
        };
        (1..=count).map(item).collect()
    };
    for (name, file, materials, teams) in [
        ("a.fogmap", &map, "/catalog/materials", "/catalog/teams"),
        ("a.fog.json", &export, "/occlusion/materials", "/teams"),
    ] {
        assert_limit(name, 255, |count| {
            changed(file, materials, |list| numbered(list, count, |id| json!(id.min(255))))
        });
        assert_limit(name, 64, |count| changed(file, teams, |list| numbered(list, count, |id| json!(id.to_string()))));
    }
    // A new map has two teams.
    assert_limit("a.csv", 64, |count| {
        (2..count).fold("x,y,radius,team\n".to_owned(), |text, team| text + &format!("1,1,1,T{team}\n"))
    });
}

#[test]
fn revealers() {
    assert_limit("a.csv", 100_000, |count| "1,1,1\n".repeat(count));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), "1,1,1\n".repeat(200_000)).unwrap();
    assert!(fail(program(folder.path(), "check a.csv"), 1).contains("about 200000 revealers is past the limit"));

    let [map, mut export] = own_files();
    let crowd = |count| json!({ "agents": count - 1, "revealer_type": map["catalog"]["types"][0]["id"] });
    assert_limit("a.fogmap", 100_000, |count| {
        let mut map = map.clone();
        map["catalog"]["crowd"] = crowd(count);
        map.to_string()
    });
    export["revealers"] = json!(["here"]);
    let revealer = r#"{"position":[0,0,0],"radius":1}"#;
    assert_limit("a.fog.json", 100_000, |count| {
        export.to_string().replace("\"here\"", &vec![revealer; count].join(","))
    });
}

#[test]
fn the_smallest_and_thinnest_maps_without_revealers_go_through_every_command() {
    for (columns, rows) in [(1, 1), (1, 8192), (8192, 1)] {
        let folder = tempfile::tempdir().unwrap();
        flat_map(columns, rows).save(&folder.path().join("a.fogmap")).unwrap();
        let summary = |call: &str| run(folder.path(), &format!("{call} --json")).parse::<Value>().unwrap();
        for call in [
            "export a.fogmap -o a.fog.json --table 2 --grids png",
            "import a.fog.json -o b.fogmap",
            "import a.ground.png -o b.fogmap",
            "heat a.fogmap -o heat.csv --agents 2 --seconds 0.1",
            "exposure a.fogmap -o exposure.png --radius 2",
        ] {
            let summary = summary(call);
            assert_eq!([&summary["columns"], &summary["rows"]], [columns, rows], "{call}");
        }
        for backend in ["reference", "cpu", "table"] {
            let summary = summary(&format!("sight a.fog.json -o mask.png --backend {backend}"));
            assert_eq!([&summary["revealed"], &summary["cells"]], [0, columns * rows]);
        }
        summary("render a.fogmap -o picture.png --size 32x32");
        let output = program(folder.path(), "check a.fogmap --json").output().unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["passed"], output.status.success());
    }
}

#[test]
fn tracks_along_one_line_lie_on_the_map_that_is_made_for_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), "id,time,x,y\n1,0,0,1\n1,1,9,1\n").unwrap();
    let message = fail(program(folder.path(), "heat --tracks a.csv -o heat.csv"), 0);
    assert!(message.contains("x 1 cells") && !message.contains("off the map"), "{message}");
}
