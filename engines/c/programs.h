// What the example, the test and the benchmark share.

#include "fogwright.h"
#include <stdio.h>
#include <stdlib.h>

// Ends the program if a call failed.
static inline void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "fogwright: %s\n", fogwright_error());
        exit(1);
    }
}

// The whole of a file, to be freed by the caller. Ends the program if it cannot be read.
static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
    if (!text) {
        perror(path);
        exit(1);
    }
    *length = fread(text, 1, (size_t)size, file);
    text[*length] = '\0';
    fclose(file);
    return text;
}
