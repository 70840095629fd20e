#include "plane/partition.h"

#define NO_PART UINT32_MAX

// During a cut, the bits of `links` that say which search has found a tile.
enum { FOUND_NEAR = 1 << SIDES, FOUND_FAR = 2 << SIDES };

static size_t block_bytes(const partition *p) {
    return p->tiles * (3 * sizeof(uint32_t) + 1);
}

bool partition_init(partition *p, const host_services *services, uint32_t width, uint32_t height) {
    *p = (partition){.width = width, .tiles = width * height};
    p->part_of = mem_alloc_zeroed(services, block_bytes(p));
    if (!p->part_of)
        return false;
    p->sizes = p->part_of + p->tiles;
    p->scratch = p->sizes + p->tiles;
    p->links = (uint8_t *)(p->scratch + p->tiles);
    return true;
}

void partition_free(partition *p, const host_services *services) {
    mem_free(services, p->part_of, block_bytes(p));
}

static uint32_t take_number(partition *p) {
    const uint32_t part = p->first_free;
    p->first_free = p->sizes[part];
    p->sizes[part] = 0;
    p->parts++;
    return part;
}

// Adds to `part` all that is linked to `start`.
static void flood(partition *p, uint32_t start, uint32_t part) {
    uint32_t found = 1;
    p->scratch[0] = start;
    p->part_of[start] = part;
    for (uint32_t done = 0; done < found; done++)
        for (unsigned side = 0; side < SIDES; side++) {
            const uint32_t tile = p->scratch[done], next = tile_beyond(p, tile, side);
            if (partition_linked(p, tile, side) && p->part_of[next] != part) {
                p->part_of[next] = part;
                p->scratch[found++] = next;
            }
        }
    p->sizes[part] += found;
}

void partition_number(partition *p) {
    for (uint32_t i = 0; i < p->tiles; i++) {
        p->part_of[i] = NO_PART;
        p->sizes[i] = i + 1;
    }
    for (uint32_t tile = 0; tile < p->tiles; tile++)
        if (p->part_of[tile] == NO_PART)
            flood(p, tile, take_number(p));
}

static bool unite(partition *p, uint32_t a, uint32_t b) {
    if (p->part_of[a] == p->part_of[b])
        return false;
    const bool a_smaller = p->sizes[p->part_of[a]] < p->sizes[p->part_of[b]];
    const uint32_t moving = a_smaller ? a : b, freed = p->part_of[moving];
    flood(p, moving, p->part_of[a_smaller ? b : a]);
    p->sizes[freed] = p->first_free;
    p->first_free = freed;
    p->parts--;
    return true;
}

// The two searches find different tiles, so their queues grow from the two ends of `scratch`.
typedef struct search {
    uint32_t *queue;
    ptrdiff_t direction;
    uint32_t found, done;
    uint8_t mark;
} search;

static uint32_t found_tile(const search *s, uint32_t index) {
    return s->queue[s->direction * index];
}

static void find(partition *p, search *s, uint32_t tile) {
    p->links[tile] |= s->mark;
    s->queue[s->direction * s->found++] = tile;
}

// Looks around one more tile, and says whether the other search is there.
static bool advance(partition *p, search *s) {
    const uint32_t tile = found_tile(s, s->done++);
    for (unsigned side = 0; side < SIDES; side++) {
        const uint32_t next = tile_beyond(p, tile, side);
        if (!partition_linked(p, tile, side) || p->links[next] & s->mark)
            continue;
        if (p->links[next] & (FOUND_NEAR | FOUND_FAR))
            return true;
        find(p, s, next);
    }
    return false;
}

static void split_off(partition *p, const search *s) {
    const uint32_t part = take_number(p);
    p->sizes[p->part_of[*s->queue]] -= s->found;
    p->sizes[part] = s->found;
    for (uint32_t i = 0; i < s->found; i++)
        p->part_of[found_tile(s, i)] = part;
}

static bool separate(partition *p, uint32_t a, uint32_t b) {
    search ends[2] = {{.queue = p->scratch, .direction = 1, .mark = FOUND_NEAR},
                      {.queue = p->scratch + p->tiles - 1, .direction = -1, .mark = FOUND_FAR}};
    find(p, &ends[0], a);
    find(p, &ends[1], b);
    bool split = false;
    for (unsigned turn = 0; !split && !advance(p, &ends[turn]); turn ^= 1) {
        split = ends[turn].done == ends[turn].found;
        if (split)
            split_off(p, &ends[turn]);
    }
    for (const search *s = ends; s < ends + 2; s++)
        for (uint32_t i = 0; i < s->found; i++)
            p->links[found_tile(s, i)] &= (uint8_t)~s->mark;
    return split;
}

bool partition_set_link(partition *p, uint32_t tile, unsigned side, bool linked) {
    if (partition_linked(p, tile, side) == linked)
        return false;
    const uint32_t other = tile_beyond(p, tile, side);
    const bool united = linked && unite(p, tile, other);
    p->links[tile] ^= 1U << side;
    p->links[other] ^= 1U << side_opposite(side);
    return linked ? united : separate(p, tile, other);
}
