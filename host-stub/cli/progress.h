// One line of progress on standard error, with a rate and the time left, on a terminal only.

#ifndef HOST_CLI_PROGRESS_H
#define HOST_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *activity; // "Verifying"
    const char *unit;     // "chunks"
    uint64_t total, done;
    double started, next_draw;
    bool visible;
} progress;

// The two strings must outlive the meter.
progress progress_start(const char *activity, const char *unit, uint64_t total);

// Threads: any.
void progress_advance(progress *meter, uint64_t steps);

// Takes the line off the terminal, until the next advance. Threads: any.
void progress_erase(void);

#endif
