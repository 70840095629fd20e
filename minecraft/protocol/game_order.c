#include "minecraft/protocol/game_order.h"

#define DYE                                                                                        \
    "{white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,"    \
    "green,red,black}"
#define LATER_TREES "spruce,birch,jungle,acacia,cherry,dark_oak,pale_oak"
#define SAPLING_TREE "{oak," LATER_TREES "}"
#define TREE "{oak," LATER_TREES ",mangrove}"
#define WOOD_BUT_OAK "{" LATER_TREES ",mangrove,bamboo}"
#define WOOD "{oak," WOOD_BUT_OAK "}"
#define SIGN_TREE "{oak,spruce,birch,acacia,cherry,jungle,dark_oak,pale_oak}"
#define FUNGUS "{crimson,warped}"
#define CORAL "{dead_,}{tube,brain,bubble,fire,horn}_coral"
#define OLDEST_FIRST "{oxidized_,weathered_,exposed_,}"

// clang-format off
const char *const mc_game_blocks[] = {
    "air stone {,polished_}granite {,polished_}diorite {,polished_}andesite grass_block "
    "{,coarse_}dirt podzol cobblestone {oak,spruce,birch,jungle,acacia,cherry,dark_oak}_planks "
    "pale_oak_wood {pale_oak,mangrove,bamboo}_planks bamboo_mosaic " SAPLING_TREE "_sapling "
    "mangrove_propagule bedrock water lava {,suspicious_,red_}sand {,suspicious_}gravel "
    "{,deepslate_}gold_ore {,deepslate_}iron_ore {,deepslate_}coal_ore nether_gold_ore "
    TREE "_log {,muddy_}mangrove_roots bamboo_block "
    "stripped_{spruce,birch,jungle,acacia,cherry,dark_oak,pale_oak,oak,mangrove}_log "
    "stripped_bamboo_block {oak,spruce,birch,jungle,acacia,cherry,dark_oak,mangrove}_wood "
    "stripped_" TREE "_wood " TREE "_leaves {,flowering_}azalea_leaves {,wet_}sponge glass "
    "{,deepslate_}lapis_ore lapis_block dispenser {,chiseled_,cut_}sandstone note_block "
    DYE "_bed {powered,detector}_rail sticky_piston cobweb short_grass fern dead_bush "
    "{,tall_}seagrass piston{,_head} " DYE "_wool moving_piston dandelion torchflower poppy "
    "blue_orchid allium azure_bluet {red,orange,white,pink}_tulip oxeye_daisy cornflower "
    "wither_rose lily_of_the_valley {brown,red}_mushroom {gold,iron}_block bricks tnt "
    "{,chiseled_}bookshelf mossy_cobblestone obsidian {,wall_}torch fire soul_fire spawner "
    "creaking_heart oak_stairs chest redstone_wire {,deepslate_}diamond_ore diamond_block "
    "crafting_table wheat farmland furnace {" SIGN_TREE ",mangrove,bamboo}_sign oak_door ladder "
    "rail cobblestone_stairs {" SIGN_TREE ",mangrove,bamboo}_wall_sign "
    "{" SIGN_TREE ",crimson,warped,mangrove,bamboo}_hanging_sign "
    "{" SIGN_TREE ",mangrove,crimson,warped,bamboo}_wall_hanging_sign lever stone_pressure_plate "
    "iron_door " WOOD "_pressure_plate {,deepslate_}redstone_ore redstone_{,wall_}torch "
    "stone_button snow ice snow_block cactus clay sugar_cane jukebox oak_fence netherrack "
    "soul_{sand,soil} {,polished_}basalt soul_{,wall_}torch glowstone nether_portal "
    "carved_pumpkin jack_o_lantern cake repeater " DYE "_stained_glass " WOOD "_trapdoor "
    "{,mossy_,cracked_,chiseled_}stone_bricks packed_mud mud_bricks infested_{stone,cobblestone} "
    "infested_{,mossy_,cracked_,chiseled_}stone_bricks {brown,red}_mushroom_block mushroom_stem ",

    "iron_{bars,chain} glass_pane pumpkin melon {attached_,}{pumpkin,melon}_stem vine glow_lichen "
    "resin_clump oak_fence_gate {,stone_,mud_}brick_stairs mycelium lily_pad resin_{block,bricks} "
    "resin_brick_{stairs,slab,wall} chiseled_resin_bricks "
    "nether_{bricks,brick_fence,brick_stairs,wart} enchanting_table brewing_stand "
    "{,water_,lava_,powder_snow_}cauldron end_portal{,_frame} end_stone dragon_egg redstone_lamp "
    "cocoa sandstone_stairs {,deepslate_}emerald_ore ender_chest tripwire{_hook,} emerald_block "
    "{spruce,birch,jungle}_stairs command_block beacon {,mossy_}cobblestone_wall flower_pot "
    "potted_torchflower potted_" SAPLING_TREE "_sapling potted_{mangrove_propagule,fern,dandelion,"
    "poppy,blue_orchid,allium,azure_bluet,red_tulip,orange_tulip,white_tulip,pink_tulip,"
    "oxeye_daisy,cornflower,lily_of_the_valley,wither_rose,red_mushroom,brown_mushroom,dead_bush,"
    "cactus} carrots potatoes " WOOD "_button {,wither_}skeleton_{,wall_}skull "
    "{zombie,player,creeper,dragon,piglin}_{,wall_}head {,chipped_,damaged_}anvil trapped_chest "
    "{light,heavy}_weighted_pressure_plate comparator daylight_detector redstone_block "
    "nether_quartz_ore hopper {,chiseled_}quartz_block quartz_{pillar,stairs} activator_rail "
    "dropper " DYE "_terracotta " DYE "_stained_glass_pane "
    "{acacia,cherry,dark_oak,pale_oak,mangrove,bamboo,bamboo_mosaic}_stairs slime_block barrier "
    "light iron_trapdoor prismarine{,_bricks} dark_prismarine prismarine_{,brick_}stairs "
    "dark_prismarine_stairs prismarine_{,brick_}slab dark_prismarine_slab sea_lantern hay_block "
    DYE "_carpet terracotta coal_block packed_ice sunflower lilac rose_bush peony tall_grass "
    "large_fern " DYE "_banner " DYE "_wall_banner {,chiseled_,cut_}red_sandstone "
    "red_sandstone_stairs " WOOD "_slab "
    "{bamboo_mosaic,{,smooth_}stone,{,cut_}sandstone,petrified_oak,cobblestone}_slab "
    "{,stone_,mud_,nether_}brick_slab quartz_slab {,cut_}red_sandstone_slab purpur_slab "
    "smooth_{stone,sandstone,quartz,red_sandstone} " WOOD_BUT_OAK "_fence_gate "
    WOOD_BUT_OAK "_fence " WOOD_BUT_OAK "_door end_rod chorus_{plant,flower} "
    "purpur_{block,pillar,stairs} end_stone_bricks torchflower_crop pitcher_{crop,plant} ",

    "beetroots dirt_path end_gateway {repeating,chain}_command_block frosted_ice "
    "{magma,nether_wart}_block red_nether_bricks bone_block structure_void observer shulker_box "
    DYE "_shulker_box " DYE "_glazed_terracotta " DYE "_concrete " DYE "_concrete_powder kelp "
    "kelp_plant dried_kelp_block turtle_egg sniffer_egg " CORAL "_block " CORAL " " CORAL "_fan "
    CORAL "_wall_fan sea_pickle blue_ice conduit bamboo_sapling {,potted_}bamboo void_air "
    "cave_air bubble_column {polished_granite,smooth_red_sandstone,mossy_stone_brick,"
    "polished_diorite,mossy_cobblestone,end_stone_brick,stone,smooth_sandstone,smooth_quartz,"
    "granite,andesite,red_nether_brick,polished_andesite,diorite}_stairs {polished_granite,"
    "smooth_red_sandstone,mossy_stone_brick,polished_diorite,mossy_cobblestone,end_stone_brick,"
    "smooth_sandstone,smooth_quartz,granite,andesite,red_nether_brick,polished_andesite,"
    "diorite}_slab {brick,prismarine,red_sandstone,mossy_stone_brick,granite,stone_brick,"
    "mud_brick,nether_brick,andesite,red_nether_brick,sandstone,end_stone_brick,diorite}_wall "
    "scaffolding loom barrel smoker blast_furnace {cartography,fletching}_table grindstone "
    "lectern smithing_table stonecutter bell {,soul_}lantern {,soul_}campfire sweet_berry_bush "
    "{,stripped_}warped_stem {,stripped_}warped_hyphae warped_{nylium,fungus,wart_block,roots} "
    "nether_sprouts {,stripped_}crimson_stem {,stripped_}crimson_hyphae crimson_{nylium,fungus} "
    "shroomlight {weeping,twisting}_vines{,_plant} crimson_{roots,planks} warped_planks "
    FUNGUS "_slab " FUNGUS "_pressure_plate " FUNGUS "_fence " FUNGUS "_trapdoor "
    FUNGUS "_fence_gate " FUNGUS "_stairs " FUNGUS "_button " FUNGUS "_door " FUNGUS "_sign "
    FUNGUS "_wall_sign structure_block jigsaw composter target bee_nest beehive "
    "{honey,honeycomb,netherite}_block ancient_debris crying_obsidian respawn_anchor "
    "potted_" FUNGUS "_fungus potted_" FUNGUS "_roots lodestone blackstone{,_stairs,_wall,_slab} "
    "polished_blackstone {,cracked_}polished_blackstone_bricks chiseled_polished_blackstone "
    "polished_blackstone_brick_{slab,stairs,wall} gilded_blackstone "
    "polished_blackstone_{stairs,slab,pressure_plate,button,wall} "
    "{chiseled,cracked}_nether_bricks quartz_bricks candle " DYE "_candle candle_cake ",

    DYE "_candle_cake amethyst_block budding_amethyst amethyst_cluster "
    "{large,medium,small}_amethyst_bud {,polished_}tuff{,_slab,_stairs,_wall} chiseled_tuff "
    "tuff_bricks tuff_brick_{slab,stairs,wall} chiseled_tuff_bricks calcite tinted_glass "
    "powder_snow {,calibrated_}sculk_sensor sculk{,_vein,_catalyst,_shrieker} copper_block "
    "{exposed,weathered,oxidized}_copper {,deepslate_}copper_ore " OLDEST_FIRST "cut_copper "
    "{,waxed_}" OLDEST_FIRST "chiseled_copper " OLDEST_FIRST "cut_copper_stairs "
    OLDEST_FIRST "cut_copper_slab waxed_copper_block waxed_{weathered,exposed,oxidized}_copper "
    "waxed_" OLDEST_FIRST "cut_copper waxed_" OLDEST_FIRST "cut_copper_stairs "
    "waxed_" OLDEST_FIRST "cut_copper_slab {,waxed_}{,exposed_,oxidized_,weathered_}copper_door "
    "{,waxed_}{,exposed_,oxidized_,weathered_}copper_trapdoor "
    "{,waxed_}{,exposed_,weathered_,oxidized_}copper_grate "
    "{,waxed_}{,exposed_,weathered_,oxidized_}copper_bulb lightning_rod pointed_dripstone "
    "dripstone_block cave_vines{,_plant} spore_blossom {,flowering_}azalea moss_carpet "
    "pink_petals moss_block big_dripleaf{,_stem} small_dripleaf hanging_roots rooted_dirt mud "
    "deepslate {cobbled,polished}_deepslate{,_stairs,_slab,_wall} "
    "deepslate_{tile,brick}{s,_stairs,_slab,_wall} chiseled_deepslate "
    "cracked_deepslate_{bricks,tiles} infested_deepslate smooth_basalt "
    "raw_{iron,copper,gold}_block potted_{,flowering_}azalea_bush "
    "{ochre,verdant,pearlescent}_froglight frogspawn reinforced_deepslate decorated_pot crafter "
    "trial_spawner vault heavy_core pale_moss_{block,carpet} pale_hanging_moss "
    "{,potted_}{open,closed}_eyeblossom",

    NULL,
};
// clang-format on

const char *const mc_game_values[] = {
    "true false",
    "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25",
    "x y z",
    "down north south west east",
    "north east south west up down",
    "top bottom double",
    "upper lower",
    "head foot",
    "single left right",
    "up side none",
    "none low tall",
    "none small large",
    "none unstable partial full",
    "normal sticky",
    "compare subtract",
    "save load corner data",
    "floor wall ceiling single_wall double_wall",
    "tip_merge tip frustum middle base",
    "straight {inner,outer}_{left,right}",
    "north_south east_west ascending_{east,west,north,south} south_{east,west} north_{west,east}",
    "{down,up}_{east,north,south,west} {west,east,north,south}_up",
    "inactive active unlocking ejecting",
    "inactive waiting_for_players active waiting_for_reward_ejection ejecting_reward cooldown",
    ("harp basedrum snare hat bass flute bell guitar chime {,iron_}xylophone cow_bell didgeridoo "
     "bit banjo pling zombie skeleton creeper dragon wither_skeleton piglin custom_head"),
    "awake uprooted",
    NULL,
};
