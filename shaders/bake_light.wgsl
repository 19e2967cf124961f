// Bakes what changes only with the map or the sun: the ground's normal, its shadows and how much sky it sees.

// x: texels for each cell. y: the longest shadow, in cells. z: the steps along a shadow.
@group(0) @binding(4) var<uniform> bake: vec4<f32>;

fn top_at(point: vec2<f32>) -> f32 {
    let cell = vec2<i32>(floor(point));
    return cell_ground(cell) + obstacle_height(cell);
}

// Bilinear, so that a shadow's edge does not show the cells' steps, and steep enough for a thin wall to keep its height.
fn rounded_obstacle_height(point: vec2<f32>) -> f32 {
    let cell = vec2<i32>(floor(point - 0.5));
    let part = smoothstep(vec2(0.15), vec2(0.85), fract(point - 0.5));
    let north = mix(obstacle_height(cell), obstacle_height(cell + vec2(1, 0)), part.x);
    let south = mix(obstacle_height(cell + vec2(0, 1)), obstacle_height(cell + vec2(1, 1)), part.x);
    return mix(north, south, part.y);
}

@fragment
fn main(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let point = at.xy / bake.x;
    let east = ground_at(point + vec2(0.75, 0.0)) - ground_at(point - vec2(0.75, 0.0));
    let south = ground_at(point + vec2(0.0, 0.75)) - ground_at(point - vec2(0.0, 0.75));
    let normal = normalize(vec3(-east, 1.5, -south));
    let height = ground_at(point);
    // Seen from afar, an obstacle is the ground's own surface, and must not lie in its own shadow.
    let eye = height + obstacle_height(vec2<i32>(point));

    var sunlit = 1.0;
    let run = max(length(frame.to_sun.xz), 1e-4);
    for (var step = 1.0; step <= bake.z; step += 1.0) {
        let distance = 0.3 + bake.y * pow(step / bake.z, 1.5);
        let there = point + frame.to_sun.xz / run * distance;
        let top = ground_at(there) + rounded_obstacle_height(there);
        let clearance = (eye + distance * frame.to_sun.y / run - top) / distance;
        sunlit = min(sunlit, smoothstep(-0.22, 0.12, clearance));
    }

    var covered = 0.0;
    let samples = min(bake.z, 12.0);
    for (var index = 0.0; index < samples; index += 1.0) {
        let offset = vec2(cos(index * 2.4), sin(index * 2.4)) * (0.5 + index * 0.18);
        let above_slope = top_at(point + offset) - eye + dot(normal.xz, offset) / max(normal.y, 0.5);
        covered += saturate((above_slope - 0.25) / length(offset) * 0.5) / samples;
    }
    // 127 stands for zero, so that level ground is exactly level.
    return vec4((normal.xz + 1.0) * 127.0 / 255.0, sunlit, 1.0 - covered);
}
