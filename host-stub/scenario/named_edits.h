// The edits that a scenario knows by name: each is a buffer, and every flush that it has had.

#ifndef HOST_SCENARIO_NAMED_EDITS_H
#define HOST_SCENARIO_NAMED_EDITS_H

#include "scenario/scenario.h"

// A buffer or an edit of the module's.
typedef struct saved_handle {
    wick_handle handle;
    mc_buffer saved; // across a restart
} saved_handle;

typedef struct named_edit {
    const char *name; // in the scenario's text
    saved_handle contents;
    bool changed;      // since its last flush
    mc_buffer flushes; // of saved_handle, oldest first
    uint64_t dropped;  // payloads, as the events have told
    mc_buffer reads;   // of wick_handle: its queued copies and replaces, which a restart ends
    const char *mask[MAX_WORDS]; // the terms for shapes, in the scenario's text, up to a NULL
    uint64_t seed;               // for their patterns
} named_edit;

static inline saved_handle *edit_flushes(const named_edit *edit, size_t *count) {
    *count = edit->flushes.size / sizeof(saved_handle);
    return (saved_handle *)edit->flushes.bytes;
}

static inline const wick_handle *edit_reads(const named_edit *edit, size_t *count) {
    *count = edit->reads.size / sizeof(wick_handle);
    return (const wick_handle *)edit->reads.bytes;
}

// Calls the module about an edit's buffer.
#define BUFFER_CALL(s, edit, why, name, ...)                                                       \
    EDIT_CALL(&(s)->live, why, name, (edit)->contents.handle, __VA_ARGS__)

// Each takes NAME, and gives what lasts until the next edit is made, or NULL.

// For a line that changes the buffer, which is made on first use.
named_edit *take_edit_to_change(scenario *s, words *line, mc_error *why);
// The same, and then X Y Z X2 Y2 Z2.
named_edit *take_edit_and_box(scenario *s, words *line, wick_box *box, mc_error *why);
named_edit *take_edit(const scenario *s, words *line, mc_error *why);
// One that has been flushed.
named_edit *take_flushed_edit(const scenario *s, words *line, mc_error *why);

// Fails for a module of 1.0, which lacks the later calls of wick.edit/1.
bool edits_require_kit(const scenario *s, mc_error *why);

// A live_world's `listen`, with the scenario as its context. An edit that fails ends the scenario.
bool edits_listen(void *context, const wick_event *event, mc_error *why);

// Finds a chunk that an edit has asked for, and that is still not loaded.
bool edits_wanted_chunk(scenario *s, wick_chunk_pos *chunk);

// Carry every edit from one engine to the next as saved bytes.
bool edits_save(scenario *s, mc_error *why);
bool edits_load(scenario *s, mc_error *why);

void edits_free(scenario *s);

#endif
