// Masks are worked out on a stack of bit planes, and patterns by a hash of each cell's position.

#include "edit/brush.h"

#include <stdlib.h>

#include "base/sized.h"
#include "world/heightmap.h"

_Static_assert(WICK_MAX_PATTERN_STATES <= BYTE_INDICES, "a pattern is a section's palette");

static int compare_states(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static wick_status sort_states(wick_mask_term *term, arena *memory, wick_error *error) {
    if (term->state_count > 0 && !term->states)
        return fail(error, WICK_INVALID, "the states of a mask's term are NULL");
    uint32_t *sorted = arena_alloc(memory, (size_t)term->state_count * sizeof *sorted);
    if (!sorted)
        return fail_memory(error);
    if (term->state_count > 0)
        memcpy(sorted, term->states, term->state_count * sizeof *sorted);
    qsort(sorted, term->state_count, sizeof *sorted, compare_states);
    term->states = sorted;
    return WICK_OK;
}

static uint32_t operands_of(uint32_t kind) {
    return kind == WICK_MASK_AND || kind == WICK_MASK_OR ? 2 : kind == WICK_MASK_NOT;
}

static wick_status read_mask(brush *tool, wick_engine *engine, const wick_brush *given,
                             arena *memory, wick_error *error) {
    if (given->mask_count > WICK_MAX_MASK_TERMS)
        return fail(error, WICK_LIMIT, "a mask of %u terms is larger than the limit of %u",
                    given->mask_count, WICK_MAX_MASK_TERMS);
    TRY(STRIDED_CHECK_INPUT(given->mask, given->mask_count, given->mask_stride, states, "the mask",
                            error));
    tool->term_count = given->mask_count;
    for (uint32_t i = 0, depth = 0; i < given->mask_count; i++) {
        wick_mask_term *term = &tool->terms[i];
        strided_read(term, sizeof *term, given->mask, i, given->mask_stride);
        if (term->kind > WICK_MASK_OR)
            return fail(error, WICK_UNSUPPORTED, "this module does not know the mask term %u",
                        term->kind);
        if (depth < operands_of(term->kind))
            return fail(error, WICK_INVALID, "term %u of the mask needs %u before it, and has %u",
                        i, operands_of(term->kind), depth);
        depth = depth + 1 - operands_of(term->kind);
        if (term->kind == WICK_MASK_STATES)
            TRY(sort_states(term, memory, error));
        if (term->kind == WICK_MASK_AIR || term->kind == WICK_MASK_EXPOSED)
            TRY(registry_check(engine, error));
        tool->reads_neighbours |= term->kind == WICK_MASK_EXPOSED;
    }
    tool->stack = arena_alloc(memory, tool->term_count * sizeof *tool->stack);
    return tool->stack ? WICK_OK : fail_memory(error);
}

static wick_status read_pattern(brush *tool, const wick_brush *given, wick_error *error) {
    if (given->pattern_count > WICK_MAX_PATTERN_STATES)
        return fail(error, WICK_LIMIT, "a pattern of %u states is larger than the limit of %u",
                    given->pattern_count, WICK_MAX_PATTERN_STATES);
    TRY(STRIDED_CHECK_INPUT(given->pattern, given->pattern_count, given->pattern_stride, weight,
                            "the pattern", error));
    if (given->pattern_count == 0) {
        tool->palette[tool->palette_count++] = given->state;
        return WICK_OK;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < given->pattern_count; i++) {
        wick_weighted_state entry;
        strided_read(&entry, sizeof entry, given->pattern, i, given->pattern_stride);
        if (entry.weight == 0)
            continue;
        total += entry.weight;
        tool->thresholds[tool->palette_count] = (uint32_t)total;
        tool->palette[tool->palette_count++] = entry.state;
    }
    if (total == 0 || total > UINT32_MAX)
        return fail(error, WICK_INVALID, "the pattern's weights add up to %llu, not 1 to %u",
                    (unsigned long long)total, UINT32_MAX);
    for (uint32_t i = 0; i + 1 < tool->palette_count; i++)
        tool->thresholds[i] = (uint32_t)(((uint64_t)tool->thresholds[i] << 32) / total);
    return WICK_OK;
}

wick_status brush_read(brush *out, wick_engine *engine, const wick_brush *given, arena *memory,
                       wick_error *error) {
    *out =
        (brush){.kernels = engine->kernels.paint, .states = engine->registry, .seed = given->seed};
    TRY(read_pattern(out, given, error));
    return read_mask(out, engine, given, memory, error);
}

static wick_status is_listed(void *context, uint32_t state, bool *passes, wick_error *error) {
    (void)error;
    const wick_mask_term *term = context;
    *passes = bsearch(&state, term->states, term->state_count, sizeof state, compare_states);
    return WICK_OK;
}

static void invert(bit_plane *cells) {
    const bit_plane members = *cells;
    *cells = all_cells;
    bit_plane_and_not(cells, &members);
}

wick_status brush_mask(const brush *tool, const unpacked_section *blocks,
                       const bit_plane *beside_air, bit_plane *cells, wick_error *error) {
    bit_plane *top = tool->stack; // the first that is free
    for (const wick_mask_term *term = tool->terms; term < tool->terms + tool->term_count; term++) {
        top -= operands_of(term->kind);
        if (term->kind == WICK_MASK_STATES)
            TRY(unpacked_select(blocks, is_listed, (void *)term, top, error));
        if (term->kind == WICK_MASK_AIR || term->kind == WICK_MASK_EXPOSED)
            TRY(select_flagged(blocks, tool->states, WICK_BLOCK_AIR, top, error));
        if (term->kind == WICK_MASK_NOT || term->kind == WICK_MASK_EXPOSED)
            invert(top);
        if (term->kind == WICK_MASK_AND || term->kind == WICK_MASK_EXPOSED)
            bit_plane_and(top, term->kind == WICK_MASK_AND ? top + 1 : beside_air);
        if (term->kind == WICK_MASK_OR)
            bit_plane_or(top, top + 1);
        top++;
    }
    while (top > tool->stack)
        bit_plane_and(cells, --top);
    return WICK_OK;
}

// One step of SplitMix64, from a state moved on by `value`.
static uint64_t mix(uint64_t key, int32_t value) {
    key += (uint32_t)value + UINT64_C(0x9E3779B97F4A7C15);
    key = (key ^ key >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    key = (key ^ key >> 27) * UINT64_C(0x94D049BB133111EB);
    return key ^ key >> 31;
}

void brush_pattern(const brush *tool, int32_t x, int32_t y, int32_t z, const bit_plane *cells,
                   unpacked_section *out) {
    out->count = tool->palette_count;
    memcpy(out->palette, tool->palette, tool->palette_count * sizeof *tool->palette);
    // The seed is mixed alone first, or the next seed would give the same pattern a section away.
    if (tool->palette_count > 1)
        tool->kernels->choose(mix(mix(mix(mix(tool->seed, 0), x), y), z), tool->thresholds,
                              tool->palette_count - 1, cells, &out->padded.indices);
}
