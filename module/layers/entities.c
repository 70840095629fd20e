// Placing entities, and keeping their indexes up to date.

#include "layers/entities.h"

#include "base/sized.h"
#include "layers/shard.h"

static bool placement_equal(placement a, placement b) {
    return a.layer == b.layer && (!a.layer || chunk_xz_equal(a.pos, b.pos));
}

static uint64_t chunk_key(placement at) {
    return map_key(at.pos.x, at.pos.z);
}

static void unindex(audience *a, entity *e) {
    if (!e->indexed_at.layer)
        return;
    const bool last = e->chunk_link.next == e->chunk_link.previous;
    list_remove(&e->chunk_link);
    if (last) {
        map *by_chunk = &e->indexed_at.layer->by_chunk;
        mem_free(audience_services(a), map_remove(by_chunk, chunk_key(e->indexed_at)),
                 sizeof(list));
        map_shrink(by_chunk, audience_services(a));
    }
    e->indexed_at.layer = NULL;
}

static bool reindex(audience *a, entity *mover) {
    const placement to = mover->at[NOW];
    if (placement_equal(mover->indexed_at, to))
        return true;
    unindex(a, mover);
    if (!to.layer)
        return true;
    list *by_chunk = map_get(&to.layer->by_chunk, chunk_key(to));
    if (!by_chunk) {
        const host_services *services = audience_services(a);
        by_chunk = mem_alloc(services, sizeof *by_chunk);
        if (!by_chunk || !map_put(&to.layer->by_chunk, services, chunk_key(to), by_chunk)) {
            mem_free(services, by_chunk, sizeof *by_chunk);
            return false;
        }
        list_init(by_chunk);
    }
    list_append(by_chunk, &mover->chunk_link);
    mover->indexed_at = to;
    return true;
}

entity *entity_obtain(audience *a, uint64_t id) {
    entity *found = map_get(&a->entities, id);
    if (found)
        return found;
    entity *made = mem_alloc(audience_services(a), sizeof *made);
    if (!made || !map_put(&a->entities, audience_services(a), id, made)) {
        mem_free(audience_services(a), made, sizeof *made);
        return NULL;
    }
    *made = (entity){.id = id};
    list_append(&a->movers, &made->mover);
    return made;
}

void entities_free(audience *a) {
    MAP_EACH (slot, &a->entities) {
        unindex(a, slot->value);
        mem_free(audience_services(a), slot->value, sizeof(entity));
    }
    map_free(&a->entities, audience_services(a));
}

static void set_placement(audience *a, entity *mover, placement to) {
    if (placement_equal(mover->at[NOW], to))
        return;
    mover->replaced |= !to.layer || (mover->at[NOW].layer && mover->at[NOW].layer->destroyed);
    mover->at[NOW] = to;
    if (!list_linked(&mover->mover))
        list_append(&a->movers, &mover->mover);
}

static wick_status read_placement(audience *a, const wick_entity *wanted, placement *to,
                                  wick_error *error) {
    *to = (placement){0};
    if (wanted->id == 0)
        return fail(error, WICK_INVALID, "an entity's id must not be 0");
    if (!wanted->layer)
        return WICK_OK;
    TRY(layer_find(a, wanted->layer, WICK_LAYER_ENTITIES, &to->layer, error));
    return chunk_of_position(wanted->x, 0, wanted->z, &to->pos, error);
}

wick_status entities_place(audience *a, const wick_entity *entities, uint32_t count,
                           uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(entities, count, stride, z, "entities", error));
    // The first round checks and allocates. An entity that a failure leaves has no placement.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            wick_entity wanted;
            placement to;
            strided_read(&wanted, sizeof wanted, entities, i, stride);
            TRY_PREFIXED(read_placement(a, &wanted, &to, error), error, "entity %llu",
                         (unsigned long long)wanted.id);
            entity *mover =
                to.layer ? entity_obtain(a, wanted.id) : map_get(&a->entities, wanted.id);
            if (to.layer && !mover)
                return fail_memory(error);
            if (round == 1 && mover)
                set_placement(a, mover, to);
        }
    }
    return WICK_OK;
}

static void drop_if_lost(audience *a, entity *what) {
    if (what->at[NOW].layer && what->at[NOW].layer->destroyed)
        set_placement(a, what, (placement){0});
}

// An entity is in its layer's index, or is a mover.
void entities_drop_lost_layers(audience *a) {
    LIST_EACH (link, &a->movers)
        drop_if_lost(a, CONTAINER_OF(link, entity, mover));
    LAYERS_EACH(at, a) {
        if (!at->destroyed)
            continue;
        MAP_EACH (slot, &at->by_chunk) {
            const list *in_chunk = slot->value;
            LIST_EACH (link, in_chunk)
                drop_if_lost(a, CONTAINER_OF(link, entity, chunk_link));
        }
    }
}

entity **entities_index(audience *a) {
    size_t count = 0, item_count = 0;
    LIST_EACH (link, &a->movers)
        count++;
    entity **listed = arena_alloc(&a->scratch, 2 * count * sizeof *listed);
    entity **movers = arena_alloc(&a->scratch, 2 * count * sizeof *movers);
    grid_item *items = arena_alloc(&a->scratch, 2 * count * sizeof *items);
    if (!listed || !movers || !items)
        return NULL;
    LIST_EACH (link, &a->movers) {
        entity *mover = CONTAINER_OF(link, entity, mover);
        if (!reindex(a, mover))
            return NULL;
        for (epoch when = PREV; when <= NOW; when++) {
            const placement at = mover->at[when];
            if (!at.layer)
                continue;
            at.layer->has_movers = true;
            listed[item_count] = mover;
            items[item_count++] = (grid_item){layer_bucket(at.layer, when), 1, at.pos};
        }
    }
    const uint32_t *places =
        a->engine->kernels.layers->grid_build(&a->mover_grid, items, item_count, &a->scratch);
    if (!places)
        return NULL;
    for (size_t i = 0; i < item_count; i++)
        movers[places[i]] = listed[i];
    return movers;
}

void entities_commit(audience *a) {
    for (list *link; (link = list_pop(&a->movers));) {
        entity *mover = CONTAINER_OF(link, entity, mover);
        mover->at[PREV] = mover->at[NOW];
        mover->replaced = false;
        if (!mover->at[NOW].layer)
            mem_free(audience_services(a), map_remove(&a->entities, mover->id), sizeof *mover);
    }
    map_shrink(&a->entities, audience_services(a));
}
