#include "pack/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <zstd.h>

#include "pack/file.h"
#include "support/file.h"

#define PIECE_BYTES ((size_t)1 << 20)

static const int zstd_levels[] = {
    [WICK_PACK_DEFAULT] = 3, [WICK_PACK_FAST] = 1, [WICK_PACK_SMALL] = 15};

static bool cannot(const spool *out, const char *action, mc_error *why) {
    return mc_fail(why, "%s: cannot %s: %s", out->path, action, strerror(errno));
}

bool spool_open(spool *out, const char *path, uint32_t level, mc_error *why) {
    *out = (spool){.path = path, .level = level, .zstd = ZSTD_createCCtx()};
    char name[PATH_MAX];
    if (!out->zstd || !mc_buffer_reserve(&out->piece, PIECE_BYTES))
        return mc_fail(why, "out of memory");
    ZSTD_CCtx_setParameter(out->zstd, ZSTD_c_compressionLevel, zstd_levels[level]);
    if (!path_format(name, why, "%s.XXXXXX", path))
        return false;
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0)
        return cannot(out, "create a file beside it", why);
    unlink(name);
    out->file = fdopen(descriptor, "w+");
    if (!out->file)
        close(descriptor);
    return out->file || mc_fail(why, "out of memory");
}

static wick_pack_member *members_of(const spool *out, size_t *count) {
    *count = out->members.size / sizeof(wick_pack_member);
    return (wick_pack_member *)out->members.bytes;
}

void spool_close(spool *out) {
    size_t count;
    const wick_pack_member *members = members_of(out, &count);
    for (size_t i = 0; i < count; i++)
        free((char *)members[i].name);
    if (out->file)
        fclose(out->file);
    ZSTD_freeCCtx(out->zstd);
    mc_buffer_free(&out->members);
    mc_buffer_free(&out->piece);
}

static bool append(spool *out, const void *bytes, size_t size, mc_error *why) {
    size_t count;
    wick_pack_member *members = members_of(out, &count);
    members[count - 1].length += size;
    out->size += size;
    return size == 0 || fwrite(bytes, size, 1, out->file) == 1 || cannot(out, "write", why);
}

static bool begin_member(spool *out, uint32_t kind, const char *prefix, const char *subject,
                         mc_error *why) {
    char *name;
    if (asprintf(&name, "%s%s", prefix, subject) < 0)
        return mc_fail(why, "out of memory");
    if (mc_put_bytes(&out->members, &(wick_pack_member){.name = name, .kind = kind},
                     sizeof(wick_pack_member)))
        return true;
    free(name);
    return mc_fail(why, "out of memory");
}

bool spool_add(spool *out, member_role role, const char *subject, mc_span bytes, mc_error *why) {
    return begin_member(out, WICK_MEMBER_DATA, member_prefixes[role], subject, why) &&
           append(out, bytes.bytes, bytes.size, why);
}

bool spool_add_copy(spool *out, const wick_pack_member *member, mc_error *why) {
    return begin_member(out, member->kind, "", member->name, why) &&
           append(out, member->bytes, member->length, why);
}

typedef struct store_writer {
    spool *out;
    bool failed;
    mc_error *why;
} store_writer;

static wick_status write_piece(void *context, const void *bytes, uint64_t length) {
    store_writer *writer = context;
    writer->failed = !append(writer->out, bytes, length, writer->why);
    return writer->failed ? WICK_SYSTEM : WICK_OK;
}

bool spool_add_store(spool *out, const char *name, const store_ref *store, mc_error *why) {
    store_writer writer = {.out = out, .why = why};
    wick_error error;
    return begin_member(out, WICK_MEMBER_DIMENSION, "", name, why) &&
           (store->api->pack(store->engine, store->handle, out->level, write_piece, &writer,
                             &error) == WICK_OK ||
            (!writer.failed && mc_fail(why, "%s: %s", name, error.message)));
}

bool spool_compress(spool *out, mc_span bytes, bool is_last, mc_error *why) {
    ZSTD_inBuffer in = {bytes.bytes, bytes.size, 0};
    for (;;) {
        ZSTD_outBuffer made = {out->piece.bytes, PIECE_BYTES, 0};
        const size_t left =
            ZSTD_compressStream2(out->zstd, &made, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(left))
            return mc_fail(why, "zstd failed: %s", ZSTD_getErrorName(left));
        if (!append(out, made.dst, made.pos, why))
            return false;
        if (is_last ? left == 0 : in.pos == in.size)
            return true;
    }
}

bool spool_add_file(spool *out, const char *world_path, const char *source, mc_error *why) {
    uint64_t size, offset = 0;
    const int file = file_open(source, &size, why);
    if (file < 0)
        return mc_error_prefix(why, "%s", source);
    mc_buffer piece = {0};
    bool done = spool_add(out, MEMBER_FILE, world_path, (mc_span){0}, why);
    do {
        const size_t step = size - offset < PIECE_BYTES ? (size_t)(size - offset) : PIECE_BYTES;
        done =
            done &&
            (file_read_at(file, offset, step, &piece, why) || mc_error_prefix(why, "%s", source)) &&
            spool_compress(out, (mc_span){piece.bytes, step}, offset + step == size, why);
        offset += step;
    } while (done && offset < size);
    mc_buffer_free(&piece);
    close(file);
    return done;
}

bool spool_finish(spool *out, const store_ref *module, uint64_t *size, mc_error *why) {
    if (fflush(out->file) != 0)
        return cannot(out, "write", why);
    uint8_t *bytes = mmap(NULL, out->size, PROT_READ, MAP_PRIVATE, fileno(out->file), 0);
    if (bytes == MAP_FAILED)
        return cannot(out, "map the file beside it", why);
    size_t count;
    wick_pack_member *members = members_of(out, &count);
    for (size_t i = 0, offset = 0; i < count; offset += members[i++].length)
        members[i].bytes = bytes + offset;
    const bool done = pack_file_join(module, members, count, out->path, size, why);
    munmap(bytes, out->size);
    return done;
}
