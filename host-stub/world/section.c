#include "world/section.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_PALETTE_BITS 4U
#define MOST_PALETTE_BITS 8U
#define LEAST_DIRECT_BITS 15U
#define RECIPROCAL_SHIFT 20

static uint32_t bits_for(uint32_t highest, uint32_t least) {
    const uint32_t needed = 32 - (uint32_t)__builtin_clz(highest | 1);
    return needed > least ? needed : least;
}

static uint32_t word_count(const host_section *section) {
    return (WICK_SECTION_CELLS + section->cells_per_word - 1) / section->cells_per_word;
}

static uint64_t cell_mask(const host_section *section) {
    return (UINT64_C(1) << section->bits) - 1;
}

static uint64_t *locate(const host_section *section, uint32_t cell, uint32_t *shift) {
    const uint32_t word = cell * section->reciprocal >> RECIPROCAL_SHIFT;
    *shift = (cell - word * section->cells_per_word) * section->bits;
    return &section->words[word];
}

static uint32_t state_of(const host_section *section, uint64_t value) {
    return section->palette ? section->palette[value] : (uint32_t)value;
}

// A hash table follows the room for the palette. It is at most half full, and holds indices plus 1.
static size_t memory_bytes(const host_section *section) {
    const size_t entries = section->bits <= MOST_PALETTE_BITS ? 1U << section->bits : 0;
    return word_count(section) * sizeof(uint64_t) +
           entries * (sizeof(uint32_t) + 2 * sizeof(uint16_t));
}

// The slot that holds the state, or the empty one where it belongs.
static inline uint16_t *find_slot(const host_section *section, uint32_t state) {
    const uint32_t capacity = 1U << section->bits;
    uint16_t *slots = (uint16_t *)(section->palette + capacity);
    uint32_t slot = state * 0x9E3779B1U >> (31 - section->bits);
    while (slots[slot] && section->palette[slots[slot] - 1] != state)
        slot = (slot + 1) & (2 * capacity - 1);
    return &slots[slot];
}

// Finds what stands for `state` in a cell, adding it to the palette if need be. Fails if the
// section's bits cannot express it.
static inline bool encode(host_section *section, uint32_t state, uint32_t *value) {
    if (!section->palette) {
        *value = state;
        return section->bits > 0 && state <= cell_mask(section);
    }
    uint16_t *slot = find_slot(section, state);
    if (!*slot) {
        if (section->palette_count == 1U << section->bits)
            return false;
        section->palette[section->palette_count++] = state;
        *slot = section->palette_count;
    }
    *value = *slot - 1U;
    return true;
}

// The new section's words and hash table are not cleared.
static bool reserve(host_section *section, uint32_t bits) {
    const uint32_t per_word = 64 / bits;
    *section = (host_section){.bits = bits,
                              .cells_per_word = per_word,
                              .reciprocal = (1U << RECIPROCAL_SHIFT) / per_word + 1};
    section->words = malloc(memory_bytes(section));
    if (section->words && bits <= MOST_PALETTE_BITS)
        section->palette = (uint32_t *)(section->words + word_count(section));
    return section->words;
}

static void clear_palette(host_section *section) {
    section->palette_count = 0;
    if (section->palette)
        memset(section->palette, 0, memory_bytes(section) - word_count(section) * sizeof(uint64_t));
}

// Every cell of the new section is 0, and its palette is empty.
static bool allocate(host_section *section, uint32_t bits) {
    if (!reserve(section, bits))
        return false;
    memset(section->words, 0, word_count(section) * sizeof(uint64_t));
    clear_palette(section);
    return true;
}

static bool encode_all(host_section *section, const uint32_t *states) {
    uint32_t value = 0;
    for (uint32_t cell = 0, word = 0; cell < WICK_SECTION_CELLS; word++) {
        uint64_t packed = 0;
        for (uint32_t i = 0; i < section->cells_per_word && cell < WICK_SECTION_CELLS;
             i++, cell++) {
            const bool repeats = cell > 0 && states[cell] == states[cell - 1];
            if (!repeats && !encode(section, states[cell], &value))
                return false;
            packed |= (uint64_t)value << i * section->bits;
        }
        section->words[word] = packed;
    }
    return true;
}

static uint32_t direct_bits(const uint32_t *states) {
    uint32_t all = 0;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        all |= states[cell];
    return bits_for(all, LEAST_DIRECT_BITS);
}

static bool pack_from(host_section *section, const uint32_t *states, uint32_t least_bits) {
    for (uint32_t bits = least_bits;; bits++) {
        host_section packed;
        if (!allocate(&packed, bits <= MOST_PALETTE_BITS ? bits : direct_bits(states)))
            return false;
        if (encode_all(&packed, states)) {
            free(section->words);
            *section = packed;
            return true;
        }
        free(packed.words);
    }
}

// As in the game, a full palette always gains a bit, so that no run of changes repacks every time.
__attribute__((noinline)) static bool grow_and_set(host_section *section, uint32_t cell,
                                                   uint32_t state, uint32_t *old_state) {
    uint32_t states[WICK_SECTION_CELLS];
    host_section_unpack(section, states);
    *old_state = states[cell];
    states[cell] = state;
    return pack_from(section, states, section->bits + 1U);
}

// Gives a section of one state a palette that opens with it, so that zeroed cells are right.
static bool open_palette(host_section *section) {
    host_section opened;
    uint32_t index;
    if (!allocate(&opened, LEAST_PALETTE_BITS))
        return false;
    encode(&opened, section->state, &index);
    *section = opened;
    return true;
}

uint32_t host_section_get(const host_section *section, uint32_t cell) {
    if (section->bits == 0)
        return section->state;
    uint32_t shift;
    const uint64_t *word = locate(section, cell, &shift);
    return state_of(section, *word >> shift & cell_mask(section));
}

void host_section_unpack(const host_section *section, uint32_t states[WICK_SECTION_CELLS]) {
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        states[cell] = host_section_get(section, cell);
}

bool host_section_set(host_section *section, uint32_t cell, uint32_t state, uint32_t *old_state) {
    if (section->bits == 0) {
        *old_state = section->state;
        if (state == section->state)
            return true;
        if (!open_palette(section))
            return false;
    }
    uint32_t value, shift;
    if (!encode(section, state, &value))
        return grow_and_set(section, cell, state, old_state);
    uint64_t *word = locate(section, cell, &shift);
    const uint64_t old_value = *word >> shift & cell_mask(section);
    *word ^= (old_value ^ value) << shift;
    *old_state = state_of(section, old_value);
    return true;
}

bool host_section_pack(host_section *section, const uint32_t states[WICK_SECTION_CELLS]) {
    if (memcmp(states, states + 1, (WICK_SECTION_CELLS - 1) * sizeof *states) != 0)
        return pack_from(section, states, LEAST_PALETTE_BITS);
    host_section_fill(section, states[0]);
    return true;
}

bool host_section_copy(host_section *section, const host_section *source) {
    host_section copy = *source;
    if (source->bits > 0) {
        if (!allocate(&copy, source->bits))
            return false;
        copy.palette_count = source->palette_count;
        memcpy(copy.words, source->words, memory_bytes(source));
    }
    free(section->words);
    *section = copy;
    return true;
}

bool host_section_adopt(host_section *section, const wick_view *view) {
    if (view->bits == 0) {
        host_section_fill(section, view->state);
        return true;
    }
    if (view->bits != section->bits) {
        host_section other;
        if (!reserve(&other, view->bits))
            return false;
        free(section->words);
        *section = other;
    }
    memcpy(section->words, view->data, view->data_bytes);
    clear_palette(section);
    for (uint32_t i = 0; section->palette && i < view->palette_count; i++) {
        const uint32_t state = section->palette[i] = ((const uint32_t *)view->palette)[i];
        *find_slot(section, state) = ++section->palette_count;
    }
    return true;
}

bool host_section_set_cells(host_section *section, const uint16_t *cells, const uint32_t *states,
                            uint32_t count) {
    uint32_t old_state;
    for (uint32_t i = 0; i < count; i++)
        if (!host_section_set(section, cells[i], states[i], &old_state))
            return false;
    return true;
}

void host_section_fill(host_section *section, uint32_t state) {
    free(section->words);
    *section = (host_section){.state = state};
}

void host_section_view(const host_section *section, wick_view *view) {
    view->bits = section->bits;
    view->state = section->state;
    if (section->bits == 0)
        return;
    view->data = section->words;
    view->data_bytes = word_count(section) * sizeof(uint64_t);
    view->palette = section->palette;
    view->palette_count = section->palette_count;
}
