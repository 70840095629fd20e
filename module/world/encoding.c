// Encodes and decodes name tables and sections.

#include "world/encoding.h"

static const layout saved_layout = {
    .least_bits = 4, .most_bits = MAX_PALETTE_BITS, .entry_bytes = 4};

static const char *const nouns[NAME_KINDS] = {
    [WICK_NAME_STATE] = "state", [WICK_NAME_BIOME] = "biome"};

void names_free(name_table *names) {
    for (int kind = 0; kind < NAME_KINDS; kind++) {
        mem_free(names->services, names->kinds[kind].ids,
                 names->kinds[kind].capacity * sizeof(uint32_t));
        map_free(&names->kinds[kind].numbers, names->services);
    }
}

static bool add_id(name_table *names, uint32_t kind, uint32_t id) {
    if (!mem_reserve(names->services, &names->kinds[kind].ids, &names->kinds[kind].capacity,
                     names->kinds[kind].count + 1, sizeof id))
        return false;
    names->kinds[kind].ids[names->kinds[kind].count++] = id;
    return true;
}

wick_status name_write(registry *states, uint32_t kind, uint32_t id, writer *out,
                       wick_error *error) {
    // The first call gives the length, and the second the name.
    char none;
    uint32_t length = 0, again = 0;
    wick_status status = registry_name_of(states, kind, id, &none, 0, &length, error);
    if (status == WICK_OK && length > MAX_NAME_BYTES)
        return fail(error, WICK_LIMIT, "the name of %s %u is longer than %d bytes", nouns[kind], id,
                    MAX_NAME_BYTES);
    if (status == WICK_OK) {
        write_u16(out, (uint16_t)length);
        char *name = (char *)write_span(out, length);
        status = name ? registry_name_of(states, kind, id, name, length, &again, error)
                      : fail_memory(error);
    }
    if (status == WICK_ABSENT || (status == WICK_OK && again != length))
        return fail(error, WICK_ABSENT, "the registry has no name for %s %u", nouns[kind], id);
    return status;
}

wick_status names_write(const name_table *names, writer *out, wick_error *error) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        write_u32(out, (uint32_t)names->kinds[kind].count);
        for (size_t i = 0; i < names->kinds[kind].count; i++)
            TRY(name_write(names->registry, kind, names->kinds[kind].ids[i], out, error));
    }
    return WICK_OK;
}

printable_name name_printable(const char *name, size_t length) {
    printable_name shown = {0};
    for (size_t i = 0; i < length && i + 1 < sizeof shown.text; i++)
        shown.text[i] = (char)(name[i] >= ' ' && name[i] <= '~' ? name[i] : '?');
    return shown;
}

static wick_status refuse_name(uint32_t kind, const char *name, uint32_t length,
                               wick_error *error) {
    return fail(error, WICK_ABSENT, "the registry has no %s called %s", nouns[kind],
                name_printable(name, length).text);
}

wick_status names_read(name_table *names, reader *in, wick_error *error) {
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        for (uint32_t left = read_count(in, sizeof(uint16_t)); left > 0; left--) {
            const uint32_t length = read_u16(in);
            const char *name = (const char *)read_span(in, length);
            if (!name)
                break;
            uint32_t id = 0;
            const wick_status status =
                registry_id_of(names->registry, kind, name, length, &id, error);
            TRY(status == WICK_ABSENT ? refuse_name(kind, name, length, error) : status);
            if (!add_id(names, kind, id))
                return fail_memory(error);
        }
    }
    return reader_status(in, "the list of names", error);
}

uint32_t names_number(name_table *names, uint32_t kind, uint32_t id, bool *refused) {
    map *numbers = &names->kinds[kind].numbers;
    uintptr_t known = (uintptr_t)map_get(numbers, id);
    if (!known) {
        known = names->kinds[kind].count + 1;
        *refused |=
            !add_id(names, kind, id) || !map_put(numbers, names->services, id, (void *)known);
    }
    return (uint32_t)known - 1;
}

void encode_id(name_table *names, uint32_t kind, uint32_t id, writer *out) {
    write_u32(out, names->registry ? names_number(names, kind, id, &out->failed) : id);
}

uint32_t decode_id(const name_table *names, uint32_t kind, reader *in) {
    const uint32_t number = read_u32(in);
    if (!names->registry)
        return number;
    return read_expect(in, number < names->kinds[kind].count) ? names->kinds[kind].ids[number] : 0;
}

void encode_section(name_table *names, section_scratch *space, writer *out) {
    wick_view view;
    unpacked_compact(&space->front);
    unpacked_pack(&space->front, &saved_layout, &space->packed, &view, NULL);
    const uint32_t count = view.bits ? view.palette_count : 1;
    write_u16(out, (uint16_t)count);
    for (uint32_t i = 0; i < count; i++)
        encode_id(names, WICK_NAME_STATE, view.bits ? view_palette_entry(&view, i) : view.state,
                  out);
    write_bytes(out, view.data, view.data_bytes);
}

void decode_section(const name_table *names, section_scratch *space, reader *in) {
    const uint32_t count = read_u16(in);
    uint32_t *palette = space->packed.palette;
    unpacked_fill(&space->front, 0);
    if (!read_expect(in, count > 0 && count <= SECTION_CELLS))
        return;
    for (uint32_t i = 0; i < count; i++)
        palette[i] = decode_id(names, WICK_NAME_STATE, in);
    wick_view view = {.state = palette[0]};
    if (count > 1) {
        view = (wick_view){.bits = layout_index_bits(&saved_layout, count),
                           .palette = palette,
                           .palette_count = count,
                           .palette_entry_bytes = sizeof *palette};
        view.data = read_span(in, layout_bytes(view.bits));
    }
    if (!in->failed)
        read_expect(in, unpacked_load(&space->front, &view, NULL) == WICK_OK);
}
