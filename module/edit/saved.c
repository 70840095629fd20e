// The container of a saved buffer or edit: magic, version, names, body and checksum.

#include "edit/saved.h"

#include <xxhash.h>

#include "edit/codec.h"

static const char magic[8] = {'W', 'I', 'C', 'K', 'E', 'D', 'I', 'T'};
static const char *const nouns[] = {[BUFFER_OBJECT] = "a buffer", [EDIT_OBJECT] = "an edit"};
// The second adds a buffer's clipboard. What has none is saved in the first, for older modules.
enum { PLAIN_FORMAT = 1, CLIPBOARD_FORMAT = 2 };

// The names come first in the bytes, but are known only once the body is encoded.
static wick_status write_container(const codec *c, uint32_t version, edit_object kind,
                                   const writer *body, writer *out, wick_error *error) {
    if (body->failed)
        return fail_memory(error);
    write_bytes(out, magic, sizeof magic);
    write_u32(out, version);
    write_u32(out, kind);
    TRY(names_write(&c->names, out, error));
    write_bytes(out, body->bytes, body->length);
    write_u64(out, XXH3_64bits(out->bytes, out->length));
    return out->failed ? fail_memory(error) : WICK_OK;
}

// Saves the contents of a buffer, or else the edit.
static wick_status save(wick_engine *engine, const patch_map *contents, const edit *e,
                        wick_write_fn write, void *context, wick_error *error) {
    TRY(registry_check(engine, error));
    if (!write)
        return fail(error, WICK_INVALID, "saving needs a function to write with");
    codec c;
    writer body = {.services = &engine->services}, out = body;
    wick_status status = codec_init(&c, engine, true, error);
    if (status == WICK_OK) {
        if (contents)
            encode_patches(&c, contents, &body);
        else
            encode_edit(&c, e, &body);
        const bool plain = !contents || clipboard_is_empty(&contents->clipboard);
        if (!plain)
            clipboard_write(&contents->clipboard, &body);
        status = write_container(&c, plain ? PLAIN_FORMAT : CLIPBOARD_FORMAT,
                                 contents ? BUFFER_OBJECT : EDIT_OBJECT, &body, &out, error);
    }
    codec_free(&c);
    writer_free(&body);
    if (status == WICK_OK)
        status = write_to_callback(&engine->services, write, context, out.bytes, out.length,
                                   "the saved bytes", error);
    writer_free(&out);
    return status;
}

wick_status save_buffer(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                        wick_error *error) {
    patch_map copy;
    TRY(buffer_snapshot(engine, handle, &copy, error));
    const wick_status status = save(engine, &copy, NULL, write, context, error);
    patch_map_clear(&copy);
    return status;
}

static wick_status copy_edit(const edit *e, edit **copy, wick_error *error) {
    *copy = edit_create(e->w, e->count, e->keeps_undo);
    if (!*copy)
        return fail_memory(error);
    (*copy)->run = e->run;
    for (uint32_t i = 0; i < e->count; i++)
        TRY(edit_add_chunk(*copy, &e->chunks[i], error));
    return WICK_OK;
}

wick_status save_edit(wick_engine *engine, wick_handle handle, wick_write_fn write, void *context,
                      wick_error *error) {
    edit *e, *copy;
    world *w;
    TRY(edit_find(engine, handle, &e, error));
    if (e->read)
        return fail(error, WICK_INVALID, "a queued copy or replace cannot be saved");
    TRY(world_enter(engine, e->w->handle, &w, error));
    wick_status status = world_leave(w, copy_edit(e, &copy, error));
    if (status == WICK_OK)
        status = save(engine, NULL, copy, write, context, error);
    edit_free(copy);
    return status;
}

// Checks the header and checksum. Leaves `in` at the names, with the checksum cut off its end.
static wick_status open_container(wick_engine *engine, reader *in, edit_object wanted,
                                  const wick_handle *handle, bool *has_clipboard,
                                  wick_error *error) {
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
    if (version < PLAIN_FORMAT || version > CLIPBOARD_FORMAT || kind > EDIT_OBJECT)
        return fail(
            error, WICK_UNSUPPORTED,
            "the saved bytes have format %u and kind %u, and this module reads formats %d to %d",
            version, kind, PLAIN_FORMAT, CLIPBOARD_FORMAT);
    *has_clipboard = version == CLIPBOARD_FORMAT && kind == BUFFER_OBJECT;
    if (kind != wanted)
        return fail(error, WICK_INVALID, "the saved bytes hold %s, not %s", nouns[kind],
                    nouns[wanted]);
    return WICK_OK;
}

// Loads into the contents of a buffer, or else makes an edit of the world.
static wick_status load(wick_engine *engine, reader *in, patch_map *contents, bool has_clipboard,
                        world *w, edit **e, wick_error *error) {
    codec c;
    wick_status status = codec_init(&c, engine, true, error);
    if (status == WICK_OK)
        status = names_read(&c.names, in, error);
    if (status == WICK_OK)
        status =
            contents ? decode_patches(&c, in, contents, error) : decode_edit(&c, in, w, e, error);
    codec_free(&c);
    if (status == WICK_OK && contents && has_clipboard)
        status = clipboard_read(&contents->clipboard, &engine->services, in, error);
    if (status != WICK_OK && !in->failed)
        return status;
    read_expect(in, in->left == 0);
    return reader_status(in, contents ? "the saved buffer" : "the saved edit", error);
}

wick_status load_buffer(wick_engine *engine, const void *bytes, uint64_t length,
                        wick_handle *handle, wick_error *error) {
    reader in = {.next = bytes, .left = length};
    bool has_clipboard;
    TRY(open_container(engine, &in, BUFFER_OBJECT, handle, &has_clipboard, error));
    edit_buffer *made;
    TRY(buffer_create(engine, WICK_TRACK_AUTO, &max_bounds, &made, error));
    return buffer_publish(engine, made,
                          load(engine, &in, &made->contents, has_clipboard, NULL, NULL, error),
                          handle, error);
}

wick_status load_edit(wick_engine *engine, wick_handle world_handle, const void *bytes,
                      uint64_t length, wick_handle *handle, wick_error *error) {
    world *w;
    TRY(world_find(engine, world_handle, &w, error));
    reader in = {.next = bytes, .left = length};
    bool has_clipboard;
    TRY(open_container(engine, &in, EDIT_OBJECT, handle, &has_clipboard, error));
    edit *e = NULL;
    const wick_status status = load(engine, &in, NULL, has_clipboard, w, &e, error);
    return edit_publish(e, status, NULL, handle, error);
}
