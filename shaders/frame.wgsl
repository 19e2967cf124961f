// What every pass of a picture knows. Positions are in local cells: x east, y up, z south. Colours are linear.

struct Frame {
    // Both matrices take positions relative to `origin`, which keeps them precise far from the map's corner.
    clip_from_near: mat4x4<f32>,
    near_from_clip: mat4x4<f32>,
    origin: vec3<f32>,
    cell_size: f32,
    eye: vec3<f32>,
    cells_per_step: f32,
    forward: vec3<f32>,
    floor_height: f32,
    map_size: vec2<f32>,
    // The heights between which the ground's colour runs from low to high.
    relief: vec2<f32>,
    // From the map's fixed anchor, so that textures stay put when the map is widened.
    corner: vec2<f32>,
    contour_spacing: f32,
    hillshade: f32,

    to_sun: vec3<f32>,
    shadows: f32,
    sun_color: vec3<f32>,
    toon_amount: f32,
    ambient_color: vec3<f32>,
    toon_steps: f32,
    tint: vec3<f32>,
    bump_scale: f32,
    low_color: vec3<f32>,
    variation: f32,
    high_color: vec3<f32>,
    has_albedo: f32,
    cliff_color: vec3<f32>,
    reference_opacity: f32,
    // Repeats for each cell, then the offset.
    albedo_tiling: vec3<f32>,
    snow_level: f32,
    normal_tiling: vec3<f32>,
    snow_softness: f32,
    snow_color: vec3<f32>,
    plain_ground: f32,
    snow_direction: vec3<f32>,
    padding: f32,
    // Corner and size.
    reference_rect: vec4<f32>,
    picture_rect: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn clip_position(position: vec3<f32>) -> vec4<f32> {
    return frame.clip_from_near * vec4(position - frame.origin, 1.0);
}

// What lies at a depth behind a pixel of a picture of this size.
fn position_in(size: vec2<f32>, pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    let near = frame.near_from_clip * vec4((pixel / size * 2.0 - 1.0) * vec2(1.0, -1.0), depth, 1.0);
    return near.xyz / near.w + frame.origin;
}

// From 1 down to 0. Some drivers leave `smoothstep` with its edges swapped undefined.
fn falling(low: f32, high: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(low, high, value);
}

fn gamma_from_linear(color: vec3<f32>) -> vec3<f32> {
    let safe = max(color, vec3(0.0));
    return select(1.055 * pow(safe, vec3(1.0 / 2.4)) - 0.055, safe * 12.92, safe <= vec3(0.0031308));
}

fn linear_from_gamma(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

// Half-Lambert, in bands for toon shading. `sunlit` and `open_sky` run from 0 in the shade to 1.
fn lit(albedo: vec3<f32>, normal: vec3<f32>, sunlit: f32, open_sky: f32) -> vec3<f32> {
    let diffuse = smoothstep(0.0, 1.0, dot(frame.to_sun, normal) * 0.5 + 0.5);
    let banded = mix(diffuse, floor(diffuse * frame.toon_steps) / frame.toon_steps, frame.toon_amount);
    let shade = mix(vec2(1.0), vec2(sunlit, open_sky), frame.shadows);
    return albedo * shade.y * (frame.sun_color * banded * shade.x + frame.ambient_color);
}

// An imported level's own art at a point, or nothing beyond its edges.
fn art_at(picture: texture_2d<f32>, picture_sampler: sampler, point: vec2<f32>) -> vec4<f32> {
    let uv = (point - frame.picture_rect.xy) / frame.picture_rect.zw;
    return textureSample(picture, picture_sampler, uv) * f32(all(abs(uv - 0.5) <= vec2(0.5001)));
}

fn snowed(albedo: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let past_edge = dot(normal, frame.snow_direction) - mix(1.0, -1.0, frame.snow_level);
    let cover = saturate(past_edge / max(frame.snow_softness, 1e-6));
    return mix(albedo, frame.snow_color, select(0.0, cover, frame.snow_level > 0.0));
}

struct Surface {
    @location(0) color: vec4<f32>,
    // Alpha marks a face that lies on a cell's border.
    @location(1) normal: vec4<f32>,
}
