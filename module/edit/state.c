// Saving and restoring buffers and edits across a swap.

#include "edit/codec.h"
#include "edit/queue.h"
#include "edit/queued_read.h"

// The numbers are part of the format.
typedef enum saved_position { UNQUEUED, READY, PARKED } saved_position;
// Kinds of record, after those of edit_object. Version 2 added them.
enum { CLIPBOARD_RECORD = 2, READ_RECORD = 3 };

static void save_buffer(codec *c, const edit_buffer *buf, writer *out) {
    write_u8(out, BUFFER_OBJECT);
    write_u64(out, buf->handle);
    write_bytes(out, &buf->contents.bounds, sizeof buf->contents.bounds);
    encode_patches(c, &buf->contents, out);
    if (clipboard_is_empty(&buf->contents.clipboard))
        return;
    write_u8(out, CLIPBOARD_RECORD);
    write_u64(out, buf->handle);
    clipboard_write(&buf->contents.clipboard, out);
}

static wick_status restore_clipboard(codec *c, reader *in, wick_error *error) {
    edit_buffer *buf = object_peek(c->engine, read_u64(in), BUFFER_OBJECT);
    if (!read_expect(in, buf && clipboard_is_empty(&buf->contents.clipboard)) || !buf)
        return WICK_OK;
    return clipboard_read(&buf->contents.clipboard, &c->engine->services, in, error);
}

static void save_read(const queued_read *read, writer *out) {
    write_u64(out, read->target ? read->target->handle : 0);
    write_bytes(out, &read->box, sizeof read->box);
    write_u8(out, read->replaces);
    write_u32(out, read->without);
    write_u32(out, read->old_state);
    write_u32(out, read->new_state);
}

// Its box is checked each time that a chunk is read.
static wick_status restore_read(edit *e, reader *in, wick_error *error) {
    queued_read read = {.target = object_peek(e->w->engine, read_u64(in), BUFFER_OBJECT)};
    read_bytes(in, &read.box, sizeof read.box);
    read.replaces = read_u8(in);
    read.without = read_u32(in);
    read.old_state = read_u32(in);
    read.new_state = read_u32(in);
    read_expect(in, !e->keeps_undo && e->needs == 0 && e->run == WICK_RUN_FORWARD);
    return queued_read_attach(e, &read, error);
}

static wick_status restore_buffer(codec *c, reader *in, wick_error *error) {
    wick_engine *engine = c->engine;
    const wick_handle handle = read_u64(in);
    wick_box bounds;
    read_bytes(in, &bounds, sizeof bounds);
    edit_buffer *made;
    TRY(buffer_create(engine, WICK_TRACK_AUTO, &bounds, &made, error));
    if (read_expect(in, handle_claim(&engine->handles, handle, HANDLE_EDIT, made)))
        made->handle = handle;
    return decode_patches(c, in, &made->contents, error);
}

static void save_edit(codec *c, const edit *e, writer *out) {
    write_u8(out, e->read ? READ_RECORD : EDIT_OBJECT);
    write_u64(out, e->w->handle);
    encode_edit(c, e, out);
    if (e->read)
        save_read(e->read, out);
    write_u64(out, e->handle);
    const uint8_t small[] = {
        e->released,    e->request.starts, e->request.stops && list_linked(&e->request.link),
        e->request.run, e->stage,          e->outcome};
    write_bytes(out, small, sizeof small);
    write_u32(out, e->request.flags);
    write_u32(out, e->flags);
    write_u32(out, e->cursor);
    write_u64(out, e->skipped);
    write_u64(out, e->change_number);
    if (e->outcome == WICK_PHASE_FAILED) {
        write_i32(out, e->failure_x);
        write_i32(out, e->failure_z);
        write_i32(out, e->failure.status);
        write_u16(out, (uint16_t)strlen(e->failure.message));
        write_bytes(out, e->failure.message, strlen(e->failure.message));
    }
    for (const chunk_edit *part = e->chunks; part < e->chunks + e->count; part++)
        write_u8(out, part->parked ? PARKED : chunk_edit_queued(part) ? READY : UNQUEUED);
}

static void restore_run(edit *e, reader *in, edit_request *request) {
    e->released = read_u8(in);
    request->starts = read_u8(in);
    request->stops = read_u8(in);
    request->run = read_u8(in);
    const uint32_t saved_stage = read_u8(in);
    e->outcome = read_u8(in);
    request->flags = read_u32(in);
    e->flags = read_u32(in);
    e->cursor = read_u32(in);
    e->skipped = read_u64(in);
    e->change_number = read_u64(in);
    if (e->outcome == WICK_PHASE_FAILED) {
        e->failure_x = read_i32(in);
        e->failure_z = read_i32(in);
        e->failure.status = read_i32(in);
        const uint16_t length = read_u16(in);
        if (read_expect(in, length < sizeof e->failure.message))
            read_bytes(in, e->failure.message, length);
    }
    if (read_expect(in, request->run < RUNS && saved_stage <= LIGHTING && e->cursor <= e->count &&
                            e->outcome <= WICK_PHASE_FAILED &&
                            (saved_stage < ENDING || e->outcome != WICK_PHASE_WRITING)))
        e->stage = saved_stage;
}

// Edits come in the order of their latest requests, which is that of the chunk queues.
static wick_status restore_queues(edit *e, reader *in, wick_error *error) {
    const bool may_be_queued = e->stage == SCANNING || e->stage == WRITING;
    for (chunk_edit *part = e->chunks; part < e->chunks + e->count; part++) {
        const uint8_t saved = read_u8(in);
        if (saved == UNQUEUED ||
            !read_expect(in, saved <= PARKED && may_be_queued && (part->after || e->read)))
            continue;
        if (!chunk_edit_enqueue(part))
            return fail_memory(error);
        if (saved == PARKED)
            chunk_edit_park(part);
        else
            chunk_edit_make_ready(part, false);
    }
    e->active = e->stage != IDLE;
    e->undrained = true;
    edit_reschedule(e);
    edit_update_status(e);
    return WICK_OK;
}

static wick_status restore_edit(codec *c, reader *in, bool reads, wick_error *error) {
    handle_table *handles = &c->engine->handles;
    world *w = handle_peek(handles, read_u64(in), HANDLE_WORLD);
    if (!read_expect(in, w != NULL) || !w)
        return WICK_OK;
    edit *e;
    const wick_status status = decode_edit(c, in, w, &e, error);
    TRY(edit_publish(e, status, NULL, NULL, error));
    e->number = ++queue_of(w)->request_count;
    if (reads)
        TRY(restore_read(e, in, error));
    const wick_handle handle = read_u64(in);
    edit_request request = {0};
    restore_run(e, in, &request);
    if (read_expect(in, e->released || handle_claim(handles, handle, HANDLE_EDIT, e)))
        e->handle = handle;
    TRY(restore_queues(e, in, error));
    if (!in->failed && (request.starts || request.stops))
        return edit_submit(e, &request, error);
    return WICK_OK;
}

wick_status edits_save(wick_engine *engine, writer *out, wick_error *error) {
    codec c;
    const wick_status status = codec_init(&c, engine, false, error);
    c.as_packed = true;
    if (status == WICK_OK) {
        LIST_EACH (link, &engine_buffers(engine)->all)
            save_buffer(&c, CONTAINER_OF(link, edit_buffer, link), out);
        LIST_EACH (place, &engine_worlds(engine)->all)
            LIST_EACH (link, &queue_of(CONTAINER_OF(place, world, link))->all)
                save_edit(&c, CONTAINER_OF(link, edit, link), out);
    }
    codec_free(&c);
    return status;
}

wick_status edits_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    codec c;
    wick_status status = codec_init(&c, engine, false, error);
    c.as_packed = version >= 2;
    while (status == WICK_OK && in->left > 0 && !in->failed) {
        const uint8_t kind = read_u8(in);
        if (kind == BUFFER_OBJECT)
            status = restore_buffer(&c, in, error);
        else if (kind == CLIPBOARD_RECORD)
            status = restore_clipboard(&c, in, error);
        else if (read_expect(in, kind == EDIT_OBJECT || kind == READ_RECORD))
            status = restore_edit(&c, in, kind == READ_RECORD, error);
    }
    codec_free(&c);
    return status;
}
