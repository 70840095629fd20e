#include "edit/sketch.h"

#include "base/sized.h"

enum { FARTHEST = WICK_MAX_CHUNK_COORDINATE * 16 };

const wick_box widest_bounds = {-FARTHEST,     INT32_MIN, -FARTHEST,
                                FARTHEST + 15, INT32_MAX, FARTHEST + 15};

void sketch_clear(sketch *contents) {
    const host_services *services = contents->services;
    for (size_t i = 0; i < contents->count; i++)
        column_drop(services, contents->entries[i].sections);
    mem_free(services, contents->entries, contents->capacity * sizeof *contents->entries);
    map_free(&contents->places, services);
    *contents =
        (sketch){.services = services, .tracking = contents->tracking, .bounds = contents->bounds};
}

static sketch_entry *find_entry(const sketch *contents, int32_t x, int32_t z) {
    const uintptr_t place = (uintptr_t)map_get(&contents->places, map_key(x, z));
    return place ? &contents->entries[place - 1] : NULL;
}

static bool enter_place(sketch *contents, int32_t x, int32_t z, size_t index) {
    return map_put(&contents->places, contents->services, map_key(x, z), (void *)(index + 1));
}

static wick_status add_entry(sketch *contents, int32_t x, int32_t z, sketch_entry **out,
                             wick_error *error) {
    if (!mem_reserve(contents->services, &contents->entries, &contents->capacity,
                     contents->count + 1, sizeof *contents->entries) ||
        !enter_place(contents, x, z, contents->count))
        return fail_memory(error);
    *out = &contents->entries[contents->count++];
    **out = (sketch_entry){.x = x, .z = z};
    return WICK_OK;
}

wick_status sketch_copy(sketch *copy, const sketch *contents, wick_error *error) {
    *copy = (sketch){
        .services = contents->services, .tracking = contents->tracking, .bounds = contents->bounds};
    for (size_t i = 0; i < contents->count; i++) {
        const sketch_entry *from = &contents->entries[i];
        if (!from->sections)
            continue;
        sketch_entry *entry;
        TRY(add_entry(copy, from->x, from->z, &entry, error));
        entry->sections = ref_retain(from->sections);
    }
    return WICK_OK;
}

column *sketch_column(const sketch *contents, int32_t x, int32_t z) {
    const sketch_entry *entry = find_entry(contents, x, z);
    return entry ? entry->sections : NULL;
}

slot *sketch_slot(const sketch *contents, int32_t x, int32_t y, int32_t z) {
    return column_find(sketch_column(contents, x, z), y);
}

wick_status refuse_outside(const wick_box *bounds, int64_t x, int64_t y, int64_t z,
                           wick_error *error) {
    return fail(error, WICK_INVALID,
                "%lld, %lld, %lld lies outside the world, which is %d, %d, %d to %d, %d, %d",
                (long long)x, (long long)y, (long long)z, bounds->min_x, bounds->min_y,
                bounds->min_z, bounds->max_x, bounds->max_y, bounds->max_z);
}

draft draft_begin(sketch *contents, workspace *space) {
    return (draft){
        .contents = contents,
        .tools = {.services = contents->services, .tracking = contents->tracking, .space = space},
        .count_before = contents->count};
}

wick_status draft_column(draft *work, int32_t x, int32_t z, column ***out, wick_error *error) {
    sketch *contents = work->contents;
    sketch_entry *entry = find_entry(contents, x, z);
    if ((!entry || (!entry->touched && !entry->sections)) &&
        contents->count - contents->emptied == WICK_MAX_BUFFER_CHUNKS)
        return fail(error, WICK_LIMIT, "a buffer holds at most %u chunks", WICK_MAX_BUFFER_CHUNKS);
    if (!entry)
        TRY(add_entry(contents, x, z, &entry, error));
    else if (!entry->touched)
        contents->emptied -= !entry->sections;
    if (!entry->touched) {
        entry->touched = true;
        entry->before = ref_retain(entry->sections);
        entry->touched_before = work->last_touched;
        work->last_touched = (uint32_t)(entry - contents->entries) + 1;
    }
    *out = &entry->sections;
    return WICK_OK;
}

wick_status draft_slot(draft *work, int64_t x, int64_t y, int64_t z, slot **out,
                       wick_error *error) {
    TRY(bounds_check(&work->contents->bounds, x, y, z, error));
    column **sections;
    TRY(draft_column(work, (int32_t)(x >> 4), (int32_t)(z >> 4), &sections, error));
    return column_open(sections, work->tools.services, (int32_t)(y >> 4), out, error);
}

static wick_status check_whole(const draft *work, wick_error *error) {
    for (uint32_t place = work->last_touched; place;) {
        const sketch_entry *entry = &work->contents->entries[place - 1];
        for (uint32_t i = 0; i < column_count(entry->sections); i++) {
            const slot *section = &entry->sections->slots[i];
            if (section->blocks && section->blocks->cells)
                return fail(error, WICK_INVALID,
                            "section %d, %d, %d would be partly set, in a buffer with "
                            "WICK_TRACK_NONE",
                            entry->x, section->y, entry->z);
        }
        place = entry->touched_before;
    }
    return WICK_OK;
}

// Removes the empty entries from `first` on.
static void compact(sketch *contents, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < contents->count; i++) {
        const sketch_entry entry = contents->entries[i];
        if (entry.sections && kept == i) {
            kept++;
            continue;
        }
        // Putting a key back never grows the map.
        map_remove(&contents->places, map_key(entry.x, entry.z));
        if (entry.sections) {
            enter_place(contents, entry.x, entry.z, kept);
            contents->entries[kept++] = entry;
        }
    }
    contents->emptied -= contents->count - kept;
    contents->count = kept;
}

wick_status draft_end(draft *work, wick_status status, wick_error *error) {
    sketch *contents = work->contents;
    if (status == WICK_OK && contents->tracking == WICK_TRACK_NONE)
        status = check_whole(work, error);
    for (uint32_t place = work->last_touched; place;) {
        sketch_entry *entry = &contents->entries[place - 1];
        place = entry->touched_before;
        column *kept = status == WICK_OK ? entry->sections : entry->before;
        column_drop(contents->services, status == WICK_OK ? entry->before : entry->sections);
        column_prune(&kept, contents->services);
        *entry = (sketch_entry){.x = entry->x, .z = entry->z, .sections = kept};
        contents->emptied += !kept;
    }
    compact(contents, contents->emptied > contents->count / 2 ? 0 : work->count_before);
    return status;
}

static wick_status set_in_slot(slot *section, const toolkit *tools, const wick_cell *block,
                               wick_error *error) {
    const uint32_t cell = wick_cell_index(block->x, block->y, block->z);
    return patch_set(&section->blocks, tools, cell, block->value) &&
                   (!section->payloads ||
                    payload_put(&section->payloads, tools->services, cell, NULL))
               ? WICK_OK
               : fail_memory(error);
}

static wick_status set_each(draft *work, const wick_cell *blocks, uint32_t count, uint32_t stride,
                            wick_error *error) {
    slot *section = NULL;
    wick_cell block, last = {0};
    for (uint32_t i = 0; i < count; i++, last = block) {
        strided_read(&block, sizeof block, blocks, i, stride);
        if (!section || ((block.x ^ last.x) | (block.y ^ last.y) | (block.z ^ last.z)) >> 4)
            TRY(draft_slot(work, block.x, block.y, block.z, &section, error));
        TRY(set_in_slot(section, &work->tools, &block, error));
    }
    return WICK_OK;
}

wick_status sketch_set_blocks(sketch *contents, const wick_cell *blocks, uint32_t count,
                              uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(blocks, count, stride, value, "the cells", error));
    draft work = draft_begin(contents, NULL);
    return draft_end(&work, set_each(&work, blocks, count, stride, error), error);
}

wick_status sketch_set_block(sketch *contents, const wick_cell *block, wick_error *error) {
    // One step that is whole in itself needs no draft, and so no copy of the section.
    const column *sections = sketch_column(contents, block->x >> 4, block->z >> 4);
    slot *section =
        sections && !ref_is_shared(sections) ? column_find(sections, block->y >> 4) : NULL;
    if (!section || !section->blocks ||
        payload_at(section->payloads, wick_cell_index(block->x, block->y, block->z)))
        return sketch_set_blocks(contents, block, 1, sizeof *block, error);
    return set_in_slot(section,
                       &(toolkit){.services = contents->services, .tracking = contents->tracking},
                       block, error);
}

wick_status sketch_set_payload(sketch *contents, int32_t x, int32_t y, int32_t z, const void *bytes,
                               uint32_t length, wick_error *error) {
    if (length > WICK_MAX_PAYLOAD_BYTES)
        return fail(error, WICK_LIMIT, "a payload of %u bytes is larger than the limit of %u",
                    length, WICK_MAX_PAYLOAD_BYTES);
    if (length > 0 && !bytes)
        return fail(error, WICK_INVALID, "the payload is NULL");
    sketch_entry *entry = find_entry(contents, x >> 4, z >> 4);
    slot *section = entry ? column_find(entry->sections, y >> 4) : NULL;
    const uint32_t cell = wick_cell_index(x, y, z);
    if (!section || !bit_plane_test(patch_cells(section->blocks), cell))
        return fail(error, WICK_ABSENT, "the buffer has no block at %d, %d, %d to take a payload",
                    x, y, z);
    TRY(column_open(&entry->sections, contents->services, y >> 4, &section, error));
    payload *content = length ? payload_make(contents->services, bytes, length) : NULL;
    return (content || !length) &&
                   payload_put(&section->payloads, contents->services, cell, content)
               ? WICK_OK
               : fail_memory(error);
}
