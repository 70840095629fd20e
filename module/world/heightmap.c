#include "world/heightmap.h"

#include "section/cells.h"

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

wick_status select_flagged(const canvas *sheet, registry *states, uint32_t flags, plane *out,
                           wick_error *error) {
    return canvas_select(sheet, has_flags, &(flag_test){states, flags}, out, error);
}

// Gives a height to the `open` columns that meet one of `cells`, and says whether any stay open.
static bool land(const plane *cells, int32_t lowest_y, uint64_t open[LAYER_WORDS],
                 int32_t *heights) {
    uint64_t left = 0;
    for (uint32_t word = 0; word < LAYER_WORDS; word++) {
        for (int y = 15; y >= 0 && open[word]; y--) {
            uint64_t met = open[word] & cells_word(cells, (uint32_t)y * LAYER_WORDS + word);
            for (open[word] &= ~met; met; met &= met - 1)
                heights[word * 64 + (uint32_t)__builtin_ctzll(met)] = lowest_y + y + 1;
        }
        left |= open[word];
    }
    return left != 0;
}

wick_status heightmaps_measure(const loan *lent, const dimension *extent, registry *states,
                               workbench *bench, int32_t *const heights[WICK_HEIGHTMAP_KINDS],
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
        TRY(loan_load(lent, section_y, bench->buffer, &bench->front, error));
        for (uint32_t left = kinds; left; left &= left - 1) {
            const int kind = __builtin_ctz(left);
            plane cells;
            TRY(select_flagged(&bench->front, states, WICK_BLOCK_HEIGHTMAP(kind), &cells, error));
            if (!cells_empty(&cells) && !land(&cells, section_y * 16, open[kind], heights[kind]))
                kinds &= ~WICK_BLOCK_HEIGHTMAP(kind);
        }
    }
    return WICK_OK;
}
