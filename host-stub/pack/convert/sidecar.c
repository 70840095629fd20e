#include "pack/convert/sidecar.h"

#include "minecraft/base/bytes.h"

enum { KIND_AT, TIMESTAMP_AT, LENGTH_AT = TIMESTAMP_AT + 4, HEAD_BYTES = LENGTH_AT + 4 };

const char *const chunk_folder_names[CHUNK_FOLDERS] = {"entities", "poi", "region"};

bool sidecar_attach(chunk_converter *converter, int32_t x, int32_t z, const sidecar *added,
                    mc_error *why) {
    uint8_t head[HEAD_BYTES] = {[KIND_AT] = (uint8_t)added->kind};
    mc_store_be32(head + TIMESTAMP_AT, added->timestamp);
    mc_store_be32(head + LENGTH_AT, (uint32_t)added->nbt.size);
    mc_buffer *data = &converter->data;
    if (!converter_read_chunk_data(converter, x, z, why))
        return false;
    if (!mc_put_bytes(data, head, sizeof head) ||
        !mc_put_bytes(data, added->nbt.bytes, added->nbt.size))
        return mc_fail(why, "out of memory");
    return CONVERTER_CALL(converter, why, set_chunk_data, x, z, data->bytes, (uint32_t)data->size);
}

bool sidecars_read(mc_span all, sidecar found[SIDECAR_KINDS], mc_error *why) {
    memset(found, 0, SIDECAR_KINDS * sizeof *found);
    while (all.size > 0) {
        const uint8_t *head = all.bytes;
        if (all.size < HEAD_BYTES || mc_load_be32(head + LENGTH_AT) > all.size - HEAD_BYTES)
            return mc_fail(why, "its entities or points of interest are cut short");
        const mc_span nbt = {head + HEAD_BYTES, mc_load_be32(head + LENGTH_AT)};
        all = (mc_span){nbt.bytes + nbt.size, all.size - HEAD_BYTES - nbt.size};
        const unsigned kind = head[KIND_AT];
        if (kind >= SIDECAR_KINDS) // of a later version
            continue;
        if (found[kind].nbt.bytes)
            return mc_fail(why, "it has its %s twice", chunk_folder_names[kind]);
        found[kind] = (sidecar){kind, mc_load_be32(head + TIMESTAMP_AT), nbt};
    }
    return true;
}
