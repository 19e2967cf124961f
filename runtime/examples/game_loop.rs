//! Loads an export, walks a scout across it, and prints what the scout's team knows.
//!
//!     cargo run -p fogwright-runtime --example game_loop -- level.fog.json

use fogwright_runtime::export::{Export, Level};
use fogwright_runtime::{Cell, Cpu, Sight};

const TICKS: u32 = 120;
const TEAM: usize = 0;

fn main() {
    let path = std::env::args().nth(1).unwrap_or_else(|| "level.fog.json".to_owned());
    if let Err(cause) = play(&path) {
        eprintln!("{path}: {cause}");
        std::process::exit(1);
    }
}

fn play(path: &str) -> Result<(), Box<dyn std::error::Error>> {
    let export = Export::from_json(&std::fs::read_to_string(path)?)?;
    export.check_samples()?;
    let (Level { mut fog, doors, .. }, mut cpu) = (Level::new(&export)?, Cpu::default());

    let bounds = export.bounds.grid;
    let [width, depth] = bounds.size();
    let sight = Sight::with_radius(16.0 * bounds.cell_size);
    let scout_at = |tick: u32| {
        let x = bounds.min[0] + width * f64::from(tick) / f64::from(TICKS + 1);
        export.revealer_at(&sight, x, bounds.min[2] + depth / 2.0, 90.0)
    };
    let scout = fog.add_revealer(TEAM, scout_at(0))?;
    for tick in 1..=TICKS {
        fog.set_revealer(scout, scout_at(tick));
        if tick == TICKS / 2 {
            doors.iter().for_each(|&door| fog.set_obstacle_present(door, false));
        }
        fog.tick(&mut cpu)?;
        for event in fog.hider_events().iter().filter(|event| event.team == TEAM) {
            println!("tick {tick}: a hider {} sight", if event.entered { "came into" } else { "left" });
        }
    }

    let step = bounds.columns.div_ceil(64) as usize;
    for y in (0..bounds.rows as i32).step_by(2 * step) {
        let shade = |x| match Cell::new(x, y) {
            cell if fog.is_visible(TEAM, cell) => '#',
            cell if fog.is_explored(TEAM, cell) => '.',
            _ => ' ',
        };
        println!("|{}|", (0..bounds.columns as i32).step_by(step).map(shade).collect::<String>());
    }
    println!("{} sample queries are answered rightly", export.samples.len());
    Ok(())
}
