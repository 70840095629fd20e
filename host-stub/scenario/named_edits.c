#include "scenario/named_edits.h"

#include <string.h>

#include "scenario/arguments.h"

static named_edit *all_edits(const scenario *s, size_t *count) {
    *count = s->edits.size / sizeof(named_edit);
    return (named_edit *)s->edits.bytes;
}

static named_edit *find_edit(const scenario *s, const char *name) {
    size_t count;
    named_edit *edits = all_edits(s, &count);
    while (count > 0 && strcmp(edits[count - 1].name, name) != 0)
        count--;
    return count > 0 ? &edits[count - 1] : NULL;
}

static bool make_edit(scenario *s, const char *name, mc_error *why) {
    named_edit made = {.name = name};
    const wick_buffer_options options = {.size = sizeof options, .world = s->live.handle};
    return live_bind_edits(&s->live, why) &&
           EDIT_CALL(&s->live, why, create_buffer, &options, &made.contents.handle) &&
           (mc_put_bytes(&s->edits, &made, sizeof made) ||
            mc_fail(why, "no memory for another edit"));
}

named_edit *take_edit_to_change(scenario *s, words *line, mc_error *why) {
    const char *name = take_word(line);
    named_edit *edit = find_edit(s, name);
    if (!edit && make_edit(s, name, why))
        edit = find_edit(s, name);
    if (edit)
        edit->changed = true;
    return edit;
}

named_edit *take_edit_and_box(scenario *s, words *line, wick_box *box, mc_error *why) {
    named_edit *edit = take_edit_to_change(s, line, why);
    block_box taken;
    if (!edit || !take_box(s, line, &taken, why))
        return NULL;
    *box = box_for_module(&taken);
    return edit;
}

named_edit *take_edit(const scenario *s, words *line, mc_error *why) {
    const char *name = take_word(line);
    named_edit *edit = find_edit(s, name);
    if (!edit)
        mc_fail(why, "there is no edit called '%.40s'", name);
    return edit;
}

named_edit *take_flushed_edit(const scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit(s, line, why);
    if (!edit || edit->flushes.size > 0)
        return edit;
    mc_fail(why, "the edit '%.40s' has not been flushed", edit->name);
    return NULL;
}

bool edits_require_kit(const scenario *s, mc_error *why) {
    return s->live.edits.queue_replace || mc_fail(why, "this line needs a module of 1.1 or later");
}

static named_edit *edit_with_flush(const scenario *s, wick_handle handle) {
    size_t count, flush_count;
    named_edit *edits = all_edits(s, &count);
    for (size_t i = 0; i < count; i++) {
        const saved_handle *flushes = edit_flushes(&edits[i], &flush_count);
        for (size_t k = 0; k < flush_count; k++)
            if (flushes[k].handle == handle)
                return &edits[i];
        const wick_handle *reads = edit_reads(&edits[i], &flush_count);
        for (size_t k = 0; k < flush_count; k++)
            if (reads[k] == handle)
                return &edits[i];
    }
    return NULL;
}

bool edits_listen(void *context, const wick_event *event, mc_error *why) {
    scenario *s = context;
    if (event->kind == WICK_EVENT_EDIT_WANTS_CHUNK)
        return mc_put_bytes(&s->wanted, &(wick_chunk_pos){event->x, event->z},
                            sizeof(wick_chunk_pos)) ||
               mc_fail(why, "no memory to note a chunk that an edit wants");
    if (event->kind != WICK_EVENT_PAYLOAD_DROPPED && event->kind != WICK_EVENT_EDIT_FAILED)
        return true;
    named_edit *edit = edit_with_flush(s, event->subject);
    if (!edit)
        return mc_fail(why, "the module told of an edit that was never flushed");
    if (event->kind == WICK_EVENT_EDIT_FAILED)
        return mc_fail(why, "the edit '%.40s' failed: %.*s", edit->name, (int)event->data_bytes,
                       (const char *)event->data);
    edit->dropped++;
    return true;
}

bool edits_wanted_chunk(scenario *s, wick_chunk_pos *chunk) {
    for (; s->wanted.size > 0; s->wanted.size -= sizeof *chunk) {
        memcpy(chunk, s->wanted.bytes + s->wanted.size - sizeof *chunk, sizeof *chunk);
        const host_chunk *held = host_world_find(&s->world, chunk->x, chunk->z);
        if (!held || !(held->loaded || held->excluded))
            return true;
    }
    return false;
}

static bool save_one(scenario *s, saved_handle *kept, bool is_buffer, mc_error *why) {
    kept->saved.size = 0;
    return is_buffer
               ? EDIT_CALL(&s->live, why, save_buffer, kept->handle, write_to_buffer, &kept->saved)
               : EDIT_CALL(&s->live, why, save_edit, kept->handle, write_to_buffer, &kept->saved);
}

static bool load_one(scenario *s, saved_handle *kept, bool is_buffer, mc_error *why) {
    const mc_buffer *saved = &kept->saved;
    if (!live_bind_edits(&s->live, why))
        return false;
    if (is_buffer)
        return EDIT_CALL(&s->live, why, load_buffer, saved->bytes, saved->size, &kept->handle);
    return EDIT_CALL(&s->live, why, load_edit, s->live.handle, saved->bytes, saved->size,
                     &kept->handle);
}

static bool each_handle(scenario *s,
                        bool (*act)(scenario *s, saved_handle *kept, bool is_buffer, mc_error *why),
                        mc_error *why) {
    size_t count, flush_count;
    named_edit *edits = all_edits(s, &count);
    for (size_t i = 0; i < count; i++) {
        saved_handle *flushes = edit_flushes(&edits[i], &flush_count);
        for (size_t k = 0; k <= flush_count; k++)
            if (!act(s, k < flush_count ? &flushes[k] : &edits[i].contents, k == flush_count, why))
                return mc_error_prefix(why, "the edit '%.40s'", edits[i].name);
    }
    return true;
}

bool edits_save(scenario *s, mc_error *why) {
    return each_handle(s, save_one, why);
}

bool edits_load(scenario *s, mc_error *why) {
    size_t count;
    for (named_edit *edits = all_edits(s, &count); count > 0; count--)
        edits[count - 1].reads.size = 0;
    s->wanted.size = 0;
    return each_handle(s, load_one, why);
}

void edits_free(scenario *s) {
    size_t count, flush_count;
    named_edit *edits = all_edits(s, &count);
    for (size_t i = 0; i < count; i++) {
        saved_handle *flushes = edit_flushes(&edits[i], &flush_count);
        for (size_t k = 0; k < flush_count; k++)
            mc_buffer_free(&flushes[k].saved);
        mc_buffer_free(&edits[i].flushes);
        mc_buffer_free(&edits[i].reads);
        mc_buffer_free(&edits[i].contents.saved);
    }
    mc_buffer_free(&s->edits);
    mc_buffer_free(&s->wanted);
}
