#include "edit/column.h"

static void biomes_drop(const host_services *services, biome_patch *set) {
    if (ref_release(set))
        mem_free(services, set, sizeof *set);
}

static bool own_biomes(biome_patch **set, const host_services *services) {
    biome_patch *old = *set;
    if (old && !ref_is_shared(old))
        return true;
    biome_patch *copy = mem_alloc_zeroed(services, sizeof *copy);
    if (!copy)
        return false;
    if (old) {
        copy->cubes = old->cubes;
        memcpy(copy->biomes, old->biomes, sizeof copy->biomes);
    }
    biomes_drop(services, old);
    *set = copy;
    return true;
}

bool biomes_cover(biome_patch **set, const host_services *services, uint64_t cubes,
                  const uint32_t *biomes) {
    if (!own_biomes(set, services))
        return false;
    (*set)->cubes |= cubes;
    for (; cubes; cubes &= cubes - 1)
        (*set)->biomes[__builtin_ctzll(cubes)] = biomes[__builtin_ctzll(cubes)];
    return true;
}

bool biomes_unset(biome_patch **set, const host_services *services, uint64_t cubes) {
    if (!*set || ((*set)->cubes & ~cubes) == 0) {
        biomes_drop(services, *set);
        *set = NULL;
        return true;
    }
    if (!own_biomes(set, services))
        return false;
    (*set)->cubes &= ~cubes;
    return true;
}

void slot_clear(slot *section, const host_services *services) {
    patch_drop(services, section->blocks);
    biomes_drop(services, section->biomes);
    payload_list_release(services, section->payloads);
    *section = (slot){.y = section->y};
}

wick_status slot_cover(slot *section, const toolkit *tools, const bit_plane *cells,
                       wick_error *error) {
    return patch_cover(&section->blocks, tools, cells) &&
                   payloads_remove(&section->payloads, tools->services, cells)
               ? WICK_OK
               : fail_memory(error);
}

static size_t column_bytes(uint32_t capacity) {
    return sizeof(column) + capacity * sizeof(slot);
}

void column_drop(const host_services *services, column *sections) {
    if (!ref_release(sections))
        return;
    for (uint32_t i = 0; i < sections->count; i++)
        slot_clear(&sections->slots[i], services);
    mem_free(services, sections, column_bytes(sections->capacity));
}

// Where the section's slot is, or belongs.
static uint32_t place_of(const column *sections, int32_t y) {
    uint32_t place = column_count(sections);
    while (place > 0 && sections->slots[place - 1].y >= y)
        place--;
    return place;
}

slot *column_find(const column *sections, int32_t y) {
    const uint32_t place = place_of(sections, y);
    return sections && place < sections->count && sections->slots[place].y == y
               ? (slot *)&sections->slots[place]
               : NULL;
}

bool column_own(column **sections, const host_services *services, uint32_t needed) {
    column *old = *sections;
    if (old && !ref_is_shared(old) && needed <= old->capacity)
        return true;
    const uint32_t capacity = old && needed > old->capacity ? needed + needed / 2 : needed;
    column *copy = mem_alloc(services, column_bytes(capacity));
    if (!copy)
        return false;
    *copy = (column){.count = column_count(old), .capacity = capacity};
    for (uint32_t i = 0; old && i < old->count; i++) {
        const slot *from = &old->slots[i];
        copy->slots[i] = (slot){from->y, ref_retain(from->blocks), ref_retain(from->biomes),
                                ref_retain(from->payloads)};
    }
    column_drop(services, old);
    *sections = copy;
    return true;
}

wick_status column_open(column **sections, const host_services *services, int32_t y, slot **out,
                        wick_error *error) {
    const bool adds = !column_find(*sections, y);
    if (adds && column_count(*sections) == WICK_MAX_BUFFER_SECTIONS)
        return fail(error, WICK_LIMIT, "a buffer holds at most %u sections of one chunk",
                    WICK_MAX_BUFFER_SECTIONS);
    if (!column_own(sections, services, column_count(*sections) + adds))
        return fail_memory(error);
    column *ours = *sections;
    const uint32_t place = place_of(ours, y);
    *out = &ours->slots[place];
    if (adds) {
        memmove(*out + 1, *out, (ours->count++ - place) * sizeof **out);
        **out = (slot){.y = y};
    }
    return WICK_OK;
}

void column_prune(column **sections, const host_services *services) {
    column *ours = *sections;
    // A column is pruned before it is shared.
    if (!ours || ref_is_shared(ours))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ours->count; i++)
        if (ours->slots[i].blocks || ours->slots[i].biomes)
            ours->slots[kept++] = ours->slots[i];
    ours->count = kept;
    if (kept == 0) {
        column_drop(services, ours);
        *sections = NULL;
    }
}
