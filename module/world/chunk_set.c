// The set of chunks, by linear probing.
//
// Popping empties the table from one end, which leaves the rest of it denser than its count says.
// So the load counts removed tiles too, and each rehash takes a new seed.

#include "world/chunk_set.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHUNK_BITS = 16, AXIS_BITS = 20, AXIS_OFFSET = 1 << (AXIS_BITS - 1), MIN_CAPACITY = 4 };
_Static_assert(WICK_MAX_CHUNK_COORDINATE / 4 < AXIS_OFFSET, "a tile's position fits its bits");

static uint64_t tile_of(int32_t x, int32_t z) {
    return (uint64_t)((z >> 2) + AXIS_OFFSET) << AXIS_BITS | (uint64_t)((x >> 2) + AXIS_OFFSET);
}

static uint64_t bit_of(int32_t x, int32_t z) {
    return UINT64_C(1) << ((z & 3) << 2 | (x & 3));
}

static uint32_t home(const chunk_set *set, uint64_t tile) {
    const uint64_t hash = XXH3_64bits_withSeed(&tile, sizeof tile, set->seed);
    return (uint32_t)((hash >> 32) * set->capacity >> 32);
}

static uint32_t after(const chunk_set *set, uint32_t index) {
    return index + 1 < set->capacity ? index + 1 : 0;
}

// The slot that holds the tile, or the empty one where it belongs.
static uint64_t *find(const chunk_set *set, uint64_t tile) {
    uint32_t i = home(set, tile);
    while (set->slots[i] && set->slots[i] >> CHUNK_BITS != tile)
        i = after(set, i);
    return &set->slots[i];
}

// Leaves the table a little over half full with that many tiles.
static bool rehash(chunk_set *set, const host_services *services, uint32_t tiles) {
    const uint64_t capacity = tiles < MIN_CAPACITY / 2 ? MIN_CAPACITY : (uint64_t)tiles * 15 / 8;
    if (capacity > UINT32_MAX / sizeof *set->slots)
        return false;
    chunk_set fresh = {.slots = mem_alloc_zeroed(services, capacity * sizeof *set->slots),
                       .capacity = (uint32_t)capacity,
                       .tiles = set->tiles,
                       .added = set->tiles,
                       .seed = set->seed + 1};
    if (!fresh.slots)
        return false;
    for (uint32_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *find(&fresh, set->slots[i] >> CHUNK_BITS) = set->slots[i];
    chunk_set_free(set, services);
    *set = fresh;
    return true;
}

bool chunk_set_has(const chunk_set *set, int32_t x, int32_t z) {
    return set->tiles > 0 && *find(set, tile_of(x, z)) & bit_of(x, z);
}

bool chunk_set_add(chunk_set *set, const host_services *services, int32_t x, int32_t z) {
    const uint64_t tile = tile_of(x, z);
    uint64_t *slot = set->tiles > 0 ? find(set, tile) : NULL;
    if (!slot || !*slot) {
        if (set->added >= set->capacity * 4 / 5 && !rehash(set, services, set->tiles + 1))
            return false;
        slot = find(set, tile);
        set->tiles++;
        set->added++;
    }
    *slot |= tile << CHUNK_BITS | bit_of(x, z);
    return true;
}

static uint32_t distance(const chunk_set *set, uint32_t from, uint32_t to) {
    return to >= from ? to - from : to + set->capacity - from;
}

// Later slots move back into the gap unless that would put them before their home.
static void remove_tile(chunk_set *set, const host_services *services, uint32_t gap) {
    for (uint32_t i = after(set, gap); set->slots[i]; i = after(set, i)) {
        if (distance(set, home(set, set->slots[i] >> CHUNK_BITS), i) >= distance(set, gap, i)) {
            set->slots[gap] = set->slots[i];
            gap = i;
        }
    }
    set->slots[gap] = 0;
    if (--set->tiles == 0)
        chunk_set_free(set, services);
    else if (set->tiles < set->capacity / 8)
        rehash(set, services, set->tiles); // without memory it stays as large as it is
}

bool chunk_set_remove(chunk_set *set, const host_services *services, int32_t x, int32_t z) {
    uint64_t *slot = set->tiles > 0 ? find(set, tile_of(x, z)) : NULL;
    if (!slot || !(*slot & bit_of(x, z)))
        return false;
    *slot ^= bit_of(x, z);
    if ((uint16_t)*slot == 0)
        remove_tile(set, services, (uint32_t)(slot - set->slots));
    return true;
}

void chunk_set_pop(chunk_set *set, const host_services *services, int32_t *x, int32_t *z) {
    while (!set->slots[set->cursor])
        set->cursor = after(set, set->cursor);
    const uint64_t slot = set->slots[set->cursor], tile = slot >> CHUNK_BITS;
    const int bit = __builtin_ctzll(slot);
    *x = ((int32_t)(tile % (1 << AXIS_BITS)) - AXIS_OFFSET) * 4 + bit % 4;
    *z = ((int32_t)(tile >> AXIS_BITS) - AXIS_OFFSET) * 4 + bit / 4;
    chunk_set_remove(set, services, *x, *z);
}

void chunk_set_free(chunk_set *set, const host_services *services) {
    mem_free(services, set->slots, set->capacity * sizeof *set->slots);
    *set = (chunk_set){0};
}

void chunk_set_save(const chunk_set *set, writer *out) {
    write_u32(out, set->tiles);
    for (uint32_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            write_u64(out, set->slots[i]);
}

bool chunk_set_restore(chunk_set *set, const host_services *services, reader *in) {
    const uint32_t tiles = read_count(in, sizeof *set->slots);
    if (tiles > 0 && !rehash(set, services, tiles))
        return false;
    while (set->tiles < tiles) {
        const uint64_t saved = read_u64(in);
        uint64_t *slot = find(set, saved >> CHUNK_BITS);
        if (!read_expect(in, !*slot && (uint16_t)saved && !(saved >> (CHUNK_BITS + 2 * AXIS_BITS))))
            break;
        *slot = saved;
        set->added = ++set->tiles;
    }
    return true;
}
