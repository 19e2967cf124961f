// Walls, trees and brush.

@group(0) @binding(1) var ground_picture: texture_2d<f32>;
@group(0) @binding(2) var clamped: sampler;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // w: how much sky it sees.
    @location(1) normal: vec4<f32>,
    @location(2) color: vec3<f32>,
    @location(3) @interpolate(flat) flags: u32,
}

// The low four flags mark the edges of a block's top that drop away: west, east, north, south.
const BORDER_FACE = 16u;

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) normal: vec4<f32>, @location(2) paint: vec4<u32>) -> Varying {
    return Varying(clip_position(position), position, normal, linear_from_gamma(vec3<f32>(paint.rgb) / 255.0), paint.a);
}

@fragment
fn fragment(in: Varying) -> Surface {
    // A bevel on the edges of a block's top makes it read as raised from straight above.
    let within = fract(in.position.xz);
    let width = min(max(0.16, 1.1 * fwidth(in.position.x)), 0.4);
    let drops = vec4<f32>((vec4(in.flags) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
    let bevel = drops * step(vec4(within.x, 1.0 - within.x, within.y, 1.0 - within.y), vec4(width));
    let facing = normalize(in.normal.xyz);
    let normal = normalize(facing + 1.6 * vec3(bevel.y - bevel.x, 0.0, bevel.w - bevel.z));
    // The level's art shows through the flat tops, so that a house still looks like one. Their edges stay plain.
    let art = art_at(ground_picture, clamped, in.position.xz);
    let albedo = mix(in.color, art.rgb, 0.8 * art.a * step(0.99, normal.y));
    let color = lit(snowed(albedo, normal), normal, 1.0, in.normal.w);
    return Surface(vec4(color, 1.0), vec4(facing * 0.5 + 0.5, f32((in.flags & BORDER_FACE) != 0u)));
}
