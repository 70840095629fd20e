// Sponge schematics: palettes of names, and a varint for each cell.

#include "minecraft/schematic/common_fields.h"

#define NEWEST_VERSION 3
#define MAX_PALETTE_INDEX 0xFFFFF

// The blocks or the biomes of a schematic.
typedef struct paletted_container {
    const char *what;
    bool is_biomes;
    mc_nbt_value palette, data;
    int32_t layers;
    int32_t data_version;
    mc_blocks *blocks;
} paletted_container;

// The state or biome at an index, plus one; or 0 if the palette lacks the index.
static uint32_t palette_get(const mc_buffer *numbers, uint64_t index) {
    return index < numbers->size / sizeof(uint32_t) ? ((const uint32_t *)numbers->bytes)[index] : 0;
}

static bool palette_set(mc_buffer *numbers, size_t index, uint32_t number) {
    while (numbers->size <= index * sizeof number)
        if (!mc_put_bytes(numbers, &(uint32_t){0}, sizeof number))
            return false;
    ((uint32_t *)numbers->bytes)[index] = number + 1;
    return true;
}

static bool read_palette(const paletted_container *source, mc_buffer *numbers, mc_error *why) {
    if (source->palette.type != MC_NBT_COMPOUND)
        return mc_fail(why, "its %s have no palette", source->what);
    mc_reader reader = mc_reader_over(source->palette.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        int64_t index;
        if (!mc_nbt_integer(mc_nbt_read(&reader, tag.type), &index) || index < 0 ||
            index > MAX_PALETTE_INDEX)
            return mc_fail(why, "the palette of its %s has an index that is not 0 to %d",
                           source->what, MAX_PALETTE_INDEX);
        if (palette_get(numbers, (uint64_t)index))
            return mc_fail(why, "the palette of its %s has the index %d twice", source->what,
                           (int)index);
        const mc_text name = {(const char *)tag.name.bytes, tag.name.size};
        uint32_t number;
        if (!(source->is_biomes ? mc_blocks_intern_biome(source->blocks, name, &number, why)
                                : mc_blocks_intern_text(source->blocks, name, source->data_version,
                                                        &number, why)))
            return false;
        if (!source->is_biomes)
            number = mc_blocks_current(source->blocks, number);
        if (!palette_set(numbers, (size_t)index, number))
            return mc_fail_memory(why, "no memory for a palette");
    }
    return true;
}

static bool read_indices(const char *what, mc_span data, const mc_buffer *numbers, size_t count,
                         uint32_t *cells, mc_error *why) {
    mc_reader reader = mc_reader_over(data);
    for (size_t i = 0; i < count; i++) {
        const uint64_t index = mc_read_varint(&reader);
        if (reader.fault)
            return mc_fail(why, "the data of its %s breaks off at cell %zu of %zu", what, i, count);
        cells[i] = palette_get(numbers, index);
        if (!cells[i])
            return mc_fail(why, "its %s use the index %llu, which their palette lacks", what,
                           (unsigned long long)index);
    }
    return reader.at == reader.end ||
           mc_fail(why, "the data of its %s goes on past its %zu cells", what, count);
}

static bool read_paletted(const paletted_container *source, const mc_schematic *parsed,
                          uint32_t **cells, mc_error *why) {
    const mc_span data = mc_nbt_contents(source->data, MC_NBT_BYTE_ARRAY);
    const size_t count = mc_schematic_index(parsed, 0, source->layers, 0);
    if (!data.bytes || data.size < count)
        return mc_fail(why, "the data of its %s has %zu bytes for %zu cells", source->what,
                       data.size, count);
    mc_buffer numbers = {.allocator = mc_blocks_allocator(source->blocks)};
    *cells = mc_alloc_zeroed(numbers.allocator, count * sizeof **cells);
    if (!*cells)
        return mc_fail_memory(why, "no memory for its cells");
    const bool read = read_palette(source, &numbers, why) &&
                      read_indices(source->what, data, &numbers, count, *cells, why);
    mc_buffer_free(&numbers);
    return read;
}

static bool read_entities(mc_nbt_value list, bool nested, mc_schematic *parsed, mc_error *why) {
    mc_nbt_list entities = mc_nbt_items(list);
    if (list.type != MC_NBT_LIST && list.type != MC_NBT_END)
        return mc_fail(why, "its list of block entities is not a list");
    for (mc_nbt_value entity; mc_nbt_next_item(&entities, &entity);) {
        int64_t given[3];
        int32_t at[3];
        if (!mc_read_triple(mc_nbt_find(entity, "Pos"), "a block entity's position", given, why))
            return false;
        // Some tools leave entities outside the blocks, and some write version 3 without `Data`.
        const mc_nbt_value data = mc_nbt_find(entity, "Data");
        if (mc_schematic_holds(parsed, given, at) &&
            !mc_schematic_add_entity(parsed, at, mc_nbt_find(entity, "Id"),
                                     nested && data.type == MC_NBT_COMPOUND ? data : entity, why))
            return false;
    }
    return true;
}

static bool read_size(mc_nbt_value root, mc_schematic *parsed, mc_error *why) {
    static const char *const names[3] = {"Width", "Height", "Length"};
    int64_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        const mc_nbt_value side = mc_nbt_find(root, names[axis]);
        if (!mc_nbt_integer(side, &size[axis]))
            return mc_fail(why, "it has no %s", names[axis]);
        // The format's shorts are unsigned.
        size[axis] = side.type == MC_NBT_SHORT ? (uint16_t)size[axis] : size[axis];
    }
    return mc_schematic_set_size(parsed, size, why);
}

// Version 3 moved the blocks and the biomes into compounds of their own, and both may be absent.
static bool read_blocks(mc_nbt_value root, bool nested, paletted_container source,
                        mc_schematic *parsed, mc_error *why) {
    const mc_nbt_value parent = nested ? mc_nbt_find(root, "Blocks") : root;
    if (parent.type == MC_NBT_END)
        return true;
    source.what = "blocks";
    source.layers = parsed->height;
    source.palette = mc_nbt_find(parent, "Palette");
    source.data = mc_nbt_find(parent, nested ? "Data" : "BlockData");
    const mc_nbt_value entities = mc_nbt_find(parent, "BlockEntities");
    return read_paletted(&source, parsed, &parsed->states, why) &&
           read_entities(entities.type == MC_NBT_END ? mc_nbt_find(parent, "TileEntities")
                                                     : entities,
                         nested, parsed, why);
}

static bool read_biomes(mc_nbt_value root, bool nested, paletted_container source,
                        mc_schematic *parsed, mc_error *why) {
    const mc_nbt_value parent = nested ? mc_nbt_find(root, "Biomes") : root;
    source.what = "biomes";
    source.is_biomes = true;
    source.layers = nested ? parsed->height : 1;
    source.palette = mc_nbt_find(parent, nested ? "Palette" : "BiomePalette");
    source.data = mc_nbt_find(parent, nested ? "Data" : "BiomeData");
    parsed->flat_biomes = !nested;
    return (nested ? parent : source.data).type == MC_NBT_END ||
           read_paletted(&source, parsed, &parsed->biomes, why);
}

bool mc_read_sponge(mc_nbt_value root, mc_blocks *blocks, mc_schematic *parsed, mc_error *why) {
    int64_t version;
    if (!mc_nbt_integer(mc_nbt_find(root, "Version"), &version))
        version = 1;
    if (version < 1 || version > NEWEST_VERSION)
        return mc_fail(why, "it is a Sponge schematic of version %lld, not 1 to %d",
                       (long long)version, NEWEST_VERSION);
    const paletted_container source = {.data_version = mc_schematic_version(root),
                                       .blocks = blocks};
    return read_size(root, parsed, why) && read_blocks(root, version >= 3, source, parsed, why) &&
           read_biomes(root, version >= 3, source, parsed, why);
}
