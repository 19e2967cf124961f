//! The heat map against its formula, and recorded tracks from their tables to the window.

use crate::crowd::{mall, site};
use crate::support::{Window, add_object, add_revealer, fail, flat_map, point, program, run, text_of};
use fogwright::import::tracks::{self, Choices};
use fogwright::map::{
    Combine, HeatMeasure, HeatSettings, Map, PlacedTracks, Role, Settings, Site, SiteKind, centre_of,
};
use fogwright::play::Play;
use fogwright::play::heat::Heat;
use fogwright::table::Table;
use glam::{DVec2, Vec2};
use std::path::Path;
use std::time::Duration;

const WALKS: &str =
    "id,time,x,y,team\nann,0,10.5,20.5,red\nbob,1,40.5,10.5,Blue\nann,2,20.5,20.5,red\nbob,4,40.5,10.5,Blue\n";

fn tracks_of(text: &str) -> PlacedTracks {
    tracks::from_table("Test", &Table::parse(text).unwrap(), &Choices::default()).unwrap()
}

/// 60 x 40 cells, where the world's z is 40 less the row.
fn map_with_walks() -> Map {
    let mut map = flat_map(60, 40);
    map.catalog_mut().tracks = Some(tracks_of(WALKS));
    map
}

fn heat_at(play: &Play, x: i32, y: i32) -> f32 {
    play.agents().heat().unwrap().read(1.0).at(point(x, y))
}

fn rows_of(path: &Path) -> Vec<[f64; 3]> {
    let mut table = csv::Reader::from_path(path).unwrap();
    assert_eq!(table.headers().unwrap(), vec!["X", "Y", "Heat"]);
    table.deserialize().map(Result::unwrap).collect()
}

fn hottest(rows: &[[f64; 3]]) -> [f64; 3] {
    *rows.iter().max_by(|left, right| left[2].total_cmp(&right[2])).unwrap()
}

#[test]
fn heat_is_within_half_a_percent_of_its_formula_in_every_mode() {
    let (settings, mut rng) = (Settings::new(45, 31, 0.5), fastrand::Rng::with_seed(1));
    for case in 0..40 {
        let (combine, accumulated) = ([Combine::Density, Combine::Peak][case % 2], case % 4 >= 2);
        let (radius, agents) = ([0.4, 0.99, 1.0, 3.3, 30.0][case / 4 % 5], [1, 40][case / 20]);
        let measure = HeatMeasure { radius, combine, accumulated, decay: 0.9, ..HeatMeasure::default() };
        let (mut heat, mut expected) = (Heat::new(&settings, measure, usize::MAX), vec![0.0; settings.rect().area()]);
        for tick in 0..5 {
            // Some stand off the map.
            let positions: Vec<Vec2> =
                (0..agents).map(|_| Vec2::new(51.0 * rng.f32(), 37.0 * rng.f32()) - 3.0).collect();
            heat.add_tick(positions.iter().map(|&position| (position, 1.0)));
            for (value, cell) in expected.iter_mut().zip(settings.rect().cells()) {
                let distances = positions.iter().map(|agent| 0.5 * agent.as_dvec2().distance(centre_of(cell)));
                let parts = distances.map(|distance| 1.3 * (-distance * distance / (2.0 * radius * radius)).exp());
                let now = if combine == Combine::Peak { parts.fold(0.0, f64::max) } else { parts.sum() };
                let kept = if tick == 0 { 0.0 } else { 0.9f64.powf(60.0 / 30.0) };
                *value = match (accumulated, combine) {
                    (true, _) => *value + now / 5.0,
                    (false, Combine::Density) => kept * *value + (1.0 - kept) * now,
                    (false, Combine::Peak) => now.max(kept * *value),
                };
            }
        }
        let errors =
            heat.read(1.3).values.into_iter().zip(&expected).map(|(heat, expected)| (f64::from(heat) - expected).abs());
        let (error, peak) = (errors.fold(0.0, f64::max), expected.iter().copied().fold(0.0, f64::max));
        assert!(error < 0.005 * peak, "{measure:?} with {agents} agents: {error} of {peak}");
    }
}

#[test]
fn tracks_replay_between_their_points_on_their_own_teams_and_survive_saving() {
    let mut map = map_with_walks();
    assert!(Map::from_json(&text_of(&map), Path::new("/")).unwrap() == map);
    map.catalog_mut().set_load(0);
    let agents = |map: &Map, seconds| {
        let play = Play::at(map, seconds).unwrap();
        assert_eq!(play.fog().stats().revealers, play.agents().iter().count());
        play.agents().iter().map(|agent| (agent.team, agent.position.to_array())).collect::<Vec<_>>()
    };
    assert_eq!(agents(&map, 0.5), [(1, [13.0, 19.5])]);
    assert_eq!(agents(&map, 2.0), [(1, [20.5, 19.5]), (0, [40.5, 29.5])]);
    assert_eq!((agents(&map, 2.1), agents(&map, 4.1)), (vec![(0, [40.5, 29.5])], vec![]));

    let tracks = map.catalog_mut().tracks.as_mut().unwrap();
    (tracks.position, tracks.scale, tracks.turn_degrees, tracks.rate) = (DVec2::new(30.0, 20.0), 0.5, 90.0, 4.0);
    assert_eq!(agents(&map, 1.0), [(0, [32.5, 12.5])]);
}

#[test]
fn filters_count_a_team_or_what_the_enemy_sees_and_an_attractor_adds_its_own_heat() {
    let mut map = map_with_walks();
    add_revealer(&mut map, 0, point(15, 22), 12.0);
    add_object(&mut map, 0, point(50, 5), Role::Site(Site { heat: 3.0, ..site(SiteKind::Attractor, 3.0) }));
    map.catalog_mut().heat.measure.decay = 0.0;
    let red = map.catalog.teams[1].id;
    let heats = |map: &Map, team, seen_by_enemy| {
        let mut map = map.clone();
        let measure = &mut map.catalog_mut().heat.measure;
        (measure.team, measure.seen_by_enemy) = (team, seen_by_enemy);
        let play = Play::at(&map, 2.0).unwrap();
        [(20, 19), (40, 29), (50, 5)].map(|(x, y)| (10.0 * heat_at(&play, x, y)).round() as u8)
    };
    assert_eq!((heats(&map, None, None), heats(&map, Some(red), None)), ([10, 10, 30], [10, 0, 0]));
    assert_eq!((heats(&map, None, Some(true)), heats(&map, None, Some(false))), ([10, 0, 0], [0, 10, 0]));
    map.catalog_mut().teams[0].shares_vision_with.push(red);
    assert_eq!(heats(&map, None, Some(true)), [0, 0, 0]);
}

#[test]
fn switching_to_accumulated_heat_covers_the_whole_run() {
    let mut map = mall();
    let mut play = Play::at(&map, 3.0).unwrap();
    map.catalog_mut().heat.measure.accumulated = true;
    play.update(&map, None, Duration::MAX).unwrap();
    let read = |play: &Play| play.agents().heat().unwrap().read(1.0);
    assert!(read(&play) == read(&Play::at(&map, 3.0).unwrap()));
}

#[test]
fn a_table_gives_the_same_tracks_however_it_is_saved() {
    let plain = tracks_of("id,frame,x,y\n1,0,1.5,2\n2,0,30,9\n1,30,2.5,2\n2,30,31,9\n2,60,32,9\n");
    assert_eq!((plain.recording.agents(), plain.recording.points().len(), plain.seconds()), (2, 5, 2.0));
    for text in [
        "Playtest 3\n\nTICK;Player_ID;Pos X;Pos Y\n0;a;1,5;2\n0;b;30;9\n;;;\n30;a;2,5;2\n60;B;32;9\n30;b;31;9\n90;b;;\nTotal;;97;31\n",
        "0.0\t1.0\t1.5\t2\n0\t2\t30\t9\n30\t1\t2.5\t2\n30\t2\t31\t9\n60\t2\t32\t9\n",
        "1 0 1.5 2\n1 30 2.5 2\n2 0 30 9\n2 30 31 9\n2 60 32 9\n",
        "id,time (ms),x,y,z\n1,500,1.5,0,2\n2,500,30,0.3,9\n1,1500,2.5,0,2\n2,1500,31,0,9\n2,2500,32,0,9\n",
        "id,time,x,z\n1,0:59,1.5,2\n2,0:59,30,9\n1,1:00,2.5,2\n2,1:00,31,9\n2,1:01,32,9\n",
        "id,timestamp,x,y\n1,2030-01-31T23:59:59Z,1.5,2\n2,2030-01-31 23:59:59,30,9\n1,2030-02-01T00:00:00,2.5,2\n\
         2,2030-02-01T01:00:00+01:00,31,9\n2,2030-02-01T00:00:01Z,32,9\n",
    ] {
        let points = |tracks: &PlacedTracks| {
            let points = tracks.recording.points().iter();
            points.map(|point| (point.agent, f64::from(point.time) / tracks.rate, point.offset)).collect::<Vec<_>>()
        };
        assert_eq!((points(&tracks_of(text)), tracks_of(text).position), (points(&plain), plain.position), "{text}");
    }
}

#[test]
fn a_table_that_is_unclear_or_wrong_gets_a_message_that_names_the_fix() {
    let folder = tempfile::tempdir().unwrap();
    for (text, message, fix) in [
        (
            "a,b,c\n1,2,3\n",
            "--x-column, --y-column",
            Some("--x-column b --y-column 3 --id-column a --time-column none"),
        ),
        ("id,t,x,y,z\n1,0,0,0,0\n1,1,5,5,4\n", "--y-column", Some("--y-column z")),
        ("who,t,x,y\na,0,1,1\nb,0,2,2\n", "--id-column", Some("--id-column who")),
        ("id,when,x,y\n1,0,1,1\n1,5,2,2\n", "--time-column", Some("--time-column when")),
        ("id,t,x,y\n1,0,1,1\n1,9000000,2,2\n", "--rate", Some("--rate 1000000")),
        ("n/a 1 1 1\n0 2 9 9\n5 1 1 2\n5 2 9 8\n", "line 1, column 1: it has no value", None),
        ("id,t,x,y\n1,0,1,1\n1,1,two,2\n", "walks.csv: line 3, column x: \"two\" is not a number", None),
    ] {
        std::fs::write(folder.path().join("walks.csv"), text).unwrap();
        let refusal = fail(program(folder.path(), "heat --tracks walks.csv -o heat.csv"), 1);
        assert!(refusal.contains(message) && !folder.path().join("heat.csv").exists(), "{refusal}");
        fix.inspect(|fix| _ = run(folder.path(), &format!("heat --tracks walks.csv -o fixed.csv {fix}")));
    }
    fail(program(folder.path(), "heat -o heat.csv"), 2);
    assert!(fail(program(folder.path(), "heat --tracks walks.csv -o walks.csv"), 1).contains("it is the input"));
}

#[test]
fn the_command_writes_the_average_heat_of_each_cell_in_world_units() {
    let folder = tempfile::tempdir().unwrap();
    let (path, summary) = (
        |name| folder.path().join(name),
        |arguments| run(folder.path(), arguments).parse::<serde_json::Value>().unwrap(),
    );
    std::fs::write(path("walks.csv"), WALKS).unwrap();
    let fitted = summary("heat --tracks walks.csv -o fitted.csv --json");
    assert_eq!((&fitted["agents"], &fitted["points"]), (&2.into(), &4.into()));
    let rows = rows_of(&path("fitted.csv"));
    assert!(rows.iter().all(|&[x, y, _]| (10.3..40.7).contains(&x) && (10.3..20.7).contains(&y)));
    assert!(DVec2::from_slice(&hottest(&rows)).distance(DVec2::new(40.5, 10.5)) < 0.2);

    flat_map(60, 40).save(&path("map.fogmap")).unwrap();
    run(folder.path(), "heat map.fogmap --tracks walks.csv -o heat.csv --intensity 2");
    let (rows, stood_there) = (rows_of(&path("heat.csv")), 91.0 / 121.0);
    let [x, y, heat] = hottest(&rows);
    assert!((rows.len(), x, y) == (2400, 40.5, 10.5) && (heat - 2.0 * stood_there).abs() < 0.005, "{x}, {y}: {heat}");
    run(folder.path(), "heat map.fogmap --tracks walks.csv -o heat.png --team blue");
    let (picture, colors) = (image::open(path("heat.png")).unwrap().into_rgb8(), HeatSettings::default().colors);
    assert_eq!([picture[(40, 29)].0, picture[(15, 19)].0], [colors[4].0, colors[0].0]);

    assert_eq!(summary("heat map.fogmap --agents 30 --seconds 2 -o first.csv --json")["agents"], 30);
    run(folder.path(), "heat map.fogmap --agents 30 --seconds 2 -o second.csv");
    assert!(rows_of(&path("first.csv")) == rows_of(&path("second.csv")));
}

#[test]
fn the_window_asks_for_columns_draws_the_heat_reads_it_out_and_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("walks.csv"), "who,t,x,y\na,0,20.5,20.5\nb,0,50.5,5.5\na,900,20.5,20.5\nb,900,50.5,5.5\n")
        .unwrap();
    let mut map = flat_map(60, 40);
    (map.catalog_mut().heat.opacity, map.catalog_mut().heat.hottest) = (1.0, 1.0);
    let mut window = Window::on(folder.path(), &map);
    window.click("Crowd tab");
    window.click("Load tracks");
    window.choose(&path("walks.csv"));
    window.wait_for("no column says whose each is");
    ["Agent", "Column who", "Load"].into_iter().for_each(|label| window.click(label));
    assert!(window.shows("2 agents and 4 points over 900.0 s, 100% on the map"));

    // Three cells off is one deviation, where the heat is exp(-1/2).
    let expected = image::Pixel::to_luma(&image::Rgb(map.catalog.heat.color((-0.5f32).exp()).0)).0[0];
    assert!(window.brightness((23, 19)).abs_diff(expected) <= 3);
    window.drag(&[(23, 19)]);
    assert!(window.shows("0.60") && window.shows("under the pointer") && window.shows("at the pin"));
    window.click("Save as CSV…");
    window.choose(&path("heat.csv"));
    let at_agent = rows_of(&path("heat.csv")).into_iter().find(|row| row[..2] == [20.5, 20.5]).unwrap();
    assert!((at_agent[2] - 1.0).abs() < 0.005);

    window.click("Relief");
    let lifted = window.app().canvas_picture().unwrap();
    window.enter("Height scale", "0");
    let red_rows = |picture: &image::RgbaImage| {
        picture.rows().position(|mut row| row.any(|pixel| pixel[0] > 150 && pixel[1] < 90 && pixel[2] < 60))
    };
    assert!(red_rows(&lifted).unwrap() + 20 < red_rows(&window.app().canvas_picture().unwrap()).unwrap());
}
