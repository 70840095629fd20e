// The game's structure files: a palette of states, and a list of the blocks that are there.

#include "minecraft/chunk/palette.h"
#include "minecraft/schematic/formats.h"

// Of several palettes, such as a shipwreck's kinds of wood, the first is used.
static mc_nbt_value palette_of(mc_nbt_value root) {
    mc_nbt_value list = mc_nbt_find(root, "palette");
    mc_nbt_list lists = mc_nbt_items(mc_nbt_find(root, "palettes"));
    if (list.type == MC_NBT_END)
        mc_nbt_next_item(&lists, &list);
    return list;
}

static bool read_block(mc_file_palette *palette, mc_nbt_value block, mc_error *why) {
    mc_schematic *schematic = palette->schematic;
    const int32_t *size = schematic->size;
    int32_t at[3];
    int64_t given;
    uint32_t index;
    if (!mc_read_place(mc_nbt_find(block, "pos"), "a block's position", at, why))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 0 || at[axis] >= size[axis])
            return mc_fail(why, "the block at %d %d %d lies outside its %d by %d by %d", at[0],
                           at[1], at[2], size[0], size[1], size[2]);
    if (!mc_nbt_integer(mc_nbt_find(block, "state"), &given))
        return mc_fail(why, "the block at %d %d %d has no state", at[0], at[1], at[2]);
    if (!mc_map_index(palette, (uint64_t)given, &index, why))
        return false;
    if (index != MC_VOID &&
        !mc_put_bytes(&schematic->listed, &(wick_cell){at[0], at[1], at[2], index},
                      sizeof(wick_cell)))
        return mc_fail_memory(why, "no memory for its blocks");
    const mc_nbt_value nbt = mc_nbt_find(block, "nbt");
    return nbt.type != MC_NBT_COMPOUND ||
           mc_schematic_add_block_entity(schematic, at, index, (mc_nbt_value){0}, nbt, why);
}

static bool read_blocks(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    const mc_nbt_value list = mc_nbt_find(root, "blocks");
    if (list.type == MC_NBT_END)
        return mc_fail(why, "it has no list of blocks");
    mc_file_palette palette = mc_file_palette_for(schematic, WICK_NAME_STATE);
    mc_nbt_list blocks;
    bool done = mc_read_listed_palette(&palette, palette_of(root), why) &&
                mc_read_list(list, "list of blocks", &blocks, why);
    for (mc_nbt_value block; done && mc_nbt_next_item(&blocks, &block);)
        done = read_block(&palette, block, why);
    mc_buffer_free(&palette.entries);
    return done && mc_schematic_add_region(schematic, (mc_region){0}, why);
}

bool mc_read_structure(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    schematic->format = WICK_SCHEMATIC_STRUCTURE;
    schematic->data_version = mc_read_data_version(root, "DataVersion");
    int64_t size[3];
    mc_nbt_list entities;
    bool done = mc_read_triple(mc_nbt_find(root, "size"), "its size", size, why) &&
                mc_schematic_set_size(schematic, size, why) && read_blocks(schematic, root, why) &&
                mc_read_list(mc_nbt_find(root, "entities"), "list of entities", &entities, why);
    for (mc_nbt_value item; done && mc_nbt_next_item(&entities, &item);) {
        double at[3];
        done = mc_read_entity_position(mc_nbt_find(item, "pos"), at, why) &&
               mc_schematic_add_entity(schematic, at, (mc_nbt_value){0}, mc_nbt_find(item, "nbt"),
                                       why);
    }
    return done;
}

static void put_block(mc_buffer *out, const int32_t at[3], uint32_t index, mc_nbt_value nbt) {
    mc_put_triple(out, MC_NBT_LIST, "pos", at);
    mc_put_integer(out, MC_NBT_INT, "state", index);
    mc_put_value(out, "nbt", nbt);
    mc_put_end(out);
}

// Block entities come last, as in the game's own files.
static void put_blocks(const mc_schematic *schematic, mc_buffer *out) {
    const size_t width = (size_t)schematic->size[0], length = (size_t)schematic->size[2];
    const size_t volume = mc_volume(schematic->size);
    const uint32_t *cells = mc_only_cells(schematic);
    size_t count, written = 0;
    const mc_placed_nbt *all = mc_placed_items(&schematic->block_entities, &count);
    uint8_t *has_nbt = mc_alloc_zeroed(out->allocator, volume);
    out->failed |= !has_nbt;
    if (!has_nbt)
        return;
    int32_t at[3];
    for (size_t i = 0; i < count; i++) {
        mc_cell_of_placed(&all[i], at);
        has_nbt[(at[1] * length + at[2]) * width + at[0]] = true;
    }
    const size_t begun = mc_begin_compounds(out, "blocks");
    for (size_t i = 0; i < volume && !out->failed && out->size <= WICK_MAX_SCHEMATIC_BYTES; i++) {
        if (cells[i] == MC_VOID || has_nbt[i])
            continue;
        put_block(out,
                  (int32_t[]){(int32_t)(i % width), (int32_t)(i / width / length),
                              (int32_t)(i / width % length)},
                  cells[i], (mc_nbt_value){0});
        written++;
    }
    for (size_t i = 0; i < count; i++) {
        mc_cell_of_placed(&all[i], at);
        put_block(out, at, cells[(at[1] * length + at[2]) * width + at[0]],
                  mc_nbt_of(schematic, &all[i]));
    }
    mc_end_compounds(out, begun, written + count);
    mc_free(out->allocator, has_nbt, volume);
}

void mc_write_structure(const mc_schematic *schematic, mc_buffer *out) {
    const mc_names *states = &schematic->palettes[WICK_NAME_STATE];
    mc_put_integer(out, MC_NBT_INT, "DataVersion", schematic->data_version);
    mc_put_triple(out, MC_NBT_LIST, "size", schematic->size);
    mc_put_list(out, "palette", MC_NBT_COMPOUND, mc_names_count(states));
    for (uint32_t i = 0; i < mc_names_count(states); i++)
        mc_put_entry(out, mc_names_at(states, i)->name, schematic->data_version);
    put_blocks(schematic, out);
    size_t count;
    const mc_placed_nbt *all = mc_placed_items(&schematic->entities, &count);
    mc_put_list(out, "entities", MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        int32_t cell[3];
        mc_entity_cell(mc_nbt_of(schematic, &all[i]), all[i].at, cell);
        mc_put_reals(out, MC_NBT_DOUBLE, "pos", all[i].at, 3);
        mc_put_triple(out, MC_NBT_LIST, "blockPos", cell);
        mc_put_tag(out, MC_NBT_COMPOUND, "nbt");
        mc_put_entity(out, mc_nbt_of(schematic, &all[i]), all[i].at);
        mc_put_end(out);
        mc_put_end(out);
    }
}
