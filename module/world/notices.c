// Merges reported changes into a world's inbox, and drains it.

#include "world/notices.h"

void change_save(const change *what, const dimension *extent, writer *out) {
    section_set_save(&what->sections, extent->section_count + 1, out);
    write_u32(out, what->cells);
}

change change_restore(reader *in, const dimension *extent) {
    change what = {.sections = section_set_restore(in, extent->section_count + 1)};
    what.cells = read_u32(in);
    read_expect(in, !section_set_has(&what.sections, 0));
    return what;
}

void inbox_init(inbox *box, const host_services *services) {
    *box = (inbox){.services = services};
    mutex_init(&box->lock);
    list_init(&box->in_order);
}

void inbox_free(inbox *box) {
    for (list *link; (link = list_pop(&box->in_order));)
        mem_free(box->services, CONTAINER_OF(link, notice, link), sizeof(notice));
    mem_free(box->services, box->spare, sizeof(notice));
    map_free(&box->by_chunk, box->services);
    mutex_destroy(&box->lock);
}

static notice *notice_for(inbox *box, int32_t x, int32_t z) {
    notice *found = map_get(&box->by_chunk, map_key(x, z));
    if (found)
        return found;
    if (!box->spare)
        box->spare = mem_alloc(box->services, sizeof(notice));
    found = box->spare;
    if (!found || !map_put(&box->by_chunk, box->services, map_key(x, z), found))
        return NULL;
    box->spare = NULL;
    *found = (notice){.x = x, .z = z};
    list_append(&box->in_order, &found->link);
    box->count = box->by_chunk.count; // in order with the reading of the world's `scheduled`
    return found;
}

bool inbox_add(inbox *box, int32_t x, int32_t z, const change *what) {
    mutex_lock(&box->lock);
    notice *entry = notice_for(box, x, z);
    if (entry)
        change_merge(&entry->what, what);
    mutex_unlock(&box->lock);
    return entry != NULL;
}

static wick_status take_one(inbox *box, notice *next, notice_taker *take, void *context,
                            wick_error *error) {
    TRY(take(context, next, error));
    list_remove(&next->link);
    map_remove(&box->by_chunk, map_key(next->x, next->z));
    map_shrink(&box->by_chunk, box->services);
    mem_free(box->services, box->spare, sizeof(notice));
    box->spare = next;
    return WICK_OK;
}

static wick_status end_drain(inbox *box, wick_status status) {
    atomic_store_explicit(&box->count, box->by_chunk.count, memory_order_relaxed);
    mutex_unlock(&box->lock);
    return status;
}

wick_status inbox_drain(inbox *box, size_t most, notice_taker *take, void *context,
                        wick_error *error) {
    if (box->count == 0)
        return WICK_OK;
    wick_status status = WICK_OK;
    mutex_lock(&box->lock);
    for (; most > 0 && status == WICK_OK && !list_empty(&box->in_order); most--)
        status =
            take_one(box, CONTAINER_OF(box->in_order.next, notice, link), take, context, error);
    return end_drain(box, status);
}

wick_status inbox_drain_near(inbox *box, int32_t x, int32_t z, notice_taker *take, void *context,
                             wick_error *error) {
    enum { AROUND = 9 };
    const size_t count = box->count;
    if (count <= AROUND)
        return inbox_drain(box, count, take, context, error);
    wick_status status = WICK_OK;
    mutex_lock(&box->lock);
    for (int i = 0; i < AROUND && status == WICK_OK; i++) {
        notice *next = map_get(&box->by_chunk, map_key(x + i % 3 - 1, z + i / 3 - 1));
        if (next)
            status = take_one(box, next, take, context, error);
    }
    return end_drain(box, status);
}
