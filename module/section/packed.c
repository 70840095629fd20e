// Packed sections: making, copying and growing them, and setting one cell.

#include "section/packed.h"

#include "base/handover.h"

static size_t memory_bytes(uint32_t bits) {
    return layout_bytes(bits) + (bits <= native_layout.most_bits ? sizeof(uint32_t) << bits : 0);
}

void packed_fill(packed_section *section, const host_services *services, uint32_t state) {
    if (section->bits)
        mem_free(services, section->words, memory_bytes(section->bits));
    *section = (packed_section){.state = state};
}

// The words are not cleared, and the palette is empty.
static bool allocate(packed_section *section, const host_services *services, uint32_t bits) {
    *section =
        (packed_section){.bits = (uint16_t)bits, .words = mem_alloc(services, memory_bytes(bits))};
    if (section->words && bits <= native_layout.most_bits)
        section->palette = (uint32_t *)(section->words + view_word_count(bits));
    return section->words != NULL;
}

static void take_palette(packed_section *section, const void *palette, uint32_t count) {
    if (!section->palette || !palette)
        return;
    memcpy(section->palette, palette, count * sizeof *section->palette);
    section->palette_count = (uint16_t)count;
}

static void replace(packed_section *section, const host_services *services,
                    const packed_section *by) {
    packed_fill(section, services, 0);
    *section = *by;
}

// The view must be in our own layout.
static bool take_as_packed(packed_section *section, const host_services *services,
                           const wick_view *view) {
    packed_section copy = {.state = view->state};
    if (view->bits) {
        if (!allocate(&copy, services, view->bits))
            return false;
        memcpy(copy.words, view->data, layout_bytes(view->bits));
        take_palette(&copy, view->palette, view->palette_count);
    }
    replace(section, services, &copy);
    return true;
}

bool packed_copy(packed_section *section, const host_services *services,
                 const packed_section *from) {
    const wick_view view = packed_view(from);
    return take_as_packed(section, services, &view);
}

bool packed_from_unpacked(packed_section *section, const host_services *services,
                          unpacked_section *unpacked, pack_buffer *room) {
    wick_view view;
    unpacked_compact(unpacked);
    unpacked_pack(unpacked, &native_layout, room, &view, NULL);
    return take_as_packed(section, services, &view);
}

wick_status packed_from_view(packed_section *section, const host_services *services,
                             const wick_view *view, section_scratch *space, wick_error *error) {
    if (layout_fits(&native_layout, view) &&
        (view->bits == 0 || space->front.index->all_below(view, view->palette_count)))
        return take_as_packed(section, services, view) ? WICK_OK : fail_memory(error);
    TRY(unpacked_load(&space->front, view, error));
    return packed_from_unpacked(section, services, &space->front, &space->packed)
               ? WICK_OK
               : fail_memory(error);
}

// Gives a section of one state a palette that opens with it, so that zeroed cells are right.
static bool open_palette(packed_section *section, const host_services *services) {
    packed_section opened;
    if (!allocate(&opened, services, native_layout.least_bits))
        return false;
    memset(opened.words, 0, layout_bytes(opened.bits));
    take_palette(&opened, &section->state, 1);
    *section = opened;
    return true;
}

// Repacks the section so that it can hold one more state.
static bool grow(packed_section *section, const host_services *services, uint32_t state) {
    if (section->bits == 0)
        return open_palette(section, services);
    const wick_view view = packed_view(section);
    uint32_t values[SECTION_CELLS], bits = section->bits + 1U;
    if (bits <= native_layout.most_bits) {
        view_values(&view, values);
    } else {
        view_states(&view, values, NULL);
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            state |= values[cell];
        bits = state > UINT16_MAX ? 32 : 16;
    }
    packed_section wider;
    if (!allocate(&wider, services, bits))
        return false;
    pack_values(values, bits, wider.words);
    take_palette(&wider, section->palette, section->palette_count);
    replace(section, services, &wider);
    return true;
}

// Finds what stands for `state` in a cell, adding it to the palette if there is room.
static bool encode(packed_section *section, uint32_t state, uint32_t *value) {
    if (!section->palette) {
        *value = state;
        return section->bits > 0 && (uint64_t)state >> section->bits == 0;
    }
    uint32_t index = 0;
    while (index < section->palette_count && section->palette[index] != state)
        index++;
    if (index >> section->bits)
        return false;
    if (index == section->palette_count)
        section->palette[section->palette_count++] = state;
    *value = index;
    return true;
}

bool packed_set(packed_section *section, const host_services *services, uint32_t cell,
                uint32_t state) {
    if (section->bits == 0 && state == section->state)
        return true;
    uint32_t value, shift;
    while (!encode(section, state, &value))
        if (!grow(section, services, state))
            return false;
    uint64_t *word = &section->words[layout_locate(section->bits, cell, &shift)];
    const uint64_t field = (UINT64_C(1) << section->bits) - 1;
    *word = (*word & ~(field << shift)) | (uint64_t)value << shift;
    return true;
}

void packed_write(const packed_section *section, writer *out) {
    write_u8(out, (uint8_t)section->bits);
    if (section->bits == 0)
        write_u32(out, section->state);
    if (section->palette) {
        write_u16(out, section->palette_count);
        write_bytes(out, section->palette, section->palette_count * sizeof *section->palette);
    }
    write_bytes(out, section->words, layout_bytes(section->bits));
}

bool packed_read(packed_section *section, const host_services *services,
                 const section_scratch *space, reader *in) {
    wick_view view = {.bits = read_u8(in), .palette_entry_bytes = sizeof *section->palette};
    if (view.bits == 0) {
        view.state = read_u32(in);
    } else if (view.bits != 16 && view.bits != 32) {
        view.palette_count = read_u16(in);
        view.palette = read_span(in, view.palette_count * sizeof *section->palette);
        if (!read_expect(in, view.palette_count > 0 && layout_fits(&native_layout, &view)))
            return true;
    }
    view.data_bytes = layout_bytes(view.bits);
    view.data = read_span(in, view.data_bytes);
    if (in->failed ||
        !read_expect(in, !view.palette || space->front.index->all_below(&view, view.palette_count)))
        return true;
    return take_as_packed(section, services, &view);
}

uint64_t packed_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION,
                                native_layout.least_bits,
                                native_layout.most_bits,
                                memory_bytes(5),
                                sizeof(packed_section),
                                LAYOUT_FIELD(packed_section, bits),
                                LAYOUT_FIELD(packed_section, palette_count),
                                LAYOUT_FIELD(packed_section, state),
                                offsetof(packed_section, words)};
    return layout_hash(numbers, sizeof numbers);
}
