// Payloads, and the copy-on-write list of a section's payloads.

#include "section/payloads.h"

#include "base/handover.h"

#include <wick/supplier.h>

payload *payload_make(const host_services *services, const void *bytes, uint32_t length) {
    payload *made = mem_alloc(services, sizeof *made + length);
    if (made) {
        *made = (payload){.length = length};
        memcpy(made->bytes, bytes, length);
    }
    return made;
}

void payload_release(const host_services *services, payload *content) {
    if (ref_release(content))
        mem_free(services, content, sizeof *content + content->length);
}

bool payloads_equal(const payload *a, const payload *b) {
    return a == b || (a && b && a->length == b->length && !memcmp(a->bytes, b->bytes, a->length));
}

static size_t list_bytes(uint32_t capacity) {
    return sizeof(payload_list) + capacity * sizeof(cell_payload);
}

void payload_list_release(const host_services *services, payload_list *all) {
    if (!ref_release(all))
        return;
    for (uint32_t i = 0; i < all->count; i++)
        payload_release(services, all->items[i].content);
    mem_free(services, all, list_bytes(all->capacity));
}

// Where the cell's payload is, or belongs.
static uint32_t place_of(const payload_list *all, uint32_t cell) {
    uint32_t low = 0, high = payload_count(all);
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (all->items[middle].cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

payload *payload_at(const payload_list *all, uint32_t cell) {
    const uint32_t place = place_of(all, cell);
    return all && place < all->count && all->items[place].cell == cell ? all->items[place].content
                                                                       : NULL;
}

// Makes the list the caller's alone, with room for `needed`.
static bool own_list(payload_list **all, const host_services *services, uint32_t needed) {
    payload_list *old = *all;
    if (old && !ref_is_shared(old) && needed <= old->capacity)
        return true;
    const uint32_t capacity = needed + needed / 2;
    payload_list *copy = mem_alloc(services, list_bytes(capacity));
    if (!copy)
        return false;
    *copy = (payload_list){.count = payload_count(old), .capacity = capacity};
    for (uint32_t i = 0; old && i < old->count; i++)
        copy->items[i] = (cell_payload){old->items[i].cell, ref_retain(old->items[i].content)};
    payload_list_release(services, old);
    *all = copy;
    return true;
}

bool payloads_remove(payload_list **all, const host_services *services, const bit_plane *cells) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < payload_count(*all); i++)
        kept += !bit_plane_test(cells, (*all)->items[i].cell);
    if (kept == 0) {
        payload_list_release(services, *all);
        *all = NULL;
    }
    if (!*all || kept == (*all)->count)
        return true;
    if (!own_list(all, services, (*all)->count))
        return false;
    payload_list *ours = *all;
    cell_payload *next = ours->items;
    for (uint32_t i = 0; i < ours->count; i++) {
        if (bit_plane_test(cells, ours->items[i].cell))
            payload_release(services, ours->items[i].content);
        else
            *next++ = ours->items[i];
    }
    ours->count = kept;
    return true;
}

static bool remove_one(payload_list **all, const host_services *services, uint32_t cell) {
    bit_plane only = no_cells;
    bit_plane_set(&only, cell);
    return payloads_remove(all, services, &only);
}

bool payload_put(payload_list **all, const host_services *services, uint32_t cell,
                 payload *content) {
    const bool replaces = payload_at(*all, cell) != NULL;
    if (!content)
        return !replaces || remove_one(all, services, cell);
    if (!own_list(all, services, payload_count(*all) + !replaces)) {
        payload_release(services, content);
        return false;
    }
    payload_list *ours = *all;
    const uint32_t place = place_of(ours, cell);
    if (replaces)
        payload_release(services, ours->items[place].content);
    else
        memmove(&ours->items[place + 1], &ours->items[place],
                (ours->count++ - place) * sizeof *ours->items);
    ours->items[place] = (cell_payload){cell, content};
    return true;
}

void payloads_write(const payload_list *all, writer *out) {
    write_u16(out, (uint16_t)payload_count(all));
    for (uint32_t i = 0; i < payload_count(all); i++) {
        const payload *content = all->items[i].content;
        write_u16(out, (uint16_t)all->items[i].cell);
        write_u32(out, content->length);
        write_bytes(out, content->bytes, content->length);
    }
}

wick_status payloads_read(payload_list **all, const host_services *services, reader *in,
                          wick_error *error) {
    for (uint32_t left = read_u16(in), least = 0; left > 0; left--) {
        const uint32_t cell = read_u16(in), length = read_u32(in);
        const uint8_t *bytes = read_span(in, length);
        if (!read_expect(in, cell >= least && cell < WICK_SECTION_CELLS && length > 0 &&
                                 length <= WICK_MAX_PAYLOAD_BYTES))
            break;
        payload *content = payload_make(services, bytes, length);
        if (!content || !payload_put(all, services, cell, content))
            return fail_memory(error);
        least = cell + 1;
    }
    return WICK_OK;
}

uint64_t payloads_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION,
                                sizeof(refcount),
                                sizeof(payload),
                                LAYOUT_FIELD(payload, length),
                                sizeof(payload_list),
                                LAYOUT_FIELD(payload_list, count),
                                LAYOUT_FIELD(payload_list, capacity),
                                sizeof(cell_payload),
                                LAYOUT_FIELD(cell_payload, cell)};
    return layout_hash(numbers, sizeof numbers);
}
