// What a host gets for saying its game version: descriptions of its states, and translated names.

#include "blocks/table_row.h"
#include "game_host.h"

#define SURFACE WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE)
#define MOTION WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_MOTION_BLOCKING)
#define NO_LEAVES WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES)
#define FLOOR WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_OCEAN_FLOOR)

static wick_block_info info_of(game_host *game, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    assert_ok(GAME_CALL(game, minecraft.describe_state, state, &info));
    return info;
}

static wick_block_info info_in(uint32_t data_version, const char *name) {
    game_host *game = game_open(data_version, NAMES(name), NULL);
    const wick_block_info info = info_of(game, game_id(game, WICK_NAME_STATE, name));
    assert_int_equal(game->host->warnings, 0);
    game_close(game);
    return info;
}

static void expect_table(uint32_t data_version, const char *version, uint32_t count) {
    data_folder();
    game_host *game = game_open(data_version, NULL, NULL);
    char *rows = game_add_table(game, version), *rest = rows, ours[1024];
    uint32_t state = 0;
    for (const char *theirs; (theirs = strtok_r(rest, "\n", &rest)); state++) {
        write_table_row(game_name(game, WICK_NAME_STATE, state), info_of(game, state), ours);
        assert_string_equal(ours, theirs + strcspn(theirs, "\t") + 1);
    }
    assert_int_equal(state, count);
    assert_int_equal(game->host->warnings, 0);
    free(rows);
    game_close(game);
}

static void every_state_of_the_game_is_described_by_its_name(void **state) {
    (void)state;
    expect_table(V1_21_11, "1.21.11", 29671);
    expect_table(V26_2, "26.2", 32366);
}

static void each_version_has_its_own_names_and_light(void **state) {
    (void)state;
    assert_int_equal(info_in(V1_17_1, "enchanting_table").emission, 0);
    assert_int_equal(info_in(V1_20_1, "enchanting_table").emission, 7);
    assert_int_equal(info_in(V1_14_4, "minecraft:seagrass").opacity, 0);
    assert_int_equal(info_in(V1_16_5, "minecraft:seagrass").opacity, 1);
    assert_int_equal(info_in(V1_16_5, "grass_path").faces[WICK_FACE_DOWN][3], 0xFFFF);
    assert_int_equal(info_in(V1_20_4, "chain[waterlogged=true]").opacity, 1);
    assert_int_equal(info_in(V26_3, "poplar_slab[type=double]").opacity, 15);
}

static void flags_are_those_of_the_games_heightmaps(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t flags;
    } cases[] = {
        {"cave_air", WICK_BLOCK_AIR},
        {"stone", SURFACE | MOTION | NO_LEAVES | FLOOR},
        {"oak_sign", SURFACE | MOTION | NO_LEAVES | FLOOR},
        {"dead_tube_coral[waterlogged=false]", SURFACE | MOTION | NO_LEAVES | FLOOR},
        {"tube_coral[waterlogged=false]", SURFACE},
        {"snow[layers=8]", SURFACE},
        {"ladder", SURFACE},
        {"ladder[waterlogged=true]", SURFACE | MOTION | NO_LEAVES},
        {"kelp", SURFACE | MOTION | NO_LEAVES},
        {"oak_leaves", SURFACE | MOTION | FLOOR},
        {"oak_leaves[waterlogged=true]", SURFACE | MOTION | NO_LEAVES | FLOOR},
        {"resin_brick_wall[up=false]", SURFACE | MOTION | NO_LEAVES | FLOOR},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        require(info_in(V26_3, cases[i].name).flags == cases[i].flags, "%s has other flags",
                cases[i].name);
    assert_int_equal(info_in(V26_2, "resin_brick_wall[up=false]").flags, SURFACE);
}

enum { TORCH = 1, GLOWSTONE, GLOBE, PIPE };
#define MODDED NAMES("torch", "glowstone", "lamps:globe", "lamps:pipe")

static wick_status describe_mod(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    if (state != GLOWSTONE && state != GLOBE)
        return WICK_ABSENT;
    info->emission = 9;
    return WICK_OK;
}

static void expect_modded(game_host *game) {
    const int warnings = game->host->warnings;
    assert_int_equal(info_of(game, TORCH).emission, 14);
    assert_int_equal(info_of(game, GLOWSTONE).emission, 9);
    assert_int_equal(info_of(game, GLOWSTONE).opacity, 15);
    assert_int_equal(info_of(game, GLOBE).emission, 9);
    assert_int_equal(game->host->warnings, warnings);
    assert_int_equal(info_of(game, PIPE).flags, SURFACE);
    assert_int_equal(info_of(game, 1000).flags, 0);
    assert_int_equal(game->host->warnings, warnings + 2);
}

static void the_host_has_the_last_word_also_after_a_swap(void **state) {
    (void)state;
    game_host *game = game_open(V26_2, MODDED, describe_mod);
    expect_modded(game);
    host_swap(game->host);
    expect_modded(game);
    game_close(game);
}

static void a_failure_to_name_a_state_is_not_remembered(void **state) {
    (void)state;
    game_host *game = game_open(V26_2, MODDED, NULL);
    inject_fault(ONLY(AT_NAME_OF), 1, false);
    assert_refused(GAME_CALL(game, minecraft.describe_state, TORCH, SIZED(wick_block_info)),
                   WICK_HOST_FAILED, "name_of");
    assert_int_equal(info_of(game, TORCH).emission, 14);
    game_close(game);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    test_host *host = must_allocate(1, sizeof *host);
    assert_refused(host_try_open(host, (host_options){.minecraft_data_version = 769}, &error),
                   WICK_UNSUPPORTED, "1952 (1.14)");
    assert_refused(host_try_open(host, (host_options){.minecraft_data_version = V26_3 + 1}, &error),
                   WICK_UNSUPPORTED, "5023 (26.3)");
    const wick_registry nameless = {.size = sizeof nameless, .describe = describe_mod};
    assert_refused(
        host_try_open(host, (host_options){.registry = &nameless, .minecraft_data_version = V26_3},
                      &error),
        WICK_INVALID, "name_of");
    wick_error failure;
    for (long nth = 1;; nth++) {
        fail_allocation(nth, false);
        if (host_try_open(host, (host_options){.minecraft_data_version = V26_3}, &failure) ==
            WICK_OK)
            break;
        require(failure.status == WICK_NO_MEMORY && host->live_bytes == 0, "%s", failure.message);
    }
    host_close(host);

    host = host_open((host_options){0});
    const wick_minecraft_api *table = host->loader.core.find_table(WICK_MINECRAFT_API);
    assert_refused(
        table->find_name(host->loader.engine, WICK_NAME_STATE, "air", 3, &(uint32_t){0}, &error),
        WICK_INVALID, "minecraft_data_version");
    host_close(host);
}

static void expect_translation(uint32_t data_version, uint32_t kind, const char *given,
                               const char *meant) {
    game_host *game = game_open(data_version, NULL, NULL);
    uint32_t id;
    assert_refused(GAME_CALL(game, minecraft.find_name, kind, given, (uint32_t)strlen(given), &id),
                   WICK_ABSENT, given);
    game_id(game, kind, meant);
    assert_ok(GAME_CALL(game, minecraft.find_name, kind, given, (uint32_t)strlen(given), &id));
    assert_string_equal(game_name(game, kind, id), meant);
    game_close(game);
}

static void names_are_translated_both_ways(void **state) {
    (void)state;
    expect_translation(V26_3, WICK_NAME_STATE, "chain",
                       "minecraft:iron_chain[axis=y,waterlogged=false]");
    expect_translation(V1_16_5, WICK_NAME_STATE, "cauldron", "minecraft:cauldron[level=0]");
    expect_translation(V1_17_1, WICK_NAME_STATE, "oak_leaves[waterlogged=true]",
                       "minecraft:oak_leaves[distance=7,persistent=false]");
    expect_translation(V26_3, WICK_NAME_STATE, "grass[mod=1]", "minecraft:short_grass[mod=1]");
    expect_translation(V26_3, WICK_NAME_STATE, "grass[mod=1]", "minecraft:short_grass");
    expect_translation(V1_14_4, WICK_NAME_STATE, "mod:rail[waterlogged=true,a=b]",
                       "mod:rail[a=b,waterlogged=true]");
    expect_translation(V26_3, WICK_NAME_BIOME, "mountain_edge", "minecraft:windswept_hills");
    expect_translation(V1_17_1, WICK_NAME_BIOME, "windswept_hills", "minecraft:mountains");
    expect_translation(V1_14_4, WICK_NAME_BIOME, "nether_wastes", "minecraft:nether");
}

#define OLD_NAMES                                                                                  \
    NAMES("minecraft:grass", "minecraft:grass_path", "minecraft:chain[axis=x,waterlogged=false]",  \
          "minecraft:cauldron[level=2]")
#define NEW_NAMES                                                                                  \
    NAMES("minecraft:short_grass", "minecraft:dirt_path",                                          \
          "minecraft:iron_chain[axis=x,waterlogged=false]", "minecraft:water_cauldron[level=2]")
enum { RENAMED = 4 };

// Both hosts number the blocks from 1.
static void expect_saved_data_to_open(game_host *from, game_host *to) {
    wick_handle store = game_store(from, 0, 16), buffer;
    assert_ok(GAME_CALL(from, edits.create_buffer, NULL, &buffer));
    for (int32_t x = 1; x <= RENAMED; x++) {
        assert_ok(GAME_CALL(from, stores.set_block, store, x, 0, 0, (uint32_t)x));
        assert_ok(GAME_CALL(from, edits.set_block, buffer, x, 0, 0, (uint32_t)x));
    }
    byte_buffer pack = {0}, saved = {0};
    assert_ok(GAME_CALL(from, stores.pack, store, WICK_PACK_FAST, append_bytes, &pack));
    assert_ok(GAME_CALL(from, edits.save_buffer, buffer, append_bytes, &saved));
    assert_ok(GAME_CALL(to, stores.unpack, pack.bytes, pack.length, NULL, &store));
    assert_ok(GAME_CALL(to, edits.load_buffer, saved.bytes, saved.length, &buffer));
    for (int32_t x = 1; x <= RENAMED; x++) {
        uint32_t in_store, in_buffer;
        assert_ok(GAME_CALL(to, stores.get_block, store, x, 0, 0, &in_store));
        assert_ok(GAME_CALL(to, edits.get_block, buffer, x, 0, 0, &in_buffer));
        assert_true(in_store == (uint32_t)x && in_buffer == (uint32_t)x);
    }
    assert_int_equal(to->host->warnings, 0);
    free(pack.bytes);
    free(saved.bytes);
}

static void packs_and_buffers_open_in_another_version(void **state) {
    (void)state;
    game_host *old = game_open(V1_16_5, OLD_NAMES, NULL), *new = game_open(V26_3, NEW_NAMES, NULL);
    expect_saved_data_to_open(old, new);
    expect_saved_data_to_open(new, old);
    game_close(old);
    game_close(new);
}

// It takes any cauldron for the empty one, as a parser that skips unknown properties does.
static wick_status lenient_id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                                 uint32_t *id) {
    (void)context, (void)kind;
    *id = memmem(name, length, "water", 5) != NULL;
    return WICK_OK;
}

static wick_status cauldron_name_of(void *context, uint32_t kind, uint32_t id, char *name,
                                    uint32_t capacity, uint32_t *length) {
    (void)context, (void)kind;
    *length = (uint32_t)snprintf(name, capacity, id ? "water_cauldron[level=2]" : "cauldron");
    return WICK_OK;
}

static void a_lenient_host_gets_the_translation(void **state) {
    (void)state;
    const wick_registry registry = {
        .size = sizeof registry, .name_of = cauldron_name_of, .id_of = lenient_id_of};
    test_host *host =
        host_open((host_options){.registry = &registry, .minecraft_data_version = V26_3});
    static const char old[] = "minecraft:cauldron[level=2]";
    uint32_t id;
    assert_ok(CALL(host, minecraft.find_name, WICK_NAME_STATE, old, sizeof old - 1, &id));
    assert_int_equal(id, 1);
    host_close(host);
}

static void the_layout_is_as_released(void **state) {
    (void)state;
    const size_t pointer = sizeof(void *);
    assert_int_equal(offsetof(wick_engine_options, minecraft_data_version), 16 + 2 * pointer);
    assert_int_equal(offsetof(wick_import_options, missing), pointer);
    assert_int_equal(offsetof(wick_import_options, context), 2 * pointer);
    assert_int_equal(offsetof(wick_minecraft_api, describe_state), pointer);
    assert_int_equal(offsetof(wick_minecraft_api, find_name), 2 * pointer);
    assert_int_equal(offsetof(wick_minecraft_api, import_chunk), 3 * pointer);
    assert_int_equal(offsetof(wick_minecraft_api, export_chunk), 4 * pointer);
    assert_int_equal(offsetof(wick_minecraft_api, encode_light), 11 * pointer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_of_the_game_is_described_by_its_name),
        cmocka_unit_test(each_version_has_its_own_names_and_light),
        cmocka_unit_test(flags_are_those_of_the_games_heightmaps),
        cmocka_unit_test(the_host_has_the_last_word_also_after_a_swap),
        cmocka_unit_test(a_failure_to_name_a_state_is_not_remembered),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(names_are_translated_both_ways),
        cmocka_unit_test(packs_and_buffers_open_in_another_version),
        cmocka_unit_test(a_lenient_host_gets_the_translation),
        cmocka_unit_test(the_layout_is_as_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
