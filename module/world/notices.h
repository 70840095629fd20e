// The inbox of a world: changes that have been reported, merged by chunk, from any thread.

#ifndef WICK_WORLD_NOTICES_H
#define WICK_WORLD_NOTICES_H

#include <stdatomic.h>

#include "base/list.h"
#include "base/map.h"
#include "world/section_set.h"

#define UNKNOWN_CELLS UINT32_MAX

enum { MAX_LISTED_CELLS = 4 };

// Beside a listed cell whose change is known to have altered neither its opacity nor its shape.
#define LISTED_EMISSION_ONLY 0x80000000U

// What has changed in a chunk.
typedef struct change {
    section_set sections;
    uint32_t cells; // how many changes of one cell were reported, or UNKNOWN_CELLS
    // Some of those, each as its section's index times 4,096, plus its own.
    uint32_t listed_count, listed[MAX_LISTED_CELLS];
} change;

static inline void change_add_cell(change *into, int section, uint32_t cell, bool emission_only) {
    section_set_add(&into->sections, section);
    into->cells += into->cells != UNKNOWN_CELLS;
    if (into->listed_count < MAX_LISTED_CELLS)
        into->listed[into->listed_count++] =
            (uint32_t)section * WICK_SECTION_CELLS + cell + emission_only * LISTED_EMISSION_ONLY;
}

static inline void change_merge(change *into, const change *more) {
    section_set_merge(&into->sections, &more->sections);
    into->cells =
        more->cells < UNKNOWN_CELLS - into->cells ? into->cells + more->cells : UNKNOWN_CELLS;
    for (uint32_t i = 0; i < more->listed_count && into->listed_count < MAX_LISTED_CELLS; i++)
        into->listed[into->listed_count++] = more->listed[i];
}

// In a swap's state.
void change_save(const change *what, const dimension *extent, writer *out);
change change_restore(reader *in, const dimension *extent);

typedef struct notice {
    list link;
    int32_t x, z;
    change what;
} notice;

typedef struct inbox {
    mutex lock;
    const host_services *services;
    map by_chunk;
    list in_order;
    notice *spare;
    atomic_size_t count;
} inbox;

void inbox_init(inbox *box, const host_services *services);
void inbox_free(inbox *box);

// False when memory is refused.
bool inbox_add(inbox *box, int32_t x, int32_t z, const change *what);

// The inbox is locked meanwhile, so it must not call the supplier or the registry. A notice that it
// fails on stays.
typedef wick_status notice_taker(void *context, const notice *next, wick_error *error);

// Gives `take` up to `most` notices, oldest first.
wick_status inbox_drain(inbox *box, size_t most, notice_taker *take, void *context,
                        wick_error *error);
// Gives it those of the 3x3 chunks around one, and perhaps a few more.
wick_status inbox_drain_near(inbox *box, int32_t x, int32_t z, notice_taker *take, void *context,
                             wick_error *error);

#endif
