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
    keyed *keys = arena_alloc(a->scratch, 2 * count * sizeof *keys);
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

// Fills `sphere_grid` and the message buffer's spheres, and then `items` in the order of those.
static bool index_spheres(audience *a, message_buffer *out, grid_item *items, size_t count) {
    const outbox *box = &a->outbox;
    const keyed *grouped = group_spheres(a, count);
    out->spheres = arena_alloc(a->scratch, count * sizeof *out->spheres);
    if (!grouped || !out->spheres)
        return false;
    for (size_t i = 0; i < count; i++) {
        const message *sent = &box->messages[grouped[i].index];
        items[i] = (grid_item){layer_bucket(sent->layer, BUCKET_RADIUS), 1, sent->pos};
    }
    const uint32_t *places =
        a->engine->kernels.layers->grid_build(&a->sphere_grid, items, count, a->scratch);
    if (!places)
        return false;
    for (size_t i = 0; i < count; i++) {
        const message *sent = &box->messages[grouped[i].index];
        const sphere around = message_sphere(box, sent);
        if (around.radius > sent->layer->widest_radius)
            sent->layer->widest_radius = around.radius;
        out->spheres[places[i]] = (radius_message){around, (uint32_t)grouped[i].index};
        items[places[i]] =
            (grid_item){.bucket = layer_bucket(sent->layer, BUCKET_RADIUS), .length = sent->length};
    }
    return true;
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
    const chunk_view origin = view_around(&a->shapes, (chunk_xz){0}, WICK_SIGHT_DISC, 0);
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
    out->bytes = arena_alloc(a->scratch, box->sent_bytes + MESSAGE_PADDING);
    grid_item *items = arena_alloc(a->scratch, 2 * count * sizeof *items);
    if (!out->bytes || !items)
        return false;
    const size_t spheres = list_messages(box, items);
    if (spheres > 0 && !index_spheres(a, out, items + count, spheres))
        return false;
    uint32_t *offsets =
        a->engine->kernels.layers->grid_build(&a->message_grid, items, count + spheres, a->scratch);
    if (!offsets)
        return false;
    for (size_t i = 0; i < spheres; i++)
        offsets[out->spheres[i].message] = offsets[count + i];
    for (size_t i = 0; i < count; i++) {
        const message *sent = &box->messages[i];
        if (offsets[i] != GRID_NOWHERE)
            memcpy(out->bytes + offsets[i], box->bytes.bytes + sent->offset, sent->length);
    }
    out->offsets = offsets;
    find_messages_to_all(a);
    return true;
}
