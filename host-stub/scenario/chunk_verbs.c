// The lines that load and unload chunks, and say which of them matter.

#include "scenario/arguments.h"

typedef bool chunk_action(scenario *s, host_chunk *chunk, int32_t value, mc_error *why);

// It polls first, so that no chunk is loaded as trusted after its light has gone stale.
static bool for_range(scenario *s, words *line, chunk_action *act, int32_t value, mc_error *why) {
    chunk_range range;
    if (!take_chunk_range(line, &range, why))
        return false;
    for (int32_t z = range.min.z; z <= range.max.z; z++)
        for (int32_t x = range.min.x; x <= range.max.x; x++) {
            host_chunk *chunk = host_world_ensure(&s->world, x, z, why);
            if (!chunk || !live_poll(&s->live, why) || !act(s, chunk, value, why))
                return false;
        }
    return live_poll(&s->live, why);
}

static bool load(scenario *s, host_chunk *chunk, int32_t value, mc_error *why) {
    (void)value;
    return live_load(&s->live, chunk->x, chunk->z, why);
}

static bool unload(scenario *s, host_chunk *chunk, int32_t value, mc_error *why) {
    (void)value;
    return live_unload(&s->live, chunk->x, chunk->z, why);
}

// A chunk that has been loaded took part in its neighbours' light, so excluding it is a change.
static bool exclude(scenario *s, host_chunk *chunk, int32_t value, mc_error *why) {
    (void)value;
    if (chunk->excluded)
        return true;
    if (!WORLD_CALL(s, why, exclude_chunk, chunk->x, chunk->z))
        return false;
    chunk->excluded = true;
    host_chunk_drop_light(chunk);
    return !chunk->ever_loaded || WORLD_CALL(s, why, chunk_changed, chunk->x, chunk->z);
}

static bool prioritise(scenario *s, host_chunk *chunk, int32_t priority, mc_error *why) {
    chunk->priority = (uint8_t)priority;
    return !chunk->loaded || WORLD_CALL(s, why, set_priority, chunk->x, chunk->z, chunk->priority);
}

static bool play_load(scenario *s, words *line, mc_error *why) {
    return for_range(s, line, load, 0, why);
}

static bool play_unload(scenario *s, words *line, mc_error *why) {
    return for_range(s, line, unload, 0, why);
}

static bool play_exclude(scenario *s, words *line, mc_error *why) {
    return for_range(s, line, exclude, 0, why);
}

static bool play_priority(scenario *s, words *line, mc_error *why) {
    int32_t priority;
    return take_int32(line, "PRIORITY", 0, WICK_MAX_PRIORITY, &priority, why) &&
           for_range(s, line, prioritise, priority, why);
}

const verb chunk_verbs[] = {
    {"load CX CZ [CX2 CZ2]", play_load},
    {"unload CX CZ [CX2 CZ2]", play_unload},
    {"exclude CX CZ [CX2 CZ2]", play_exclude},
    {"priority PRIORITY CX CZ [CX2 CZ2]", play_priority},
    {0},
};
