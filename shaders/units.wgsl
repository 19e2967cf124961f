// Units, drawn after the fog: the runtime has already decided which of them show.

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) color: vec3<f32>,
}

@vertex
fn vertex(
    @location(0) shape: vec3<f32>,
    @location(1) normal: vec4<f32>,
    // Alpha is the share of the team's colour.
    @location(2) paint: vec4<u32>,
    // w: the facing, in radians.
    @location(3) place: vec4<f32>,
    @location(4) size: vec2<f32>,
    // Alpha is 1 for a unit that is only remembered.
    @location(5) own: vec4<f32>,
) -> Varying {
    let turn = mat3x3(vec3(cos(place.w), 0.0, sin(place.w)), vec3(0.0, 1.0, 0.0), vec3(-sin(place.w), 0.0, cos(place.w)));
    let position = place.xyz + turn * (shape * size.xyx);
    let bright = linear_from_gamma(own.rgb);
    let team = mix(bright, 0.04 + 0.2 * bright, own.a);
    let color = mix(linear_from_gamma(vec3<f32>(paint.rgb) / 255.0), team, f32(paint.a) / 255.0);
    return Varying(clip_position(position), position, turn * normal.xyz, color);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    let color = mix(lit(in.color, normalize(in.normal), 1.0, 1.0), in.color, 0.2);
    return vec4(gamma_from_linear(with_distance_fog(color, in.position)), 1.0);
}
