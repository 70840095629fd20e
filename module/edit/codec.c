#include "edit/codec.h"

enum {
    // A reference is one of these two, or the number of an earlier object plus FIRST_NUMBER.
    NOTHING = 0,
    FOLLOWS = 1,
    FIRST_NUMBER = 2,

    MOST_LISTED_STATES = 256,
    LEAST_ENTRY_BYTES = 12,
    LEAST_PIECE_BYTES = 20,
};

wick_status codec_init(codec *coder, wick_engine *engine, bool by_name, wick_error *error) {
    *coder = (codec){
        .engine = engine,
        .names = {.services = &engine->services, .registry = by_name ? engine->registry : NULL},
        .space = workspace_borrow(engine)};
    return coder->space ? WICK_OK : fail_memory(error);
}

void codec_free(codec *coder) {
    const host_services *services = &coder->engine->services;
    for (size_t i = 0; i < coder->met[SHARED_COLUMN].count; i++)
        column_drop(services, coder->met[SHARED_COLUMN].objects[i]);
    for (size_t i = 0; i < coder->met[SHARED_PATCH].count; i++)
        patch_drop(services, coder->met[SHARED_PATCH].objects[i]);
    for (int kind = 0; kind < SHARED_KINDS; kind++) {
        map_free(&coder->met[kind].numbers, services);
        mem_free(services, coder->met[kind].objects, coder->met[kind].capacity * sizeof(void *));
    }
    names_free(&coder->names);
    workspace_return(coder->engine, coder->space);
}

// Writes a reference, and says whether the object must follow.
static bool encode_reference(codec *coder, shared_kind kind, const void *object, writer *out) {
    map *numbers = &coder->met[kind].numbers;
    const uintptr_t known = (uintptr_t)map_get(numbers, (uintptr_t)object);
    write_u32(out, !object ? NOTHING : known ? (uint32_t)known - 1 + FIRST_NUMBER : FOLLOWS);
    if (!object || known)
        return false;
    out->failed |= !map_put(numbers, &coder->engine->services, (uintptr_t)object,
                            (void *)(numbers->count + 1));
    return !out->failed;
}

// Reads a reference. If the object follows, `*home` is where to put it, for the codec to own.
// Otherwise `*home` is NULL, and `*known` is the object or NULL.
static wick_status decode_reference(codec *coder, shared_kind kind, reader *in, void **known,
                                    void ***home, wick_error *error) {
    const uint32_t reference = read_u32(in);
    const size_t count = coder->met[kind].count;
    *known = NULL;
    *home = NULL;
    if (reference >= FIRST_NUMBER && read_expect(in, reference - FIRST_NUMBER < count))
        *known = coder->met[kind].objects[reference - FIRST_NUMBER];
    if (reference != FOLLOWS)
        return WICK_OK;
    if (!mem_reserve(&coder->engine->services, &coder->met[kind].objects,
                     &coder->met[kind].capacity, count + 1, sizeof(void *)))
        return fail_memory(error);
    *home = &coder->met[kind].objects[coder->met[kind].count++];
    **home = NULL;
    return WICK_OK;
}

static void encode_patch(codec *coder, const patch *blocks, writer *out) {
    write_u8(out, (uint8_t)patch_tracking(blocks));
    write_u16(out, (uint16_t)blocks->count);
    if (blocks->order)
        write_bytes(out, blocks->order, blocks->count * sizeof *blocks->order);
    else if (blocks->cells)
        write_bytes(out, blocks->cells, sizeof *blocks->cells);
    if (blocks->count > MOST_LISTED_STATES) {
        patch_load(blocks, &coder->space->front);
        if (blocks->cells)
            isolate_cells(coder->space, blocks->cells);
        encode_section(&coder->names, coder->space, out);
        return;
    }
    uint16_t room[SECTION_CELLS];
    uint32_t state_room[MOST_LISTED_STATES];
    const uint32_t *states = patch_list_states(blocks, patch_list(blocks, room), state_room);
    for (uint32_t i = 0; i < blocks->count; i++)
        encode_id(&coder->names, WICK_NAME_STATE, states[i], out);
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

static wick_status decode_patch(codec *coder, reader *in, patch **out, wick_error *error) {
    const host_services *services = &coder->engine->services;
    workspace *space = coder->space;
    const uint32_t tracking = read_u8(in), count = read_u16(in);
    if (!read_expect(in, count > 0 && count <= SECTION_CELLS))
        return WICK_OK;
    uint16_t order[SECTION_CELLS];
    bit_plane cells;
    decode_cells(in, tracking, count, order, &cells);
    if (!read_expect(in, space->front.blit->count(&cells) == count))
        return WICK_OK;
    patch *made = *out =
        patch_make(services, &cells, count, tracking == WICK_TRACK_LINKED ? order : NULL);
    if (!made)
        return fail_memory(error);
    if (count > MOST_LISTED_STATES) {
        decode_section(&coder->names, space, in);
        return in->failed ||
                       packed_from_unpacked(&made->states, services, &space->front, &space->packed)
                   ? WICK_OK
                   : fail_memory(error);
    }
    uint32_t states[MOST_LISTED_STATES];
    for (uint32_t i = 0; i < count; i++)
        states[i] = decode_id(&coder->names, WICK_NAME_STATE, in);
    return patch_assign(made, services, patch_list(made, order), states) ? WICK_OK
                                                                         : fail_memory(error);
}

static void encode_slot(codec *coder, const slot *section, writer *out) {
    write_i32(out, section->y);
    if (encode_reference(coder, SHARED_PATCH, section->blocks, out))
        encode_patch(coder, section->blocks, out);
    const uint64_t cubes = section->biomes ? section->biomes->cubes : 0;
    write_u64(out, cubes);
    for (uint64_t left = cubes; left; left &= left - 1)
        encode_id(&coder->names, WICK_NAME_BIOME, section->biomes->biomes[__builtin_ctzll(left)],
                  out);
    payloads_write(section->payloads, out);
}

static wick_status decode_slot(codec *coder, reader *in, slot *section, wick_error *error) {
    const host_services *services = &coder->engine->services;
    section->y = read_i32(in);
    void *known, **home;
    TRY(decode_reference(coder, SHARED_PATCH, in, &known, &home, error));
    if (home) {
        patch *made = NULL;
        const wick_status status = decode_patch(coder, in, &made, error);
        known = *home = made;
        TRY(status);
    }
    section->blocks = ref_retain(known);
    const uint64_t cubes = read_u64(in);
    uint32_t biomes[WICK_SECTION_BIOMES];
    for (uint64_t left = cubes; left; left &= left - 1)
        biomes[__builtin_ctzll(left)] = decode_id(&coder->names, WICK_NAME_BIOME, in);
    if (cubes && !biomes_cover(&section->biomes, services, cubes, biomes))
        return fail_memory(error);
    TRY(payloads_read(&section->payloads, services, in, error));
    for (uint32_t i = 0; i < payload_count(section->payloads); i++)
        read_expect(in,
                    bit_plane_test(patch_cells(section->blocks), section->payloads->items[i].cell));
    read_expect(in, (section->blocks || section->biomes) && section->y >= INT32_MIN / 16 &&
                        section->y <= INT32_MAX / 16);
    return WICK_OK;
}

static void encode_column(codec *coder, const column *sections, writer *out) {
    if (!encode_reference(coder, SHARED_COLUMN, column_count(sections) ? sections : NULL, out))
        return;
    write_u16(out, (uint16_t)sections->count);
    for (uint32_t i = 0; i < sections->count; i++)
        encode_slot(coder, &sections->slots[i], out);
}

// What it gives is the codec's.
static wick_status decode_column(codec *coder, reader *in, column **out, wick_error *error) {
    void *known, **home;
    TRY(decode_reference(coder, SHARED_COLUMN, in, &known, &home, error));
    *out = known;
    const uint32_t count = home ? read_u16(in) : 0;
    if (!home || !read_expect(in, count > 0 && count <= WICK_MAX_BUFFER_SECTIONS))
        return WICK_OK;
    if (!column_own(out, &coder->engine->services, count))
        return fail_memory(error);
    column *made = *home = *out;
    while (made->count < count && !in->failed) {
        slot *section = &made->slots[made->count++];
        *section = (slot){0};
        TRY(decode_slot(coder, in, section, error));
        read_expect(in, section == made->slots || section[-1].y < section->y);
    }
    return WICK_OK;
}

void encode_sketch(codec *coder, const sketch *contents, writer *out) {
    write_u8(out, (uint8_t)contents->tracking);
    write_u32(out, (uint32_t)(contents->count - contents->emptied));
    for (size_t i = 0; i < contents->count; i++) {
        const sketch_entry *entry = &contents->entries[i];
        if (!entry->sections)
            continue;
        write_i32(out, entry->x);
        write_i32(out, entry->z);
        encode_column(coder, entry->sections, out);
    }
}

static wick_status decode_entries(codec *coder, reader *in, draft *work, wick_error *error) {
    for (uint32_t left = read_count(in, LEAST_ENTRY_BYTES); left > 0; left--) {
        const int32_t x = read_i32(in), z = read_i32(in);
        column *sections, **home;
        TRY(decode_column(coder, in, &sections, error));
        if (!read_expect(in, sections && !sketch_column(work->contents, x, z) &&
                                 chunk_position_check(x, z, NULL) == WICK_OK))
            break;
        TRY(draft_column(work, x, z, &home, error));
        *home = ref_retain(sections);
    }
    return WICK_OK;
}

wick_status decode_sketch(codec *coder, reader *in, sketch *contents, wick_error *error) {
    contents->tracking = read_u8(in);
    read_expect(in, contents->tracking <= WICK_TRACK_NONE);
    draft work = draft_begin(contents, NULL);
    return draft_end(&work, decode_entries(coder, in, &work, error), error);
}

void encode_edit(codec *coder, const edit *job, writer *out) {
    write_u8(out, job->keeps_undo);
    write_u8(out, (uint8_t)job->run);
    write_u32(out, job->count);
    for (const piece *part = job->pieces; part < job->pieces + job->count; part++) {
        write_i32(out, part->x);
        write_i32(out, part->z);
        write_u8(out, part->run);
        write_u8(out, part->complete);
        write_u16(out, part->cursor);
        encode_column(coder, part->wanted, out);
        encode_column(coder, part->found, out);
    }
}

// Whether each slot that was found has the cells and cubes of the one that is wanted.
static bool mirrors(const column *found, const column *wanted) {
    if (column_count(found) > column_count(wanted))
        return false;
    for (uint32_t i = 0; i < column_count(found); i++) {
        const slot *a = &found->slots[i], *b = &wanted->slots[i];
        if (a->y != b->y ||
            memcmp(patch_cells(a->blocks), patch_cells(b->blocks), sizeof(bit_plane)) ||
            (a->biomes ? a->biomes->cubes : 0) != (b->biomes ? b->biomes->cubes : 0))
            return false;
    }
    return true;
}

static bool is_possible(const piece *part, bool keeps_undo) {
    if (part->run >= RUNS || !mirrors(part->found, part->wanted))
        return false;
    if (!keeps_undo)
        return !part->found;
    return !part->wanted || part->cursor <= column_count(part->found);
}

wick_status decode_edit(codec *coder, reader *in, world *w, edit **out, wick_error *error) {
    const bool keeps_undo = read_u8(in);
    const uint32_t run = read_u8(in), count = read_count(in, LEAST_PIECE_BYTES);
    read_expect(in, count <= WICK_MAX_BUFFER_CHUNKS && run < RUNS);
    edit *job = *out = edit_make(w, in->failed ? 0 : count, keeps_undo);
    if (!job)
        return fail_memory(error);
    while (job->count < job->capacity) {
        piece model = {0};
        model.x = read_i32(in);
        model.z = read_i32(in);
        model.run = read_u8(in);
        model.complete = read_u8(in);
        model.cursor = read_u16(in);
        TRY(decode_column(coder, in, &model.wanted, error));
        TRY(decode_column(coder, in, &model.found, error));
        if (!read_expect(in, !in->failed && is_possible(&model, keeps_undo) &&
                                 chunk_position_check(model.x, model.z, NULL) == WICK_OK))
            break;
        TRY(edit_add_piece(job, &model, error));
    }
    job->run = run % RUNS;
    job->outcome = job->done[job->run] == job->count ? WICK_PHASE_WRITTEN : WICK_PHASE_CANCELLED;
    return WICK_OK;
}
