#include "store/atlas.h"

#include <stdlib.h>

static uint32_t page_flags(const page *found, uint32_t place) {
    uint32_t flags = found->trusted >> place & 1 ? WICK_STORED_TRUSTED : 0;
    for (part holds = 0; holds < PARTS; holds++)
        flags |= (uint32_t)(found->leaves[place][holds] && found->leaves[place][holds]->written)
                 << holds;
    return flags;
}

uint32_t atlas_flags(const atlas *pages, int32_t x, int32_t z) {
    const page *found = atlas_page(pages, x, z);
    return found ? page_flags(found, page_place(x, z)) : 0;
}

bool atlas_copy(family *kin, atlas *to, const atlas *from) {
    if (from->count == 0)
        return true;
    map_slot *slots = mem_alloc(&kin->engine->services, from->capacity * sizeof *slots);
    if (!slots)
        return false;
    *to = *from;
    to->slots = memcpy(slots, from->slots, from->capacity * sizeof *slots);
    ATLAS_EACH(slot, to) {
        ((page *)slots[slot].value)->owners++;
    }
    return true;
}

void page_drop(family *kin, page *held) {
    if (!held || --held->owners > 0)
        return;
    for (uint32_t place = 0; place < PAGE_CHUNKS; place++)
        for (part holds = 0; holds < PARTS; holds++)
            leaf_drop(kin, held->leaves[place][holds]);
    mem_free(&kin->engine->services, held, sizeof *held);
}

void atlas_free(family *kin, atlas *pages) {
    ATLAS_EACH(slot, pages) {
        page_drop(kin, pages->slots[slot].value);
    }
    map_free(pages, &kin->engine->services);
}

page *atlas_own_page(family *kin, atlas *pages, int32_t x, int32_t z) {
    page *shared = atlas_page(pages, x, z);
    if (shared && shared->owners == 1)
        return shared;
    const host_services *services = &kin->engine->services;
    page *own = mem_alloc(services, sizeof *own);
    if (!own || !map_put(pages, services, map_key(x >> 3, z >> 3), own)) {
        mem_free(services, own, sizeof *own);
        return NULL;
    }
    *own = shared ? *shared : (page){.x = x >> 3, .z = z >> 3};
    own->owners = 1;
    for (uint32_t place = 0; place < PAGE_CHUNKS; place++)
        for (part holds = 0; holds < PARTS; holds++)
            if (own->leaves[place][holds])
                own->leaves[place][holds]->owners++;
    page_drop(kin, shared);
    return own;
}

bool atlas_set_trust(family *kin, atlas *pages, int32_t x, int32_t z, bool trusted) {
    if (atlas_trusts(pages, x, z) == trusted)
        return true;
    page *own = atlas_own_page(kin, pages, x, z);
    if (own)
        own->trusted ^= UINT64_C(1) << page_place(x, z);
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

bool atlas_prepare_distrust(family *kin, atlas *pages, int32_t x, int32_t z) {
    for (int32_t page_z = (z - 1) >> 3; page_z <= (z + 1) >> 3; page_z++) {
        for (int32_t page_x = (x - 1) >> 3; page_x <= (x + 1) >> 3; page_x++) {
            const page *near = map_get(pages, map_key(page_x, page_z));
            if (near && near->owners > 1 && near->trusted & reach_in(near, x, z) &&
                !atlas_own_page(kin, pages, page_x * PAGE_SIDE, page_z * PAGE_SIDE))
                return false;
        }
    }
    return true;
}

void atlas_distrust(atlas *pages, int32_t x, int32_t z) {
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

bool atlas_list(const atlas *pages, const host_services *services, chunk_list *all) {
    ATLAS_EACH(slot, pages) {
        const page *next = pages->slots[slot].value;
        for (int32_t place = 0; place < PAGE_CHUNKS; place++) {
            const wick_stored_chunk item = {next->x * PAGE_SIDE + place % PAGE_SIDE,
                                            next->z * PAGE_SIDE + place / PAGE_SIDE,
                                            page_flags(next, place)};
            if (item.flags && !chunk_list_add(all, services, item))
                return false;
        }
    }
    if (all->count > 0)
        qsort(all->items, all->count, sizeof *all->items, compare_positions);
    return true;
}
