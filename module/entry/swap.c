// An engine's state as bytes: a header, the handles, a part for each feature in use, a checksum.

#include <xxhash.h>

#include "entry/engine.h"
#include "entry/swap.h"

static const char magic[8] = {'W', 'I', 'C', 'K', 'S', 'W', 'A', 'P'};
enum { FORMAT_VERSION = 1 };
// Beside a part's version, if it passes memory by address.
#define PASSES 0x80000000U

static wick_status save_part(wick_engine *engine, const feature *part, writer *out,
                             wick_error *error) {
    const size_t start = out->length;
    write_u8(out, (uint8_t)strlen(part->name));
    write_bytes(out, part->name, strlen(part->name));
    write_u32(out, part->state_version | (out->passes ? PASSES : 0));
    write_u64(out, 0);
    const size_t body = out->length;
    TRY(part->save(engine, out, error));
    const uint64_t length = out->length - body;
    if (length == 0)
        out->length = start;
    else if (!out->failed)
        memcpy(out->bytes + body - sizeof length, &length, sizeof length);
    return WICK_OK;
}

wick_status state_save(wick_engine *engine, unsigned passing, writer *out, wick_error *error) {
    handles_save(&engine->handles, out);
    for (int id = 0; id < FEATURE_COUNT; id++) {
        out->passes = passing >> id & 1;
        if (engine->features[id] && engine->features[id]->save)
            TRY(save_part(engine, engine->features[id], out, error));
    }
    return WICK_OK;
}

wick_status state_deliver(writer *out, wick_status status, wick_write_fn write, void *context,
                          wick_error *error) {
    if (status == WICK_OK && out->failed)
        status = fail_memory(error);
    if (status == WICK_OK)
        status = write_to_callback(out->services, write, context, out->bytes, out->length,
                                   "the state", error);
    writer_free(out);
    return status;
}

wick_status engine_export(wick_engine *engine, wick_write_fn write, void *context,
                          wick_error *error) {
    TRY(engine_check(engine, error));
    if (!write)
        return fail(error, WICK_INVALID, "export_engine needs a function to write with");
    if (tasks_held_by_executor(&engine->tasks))
        return fail(error, WICK_BUSY, "the executor still holds tasks");
    writer out = {.services = &engine->services};
    write_bytes(&out, magic, sizeof magic);
    write_u32(&out, FORMAT_VERSION);
    const wick_status status = state_save(engine, 0, &out, error);
    if (status == WICK_OK)
        write_u64(&out, XXH3_64bits(out.bytes, out.length));
    return state_deliver(&out, status, write, context, error);
}

wick_status state_open(reader *in, wick_error *error) {
    const reader whole = *in;
    const uint8_t *start = read_span(in, sizeof magic);
    if (!start || memcmp(start, magic, sizeof magic) != 0)
        return fail(error, WICK_DAMAGED, "these bytes are not an engine's state");
    const uint32_t version = read_u32(in);
    uint64_t checksum = 0;
    if (read_expect(in, in->left >= sizeof checksum)) {
        in->left -= sizeof checksum;
        memcpy(&checksum, in->next + in->left, sizeof checksum);
    }
    if (in->failed || checksum != XXH3_64bits(whole.next, whole.left - sizeof checksum))
        return fail(error, WICK_DAMAGED, "the state is cut short or fails its checksum");
    if (version != FORMAT_VERSION)
        return fail(error, WICK_UNSUPPORTED, "the state has format %u, and this module reads %u",
                    version, FORMAT_VERSION);
    return WICK_OK;
}

wick_status state_restore(wick_engine *engine, reader *in, move_list *moves, wick_error *error) {
    TRY(handles_restore(&engine->handles, in, error));
    for (int previous = -1; in->left > 0;) {
        const uint8_t name_length = read_u8(in);
        const char *name = (const char *)read_span(in, name_length);
        const uint32_t marked = read_u32(in), version = moves ? marked & ~PASSES : marked;
        reader body = {.left = read_u64(in), .passes = version != marked, .moves = moves};
        body.next = read_span(in, body.left);
        if (!name || !body.next)
            return fail(error, WICK_DAMAGED, "the state's list of parts is damaged");
        const feature *part = feature_named(name, name_length);
        if (!part || !part->restore || version > part->state_version)
            return fail(error, WICK_UNSUPPORTED,
                        "the state has version %u of the part %.*s, which this module cannot read",
                        version, name_length, name);
        if (read_expect(&body, (int)part->id > previous))
            TRY(part->restore(engine, &body, version, error));
        if (body.failed || body.left > 0)
            return fail(error, WICK_DAMAGED, "the part %s of the state is damaged", part->name);
        previous = (int)part->id;
    }
    return WICK_OK;
}

wick_status engine_import(const wick_engine_options *options, const void *bytes, uint64_t length,
                          wick_engine **out, wick_error *error) {
    if (!bytes || !out)
        return fail(error, WICK_INVALID,
                    "import_engine needs bytes, and somewhere to put the engine");
    reader in = {.next = bytes, .left = length};
    TRY(state_open(&in, error));
    wick_engine *engine;
    TRY(engine_create(options, &engine, error));
    wick_status status = state_restore(engine, &in, NULL, error);
    if (status == WICK_OK)
        *out = engine;
    else
        engine_destroy(engine, NULL);
    return status;
}
