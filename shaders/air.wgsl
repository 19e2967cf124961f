// What lies between the surfaces and the eye. These values may change on every frame without the scene being redrawn.

struct Air {
    fog_color: vec3<f32>,
    fog_opacity: f32,
    explored_tint: vec3<f32>,
    explored_saturation: f32,
    distance_color: vec3<f32>,
    // 0 off, 1 linear, 2 exp, 3 exp2.
    distance_mode: u32,
    // Start, end and density, in world units.
    distance_range: vec3<f32>,
    is_radial: f32,
    outline_color: vec3<f32>,
    outline_pixels: f32,
    background: vec3<f32>,
    grid_opacity: f32,
    // Repeats for each cell, then how far the noise has drifted.
    noise_tiling: vec3<f32>,
    noise_strength: f32,
    edge: vec2<f32>,
    multiplies: f32,
    // Map cells for each fog cell.
    fog_scale: f32,
    // Corner and size, in cells.
    overlay_rect: vec4<f32>,
    // 0 the picture, 1 the picture without fog, 2 the softened fog alone, and from 3 one raw channel of the fog.
    shows: u32,
    // The share of the unfogged picture that shows through the fog.
    see_through: f32,
    padding_b: vec2<u32>,
}

@group(0) @binding(1) var<uniform> air: Air;

fn with_distance_fog(color: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let from_eye = position - frame.eye;
    let z = max(select(dot(from_eye, frame.forward), length(from_eye), air.is_radial > 0.0), 0.0) * frame.cell_size;
    let thickness = air.distance_range.z * z;
    var clear = 1.0;
    switch air.distance_mode {
        case 1u: { clear = (air.distance_range.y - z) / max(air.distance_range.y - air.distance_range.x, 1e-6); }
        case 2u: { clear = exp(-thickness); }
        case 3u: { clear = exp(-thickness * thickness); }
        default: {}
    }
    return mix(air.distance_color, color, saturate(clear));
}
