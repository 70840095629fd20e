// The ABI's calls that save and load buffers and edits, as bytes that outlast a restart.

#ifndef WICK_EDIT_SAVED_H
#define WICK_EDIT_SAVED_H

#include "base/engine.h"

wick_status save_buffer(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                        wick_error *error);
wick_status load_buffer(wick_engine *engine, const void *bytes, uint64_t length,
                        wick_handle *handle, wick_error *error);
wick_status save_edit(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                      wick_error *error);
wick_status load_edit(wick_engine *engine, wick_handle world_handle, const void *bytes,
                      uint64_t length, wick_handle *handle, wick_error *error);

#endif
