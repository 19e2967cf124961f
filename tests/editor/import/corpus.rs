//! Real files of each format, against facts that were computed without Fogwright. They are other people's, so they
//! are kept outside the repository.

use super::{ground_picture, heights, options, plan};
use fogwright::import::{self, Opened, Options};
use fogwright::map::{Map, Role, cells_around, centre_of};
use fogwright_runtime::{Cell, CellRect};
use glam::DVec2;
use serde_json::{Value, json};
use std::path::Path;

#[test]
#[ignore = "needs the files in FOGWRIGHT_CORPUS"]
fn every_file_agrees_with_its_facts() {
    let corpus = std::path::PathBuf::from(std::env::var_os("FOGWRIGHT_CORPUS").expect("FOGWRIGHT_CORPUS is set"));
    let text = std::fs::read_to_string(corpus.join("facts.json")).unwrap();
    let all: serde_json::Map<String, Value> = serde_json::from_str(&text).unwrap();
    for (name, facts) in all.iter().filter(|(_, facts)| facts["role"] == "main") {
        println!("{name}");
        let path = corpus.join(name);
        let open = |options: Options| import::open(&path, &options).unwrap();
        match facts["kind"].as_str().unwrap() {
            "movingai" => moving_ai(&open(Options::default()).map, facts),
            "heightmaps" => heightmap(&open, facts),
            "masks" => mask(&open(options("--as obstacles")).map, &path, facts),
            "tiled" => tiled(&open, facts),
            "ldtk" => ldtk(&open, facts),
            "uvtt" => vtt(&open(Options::default()).map, &path, facts),
            other => assert_eq!(other, "tracks"),
        }
    }
}

type Open<'a> = &'a dyn Fn(Options) -> Opened;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn count(map: &Map, letter: char) -> f64 {
    plan(map).matches(letter).count() as f64
}

fn assert_size(map: &Map, facts: &Value) {
    assert_eq!(
        json!([map.settings.bounds.columns, map.settings.bounds.rows]),
        json!([facts["width"], facts["height"]])
    );
}

fn moving_ai(map: &Map, facts: &Value) {
    assert_size(map, facts);
    for (own, theirs) in [('.', "."), ('#', "@"), ('T', "T"), ('~', "W"), ('S', "S")] {
        assert_eq!(count(map, own), number(&facts["chars"][theirs]), "{theirs}");
    }
    let first_open = map.settings.rect().cells().find(|&cell| map.obstacles.get(cell) == 0);
    assert_eq!(json!(first_open), facts["first_open_cell_xy"]);
}

fn heightmap(open: Open, facts: &Value) {
    let map = open(options("--true-heights")).map;
    assert_size(&map, facts);
    let (found, lowest, gaps) = (heights(&map), number(&facts["min"]), number(&facts["nodata_cells"]));
    let extremes = found.iter().fold([f64::MAX, f64::MIN], |[low, high], &height| [low.min(height), high.max(height)]);
    assert_eq!(extremes, [lowest, number(&facts["max"])]);
    let mean = (found.iter().sum::<f64>() - gaps * lowest) / (found.len() as f64 - gaps);
    assert!((mean - number(&facts["mean"])).abs() < 0.001, "{mean}");
    for probe in list(&facts["probes_x_y_value"]) {
        let index = number(&probe[1]) * number(&facts["width"]) + number(&probe[0]);
        assert_eq!(found[index as usize], number(&probe[2]).max(lowest));
    }
    // By default the heights are others, in the same order, and as many.
    let mut pairs: Vec<(f64, f64)> = found.into_iter().zip(heights(&open(Options::default()).map)).collect();
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    assert!(pairs.windows(2).all(|two| two[0].0.total_cmp(&two[1].0) == two[0].1.total_cmp(&two[1].1)));
}

fn mask(map: &Map, path: &Path, facts: &Value) {
    assert_size(map, facts);
    let mut opaque = image::open(path).unwrap().into_rgba16();
    // The facts count dark pixels whatever their alpha, and a wall is not clear.
    let is_clear: Vec<bool> =
        opaque.pixels_mut().map(|pixel| std::mem::replace(&mut pixel.0[3], u16::MAX) < 32_768).collect();
    assert_eq!(is_clear.iter().filter(|&&clear| clear).count() as f64, number(&facts["alpha_below_half"]));
    let folder = super::Folder::new();
    folder.write("opaque.png", super::png(opaque));
    let dark = folder.map("opaque.png", "--as obstacles");
    assert_eq!(count(&dark, '#'), number(&facts["dark_rec709"]));
    for (cell, is_clear) in map.settings.rect().cells().zip(is_clear) {
        assert_eq!(map.obstacles.get(cell), if is_clear { 0 } else { dark.obstacles.get(cell) });
    }
}

fn tiled(open: Open, facts: &Value) {
    let Opened { map, warnings, .. } = open(Options::default());
    let warnings: Vec<&String> = warnings.iter().filter(|warning| warning.contains("cannot read")).collect();
    let missing = list(&facts["missing_references"]);
    assert_eq!(warnings.len(), missing.len(), "{warnings:?}");
    assert!(missing.iter().all(|name| warnings.iter().any(|warning| warning.contains(name.as_str().unwrap()))));
    assert!(map.catalog.ground_picture.is_some());
    let is_hexagonal = facts["orientation"] == "hexagonal";
    if facts["infinite"] == false && !is_hexagonal {
        assert_size(&map, facts);
    }
    for layer in list(&facts["layers"]).iter().filter(|layer| layer["type"] == "tile") {
        let map =
            open(Options { walls: vec![layer["name"].as_str().unwrap().to_owned()], ..options("--no-picture") }).map;
        // Its hexagons are 8 cells wide and high, and cover three quarters of that square.
        assert_eq!(count(&map, '#'), number(&layer["non_empty"]) * if is_hexagonal { 48.0 } else { 1.0 }, "{layer}");
        let walls =
            cells_around(map.settings.rect().cells().filter(|&cell| map.obstacles.get(cell) != 0).map(centre_of));
        if !walls.is_empty() && !is_hexagonal {
            assert_eq!(json!([walls.min.x, walls.min.y, walls.max.x - 1, walls.max.y - 1]), layer["bounds_xyxy"]);
        }
    }
}

fn ldtk(open: Open, facts: &Value) {
    assert!(open(Options::default()).warnings.iter().all(|warning| !warning.contains("cannot read")));
    for level in list(&facts["levels"]) {
        let name = level["name"].as_str().unwrap();
        for layer in list(&level["intgrid"]) {
            let layer_name = layer["name"].as_str().unwrap();
            let flags = format!("--no-picture --level {name} --walls {layer_name}");
            let map = open(options(&flags)).map;
            assert_eq!(count(&map, '#'), number(&layer["non_zero"]), "{flags}");
            for (value, cells) in layer["values"].as_object().unwrap() {
                assert_size(&map, layer);
                let value = facts["intgrid_value_names"][layer_name][value].as_str().unwrap_or(value);
                assert_eq!(
                    count(&open(options(&format!("{flags} --material {layer_name}/{value}=Trees"))).map, 'T'),
                    number(cells)
                );
            }
        }
    }
}

fn vtt(map: &Map, path: &Path, facts: &Value) {
    let pair = |value: &Value| DVec2::new(number(&value[0]), number(&value[1]));
    assert_eq!(DVec2::from(map.settings.bounds.size()), pair(&facts["map_size"]));
    assert_eq!(json!(ground_picture(map).dimensions()), facts["image_size"]);
    let radii: Vec<f64> = map.objects.values().filter_map(|object| Some(map.senses_of(object)?.sight.radius)).collect();
    assert_eq!(radii, list(&facts["light_ranges"]).iter().map(number).collect::<Vec<_>>());

    // Every corner and middle of a wall is a wall, unless it is outside the map, as many as the facts say are.
    let file: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let place = |point: &Value| DVec2::new(number(&point["x"]), number(&point["y"])) - pair(&facts["map_origin"]);
    let is_inside = |point: &DVec2| *point == point.clamp(DVec2::ZERO, pair(&facts["map_size"]));
    let lines: Vec<Vec<DVec2>> =
        list(&file["line_of_sight"]).iter().map(|line| list(line).iter().map(place).collect()).collect();
    assert_eq!(
        lines.concat().iter().filter(|point| !is_inside(point)).count() as f64,
        number(&facts["wall_points_outside_map"])
    );
    let middles = lines.iter().flat_map(|line| line.windows(2)).map(|ends| ends[0].midpoint(ends[1]));
    for point in middles.chain(lines.concat()).filter(is_inside).map(|point| point / map.settings.bounds.cell_size) {
        let near: CellRect = cells_around([point - 0.01, point + 0.01]);
        assert!(near.cells().any(|cell: Cell| map.obstacles.get(cell) != 0), "{point}");
    }
    let portals = list(&file["portals"]);
    let outside = portals.iter().filter(|portal| !list(&portal["bounds"]).iter().map(place).any(|end| is_inside(&end)));
    let left_out = [outside.clone().count(), outside.filter(|portal| portal["closed"] == true).count()];
    let doors = [
        map.ids_where(|object| matches!(object.role, Role::Door { .. })),
        map.ids_where(|object| matches!(object.role, Role::Door { closed: true, .. })),
    ];
    assert_eq!(
        json!([doors[0].len() + left_out[0], doors[1].len() + left_out[1]]),
        json!([facts["portals"], facts["portals_closed"]])
    );
}
