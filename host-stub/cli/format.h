// Counts, sizes and durations, formatted for people.

#ifndef HOST_CLI_FORMAT_H
#define HOST_CLI_FORMAT_H

#include <stdint.h>

// Returned by value, so that `cli_count(n).text` can be an argument of printf.
typedef struct cli_figure {
    char text[32];
} cli_figure;

cli_figure cli_count(uint64_t count);    // 1,234,567
cli_figure cli_bytes(uint64_t bytes);    // 512 B, 1.5 MiB
cli_figure cli_duration(double seconds); // 28 µs, 3.1 ms, 12 s, 4 min 05 s

#endif
