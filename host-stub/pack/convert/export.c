#include "pack/convert/export.h"

#include "anvil/compression.h"
#include "pack/convert/encode.h"
#include "pack/convert/placeholder.h"
#include "support/bytes.h"

// The next bytes, or NULL.
static const uint8_t *take(nbt_span *data, size_t size) {
    if (size > data->size)
        return NULL;
    data->bytes += size;
    data->size -= size;
    return data->bytes - size;
}

// Copies a segment's NBT, and reads its placeholder.
static bool read_segment(nbt_span *segment, nbt_output *out, placeholder *next,
                         uint32_t *arguments) {
    uint32_t size;
    const uint8_t *kept = varint_take(segment, &size) ? take(segment, (size_t)size + 1) : NULL;
    if (!kept)
        return false;
    nbt_put_bytes(out, kept, size);
    next->kind = kept[size];
    if (next->kind == PLACEHOLDER_END || next->kind == PLACEHOLDER_NONE)
        return true;
    const uint8_t *rise = take(segment, 1);
    if (!rise || !varint_take(segment, &next->count) || next->count > WICK_SECTION_CELLS)
        return false;
    next->section_y = ((uint8_t)(next->section_y + *rise) ^ 128) - 128;
    for (uint32_t i = 0; i < next->count; i++)
        if (!varint_take(segment, &arguments[i]))
            return false;
    return true;
}

// Leaves `data` at what follows the template.
static bool expand_template(chunk_converter *converter, const wick_stored_chunk *at, nbt_span *data,
                            bool skeleton, nbt_output *out, problem *why) {
    uint32_t arguments[WICK_SECTION_CELLS];
    placeholder next = {.x = at->x, .z = at->z, .arguments = arguments};
    for (nbt_restart(out);;) {
        uint32_t number;
        nbt_span shared;
        if (!varint_take(data, &number) ||
            (number > 0 && !segments_at(&converter->dictionary.segments, number, &shared)) ||
            !read_segment(number > 0 ? &shared : data, out, &next, arguments) ||
            out->bytes.size > ANVIL_MAX_CHUNK_BYTES)
            return problem_set(why, "its data is damaged");
        if (next.kind == PLACEHOLDER_END)
            return !out->failed || problem_set(why, "out of memory");
        if (next.kind == PLACEHOLDER_NONE)
            continue;
        if (skeleton)
            placeholder_expand_empty(&next, out);
        else if (!placeholder_expand(converter, &next, out, why))
            return false;
    }
}

static bool export_imported(chunk_converter *converter, const wick_stored_chunk *at, nbt_span data,
                            nbt_output *out, exported *result, problem *why) {
    nbt_span end = data;
    uint64_t fingerprint;
    if (!expand_template(converter, at, &end, false, out, why) ||
        !chunk_fingerprint(converter, at->x, at->z, nbt_written(out), &fingerprint, why))
        return false;
    const uint8_t *tail = take(&end, sizeof fingerprint + sizeof result->timestamp);
    if (!tail)
        return problem_set(why, "its data is damaged");
    result->kind = fingerprint == load_be64(tail) ? EXPORT_EXACT : EXPORT_CHANGED;
    result->timestamp = load_be32(tail + sizeof fingerprint);
    result->sidecars = end;
    nbt_value original;
    return result->kind == EXPORT_EXACT ||
           (expand_template(converter, at, &data, true, &converter->skeleton, why) &&
            nbt_parse(nbt_written(&converter->skeleton), &original, why) &&
            encode_chunk(converter, at, original, out, why));
}

static bool export_any(chunk_converter *converter, const wick_stored_chunk *at, nbt_output *out,
                       exported *result, problem *why) {
    if (!converter_read_chunk_data(converter, at->x, at->z, why))
        return false;
    nbt_span data = {converter->data.bytes, converter->data.size};
    const uint8_t *mark = take(&data, strlen(TEMPLATE_MAGIC));
    const bool was_imported = mark && memcmp(mark, TEMPLATE_MAGIC, strlen(TEMPLATE_MAGIC)) == 0;
    *result = (exported){.kind = was_imported ? EXPORT_ORPHANED : EXPORT_NEW};
    return was_imported && converter->dictionary.was_read
               ? export_imported(converter, at, data, out, result, why)
               : encode_chunk(converter, at, (nbt_value){0}, out, why);
}

bool export_chunk(chunk_converter *converter, const wick_stored_chunk *at, nbt_output *out,
                  exported *result, problem *why) {
    return export_any(converter, at, out, result, why) ||
           problem_prefix(why, "chunk %d, %d", at->x, at->z);
}
