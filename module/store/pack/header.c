#include "store/pack/header.h"

#include <xxhash.h>

#include "base/engine.h"

static const char magic[8] = {'W', 'I', 'C', 'K', 'P', 'A', 'C', 'K'};

void header_write(const pack_header *header, writer *out) {
    write_bytes(out, magic, sizeof magic);
    write_u32(out, header->version);
    write_u32(out, header->level);
    write_u64(out, header->length);
    write_u32(out, header->stored_length);
    write_u32(out, header->plain_length);
    write_u64(out, header->checksum);
    write_u64(out, XXH3_64bits(out->bytes, out->length));
}

// The version comes before any checksum, as a newer format may lay out the rest otherwise.
static wick_status read_fields(pack_header *header, reader *in, wick_error *error) {
    const uint8_t *start = read_span(in, sizeof magic);
    if (!start || memcmp(start, magic, sizeof magic) != 0)
        return fail(error, WICK_DAMAGED, "these bytes are not a pack: they do not start with %.*s",
                    (int)sizeof magic, magic);
    header->version = read_u32(in);
    if (header->version > PACK_OF_MEMBERS)
        return fail(error, WICK_UNSUPPORTED,
                    "the pack has format version %u, and this module reads up to version %d",
                    header->version, PACK_OF_MEMBERS);
    header->level = read_u32(in);
    header->length = read_u64(in);
    header->stored_length = read_u32(in);
    header->plain_length = read_u32(in);
    header->checksum = read_u64(in);
    const uint64_t checksum = read_u64(in);
    if (in->failed)
        return fail(error, WICK_DAMAGED, "the pack is cut short within its header");
    if (header->version == 0 || checksum != XXH3_64bits(start, PACK_HEADER_BYTES - sizeof checksum))
        return fail(error, WICK_DAMAGED, "the pack's header fails its checksum");
    return WICK_OK;
}

wick_status header_read(pack_header *header, reader *in, reader *stored_directory,
                        wick_error *error) {
    const uint64_t length = in->left;
    if (!in->next && length > 0)
        return fail(error, WICK_INVALID, "the pack's bytes are NULL");
    TRY(read_fields(header, in, error));
    if (header->length != length)
        return fail(error, WICK_DAMAGED, "the pack is %s: it has %llu bytes, and should have %llu",
                    length < header->length ? "cut short" : "too long", (unsigned long long)length,
                    (unsigned long long)header->length);
    if (header->level > WICK_PACK_SMALL)
        return fail(error, WICK_UNSUPPORTED, "the pack has level %u, which this module cannot read",
                    header->level);
    const uint8_t *stored = read_span(in, header->stored_length);
    if (!stored || header->checksum != XXH3_64bits(stored, header->stored_length))
        return fail(error, WICK_DAMAGED, "the pack's directory fails its checksum");
    *stored_directory = (reader){.next = stored, .left = header->stored_length};
    return WICK_OK;
}

wick_status pack_output(const host_services *services, const void *bytes, uint64_t length,
                        wick_write_fn write, void *context, wick_error *error) {
    if (length == 0)
        return WICK_OK;
    return write_to_callback(services, write, context, bytes, length, "the pack", error);
}
