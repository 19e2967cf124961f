//! The walkable ground as rectangles joined by gates. Any straight line inside a rectangle obeys the rule of walking,
//! so an agent needs no test for each step, and a search visits rectangles and not cells.

use crate::play::walking::Walking;
use fogwright_runtime::{Cell, CellRect};
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// No rectangle reaches across a chunk's border, so one byte tells a chunk's apart.
const CHUNK: i32 = 16;

/// A place among the rooms.
pub type RoomId = u32;

#[derive(Debug)]
pub struct Ways {
    rect: CellRect,
    /// For each cell, its room's place among those of its chunk.
    labels: Vec<u8>,
    first_rooms: Vec<RoomId>,
    rooms: Vec<Room>,
    gates: Vec<Gate>,
}

#[derive(Debug)]
struct Room {
    cells: CellRect,
    gates: Range<usize>,
    /// The same for all rooms between which there is a way.
    island: u32,
}

/// A run of cells on a room's edge, each a legal step from the next room.
#[derive(Debug, Clone, Copy)]
pub struct Gate {
    pub to: RoomId,
    /// The box around their centres.
    min: Vec2,
    max: Vec2,
    /// The step.
    pub across: Vec2,
}

/// For each room, the way toward the nearest of some goals.
#[derive(Debug)]
pub struct Signposts(Vec<Signpost>);

#[derive(Debug, Clone, Copy)]
struct Signpost {
    /// The room itself at a goal.
    next: RoomId,
    /// Where the way leaves the room.
    exit: Vec2,
}

pub fn cell_at(point: Vec2) -> Cell {
    Cell::new(point.x.floor() as i32, point.y.floor() as i32)
}

pub fn vector_of(cell: Cell) -> Vec2 {
    Vec2::new(cell.x as f32, cell.y as f32)
}

impl Gate {
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.clamp(self.min, self.max)
    }

    /// The point of it that lies a share of the way along.
    pub fn at(&self, share: f32) -> Vec2 {
        let margin = 0.25 * self.across.perp().abs();
        (self.min - margin).lerp(self.max + margin, share)
    }
}

impl Ways {
    pub fn new(walking: &Walking, rect: CellRect) -> Self {
        let (first_rooms, rooms, gates) = Default::default();
        let mut ways = Self { rect, labels: vec![0; rect.area()], first_rooms, rooms, gates };
        for chunk in rect.in_blocks(CHUNK).cells() {
            ways.divide(walking, CellRect::of_block(chunk, CHUNK).intersect(rect));
        }
        (0..ways.rooms.len()).for_each(|room| ways.add_gates(walking, room));
        ways.find_islands();
        ways
    }

    pub fn room_at(&self, cell: Cell) -> Option<RoomId> {
        let label = self.rect.contains(cell).then(|| self.labels[self.rect.index_of(cell)])?;
        let chunk = self.rect.in_blocks(CHUNK).index_of(Cell::new(cell.x / CHUNK, cell.y / CHUNK));
        let room = self.first_rooms[chunk] + RoomId::from(label);
        self.rooms.get(room as usize)?.cells.contains(cell).then_some(room)
    }

    pub fn island_of(&self, room: RoomId) -> u32 {
        self.rooms[room as usize].island
    }

    pub fn cells_of(&self, room: RoomId) -> CellRect {
        self.rooms[room as usize].cells
    }

    pub fn gates_of(&self, room: RoomId) -> &[Gate] {
        &self.gates[self.rooms[room as usize].gates.clone()]
    }

    /// Of the gates into a neighbouring room, the one nearest to a point.
    pub fn gate_between(&self, from: RoomId, to: RoomId, near: Vec2) -> Option<&Gate> {
        let gates = self.gates_of(from).iter().filter(|gate| gate.to == to);
        gates.min_by_key(|gate| gate.nearest(near).distance_squared(near).to_bits())
    }

    /// Distances run between the points where the way crosses gates, so that a diagonal is shorter than a corner.
    pub fn signposts(&self, goals: impl Iterator<Item = Vec2>) -> Signposts {
        let mut posts: Vec<_> =
            (0..self.rooms.len() as RoomId).map(|next| Signpost { next, exit: Vec2::ZERO }).collect();
        let (mut distances, mut frontier) = (vec![f32::INFINITY; posts.len()], BinaryHeap::new());
        for (goal, room) in goals.filter_map(|goal| Some((goal, self.room_at(cell_at(goal))?))) {
            if std::mem::take(&mut distances[room as usize]) > 0.0 {
                posts[room as usize].exit = goal;
                frontier.push(Reverse((0, room)));
            }
        }
        // The bits of numbers that are not negative sort as the numbers do.
        while let Some(Reverse((bits, room))) = frontier.pop() {
            let (so_far, exit) = (distances[room as usize], posts[room as usize].exit);
            for gate in self.gates_of(room).iter().filter(|_| bits == so_far.to_bits()) {
                let entry = gate.nearest(exit) + gate.across;
                let distance = so_far + entry.distance(exit);
                if distance < distances[gate.to as usize] {
                    distances[gate.to as usize] = distance;
                    posts[gate.to as usize] = Signpost { next: room, exit: entry };
                    frontier.push(Reverse((distance.to_bits(), gate.to)));
                }
            }
        }
        Signposts(posts)
    }

    /// The next room on a short way to another, for when that is near.
    pub fn next_toward(&self, from: RoomId, to: RoomId) -> Option<RoomId> {
        let middle = |room| vector_of(self.cells_of(room).min + self.cells_of(room).max);
        let apart = |left, right| middle(left).distance(middle(right));
        let steps =
            |&room: &RoomId| self.gates_of(room).iter().map(move |gate| (gate.to, apart(room, gate.to).ceil() as u32));
        let found =
            pathfinding::directed::astar::astar(&from, steps, |&room| apart(room, to) as u32, |&room| room == to);
        found?.0.get(1).copied()
    }

    /// Covers a chunk's free cells with rectangles, each as wide and then as deep as it can be.
    fn divide(&mut self, walking: &Walking, chunk: CellRect) {
        let first = self.rooms.len();
        self.first_rooms.push(first as RoomId);
        let mut taken = [false; (CHUNK * CHUNK) as usize];
        for start in chunk.cells() {
            if taken[chunk.index_of(start)] || !walking.is_free(start) {
                continue;
            }
            let joins = |cell: Cell, back: Cell| !taken[chunk.index_of(cell)] && walking.can_step(cell - back, cell);
            let (east, south) = (Cell::new(1, 0), Cell::new(0, 1));
            let right =
                (start.x + 1..chunk.max.x).find(|&x| !joins(Cell::new(x, start.y), east)).unwrap_or(chunk.max.x);
            let row_joins = |y| {
                (start.x..right)
                    .all(|x| joins(Cell::new(x, y), south) && (x == start.x || joins(Cell::new(x, y), east)))
            };
            let bottom = (start.y + 1..chunk.max.y).find(|&y| !row_joins(y)).unwrap_or(chunk.max.y);
            let cells = CellRect::new(start, Cell::new(right, bottom));
            for cell in cells.cells() {
                taken[chunk.index_of(cell)] = true;
                self.labels[self.rect.index_of(cell)] = (self.rooms.len() - first) as u8;
            }
            self.rooms.push(Room { cells, gates: 0..0, island: u32::MAX });
        }
    }

    fn add_gates(&mut self, walking: &Walking, room: usize) {
        let (cells, first) = (self.rooms[room].cells, self.gates.len());
        for step in [Cell::new(1, 0), Cell::new(0, 1), Cell::new(-1, 0), Cell::new(0, -1)] {
            let mut open_to = None;
            for cell in cells.without(cells.translate(step * -1)).into_iter().flat_map(CellRect::cells) {
                let to = self.room_at(cell + step).filter(|_| walking.can_step(cell, cell + step));
                let centre = vector_of(cell) + 0.5;
                match (to, self.gates.last_mut()) {
                    (None, _) => {}
                    (_, Some(gate)) if to == open_to => gate.max = centre,
                    (Some(to), _) => self.gates.push(Gate { to, min: centre, max: centre, across: vector_of(step) }),
                }
                open_to = to;
            }
        }
        self.rooms[room].gates = first..self.gates.len();
    }

    fn find_islands(&mut self) {
        let mut reached = Vec::new();
        for island in 0..self.rooms.len() as u32 {
            reached.push(island);
            while let Some(room) = reached.pop() {
                if self.rooms[room as usize].island == u32::MAX {
                    self.rooms[room as usize].island = island;
                    reached.extend(self.gates_of(room).iter().map(|gate| gate.to));
                }
            }
        }
    }
}

impl Signposts {
    /// The next room, and where the way leaves that. `None` at a goal, and where there is no way.
    pub fn from(&self, room: RoomId) -> Option<(RoomId, Vec2)> {
        let next = self.0[room as usize].next;
        (next != room).then(|| (next, self.0[next as usize].exit))
    }
}
