// What the sight and merge passes share.

struct Job {
    cell: vec2<i32>,
    window_min: vec2<i32>,
    window_max: vec2<i32>,
    cone_left: vec2<i32>,
    cone_right: vec2<i32>,
    // 0 all round, 1 inside both edges, 2 inside either.
    cone_kind: u32,
    radius_squared: u32,
    near_squared: u32,
    // Height steps from the map's floor.
    eye: i32,
    target_height: i32,
    blocked_by: u32,
    // Ground this high is closed by its level.
    closing_ground: i32,
    own_patch: u32,
    // Where the mask starts in the arena, and how long its rows are.
    first_word: u32,
    words_per_row: u32,
    // The number of tiles that the jobs before this one have.
    first_tile: u32,
    is_level: u32,
}

// Rows start on a multiple of 64 columns, as the runtime's masks do.
fn first_column_word(job: Job) -> u32 {
    return u32(job.window_min.x) / 64u * 2u;
}
