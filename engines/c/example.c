// Loads an export, and prints what its first team sees.

#include "fogwright.h"
#include "programs.h"

int main(int count, char **arguments) {
    size_t length;
    char *json = read_file(count > 1 ? arguments[1] : "level.fog.json", &length);
    FogwrightFog *fog;
    FogwrightInfo info;
    check(fogwright_open(json, length, -1, &fog));
    free(json);
    check(fogwright_info(fog, &info));
    check(fogwright_add_placed_units(fog));
    check(fogwright_tick(fog));

    size_t cells = (size_t)info.fog_columns * info.fog_rows, seen = 0;
    uint8_t *visible = malloc(cells);
    check(fogwright_copy_bytes(fog, 0, FOGWRIGHT_VISIBLE, visible, cells));
    for (size_t cell = 0; cell < cells; cell++) {
        seen += visible[cell] != 0;
        putchar(visible[cell] ? '#' : '.');
        if ((cell + 1) % info.fog_columns == 0) putchar('\n');
    }
    printf("The first team sees %zu of %zu cells\n", seen, cells);
    free(visible);
    fogwright_close(fog);
    return 0;
}
