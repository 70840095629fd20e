// Making edits, and asking for their runs.

#include "edit/edit_calls.h"

#include "edit/queue.h"
#include "edit/queued_read.h"

enum {
    FLUSH_FLAGS = WICK_EDIT_FAIL_IF_UNLOADED | WICK_EDIT_NO_UNDO,
    UNDO_FLAGS = WICK_EDIT_FAIL_IF_UNLOADED | WICK_EDIT_FORCE,
};

// The caller frees the edit, even after a failure.
static wick_status edit_of_patches(world *w, const patch_map *contents, bool keeps_undo, edit **out,
                                   wick_error *error) {
    *out = edit_create(w, (uint32_t)(contents->count - contents->emptied), keeps_undo);
    if (!*out)
        return fail_memory(error);
    for (size_t i = 0; i < contents->count; i++) {
        const patch_entry *entry = &contents->entries[i];
        const chunk_edit untouched = {.x = entry->x,
                                      .z = entry->z,
                                      .after = entry->sections,
                                      .run = WICK_RUN_BACKWARD,
                                      .complete = true};
        if (entry->sections)
            TRY(edit_add_chunk(*out, &untouched, error));
    }
    return WICK_OK;
}

wick_status flush_buffer(wick_engine *engine, wick_handle world_handle, wick_handle buffer_handle,
                         uint32_t flags, wick_handle *handle, wick_error *error) {
    TRY(check_flags(flags, FLUSH_FLAGS, "flush", error));
    world *w;
    TRY(world_find(engine, world_handle, &w, error));
    edit_buffer *buf;
    TRY(buffer_lock(engine, buffer_handle, &buf, error));
    edit *e;
    const bool keeps_undo = handle && !(flags & WICK_EDIT_NO_UNDO);
    const wick_status status = edit_of_patches(w, &buf->contents, keeps_undo, &e, error);
    // Published under the buffer's lock, so that two flushes of one buffer are written in the order
    // in which they read it.
    const edit_request first = {.starts = true, .run = WICK_RUN_FORWARD, .flags = flags};
    return buffer_unlock(buf, edit_publish(e, status, &first, handle, error));
}

wick_status sync_edit(wick_engine *engine, wick_handle handle, wick_error *error) {
    edit *e;
    world *w;
    TRY(edit_find(engine, handle, &e, error));
    TRY(world_enter(engine, e->w->handle, &w, error));
    return world_leave(w, edit_sync(e, error));
}

static wick_status submit(wick_engine *engine, wick_handle handle, edit_request next,
                          wick_error *error) {
    edit *e;
    TRY(edit_find(engine, handle, &e, error));
    if (next.run == WICK_RUN_BACKWARD && !e->keeps_undo)
        return fail(error, WICK_INVALID, "%s",
                    e->read ? "a queued copy or replace cannot be undone"
                            : "the edit was flushed with WICK_EDIT_NO_UNDO");
    return edit_submit(e, &next, error);
}

wick_status cancel_edit(wick_engine *engine, wick_handle handle, wick_error *error) {
    return submit(engine, handle, (edit_request){.stops = true}, error);
}

wick_status undo_edit(wick_engine *engine, wick_handle handle, uint32_t flags, wick_error *error) {
    TRY(check_flags(flags, UNDO_FLAGS, "undo", error));
    return submit(engine, handle,
                  (edit_request){.starts = true, .run = WICK_RUN_BACKWARD, .flags = flags}, error);
}

wick_status redo_edit(wick_engine *engine, wick_handle handle, uint32_t flags, wick_error *error) {
    TRY(check_flags(flags, UNDO_FLAGS, "redo", error));
    return submit(engine, handle,
                  (edit_request){.starts = true, .run = WICK_RUN_FORWARD, .flags = flags}, error);
}

wick_status edit_info(wick_engine *engine, wick_handle handle, wick_edit_info *theirs,
                      wick_error *error) {
    edit *e;
    TRY(edit_find(engine, handle, &e, error));
    const wick_edit_info info = edit_describe(e);
    return sized_write(theirs, &info, sizeof info, "wick_edit_info", error);
}

wick_status release_edit(wick_engine *engine, wick_handle handle, wick_error *error) {
    edit *e;
    TRY(edit_find(engine, handle, &e, error));
    edit_release(e);
    return WICK_OK;
}

static wick_status queue_read(wick_engine *engine, wick_handle buffer_handle,
                              wick_handle world_handle, const wick_box *box, queued_read read,
                              uint32_t flags, wick_handle *handle, wick_error *error) {
    TRY(check_flags(flags, WICK_EDIT_FAIL_IF_UNLOADED,
                    read.replaces ? "queue_replace" : "queue_copy", error));
    world *w;
    TRY(world_find(engine, world_handle, &w, error));
    TRY(box_check(box, &max_bounds, error));
    read.box = *box;
    TRY(buffer_lock(engine, buffer_handle, &read.target, error));
    edit *e;
    const wick_status status = buffer_unlock(read.target, queued_read_create(w, &read, &e, error));
    const edit_request first = {.starts = true, .run = WICK_RUN_FORWARD, .flags = flags};
    return edit_publish(e, status, &first, handle, error);
}

wick_status queue_copy(wick_engine *engine, wick_handle buffer_handle, wick_handle world_handle,
                       const wick_box *box, uint32_t without, uint32_t flags, wick_handle *handle,
                       wick_error *error) {
    TRY(check_flags(without, WITHOUT_FLAGS, "queue_copy", error));
    return queue_read(engine, buffer_handle, world_handle, box, (queued_read){.without = without},
                      flags, handle, error);
}

wick_status queue_replace(wick_engine *engine, wick_handle buffer_handle, wick_handle world_handle,
                          const wick_box *box, uint32_t from, uint32_t to, uint32_t flags,
                          wick_handle *handle, wick_error *error) {
    const queued_read read = {.replaces = true, .old_state = from, .new_state = to};
    return queue_read(engine, buffer_handle, world_handle, box, read, flags, handle, error);
}
