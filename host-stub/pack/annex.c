#include "pack/annex.h"

#include "support/bytes.h"
#include "support/file.h"

enum { KIND_AT, TIMESTAMP_AT, LENGTH_AT = TIMESTAMP_AT + 4, HEAD_BYTES = LENGTH_AT + 4 };

static const char *const folder_names[ANNEX_KINDS] = {"entities", "poi"};

bool annex_folder(const char *regions, annex_kind kind, char folder[PATH_MAX]) {
    const char *name = basename(regions);
    return strcmp(name, "region") == 0 &&
           path_format(folder, NULL, "%.*s%s", (int)(name - regions), regions, folder_names[kind]);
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

bool annexes_read(nbt_span all, annex found[ANNEX_KINDS], problem *why) {
    memset(found, 0, ANNEX_KINDS * sizeof *found);
    while (all.size > 0) {
        const uint8_t *head = all.bytes;
        if (all.size < HEAD_BYTES || load_be32(head + LENGTH_AT) > all.size - HEAD_BYTES)
            return problem_set(why, "its entities or points of interest are cut short");
        const nbt_span nbt = {head + HEAD_BYTES, load_be32(head + LENGTH_AT)};
        all = (nbt_span){nbt.bytes + nbt.size, all.size - HEAD_BYTES - nbt.size};
        const unsigned kind = head[KIND_AT];
        if (kind >= ANNEX_KINDS) // of a later version
            continue;
        if (found[kind].nbt.bytes)
            return problem_set(why, "it has its %s twice", folder_names[kind]);
        found[kind] = (annex){kind, load_be32(head + TIMESTAMP_AT), nbt};
    }
    return true;
}
