// The two ways in which an engine's state reaches another: as bytes that stand alone (swap.c), or
// in a handover between two living engines (handover.c).

#ifndef WICK_ENTRY_SWAP_H
#define WICK_ENTRY_SWAP_H

#include "base/engine.h"
#include "base/handover.h"

wick_status engine_export(wick_engine *engine, wick_write_fn write, void *context,
                          wick_error *error);
wick_status engine_import(const wick_engine_options *options, const void *bytes, uint64_t length,
                          wick_engine **out, wick_error *error);

// Checks what engine_export wrote, and leaves `in` with only the state inside it.
wick_status state_open(reader *in, wick_error *error);
// The state itself. `passing` has a bit for each feature that may pass memory.
wick_status state_save(wick_engine *engine, unsigned passing, writer *out, wick_error *error);
// Into a new engine, which must be destroyed after a failure. Only with `moves` may the state pass
// memory.
wick_status state_restore(wick_engine *engine, reader *in, move_list *moves, wick_error *error);
// Gives all that `out` holds to `write` if `status` is WICK_OK, and frees `out` in any case.
wick_status state_deliver(writer *out, wick_status status, wick_write_fn write, void *context,
                          wick_error *error);

wick_status engine_prepare(const wick_engine_options *options, const wick_core_api *old_core,
                           wick_engine *old_engine, wick_engine **out, wick_error *error);
wick_status engine_take_over(const wick_engine_options *options, const wick_core_api *old_core,
                             wick_engine *old_engine, wick_engine **engine, wick_error *error);

// The table by which a later module reaches this one. Hosts have no use for it.
#define HANDOVER_API "wick.handover/1"
extern const struct handover_api handover_table;

#endif
