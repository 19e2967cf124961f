use super::{Folder, base64, ground_picture, mask, sees};
use fogwright::map::{Map, Role, cell_of};
use fogwright::play::Play;
use fogwright_runtime::{Cell, reference};
use glam::DVec2;
use serde_json::{Value, json};

const ORIGIN: DVec2 = DVec2::new(20.0, -3.0);

fn point(at: DVec2) -> Value {
    json!({ "x": at.x + ORIGIN.x, "y": at.y + ORIGIN.y })
}

fn line(points: &[DVec2]) -> Value {
    points.iter().copied().map(point).collect()
}

fn import(folder: &Folder, mut file: Value) -> Map {
    file["resolution"] =
        json!({ "map_origin": point(DVec2::ZERO), "map_size": { "x": 6, "y": 6 }, "pixels_per_grid": 70 });
    folder.write("a.dd2vtt", file.to_string());
    folder.map("a.dd2vtt", "")
}

#[test]
fn no_room_leaks_at_its_joints_or_past_its_door() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(8));
    for round in 0..60 {
        let (turn, sides) = (rng.f64(), rng.usize(4..9));
        let corner =
            |index: usize| 3.0 + DVec2::from_angle(turn + index as f64 / sides as f64 * std::f64::consts::TAU) * 2.0;
        // Ends that were placed by hand miss each other a little.
        let mut side =
            |index| line(&[index, index + 1].map(|index| corner(index) + DVec2::new(rng.f64(), rng.f64()) * 0.04));
        let walls: Vec<Value> = (1..sides).map(&mut side).collect();
        let closed = round % 6 != 0;
        let map =
            import(&folder, json!({ "line_of_sight": walls, "portals": [{ "bounds": side(0), "closed": closed }] }));
        let terrain = Play::starting_terrain(&map).unwrap();
        let inside = fogwright_runtime::Revealer::round(Cell::new(rng.i32(20..28), rng.i32(20..28)), 100, 900, 900);
        let mut rim =
            terrain.rect().cells().filter(|cell| [cell.x, cell.y].iter().any(|place| [0, 47].contains(place)));
        assert_eq!(rim.any(|cell| reference::reveals(&terrain, &inside, cell)), !closed, "round {round}");
    }
}

#[test]
fn walls_are_clipped_and_a_torch_stays_on_its_side() {
    let folder = Folder::new();
    let walls = [[[3.0, -1e9], [3.0, 1e9]], [[6.0, 0.0], [6.0, 1.0]], [[7.0, 0.0], [7.0, 6.0]]]
        .map(|ends| line(&ends.map(DVec2::from)));
    let lights = [[3.02, 2.0], [9.0, 2.0]].map(|at| json!({ "position": point(at.into()), "range": 2.5 }));
    let map = import(&folder, json!({ "line_of_sight": walls, "lights": lights, "image": base64(&mask("#./..")) }));
    assert_eq!(map.obstacles.read(map.settings.rect()).iter().filter(|&&id| id != 0).count(), 48 + 9);
    let [(torch, revealer)] = map.revealers().collect::<Vec<_>>()[..] else { panic!("one light is on the map") };
    assert_eq!((cell_of(torch.position).x, revealer.radius_squared), (25, 400));
    assert!(matches!(torch.role, Role::Revealer(_)) && !sees(&map, revealer.cell, Cell::new(20, 16)));
    assert_eq!(ground_picture(&map).dimensions(), (2, 2));

    import(&folder, json!({ "image": "not a picture" }));
    assert!(folder.import("a.dd2vtt", "").warnings[0].contains("its picture"));
}
