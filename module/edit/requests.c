// Filing requests by their edits' areas, and finding them again.

#include "edit/requests.h"

#include "edit/rings.h"

// The squares of a level are 2 to that power chunks wide.
static uint32_t level_of(const chunk_area *area) {
    const uint32_t spans =
        (uint32_t)(area->max_x - area->min_x) | (uint32_t)(area->max_z - area->min_z);
    return spans ? 32 - (uint32_t)__builtin_clz(spans) : 0;
}

static uint64_t square_key(uint32_t level, int32_t x, int32_t z) {
    _Static_assert(WICK_MAX_CHUNK_COORDINATE < 1 << 22, "a coordinate leaves room for the level");
    return map_key(x, z * 32 + (int32_t)level);
}

static uint64_t key_of(const edit *e) {
    const uint32_t level = level_of(&e->area);
    return square_key(level, e->area.min_x >> level, e->area.min_z >> level);
}

static void unfile(edit_queue *queue, edit *e) {
    if (list_linked(&e->same_square))
        ring_remove(&queue->by_square, &e->w->engine->services, key_of(e), &e->same_square);
}

bool request_add(edit *e, const edit_request *next) {
    edit_queue *queue = queue_of(e->w);
    if (next->starts) {
        unfile(queue, e);
        if (!ring_append(&queue->by_square, &e->w->engine->services, key_of(e), &e->same_square))
            return false;
        queue->levels |= 1U << level_of(&e->area);
    }
    list_remove(&e->request.link);
    e->request = *next;
    e->request.number = ++queue->request_count;
    list_append(&queue->requests, &e->request.link);
    e->has_request = queue->has_requests = true;
    return true;
}

void request_remove(edit *e) {
    edit_queue *queue = queue_of(e->w);
    unfile(queue, e);
    rings_trim(&queue->by_square, &e->w->engine->services);
    queue->levels = queue->by_square.count ? queue->levels : 0;
    list_remove(&e->request.link);
    e->request = (edit_request){0};
    e->has_request = false;
    queue->has_requests = !list_empty(&queue->requests);
}

// Returns how many it has moved to `found`.
static size_t search_square(edit_queue *queue, uint64_t key, const chunk_edit *part, list *found) {
    list *next = map_get(&queue->by_square, key);
    const list *last = next ? next->previous : NULL;
    const chunk_area wanted = {part->x, part->z, part->x, part->z};
    size_t count = 0;
    while (next) {
        edit *other = CONTAINER_OF(next, edit, same_square);
        if (other->request.number > part->owner->number)
            break;
        next = next == last ? NULL : next->next;
        if (!areas_overlap(&other->area, &wanted))
            continue;
        unfile(queue, other);
        list_remove(&other->request.link);
        list_append(found, &other->request.link);
        count++;
    }
    return count;
}

static uint64_t first_number(const list *requests) {
    return CONTAINER_OF(requests->next, edit_request, link)->number;
}

// A merge sort, which needs no memory.
static void sort_requests(list *requests, size_t count) {
    if (count < 2)
        return;
    list halves[2];
    for (int half = 0; half < 2; half++) {
        const size_t size = (count + (size_t)half) / 2;
        list_init(&halves[half]);
        for (size_t i = 0; i < size; i++)
            list_append(&halves[half], list_pop(requests));
        sort_requests(&halves[half], size);
    }
    for (size_t i = 0; i < count; i++) {
        const bool second =
            list_empty(&halves[0]) ||
            (!list_empty(&halves[1]) && first_number(&halves[1]) < first_number(&halves[0]));
        list_append(requests, list_pop(&halves[second]));
    }
}

void requests_find_earlier(const edit *e, list *found) {
    edit_queue *queue = queue_of(e->w);
    size_t count = 0;
    for (const chunk_edit *part = e->chunks; part < e->chunks + e->count && queue->by_square.count;
         part++)
        for (uint32_t levels = queue->levels; levels; levels &= levels - 1) {
            const uint32_t level = (uint32_t)__builtin_ctz(levels);
            // An area reaches no further than the next square on each axis.
            for (int back = 0; back < (level ? 4 : 1); back++)
                count += search_square(
                    queue,
                    square_key(level, (part->x >> level) - back % 2, (part->z >> level) - back / 2),
                    part, found);
        }
    sort_requests(found, count);
}
