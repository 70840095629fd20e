// The input is a region file without its padding. Its chunks are read, one is replaced, and the
// rest must be as they were.
//
// It opens with two bytes, the count of bytes to cut from the file's end. Each chunk follows as:
//   1 byte   the compression that its head states
//   1 byte   the compression that the target applies, with a true checksum, or 0 for none
//   4 bytes  bits to flip in its location
//   4 bytes  bits to flip in its length
//   2 bytes  the count of its bytes, which come next

#include <stdlib.h>
#include <unistd.h>

#include "anvil/reader.h"
#include "anvil/region_edit.h"
#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "minecraft/base/bytes.h"

#define FOLDER "region"
enum { CHUNKS = 4 };

static void add_chunk(mc_buffer *file, int32_t x, mc_span *input) {
    static const uint8_t zeros[REGION_HEADER_SECTORS * REGION_SECTOR_BYTES];
    mc_put_bytes(file, zeros, file->size ? -file->size % REGION_SECTOR_BYTES : sizeof zeros);
    const unsigned stated = fuzz_take_number(input, 1), applied = fuzz_take_number(input, 1);
    const uint32_t location = fuzz_take_number(input, 4), length = fuzz_take_number(input, 4);
    mc_buffer stream = compress_as(applied, fuzz_take(input, fuzz_take_number(input, 2)));
    if (stated & REGION_EXTERNAL) {
        char path[PATH_MAX];
        fuzz_require(region_external_path(path, FOLDER, x, 0, NULL));
        write_file(path, stream.bytes, stream.size);
        stream.size = 0;
    }
    mc_store_be32(file->bytes + 4 * region_slot(x, 0),
                  location ^ (file->size / REGION_SECTOR_BYTES << 8 |
                              region_sectors_for(stream.size + REGION_CHUNK_HEAD_BYTES)));
    mc_put_number(file, length ^ (stream.size + 1), 4);
    mc_put_number(file, stated, 1);
    mc_put_bytes(file, stream.bytes, stream.size);
    mc_buffer_free(&stream);
}

static void write_region(mc_span input) {
    const size_t cut = fuzz_take_number(&input, 2);
    mc_buffer file = {0};
    for (int32_t x = 0; x < CHUNKS; x++) {
        char path[PATH_MAX];
        fuzz_require(region_external_path(path, FOLDER, x, 0, NULL));
        unlink(path);
        if (input.size > 0)
            add_chunk(&file, x, &input);
    }
    write_file(FOLDER "/r.0.0.mca", file.bytes, cut < file.size ? file.size - cut : 0);
    mc_buffer_free(&file);
}

static bool read_chunks(const region_file *region, mc_error *why) {
    anvil_reader *reader = anvil_reader_create(fuzz_blocks(), (mc_height){0}, why);
    fuzz_require(reader);
    bool sound = true;
    for (int32_t x = 0; x < CHUNKS; x++) {
        mc_chunk *chunk;
        const mc_outcome outcome = anvil_read_chunk(reader, region, x, 0, 0, &chunk, why);
        sound &= outcome <= MC_UNFINISHED;
        free(chunk);
    }
    anvil_reader_destroy(reader);
    return sound;
}

static void require_stored(const region_file *region, int32_t x, const stored_chunk *expected) {
    mc_buffer storage = {0};
    stored_chunk found;
    fuzz_require(region_read(region, x, 0, &storage, &found, NULL) == MC_OK);
    fuzz_require(found.compression == expected->compression);
    fuzz_require(found.bytes.size == expected->bytes.size);
    fuzz_require(!found.bytes.size ||
                 memcmp(found.bytes.bytes, expected->bytes.bytes, found.bytes.size) == 0);
    mc_buffer_free(&storage);
}

static void replace_first(const region_file *old, mc_span bytes) {
    const stored_chunk replacement = {.compression = ANVIL_UNCOMPRESSED, .bytes = bytes};
    region_edit edit = {0};
    region_file edited;
    fuzz_require(region_edit_put(&edit, 0, 0, &replacement, NULL));
    fuzz_require(region_edit_write(&edit, old, NULL, NULL));
    fuzz_require(region_open(&edited, FOLDER, old->position, NULL) == MC_OK);
    require_stored(&edited, 0, &replacement);
    mc_buffer storage = {0};
    for (int32_t x = 1; x < CHUNKS; x++) {
        stored_chunk kept;
        if (region_read(old, x, 0, &storage, &kept, NULL) == MC_OK)
            require_stored(&edited, x, &kept);
    }
    mc_buffer_free(&storage);
    region_close(&edited);
    region_edit_free(&edit);
}

static bool run(mc_span input, mc_error *why) {
    write_region(input);
    region_file region;
    bool sound = region_open(&region, FOLDER, (region_pos){0, 0}, why) == MC_OK;
    if (sound) {
        sound = read_chunks(&region, why);
        replace_first(&region, input);
    }
    region_close(&region);
    return sound;
}

static void put_chunk(mc_buffer *out, int32_t x, unsigned stated, bool compressed_already) {
    const section_recipe section = {.palette = PALETTE("minecraft:stone")};
    const unsigned compression = stated & ~REGION_EXTERNAL;
    mc_buffer nbt = write_chunk(&(chunk_recipe){.x = x, .sections = &section, .section_count = 1});
    mc_buffer stream = compress_as(compressed_already ? compression : 0, mc_span_of(&nbt));
    mc_put_number(out, stated, 1);
    mc_put_number(out, compressed_already ? 0 : compression, 1);
    mc_put_number(out, 0, 8);
    mc_put_number(out, stream.size, 2);
    mc_put_bytes(out, stream.bytes, stream.size);
    mc_buffer_free(&stream);
    mc_buffer_free(&nbt);
}

static void make_seeds(fuzz_sink *sink) {
    for (unsigned compression = ANVIL_GZIP; compression <= ANVIL_LZ4; compression++) {
        mc_buffer out = {0};
        mc_put_number(&out, 0, 2);
        put_chunk(&out, 0, compression, true);
        put_chunk(&out, 1, compression, false);
        put_chunk(&out, 2, compression | REGION_EXTERNAL, false);
        fuzz_give(sink, out);
    }
}

const fuzz_target region_target = {"region", make_seeds, run};
