// The ground and what stands on it, read from the grids. Heights are in cells.

@group(0) @binding(1) var ground_grid: texture_2d<u32>;
@group(0) @binding(2) var obstacle_grid: texture_2d<u32>;
// By material id: x is the height at which it is drawn.
@group(0) @binding(3) var<uniform> drawn: array<vec4<f32>, 256>;

fn nearest_cell(cell: vec2<i32>) -> vec2<i32> {
    return clamp(cell, vec2(0), vec2<i32>(frame.map_size) - 1);
}

fn cell_ground(cell: vec2<i32>) -> f32 {
    return f32(textureLoad(ground_grid, nearest_cell(cell), 0).x) * frame.cells_per_step;
}

fn obstacle_height(cell: vec2<i32>) -> f32 {
    return drawn[textureLoad(obstacle_grid, nearest_cell(cell), 0).x].x;
}

// Straight from centre to centre, as the sight rule has it.
fn ground_at(point: vec2<f32>) -> f32 {
    let cell = vec2<i32>(floor(point - 0.5));
    let part = fract(point - 0.5);
    let north = mix(cell_ground(cell), cell_ground(cell + vec2(1, 0)), part.x);
    let south = mix(cell_ground(cell + vec2(0, 1)), cell_ground(cell + vec2(1, 1)), part.x);
    return mix(north, south, part.y);
}
