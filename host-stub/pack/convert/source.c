#include "pack/convert/source.h"

#include "minecraft/blocks/translation.h"
#include "minecraft/chunk/palette.h"

static bool read_section(void *context, int32_t y, bool biomes, mc_paletted *out, mc_error *why) {
    const stored_place *at = context;
    return converter_read_section(at->converter, at->x, y, at->z, biomes, out, why);
}

// The world's own entry comes first, as it has just the properties that its game knew.
static bool put_state(void *context, uint32_t state, int32_t data_version, mc_buffer *out,
                      mc_error *why) {
    const stored_place *at = context;
    const mc_dictionary *known = &at->converter->dictionary;
    mc_blocks *blocks = at->converter->blocks;
    char name[MC_MAX_NAME_BYTES];
    if (state >= mc_blocks_state_count(blocks))
        return mc_fail(why, "it has a block whose name the game cannot hold");
    mc_blocks_name_in_version(blocks, state, data_version, name);
    mc_nbt_value entry;
    uint32_t meant;
    const bool is_reused =
        mc_dictionary_at(known, mc_dictionary_first(known, state), &entry, &meant) &&
        mc_span_equals(mc_nbt_contents(mc_nbt_find(entry, mc_palette_entry_name_tag(data_version)),
                                       MC_NBT_STRING),
                       (mc_span){(const uint8_t *)name, strcspn(name, "[")}) &&
        mc_intern_entry(blocks, entry, data_version, &meant, &(mc_error){0}) &&
        mc_blocks_current(blocks, meant) == state;
    if (is_reused)
        mc_put_bytes(out, entry.payload.bytes, entry.payload.size);
    else
        mc_put_entry(out, name, data_version);
    return true;
}

static bool name_biome(void *context, uint32_t biome, int32_t data_version, mc_state_name *out,
                       mc_error *why) {
    const stored_place *at = context;
    const char *name = mc_blocks_biome_name(at->converter->blocks, biome);
    return name ? mc_translate_biome(mc_text_of(name), data_version, out, why)
                : mc_fail(why, "it has a biome whose name the game cannot hold");
}

static bool read_light(void *context, uint32_t kind, int32_t y, uint8_t *array, uint32_t *level,
                       mc_error *why) {
    const stored_place *at = context;
    return CONVERTER_CALL(at->converter, why, get_light, kind, at->x, y, at->z, array, level);
}

static bool list_payloads(void *context, int32_t y, wick_payload_fn take, void *taker,
                          mc_error *why) {
    const stored_place *at = context;
    return CONVERTER_CALL(at->converter, why, list_payloads, at->x, y, at->z, take, taker);
}

// It gives no heightmaps, as the table does not know what a mod's blocks are to them.
mc_chunk_source source_of(stored_place *place) {
    return (mc_chunk_source){.context = place,
                             .x = place->x,
                             .z = place->z,
                             .height = place->converter->height,
                             .air = MC_AIR,
                             .read_section = read_section,
                             .put_state = put_state,
                             .name_biome = name_biome,
                             .read_light = read_light,
                             .list_payloads = list_payloads};
}
