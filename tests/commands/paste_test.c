// wick-host paste, copy and undo.

#include "commands/pasted_world.h"
#include "minecraft/chunk/paletted.h"
#include "support/check.h"

// Along x: a lamp, a chest with a cow on it, leaves, and air. It is a desert.
#define ROW(blocks, rest)                                                                          \
    "{Version:2,DataVersion:3700,Width:4s,Height:1s,Length:1s,Metadata:{WEOffsetX:2,WEOffsetY:0,"  \
    "WEOffsetZ:0},"                                                                                \
    "Palette:{" blocks "},BlockData:[B;0,1,2,3]," rest "}"
#define FURNISHED                                                                                  \
    ROW("glowstone:0,'chest[facing=north]':1,oak_leaves:2,air:3",                                  \
        "BiomePalette:{desert:0},BiomeData:[B;0,0,0,0],BlockEntities:[{Id:'chest',Pos:[I;1,0,0],"  \
        "n:7b}],"                                                                                  \
        "Entities:[{Id:'cow',Pos:[1.5d,0.875d,0.5d],Rotation:[0f,0f],UUID:[I;1,2,3,4]}]")

static int32_t version;
static const char *more_tags;

static unsigned in_version(lit_chunk *chunk) {
    chunk->recipe.version = version;
    chunk->recipe.biome_count = version == GAME_1_14_4 ? 256 : version <= GAME_1_17_1 ? 1024 : 0;
    chunk->recipe.more_tags = chunk->recipe.x == 0 && chunk->recipe.z == 0 ? more_tags : NULL;
    return chunk->recipe.x % 2 ? ANVIL_LZ4 : ANVIL_ZLIB;
}

// Chunks -2 to 1, so that the four in the middle, in four regions, have all their neighbours.
static void make_world(int32_t data_version, const char *tags) {
    version = data_version;
    more_tags = tags;
    assert_shell("rm -rf w old");
    store_lit_world("w/region", (wick_chunk_pos){-2, -2}, 4, 4, in_version);
    write_snbt("row.schem", FURNISHED);
}

static void each_version_gets_its_own_form(void **state) {
    (void)state;
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_16_5, GAME_1_17_1, GAME_1_20_4,
                                       GAME_26_3};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        make_world(versions[i], NULL);
        assert_shell("cp -r w old");
        const host_run *run = RUN_OK("paste", "w", "row.schem", "-1", "40", "-1", "--json");
        assert_true(number_in(run->json, "blocks") == 3 &&
                    number_in(run->json, "edited_chunks") == 2);
        assert_int_equal(strstr(run->err, "not converted from data version 3700") != NULL,
                         version != GAME_1_20_4);
        assert_string_equal(saved_block("w", -1, 40, -1), "glowstone");
        assert_string_equal(saved_block("w", 0, 40, -1),
                            "chest[facing=north,type=single,waterlogged=false]");
        assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, -1, 40, 3), 11);
        assert_exact("w", 4);
        assert_string_equal(saved_tag("w/region", 0, -1,
                                      version <= GAME_1_17_1 ? "TileEntities" : "block_entities"),
                            "[{x:0,y:40,z:-1,id:'chest',n:7b}]");
        const char *cow =
            saved_tag(version < GAME_1_17_1 ? "w/region" : "w/entities", 0, -1, "Entities");
        assert_mentions(cow, version == GAME_1_14_4 ? "Pos:[0.5d,40.875d,-0.5d],UUIDMost:"
                                                    : "Pos:[0.5d,40.875d,-0.5d],UUID:[I;");
        assert_null(strstr(cow, "1,2,3,4"));
        const char *terrain = saved_tag("w/region", 0, -1, "");
        assert_mentions(terrain, version <= GAME_1_17_1 ? ",1,1,1,2," : "'minecraft:desert'");
        assert_mentions(terrain, version <= GAME_1_17_1
                                     ? "Properties:{distance:'7',persistent:'false'}"
                                 : version == GAME_26_3 ? "id:'minecraft:oak_leaves'"
                                                        : "waterlogged:'false'");

        // What was pasted is what is copied, so pasting that changes no block.
        run = RUN_OK("copy", "w", "2,40,-1,-1,40,-1", "--out", "back.schem", "--json");
        assert_true(number_in(run->json, "block_entities") == 1 &&
                    number_in(run->json, "entities") == 1 &&
                    number_in(run->json, "data_version") == version);
        run = RUN_OK("paste", "w", "back.schem", "-1", "40", "-1", "--without-entities", "--json");
        assert_true(json_is_null(json_object_get(run->json, "undo_file")) && !*run->err);

        assert_false(has_same_chunks("w", "old"));
        RUN_OK("undo", "w");
        assert_true(has_same_chunks("w", "old"));
        assert_shell("test ! -e w/wick-undo -a ! -e w/entities");
        assert_bad_input(RUN_HOST("undo", "w"), "there is no paste to undo");
    }
}

static void it_is_turned_and_placed_as_asked(void **state) {
    (void)state;
    make_world(GAME_1_20_4, NULL);
    RUN_OK("paste", "w", "row.schem", "3", "15", "3", "--turn", "-90", "--without-air");
    assert_string_equal(saved_block("w", 3, 15, 6), "glowstone");
    assert_string_equal(saved_block("w", 3, 15, 5),
                        "chest[facing=west,type=single,waterlogged=false]");
    assert_string_equal(saved_block("w", 3, 15, 3), "stone");
    assert_mentions(saved_tag("w/entities", 0, 0, ""),
                    "{DataVersion:3700,Position:[I;0,0],Entities:[{id:'cow',Rotation:[270f,0f],Pos:"
                    "[3.5d,15.875d,5.5d]");
    RUN_OK("paste", "w", "row.schem", "-5", "15", "-9", "--mirror", "x", "--at-origin",
           "--without-biomes", "--without-entities");
    assert_string_equal(saved_block("w", -7, 15, -9), "glowstone");
    assert_string_equal(saved_block("w", -10, 15, -9), "air");
    assert_null(strstr(saved_tag("w/region", -1, -1, ""), "desert"));
    assert_shell("test ! -e w/entities/r.-1.-1.mca");
    assert_exact("w", 4);
}

static void what_belonged_to_replaced_blocks_goes(void **state) {
    (void)state;
    // The last cell, at x 3, is air before and after.
    make_world(GAME_1_20_4, "{block_entities:[{x:0,y:17,z:0,id:'bell'},{x:9,y:17,z:0,id:'bed'}],"
                            "block_ticks:[{x:1,y:17,z:0},{x:3,y:17,z:0}],fluid_ticks:[{x:2,y:17,z:"
                            "0}],PostProcessing:[[16s],[16s,19s],[]]}");
    store_snbt("w/poi", 0, 0,
               "{Sections:{0:{Valid:1b},1:{Valid:1b,Records:[{pos:[I;0,17,0]},{pos:[I;9,17,0]}]}},"
               "DataVersion:3700}");
    store_snbt("w/entities", 0, 0, "{Entities:[{id:'pig'}],DataVersion:3700}");
    RUN_OK("paste", "w", "row.schem", "0", "17", "0");
    assert_string_equal(saved_tag("w/region", 0, 0, "block_entities"),
                        "[{x:9,y:17,z:0,id:'bed'},{x:1,y:17,z:0,id:'chest',n:7b}]");
    assert_string_equal(saved_tag("w/region", 0, 0, "block_ticks"), "[{x:3,y:17,z:0}]");
    assert_string_equal(saved_tag("w/region", 0, 0, "fluid_ticks"), "[]");
    assert_string_equal(saved_tag("w/region", 0, 0, "PostProcessing"), "[[16s],[19s],[]]");
    assert_string_equal(
        saved_tag("w/poi", 0, 0, ""),
        "{Sections:{0:{Valid:1b},1:{Valid:0b,Records:[{pos:[I;9,17,0]}]}},DataVersion:3700}");
    assert_mentions(saved_tag("w/entities", 0, 0, "Entities"), "[{id:'pig'},{id:'cow'");
}

// The floor's 16 in every column, but for the first three.
static const char *heightmap(uint32_t a, uint32_t b, uint32_t c) {
    static char text[1024];
    uint32_t heights[256] = {a, b, c};
    for (int i = 3; i < 256; i++)
        heights[i] = 16;
    mc_buffer out = {0};
    mc_put_number(&out, mc_longs_needed(256, 9, version == GAME_1_14_4), 4);
    mc_put_longs(&out, heights, 256, 9, version == GAME_1_14_4);
    snprintf(text, sizeof text, "%s", snbt_of((mc_nbt_value){MC_NBT_LONG_ARRAY, mc_span_of(&out)}));
    mc_buffer_free(&out);
    return text;
}

static void heightmaps_follow_or_are_left_to_the_game(void **state) {
    (void)state;
    for (int old = 0; old < 2; old++) {
        char tags[4096];
        version = old ? GAME_1_14_4 : GAME_1_16_5;
        const char *flat = heightmap(16, 16, 16);
        snprintf(tags, sizeof tags,
                 "{Heightmaps:{WORLD_SURFACE:%s,MOTION_BLOCKING_NO_LEAVES:%s,OCEAN_FLOOR:[L;1]}}",
                 flat, flat);
        make_world(version, tags);
        write_snbt("mixed.schem", ROW("stone:0,torch:1,oak_leaves:2,air:3", "n:0"));
        RUN_OK("paste", "w", "mixed.schem", "0", "200", "0");
        flat = heightmap(201, 201, 201);
        assert_string_equal(saved_tag("w/region", 0, 0, "Heightmaps/WORLD_SURFACE"), flat);
        flat = heightmap(201, 16, 16);
        assert_string_equal(saved_tag("w/region", 0, 0, "Heightmaps/MOTION_BLOCKING_NO_LEAVES"),
                            flat);
        assert_string_equal(saved_tag("w/region", 0, 0, "Heightmaps/OCEAN_FLOOR"), "");
        assert_exact("w", 4);
        write_snbt("mod.schem", ROW("'mod:pipe':0,air:1,cave_air:2,void_air:3", "n:0"));
        RUN_OK("paste", "w", "mod.schem", "0", "201", "0", "--unknown-blocks", "opaque");
        assert_string_equal(saved_tag("w/region", 0, 0, "Heightmaps"), "{}");
    }
}

static unsigned with_gaps(lit_chunk *chunk) {
    chunk->recipe.version = GAME_1_16_5;
    chunk->recipe.status = chunk->recipe.x == 1 && chunk->recipe.z == 0 ? "features" : NULL;
    chunk->palette[1] = chunk->recipe.z == 4 ? "mod:lamp" : chunk->palette[1];
    return ANVIL_ZLIB;
}

static void it_refuses_by_name_before_it_writes(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 2, 5, with_gaps);
    write_snbt("row.schem", FURNISHED);
    write_snbt("new.schem",
               ROW("tuff:0,'cherry_log[axis=x]':1,'stone_stairs[facing=up]':2,air:3", "n:0"));
    write_snbt("mod.schem", ROW("'mod:pipe[a=b]':0,air:1,cave_air:2,void_air:3", "n:0"));
    write_snbt("grove.schem", ROW("stone:0,air:1,cave_air:2,void_air:3",
                                  "BiomePalette:{meadow:0},BiomeData:[B;0,0,0,0]"));
    write_text("w/session.lock", "");
    assert_shell("cp -r w old");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "-2", "20", "0"),
                     "chunk -1, 0 does not exist");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "14", "20", "0"),
                     "chunk 1, 0 is unfinished");
    assert_bad_input(RUN_HOST("copy", "w", "-1,0,0,16,0,0", "--out", "a.nbt"),
                     "chunk -1, 0 does not exist; chunk 1, 0 is unfinished");
    assert_bad_input(RUN_HOST("paste", "w", "new.schem", "0", "20", "0"),
                     "lacks these blocks: minecraft:tuff; minecraft:cherry_log; "
                     "minecraft:stone_stairs[facing=up");
    assert_bad_input(RUN_HOST("paste", "w", "mod.schem", "0", "20", "0"),
                     "unknown blocks: mod:pipe. Describe them");
    assert_bad_input(RUN_HOST("paste", "w", "grove.schem", "0", "20", "0"),
                     "lacks these biomes: minecraft:meadow");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "0", "20", "40"),
                     "depends on unknown blocks: mod:lamp");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "0", "-1", "0"),
                     "0 -1 0 would lie outside the world, which reaches from y 0 to 255");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "0", "20"), "Z is missing");
    assert_bad_input(RUN_HOST("paste", "w", "row.schem", "0", "20", "0", "--turn", "1"),
                     "'1' is not degrees");
    assert_bad_input(RUN_HOST("copy", "w", "1,2,3", "--out", "a.nbt"), "BOX is not two corners");
    assert_bad_input(RUN_HOST("copy", "w", "0,0,0,1,1,1", "--out", "a.txt"), "must end in .schem");
    assert_bad_input(RUN_HOST("copy", "w", "0,0,0,999,999,999", "--out", "a.nbt"),
                     "the limit is 134,217,728");
    assert_int_equal(
        number_in(RUN_OK("paste", "w", "row.schem", "0", "20", "0", "--dry-run", "--json")->json,
                  "blocks"),
        3);
    assert_shell("diff -r w old");
    // Its last cell is in the unfinished chunk, but is air.
    RUN_OK("paste", "w", "row.schem", "13", "20", "0", "--without-air", "--without-biomes");
}

// Beside a missing neighbour, light that may have come from there stays, and an unlit chunk stays
// so.
static unsigned with_edge_light(lit_chunk *chunk) {
    chunk->light[WICK_BLOCK_LIGHT][wick_cell_index(0, 15, 2) / 2] = 9;
    chunk->recipe.unlit = chunk->recipe.x == 1;
    return ANVIL_ZLIB;
}

static void edges_are_lit_as_by_relight(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 2, 1, with_edge_light);
    write_snbt("row.schem", FURNISHED);
    RUN_OK("paste", "w", "row.schem", "14", "20", "8");
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 0, 31, 2), 9);
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 16, 21, 8), 12);
    assert_string_equal(saved_tag("w/region", 1, 0, "isLightOn"), "0b");
    assert_int_equal(number_in(RUN_OK("relight", "w", "--dry-run", "--json")->json, "rewritten"),
                     0);
}

static void undo_keeps_what_was_built_since(void **state) {
    (void)state;
    for (int old = 0; old < 2; old++) {
        const char *list = old ? "TileEntities" : "block_entities",
                   *folder = old ? "w/region" : "w/entities";
        make_world(old ? GAME_1_16_5 : GAME_1_20_4,
                   old ? "{TileEntities:[{x:1,y:15,z:0,id:'bell'}]}"
                       : "{block_entities:[{x:1,y:15,z:0,id:'bell'}]}");
        write_snbt("gold.schem", "{Width:1s,Height:2s,Length:1s,Palette:{gold_block:0},BlockData:["
                                 "B;0,0],Entities:[{Id:'pig',Pos:[0d,0d,0d]}]}");
        RUN_OK("paste", "w", "row.schem", "0", "15", "0");
        RUN_OK("paste", "w", "gold.schem", "2", "15", "0");
        assert_shell("cp w/wick-undo/1.undo stray.undo");
        assert_bad_input(RUN_HOST("undo", "w", "stray.undo"), "may be of another world");
        const host_run *run = RUN_HOST("undo", "w", "w/wick-undo/1.undo", "--json");
        assert_true(run->status == 1 && number_in(run->json, "skipped") == 1);
        assert_string_equal(saved_block("w", 0, 15, 0), "stone");
        assert_string_equal(saved_block("w", 2, 15, 0), "gold_block");
        assert_string_equal(saved_tag("w/region", 0, 0, list), "[{x:1,y:15,z:0,id:'bell'}]");
        assert_mentions(saved_tag(folder, 0, 0, "Entities"), "[{id:'pig'");
        assert_null(strstr(saved_tag(folder, 0, 0, "Entities"), "cow"));
        assert_null(old ? strstr(saved_tag("w/region", 0, 0, "Biomes"), "2") : NULL);
        assert_exact("w", 4);
        RUN_OK("undo", "w", "w/wick-undo/1.undo", "--force");
        assert_string_equal(saved_block("w", 2, 15, 0), "stone");
        assert_string_equal(saved_block("w", 2, 16, 0), "gold_block");
        patch_file("w/wick-undo/2.undo", 40, 0x12345678, 4);
        assert_bad_input(RUN_HOST("undo", "w"), "2.undo: it is damaged");
    }
}

// The game's own heightmaps and light are the reference: a chunk is copied whole to another place.
static void a_real_chunk_moves_with_its_heightmaps(void **state) {
    (void)state;
    static const struct {
        const char *world;
        int low, high, x, z, to_x, to_z;
    } cases[] = {{"ocean-1.14.4", 0, 255, 6, -13, 15, -12},
                 {"height-1.17.1", -64, 319, -31, -2, -16, -2},
                 {"paper-overworld-1.20.4", -64, 319, -11, 1, 0, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[2 * PATH_MAX];
        snprintf(line, sizeof line, "worlds/%s", cases[i].world);
        const char *path = find_data(line);
        const int x = cases[i].x * 16, z = cases[i].z * 16, to_x = cases[i].to_x,
                  to_z = cases[i].to_z;
        snprintf(line, sizeof line,
                 "rm -rf w; cp -r '%s' w; chmod -R u+w w; H=\"$WICK_HOST\"; \"$H\" copy w %d %d %d "
                 "%d %d %d --out a.schem && "
                 "\"$H\" paste w a.schem %d %d %d && \"$H\" verify w --chunks %d,%d,%d,%d",
                 path, x, cases[i].low, z, x + 15, cases[i].high, z + 15, to_x * 16, cases[i].low,
                 to_z * 16, to_x - 1, to_z - 1, to_x + 1, to_z + 1);
        assert_shell(line);
        static const char *const tags[] = {"Heightmaps/WORLD_SURFACE", "Heightmaps/MOTION_BLOCKING",
                                           "Heightmaps/MOTION_BLOCKING_NO_LEAVES",
                                           "Heightmaps/OCEAN_FLOOR"};
        for (size_t k = 0; k < COUNT_OF(tags); k++) {
            snprintf(line, sizeof line, "%s",
                     saved_tag("w/region", cases[i].x, cases[i].z, tags[k]));
            assert_mentions(line, "[L;");
            assert_string_equal(saved_tag("w/region", to_x, to_z, tags[k]), line);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_version_gets_its_own_form),
        scratch_test(it_is_turned_and_placed_as_asked),
        scratch_test(what_belonged_to_replaced_blocks_goes),
        scratch_test(heightmaps_follow_or_are_left_to_the_game),
        scratch_test(it_refuses_by_name_before_it_writes),
        scratch_test(edges_are_lit_as_by_relight),
        scratch_test(undo_keeps_what_was_built_since),
        scratch_test(a_real_chunk_moves_with_its_heightmaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
