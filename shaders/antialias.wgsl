// Smooths stair-steps by blending each high-contrast pixel along the edge that runs through it.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var clamped: sampler;

fn color_at(pixel: vec2<f32>) -> vec3<f32> {
    return textureSampleLevel(picture, clamped, pixel / vec2<f32>(textureDimensions(picture)), 0.0).rgb;
}

fn luma(color: vec3<f32>) -> f32 {
    return dot(color, vec3(0.3, 0.6, 0.1));
}

@fragment
fn main(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let own = textureLoad(picture, vec2<i32>(at.xy), 0).rgb;
    let corners = vec4(
        luma(color_at(at.xy + vec2(-0.5, -0.5))),
        luma(color_at(at.xy + vec2(0.5, -0.5))),
        luma(color_at(at.xy + vec2(-0.5, 0.5))),
        luma(color_at(at.xy + vec2(0.5, 0.5))),
    );
    let gradient = vec2(dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)), dot(corners, vec4(-1.0, -1.0, 1.0, 1.0)));
    if length(gradient) < 0.07 {
        return vec4(own, 1.0);
    }
    // The nearer an edge is to an axis, the longer its steps are, and the further the blend reaches.
    let along = normalize(vec2(-gradient.y, gradient.x));
    let reach = along * clamp(0.5 / max(min(abs(along.x), abs(along.y)), 1e-3), 0.8, 2.0);
    let blend = color_at(at.xy + reach) + color_at(at.xy - reach) + color_at(at.xy + reach / 3.0) + color_at(at.xy - reach / 3.0);
    return vec4(blend / 4.0, 1.0);
}
