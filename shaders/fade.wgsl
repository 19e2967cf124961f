// Moves each fog cell's shown values toward its bits. A cell holds four bytes: visible as shown, explored as shown,
// solid, and visible now.

// x: the words in a row of bits. y: how far a value may move, out of 255.
@group(0) @binding(0) var<uniform> fade: vec4<u32>;
// The corners of the tiles, of 64 x 64 cells, that are changing.
@group(0) @binding(1) var<storage, read> tiles: array<vec2<i32>>;
@group(0) @binding(2) var<storage, read> visible: array<u32>;
@group(0) @binding(3) var<storage, read> explored: array<u32>;
@group(0) @binding(4) var<storage, read> solid: array<u32>;
@group(0) @binding(5) var cells: texture_storage_2d<r32uint, read_write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let cell = vec2<u32>(tiles[id.z]) + id.xy;
    if any(cell >= textureDimensions(cells)) {
        return;
    }
    let word = cell.y * fade.x + cell.x / 32u;
    // The GPU's masks are here before the runtime has counted them as explored.
    let words = vec3(visible[word], visible[word] | explored[word], solid[word]);
    let now = vec3<f32>((words >> vec3(cell.x % 32u)) & vec3(1u));
    let shown = unpack4x8unorm(textureLoad(cells, cell).x).xy;
    let reach = f32(fade.y) / 255.0;
    let next = clamp(now.xy, shown - reach, shown + reach);
    textureStore(cells, cell, vec4(pack4x8unorm(vec4(next, now.z, now.x))));
}
