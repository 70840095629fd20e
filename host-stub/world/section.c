#include "world/section.h"

#include <stdlib.h>
#include <string.h>

#include "minecraft/chunk/paletted.h"

#define LEAST_PALETTE_BITS 4U
#define MOST_PALETTE_BITS 8U
#define LEAST_DIRECT_BITS 15U
#define SAMPLE_BITS 6

static uint32_t word_count(const host_section *section) {
    return (WICK_SECTION_CELLS + section->cells_per_word - 1) / section->cells_per_word;
}

// A hash table lies after the palette in memory. It is at most half full, and holds indices plus 1.
static size_t memory_bytes(const host_section *section) {
    const size_t entries = section->bits <= MOST_PALETTE_BITS ? 1U << section->bits : 0;
    return word_count(section) * sizeof(uint64_t) +
           entries * (sizeof(uint32_t) + 2 * sizeof(uint16_t));
}

// Finds what stands for `state` in a cell, adding it to the palette if need be. Fails if the
// section's bits cannot express it.
static inline bool encode(host_section *section, uint32_t state, uint32_t *value) {
    if (!section->palette) {
        *value = state;
        return section->bits > 0 && state <= host_cell_mask(section);
    }
    uint16_t *slot = host_palette_slot(section, state);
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
                              .reciprocal = (1U << HOST_RECIPROCAL_SHIFT) / per_word + 1};
    section->words = malloc(memory_bytes(section));
    if (section->words && bits <= MOST_PALETTE_BITS)
        section->palette = (uint32_t *)(section->words + word_count(section));
    return section->words;
}

static void replace(host_section *section, const host_section *by) {
    uint64_t *old = section->words;
    memcpy(section, by, sizeof *section);
    free(old);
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

// The hash table is left empty until a cell is set, which in most sections is never.
static void take_palette(host_section *section, const uint32_t *palette, uint32_t count) {
    clear_palette(section);
    if (!section->palette || !palette)
        return;
    memcpy(section->palette, palette, count * sizeof *palette);
    section->palette_count = (uint16_t)count;
    section->unhashed = true;
}

static void hash_palette(host_section *section) {
    for (uint16_t i = 0; section->unhashed && section->palette && i < section->palette_count; i++)
        *host_palette_slot(section, section->palette[i]) = i + 1;
    section->unhashed = false;
}

static uint32_t direct_bits(const uint32_t *states) {
    uint32_t all = 0;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        all |= states[cell];
    return 32 - (uint32_t)__builtin_clz(all | 1U << (LEAST_DIRECT_BITS - 1));
}

// Replaces every cell: by its index in `indexed`, or without that by its state.
static bool pack_from(host_section *section, const uint32_t *states, const mc_paletted *indexed) {
    host_section packed;
    if (!reserve(&packed, indexed ? mc_indices_width(indexed->count) : direct_bits(states)))
        return false;
    mc_pack_longs(packed.words, indexed ? indexed->cells : states, WICK_SECTION_CELLS, packed.bits,
                  false);
    if (indexed)
        take_palette(&packed, indexed->values, indexed->count);
    hash_palette(&packed);
    replace(section, &packed);
    return true;
}

// Inlined for each width, which makes every shift a constant.
__attribute__((always_inline)) static inline void widen_words(const uint64_t *from, uint64_t *to,
                                                              uint32_t bits) {
    const uint32_t per_word = 64 / bits, per_wider = 64 / (bits + 1);
    uint8_t indices[WICK_SECTION_CELLS + 32] = {0};
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell += per_word) {
        const uint64_t word = *from++;
#pragma GCC unroll 16
        for (uint32_t i = 0; i < per_word; i++)
            indices[cell + i] = word >> i * bits & ((1U << bits) - 1);
    }
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell += per_wider) {
        uint64_t word = 0;
#pragma GCC unroll 16
        for (uint32_t i = 0; i < per_wider; i++)
            word |= (uint64_t)indices[cell + i] << i * (bits + 1);
        *to++ = word;
    }
}

// As in the game, a full palette always gains a bit, so that no run of changes repacks every time.
static bool widen_palette(host_section *section) {
    host_section wider;
    if (!reserve(&wider, section->bits + 1U))
        return false;
    if (section->bits == 4)
        widen_words(section->words, wider.words, 4);
    else if (section->bits == 5)
        widen_words(section->words, wider.words, 5);
    else
        widen_words(section->words, wider.words, section->bits == 6 ? 6 : 7);
    take_palette(&wider, section->palette, section->palette_count);
    hash_palette(&wider);
    replace(section, &wider);
    return true;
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
    const uint64_t *word = host_cell_word(section, cell, &shift);
    const uint64_t value = *word >> shift & host_cell_mask(section);
    return section->palette ? section->palette[value] : (uint32_t)value;
}

void host_section_unpack(const host_section *section, uint32_t states[WICK_SECTION_CELLS]) {
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        states[cell] = host_section_get(section, cell);
}

// As encode, but it widens the palette as far as that goes. `*fits` is false if that is not enough.
static bool encode_widening(host_section *section, uint32_t state, uint32_t *value, bool *fits) {
    hash_palette(section);
    if (section->bits == 0 && !open_palette(section))
        return false;
    while (!(*fits = encode(section, state, value)) && section->bits < MOST_PALETTE_BITS)
        if (!widen_palette(section))
            return false;
    return true;
}

bool host_section_set_new(host_section *section, uint32_t cell, uint32_t state,
                          uint32_t *old_state) {
    uint32_t value;
    bool fits;
    if (!encode_widening(section, state, &value, &fits))
        return false;
    if (fits) {
        value = (uint32_t)host_cell_exchange(section, cell, value);
        *old_state = section->palette ? section->palette[value] : value;
        return true;
    }
    uint32_t states[WICK_SECTION_CELLS];
    host_section_unpack(section, states);
    *old_state = states[cell];
    states[cell] = state;
    return pack_from(section, states, NULL);
}

bool host_section_pack(host_section *section, const uint32_t states[WICK_SECTION_CELLS]) {
    mc_paletted indexed;
    memcpy(indexed.cells, states, sizeof indexed.cells);
    mc_paletted_build(&indexed, WICK_SECTION_CELLS);
    if (indexed.count > 1)
        return pack_from(section, states,
                         indexed.count <= 1U << MOST_PALETTE_BITS ? &indexed : NULL);
    host_section_fill(section, states[0]);
    return true;
}

bool host_section_copy(host_section *section, const host_section *source) {
    host_section copy = *source;
    if (source->bits > 0) {
        if (!reserve(&copy, source->bits))
            return false;
        copy.palette_count = source->palette_count;
        copy.unhashed = source->unhashed;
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
        replace(section, &other);
    }
    memcpy(section->words, view->data, view->data_bytes);
    take_palette(section, view->palette, view->palette_count);
    return true;
}

static uint32_t sample_place(uint32_t state) {
    return state * 0x9E3779B1U >> (32 - SAMPLE_BITS);
}

// Prefetches the words of all the cells, and looks each distinct state up in the palette once,
// through a small direct-mapped cache. From the first state that misses it, cells are set singly.
bool host_section_set_cells(host_section *section, const uint16_t *cells, const uint32_t *states,
                            uint32_t count) {
    uint32_t samples[1 << SAMPLE_BITS], values[1 << SAMPLE_BITS], old_state, shift;
    uint64_t seen = 0;
    for (uint32_t i = 0; section->palette && i < 2U << section->bits; i += 16)
        __builtin_prefetch(section->palette + i, 1);
    for (uint32_t i = 0; i < count; i++) {
        seen |= UINT64_C(1) << sample_place(states[i]);
        samples[sample_place(states[i])] = states[i];
        if (section->bits > 0)
            __builtin_prefetch(host_cell_word(section, cells[i], &shift), 1);
    }
    bool fits = true;
    for (; seen && fits; seen &= seen - 1) {
        const int place = __builtin_ctzll(seen);
        if (!encode_widening(section, samples[place], &values[place], &fits))
            return false;
    }
    // A copy, which the stores to its words cannot alias.
    host_section fixed = *section;
    uint32_t done = 0;
    for (; fits && done < count && samples[sample_place(states[done])] == states[done]; done++)
        host_cell_exchange(&fixed, cells[done], values[sample_place(states[done])]);
    for (; done < count; done++)
        if (!host_section_set(section, cells[done], states[done], &old_state))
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
