#include "anvil/saved_files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

#include <libdeflate.h>
#include <lz4.h>
#include <xxhash.h>

#include "support/check.h"
#include "support/file.h"

#define LZ4_BLOCK_BYTES 65536

static char scratch[PATH_MAX];

int enter_scratch(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/wick-test-XXXXXX", temporary ? temporary : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    return chdir("/") || nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int open_for_writing(const char *path, int flags) {
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        assert_true(mkdir(folder, 0700) == 0 || errno == EEXIST);
    }
    int file = open(path, O_WRONLY | O_CREAT | flags, 0600);
    assert_true(file >= 0);
    return file;
}

static void write_at(const char *path, int flags, size_t offset, const void *bytes, size_t size) {
    int file = open_for_writing(path, flags);
    assert_int_equal(pwrite(file, bytes, size, (off_t)offset), size);
    close(file);
}

void write_file(const char *path, const void *bytes, size_t size) {
    write_at(path, O_TRUNC, 0, bytes, size);
}

void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

void write_compressed(const char *path, unsigned compression, mc_span plain) {
    mc_buffer file = compress_as(compression, plain);
    write_file(path, file.bytes, file.size);
    mc_buffer_free(&file);
}

void write_snbt(const char *path, const char *compound) {
    mc_buffer file = snbt_document(compound);
    write_file(path, file.bytes, file.size);
    mc_buffer_free(&file);
}

void patch_file(const char *path, size_t offset, uint64_t number, size_t size) {
    mc_buffer bytes = {0};
    mc_put_number(&bytes, number, size);
    write_at(path, 0, offset, bytes.bytes, size);
    mc_buffer_free(&bytes);
}

mc_span span_of_text(const char *text) {
    return (mc_span){(const uint8_t *)text, strlen(text)};
}

static void put_lz4_block(mc_buffer *out, const uint8_t *plain, size_t size) {
    static char packed[LZ4_COMPRESSBOUND(LZ4_BLOCK_BYTES)];
    size_t packed_size =
        LZ4_compress_default((const char *)plain, packed, (int)size, sizeof packed);
    bool raw = packed_size >= size;
    mc_put_bytes(out, "LZ4Block", 8);
    mc_put_number(out, raw ? 0x16 : 0x26, 1);
    mc_put_number(out, __builtin_bswap32(raw ? size : packed_size), 4);
    mc_put_number(out, __builtin_bswap32(size), 4);
    mc_put_number(out, size ? __builtin_bswap32(XXH32(plain, size, 0x9747b28c) & 0xFFFFFFF) : 0, 4);
    mc_put_bytes(out, raw ? (const void *)plain : packed, raw ? size : packed_size);
}

static void put_deflated(mc_buffer *out, bool gzip, mc_span plain) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    assert_true(mc_buffer_reserve(out, libdeflate_gzip_compress_bound(compressor, plain.size)));
    out->size = (gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress)(
        compressor, plain.bytes, plain.size, out->bytes, out->capacity);
    libdeflate_free_compressor(compressor);
}

mc_buffer compress_as(unsigned compression, mc_span plain) {
    mc_buffer out = {0};
    if (compression == ANVIL_LZ4) {
        for (size_t at = 0; at < plain.size; at += LZ4_BLOCK_BYTES)
            put_lz4_block(&out, plain.bytes + at,
                          plain.size - at < LZ4_BLOCK_BYTES ? plain.size - at : LZ4_BLOCK_BYTES);
        put_lz4_block(&out, plain.bytes, 0);
    } else if (compression == ANVIL_GZIP || compression == ANVIL_ZLIB) {
        put_deflated(&out, compression == ANVIL_GZIP, plain);
    } else {
        mc_put_bytes(&out, plain.bytes, plain.size);
    }
    return out;
}

// Like Paper, this does not fill the file's last sector.
void store_stream(const char *folder, int32_t x, int32_t z, unsigned compression, mc_span stream) {
    char path[PATH_MAX];
    if (compression & REGION_EXTERNAL) {
        assert_true(path_format(path, NULL, "%s/c.%d.%d.mcc", folder, x, z));
        write_file(path, stream.bytes, stream.size);
        stream.size = 0;
    }
    assert_true(path_format(path, NULL, "%s/r.%d.%d.mca", folder, x >> 5, z >> 5));
    struct stat facts;
    size_t first_sector = stat(path, &facts) == 0 ? ((size_t)facts.st_size + 4095) / 4096 : 2;
    size_t sectors = (stream.size + 5 + 4095) / 4096;
    mc_buffer stored = {0};
    mc_put_number(&stored, stream.size + 1, 4);
    mc_put_number(&stored, compression, 1);
    mc_put_bytes(&stored, stream.bytes, stream.size);
    write_at(path, 0, first_sector * 4096, stored.bytes, stored.size);
    mc_buffer_free(&stored);
    patch_file(path, 4 * ((z & 31) * 32 + (x & 31)),
               first_sector << 8 | (sectors < 255 ? sectors : 255), 4);
}

void store_bytes(const char *folder, int32_t x, int32_t z, unsigned compression, mc_span plain) {
    mc_buffer stream = compress_as(compression & ~REGION_EXTERNAL, plain);
    store_stream(folder, x, z, compression, mc_span_of(&stream));
    mc_buffer_free(&stream);
}

void store_chunk_as(const char *folder, const chunk_recipe *recipe, unsigned compression) {
    mc_buffer nbt = write_chunk(recipe);
    store_bytes(folder, recipe->x, recipe->z, compression, mc_span_of(&nbt));
    mc_buffer_free(&nbt);
}

void store_chunk(const char *folder, const chunk_recipe *recipe) {
    store_chunk_as(folder, recipe, ANVIL_ZLIB);
}

void enable_data_packs(const char *path, const char *const *packs) {
    mc_buffer out = {0};
    size_t count = 0;
    while (packs[count])
        count++;
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    mc_put_tag(&out, MC_NBT_COMPOUND, "Data");
    mc_put_tag(&out, MC_NBT_COMPOUND, "DataPacks");
    mc_put_list(&out, "Enabled", MC_NBT_STRING, count);
    for (size_t i = 0; i < count; i++)
        mc_put_text(&out, packs[i], strlen(packs[i]));
    mc_put_number(&out, MC_NBT_END, 3);
    write_file(path, out.bytes, out.size);
    mc_buffer_free(&out);
}
