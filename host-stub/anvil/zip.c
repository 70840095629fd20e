#include "anvil/zip.h"

#include <unistd.h>

#include <libdeflate.h>

#include "anvil/nbt.h"
#include "support/bytes.h"
#include "support/file.h"

// Offsets in the record that ends an archive, in an entry of its directory, and in a file's head.
enum { END_DIRECTORY_BYTES = 12, END_DIRECTORY_AT = 16, END_BYTES = 22 };
enum { ENTRY_METHOD = 10, ENTRY_CRC = 16, ENTRY_STORED_BYTES = 20, ENTRY_PLAIN_BYTES = 24 };
enum { ENTRY_LENGTHS = 28, ENTRY_HEAD_AT = 42, ENTRY_BYTES = 46 };
enum { HEAD_LENGTHS = 26, HEAD_BYTES = 30 };
enum { METHOD_STORED = 0 };

typedef struct zip_file {
    int descriptor;
    uint64_t size;
    size_t limit;
    buffer piece;
} zip_file;

static bool read_piece(zip_file *zip, uint64_t offset, size_t size) {
    return size <= zip->limit && file_read_at(zip->descriptor, offset, size, &zip->piece, NULL);
}

// A comment of up to 65,535 bytes may follow the last record.
static bool read_directory(zip_file *zip) {
    size_t tail = zip->size < END_BYTES + UINT16_MAX ? zip->size : END_BYTES + UINT16_MAX;
    if (!read_piece(zip, zip->size - tail, tail))
        return false;
    for (; tail >= END_BYTES; tail--) {
        const uint8_t *end = zip->piece.bytes + tail - END_BYTES;
        if (memcmp(end, "PK\5\6", 4) == 0)
            return read_piece(zip, load_le32(end + END_DIRECTORY_AT),
                              load_le32(end + END_DIRECTORY_BYTES));
    }
    return false;
}

static bool find_entry(const buffer *directory, const char *name, uint8_t found[ENTRY_BYTES]) {
    for (size_t at = 0; at + ENTRY_BYTES <= directory->size;) {
        const uint8_t *entry = directory->bytes + at, *lengths = entry + ENTRY_LENGTHS;
        const nbt_span spelled = {entry + ENTRY_BYTES, load_le16(lengths)};
        at += ENTRY_BYTES + spelled.size + load_le16(lengths + 2) + load_le16(lengths + 4);
        if (at <= directory->size && nbt_span_is(spelled, name)) {
            memcpy(found, entry, ENTRY_BYTES);
            return true;
        }
    }
    return false;
}

static bool inflate_exactly(const buffer *stored, buffer *plain) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool done = inflater &&
                libdeflate_deflate_decompress(inflater, stored->bytes, stored->size, plain->bytes,
                                              plain->size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return done;
}

static bool extract(zip_file *zip, const uint8_t *entry, buffer *contents) {
    const size_t size = load_le32(entry + ENTRY_PLAIN_BYTES);
    uint64_t at = load_le32(entry + ENTRY_HEAD_AT);
    if (size > zip->limit || !buffer_reserve(contents, size) || !read_piece(zip, at, HEAD_BYTES))
        return false;
    const uint8_t *lengths = zip->piece.bytes + HEAD_LENGTHS;
    at += (uint64_t)HEAD_BYTES + load_le16(lengths) + load_le16(lengths + 2);
    contents->size = size;
    bool done = load_le16(entry + ENTRY_METHOD) == METHOD_STORED
                    ? file_read_at(zip->descriptor, at, size, contents, NULL)
                    : read_piece(zip, at, load_le32(entry + ENTRY_STORED_BYTES)) &&
                          inflate_exactly(&zip->piece, contents);
    return done && libdeflate_crc32(0, contents->bytes, size) == load_le32(entry + ENTRY_CRC);
}

anvil_outcome zip_read(const char *archive, const char *name, size_t limit, buffer *contents,
                       problem *why) {
    zip_file zip = {.limit = limit};
    zip.descriptor = file_open(archive, &zip.size, why);
    if (zip.descriptor < 0)
        return ANVIL_FAILED;
    uint8_t entry[ENTRY_BYTES];
    anvil_outcome outcome = ANVIL_OK;
    if (!read_directory(&zip))
        outcome = anvil_damaged(why, "the zip archive's directory cannot be read");
    else if (!find_entry(&zip.piece, name, entry))
        outcome = ANVIL_ABSENT;
    else if (!extract(&zip, entry, contents))
        outcome = anvil_damaged(why, "it cannot be read from the zip archive");
    buffer_free(&zip.piece);
    close(zip.descriptor);
    return outcome;
}
