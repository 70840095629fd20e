#include "cli/format.h"

#include <inttypes.h>
#include <stdio.h>

cli_figure cli_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    cli_figure figure = {{0}};
    char *next = figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return figure;
}

cli_figure cli_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    cli_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", unit > 0, amount, units[unit]);
    return figure;
}

cli_figure cli_duration(double seconds) {
    cli_figure figure;
    if (seconds < 60) {
        double amount = seconds < 1e-3 ? seconds * 1e6 : seconds < 1 ? seconds * 1e3 : seconds;
        const char *unit = seconds < 1e-3 ? "µs" : seconds < 1 ? "ms" : "s";
        snprintf(figure.text, sizeof figure.text, "%.*f %s", amount < 10, amount, unit);
    } else if (seconds < 3600) {
        unsigned whole = (unsigned)seconds;
        snprintf(figure.text, sizeof figure.text, "%u min %02u s", whole / 60, whole % 60);
    } else {
        unsigned minutes = seconds < 1e9 ? (unsigned)(seconds / 60) : 1000000000 / 60;
        snprintf(figure.text, sizeof figure.text, "%u h %02u min", minutes / 60, minutes % 60);
    }
    return figure;
}
