// A live world over a sheet, which edits can write, and the calls that the tests of edits share.

#ifndef TESTS_EDIT_EDITOR_H
#define TESTS_EDIT_EDITOR_H

#include "edit/sheet.h"
#include "support/live_host.h"

enum { EDIT_EVENT_KINDS = WICK_EVENT_HEIGHTMAP - WICK_EVENT_EDIT_PROGRESS + 1 };

typedef struct editor {
    live_host host; // its blocks follow `world`, for the reference light
    rig r;
    wick_edit_api edits;
    wick_supplier supplier;
    sheet *world;

    // The supplier's and the registry's.
    uint64_t view_seed;
    uint32_t renumbering; // a name's id is its number XOR this
    atomic_int loans[CHUNKS];
    atomic_int section_writes, cell_writes, uniform_writes; // the last are among the first
    atomic_int callbacks, fail_at;        // the one to fail, counted from 1; 0 for none
    void (*on_acquire)(struct editor *e); // optional

    // Of edits' events. `listen` is optional.
    int told[EDIT_EVENT_KINDS];
    wick_event last[EDIT_EVENT_KINDS]; // their data is gone
    void (*listen)(struct editor *e, const wick_event *event);
    void *context;
} editor;

#define TOLD(e, kind) (e)->told[(kind)-WICK_EVENT_EDIT_PROGRESS]
#define LAST(e, kind) (e)->last[(kind)-WICK_EVENT_EDIT_PROGRESS]

// Calls the table, with the `error` that the assertions declare.
#define EDITS(e, name, ...) (e)->edits.name((e)->r.wick.engine, __VA_ARGS__, &error)
#define WORLDS(e, name, ...)                                                                       \
    (e)->host.api.name((e)->r.wick.engine, (e)->host.world, __VA_ARGS__, &error)

// The world is stone below y 0 and air above, in biome 0, all loaded and not yet lit. One editor
// may be open at a time.
editor *editor_open(rig_options options);
// Fails the test if any memory is left.
void editor_close(editor *e);
// Makes the world use `e->supplier`, after a change to it.
void editor_resupply(editor *e);
void editor_swap(editor *e);

// Changes the world as a player would.
void editor_set(editor *e, int32_t x, int32_t y, int32_t z, uint32_t state, uint8_t payload);
uint32_t editor_state(const editor *e, int32_t x, int32_t y, int32_t z);
// Gives the world a random landscape with biomes and payloads.
void editor_scramble(editor *e, dice *d);

// It has the world's bounds.
wick_handle make_buffer(editor *e, uint32_t tracking);
wick_handle flush_buffer(editor *e, wick_handle contents, uint32_t flags);
// Flushes a buffer that is one box of one state.
wick_handle flush_fill(editor *e, wick_box box, uint32_t state, uint32_t flags);
wick_edit_info info_of(editor *e, wick_handle edit);

// Makes a random change to a buffer and, if the module agrees, to its model.
wick_status change_at_random(editor *e, wick_handle contents, sheet *plain, dice *d,
                             wick_error *error);
// Fails the test unless the buffer lists what the model holds.
void assert_buffer_is(editor *e, wick_handle contents, const sheet *plain);

// A wick_write_fn's context, zeroed at first. The caller frees the bytes.
typedef struct saved_bytes {
    uint8_t *bytes;
    uint64_t length;
} saved_bytes;
wick_status keep_bytes(void *saved, const void *bytes, uint64_t length);

// In writable.c. The supplier checks every write against its own layout, and lends sections in
// every form. The registry names the toy blocks and the biomes below 100.
wick_supplier writable_supplier(editor *e);
wick_registry naming_registry(editor *e);

#endif
