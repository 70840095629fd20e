// The life of an engine, and the features that this build has.

#ifndef WICK_ENTRY_ENGINE_H
#define WICK_ENTRY_ENGINE_H

#include "base/engine.h"

// The feature whose name is the `length` bytes at `name`, or NULL.
const feature *feature_named(const char *name, size_t length);

// NULL if this module lacks it.
const feature *feature_with_id(int id);

// Checks the host's options, which may be NULL. The caller sets the services' tracker.
wick_status engine_read_options(const wick_engine_options *theirs, wick_engine_options *options,
                                host_services *services, wick_error *error);

wick_status engine_create(const wick_engine_options *theirs, wick_engine **out, wick_error *error);
wick_status engine_destroy(wick_engine *engine, wick_error *error);

// Frees what a prepared engine holds ready, and makes it an ordinary one.
void engine_end_preparation(wick_engine *engine);

#endif
