// The lines that fill an edit's buffer, and that flush, cancel and undo it.

#include <string.h>

#include "scenario/arguments.h"
#include "scenario/named_edits.h"

static bool play_set(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    wick_block_pos at;
    uint32_t state;
    return edit && take_position(s, line, 0, &at, why) && take_state(s, line, &state, why) &&
           BUFFER_CALL(s, edit, why, set_block, at.x, at.y, at.z, state);
}

static bool play_payload(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    wick_block_pos at;
    if (!edit || !take_position(s, line, 0, &at, why))
        return false;
    const char *text = take_word(line);
    return BUFFER_CALL(s, edit, why, set_payload, at.x, at.y, at.z, text, (uint32_t)strlen(text));
}

static bool play_fill(scenario *s, words *line, mc_error *why) {
    wick_box box;
    uint32_t state;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && take_state(s, line, &state, why) && BUFFER_CALL(s, edit, why, fill, &box, state);
}

static bool play_replace(scenario *s, words *line, mc_error *why) {
    wick_box box;
    uint32_t from, to;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && take_state(s, line, &from, why) && take_state(s, line, &to, why) &&
           BUFFER_CALL(s, edit, why, replace, s->live.handle, &box, from, to);
}

static bool play_unset(scenario *s, words *line, mc_error *why) {
    wick_box box;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && BUFFER_CALL(s, edit, why, unset, &box);
}

static bool play_biome(scenario *s, words *line, mc_error *why) {
    wick_box box;
    uint32_t biome;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && take_biome(s, line, &biome, why) &&
           BUFFER_CALL(s, edit, why, fill_biome, &box, biome);
}

static bool play_copy(scenario *s, words *line, mc_error *why) {
    wick_box box;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && BUFFER_CALL(s, edit, why, copy, s->live.handle, &box, 0);
}

static bool play_stamp(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    const named_edit *source = edit ? take_edit(s, line, why) : NULL;
    wick_block_pos by;
    uint32_t flags;
    return source && take_int32(line, "DX", INT32_MIN, INT32_MAX, &by.x, why) &&
           take_int32(line, "DY", INT32_MIN, INT32_MAX, &by.y, why) &&
           take_int32(line, "DZ", INT32_MIN, INT32_MAX, &by.z, why) &&
           take_option(line, "noair", WICK_WITHOUT_AIR, &flags, why) &&
           BUFFER_CALL(s, edit, why, paste, source->contents.handle, by.x, by.y, by.z, flags);
}

static bool keep_read(named_edit *edit, wick_handle read, mc_error *why) {
    return mc_put_bytes(&edit->reads, &read, sizeof read) ||
           mc_fail(why, "no memory for another read");
}

static bool play_queue_copy(scenario *s, words *line, mc_error *why) {
    wick_box box;
    uint32_t flags;
    wick_handle read;
    named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && edits_require_kit(s, why) &&
           take_option(line, "nowait", WICK_EDIT_FAIL_IF_UNLOADED, &flags, why) &&
           BUFFER_CALL(s, edit, why, queue_copy, s->live.handle, &box, 0, flags, &read) &&
           keep_read(edit, read, why);
}

static bool play_queue_replace(scenario *s, words *line, mc_error *why) {
    wick_box box;
    uint32_t from, to, flags;
    wick_handle read;
    named_edit *edit = take_edit_and_box(s, line, &box, why);
    return edit && edits_require_kit(s, why) && take_state(s, line, &from, why) &&
           take_state(s, line, &to, why) &&
           take_option(line, "nowait", WICK_EDIT_FAIL_IF_UNLOADED, &flags, why) &&
           BUFFER_CALL(s, edit, why, queue_replace, s->live.handle, &box, from, to, flags, &read) &&
           keep_read(edit, read, why);
}

static bool flush(scenario *s, named_edit *edit, uint32_t flags, mc_error *why) {
    saved_handle made = {0};
    edit->changed = false;
    return EDIT_CALL(&s->live, why, flush, s->live.handle, edit->contents.handle, flags,
                     &made.handle) &&
           (mc_put_bytes(&edit->flushes, &made, sizeof made) ||
            mc_fail(why, "no memory for another flush"));
}

static bool play_flush(scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit(s, line, why);
    uint32_t flags;
    return edit && take_option(line, "nowait", WICK_EDIT_FAIL_IF_UNLOADED, &flags, why) &&
           flush(s, edit, flags, why);
}

static bool is_writing(scenario *s, wick_handle handle, bool *writing, mc_error *why) {
    wick_edit_info info = {.size = sizeof info};
    const bool known = EDIT_CALL(&s->live, why, edit_info, handle, &info);
    *writing = info.phase == WICK_PHASE_WRITING;
    return known;
}

// Loads the chunks that edits ask for, as a server that must have the edit now would. A run whose
// cancel no tick has seen yet ends here, and is not `*written`.
static bool finish(scenario *s, wick_handle handle, bool *written, mc_error *why) {
    while (!(*written = EDIT_CALL(&s->live, why, sync, handle)) &&
           s->live.error.status != WICK_INVALID) {
        wick_chunk_pos at;
        if (s->live.error.status != WICK_NOT_READY || !live_poll(&s->live, why) ||
            !edits_wanted_chunk(s, &at))
            return false;
        do {
            if (!live_poll(&s->live, why) || !live_load(&s->live, at.x, at.z, why))
                return false;
        } while (edits_wanted_chunk(s, &at));
    }
    return live_poll(&s->live, why);
}

static bool finish_reads(scenario *s, named_edit *edit, mc_error *why) {
    size_t count;
    const wick_handle *reads = edit_reads(edit, &count);
    for (size_t i = 0; i < count; i++) {
        bool reading;
        if (!is_writing(s, reads[i], &reading, why) ||
            (reading && !finish(s, reads[i], &reading, why)))
            return false;
        edit->changed |= reading;
    }
    return true;
}

static bool play_finish(scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit(s, line, why);
    return edit && finish_reads(s, edit, why);
}

// Finishes what is queued under the name, and then writes the buffer unless that was among it.
static bool play_sync(scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit(s, line, why);
    uint32_t flags;
    if (!edit || !take_option(line, "nowait", WICK_EDIT_FAIL_IF_UNLOADED, &flags, why) ||
        !finish_reads(s, edit, why))
        return false;
    size_t count;
    const saved_handle *flushes = edit_flushes(edit, &count);
    bool written = false;
    // Newest first, as finishing an older one may finish a newer one that is being undone.
    for (size_t i = count; i-- > 0;) {
        bool finished;
        if (!is_writing(s, flushes[i].handle, &finished, why) ||
            (finished && !finish(s, flushes[i].handle, &finished, why)))
            return false;
        written |= finished && i + 1 == count;
    }
    if (written && !edit->changed)
        return true;
    return flush(s, edit, flags, why) &&
           finish(s, edit_flushes(edit, &(size_t){0})[count].handle, &written, why);
}

static bool play_cancel(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit(s, line, why);
    size_t count = 0;
    const saved_handle *flushes = edit ? edit_flushes(edit, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!EDIT_CALL(&s->live, why, cancel, flushes[i].handle))
            return false;
    const wick_handle *reads = edit ? edit_reads(edit, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!EDIT_CALL(&s->live, why, cancel, reads[i]))
            return false;
    return edit;
}

static bool run_again(scenario *s, words *line, bool forward, mc_error *why) {
    const named_edit *edit = take_flushed_edit(s, line, why);
    uint32_t flags;
    if (!edit || !take_option(line, "force", WICK_EDIT_FORCE, &flags, why))
        return false;
    size_t count;
    const saved_handle *flushes = edit_flushes(edit, &count);
    for (size_t i = 0; i < count; i++)
        if (!(forward ? EDIT_CALL(&s->live, why, redo, flushes[i].handle, flags)
                      : EDIT_CALL(&s->live, why, undo, flushes[count - 1 - i].handle, flags)))
            return false;
    return true;
}

static bool play_undo(scenario *s, words *line, mc_error *why) {
    return run_again(s, line, false, why);
}

static bool play_redo(scenario *s, words *line, mc_error *why) {
    return run_again(s, line, true, why);
}

const verb edit_verbs[] = {
    {"edit NAME set X Y Z STATE", play_set},
    {"edit NAME fill X Y Z X2 Y2 Z2 STATE", play_fill},
    {"edit NAME replace X Y Z X2 Y2 Z2 STATE NEW_STATE", play_replace},
    {"edit NAME unset X Y Z X2 Y2 Z2", play_unset},
    {"edit NAME biome X Y Z X2 Y2 Z2 BIOME", play_biome},
    {"edit NAME payload X Y Z TEXT", play_payload},
    {"edit NAME copy X Y Z X2 Y2 Z2", play_copy},
    {"edit NAME stamp OTHER DX DY DZ [noair]", play_stamp},
    {"edit NAME queue copy X Y Z X2 Y2 Z2 [nowait]", play_queue_copy},
    {"edit NAME queue replace X Y Z X2 Y2 Z2 STATE NEW_STATE [nowait]", play_queue_replace},
    {"edit NAME finish", play_finish},
    {"edit NAME flush [nowait]", play_flush},
    {"edit NAME sync [nowait]", play_sync},
    {"edit NAME cancel", play_cancel},
    {"edit NAME undo [force]", play_undo},
    {"edit NAME redo [force]", play_redo},
    {0},
};
