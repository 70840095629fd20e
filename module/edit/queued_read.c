// Making a queued read, and reading one of its chunks.

#include "edit/queued_read.h"

#include "edit/box_edits.h"

wick_status queued_read_attach(edit *e, const queued_read *model, wick_error *error) {
    e->read = mem_alloc(&e->w->engine->services, sizeof *e->read);
    if (!e->read)
        return fail_memory(error);
    *e->read = *model;
    if (model->target)
        ref_retain(&model->target->refs);
    return WICK_OK;
}

wick_status queued_read_create(world *w, const queued_read *model, edit **out, wick_error *error) {
    const wick_box *box = &model->box, bounds = world_bounds(w);
    *out = NULL;
    TRY(box_check(box, &model->target->contents.bounds, error));
    TRY(box_check(box, &bounds, error));
    const uint64_t count =
        box_span(box->min_x >> 4, box->max_x >> 4) * box_span(box->min_z >> 4, box->max_z >> 4);
    *out = edit_create(w, (uint32_t)count, false);
    if (!*out)
        return fail_memory(error);
    for (int32_t z = box->min_z >> 4; z <= box->max_z >> 4; z++)
        for (int32_t x = box->min_x >> 4; x <= box->max_x >> 4; x++)
            TRY(edit_add_chunk(
                *out, &(chunk_edit){.x = x, .z = z, .run = WICK_RUN_BACKWARD, .complete = true},
                error));
    return queued_read_attach(*out, model, error);
}

static wick_status fail_destroyed(wick_error *error) {
    return fail(error, WICK_STALE_HANDLE, "the buffer that the edit writes to was destroyed");
}

wick_status queued_read_chunk(const chunk_edit *part, section_scratch *space, wick_error *error) {
    const queued_read *read = part->owner->read;
    edit_buffer *target = read->target;
    if (!target)
        return fail_destroyed(error);
    mutex_lock(&target->lock);
    if (target->destroyed)
        return buffer_unlock(target, fail_destroyed(error));
    const wick_box column = box_of_chunk(part->x, part->z);
    const wick_box box = box_intersection(&read->box, &column);
    transaction txn = transaction_begin(&target->contents, space);
    world *w = part->owner->w;
    const wick_status status =
        read->replaces ? box_replace(&txn, w, &box, read->old_state, read->new_state, error)
                       : box_copy(&txn, w, &box, read->without, error);
    return buffer_unlock(target, transaction_end(&txn, status, error));
}
