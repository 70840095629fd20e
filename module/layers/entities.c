#include "layers/entities.h"

#include "base/sized.h"
#include "layers/serving.h"

static bool placement_equal(placement a, placement b) {
    return a.layer == b.layer && (!a.layer || spot_equal(a.spot, b.spot));
}

static uint64_t resident_key(placement at) {
    return map_key(at.spot.x, at.spot.z);
}

static void leave_home(audience *crowd, entity *leaver) {
    if (!leaver->home.layer)
        return;
    const bool last = leaver->resident.next == leaver->resident.previous;
    list_remove(&leaver->resident);
    if (last)
        mem_free(audience_memory(crowd),
                 map_remove(&leaver->home.layer->residents, resident_key(leaver->home)),
                 sizeof(list));
    leaver->home.layer = NULL;
}

static bool move_home(audience *crowd, entity *mover) {
    const placement to = mover->at[NOW];
    if (placement_equal(mover->home, to))
        return true;
    leave_home(crowd, mover);
    if (!to.layer)
        return true;
    list *residents = map_get(&to.layer->residents, resident_key(to));
    if (!residents) {
        const host_services *services = audience_memory(crowd);
        residents = mem_alloc(services, sizeof *residents);
        if (!residents || !map_put(&to.layer->residents, services, resident_key(to), residents)) {
            mem_free(services, residents, sizeof *residents);
            return false;
        }
        list_init(residents);
    }
    list_append(residents, &mover->resident);
    mover->home = to;
    return true;
}

entity *entity_obtain(audience *crowd, uint64_t id) {
    entity *found = map_get(&crowd->entities, id);
    if (found)
        return found;
    entity *made = mem_alloc(audience_memory(crowd), sizeof *made);
    if (!made || !map_put(&crowd->entities, audience_memory(crowd), id, made)) {
        mem_free(audience_memory(crowd), made, sizeof *made);
        return NULL;
    }
    *made = (entity){.id = id};
    list_append(&crowd->movers, &made->mover);
    return made;
}

void entities_free(audience *crowd) {
    for (size_t i = 0; i < crowd->entities.capacity; i++) {
        entity *next = crowd->entities.slots[i].value;
        if (next)
            leave_home(crowd, next);
        mem_free(audience_memory(crowd), next, sizeof *next);
    }
    map_free(&crowd->entities, audience_memory(crowd));
}

static void place(audience *crowd, entity *mover, placement to) {
    if (placement_equal(mover->at[NOW], to))
        return;
    mover->at[NOW] = to;
    mover->replaced |= !to.layer;
    if (!list_linked(&mover->mover))
        list_append(&crowd->movers, &mover->mover);
}

static wick_status read_placement(audience *crowd, const wick_entity *wanted, placement *to,
                                  wick_error *error) {
    *to = (placement){0};
    if (wanted->id == 0)
        return fail(error, WICK_INVALID, "an entity's id must not be 0");
    if (!wanted->layer)
        return WICK_OK;
    TRY(layer_find(crowd, wanted->layer, WICK_LAYER_ENTITIES, &to->layer, error));
    return spot_of_position(wanted->x, 0, wanted->z, &to->spot, error);
}

wick_status entities_place(audience *crowd, const wick_entity *entities, uint32_t count,
                           uint32_t stride, wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(entities, count, stride, z, "entities", error));
    // The first round checks and allocates. What a refusal leaves exists at neither moment.
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            wick_entity wanted;
            placement to;
            strided_read(&wanted, sizeof wanted, entities, i, stride);
            const wick_status status = read_placement(crowd, &wanted, &to, error);
            if (status != WICK_OK) {
                error_prefix(error, "entity %llu", (unsigned long long)wanted.id);
                return status;
            }
            entity *mover =
                to.layer ? entity_obtain(crowd, wanted.id) : map_get(&crowd->entities, wanted.id);
            if (to.layer && !mover)
                return fail_memory(error);
            if (round == 1 && mover)
                place(crowd, mover, to);
        }
    }
    return WICK_OK;
}

void entities_lose_layer(audience *crowd, const layer *lost) {
    for (size_t i = 0; i < crowd->entities.capacity; i++) {
        entity *next = crowd->entities.slots[i].value;
        if (next && next->at[NOW].layer == lost)
            place(crowd, next, (placement){0});
    }
}

entity **entities_index(audience *crowd) {
    size_t count = 0, item_count = 0;
    LIST_EACH (link, &crowd->movers)
        count++;
    entity **listed = arena_alloc(crowd->scratch, 2 * count * sizeof *listed);
    entity **movers = arena_alloc(crowd->scratch, 2 * count * sizeof *movers);
    grid_item *items = arena_alloc(crowd->scratch, 2 * count * sizeof *items);
    if (!listed || !movers || !items)
        return NULL;
    LIST_EACH (link, &crowd->movers) {
        entity *mover = CONTAINER_OF(link, entity, mover);
        if (!move_home(crowd, mover))
            return NULL;
        for (moment when = WAS; when <= NOW; when++) {
            const placement at = mover->at[when];
            if (!at.layer)
                continue;
            at.layer->has_movers = true;
            listed[item_count] = mover;
            items[item_count++] = (grid_item){layer_sheet(at.layer, when), 1, at.spot};
        }
    }
    const uint32_t *places = crowd->engine->kernels.layers->grid_build(&crowd->mover_grid, items,
                                                                       item_count, crowd->scratch);
    if (!places)
        return NULL;
    for (size_t i = 0; i < item_count; i++)
        movers[places[i]] = listed[i];
    return movers;
}

void entities_settle(audience *crowd) {
    for (list *link; (link = list_pop(&crowd->movers));) {
        entity *mover = CONTAINER_OF(link, entity, mover);
        mover->at[WAS] = mover->at[NOW];
        mover->replaced = false;
        if (!mover->at[NOW].layer)
            mem_free(audience_memory(crowd), map_remove(&crowd->entities, mover->id),
                     sizeof *mover);
    }
}
