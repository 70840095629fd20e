// Patch maps, their transactions, and setting single blocks and payloads.

#include "edit/patch_map.h"

#include "base/sized.h"

void patch_map_clear(patch_map *contents) {
    const host_services *services = contents->services;
    for (size_t i = 0; i < contents->count; i++)
        chunk_patch_release(services, contents->entries[i].sections);
    mem_free(services, contents->entries, contents->capacity * sizeof *contents->entries);
    map_free(&contents->indices, services);
    clipboard_clear(&contents->clipboard, services);
    *contents = (patch_map){
        .services = services, .tracking = contents->tracking, .bounds = contents->bounds};
}

static patch_entry *find_entry(const patch_map *contents, int32_t x, int32_t z) {
    const uintptr_t number = (uintptr_t)map_get(&contents->indices, map_key(x, z));
    return number ? &contents->entries[number - 1] : NULL;
}

static bool index_entry(patch_map *contents, int32_t x, int32_t z, size_t index) {
    return map_put(&contents->indices, contents->services, map_key(x, z), (void *)(index + 1));
}

static wick_status add_entry(patch_map *contents, int32_t x, int32_t z, patch_entry **out,
                             wick_error *error) {
    if (!mem_reserve(contents->services, &contents->entries, &contents->capacity,
                     contents->count + 1, sizeof *contents->entries) ||
        !index_entry(contents, x, z, contents->count))
        return fail_memory(error);
    *out = &contents->entries[contents->count++];
    **out = (patch_entry){.x = x, .z = z};
    return WICK_OK;
}

wick_status patch_map_copy(patch_map *copy, const patch_map *contents, wick_error *error) {
    *copy = (patch_map){
        .services = contents->services, .tracking = contents->tracking, .bounds = contents->bounds};
    for (size_t i = 0; i < contents->count; i++) {
        const patch_entry *from = &contents->entries[i];
        if (!from->sections)
            continue;
        patch_entry *entry;
        TRY(add_entry(copy, from->x, from->z, &entry, error));
        entry->sections = ref_retain(from->sections);
    }
    return clipboard_copy(&copy->clipboard, &contents->clipboard, contents->services, error);
}

chunk_patch *patch_map_chunk(const patch_map *contents, int32_t x, int32_t z) {
    const patch_entry *entry = find_entry(contents, x, z);
    return entry ? entry->sections : NULL;
}

section_patch *patch_map_section(const patch_map *contents, int32_t x, int32_t y, int32_t z) {
    return chunk_patch_find(patch_map_chunk(contents, x, z), y);
}

transaction transaction_begin(patch_map *contents, section_scratch *space) {
    return (transaction){
        .contents = contents,
        .ctx = {.services = contents->services, .tracking = contents->tracking, .space = space},
        .count_before = contents->count,
        .entities_before = contents->clipboard.entity_count};
}

wick_status transaction_chunk(transaction *txn, int32_t x, int32_t z, chunk_patch ***out,
                              wick_error *error) {
    patch_map *contents = txn->contents;
    patch_entry *entry = find_entry(contents, x, z);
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
        entry->touched_before = txn->last_touched;
        txn->last_touched = (uint32_t)(entry - contents->entries) + 1;
    }
    *out = &entry->sections;
    return WICK_OK;
}

const section_patch *transaction_original(const transaction *txn, int32_t x, int32_t y, int32_t z) {
    const patch_entry *entry = find_entry(txn->contents, x, z);
    return entry ? chunk_patch_find(entry->touched ? entry->before : entry->sections, y) : NULL;
}

wick_status transaction_section(transaction *txn, int64_t x, int64_t y, int64_t z,
                                section_patch **out, wick_error *error) {
    TRY(bounds_check(&txn->contents->bounds, x, y, z, error));
    chunk_patch **sections;
    TRY(transaction_chunk(txn, (int32_t)(x >> 4), (int32_t)(z >> 4), &sections, error));
    return chunk_patch_open(sections, txn->ctx.services, (int32_t)(y >> 4), out, error);
}

static wick_status check_whole(const transaction *txn, wick_error *error) {
    for (uint32_t number = txn->last_touched; number;) {
        const patch_entry *entry = &txn->contents->entries[number - 1];
        for (uint32_t i = 0; i < patch_count(entry->sections); i++) {
            const section_patch *section = &entry->sections->patches[i];
            if (section->blocks && section->blocks->cells)
                return fail(error, WICK_INVALID,
                            "section %d, %d, %d would be partly set, in a buffer with "
                            "WICK_TRACK_NONE",
                            entry->x, section->y, entry->z);
        }
        number = entry->touched_before;
    }
    return WICK_OK;
}

// Removes the empty entries from `first` on.
static void compact(patch_map *contents, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < contents->count; i++) {
        const patch_entry entry = contents->entries[i];
        if (entry.sections && kept == i) {
            kept++;
            continue;
        }
        // Putting a key back never grows the map.
        map_remove(&contents->indices, map_key(entry.x, entry.z));
        if (entry.sections) {
            index_entry(contents, entry.x, entry.z, kept);
            contents->entries[kept++] = entry;
        }
    }
    contents->emptied -= contents->count - kept;
    contents->count = kept;
}

wick_status transaction_end(transaction *txn, wick_status status, wick_error *error) {
    patch_map *contents = txn->contents;
    if (status == WICK_OK && contents->tracking == WICK_TRACK_NONE)
        status = check_whole(txn, error);
    for (uint32_t number = txn->last_touched; number;) {
        patch_entry *entry = &contents->entries[number - 1];
        number = entry->touched_before;
        chunk_patch *kept = status == WICK_OK ? entry->sections : entry->before;
        chunk_patch_release(contents->services,
                            status == WICK_OK ? entry->before : entry->sections);
        chunk_patch_prune(&kept, contents->services);
        *entry = (patch_entry){.x = entry->x, .z = entry->z, .sections = kept};
        contents->emptied += !kept;
    }
    compact(contents, contents->emptied > contents->count / 2 ? 0 : txn->count_before);
    if (status != WICK_OK)
        clipboard_remove_entities(&contents->clipboard, contents->services, txn->entities_before,
                                  NULL);
    else if (txn->unset_entities)
        clipboard_remove_entities(&contents->clipboard, contents->services, 0, txn->unset_entities);
    return status;
}

static wick_status set_in_section(section_patch *section, const patch_context *ctx,
                                  const wick_cell *block, wick_error *error) {
    const uint32_t cell = wick_cell_index(block->x, block->y, block->z);
    return block_patch_set(&section->blocks, ctx, cell, block->value) &&
                   (!section->payloads ||
                    payload_put(&section->payloads, ctx->services, cell, NULL))
               ? WICK_OK
               : fail_memory(error);
}

static wick_status set_each(transaction *txn, const wick_cell *blocks, uint32_t count,
                            uint32_t stride, wick_error *error) {
    section_patch *section = NULL;
    wick_cell block, last = {0};
    for (uint32_t i = 0; i < count; i++, last = block) {
        strided_read(&block, sizeof block, blocks, i, stride);
        if (!section || ((block.x ^ last.x) | (block.y ^ last.y) | (block.z ^ last.z)) >> 4)
            TRY(transaction_section(txn, block.x, block.y, block.z, &section, error));
        TRY(set_in_section(section, &txn->ctx, &block, error));
    }
    return WICK_OK;
}

wick_status patch_map_set_blocks(patch_map *contents, const wick_cell *blocks, uint32_t count,
                                 uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(blocks, count, stride, value, "the cells", error));
    transaction txn = transaction_begin(contents, NULL);
    return transaction_end(&txn, set_each(&txn, blocks, count, stride, error), error);
}

wick_status patch_map_set_block(patch_map *contents, const wick_cell *block, wick_error *error) {
    // A single atomic step needs no transaction, and so no copy of the section.
    const chunk_patch *sections = patch_map_chunk(contents, block->x >> 4, block->z >> 4);
    section_patch *section =
        sections && !ref_is_shared(sections) ? chunk_patch_find(sections, block->y >> 4) : NULL;
    if (!section || !section->blocks ||
        payload_at(section->payloads, wick_cell_index(block->x, block->y, block->z)))
        return patch_map_set_blocks(contents, block, 1, sizeof *block, error);
    return set_in_section(
        section, &(patch_context){.services = contents->services, .tracking = contents->tracking},
        block, error);
}

wick_status patch_map_set_payload(patch_map *contents, int32_t x, int32_t y, int32_t z,
                                  const void *bytes, uint32_t length, wick_error *error) {
    if (length > WICK_MAX_PAYLOAD_BYTES)
        return fail(error, WICK_LIMIT, "a payload of %u bytes is larger than the limit of %u",
                    length, WICK_MAX_PAYLOAD_BYTES);
    if (length > 0 && !bytes)
        return fail(error, WICK_INVALID, "the payload is NULL");
    patch_entry *entry = find_entry(contents, x >> 4, z >> 4);
    section_patch *section = entry ? chunk_patch_find(entry->sections, y >> 4) : NULL;
    const uint32_t cell = wick_cell_index(x, y, z);
    if (!section || !bit_plane_test(block_patch_cells(section->blocks), cell))
        return fail(error, WICK_ABSENT, "the buffer has no block at %d, %d, %d to take a payload",
                    x, y, z);
    TRY(chunk_patch_open(&entry->sections, contents->services, y >> 4, &section, error));
    payload *content = length ? payload_make(contents->services, bytes, length) : NULL;
    return (content || !length) &&
                   payload_put(&section->payloads, contents->services, cell, content)
               ? WICK_OK
               : fail_memory(error);
}
