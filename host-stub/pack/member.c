#include "pack/member.h"

#include <zstd.h>

#include "anvil/compression.h"
#include "anvil/dimension.h"
#include "anvil/region.h"
#include "minecraft/base/bytes.h"

enum { SLOT_AT = 0, TIMESTAMP_AT = 4, LENGTH_AT = 8 };

const char *const member_prefixes[MEMBER_FOREIGN] = {"",
                                                     "location:", "chunks:", "file:", "folder:"};

member_role member_role_of(const wick_pack_member *member, const char **subject) {
    member_role role = member->kind == WICK_MEMBER_DIMENSION ? MEMBER_DIMENSION
                       : member->kind == WICK_MEMBER_DATA    ? MEMBER_LOCATION
                                                             : MEMBER_FOREIGN;
    while (role < MEMBER_FOREIGN &&
           strncmp(member->name, member_prefixes[role], strlen(member_prefixes[role])) != 0)
        role++;
    if (subject)
        *subject = member->name + (role < MEMBER_FOREIGN ? strlen(member_prefixes[role]) : 0);
    return role;
}

bool member_is_called(const wick_pack_member *dimension, const char *name) {
    return !name || !*dimension->name || strcmp(dimension->name, name) == 0 ||
           anvil_name_matches(dimension->name, strcspn(dimension->name, MEMBER_COPY_MARK), name);
}

bool member_read(member_reader *reader, size_t size, mc_buffer *bytes, mc_error *why) {
    if ((!reader->zstd && !(reader->zstd = ZSTD_createDCtx())) || !mc_buffer_reserve(bytes, size))
        return mc_fail(why, "out of memory");
    ZSTD_inBuffer in = {reader->stored.bytes, reader->stored.size, 0};
    ZSTD_outBuffer out = {bytes->bytes, size, 0};
    while (out.pos < size && !reader->has_ended) {
        const size_t wanted = ZSTD_decompressStream(reader->zstd, &out, &in);
        reader->has_ended = wanted == 0 && in.pos == in.size;
        if (ZSTD_isError(wanted) || (wanted > 0 && in.pos == in.size && out.pos < size))
            return mc_fail(why, "its zstd stream is damaged or cut short");
    }
    reader->stored = (mc_span){reader->stored.bytes + in.pos, in.size - in.pos};
    bytes->size = out.pos;
    return true;
}

void member_reader_free(member_reader *reader) {
    ZSTD_freeDCtx(reader->zstd);
    reader->zstd = NULL;
}

void verbatim_chunk_head(const verbatim_chunk *chunk, uint8_t head[VERBATIM_HEAD_BYTES]) {
    mc_store_be32(head + SLOT_AT, chunk->slot);
    mc_store_be32(head + TIMESTAMP_AT, chunk->timestamp);
    mc_store_be32(head + LENGTH_AT, (uint32_t)chunk->nbt.size);
}

bool member_read_chunk(member_reader *reader, mc_buffer *storage, verbatim_chunk *chunk,
                       mc_error *why) {
    static const char damaged[] = "its list of chunks is damaged";
    *chunk = (verbatim_chunk){0};
    if (!member_read(reader, VERBATIM_HEAD_BYTES, storage, why))
        return false;
    if (storage->size < VERBATIM_HEAD_BYTES)
        return storage->size == 0 || mc_fail(why, damaged);
    chunk->slot = mc_load_be32(storage->bytes + SLOT_AT);
    chunk->timestamp = mc_load_be32(storage->bytes + TIMESTAMP_AT);
    const size_t length = mc_load_be32(storage->bytes + LENGTH_AT);
    if (chunk->slot >= REGION_CHUNKS || length > ANVIL_MAX_CHUNK_BYTES)
        return mc_fail(why, damaged);
    if (!member_read(reader, length, storage, why))
        return false;
    chunk->nbt = (mc_span){storage->bytes, storage->size};
    return storage->size == length || mc_fail(why, damaged);
}
