// The ground: square patches of one mesh, each at its own scale, with a skirt that hides the seams between scales.

@group(0) @binding(4) var baked_light: texture_2d<f32>;
// Each cell's obstacle colour, premultiplied by whether it has one.
@group(0) @binding(5) var cover: texture_2d<f32>;
@group(0) @binding(6) var noise: texture_2d<f32>;
@group(0) @binding(7) var albedo_map: texture_2d<f32>;
@group(0) @binding(8) var normal_map: texture_2d<f32>;
@group(0) @binding(9) var reference: texture_2d<f32>;
@group(0) @binding(10) var clamped: sampler;
@group(0) @binding(11) var repeating: sampler;
@group(0) @binding(12) var ground_picture: texture_2d<f32>;

const QUADS = 32;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // Above 0 on the sides of the map.
    @location(1) side: f32,
    @location(2) @interpolate(flat) has_props: f32,
}

// `node` is the patch's corner, its cells for each quad, and whether its obstacles are drawn as shapes of their own.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) node: vec4<f32>) -> Varying {
    let with_skirt = vec2(i32(index) % (QUADS + 3), i32(index) / (QUADS + 3)) - 1;
    let place = clamp(with_skirt, vec2(0), vec2(QUADS));
    // Vertices lie on cell centres, except those that close the mesh at the map's border.
    let unclamped = node.xy + vec2<f32>(place) * node.z - 0.5;
    let point = clamp(unclamped, vec2(0.0), frame.map_size);
    var height = ground_at(point) + (1.0 - node.w) * obstacle_height(vec2<i32>(point));
    var side = 0.0;
    if any(place != with_skirt) {
        height = frame.floor_height;
        side = f32(any((point != unclamped) & (place != with_skirt)));
    }
    let position = vec3(point.x, height, point.y);
    return Varying(clip_position(position), position, side, node.w);
}

fn built_in_albedo(world: vec2<f32>, height: f32, normal: vec3<f32>) -> vec3<f32> {
    let broad = textureSample(noise, repeating, world / 83.0).xy - 0.5;
    // From afar the fine layer would show its repeats.
    let fine = (textureSample(noise, repeating, world / 7.0).xyz - 0.5) * falling(0.2, 0.7, fwidth(world.x));
    let altitude = (height - frame.relief.x) / (frame.relief.y - frame.relief.x) + broad.x * 0.55 * frame.variation;
    let meadow = mix(frame.low_color, frame.high_color, saturate(altitude));
    let strata = 1.0 + 0.16 * frame.variation * sin(height * frame.cell_size * 5.0 + broad.y * 14.0);
    let rock = falling(0.77, 0.84, normal.y + (fine.x * 0.35 + fine.z * 0.15) * frame.variation);
    return mix(meadow, frame.cliff_color * strata, rock) * (1.0 + (broad.y * 0.5 + fine.y * 0.35 + fine.z * 0.75) * frame.variation);
}

fn bumped(normal: vec3<f32>, bump: vec3<f32>) -> vec3<f32> {
    let east = normalize(vec3(normal.y, -normal.x, 0.0));
    return normalize((east * bump.x + cross(normal, east) * bump.y) * frame.bump_scale + normal * bump.z);
}

fn contour(point: vec2<f32>) -> f32 {
    let level = ground_at(point) / frame.contour_spacing + 0.37;
    let per_pixel = fwidth(level);
    let pixels_away = abs(fract(level + 0.5) - 0.5) / max(per_pixel, 1e-6);
    return saturate(1.2 - pixels_away) * saturate(1.5 - 3.0 * per_pixel);
}

@fragment
fn fragment(in: Varying) -> Surface {
    let uv = in.position.xz / frame.map_size;
    let anchored = in.position.xz + frame.corner;
    let light = textureSample(baked_light, clamped, uv);
    let slope = light.xy * 255.0 / 127.0 - 1.0;
    let smooth_normal = normalize(vec3(slope.x, sqrt(max(1.0 - dot(slope, slope), 1e-4)), slope.y));

    var albedo: vec3<f32>;
    if frame.has_albedo > 0.0 {
        albedo = textureSample(albedo_map, repeating, anchored * frame.albedo_tiling.x + frame.albedo_tiling.yz).rgb;
    } else {
        albedo = built_in_albedo(anchored * frame.cell_size, in.position.y, smooth_normal);
    }
    let bump = textureSample(normal_map, repeating, anchored * frame.normal_tiling.x + frame.normal_tiling.yz).xyz * 2.0 - 1.0;
    let art = art_at(ground_picture, clamped, in.position.xz);
    albedo = mix(albedo, art.rgb, art.a);
    var normal = normalize(mix(bumped(smooth_normal, bump), smooth_normal, art.a));
    albedo = snowed(albedo * frame.tint, normal);

    let held = textureSample(cover, clamped, uv);
    let edge = max(fwidth(held.a), 0.02);
    let covered = smoothstep(0.45 - edge, 0.45 + edge, held.a);
    let rim = 1.0 + 0.5 * falling(0.45, 0.95, held.a) * in.has_props;
    albedo = mix(albedo, held.rgb / max(held.a, 1e-3) * rim, covered);
    normal = normalize(mix(normal, smooth_normal, covered * 0.6));

    // Art has its own shadows.
    var color = lit(albedo, normal, mix(light.z, 1.0, 0.85 * art.a), light.w);
    let hillshade = vec3(pow(saturate(dot(smooth_normal, vec3(-0.5, 0.707, -0.5))), 3.0));
    color = mix(color, hillshade, frame.hillshade * (1.0 - covered));
    color = mix(color, vec3(0.18), frame.plain_ground * (1.0 - covered));
    if frame.contour_spacing > 0.0 {
        color *= 1.0 - 0.6 * contour(in.position.xz);
    }
    if frame.reference_opacity > 0.0 {
        let at = (in.position.xz - frame.reference_rect.xy) / frame.reference_rect.zw;
        let picture = textureSample(reference, clamped, at);
        let share = picture.a * frame.reference_opacity * f32(all(at == saturate(at))) * (1.0 - covered);
        // In linear light, white paper would drown the ground at any opacity.
        color = linear_from_gamma(mix(gamma_from_linear(color), gamma_from_linear(picture.rgb), share));
    }
    if in.side > 0.0 {
        color = lit(frame.cliff_color * mix(0.5, 0.15, in.side), vec3(0.0, 1.0, 0.0), 1.0, 1.0);
    }
    return Surface(vec4(color, 1.0), vec4(smooth_normal * 0.5 + 0.5, 0.0));
}
