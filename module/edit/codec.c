// Encoding and decoding patches and edits. Decoding checks every field.

#include "edit/codec.h"

#include "base/handover.h"

enum {
    // A reference is one of these two, or the number of an earlier object plus FIRST_NUMBER.
    NOTHING = 0,
    FOLLOWS = 1,
    FIRST_NUMBER = 2,

    MAX_LISTED_STATES = 256,
    MIN_ENTRY_BYTES = 12,
    MIN_CHUNK_EDIT_BYTES = 20,
};

wick_status codec_init(codec *c, wick_engine *engine, bool by_name, wick_error *error) {
    *c = (codec){
        .engine = engine,
        .names = {.services = &engine->services, .registry = by_name ? engine->registry : NULL},
        .space = section_scratch_borrow(engine)};
    return c->space ? WICK_OK : fail_memory(error);
}

void codec_free(codec *c) {
    const host_services *services = &c->engine->services;
    for (size_t i = 0; i < c->seen[SHARED_CHUNK].count; i++)
        chunk_patch_release(services, c->seen[SHARED_CHUNK].objects[i]);
    for (size_t i = 0; i < c->seen[SHARED_BLOCKS].count; i++)
        block_patch_release(services, c->seen[SHARED_BLOCKS].objects[i]);
    for (int kind = 0; kind < SHARED_KINDS; kind++) {
        map_free(&c->seen[kind].numbers, services);
        mem_free(services, c->seen[kind].objects, c->seen[kind].capacity * sizeof(void *));
    }
    names_free(&c->names);
    section_scratch_return(c->engine, c->space);
}

// Writes a reference, and says whether the object must follow.
static bool encode_reference(codec *c, shared_kind kind, const void *object, writer *out) {
    map *numbers = &c->seen[kind].numbers;
    const uintptr_t known = (uintptr_t)map_get(numbers, (uintptr_t)object);
    write_u32(out, !object ? NOTHING : known ? (uint32_t)known - 1 + FIRST_NUMBER : FOLLOWS);
    if (!object || known)
        return false;
    out->failed |=
        !map_put(numbers, &c->engine->services, (uintptr_t)object, (void *)(numbers->count + 1));
    return !out->failed;
}

// Reads a reference. If the object follows, `*target` is where to put it, for the codec to own.
// Otherwise `*target` is NULL, and `*known` is the object or NULL.
static wick_status decode_reference(codec *c, shared_kind kind, reader *in, void **known,
                                    void ***target, wick_error *error) {
    const uint32_t reference = read_u32(in);
    const size_t count = c->seen[kind].count;
    *known = NULL;
    *target = NULL;
    if (reference >= FIRST_NUMBER && read_expect(in, reference - FIRST_NUMBER < count))
        *known = c->seen[kind].objects[reference - FIRST_NUMBER];
    if (reference != FOLLOWS)
        return WICK_OK;
    if (!mem_reserve(&c->engine->services, &c->seen[kind].objects, &c->seen[kind].capacity,
                     count + 1, sizeof(void *)))
        return fail_memory(error);
    *target = &c->seen[kind].objects[c->seen[kind].count++];
    **target = NULL;
    return WICK_OK;
}

static void encode_blocks(codec *c, const block_patch *blocks, writer *out) {
    write_u8(out, (uint8_t)block_patch_tracking(blocks));
    write_u16(out, (uint16_t)blocks->count);
    if (blocks->order)
        write_bytes(out, blocks->order, blocks->count * sizeof *blocks->order);
    else if (blocks->cells)
        write_bytes(out, blocks->cells, sizeof *blocks->cells);
    if (blocks->count > MAX_LISTED_STATES && c->as_packed) {
        packed_write(&blocks->states, out);
        return;
    }
    if (blocks->count > MAX_LISTED_STATES) {
        block_patch_unpack(blocks, &c->space->front);
        if (blocks->cells)
            isolate_cells(c->space, blocks->cells);
        encode_section(&c->names, c->space, out);
        return;
    }
    uint16_t room[SECTION_CELLS];
    uint32_t state_room[MAX_LISTED_STATES];
    const uint32_t *states = block_patch_states(blocks, block_patch_list(blocks, room), state_room);
    for (uint32_t i = 0; i < blocks->count; i++)
        encode_id(&c->names, WICK_NAME_STATE, states[i], out);
}

static void decode_cells(reader *in, uint32_t tracking, uint32_t count, uint16_t *order,
                         bit_plane *cells) {
    *cells = tracking == WICK_TRACK_NONE ? all_cells : no_cells;
    if (tracking == WICK_TRACK_BITMAP)
        read_bytes(in, cells, sizeof *cells);
    for (uint32_t i = 0; i < count && tracking == WICK_TRACK_LINKED; i++) {
        order[i] = read_u16(in);
        if (read_expect(in, order[i] < SECTION_CELLS))
            bit_plane_set(cells, order[i]);
    }
}

static wick_status decode_blocks(codec *c, reader *in, block_patch **out, wick_error *error) {
    const host_services *services = &c->engine->services;
    section_scratch *space = c->space;
    const uint32_t tracking = read_u8(in), count = read_u16(in);
    if (!read_expect(in, count > 0 && count <= SECTION_CELLS))
        return WICK_OK;
    uint16_t order[SECTION_CELLS];
    bit_plane cells;
    decode_cells(in, tracking, count, order, &cells);
    if (!read_expect(in, space->front.blit->count(&cells) == count))
        return WICK_OK;
    block_patch *made = *out =
        block_patch_create(services, &cells, count, tracking == WICK_TRACK_LINKED ? order : NULL);
    if (!made)
        return fail_memory(error);
    if (count > MAX_LISTED_STATES && c->as_packed)
        return packed_read(&made->states, services, space, in) ? WICK_OK : fail_memory(error);
    if (count > MAX_LISTED_STATES) {
        decode_section(&c->names, space, in);
        return in->failed ||
                       packed_from_unpacked(&made->states, services, &space->front, &space->packed)
                   ? WICK_OK
                   : fail_memory(error);
    }
    uint32_t states[MAX_LISTED_STATES];
    for (uint32_t i = 0; i < count; i++)
        states[i] = decode_id(&c->names, WICK_NAME_STATE, in);
    return block_patch_assign(made, services, block_patch_list(made, order), states)
               ? WICK_OK
               : fail_memory(error);
}

static void encode_section_patch(codec *c, const section_patch *section, writer *out) {
    write_i32(out, section->y);
    if (encode_reference(c, SHARED_BLOCKS, section->blocks, out))
        encode_blocks(c, section->blocks, out);
    const uint64_t cubes = section->biomes ? section->biomes->cubes : 0;
    write_u64(out, cubes);
    for (uint64_t left = cubes; left; left &= left - 1)
        encode_id(&c->names, WICK_NAME_BIOME, section->biomes->biomes[__builtin_ctzll(left)], out);
    payloads_write(section->payloads, out);
}

static wick_status decode_section_patch(codec *c, reader *in, section_patch *section,
                                        wick_error *error) {
    const host_services *services = &c->engine->services;
    section->y = read_i32(in);
    void *known, **target;
    TRY(decode_reference(c, SHARED_BLOCKS, in, &known, &target, error));
    if (target) {
        block_patch *made = NULL;
        const wick_status status = decode_blocks(c, in, &made, error);
        known = *target = made;
        TRY(status);
    }
    section->blocks = ref_retain(known);
    const uint64_t cubes = read_u64(in);
    uint32_t biomes[WICK_SECTION_BIOMES];
    for (uint64_t left = cubes; left; left &= left - 1)
        biomes[__builtin_ctzll(left)] = decode_id(&c->names, WICK_NAME_BIOME, in);
    if (cubes)
        TRY(biome_patch_merge(&section->biomes, services, cubes, biomes, error));
    TRY(payloads_read(&section->payloads, services, in, error));
    for (uint32_t i = 0; i < payload_count(section->payloads); i++)
        read_expect(in, bit_plane_test(block_patch_cells(section->blocks),
                                       section->payloads->items[i].cell));
    read_expect(in, (section->blocks || section->biomes) && section->y >= INT32_MIN / 16 &&
                        section->y <= INT32_MAX / 16);
    return WICK_OK;
}

static void encode_chunk_patch(codec *c, const chunk_patch *sections, writer *out) {
    sections = patch_count(sections) ? sections : NULL;
    if (out->passes)
        write_address(out, sections);
    if (out->passes || !encode_reference(c, SHARED_CHUNK, sections, out) || !sections)
        return;
    write_u16(out, (uint16_t)sections->count);
    for (uint32_t i = 0; i < sections->count; i++)
        encode_section_patch(c, &sections->patches[i], out);
}

// The codec owns the result, or the old engine does.
static wick_status decode_chunk_patch(codec *c, reader *in, chunk_patch **out, wick_error *error) {
    if (in->passes) {
        *out = read_address(in);
        return WICK_OK;
    }
    void *known, **target;
    TRY(decode_reference(c, SHARED_CHUNK, in, &known, &target, error));
    *out = known;
    const uint32_t count = target ? read_u16(in) : 0;
    if (!target || !read_expect(in, count > 0 && count <= WICK_MAX_BUFFER_SECTIONS))
        return WICK_OK;
    if (!chunk_patch_unshare(out, &c->engine->services, count))
        return fail_memory(error);
    chunk_patch *made = *target = *out;
    while (made->count < count && !in->failed) {
        section_patch *section = &made->patches[made->count++];
        *section = (section_patch){0};
        TRY(decode_section_patch(c, in, section, error));
        read_expect(in, section == made->patches || section[-1].y < section->y);
    }
    return WICK_OK;
}

void encode_patches(codec *c, const patch_map *contents, writer *out) {
    write_u8(out, (uint8_t)contents->tracking);
    write_u32(out, (uint32_t)(contents->count - contents->emptied));
    const size_t start = out->length;
    for (size_t i = 0; i < contents->count; i++) {
        const patch_entry *entry = &contents->entries[i];
        writer_extrapolate(out, start, i, contents->count);
        if (!entry->sections)
            continue;
        write_i32(out, entry->x);
        write_i32(out, entry->z);
        encode_chunk_patch(c, entry->sections, out);
    }
}

static wick_status decode_entries(codec *c, reader *in, transaction *txn, wick_error *error) {
    for (uint32_t left = read_count(in, MIN_ENTRY_BYTES); left > 0; left--) {
        const int32_t x = read_i32(in), z = read_i32(in);
        chunk_patch *sections, **target;
        TRY(decode_chunk_patch(c, in, &sections, error));
        if (!read_expect(in, sections && !patch_map_chunk(txn->contents, x, z) &&
                                 chunk_position_check(x, z, NULL) == WICK_OK))
            break;
        TRY(transaction_chunk(txn, x, z, &target, error));
        *target = ref_retain(sections);
    }
    return WICK_OK;
}

wick_status decode_patches(codec *c, reader *in, patch_map *contents, wick_error *error) {
    contents->tracking = read_u8(in);
    read_expect(in, contents->tracking <= WICK_TRACK_NONE);
    transaction txn = transaction_begin(contents, NULL);
    return transaction_end(&txn, decode_entries(c, in, &txn, error), error);
}

void encode_edit(codec *c, const edit *e, writer *out) {
    write_u8(out, e->keeps_undo);
    write_u8(out, (uint8_t)e->run);
    write_u32(out, e->count);
    const size_t start = out->length;
    for (const chunk_edit *part = e->chunks; part < e->chunks + e->count; part++) {
        writer_extrapolate(out, start, (size_t)(part - e->chunks), e->count);
        write_i32(out, part->x);
        write_i32(out, part->z);
        write_u8(out, part->run);
        write_u8(out, part->complete);
        write_u16(out, part->cursor);
        encode_chunk_patch(c, part->after, out);
        encode_chunk_patch(c, part->before, out);
    }
}

// Whether each section of `before` covers the same cells and biome cubes as its match in `after`.
static bool same_cells(const chunk_patch *before, const chunk_patch *after) {
    if (patch_count(before) > patch_count(after))
        return false;
    for (uint32_t i = 0; i < patch_count(before); i++) {
        const section_patch *a = &before->patches[i], *b = &after->patches[i];
        if (a->y != b->y ||
            memcmp(block_patch_cells(a->blocks), block_patch_cells(b->blocks), sizeof(bit_plane)) ||
            (a->biomes ? a->biomes->cubes : 0) != (b->biomes ? b->biomes->cubes : 0))
            return false;
    }
    return true;
}

static bool is_valid(const chunk_edit *part, bool keeps_undo) {
    if (part->run >= RUNS || !same_cells(part->before, part->after))
        return false;
    if (!keeps_undo)
        return !part->before;
    return !part->after || part->cursor <= patch_count(part->before);
}

wick_status decode_edit(codec *c, reader *in, world *w, edit **out, wick_error *error) {
    const bool keeps_undo = read_u8(in);
    const uint32_t run = read_u8(in), count = read_count(in, MIN_CHUNK_EDIT_BYTES);
    read_expect(in, count <= WICK_MAX_BUFFER_CHUNKS && run < RUNS);
    edit *e = *out = edit_create(w, in->failed ? 0 : count, keeps_undo);
    if (!e)
        return fail_memory(error);
    while (e->count < e->capacity) {
        chunk_edit model = {0};
        model.x = read_i32(in);
        model.z = read_i32(in);
        model.run = read_u8(in);
        model.complete = read_u8(in);
        model.cursor = read_u16(in);
        TRY(decode_chunk_patch(c, in, &model.after, error));
        TRY(decode_chunk_patch(c, in, &model.before, error));
        if (!read_expect(in, !in->failed && (in->passes || is_valid(&model, keeps_undo)) &&
                                 chunk_position_check(model.x, model.z, NULL) == WICK_OK))
            break;
        TRY(edit_add_chunk(e, &model, error));
    }
    e->run = run % RUNS;
    e->outcome = e->done[e->run] == e->count ? WICK_PHASE_WRITTEN : WICK_PHASE_CANCELLED;
    return WICK_OK;
}

uint64_t patches_layout(void) {
    enum { REVISION = 1 };
    // clang-format off
    const uint64_t numbers[] = {
        REVISION, FEW_CELLS, packed_layout(), payloads_layout(), sizeof(bit_plane),
        sizeof(chunk_patch), LAYOUT_FIELD(chunk_patch, count), LAYOUT_FIELD(chunk_patch, capacity),
        sizeof(section_patch), LAYOUT_FIELD(section_patch, y), offsetof(section_patch, blocks),
        offsetof(section_patch, biomes), offsetof(section_patch, payloads),
        sizeof(biome_patch), LAYOUT_FIELD(biome_patch, cubes), LAYOUT_FIELD(biome_patch, biomes),
        sizeof(block_patch), LAYOUT_FIELD(block_patch, count), LAYOUT_FIELD(block_patch, states),
        offsetof(block_patch, cells), offsetof(block_patch, order),
        LAYOUT_FIELD(block_patch, order_capacity), offsetof(block_patch, listed),
    };
    // clang-format on
    return layout_hash(numbers, sizeof numbers);
}
