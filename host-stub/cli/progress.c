#include "cli/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/format.h"
#include "support/clock.h"

#define SECONDS_BETWEEN_DRAWS 0.2
#define ERASE_LINE "\r\033[K"

// The lock of stderr guards this and every meter. The thread sanitizer does not see that lock.
static atomic_bool line_is_drawn;

progress progress_start(const char *activity, const char *unit, uint64_t total) {
    double now = clock_seconds();
    return (progress){.activity = activity,
                      .unit = unit,
                      .total = total,
                      .started = now,
                      .next_draw = now + SECONDS_BETWEEN_DRAWS,
                      .visible = isatty(STDERR_FILENO)};
}

static void draw(const progress *meter, double now) {
    double rate = (double)meter->done / (now - meter->started);
    uint64_t left = meter->total > meter->done ? meter->total - meter->done : 0;
    fprintf(stderr, ERASE_LINE "%s: %s of %s %s, %s a second, %s left", meter->activity,
            cli_count(meter->done).text, cli_count(meter->total).text, meter->unit,
            cli_count((uint64_t)rate).text, cli_duration((double)left / rate).text);
    line_is_drawn = true;
}

void progress_advance(progress *meter, uint64_t steps) {
    if (!meter->visible || steps == 0)
        return;
    flockfile(stderr);
    meter->done += steps;
    double now = clock_seconds();
    if (now >= meter->next_draw) {
        meter->next_draw = now + SECONDS_BETWEEN_DRAWS;
        draw(meter, now);
    }
    funlockfile(stderr);
}

void progress_erase(void) {
    flockfile(stderr);
    if (line_is_drawn)
        fputs(ERASE_LINE, stderr);
    line_is_drawn = false;
    funlockfile(stderr);
}
