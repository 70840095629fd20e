#include "edit/state.h"

#include "edit/codec.h"
#include "edit/queue.h"

// The numbers are part of the state.
typedef enum condition { UNQUEUED, READY, PARKED } condition;

static void save_buffer(codec *coder, const buffer *held, writer *out) {
    write_u8(out, BUFFER_OBJECT);
    write_u64(out, held->handle);
    write_bytes(out, &held->contents.bounds, sizeof held->contents.bounds);
    encode_sketch(coder, &held->contents, out);
}

static wick_status restore_buffer(codec *coder, reader *in, wick_error *error) {
    wick_engine *engine = coder->engine;
    const wick_handle handle = read_u64(in);
    wick_box bounds;
    read_bytes(in, &bounds, sizeof bounds);
    buffer *made;
    TRY(buffer_create(engine, WICK_TRACK_AUTO, &bounds, &made, error));
    if (read_expect(in, handle_claim(&engine->handles, handle, HANDLE_EDIT, made)))
        made->handle = handle;
    return decode_sketch(coder, in, &made->contents, error);
}

static void save_edit(codec *coder, const edit *job, writer *out) {
    write_u8(out, EDIT_OBJECT);
    write_u64(out, job->w->handle);
    encode_edit(coder, job, out);
    write_u64(out, job->handle);
    const uint8_t small[] = {
        job->released,  job->asked.starts, job->asked.stops && list_linked(&job->asked.link),
        job->asked.run, job->stage,        job->outcome};
    write_bytes(out, small, sizeof small);
    write_u32(out, job->asked.flags);
    write_u32(out, job->flags);
    write_u32(out, job->cursor);
    write_u64(out, job->skipped);
    write_u64(out, job->change_number);
    if (job->outcome == WICK_PHASE_FAILED) {
        write_i32(out, job->fault_x);
        write_i32(out, job->fault_z);
        write_i32(out, job->fault.status);
        write_u16(out, (uint16_t)strlen(job->fault.message));
        write_bytes(out, job->fault.message, strlen(job->fault.message));
    }
    for (const piece *part = job->pieces; part < job->pieces + job->count; part++)
        write_u8(out, part->parked ? PARKED : piece_queued(part) ? READY : UNQUEUED);
}

static void restore_run(edit *job, reader *in, request *asked) {
    job->released = read_u8(in);
    asked->starts = read_u8(in);
    asked->stops = read_u8(in);
    asked->run = read_u8(in);
    const uint32_t saved_stage = read_u8(in);
    job->outcome = read_u8(in);
    asked->flags = read_u32(in);
    job->flags = read_u32(in);
    job->cursor = read_u32(in);
    job->skipped = read_u64(in);
    job->change_number = read_u64(in);
    if (job->outcome == WICK_PHASE_FAILED) {
        job->fault_x = read_i32(in);
        job->fault_z = read_i32(in);
        job->fault.status = read_i32(in);
        const uint16_t length = read_u16(in);
        if (read_expect(in, length < sizeof job->fault.message))
            read_bytes(in, job->fault.message, length);
    }
    if (read_expect(in, asked->run < RUNS && saved_stage <= LIGHTING && job->cursor <= job->count &&
                            job->outcome <= WICK_PHASE_FAILED &&
                            (saved_stage < ENDING || job->outcome != WICK_PHASE_WRITING)))
        job->stage = saved_stage;
}

// Edits come in the order of their latest requests, which is that of the lanes.
static wick_status restore_queues(edit *job, reader *in, wick_error *error) {
    const bool may_be_queued = job->stage == SWEEPING || job->stage == WRITING;
    for (piece *part = job->pieces; part < job->pieces + job->count; part++) {
        const uint8_t saved = read_u8(in);
        if (saved == UNQUEUED || !read_expect(in, saved <= PARKED && may_be_queued && part->wanted))
            continue;
        if (!piece_enqueue(part))
            return fail_memory(error);
        if (saved == PARKED)
            piece_park(part);
        else
            piece_make_ready(part, false);
    }
    job->active = job->stage != AT_REST;
    edit_review(job);
    edit_show(job);
    return WICK_OK;
}

static wick_status restore_edit(codec *coder, reader *in, wick_error *error) {
    handle_table *handles = &coder->engine->handles;
    world *w = handle_peek(handles, read_u64(in), HANDLE_WORLD);
    if (!read_expect(in, w != NULL) || !w)
        return WICK_OK;
    edit *job;
    const wick_status status = decode_edit(coder, in, w, &job, error);
    TRY(edit_publish(job, status, NULL, NULL, error));
    const wick_handle handle = read_u64(in);
    request asked = {0};
    restore_run(job, in, &asked);
    if (read_expect(in, job->released || handle_claim(handles, handle, HANDLE_EDIT, job)))
        job->handle = handle;
    TRY(restore_queues(job, in, error));
    if (!in->failed && (asked.starts || asked.stops))
        edit_request(job, &asked);
    return WICK_OK;
}

wick_status edits_save(wick_engine *engine, writer *out, wick_error *error) {
    codec coder;
    const wick_status status = codec_init(&coder, engine, false, error);
    if (status == WICK_OK) {
        LIST_EACH (link, &engine_buffers(engine)->all)
            save_buffer(&coder, CONTAINER_OF(link, buffer, link), out);
        LIST_EACH (place, &engine_worlds(engine)->all)
            LIST_EACH (link, &world_desk(CONTAINER_OF(place, world, link))->all)
                save_edit(&coder, CONTAINER_OF(link, edit, link), out);
    }
    codec_free(&coder);
    return status;
}

wick_status edits_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    (void)version;
    codec coder;
    wick_status status = codec_init(&coder, engine, false, error);
    while (status == WICK_OK && in->left > 0 && !in->failed) {
        const uint8_t kind = read_u8(in);
        if (read_expect(in, kind <= EDIT_OBJECT))
            status = kind == BUFFER_OBJECT ? restore_buffer(&coder, in, error)
                                           : restore_edit(&coder, in, error);
    }
    codec_free(&coder);
    return status;
}
