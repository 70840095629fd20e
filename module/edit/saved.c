#include "edit/saved.h"

#include <xxhash.h>

#include "edit/codec.h"

static const char magic[8] = {'W', 'I', 'C', 'K', 'E', 'D', 'I', 'T'};
static const char *const nouns[] = {[BUFFER_OBJECT] = "a buffer", [EDIT_OBJECT] = "an edit"};
enum { FORMAT_VERSION = 1 };

// The names come first in the bytes, but are known only once the body is encoded.
static wick_status seal(const codec *coder, edit_object kind, const writer *body, writer *out,
                        wick_error *error) {
    if (body->failed)
        return fail_memory(error);
    write_bytes(out, magic, sizeof magic);
    write_u32(out, FORMAT_VERSION);
    write_u32(out, kind);
    TRY(names_write(&coder->names, out, error));
    write_bytes(out, body->bytes, body->length);
    write_u64(out, XXH3_64bits(out->bytes, out->length));
    return out->failed ? fail_memory(error) : WICK_OK;
}

// Saves the contents of a buffer, or else the edit.
static wick_status save(wick_engine *engine, const sketch *contents, const edit *job,
                        wick_write_fn write, void *context, wick_error *error) {
    TRY(registry_check(engine, error));
    if (!write)
        return fail(error, WICK_INVALID, "saving needs a function to write with");
    codec coder;
    writer body = {.services = &engine->services}, out = body;
    wick_status status = codec_init(&coder, engine, true, error);
    if (status == WICK_OK) {
        if (contents)
            encode_sketch(&coder, contents, &body);
        else
            encode_edit(&coder, job, &body);
        status = seal(&coder, contents ? BUFFER_OBJECT : EDIT_OBJECT, &body, &out, error);
    }
    codec_free(&coder);
    writer_free(&body);
    wick_status written = WICK_OK;
    if (status == WICK_OK)
        CALL_HOST(engine->services.tracker, CALLBACK_WRITE,
                  written = write(context, out.bytes, out.length));
    writer_free(&out);
    if (written != WICK_OK)
        return fail(error, WICK_HOST_FAILED, "writing the saved bytes failed (status %d)", written);
    return status;
}

wick_status save_buffer(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                        wick_error *error) {
    sketch copy;
    wick_status status = buffer_snapshot(engine, handle, &copy, error);
    if (status == WICK_OK)
        status = save(engine, &copy, NULL, write, context, error);
    sketch_clear(&copy);
    return status;
}

static wick_status copy_edit(const edit *job, edit **copy, wick_error *error) {
    *copy = edit_make(job->w, job->count, job->keeps_undo);
    if (!*copy)
        return fail_memory(error);
    (*copy)->run = job->run;
    for (uint32_t i = 0; i < job->count; i++)
        TRY(edit_add_piece(*copy, &job->pieces[i], error));
    return WICK_OK;
}

wick_status save_edit(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                      wick_error *error) {
    edit *job, *copy;
    world *w;
    TRY(edit_find(engine, handle, &job, error));
    TRY(world_enter(engine, job->w->handle, &w, error));
    wick_status status = world_leave(w, copy_edit(job, &copy, error));
    if (status == WICK_OK)
        status = save(engine, NULL, copy, write, context, error);
    edit_free(copy);
    return status;
}

// Leaves `in` at the names, and without the checksum.
static wick_status unseal(wick_engine *engine, reader *in, edit_object wanted,
                          const wick_handle *handle, wick_error *error) {
    TRY(registry_check(engine, error));
    if (!in->next || !handle)
        return fail(error, WICK_INVALID, "loading needs bytes, and somewhere to put the handle");
    const uint8_t *start = read_span(in, sizeof magic);
    if (!start || memcmp(start, magic, sizeof magic) != 0)
        return fail(error, WICK_DAMAGED, "these bytes are not a saved buffer or edit");
    const uint32_t version = read_u32(in), kind = read_u32(in);
    if (read_expect(in, in->left >= sizeof(uint64_t))) {
        in->left -= sizeof(uint64_t);
        reader end = {.next = in->next + in->left, .left = sizeof(uint64_t)};
        const uint64_t checksum = XXH3_64bits(start, (size_t)(end.next - start));
        read_expect(in, read_u64(&end) == checksum);
    }
    if (in->failed)
        return fail(error, WICK_DAMAGED, "the saved bytes are cut short or fail their checksum");
    if (version != FORMAT_VERSION || kind > EDIT_OBJECT)
        return fail(error, WICK_UNSUPPORTED,
                    "the saved bytes have format %u and kind %u, and this module reads format %d",
                    version, kind, FORMAT_VERSION);
    if (kind != wanted)
        return fail(error, WICK_INVALID, "the saved bytes hold %s, not %s", nouns[kind],
                    nouns[wanted]);
    return WICK_OK;
}

// Loads into the contents of a buffer, or else makes an edit of the world.
static wick_status load(wick_engine *engine, reader *in, sketch *contents, world *w, edit **job,
                        wick_error *error) {
    codec coder;
    wick_status status = codec_init(&coder, engine, true, error);
    if (status == WICK_OK)
        status = names_read(&coder.names, in, error);
    if (status == WICK_OK)
        status = contents ? decode_sketch(&coder, in, contents, error)
                          : decode_edit(&coder, in, w, job, error);
    codec_free(&coder);
    if (status != WICK_OK && !in->failed)
        return status;
    read_expect(in, in->left == 0);
    return reader_status(in, contents ? "the saved buffer" : "the saved edit", error);
}

wick_status load_buffer(wick_engine *engine, const void *bytes, uint64_t length,
                        wick_handle *handle, wick_error *error) {
    reader in = {.next = bytes, .left = length};
    TRY(unseal(engine, &in, BUFFER_OBJECT, handle, error));
    buffer *made;
    TRY(buffer_create(engine, WICK_TRACK_AUTO, &widest_bounds, &made, error));
    return buffer_publish(engine, made, load(engine, &in, &made->contents, NULL, NULL, error),
                          handle, error);
}

wick_status load_edit(wick_engine *engine, wick_handle world_handle, const void *bytes,
                      uint64_t length, wick_handle *handle, wick_error *error) {
    world *w;
    TRY(world_find(engine, world_handle, &w, error));
    reader in = {.next = bytes, .left = length};
    TRY(unseal(engine, &in, EDIT_OBJECT, handle, error));
    edit *job = NULL;
    const wick_status status = load(engine, &in, NULL, w, &job, error);
    return edit_publish(job, status, NULL, handle, error);
}
