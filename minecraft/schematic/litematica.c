// Litematica's files: named regions, each with a palette, and indices that straddle longs.
//
// A region's Position is any one of its corners, and a negative Size runs back from there. Blocks
// and block entities count from its lowest corner, but entities from its Position.

#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/schematic/formats.h"

#define OLDEST_VERSION 2
#define NEWEST_VERSION 7
// Data versions: block names as today's, and the games that brought versions 6 and 7.
enum { VERSION_1_13 = 1519, VERSION_1_18 = 2860, VERSION_1_20_5 = 3837 };

// Indices go through a window of so many, which fill whole longs at any width.
#define WINDOW 1024U

static unsigned bits_for(size_t count) {
    return count > 4 ? mc_bits_for(count) : 2;
}

// These count from the origin. A region with a side of 0 is empty.
static bool read_bounds(mc_nbt_value tags, int32_t position[3], mc_region *region, mc_error *why) {
    *region = (mc_region){0};
    if (!mc_read_place(mc_nbt_find(tags, "Position"), "a region's position", position, why) ||
        !mc_read_place(mc_nbt_find(tags, "Size"), "a region's size", region->size, why))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t side = region->size[axis];
        region->min[axis] = position[axis] + (side < 0 ? side + 1 : 0);
        region->size[axis] = side < 0 ? -side : side;
    }
    return true;
}

static bool is_empty(const mc_region *region) {
    return !region->size[0] || !region->size[1] || !region->size[2];
}

static bool read_extent(mc_schematic *schematic, mc_nbt_value regions, mc_error *why) {
    int32_t position[3], *low = schematic->corner;
    int64_t end[3] = {0}, size[3] = {0};
    uint64_t cells = 0;
    mc_member member;
    for (mc_reader members = mc_members_of(regions); mc_next_member(&members, &member);) {
        mc_region region;
        if (!read_bounds(member.value, position, &region, why))
            return false;
        if (is_empty(&region))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t from = region.min[axis], to = from + region.size[axis];
            low[axis] = cells == 0 || from < low[axis] ? from : low[axis];
            end[axis] = cells == 0 || to > end[axis] ? to : end[axis];
            size[axis] = end[axis] - low[axis];
        }
        if (!mc_schematic_set_size(schematic, size, why))
            return false;
        cells += mc_volume(region.size);
        schematic->is_too_large = cells > WICK_MAX_SCHEMATIC_CELLS;
        if (schematic->is_too_large)
            return mc_fail(why, "its regions overlap too much; the limit is %u blocks",
                           WICK_MAX_SCHEMATIC_CELLS);
    }
    memcpy(schematic->offset, low, sizeof schematic->offset);
    return cells > 0 || mc_fail(why, "it has no region that holds a block");
}

static bool read_cells(mc_schematic *schematic, mc_nbt_value tags, mc_region *region,
                       mc_error *why) {
    const mc_nbt_value entries = mc_nbt_find(tags, "BlockStatePalette");
    const mc_span longs = mc_nbt_contents(mc_nbt_find(tags, "BlockStates"), MC_NBT_LONG_ARRAY);
    const size_t count = mc_volume(region->size);
    const unsigned bits = bits_for(mc_nbt_items(entries).left);
    mc_file_palette palette = mc_file_palette_for(schematic, WICK_NAME_STATE);
    bool done = mc_read_listed_palette(&palette, entries, why);
    const size_t needed = done ? mc_longs_needed(count, bits, true) : 0;
    // Some tools add a long too many.
    if (longs.size / sizeof(uint64_t) < needed ||
        (done && longs.size / sizeof(uint64_t) > needed + 1))
        done = mc_fail(why, "%zu cells of %u bits need %zu longs, but there are %zu", count, bits,
                       needed, longs.size / sizeof(uint64_t));
    done = done && (region->cells = mc_schematic_cells(schematic, count, why)) &&
           mc_unpack_longs((mc_span){longs.bytes, needed * sizeof(uint64_t)}, region->cells, count,
                           bits, true);
    for (size_t i = 0; done && i < count; i++)
        done = mc_map_index(&palette, region->cells[i], &region->cells[i], why);
    mc_buffer_free(&palette.entries);
    return done;
}

static bool read_region(mc_schematic *schematic, mc_nbt_value tags, mc_error *why) {
    int32_t position[3];
    mc_region region;
    if (!read_bounds(tags, position, &region, why))
        return false;
    if (is_empty(&region))
        return true;
    for (int axis = 0; axis < 3; axis++)
        region.min[axis] -= schematic->corner[axis];
    mc_nbt_list items;
    mc_nbt_value item;
    bool done =
        read_cells(schematic, tags, &region, why) &&
        mc_read_list(mc_nbt_find(tags, "TileEntities"), "list of block entities", &items, why);
    for (int64_t at[3]; done && mc_nbt_next_item(&items, &item);)
        done = mc_read_triple(item, "a block entity's position", at, why) &&
               mc_add_block_entity_in(schematic, &region, at, (mc_nbt_value){0}, item, why);
    done = done && mc_read_list(mc_nbt_find(tags, "Entities"), "list of entities", &items, why);
    while (done && mc_nbt_next_item(&items, &item)) {
        double at[3];
        if (!mc_read_entity_position(mc_nbt_find(item, "Pos"), at, why))
            return false;
        for (int axis = 0; axis < 3; axis++)
            at[axis] += position[axis] - schematic->corner[axis];
        done = mc_schematic_add_entity(schematic, at, (mc_nbt_value){0}, item, why);
    }
    return done && mc_schematic_add_region(schematic, region, why);
}

bool mc_read_litematica(mc_schematic *schematic, mc_nbt_value root, mc_error *why) {
    int64_t version = 0;
    mc_nbt_integer(mc_nbt_find(root, "Version"), &version);
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return mc_fail(why, "it is a Litematica file of version %lld, not %d to %d",
                       (long long)version, OLDEST_VERSION, NEWEST_VERSION);
    schematic->format = WICK_SCHEMATIC_LITEMATICA;
    schematic->data_version = mc_read_data_version(root, "MinecraftDataVersion");
    if (schematic->data_version < VERSION_1_13 && (schematic->data_version || version < 5))
        return mc_fail(why, "it is a Litematica file with the block names of before 1.13");
    const mc_nbt_value regions = mc_nbt_find(root, "Regions");
    if (!read_extent(schematic, regions, why))
        return false;
    mc_member member;
    for (mc_reader members = mc_members_of(regions); mc_next_member(&members, &member);)
        if (!read_region(schematic, member.value, why))
            return mc_error_prefix(why, "region '%.*s'",
                                   member.name.size < 64 ? (int)member.name.size : 64,
                                   member.name.bytes);
    return true;
}

// Litematica takes the index 0 for air. So air comes first, whether or not any cell has it, and the
// states before it move up. Voids come last. Returns the count of cells that are not air.
static size_t put_cells(const mc_schematic *schematic, mc_buffer *out) {
    const mc_names *states = &schematic->palettes[WICK_NAME_STATE];
    const mc_name_entry *found = mc_names_find(states, mc_text_of("minecraft:air"));
    const uint32_t count = mc_names_count(states), air = found ? found->number : count;
    const uint32_t void_index = count + !found, entries = void_index + mc_has_voids(schematic);
    mc_put_list(out, "BlockStatePalette", MC_NBT_COMPOUND, entries);
    mc_put_entry(out, "minecraft:air", schematic->data_version);
    for (uint32_t i = 0; i < count; i++)
        if (i != air)
            mc_put_entry(out, mc_names_at(states, i)->name, schematic->data_version);
    if (entries > void_index)
        mc_put_entry(out, MC_STRUCTURE_VOID, schematic->data_version);

    const size_t volume = mc_volume(schematic->size);
    size_t blocks = 0;
    mc_put_array(out, MC_NBT_LONG_ARRAY, "BlockStates",
                 mc_longs_needed(volume, bits_for(entries), true));
    for (size_t first = 0; first < volume && !out->failed; first += WINDOW) {
        uint32_t window[WINDOW];
        const size_t filled = volume - first < WINDOW ? volume - first : WINDOW;
        for (size_t i = 0; i < filled; i++) {
            const uint32_t index = mc_only_cells(schematic)[first + i];
            window[i] = index == MC_VOID ? void_index : index == air ? 0 : index + (index < air);
            blocks += index != MC_VOID && index != air;
        }
        mc_put_longs(out, window, filled, bits_for(entries), true);
    }
    return blocks;
}

static size_t put_region(const mc_schematic *schematic, const char *name, mc_buffer *out) {
    mc_put_tag(out, MC_NBT_COMPOUND, name);
    mc_put_triple(out, MC_NBT_COMPOUND, "Position", schematic->offset);
    mc_put_triple(out, MC_NBT_COMPOUND, "Size", schematic->size);
    const size_t blocks = put_cells(schematic, out);
    size_t count;
    const mc_placed_nbt *all = mc_placed_items(&schematic->block_entities, &count);
    mc_put_list(out, "TileEntities", MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        int32_t cell[3];
        mc_cell_of_placed(&all[i], cell);
        mc_put_xyz(out, cell);
        mc_put_span(out, mc_nbt_of(schematic, &all[i]).payload);
    }
    all = mc_placed_items(&schematic->entities, &count);
    mc_put_list(out, "Entities", MC_NBT_COMPOUND, count);
    for (size_t i = 0; i < count; i++) {
        mc_put_entity(out, mc_nbt_of(schematic, &all[i]), all[i].at);
        mc_put_end(out);
    }
    mc_put_list(out, "PendingBlockTicks", MC_NBT_END, 0);
    mc_put_list(out, "PendingFluidTicks", MC_NBT_END, 0);
    mc_put_end(out);
    return blocks;
}

void mc_write_litematica(const mc_schematic *schematic, const char *name, mc_buffer *out) {
    const int32_t game = schematic->data_version;
    mc_put_integer(out, MC_NBT_INT, "Version",
                   game >= VERSION_1_20_5 ? 7
                   : game >= VERSION_1_18 ? 6
                                          : 5);
    mc_put_integer(out, MC_NBT_INT, "SubVersion", 1);
    mc_put_integer(out, MC_NBT_INT, "MinecraftDataVersion", game);
    mc_put_tag(out, MC_NBT_COMPOUND, "Regions");
    const size_t blocks = put_region(schematic, name, out);
    mc_put_end(out);
    mc_put_tag(out, MC_NBT_COMPOUND, "Metadata");
    mc_put_string(out, "Name", name);
    mc_put_string(out, "Author", "");
    mc_put_string(out, "Description", "");
    mc_put_integer(out, MC_NBT_INT, "RegionCount", 1);
    mc_put_integer(out, MC_NBT_INT, "TotalVolume", (int64_t)mc_volume(schematic->size));
    mc_put_integer(out, MC_NBT_INT, "TotalBlocks", (int64_t)blocks);
    mc_put_integer(out, MC_NBT_LONG, "TimeCreated", 0);
    mc_put_integer(out, MC_NBT_LONG, "TimeModified", 0);
    mc_put_triple(out, MC_NBT_COMPOUND, "EnclosingSize", schematic->size);
    mc_put_end(out);
}
