use super::{Folder, base64, ground_picture, plan, png, sees};
use fogwright_runtime::Cell;
use image::{Rgba, RgbaImage};
use serde_json::json;
use std::io::Write;

const FLIPPED_EVERY_WAY: u32 = 0xf000_0000;

/// An orthogonal map of 8-pixel tiles, unless `attributes` has an orientation.
pub fn tmx(attributes: &str, body: &str) -> String {
    let usual = if attributes.contains("orientation") {
        ""
    } else {
        r#"orientation="orthogonal" tilewidth="8" tileheight="8""#
    };
    format!("<?xml version=\"1.0\"?>\n<map {usual} {attributes}>{body}</map>")
}

/// Its rows have `/` between them.
pub fn layer(name: &str, rows: &str) -> String {
    let (width, height) = (rows.split('/').next().unwrap().split(',').count(), rows.split('/').count());
    let data = rows.replace('/', ",\r\n");
    format!(r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#)
}

/// One tile of 8 pixels, with red, green, blue and white quarters in reading order.
pub fn tileset(folder: &Folder) -> &'static str {
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    folder.write("art.png", png(RgbaImage::from_fn(8, 8, |x, y| Rgba(quarters[(y / 4 * 2 + x / 4) as usize]))));
    r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="art.png"/></tileset>"#
}

#[test]
fn every_encoding_gives_the_same_walls() {
    let (folder, ids) = (Folder::new(), [1, 0, 0, FLIPPED_EVERY_WAY, 2 | FLIPPED_EVERY_WAY, 1]);
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(vec![], Default::default()),
        flate2::write::GzEncoder::new(vec![], Default::default()),
    );
    zlib.write_all(&bytes).and_then(|()| gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let mut xml = vec![
        format!(
            "<data>{}</data>",
            ids.map(|id| if id == 0 { "<tile/>".to_owned() } else { format!("<tile gid=\"{id}\"/>") }).concat()
        ),
        format!("<data encoding=\"csv\">\n{}\n</data>", ids.map(|id| id.to_string()).join(",")),
    ];
    let mut layers = vec![json!({ "data": ids })];
    for (compression, packed) in
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        xml.push(format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {}\n</data>", base64(&packed)));
        layers.push(json!({ "encoding": "base64", "compression": compression, "data": base64(&packed) }));
    }
    for data in xml {
        folder.write(
            "a.tmx",
            tmx(r#"width="3" height="2""#, &format!(r#"<layer name="Walls" width="3" height="2">{data}</layer>"#)),
        );
        assert_eq!(plan(&folder.map("a.tmx", "")), "#../.##", "{data}");
    }
    for mut layer in layers {
        (layer["type"], layer["name"], layer["width"], layer["height"]) =
            (json!("tilelayer"), json!("Walls"), json!(3), json!(2));
        let map = json!({ "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [layer] });
        folder.write("a.json", format!("\u{feff}{map}"));
        assert_eq!(plan(&folder.map("a.json", "")), "#../.##", "{layer}");
    }
}

#[test]
fn names_properties_and_collision_shapes_suggest_what_blocks() {
    let folder = Folder::new();
    let property =
        |name, value| format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#);
    let shape = r#"<objectgroup><object x="0" y="0" width="4" height="8"/></objectgroup>"#;
    let tiles = format!(
        r#"<tile id="1">{}</tile><tile id="2">{}{shape}</tile><tile id="3">{shape}</tile><tile id="4" type="Water">{}</tile>"#,
        property("collides", true),
        property("collides", false),
        property("collides", true),
    );
    folder.write("sets/a.tsx", format!(r#"<tileset tilewidth="8" tileheight="8">{tiles}</tileset>"#));
    let body = format!(
        r#"<tileset firstgid="1" source="sets\a.tsx"/>{}{}<group name="Extra" offsetx="8" visible="0">{}{}</group>"#,
        layer("Floor", &format!("1,2,3,4,5,{},1,1", 4 | 1u32 << 31)),
        layer("Above", "2,2,2,2,2,2,2,2"),
        property("solid", true),
        layer("Rocks", "0,0,0,0,0,0,1,0"),
    );
    folder.write("a.tmx", tmx(r#"width="8" height="1""#, &body));
    assert_eq!(plan(&folder.map("a.tmx", "")), ".#.#~#.#");
    assert_eq!(&plan(&folder.map("a.tmx", "--cells-per-tile 2"))[..16], "..##..#.~~.#..##");
    assert_eq!(plan(&folder.map("a.tmx", "--walls extra")), ".......#");
    assert_eq!(plan(&folder.map("a.tmx", "--walls Extra/Rocks --material Floor=Brush")), "BBBBBBB#");
    folder.refuses("a.tmx", "--walls Rock", r#"there are ["Floor", "Above", "Extra/Rocks"]"#);
}

#[test]
fn objects_and_templates_are_traced_and_missing_files_are_named() {
    let folder = Folder::new();
    folder.write("pillar.tx", r#"<template><object type="wall" width="16" height="8"/></template>"#);
    let objects = r#"<object x="8" y="0" width="16" height="8" rotation="90" name="Wall"/>
        <object x="16" y="0" template="pillar.tx"/> <object x="40" y="0" template="pillar.tx" type="spawn"/>
        <object x="0" y="0" template="lost.tx"/> <object x="16" y="16" width="40" height="40" class="Solid"><ellipse/></object>
        <object x="4" y="28" type="wall"><polyline points="0,0 0,16"/></object>
        <object x="48" y="16" gid="1" width="8" height="8" type="tree"/>"#;
    let body =
        format!(r#"<tileset firstgid="1" source="lost.tsx"/><objectgroup name="Things">{objects}</objectgroup>"#);
    folder.write("a.tmx", tmx(r#"width="7" height="7""#, &body));
    let opened = folder.import("a.tmx", "");
    assert_eq!(plan(&opened.map), "#.##.../#.....T/...###./#.#####/#.#####/#.#####/...###.");
    assert!(opened.warnings[0].contains("tileset lost.tsx") && opened.warnings[1].contains("template lost.tx"));
}

#[test]
fn a_wall_far_thinner_than_a_tile_stops_sight_at_any_angle() {
    let folder = Folder::new();
    for degrees in (-40..=40).step_by(7) {
        let wall = format!(
            r#"<objectgroup name="Walls"><object x="-4" y="161" width="600" height="0.3" rotation="{degrees}"/></objectgroup>"#
        );
        folder.write("a.tmx", tmx(r#"width="16" height="40""#, &wall));
        let map = folder.map("a.tmx", "");
        assert!((0..16).all(|from| (0..16).all(|to| !sees(&map, Cell::new(from, 0), Cell::new(to, 39)))), "{degrees}");
    }
}

#[test]
fn an_infinite_map_is_as_large_as_its_tiles() {
    let folder = Folder::new();
    let chunks = r#"<chunk x="-4" y="-2" width="2" height="2">0,0,0,1</chunk><chunk x="0" y="0" width="2" height="1">1,0</chunk>"#;
    let body = format!(
        r#"<layer name="Walls"><data encoding="csv">{chunks}</data></layer><layer name="Empty" width="9" height="9"><data encoding="csv"/></layer>"#
    );
    folder.write("a.tmx", tmx(r#"width="30" height="30" infinite="1""#, &body));
    let map = folder.map("a.tmx", "");
    assert_eq!((plan(&map).as_str(), map.settings.corner), ("#.../...#", Cell::new(-3, -1)));
}

#[test]
fn tiles_are_drawn_with_their_flips() {
    let folder = Folder::new();
    let ids = [0, 1 << 31, 1 << 30, 1 << 29, 0b101 << 29].map(|flags: u32| (1 | flags).to_string()).join(",");
    folder.write("a.tmx", tmx(r#"width="5" height="1""#, &(tileset(&folder).to_owned() + &layer("Floor", &ids))));
    let picture = ground_picture(&folder.map("a.tmx", ""));
    let colour = |quarter: u32| match picture.get_pixel((2 * quarter + 1) * picture.width() / 20, 1).0 {
        [255, 0, 0, _] => 'r',
        [0, 255, 0, _] => 'g',
        [0, 0, 255, _] => 'b',
        _ => 'w',
    };
    assert_eq!((0..10).map(colour).collect::<String>(), "rggrbwrbbr");
    assert!(folder.map("a.tmx", "--no-picture").catalog.ground_picture.is_none());
}

#[test]
fn other_orientations_are_laid_flat_or_refused_by_name() {
    let folder = Folder::new();
    let write = |attributes: &str, body: &str| {
        folder.write("a.tmx", tmx(&format!(r#"width="3" height="2" {attributes}"#), body))
    };
    let object = r#"<objectgroup name="Water"><object x="16" y="16" width="32" height="16"/></objectgroup>"#;
    write(r#"orientation="isometric" tilewidth="32" tileheight="16""#, &(layer("Walls", "1,1,0/0,0,0") + object));
    assert_eq!(plan(&folder.map("a.tmx", "")), "##./.~~");

    write(
        r#"orientation="staggered" tilewidth="32" tileheight="16" staggeraxis="y" staggerindex="odd""#,
        &layer("Walls", "0,0,0/1,0,0"),
    );
    let diamond = folder.map("a.tmx", "");
    let is_wall = |map: &fogwright::map::Map, x, y| map.obstacles.get(Cell::new(x, y)) != 0;
    assert_eq!(diamond.settings.bounds.size(), [3.5, 1.5]);
    assert!(
        is_wall(&diamond, 8, 5) && is_wall(&diamond, 5, 8) && !is_wall(&diamond, 4, 4) && !is_wall(&diamond, 12, 8)
    );

    write(
        r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="x" staggerindex="even""#,
        &layer("Walls", "0,1,0/0,0,0"),
    );
    let hexagon = folder.map("a.tmx", "");
    assert_eq!(hexagon.settings.bounds.size(), [2.5, 2.5]);
    assert!(
        is_wall(&hexagon, 8, 0) && is_wall(&hexagon, 6, 4) && !is_wall(&hexagon, 6, 0) && !is_wall(&hexagon, 10, 8)
    );

    write(r#"orientation="oblique" tilewidth="8" tileheight="8""#, "");
    folder.refuses("a.tmx", "", "its orientation is \"oblique\"");
}

#[test]
fn damaged_and_oversized_maps_are_refused() {
    let folder = Folder::new();
    for (attributes, body, cause) in [
        (r#"width="90000" height="2""#, String::new(), "past the limit"),
        (r#"width="2" height="2""#, layer("A", "1,1/1"), "layer \"A\": it has 3 tiles, and its size says 4"),
        (r#"width="two" height="2""#, String::new(), "line 2: \"two\" is not a number"),
        (r#"width="2" height="2""#, "<layer>".to_owned(), "not valid XML"),
    ] {
        folder.write("a.tmx", tmx(attributes, &body));
        folder.refuses("a.tmx", "", cause);
    }
    folder.write("a.tmx", "<!DOCTYPE map [<!ENTITY more \"1,1\">]><map/>");
    folder.refuses("a.tmx", "", "XML entities");
}

#[test]
fn tiles_that_each_cover_the_whole_map_do_not_take_for_ever() {
    let folder = Folder::new();
    let floor = layer("Floor", &vec![["1"; 300].join(","); 300].join("/"));
    let write = |tileset: &str| folder.write("a.tmx", tmx(r#"width="300" height="300""#, &format!("{tileset}{floor}")));
    write(&tileset(&folder).replace("\"8\"", "\"99999\""));
    let opened = folder.import("a.tmx", "");
    assert!(opened.map.catalog.ground_picture.is_none() && opened.warnings[0].contains("its art is left out"));

    let shape = r#"<objectgroup><object x="-9999" y="-9999" width="99999" height="99999"/></objectgroup>"#;
    write(&format!(r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><tile id="0">{shape}</tile></tileset>"#));
    folder.refuses("a.tmx", "", "its shapes lie on top of each other");
}
