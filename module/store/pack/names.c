#include "store/pack/names.h"

#include <xxhash.h>

enum { FACE_BYTES = sizeof((wick_block_info *)0)->faces };

void stand_ins_init(stand_ins *unknown, const host_services *services) {
    *unknown = (stand_ins){.services = services};
    mutex_init(&unknown->lock);
}

void stand_ins_free(stand_ins *unknown) {
    for (size_t i = 0; i < unknown->count; i++)
        payload_release(unknown->services, unknown->names[i]);
    mem_free(unknown->services, unknown->names, unknown->capacity * sizeof(payload *));
    map_free(&unknown->by_hash, unknown->services);
    mutex_destroy(&unknown->lock);
}

static wick_status find_or_add(stand_ins *unknown, const void *text, uint32_t length, uint32_t *id,
                               wick_error *error) {
    uint64_t key = XXH3_64bits(text, length);
    for (uintptr_t found; (found = (uintptr_t)map_get(&unknown->by_hash, key)); key++) {
        const payload *name = unknown->names[found - 1];
        *id = WICK_FIRST_STAND_IN + (uint32_t)found - 1;
        if (name->length == length && !memcmp(name->bytes, text, length))
            return WICK_OK;
    }
    if (unknown->count > UINT32_MAX - WICK_FIRST_STAND_IN)
        return fail(error, WICK_LIMIT, "the registry lacks more than %zu names", unknown->count);
    payload *name = payload_make(unknown->services, text, length);
    if (!name ||
        !mem_reserve(unknown->services, &unknown->names, &unknown->capacity, unknown->count + 1,
                     sizeof(payload *)) ||
        !map_put(&unknown->by_hash, unknown->services, key, (void *)(unknown->count + 1))) {
        payload_release(unknown->services, name);
        return fail_memory(error);
    }
    *id = WICK_FIRST_STAND_IN + (uint32_t)unknown->count;
    unknown->names[unknown->count++] = name;
    return WICK_OK;
}

wick_status stand_in_for(stand_ins *unknown, const char *text, uint32_t length, uint32_t *id,
                         wick_error *error) {
    mutex_lock(&unknown->lock);
    const wick_status status = find_or_add(unknown, text, length, id, error);
    mutex_unlock(&unknown->lock);
    return status;
}

const payload *stood_in_for(stand_ins *unknown, uint32_t id) {
    if (id < WICK_FIRST_STAND_IN)
        return NULL;
    mutex_lock(&unknown->lock);
    const size_t index = id - WICK_FIRST_STAND_IN;
    const payload *name = index < unknown->count ? unknown->names[index] : NULL;
    mutex_unlock(&unknown->lock);
    return name;
}

static void write_text(const payload *name, writer *out) {
    write_u16(out, (uint16_t)name->length);
    write_bytes(out, name->bytes, name->length);
}

void stand_ins_save(const stand_ins *unknown, writer *out) {
    write_u32(out, (uint32_t)unknown->count);
    for (size_t i = 0; i < unknown->count; i++)
        write_text(unknown->names[i], out);
}

wick_status stand_ins_restore(stand_ins *unknown, reader *in, wick_error *error) {
    for (uint32_t left = read_count(in, sizeof(uint16_t)), id; left > 0; left--) {
        const uint16_t length = read_u16(in);
        const uint8_t *text = read_span(in, length);
        if (text)
            TRY(find_or_add(unknown, text, length, &id, error));
    }
    return WICK_OK;
}

static const void *faces_of(const registry *states, traits described) {
    return traits_shape(described) ? shape_at(&states->shapes, traits_shape(described))->faces
                                   : NULL;
}

static wick_status write_description(registry *states, uint32_t state, writer *out,
                                     wick_error *error) {
    traits described;
    TRY(registry_traits(states, state, &described, error));
    const void *faces = faces_of(states, described);
    write_u8(out, (uint8_t)(traits_emission(described) << 4 | traits_opacity(described)));
    write_u8(out, faces != NULL);
    if (faces)
        write_bytes(out, faces, FACE_BYTES);
    return WICK_OK;
}

wick_status pack_names_write(const name_table *names, stand_ins *unknown, writer *out,
                             wick_error *error) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        write_u32(out, (uint32_t)names->kinds[kind].count);
        for (size_t i = 0; i < names->kinds[kind].count; i++) {
            const uint32_t id = names->kinds[kind].ids[i];
            const payload *kept = stood_in_for(unknown, id);
            if (kept)
                write_text(kept, out);
            else
                TRY(name_write(names->registry, kind, id, out, error));
            if (kind == WICK_NAME_STATE)
                TRY(write_description(names->registry, id, out, error));
        }
    }
    return WICK_OK;
}

// Packs by wick-host 1.0 may end a state's name with this, which is part of no game's name.
static void drop_version_marker(pack_name *name) {
    static const char marker[] = "[before=1.18]";
    const size_t length = sizeof marker - 1;
    if (name->text && name->length > length &&
        memcmp(name->text + name->length - length, marker, length) == 0)
        name->length -= length;
}

static void read_name(pack_name *name, uint32_t kind, reader *in) {
    name->length = read_u16(in);
    name->text = (const char *)read_span(in, name->length);
    if (kind != WICK_NAME_STATE)
        return;
    drop_version_marker(name);
    const uint8_t light = read_u8(in), shaped = read_u8(in);
    name->emission = light >> 4;
    name->opacity = light & 15;
    if (read_expect(in, shaped <= 1) && shaped)
        name->faces = read_span(in, FACE_BYTES);
}

wick_status pack_names_read(pack_names *names, const host_services *services, reader *in,
                            wick_error *error) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        const uint32_t count = read_count(in, sizeof(uint16_t));
        if (!read_expect(in, count > 0))
            return WICK_OK;
        names->kinds[kind] = mem_alloc_zeroed(services, count * sizeof(pack_name));
        if (!names->kinds[kind])
            return fail_memory(error);
        names->counts[kind] = count;
        for (uint32_t i = 0; i < count; i++)
            read_name(&names->kinds[kind][i], kind, in);
    }
    return WICK_OK;
}

void pack_names_free(pack_names *names, const host_services *services) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++)
        mem_free(services, names->kinds[kind], names->counts[kind] * sizeof(pack_name));
}

static wick_status stand_in(pack_name *name, uint32_t kind, stand_ins *unknown,
                            const wick_unpack_options *options, wick_error *error) {
    TRY(stand_in_for(unknown, name->text, name->length, &name->id, error));
    if (options->missing)
        CALL_HOST(unknown->services->tracker, CALLBACK_MISSING,
                  options->missing(options->context, kind, name->text, name->length, name->id));
    else
        log_line(unknown->services, WICK_LOG_WARNING,
                 "the registry lacks the %s %s; %u stands in for it",
                 kind == WICK_NAME_STATE ? "state" : "biome",
                 name_printable(name->text, name->length).text, name->id);
    return WICK_OK;
}

static wick_status compare_description(pack_name *name, registry *states, wick_error *error) {
    traits now;
    TRY(registry_traits(states, name->id, &now, error));
    const void *faces = faces_of(states, now);
    name->differs = traits_emission(now) != name->emission ||
                    traits_opacity(now) != name->opacity || !faces != !name->faces ||
                    (faces && name->faces && memcmp(faces, name->faces, FACE_BYTES) != 0);
    return WICK_OK;
}

static wick_status resolve(pack_name *name, uint32_t kind, registry *states, stand_ins *unknown,
                           const wick_unpack_options *options, wick_error *error) {
    const wick_status status =
        registry_id_of(states, kind, name->text, name->length, &name->id, error);
    if (status == WICK_OK && stood_in_for(unknown, name->id))
        return fail(error, WICK_HOST_FAILED, "the registry gives a name the id %u, a stand-in's",
                    name->id);
    TRY(status == WICK_ABSENT ? stand_in(name, kind, unknown, options, error) : status);
    return kind == WICK_NAME_STATE ? compare_description(name, states, error) : WICK_OK;
}

wick_status pack_names_resolve(pack_names *names, registry *states, stand_ins *unknown,
                               const wick_unpack_options *options, wick_error *error) {
    name_table seen = {.services = unknown->services, .registry = states};
    wick_status status = WICK_OK;
    bool refused = false;
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        for (uint32_t i = 0; i < names->counts[kind] && status == WICK_OK; i++) {
            pack_name *name = &names->kinds[kind][i];
            status = resolve(name, kind, states, unknown, options, error);
            names->merged |= names_number(&seen, kind, name->id, &refused) != i;
        }
    }
    names_free(&seen);
    return status == WICK_OK && refused ? fail_memory(error) : status;
}
