#include "store/plain.h"

#include <xxhash.h>

#include "store/varint.h"

enum {
    HEIGHT_BYTES = WICK_CHUNK_COLUMNS * sizeof(uint16_t),
    STEP_BIAS = 128,
    LIGHT_AS_COMPUTED = 18, // in place of WICK_LIGHT_MIXED, with no array
};

// Whole nibbles or bytes, as a compressor finds no repeats in cells that straddle bytes.
static uint32_t cell_bits(uint32_t entries) {
    return entries <= 1 ? 0 : entries <= 16 ? 4 : entries <= BYTE_INDICES ? 8 : 16;
}

static void write_palette(name_table *names, uint32_t kind, const uint32_t *ids, uint32_t count,
                          writer *out) {
    write_varint(out, count);
    for (uint32_t i = 0; i < count; i++)
        write_varint(out, names_number(names, kind, ids[i], &out->failed));
}

// Returns the count, which is 0 after a failure.
static uint32_t read_palette(frame *cold, uint32_t kind, uint32_t *ids, uint32_t most, reader *in) {
    const uint32_t count = read_varint(in);
    read_expect(in, count > 0 && count <= most);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        const uint32_t number = read_varint(in);
        if (read_expect(in, number < cold->id_counts[kind]))
            ids[i] = frame_ids(cold, kind)[number];
    }
    return in->failed ? 0 : count;
}

static void write_wide_blocks(name_table *names, workbench *bench, writer *out) {
    const layout any_palette = {.least_bits = 4, .most_bits = MOST_PALETTE_BITS, .entry_bytes = 4};
    wick_view view;
    canvas_pack(&bench->front, &any_palette, &bench->packed, &view, NULL);
    write_palette(names, WICK_NAME_STATE, view.palette, view.palette_count, out);
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        write_u16(out, (uint16_t)view_value_at(&view, cell));
}

// Says whether the section is all air.
static bool write_blocks(const mould *form, const field *blocks, name_table *names,
                         workbench *bench, writer *out) {
    const wick_view view = field_view(blocks);
    // What is listed was tidied, and has not changed since.
    const bool is_tidy = blocks->mixed && blocks->mixed->listed;
    if (is_tidy && view.bits == 4) {
        write_palette(names, WICK_NAME_STATE, view.palette, view.palette_count, out);
        write_bytes(out, view.data, view.data_bytes);
        return false;
    }
    canvas *sheet = &bench->front;
    canvas_load_own(sheet, &view);
    if (!is_tidy)
        canvas_tidy(sheet);
    if (sheet->count == 0) {
        write_wide_blocks(names, bench, out);
        return false;
    }
    write_palette(names, WICK_NAME_STATE, sheet->palette, sheet->count, out);
    const uint32_t bits = cell_bits(sheet->count);
    if (bits > 0) {
        sheet->painting->pack(&sheet->padded.indices, bits, bench->packed.words);
        write_bytes(out, bench->packed.words, layout_bytes(bits));
    }
    return bits == 0 && sheet->palette[0] == form->air;
}

// A writer's palette is tidy already, so byte indices have only to be checked and narrowed.
static bool narrow_cells(wick_view *view, workbench *bench) {
    if (canvas_load(&bench->front, view, NULL) != WICK_OK)
        return false;
    canvas_pack(&bench->front, &own_layout, &bench->packed, view, NULL);
    return true;
}

static wick_status read_blocks(mould *form, field *blocks, frame *cold, workbench *bench,
                               reader *in, wick_error *error) {
    const uint32_t count = read_palette(cold, WICK_NAME_STATE, bench->buffer, SECTION_CELLS, in);
    if (count == 1)
        blocks->value = bench->buffer[0];
    if (count <= 1)
        return WICK_OK;
    wick_view view = {.bits = cell_bits(count),
                      .palette = bench->buffer,
                      .palette_count = count,
                      .palette_entry_bytes = sizeof *bench->buffer};
    view.data = read_room(in, layout_bytes(view.bits));
    if (!view.data || !read_expect(in, view.bits != 8 || narrow_cells(&view, bench)))
        return WICK_OK;
    packed_section cells = {0};
    const wick_status status = packed_take_view(&cells, form->pieces.lent, &view, bench, NULL);
    if (!read_expect(in, status != WICK_BAD_VIEW))
        return WICK_OK;
    return status == WICK_OK && field_of_blocks(form, &cells, blocks) ? WICK_OK
                                                                      : fail_memory(error);
}

static void write_biomes(const field *biomes, name_table *names, writer *out) {
    if (!biomes->mixed) {
        write_palette(names, WICK_NAME_BIOME, &biomes->value, 1, out);
        return;
    }
    uint32_t cubes[WICK_SECTION_BIOMES], palette[WICK_SECTION_BIOMES], count = 0;
    uint8_t indices[WICK_SECTION_BIOMES];
    field_biomes(biomes, cubes);
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++) {
        palette[count] = cubes[i];
        for (indices[i] = 0; palette[indices[i]] != cubes[i];)
            indices[i]++;
        count += indices[i] == count;
    }
    write_palette(names, WICK_NAME_BIOME, palette, count, out);
    write_bytes(out, indices, sizeof indices);
}

static bool read_biomes(mould *form, field *biomes, frame *cold, reader *in) {
    uint32_t cubes[WICK_SECTION_BIOMES], palette[WICK_SECTION_BIOMES];
    const uint32_t count = read_palette(cold, WICK_NAME_BIOME, palette, WICK_SECTION_BIOMES, in);
    if (count == 1)
        biomes->value = palette[0];
    const uint8_t *indices = count > 1 ? read_room(in, WICK_SECTION_BIOMES) : NULL;
    if (!indices)
        return true;
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++) {
        if (!read_expect(in, indices[i] < count))
            return true;
        cubes[i] = palette[indices[i]];
    }
    return field_of_biomes(form, cubes, biomes);
}

// A height is written as its difference from the kind before, or in the first from the column
// before. Low bytes come first, as the high ones are nearly all alike.
static void split_steps(const uint16_t *restrict heights, const uint16_t *restrict expected,
                        uint8_t *restrict planes) {
    for (size_t column = 0; column < WICK_CHUNK_COLUMNS; column++) {
        const uint16_t step = heights[column] - expected[column] + STEP_BIAS;
        planes[column] = (uint8_t)step;
        planes[WICK_CHUNK_COLUMNS + column] = (uint8_t)(step >> 8);
    }
}

// Takes the heights of the kind before, or zeros for the first. Says whether none passes `most`.
static bool add_steps(uint16_t *restrict heights, const uint8_t *restrict planes, bool first,
                      uint16_t most) {
    for (size_t column = 0; column < WICK_CHUNK_COLUMNS; column++)
        heights[column] += (planes[column] | planes[WICK_CHUNK_COLUMNS + column] << 8) - STEP_BIAS;
    uint16_t sum = 0, excess = 0;
    for (size_t column = 0; first && column < WICK_CHUNK_COLUMNS; column++)
        heights[column] = sum += heights[column];
    for (size_t column = 0; column < WICK_CHUNK_COLUMNS; column++)
        excess |= heights[column] > most;
    return !excess;
}

static void write_heightmaps(const content *all, writer *out) {
    uint8_t kinds = 0;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        kinds |= all->heights[kind] ? WICK_BLOCK_HEIGHTMAP(kind) : 0;
    write_u8(out, kinds);
    uint16_t shifted[WICK_CHUNK_COLUMNS] = {0};
    for (const uint16_t *expected = shifted; kinds; kinds &= kinds - 1) {
        const uint16_t *heights = (const void *)all->heights[__builtin_ctz(kinds)]->bytes;
        if (expected == shifted)
            memcpy(shifted + 1, heights, sizeof shifted - sizeof *shifted);
        uint8_t *room = write_room(out, HEIGHT_BYTES);
        if (room)
            split_steps(heights, expected, room);
        expected = heights;
    }
}

static bool read_heightmaps(const mould *form, content *all, reader *in) {
    uint16_t heights[WICK_CHUNK_COLUMNS] = {0};
    for (uint32_t every = read_u8(in), kinds = every; kinds; kinds &= kinds - 1) {
        const uint8_t *room = read_room(in, HEIGHT_BYTES);
        const uint16_t most = (uint16_t)(form->section_count * 16);
        if (!room || !read_expect(in, add_steps(heights, room, kinds == every, most)))
            return true;
        payload *made = payload_make(form->pieces.lent, heights, sizeof heights);
        if (!made)
            return false;
        all->heights[__builtin_ctz(kinds)] = made;
        all->carried_bytes += carried_by(made);
    }
    return true;
}

void plain_write_content(const mould *form, const content *all, name_table *names, workbench *bench,
                         writer *out) {
    bool blank = all->carried_bytes == 0;
    for (int i = 0; i < form->section_count; i++)
        blank &= write_blocks(form, &all->sections[i].blocks, names, bench, out);
    for (int i = 0; i < form->section_count; i++) {
        const field *biomes = &all->sections[i].biomes;
        write_biomes(biomes, names, out);
        blank &= !biomes->mixed && biomes->value == form->biome;
    }
    write_heightmaps(all, out);
    for (int i = 0; i < form->section_count; i++)
        payloads_write(all->sections[i].payloads, out);
    if (all->data)
        write_bytes(out, all->data->bytes, all->data->length);
    if (blank)
        out->length = 0;
}

static wick_status read_carried(const mould *form, content *all, reader *in, wick_error *error) {
    for (int i = 0; i < form->section_count; i++) {
        payload_list **payloads = &all->sections[i].payloads;
        TRY(payloads_read(payloads, form->pieces.lent, in, error));
        for (uint32_t item = 0; item < payload_count(*payloads); item++)
            all->carried_bytes += carried_by((*payloads)->items[item].content);
    }
    if (!read_expect(in, in->left <= WICK_MAX_DATA_BYTES) || in->left == 0)
        return WICK_OK;
    all->data = payload_make(form->pieces.lent, in->next, (uint32_t)in->left);
    all->carried_bytes += carried_by(all->data);
    return all->data ? WICK_OK : fail_memory(error);
}

wick_status plain_read_content(mould *form, content *all, frame *cold, workbench *bench, reader *in,
                               wick_error *error) {
    for (int i = 0; i < form->section_count; i++)
        TRY(read_blocks(form, &all->sections[i].blocks, cold, bench, in, error));
    for (int i = 0; i < form->section_count; i++)
        if (!read_biomes(form, &all->sections[i].biomes, cold, in))
            return fail_memory(error);
    if (!read_heightmaps(form, all, in))
        return fail_memory(error);
    TRY(read_carried(form, all, in, error));
    return reader_status(in, "its content", error);
}

// XORs a section's computed light onto an array.
static void apply_computed(const wick_chunk_light *computed, int index, uint8_t *restrict array) {
    const uint32_t kind = index / computed->section_count,
                   section = index % computed->section_count;
    const uint8_t *restrict mask = computed->arrays[kind][section];
    const uint8_t both_cells = (uint8_t)(computed->levels[kind][section] * 17);
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES && mask; i++)
        array[i] ^= mask[i];
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES && !mask; i++)
        array[i] ^= both_cells;
}

static const uint8_t *computed_array(const wick_chunk_light *computed, int index) {
    return computed
               ? computed->arrays[index / computed->section_count][index % computed->section_count]
               : NULL;
}

static uint8_t light_code(const field *light, const wick_chunk_light *computed, int index) {
    const uint8_t *array = computed_array(computed, index);
    return light[index].mixed && array &&
                   !memcmp(array, light[index].mixed->bytes, WICK_LIGHT_BYTES)
               ? LIGHT_AS_COMPUTED
               : (uint8_t)light[index].value;
}

// Guards against a reader that computes other light than the writer did.
static uint32_t light_check(const mould *form, const field *light) {
    uint64_t check = 0;
    for (int i = 0; i < light_fields(form); i++)
        if (light[i].mixed)
            check = XXH3_64bits_withSeed(light[i].mixed->bytes, WICK_LIGHT_BYTES, check);
    return (uint32_t)check;
}

void plain_write_light(const mould *form, const field *light, const wick_chunk_light *computed,
                       writer *out) {
    uint8_t codes[2 * (MAX_SECTIONS + 2)];
    bool blank = true;
    for (int i = 0; i < light_fields(form); i++) {
        codes[i] = light_code(light, computed, i);
        blank &= codes[i] == WICK_LIGHT_ABSENT;
    }
    if (blank)
        return;
    write_bytes(out, codes, light_fields(form));
    for (int i = 0; i < light_fields(form); i++) {
        if (!light[i].mixed || codes[i] != WICK_LIGHT_MIXED)
            continue;
        write_bytes(out, light[i].mixed->bytes, WICK_LIGHT_BYTES);
        if (computed && !out->failed)
            apply_computed(computed, i, out->bytes + out->length - WICK_LIGHT_BYTES);
    }
    if (computed)
        write_u32(out, light_check(form, light));
}

static bool read_light_field(mould *form, field *light, uint32_t code,
                             const wick_chunk_light *computed, int index, reader *in) {
    uint8_t mended[WICK_LIGHT_BYTES];
    const uint8_t *array = code == WICK_LIGHT_MIXED    ? read_room(in, WICK_LIGHT_BYTES)
                           : code == LIGHT_AS_COMPUTED ? computed_array(computed, index)
                                                       : NULL;
    if (!read_expect(in, array || code < WICK_LIGHT_MIXED || code == WICK_LIGHT_ABSENT))
        return true;
    if (array && computed && code == WICK_LIGHT_MIXED) {
        array = memcpy(mended, array, sizeof mended);
        apply_computed(computed, index, mended);
    }
    return field_of_light(form, array, array ? WICK_LIGHT_MIXED : code, &(piece *){NULL},
                          &light[index]);
}

wick_status plain_read_light(mould *form, field *light, const wick_chunk_light *computed,
                             reader *in, wick_error *error) {
    const uint8_t *codes = read_room(in, light_fields(form));
    for (int i = 0; codes && i < light_fields(form); i++)
        if (!read_light_field(form, light, codes[i], computed, i, in))
            return fail_memory(error);
    if (computed)
        read_expect(in, read_u32(in) == light_check(form, light));
    read_expect(in, in->left == 0);
    return reader_status(in, "its light", error);
}
