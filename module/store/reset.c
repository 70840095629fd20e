// Resetting a store to another of its clone group, under its pins and its world.
//
// The world unloads the chunks that differ and loads them again, which takes the model's trusted
// light as it is. All that can fail comes before any of that.

#include "store/calls.h"
#include "store/store.h"

static bool parts_differ(const store *s, const store *model, int32_t x, int32_t z,
                         part_kind which) {
    return pages_part(&s->pages, x, z, which) != pages_part(&model->pages, x, z, which);
}

static bool needs_reloading(const store *s, const store *model, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (parts_differ(s, model, at->x + i % 3 - 1, at->z + i / 3 - 1, CONTENT))
            return true;
    return parts_differ(s, model, at->x, at->z, LIGHT);
}

static wick_status decode_pinned(const store *s, store *model, wick_error *error) {
    MAP_EACH (slot, &s->pins) {
        const pin *held = slot->value;
        const chunk_part *decoded;
        for (part_kind which = 0; which < PARTS; which++)
            TRY(store_read(model, held->x, held->z, which, &decoded, error));
    }
    return WICK_OK;
}

// Lists an event for each loaded chunk that must be loaded again.
static wick_status prepare_events(const store *s, const store *model, list *events,
                                  wick_error *error) {
    TRY(world_drain_notices(s->live, error));
    LIST_EACH (link, &s->live->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (!chunk_loaded(at) || !needs_reloading(s, model, at))
            continue;
        posted_event *reset = events_prepare(&s->live->events, WICK_EVENT_CHUNK_RESET, 0);
        if (!reset)
            return fail_memory(error);
        reset->event.x = at->x;
        reset->event.z = at->z;
        list_append(events, &reset->node.link);
    }
    return WICK_OK;
}

static posted_event *event_at(list *link) {
    return CONTAINER_OF(link, posted_event, node.link);
}

// Resets that follow one another unpolled tell of each chunk once.
static void withdraw_repeats(const store *s, const store *model) {
    event_queue *queue = &s->live->events;
    for (list *link = queue->waiting.previous, *earlier; link != &queue->waiting; link = earlier) {
        earlier = link->previous;
        if (!CONTAINER_OF(link, event_node, link)->posted)
            continue;
        const wick_event *told = &event_at(link)->event;
        if (told->kind != WICK_EVENT_CHUNK_RESET)
            return;
        const chunk *at = world_chunk(s->live, told->x, told->z);
        if (chunk_loaded(at) && needs_reloading(s, model, at))
            events_withdraw(queue, event_at(link));
    }
}

static void exchange_contents(store *s, store *model) {
    const page_table pages = s->pages;
    payload *data = s->data;
    s->pages = model->pages;
    s->data = model->data;
    model->pages = pages;
    model->data = data;
    MAP_EACH (slot, &s->pins)
        pin_follow(s->group, slot->value, &s->pages);
}

// Unloads all before loading any, as a chunk is not trusted beside one whose change is pending.
static void reload(store *s, list *events) {
    world *w = s->live;
    LIST_EACH (link, events) {
        const wick_event *reset = &event_at(link)->event;
        world_set_presence(w, world_pin_chunk(w, reset->x, reset->z), UNLOADED, 0);
    }
    for (list *link; (link = list_pop(events));) {
        chunk *at = world_chunk(w, event_at(link)->event.x, event_at(link)->event.z);
        world_set_presence(w, at, LOADED,
                           pages_trusts(&s->pages, at->x, at->z) ? WICK_LOAD_TRUSTED : 0);
        world_unpin_chunk(w, at);
        events_post(&w->events, event_at(link));
    }
}

// `model` is a snapshot, and gets the old contents.
static wick_status reset_to(store *s, store *model, wick_error *error) {
    TRY(decode_pinned(s, model, error));
    list events;
    list_init(&events);
    const wick_status status = s->live ? prepare_events(s, model, &events, error) : WICK_OK;
    if (status == WICK_OK) {
        if (s->live)
            withdraw_repeats(s, model);
        exchange_contents(s, model);
        reload(s, &events);
    }
    for (list *link; (link = list_pop(&events));)
        events_discard(&s->live->events, event_at(link));
    return status;
}

wick_status store_reset_store(wick_engine *engine, wick_handle handle, wick_handle model_handle,
                              wick_error *error) {
    store *s, *model;
    TRY(store_find(engine, handle, &s, error));
    TRY(store_find(engine, model_handle, &model, error));
    if (s->group != model->group)
        return fail(
            error, WICK_INVALID,
            "a store can only be reset to one of its family, such as the one it is a clone of");
    TRY(store_snapshot(engine, model_handle, &model, error));
    wick_status status = store_enter(engine, handle, &s, error);
    if (status == WICK_OK)
        status = store_leave(s, reset_to(s, model, error));
    store_destroy(model);
    return status;
}
