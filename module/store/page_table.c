// Copy-on-write pages, their bits for trusted light, and listing their chunks.

#include "store/page_table.h"

#include <stdlib.h>

static uint32_t page_flags(const page *found, uint32_t index) {
    uint32_t flags = found->trusted >> index & 1 ? WICK_STORED_TRUSTED : 0;
    for (part_kind which = 0; which < PARTS; which++)
        flags |= (uint32_t)(found->parts[index][which] && found->parts[index][which]->written)
                 << which;
    return flags;
}

uint32_t pages_flags(const page_table *pages, int32_t x, int32_t z) {
    const page *found = pages_find(pages, x, z);
    return found ? page_flags(found, page_index(x, z)) : 0;
}

bool pages_copy(clone_group *group, page_table *to, const page_table *from) {
    if (!map_copy(to, &group->engine->services, from))
        return false;
    MAP_EACH (slot, to)
        ((page *)slot->value)->owners++;
    return true;
}

static void page_release(clone_group *group, page *held) {
    if (!held || --held->owners > 0)
        return;
    for (uint32_t index = 0; index < PAGE_CHUNKS; index++)
        for (part_kind which = 0; which < PARTS; which++)
            part_release(group, held->parts[index][which]);
    mem_free(&group->engine->services, held, sizeof *held);
}

void pages_free(clone_group *group, page_table *pages) {
    MAP_EACH (slot, pages)
        page_release(group, slot->value);
    map_free(pages, &group->engine->services);
}

page *pages_unshare(clone_group *group, page_table *pages, int32_t x, int32_t z) {
    page *shared = pages_find(pages, x, z);
    if (shared && shared->owners == 1)
        return shared;
    const host_services *services = &group->engine->services;
    page *own = mem_alloc(services, sizeof *own);
    if (!own || !map_put(pages, services, map_key(x >> 3, z >> 3), own)) {
        mem_free(services, own, sizeof *own);
        return NULL;
    }
    *own = shared ? *shared : (page){.x = x >> 3, .z = z >> 3};
    own->owners = 1;
    for (uint32_t index = 0; index < PAGE_CHUNKS; index++)
        for (part_kind which = 0; which < PARTS; which++)
            if (own->parts[index][which])
                own->parts[index][which]->owners++;
    page_release(group, shared);
    return own;
}

bool pages_set_trust(clone_group *group, page_table *pages, int32_t x, int32_t z, bool trusted) {
    if (pages_trusts(pages, x, z) == trusted)
        return true;
    page *own = pages_unshare(group, pages, x, z);
    if (own)
        own->trusted ^= UINT64_C(1) << page_index(x, z);
    return own != NULL;
}

// The bits of a page's chunks that are in the 3x3 around one, which must touch the page.
static uint64_t reach_in(const page *near, int32_t x, int32_t z) {
    const uint64_t row = UINT64_C(7) << (x - near->x * PAGE_SIDE + 1) >> 2 & 0xFF;
    uint64_t bits = 0;
    for (int32_t line = z - near->z * PAGE_SIDE - 1, end = line + 3; line < end; line++)
        bits |= line >= 0 && line < PAGE_SIDE ? row << line * PAGE_SIDE : 0;
    return bits;
}

bool pages_prepare_distrust(clone_group *group, page_table *pages, int32_t x, int32_t z) {
    for (int32_t page_z = (z - 1) >> 3; page_z <= (z + 1) >> 3; page_z++) {
        for (int32_t page_x = (x - 1) >> 3; page_x <= (x + 1) >> 3; page_x++) {
            const page *near = map_get(pages, map_key(page_x, page_z));
            if (near && near->owners > 1 && near->trusted & reach_in(near, x, z) &&
                !pages_unshare(group, pages, page_x * PAGE_SIDE, page_z * PAGE_SIDE))
                return false;
        }
    }
    return true;
}

void pages_distrust(page_table *pages, int32_t x, int32_t z) {
    for (int32_t page_z = (z - 1) >> 3; page_z <= (z + 1) >> 3; page_z++) {
        for (int32_t page_x = (x - 1) >> 3; page_x <= (x + 1) >> 3; page_x++) {
            page *near = map_get(pages, map_key(page_x, page_z));
            if (near)
                near->trusted &= ~reach_in(near, x, z);
        }
    }
}

bool chunk_list_add(chunk_list *all, const host_services *services, wick_stored_chunk item) {
    if (!mem_reserve(services, &all->items, &all->capacity, all->count + 1, sizeof item))
        return false;
    all->items[all->count++] = item;
    return true;
}

void chunk_list_free(chunk_list *all, const host_services *services) {
    mem_free(services, all->items, all->capacity * sizeof *all->items);
    *all = (chunk_list){0};
}

int compare_positions(const void *left, const void *right) {
    const int32_t *a = left, *b = right;
    return a[1] != b[1] ? a[1] - b[1] : a[0] - b[0];
}

bool pages_list(const page_table *pages, const host_services *services, chunk_list *all) {
    MAP_EACH (slot, pages) {
        const page *next = slot->value;
        for (int32_t index = 0; index < PAGE_CHUNKS; index++) {
            const wick_stored_chunk item = {next->x * PAGE_SIDE + index % PAGE_SIDE,
                                            next->z * PAGE_SIDE + index / PAGE_SIDE,
                                            page_flags(next, index)};
            if (item.flags && !chunk_list_add(all, services, item))
                return false;
        }
    }
    if (all->count > 0)
        qsort(all->items, all->count, sizeof *all->items, compare_positions);
    return true;
}
