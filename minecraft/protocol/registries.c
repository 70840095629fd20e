#include "minecraft/protocol/registries.h"

#include <string.h>

#include "minecraft/base/brace_expansion.h"
#include "minecraft/protocol/protocol.h"

static void put_float(buffer *out, const char *name, double value) {
    nbt_put_tag(out, NBT_FLOAT, name);
    put_fields(out, "f", value);
}

static void put_dimension(buffer *out, const wick_world_options *world) {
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
        nbt_put_integer(out, NBT_BYTE, zeros[i], 0);
    nbt_put_integer(out, NBT_BYTE, "has_skylight", !(world->flags & WICK_WORLD_NO_SKY));
    nbt_put_integer(out, NBT_INT, "min_y", world->min_y);
    nbt_put_integer(out, NBT_INT, "height", world->height);
    nbt_put_integer(out, NBT_INT, "logical_height", world->height);
    put_float(out, "coordinate_scale", 1);
    put_float(out, "ambient_light", 0);
    nbt_put_string(out, "infiniburn", "#minecraft:infiniburn_overworld");
    nbt_put_string(out, "effects", DIMENSION);
}

static void put_biome(buffer *out, const wick_world_options *world) {
    (void)world;
    nbt_put_integer(out, NBT_BYTE, "has_precipitation", 0);
    put_float(out, "temperature", 0.7);
    put_float(out, "downfall", 0.5);
    nbt_put_tag(out, NBT_COMPOUND, "effects");
    nbt_put_integer(out, NBT_INT, "sky_color", 0x80B0FF);
    nbt_put_integer(out, NBT_INT, "fog_color", 0xC8DCFF);
    nbt_put_integer(out, NBT_INT, "water_color", 0x4070E0);
    nbt_put_integer(out, NBT_INT, "water_fog_color", 0x102040);
    nbt_put_end(out);
}

static void put_damage(buffer *out, const wick_world_options *world) {
    (void)world;
    nbt_put_string(out, "message_id", "generic");
    nbt_put_string(out, "scaling", "never");
    put_float(out, "exhaustion", 0);
}

static void put_wolf(buffer *out, const wick_world_options *world) {
    (void)world;
    nbt_put_string(out, "wild_texture", "entity/wolf/wolf");
    nbt_put_string(out, "tame_texture", "entity/wolf/wolf");
    nbt_put_string(out, "angry_texture", "entity/wolf/wolf");
    nbt_put_string(out, "biomes", "minecraft:plains");
}

static void put_painting(buffer *out, const wick_world_options *world) {
    (void)world;
    nbt_put_string(out, "asset_id", "minecraft:plant");
    nbt_put_integer(out, NBT_INT, "width", 1);
    nbt_put_integer(out, NBT_INT, "height", 1);
}

typedef struct registry {
    const char *name;
    const char *entries; // a pattern of names
    void (*put_entry)(buffer *out, const wick_world_options *world);
} registry;

// The game's client looks these up by name as it enters a world, or refuses an empty registry.
static const registry registries[] = {
    {"minecraft:dimension_type", DIMENSION, put_dimension},
    {"minecraft:worldgen/biome", "minecraft:plains", put_biome},
    {"minecraft:wolf_variant", "minecraft:pale", put_wolf},
    {"minecraft:painting_variant", "minecraft:plant", put_painting},
    {"minecraft:damage_type",
     "minecraft:{generic{,_kill},{in_,on_,camp}fire,lava,hot_floor,lightning_bolt,freeze,drown,"
     "dry_out,starve,{in,fly_into}_wall,cramming,fall,stalagmite,cactus,sweet_berry_bush,magic,"
     "wither,dragon_breath,ender_pearl,out_of_world,outside_border}",
     put_damage},
};

typedef struct listing {
    buffer *out;
    const wick_world_options *world;
    const registry *of;
} listing;

static bool count_entry(void *count, block_text name) {
    (void)name;
    return ++*(int *)count;
}

static bool put_entry(void *context, block_text name) {
    const listing *list = context;
    mc_put_varint(list->out, name.length);
    buffer_append(list->out, name.bytes, name.length);
    put_fields(list->out, "bb", true, NBT_COMPOUND);
    list->of->put_entry(list->out, list->world);
    nbt_put_end(list->out);
    return true;
}

// Without these tags the game's client treats no fluid as water or lava, and cannot swim.
static void put_fluid_tags(buffer *out) {
    const size_t packet = begin_packet(out, OUT_TAGS);
    put_fields(out, "vsv", 1, "minecraft:fluid", 2);
    put_fields(out, "svvv", "minecraft:water", 2, FLUID_WATER, FLUID_FLOWING_WATER);
    put_fields(out, "svvv", "minecraft:lava", 2, FLUID_LAVA, FLUID_FLOWING_LAVA);
    end_sized(out, packet);
}

void put_registries(buffer *out, const wick_world_options *world) {
    for (size_t i = 0; i < sizeof registries / sizeof *registries; i++) {
        int count = 0;
        brace_expand(registries[i].entries, count_entry, &count);
        const size_t packet = begin_packet(out, OUT_REGISTRY);
        put_fields(out, "sv", registries[i].name, count);
        brace_expand(registries[i].entries, put_entry, &(listing){out, world, &registries[i]});
        end_sized(out, packet);
    }
    put_fluid_tags(out);
}
