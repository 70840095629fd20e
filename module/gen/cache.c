#include "gen/kept.h"

static void shelve(shelf *onto, kept *item) {
    list_append(&onto->items, &item->link);
    onto->count++;
}

static void unshelve(shelf *from, kept *item) {
    list_remove(&item->link);
    from->count--;
}

draft *draft_create(pipeline *p, place at, uint32_t level) {
    draft *d = mem_alloc(p->services, sizeof *d);
    cube *home = d ? grid_occupy(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, d, sizeof *d);
        return NULL;
    }
    *d = (draft){
        .item = {.at = at, .is_draft = true}, .next = home->drafts, .level = level, .goal = level};
    home->drafts = d;
    p->half_made.bytes += sizeof *d;
    p->drafts_in_use++;
    return d;
}

void draft_destroy(pipeline *p, draft *d) {
    draft_use(p, d);
    draft **link = &place_cube(d->item.at)->drafts;
    while (*link != d)
        link = &(*link)->next;
    *link = d->next;
    grid_vacate(&p->cubes, d->item.at);
    p->drafts_in_use--;
    p->half_made.bytes -= sizeof *d + (d->contents ? contents_bytes(&p->how) : 0);
    mem_free(p->services, d->contents, contents_bytes(&p->how));
    mem_free(p->services, d, sizeof *d);
}

void draft_adopt(pipeline *p, draft *d, uint32_t *contents) {
    d->contents = contents;
    p->half_made.bytes += contents ? contents_bytes(&p->how) : 0;
}

void draft_use(pipeline *p, draft *d) {
    if (!list_linked(&d->item.link))
        return;
    unshelve(&p->half_made, &d->item);
    p->drafts_in_use++;
}

static bool leads_nowhere(const draft *d) {
    const cube *home = place_cube(d->item.at);
    if (d->level == 0 || place_finished(d->item.at) || (home->supplied && !d->from_supplied))
        return true;
    for (const draft *other = home->drafts; other; other = other->next)
        if (other != d && other->from_supplied == d->from_supplied && other->level >= d->level)
            return true;
    return false;
}

void draft_rest(pipeline *p, draft *d) {
    if (leads_nowhere(d)) {
        draft_destroy(p, d);
        return;
    }
    shelve(&p->half_made, &d->item);
    p->drafts_in_use--;
}

draft *draft_complete(const pipeline *p, place at) {
    const cube home = place_peek(at);
    for (draft *d = home.drafts; d; d = d->next)
        if (d->level == p->how.step_count && d->from_supplied == (home.supplied != NULL))
            return d;
    return NULL;
}

draft *supplied_create(pipeline *p, place at, uint32_t level) {
    draft *d = mem_alloc(p->services, sizeof *d);
    uint32_t *contents = d ? mem_alloc_zeroed(p->services, contents_bytes(&p->how)) : NULL;
    cube *home = contents ? grid_occupy(&p->cubes, at) : NULL;
    if (!home) {
        mem_free(p->services, contents, contents_bytes(&p->how));
        mem_free(p->services, d, sizeof *d);
        return NULL;
    }
    *d = (draft){.item.at = at, .level = level, .contents = contents};
    return home->supplied = d;
}

void supplied_destroy(pipeline *p, place at) {
    draft *d = place_peek(at).supplied;
    if (!d)
        return;
    place_cube(at)->supplied = NULL;
    grid_vacate(&p->cubes, at);
    mem_free(p->services, d->contents, contents_bytes(&p->how));
    mem_free(p->services, d, sizeof *d);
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

product *product_find(place at, uint32_t step_index) {
    product *found = place_peek(at).products;
    while (found && found->step != step_index)
        found = found->next;
    return found;
}

static shelf *shelf_of(pipeline *p, const product *held) {
    return p->how.steps[held->step].slab_layers ? &p->slabs : &p->half_made;
}

static void product_drop(pipeline *p, product *held) {
    const place at = held->item.at;
    product **link = &place_cube(at)->products;
    while (*link != held)
        link = &(*link)->next;
    *link = held->next;
    place_put(at, held->step, READY, false);
    place_put(at, held->step, HELD, false);
    grid_vacate(&p->cubes, at);
    p->held[held->step]--;
    unshelve(shelf_of(p, held), &held->item);
    shelf_of(p, held)->bytes -= product_bytes(held);
    product_destroy(p, held);
}

// Whether a job reads it, or will build on it.
static bool product_in_use(pipeline *p, const product *held) {
    const step *maker = &p->how.steps[held->step];
    if (maker->slab_alone && maker->freezes && place_has(held->item.at, held->step, PLANNED))
        return true;
    for (const need *by = maker->read_by; by; by = by->next_of_maker)
        for (span s = span_before(region_around(place_spot(held->item.at), &by->readers));
             span_next(&p->cubes, &s);)
            if (span_marked(&s, by->reader, PLANNED) | span_marked(&s, by->reader, SLAB_PLANNED))
                return true;
    return false;
}

static void drop_if_spent(pipeline *p, product *held) {
    if ((held->awaited == 0 || !p->how.steps[held->step].freezes) && !product_in_use(p, held))
        product_drop(p, held);
}

static uint32_t count_awaited(pipeline *p, place at, uint32_t step_index) {
    uint32_t count = !place_has(at, step_index, RAN);
    for (const need *by = p->how.steps[step_index].read_by; by; by = by->next_of_maker)
        for (span s = span_before(region_around(place_spot(at), &by->readers));
             span_next(&p->cubes, &s);)
            count += (uint32_t)__builtin_popcountll(s.mask & ~span_marked(&s, by->reader, RAN));
    return count;
}

void product_keep(pipeline *p, place at, uint32_t step_index, product *made) {
    const bool had = place_has(at, step_index, READY);
    place_put(at, step_index, READY, true);
    if (had || !made) {
        product_destroy(p, made);
        return;
    }
    cube *home = grid_occupy(&p->cubes, at);
    made->item.at = at;
    made->step = step_index;
    made->awaited = count_awaited(p, at, step_index);
    made->next = home->products;
    home->products = made;
    place_put(at, step_index, HELD, true);
    p->held[step_index]++;
    shelve(shelf_of(p, made), &made->item);
    shelf_of(p, made)->bytes += product_bytes(made);
    drop_if_spent(p, made);
}

static void release(pipeline *p, place at, uint32_t step_index, bool first_run) {
    product *held = product_find(at, step_index);
    held->awaited -= first_run;
    drop_if_spent(p, held);
}

void kept_step_ended(pipeline *p, place at, uint32_t step_index, bool ran) {
    const step *ended = &p->how.steps[step_index];
    const bool first_run = ran && !place_has(at, step_index, RAN);
    if (first_run)
        place_put(at, step_index, RAN, true);
    if (place_has(at, step_index, HELD))
        release(p, at, step_index, first_run);
    for (const need *of = ended->needs; of < ended->needs + ended->need_count; of++) {
        if (p->held[of->maker] == 0)
            continue;
        for (span s = span_before(region_around(place_spot(at), &of->makers));
             span_next(&p->cubes, &s);)
            for (uint64_t left = span_marked(&s, of->maker, HELD); left; left &= left - 1)
                release(p, span_place(&s, left), of->maker, first_run);
    }
}

void kept_finish_cube(pipeline *p, place at) {
    put_bit(at.in->finished, at.index, true);
    for (draft *d = place_peek(at).drafts, *next; d; d = next) {
        next = d->next;
        if (list_linked(&d->item.link))
            draft_destroy(p, d);
    }
    // An earlier one stays, as what the later stages froze may have to be made again from it.
    const draft *supplied = place_peek(at).supplied;
    if (supplied && supplied->level == p->how.step_count)
        supplied_destroy(p, at);
}

static void trim(pipeline *p, shelf *from) {
    for (uint64_t left = from->count; left > 0 && from->bytes > from->budget; left--) {
        kept *oldest = CONTAINER_OF(from->items.next, kept, link);
        if (oldest->is_draft) {
            draft_destroy(p, (draft *)oldest);
        } else if (!product_in_use(p, (product *)oldest)) {
            product_drop(p, (product *)oldest);
        } else {
            list_append(&from->items, list_pop(&from->items));
            continue;
        }
        from->evictions++;
    }
}

void kept_trim(pipeline *p) {
    trim(p, &p->half_made);
    trim(p, &p->slabs);
    if (p->half_made.bytes > p->peak_bytes)
        p->peak_bytes = p->half_made.bytes;
}

void kept_free_all(pipeline *p) {
    p->half_made.budget = p->slabs.budget = 0;
    kept_trim(p);
    LIST_EACH (link, &p->cubes.bricks)
        for (place at = {CONTAINER_OF(link, brick, link), 0};
             at.in->cubes && at.index < BRICK_CUBES; at.index++)
            supplied_destroy(p, at);
}
