// Holds the library to the exports of scripts/engine-fixtures: test DAMAGED.tsv GOOD.fog.json...

#include "fogwright.h"
#include "programs.h"
#include <math.h>
#include <string.h>

static int passed, failed;
static const char *current = "";

#define CHECK(condition) record(condition, #condition, __LINE__)
#define REFUSED(call, words) CHECK(!(call) && strstr(fogwright_error(), words))

static void record(bool holds, const char *what, int line) {
    if (!holds) printf("FAILED: %s, line %d: %s (last error: %s)\n", current, line, what, fogwright_error());
    *(holds ? &passed : &failed) += 1;
}

static bool open_file(const char *path, int32_t budget, FogwrightFog **fog) {
    size_t length;
    char *json = read_file(current = path, &length);
    bool opened = fogwright_open(json, length, budget, fog);
    free(json);
    return opened;
}

// Counts a plane in both of its forms, which must agree.
static uint64_t count_cells(FogwrightFog *fog, uint32_t team, uint32_t plane) {
    FogwrightInfo info;
    CHECK(fogwright_info(fog, &info));
    size_t cells = (size_t)info.fog_columns * info.fog_rows, stride = (info.fog_columns + 7) / 8;
    uint8_t *bytes = calloc(cells, 1), *bits = calloc(stride, info.fog_rows);
    if (!bytes || !bits) abort();
    CHECK(fogwright_copy_bytes(fog, team, plane, bytes, cells));
    CHECK(fogwright_copy_bits(fog, team, plane, bits, stride * info.fog_rows));
    REFUSED(fogwright_copy_bytes(fog, team, plane, bytes, cells - 1), "the buffer has");
    uint64_t count = 0, differing = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        size_t x = cell % info.fog_columns, y = cell / info.fog_columns;
        count += bytes[cell] == 255;
        differing += bytes[cell] != 255 * (bits[y * stride + x / 8] >> x % 8 & 1);
    }
    CHECK(differing == 0);
    free(bytes);
    free(bits);
    return count;
}

static void test_samples(FogwrightFog *fog, uint32_t team, const FogwrightInfo *info) {
    CHECK(info->samples > 10 && fogwright_check_samples(fog));
    for (uint32_t index = 0; index < info->samples; index++) {
        FogwrightSample sample;
        FogwrightRevealer revealer;
        uint64_t id;
        bool visible;
        CHECK(fogwright_sample(fog, index, &sample));
        if (sample.switched_doors) continue;
        CHECK(fogwright_revealer_at(fog, &sample.sight, sample.x, sample.z, sample.facing_degrees, &revealer));
        CHECK(fogwright_add_revealer(fog, team, &revealer, false, &id) && fogwright_tick(fog));
        CHECK(count_cells(fog, team, FOGWRIGHT_VISIBLE) == sample.count);
        CHECK(fogwright_is_visible(fog, team, sample.x, sample.z, &visible) && visible == (sample.count > 0));
        CHECK(fogwright_remove_revealer(fog, id));

        const double *matrix = info->world_to_uv;
        double column = (matrix[0] * sample.x + matrix[12]) * info->columns;
        double row = (matrix[9] * sample.z + matrix[13]) * info->rows;
        CHECK(column > revealer.column && column < revealer.column + 1 && row > revealer.row && row < revealer.row + 1);
    }
}

static void test_hiders_and_obstacles(FogwrightFog *fog, uint32_t team) {
    FogwrightSample at;
    FogwrightRevealer revealer;
    uint64_t scout, spy, wall, area;
    bool seen;
    CHECK(fogwright_sample(fog, 0, &at) && fogwright_revealer_at(fog, &at.sight, at.x, at.z, 0, &revealer));
    CHECK(fogwright_add_revealer(fog, team, &revealer, false, &scout));
    FogwrightHider hider = {.x = at.x, .z = at.z, .height = 1.8, .team = 0, .stealthy = true};
    CHECK(fogwright_add_hider(fog, &hider, &spy) && fogwright_tick(fog));
    CHECK(fogwright_hider_is_seen(fog, spy, team, &seen) && !seen);
    hider.stealthy = false;
    CHECK(fogwright_set_hider(fog, spy, &hider) && fogwright_tick(fog));
    CHECK(fogwright_hider_is_known(fog, spy, team, &seen) && seen);

    FogwrightCell ring[8];
    for (int index = 0; index < 8; index++) {
        int place = index + (index >= 4);
        ring[index] = (FogwrightCell){revealer.column + place % 3 - 1, revealer.row + place / 3 - 1};
    }
    CHECK(fogwright_add_obstacle(fog, ring, 8, 1, &wall) && fogwright_tick(fog));
    CHECK(count_cells(fog, team, FOGWRIGHT_VISIBLE) == 9);
    CHECK(fogwright_remove_obstacle(fog, wall) && fogwright_tick(fog));
    CHECK(count_cells(fog, team, FOGWRIGHT_VISIBLE) == at.count);
    CHECK(fogwright_remove_revealer(fog, scout) && fogwright_add_area(fog, team, ring, 8, &area) && fogwright_tick(fog));
    CHECK(count_cells(fog, team, FOGWRIGHT_VISIBLE) == 8);
    CHECK(fogwright_remove_area(fog, area) && fogwright_remove_hider(fog, spy) && fogwright_tick(fog));
}

static void test_saved_game(FogwrightFog *fog, uint32_t team) {
    uint8_t saved[1 << 14];
    size_t length;
    uint64_t explored = count_cells(fog, team, FOGWRIGHT_EXPLORED), before, after;
    CHECK(fogwright_state_hash(fog, &before) && fogwright_save_explored(fog, team, saved, sizeof saved, &length));
    CHECK(fogwright_reset_explored(fog, team) && count_cells(fog, team, FOGWRIGHT_EXPLORED) < explored);
    CHECK(fogwright_restore_explored(fog, team, saved, length) && fogwright_state_hash(fog, &after) && before == after);
    REFUSED(fogwright_restore_explored(fog, team, saved, length / 2), "damaged");
}

// The planes that fogwright_update_bits keeps are whole copies, as a revealer goes over the map and off its corner.
static void test_updates(FogwrightFog *fog, uint32_t team, const FogwrightInfo *info) {
    size_t length = (size_t)(info->fog_columns + 7) / 8 * info->fog_rows;
    uint8_t *kept = calloc(3, length);
    if (!kept) abort();
    uint8_t *copied = kept + 2 * length;
    FogwrightRevealer revealer = {.radius_squared = 400};
    uint64_t id;
    CHECK(fogwright_add_revealer(fog, team, &revealer, false, &id));
    for (uint32_t step = 0; step <= 8; step++) {
        revealer.column = (int32_t)((info->columns - 1) * step / 7);
        revealer.row = (int32_t)((info->rows - 1) * step / 7);
        CHECK(fogwright_set_revealer(fog, id, &revealer) && fogwright_tick(fog));
        if (step == 4) CHECK(fogwright_reset_explored(fog, team));
        REFUSED(fogwright_update_bits(fog, team, kept, NULL, length), "null");
        CHECK(fogwright_update_bits(fog, team, kept, kept + length, length));
        CHECK(fogwright_copy_bits(fog, team, FOGWRIGHT_VISIBLE, copied, length) && !memcmp(kept, copied, length));
        CHECK(fogwright_copy_bits(fog, team, FOGWRIGHT_EXPLORED, copied, length) && !memcmp(kept + length, copied, length));
    }
    CHECK(fogwright_remove_revealer(fog, id));
    free(kept);
}

static void test_wrong_calls(FogwrightFog *fog) {
    FogwrightSight sight = fogwright_default_sight(1e9);
    FogwrightRevealer revealer;
    uint32_t index;
    uint64_t id;
    REFUSED(fogwright_tick(NULL), "null");
    REFUSED(fogwright_info(fog, NULL), "null");
    REFUSED(fogwright_find_team(fog, NULL, &index), "null");
    REFUSED(fogwright_find_door(fog, "Nowhere", &index), "there is no door");
    REFUSED(fogwright_set_door_closed(fog, 9999, true), "there is no door");
    REFUSED(fogwright_revealer_at(fog, &sight, 0, 0, 0, &revealer), "past the limit");
    sight.radius = 5;
    REFUSED(fogwright_revealer_at(fog, &sight, NAN, 0, 0, &revealer), "not a number");
    FogwrightHider nowhere = {.x = NAN};
    REFUSED(fogwright_add_hider(fog, &nowhere, &id), "not a number");
    FogwrightCell cell;
    CHECK(fogwright_cell_at(fog, NAN, NAN, &cell) && cell.column > 8192 && abs(cell.row) > 8192);
    CHECK(fogwright_revealer_at(fog, &sight, 1e300, -1e300, 0, &revealer));
    REFUSED(fogwright_add_revealer(fog, 99, &revealer, false, &id), "there is no team");
    CHECK(fogwright_add_revealer(fog, 0, &revealer, false, &id) && fogwright_set_revealer(fog, UINT64_MAX, &revealer));
    REFUSED(fogwright_write_terrain(fog, 9000, 0, 1, 1, (uint16_t[]){0}, (uint8_t[]){0}), "is not all on");
    CHECK(fogwright_tick(fog));
}

static void test_good(const char *path) {
    FogwrightFog *fog;
    FogwrightInfo info;
    uint32_t team;
    if (!open_file(path, 0, &fog) || !fogwright_info(fog, &info) || !fogwright_find_team(fog, "Testers", &team)) {
        record(false, "it opens", __LINE__);
        return;
    }
    test_samples(fog, team, &info);
    test_hiders_and_obstacles(fog, team);
    test_saved_game(fog, team);
    test_updates(fog, team, &info);
    test_wrong_calls(fog);
    fogwright_close(fog);
}

static void test_damaged(const char *list) {
    size_t length;
    char *lines = read_file(list, &length);
    for (const char *path = strtok(lines, "\t"); path; path = strtok(NULL, "\t")) {
        const char *words = strtok(NULL, "\n");
        FogwrightFog *fog;
        REFUSED(open_file(path, 0, &fog) && fogwright_check_samples(fog), words);
        fogwright_close(fog);
    }
    current = "";
    free(lines);
}

int main(int count, char **arguments) {
    if (count < 3) return 2;
    CHECK(fogwright_abi_version() == FOGWRIGHT_ABI_VERSION);
    test_damaged(arguments[1]);
    for (int index = 2; index < count; index++) test_good(arguments[index]);
    printf("C: %d passed, %d failed\n", passed, failed);
    return failed > 0;
}
