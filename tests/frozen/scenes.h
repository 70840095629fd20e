// Between them, the scenes pass every struct of the ABI. Each begins, leaving work pending and
// events unpolled, and is finished and checked by the same module or by one that took over its
// state.
//
// A release's fixtures hold its scenes as they had begun, so what a later release adds to a scene
// goes under #if WICK_ABI_MINOR.

#ifndef TESTS_FROZEN_SCENES_H
#define TESTS_FROZEN_SCENES_H

#include "frozen/host.h"

// The host's own world, with light and edits.
void world_begin(host *h);
void world_finish(host *h);
void check_house_buffer(host *h, wick_handle buffer);
// Undoes an edit that built the house in the host's world.
void check_house_undo(host *h, wick_handle edit);

// Stores, one of them live with an edit and a pipeline.
void stores_begin(host *h);
void stores_finish(host *h);
// For what was made from `map` or `coded`.
void check_store(host *h, wick_handle store);
wick_status raise_ground(void *context, const wick_gen_task *task, wick_error *error);
wick_status plant_logs(void *context, const wick_gen_task *task, wick_error *error);

void layers_begin(host *h);
void layers_finish(host *h);

void plane_begin(host *h);
void plane_finish(host *h);

#if WICK_ABI_MINOR >= 1
// A clipboard, published light and a queued copy. It begins after the stores.
void clipboard_begin(host *h);
void clipboard_finish(host *h);
void check_clipboard(host *h, wick_handle buffer);

// A pack with members, one of which is `map`.
bytes join_members(host *h);
void check_members(host *h, bytes pack);

// It leaves nothing pending, and has an engine of its own.
void check_minecraft(const char *module);
#endif

static inline void scenes_begin(host *h) {
    world_begin(h);
    stores_begin(h);
    layers_begin(h);
    plane_begin(h);
#if WICK_ABI_MINOR >= 1
    clipboard_begin(h);
#endif
}

static inline void scenes_finish(host *h) {
    world_finish(h);
    stores_finish(h);
    layers_finish(h);
    plane_finish(h);
#if WICK_ABI_MINOR >= 1
    clipboard_finish(h);
#endif
}

#endif
