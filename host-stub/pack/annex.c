#include "pack/annex.h"

#include "support/bytes.h"
#include "support/file.h"

enum { KIND_AT, TIMESTAMP_AT, LENGTH_AT = TIMESTAMP_AT + 4, HEAD_BYTES = LENGTH_AT + 4 };

bool annex_folder(const char *regions, annex_kind kind, char folder[PATH_MAX]) {
    static const char *const names[ANNEX_KINDS] = {"entities", "poi"};
    const char *name = basename(regions);
    return strcmp(name, "region") == 0 &&
           path_format(folder, NULL, "%.*s%s", (int)(name - regions), regions, names[kind]);
}

bool annex_attach(bridge *way, int32_t x, int32_t z, const annex *added, problem *why) {
    uint8_t head[HEAD_BYTES] = {[KIND_AT] = (uint8_t)added->kind};
    store_be32(head + TIMESTAMP_AT, added->timestamp);
    store_be32(head + LENGTH_AT, (uint32_t)added->nbt.size);
    buffer *data = &way->data;
    if (!bridge_read_chunk_data(way, x, z, why))
        return false;
    if (!buffer_append(data, head, sizeof head) ||
        !buffer_append(data, added->nbt.bytes, added->nbt.size))
        return problem_set(why, "out of memory");
    return BRIDGE_CALL(way, why, set_chunk_data, x, z, data->bytes, (uint32_t)data->size);
}

bool annex_next(nbt_span *rest, annex *next) {
    const uint8_t *head = rest->bytes;
    if (rest->size < HEAD_BYTES || load_be32(head + LENGTH_AT) > rest->size - HEAD_BYTES)
        return false;
    const nbt_span nbt = {head + HEAD_BYTES, load_be32(head + LENGTH_AT)};
    *next = (annex){head[KIND_AT], load_be32(head + TIMESTAMP_AT), nbt};
    *rest = (nbt_span){nbt.bytes + nbt.size, rest->size - HEAD_BYTES - nbt.size};
    return true;
}
