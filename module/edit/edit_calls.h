// The ABI's calls on edits.

#ifndef WICK_EDIT_EDIT_CALLS_H
#define WICK_EDIT_EDIT_CALLS_H

#include <wick/edit.h>

#include "base/engine.h"

enum {
    WITHOUT_FLAGS =
        WICK_WITHOUT_AIR | WICK_WITHOUT_BIOMES | WICK_WITHOUT_PAYLOADS | WICK_WITHOUT_ENTITIES
};

static inline wick_status check_flags(uint32_t flags, uint32_t known, const char *call,
                                      wick_error *error) {
    if (flags & ~known)
        return fail(error, WICK_UNSUPPORTED, "%s does not know the flags 0x%x", call,
                    flags & ~known);
    return WICK_OK;
}

wick_status flush_buffer(wick_engine *engine, wick_handle world_handle, wick_handle buffer_handle,
                         uint32_t flags, wick_handle *handle, wick_error *error);
wick_status sync_edit(wick_engine *engine, wick_handle handle, wick_error *error);
wick_status cancel_edit(wick_engine *engine, wick_handle handle, wick_error *error);
wick_status undo_edit(wick_engine *engine, wick_handle handle, uint32_t flags, wick_error *error);
wick_status redo_edit(wick_engine *engine, wick_handle handle, uint32_t flags, wick_error *error);
wick_status edit_info(wick_engine *engine, wick_handle handle, wick_edit_info *theirs,
                      wick_error *error);
wick_status release_edit(wick_engine *engine, wick_handle handle, wick_error *error);
wick_status queue_copy(wick_engine *engine, wick_handle buffer_handle, wick_handle world_handle,
                       const wick_box *box, uint32_t without, uint32_t flags, wick_handle *handle,
                       wick_error *error);
wick_status queue_replace(wick_engine *engine, wick_handle buffer_handle, wick_handle world_handle,
                          const wick_box *box, uint32_t from, uint32_t to, uint32_t flags,
                          wick_handle *handle, wick_error *error);

#endif
