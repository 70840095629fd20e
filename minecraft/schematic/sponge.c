// Sponge schematics: palettes of names, and a varint for each cell.
//
// Where the specification leaves room, this follows WorldEdit. Before version 3, its `Offset` is
// the lowest corner in the world, entities have the world's coordinates, and the offset from the
// origin is in the metadata. In version 3, `Offset` is that offset and the metadata has the origin.

#include "minecraft/base/bytes.h"
#include "minecraft/schematic/formats.h"

static const char *const side_tags[3] = {"Width", "Height", "Length"};
static const char *const offset_tags[3] = {"WEOffsetX", "WEOffsetY", "WEOffsetZ"};

// Version 3 moved blocks, biomes and each entity's tags into compounds of their own.
static bool is_nested(const mc_schematic *schematic) {
    return schematic->format == WICK_SCHEMATIC_SPONGE_3;
}

static bool read_indices(mc_file_palette *palette, mc_span data, size_t count, uint32_t *cells,
                         mc_error *why) {
    const char *what = mc_plural_of(palette->kind);
    mc_reader reader = mc_reader_over(data);
    uint64_t last = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const uint64_t given = mc_read_varint(&reader);
        if (reader.fault)
            return mc_fail(why, "the data of its %s breaks off at cell %zu of %zu", what, i, count);
        if (given == last)
            cells[i] = cells[i - 1];
        else if (!mc_map_index(palette, last = given, &cells[i], why))
            return false;
    }
    return reader.at == reader.end ||
           mc_fail(why, "the data of its %s goes on past its %zu cells", what, count);
}

static bool read_cells(mc_schematic *schematic, uint32_t kind, mc_nbt_value names,
                       mc_nbt_value array, size_t count, uint32_t **cells, mc_error *why) {
    const mc_span data = mc_nbt_contents(array, MC_NBT_BYTE_ARRAY);
    if (data.size < count)
        return mc_fail(why, "the data of its %s has %zu bytes for %zu cells", mc_plural_of(kind),
                       data.size, count);
    mc_file_palette palette = mc_file_palette_for(schematic, kind);
    *cells = mc_schematic_cells(schematic, count, why);
    const bool read = *cells && mc_read_named_palette(&palette, names, why) &&
                      read_indices(&palette, data, count, *cells, why);
    mc_buffer_free(&palette.entries);
    return read;
}

// Some tools write version 3 without `Data`.
static mc_nbt_value tags_of(const mc_schematic *schematic, mc_nbt_value item) {
    const mc_nbt_value data = mc_nbt_find(item, "Data");
    return is_nested(schematic) && data.type == MC_NBT_COMPOUND ? data : item;
}

static bool read_blocks(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    const mc_nbt_value parent = is_nested(schematic) ? mc_nbt_find(root, "Blocks") : root;
    if (parent.type == MC_NBT_END)
        return true;
    mc_region region = {0};
    memcpy(region.size, schematic->size, sizeof region.size);
    const mc_nbt_value list = mc_nbt_find_either(parent, "BlockEntities", "TileEntities");
    mc_nbt_list items;
    if (!read_cells(schematic, WICK_NAME_STATE, mc_nbt_find(parent, "Palette"),
                    mc_nbt_find(parent, is_nested(schematic) ? "Data" : "BlockData"),
                    mc_volume(region.size), &region.cells, why) ||
        !mc_read_list(list, "list of block entities", &items, why))
        return false;
    for (mc_nbt_value item; mc_nbt_next_item(&items, &item);) {
        int64_t at[3];
        if (!mc_read_triple(mc_nbt_find(item, "Pos"), "a block entity's position", at, why) ||
            !mc_add_block_entity_in(schematic, &region, at, mc_nbt_find(item, "Id"),
                                    tags_of(schematic, item), why))
            return false;
    }
    return mc_schematic_add_region(schematic, region, why);
}

static bool read_biomes(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    const bool nested = is_nested(schematic);
    const mc_nbt_value parent = nested ? mc_nbt_find(root, "Biomes") : root;
    const mc_nbt_value data = mc_nbt_find(parent, nested ? "Data" : "BiomeData");
    schematic->has_flat_biomes = !nested;
    return (nested ? parent : data).type == MC_NBT_END ||
           read_cells(schematic, WICK_NAME_BIOME,
                      mc_nbt_find(parent, nested ? "Palette" : "BiomePalette"), data,
                      mc_volume(schematic->size) / (nested ? 1 : (size_t)schematic->size[1]),
                      &schematic->biomes, why);
}

static bool lies_within(const mc_schematic *schematic, const double at[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= at[axis] >= 0 && at[axis] <= schematic->size[axis];
    return within;
}

// In a file that is not WorldEdit's, an entity of version 2 may count from either place.
static bool read_entities(mc_schematic *schematic, mc_nbt_value root, bool is_worldedit,
                          mc_error *why) {
    mc_nbt_list items;
    if (!mc_read_list(mc_nbt_find(root, "Entities"), "list of entities", &items, why))
        return false;
    for (mc_nbt_value item; mc_nbt_next_item(&items, &item);) {
        double given[3], moved[3];
        if (!mc_read_entity_position(mc_nbt_find(item, "Pos"), given, why))
            return false;
        for (int axis = 0; axis < 3; axis++)
            moved[axis] = given[axis] - schematic->corner[axis];
        const bool is_absolute =
            !is_nested(schematic) &&
            (is_worldedit || (lies_within(schematic, moved) && !lies_within(schematic, given)));
        if (!mc_schematic_add_entity(schematic, is_absolute ? moved : given,
                                     mc_nbt_find(item, "Id"), tags_of(schematic, item), why))
            return false;
    }
    return true;
}

static bool read_size(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    int64_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        const mc_nbt_value side = mc_nbt_find(root, side_tags[axis]);
        if (!mc_nbt_integer(side, &size[axis]))
            return mc_fail(why, "it has no %s", side_tags[axis]);
        // The format's shorts are unsigned.
        size[axis] = side.type == MC_NBT_SHORT ? (uint16_t)size[axis] : size[axis];
    }
    return mc_schematic_set_size(schematic, size, why);
}

static bool read_place(mc_schematic *schematic, mc_nbt_value root, bool *is_worldedit,
                       mc_error *why) {
    const mc_nbt_value metadata = mc_nbt_find(root, "Metadata"),
                       stated = mc_nbt_find(root, "Offset");
    const mc_nbt_value origin = mc_nbt_find(mc_nbt_find(metadata, "WorldEdit"), "Origin");
    if (stated.type != MC_NBT_END && !mc_read_place(stated, "its offset", schematic->corner, why))
        return false;
    *is_worldedit = mc_nbt_find(metadata, offset_tags[0]).type != MC_NBT_END;
    // A file that was converted to version 3 may keep the old metadata, and the old meaning.
    if (is_nested(schematic) && (origin.type != MC_NBT_END || !*is_worldedit)) {
        int32_t from[3] = {0};
        if (origin.type != MC_NBT_END && !mc_read_place(origin, "its origin", from, why))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            schematic->offset[axis] = schematic->corner[axis];
            schematic->corner[axis] += from[axis];
        }
        return true;
    }
    for (int axis = 0; axis < 3; axis++) {
        int64_t offset;
        if (!mc_nbt_integer(mc_nbt_find(metadata, offset_tags[axis]), &offset))
            continue;
        if (!mc_is_in_a_world((double)offset))
            return mc_fail(why, "its origin lies outside any world");
        schematic->offset[axis] = (int32_t)offset;
    }
    return true;
}

bool mc_read_sponge(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    int64_t version;
    if (!mc_nbt_integer(mc_nbt_find(root, "Version"), &version))
        version = 1;
    if (version < WICK_SCHEMATIC_SPONGE_1 || version > WICK_SCHEMATIC_SPONGE_3)
        return mc_fail(why, "it is a Sponge schematic of version %lld, not 1 to 3",
                       (long long)version);
    schematic->format = (uint32_t)version;
    schematic->data_version = mc_read_data_version(root, "DataVersion");
    bool is_worldedit = false;
    return read_size(schematic, root, why) && read_place(schematic, root, &is_worldedit, why) &&
           read_blocks(schematic, root, why) && read_biomes(schematic, root, why) &&
           read_entities(schematic, root, is_worldedit, why);
}

// The tags for a palette's size, which version 3 lacks, for the palette, and for its data.
typedef struct cell_tags {
    const char *count, *palette, *data;
} cell_tags;

static void put_cells(mc_buffer *out, cell_tags tags, const mc_names *names, bool has_voids,
                      const uint32_t *cells, size_t count) {
    const uint32_t void_index = mc_names_count(names);
    if (tags.count)
        mc_put_integer(out, MC_NBT_INT, tags.count, void_index + has_voids);
    mc_put_tag(out, MC_NBT_COMPOUND, tags.palette);
    for (uint32_t i = 0; i < void_index + has_voids; i++)
        mc_put_integer(out, MC_NBT_INT,
                       i < void_index ? mc_names_at(names, i)->name : MC_STRUCTURE_VOID, i);
    mc_put_end(out);
    mc_put_array(out, MC_NBT_BYTE_ARRAY, tags.data, 0);
    const size_t start = out->size;
    for (size_t i = 0; i < count && !out->failed; i++)
        mc_put_varint(out, cells[i] == MC_VOID ? void_index : cells[i]);
    if (!out->failed)
        mc_store_be32(out->bytes + start - sizeof(uint32_t), (uint32_t)(out->size - start));
}

static void put_block_entities(const mc_schematic *schematic, mc_buffer *out) {
    size_t count;
    const mc_placed_nbt *all = mc_placed_items(&schematic->block_entities, &count);
    mc_put_list(out, "BlockEntities", MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        const mc_nbt_value nbt = mc_nbt_of(schematic, &all[i]);
        int32_t cell[3];
        mc_cell_of_placed(&all[i], cell);
        mc_put_triple(out, MC_NBT_INT_ARRAY, "Pos", cell);
        mc_put_value(out, "Id", mc_nbt_find(nbt, "id"));
        if (is_nested(schematic))
            mc_put_value(out, "Data", nbt);
        else
            mc_put_members(out, nbt, "id");
        mc_put_end(out);
    }
}

static void put_entities(const mc_schematic *schematic, mc_buffer *out) {
    size_t count;
    const mc_placed_nbt *all = mc_placed_items(&schematic->entities, &count);
    mc_put_list(out, "Entities", MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        const mc_nbt_value nbt = mc_nbt_of(schematic, &all[i]);
        double in_world[3];
        for (int axis = 0; axis < 3; axis++)
            in_world[axis] = all[i].at[axis] + schematic->corner[axis];
        mc_put_value(out, "Id", mc_nbt_find(nbt, "id"));
        if (is_nested(schematic)) {
            mc_put_reals(out, MC_NBT_DOUBLE, "Pos", all[i].at, 3);
            mc_put_tag(out, MC_NBT_COMPOUND, "Data");
        }
        mc_put_entity(out, nbt, in_world);
        if (is_nested(schematic))
            mc_put_end(out);
        mc_put_end(out);
    }
}

static void put_head(const mc_schematic *schematic, const char *name, mc_buffer *out) {
    int32_t origin[3];
    mc_put_integer(out, MC_NBT_INT, "Version", schematic->format);
    mc_put_integer(out, MC_NBT_INT, "DataVersion", schematic->data_version);
    for (int axis = 0; axis < 3; axis++) {
        mc_put_integer(out, MC_NBT_SHORT, side_tags[axis], schematic->size[axis]);
        origin[axis] = schematic->corner[axis] - schematic->offset[axis];
    }
    mc_put_triple(out, MC_NBT_INT_ARRAY, "Offset",
                  is_nested(schematic) ? schematic->offset : schematic->corner);
    mc_put_tag(out, MC_NBT_COMPOUND, "Metadata");
    mc_put_string(out, "Name", name);
    if (is_nested(schematic)) {
        mc_put_tag(out, MC_NBT_COMPOUND, "WorldEdit");
        mc_put_triple(out, MC_NBT_INT_ARRAY, "Origin", origin);
        mc_put_end(out);
    } else {
        for (int axis = 0; axis < 3; axis++)
            mc_put_integer(out, MC_NBT_INT, offset_tags[axis], schematic->offset[axis]);
    }
    mc_put_end(out);
}

// Version 2 has one biome for each column. It gets the highest, which is not a cave's.
void mc_write_sponge(const mc_schematic *schematic, const char *name, mc_buffer *out) {
    static const cell_tags nested_tags = {NULL, "Palette", "Data"},
                           block_tags = {"PaletteMax", "Palette", "BlockData"},
                           biome_tags = {"BiomePaletteMax", "BiomePalette", "BiomeData"};
    const bool nested = is_nested(schematic);
    const size_t count = mc_volume(schematic->size);
    const size_t biome_count = nested ? count : count / (size_t)schematic->size[1];
    if (nested)
        mc_put_tag(out, MC_NBT_COMPOUND, "Schematic");
    put_head(schematic, name, out);
    put_entities(schematic, out);
    if (nested)
        mc_put_tag(out, MC_NBT_COMPOUND, "Blocks");
    put_cells(out, nested ? nested_tags : block_tags, &schematic->palettes[WICK_NAME_STATE],
              mc_has_voids(schematic), mc_only_cells(schematic), count);
    put_block_entities(schematic, out);
    if (nested)
        mc_put_end(out);
    if (schematic->biomes) {
        if (nested)
            mc_put_tag(out, MC_NBT_COMPOUND, "Biomes");
        put_cells(out, nested ? nested_tags : biome_tags, &schematic->palettes[WICK_NAME_BIOME],
                  false, schematic->biomes + count - biome_count, biome_count);
        if (nested)
            mc_put_end(out);
    }
    if (nested)
        mc_put_end(out);
}
