// The life of an engine, and the features that this build has.

#ifndef WICK_ENTRY_ENGINE_H
#define WICK_ENTRY_ENGINE_H

#include "base/engine.h"

// The feature whose name is the `length` bytes at `name`, or NULL.
const feature *feature_named(const char *name, size_t length);

wick_status engine_create(const wick_engine_options *theirs, wick_engine **out, wick_error *error);
wick_status engine_destroy(wick_engine *engine, wick_error *error);

wick_status engine_export(wick_engine *engine, wick_write_fn write, void *context,
                          wick_error *error);
wick_status engine_import(const wick_engine_options *options, const void *bytes, uint64_t length,
                          wick_engine **out, wick_error *error);

#endif
