//! The command line, as a user runs it.

use crate::support::{add_revealer, fail, flat_map, point, program, rect, run};
use fogwright::map::{samples, stock};
use tempfile::TempDir;

fn folder_with_sample() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    samples::ALL[0].open().save(&folder.path().join("map.fogmap")).unwrap();
    folder
}

fn grey(folder: &TempDir, name: &str) -> image::GrayImage {
    image::open(folder.path().join(name)).unwrap().into_luma8()
}

#[test]
fn sight_gives_every_worked_case_through_the_editor_s_own_map() {
    let folder = tempfile::tempdir().unwrap();
    for case in fogwright_runtime::testing::sight_cases() {
        std::fs::copy(&case.name, folder.path().join("case.fog.json")).unwrap();
        run(folder.path(), "sight case.fog.json -o mask.png");
        let mask = grey(&folder, "mask.png");
        let rows: Vec<String> =
            mask.rows().map(|row| row.map(|pixel| if pixel.0[0] == 255 { 'o' } else { '-' }).collect()).collect();
        assert_eq!(rows, case.expected, "{}", case.name);
    }
}

#[test]
fn every_backend_and_the_unsoftened_picture_agree_on_a_map_and_its_export() {
    let folder = folder_with_sample();
    run(folder.path(), "export map.fogmap -o map.fog.json --axes godot");
    run(folder.path(), "sight map.fogmap --backend reference -o expected.png");
    let counts = ["reference", "cpu --threads 1", "gpu"].map(|backend| {
        let counts = run(folder.path(), &format!("sight map.fog.json --each -o mask.png --backend {backend}"));
        assert!(grey(&folder, "mask.png") == grey(&folder, "expected.png"), "{backend}");
        counts
    });
    assert!(
        counts[0].starts_with("name,cells\n")
            && counts[0].lines().count() == 9
            && counts.iter().all(|other| *other == counts[0])
    );

    let mut still = flat_map(70, 40);
    still.obstacles.fill(rect(30, 10, 2, 9), stock::WALL);
    add_revealer(&mut still, 0, point(20, 15), 25.0);
    add_revealer(&mut still, 1, point(66, 36), 9.0);
    still.save(&folder.path().join("still.fogmap")).unwrap();
    for team in ["", "--team Red"] {
        run(folder.path(), &format!("sight still.fogmap -o mask.png {team}"));
        run(folder.path(), &format!("render still.fogmap -o fog.png --fog-only --softness 0 --size 70x40 {team}"));
        assert!(grey(&folder, "fog.png") == grey(&folder, "mask.png"));
        assert_eq!(grey(&folder, "mask.png").get_pixel(20, 15).0[0] == 255, team.is_empty());
    }
}

#[test]
fn names_in_the_table_stay_text() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(9, 9));
    let id = add_revealer(&mut map, 0, point(4, 4), 1.0);
    map.edit_objects([id], |object| object.name = "=SUM(1,\"2\")".to_owned());
    map.save(&folder.path().join("map.fogmap")).unwrap();
    assert_eq!(run(folder.path(), "sight map.fogmap --each"), "name,cells\n\"'=SUM(1,\"\"2\"\")\",5\n");
    let summary: serde_json::Value = serde_json::from_str(&run(folder.path(), "sight map.fogmap --json")).unwrap();
    assert_eq!(summary["revealed"], 5);
}

#[test]
fn render_takes_its_options_and_draws_without_a_missing_texture() {
    let folder = folder_with_sample();
    let mut pictures = Vec::new();
    for options in ["", "--preset winter", "--camera game", "--time 9", "--softness 6", "--team Blue"] {
        run(folder.path(), &format!("render map.fogmap -o out.png --size 160x100 {options}"));
        let picture = grey(&folder, "out.png");
        assert!(picture.dimensions() == (160, 100) && !pictures.contains(&picture), "{options}");
        pictures.push(picture);
    }
    let mut map = samples::ALL[0].open();
    map.catalog_mut().look_mut().surface.albedo.path = folder.path().join("gone.png").to_str().unwrap().to_owned();
    map.save(&folder.path().join("map.fogmap")).unwrap();
    assert!(fail(program(folder.path(), "render map.fogmap -o out.png --size 160x100"), 0).contains("gone.png"));
    assert!(grey(&folder, "out.png") == pictures[0]);
}

#[test]
fn a_wrong_call_exits_2_and_bad_input_exits_1_with_the_cause() {
    let folder = folder_with_sample();
    for call in [
        "sight",
        "sight map.fogmap --backend abacus",
        "render map.fogmap -o a.png --size 0x9",
        "export map.fogmap",
        "sight map.fogmap --threads 0",
    ] {
        fail(program(folder.path(), call), 2);
    }
    let faults = [
        ("sight gone.fogmap", "gone.fogmap"),
        ("sight map.fogmap --team Green", "Blue"),
        ("render map.fogmap -o a.png --preset Neon", "Winter"),
        ("export map.fogmap -o nowhere/a.fog.json", "nowhere"),
        ("export map.fogmap -o map.fogmap", "it is the input"),
        ("map.fogmap", "cannot open the window"),
    ];
    for (call, cause) in faults {
        let message = fail(program(folder.path(), call), 1);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_the_gpu_backend_fails_and_the_others_work() {
    let folder = folder_with_sample();
    let without_adapter = |call| {
        let mut command = program(folder.path(), call);
        command.env("WGPU_BACKEND", "metal");
        command
    };
    assert!(fail(without_adapter("sight map.fogmap --backend gpu"), 1).contains("no graphics adapter"));
    assert!(fail(without_adapter("render map.fogmap -o a.png"), 1).contains("no graphics adapter"));
    fail(without_adapter("sight map.fogmap"), 0);
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_leaves_the_old_file_and_no_litter() {
    let folder = folder_with_sample();
    std::fs::write(folder.path().join("out.fog.json"), "old").unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.current_dir(&folder).args([
        "-c",
        "trap '' XFSZ; ulimit -f 4; exec \"$0\" export map.fogmap -o out.fog.json",
        env!("CARGO_BIN_EXE_fogwright"),
    ]);
    assert!(fail(limited, 1).contains("cannot write out.fog.json"));
    assert_eq!(std::fs::read_to_string(folder.path().join("out.fog.json")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}
