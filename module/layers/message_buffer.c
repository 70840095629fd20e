// Sorts the outbox into the message buffer, through the grid.

#include "layers/message_buffer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "layers/outbox.h"
#include "layers/shard.h"
#include "layers/sort.h"

// The first message with the same key as this one, which is to a radius. NULL without memory.
static const message *first_of_key(const outbox *box, message *sent, map *firsts) {
    const sphere own = message_sphere(box, sent);
    for (uint64_t hash = XXH3_64bits_withSeed(&own, sizeof own, sent->layer->order);; hash++) {
        const message *first = map_get(firsts, hash);
        if (!first)
            return map_put(firsts, box->bytes.services, hash, sent) ? sent : NULL;
        const sphere other = message_sphere(box, first);
        if (first->layer == sent->layer && other.x == own.x && other.y == own.y &&
            other.z == own.z && other.radius == own.radius)
            return first;
    }
}

// The numbers of the `count` messages to a radius, with equal keys together. NULL without memory.
static const keyed *group_spheres(audience *a, size_t count) {
    const outbox *box = &a->outbox;
    keyed *keys = arena_alloc(&a->scratch, 2 * count * sizeof *keys);
    if (!keys)
        return NULL;
    map firsts = {0};
    size_t listed = 0;
    for (size_t i = 0; listed < count; i++) {
        message *sent = &box->messages[i];
        if (sent->to != WICK_TO_RADIUS || sent->layer->destroyed)
            continue;
        const message *first = first_of_key(box, sent, &firsts);
        if (!first)
            break;
        keys[listed++] = (keyed){.key = (uint64_t)(first - box->messages), .index = i};
    }
    map_free(&firsts, box->bytes.services);
    return listed == count ? sort_keyed(keys, keys + count, count) : NULL;
}

static uint32_t reach_of(double radius) {
    return (uint32_t)radius / 16 + 1;
}

// Each class reaches four times as far as the one before.
static uint32_t class_of(uint32_t reach) {
    return (reach > 2) + (reach > 8) + (reach > 32);
}

// Indexes the messages to a radius in `sphere_grid`, by class or by layer alone, and returns their
// places. NULL without memory.
static const uint32_t *place_spheres(audience *a, const keyed *grouped, grid_item *items,
                                     size_t count, bool by_class) {
    for (size_t i = 0; i < count; i++) {
        const message *sent = &a->outbox.messages[grouped[i].index];
        const uint32_t size =
            by_class ? class_of(reach_of(message_sphere(&a->outbox, sent).radius)) : 0;
        items[i] = (grid_item){radius_bucket(sent->layer, size), 1, sent->pos};
    }
    return a->engine->kernels.layers->grid_build(&a->sphere_grid, items, count, &a->scratch);
}

// Counts the layers' classes, and says whether any layer has more than one.
static bool count_classes(const outbox *box, const keyed *grouped, size_t count) {
    bool mixed = false;
    for (size_t i = 0; i < count; i++) {
        const message *sent = &box->messages[grouped[i].index];
        const uint32_t reach = reach_of(message_sphere(box, sent).radius);
        layer *of = sent->layer;
        radius_class *own = &of->radii[class_of(reach)];
        for (size_t other = 0; other < RADIUS_CLASSES && own->all.length == 0; other++)
            mixed |= of->radii[other].all.length > 0;
        own->all = (grid_run){UINT32_MAX, own->all.length + 1};
        own->reach = reach > own->reach ? reach : own->reach;
    }
    return mixed;
}

// Where the messages to a radius are.
typedef struct sphere_places {
    const keyed *grouped;
    const uint32_t *in_buffer, *in_spheres; // of each of those, by rank
} sphere_places;

// Fills `sphere_grid`, and then `items` in the order of delivery, which ignores the classes.
static bool index_spheres(audience *a, sphere_places *at, grid_item *items, size_t count) {
    if (!(at->grouped = group_spheres(a, count)))
        return false;
    const bool mixed = count_classes(&a->outbox, at->grouped, count);
    at->in_spheres = at->in_buffer = place_spheres(a, at->grouped, items, count, !mixed);
    if (mixed)
        at->in_spheres = place_spheres(a, at->grouped, items, count, true);
    if (!at->in_buffer || !at->in_spheres)
        return false;
    for (size_t i = 0; i < count; i++) {
        const message *sent = &a->outbox.messages[at->grouped[i].index];
        items[at->in_buffer[i]] =
            (grid_item){.bucket = layer_bucket(sent->layer, BUCKET_RADIUS), .length = sent->length};
    }
    return true;
}

// `offsets` has those of the outbox's messages, and then those of the spheres' items.
static void fill_spheres(const outbox *box, const sphere_places *at, size_t count,
                         uint32_t *offsets, radius_message *spheres) {
    for (size_t i = 0; i < count; i++) {
        const size_t number = at->grouped[i].index;
        const message *sent = &box->messages[number];
        const sphere around = message_sphere(box, sent);
        offsets[number] = offsets[box->count + at->in_buffer[i]];
        spheres[at->in_spheres[i]] = (radius_message){around, {offsets[number], sent->length}};
        grid_run *all = &sent->layer->radii[class_of(reach_of(around.radius))].all;
        all->first = at->in_spheres[i] < all->first ? at->in_spheres[i] : all->first;
    }
}

// Gives each message an item, which is empty if it reaches nobody or is to a radius. Returns the
// number of the latter.
static size_t list_messages(const outbox *box, grid_item *items) {
    size_t spheres = 0;
    for (size_t i = 0; i < box->count; i++) {
        const message *sent = &box->messages[i];
        const placement at = message_place(sent);
        const uint32_t bucket = sent->to == WICK_TO_ENTITY ? BUCKET_CHUNK : sent->to;
        items[i].length = 0;
        if (!at.layer)
            continue;
        if (bucket == BUCKET_RADIUS && !at.layer->has_messages[bucket])
            memset(at.layer->radii, 0, sizeof at.layer->radii);
        at.layer->has_messages[bucket] = true;
        if (bucket == BUCKET_RADIUS)
            spheres++;
        else
            items[i] = (grid_item){layer_bucket(at.layer, bucket), sent->length, at.pos};
    }
    return spheres;
}

// Messages to all viewers lie in one cell of their bucket, at the origin.
static void find_messages_to_all(audience *a) {
    const spatial_grid *index = &a->message_grid;
    const chunk_view origin = view_around(a->shapes, (chunk_xz){0}, WICK_SIGHT_DISC, 0);
    grid_run runs[GRID_MAX_RUNS];
    LAYERS_EACH(at, a) {
        if (at->has_messages[BUCKET_ALL] &&
            index->search(index, layer_bucket(at, BUCKET_ALL), &origin, runs).count)
            at->to_all = runs[0];
    }
}

bool message_buffer_build(audience *a, message_buffer *out) {
    const outbox *box = &a->outbox;
    const size_t count = box->count;
    out->bytes = arena_alloc(&a->scratch, box->sent_bytes + MESSAGE_PADDING);
    grid_item *items = arena_alloc(&a->scratch, 2 * count * sizeof *items);
    if (!out->bytes || !items)
        return false;
    const size_t spheres = list_messages(box, items);
    sphere_places places = {0};
    out->spheres = arena_alloc(&a->scratch, spheres * sizeof *out->spheres);
    if (!out->spheres || (spheres > 0 && !index_spheres(a, &places, items + count, spheres)))
        return false;
    uint32_t *offsets = a->engine->kernels.layers->grid_build(&a->message_grid, items,
                                                              count + spheres, &a->scratch);
    if (!offsets)
        return false;
    fill_spheres(box, &places, spheres, offsets, out->spheres);
    for (size_t i = 0; i < count; i++) {
        const message *sent = &box->messages[i];
        if (offsets[i] != GRID_NOWHERE)
            memcpy(out->bytes + offsets[i], box->bytes.bytes + sent->offset, sent->length);
    }
    out->offsets = offsets;
    find_messages_to_all(a);
    return true;
}
