// A buffer: contents behind a handle and a lock. Any thread may use all of this.

#ifndef WICK_EDIT_BUFFER_H
#define WICK_EDIT_BUFFER_H

#include "base/list.h"
#include "edit/patch_map.h"

// Buffers and edits share a kind of handle, so both structs begin with this tag.
typedef enum edit_object { BUFFER_OBJECT, EDIT_OBJECT } edit_object;

// The object, or NULL.
static inline void *object_peek(wick_engine *engine, wick_handle handle, edit_object wanted) {
    edit_object *found = handle_peek(&engine->handles, handle, HANDLE_EDIT);
    return found && *found == wanted ? found : NULL;
}

typedef struct edit_buffer {
    edit_object kind;
    wick_handle handle;
    list link;     // among the engine's, under their lock
    refcount refs; // the host's share, and one for each queued read into it
    mutex lock;
    bool destroyed; // by the host
    patch_map contents;
} edit_buffer;

// The state of FEATURE_EDIT.
typedef struct buffer_list {
    mutex lock;
    list all;
} buffer_list;

static inline buffer_list *engine_buffers(const wick_engine *engine) {
    return engine->state[FEATURE_EDIT];
}

wick_status buffers_create(wick_engine *engine, wick_error *error);
void buffers_destroy(wick_engine *engine);

// Makes an empty buffer that has no handle yet, and adds it to the engine's list.
wick_status buffer_create(wick_engine *engine, uint32_t tracking, const wick_box *bounds,
                          edit_buffer **out, wick_error *error);
// Gives a new buffer its handle if `status` is WICK_OK, and destroys it after any failure.
wick_status buffer_publish(wick_engine *engine, edit_buffer *made, wick_status status,
                           wick_handle *handle, wick_error *error);
// The caller must not hold its lock.
void buffer_destroy(wick_engine *engine, edit_buffer *buf);
// Gives up a share of `refs`. NULL is ignored.
void buffer_release(wick_engine *engine, edit_buffer *buf);

wick_status buffer_lock(wick_engine *engine, wick_handle handle, edit_buffer **out,
                        wick_error *error);
// Returns `status`, so that a call can end in one statement.
wick_status buffer_unlock(edit_buffer *buf, wick_status status);

// A copy of the contents, to read with no lock held. After WICK_OK the caller clears it.
wick_status buffer_snapshot(wick_engine *engine, wick_handle handle, patch_map *copy,
                            wick_error *error);

#endif
