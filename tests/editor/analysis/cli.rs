use super::{open_cells, random_map, sees, senses};
use crate::support::{fail, program, rect, run};
use fastrand::Rng;
use fogwright::analysis::viewer_of;
use fogwright::map::{centre_of, samples};
use serde_json::Value;

#[test]
fn exposure_writes_the_counts_as_a_16_bit_picture_and_as_a_table() {
    let (folder, map) = (tempfile::tempdir().unwrap(), random_map(&mut Rng::with_seed(4)));
    let folder = folder.path();
    map.save(&folder.join("map.fogmap")).unwrap();
    let summary: Value =
        serde_json::from_str(&run(folder, "exposure map.fogmap -o out.png --radius 14 --json")).unwrap();
    run(folder, "exposure map.fogmap -o out.csv --radius 14 --backend gpu");
    let image::DynamicImage::ImageLuma16(picture) = image::open(folder.join("out.png")).unwrap() else {
        panic!("not 16-bit grey")
    };
    let table = std::fs::read_to_string(folder.join("out.csv")).unwrap();

    let (terrain, viewer) = (map.terrain(), viewer_of(&map, &senses(14.0)));
    let (open, mut rows) = (open_cells(&terrain), table.lines());
    assert_eq!((summary["open_cells"].as_u64(), rows.next()), (Some(open.len() as u64), Some("X,Y,Cells")));
    for cell in terrain.rect().cells() {
        let count = if open.contains(&cell) {
            open.iter().filter(|&&from| sees(&terrain, viewer, from, cell)).count()
        } else {
            0
        };
        assert_eq!(usize::from(picture.get_pixel(cell.x as u32, cell.y as u32).0[0]), count);
        let world = map.settings.world_from_grid(centre_of(cell + map.settings.corner));
        assert_eq!(rows.next().unwrap(), format!("{},{},{count}", world.x, world.y));
    }

    assert!(fail(program(folder, "exposure map.fogmap -o out.png --radius 5000"), 1).contains("limit of 2048"));
    assert!(fail(program(folder, "exposure map.fogmap -o map.fogmap --radius 5"), 1).contains("it is the input"));
    ["", "--radius -1", "--radius nan"]
        .iter()
        .for_each(|radius| _ = fail(program(folder, &format!("exposure map.fogmap -o out.png {radius}")), 2));
}

#[test]
fn exposure_saturates() {
    let folder = tempfile::tempdir().unwrap();
    let field = fogwright::analysis::field::Field::of_counts("", rect(0, 0, 2, 1), vec![70_000, 3]);
    field.save(&fogwright::map::Settings::new(2, 1, 1.0), &folder.path().join("out.png"), super::meter()).unwrap();
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().into_luma16().into_raw(), [u16::MAX, 3]);
}

#[test]
fn the_samples_pass_until_the_vault_is_breached() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("map.fogmap"));
    for sample in &samples::ALL {
        sample.open().save(&path).unwrap();
        assert!(!run(folder, "check map.fogmap").contains("problem"), "{}", sample.name);
    }
    let mut vault = samples::ALL.iter().find(|sample| sample.genre == "Stealth").unwrap().open();
    vault.save(&path).unwrap();
    assert!(run(folder, "check map.fogmap").contains("ok       The vault is never seen from the street"));

    vault.obstacles.fill(rect(56, 15, 3, 60), 0);
    vault.save(&path).unwrap();
    assert!(
        fail(program(folder, "check map.fogmap"), 1).contains("map.fogmap: 0 problems; 1 of 1 pinned check failed")
    );
    let output = program(folder, "check map.fogmap --json").output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &summary["passed"]), (Some(1), &Value::Bool(false)));
    assert!((56..59).contains(&summary["checks"][0]["line"]["to"][0].as_i64().unwrap()), "{summary}");
}

#[test]
fn a_problem_alone_fails_the_check() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), super::walled_map());
    map.obstacles.fill(rect(20, 5, 1, 1), 0);
    map.save(&folder.path().join("map.fogmap")).unwrap();
    let output = program(folder.path(), "check map.fogmap").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "problem  Sight passes through a one-cell hole in Wall at cell 20, 5\n"
    );
}
