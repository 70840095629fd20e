#include "pack/convert/level_dat.h"

#include "anvil/compressor.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/versions.h"
#include "minecraft/nbt/writer.h"

static bool is_gzip(mc_span file) {
    return file.size >= 2 && mc_load_be16(file.bytes) == 0x1F8B;
}

// `plain` and `data`, the compound that holds nearly all, last as long as the inflater and the
// file.
static bool parse(anvil_inflater *inflater, mc_span file, mc_span *plain, mc_nbt_value *data,
                  mc_error *why) {
    mc_nbt_value root;
    if (anvil_inflate(inflater, is_gzip(file) ? ANVIL_GZIP : ANVIL_UNCOMPRESSED, file,
                      ANVIL_MAX_CHUNK_BYTES, plain, why) != MC_OK ||
        !mc_nbt_parse(*plain, &root, why))
        return false;
    *data = mc_nbt_find(root, "Data");
    return true;
}

bool level_dat_version(mc_span file, int32_t *version, mc_error *why) {
    anvil_inflater inflater = {0};
    mc_span plain;
    mc_nbt_value data = {0};
    int64_t stated;
    const bool done = parse(&inflater, file, &plain, &data, why);
    if (mc_nbt_integer(mc_nbt_find(data, "DataVersion"), &stated))
        *version = (int32_t)stated;
    else // `version` names the format of the regions, and is older than data versions
        *version = mc_nbt_find(data, "version").type == MC_NBT_INT ? MC_VERSION_UNSTATED
                                                                   : LEVEL_DAT_NO_VERSION;
    anvil_inflater_free(&inflater);
    return done;
}

// From 26.1 the player has a file of its own, and level.dat only says who it is.
static void copy_without_player(mc_span plain, mc_nbt_value data, mc_buffer *out) {
    const uint8_t *copied = plain.bytes;
    mc_reader reader = mc_reader_over(data.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_skip(&reader, tag.type);
        if (mc_span_is(tag.name, "Player") || mc_span_is(tag.name, "singleplayer_uuid")) {
            mc_put_bytes(out, copied, (size_t)(tag.start - copied));
            copied = reader.at;
        }
    }
    mc_put_bytes(out, copied, (size_t)(plain.bytes + plain.size - copied));
}

bool level_dat_remove_player(mc_buffer *file, level_dat_player *player, mc_error *why) {
    anvil_inflater inflater = {0};
    anvil_compressor compressor = {0};
    mc_buffer rest = {0};
    mc_span plain, stream;
    mc_nbt_value data = {0};
    mc_error fault = {0};
    const mc_span stored = {file->bytes, file->size};
    const bool is_read = parse(&inflater, stored, &plain, &data, &fault);
    *player = !is_read && is_gzip(stored) ? LEVEL_DAT_DAMAGED : LEVEL_DAT_NO_PLAYER;
    if (data.type == MC_NBT_COMPOUND)
        copy_without_player(plain, data, &rest);
    bool done = !(fault.out_of_memory || rest.failed) || mc_fail(why, "out of memory");
    if (done && data.type == MC_NBT_COMPOUND && rest.size < plain.size) {
        *player = LEVEL_DAT_PLAYER_REMOVED;
        file->size = 0;
        done = anvil_compress(&compressor, ANVIL_GZIP, mc_span_of(&rest), &stream, why) &&
               (mc_put_bytes(file, stream.bytes, stream.size) || mc_fail(why, "out of memory"));
    }
    mc_buffer_free(&rest);
    anvil_compressor_free(&compressor);
    anvil_inflater_free(&inflater);
    return done;
}
