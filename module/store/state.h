// The stores' part of a swap's state.

#ifndef WICK_STORE_STATE_H
#define WICK_STORE_STATE_H

#include "base/engine.h"

wick_status stores_save(wick_engine *engine, writer *out, wick_error *error);
wick_status stores_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
