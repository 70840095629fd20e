#include "minecraft/schematic/schematic.h"

void mc_schematic_init(mc_schematic *schematic, const mc_allocator *allocator) {
    const mc_buffer empty = {.allocator = allocator};
    *schematic = (mc_schematic){.regions = empty,
                                .listed = empty,
                                .block_entities = empty,
                                .entities = empty,
                                .nbt = empty,
                                .arena.allocator = allocator};
}

void mc_schematic_free(mc_schematic *schematic) {
    mc_buffer_free(&schematic->regions);
    mc_buffer_free(&schematic->listed);
    mc_buffer_free(&schematic->block_entities);
    mc_buffer_free(&schematic->entities);
    mc_buffer_free(&schematic->nbt);
    mc_arena_free(&schematic->arena);
}

static bool fail_memory(mc_error *why) {
    return mc_fail_memory(why, "no memory for the schematic");
}

bool mc_schematic_set_size(mc_schematic *schematic, const int64_t size[3], mc_error *why) {
    uint64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] < 1)
            return mc_fail(why, "its size is %lld by %lld by %lld, which holds no block",
                           (long long)size[0], (long long)size[1], (long long)size[2]);
        schematic->is_too_large = (uint64_t)size[axis] > WICK_MAX_SCHEMATIC_CELLS / cells;
        if (schematic->is_too_large)
            return mc_fail(why, "its size is %lld by %lld by %lld; the limit is %u blocks",
                           (long long)size[0], (long long)size[1], (long long)size[2],
                           WICK_MAX_SCHEMATIC_CELLS);
        cells *= (uint64_t)size[axis];
        schematic->size[axis] = (int32_t)size[axis];
    }
    return true;
}

uint32_t *mc_schematic_cells(mc_schematic *schematic, size_t count, mc_error *why) {
    uint32_t *cells = mc_arena_allocate(&schematic->arena, count * sizeof *cells, NULL);
    if (!cells)
        fail_memory(why);
    return cells;
}

bool mc_schematic_intern(mc_schematic *schematic, uint32_t kind, mc_text name, uint32_t *index,
                         mc_error *why) {
    *index = MC_VOID;
    if (kind == WICK_NAME_STATE && mc_text_is(name, MC_STRUCTURE_VOID))
        return true;
    const mc_name_entry *entry =
        mc_names_add(&schematic->palettes[kind], &schematic->arena, name, NULL, NULL);
    if (entry)
        *index = entry->number;
    return entry || fail_memory(why);
}

bool mc_schematic_add_region(mc_schematic *schematic, mc_region region, mc_error *why) {
    region.block_entities_end = schematic->block_entities.size / sizeof(mc_placed_nbt);
    return mc_put_bytes(&schematic->regions, &region, sizeof region) || fail_memory(why);
}

// Some releases of Litematica saved no ids, and the game drops a block entity without one. Most
// have the name of their block. The first ending that fits wins.
static void put_id_for(mc_buffer *out, mc_text state) {
    static const struct {
        const char *ending, *id;
    } shared_ids[] = {
        {"_hanging_sign", "hanging_sign"},
        {"_sign", "sign"},
        {"_banner", "banner"},
        {"_bed", "bed"},
        {"_shulker_box", "shulker_box"},
        {"_skull", "skull"},
        {"_head", "skull"},
        {"_campfire", "campfire"},
        {":spawner", "mob_spawner"},
        {":bee_nest", "beehive"},
        {"_command_block", "command_block"},
        {":suspicious_sand", "brushable_block"},
        {":suspicious_gravel", "brushable_block"},
        {"copper_chest", "chest"},
        {"_shelf", "shelf"},
        {":moving_piston", "piston"},
        {"_golem_statue", "copper_golem_statue"},
    };
    static const char prefix[] = "minecraft:";
    const mc_text block = mc_text_take(&state, '[');
    if (block.length < sizeof prefix || block.length > MC_MAX_WORD_BYTES ||
        memcmp(block.bytes, prefix, strlen(prefix)) != 0)
        return;
    mc_text id = mc_text_from(block, strlen(prefix));
    for (size_t i = sizeof shared_ids / sizeof *shared_ids; i-- > 0;) {
        const size_t length = strlen(shared_ids[i].ending);
        if (block.length >= length &&
            mc_text_is(mc_text_from(block, block.length - length), shared_ids[i].ending))
            id = mc_text_of(shared_ids[i].id);
    }
    mc_put_tag(out, MC_NBT_STRING, "id");
    mc_put_number(out, strlen(prefix) + id.length, 2);
    mc_put_bytes(out, prefix, strlen(prefix));
    mc_put_bytes(out, id.bytes, id.length);
}

static bool put_id(mc_buffer *out, mc_nbt_value id, mc_nbt_value members) {
    id = id.type == MC_NBT_STRING ? id : mc_nbt_find(members, "id");
    if (id.type == MC_NBT_STRING)
        mc_put_value(out, "id", id);
    return id.type == MC_NBT_STRING;
}

static bool finish_placed(mc_schematic *schematic, mc_buffer *list, mc_placed_nbt added,
                          mc_error *why) {
    mc_put_end(&schematic->nbt);
    added.length = schematic->nbt.size - added.offset;
    return (!schematic->nbt.failed && mc_put_bytes(list, &added, sizeof added)) || fail_memory(why);
}

bool mc_schematic_add_block_entity(mc_schematic *schematic, const int32_t at[3], uint32_t index,
                                   mc_nbt_value id, mc_nbt_value members, mc_error *why) {
    if (index == MC_VOID)
        return true;
    const mc_placed_nbt added = {{at[0], at[1], at[2]}, .offset = schematic->nbt.size};
    const mc_name_entry *block = mc_names_at(&schematic->palettes[WICK_NAME_STATE], index);
    if (!put_id(&schematic->nbt, id, members))
        put_id_for(&schematic->nbt, (mc_text){block->name, block->length});
    mc_put_members(&schematic->nbt, members, "id Id Pos x y z ContentVersion");
    return finish_placed(schematic, &schematic->block_entities, added, why);
}

bool mc_schematic_add_entity(mc_schematic *schematic, const double at[3], mc_nbt_value id,
                             mc_nbt_value members, mc_error *why) {
    schematic->is_too_large =
        schematic->entities.size / sizeof(mc_placed_nbt) == WICK_MAX_BUFFER_ENTITIES;
    if (schematic->is_too_large)
        return mc_fail(why, "it has more entities than the limit of %u", WICK_MAX_BUFFER_ENTITIES);
    const mc_placed_nbt added = {{at[0], at[1], at[2]}, .offset = schematic->nbt.size};
    put_id(&schematic->nbt, id, members);
    mc_put_members(&schematic->nbt, members, "id Id Pos");
    return finish_placed(schematic, &schematic->entities, added, why);
}
