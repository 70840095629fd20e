// Copy-on-write for biome, section and chunk patches.

#include "edit/chunk_patch.h"

static void biomes_release(const host_services *services, biome_patch *set) {
    if (ref_release(set))
        mem_free(services, set, sizeof *set);
}

static bool unshare_biomes(biome_patch **set, const host_services *services) {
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
    biomes_release(services, old);
    *set = copy;
    return true;
}

wick_status biome_patch_merge(biome_patch **set, const host_services *services, uint64_t cubes,
                              const uint32_t *biomes, wick_error *error) {
    if (!unshare_biomes(set, services))
        return fail_memory(error);
    (*set)->cubes |= cubes;
    for (; cubes; cubes &= cubes - 1)
        (*set)->biomes[__builtin_ctzll(cubes)] = biomes[__builtin_ctzll(cubes)];
    return WICK_OK;
}

bool biome_patch_unset(biome_patch **set, const host_services *services, uint64_t cubes) {
    if (!*set || ((*set)->cubes & ~cubes) == 0) {
        biomes_release(services, *set);
        *set = NULL;
        return true;
    }
    if (!unshare_biomes(set, services))
        return false;
    (*set)->cubes &= ~cubes;
    return true;
}

void section_patch_clear(section_patch *section, const host_services *services) {
    block_patch_release(services, section->blocks);
    biomes_release(services, section->biomes);
    payload_list_release(services, section->payloads);
    *section = (section_patch){.y = section->y};
}

wick_status section_patch_merge(section_patch *section, const patch_context *ctx,
                                const bit_plane *cells, wick_error *error) {
    return block_patch_merge(&section->blocks, ctx, cells) &&
                   payloads_remove(&section->payloads, ctx->services, cells)
               ? WICK_OK
               : fail_memory(error);
}

static size_t chunk_patch_bytes(uint32_t capacity) {
    return sizeof(chunk_patch) + capacity * sizeof(section_patch);
}

void chunk_patch_release(const host_services *services, chunk_patch *sections) {
    if (!ref_release(sections))
        return;
    for (uint32_t i = 0; i < sections->count; i++)
        section_patch_clear(&sections->patches[i], services);
    mem_free(services, sections, chunk_patch_bytes(sections->capacity));
}

// The index of section `y`, or where it would be inserted.
static uint32_t lower_bound(const chunk_patch *sections, int32_t y) {
    uint32_t index = patch_count(sections);
    while (index > 0 && sections->patches[index - 1].y >= y)
        index--;
    return index;
}

section_patch *chunk_patch_find(const chunk_patch *sections, int32_t y) {
    const uint32_t index = lower_bound(sections, y);
    return sections && index < sections->count && sections->patches[index].y == y
               ? (section_patch *)&sections->patches[index]
               : NULL;
}

bool chunk_patch_unshare(chunk_patch **sections, const host_services *services, uint32_t needed) {
    chunk_patch *old = *sections;
    if (old && !ref_is_shared(old) && needed <= old->capacity)
        return true;
    const uint32_t capacity = old && needed > old->capacity ? needed + needed / 2 : needed;
    chunk_patch *copy = mem_alloc(services, chunk_patch_bytes(capacity));
    if (!copy)
        return false;
    *copy = (chunk_patch){.count = patch_count(old), .capacity = capacity};
    for (uint32_t i = 0; old && i < old->count; i++) {
        const section_patch *from = &old->patches[i];
        copy->patches[i] = (section_patch){from->y, ref_retain(from->blocks),
                                           ref_retain(from->biomes), ref_retain(from->payloads)};
    }
    chunk_patch_release(services, old);
    *sections = copy;
    return true;
}

wick_status chunk_patch_open(chunk_patch **sections, const host_services *services, int32_t y,
                             section_patch **out, wick_error *error) {
    const bool adds = !chunk_patch_find(*sections, y);
    if (adds && patch_count(*sections) == WICK_MAX_BUFFER_SECTIONS)
        return fail(error, WICK_LIMIT, "a buffer holds at most %u sections of one chunk",
                    WICK_MAX_BUFFER_SECTIONS);
    if (!chunk_patch_unshare(sections, services, patch_count(*sections) + adds))
        return fail_memory(error);
    chunk_patch *ours = *sections;
    const uint32_t index = lower_bound(ours, y);
    *out = &ours->patches[index];
    if (adds) {
        memmove(*out + 1, *out, (ours->count++ - index) * sizeof **out);
        **out = (section_patch){.y = y};
    }
    return WICK_OK;
}

void chunk_patch_prune(chunk_patch **sections, const host_services *services) {
    chunk_patch *ours = *sections;
    // A chunk patch is pruned before it is shared.
    if (!ours || ref_is_shared(ours))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ours->count; i++)
        if (ours->patches[i].blocks || ours->patches[i].biomes)
            ours->patches[count++] = ours->patches[i];
    ours->count = count;
    if (count == 0) {
        chunk_patch_release(services, ours);
        *sections = NULL;
    }
}
