// The usual design: a hash table from chunks to messages, asked for every chunk of every view.

#ifndef BENCH_LAYERS_LOOKUP_H
#define BENCH_LAYERS_LOOKUP_H

#include "layers/crowd.h"

// Under a twentieth full, so that nearly every miss ends at its first slot.
enum { LOOKUP_BITS = 16, LOOKUP_SLOTS = 1 << LOOKUP_BITS };

// Messages are counted from 1, and 0 is none.
typedef struct lookup {
    uint16_t first[LOOKUP_SLOTS];
    uint16_t next[CROWD_VIEWERS + 1];
    uint64_t chunks[CROWD_VIEWERS + 1];
    uint8_t payloads[CROWD_VIEWERS + 1][CROWD_MESSAGE_BYTES];
} lookup;

// Takes the crowd's messages.
void lookup_fill(lookup *table, const crowd *from);
// Writes a span for each message that a viewer gets, in Wick's order, and returns their number.
size_t lookup_serve(const lookup *table, const crowd *from, size_t viewer, wick_span *spans);

#endif
