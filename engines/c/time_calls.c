// The C part of scripts/bench-engines: time_calls EXPORT RADIUS COUNT STEPS

#define _POSIX_C_SOURCE 199309L
#include "fogwright.h"
#include "programs.h"
#include <time.h>

enum { TICKS_OF_ALL = 2, TICKS_OF_FEW = 20, QUERIES = 1000000 };

typedef struct {
    uint64_t id;
    double x[2], z[2];
    int end;
} Unit;

static FogwrightFog *fog;
static FogwrightSight sight;
static Unit *units;
static size_t count, next_to_move;
static double began;

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

// Prints the mean of the rounds since `began`, as a cell of the table, and starts the next.
static void lap(int rounds) {
    printf(" %.3f |", (milliseconds() - began) / rounds);
    began = milliseconds();
}

static void read_steps(const char *path) {
    size_t length;
    char *text = read_file(path, &length), *rest = text;
    for (size_t index = 0; index < 2 * count; index++) {
        units[index / 2].x[index % 2] = strtod(rest, &rest);
        units[index / 2].z[index % 2] = strtod(rest, &rest);
    }
    free(text);
}

static FogwrightRevealer revealer_of(const Unit *unit) {
    FogwrightRevealer revealer;
    check(fogwright_revealer_at(fog, &sight, unit->x[unit->end], unit->z[unit->end], 0, &revealer));
    return revealer;
}

static void tick(size_t moving) {
    for (size_t moved = 0; moved < moving; moved++) {
        next_to_move = (next_to_move + 1) % count;
        Unit *unit = &units[next_to_move];
        unit->end ^= 1;
        FogwrightRevealer revealer = revealer_of(unit);
        check(fogwright_set_revealer(fog, unit->id, &revealer));
    }
    check(fogwright_tick(fog));
}

int main(int arguments_count, char **arguments) {
    if (arguments_count != 5) return 2;
    sight = fogwright_default_sight(atof(arguments[2]));
    count = strtoul(arguments[3], NULL, 10);
    units = calloc(count, sizeof *units);
    if (!units) abort();
    read_steps(arguments[4]);

    began = milliseconds();
    size_t length;
    char *json = read_file(arguments[1], &length);
    check(fogwright_open(json, length, -1, &fog));
    free(json);
    lap(1);
    for (size_t index = 0; index < count; index++) {
        FogwrightRevealer revealer = revealer_of(&units[index]);
        check(fogwright_add_revealer(fog, 0, &revealer, false, &units[index].id));
    }
    tick(0);
    lap(1);
    for (int round = 0; round < TICKS_OF_ALL; round++) tick(count);
    lap(TICKS_OF_ALL);
    for (int round = 0; round < TICKS_OF_FEW; round++) tick(count / 100);
    lap(TICKS_OF_FEW);

    FogwrightInfo info;
    check(fogwright_info(fog, &info));
    length = (size_t)(info.fog_columns + 7) / 8 * info.fog_rows;
    uint8_t *bits = calloc(2, length);
    if (!bits) abort();
    check(fogwright_update_bits(fog, 0, bits, bits + length, length));
    began = milliseconds();
    for (int round = 0; round < TICKS_OF_FEW; round++) {
        tick(count / 100);
        check(fogwright_update_bits(fog, 0, bits, bits + length, length));
    }
    lap(TICKS_OF_FEW);
    for (size_t index = 0; index < QUERIES; index++) {
        bool visible;
        check(fogwright_is_visible(fog, 0, units[index % count].x[0], units[(index + 1) % count].z[0], &visible));
    }
    lap(1);

    size_t seen = 0;
    for (size_t bit = 0; bit < 8 * length; bit++) seen += bits[bit / 8] >> bit % 8 & 1;
    printf(" %zu |", seen);
    free(bits);
    free(units);
    fogwright_close(fog);
    return 0;
}
