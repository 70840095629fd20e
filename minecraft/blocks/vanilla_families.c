// Every block of Minecraft Java 26.3. Earlier names are in history.c.
//
// A new wood, dye or stone is usually one more word in the lists at the top.

#include "minecraft/blocks/vanilla.h"

#define DYE                                                                                        \
    "{white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,"    \
    "green,red,black}"
#define MAYBE_DYED "{," DYE "_}"
#define EARLY_TREE "{oak,spruce,birch,jungle,acacia,cherry,dark_oak,pale_oak}"
#define SAPLING_TREE "{" EARLY_TREE ",poplar}"
#define TREE "{" SAPLING_TREE ",mangrove}"
#define FUNGUS "{crimson,warped}"
#define WOOD "{" TREE "," FUNGUS ",bamboo}"
#define AGED "{exposed,weathered,oxidized}"
#define PATINA "{,waxed_}{," AGED "_}"
#define CORAL "{tube,brain,bubble,fire,horn}_coral"
#define POTTABLE                                                                                   \
    "{{,golden_}dandelion,poppy,blue_orchid,allium,azure_bluet,{red,orange,white,pink}_tulip,"     \
    "oxeye_daisy,cornflower,lily_of_the_valley,wither_rose,torchflower,{open,closed}_eyeblossom,"  \
    "fern,dead_bush,red_mushroom," FUNGUS "_{fungus,roots}}"
#define SWITCH_MATERIAL "{" WOOD ",stone,polished_blackstone}"

// Stones that have a block, a slab, stairs and a wall under one name; then those whose block is
// called bricks.
#define WALL_STONE                                                                                 \
    "{granite,diorite,andesite,{,mossy_}cobblestone,{,red_}sandstone,prismarine,"                  \
    "{,polished_}{blackstone,tuff,sulfur,cinnabar},{cobbled,polished}_deepslate}"
#define BRICK                                                                                      \
    "{{,{{,mossy_,end_}stone,{,red_}nether,mud,resin,polished_blackstone,tuff,sulfur,cinnabar,"    \
    "deepslate}_}brick,deepslate_tile}"
// The same with no wall.
#define STAIR_STONE                                                                                \
    "{stone,polished_{granite,diorite,andesite},smooth_{{,red_}sandstone,quartz},"                 \
    "dark_prismarine,bamboo_mosaic," PATINA "cut_copper}"
#define STAIR_MATERIAL                                                                             \
    "{" WOOD "," WALL_STONE "," BRICK "," STAIR_STONE ",prismarine_brick,quartz,purpur," DYE       \
    "_{wool,concrete}}"

#define AXIS " axis=y|x|z "
#define FACING " facing=north|south|west|east "
#define FACING_ANY " facing=north|south|west|east|up|down "
#define FACING_UP " facing=up|down|north|south|west|east "
#define MOUNTED " face=wall|floor|ceiling " FACING
#define ORIENTATION                                                                                \
    " orientation=north_up|south_up|west_up|east_up|up_north|up_south|up_west|up_east|"            \
    "down_north|down_south|down_west|down_east "
#define SIDES " north south west east "
#define SIDES_OF(values) " north=" values " south=" values " west=" values " east=" values " "
#define TALL " half=lower|upper "
#define HALF " half=bottom|top "
#define SIGN_ROTATION " rotation=8|0..15 "
#define POWER " power=0..15 "
#define RAIL_SHAPE                                                                                 \
    " shape=north_south|east_west|ascending_north|ascending_south|ascending_west|ascending_east"
#define SENSOR POWER " sculk_sensor_phase=inactive|active|cooldown waterlogged "
#define LIT " lit=true|false "
#define SUBMERGED " waterlogged=true|false "

#define CLEAR .opacity = MC_OPACITY_CLEAR
#define DIM .opacity = MC_OPACITY_DIM
#define SOLID .opacity = MC_OPACITY_SOLID
#define PASSABLE .motion = MC_PASSABLE
#define LEAVES .motion = MC_LEAVES
#define FLUID .motion = MC_FLUID

// clang-format off
const mc_vanilla_family mc_vanilla_families[] = {
    {"{,cave_,void_}air", "", CLEAR, .air = true},

    // Ground and ores.
    {"bedrock {,coarse_,rooted_}dirt {,packed_}mud clay gravel {,red_}sand soul_{sand,soil} "
     "netherrack " FUNGUS "_nylium end_stone obsidian calcite smooth_basalt sculk ancient_debris "
     "budding_amethyst {packed,blue}_ice {snow,dripstone,amethyst,{,pale_}moss}_block "
     "{,deepslate_}{coal,iron,copper,gold,lapis,diamond,emerald}_ore nether_{gold,quartz}_ore",
     "", SOLID},
    {"grass_block podzol mycelium", "snowy", SOLID},
    {"{,infested_}deepslate {,polished_}basalt muddy_mangrove_roots", AXIS, SOLID},
    {"suspicious_{sand,gravel}", "dusted=0..3", SOLID},
    {"potent_sulfur", "potent_sulfur_state=dry|wet|dormant|erupting|continuous", SOLID},
    {"{,deepslate_}redstone_ore", "lit", SOLID, .emission = 9},
    {"magma_block", "", SOLID, .emission = 3},
    {"crying_obsidian", "", SOLID, .emission = 10},
    {"dirt_path", "", CLEAR, .height = 15},
    {"farmland", "moisture=0..7", CLEAR, .height = 15},
    {"pointed_dripstone sulfur_spike",
     "thickness=tip|tip_merge|frustum|middle|base vertical_direction=up|down waterlogged", CLEAR},
    {"small_amethyst_bud", FACING_UP "waterlogged", CLEAR, .emission = 1},
    {"medium_amethyst_bud", FACING_UP "waterlogged", CLEAR, .emission = 2},
    {"large_amethyst_bud", FACING_UP "waterlogged", CLEAR, .emission = 4},
    {"amethyst_cluster", FACING_UP "waterlogged", CLEAR, .emission = 5},

    // Fluids, ice and fire.
    {"water", "level=0..15", DIM, FLUID},
    {"lava", "level=0..15", DIM, FLUID, .emission = 15},
    {"bubble_column", "drag=true|false", DIM, FLUID},
    {"ice", "", DIM},
    {"powder_snow", "", DIM, PASSABLE},
    {"frosted_ice", "age=0..3", DIM},
    {"snow", "layers=1..8", CLEAR, PASSABLE, .rule = mc_rule_snow},
    {"fire", "age=0..15 up" SIDES, CLEAR, PASSABLE, .emission = 15},
    {"soul_fire", "", CLEAR, PASSABLE, .emission = 10},

    // Building blocks.
    {WOOD "_planks " WALL_STONE " " STAIR_STONE " " BRICK "s {prismarine,quartz}_bricks "
     "smooth_stone {cut,chiseled}_{,red_}sandstone gilded_blackstone reinforced_deepslate "
     "cracked_{{stone,nether,polished_blackstone,deepslate}_bricks,deepslate_tiles} "
     "chiseled_{{stone,nether,resin,tuff}_bricks,tuff,sulfur,cinnabar,deepslate,quartz_block,"
     "polished_blackstone} infested_{stone,cobblestone,{,mossy_,cracked_,chiseled_}stone_bricks} "
     "{,waxed_}{copper_block," AGED "_copper} " PATINA "chiseled_copper "
     "{coal,iron,gold,lapis,diamond,emerald,netherite,redstone,raw_{iron,copper,gold}}_block "
     "{quartz,purpur,resin,honeycomb,dried_kelp}_block " DYE "_{wool,concrete,concrete_powder} "
     MAYBE_DYED "terracotta tinted_glass bookshelf lodestone {,wet_}sponge", "", SOLID},
    {"{quartz,purpur}_pillar {hay,bone}_block", AXIS, SOLID},
    {DYE "_glazed_terracotta", FACING, SOLID},
    {STAIR_MATERIAL "_stairs",
     FACING HALF "shape=straight|inner_left|inner_right|outer_left|outer_right waterlogged",
     CLEAR, .rule = mc_rule_stairs},
    {"{" STAIR_MATERIAL ",smooth_stone,cut_{,red_}sandstone,petrified_oak}_slab",
     "type=bottom|top|double waterlogged", CLEAR, .rule = mc_rule_slab},
    {"{" WALL_STONE "," BRICK "}_wall", SIDES_OF("none|low|tall") "up=true|false waterlogged",
     CLEAR},
    {"{," DYE "_stained_}glass", "", CLEAR},
    {DYE "_carpet", "", CLEAR, PASSABLE},
    {"{," DYE "_stained_}glass_pane {" WOOD ",nether_brick}_fence {iron," PATINA "copper}_bars",
     SIDES "waterlogged", CLEAR},
    {WOOD "_fence_gate", FACING "in_wall open powered", CLEAR},
    {"{" WOOD ",iron," PATINA "copper}_door", FACING TALL "hinge=left|right open powered", CLEAR},
    {"{" WOOD ",iron," PATINA "copper}_trapdoor", FACING HALF "open powered waterlogged", CLEAR},
    {"{iron," PATINA "copper}_chain", AXIS "waterlogged", CLEAR},
    {PATINA "copper_grate", "waterlogged", CLEAR, .rule = mc_rule_grate},
    {"scaffolding", "bottom distance=7|0..7 waterlogged", CLEAR, PASSABLE},
    {"{slime,honey}_block", "", DIM},
    {"cobweb", "", DIM, PASSABLE},

    // Trees and fungi.
    {"{,stripped_}{" TREE "_{log,wood}," FUNGUS "_{stem,hyphae},bamboo_block}", AXIS, SOLID},
    {"{" EARLY_TREE ",mangrove,{red,orange,yellow}_poplar,{,flowering_}azalea}_leaves",
     "distance=7|1..7 persistent waterlogged", DIM, LEAVES},
    {SAPLING_TREE "_sapling", "stage=0..1", CLEAR, PASSABLE},
    {"mangrove_propagule", "age=0..4 hanging stage=0..1 waterlogged", CLEAR, PASSABLE},
    {"mangrove_roots", "waterlogged", DIM},
    {"creaking_heart", AXIS "creaking_heart_state=uprooted|dormant|awake natural", SOLID},
    {"bee_nest beehive", FACING "honey_level=0..5", SOLID},
    {"{brown,red}_mushroom_block mushroom_stem",
     SIDES_OF("true|false") "up=true|false down=true|false", SOLID},
    {"{nether,warped}_wart_block", "", SOLID},
    {"brown_mushroom", "", CLEAR, PASSABLE, .emission = 1},
    {"shelf_mushroom", "age=0..1" FACING, CLEAR, PASSABLE},
    {"chorus_plant", SIDES "up down", DIM, PASSABLE},
    {"chorus_flower", "age=0..5", DIM, PASSABLE},

    // Plants and crops.
    {POTTABLE " short_grass {short,tall}_dry_grass bush cactus_flower lily_pad nether_sprouts "
     "{weeping,twisting}_vines_plant {,flowering_}azalea bamboo_sapling spore_blossom moss_carpet "
     "red_shrub", "", CLEAR, PASSABLE},
    {"flower_pot potted_{" POTTABLE "," SAPLING_TREE "_sapling,mangrove_propagule,brown_mushroom,"
     "cactus,bamboo,{,flowering_}azalea_bush}", "", CLEAR, PASSABLE},
    {"sunflower lilac rose_bush peony tall_grass large_fern pitcher_plant", TALL, CLEAR, PASSABLE},
    {"pink_petals wildflowers", FACING "flower_amount=1..4", CLEAR, PASSABLE},
    {"leaf_litter", FACING "segment_amount=1..4", CLEAR, PASSABLE},
    {"firefly_bush", "", CLEAR, PASSABLE, .emission = 2},
    {"pale_moss_carpet", "bottom=true|false" SIDES_OF("none|low|tall"), CLEAR, PASSABLE},
    {"pale_hanging_moss", "tip=true|false", CLEAR, PASSABLE},
    {"hanging_roots", "waterlogged", CLEAR, PASSABLE},
    {"vine", SIDES "up", CLEAR, PASSABLE},
    {"{weeping,twisting}_vines", "age=0..25", CLEAR, PASSABLE},
    {"cave_vines", "age=0..25 berries", CLEAR, PASSABLE, .rule = mc_rule_cave_vines},
    {"cave_vines_plant", "berries", CLEAR, PASSABLE, .rule = mc_rule_cave_vines},
    {"glow_lichen", SIDES "up down waterlogged", CLEAR, PASSABLE, .rule = mc_rule_glow_lichen},
    {"sculk_vein", SIDES "up down waterlogged", CLEAR, .rule = mc_rule_veins},
    {"resin_clump", SIDES "up down waterlogged", CLEAR, PASSABLE, .rule = mc_rule_veins},
    {"big_dripleaf", FACING "tilt=none|unstable|partial|full waterlogged", CLEAR, PASSABLE},
    {"big_dripleaf_stem", FACING "waterlogged", CLEAR, PASSABLE},
    {"small_dripleaf", FACING TALL "waterlogged", CLEAR, PASSABLE},
    {"bamboo", "age=0..1 leaves=none|small|large stage=0..1", CLEAR},
    {"cactus", "age=0..15", CLEAR},
    {"sugar_cane", "age=0..15", CLEAR, PASSABLE},
    {"wheat carrots potatoes {pumpkin,melon}_stem", "age=0..7", CLEAR, PASSABLE},
    {"beetroots nether_wart sweet_berry_bush", "age=0..3", CLEAR, PASSABLE},
    {"torchflower_crop", "age=0..1", CLEAR, PASSABLE},
    {"pitcher_crop", "age=0..4" TALL, CLEAR, PASSABLE},
    {"cocoa", "age=0..2" FACING, CLEAR, PASSABLE},
    {"attached_{pumpkin,melon}_stem", FACING, CLEAR, PASSABLE},
    {"pumpkin melon", "", SOLID},
    {"carved_pumpkin", FACING, SOLID},

    // The sea.
    {"seagrass", "?before=1.16", DIM, FLUID, .rule = mc_rule_formerly_clear},
    {"tall_seagrass", TALL "?before=1.16", DIM, FLUID, .rule = mc_rule_formerly_clear},
    {"kelp_plant", "", DIM, FLUID},
    {"kelp", "age=0..25", DIM, FLUID},
    {"{,dead_}" CORAL "_block", "", SOLID},
    {CORAL "{,_fan}", SUBMERGED, CLEAR, PASSABLE},
    {CORAL "_wall_fan", FACING SUBMERGED, CLEAR, PASSABLE},
    {"dead_" CORAL "{,_fan}", SUBMERGED, CLEAR},
    {"dead_" CORAL "_wall_fan", FACING SUBMERGED, CLEAR},
    {"sea_pickle", "pickles=1..4" SUBMERGED "?before=1.16", CLEAR, PASSABLE, .rule = mc_rule_sea_pickle},
    {"conduit", SUBMERGED, CLEAR, .emission = 15},

    // Creatures.
    {"frogspawn", "", CLEAR, PASSABLE},
    {"turtle_egg", "eggs=1..4 hatch=0..2", CLEAR},
    {"sniffer_egg", "hatch=0..2", CLEAR},
    {"dragon_egg", "", CLEAR, .emission = 1},
    {"dried_ghast", FACING "hydration=0..3 waterlogged", CLEAR},
    {"{,wither_}skeleton_skull {zombie,player,creeper,dragon,piglin}_head",
     "powered rotation=0..15", CLEAR, PASSABLE},
    {"{,wither_}skeleton_wall_skull {zombie,player,creeper,dragon,piglin}_wall_head",
     FACING "powered", CLEAR, PASSABLE},
    {PATINA "copper_golem_statue",
     "copper_golem_pose=standing|sitting|running|star" FACING "waterlogged", CLEAR, PASSABLE},
    {"spawner", "", DIM},
    {"trial_spawner",
     "ominous trial_spawner_state=inactive|waiting_for_players|active|"
     "waiting_for_reward_ejection|ejecting_reward|cooldown", DIM, .rule = mc_rule_trial_spawner},
    {"sculk_catalyst", "bloom", SOLID, .emission = 6},
    {"sculk_shrieker", "can_summon shrieking waterlogged", DIM, .height = 8},

    // Lamps.
    {"glowstone sea_lantern shroomlight", "", SOLID, .emission = 15},
    {"{ochre,verdant,pearlescent}_froglight", AXIS, SOLID, .emission = 15},
    {"jack_o_lantern", FACING, SOLID, .emission = 15},
    {"redstone_lamp", "lit", SOLID, .emission = 15},
    {"{,waxed_}copper_bulb", "lit powered", SOLID, .emission = 15},
    {"{,waxed_}exposed_copper_bulb", "lit powered", SOLID, .emission = 12},
    {"{,waxed_}weathered_copper_bulb", "lit powered", SOLID, .emission = 8},
    {"{,waxed_}oxidized_copper_bulb", "lit powered", SOLID, .emission = 4},
    {"{,copper_}torch", "", CLEAR, PASSABLE, .emission = 14},
    {"{,copper_}wall_torch", FACING, CLEAR, PASSABLE, .emission = 14},
    {"soul_torch", "", CLEAR, PASSABLE, .emission = 10},
    {"soul_wall_torch", FACING, CLEAR, PASSABLE, .emission = 10},
    {"redstone_torch", LIT, CLEAR, PASSABLE, .emission = 7},
    {"redstone_wall_torch", FACING LIT, CLEAR, PASSABLE, .emission = 7},
    {"{," PATINA "copper_}lantern", "hanging waterlogged", CLEAR, .emission = 15},
    {"soul_lantern", "hanging waterlogged", CLEAR, .emission = 10},
    {"campfire", FACING LIT "signal_fire waterlogged", CLEAR, .emission = 15},
    {"soul_campfire", FACING LIT "signal_fire waterlogged", CLEAR, .emission = 10},
    {MAYBE_DYED "candle", "candles=1..4 lit waterlogged", CLEAR, PASSABLE, .emission = 3,
     .rule = mc_rule_candles},
    {MAYBE_DYED "candle_cake", "lit", CLEAR, .emission = 3},
    {"end_rod", FACING_UP, CLEAR, PASSABLE, .emission = 14},
    {"beacon", "", DIM, .emission = 15},

    // Furniture, storage and work.
    {"{" DYE ",straw}_bed", FACING "occupied part=foot|head", CLEAR},
    {DYE "_banner", SIGN_ROTATION, CLEAR},
    {DYE "_wall_banner {,chipped_,damaged_}anvil", FACING, CLEAR},
    {WOOD "_sign", SIGN_ROTATION "waterlogged", CLEAR},
    {WOOD "_hanging_sign", "attached" SIGN_ROTATION "waterlogged", CLEAR},
    {WOOD "_wall_{,hanging_}sign", FACING "waterlogged", CLEAR},
    {"ladder", FACING "waterlogged", CLEAR, PASSABLE},
    {WOOD "_shelf", FACING "powered side_chain=unconnected|left|center|right waterlogged", CLEAR,
     .rule = mc_rule_shelf},
    {"chiseled_bookshelf", FACING "slot_0_occupied slot_1_occupied slot_2_occupied "
     "slot_3_occupied slot_4_occupied slot_5_occupied", SOLID},
    {"{,trapped_," PATINA "copper_}chest", FACING "type=single|left|right waterlogged", CLEAR},
    {"ender_chest", FACING "waterlogged", CLEAR, .emission = 7},
    {MAYBE_DYED "shulker_box", FACING_UP, DIM},
    {"barrel", FACING_ANY "open", SOLID},
    {"decorated_pot", "cracked" FACING "waterlogged", CLEAR},
    {"vault", FACING "ominous vault_state=inactive|active|unlocking|ejecting", DIM,
     .rule = mc_rule_vault},
    {"heavy_core", "waterlogged", CLEAR, PASSABLE},
    {"{crafting,cartography,fletching,smithing}_table", "", SOLID},
    {"enchanting_table", "?before=1.18", CLEAR, .height = 12, .rule = mc_rule_enchanting_table},
    {"{,blast_}furnace smoker", FACING "lit", SOLID, .emission = 13},
    {"loom", FACING, SOLID},
    {"stonecutter", FACING, CLEAR, .height = 9},
    {"lectern", FACING "has_book powered", CLEAR, .height = 2},
    {"grindstone", MOUNTED, CLEAR},
    {"brewing_stand", "has_bottle_0 has_bottle_1 has_bottle_2", CLEAR, .emission = 1},
    {"cauldron", "", CLEAR},
    {"{water,powder_snow}_cauldron", "level=1..3", CLEAR},
    {"lava_cauldron", "", CLEAR, .emission = 15},
    {"composter", "level=0..8", CLEAR},
    {"cake", "bites=0..6", CLEAR},
    {"bell", "attachment=floor|ceiling|single_wall|double_wall" FACING "powered", CLEAR},
    {"jukebox", "has_record", SOLID},
    {"respawn_anchor", "charges=0..4", SOLID, .rule = mc_rule_respawn_anchor},

    // Redstone and rails.
    {"redstone_wire", SIDES_OF("none|side|up") POWER, CLEAR, PASSABLE},
    {"repeater", "delay=1..4" FACING "locked powered", CLEAR, PASSABLE},
    {"comparator", FACING "mode=compare|subtract powered", CLEAR, PASSABLE},
    {"lever " SWITCH_MATERIAL "_button", MOUNTED "powered", CLEAR, PASSABLE},
    {SWITCH_MATERIAL "_pressure_plate", "powered", CLEAR},
    {"{light,heavy}_weighted_pressure_plate", POWER, CLEAR},
    {"tripwire", "attached disarmed powered" SIDES, CLEAR, PASSABLE},
    {"tripwire_hook", "attached" FACING "powered", CLEAR, PASSABLE},
    {"daylight_detector", "inverted" POWER, CLEAR, .height = 6},
    {"sculk_sensor", SENSOR, CLEAR, .emission = 1, .height = 8},
    {"calibrated_sculk_sensor", FACING SENSOR, CLEAR, .emission = 1, .height = 8},
    {PATINA "lightning_rod", FACING_UP "powered waterlogged", CLEAR},
    {"observer", "facing=south|north|west|east|up|down powered", SOLID},
    {"target", POWER, SOLID},
    {"tnt", "unstable", SOLID},
    {"dispenser dropper", FACING_ANY "triggered", SOLID},
    {"crafter", "crafting" ORIENTATION "triggered", SOLID},
    {"hopper", "enabled=true|false facing=down|north|south|west|east", CLEAR},
    {"{,sticky_}piston", "extended" FACING_ANY, CLEAR, .rule = mc_rule_piston},
    {"piston_head", FACING_ANY "short type=normal|sticky", CLEAR, .rule = mc_rule_piston_head},
    {"moving_piston", FACING_ANY "type=normal|sticky", CLEAR},
    {"note_block",
     "instrument=harp|basedrum|snare|hat|bass|flute|bell|guitar|chime|xylophone|iron_xylophone|"
     "cow_bell|didgeridoo|bit|banjo|pling|trumpet|trumpet_exposed|trumpet_weathered|"
     "trumpet_oxidized|zombie|skeleton|creeper|dragon|wither_skeleton|piglin|custom_head "
     "note=0..24 powered", SOLID},
    {"rail", RAIL_SHAPE "|north_west|north_east|south_west|south_east waterlogged", CLEAR, PASSABLE},
    {"{powered,detector,activator}_rail", "powered" RAIL_SHAPE " waterlogged", CLEAR, PASSABLE},

    // Portals.
    {"nether_portal", "axis=x|z", CLEAR, PASSABLE, .emission = 11},
    {"end_portal", "", CLEAR, PASSABLE, .emission = 15},
    {"end_gateway", "", DIM, PASSABLE, .emission = 15},
    {"end_portal_frame", "eye" FACING, CLEAR, .emission = 1, .height = 13,
     .rule = mc_rule_portal_frame},

    // Map makers' tools.
    {"light", "level=15|0..15 waterlogged ?before=1.20.5", CLEAR, PASSABLE, .rule = mc_rule_light_block},
    {"barrier", "waterlogged ?before=1.20.5", CLEAR, .rule = mc_rule_formerly_clear},
    {"structure_void", "", CLEAR, PASSABLE},
    {"structure_block", "mode=load|save|corner|data", SOLID},
    {"jigsaw", ORIENTATION, SOLID},
    {"{,repeating_,chain_}command_block", "conditional" FACING_ANY, SOLID},
    {"test_block", "mode=start|log|fail|accept", SOLID},
    {"test_instance_block", "", DIM},
};
// clang-format on

const size_t mc_vanilla_family_count = sizeof mc_vanilla_families / sizeof *mc_vanilla_families;
