// The planes' part of a swap.

#ifndef WICK_PLANE_STATE_H
#define WICK_PLANE_STATE_H

#include "base/engine.h"

enum { PLANE_STATE_VERSION = 1 };

wick_status planes_save(wick_engine *engine, writer *out, wick_error *error);
wick_status planes_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
