// The edits' part of a swap's state: every buffer, and every edit with its place in the queues.

#ifndef WICK_EDIT_STATE_H
#define WICK_EDIT_STATE_H

#include "base/engine.h"

wick_status edits_save(wick_engine *engine, writer *out, wick_error *error);
wick_status edits_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
