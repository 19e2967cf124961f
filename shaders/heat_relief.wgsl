// The heat map as a mesh that heat lifts. Colour and shading come from the samples, so a coarse mesh keeps them.

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) point: vec2<f32>,
}

// Clear of the ground, so that the two do not fight.
const LEAST_LIFT = 0.1;

// A point of the ground, and the heat there when it was last refreshed.
@vertex
fn vertex(@location(0) ground: vec4<f32>) -> Varying {
    let lift = LEAST_LIFT + ground.w / heat.hottest * heat.height;
    return Varying(clip_position(ground.xyz + vec3(0.0, lift, 0.0)), ground.xz);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    let reach = vec2(1.0 / heat.samples_per_cell, 0.0);
    let falls = vec2(
        heat_at(in.point - reach) - heat_at(in.point + reach),
        heat_at(in.point - reach.yx) - heat_at(in.point + reach.yx),
    ) * heat.height;
    let normal = normalize(vec3(falls.x, 2.0 * reach.x, falls.y));
    let share = heat_at(in.point);
    // Lines of equal heat show the shape where the light alone does not.
    let pixels_from_line = abs(fract(10.0 * share + 0.5) - 0.5) / max(10.0 * fwidth(share), 1e-6);
    let line = 1.0 - 0.45 * saturate(1.0 - pixels_from_line) * step(0.05, share);
    return heat_color(share, line * (0.15 + saturate(dot(normal, frame.to_sun))));
}
