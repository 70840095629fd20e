#include "queue/traits.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"

#define MAX_STATES (1U << 20)
#define MAX_PALETTE 65536U

void traits_init(trait_table *table, const wick_registry *registry, uint32_t flags) {
    table->registry = registry;
    table->entered_face_only = (flags & WICK_WORLD_ENTERED_FACE) != 0;
    table->of_entry = bench_allocate(MAX_PALETTE, sizeof *table->of_entry);
    table->shape_count = 1;
}

void traits_free(trait_table *table) {
    free(table->of_state);
    free(table->of_entry);
}

// Returns TRAIT_SHAPES if the shape is new and there is no room for it.
static uint32_t intern_shape(trait_table *table, const wick_block_info *info) {
    for (uint32_t shape = 0; shape < table->shape_count; shape++)
        if (memcmp(table->faces[shape], info->faces, sizeof info->faces) == 0)
            return shape;
    if (table->shape_count == TRAIT_SHAPES)
        return TRAIT_SHAPES;
    memcpy(table->faces[table->shape_count], info->faces, sizeof info->faces);
    return table->shape_count++;
}

static bool describe_next_state(trait_table *table, mc_error *why) {
    uint32_t state = table->state_count;
    wick_block_info info = {.size = sizeof info};
    wick_status status = table->registry->describe(table->registry->context, state, &info);
    if (status == WICK_ABSENT)
        info = (wick_block_info){0};
    else if (status != WICK_OK || info.emission > 15 || info.opacity > 15)
        return mc_fail(why, "the registry gave no valid description of state %u", state);
    uint32_t shape = intern_shape(table, &info);
    if (shape == TRAIT_SHAPES)
        return mc_fail(why, "the queue engine holds at most %u shapes", TRAIT_SHAPES - 1);
    table->of_state[table->state_count++] =
        (uint16_t)(info.opacity | info.emission << 4 | shape << 8);
    return true;
}

bool traits_of_state(trait_table *table, uint32_t state, uint16_t *trait, mc_error *why) {
    if (state >= table->state_count) {
        if (state >= MAX_STATES)
            return mc_fail(why, "the queue engine needs states below %u, not %u", MAX_STATES,
                           state);
        table->of_state = bench_resize(table->of_state, state + 1, sizeof *table->of_state);
        while (table->state_count <= state)
            if (!describe_next_state(table, why))
                return false;
    }
    *trait = table->of_state[state];
    return true;
}

static uint32_t palette_entry(const wick_view *view, uint32_t index) {
    const uint8_t *entries = view->palette;
    if (view->palette_entry_bytes == 2) {
        uint16_t state;
        memcpy(&state, entries + sizeof state * index, sizeof state);
        return state;
    }
    uint32_t state;
    memcpy(&state, entries + sizeof state * index, sizeof state);
    return state;
}

static bool resolve_palette(trait_table *table, const wick_view *view, trait_summary *summary,
                            mc_error *why) {
    if (view->palette_count == 0 || view->palette_count > MAX_PALETTE)
        return mc_fail(why, "a palette has %u entries", view->palette_count);
    *summary = (trait_summary){.uniform = true};
    for (uint32_t i = 0; i < (view->bits ? view->palette_count : 1); i++) {
        if (!traits_of_state(table, palette_entry(view, i), &table->of_entry[i], why))
            return false;
        summary->uniform &= table->of_entry[i] == table->of_entry[0];
        summary->emits |= trait_emission(table->of_entry[i]) > 0;
    }
    return true;
}

// Stops at the first index that is not below `count`, and leaves it in `*stray`.
static inline __attribute__((always_inline)) bool
unpack_width(const uint8_t *data, unsigned bits, const uint16_t *restrict traits, uint32_t count,
             uint16_t *restrict cells, uint32_t *stray) {
    const unsigned per_word = 64 / bits;
    for (unsigned first = 0; first < WICK_SECTION_CELLS; first += per_word, data += 8) {
        uint64_t word;
        memcpy(&word, data, sizeof word);
        word = le64toh(word);
        for (unsigned i = 0; i < per_word && first + i < WICK_SECTION_CELLS; i++, word >>= bits) {
            uint32_t index = (uint32_t)(word & ((1ULL << bits) - 1));
            if (index >= count) {
                *stray = index;
                return false;
            }
            cells[first + i] = traits[index];
        }
    }
    return true;
}

// The common widths get a loop of their own, with constant shifts.
static bool unpack(const wick_view *view, const uint16_t *traits, uint32_t count, uint16_t *cells,
                   uint32_t *stray) {
    switch (view->bits) {
    case 4:
        return unpack_width(view->data, 4, traits, count, cells, stray);
    case 5:
        return unpack_width(view->data, 5, traits, count, cells, stray);
    case 8:
        return unpack_width(view->data, 8, traits, count, cells, stray);
    default:
        return unpack_width(view->data, view->bits, traits, count, cells, stray);
    }
}

static bool unpack_states(trait_table *table, const wick_view *view, uint16_t *cells,
                          mc_error *why) {
    uint32_t new_state;
    uint16_t trait;
    while (!unpack(view, table->of_state, table->state_count, cells, &new_state))
        if (!traits_of_state(table, new_state, &trait, why))
            return false;
    return true;
}

bool traits_of_view(trait_table *table, const wick_view *view, uint16_t *cells,
                    trait_summary *summary, mc_error *why) {
    if (view->bits > 32 || (view->bits > 0 && !view->data))
        return mc_fail(why, "a view of %u bits a cell is too wide or has no data", view->bits);
    if (!view->palette) {
        *summary = (trait_summary){.uniform = view->bits == 0, .emits = true};
        if (view->bits > 0)
            return unpack_states(table, view, cells, why);
        if (!traits_of_state(table, view->state, cells, why))
            return false;
        summary->emits = trait_emission(cells[0]) > 0;
        return true;
    }
    if (!resolve_palette(table, view, summary, why))
        return false;
    cells[0] = table->of_entry[0];
    uint32_t stray;
    if (view->bits == 0 || summary->uniform ||
        unpack(view, table->of_entry, view->palette_count, cells, &stray))
        return true;
    return mc_fail(why, "index %u is past a palette of %u entries", stray, view->palette_count);
}
