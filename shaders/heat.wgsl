// The heat map's values and colours.

struct HeatLook {
    colors: array<vec4<f32>, 5>,
    samples_per_cell: f32,
    // The heat that gets the last colour.
    hottest: f32,
    opacity: f32,
    // Of the relief at that heat, in cells.
    height: f32,
}

@group(0) @binding(1) var<uniform> heat: HeatLook;
@group(0) @binding(2) var samples: texture_2d<f32>;

fn heat_sample(at: vec2<i32>) -> f32 {
    return textureLoad(samples, clamp(at, vec2(0), vec2<i32>(textureDimensions(samples)) - 1), 0).x;
}

// As a share of the hottest. Not every adapter filters 32-bit floats.
fn heat_at(point: vec2<f32>) -> f32 {
    let among = point * heat.samples_per_cell - 0.5;
    let first = vec2<i32>(floor(among));
    let part = fract(among);
    let north = mix(heat_sample(first), heat_sample(first + vec2(1, 0)), part.x);
    let south = mix(heat_sample(first + vec2(0, 1)), heat_sample(first + vec2(1, 1)), part.x);
    return mix(north, south, part.y) / heat.hottest;
}

// Cold ground stays as it is.
fn heat_color(share: f32, light: f32) -> vec4<f32> {
    var color = heat.colors[0].rgb;
    for (var index = 1; index < 5; index++) {
        color = mix(color, heat.colors[index].rgb, smoothstep(0.0, 1.0, share * 5.0 - f32(index)));
    }
    return vec4(gamma_from_linear(color * light), heat.opacity * smoothstep(0.0, 0.2, share));
}
