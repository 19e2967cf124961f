// The fog of war as a post-process: each pixel finds its place on the map from its depth.

@group(0) @binding(2) var scene_color: texture_2d<f32>;
@group(0) @binding(3) var scene_normal: texture_2d<f32>;
@group(0) @binding(4) var scene_depth: texture_2d<f32>;
// Visible, explored and solid.
@group(0) @binding(5) var softened: texture_2d<f32>;
@group(0) @binding(6) var raw_cells: texture_2d<u32>;
@group(0) @binding(7) var noise: texture_2d<f32>;
@group(0) @binding(8) var overlay: texture_2d<f32>;
@group(0) @binding(9) var repeating: sampler;

fn position_at(pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    return position_in(vec2<f32>(textureDimensions(scene_depth)), pixel, depth);
}

fn fog_cell(cell: vec2<i32>) -> vec2<i32> {
    return clamp(cell, vec2(0), vec2<i32>(textureDimensions(softened)) - 1);
}

// Bilinear, but walls and open ground take nothing from each other, nor ground from beyond the corner of a wall.
fn softened_at(point: vec2<f32>) -> vec2<f32> {
    let cell = vec2<i32>(floor(point));
    let from_centre = fract(point) - 0.5;
    let toward = select(vec2(-1), vec2(1), from_centre > vec2(0.0));
    let own = textureLoad(softened, fog_cell(cell), 0);
    let across = textureLoad(softened, fog_cell(cell + vec2(toward.x, 0)), 0);
    let along = textureLoad(softened, fog_cell(cell + vec2(0, toward.y)), 0);
    let beyond = textureLoad(softened, fog_cell(cell + toward), 0);
    let open = 1.0 - vec3(across.z, along.z, max(beyond.z, across.z * along.z));
    let alike = select(open, vec3(across.z, along.z, beyond.z), own.z > 0.0);
    let part = abs(from_centre);
    let weights = vec3(part.x * (1.0 - part.y), part.y * (1.0 - part.x), part.x * part.y) * alike;
    let own_weight = (1.0 - part.x) * (1.0 - part.y);
    let sum = own.xy * own_weight + across.xy * weights.x + along.xy * weights.y + beyond.xy * weights.z;
    return sum / (own_weight + weights.x + weights.y + weights.z);
}

fn past_edge(light: vec2<f32>) -> vec2<f32> {
    return smoothstep(vec2(air.edge.x), vec2(max(air.edge.y, air.edge.x + 1e-4)), light);
}

fn fogged(color: vec3<f32>, point: vec2<f32>, position: vec3<f32>) -> vec3<f32> {
    var light = softened_at(point / air.fog_scale);
    var billow = 0.0;
    if air.noise_strength > 0.0 {
        let at = (position.xz + frame.corner) * air.noise_tiling.x;
        let slow = textureSampleLevel(noise, repeating, at - air.noise_tiling.yz, 0.0).x;
        let fast = textureSampleLevel(noise, repeating, (at - 1.5 * air.noise_tiling.yz) * 2.0, 0.0).y;
        billow = (slow * 1.4 + fast * 0.6 - 1.0) * air.noise_strength;
        // 0 and 1 stay as they are, so the ripple moves the edge and nothing else.
        light = saturate(light + 2.0 * billow * light * (1.0 - light));
    }
    let known = past_edge(light);
    let luma = dot(color, vec3(0.2126, 0.7152, 0.0722));
    // The same billows must show in a dark fog and in a pale one.
    let paleness = dot(air.fog_color, vec3(0.333));
    let fog = air.fog_color * exp2(billow * mix(3.0, 0.0, sqrt(saturate(paleness * 1.3))));
    let explored = mix(vec3(luma), color, air.explored_saturation) * air.explored_tint * (1.0 + 0.4 * billow);
    let unexplored = mix(color, mix(fog, fog * color, air.multiplies), air.fog_opacity);
    return mix(mix(unexplored, explored, known.y), color, known.x);
}

// 1 where a further neighbour lies well off this pixel's plane, or faces another way.
fn outline(pixel: vec2<f32>, position: vec3<f32>, normal: vec3<f32>, depth: f32) -> f32 {
    let reach = ceil(air.outline_pixels);
    let pixel_size = distance(position_at(pixel + vec2(reach, 0.0), depth), position);
    var found = 0.0;
    for (var side = 0; side < 4; side++) {
        let offset = select(vec2(reach, 0.0), vec2(0.0, reach), side >= 2) * f32(side % 2 * 2 - 1);
        let there = clamp(pixel + offset, vec2(0.5), vec2<f32>(textureDimensions(scene_depth)) - 0.5);
        let other_depth = textureLoad(scene_depth, vec2<i32>(there), 0).x;
        let drop = dot(position - position_at(there, max(other_depth, 1e-9)), normal);
        let fold = dot(normal, textureLoad(scene_normal, vec2<i32>(there), 0).xyz * 2.0 - 1.0);
        let edge = max(smoothstep(0.7, 1.3, drop / max(pixel_size, 0.1)), falling(0.45, 0.6, fold));
        found = max(found, f32(other_depth < depth) * edge);
    }
    return found * air.outline_pixels / reach;
}

fn grid_line(point: vec2<f32>, per_pixel: vec2<f32>, spacing: f32) -> f32 {
    let pixels_away = abs(fract(point / spacing + 0.5) - 0.5) * spacing / per_pixel;
    let lines = saturate(1.0 - pixels_away) * smoothstep(vec2(4.0), vec2(12.0), spacing / per_pixel);
    return max(lines.x, lines.y);
}

@fragment
fn main(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    if air.shows >= 2u {
        let point = at.xy / vec2<f32>(textureDimensions(scene_depth)) * frame.map_size / air.fog_scale;
        let raw = unpack4x8unorm(textureLoad(raw_cells, fog_cell(vec2<i32>(point)), 0).x);
        return vec4(vec3(select(raw[(air.shows - 3u) & 3u], past_edge(softened_at(point)).x, air.shows == 2u)), 1.0);
    }
    let pixel = vec2<i32>(at.xy);
    let depth = textureLoad(scene_depth, pixel, 0).x;
    let position = position_at(at.xy, max(depth, 1e-9));
    let per_pixel = max(fwidth(position.xz), vec2(1e-6));
    if depth == 0.0 {
        return vec4(air.background, 1.0);
    }
    let surface = textureLoad(scene_normal, pixel, 0);
    let normal = surface.xyz * 2.0 - 1.0;
    var color = textureLoad(scene_color, pixel, 0).rgb;
    if air.outline_pixels > 0.0 {
        color = mix(color, air.outline_color, outline(at.xy, position, normal, depth));
    }
    color = with_distance_fog(color, position);
    let point = position.xz + normal.xz * 0.5 * surface.w;
    if air.shows == 0u {
        color = mix(fogged(color, point, position), color, air.see_through);
    }
    color = gamma_from_linear(color);

    let in_overlay = (point - air.overlay_rect.xy) / air.overlay_rect.zw;
    if all(in_overlay >= vec2(0.0)) && all(in_overlay < vec2(1.0)) {
        let paint = textureLoad(overlay, vec2<i32>(in_overlay * vec2<f32>(textureDimensions(overlay))), 0);
        color = mix(color, paint.rgb, paint.a);
    }
    if air.grid_opacity > 0.0 {
        let anchored = position.xz + frame.corner;
        let lines = max(0.5 * grid_line(anchored, per_pixel, 1.0), max(grid_line(anchored, per_pixel, 8.0), grid_line(anchored, per_pixel, 64.0)));
        color = mix(color, vec3(1.0), lines * air.grid_opacity * (1.0 - surface.w));
    }
    return vec4(color, 1.0);
}
