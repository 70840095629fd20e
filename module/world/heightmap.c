// Measures heightmaps, from a chunk's top section down.

#include "world/heightmap.h"

enum { LAYER_WORDS = CHUNK_COLUMNS / 64 };

typedef struct flag_test {
    registry *states;
    uint32_t flags;
} flag_test;

static wick_status has_flags(void *context, uint32_t state, bool *passes, wick_error *error) {
    const flag_test *test = context;
    traits found;
    TRY(registry_traits(test->states, state, &found, error));
    *passes = traits_flags(found) & test->flags;
    return WICK_OK;
}

wick_status select_flagged(const unpacked_section *unpacked, registry *states, uint32_t flags,
                           bit_plane *out, wick_error *error) {
    return unpacked_select(unpacked, has_flags, &(flag_test){states, flags}, out, error);
}

// Gives a height to the `open` columns that meet one of `cells`, and says whether any stay open.
static bool land(const bit_plane *cells, int32_t lowest_y, uint64_t open[LAYER_WORDS],
                 int32_t *heights) {
    uint64_t left = 0;
    for (uint32_t word = 0; word < LAYER_WORDS; word++) {
        for (int y = 15; y >= 0 && open[word]; y--) {
            uint64_t met = open[word] & bit_plane_word(cells, (uint32_t)y * LAYER_WORDS + word);
            for (open[word] &= ~met; met; met &= met - 1)
                heights[word * 64 + (uint32_t)__builtin_ctzll(met)] = lowest_y + y + 1;
        }
        left |= open[word];
    }
    return left != 0;
}

wick_status heightmaps_measure(const chunk_lease *lease, const dimension *extent, registry *states,
                               section_scratch *space, int32_t *const heights[WICK_HEIGHTMAP_KINDS],
                               wick_error *error) {
    uint64_t open[WICK_HEIGHTMAP_KINDS][LAYER_WORDS];
    memset(open, 0xFF, sizeof open);
    uint32_t kinds = 0; // that have open columns
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++) {
        kinds |= heights[kind] ? WICK_BLOCK_HEIGHTMAP(kind) : 0;
        for (int column = 0; column < CHUNK_COLUMNS && heights[kind]; column++)
            heights[kind][column] = extent->min_section * 16;
    }
    for (int32_t above = extent->section_count; above > 0 && kinds; above--) {
        const int32_t section_y = extent->min_section + above - 1;
        TRY(lease_unpack(lease, section_y, space->buffer, &space->front, error));
        for (uint32_t left = kinds; left; left &= left - 1) {
            const int kind = __builtin_ctz(left);
            bit_plane cells;
            TRY(select_flagged(&space->front, states, WICK_BLOCK_HEIGHTMAP(kind), &cells, error));
            if (!bit_plane_empty(&cells) &&
                !land(&cells, section_y * 16, open[kind], heights[kind]))
                kinds &= ~WICK_BLOCK_HEIGHTMAP(kind);
        }
    }
    return WICK_OK;
}
