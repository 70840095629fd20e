#include "support/views.h"

#include "support/check.h"
#include "support/toy_blocks.h"

view_form random_view_form(prng *rng) {
    view_form form = {0};
    form.bits = (uint32_t)(rng_chance(rng, 30) ? 0 : rng_below(rng, rng_chance(rng, 70) ? 9 : 33));
    form.palette_bytes = (uint32_t)rng_below(rng, 3) * 2;
    form.misalignment = (uint32_t)rng_below(rng, 8);
    form.unused_entries = rng_chance(rng, 30);
    form.large_states = rng_chance(rng, 20);
    form.in_buffer = rng_chance(rng, 5);
    return form;
}

static uint32_t bits_for(uint32_t highest) {
    return highest ? 32 - (uint32_t)__builtin_clz(highest) : 0;
}

// Replaces each value by its index, and returns the highest index allowed.
static uint32_t make_palette(uint32_t *values, view_form form, prng *rng, encoded_view *memory,
                             wick_view *view) {
    uint32_t entries[TOY_STATES + 8], count = 0;
    int index_of[TOY_STATES];
    memset(index_of, 0xFF, sizeof index_of);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        int *index = &index_of[values[cell] % TOY_STATES];
        if (*index < 0) {
            *index = (int)count;
            entries[count++] = values[cell];
        }
        values[cell] = (uint32_t)*index;
    }
    for (int unused = form.unused_entries ? rng_below(rng, 8) : 0; unused > 0; unused--)
        entries[count++] = toy_random(rng);
    memory->palette = must_allocate(form.misalignment + count * form.palette_bytes, 1);
    for (uint32_t i = 0; i < count; i++)
        memcpy(memory->palette + form.misalignment + i * form.palette_bytes, &entries[i],
               form.palette_bytes);
    view->palette = memory->palette + form.misalignment;
    view->palette_count = count;
    view->palette_entry_bytes =
        form.palette_bytes == 4 && rng_chance(rng, 50) ? 0 : form.palette_bytes;
    return count - 1;
}

static void pack(const uint32_t *values, view_form form, prng *rng, encoded_view *memory,
                 wick_view *view) {
    const uint32_t bits = view->bits, per_word = 64 / bits;
    const uint32_t words = (WICK_SECTION_CELLS + per_word - 1) / per_word;
    memory->data = must_allocate(form.misalignment + words * 8, 1);
    for (uint32_t i = 0, cell = 0; i < words; i++) {
        uint64_t word = 0;
        uint32_t used = 0;
        for (; used + bits <= 64 && cell < WICK_SECTION_CELLS; used += bits)
            word |= (uint64_t)values[cell++] << used;
        if (used < 64)
            word |= (uint64_t)rng_next(rng) << used;
        memcpy(memory->data + form.misalignment + i * 8, &word, 8);
    }
    view->data = memory->data + form.misalignment;
    view->data_bytes = form.misalignment & 1 ? words * 8 : 0;
}

void encode_view(const uint16_t states[WICK_SECTION_CELLS], view_form form, prng *rng,
                 encoded_view *memory, wick_view *view) {
    const uint32_t multiples = form.palette_bytes == 2 ? 200 : 13000000;
    const uint32_t offset = form.large_states ? (uint32_t)rng_below(rng, 5) * (multiples / 4) : 0;
    uint32_t values[WICK_SECTION_CELLS], highest = 0;
    bool uniform = true;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        values[cell] = states[cell] + offset * TOY_STATES;
        highest |= values[cell];
        uniform &= states[cell] == states[0];
    }
    if (form.in_buffer && view->buffer) {
        view->data = memcpy(view->buffer, values, sizeof values);
        view->bits = 32;
        return;
    }
    view->state = form.palette_bytes ? TOY_LAMP : values[0];
    if (form.palette_bytes)
        highest = make_palette(values, form, rng, memory, view);
    if (uniform && form.bits == 0)
        return;
    view->bits = form.bits > bits_for(highest) ? form.bits : bits_for(highest);
    pack(values, form, rng, memory, view);
}

void encoded_view_free(encoded_view *memory) {
    free(memory->data);
    free(memory->palette);
    *memory = (encoded_view){0};
}
