// A player who keeps a copy of a world's published light, with a cursor of their own.

#ifndef TESTS_MODULE_VIEWER_H
#define TESTS_MODULE_VIEWER_H

#include <pthread.h>

#include "support/world.h"

typedef struct viewer {
    test_world *w;
    uint64_t cursor;
    uint8_t (*light)[WICK_LIGHT_BYTES]; // by chunk, section and kind
    wick_chunk_pos *changed;
    void *buffer;
    uint64_t sections; // received

    pthread_t thread;
    atomic_bool reading;
} viewer;

void viewer_init(viewer *v, test_world *w);
void viewer_free(viewer *v);

// Reads all that has changed since the cursor. Any thread.
void viewer_catch_up(viewer *v);
// Does that again and again on a thread of its own, until it is stopped. A second call does
// nothing.
void viewer_start(viewer *v);
void viewer_stop(viewer *v);

// Catches up, and compares the copy of every lit chunk with what the world's queries give.
void viewer_check(viewer *v);

#endif
