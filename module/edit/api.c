// The table wick.edit/1, and its calls on buffers.

#include "edit/box_edits.h"
#include "edit/codec.h"
#include "edit/dense.h"
#include "edit/edit_calls.h"
#include "edit/paint.h"
#include "edit/paste.h"
#include "edit/queue.h"
#include "edit/saved.h"
#include "edit/transform.h"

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
        section_scratch *space = section_scratch_borrow(engine);
        call->txn = transaction_begin(&call->buf->contents, space);
        status = space ? WICK_OK : buffer_unlock(call->buf, fail_memory(error));
    }
    if (status != WICK_OK && call->w)
        world_leave(call->w, status);
    return status;
}

static wick_status bulk_end(bulk_call *call, wick_status status, wick_error *error) {
    section_scratch_return(call->engine, call->txn.ctx.space);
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
    TRY(check_flags(flags, WITHOUT_FLAGS | WICK_PASTE_AT_ORIGIN, "paste", error));
    patch_map source;
    TRY(buffer_snapshot(engine, source_handle, &source, error));
    const wick_status status =
        paste_copy(engine, handle, &source, (int32_t[]){x, y, z}, flags, error);
    patch_map_clear(&source);
    return status;
}

static void copy_out(const payload *content, void *bytes, uint32_t capacity) {
    if (content && capacity > 0)
        memcpy(bytes, content->bytes, capacity < content->length ? capacity : content->length);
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
    copy_out(content, bytes, capacity);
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

static wick_status set_section(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                               int32_t z, const wick_view *blocks, wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, dense_set_section(&call.txn, x, y, z, blocks, error), error);
}

static wick_status set_box(wick_engine *engine, wick_handle handle, uint32_t kind,
                           const wick_box *box, const wick_dense_box *cells, wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    return bulk_end(&call, dense_set_box(&call.txn, kind, box, cells, error), error);
}

static wick_status get_box(wick_engine *engine, wick_handle handle, uint32_t kind,
                           const wick_box *box, uint32_t unset, uint32_t *values, uint64_t capacity,
                           wick_error *error) {
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, NULL, error));
    const wick_status status = dense_get_box(call.txn.contents, call.txn.ctx.space, kind, box,
                                             unset, values, capacity, error);
    return bulk_end(&call, status, error);
}

// `*made` stays NULL unless the caller has a buffer to publish.
static wick_status transform_copy(wick_engine *engine, const patch_map *source,
                                  const wick_transform *how, edit_buffer **made,
                                  wick_error *error) {
    TRY(buffer_create(engine, source->tracking, &max_bounds, made, error));
    section_scratch *space = section_scratch_borrow(engine);
    if (!space)
        return fail_memory(error);
    transaction txn = transaction_begin(&(*made)->contents, space);
    const wick_status status = transform_patches(&txn, source, how, error);
    section_scratch_return(engine, space);
    return transaction_end(&txn, status, error);
}

static wick_status transform(wick_engine *engine, wick_handle source_handle,
                             const wick_transform *how, wick_handle *handle, wick_error *error) {
    if (!handle)
        return fail(error, WICK_INVALID, "transform needs somewhere to put the handle");
    patch_map source;
    edit_buffer *made = NULL;
    TRY(buffer_snapshot(engine, source_handle, &source, error));
    const wick_status status = transform_copy(engine, &source, how, &made, error);
    patch_map_clear(&source);
    return made ? buffer_publish(engine, made, status, handle, error) : status;
}

static wick_status paint_over(wick_engine *engine, wick_handle handle, backdrop under,
                              const wick_region *region, const wick_brush *theirs,
                              wick_error *error) {
    wick_brush brush;
    TRY(sized_read(&brush, sizeof brush, theirs, "wick_brush", error));
    const bool enters = under.w && brush.mask_count > 0;
    bulk_call call;
    TRY(bulk_begin(&call, engine, handle, enters ? &under.w->handle : NULL, error));
    return bulk_end(&call, paint_region(&call.txn, engine, under, region, &brush, error), error);
}

static wick_status paint(wick_engine *engine, wick_handle handle, wick_handle backdrop_handle,
                         const wick_region *region, const wick_brush *brush, wick_error *error) {
    TRY(engine_check(engine, error));
    world *w = handle_peek(&engine->handles, backdrop_handle, HANDLE_WORLD);
    if (w || !backdrop_handle)
        return paint_over(engine, handle, (backdrop){.w = w}, region, brush, error);
    if (!object_peek(engine, backdrop_handle, BUFFER_OBJECT))
        return fail_stale_handle(backdrop_handle, "world or buffer", error);
    patch_map patches;
    TRY(buffer_snapshot(engine, backdrop_handle, &patches, error));
    const wick_status status =
        paint_over(engine, handle, (backdrop){.patches = &patches}, region, brush, error);
    patch_map_clear(&patches);
    return status;
}

static wick_status set_origin(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                              int32_t z, wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    int32_t *origin = buf->contents.clipboard.origin;
    origin[0] = x, origin[1] = y, origin[2] = z;
    return buffer_unlock(buf, WICK_OK);
}

static wick_status get_origin(wick_engine *engine, wick_handle handle, int32_t *x, int32_t *y,
                              int32_t *z, wick_error *error) {
    if (!x || !y || !z)
        return fail(error, WICK_INVALID, "get_origin needs somewhere to put x, y and z");
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    const int32_t *origin = buf->contents.clipboard.origin;
    *x = origin[0], *y = origin[1], *z = origin[2];
    return buffer_unlock(buf, WICK_OK);
}

static wick_status set_extent(wick_engine *engine, wick_handle handle, const wick_box *box,
                              wick_error *error) {
    if (box)
        TRY(box_check(box, &max_bounds, error));
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    buf->contents.clipboard.has_extent = box != NULL;
    buf->contents.clipboard.extent = box ? *box : (wick_box){0};
    return buffer_unlock(buf, WICK_OK);
}

static wick_status get_extent(wick_engine *engine, wick_handle handle, wick_box *extent,
                              wick_error *error) {
    if (!extent)
        return fail(error, WICK_INVALID, "get_extent needs somewhere to put the box");
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    return buffer_unlock(buf, patch_map_extent(&buf->contents, extent, error));
}

static wick_status add_entity(wick_engine *engine, wick_handle handle, double x, double y, double z,
                              const void *bytes, uint32_t length, wick_error *error) {
    if (length > WICK_MAX_PAYLOAD_BYTES)
        return fail(error, WICK_LIMIT, "an entity of %u bytes is larger than the limit of %u",
                    length, WICK_MAX_PAYLOAD_BYTES);
    if (length == 0 || !bytes)
        return fail(error, WICK_INVALID, "the entity has no bytes");
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    payload *content = payload_make(&engine->services, bytes, length);
    return buffer_unlock(buf, clipboard_add_entity(&buf->contents.clipboard, &engine->services,
                                                   (double[]){x, y, z}, content, error));
}

static wick_status get_entity(wick_engine *engine, wick_handle handle, uint32_t index,
                              double *position, void *bytes, uint32_t capacity, uint32_t *length,
                              wick_error *error) {
    if (!position || !length || (capacity > 0 && !bytes))
        return fail(error, WICK_INVALID, "get_entity needs somewhere to put the answer");
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    const clipboard *board = &buf->contents.clipboard;
    if (index >= board->entity_count)
        return buffer_unlock(buf, fail(error, WICK_ABSENT,
                                       "the buffer has %zu entities, so none is number %u",
                                       board->entity_count, index));
    const buffer_entity *entity = &board->entities[index];
    memcpy(position, entity->position, sizeof entity->position);
    *length = entity->content->length;
    copy_out(entity->content, bytes, capacity);
    return buffer_unlock(buf, WICK_OK);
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
    .flush = flush_buffer,
    .sync = sync_edit,
    .cancel = cancel_edit,
    .undo = undo_edit,
    .redo = redo_edit,
    .edit_info = edit_info,
    .release_edit = release_edit,
    .save_buffer = save_buffer,
    .load_buffer = load_buffer,
    .save_edit = save_edit,
    .load_edit = load_edit,
    .set_section = set_section,
    .set_box = set_box,
    .get_box = get_box,
    .set_origin = set_origin,
    .get_origin = get_origin,
    .set_extent = set_extent,
    .get_extent = get_extent,
    .add_entity = add_entity,
    .get_entity = get_entity,
    .transform = transform,
    .paint = paint,
    .queue_copy = queue_copy,
    .queue_replace = queue_replace,
};

const feature edit_feature = {
    .id = FEATURE_EDIT,
    .name = WICK_EDIT_API,
    .table = &table,
    .create = buffers_create,
    .destroy = buffers_destroy,
    .state_version = 2,
    .save = edits_save,
    .restore = edits_restore,
    .layout = patches_layout,
    .hooks = &edit_world_hooks,
};
