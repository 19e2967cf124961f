// Adds masks from the arena to the map-wide bits that the fog is drawn from. One workgroup for each mask.

@group(0) @binding(0) var<storage, read> jobs: array<Job>;
@group(0) @binding(1) var<storage, read> arena: array<u32>;
// x: the words in a row of the map.
@group(0) @binding(2) var<uniform> map: vec4<u32>;
@group(0) @binding(3) var<storage, read_write> visible: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = jobs[group.x];
    let words = job.words_per_row * u32(job.window_max.y - job.window_min.y);
    for (var word = lane; word < words; word += 64u) {
        let bits = arena[job.first_word + word];
        if bits != 0u {
            let row = u32(job.window_min.y) + word / job.words_per_row;
            atomicOr(&visible[row * map.x + first_column_word(job) + word % job.words_per_row], bits);
        }
    }
}
