#include "store/pack/directory.h"

#include <xxhash.h>

#include "store/pack/header.h"
#include "store/page_table.h"

enum { ENTRY_BYTES = 21 };

void extent_write(const wick_store_options *options, writer *out) {
    write_u32(out, options->flags);
    write_i32(out, options->min_y);
    write_u32(out, options->height);
    write_i32(out, options->min_chunk_x);
    write_i32(out, options->min_chunk_z);
    write_i32(out, options->max_chunk_x);
    write_i32(out, options->max_chunk_z);
}

wick_store_options extent_read(reader *in) {
    wick_store_options options = {.size = sizeof options};
    options.flags = read_u32(in);
    options.min_y = read_i32(in);
    options.height = read_u32(in);
    options.min_chunk_x = read_i32(in);
    options.min_chunk_z = read_i32(in);
    options.max_chunk_x = read_i32(in);
    options.max_chunk_z = read_i32(in);
    return options;
}

void data_write(const payload *data, writer *out) {
    write_u32(out, data ? data->length : 0);
    if (data)
        write_bytes(out, data->bytes, data->length);
}

wick_status data_read(payload **data, const host_services *services, reader *in,
                      wick_error *error) {
    const uint32_t length = read_count(in, 1);
    if (length == 0 || !read_expect(in, length <= WICK_MAX_DATA_BYTES))
        return WICK_OK;
    *data = payload_make(services, read_span(in, length), length);
    return *data ? WICK_OK : fail_memory(error);
}

static wick_status compress_directory(const pack_contents *contents, coder *with,
                                      wick_error *error) {
    const clone_group *group = contents->group;
    writer *out = &with->plain;
    extent_write(&group->options, out);
    write_u8(out, (uint8_t)strlen(group->codec.name));
    write_bytes(out, group->codec.name, strlen(group->codec.name));
    data_write(contents->data, out);
    TRY(pack_names_write(contents->names, &store_shared_of(group->engine)->unknown, out, error));
    write_u32(out, (uint32_t)contents->count);
    for (const entry *next = contents->entries; next < contents->entries + contents->count;
         next++) {
        write_i32(out, next->x);
        write_i32(out, next->z);
        write_u8(out, (uint8_t)next->flags);
        write_u32(out, next->length);
        write_u64(out, next->checksum);
    }
    return coder_compress_directory(with, contents->level, error);
}

wick_status directory_write(const pack_contents *contents, writer *out, wick_error *error) {
    coder_pool *coders = &store_shared_of(contents->group->engine)->coders;
    coder *with = coder_borrow(coders);
    const wick_status status =
        with ? compress_directory(contents, with, error) : fail_memory(error);
    if (status == WICK_OK) {
        const writer *encoded = &with->encoded;
        const pack_header header = {.version = PACK_OF_STORE,
                                    .level = contents->level,
                                    .length = PACK_HEADER_BYTES + encoded->length +
                                              contents->record_bytes,
                                    .stored_length = (uint32_t)encoded->length,
                                    .plain_length = (uint32_t)with->plain.length,
                                    .checksum = XXH3_64bits(encoded->bytes, encoded->length)};
        header_write(&header, out);
        write_bytes(out, encoded->bytes, encoded->length);
    }
    coder_return(coders, with);
    return status == WICK_OK && out->failed ? fail_memory(error) : status;
}

// Leaves `in` at the first record.
static wick_status open_directory(directory *pack, reader *in, reader *plain, wick_error *error) {
    pack_header header;
    reader encoded;
    TRY(header_read(&header, in, &encoded, error));
    if (header.version != PACK_OF_STORE)
        return fail(error, WICK_DAMAGED, "a dimension of the pack has members of its own");
    pack->level = header.level;
    pack->scratch = coder_borrow(&store_shared_of(pack->engine)->coders);
    if (!pack->scratch)
        return fail_memory(error);
    // Only the small level is always in zstd, as a directory is.
    const wick_status status = coder_decompress(pack->scratch, NULL, WICK_PACK_SMALL, encoded.next,
                                                encoded.left, header.plain_length, plain, error);
    if (status != WICK_OK)
        error_prefix(error, "the pack's directory");
    return status;
}

static bool extent_sound(const wick_store_options *options) {
    dimension extent;
    return dimension_init(&extent, options->min_y, options->height,
                          options->flags & ~WICK_WORLD_BOUNDED, NULL) == WICK_OK &&
           chunk_bounds_check(options->min_chunk_x, options->min_chunk_z, options->max_chunk_x,
                              options->max_chunk_z, NULL) == WICK_OK;
}

static bool entry_sound(const directory *pack, const entry *next) {
    const wick_store_options *bounds = &pack->options;
    const uint32_t known = WICK_STORED_CONTENT | WICK_STORED_LIGHT | WICK_STORED_TRUSTED;
    return next->record && next->flags && !(next->flags & ~known) &&
           (next->flags & WICK_STORED_LIGHT || !(next->flags & WICK_STORED_TRUSTED)) &&
           next->x >= bounds->min_chunk_x && next->x <= bounds->max_chunk_x &&
           next->z >= bounds->min_chunk_z && next->z <= bounds->max_chunk_z &&
           (next == pack->entries || compare_positions(next - 1, next) < 0);
}

static wick_status read_entries(directory *pack, reader *in, reader *records, wick_error *error) {
    const uint32_t count = read_count(in, ENTRY_BYTES);
    if (count == 0 || !read_expect(in, count <= records->left))
        return WICK_OK;
    pack->entries = mem_alloc(&pack->engine->services, count * sizeof(entry));
    if (!pack->entries)
        return fail_memory(error);
    pack->count = count;
    for (entry *next = pack->entries; next < pack->entries + count && !in->failed; next++) {
        next->x = read_i32(in);
        next->z = read_i32(in);
        next->flags = read_u8(in);
        next->length = read_u32(in);
        next->checksum = read_u64(in);
        next->record = read_span(records, next->length);
        read_expect(in, entry_sound(pack, next));
    }
    return WICK_OK;
}

// A later writer may add what this module can do without, or mark what it cannot.
static wick_status skip_extras(reader *in, wick_error *error) {
    while (in->left > 0 && !in->failed) {
        const uint32_t tag = read_u32(in);
        if (read_span(in, read_u32(in)) && tag & 1)
            return fail(error, WICK_UNSUPPORTED,
                        "the pack needs extra %u of its format, which this module does not know",
                        tag);
    }
    return WICK_OK;
}

wick_status directory_open(directory *pack, wick_engine *engine, const void *bytes, uint64_t length,
                           wick_error *error) {
    *pack = (directory){.engine = engine};
    reader records = {.next = bytes, .left = length}, in;
    TRY(open_directory(pack, &records, &in, error));
    pack->options = extent_read(&in);
    const uint8_t codec_length = read_u8(&in);
    if (read_expect(&in, extent_sound(&pack->options) && codec_length < sizeof pack->codec))
        read_bytes(&in, pack->codec, codec_length);
    TRY(data_read(&pack->data, &engine->services, &in, error));
    TRY(pack_names_read(&pack->names, &engine->services, &in, error));
    TRY(read_entries(pack, &in, &records, error));
    TRY(skip_extras(&in, error));
    read_expect(&in, records.left == 0);
    return reader_status(&in, "the pack's directory", error);
}

void directory_close(directory *pack) {
    const host_services *services = &pack->engine->services;
    mem_free(services, pack->entries, pack->count * sizeof(entry));
    pack_names_free(&pack->names, services);
    payload_release(services, pack->data);
    coder_return(&store_shared_of(pack->engine)->coders, pack->scratch);
}

wick_status entry_check(const entry *at, wick_error *error) {
    if (XXH3_64bits(at->record, at->length) != at->checksum)
        return fail(error, WICK_DAMAGED, "chunk %d, %d of the pack fails its checksum", at->x,
                    at->z);
    return WICK_OK;
}
