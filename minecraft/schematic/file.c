// Chooses among the formats.

#include "minecraft/schematic/formats.h"

static bool has(mc_nbt_value root, const char *name) {
    return mc_nbt_find(root, name).type != MC_NBT_END;
}

bool mc_schematic_read(mc_schematic *schematic, mc_span nbt, mc_error *why) {
    mc_nbt_value root;
    if (!mc_nbt_parse(nbt, &root, why))
        return false;
    if (mc_nbt_find(root, "Schematic").type == MC_NBT_COMPOUND)
        root = mc_nbt_find(root, "Schematic");
    if (mc_nbt_find(root, "Blocks").type == MC_NBT_BYTE_ARRAY)
        return mc_fail(why, "it is an MCEdit schematic, with the numeric ids of before 1.13");
    if (has(root, "Width"))
        return mc_read_sponge(schematic, root, why);
    if (has(root, "Regions"))
        return mc_read_litematica(schematic, root, why);
    if (has(root, "size"))
        return mc_read_structure(schematic, root, why);
    return mc_fail(why, "it is neither a Sponge schematic nor a structure or Litematica file");
}

static uint32_t losses_of(const mc_schematic *schematic) {
    const int32_t *size = schematic->size, *offset = schematic->offset;
    const size_t layer = (size_t)size[0] * (size_t)size[2];
    const uint32_t *biomes = schematic->biomes;
    switch (schematic->format) {
    case WICK_SCHEMATIC_SPONGE_3:
        return 0;
    case WICK_SCHEMATIC_SPONGE_2:
        return biomes && memcmp(biomes, biomes + layer,
                                (mc_volume(size) - layer) * sizeof *biomes) != 0
                   ? WICK_LOST_BIOME_LAYERS
                   : 0;
    default:
        return (biomes ? WICK_LOST_BIOMES : 0) | (schematic->format == WICK_SCHEMATIC_STRUCTURE &&
                                                          (offset[0] || offset[1] || offset[2])
                                                      ? WICK_LOST_OFFSET
                                                      : 0);
    }
}

bool mc_schematic_write(const mc_schematic *schematic, const char *name, mc_buffer *out,
                        uint32_t *losses, mc_error *why) {
    const int32_t *size = schematic->size;
    const bool is_sponge = schematic->format <= WICK_SCHEMATIC_SPONGE_3;
    if (is_sponge && (size[0] | size[1] | size[2]) > UINT16_MAX)
        return mc_fail(why, "its size is %d by %d by %d; a Sponge schematic's limit is %d a side",
                       size[0], size[1], size[2], UINT16_MAX);
    mc_put_tag(out, MC_NBT_COMPOUND,
               schematic->format == WICK_SCHEMATIC_SPONGE_2 ? "Schematic" : "");
    if (is_sponge)
        mc_write_sponge(schematic, name, out);
    else if (schematic->format == WICK_SCHEMATIC_STRUCTURE)
        mc_write_structure(schematic, out);
    else
        mc_write_litematica(schematic, name, out);
    mc_put_end(out);
    *losses = losses_of(schematic);
    return out->size <= WICK_MAX_SCHEMATIC_BYTES ||
           mc_fail(why, "in this format it outgrows the limit of %u bytes",
                   WICK_MAX_SCHEMATIC_BYTES);
}
