//! The runtime as a Godot class. It has the methods of `table_fog.gd`, so that a `FogwrightWorld` takes either.

use fogwright_runtime::export::{Body, Driver, Export, Level, bits};
use fogwright_runtime::{Cell, Cone, Error, Revealer};
use godot::prelude::*;
use slotmap::{Key, KeyData};
use std::collections::HashMap;

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// Full dynamic sight. A method that returns a String returns why it failed, or nothing.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct FogwrightDynamicFog {
    state: Option<State>,
}

struct State {
    export: Export,
    level: Level,
    driver: Driver,
    bodies: HashMap<i64, (usize, Body)>,
    /// Until an obstacle changes.
    solid: Option<PackedByteArray>,
}

impl State {
    fn new(text: &str, budget: i64) -> Result<Self, Error> {
        let mut export = Export::from_json(text)?;
        let budget = match usize::try_from(budget) {
            Ok(index) => export.presets.budgets.get(index).ok_or(Error(format!("there is no budget {index}")))?.clone(),
            Err(_) => export.presets.chosen_named_budget(),
        };
        let level = Level::without_units(&export, budget.budget)?;
        let driver = Driver::new(&mut export, &budget)?;
        Ok(Self { export, level, driver, bodies: HashMap::new(), solid: None })
    }
}

impl FogwrightDynamicFog {
    /// Reports a failure in Godot's log.
    fn with<T: Default>(&mut self, call: impl FnOnce(&mut State) -> Result<T, Error>) -> T {
        let outcome = self.state.as_mut().ok_or_else(|| Error("no export is open".to_owned())).and_then(call);
        outcome.inspect_err(|cause| godot_error!("Fogwright: {cause}")).unwrap_or_default()
    }

    fn surely<T: Default>(&mut self, call: impl FnOnce(&mut State) -> T) -> T {
        self.with(|state| Ok(call(state)))
    }
}

#[godot_api]
impl FogwrightDynamicFog {
    /// `budget` is the index of one of the export's budgets, or -1 for the one that it has chosen.
    #[func]
    fn open(&mut self, text: GString, budget: i64) -> GString {
        problem(State::new(&text.to_string(), budget).map(|state| self.state = Some(state)))
    }

    #[func]
    fn scale(&mut self) -> u32 {
        self.surely(|state| state.level.fog.budget().fog_scale)
    }

    #[func]
    fn add_revealer(&mut self, team: u32, pose: PackedInt64Array, detector: bool) -> i64 {
        self.with(|State { level, .. }| {
            let id = level.fog.add_revealer(team as usize, revealer_of(&pose)?)?;
            level.fog.set_revealer_detector(id, detector);
            Ok(id_of(id))
        })
    }

    #[func]
    fn set_revealer(&mut self, id: i64, pose: PackedInt64Array) {
        self.with(|state| revealer_of(&pose).map(|revealer| state.level.fog.set_revealer(key_of(id), revealer)))
    }

    #[func]
    fn remove_revealer(&mut self, id: i64) {
        self.surely(|state| state.level.fog.remove_revealer(key_of(id)))
    }

    #[func]
    fn add_hider(&mut self, team: u32, body: AnyDictionary, x: f64, z: f64) -> i64 {
        self.with(|state| {
            let body = Body {
                height: value_of(&body, "height")?,
                width: value_of(&body, "width")?,
                stealthy: value_of(&body, "stealthy")?,
                remembered: value_of(&body, "remembered")?,
            };
            let id = id_of(state.level.fog.add_hider(state.export.hider_at(&body, team as usize, x, z))?);
            state.bodies.insert(id, (team as usize, body));
            Ok(id)
        })
    }

    #[func]
    fn move_hider(&mut self, id: i64, x: f64, z: f64) {
        self.with(|State { export, level, bodies, .. }| {
            let hider = bodies.get(&id).map(|(team, body)| export.hider_at(body, *team, x, z));
            hider.map_or(Ok(()), |hider| level.fog.set_hider(key_of(id), hider))
        })
    }

    #[func]
    fn remove_hider(&mut self, id: i64) {
        self.surely(|state| {
            state.bodies.remove(&id);
            state.level.fog.remove_hider(key_of(id));
        })
    }

    #[func]
    fn is_known(&mut self, hider: i64, team: u32) -> bool {
        self.surely(|state| state.level.fog.last_seen(key_of(hider), team as usize).is_some())
    }

    #[func]
    fn set_door_closed(&mut self, door: u32, closed: bool) {
        self.with(|State { level, solid, .. }| {
            let &id = level.doors.get(door as usize).ok_or_else(|| Error(format!("there is no door {door}")))?;
            *solid = None;
            level.fog.set_obstacle_present(id, closed);
            Ok(())
        })
    }

    /// Lays one of the export's materials, by its id, over some cells: a building, or smoke.
    #[func]
    fn add_obstacle(&mut self, cells: Array<Vector2i>, material: u8) -> i64 {
        let cells: Vec<Cell> = cells.iter_shared().map(|cell| Cell::new(cell.x, cell.y)).collect();
        self.with(|State { level, solid, .. }| {
            *solid = None;
            level.fog.add_obstacle(&cells, material, true).map(id_of)
        })
    }

    #[func]
    fn remove_obstacle(&mut self, id: i64) {
        self.surely(|State { level, solid, .. }| {
            *solid = None;
            level.fog.remove_obstacle(key_of(id));
        })
    }

    #[func]
    fn tick(&mut self) -> GString {
        self.surely(|state| problem(state.driver.tick(&mut state.level.fog)))
    }

    /// `layer` is a `FogwrightTableFog.Layer`.
    #[func]
    fn bits(&mut self, team: u32, layer: u32) -> PackedByteArray {
        self.surely(|State { level, solid, .. }| match layer {
            0 => bits::to_bytes(level.fog.visible(team as usize)).into(),
            1 => bits::to_bytes(level.fog.explored(team as usize)).into(),
            _ => solid.get_or_insert_with(|| bits::to_bytes(&level.solid()).into()).clone(),
        })
    }

    #[func]
    fn is_visible(&mut self, team: u32, cell: Vector2i) -> bool {
        self.surely(|state| state.level.fog.is_visible(team as usize, Cell::new(cell.x, cell.y)))
    }

    #[func]
    fn is_explored(&mut self, team: u32, cell: Vector2i) -> bool {
        self.surely(|state| state.level.fog.is_explored(team as usize, Cell::new(cell.x, cell.y)))
    }

    #[func]
    fn save_explored(&mut self, team: u32) -> PackedByteArray {
        self.with(|state| state.level.fog.save_explored(team as usize).map(PackedByteArray::from))
    }

    #[func]
    fn restore_explored(&mut self, team: u32, saved: PackedByteArray) -> GString {
        self.surely(|state| problem(state.level.fog.restore_explored(team as usize, saved.as_slice())))
    }

    /// The same on every machine, for finding a desync in lockstep play.
    #[func]
    fn state_hash(&mut self) -> i64 {
        self.surely(|state| state.level.fog.state_hash() as i64)
    }
}

fn problem(outcome: Result<(), Error>) -> GString {
    outcome.err().map(|cause| GString::from(&cause.0)).unwrap_or_default()
}

fn value_of<T: FromGodot>(body: &AnyDictionary, key: &str) -> Result<T, Error> {
    let value = body.get(key).and_then(|value| value.try_to_relaxed().ok());
    value.ok_or_else(|| Error(format!("a hider's body needs the key {key:?}")))
}

/// The order is that of `FogwrightMap.Pose`.
fn revealer_of(pose: &PackedInt64Array) -> Result<Revealer, Error> {
    let &[x, y, radius, near, eye, target, blocked_by, left_sin, left_cos, right_sin, right_cos, wide] =
        pose.as_slice()
    else {
        return Err(Error("a pose is not twelve integers; FogwrightMap.pose_at makes one".to_owned()));
    };
    let [left, right] = [[left_sin, left_cos], [right_sin, right_cos]].map(|edge| edge.map(|value| value as i16));
    Ok(Revealer {
        cell: Cell::new(x as i32, y as i32),
        radius_squared: radius as u32,
        near_squared: near as u32,
        eye: eye as u16,
        target: target as u16,
        blocked_by: blocked_by as u32,
        cone: (left != [0, 0]).then_some(Cone { left, right, wide: wide != 0 }),
    })
}

fn id_of(key: impl Key) -> i64 {
    key.data().as_ffi() as i64
}

fn key_of<K: Key>(id: i64) -> K {
    KeyData::from_ffi(id as u64).into()
}
