#include "pack/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pack/member.h"
#include "support/file.h"
#include "support/replacement.h"

#define PACK_MAGIC "WICKPACK"

typedef struct pack_writer {
    replacement file;
    uint64_t size;
    bool failed;
    wick_error error; // the module's
    mc_error *why;
} pack_writer;

static wick_status write_piece(void *context, const void *bytes, uint64_t length) {
    pack_writer *out = context;
    out->failed = !replacement_write(&out->file, out->size, bytes, length, out->why);
    out->size += length;
    return out->failed ? WICK_SYSTEM : WICK_OK;
}

bool pack_file_may_write(const char *path, mc_error *why) {
    struct stat found;
    if (path_is_folder(path))
        return mc_fail(why, "%s is a folder, and a pack is one file", path);
    return stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size == 0 ||
           pack_file_is(path) ||
           mc_fail(why, "%s exists and is not a pack, so it is not replaced", path);
}

static bool begin_writing(pack_writer *out, const char *path) {
    if (!pack_file_may_write(path, out->why))
        return false;
    if (replacement_begin(&out->file, path, NULL, METADATA_OF_ORIGINAL, out->why))
        return true;
    replacement_end(&out->file);
    return false;
}

// `status` is that of the module's call that wrote the pieces.
static bool end_writing(pack_writer *out, wick_status status, uint64_t *size) {
    const bool done =
        status == WICK_OK
            ? replacement_commit(&out->file, out->size, out->why)
            : !out->failed && mc_fail(out->why, "%s: %s", out->file.path, out->error.message);
    replacement_end(&out->file);
    if (size)
        *size = out->size;
    return done;
}

bool pack_file_write(const store_ref *from, uint32_t level, const char *path, uint64_t *size,
                     mc_error *why) {
    pack_writer out = {.why = why};
    if (!begin_writing(&out, path))
        return false;
    const wick_status status =
        from->api->pack(from->engine, from->handle, level, write_piece, &out, &out.error);
    return end_writing(&out, status, size);
}

bool pack_file_join(const store_ref *module, const wick_pack_member *members, size_t count,
                    const char *path, uint64_t *size, mc_error *why) {
    pack_writer out = {.why = why};
    if (!module->api->join_members)
        return mc_fail(why, "the module is too old to pack a whole world, which needs ABI 1.1");
    if (!begin_writing(&out, path))
        return false;
    const wick_status status = module->api->join_members(
        module->engine, members, (uint32_t)count, sizeof *members, write_piece, &out, &out.error);
    return end_writing(&out, status, size);
}

static bool map_bytes(pack_file *pack, mc_error *why) {
    uint64_t size;
    const int file = file_open(pack->path, &size, why);
    if (file < 0)
        return false;
    void *bytes = MAP_FAILED;
    if (size < strlen(PACK_MAGIC))
        mc_fail(why, "it is too short to be a pack");
    else if (!file_starts_with(pack->path, PACK_MAGIC))
        mc_fail(why, "it is not a pack: it does not start with " PACK_MAGIC);
    else if ((bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0)) == MAP_FAILED)
        path_fail("cannot map it", why);
    close(file);
    pack->bytes = bytes == MAP_FAILED ? NULL : bytes;
    pack->size = size;
    return pack->bytes != NULL;
}

// The first call counts them. To a module of ABI 1.0 every pack is that of a single store.
static bool list_members(pack_file *pack, const store_ref *module, mc_error *why) {
    if (!module->api->list_members) {
        if (pack->members)
            *pack->members =
                (wick_pack_member){.name = "", .bytes = pack->bytes, .length = pack->size};
        pack->member_count = 1;
        return true;
    }
    wick_error error;
    return store_ok(module->api->list_members(module->engine, pack->bytes, pack->size,
                                              pack->members, pack->member_count,
                                              sizeof *pack->members, &pack->member_count, &error),
                    &error, why);
}

bool pack_file_map(pack_file *pack, const store_ref *module, const char *path, mc_error *why) {
    *pack = (pack_file){.path = path};
    if (!map_bytes(pack, why) || !list_members(pack, module, why))
        return mc_error_prefix(why, "%s", path);
    pack->members = calloc(pack->member_count, sizeof *pack->members);
    return pack->members ? list_members(pack, module, why) : mc_fail(why, "out of memory");
}

void pack_file_close(pack_file *pack) {
    if (pack->bytes)
        munmap(pack->bytes, pack->size);
    free(pack->members);
    *pack = (pack_file){0};
}

bool pack_file_check(const pack_file *pack, const store_ref *module, wick_pack_info *info,
                     mc_error *why) {
    wick_error error;
    *info = (wick_pack_info){.size = sizeof *info};
    return module->api->pack_info(module->engine, pack->bytes, pack->size, info, &error) ==
               WICK_OK ||
           mc_fail(why, "%s: %s", pack->path, error.message);
}

const wick_pack_member *pack_file_find(const pack_file *pack, const char *name, mc_error *why) {
    mc_error others = {0};
    for (const wick_pack_member *member = pack->members;
         member < pack->members + pack->member_count; member++) {
        if (member->kind != WICK_MEMBER_DIMENSION)
            continue;
        if (member_is_called(member, name))
            return member;
        const mc_error before = others;
        mc_fail(&others, "%s%s%s", before.message, *before.message ? ", " : "", member->name);
    }
    mc_fail(why, "%s: has no dimension '%s', only %s", pack->path, name, others.message);
    return NULL;
}

bool pack_file_unpack(const pack_file *pack, const wick_pack_member *dimension, store_ref *into,
                      mc_error *why) {
    wick_error error;
    return into->api->unpack(into->engine, dimension->bytes, dimension->length, NULL, &into->handle,
                             &error) == WICK_OK ||
           mc_fail(why, "%s: %s%s%s", pack->path, dimension->name, *dimension->name ? ": " : "",
                   error.message);
}

bool pack_file_open(store_ref *into, const char *path, mc_error *why) {
    pack_file pack;
    const wick_pack_member *found =
        pack_file_map(&pack, into, path, why) ? pack_file_find(&pack, NULL, why) : NULL;
    const bool done = found && pack_file_unpack(&pack, found, into, why);
    pack_file_close(&pack);
    return done;
}

bool file_has_format(const char *path, const char *extension, const char *magic) {
    return strcmp(path_extension(path), extension) == 0 ? !path_is_folder(path)
                                                        : file_starts_with(path, magic);
}

bool pack_file_is(const char *path) {
    return file_has_format(path, ".wickworld", PACK_MAGIC);
}
