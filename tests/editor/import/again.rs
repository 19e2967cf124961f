//! Laying levels on a map, and bringing in their changes.

use super::tiled::{layer, tileset, tmx};
use super::{Folder, ground_picture, heights, mask, plan, png};
use crate::support::{add_revealer, fail, flat_map, point, program, rect};
use fogwright::import;
use fogwright::map::{Map, stock};
use fogwright::progress::Progress;
use fogwright_runtime::Cell;
use image::{GrayImage, Luma};

fn again(map: &Map) -> Map {
    import::again(map, &Progress::default(), &mut Vec::new()).unwrap()
}

#[test]
fn only_what_changed_in_the_source_changes_even_after_saving_and_moving() {
    let folder = Folder::new();
    folder.write("old/art/a.png", mask("##../...."));
    let mut map = folder.map("old/art/a.png", "--invert --flip-x");
    assert_eq!(plan(&map), "##../####");
    let ward = add_revealer(&mut map, 1, point(2, 0), 5.0);
    map.obstacles.fill(rect(0, 1, 1, 1), 0);
    map.obstacles.fill(rect(3, 0, 1, 1), stock::BRUSH);
    map.catalog_mut().materials[0].name = "Stone".to_owned();
    map.catalog_mut().look_mut().fog.opacity = 0.5;
    assert!(again(&map) == map);
    map.save(&folder.path().join("old/a.fogmap")).unwrap();

    std::fs::rename(folder.path().join("old"), folder.path().join("new")).unwrap();
    folder.write("new/art/a.png", mask("#..#/.#../#..."));
    folder.run("import --again new/a.fogmap");
    let changed = folder.map("new/a.fogmap", "");
    assert_eq!(plan(&changed), ".SSB/.S.S/SSS.");
    assert!(changed.objects[&ward] == map.objects[&ward] && changed.catalog.presets == map.catalog.presets);

    std::fs::remove_file(folder.path().join("new/art/a.png")).unwrap();
    assert!(fail(program(folder.path(), "import --again new/a.fogmap"), 1).contains("a.png"));
    assert!(folder.map("new/a.fogmap", "") == changed);
}

#[test]
fn a_heightmap_and_a_mask_share_a_map_through_a_change_of_cell_size() {
    let folder = Folder::new();
    let slope = |top: u32| png(GrayImage::from_fn(8, 8, |x, _| Luma([(top * x / 7) as u8])));
    folder.write("hills.png", slope(70));
    folder.write("walls.png", mask("#./.."));
    flat_map(4, 4).save(&folder.path().join("a.fogmap")).unwrap();
    folder.run("import hills.png --into a.fogmap --true-heights");
    folder.run("import walls.png --into a.fogmap");
    let map = folder.map("a.fogmap", "");
    assert_eq!((plan(&map).as_str(), &heights(&map)[..4]), ("##../##../..../....", &[5.0, 25.0, 45.0, 65.0][..]));

    let mut finer = map.resampled(0.5, &Progress::default()).unwrap();
    finer.obstacles.fill(rect(0, 0, 1, 1), 0);
    folder.write("hills.png", slope(210));
    folder.write("walls.png", mask("#./.#"));
    let changed = again(&finer);
    assert!(plan(&changed).starts_with(".###..../") && plan(&changed).ends_with("/....####"));
    assert!(heights(&changed)[..8].iter().zip(0..).all(|(height, x)| (height - 30.0 * f64::from(x)).abs() < 0.01));
}

#[test]
fn a_level_that_grows_westward_keeps_its_place() {
    let folder = Folder::new();
    let write = |west: i32, ids: &str| {
        let chunk = format!(r#"<chunk x="{west}" y="0" width="{}" height="1">{ids}</chunk>"#, 3 - west);
        folder.write(
            "a.tmx",
            tmx(r#"infinite="1""#, &format!(r#"<layer name="Walls"><data encoding="csv">{chunk}</data></layer>"#)),
        );
    };
    write(0, "1,0,1");
    let mut map = folder.map("a.tmx", "");
    add_revealer(&mut map, 0, point(1, 0), 5.0);
    write(-2, "1,0,1,0,1");
    let wider = again(&map);
    assert_eq!((plan(&wider).as_str(), wider.revealers().next().unwrap().1.cell), ("#.#.#", Cell::new(3, 0)));
    write(0, "1,0,1");
    assert!(again(&wider) == map);
}

#[test]
fn imported_objects_follow_their_rows_and_keep_the_users_changes() {
    let folder = Folder::new();
    folder.write("a.csv", "name,x,y,radius\nKept,1,1,5\nDeleted,2,2,5\nMoved,3,3,5\nDropped,4,4,5\n");
    let mut map = folder.map("a.csv", "");
    map.edit_objects(map.ids_where(|object| object.name == "Kept"), |object| object.name = "Renamed".to_owned());
    map.objects.remove(&map.ids_where(|object| object.name == "Deleted")[0]);
    folder.write("a.csv", "name,x,y,radius\nNew,0,0,5\nKept,1,1,5\nDeleted,2,2,5\nMoved,5,3,5\n");
    let changed = again(&map);
    let mut found: Vec<_> = changed
        .objects
        .values()
        .map(|object| (object.name.as_str(), changed.settings.world_from_grid(object.position).x))
        .collect();
    found.sort_by_key(|entry| entry.0);
    assert_eq!(found, [("Moved", 5.0), ("New", 0.0), ("Renamed", 1.0)]);
}

#[test]
fn the_ground_picture_survives_saving_elsewhere_and_is_drawn() {
    let folder = Folder::new();
    folder.write("a.tmx", tmx(r#"width="1" height="1""#, &(tileset(&folder).to_owned() + &layer("Floor", "1"))));
    let first = ground_picture(&folder.map("a.tmx", "--cells-per-tile 16"));
    for place in ["one", "two"] {
        std::fs::create_dir(folder.path().join(place)).unwrap();
    }
    folder.run("import a.tmx --cells-per-tile 16 --size 16 -o one/a.fogmap");
    let mut map = folder.map("one/a.fogmap", "");
    add_revealer(&mut map, 0, point(14, 14), 50.0);
    std::fs::remove_dir_all(folder.path().join("one"))
        .and_then(|()| std::fs::remove_file(folder.path().join("art.png")))
        .unwrap();
    map.save(&folder.path().join("two/b.fogmap")).unwrap();
    assert!(folder.map("two/b.fogmap", "") == map && ground_picture(&folder.map("two/b.fogmap", "")) == first);

    folder.run("render two/b.fogmap -o shot.png --size 64x64");
    let shot = image::open(folder.path().join("shot.png")).unwrap().into_rgb8();
    for (channel, (x, y)) in [(8, 8), (56, 8), (8, 56)].into_iter().enumerate() {
        let pixel = shot.get_pixel(x, y).0;
        assert!((0..3).all(|other| (pixel[other] > 128) == (other == channel)), "{pixel:?}");
    }
    let text = std::fs::read_to_string(folder.path().join("two/b.fogmap")).unwrap();
    folder.write("two/b.fogmap", text.replace("\"a.ground-", "\"../a.ground-"));
    folder.refuses("two/b.fogmap", "", "in the map's own folder");
}
