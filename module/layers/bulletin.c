#include "layers/bulletin.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "layers/outbox.h"
#include "layers/sort.h"

// The first message with the same key as this one, which is to a radius. NULL without memory.
static const message *first_of_key(const outbox *box, message *sent, map *firsts) {
    const sphere own = message_sphere(box, sent);
    for (uint64_t hash = XXH3_64bits_withSeed(&own, sizeof own, sent->layer->order);; hash++) {
        const message *first = map_get(firsts, hash);
        if (!first)
            return map_put(firsts, box->bytes.lent, hash, sent) ? sent : NULL;
        const sphere other = message_sphere(box, first);
        if (first->layer == sent->layer && other.x == own.x && other.y == own.y &&
            other.z == own.z && other.radius == own.radius)
            return first;
    }
}

// Appends the `count` messages to a radius with equal keys together, as the grid will keep them.
static bool list_spheres(audience *crowd, grid_item *items, size_t count) {
    const outbox *box = &crowd->outbox;
    keyed *keys = arena_take(crowd->scratch, 2 * count * sizeof *keys);
    if (!keys)
        return false;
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
    map_free(&firsts, box->bytes.lent);
    keys = sort_keyed(keys, keys + count, listed);
    for (size_t i = 0; i < listed; i++) {
        const message *sent = &box->messages[keys[i].index];
        const double radius = message_sphere(box, sent).radius;
        if (radius > sent->layer->widest_radius)
            sent->layer->widest_radius = radius;
        items[i] = (grid_item){sent->layer->number * SHEETS + SHEET_RADIUS, (uint32_t)keys[i].index,
                               sent->spot};
    }
    return listed == count;
}

static bool index_messages(audience *crowd) {
    const outbox *box = &crowd->outbox;
    grid_item *items = arena_take(crowd->scratch, box->count * sizeof *items);
    if (!items)
        return false;
    size_t count = 0, spheres = 0;
    for (uint32_t i = 0; i < box->count; i++) {
        const message *sent = &box->messages[i];
        const placement at = message_place(sent);
        const uint32_t sheet = sent->to == WICK_TO_ALL ? SHEET_ALL : SHEET_CHUNK;
        if (at.layer && sent->to == WICK_TO_RADIUS)
            spheres++;
        else if (at.layer)
            items[count++] = (grid_item){at.layer->number * SHEETS + sheet, i, at.spot};
    }
    return list_spheres(crowd, items + count, spheres) &&
           grid_build(&crowd->message_grid, items, count + spheres, crowd->engine->cpu,
                      crowd->scratch);
}

static void chain_prepend(const audience *crowd, chain *messages, uint32_t *next, uint32_t number) {
    next[number] = chain_first(crowd, *messages);
    *messages = (chain){crowd->edition, number};
}

// From the end, so that the chains come out in order.
static void lay_out(audience *crowd, bulletin *out, uint32_t count) {
    const outbox *box = &crowd->outbox;
    const grid_item *items = crowd->message_grid.items;
    uint32_t offset = out->offsets[count] = (uint32_t)box->sent_bytes;
    for (uint32_t i = count, sheet_end = count; i-- > 0;) {
        const message *sent = &box->messages[items[i].source];
        out->offsets[i] = offset -= sent->length;
        memcpy(out->bytes + offset, box->bytes.bytes + sent->offset, sent->length);
        if (sent->to == WICK_TO_ENTITY)
            chain_prepend(crowd, &sent->entity->messages, out->next_of_entity, i);
        viewer *excepted =
            sent->except ? handle_peek(&crowd->engine->handles, sent->except, HANDLE_VIEWER) : NULL;
        if (excepted)
            chain_prepend(crowd, &excepted->excepted, out->next_excepted, i);
        if (i == 0 || items[i - 1].sheet != items[i].sheet) {
            layer *of = sent->to == WICK_TO_ENTITY ? sent->entity->at[NOW].layer : sent->layer;
            of->messages[items[i].sheet % SHEETS] = (grid_run){i, sheet_end};
            sheet_end = i;
        }
    }
}

bool bulletin_build(audience *crowd, bulletin *out) {
    if (!index_messages(crowd))
        return false;
    const grid *index = &crowd->message_grid;
    const uint32_t count = index->first_item[index->cell_count];
    uint32_t *numbers = arena_take(crowd->scratch, 4 * ((size_t)count + 1) * sizeof *numbers);
    out->bytes = arena_take(crowd->scratch, crowd->outbox.sent_bytes);
    if (!numbers || !out->bytes)
        return false;
    out->offsets = numbers;
    out->cell_offsets = out->offsets + count + 1;
    out->next_excepted = out->cell_offsets + count + 1;
    out->next_of_entity = out->next_excepted + count + 1;
    lay_out(crowd, out, count);
    for (uint32_t cell = 0; cell <= index->cell_count; cell++)
        out->cell_offsets[cell] = out->offsets[index->first_item[cell]];
    return true;
}
