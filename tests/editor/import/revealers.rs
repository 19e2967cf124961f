use super::Folder;
use crate::support::flat_map;
use fogwright::map::Map;

/// Each one's name, world position, radius and team.
fn listed(map: &Map) -> Vec<String> {
    let line = |(object, _): (&fogwright::map::Object, _)| {
        let (at, radius) = (map.settings.world_from_grid(object.position), map.senses_of(object).unwrap().sight.radius);
        format!("{} {at} {radius} {}", object.name, map.catalog.team(object.team).name)
    };
    map.revealers().map(line).collect()
}

#[test]
fn a_table_lands_at_its_world_positions_on_a_new_map_or_an_old_one() {
    let folder = Folder::new();
    folder.write(
        "a.csv",
        "Lookouts\r\n\r\nName;X;Y;Z;Range (m);Team;Type\r\nGate;3,25;9;4,75;6;red;\r\nHill;12;8;7;;Green;Tower\r\n",
    );
    let expected = ["Gate [3.25, 4.75] 6 Red", "Hill [12, 7] 26 Green"];
    assert_eq!(listed(&folder.map("a.csv", "")), expected);
    assert_eq!(listed(&folder.map("a.csv", "--axes godot")), expected);
    flat_map(20, 10).save(&folder.path().join("a.fogmap")).unwrap();
    folder.run("import a.csv --into a.fogmap");
    let map = folder.map("a.fogmap", "");
    assert_eq!((listed(&map), map.settings.bounds.size()), (expected.map(String::from).to_vec(), [20.0, 10.0]));
    assert_eq!(map.revealers().last().unwrap().1.cell, map.settings.bounds.cell_at(12.0, 7.0));
}

#[test]
fn columns_that_cannot_be_told_apart_are_asked_for() {
    let folder = Folder::new();
    folder.write("three.txt", "1 2 3\n");
    assert_eq!(listed(&folder.map("three.txt", "")), ["Revealer 1 [1, 2] 3 Blue"]);
    folder.write("four.txt", "1 2 3 4\n");
    folder.refuses("four.txt", "", "--column x=COLUMN");
    folder.refuses("four.txt", "--column x=2 --column y=4", "--radius");
    assert_eq!(listed(&folder.map("four.txt", "--column x=2 --column y=4 --radius 5")), ["Revealer 1 [2, 4] 5 Blue"]);
    folder.write("bad.csv", "x,y,radius\n1,2,3\n4,5,-6\n");
    folder.refuses("bad.csv", "", "line 3");
}

#[test]
fn rows_take_the_types_of_the_map_that_they_go_onto() {
    let (folder, mut map) = (Folder::new(), flat_map(8192, 2));
    let types = &mut map.catalog_mut().types;
    (types[0].name, types[0].senses.sight.radius) = ("Sniper".to_owned(), 90.0);
    types.retain(|named| named.name != "Tower");
    map.save(&folder.path().join("a.fogmap")).unwrap();
    // With their radii they span more than a map can.
    folder.write("a.csv", "name,x,z,type\nWest,0.5,1.5,sniper\nEast,8191.5,1.5,Tower\n");
    folder.run("import a.csv --into a.fogmap");
    let map = folder.map("a.fogmap", "");
    let senses = map.revealers().map(|(object, _)| map.senses_of(object).unwrap().sight);
    assert_eq!(senses.map(|sight| [sight.radius, sight.eye_height]).collect::<Vec<_>>(), [[90.0, 1.8], [104.0, 9.0]]);
    folder.run("import --again a.fogmap");
    assert!(folder.map("a.fogmap", "") == map);
    folder.refuses("a.csv", "", "line 2 has neither a radius nor a known revealer type");
}
