#include "minecraft/protocol/registries.h"

#include <string.h>

#include "minecraft/base/brace_expansion.h"
#include "minecraft/protocol/protocol.h"

static void put_float(mc_buffer *out, const char *name, double value) {
    mc_put_tag(out, MC_NBT_FLOAT, name);
    mc_put_fields(out, "f", value);
}

static void put_dimension(mc_buffer *out, const wick_world_options *world) {
    static const char *const zeros[] = {"has_ceiling",
                                        "ultrawarm",
                                        "piglin_safe",
                                        "natural",
                                        "bed_works",
                                        "respawn_anchor_works",
                                        "has_raids",
                                        "monster_spawn_light_level",
                                        "monster_spawn_block_light_limit"};
    for (size_t i = 0; i < sizeof zeros / sizeof *zeros; i++)
        mc_put_integer(out, MC_NBT_BYTE, zeros[i], 0);
    mc_put_integer(out, MC_NBT_BYTE, "has_skylight", !(world->flags & WICK_WORLD_NO_SKY));
    mc_put_integer(out, MC_NBT_INT, "min_y", world->min_y);
    mc_put_integer(out, MC_NBT_INT, "height", world->height);
    mc_put_integer(out, MC_NBT_INT, "logical_height", world->height);
    put_float(out, "coordinate_scale", 1);
    put_float(out, "ambient_light", 0);
    mc_put_string(out, "infiniburn", "#minecraft:infiniburn_overworld");
    mc_put_string(out, "effects", MC_DIMENSION);
}

static void put_biome(mc_buffer *out, const wick_world_options *world) {
    (void)world;
    mc_put_integer(out, MC_NBT_BYTE, "has_precipitation", 0);
    put_float(out, "temperature", 0.7);
    put_float(out, "downfall", 0.5);
    mc_put_tag(out, MC_NBT_COMPOUND, "effects");
    mc_put_integer(out, MC_NBT_INT, "sky_color", 0x80B0FF);
    mc_put_integer(out, MC_NBT_INT, "fog_color", 0xC8DCFF);
    mc_put_integer(out, MC_NBT_INT, "water_color", 0x4070E0);
    mc_put_integer(out, MC_NBT_INT, "water_fog_color", 0x102040);
    mc_put_end(out);
}

static void put_damage(mc_buffer *out, const wick_world_options *world) {
    (void)world;
    mc_put_string(out, "message_id", "generic");
    mc_put_string(out, "scaling", "never");
    put_float(out, "exhaustion", 0);
}

static void put_wolf(mc_buffer *out, const wick_world_options *world) {
    (void)world;
    mc_put_string(out, "wild_texture", "entity/wolf/wolf");
    mc_put_string(out, "tame_texture", "entity/wolf/wolf");
    mc_put_string(out, "angry_texture", "entity/wolf/wolf");
    mc_put_string(out, "biomes", "minecraft:plains");
}

static void put_painting(mc_buffer *out, const wick_world_options *world) {
    (void)world;
    mc_put_string(out, "asset_id", "minecraft:plant");
    mc_put_integer(out, MC_NBT_INT, "width", 1);
    mc_put_integer(out, MC_NBT_INT, "height", 1);
}

typedef struct synced_registry {
    const char *name;
    const char *entries; // a pattern of names
    void (*put_entry)(mc_buffer *out, const wick_world_options *world);
} synced_registry;

// The game's client looks these up by name as it enters a world, or refuses an empty registry.
static const synced_registry registries[] = {
    {"minecraft:dimension_type", MC_DIMENSION, put_dimension},
    {"minecraft:worldgen/biome", "minecraft:plains", put_biome},
    {"minecraft:wolf_variant", "minecraft:pale", put_wolf},
    {"minecraft:painting_variant", "minecraft:plant", put_painting},
    {"minecraft:damage_type",
     "minecraft:{generic{,_kill},{in_,on_,camp}fire,lava,hot_floor,lightning_bolt,freeze,drown,"
     "dry_out,starve,{in,fly_into}_wall,cramming,fall,stalagmite,cactus,sweet_berry_bush,magic,"
     "wither,dragon_breath,ender_pearl,out_of_world,outside_border}",
     put_damage},
};

typedef struct entry_writer {
    mc_buffer *out;
    const wick_world_options *world;
    const synced_registry *of;
} entry_writer;

static bool count_entry(void *count, mc_text name) {
    (void)name;
    return ++*(int *)count;
}

static bool put_entry(void *context, mc_text name) {
    const entry_writer *list = context;
    mc_put_varint(list->out, name.length);
    mc_put_bytes(list->out, name.bytes, name.length);
    mc_put_fields(list->out, "bb", true, MC_NBT_COMPOUND);
    list->of->put_entry(list->out, list->world);
    mc_put_end(list->out);
    return true;
}

// Without these tags the game's client treats no fluid as water or lava, and cannot swim.
static void put_fluid_tags(mc_buffer *out) {
    const size_t packet = mc_begin_packet(out, MC_OUT_TAGS);
    mc_put_fields(out, "vsv", 1, "minecraft:fluid", 2);
    mc_put_fields(out, "svvv", "minecraft:water", 2, MC_FLUID_WATER, MC_FLUID_FLOWING_WATER);
    mc_put_fields(out, "svvv", "minecraft:lava", 2, MC_FLUID_LAVA, MC_FLUID_FLOWING_LAVA);
    mc_end_sized(out, packet);
}

void mc_put_registries(mc_buffer *out, const wick_world_options *world) {
    for (size_t i = 0; i < sizeof registries / sizeof *registries; i++) {
        int count = 0;
        mc_brace_expand(registries[i].entries, count_entry, &count);
        const size_t packet = mc_begin_packet(out, MC_OUT_REGISTRY);
        mc_put_fields(out, "sv", registries[i].name, count);
        mc_brace_expand(registries[i].entries, put_entry,
                        &(entry_writer){out, world, &registries[i]});
        mc_end_sized(out, packet);
    }
    put_fluid_tags(out);
}
