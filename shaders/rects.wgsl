// Covers rectangles of a target, one for each instance, given by their corners in clip space.

@vertex
fn rect_vertex(@builtin(vertex_index) index: u32, @location(0) rect: vec4<f32>) -> @builtin(position) vec4<f32> {
    return vec4(mix(rect.xy, rect.zw, vec2(f32(index & 1u), f32(index >> 1u))), 0.0, 1.0);
}
