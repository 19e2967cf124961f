// Blurs visible and explored at the fog's resolution. Light moves only along rows and columns, and only among open
// cells or among solid ones, so it crosses no wall, not even a diagonal one.

// x: the standard deviation. y: the reach. Both in cells.
@group(0) @binding(0) var<uniform> blur: vec4<f32>;
@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var earlier_pass: texture_2d<f32>;

fn state(cell: vec2<i32>) -> vec4<f32> {
    return unpack4x8unorm(textureLoad(cells, cell, 0).x);
}

fn on_map(cell: vec2<i32>) -> bool {
    return all(vec2<u32>(cell) < textureDimensions(cells));
}

fn value(cell: vec2<i32>, is_first_pass: bool) -> vec2<f32> {
    if is_first_pass {
        return state(cell).xy;
    }
    return textureLoad(earlier_pass, cell, 0).xy;
}

// A walk that meets a wall or the border stays where it is, so neither darkens what lies beside it.
fn blurred(centre: vec2<i32>, along: vec2<i32>, is_first_pass: bool) -> vec4<f32> {
    let is_solid = state(centre).z;
    var ahead = centre;
    var behind = centre;
    var sum = value(centre, is_first_pass);
    var weights = 1.0;
    for (var distance = 1.0; distance <= blur.y; distance += 1.0) {
        if on_map(ahead + along) && state(ahead + along).z == is_solid {
            ahead += along;
        }
        if on_map(behind - along) && state(behind - along).z == is_solid {
            behind -= along;
        }
        let weight = exp(-distance * distance / (2.0 * blur.x * blur.x));
        sum += weight * (value(ahead, is_first_pass) + value(behind, is_first_pass));
        weights += 2.0 * weight;
    }
    return vec4(sum / weights, 0.0, 0.0);
}

@fragment
fn along_rows(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return blurred(vec2<i32>(at.xy), vec2(1, 0), true);
}

@fragment
fn along_columns(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return blurred(vec2<i32>(at.xy), vec2(0, 1), false);
}

// A lit wall is one cell deep, and the blur alone would put it out. It is as bright as the ground before it.
@fragment
fn light_walls(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(at.xy);
    let own = state(cell);
    var light = value(cell, false);
    if own.z > 0.0 && blur.y > 0.0 {
        for (var index = 0; index < 9; index++) {
            let neighbour = cell + vec2(index % 3, index / 3) - 1;
            if on_map(neighbour) && state(neighbour).z == 0.0 {
                light = max(light, min(own.xy, value(neighbour, false)));
            }
        }
    }
    return vec4(light, own.z, 1.0);
}
