use super::glb::Scene;
use super::{Folder, base64, sees};
use fogwright::map::Map;
use fogwright_runtime::Cell;
use serde_json::json;

fn import(scene: &Scene, flags: &str) -> Map {
    let folder = Folder::new();
    folder.write("a.glb", scene.glb());
    folder.map("a.glb", flags)
}

fn cell(map: &Map, x: f64, z: f64) -> Cell {
    map.settings.bounds.cell_at(x, z)
}

/// The ground's height at a world position, and the name of what stands there.
fn at(map: &Map, x: f64, z: f64) -> (f64, &str) {
    let cell = cell(map, x, z) + map.settings.corner;
    let name = map.catalog.material(map.obstacles.get(cell)).map_or("", |material| &material.name);
    ((map.settings.world_height(map.ground.get(cell)) * 10.0).round() / 10.0, name)
}

/// A wall along x = 8 with a doorway at z = 5, a crate, and a roof over all of it.
fn house([floor, wall, lintel, roof]: [&str; 4]) -> Scene {
    let mut scene = Scene::default();
    scene.cuboid(floor, [-2.0, 0.8, -2.0], [14.0, 1.0, 14.0]);
    scene.cuboid(wall, [8.0, 1.0, -2.0], [9.0, 4.0, 4.0]);
    scene.cuboid(wall, [8.0, 1.0, 6.0], [9.0, 4.0, 14.0]);
    scene.cuboid(lintel, [8.0, 3.1, 4.0], [9.0, 4.0, 6.0]);
    scene.cuboid("Cube.007", [2.0, 1.0, 2.0], [4.0, 2.0, 4.0]);
    scene.cuboid(roof, [-2.0, 4.0, -2.0], [14.0, 4.3, 14.0]);
    scene
}

#[test]
fn a_house_is_read_by_its_names_or_by_its_shape_alone() {
    for (names, wall) in [(["Floor", "Wall.001", "Wall_top", "Roof"], "Wall 3"), (["Cube"; 4], "Wall 3.5")] {
        for flags in ["", "--cut-height 3"] {
            let map = import(&house(names), flags);
            let found =
                [(0.0, 0.0), (8.6, 0.0), (8.1, 0.0), (7.9, 0.0), (9.1, 0.0), (8.6, 5.0), (8.1, 5.0), (3.0, 3.0)]
                    .map(|(x, z)| at(&map, x, z));
            assert_eq!(found, ["", wall, wall, "", "", "", "", "Wall 1"].map(|name| (1.0, name)), "{names:?} {flags}");
            let sees_across = |z| sees(&map, cell(&map, 0.0, z), cell(&map, 12.0, z));
            assert!(sees_across(5.0) && !sees_across(3.0) && sees(&map, cell(&map, 0.0, 3.0), cell(&map, 6.0, 3.0)));
        }
    }
    let scene = house(["Floor", "Wall", "Wall_beam", "Roof"]);
    assert_eq!(at(&import(&scene, "--cut-height 3.5"), 8.6, 5.0).1, "Wall 3");
    assert_eq!(at(&import(&scene, "--cut-height 3.5 --skip BEAM"), 8.6, 5.0).1, "");
    assert_eq!(at(&import(&scene, "--material Cube=ground"), 3.0, 3.0), (2.0, ""));
    assert_eq!(at(&import(&scene, "--axes unity"), -3.0, 3.0).1, "Wall 1");
}

#[test]
fn a_wall_of_no_thickness_is_never_missed() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..30 {
        let mut scene = Scene::default();
        scene.terrain("Plane", 1, 16.0, |_, _| 0.0);
        // The first ones lie exactly on the borders of cells.
        let [west, east] = [(); 2].map(|()| if round < 4 { 4.0 + round as f32 } else { 2.0 + 12.0 * rng.f32() });
        let corners = [[0.0, 0.0, west], [16.0, 0.0, east], [16.0, 3.0, east], [0.0, 3.0, west]];
        scene.mesh(
            ["Plane.001", "Wall"][round / 2 % 2],
            &corners,
            [&[0, 1, 2, 0, 2, 3], &[2, 1, 0, 3, 2, 0]][round % 2],
        );
        let map = import(&scene, "--cell-size 1");
        assert!(
            (0..16).all(|from| (0..16).all(|to| !sees(&map, Cell::new(from, 0), Cell::new(to, 15)))),
            "round {round}"
        );
    }
}

#[test]
fn hills_and_platforms_with_ramps_are_ground_and_a_canopy_is_not() {
    let mut scene = Scene::default();
    scene.terrain("Plane", 40, 1.0, |x, _| (x - 30.0).max(0.0) / 2.0);
    scene.cuboid("Cube", [10.0, 0.0, 10.0], [16.0, 3.0, 16.0]);
    scene.mesh(
        "Wedge",
        &[[2.0, 0.0, 12.0], [2.0, 0.0, 14.0], [10.0, 3.0, 14.0], [10.0, 3.0, 12.0]],
        &[0, 1, 2, 0, 2, 3],
    );
    scene.cuboid("Tree", [24.9, 0.0, 24.9], [25.1, 3.0, 25.1]);
    scene.cuboid("Tree", [22.0, 3.0, 22.0], [28.0, 6.0, 28.0]);
    scene.cuboid("Pond", [2.0, 0.0, 30.0], [6.0, 0.1, 34.0]);
    let map = import(&scene, "");
    let found = [(13.0, 13.0), (6.0, 13.0), (16.1, 13.0), (34.3, 5.0), (25.0, 25.0), (23.0, 23.0), (4.0, 32.0)]
        .map(|(x, z)| at(&map, x, z));
    assert_eq!(found, [(3.0, ""), (1.5, ""), (0.0, ""), (2.2, ""), (0.0, "Trees 6"), (0.0, ""), (0.0, "Water")]);
}

#[test]
fn transforms_nest_and_buffers_come_from_anywhere() {
    let (folder, mut scene) = (Folder::new(), Scene::default());
    scene.terrain("Ground", 1, 10.0, |_, _| 0.0);
    scene.cuboid("Cube", [0.0; 3], [1.0; 3])["scale"] = json!([-2, 2, 1]);
    let quarter_turn = [0.0, 0.5f64.sqrt(), 0.0, 0.5f64.sqrt()];
    scene.nodes.push(json!({ "name": "Walls", "children": [1], "translation": [5, 0, 5], "rotation": quarter_turn }));
    folder.write("the data.bin", &scene.buffer);
    let mut file = scene.json();
    for uri in ["the%20data.bin".to_owned(), format!("data:application/octet-stream;base64,{}", base64(&scene.buffer))]
    {
        file["buffers"][0]["uri"] = json!(uri);
        folder.write("a.gltf", file.to_string());
        let map = folder.map("a.gltf", "");
        assert_eq!([(5.5, 6.5), (5.5, 4.5), (4.5, 6.5)].map(|(x, z)| at(&map, x, z).1), ["Wall 2", "", ""]);
    }
    file["nodes"][1]["mesh"] = json!(1.0);
    folder.write("a.gltf", file.to_string());
    assert_eq!(at(&folder.map("a.gltf", ""), 5.5, 6.5).1, "Wall 2", "a whole number may have a point");
    for (pointer, value, cause) in [
        ("/accessors/2", json!({ "count": 60_000_000, "componentType": 5126, "type": "VEC3" }), "shorter than it says"),
        ("/buffers/0/uri", json!("lost.bin"), "its buffer lost.bin"),
        ("/nodes/2/children", json!([1, 2]), "node 2 is in its scene twice"),
        ("/nodes/1/mesh", json!(9), "mesh 9, which it does not have"),
        ("/accessors/1/count", json!(900_000_000), "triangles is past the limit"),
        ("/accessors/2/count", json!(9000), "shorter than it says"),
        ("/accessors/2/count", json!(2), "uses vertex"),
    ] {
        let mut damaged = file.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        folder.write("a.gltf", damaged.to_string());
        folder.refuses("a.gltf", "", cause);
    }
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    folder.write("a.gltf", file.to_string());
    folder.refuses("a.gltf", "", "without compression");
}

#[test]
fn an_absurdly_tall_wall_is_still_a_wall() {
    let mut scene = Scene::default();
    scene.terrain("Ground", 1, 4.0, |_, _| 0.0);
    scene.cuboid("Wall", [1.0, 0.0, 0.0], [2.0, 1e8, 4.0]);
    let map = import(&scene, "");
    assert!(at(&map, 1.5, 2.0).1.starts_with("Wall 1048"), "{:?}", at(&map, 1.5, 2.0));
}
