// Flood fill, merging and splitting of components.

#include "plane/components.h"

#define NO_LABEL UINT32_MAX

// While a link is removed, these bits of `links` say which search has found a tile.
enum { FOUND_NEAR = 1 << SIDES, FOUND_FAR = 2 << SIDES };

static size_t block_bytes(const components *p) {
    return p->tiles * (3 * sizeof(uint32_t) + 1);
}

bool components_init(components *p, const host_services *services, uint32_t width,
                     uint32_t height) {
    *p = (components){.width = width, .tiles = width * height};
    p->label_of = mem_alloc_zeroed(services, block_bytes(p));
    if (!p->label_of)
        return false;
    p->sizes = p->label_of + p->tiles;
    p->scratch = p->sizes + p->tiles;
    p->links = (uint8_t *)(p->scratch + p->tiles);
    return true;
}

void components_free(components *p, const host_services *services) {
    mem_free(services, p->label_of, block_bytes(p));
}

static uint32_t take_label(components *p) {
    const uint32_t label = p->first_free;
    p->first_free = p->sizes[label];
    p->sizes[label] = 0;
    p->count++;
    return label;
}

// Gives `label` to every tile that is connected to `start`.
static void flood(components *p, uint32_t start, uint32_t label) {
    uint32_t found = 1;
    p->scratch[0] = start;
    p->label_of[start] = label;
    for (uint32_t done = 0; done < found; done++)
        for (unsigned side = 0; side < SIDES; side++) {
            const uint32_t tile = p->scratch[done], next = tile_beyond(p, tile, side);
            if (components_linked(p, tile, side) && p->label_of[next] != label) {
                p->label_of[next] = label;
                p->scratch[found++] = next;
            }
        }
    p->sizes[label] += found;
}

void components_label(components *p) {
    for (uint32_t i = 0; i < p->tiles; i++) {
        p->label_of[i] = NO_LABEL;
        p->sizes[i] = i + 1;
    }
    for (uint32_t tile = 0; tile < p->tiles; tile++)
        if (p->label_of[tile] == NO_LABEL)
            flood(p, tile, take_label(p));
}

static bool merge(components *p, uint32_t a, uint32_t b) {
    if (p->label_of[a] == p->label_of[b])
        return false;
    const bool a_smaller = p->sizes[p->label_of[a]] < p->sizes[p->label_of[b]];
    const uint32_t moving = a_smaller ? a : b, freed = p->label_of[moving];
    flood(p, moving, p->label_of[a_smaller ? b : a]);
    p->sizes[freed] = p->first_free;
    p->first_free = freed;
    p->count--;
    return true;
}

// The two searches find different tiles, so their queues grow from the two ends of `scratch`.
typedef struct tile_search {
    uint32_t *queue;
    ptrdiff_t direction;
    uint32_t found, done;
    uint8_t mark;
} tile_search;

static uint32_t found_tile(const tile_search *s, uint32_t index) {
    return s->queue[s->direction * index];
}

static void find(components *p, tile_search *s, uint32_t tile) {
    p->links[tile] |= s->mark;
    s->queue[s->direction * s->found++] = tile;
}

// Looks around one more tile, and says whether the other search is there.
static bool advance(components *p, tile_search *s) {
    const uint32_t tile = found_tile(s, s->done++);
    for (unsigned side = 0; side < SIDES; side++) {
        const uint32_t next = tile_beyond(p, tile, side);
        if (!components_linked(p, tile, side) || p->links[next] & s->mark)
            continue;
        if (p->links[next] & (FOUND_NEAR | FOUND_FAR))
            return true;
        find(p, s, next);
    }
    return false;
}

static void split_off(components *p, const tile_search *s) {
    const uint32_t label = take_label(p);
    p->sizes[p->label_of[*s->queue]] -= s->found;
    p->sizes[label] = s->found;
    for (uint32_t i = 0; i < s->found; i++)
        p->label_of[found_tile(s, i)] = label;
}

static bool split_if_disconnected(components *p, uint32_t a, uint32_t b) {
    tile_search ends[2] = {
        {.queue = p->scratch, .direction = 1, .mark = FOUND_NEAR},
        {.queue = p->scratch + p->tiles - 1, .direction = -1, .mark = FOUND_FAR}};
    find(p, &ends[0], a);
    find(p, &ends[1], b);
    bool split = false;
    for (unsigned turn = 0; !split && !advance(p, &ends[turn]); turn ^= 1) {
        split = ends[turn].done == ends[turn].found;
        if (split)
            split_off(p, &ends[turn]);
    }
    for (const tile_search *s = ends; s < ends + 2; s++)
        for (uint32_t i = 0; i < s->found; i++)
            p->links[found_tile(s, i)] &= (uint8_t)~s->mark;
    return split;
}

bool components_set_link(components *p, uint32_t tile, unsigned side, bool linked) {
    if (components_linked(p, tile, side) == linked)
        return false;
    const uint32_t other = tile_beyond(p, tile, side);
    const bool united = linked && merge(p, tile, other);
    p->links[tile] ^= 1U << side;
    p->links[other] ^= 1U << side_opposite(side);
    return linked ? united : split_if_disconnected(p, tile, other);
}
