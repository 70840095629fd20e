#include "pack/convert/converter.h"

static bool make_room(mc_buffer *room, uint32_t size, mc_error *why) {
    if (!mc_buffer_reserve(room, size))
        return mc_fail(why, "out of memory");
    room->size = size;
    return true;
}

bool converter_open(chunk_converter *converter, const store_ref *store, mc_blocks *blocks,
                    mc_error *why) {
    *converter = (chunk_converter){.store = *store, .blocks = blocks};
    wick_store_info info = {.size = sizeof info};
    if (!CONVERTER_CALL(converter, why, store_info, &info))
        return false;
    converter->height = (mc_height){info.min_y / 16, info.height / 16};
    converter->has_sky = !(info.flags & WICK_WORLD_NO_SKY);
    if (info.min_y / 16 < MC_LOWEST_SECTION ||
        (info.min_y + (int64_t)info.height) / 16 > MC_HIGHEST_SECTION + 1)
        return mc_fail(why, "it is %u high from y %d, which region files cannot hold", info.height,
                       info.min_y);
    uint32_t size;
    return CONVERTER_CALL(converter, why, get_store_data, NULL, 0, &size) &&
           make_room(&converter->data, size, why) &&
           CONVERTER_CALL(converter, why, get_store_data, converter->data.bytes, size, &size) &&
           mc_dictionary_read(&converter->dictionary, blocks,
                              (mc_span){converter->data.bytes, size}, why);
}

void converter_close(chunk_converter *converter) {
    mc_dictionary_free(&converter->dictionary);
    mc_buffer_free(&converter->data);
    mc_buffer_free(&converter->payload);
    mc_buffer_free(&converter->expanded);
    mc_buffer_free(&converter->skeleton);
}

bool converter_read_chunk_data(chunk_converter *converter, int32_t x, int32_t z, mc_error *why) {
    uint32_t size;
    return CONVERTER_CALL(converter, why, get_chunk_data, x, z, NULL, 0, &size) &&
           make_room(&converter->data, size, why) &&
           CONVERTER_CALL(converter, why, get_chunk_data, x, z, converter->data.bytes, size, &size);
}

bool converter_read_payload(chunk_converter *converter, int32_t x, int32_t y, int32_t z,
                            mc_error *why) {
    uint32_t size;
    return CONVERTER_CALL(converter, why, get_payload, x, y, z, NULL, 0, &size) &&
           make_room(&converter->payload, size, why) &&
           CONVERTER_CALL(converter, why, get_payload, x, y, z, converter->payload.bytes, size,
                          &size);
}

bool converter_read_section(chunk_converter *converter, int32_t x, int32_t section_y, int32_t z,
                            bool biomes, mc_paletted *out, mc_error *why) {
    if (!(biomes ? CONVERTER_CALL(converter, why, get_biomes, x, section_y, z, out->cells)
                 : CONVERTER_CALL(converter, why, get_section, x, section_y, z, out->cells)))
        return false;
    mc_paletted_build(out, biomes ? WICK_SECTION_BIOMES : WICK_SECTION_CELLS);
    for (uint32_t i = 0; !biomes && i < out->count; i++)
        if (out->values[i] < WICK_FIRST_STAND_IN)
            out->values[i] = mc_blocks_current(converter->blocks, out->values[i]);
    return true;
}
