// Writes and reads a chunk part's blocks, biomes, heightmaps, payloads and light.

#include "store/serialise.h"

#include <xxhash.h>

#include "store/varint.h"

enum {
    DELTA_BIAS = 128,
    NIBBLE_INDICES = 16,
    LIGHT_AS_COMPUTED = 18, // in place of WICK_LEVEL_MIXED, with no array
};

static void write_palette(name_table *names, uint32_t kind, const uint32_t *ids, uint32_t count,
                          writer *out) {
    write_varint(out, count);
    for (uint32_t i = 0; i < count; i++)
        write_varint(out, names_number(names, kind, ids[i], &out->failed));
}

// Most sections have one value throughout, and the same as the last that had one.
typedef struct uniform_cache {
    uint32_t kind, id, number;
    bool is_known;
} uniform_cache;

static void write_uniform(name_table *names, uniform_cache *last, uint32_t id, writer *out) {
    if (!last->is_known || last->id != id)
        *last = (uniform_cache){last->kind, id, names_number(names, last->kind, id, &out->failed),
                                true};
    write_varint(out, 1);
    write_varint(out, last->number);
}

// Returns the count, which is 0 after a failure.
static uint32_t read_palette(cold_frame *cold, uint32_t kind, uint32_t *ids, uint32_t most,
                             reader *in) {
    const uint32_t count = read_varint(in);
    read_expect(in, count > 0 && count <= most);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        const uint32_t number = read_varint(in);
        if (read_expect(in, number < cold->id_counts[kind]))
            ids[i] = frame_ids(cold, kind)[number];
    }
    return in->failed ? 0 : count;
}

static void write_wide_blocks(name_table *names, section_scratch *space, stream_writer *to) {
    const layout any_palette = {.least_bits = 4, .most_bits = MAX_PALETTE_BITS, .entry_bytes = 4};
    wick_view view;
    unpacked_pack(&space->front, &any_palette, &space->packed, &view, NULL);
    write_palette(names, WICK_NAME_STATE, view.palette, view.palette_count, to->body);
    uint8_t *low = (uint8_t *)space->buffer, *high = low + SECTION_CELLS;
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        const uint32_t index = view_value_at(&view, cell);
        low[cell] = (uint8_t)index;
        high[cell] = (uint8_t)(index >> 8);
    }
    streams_write_array(to, low, BYTE_ARRAY);
    streams_write_array(to, high, BYTE_ARRAY);
}

// Says whether the section is all air. Indices are whole nibbles or bytes, as those that straddle
// bytes defeat both the predictor and the compressor.
static bool write_blocks(const part_schema *schema, const section_field *blocks, name_table *names,
                         uniform_cache *last, section_scratch *space, stream_writer *to) {
    if (!blocks->mixed) {
        write_uniform(names, last, blocks->value, to->body);
        return blocks->value == schema->air;
    }
    const wick_view view = field_view(blocks);
    // A section that is listed in the pool was compacted, and has not changed since.
    const bool is_canonical = blocks->mixed->listed;
    if (is_canonical && view.bits == 4) {
        write_palette(names, WICK_NAME_STATE, view.palette, view.palette_count, to->body);
        streams_write_array(to, view.data, NIBBLE_ARRAY);
        return false;
    }
    unpacked_section *unpacked = &space->front;
    unpacked_load_native(unpacked, &view);
    if (!is_canonical)
        unpacked_compact(unpacked);
    if (unpacked->count == 0) {
        write_wide_blocks(names, space, to);
        return false;
    }
    write_palette(names, WICK_NAME_STATE, unpacked->palette, unpacked->count, to->body);
    if (unpacked->count > NIBBLE_INDICES) {
        streams_write_array(to, unpacked->padded.indices.cells, BYTE_ARRAY);
    } else if (unpacked->count > 1) {
        unpacked->blit->pack(&unpacked->padded.indices, 4, space->packed.words);
        streams_write_array(to, space->packed.words, NIBBLE_ARRAY);
    }
    return unpacked->count == 1 && unpacked->palette[0] == schema->air;
}

// Completes a view that has its palette. Its cells lie in place or in the scratch's back.
static bool read_cells(wick_view *view, section_scratch *space, stream_reader *from) {
    uint8_t *room = (uint8_t *)space->back.states;
    view->bits = view->palette_count <= NIBBLE_INDICES ? 4 : 8;
    view->data = streams_read_array(from, room, view->bits == 4 ? NIBBLE_ARRAY : BYTE_ARRAY);
    if (view->palette_count <= BYTE_INDICES)
        return view->data != NULL;
    const uint8_t *low = view->data,
                  *high = streams_read_array(from, room + SECTION_CELLS, BYTE_ARRAY);
    if (!low || !high)
        return false;
    uint8_t *pairs = room + 2 * SECTION_CELLS;
    for (size_t cell = 0; cell < SECTION_CELLS; cell++) {
        pairs[2 * cell] = low[cell];
        pairs[2 * cell + 1] = high[cell];
    }
    view->bits = 16;
    view->data = pairs;
    return true;
}

// A written palette has no unused or repeated entries, so its indices need only be checked and
// narrowed, unless the registry has since merged two of its states.
static wick_status take_cells(packed_section *cells, const host_services *services, wick_view *view,
                              bool merged, section_scratch *space) {
    if (view->bits == 8 || merged) {
        TRY(unpacked_load(&space->front, view, NULL));
        if (merged)
            unpacked_compact(&space->front);
        unpacked_pack(&space->front, &native_layout, &space->packed, view, NULL);
    }
    return packed_from_view(cells, services, view, space, NULL);
}

static wick_status read_blocks(part_schema *schema, section_field *blocks, cold_frame *cold,
                               section_scratch *space, stream_reader *from, wick_error *error) {
    const uint32_t count =
        read_palette(cold, WICK_NAME_STATE, space->buffer, SECTION_CELLS, &from->body);
    if (count == 1)
        blocks->value = space->buffer[0];
    wick_view view = {.palette = space->buffer,
                      .palette_count = count,
                      .palette_entry_bytes = sizeof *space->buffer};
    if (count <= 1 || !read_cells(&view, space, from))
        return WICK_OK;
    packed_section cells = {0};
    const wick_status status =
        take_cells(&cells, schema->interned.services, &view, cold->repeats == LEVEL_NONE, space);
    if (!read_expect(&from->body, status != WICK_BAD_VIEW))
        return WICK_OK;
    return status == WICK_OK && field_of_blocks(schema, &cells, blocks) ? WICK_OK
                                                                        : fail_memory(error);
}

static void write_biomes(const section_field *biomes, name_table *names, uniform_cache *last,
                         writer *out) {
    if (!biomes->mixed) {
        write_uniform(names, last, biomes->value, out);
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

static bool read_biomes(part_schema *schema, section_field *biomes, cold_frame *cold, reader *in) {
    uint32_t cubes[WICK_SECTION_BIOMES], palette[WICK_SECTION_BIOMES];
    const uint32_t count = read_palette(cold, WICK_NAME_BIOME, palette, WICK_SECTION_BIOMES, in);
    if (count == 1)
        biomes->value = palette[0];
    const uint8_t *indices = count > 1 ? read_span(in, WICK_SECTION_BIOMES) : NULL;
    if (!indices)
        return true;
    for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++) {
        if (!read_expect(in, indices[i] < count))
            return true;
        cubes[i] = palette[indices[i]];
    }
    return field_of_biomes(schema, cubes, biomes);
}

// A height is written as its difference from the kind before, or in the first from the column
// before: a plane of low bytes, and one of high bytes. Returns how many of the two are needed.
static uint8_t delta_encode(const uint16_t *restrict heights, const uint16_t *restrict expected,
                            uint8_t *restrict planes) {
    uint16_t differences = 0, steps = 0;
    for (size_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++) {
        const uint16_t step = heights[column] - expected[column] + DELTA_BIAS;
        planes[column] = (uint8_t)step;
        planes[WICK_HEIGHTMAP_COLUMNS + column] = (uint8_t)(step >> 8);
        differences |= step ^ DELTA_BIAS;
        steps |= step;
    }
    return (differences != 0) + (steps > UINT8_MAX);
}

// Takes the heights of the kind before, or zeros for the first. Says whether none passes `most`.
static bool delta_decode(uint16_t *restrict heights, const uint8_t *restrict planes, uint8_t count,
                         bool first, uint16_t most) {
    for (size_t column = 0; count > 0 && column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] += planes[column] - DELTA_BIAS;
    for (size_t column = 0; count > 1 && column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] += planes[WICK_HEIGHTMAP_COLUMNS + column] << 8;
    uint16_t sum = 0, excess = 0;
    for (size_t column = 0; first && column < WICK_HEIGHTMAP_COLUMNS; column++)
        heights[column] = sum += heights[column];
    for (size_t column = 0; column < WICK_HEIGHTMAP_COLUMNS; column++)
        excess |= heights[column] > most;
    return !excess;
}

static void write_heightmaps(const content *all, writer *out) {
    uint8_t kinds = 0;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        kinds |= all->heights[kind] ? WICK_BLOCK_HEIGHTMAP(kind) : 0;
    write_u8(out, kinds);
    uint16_t shifted[WICK_HEIGHTMAP_COLUMNS] = {0};
    for (const uint16_t *expected = shifted; kinds; kinds &= kinds - 1) {
        const uint16_t *heights = (const void *)all->heights[__builtin_ctz(kinds)]->bytes;
        if (expected == shifted)
            memcpy(shifted + 1, heights, sizeof shifted - sizeof *shifted);
        uint8_t planes[2 * WICK_HEIGHTMAP_COLUMNS];
        const uint8_t count = delta_encode(heights, expected, planes);
        write_u8(out, count);
        write_bytes(out, planes, (size_t)count * WICK_HEIGHTMAP_COLUMNS);
        expected = heights;
    }
}

static bool read_heightmaps(const part_schema *schema, content *all, reader *in) {
    uint16_t heights[WICK_HEIGHTMAP_COLUMNS] = {0};
    for (uint32_t every = read_u8(in), kinds = every; kinds; kinds &= kinds - 1) {
        const uint8_t count = read_u8(in),
                      *room = read_span(in, (size_t)count * WICK_HEIGHTMAP_COLUMNS);
        const uint16_t most = (uint16_t)(schema->section_count * 16);
        if (!room || !read_expect(in, count <= 2 &&
                                          delta_decode(heights, room, count, kinds == every, most)))
            return true;
        payload *made = payload_make(schema->interned.services, heights, sizeof heights);
        if (!made)
            return false;
        all->heights[__builtin_ctz(kinds)] = made;
        all->payload_bytes += payload_size(made);
    }
    return true;
}

void plain_write_content(const part_schema *schema, const content *all, name_table *names,
                         section_scratch *space, stream_writer *to) {
    writer *out = to->body;
    bool blank = all->payload_bytes == 0;
    // The heightmaps load while the sections are written.
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++)
        if (all->heights[kind])
            prefetch_bytes(all->heights[kind]->bytes, WICK_HEIGHTMAP_COLUMNS * sizeof(uint16_t));
    uniform_cache state = {.kind = WICK_NAME_STATE}, biome = {.kind = WICK_NAME_BIOME};
    for (int i = 0; i < schema->section_count; i++)
        blank &= write_blocks(schema, &all->sections[i].blocks, names, &state, space, to);
    for (int i = 0; i < schema->section_count; i++) {
        const section_field *biomes = &all->sections[i].biomes;
        write_biomes(biomes, names, &biome, out);
        blank &= !biomes->mixed && biomes->value == schema->biome;
    }
    write_heightmaps(all, out);
    for (int i = 0; i < schema->section_count; i++)
        payloads_write(all->sections[i].payloads, out);
    if (all->data)
        write_bytes(out, all->data->bytes, all->data->length);
    streams_end(to);
    if (blank)
        out->length = 0;
}

static wick_status read_payloads(const part_schema *schema, content *all, reader *in,
                                 wick_error *error) {
    for (int i = 0; i < schema->section_count; i++) {
        payload_list **payloads = &all->sections[i].payloads;
        TRY(payloads_read(payloads, schema->interned.services, in, error));
        all->payload_bytes += payloads_size(*payloads);
    }
    if (!read_expect(in, in->left <= WICK_MAX_DATA_BYTES) || in->left == 0)
        return WICK_OK;
    all->data = payload_make(schema->interned.services, in->next, (uint32_t)in->left);
    all->payload_bytes += payload_size(all->data);
    return all->data ? WICK_OK : fail_memory(error);
}

wick_status plain_read_content(part_schema *schema, content *all, cold_frame *cold,
                               section_scratch *space, stream_reader *from, wick_error *error) {
    reader *in = &from->body;
    for (int i = 0; i < schema->section_count; i++)
        TRY(read_blocks(schema, &all->sections[i].blocks, cold, space, from, error));
    for (int i = 0; i < schema->section_count; i++)
        if (!read_biomes(schema, &all->sections[i].biomes, cold, in))
            return fail_memory(error);
    if (!read_heightmaps(schema, all, in))
        return fail_memory(error);
    TRY(read_payloads(schema, all, in, error));
    return streams_close(from, "its content", error);
}

// Gives `array` XOR a section's computed light.
static const uint8_t *apply_computed(const wick_chunk_light *computed, int index,
                                     const uint8_t *restrict array, uint8_t *restrict out) {
    const uint32_t kind = index / computed->section_count,
                   section = index % computed->section_count;
    const uint8_t *restrict mask = computed->arrays[kind][section];
    const uint8_t both_cells = (uint8_t)(computed->levels[kind][section] * 17);
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES && mask; i++)
        out[i] = array[i] ^ mask[i];
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES && !mask; i++)
        out[i] = array[i] ^ both_cells;
    return out;
}

static const uint8_t *computed_array(const wick_chunk_light *computed, int index) {
    return computed
               ? computed->arrays[index / computed->section_count][index % computed->section_count]
               : NULL;
}

static uint8_t light_code(const section_field *light, const wick_chunk_light *computed, int index) {
    const uint8_t *array = computed_array(computed, index);
    return light[index].mixed && array &&
                   !memcmp(array, light[index].mixed->bytes, WICK_LIGHT_BYTES)
               ? LIGHT_AS_COMPUTED
               : (uint8_t)light[index].value;
}

// Guards against a reader that computes other light than the writer did.
static uint32_t light_check(const part_schema *schema, const section_field *light) {
    uint64_t check = 0;
    for (int i = 0; i < light_fields(schema); i++)
        if (light[i].mixed)
            check = XXH3_64bits_withSeed(light[i].mixed->bytes, WICK_LIGHT_BYTES, check);
    return (uint32_t)check;
}

void plain_write_light(const part_schema *schema, const section_field *light,
                       const wick_chunk_light *computed, stream_writer *to) {
    uint8_t codes[2 * (MAX_SECTIONS + 2)], difference[WICK_LIGHT_BYTES];
    bool blank = true;
    for (int i = 0; i < light_fields(schema); i++) {
        codes[i] = light_code(light, computed, i);
        blank &= codes[i] == WICK_LEVEL_ABSENT;
    }
    write_bytes(to->body, codes, light_fields(schema));
    for (int i = 0; i < light_fields(schema); i++) {
        if (!light[i].mixed || codes[i] != WICK_LEVEL_MIXED)
            continue;
        const uint8_t *array = light[i].mixed->bytes;
        streams_write_array(to, computed ? apply_computed(computed, i, array, difference) : array,
                            LIGHT_ARRAY);
    }
    if (computed)
        write_u32(to->body, light_check(schema, light));
    streams_end(to);
    if (blank)
        to->body->length = 0;
}

static bool read_light_field(part_schema *schema, section_field *light, uint32_t code,
                             const wick_chunk_light *computed, int index, stream_reader *from) {
    uint8_t room[WICK_LIGHT_BYTES], restored[WICK_LIGHT_BYTES];
    const uint8_t *array = code == WICK_LEVEL_MIXED    ? streams_read_array(from, room, LIGHT_ARRAY)
                           : code == LIGHT_AS_COMPUTED ? computed_array(computed, index)
                                                       : NULL;
    if (!read_expect(&from->body, array || code < WICK_LEVEL_MIXED || code == WICK_LEVEL_ABSENT))
        return true;
    if (array && computed && code == WICK_LEVEL_MIXED)
        array = apply_computed(computed, index, array, restored);
    return field_of_light(schema, array, array ? WICK_LEVEL_MIXED : code,
                          &(interned_section *){NULL}, &light[index]);
}

wick_status plain_read_light(part_schema *schema, section_field *light,
                             const wick_chunk_light *computed, stream_reader *from,
                             wick_error *error) {
    reader *in = &from->body;
    const uint8_t *codes = read_span(in, light_fields(schema));
    for (int i = 0; codes && i < light_fields(schema); i++)
        if (!read_light_field(schema, light, codes[i], computed, i, from))
            return fail_memory(error);
    if (computed)
        read_expect(in, read_u32(in) == light_check(schema, light));
    read_expect(in, in->left == 0);
    return streams_close(from, "its light", error);
}
