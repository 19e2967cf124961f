// The sight rule: one invocation for each cell of each revealer. It equals the runtime's reference bit for bit.

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read_write> arena: array<atomic<u32>>;
// x: the first tile of this dispatch.
@group(0) @binding(2) var<uniform> dispatch: vec4<u32>;
// By id: kind, height, the layer's bit.
@group(0) @binding(3) var<storage, read> materials: array<vec4<u32>>;
@group(0) @binding(4) var ground_grid: texture_2d<u32>;
@group(0) @binding(5) var obstacle_grid: texture_2d<u32>;
@group(0) @binding(6) var patch_grid: texture_2d<u32>;
// For each block of 4 x 4 cells and the 4 cells around it: highest ground, highest obstacle top, layers present.
@group(0) @binding(7) var peaks: texture_2d<u32>;

const NOTHING = 0u;
const BRUSH = 1u;
const SOLID = 2u;
// A stretch of line this long touches no cell more than 4 from its middle.
const STRETCH_CELLS = 6;

var<private> job: Job;
var<workgroup> tile_rows: array<atomic<u32>, 8>;

fn ground(cell: vec2<i32>) -> i32 {
    return i32(textureLoad(ground_grid, cell, 0).x);
}

fn obstacle_id(cell: vec2<i32>) -> u32 {
    return textureLoad(obstacle_grid, cell, 0).x;
}

// Kind and height of the cell's solid, or of its brush if that is of another patch.
fn obstacle(cell: vec2<i32>) -> vec2<u32> {
    let material = materials[obstacle_id(cell)];
    if (material.z & job.blocked_by) == 0u {
        return vec2(NOTHING, 0u);
    }
    if material.x == BRUSH && textureLoad(patch_grid, cell, 0).x == job.own_patch {
        return vec2(NOTHING, 0u);
    }
    return material.xy;
}

fn is_stopper(cell: vec2<i32>, height: i32, n: i32, line: i32) -> bool {
    let held = obstacle(cell);
    return height >= job.closing_ground || (held.x != NOTHING && (held.y == 0u || (height + i32(held.y)) * n > line));
}

// The crossings k of a family that fall in one of a line's stretches, first and last.
fn crossings(n: i32, stretch: i32, stretches: i32) -> vec2<i32> {
    return vec2(stretch * n / stretches + 1, min((stretch + 1) * n / stretches, n - 1));
}

fn ground_stops(n: i32, m: i32, along: vec2<i32>, across: vec2<i32>, rise: i32, range: vec2<i32>) -> bool {
    if range.x > range.y {
        return false;
    }
    var u = job.cell + range.x * along + (range.x * m / n) * across;
    var r = range.x * m % n;
    // Stepping by quotient and remainder keeps divisions out of the loop.
    let whole_step = along + (m / n) * across;
    let rest = m % n;
    for (var k = range.x; k <= range.y; k++) {
        let v = select(u + across, u, r == 0);
        if ground(u) * (n - r) + ground(v) * r > job.eye * n + rise * k {
            return true;
        }
        r += rest;
        u += whole_step + select(vec2(0), across, r >= n);
        r -= select(0, n, r >= n);
    }
    return false;
}

fn line_is_clear(end: vec2<i32>) -> bool {
    let held = obstacle(end);
    let end_ground = ground(end);
    if held.x == BRUSH || end_ground >= job.closing_ground {
        return false;
    }
    let rise = select(end_ground + max(job.target_height, i32(held.y)) - job.eye, 0, job.is_level != 0u);
    let ground_counts = job.is_level == 0u && (job.blocked_by & 1u) != 0u;
    let offset = end - job.cell;
    let d = abs(offset);
    let x = vec2(sign(offset.x), 0);
    let y = vec2(0, sign(offset.y));
    let n = d.x + d.y;
    let stretches = (max(d.x, d.y) + STRETCH_CELLS - 1) / STRETCH_CELLS;

    var corner_u = false;
    var corner_v = false;
    // From the far end, since what hides a cell is most often next to it.
    for (var stretch = stretches - 1; stretch >= 0; stretch--) {
        let peak = textureLoad(peaks, (job.cell + offset * (2 * stretch + 1) / (2 * stretches)) / 4, 0);
        let lowest = job.eye * stretches + min(rise * stretch, rise * (stretch + 1));
        let near_ground = ground_counts && i32(peak.x) * stretches > lowest;
        let near_stopper = i32(peak.x) >= job.closing_ground
            || ((peak.z & job.blocked_by) != 0u && i32(peak.y) * stretches > lowest);
        if near_ground && (ground_stops(d.x, d.y, x, y, rise, crossings(d.x, stretch, stretches))
            || ground_stops(d.y, d.x, y, x, rise, crossings(d.y, stretch, stretches))) {
            return false;
        }
        if !near_ground && !near_stopper {
            continue;
        }

        let range = crossings(n, stretch, stretches);
        var u = job.cell + range.x * y + (range.x * d.x / n) * (x - y);
        var r = range.x * d.x % n;
        for (var k = range.x; k <= range.y; k++) {
            let v = select(u + x - y, u, r == 0);
            let line = job.eye * n + rise * k;
            let heights = vec2(ground(u), ground(v));
            let stops_u = near_stopper && is_stopper(u, heights.x, n, line);
            let stops_v = near_stopper && is_stopper(v, heights.y, n, line);
            corner_u = corner_u || (2 * r == n && stops_u);
            corner_v = corner_v || (2 * r == n && stops_v);
            if (ground_counts && (stops_u || heights.x * n > line) && (stops_v || heights.y * n > line))
                || (2 * r < n && stops_u) || (2 * r > n && stops_v) || (corner_u && corner_v) {
                return false;
            }
            r += d.x;
            u += select(y, x, r >= n);
            r -= select(0, n, r >= n);
        }
    }
    return true;
}

fn is_covered(offset: vec2<i32>) -> bool {
    let distance_squared = u32(dot(offset, offset));
    let inside_left = dot(job.cone_left, offset.yx) >= 0;
    let inside_right = dot(job.cone_right, offset.yx) <= 0;
    let in_cone = job.cone_kind == 0u || select(inside_left && inside_right, inside_left || inside_right, job.cone_kind == 2u);
    return distance_squared <= job.radius_squared && (in_cone || distance_squared <= job.near_squared);
}

fn is_revealed(cell: vec2<i32>) -> bool {
    let toward = sign(job.cell - cell);
    var lines = 1;
    if obstacle(cell).x == SOLID {
        let id = obstacle_id(cell);
        let continues_wall = obstacle_id(cell + vec2(toward.x, 0)) == id || obstacle_id(cell + vec2(0, toward.y)) == id;
        lines = select(3, 4, continues_wall);
    }
    // The cell's own line, then those of the neighbours that may light it.
    for (var index = 0; index < lines; index++) {
        let end = cell + toward * vec2(index & 1, index >> 1u);
        if all(end == job.cell) || ((index == 0 || obstacle(end).x != SOLID) && line_is_clear(end)) {
            return true;
        }
    }
    return false;
}

fn job_of_tile(tile: u32) -> u32 {
    var low = 0u;
    var high = arrayLength(&jobs);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if jobs[middle].first_tile <= tile {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// A workgroup is a tile of 8 x 8 cells, aligned to the map's columns so that each of its rows is one byte of a word.
@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) local: vec3<u32>) {
    let tile = dispatch.x + group.x;
    job = jobs[job_of_tile(tile)];
    let first_column = job.window_min.x / 8;
    let columns = (job.window_max.x + 7) / 8 - first_column;
    let own_tile = i32(tile - job.first_tile);
    let cell = vec2(8 * (first_column + own_tile % columns), job.window_min.y + 8 * (own_tile / columns)) + vec2<i32>(local.xy);

    if all(cell >= job.window_min) && all(cell < job.window_max) && is_covered(cell - job.cell) && is_revealed(cell) {
        atomicOr(&tile_rows[local.y], 1u << (u32(cell.x) % 32u));
    }
    workgroupBarrier();
    let bits = atomicLoad(&tile_rows[local.y]);
    if local.x == 0u && bits != 0u {
        let row = job.first_word + u32(cell.y - job.window_min.y) * job.words_per_row;
        atomicOr(&arena[row + u32(cell.x) / 32u - first_column_word(job)], bits);
    }
}
