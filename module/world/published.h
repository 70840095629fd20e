// How other features read the light of a world that is WICK_WORLD_PUBLISHED. Any thread may, with
// the world from world_find and not entered.

#ifndef WICK_WORLD_PUBLISHED_H
#define WICK_WORLD_PUBLISHED_H

#include <wick/light.h>

#include "world/dimension.h"

struct world;

// One chunk's light at one moment. Its arrays are by kind, then by section from the one below the
// world.
typedef struct light_snapshot {
    uint64_t version;
    int section_count;
    // A level, WICK_LEVEL_MIXED, or WICK_LEVEL_ABSENT for a section that has not changed and for
    // the sky of a world without one.
    uint8_t levels[2][MAX_SECTIONS + 2];
    const struct section_light *cached[2][MAX_SECTIONS + 2]; // where mixed
} light_snapshot;

typedef struct published_hooks {
    // Takes the sections whose version is above `since`. WICK_INVALID if the world is not
    // published, and WICK_NOT_READY if the chunk has no light. Only a success must be released.
    wick_status (*take)(const struct world *w, int32_t x, int32_t z, uint64_t since,
                        light_snapshot *out, wick_error *error);
    // Writes a section that is not absent as the game's WICK_LIGHT_BYTES, at any alignment.
    void (*pack)(const struct world *w, const light_snapshot *from, uint32_t kind, int index,
                 uint8_t *array);
    void (*release)(const struct world *w, const light_snapshot *taken);
} published_hooks;

#endif
