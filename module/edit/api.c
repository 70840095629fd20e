// The table wick.edit/1.

#include "edit/boxes.h"
#include "edit/codec.h"
#include "edit/paste.h"
#include "edit/queue.h"
#include "edit/saved.h"

enum {
    WITHOUT_FLAGS = WICK_WITHOUT_AIR | WICK_WITHOUT_BIOMES | WICK_WITHOUT_PAYLOADS,
    FLUSH_FLAGS = WICK_EDIT_FAIL_IF_UNLOADED | WICK_EDIT_NO_UNDO,
    UNDO_FLAGS = WICK_EDIT_FAIL_IF_UNLOADED | WICK_EDIT_FORCE,
};

static wick_status check_flags(uint32_t flags, uint32_t known, const char *call,
                               wick_error *error) {
    if (flags & ~known)
        return fail(error, WICK_UNSUPPORTED, "%s does not know the flags 0x%x", call,
                    flags & ~known);
    return WICK_OK;
}

static wick_status create_buffer(wick_engine *engine, const wick_buffer_options *theirs,
                                 wick_handle *handle, wick_error *error) {
    TRY(engine_check(engine, error));
    if (!handle)
        return fail(error, WICK_INVALID, "create_buffer needs somewhere to put the handle");
    wick_buffer_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_buffer_options", error));
    wick_box bounds = max_bounds;
    if (options.world) {
        world *w;
        TRY(world_find(engine, options.world, &w, error));
        bounds = world_bounds(w);
    }
    edit_buffer *made;
    TRY(buffer_create(engine, options.tracking, &bounds, &made, error));
    return buffer_publish(engine, made, WICK_OK, handle, error);
}

static wick_status destroy_buffer(wick_engine *engine, wick_handle handle, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    buffer_unlock(buf, WICK_OK);
    buffer_destroy(engine, buf);
    return WICK_OK;
}

static wick_status clear_buffer(wick_engine *engine, wick_handle handle, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    patch_map_clear(&buf->contents);
    return buffer_unlock(buf, WICK_OK);
}

static wick_status buffer_info(wick_engine *engine, wick_handle handle, wick_buffer_info *theirs,
                               wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    const wick_buffer_info info = patch_map_info(&buf->contents);
    return buffer_unlock(buf, sized_write(theirs, &info, sizeof info, "wick_buffer_info", error));
}

static wick_status set_block(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                             int32_t z, uint32_t state, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    return buffer_unlock(buf,
                         patch_map_set_block(&buf->contents, &(wick_cell){x, y, z, state}, error));
}

static wick_status set_blocks(wick_engine *engine, wick_handle handle, const wick_cell *cells,
                              uint32_t count, uint32_t stride, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    return buffer_unlock(buf, patch_map_set_blocks(&buf->contents, cells, count, stride, error));
}

static wick_status set_payload(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                               int32_t z, const void *bytes, uint32_t length, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    return buffer_unlock(buf, patch_map_set_payload(&buf->contents, x, y, z, bytes, length, error));
}

// A call that changes many cells of a buffer, and may read a world.
typedef struct bulk_call {
    wick_engine *engine;
    edit_buffer *buf;
    world *w;
    transaction txn;
} bulk_call;

static wick_status bulk_begin(bulk_call *call, wick_engine *engine, wick_handle handle,
                              const wick_handle *world_handle, wick_error *error) {
    *call = (bulk_call){.engine = engine};
    if (world_handle)
        TRY(world_enter(engine, *world_handle, &call->w, error));
    wick_status status = buffer_lock(engine, handle, &call->buf, error);
    if (status == WICK_OK) {
        workspace *space = workspace_borrow(engine);
        call->txn = transaction_begin(&call->buf->contents, space);
        status = space ? WICK_OK : buffer_unlock(call->buf, fail_memory(error));
    }
    if (status != WICK_OK && call->w)
        world_leave(call->w, status);
    return status;
}

static wick_status bulk_end(bulk_call *call, wick_status status, wick_error *error) {
    workspace_return(call->engine, call->txn.ctx.space);
    status = buffer_unlock(call->buf, transaction_end(&call->txn, status, error));
    return call->w ? world_leave(call->w, status) : status;
}

static wick_status fill(wick_engine *engine, wick_handle handle, const wick_box *box,
                        uint32_t state, wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, box_fill(&call.txn, box, state, error), error);
}

static wick_status replace(wick_engine *engine, wick_handle handle, wick_handle world_handle,
                           const wick_box *box, uint32_t from, uint32_t to, wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, world_handle ? &world_handle : NULL, error));
    return bulk_end(&call, box_replace(&call.txn, call.w, box, from, to, error), error);
}

static wick_status unset(wick_engine *engine, wick_handle handle, const wick_box *box,
                         wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, box_unset(&call.txn, box, error), error);
}

static wick_status fill_biome(wick_engine *engine, wick_handle handle, const wick_box *box,
                              uint32_t biome, wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, box_fill_biome(&call.txn, box, biome, error), error);
}

static wick_status copy(wick_engine *engine, wick_handle handle, wick_handle world_handle,
                        const wick_box *box, uint32_t flags, wick_error *error) {
    TRY(check_flags(flags, WITHOUT_FLAGS, "copy", error));
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, &world_handle, error));
    return bulk_end(&call, box_copy(&call.txn, call.w, box, flags, error), error);
}

static wick_status paste_copy(wick_engine *engine, wick_handle handle, const patch_map *source,
                              const int32_t offset[3], uint32_t flags, wick_error *error) {
    if (flags & WICK_WITHOUT_AIR)
        TRY(registry_check(engine, error));
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, paste_patches(&call.txn, source, offset, flags, engine->registry, error),
                    error);
}

static wick_status paste(wick_engine *engine, wick_handle handle, wick_handle source_handle,
                         int32_t x, int32_t y, int32_t z, uint32_t flags, wick_error *error) {
    TRY(check_flags(flags, WITHOUT_FLAGS, "paste", error));
    patch_map source;
    wick_status status = buffer_snapshot(engine, source_handle, &source, error);
    if (status == WICK_OK)
        status = paste_copy(engine, handle, &source, (int32_t[]){x, y, z}, flags, error);
    patch_map_clear(&source);
    return status;
}

// Gives a cell's value of one kind, and as much of its payload as `bytes` has room for.
static wick_status get(wick_engine *engine, wick_handle handle, uint32_t kind, wick_cell cell,
                       uint32_t *value, void *bytes, uint32_t capacity, wick_error *error) {
    if (!value || (capacity > 0 && !bytes))
        return fail(error, WICK_INVALID, "getting needs somewhere to put the answer");
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    const payload *content = NULL;
    const wick_status status = patch_map_get(&buf->contents, kind, &cell, &content, error);
    if (status == WICK_OK)
        *value = cell.value;
    if (content && capacity > 0)
        memcpy(bytes, content->bytes, capacity < content->length ? capacity : content->length);
    return buffer_unlock(buf, status);
}

static wick_status get_block(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                             int32_t z, uint32_t *state, wick_error *error) {
    return get(engine, handle, WICK_LIST_BLOCKS, (wick_cell){x, y, z, 0}, state, NULL, 0, error);
}

static wick_status get_biome(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                             int32_t z, uint32_t *biome, wick_error *error) {
    return get(engine, handle, WICK_LIST_BIOMES, (wick_cell){x, y, z, 0}, biome, NULL, 0, error);
}

static wick_status get_payload(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                               int32_t z, void *bytes, uint32_t capacity, uint32_t *length,
                               wick_error *error) {
    return get(engine, handle, WICK_LIST_PAYLOADS, (wick_cell){x, y, z, 0}, length, bytes, capacity,
               error);
}

static wick_status list_cells(wick_engine *engine, wick_handle handle, uint32_t kind,
                              uint64_t *cursor, wick_cell *cells, uint32_t capacity,
                              uint32_t stride, uint32_t *count, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    return buffer_unlock(
        buf, patch_map_list(&buf->contents, kind, cursor, cells, capacity, stride, count, error));
}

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

static wick_status flush(wick_engine *engine, wick_handle world_handle, wick_handle buffer_handle,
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

static wick_status sync_edit(wick_engine *engine, wick_handle handle, wick_error *error) {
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
        return fail(error, WICK_INVALID, "the edit was flushed with WICK_EDIT_NO_UNDO");
    edit_submit(e, &next);
    return WICK_OK;
}

static wick_status cancel(wick_engine *engine, wick_handle handle, wick_error *error) {
    return submit(engine, handle, (edit_request){.stops = true}, error);
}

static wick_status undo(wick_engine *engine, wick_handle handle, uint32_t flags,
                        wick_error *error) {
    TRY(check_flags(flags, UNDO_FLAGS, "undo", error));
    return submit(engine, handle,
                  (edit_request){.starts = true, .run = WICK_RUN_BACKWARD, .flags = flags}, error);
}

static wick_status redo(wick_engine *engine, wick_handle handle, uint32_t flags,
                        wick_error *error) {
    TRY(check_flags(flags, UNDO_FLAGS, "redo", error));
    return submit(engine, handle,
                  (edit_request){.starts = true, .run = WICK_RUN_FORWARD, .flags = flags}, error);
}

static wick_status edit_info(wick_engine *engine, wick_handle handle, wick_edit_info *theirs,
                             wick_error *error) {
    edit *e;
    TRY(edit_find(engine, handle, &e, error));
    const wick_edit_info info = edit_describe(e);
    return sized_write(theirs, &info, sizeof info, "wick_edit_info", error);
}

static wick_status release_edit(wick_engine *engine, wick_handle handle, wick_error *error) {
    edit *e;
    TRY(edit_find(engine, handle, &e, error));
    edit_release(e);
    return WICK_OK;
}

static const wick_edit_api table = {
    .size = sizeof table,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .clear_buffer = clear_buffer,
    .buffer_info = buffer_info,
    .set_block = set_block,
    .set_blocks = set_blocks,
    .fill = fill,
    .replace = replace,
    .unset = unset,
    .fill_biome = fill_biome,
    .set_payload = set_payload,
    .get_block = get_block,
    .get_biome = get_biome,
    .get_payload = get_payload,
    .list_cells = list_cells,
    .copy = copy,
    .paste = paste,
    .flush = flush,
    .sync = sync_edit,
    .cancel = cancel,
    .undo = undo,
    .redo = redo,
    .edit_info = edit_info,
    .release_edit = release_edit,
    .save_buffer = save_buffer,
    .load_buffer = load_buffer,
    .save_edit = save_edit,
    .load_edit = load_edit,
};

const feature edit_feature = {
    .id = FEATURE_EDIT,
    .name = WICK_EDIT_API,
    .table = &table,
    .create = buffers_create,
    .destroy = buffers_destroy,
    .state_version = 1,
    .save = edits_save,
    .restore = edits_restore,
    .hooks = &edit_world_hooks,
};
