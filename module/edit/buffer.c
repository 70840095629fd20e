// Creating, locking and destroying buffers.

#include "edit/buffer.h"

wick_status buffers_create(wick_engine *engine, wick_error *error) {
    buffer_list *buffers = mem_alloc(&engine->services, sizeof *buffers);
    if (!buffers)
        return fail_memory(error);
    *buffers = (buffer_list){0};
    mutex_init(&buffers->lock);
    list_init(&buffers->all);
    engine->state[FEATURE_EDIT] = buffers;
    return WICK_OK;
}

void buffers_destroy(wick_engine *engine) {
    buffer_list *buffers = engine_buffers(engine);
    if (!buffers)
        return;
    for (list *link; (link = list_pop(&buffers->all));)
        buffer_destroy(engine, CONTAINER_OF(link, edit_buffer, link));
    mutex_destroy(&buffers->lock);
    mem_free(&engine->services, buffers, sizeof *buffers);
}

wick_status buffer_create(wick_engine *engine, uint32_t tracking, const wick_box *bounds,
                          edit_buffer **out, wick_error *error) {
    if (tracking > WICK_TRACK_NONE)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the tracking %u", tracking);
    edit_buffer *made = mem_alloc(&engine->services, sizeof *made);
    if (!made)
        return fail_memory(error);
    *made = (edit_buffer){
        .kind = BUFFER_OBJECT,
        .contents = {.services = &engine->services, .tracking = tracking, .bounds = *bounds}};
    mutex_init(&made->lock);
    buffer_list *buffers = engine_buffers(engine);
    mutex_lock(&buffers->lock);
    list_append(&buffers->all, &made->link);
    mutex_unlock(&buffers->lock);
    *out = made;
    return WICK_OK;
}

wick_status buffer_publish(wick_engine *engine, edit_buffer *made, wick_status status,
                           wick_handle *handle, wick_error *error) {
    if (status == WICK_OK)
        status = handle_make(&engine->handles, HANDLE_EDIT, made, &made->handle, error);
    if (status == WICK_OK)
        *handle = made->handle;
    else
        buffer_destroy(engine, made);
    return status;
}

void buffer_destroy(wick_engine *engine, edit_buffer *buf) {
    handle_drop(&engine->handles, buf->handle);
    buffer_list *buffers = engine_buffers(engine);
    mutex_lock(&buffers->lock);
    list_remove(&buf->link);
    mutex_unlock(&buffers->lock);
    mutex_lock(&buf->lock);
    buf->destroyed = true;
    patch_map_clear(&buf->contents);
    mutex_unlock(&buf->lock);
    buffer_release(engine, buf);
}

void buffer_release(wick_engine *engine, edit_buffer *buf) {
    if (!buf || !ref_release(&buf->refs))
        return;
    mutex_destroy(&buf->lock);
    mem_free(&engine->services, buf, sizeof *buf);
}

wick_status buffer_lock(wick_engine *engine, wick_handle handle, edit_buffer **out,
                        wick_error *error) {
    TRY(engine_check(engine, error));
    *out = object_peek(engine, handle, BUFFER_OBJECT);
    if (!*out)
        return fail_stale_handle(handle, "buffer", error);
    mutex_lock(&(*out)->lock);
    return WICK_OK;
}

wick_status buffer_unlock(edit_buffer *buf, wick_status status) {
    mutex_unlock(&buf->lock);
    return status;
}

wick_status buffer_snapshot(wick_engine *engine, wick_handle handle, patch_map *copy,
                            wick_error *error) {
    edit_buffer *buf;
    TRY(buffer_lock(engine, handle, &buf, error));
    const wick_status status = buffer_unlock(buf, patch_map_copy(copy, &buf->contents, error));
    if (status != WICK_OK)
        patch_map_clear(copy);
    return status;
}
