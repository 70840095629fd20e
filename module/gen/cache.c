// The lifetimes of proto-cubes and products. A product is freed once all its readers have run,
// until the first eviction: from then on a reader may have to run again.

#include "gen/cache.h"

// Eviction passes over this many products that are in use, and goes on from there the next time.
enum { MAX_PASSED_OVER = 32 };

static lru *lru_of_proto(pipeline *p, const proto_cube *pc) {
    return pc->contents ? &p->cube_cache : &p->small_items;
}

static void lru_add(lru *cache, cache_item *entry) {
    list_append(&cache->items, &entry->link);
    cache->count++;
}

static void lru_remove(lru *from, cache_item *entry) {
    list_remove(&entry->link);
    from->count--;
}

proto_cube *proto_create(pipeline *p, cube_ref at, uint32_t level) {
    proto_cube *pc = mem_alloc(p->services, sizeof *pc);
    cube *home = pc ? cube_retain(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, pc, sizeof *pc);
        return NULL;
    }
    *pc = (proto_cube){
        .entry = {.at = at, .is_proto = true}, .next = home->protos, .level = level, .goal = level};
    home->protos = pc;
    p->small_items.bytes += sizeof *pc;
    p->protos_in_use++;
    return pc;
}

void proto_destroy(pipeline *p, proto_cube *pc) {
    proto_pin(p, pc);
    proto_cube **link = &cube_data(pc->entry.at)->protos;
    while (*link != pc)
        link = &(*link)->next;
    *link = pc->next;
    cube_release(&p->cubes, pc->entry.at);
    p->protos_in_use--;
    lru_of_proto(p, pc)->bytes -= sizeof *pc + (pc->contents ? contents_bytes(&p->graph) : 0);
    mem_free(p->services, pc->contents, contents_bytes(&p->graph));
    mem_free(p->services, pc, sizeof *pc);
}

void proto_adopt(pipeline *p, proto_cube *pc, uint32_t *contents) {
    if (!contents)
        return;
    pc->contents = contents;
    p->small_items.bytes -= sizeof *pc;
    p->cube_cache.bytes += sizeof *pc + contents_bytes(&p->graph);
}

void proto_pin(pipeline *p, proto_cube *pc) {
    if (!list_linked(&pc->entry.link))
        return;
    lru_remove(lru_of_proto(p, pc), &pc->entry);
    p->protos_in_use++;
}

static bool is_redundant(const proto_cube *pc) {
    const cube *home = cube_data(pc->entry.at);
    if (pc->level == 0 || cube_finished(pc->entry.at) || (home->supplied && !pc->from_supplied))
        return true;
    for (const proto_cube *other = home->protos; other; other = other->next)
        if (other != pc && other->from_supplied == pc->from_supplied && other->level >= pc->level)
            return true;
    return false;
}

bool proto_unpin(pipeline *p, proto_cube *pc) {
    if (is_redundant(pc)) {
        proto_destroy(p, pc);
        return false;
    }
    lru_add(lru_of_proto(p, pc), &pc->entry);
    p->protos_in_use--;
    return true;
}

proto_cube *proto_complete(const pipeline *p, cube_ref at) {
    const cube home = cube_peek(at);
    for (proto_cube *pc = home.protos; pc; pc = pc->next)
        if (pc->level == p->graph.step_count && pc->from_supplied == (home.supplied != NULL))
            return pc;
    return NULL;
}

proto_cube *supplied_create(pipeline *p, cube_ref at, uint32_t level) {
    proto_cube *pc = mem_alloc(p->services, sizeof *pc);
    uint32_t *contents = pc ? mem_alloc_zeroed(p->services, contents_bytes(&p->graph)) : NULL;
    cube *home = contents ? cube_retain(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, contents, contents_bytes(&p->graph));
        mem_free(p->services, pc, sizeof *pc);
        return NULL;
    }
    *pc = (proto_cube){.entry.at = at, .level = level, .contents = contents};
    return home->supplied = pc;
}

// A cube without one is ignored.
static void supplied_destroy(pipeline *p, cube_ref at) {
    proto_cube *pc = cube_peek(at).supplied;
    if (!pc)
        return;
    cube_data(at)->supplied = NULL;
    cube_release(&p->cubes, at);
    mem_free(p->services, pc->contents, contents_bytes(&p->graph));
    mem_free(p->services, pc, sizeof *pc);
}

static size_t product_bytes(const product *made) {
    return sizeof *made + made->body_bytes + made->note_bytes;
}

product *product_create(const pipeline *p, size_t body_bytes, size_t note_bytes) {
    product *made = mem_alloc(p->services, sizeof *made + body_bytes + note_bytes);
    if (made)
        *made = (product){.body_bytes = (uint32_t)body_bytes, .note_bytes = (uint32_t)note_bytes};
    return made;
}

void product_destroy(const pipeline *p, product *made) {
    if (made)
        mem_free(p->services, made, product_bytes(made));
}

product *product_find(cube_ref at, uint32_t step_index) {
    product *found = cube_peek(at).products;
    while (found && found->step != step_index)
        found = found->next;
    return found;
}

static lru *lru_of(pipeline *p, const product *held) {
    return p->graph.steps[held->step].slab_layers ? &p->slabs : &p->small_items;
}

static void product_drop(pipeline *p, product *held) {
    const cube_ref at = held->entry.at;
    product **link = &cube_data(at)->products;
    while (*link != held)
        link = &(*link)->next;
    *link = held->next;
    cube_set(at, held->step, READY, false);
    cube_set(at, held->step, HELD, false);
    cube_release(&p->cubes, at);
    p->held[held->step]--;
    lru_remove(lru_of(p, held), &held->entry);
    lru_of(p, held)->bytes -= product_bytes(held);
    product_destroy(p, held);
}

// Whether a job reads it, or will build on it.
static bool product_in_use(pipeline *p, const product *held) {
    const step *producer = &p->graph.steps[held->step];
    if (producer->slab_only && producer->keeps_product &&
        cube_has(held->entry.at, held->step, PLANNED))
        return true;
    for (const need *by = producer->read_by; by; by = by->next_of_producer)
        for (word_iter s = word_iter_begin(box_at(cube_position(held->entry.at), &by->readers));
             word_iter_next(&p->cubes, &s);)
            if (word_flagged(&s, by->reader, PLANNED) | word_flagged(&s, by->reader, SLAB_PLANNED))
                return true;
    return false;
}

static void drop_if_unused(pipeline *p, product *held) {
    const bool spent = held->pending == 0 && p->cube_cache.evictions == 0;
    if ((spent || !p->graph.steps[held->step].keeps_product) && !product_in_use(p, held))
        product_drop(p, held);
}

static uint32_t count_pending(pipeline *p, cube_ref at, uint32_t step_index) {
    uint32_t count = !cube_has(at, step_index, RAN);
    for (const need *by = p->graph.steps[step_index].read_by; by; by = by->next_of_producer)
        for (word_iter s = word_iter_begin(box_at(cube_position(at), &by->readers));
             word_iter_next(&p->cubes, &s);)
            count += (uint32_t)__builtin_popcountll(s.mask & ~word_flagged(&s, by->reader, RAN));
    return count;
}

void product_keep(pipeline *p, cube_ref at, uint32_t step_index, product *made) {
    const bool had = cube_has(at, step_index, READY);
    cube_set(at, step_index, READY, true);
    if (had || !made) {
        product_destroy(p, made);
        return;
    }
    cube *home = cube_retain(&p->cubes, at);
    made->entry.at = at;
    made->step = step_index;
    made->pending = count_pending(p, at, step_index);
    made->next = home->products;
    home->products = made;
    cube_set(at, step_index, HELD, true);
    p->held[step_index]++;
    lru_add(lru_of(p, made), &made->entry);
    lru_of(p, made)->bytes += product_bytes(made);
    drop_if_unused(p, made);
}

static void release(pipeline *p, cube_ref at, uint32_t step_index, bool first_run) {
    product *held = product_find(at, step_index);
    held->pending -= first_run;
    drop_if_unused(p, held);
}

void cache_step_ended(pipeline *p, cube_ref at, uint32_t step_index, bool ran) {
    const step *ended = &p->graph.steps[step_index];
    const bool first_run = ran && !cube_has(at, step_index, RAN);
    if (first_run)
        cube_set(at, step_index, RAN, true);
    if (cube_has(at, step_index, HELD))
        release(p, at, step_index, first_run);
    for (const need *of = ended->needs; of < ended->needs + ended->need_count; of++) {
        if (p->held[of->producer] == 0)
            continue;
        for (word_iter s = word_iter_begin(box_at(cube_position(at), &of->producers));
             word_iter_next(&p->cubes, &s);)
            for (uint64_t left = word_flagged(&s, of->producer, HELD); left; left &= left - 1)
                release(p, word_cube(&s, left), of->producer, first_run);
    }
}

void cache_finish_cube(pipeline *p, cube_ref at) {
    put_bit(at.in->finished, at.index, true);
    for (proto_cube *pc = cube_peek(at).protos, *next; pc; pc = next) {
        next = pc->next;
        if (list_linked(&pc->entry.link))
            proto_destroy(p, pc);
    }
    // A cube supplied at an earlier stage stays, as evicted products are made again from it.
    const proto_cube *supplied = cube_peek(at).supplied;
    if (supplied && supplied->level == p->graph.step_count)
        supplied_destroy(p, at);
}

// The steps before its first block need not run again, so it goes back to there.
static void evict_proto(pipeline *p, proto_cube *pc) {
    if (!pc->contents) {
        proto_destroy(p, pc);
        return;
    }
    proto_pin(p, pc);
    mem_free(p->services, pc->contents, contents_bytes(&p->graph));
    pc->contents = NULL;
    p->cube_cache.bytes -= sizeof *pc + contents_bytes(&p->graph);
    p->small_items.bytes += sizeof *pc;
    pc->level = pc->goal = pc->empty_level;
    proto_unpin(p, pc);
}

// Returns how many items it has evicted.
static uint64_t evict(pipeline *p, lru *from, uint64_t most_bytes) {
    const uint64_t before = from->count;
    for (uint64_t passed = 0;
         from->bytes > most_bytes && passed < from->count && passed < MAX_PASSED_OVER;) {
        cache_item *oldest = CONTAINER_OF(from->items.next, cache_item, link);
        if (oldest->is_proto) {
            evict_proto(p, (proto_cube *)oldest);
        } else if (!product_in_use(p, (product *)oldest)) {
            product_drop(p, (product *)oldest);
        } else {
            list_append(&from->items, list_pop(&from->items));
            passed++;
        }
    }
    return before - from->count;
}

uint64_t cache_room_for_contents(const pipeline *p) {
    const lru *small = &p->small_items;
    return p->cube_cache.budget - (small->bytes < small->budget ? small->bytes : small->budget);
}

// Each of the two kinds may use what the other leaves of its share.
void cache_evict(pipeline *p) {
    lru *cubes = &p->cube_cache;
    if (pipeline_cube_bytes(p) > cubes->budget) {
        cubes->evictions += evict(p, cubes, cache_room_for_contents(p));
        const bool room = cubes->bytes < cubes->budget - p->small_items.budget;
        cubes->evictions +=
            evict(p, &p->small_items, room ? cubes->budget - cubes->bytes : p->small_items.budget);
    }
    if (p->slabs.bytes > p->slabs.budget)
        p->slabs.evictions += evict(p, &p->slabs, p->slabs.budget);
    if (pipeline_cube_bytes(p) > p->peak_bytes)
        p->peak_bytes = pipeline_cube_bytes(p);
}

void cache_free_all(pipeline *p) {
    p->cube_cache.budget = p->small_items.budget = p->slabs.budget = 0;
    cache_evict(p);
    LIST_EACH (link, &p->cubes.bricks)
        for (cube_ref at = {CONTAINER_OF(link, brick, link), 0};
             at.in->cubes && at.index < BRICK_CUBES; at.index++)
            supplied_destroy(p, at);
}
