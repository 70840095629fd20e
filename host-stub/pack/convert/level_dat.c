#include "pack/convert/level_dat.h"

#include "anvil/compressor.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/versions.h"
#include "minecraft/nbt/writer.h"

// `plain` and `data`, the compound that holds nearly all, last as long as the inflater and the
// file.
static bool parse(anvil_inflater *inflater, nbt_span file, nbt_span *plain, nbt_value *data,
                  problem *why) {
    const bool is_gzip = file.size >= 2 && load_be16(file.bytes) == 0x1F8B;
    nbt_value root;
    if (anvil_inflate(inflater, is_gzip ? ANVIL_GZIP : ANVIL_UNCOMPRESSED, file,
                      ANVIL_MAX_CHUNK_BYTES, plain, why) != ANVIL_OK ||
        !nbt_parse(*plain, &root, why))
        return false;
    *data = nbt_find(root, "Data");
    return true;
}

bool level_dat_version(nbt_span file, int32_t *version, problem *why) {
    anvil_inflater inflater = {0};
    nbt_span plain;
    nbt_value data = {0};
    int64_t stated;
    const bool done = parse(&inflater, file, &plain, &data, why);
    if (nbt_integer(nbt_find(data, "DataVersion"), &stated))
        *version = (int32_t)stated;
    else // `version` names the format of the regions, and is older than data versions
        *version =
            nbt_find(data, "version").type == NBT_INT ? VERSION_UNSTATED : LEVEL_DAT_NO_VERSION;
    anvil_inflater_free(&inflater);
    return done;
}

// From 26.1 the player has a file of its own, and level.dat only says who it is.
static void copy_without_player(nbt_span plain, nbt_value data, buffer *out) {
    const uint8_t *copied = plain.bytes;
    nbt_reader reader = nbt_reader_over(data.payload);
    for (nbt_tag tag; nbt_next(&reader, &tag);) {
        nbt_skip(&reader, tag.type);
        if (nbt_span_is(tag.name, "Player") || nbt_span_is(tag.name, "singleplayer_uuid")) {
            buffer_append(out, copied, (size_t)(tag.start - copied));
            copied = reader.at;
        }
    }
    buffer_append(out, copied, (size_t)(plain.bytes + plain.size - copied));
}

bool level_dat_remove_player(buffer *file, bool *had_player, problem *why) {
    anvil_inflater inflater = {0};
    anvil_compressor compressor = {0};
    buffer rest = {0};
    nbt_span plain, stream;
    nbt_value data;
    bool done = parse(&inflater, (nbt_span){file->bytes, file->size}, &plain, &data, why);
    *had_player = false;
    if (done && data.type == NBT_COMPOUND) {
        copy_without_player(plain, data, &rest);
        *had_player = rest.size < plain.size;
        done = !rest.failed || problem_set(why, "out of memory");
    }
    if (done && *had_player) {
        file->size = 0;
        done =
            anvil_compress(&compressor, ANVIL_GZIP, nbt_written(&rest), &stream, why) &&
            (buffer_append(file, stream.bytes, stream.size) || problem_set(why, "out of memory"));
    }
    buffer_free(&rest);
    anvil_compressor_free(&compressor);
    anvil_inflater_free(&inflater);
    return done;
}
