//! The tools, as gestures.

use crate::support::{add_revealer, drag, editor_of, flat_map, point, pointer, rect};
use fogwright::edit::{Editor, Form, Handle, Ink, Pointer, Sculpt, Symmetry, Tool, Turn};
use fogwright::map::{Map, Role, stock};
use fogwright_runtime::{Cell, Revealer, reference};
use glam::DVec2;

fn blank() -> Editor {
    let mut editor = editor_of(flat_map(40, 30));
    editor.options.obstacle_brush.size = 1;
    editor
}

fn walls(editor: &Editor) -> Vec<(i32, i32)> {
    let map = editor.map();
    map.settings.rect().cells().filter(|&cell| map.obstacles.get(cell) != 0).map(|cell| (cell.x, cell.y)).collect()
}

fn height(editor: &Editor, x: i32, y: i32) -> f64 {
    editor.map().settings.world_height(editor.map().ground.get(Cell::new(x, y)))
}

fn sees(map: &Map, from: (i32, i32), to: (i32, i32)) -> bool {
    reference::reveals(&map.terrain(), &Revealer::round(Cell::new(from.0, from.1), 99, 900, 900), Cell::new(to.0, to.1))
}

#[test]
fn a_fast_stroke_leaves_no_gap_and_is_one_step() {
    for (square, end) in [(false, 3), (false, 22), (false, 39), (true, 17)] {
        let mut editor = blank();
        editor.options.obstacle_brush.square = square;
        drag(&mut editor, Tool::Brush, &[(20, 0), (end, 29)]);
        let painted = walls(&editor);
        assert!((0..29).all(|y| {
            painted.iter().any(|&(x, row)| row == y && (-1..=1).any(|step| painted.contains(&(x + step, y + 1))))
        }));
        assert_eq!(editor.document.done().collect::<Vec<_>>(), ["Paint obstacles"]);
        drag(&mut editor, Tool::Eraser, &[(20, 0), (end, 29)]);
        assert_eq!(walls(&editor), []);
    }
}

#[test]
fn escape_cancels_the_drag_then_the_tool_then_the_selection() {
    let mut editor = blank();
    drag(&mut editor, Tool::Revealer, &[(5, 5)]);
    editor.set_tool(Tool::Brush).unwrap();
    editor.press(pointer(point(9, 9))).unwrap();
    assert_eq!(walls(&editor), [(9, 9)]);
    let mut states = Vec::new();
    for _ in 0..3 {
        editor.escape().unwrap();
        states.push((walls(&editor).len(), editor.tool(), editor.selection.len()));
    }
    assert_eq!(states, [(0, Tool::Brush, 1), (0, Tool::Select, 1), (0, Tool::Select, 0)]);
    assert_eq!(editor.document.done().len(), 1);
}

#[test]
fn a_gesture_that_changes_nothing_leaves_no_step_and_a_locked_layer_refuses() {
    let mut editor = blank();
    drag(&mut editor, Tool::Eraser, &[(1, 1), (9, 9)]);
    editor.layers.obstacles.locked = true;
    editor.set_tool(Tool::Brush).unwrap();
    assert!(editor.press(pointer(point(3, 3))).unwrap_err().to_string().contains("locked"));
    assert!(editor.document.done().len() == 0 && !editor.document.is_modified() && !editor.is_mid_gesture());
}

#[test]
fn outlines_are_closed_and_hold_a_fill() {
    for form in [Form::Rectangle, Form::Ellipse] {
        let mut editor = blank();
        editor.options.form = form;
        drag(&mut editor, Tool::Shape, &[(5, 5), (35, 25), (25, 17)]);
        assert!(
            editor
                .map()
                .settings
                .rect()
                .cells()
                .all(|cell| rect(5, 5, 21, 13).contains(cell) || !sees(editor.map(), (15, 11), (cell.x, cell.y)))
        );

        editor.options.material = stock::BRUSH;
        drag(&mut editor, Tool::Fill, &[(15, 11)]);
        let mut filled = blank();
        (filled.options.form, filled.options.filled) = (form, true);
        drag(&mut filled, Tool::Shape, &[(5, 5), (25, 17)]);
        assert_eq!(walls(&editor), walls(&filled));
        assert_eq!(walls(&filled).contains(&(5, 5)), form == Form::Rectangle);
    }
}

#[test]
fn a_polygon_is_filled_and_a_path_is_not() {
    for filled in [false, true] {
        let mut editor = blank();
        editor.options.filled = filled;
        [(2, 2), (22, 2), (2, 22)].into_iter().for_each(|corner| drag(&mut editor, Tool::Polygon, &[corner]));
        editor.move_to(pointer(point(30, 29))).unwrap();
        editor.end_gesture().unwrap();
        assert_eq!(walls(&editor).len(), if filled { 21 * 22 / 2 } else { 41 });
        assert_eq!(editor.document.done().len(), 1);
    }
}

#[test]
fn snapping_and_shift_straighten_a_line() {
    let mut editor = blank();
    (editor.options.form, editor.options.snap_cells) = (Form::Line, 4);
    editor.set_tool(Tool::Shape).unwrap();
    editor.press(pointer(point(3, 5))).unwrap();
    editor.move_to(Pointer { shift: true, ..pointer(point(17, 9)) }).unwrap();
    editor.release().unwrap();
    assert_eq!(walls(&editor), (4..=16).map(|x| (x, 4)).collect::<Vec<_>>());
}

#[test]
fn sculpting_raises_lowers_smooths_flattens_terraces_and_roughens() {
    let mut editor = blank();
    drag(&mut editor, Tool::Sculpt, &[(10, 15)]);
    editor.press(Pointer { ctrl: true, ..pointer(point(30, 15)) }).unwrap();
    editor.hold(1.0).unwrap();
    editor.release().unwrap();
    assert_eq!([height(&editor, 10, 15), height(&editor, 30, 15), height(&editor, 20, 15)], [0.4, -0.8, 0.0]);
    assert!((0.01..0.39).contains(&height(&editor, 15, 15)));

    (editor.options.height, editor.options.strength) = (5.0, 1.0);
    drag(&mut editor, Tool::SetHeight, &[(10, 15)]);
    let mut after = |sculpt, cell: (i32, i32)| {
        editor.options.sculpt = sculpt;
        drag(&mut editor, Tool::Sculpt, &[cell]);
        let heights = [17, 19].map(|x| height(&editor, x, 15));
        editor.undo();
        heights
    };
    assert_eq!(after(Sculpt::Terrace, (15, 15)), [4.0, 0.0]);
    assert_eq!(after(Sculpt::Flatten, (17, 15)), [5.0, 5.0]);
    let [top, foot] = after(Sculpt::Smooth, (17, 15));
    assert!(top < 5.0 && foot > 0.5 && top > foot);
    assert_ne!(after(Sculpt::Noise, (17, 15)), [5.0, 0.0]);
}

#[test]
fn a_ramp_runs_evenly_between_two_heights_at_its_width_and_alt_picks() {
    let mut editor = blank();
    (editor.options.ink, editor.options.filled, editor.options.ramp_width) = (Ink::Height, true, 5.0);
    drag(&mut editor, Tool::Shape, &[(20, 0), (39, 29)]);
    drag(&mut editor, Tool::Ramp, &[(12, 10), (22, 10)]);
    assert_eq!([11, 12, 17, 22, 23].map(|x| height(&editor, x, 10)), [0.0, 0.0, 2.0, 4.0, 4.0]);
    assert_eq!([7, 8, 12, 13].map(|y| height(&editor, 17, y)), [0.0, 2.0, 2.0, 0.0]);
    editor.press(Pointer { alt: true, ..pointer(point(17, 10)) }).unwrap();
    assert_eq!(editor.options.height, 2.0);
}

#[test]
fn symmetry_is_exact_on_odd_and_even_sizes() {
    let symmetries = [Symmetry::EastWest, Symmetry::NorthSouth, Symmetry::HalfTurn, Symmetry::FourWays];
    let tools =
        [Tool::Brush, Tool::Sculpt, Tool::Sculpt, Tool::Sculpt, Tool::Ramp, Tool::Shape, Tool::Revealer, Tool::Door];
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut editor = editor_of(flat_map(rng.u32(20..24), rng.u32(20..24)));
        editor.options.symmetry = symmetries[seed as usize % 4];
        for tool in tools {
            editor.options.sculpt = [Sculpt::Raise, Sculpt::Noise, Sculpt::Smooth, Sculpt::Flatten][rng.usize(..4)];
            drag(
                &mut editor,
                tool,
                &[(); 2]
                    .map(|()| (rng.i32(0..9), rng.i32(0..9)))
                    .map(|(x, y)| if tool.places_objects() { (x, y) } else { (2 * x, 2 * y) }),
            );
        }
        let (map, all) = (editor.map(), editor.map().settings.rect());
        let play = fogwright::play::Play::at(map, 0.0).unwrap();
        let state = |cell| {
            (
                map.ground.get(cell),
                play.fog().terrain().obstacle_at(cell),
                (0..2).any(|team| play.fog().is_visible(team, cell)),
            )
        };
        for flip in editor.options.symmetry.flips() {
            assert!(all.cells().all(|cell| state(cell) == state(flip.cell(all, cell))), "seed {seed}");
        }
    }
}

#[test]
fn a_mirrored_object_joins_the_next_team_and_follows_its_twin() {
    let mut editor = blank();
    editor.options.symmetry = Symmetry::HalfTurn;
    drag(&mut editor, Tool::Revealer, &[(3, 4), (9, 4)]);
    drag(&mut editor, Tool::Select, &[(3, 4), (5, 8)]);
    let map = editor.map();
    let twin = map.objects.values().find(|object| object.team == map.catalog.teams[1].id).unwrap();
    assert_eq!((twin.position, twin.facing_degrees), (point(34, 21), 270.0));
    editor.delete().unwrap();
    assert!(editor.map().objects.is_empty());
}

#[test]
fn handles_set_radius_facing_and_cone_and_the_rest_follows_the_type() {
    let mut editor = blank();
    drag(&mut editor, Tool::Revealer, &[(20, 20)]);
    for (handle, to) in [(Handle::Radius, (20, 10)), (Handle::Facing, (28, 20)), (Handle::Cone, (25, 25))] {
        let (_, from) = editor.handles().into_iter().find(|&(found, _)| found == handle).unwrap();
        drag(&mut editor, Tool::Select, &[(from.x as i32, from.y as i32), to]);
    }
    let mut map = editor.map().clone();
    let sight = &mut map.catalog_mut().types[0].senses.sight;
    (sight.radius, sight.eye_height) = (3.0, 7.0);
    let object = map.objects.values().next().unwrap();
    let sight = map.senses_of(object).unwrap().sight;
    assert_eq!((sight.radius, object.facing_degrees, sight.cone_degrees, sight.eye_height), (10.0, 90.0, 90.0, 7.0));
}

#[test]
fn a_box_selects_many_which_move_duplicate_and_nudge_together() {
    let mut map = flat_map(40, 30);
    [3, 8, 30].into_iter().for_each(|x| _ = add_revealer(&mut map, 0, point(x, 5), 2.0));
    let mut editor = editor_of(map);
    drag(&mut editor, Tool::Select, &[(0, 0), (12, 9)]);
    drag(&mut editor, Tool::Select, &[(3, 5), (3, 15)]);
    editor.duplicate().unwrap();
    editor.nudge(DVec2::X).unwrap();
    let mut cells: Vec<_> = editor.map().revealers().map(|(_, revealer)| (revealer.cell.x, revealer.cell.y)).collect();
    cells.sort_unstable();
    assert_eq!(cells, [(3, 15), (6, 17), (8, 15), (11, 17), (30, 5)]);
}

#[test]
fn a_region_moves_turns_flips_and_pastes_with_its_objects() {
    let mut editor = blank();
    drag(&mut editor, Tool::Brush, &[(2, 2), (4, 2)]);
    drag(&mut editor, Tool::Revealer, &[(2, 4)]);
    drag(&mut editor, Tool::Region, &[(2, 2), (6, 4)]);
    drag(&mut editor, Tool::Region, &[(3, 3), (13, 13)]);
    let unit = |editor: &Editor| {
        editor.map().objects.values().map(|object| (object.position, object.facing_degrees)).next().unwrap()
    };
    assert_eq!((walls(&editor), unit(&editor)), (vec![(12, 12), (13, 12), (14, 12)], (point(12, 14), 0.0)));
    editor.turn(Turn::Clockwise).unwrap();
    assert_eq!((walls(&editor), unit(&editor)), (vec![(15, 11), (15, 12), (15, 13)], (point(13, 11), 90.0)));
    editor.turn(Turn::FlipEastWest).unwrap();
    assert_eq!((walls(&editor), unit(&editor)), (vec![(13, 11), (13, 12), (13, 13)], (point(15, 11), 270.0)));

    editor.copy().unwrap();
    editor.paste().unwrap();
    drag(&mut editor, Tool::Region, &[(30, 20)]);
    assert_eq!((&walls(&editor)[3..], editor.map().objects.len()), (&[(29, 18), (29, 19), (29, 20)][..], 2));
}

#[test]
fn a_slanted_door_seals_its_line() {
    let mut editor = blank();
    drag(&mut editor, Tool::Door, &[(8, 0), (27, 29)]);
    let door = editor.map().objects.values().next().unwrap();
    assert!(matches!(door.role, Role::Door { material: stock::DOOR, closed: true, .. }));
    let terrain = fogwright::play::Play::starting_terrain(editor.map()).unwrap();
    let seen = reference::mask(&terrain, &Revealer::round(Cell::new(3, 20), 99, 900, 900));
    assert!(seen.get(Cell::new(10, 10)) && (0..30).all(|y| !seen.get(Cell::new(30, y))));
}

#[test]
fn copies_and_mirror_images_get_names_of_their_own() {
    let mut editor = editor_of(flat_map(40, 40));
    editor.options.symmetry = Symmetry::HalfTurn;
    drag(&mut editor, Tool::Revealer, &[(5, 5)]);
    editor.duplicate().unwrap();
    editor.copy().unwrap();
    editor.move_to(pointer(point(5, 20))).unwrap();
    editor.paste().unwrap();
    editor.end_gesture().unwrap();
    let mut names: Vec<_> = editor.map().objects.values().map(|object| object.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["Soldier", "Soldier 2", "Soldier 3", "Soldier 4", "Soldier 5", "Soldier 6"]);
}

#[test]
fn a_region_moves_turns_and_goes_with_its_mirror_image() {
    let mut editor = editor_of(flat_map(41, 30));
    editor.options.symmetry = Symmetry::HalfTurn;
    drag(&mut editor, Tool::Brush, &[(3, 3), (8, 3), (8, 6)]);
    drag(&mut editor, Tool::Revealer, &[(4, 6)]);
    let cells = |editor: &Editor| editor.map().obstacles.read(rect(0, 0, 41, 30));
    let walls = |editor: &Editor| cells(editor).iter().filter(|&&id| id != 0).count();
    let painted = walls(&editor);
    drag(&mut editor, Tool::Region, &[(1, 1), (10, 8)]);
    drag(&mut editor, Tool::Region, &[(5, 5), (7, 20)]);
    editor.turn(Turn::Clockwise).unwrap();
    let [one, other] = [0, 1].map(|index| editor.map().objects.values().nth(index).unwrap().position);
    assert!(cells(&editor).into_iter().rev().eq(cells(&editor)) && walls(&editor) == painted);
    assert!(editor.map().obstacles.get(Cell::new(37, 26)) == 0 && one + other == glam::DVec2::new(41.0, 30.0));
    editor.delete().unwrap();
    assert!(walls(&editor) == 0 && editor.map().objects.is_empty());
}

#[test]
fn long_figures_have_no_gap_where_their_pieces_meet() {
    let mut editor = editor_of(flat_map(400, 400));
    editor.options.form = Form::Ellipse;
    drag(&mut editor, Tool::Shape, &[(5, 9), (390, 381)]);
    editor.options.form = Form::Line;
    drag(&mut editor, Tool::Shape, &[(0, 30), (399, 377)]);
    editor.options.material = stock::WATER;
    drag(&mut editor, Tool::Fill, &[(300, 100)]);
    let held = [(370, 200), (100, 300), (399, 0), (200, 12)].map(|(x, y)| editor.map().obstacles.get(Cell::new(x, y)));
    assert_eq!(held, [stock::WATER, 0, 0, stock::WATER]);
}

#[test]
fn a_door_follows_its_wall_and_cuts_a_doorway_only_there() {
    let mut editor = blank();
    drag(&mut editor, Tool::Brush, &[(5, 1), (5, 9)]);
    drag(&mut editor, Tool::Door, &[(5, 5)]);
    assert_eq!(walls(&editor), [1, 2, 3, 7, 8, 9].map(|y| (5, y)));
    drag(&mut editor, Tool::Door, &[(5, 3), (5, 7)]);
    assert_eq!(walls(&editor).len(), 6);
}

#[test]
fn another_map_starts_without_symmetry_or_the_last_material() {
    let mut editor = blank();
    (editor.options.symmetry, editor.options.material) = (Symmetry::HalfTurn, stock::BRUSH);
    editor.open(fogwright::edit::Document::new(flat_map(40, 30), None, "Next")).unwrap();
    drag(&mut editor, Tool::Brush, &[(5, 5)]);
    assert!(walls(&editor) == [(5, 5)] && editor.map().obstacles.get(Cell::new(5, 5)) == stock::WALL);
}

#[test]
fn the_tip_of_a_sharp_corner_is_no_pinhole() {
    let mut editor = blank();
    drag(&mut editor, Tool::Shape, &[(2, 2), (30, 25)]);
    editor.options.form = Form::Line;
    drag(&mut editor, Tool::Shape, &[(2, 18), (18, 2)]);
    let progress = Default::default();
    assert_eq!(
        fogwright::analysis::problems::find(editor.map(), fogwright::analysis::Meter::new(&progress)).unwrap(),
        []
    );
}

#[test]
fn what_a_cleared_region_held_is_no_longer_selected() {
    let mut editor = blank();
    drag(&mut editor, Tool::Revealer, &[(5, 5)]);
    editor.region = Some(rect(0, 0, 40, 30));
    editor.delete().unwrap();
    assert!(editor.map().objects.is_empty() && editor.selection.is_empty());
}
