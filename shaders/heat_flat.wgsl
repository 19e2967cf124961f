// The heat map, laid over whatever each pixel shows.

@group(0) @binding(3) var scene_depth: texture_2d<f32>;

@fragment
fn main(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let depth = textureLoad(scene_depth, vec2<i32>(at.xy), 0).x;
    if depth == 0.0 {
        discard;
    }
    let position = position_in(vec2<f32>(textureDimensions(scene_depth)), at.xy, depth);
    return heat_color(heat_at(position.xz), 1.0);
}
