// Every mirror and turn is an exchange of x and z, or none, and then a reversal of either, both or
// neither. Reversing takes cell n to -1 - n, which is ~n, and does the same to a chunk, to a cube,
// and to a cell's place in its section. So each section maps to one section, in the same way.

#include "edit/transform.h"

#include "base/sized.h"

enum { LAYER_CELLS = 256 };

typedef struct transform_job {
    transaction *txn;
    const host_services *services;
    wick_transform how;
    bool exchanges, reverses_x, reverses_z;
    uint8_t columns[LAYER_CELLS]; // where each column of a section goes
    map chunks;                   // by address, what each chunk patch became, so that sharing lasts
    map numbers;                  // by state, its index in `mapped` plus one
    uint32_t *mapped;
    size_t mapped_capacity;
} transform_job;

static void move_xz(const transform_job *job, int32_t *x, int32_t *z) {
    const int32_t new_x = job->exchanges ? *z : *x, new_z = job->exchanges ? *x : *z;
    *x = job->reverses_x ? ~new_x : new_x;
    *z = job->reverses_z ? ~new_z : new_z;
}

static uint32_t move_cell(const transform_job *job, uint32_t cell) {
    return cell - cell % LAYER_CELLS + job->columns[cell % LAYER_CELLS];
}

static wick_status start_job(transform_job *job, const wick_transform *theirs, wick_error *error) {
    TRY(sized_read(&job->how, sizeof job->how, theirs, "wick_transform", error));
    if (job->how.mirror > WICK_MIRROR_Z)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the mirror %u",
                    job->how.mirror);
    if (job->how.turns > 3)
        return fail(error, WICK_INVALID, "there are %u quarter turns, not 0 to 3", job->how.turns);
    job->reverses_x = job->how.mirror == WICK_MIRROR_X;
    job->reverses_z = job->how.mirror == WICK_MIRROR_Z;
    for (uint32_t turn = 0; turn < job->how.turns; turn++) {
        const bool reversed_x = job->reverses_x;
        job->exchanges = !job->exchanges;
        job->reverses_x = !job->reverses_z;
        job->reverses_z = reversed_x;
    }
    for (int32_t column = 0; column < LAYER_CELLS; column++) {
        int32_t x = column & 15, z = column >> 4;
        move_xz(job, &x, &z);
        job->columns[column] = (uint8_t)wick_cell_index(x, 0, z);
    }
    return WICK_OK;
}

static wick_status blame(const char *callback, wick_status answer, wick_error *error) {
    if (answer == WICK_NO_MEMORY)
        return fail_memory(error);
    return fail(error, WICK_HOST_FAILED, "the transform's %s failed (status %d)", callback, answer);
}

static wick_status map_state(transform_job *job, uint32_t *state, wick_error *error) {
    const wick_transform *how = &job->how;
    const uintptr_t known = (uintptr_t)map_get(&job->numbers, *state);
    if (known)
        *state = job->mapped[known - 1];
    if (known || !how->map_state)
        return WICK_OK;
    const uint32_t old = *state;
    wick_status status;
    CALL_HOST(job->services->tracker, CALLBACK_TRANSFORM,
              status = how->map_state(how->context, how->mirror, how->turns, state));
    if (status != WICK_OK) {
        status = blame("map_state", status, error);
        error_prefix(error, "state %u", old);
        return status;
    }
    const size_t index = job->numbers.count;
    if (!mem_reserve(job->services, &job->mapped, &job->mapped_capacity, index + 1,
                     sizeof *state) ||
        !map_put(&job->numbers, job->services, old, (void *)(index + 1)))
        return fail_memory(error);
    job->mapped[index] = *state;
    return WICK_OK;
}

// Puts the patch's states, moved and mapped, in the scratch's front.
static wick_status move_states(transform_job *job, const block_patch *blocks, wick_error *error) {
    section_scratch *space = job->txn->ctx.space;
    unpacked_section *front = &space->front;
    block_patch_unpack(blocks, front);
    // The host is asked only about states that a cell has.
    if (blocks->cells)
        isolate_cells(space, blocks->cells);
    unpacked_compact(front);
    if (front->count == 0) {
        memcpy(space->buffer, front->states, sizeof front->states);
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            front->states[move_cell(job, cell)] = space->buffer[cell];
    }
    for (size_t first = 0; first < SECTION_CELLS && front->count > 1; first += LAYER_CELLS) {
        uint8_t *layer = front->padded.indices.cells + first, before[LAYER_CELLS];
        memcpy(before, layer, sizeof before);
        for (int column = 0; column < LAYER_CELLS; column++)
            layer[job->columns[column]] = before[column];
    }
    uint32_t *states = front->count ? front->palette : front->states;
    for (uint32_t i = 0; i < (front->count ? front->count : SECTION_CELLS); i++)
        TRY(map_state(job, &states[i], error));
    return WICK_OK;
}

static wick_status move_blocks(transform_job *job, const block_patch *blocks, block_patch **out,
                               wick_error *error) {
    section_scratch *space = job->txn->ctx.space;
    TRY(move_states(job, blocks, error));
    uint16_t order[SECTION_CELLS];
    bit_plane cells = no_cells;
    const uint16_t *members =
        blocks->cells || blocks->order ? block_patch_list(blocks, order) : NULL;
    for (uint32_t i = 0; members && i < blocks->count; i++) {
        order[i] = (uint16_t)move_cell(job, members[i]);
        bit_plane_set(&cells, order[i]);
    }
    *out = block_patch_create(job->services, &cells, blocks->count, blocks->order ? order : NULL);
    return *out && packed_from_unpacked(&(*out)->states, job->services, &space->front,
                                        &space->packed)
               ? WICK_OK
               : fail_memory(error);
}

static wick_status move_biomes(const transform_job *job, const biome_patch *from, biome_patch **out,
                               wick_error *error) {
    uint32_t biomes[WICK_SECTION_BIOMES];
    uint64_t cubes = 0;
    for (uint64_t left = from->cubes; left; left &= left - 1) {
        const int cube = __builtin_ctzll(left);
        int32_t x = (cube & 3) * 4, z = (cube >> 2 & 3) * 4;
        move_xz(job, &x, &z);
        const uint32_t index = wick_biome_index(x, (cube >> 4) * 4, z);
        biomes[index] = from->biomes[cube];
        cubes |= UINT64_C(1) << index;
    }
    return biome_patch_merge(out, job->services, cubes, biomes, error);
}

// What a callback writes.
typedef struct byte_sink {
    writer bytes;
    bool too_long;
} byte_sink;

static wick_status take_bytes(void *context, const void *bytes, uint64_t length) {
    byte_sink *sink = context;
    sink->too_long |= length > WICK_MAX_PAYLOAD_BYTES - sink->bytes.length;
    if (sink->too_long)
        return WICK_LIMIT;
    if (length > 0 && !bytes)
        return WICK_INVALID;
    write_bytes(&sink->bytes, bytes, (size_t)length);
    return sink->bytes.failed ? WICK_NO_MEMORY : WICK_OK;
}

// Gives the caller a share of what an entity's bytes become, or with no `position` a payload's.
// `*out` is NULL if that takes memory which is refused.
static wick_status map_bytes(const transform_job *job, payload *old, double *position,
                             payload **out, wick_error *error) {
    const wick_transform *how = &job->how;
    byte_sink sink = {.bytes.services = job->services};
    wick_status status = WICK_OK;
    const callback_frame outer = callback_begin(job->services->tracker, CALLBACK_TRANSFORM);
    if (position && how->map_entity)
        status = how->map_entity(how->context, how->mirror, how->turns, position, old->bytes,
                                 old->length, take_bytes, &sink);
    else if (!position && how->map_payload)
        status = how->map_payload(how->context, how->mirror, how->turns, old->bytes, old->length,
                                  take_bytes, &sink);
    callback_end(outer);
    const char *name = position ? "map_entity" : "map_payload";
    if (sink.too_long)
        status = fail(error, WICK_LIMIT, "the transform's %s wrote more than the limit of %u bytes",
                      name, WICK_MAX_PAYLOAD_BYTES);
    else if (status != WICK_OK || sink.bytes.failed)
        status = blame(name, sink.bytes.failed ? WICK_NO_MEMORY : status, error);
    else
        *out = sink.bytes.length > 0
                   ? payload_make(job->services, sink.bytes.bytes, (uint32_t)sink.bytes.length)
                   : ref_retain(old);
    writer_free(&sink.bytes);
    return status;
}

static wick_status move_section(transform_job *job, const section_patch *from, section_patch *to,
                                wick_error *error) {
    if (from->blocks)
        TRY(move_blocks(job, from->blocks, &to->blocks, error));
    if (from->biomes)
        TRY(move_biomes(job, from->biomes, &to->biomes, error));
    for (uint32_t i = 0; i < payload_count(from->payloads); i++) {
        const cell_payload *item = &from->payloads->items[i];
        payload *content;
        TRY(map_bytes(job, item->content, NULL, &content, error));
        if (!content ||
            !payload_put(&to->payloads, job->services, move_cell(job, item->cell), content))
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status move_chunk(transform_job *job, const patch_entry *entry, wick_error *error) {
    const chunk_patch *from = entry->sections;
    int32_t x = entry->x, z = entry->z;
    move_xz(job, &x, &z);
    TRY(bounds_check(&max_bounds, (int64_t)x * 16, (int64_t)from->patches[0].y * 16,
                     (int64_t)z * 16, error));
    chunk_patch **to;
    TRY(transaction_chunk(job->txn, x, z, &to, error));
    *to = ref_retain(map_get(&job->chunks, (uintptr_t)from));
    if (*to)
        return WICK_OK;
    if (!chunk_patch_unshare(to, job->services, from->count))
        return fail_memory(error);
    for (uint32_t i = 0; i < from->count; i++) {
        section_patch *section;
        TRY(chunk_patch_open(to, job->services, from->patches[i].y, &section, error));
        TRY(move_section(job, &from->patches[i], section, error));
    }
    return map_put(&job->chunks, job->services, (uintptr_t)from, *to) ? WICK_OK
                                                                      : fail_memory(error);
}

static wick_status move_clipboard(const transform_job *job, const clipboard *from, clipboard *to,
                                  wick_error *error) {
    memcpy(to->origin, from->origin, sizeof to->origin);
    move_xz(job, &to->origin[0], &to->origin[2]);
    wick_box box = from->extent;
    move_xz(job, &box.min_x, &box.min_z);
    move_xz(job, &box.max_x, &box.max_z);
    to->extent = box_union(
        &box, &(wick_box){box.max_x, box.max_y, box.max_z, box.min_x, box.min_y, box.min_z});
    to->has_extent = from->has_extent;
    for (size_t i = 0; i < from->entity_count; i++) {
        const double *at = from->entities[i].position;
        const double x = at[job->exchanges ? 2 : 0], z = at[job->exchanges ? 0 : 2];
        // Subtracting from 0 gives no negative zero.
        double position[3] = {job->reverses_x ? 0 - x : x, at[1], job->reverses_z ? 0 - z : z};
        payload *content;
        TRY(map_bytes(job, from->entities[i].content, position, &content, error));
        TRY(clipboard_add_entity(to, job->services, position, content, error));
    }
    return WICK_OK;
}

wick_status transform_patches(transaction *txn, const patch_map *source,
                              const wick_transform *theirs, wick_error *error) {
    transform_job job = {.txn = txn, .services = txn->ctx.services};
    wick_status status = start_job(&job, theirs, error);
    for (size_t i = 0; i < source->count && status == WICK_OK; i++)
        if (source->entries[i].sections)
            status = move_chunk(&job, &source->entries[i], error);
    if (status == WICK_OK)
        status = move_clipboard(&job, &source->clipboard, &txn->contents->clipboard, error);
    map_free(&job.chunks, job.services);
    map_free(&job.numbers, job.services);
    mem_free(job.services, job.mapped, job.mapped_capacity * sizeof *job.mapped);
    return status;
}
