//! The Rust part of `scripts/bench-engines`: `time_calls EXPORT RADIUS COUNT STEPS`.
//!
//! It writes to STEPS the two places between which each revealer goes, for the other languages to read.

use fogwright_runtime::export::{Driver, Export, Level};
use fogwright_runtime::{Cell, Error, Kind, RevealerId, Sight};
use std::hint::black_box;
use std::time::Instant;

const TICKS_OF_ALL: usize = 2;
const TICKS_OF_FEW: usize = 20;
const QUERIES: usize = 1_000_000;

/// World x and z of two neighbouring open cells.
type Step = [[f64; 2]; 2];

struct Game {
    export: Export,
    level: Level,
    driver: Driver,
    sight: Sight,
    /// Each with its step, and the end of it that it is at.
    units: Vec<(RevealerId, Step, usize)>,
    next_to_move: usize,
}

impl Game {
    fn load(path: &str, radius: f64) -> Result<Self, Box<dyn std::error::Error>> {
        let mut export = Export::from_json(&std::fs::read_to_string(path)?)?;
        let budget = export.presets.chosen_named_budget();
        let (level, driver) = (Level::without_units(&export, budget.budget)?, Driver::new(&mut export, &budget)?);
        Ok(Self { export, level, driver, sight: Sight::with_radius(radius), units: Vec::new(), next_to_move: 0 })
    }

    fn seeded_steps(&self, count: usize) -> Vec<Step> {
        let (terrain, mut rng) = (self.level.fog.terrain(), fastrand::Rng::with_seed(1));
        let is_open = |&cell: &Cell| terrain.rect().contains(cell) && terrain.material_at(cell).kind != Kind::Solid;
        let world =
            |cell: Cell| self.export.bounds.grid.world_from_grid([cell.x, cell.y].map(|at| f64::from(at) + 0.5));
        let cells =
            (0..100 * count).map(|_| Cell::new(rng.i32(0..terrain.rect().max.x), rng.i32(0..terrain.rect().max.y)));
        let pairs = cells.map(|cell| [cell, cell + Cell::new(1, 0)]).filter(|pair| pair.iter().all(is_open));
        pairs.take(count).map(|pair| pair.map(world)).collect()
    }

    fn add(&mut self, steps: &[Step]) -> Result<(), Error> {
        for &step @ [[x, z], _] in steps {
            let id = self.level.fog.add_revealer(0, self.export.revealer_at(&self.sight, x, z, 0.0))?;
            self.units.push((id, step, 0));
        }
        self.tick(0)
    }

    fn tick(&mut self, moving: usize) -> Result<(), Error> {
        for _ in 0..moving {
            self.next_to_move = (self.next_to_move + 1) % self.units.len();
            let (id, step, end) = &mut self.units[self.next_to_move];
            *end ^= 1;
            let [x, z] = step[*end];
            self.level.fog.set_revealer(*id, self.export.revealer_at(&self.sight, x, z, 0.0));
        }
        self.driver.tick(&mut self.level.fog)
    }
}

/// Prints the mean milliseconds of some rounds, as a cell of the table.
fn time<T, E>(rounds: usize, mut work: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let began = Instant::now();
    let outcome = (1..rounds).try_fold(work()?, |_, _| work());
    print!(" {:.3} |", 1000.0 * began.elapsed().as_secs_f64() / rounds as f64);
    outcome
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, radius, count, steps_path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: time_calls EXPORT RADIUS COUNT STEPS".into());
    };
    let (radius, count) = (radius.parse()?, count.parse()?);
    let mut game = time(1, || Game::load(path, radius))?;
    let steps = game.seeded_steps(count);
    if steps.len() < count {
        return Err("the map has too few open cells".into());
    }
    std::fs::write(steps_path, String::from_iter(steps.iter().map(|[[a, b], [c, d]]| format!("{a} {b} {c} {d}\n"))))?;

    time(1, || game.add(&steps))?;
    time(TICKS_OF_ALL, || game.tick(count))?;
    time(TICKS_OF_FEW, || game.tick(count / 100))?;
    black_box(game.level.fog.visible(0));
    time(TICKS_OF_FEW, || game.tick(count / 100).map(|()| _ = black_box(game.level.fog.visible(0))))?;
    let (fog, bounds) = (&game.level.fog, game.export.bounds.grid);
    time(1, || {
        let points = (0..QUERIES).map(|index| [steps[index % count][0][0], steps[(index + 1) % count][0][1]]);
        Ok::<_, Error>(black_box(points.filter(|&[x, z]| fog.is_visible(0, bounds.cell_at(x, z))).count()))
    })?;
    print!(" {} |", fog.visible(0).count());
    Ok(())
}
