#include "minecraft/schematic/fields.h"

#include "minecraft/chunk/palette.h"

#define MAX_PALETTE_INDEX 0xFFFFF

typedef struct palette_entry {
    mc_nbt_value value; // a name, an entry of the game's, or absent
    bool is_name, is_used;
    uint32_t index;
} palette_entry;

mc_file_palette mc_file_palette_for(mc_schematic *schematic, uint32_t kind) {
    return (mc_file_palette){schematic, kind, {.allocator = schematic->arena.allocator}};
}

static palette_entry *entry_at(const mc_file_palette *palette, uint64_t index) {
    palette_entry *all = (palette_entry *)palette->entries.bytes;
    return index < palette->entries.size / sizeof *all && all[index].value.type != MC_NBT_END
               ? &all[index]
               : NULL;
}

static bool add_entry(mc_file_palette *palette, int64_t index, palette_entry entry, mc_error *why) {
    if (index < 0 || index > MAX_PALETTE_INDEX)
        return mc_fail(why, "the palette of its %s has an index that is not 0 to %d",
                       mc_plural_of(palette->kind), MAX_PALETTE_INDEX);
    if (entry_at(palette, (uint64_t)index))
        return mc_fail(why, "the palette of its %s has the index %d twice",
                       mc_plural_of(palette->kind), (int)index);
    const size_t needed = ((size_t)index + 1) * sizeof entry, had = palette->entries.size;
    if (needed > had) {
        uint8_t *room = mc_put_room(&palette->entries, needed - had);
        if (!room)
            return mc_fail_memory(why, "no memory for a palette");
        memset(room, 0, needed - had);
    }
    ((palette_entry *)palette->entries.bytes)[index] = entry;
    return true;
}

bool mc_read_named_palette(mc_file_palette *palette, mc_nbt_value compound, mc_error *why) {
    if (compound.type != MC_NBT_COMPOUND)
        return mc_fail(why, "its %s have no palette", mc_plural_of(palette->kind));
    mc_member member;
    for (mc_reader members = mc_members_of(compound); mc_next_member(&members, &member);) {
        int64_t index;
        if (!add_entry(palette, mc_nbt_integer(member.value, &index) ? index : -1,
                       (palette_entry){{MC_NBT_STRING, member.name}, .is_name = true}, why))
            return false;
    }
    return true;
}

bool mc_read_listed_palette(mc_file_palette *palette, mc_nbt_value list, mc_error *why) {
    mc_nbt_list items;
    mc_nbt_value item;
    bool done = mc_read_list(list, "palette", &items, why);
    for (int64_t index = 0; done && mc_nbt_next_item(&items, &item); index++)
        done = add_entry(palette, index, (palette_entry){.value = item}, why);
    return done;
}

static bool use_entry(mc_file_palette *palette, palette_entry *entry, mc_error *why) {
    mc_text name = mc_span_text(entry->value.payload);
    mc_state state;
    mc_state_name full;
    if (!(!entry->is_name                    ? mc_parse_entry(entry->value, &state, why)
          : palette->kind == WICK_NAME_STATE ? mc_state_parse(&state, name, why)
                                             : mc_state_init(&state, name, why)) ||
        !mc_state_format(&state, &full, why))
        return false;
    entry->is_used = true;
    return mc_schematic_intern(palette->schematic, palette->kind, mc_state_name_text(&full),
                               &entry->index, why);
}

bool mc_map_index(mc_file_palette *palette, uint64_t given, uint32_t *index, mc_error *why) {
    palette_entry *entry = entry_at(palette, given);
    if (!entry)
        return mc_fail(why, "its %s use the index %llu, which their palette lacks",
                       mc_plural_of(palette->kind), (unsigned long long)given);
    const bool done = entry->is_used || use_entry(palette, entry, why);
    *index = entry->index;
    return done;
}

int32_t mc_read_data_version(mc_nbt_value compound, const char *name) {
    int64_t version;
    const bool given = mc_nbt_integer(mc_nbt_find(compound, name), &version);
    return given && version > 0 && version <= INT32_MAX ? (int32_t)version : 0;
}

bool mc_read_triple(mc_nbt_value value, const char *what, int64_t numbers[3], mc_error *why) {
    return mc_nbt_triple(value, numbers) || mc_fail(why, "%s is not three integers", what);
}

bool mc_read_place(mc_nbt_value value, const char *what, int32_t place[3], mc_error *why) {
    int64_t given[3];
    if (!mc_read_triple(value, what, given, why))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        if (!mc_is_in_a_world((double)given[axis]))
            return mc_fail(why, "%s lies outside any world", what);
        place[axis] = (int32_t)given[axis];
    }
    return true;
}

bool mc_read_entity_position(mc_nbt_value list, double at[3], mc_error *why) {
    return mc_read_position(list, at) ||
           mc_fail(why, "an entity's position is not a point in any world");
}

bool mc_read_list(mc_nbt_value list, const char *what, mc_nbt_list *items, mc_error *why) {
    *items = mc_nbt_items(list);
    return list.type == MC_NBT_LIST || list.type == MC_NBT_END ||
           mc_fail(why, "its %s is not a list", what);
}

bool mc_add_block_entity_in(mc_schematic *schematic, const mc_region *region,
                            const int64_t given[3], mc_nbt_value id, mc_nbt_value members,
                            mc_error *why) {
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        if (given[axis] < 0 || given[axis] >= region->size[axis])
            return true;
        at[axis] = region->min[axis] + (int32_t)given[axis];
    }
    const uint32_t index =
        region->cells[(given[1] * region->size[2] + given[2]) * region->size[0] + given[0]];
    return mc_schematic_add_block_entity(schematic, at, index, id, members, why);
}

bool mc_has_voids(const mc_schematic *schematic) {
    const uint32_t *cells = mc_only_cells(schematic);
    for (size_t i = 0, count = mc_volume(schematic->size); i < count; i++)
        if (cells[i] == MC_VOID)
            return true;
    return false;
}
