// Opens a bridge, and puts a chunk's NBT together again from its data and its cuts.

#include "anvil/compression.h"
#include "pack/cuts.h"
#include "support/bytes.h"

static bool make_room(buffer *room, uint32_t size, problem *why) {
    if (!buffer_reserve(room, size))
        return problem_set(why, "out of memory");
    room->size = size;
    return true;
}

bool bridge_open(bridge *way, const store_ref *store, block_table *blocks, problem *why) {
    *way = (bridge){.store = *store, .blocks = blocks};
    wick_store_info info = {.size = sizeof info};
    if (!BRIDGE_CALL(way, why, store_info, &info))
        return false;
    way->height = (anvil_height){info.min_y / 16, info.height / 16};
    way->has_sky = !(info.flags & WICK_WORLD_NO_SKY);
    if (info.min_y / 16 < ANVIL_LOWEST_SECTION ||
        (info.min_y + (int64_t)info.height) / 16 > ANVIL_HIGHEST_SECTION + 1)
        return problem_set(why, "it is %u high from y %d, which region files cannot hold",
                           info.height, info.min_y);
    uint32_t size;
    return BRIDGE_CALL(way, why, get_store_data, NULL, 0, &size) &&
           make_room(&way->data, size, why) &&
           BRIDGE_CALL(way, why, get_store_data, way->data.bytes, size, &size) &&
           dictionary_read(&way->spellings, blocks, (nbt_span){way->data.bytes, size}, why);
}

void bridge_close(bridge *way) {
    dictionary_free(&way->spellings);
    buffer_free(&way->data);
    buffer_free(&way->payload);
    buffer_free(&way->mended.bytes);
    buffer_free(&way->hollow.bytes);
}

// The next bytes, or NULL.
static const uint8_t *take(nbt_span *data, size_t size) {
    if (size > data->size)
        return NULL;
    data->bytes += size;
    data->size -= size;
    return data->bytes - size;
}

// Copies a step's NBT, and reads its cut.
static bool read_step(nbt_span *step, nbt_output *out, cut *next, uint32_t *arguments) {
    uint32_t size;
    const uint8_t *kept = varint_take(step, &size) ? take(step, (size_t)size + 1) : NULL;
    if (!kept)
        return false;
    nbt_put_bytes(out, kept, size);
    next->kind = kept[size];
    if (next->kind == CUT_END || next->kind == CUT_NOTHING)
        return true;
    const uint8_t *rise = take(step, 1);
    if (!rise || !varint_take(step, &next->count) || next->count > WICK_SECTION_CELLS)
        return false;
    next->section_y = ((uint8_t)(next->section_y + *rise) ^ 128) - 128;
    for (uint32_t i = 0; i < next->count; i++)
        if (!varint_take(step, &arguments[i]))
            return false;
    return true;
}

// Leaves `data` at what follows the cuts.
static bool close_cuts(bridge *way, const wick_stored_chunk *at, nbt_span *data, bool hollow,
                       nbt_output *out, problem *why) {
    uint32_t arguments[WICK_SECTION_CELLS];
    cut next = {.x = at->x, .z = at->z, .arguments = arguments};
    for (nbt_restart(out);;) {
        uint32_t number;
        nbt_span shared;
        if (!varint_take(data, &number) ||
            (number > 0 && !steps_at(&way->spellings.steps, number, &shared)) ||
            !read_step(number > 0 ? &shared : data, out, &next, arguments) ||
            out->bytes.size > ANVIL_MAX_CHUNK_BYTES)
            return problem_set(why, "its data is damaged");
        if (next.kind == CUT_END)
            return !out->failed || problem_set(why, "out of memory");
        if (next.kind == CUT_NOTHING)
            continue;
        if (hollow)
            cut_leave_hollow(&next, out);
        else if (!cut_mend(way, &next, out, why))
            return false;
    }
}

static bool export_imported(bridge *way, const wick_stored_chunk *at, nbt_span data,
                            nbt_output *out, exported *result, problem *why) {
    nbt_span end = data;
    uint64_t fingerprint;
    if (!close_cuts(way, at, &end, false, out, why) ||
        !cuts_fingerprint(way, at->x, at->z, nbt_written(out), &fingerprint, why))
        return false;
    const uint8_t *tail = take(&end, sizeof fingerprint + sizeof result->timestamp);
    if (!tail)
        return problem_set(why, "its data is damaged");
    result->kind = fingerprint == load_be64(tail) ? EXPORT_EXACT : EXPORT_CHANGED;
    result->timestamp = load_be32(tail + sizeof fingerprint);
    result->annexes = end;
    nbt_value original;
    return result->kind == EXPORT_EXACT || (close_cuts(way, at, &data, true, &way->hollow, why) &&
                                            nbt_parse(nbt_written(&way->hollow), &original, why) &&
                                            bridge_spell_anew(way, at, original, out, why));
}

bool bridge_read_chunk_data(bridge *way, int32_t x, int32_t z, problem *why) {
    uint32_t size;
    return BRIDGE_CALL(way, why, get_chunk_data, x, z, NULL, 0, &size) &&
           make_room(&way->data, size, why) &&
           BRIDGE_CALL(way, why, get_chunk_data, x, z, way->data.bytes, size, &size);
}

static bool export_chunk(bridge *way, const wick_stored_chunk *at, nbt_output *out,
                         exported *result, problem *why) {
    if (!bridge_read_chunk_data(way, at->x, at->z, why))
        return false;
    nbt_span data = {way->data.bytes, way->data.size};
    const uint8_t *mark = take(&data, strlen(CUTS_MARK));
    const bool was_imported = mark && memcmp(mark, CUTS_MARK, strlen(CUTS_MARK)) == 0;
    *result = (exported){.kind = was_imported ? EXPORT_ORPHANED : EXPORT_NEW};
    return was_imported && way->spellings.was_read
               ? export_imported(way, at, data, out, result, why)
               : bridge_spell_anew(way, at, (nbt_value){0}, out, why);
}

bool bridge_export(bridge *way, const wick_stored_chunk *at, nbt_output *out, exported *result,
                   problem *why) {
    return export_chunk(way, at, out, result, why) ||
           problem_prefix(why, "chunk %d, %d", at->x, at->z);
}
