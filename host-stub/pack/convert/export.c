#include "pack/convert/export.h"

#include "anvil/compression.h"
#include "minecraft/base/bytes.h"
#include "pack/convert/placeholder.h"

// Copies a segment's NBT, and reads its placeholder.
static bool read_segment(mc_reader *segment, mc_buffer *out, placeholder *next,
                         uint32_t *arguments) {
    const mc_span nbt = mc_read_bytes(segment, mc_read_varint32(segment));
    mc_put_bytes(out, nbt.bytes, nbt.size);
    next->kind = (placeholder_kind)mc_read_number(segment, 1);
    if (next->kind == PLACEHOLDER_END || next->kind == PLACEHOLDER_NONE)
        return !segment->fault;
    next->section_y = ((uint8_t)(next->section_y + mc_read_number(segment, 1)) ^ 128) - 128;
    next->count = mc_read_varint32(segment);
    for (uint32_t i = 0; i < next->count && i < WICK_SECTION_CELLS; i++)
        arguments[i] = mc_read_varint32(segment);
    return !segment->fault && next->count <= WICK_SECTION_CELLS;
}

// Leaves `data` at what follows the template.
static bool expand_template(chunk_converter *converter, const wick_stored_chunk *at,
                            mc_reader *data, bool skeleton, mc_buffer *out, mc_error *why) {
    uint32_t arguments[WICK_SECTION_CELLS];
    placeholder next = {.x = at->x, .z = at->z, .arguments = arguments};
    for (mc_buffer_clear(out);;) {
        const uint32_t number = mc_read_varint32(data);
        mc_span bytes = {data->at, 0}; // a number that the table lacks then reads as cut short
        mc_segments_at(&converter->dictionary.segments, number, &bytes);
        mc_reader shared = mc_reader_over(bytes);
        if (!read_segment(number > 0 ? &shared : data, out, &next, arguments) ||
            out->size > ANVIL_MAX_CHUNK_BYTES)
            return mc_fail(why, "its data is damaged");
        if (next.kind == PLACEHOLDER_END)
            return !out->failed || mc_fail(why, "out of memory");
        if (next.kind == PLACEHOLDER_NONE)
            continue;
        if (skeleton)
            placeholder_expand_empty(&next, out);
        else if (!placeholder_expand(converter, &next, out, why))
            return false;
    }
}

// `data` gets what follows the magic if the chunk has a template that can be read, which is then
// taken for EXPORT_CHANGED.
static bool read_template(chunk_converter *converter, const wick_stored_chunk *at, mc_reader *data,
                          export_kind *kind, mc_error *why) {
    if (!converter_read_chunk_data(converter, at->x, at->z, why))
        return false;
    *data = mc_reader_over(mc_span_of(&converter->data));
    const uint8_t *magic = mc_read_bytes(data, strlen(TEMPLATE_MAGIC)).bytes;
    *kind = !magic || memcmp(magic, TEMPLATE_MAGIC, strlen(TEMPLATE_MAGIC)) != 0 ? EXPORT_NEW
            : converter->dictionary.was_read                                     ? EXPORT_CHANGED
                                                                                 : EXPORT_ORPHANED;
    return true;
}

static bool try_original(chunk_converter *converter, const wick_stored_chunk *at, mc_reader data,
                         mc_buffer *out, exported *result, mc_error *why) {
    uint64_t fingerprint;
    if (!expand_template(converter, at, &data, false, out, why) ||
        !chunk_fingerprint(converter, at->x, at->z, mc_span_of(out), &fingerprint, why))
        return false;
    const uint8_t *tail = mc_read_bytes(&data, sizeof fingerprint + sizeof result->timestamp).bytes;
    if (!tail)
        return mc_fail(why, "its data is damaged");
    result->kind = fingerprint == mc_load_be64(tail) ? EXPORT_EXACT : EXPORT_CHANGED;
    result->timestamp = mc_load_be32(tail + sizeof fingerprint);
    result->sidecars = (mc_span){data.at, (size_t)(data.end - data.at)};
    return true;
}

static bool blame(const wick_stored_chunk *at, mc_error *why) {
    return mc_error_prefix(why, "chunk %d, %d", at->x, at->z);
}

bool export_original(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                     exported *result, mc_error *why) {
    mc_dictionary *known = &converter->dictionary;
    mc_reader data;
    *result = (exported){0};
    bool done = read_template(converter, at, &data, &result->kind, why);
    for (int pass = 0; done && result->kind == EXPORT_CHANGED && pass <= known->has_legacy_entries;
         pass++) {
        known->prefers_legacy = pass == 1;
        done = try_original(converter, at, data, out, result, why);
    }
    known->prefers_legacy = false;
    return done || blame(at, why);
}

// The template with every placeholder empty. `root` is not there if the chunk has none.
static bool read_skeleton(chunk_converter *converter, const wick_stored_chunk *at,
                          mc_nbt_value *root, mc_error *why) {
    mc_reader data;
    export_kind kind;
    *root = (mc_nbt_value){0};
    return read_template(converter, at, &data, &kind, why) &&
           (kind != EXPORT_CHANGED ||
            (expand_template(converter, at, &data, true, &converter->skeleton, why) &&
             mc_nbt_parse(mc_span_of(&converter->skeleton), root, why)));
}

bool export_fresh(chunk_converter *converter, const wick_stored_chunk *at,
                  const encode_options *options, mc_buffer *out, mc_error *why) {
    mc_nbt_value root;
    return (read_skeleton(converter, at, &root, why) &&
            encode_chunk(converter, at, root, options, out, why)) ||
           blame(at, why);
}

bool export_chunk(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                  exported *result, mc_error *why) {
    const encode_options options = {.data_version = ENCODE_DEFAULT_VERSION,
                                    .with_light = true,
                                    .is_lit = at->flags & WICK_STORED_TRUSTED};
    return export_original(converter, at, out, result, why) &&
           (result->kind == EXPORT_EXACT || export_fresh(converter, at, &options, out, why));
}

bool export_summary(chunk_converter *converter, const wick_stored_chunk *at, chunk_summary *summary,
                    mc_error *why) {
    mc_nbt_value root;
    if (!read_skeleton(converter, at, &root, why))
        return blame(at, why);
    *summary = (chunk_summary){.is_full = root.type == MC_NBT_END || chunk_is_full(root)};
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        const int32_t y = converter->height.first_section + (int32_t)i;
        mc_paletted section;
        if (!converter_read_section(converter, at->x, y, at->z, false, &section, why))
            return blame(at, why);
        for (const uint32_t *state = section.values; state < section.values + section.count;
             state++)
            if (*state >= WICK_FIRST_STAND_IN || !mc_blocks_is_air(converter->blocks, *state))
                section_set_add_around(&summary->near_blocks, y);
    }
    return true;
}
