// Schematic files into buffers and out, through wick.minecraft/1.

#include "anvil/compression.h"
#include "anvil/snbt.h"
#include "blocks/table.h"
#include "edit/schematic_recipe.h"
#include "game_host.h"
#include "support/check.h"
#include "support/file.h"

static game_host *game;
static mc_blocks *blocks;

#define CALL_GAME(...) GAME_CALL(game, __VA_ARGS__)

static int open_game(void **state) {
    (void)state;
    blocks = block_table_create(NULL);
    game = game_open(V1_21_11, NULL, NULL);
    game->learns[WICK_NAME_STATE] = game->learns[WICK_NAME_BIOME] = true;
    return 0;
}

static int close_game(void **state) {
    (void)state;
    game_close(game);
    mc_blocks_destroy(blocks);
    return 0;
}

static wick_schematic_info info;

// Frees the file.
static wick_handle load(mc_buffer file) {
    wick_handle buffer = 0;
    info = (wick_schematic_info){.size = sizeof info};
    assert_ok(CALL_GAME(minecraft.load_schematic, file.bytes, file.size, NULL, &info, &buffer));
    mc_buffer_free(&file);
    return buffer;
}

static mc_buffer save(wick_handle buffer, uint32_t format, uint32_t data_version) {
    byte_buffer file = {0};
    info = (wick_schematic_info){.size = sizeof info};
    assert_ok(CALL_GAME(
        minecraft.save_schematic, buffer,
        SIZED(wick_schematic_save_options, .format = format, .data_version = data_version),
        append_bytes, &file, &info));
    return (mc_buffer){file.bytes, file.length, .capacity = file.length};
}

// What a buffer holds, as text: its cells in order, counted from its lowest corner.
typedef enum part { OFFSET, BLOCKS, BIOMES, PAYLOADS, ENTITIES, PARTS } part;

// This host takes any name as it is spelt, so it may have several ids for one state.
static const char *full_name(part which, uint32_t id) {
    const char *name = game_name(game, which == BIOMES ? WICK_NAME_BIOME : WICK_NAME_STATE, id);
    if (which != BIOMES) {
        assert_true(mc_blocks_intern_text(blocks, mc_text_of(name), MC_NEWEST_VERSION, &id, NULL));
        name = mc_blocks_name(blocks, id);
    }
    return name + strlen("minecraft:");
}

static void print_cells(FILE *out, wick_handle buffer, const wick_box *box, part which) {
    const size_t width = (size_t)(box->max_x - box->min_x + 1),
                 length = (size_t)(box->max_z - box->min_z + 1);
    const size_t count = width * length * (size_t)(box->max_y - box->min_y + 1);
    uint32_t *cells = must_allocate(count, sizeof *cells), size;
    assert_ok(CALL_GAME(edits.get_box, buffer,
                        which == BIOMES ? WICK_LIST_BIOMES : WICK_LIST_BLOCKS, box, UINT32_MAX,
                        cells, count));
    static uint8_t bytes[1 << 16];
    for (size_t i = 0, run; i < count; i += run) {
        for (run = 1; which != PAYLOADS && i + run < count && cells[i + run] == cells[i];)
            run++;
        const int32_t x = (int32_t)(i % width), y = (int32_t)(i / width / length),
                      z = (int32_t)(i / width % length);
        if (which != PAYLOADS)
            fprintf(out, "%zu %s;", run, cells[i] == UINT32_MAX ? "-" : full_name(which, cells[i]));
        else if (cells[i] > 0 &&
                 game->host->edits.get_payload(game->host->loader.engine, buffer, box->min_x + x,
                                               box->min_y + y, box->min_z + z, bytes, sizeof bytes,
                                               &size, NULL) == WICK_OK)
            fprintf(out, "%d %d %d %s;", x, y, z,
                    snbt_of((mc_nbt_value){MC_NBT_COMPOUND, {bytes, size}}));
    }
    free(cells);
}

static void print_entities(FILE *out, wick_handle buffer, const wick_box *box) {
    static uint8_t bytes[1 << 16];
    double at[3];
    for (uint32_t i = 0, size;
         game->host->edits.get_entity(game->host->loader.engine, buffer, i, at, bytes, sizeof bytes,
                                      &size, NULL) == WICK_OK;
         i++) {
        byte_buffer placed = {0};
        assert_ok(CALL_GAME(minecraft.place_entity, at[0] - box->min_x, at[1] - box->min_y,
                            at[2] - box->min_z, bytes, size, append_bytes, &placed));
        fprintf(out, "%s;",
                snbt_of((mc_nbt_value){MC_NBT_COMPOUND, {placed.bytes, placed.length}}));
        free(placed.bytes);
    }
}

static char *describe(wick_handle buffer, part which) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    wick_box box;
    int32_t x, y, z;
    assert_ok(CALL_GAME(edits.get_extent, buffer, &box));
    assert_ok(CALL_GAME(edits.get_origin, buffer, &x, &y, &z));
    if (which == OFFSET)
        fprintf(out, "%d %d %d to %d %d %d", box.min_x - x, box.min_y - y, box.min_z - z,
                box.max_x - x, box.max_y - y, box.max_z - z);
    else if (which == ENTITIES)
        print_entities(out, buffer, &box);
    else
        print_cells(out, buffer, &box, which);
    fclose(out);
    return text;
}

static void assert_holds(wick_handle buffer, part which, const char *expected) {
    char *found = describe(buffer, which);
    assert_string_equal(found, expected);
    free(found);
}

// Returns the losses of every format together.
static uint32_t assert_survives(wick_handle buffer, uint32_t data_version) {
    static const uint32_t may_lose[] = {[WICK_SCHEMATIC_SPONGE_2] = WICK_LOST_BIOME_LAYERS,
                                        [WICK_SCHEMATIC_STRUCTURE] =
                                            WICK_LOST_BIOMES | WICK_LOST_OFFSET,
                                        [WICK_SCHEMATIC_LITEMATICA] = WICK_LOST_BIOMES};
    char *original[PARTS];
    uint32_t all_losses = 0;
    for (part which = 0; which < PARTS; which++)
        original[which] = describe(buffer, which);
    for (uint32_t format = WICK_SCHEMATIC_SPONGE_2; format <= WICK_SCHEMATIC_LITEMATICA; format++) {
        const mc_buffer file = save(buffer, format, data_version);
        const uint32_t losses = info.losses;
        const wick_handle back = load(file);
        assert_int_equal(info.format, format);
        assert_int_equal(info.data_version, data_version ? data_version : V1_21_11);
        for (part which = 0; which < PARTS; which++) {
            char *found = describe(back, which);
            const bool is_lost =
                losses & (which == OFFSET   ? WICK_LOST_OFFSET
                          : which == BIOMES ? WICK_LOST_BIOMES | WICK_LOST_BIOME_LAYERS
                                            : 0);
            require((strcmp(found, original[which]) != 0) == is_lost, "format %u, part %d: %.300s",
                    format, which, found);
            free(found);
        }
        assert_int_equal(losses & ~(WICK_LOST_CONVERSION | may_lose[format]), 0);
        all_losses |= losses;
        assert_ok(CALL_GAME(edits.destroy_buffer, back));
    }
    for (part which = 0; which < PARTS; which++)
        free(original[which]);
    return all_losses;
}

static void each_sponge_version_is_read(void **state) {
    (void)state;
    for (int version = 1; version <= 3; version++) {
        const wick_handle buffer = load(make_sponge((sponge_recipe){.version = version}));
        assert_true(info.format == (uint32_t)version && info.data_version == 0 &&
                    info.losses == WICK_LOST_CONVERSION);
        assert_holds(buffer, BLOCKS, "1 dirt_path;1 stone;2 dirt_path;");
        assert_holds(buffer, PAYLOADS, "0 0 1 {id:'chest',n:7b};");
        assert_holds(buffer, BIOMES, version > 1 ? "3 plains;1 desert;" : "4 -;");
        assert_survives(buffer, 0);
    }
    assert_holds(load(make_sponge((sponge_recipe){.version = 2, .chest_x = 2})), PAYLOADS, "");
}

#define ONE_CELL "Width:1s,Height:1s,Length:1s,"
#define BLOCK_2 "Version:2," ONE_CELL "Palette:{stone:0},BlockData:[B;0],Offset:[I;100,60,-7],"
#define BLOCK_3 "Version:3," ONE_CELL "Blocks:{Palette:{stone:0},Data:[B;0]},Offset:[I;1,2,3],"
#define OLD_OFFSET "Metadata:{WEOffsetX:1,WEOffsetY:2,WEOffsetZ:3},"

static void offsets_and_entities_are_as_other_editors_mean_them(void **state) {
    (void)state;
    static const struct {
        const char *file, *offset;
    } cases[] = {
        {"{" BLOCK_2 OLD_OFFSET "Entities:[{Id:'cow',Pos:[100.5d,60d,-6.5d],Age:1}]}",
         "1 2 3 to 1 2 3"},
        {"{" BLOCK_2 "Entities:[{Id:'cow',Pos:[100.5d,60d,-6.5d],Age:1}]}", "0 0 0 to 0 0 0"},
        {"{" BLOCK_2 "Entities:[{Id:'cow',Pos:[0.5d,0d,0.5d],Age:1}]}", "0 0 0 to 0 0 0"},
        {"{" BLOCK_3 "Entities:[{Id:'cow',Pos:[0.5d,0d,0.5d],Age:1}]}", "1 2 3 to 1 2 3"},
        {"{Schematic:{" BLOCK_3 "Metadata:{WorldEdit:{Origin:[I;9,9,9]}},"
         "Entities:[{Id:'cow',Pos:[0.5d,0d,0.5d],Data:{Age:1,Pos:[10.5d,11d,12.5d]}}]}}",
         "1 2 3 to 1 2 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const wick_handle buffer = load(snbt_document(cases[i].file));
        assert_holds(buffer, OFFSET, cases[i].offset);
        assert_holds(buffer, ENTITIES, "{id:'cow',Age:1,Pos:[0.5d,0d,0.5d]};");
        assert_survives(buffer, 0);
    }
}

static void a_structure_leaves_other_cells_alone(void **state) {
    (void)state;
    for (int several = 0; several < 2; several++) {
        const wick_handle buffer = load(make_structure(2, 0, several));
        assert_holds(
            buffer, BLOCKS,
            "2 -;1 oak_stairs[facing=east,half=bottom,shape=straight,waterlogged=false];5 -;");
        assert_holds(buffer, PAYLOADS, "0 0 1 {id:'chest',n:7b};");
        assert_int_equal(assert_survives(buffer, 0), 0);
    }
}

static void regions_of_litematica_are_put_together(void **state) {
    (void)state;
    const wick_handle buffer = load(make_litematica());
    assert_holds(buffer, OFFSET, "-2 0 0 to 0 1 0");
    assert_holds(buffer, BLOCKS,
                 "1 chest[facing=north,type=single,waterlogged=false];1 stone;3 air;1 -;");
    assert_holds(buffer, PAYLOADS, "0 0 0 {id:'minecraft:chest',n:7b};");
    assert_holds(buffer, ENTITIES,
                 "{id:'painting',facing:0b,Pos:[1.5d,1.5d,0.03125d],block_pos:[I;1,1,0]};");
    assert_int_equal(assert_survives(buffer, V1_20_1), WICK_LOST_CONVERSION | WICK_LOST_OFFSET);
}

static void biomes_survive_off_the_grid(void **state) {
    (void)state;
    const wick_handle buffer =
        load(snbt_document("{Version:3,Width:6s,Height:2s,Length:1s,Biomes:{Palette:{river:0,"
                           "desert:1},Data:[B;0,1,1,1,1,0,1,1,1,1,1,1]}}"));
    assert_holds(buffer, OFFSET, "0 0 0 to 5 1 0");
    assert_holds(buffer, BIOMES, "1 river;4 desert;1 river;6 desert;");
    assert_int_equal(assert_survives(buffer, 0), WICK_LOST_BIOMES | WICK_LOST_BIOME_LAYERS);
    assert_ok(CALL_GAME(edits.set_block, buffer, 40, 0, 0, 0));
    mc_buffer file = save(buffer, 0, 0);
    assert_int_equal(info.losses, WICK_LOST_BIOMES);
    mc_buffer_free(&file);
}

static void a_size_alone_takes_no_memory(void **state) {
    (void)state;
    const long long before = game->host->live_bytes;
    load(snbt_document("{Version:3,Width:512s,Height:512s,Length:512s}"));
    load(make_structure(512, 0, false));
    assert_in_range(game->host->live_bytes - before, 1, 1 << 20);
}

static void assert_damaged(mc_buffer file, const char *cause) {
    assert_refused(
        CALL_GAME(minecraft.load_schematic, file.bytes, file.size, NULL, NULL, &(wick_handle){0}),
        WICK_DAMAGED, cause);
    mc_buffer_free(&file);
}

#define REGION(size, rest)                                                                         \
    "{Version:6,Regions:{a:{Position:{x:0,y:0,z:0},Size:{x:" size ",y:1,z:1}," rest "}}}"

static void damage_is_named(void **state) {
    (void)state;
    static const struct {
        sponge_recipe wrong;
        const char *cause;
    } cases[] = {
        {{.version = 4}, "version 4, not 1 to 3"},
        {{2, .width = -1}, "has 5 bytes for 131070 cells"},
        {{2, .data = "\1\1\1"}, "has 3 bytes for 4 cells"},
        {{3, .data = "\1\1\1\xAC"}, "breaks off at cell 3 of 4"},
        {{3, .data = "\1\1\1\1\1"}, "goes on past its 4 cells"},
        {{1, .data = "\1\1\1\2"}, "the index 2, which their palette lacks"},
        {{1, .data = "\1\1\1\xFF\xFF\xFF\xFF\x7F"}, "which their palette lacks"},
        {{2, .stone_index = 1}, "the index 1 twice"},
        {{2, .stone_index = -5}, "an index that is not 0 to"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_damaged(make_sponge(cases[i].wrong), cases[i].cause);
    assert_damaged(make_structure(2, 1, false), "the index 1, which their palette lacks");
    assert_damaged(make_structure(1, 0, false), "the block at 0 0 1 lies outside its 1 by 1 by 1");
    assert_damaged(make_structure(0, 0, false), "holds no block");
    static const char *const texts[][2] = {
        {"{Blocks:[B;]}", "MCEdit"},
        {"{Notes:[B;]}", "neither a Sponge schematic nor a structure"},
        {"{" BLOCK_2 "Entities:[{Pos:[nand,0d,0d]}]}", "not a point in any world"},
        {"{" ONE_CELL "Offset:[I;2147483647,0,0]}", "its offset lies outside any world"},
        {"{Version:8,Regions:{}}", "version 8, not 2 to 7"},
        {"{Version:4,MinecraftDataVersion:1343,Regions:{}}", "before 1.13"},
        {"{Version:6,Regions:{}}", "no region that holds a block"},
        {REGION("-2147483648", "n:0"), "a region's size lies outside any world"},
        {REGION("33", "BlockStates:[L;0]"),
         "region 'a': 33 cells of 2 bits need 2 longs, but there are 1"},
        {REGION("1", "BlockStates:[L;3],BlockStatePalette:[{Name:'air'}]"), "the index 3"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_damaged(snbt_document(texts[i][0]), texts[i][1]);
    mc_buffer file = save(load(make_litematica()), 0, 0);
    file.size--;
    assert_damaged(file, "the gzip stream is damaged");
}

static void no_changed_byte_does_harm(void **state) {
    (void)state;
    for (int form = 0; form <= 4; form++) {
        mc_buffer file = form == 4 ? make_litematica()
                         : form    ? make_sponge((sponge_recipe){.version = form})
                                   : make_structure(2, 0, true);
        for (size_t i = 0; i < file.size; i++) {
            wick_handle buffer;
            assert_refused(CALL_GAME(minecraft.load_schematic, file.bytes, i, NULL, NULL, &buffer),
                           WICK_DAMAGED, "");
            file.bytes[i] ^= 1U << i % 3;
            wick_error error;
            if (CALL_GAME(minecraft.load_schematic, file.bytes, file.size, NULL,
                          SIZED(wick_schematic_info), &buffer) == WICK_OK)
                assert_int_equal(CALL_GAME(edits.destroy_buffer, buffer), WICK_OK);
            file.bytes[i] ^= 1U << i % 3;
        }
        mc_buffer_free(&file);
    }
}

static wick_status use_air(void *context, uint32_t kind, const char *name, uint32_t length,
                           uint32_t *id) {
    (void)kind;
    snprintf(context, 64, "%.*s", (int)length, name);
    *id = 0;
    return WICK_OK;
}

static void a_name_that_the_host_lacks_is_refused_or_replaced(void **state) {
    (void)state;
    game->learns[WICK_NAME_STATE] = false;
    mc_buffer file = snbt_document("{" BLOCK_2 "}");
    wick_handle buffer;
    char asked[64];
    assert_refused(CALL_GAME(minecraft.load_schematic, file.bytes, file.size, NULL, NULL, &buffer),
                   WICK_ABSENT, "minecraft:stone");
    assert_ok(CALL_GAME(minecraft.load_schematic, file.bytes, file.size,
                        SIZED(wick_schematic_load_options, .substitute = use_air, .context = asked),
                        NULL, &buffer));
    assert_string_equal(asked, "minecraft:stone");
    assert_holds(buffer, BLOCKS, "1 air;");
    mc_buffer_free(&file);
}

static void a_file_has_the_names_of_its_version(void **state) {
    (void)state;
    const wick_handle buffer = load(snbt_document("{Width:3s,Height:1s,Length:1s,Palette:{stone_"
                                                  "slab:0,grass:1,rail:2},BlockData:[B;0,1,2]}"));
    mc_buffer file = save(buffer, WICK_SCHEMATIC_SPONGE_2, V1_16_5);
    anvil_inflater inflater = {0};
    mc_span nbt;
    mc_nbt_value root = {0};
    assert_true(anvil_inflate(&inflater, ANVIL_GZIP, mc_span_of(&file), 1 << 20, &nbt, NULL) ==
                    MC_OK &&
                mc_nbt_parse(nbt, &root, NULL));
    assert_string_equal(snbt_of(mc_nbt_find(root, "Palette")),
                        "{minecraft:smooth_stone_slab[type=bottom,waterlogged=false]:0,minecraft:"
                        "grass:1,minecraft:rail[shape=north_south]:2}");
    anvil_inflater_free(&inflater);
    mc_buffer_free(&file);
    assert_ok(CALL_GAME(edits.set_block, buffer, 0, 0, 0,
                        game_id(game, WICK_NAME_STATE, "minecraft:tuff")));
    assert_refused(CALL_GAME(minecraft.save_schematic, buffer,
                             SIZED(wick_schematic_save_options, .data_version = V1_16_5),
                             discard_bytes, NULL, NULL),
                   WICK_INVALID, "2586 has no tuff");
}

static void what_cannot_be_saved_is_refused(void **state) {
    (void)state;
    wick_handle buffer;
    assert_ok(CALL_GAME(edits.create_buffer, NULL, &buffer));
#define SAVE(...)                                                                                  \
    CALL_GAME(minecraft.save_schematic, buffer, SIZED(wick_schematic_save_options, __VA_ARGS__),   \
              refuse_bytes, NULL, NULL)
    assert_refused(SAVE(.format = 0), WICK_ABSENT, "no block and no extent");
    assert_ok(CALL_GAME(edits.set_block, buffer, 0, 0, 0, 0));
    assert_refused(SAVE(.format = 0), WICK_HOST_FAILED, "write");
    assert_refused(SAVE(.format = WICK_SCHEMATIC_SPONGE_1), WICK_UNSUPPORTED, "format 1");
    assert_refused(SAVE(.data_version = 1631), WICK_UNSUPPORTED, "1.14 or later");
    assert_ok(CALL_GAME(edits.set_block, buffer, 65535, 0, 0, 0));
    assert_refused(SAVE(.format = 0), WICK_LIMIT, "65535 a side");
    assert_ok(CALL_GAME(edits.add_entity, buffer, 0, 0, 0, "cow", 3));
    assert_refused(SAVE(.format = 0), WICK_INVALID, "entity 0 is not a compound");
    assert_ok(CALL_GAME(edits.set_block, buffer, 0, 0, 9999, 0));
    assert_refused(SAVE(.format = 0), WICK_LIMIT, "the limit is 134217728 blocks");
}

static void losses_are_logged_unless_the_host_asks(void **state) {
    (void)state;
    mc_buffer file = make_litematica();
    wick_handle buffer;
    assert_ok(CALL_GAME(minecraft.load_schematic, file.bytes, file.size, NULL, NULL, &buffer));
    assert_int_equal(game->host->warnings, 1);
    load(file);
    assert_ok(CALL_GAME(minecraft.save_schematic, buffer,
                        SIZED(wick_schematic_save_options, .format = WICK_SCHEMATIC_STRUCTURE),
                        discard_bytes, NULL, NULL));
    assert_int_equal(game->host->warnings, 2);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    mc_buffer files[] = {make_litematica(),
                         save(load(make_sponge((sponge_recipe){.version = 3})), 0, 0)};
    for (uint32_t run = 0; run < 8; run++) {
        const mc_buffer *file = &files[run % 2];
        const wick_schematic_save_options options = {.size = sizeof options,
                                                     .format = WICK_SCHEMATIC_SPONGE_2 + run / 2};
        byte_buffer last = {0};
        for (long nth = 1, injected = 1; injected; nth++) {
            wick_handle buffer, turned;
            byte_buffer saved = {0};
            fail_allocation(nth, nth % 2);
            assert_recovers(
                CALL_GAME(minecraft.load_schematic, file->bytes, file->size, NULL, NULL, &buffer));
            assert_recovers(CALL_GAME(minecraft.turn_buffer, buffer, WICK_MIRROR_X, 1, &turned));
            assert_recovers(
                CALL_GAME(minecraft.save_schematic, turned, &options, append_bytes, &saved, NULL));
            stop_faults();
            injected = faults.injected;
            assert_true(!last.bytes || mc_span_equals((mc_span){last.bytes, last.length},
                                                      (mc_span){saved.bytes, saved.length}));
            free(last.bytes);
            last = saved;
        }
        free(last.bytes);
    }
    mc_buffer_free(&files[0]);
    mc_buffer_free(&files[1]);
}

static wick_handle load_shared(const char *name) {
    const char *path = find_data(name);
    mc_buffer file = {0};
    assert_true(file_read_all(path, WICK_MAX_SCHEMATIC_BYTES, &file, NULL));
    return load(file);
}

static void files_from_other_tools_survive_every_format(void **state) {
    (void)state;
    static const struct {
        const char *name, *offset;
        uint64_t payloads, entities;
    } files[] = {
        {"schematics/sponge-v1.schem", "10 -9 -5 to 10 31 3", 0, 0},
        {"schematics/green-cottage.schem", "10 -9 -5 to 26 2 6", 1, 0},
        {"schematics/sponge-v3.schem", "10 -9 -5 to 26 2 6", 1, 1},
        {"schematics/interieur-exterieur-chunk-project.schem", "0 0 -128 to 127 17 -1", 931, 0},
        {"schematics/2x2_chunk_vert.schem", "-31 -133 0 to 0 250 31", 12, 0},
        {"schematics/minecraft_structure.nbt", "0 0 0 to 1 0 1", 0, 0},
        {"litematics/demo.litematic", "0 0 0 to 3 2 3", 1, 1},
        {"litematics/simple.litematic", "-2 -1 -2 to 2 3 2", 3, 0},
        {"litematics/tower.litematic", "0 0 0 to 16 57 16", 10, 1}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const wick_handle buffer = load_shared(files[i].name);
        wick_buffer_info held = {.size = sizeof held};
        assert_ok(CALL_GAME(edits.buffer_info, buffer, &held));
        assert_holds(buffer, OFFSET, files[i].offset);
        assert_true(held.payloads == files[i].payloads && held.entities == files[i].entities);
        assert_survives(buffer, info.data_version);
    }
    char *cottage = describe(load_shared(files[1].name), BLOCKS);
    assert_holds(load_shared(files[2].name), BLOCKS, cottage);
    free(cottage);
}

static void the_layout_is_as_released(void **state) {
    (void)state;
    const size_t pointer = sizeof(void *), first = offsetof(wick_minecraft_api, load_schematic);
    const size_t calls[] = {
        offsetof(wick_minecraft_api, save_schematic), offsetof(wick_minecraft_api, turn_buffer),
        offsetof(wick_minecraft_api, turn_state), offsetof(wick_minecraft_api, turn_entity),
        offsetof(wick_minecraft_api, place_entity)};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(calls[i], first + (i + 1) * pointer);
    assert_int_equal(offsetof(wick_schematic_info, losses), 12);
    assert_int_equal(offsetof(wick_schematic_load_options, x), 8);
    assert_int_equal(offsetof(wick_schematic_load_options, substitute), 24);
    assert_int_equal(offsetof(wick_schematic_load_options, context), 24 + pointer);
    assert_int_equal(offsetof(wick_schematic_save_options, data_version), 8);
    assert_int_equal(offsetof(wick_schematic_save_options, name), 16);
}

#define game_test(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        game_test(each_sponge_version_is_read),
        game_test(offsets_and_entities_are_as_other_editors_mean_them),
        game_test(a_structure_leaves_other_cells_alone),
        game_test(regions_of_litematica_are_put_together),
        game_test(biomes_survive_off_the_grid),
        game_test(a_size_alone_takes_no_memory),
        game_test(damage_is_named),
        game_test(no_changed_byte_does_harm),
        game_test(a_name_that_the_host_lacks_is_refused_or_replaced),
        game_test(a_file_has_the_names_of_its_version),
        game_test(what_cannot_be_saved_is_refused),
        game_test(losses_are_logged_unless_the_host_asks),
        game_test(each_allocation_may_fail),
        game_test(files_from_other_tools_survive_every_format),
        cmocka_unit_test(the_layout_is_as_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
