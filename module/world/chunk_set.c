// The set of chunks, by linear probing.
//
// Popping empties the table from one end, which leaves the rest of it denser than its count says.
// So the load counts removed tiles too, and each rehash takes a new seed.

#include "world/chunk_set.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHUNK_BITS = 16, AXIS_BITS = 20, AXIS_OFFSET = 1 << (AXIS_BITS - 1), MIN_CAPACITY = 4 };
enum { MAX_TABLE_TILES = 4096, SUBSETS = 16 };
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
    const uint32_t capacity = tiles < MIN_CAPACITY / 2 ? MIN_CAPACITY : tiles * 15 / 8;
    chunk_set fresh = {.slots = mem_alloc_zeroed(services, capacity * sizeof *set->slots),
                       .capacity = capacity,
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

// With another seed than any table's, or a subset would use only a part of its slots.
static chunk_set *subset_for(const chunk_set *set, uint64_t tile) {
    return &set->subsets[XXH3_64bits_withSeed(&tile, sizeof tile, ~(uint64_t)set->seed) % SUBSETS];
}

static bool add_bits(chunk_set *set, const host_services *services, uint64_t tile, uint64_t bits);

// The subsets start from another seed, so that they can be split in their turn.
static bool split(chunk_set *set, const host_services *services) {
    chunk_set fresh = {.subsets = mem_alloc(services, SUBSETS * sizeof *set), .seed = set->seed};
    if (!fresh.subsets)
        return false;
    for (int i = 0; i < SUBSETS; i++)
        fresh.subsets[i] = (chunk_set){.seed = set->seed + 1};
    bool moved = true;
    for (uint32_t i = 0; i < set->capacity && moved; i++)
        moved = !set->slots[i] ||
                add_bits(&fresh, services, set->slots[i] >> CHUNK_BITS, (uint16_t)set->slots[i]);
    chunk_set_free(moved ? set : &fresh, services);
    if (moved)
        *set = fresh;
    return moved;
}

bool chunk_set_has(const chunk_set *set, int32_t x, int32_t z) {
    const uint64_t tile = tile_of(x, z);
    while (set->subsets)
        set = subset_for(set, tile);
    return set->tiles > 0 && *find(set, tile) & bit_of(x, z);
}

static bool add_bits(chunk_set *set, const host_services *services, uint64_t tile, uint64_t bits) {
    if (set->subsets) {
        chunk_set *subset = subset_for(set, tile);
        const uint32_t before = subset->tiles;
        const bool added = add_bits(subset, services, tile, bits);
        set->tiles += subset->tiles - before;
        return added;
    }
    uint64_t *slot = set->tiles > 0 ? find(set, tile) : NULL;
    if (!slot || !*slot) {
        if (set->tiles == MAX_TABLE_TILES)
            return split(set, services) && add_bits(set, services, tile, bits);
        if (set->added >= set->capacity * 4 / 5 && !rehash(set, services, set->tiles + 1))
            return false;
        slot = find(set, tile);
        set->tiles++;
        set->added++;
    }
    *slot |= tile << CHUNK_BITS | bits;
    return true;
}

bool chunk_set_add(chunk_set *set, const host_services *services, int32_t x, int32_t z) {
    return add_bits(set, services, tile_of(x, z), bit_of(x, z));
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
    if (set->subsets) {
        chunk_set *subset = subset_for(set, tile_of(x, z));
        const uint32_t before = subset->tiles;
        const bool removed = chunk_set_remove(subset, services, x, z);
        set->tiles -= before - subset->tiles;
        if (set->tiles == 0)
            chunk_set_free(set, services);
        return removed;
    }
    uint64_t *slot = set->tiles > 0 ? find(set, tile_of(x, z)) : NULL;
    if (!slot || !(*slot & bit_of(x, z)))
        return false;
    *slot ^= bit_of(x, z);
    if ((uint16_t)*slot == 0)
        remove_tile(set, services, (uint32_t)(slot - set->slots));
    return true;
}

void chunk_set_pop(chunk_set *set, const host_services *services, int32_t *x, int32_t *z) {
    chunk_set *table = set;
    for (; table->subsets; table = &table->subsets[table->cursor])
        while (table->subsets[table->cursor].tiles == 0)
            table->cursor = (table->cursor + 1) % SUBSETS;
    while (!table->slots[table->cursor])
        table->cursor = after(table, table->cursor);
    const uint64_t slot = table->slots[table->cursor], tile = slot >> CHUNK_BITS;
    const int bit = __builtin_ctzll(slot);
    *x = ((int32_t)(tile % (1 << AXIS_BITS)) - AXIS_OFFSET) * 4 + bit % 4;
    *z = ((int32_t)(tile >> AXIS_BITS) - AXIS_OFFSET) * 4 + bit / 4;
    chunk_set_remove(set, services, *x, *z);
}

void chunk_set_free(chunk_set *set, const host_services *services) {
    for (int i = 0; i < SUBSETS && set->subsets; i++)
        chunk_set_free(&set->subsets[i], services);
    mem_free(services, set->subsets, SUBSETS * sizeof *set);
    mem_free(services, set->slots, set->capacity * sizeof *set->slots);
    *set = (chunk_set){.seed = set->seed};
}

static void save_tiles(const chunk_set *set, writer *out) {
    for (int i = 0; i < SUBSETS && set->subsets; i++)
        save_tiles(&set->subsets[i], out);
    for (uint32_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            write_u64(out, set->slots[i]);
}

void chunk_set_save(const chunk_set *set, writer *out) {
    write_u32(out, set->tiles);
    save_tiles(set, out);
}

bool chunk_set_restore(chunk_set *set, const host_services *services, reader *in) {
    const uint32_t tiles = read_count(in, sizeof *set->slots);
    for (uint32_t i = 0; i < tiles && read_expect(in, set->tiles == i); i++) {
        const uint64_t saved = read_u64(in);
        if (read_expect(in, (uint16_t)saved && !(saved >> (CHUNK_BITS + 2 * AXIS_BITS))) &&
            !add_bits(set, services, saved >> CHUNK_BITS, (uint16_t)saved))
            return false;
    }
    read_expect(in, set->tiles == tiles);
    return true;
}
