// import_chunk and export_chunk, on chunks that are made here.

#include <pthread.h>

#include "anvil/saved_files.h"
#include "commands/run_host.h"
#include "game_host.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/skeleton.h"

#define CHEST "minecraft:chest[facing=north,type=single,waterlogged=false]"
#define STATES NAMES("minecraft:stone", "minecraft:short_grass", CHEST, "minecraft:glowstone")
enum { STONE = 1, GLOWSTONE = 4 };

// Section 1 has stone at 0, 16, 0, and then `second` and a chest along x.
static mc_buffer sample(int32_t version, const char *second) {
    static const uint16_t cells[WICK_SECTION_CELLS] = {1, 2, 3};
    const section_recipe section = {.y = 1,
                                    .palette =
                                        PALETTE("minecraft:air", "minecraft:stone", second, CHEST),
                                    .cells = cells};
    mc_buffer nbt =
        write_chunk(&(chunk_recipe){.version = version, .sections = &section, .section_count = 1});
    if (version < GAME_1_20_4)
        return nbt;
    nbt.size--; // the end of the root, which gets these tags too
    snbt_put(&nbt, "{InhabitedTime:77L,block_entities:[{x:2,id:'minecraft:chest',y:16,z:0},"
                   "{x:2,id:'mod:lost',y:9000,z:0}]}");
    return nbt;
}

static wick_status import(game_host *game, wick_handle store, int32_t x, int32_t z, mc_buffer nbt,
                          const wick_import_options *options, wick_error *error) {
    const wick_status status = game->host->minecraft.import_chunk(
        game->host->loader.engine, store, x, z, nbt.bytes, nbt.size, options, error);
    mc_buffer_free(&nbt);
    return status;
}

static mc_nbt_value body_of(byte_buffer nbt) {
    mc_nbt_value root;
    assert_true(mc_nbt_parse((mc_span){nbt.bytes, nbt.length}, &root, NULL));
    return mc_chunk_body(root);
}

static int64_t number_at(mc_nbt_value compound, const char *name) {
    int64_t number;
    require(mc_nbt_integer(mc_nbt_find(compound, name), &number), "there is no %s", name);
    return number;
}

static bool mentions(byte_buffer nbt, const char *text) {
    return memmem(nbt.bytes, nbt.length, text, strlen(text)) != NULL;
}

static void a_chunk_of_any_version_comes_back_in_its_own(void **state) {
    (void)state;
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_16_5, GAME_1_17_1, GAME_1_20_4,
                                       GAME_26_3};
    game_host *game = game_open(V26_3, STATES, NULL);
    const wick_handle store = game_store(game, -64, 384);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *grass = versions[i] < GAME_1_20_4 ? "minecraft:grass" : "minecraft:short_grass";
        assert_ok(import(game, store, 0, 0, sample(versions[i], grass), NULL, &error));
        assert_string_equal(game_block_at(game, store, 1, 16, 0), "minecraft:short_grass");
        assert_string_equal(game_block_at(game, store, 2, 16, 0), CHEST);
        const byte_buffer nbt = game_export(game, store, 0, 0);
        assert_true(mentions(nbt, grass));
        assert_int_equal(mentions(nbt, "Level"), versions[i] < GAME_1_20_4);
        host_swap(game->host);
        assert_ok(
            GAME_CALL(game, minecraft.import_chunk, store, 0, 0, nbt.bytes, nbt.length, NULL));
        assert_same_bytes(nbt, game_export(game, store, 0, 0));
        free(nbt.bytes);
    }
    game_close(game);
}

static void block_entities_and_other_tags_follow_the_chunk(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 256);
    assert_ok(import(game, store, -3, 5, sample(GAME_1_20_4, "stone"), NULL, &error));
    static const char expected[] = "\x08\0\2id\0\x0fminecraft:chest";
    char payload[64];
    uint32_t length;
    assert_ok(
        GAME_CALL(game, stores.get_payload, store, -46, 16, 80, payload, sizeof payload, &length));
    assert_int_equal(length, sizeof expected);
    assert_memory_equal(payload, expected, length);

    const byte_buffer nbt = game_export(game, store, -3, 5);
    const mc_nbt_value body = body_of(nbt);
    assert_true(number_at(body, "xPos") == -3 && number_at(body, "InhabitedTime") == 77);
    mc_nbt_list entities = mc_nbt_items(mc_nbt_find(body, "block_entities"));
    mc_nbt_value entity;
    assert_true(mc_nbt_next_item(&entities, &entity) && number_at(entity, "y") == 9000);
    assert_true(mc_nbt_next_item(&entities, &entity) && number_at(entity, "x") == -46);
    assert_int_equal(entities.left, 0);
    free(nbt.bytes);
    game_close(game);
}

// The game goes by the last tag of a name.
static void a_second_data_version_does_not_change_the_blocks(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 256);
    mc_buffer nbt = sample(GAME_1_14_4, "stone");
    nbt.size--;
    mc_put_integer(&nbt, MC_NBT_INT, "DataVersion", GAME_1_16_5);
    mc_put_end(&nbt);
    assert_ok(import(game, store, 0, 0, nbt, NULL, &error));
    const byte_buffer exported = game_export(game, store, 0, 0);
    mc_nbt_value root;
    assert_true(mc_nbt_parse((mc_span){exported.bytes, exported.length}, &root, NULL));
    assert_int_equal(number_at(root, "DataVersion"), GAME_1_16_5);
    free(exported.bytes);
    game_close(game);
}

static void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t stand_in) {
    game_host *game = context;
    wick_error error;
    require_in_callback(kind == WICK_NAME_STATE && stand_in >= WICK_FIRST_STAND_IN &&
                        mc_text_is((mc_text){name, length}, "mod:pipe[bent=true]"));
    require_in_callback(GAME_CALL(game, minecraft.export_chunk, 0, 0, 0, discard_bytes, NULL) ==
                        WICK_BUSY);
    must_fail(AT_MISSING);
}

static void a_missing_block_is_refused_by_name_or_kept(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 256);
    assert_ok(GAME_CALL(game, stores.set_block, store, 0, 16, 0, GLOWSTONE));
    assert_refused(
        import(game, store, 0, 0, sample(GAME_1_20_4, "mod:pipe[bent=true]"), NULL, &error),
        WICK_ABSENT, "chunk 0, 0: section 1: the registry has no state called mod:pipe[bent=true]");
    assert_string_equal(game_block_at(game, store, 0, 16, 0), "minecraft:glowstone");
    const wick_import_options options = {
        .size = sizeof options, .missing = note_missing, .context = game};
    for (int i = 1; i <= 2; i++) {
        assert_ok(import(game, store, 0, 0, sample(GAME_1_20_4, "mod:pipe[bent=true]"), &options,
                         &error));
        assert_int_equal(faults.calls[AT_MISSING], i);
    }
    host_swap(game->host);
    const byte_buffer nbt = game_export(game, store, 0, 0);
    assert_true(mentions(nbt, "mod:pipe") && mentions(nbt, "bent") &&
                !mentions(nbt, "OCEAN_FLOOR"));
    free(nbt.bytes);
    game_close(game);
}

static void what_cannot_be_done_is_refused(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 16);
    assert_refused(GAME_CALL(game, minecraft.export_chunk, store, 0, 0, discard_bytes, NULL),
                   WICK_ABSENT, "no content");
    assert_refused(import(game, store, 0, 0, sample(GAME_1_20_4, "stone"), NULL, &error),
                   WICK_INVALID, "whose y is 0 to 15");
    assert_refused(
        import(game, store, 0, 0, write_chunk(&(chunk_recipe){.status = "features"}), NULL, &error),
        WICK_NOT_READY, "not finished");
    assert_refused(import(game, store, 0, 0, sample(GAME_1_13_2, "stone"), NULL, &error),
                   WICK_UNSUPPORTED, "1.13.2");
    assert_refused(GAME_CALL(game, minecraft.import_chunk, store, 0, 0, "\x78\x9c", 2, NULL),
                   WICK_DAMAGED, "not NBT");
    assert_refused(import(game, store + 1, 0, 0, sample(GAME_1_20_4, "stone"), NULL, &error),
                   WICK_STALE_HANDLE, "");

    const section_recipe above = {.y = 7, .palette = PALETTE("minecraft:air")};
    const chunk_recipe empty = {.sections = &above, .section_count = 1};
    assert_ok(import(game, store, 0, 0, write_chunk(&empty), NULL, &error));
    assert_refused(GAME_CALL(game, minecraft.export_chunk, store, 0, 0, refuse_bytes, NULL),
                   WICK_HOST_FAILED, "writing");
    assert_ok(GAME_CALL(game, stores.set_payload, store, 0, 0, 0, "text", 4));
    assert_refused(GAME_CALL(game, minecraft.export_chunk, store, 0, 0, discard_bytes, NULL),
                   WICK_INVALID, "not NBT");
    assert_ok(GAME_CALL(game, worlds.load_chunk, world_of(game->host, store), 0, 0, 0, 0));
    assert_refused(import(game, store, 0, 0, write_chunk(&empty), NULL, &error), WICK_BUSY,
                   "is loaded");
    game_close(game);
}

static uint32_t biome_number_at(byte_buffer nbt, size_t index) {
    const mc_span numbers = mc_nbt_contents(mc_nbt_find(body_of(nbt), "Biomes"), MC_NBT_INT_ARRAY);
    assert_true(index < numbers.size / 4);
    return mc_load_be32(numbers.bytes + 4 * index);
}

static void numbered_biomes_go_both_ways(void **state) {
    (void)state;
    enum { DESERT = 2, DESERT_HILLS = 17, MOUNTAINS = 3, A_MODS = 900 };
    game_host *game = game_open(V26_3, STATES, NULL);
    game->learns[WICK_NAME_BIOME] = true;
    const wick_handle store = game_store(game, -64, 384);
    mc_buffer old = write_chunk(&(chunk_recipe){.version = GAME_1_16_5, .biome_count = 1024});
    uint8_t *numbers = (uint8_t *)memmem(old.bytes, old.size, "Biomes", 6) + 10;
    mc_store_be32(numbers, DESERT_HILLS);
    mc_store_be32(numbers + 4, A_MODS);
    assert_ok(import(game, store, 0, 0, old, NULL, &error));
    uint32_t biomes[WICK_SECTION_BIOMES];
    assert_ok(GAME_CALL(game, stores.get_biomes, store, 0, -4, 0, biomes));
    assert_string_equal(game_name(game, WICK_NAME_BIOME, biomes[48]), "minecraft:desert");
    assert_ok(GAME_CALL(game, stores.get_biomes, store, 0, 0, 0, biomes));
    biomes[2] = biomes[0];
    biomes[3] = game_id(game, WICK_NAME_BIOME, "minecraft:windswept_hills");
    assert_ok(GAME_CALL(game, stores.set_biomes, store, 0, 0, 0, biomes));
    const byte_buffer nbt = game_export(game, store, 0, 0);
    static const uint32_t expected[] = {DESERT_HILLS, A_MODS, DESERT, MOUNTAINS, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(biome_number_at(nbt, i), expected[i]);
    free(nbt.bytes);

    biomes[3] = game_id(game, WICK_NAME_BIOME, "minecraft:cherry_grove");
    assert_ok(GAME_CALL(game, stores.set_biomes, store, 0, 0, 0, biomes));
    assert_refused(GAME_CALL(game, minecraft.export_chunk, store, 0, 0, discard_bytes, NULL),
                   WICK_INVALID, "cherry_grove");
    assert_ok(GAME_CALL(game, stores.set_chunk_data, store, 0, 0, NULL, 0));
    const byte_buffer renewed = game_export(game, store, 0, 0);
    assert_true(number_at(body_of(renewed), "DataVersion") == V26_3 &&
                mentions(renewed, "cherry_grove"));
    free(renewed.bytes);
    game_close(game);
}

static wick_handle lit_square(game_host *game) {
    const wick_handle store = game_store(game, 0, 256);
    for (int32_t i = 0; i < 9; i++)
        assert_ok(import(game, store, i % 3 - 1, i / 3 - 1, sample(GAME_1_20_4, "glowstone"), NULL,
                         &error));
    assert_ok(GAME_CALL(game, stores.set_block, store, -16, 100, -16, STONE));
    assert_ok(GAME_CALL(game, stores.relight, store));
    return store;
}

static void light_is_written_only_where_it_is_sure(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = lit_square(game);
    const byte_buffer middle = game_export(game, store, 0, 0),
                      edge = game_export(game, store, 1, 0);
    assert_true(number_at(body_of(edge), "isLightOn") == 0 && !mentions(edge, "SkyLight"));
    mc_decoder decoder = {.blocks = mc_blocks_create(NULL, NULL, NULL, NULL)};
    mc_chunk *chunk;
    assert_int_equal(mc_decode_chunk(&decoder, (mc_span){middle.bytes, middle.length}, 0, 0,
                                     MC_KEEP_LIGHT, &chunk, NULL),
                     MC_OK);
    assert_true(mc_chunk_is_lit(chunk));
    assert_int_equal(
        wick_nibble(mc_chunk_section(chunk, 1)->arrays[WICK_BLOCK_LIGHT], wick_cell_index(1, 3, 0)),
        12);
    // The game keeps sky light around the sections with blocks: 1, and a neighbour's 6.
    for (int32_t y = -1; y <= 16; y++)
        assert_int_equal(mc_chunk_section(chunk, y)->levels[WICK_SKY_LIGHT] != MC_LIGHT_ABSENT,
                         abs(y - 1) <= 1 || abs(y - 6) <= 1);

    assert_ok(import(game, store, 1, 1, sample(GAME_1_20_4, "stone"), NULL, &error));
    const byte_buffer outdated = game_export(game, store, 0, 0);
    assert_int_equal(number_at(body_of(outdated), "isLightOn"), 0);
    free(chunk);
    mc_decoder_free(&decoder);
    mc_blocks_destroy(decoder.blocks);
    free(middle.bytes);
    free(edge.bytes);
    free(outdated.bytes);
    game_close(game);
}

static void a_failure_changes_nothing(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle model = lit_square(game);
    const byte_buffer before = game_export(game, model, 0, 0);
    const wick_import_options options = {
        .size = sizeof options, .missing = note_missing, .context = game};
    const uint32_t callbacks = ONLY(AT_ALLOCATE) | ONLY(AT_NAME_OF) | ONLY(AT_ID_OF);
    long nth = 0;
    do {
        wick_handle store;
        wick_error failure;
        assert_ok(GAME_CALL(game, stores.clone_store, model, &store));
        inject_fault(callbacks, ++nth, true);
        const wick_status status = import(
            game, store, 0, 0, sample(GAME_1_20_4, "mod:pipe[bent=true]"), &options, &failure);
        stop_faults();
        require(status == WICK_OK || status == WICK_NO_MEMORY || status == WICK_HOST_FAILED, "%s",
                failure.message);
        if (status != WICK_OK)
            assert_same_bytes(before, game_export(game, store, 0, 0));
        assert_ok(GAME_CALL(game, stores.destroy_store, store));
    } while (faults.injected > 0);
    assert_true(nth > 5);
    nth = 0;
    do {
        byte_buffer nbt = {0};
        host_swap(game->host); // so that nothing is remembered
        fail_allocation(++nth, false);
        assert_recovers(GAME_CALL(game, minecraft.export_chunk, model, 0, 0, append_bytes, &nbt));
        assert_same_bytes(before, nbt);
    } while (faults.injected > 0);
    free(before.bytes);
    game_close(game);
}

static void the_host_is_asked_about_each_name_once(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 256);
    long asked[3];
    for (int32_t x = 0; x < 3; x++) {
        if (x == 2)
            assert_ok(game->host->loader.core.registry_changed(game->host->loader.engine, &error));
        assert_ok(import(game, store, x, 0, sample(GAME_1_20_4, "stone"), NULL, &error));
        free(game_export(game, store, x, 0).bytes);
        asked[x] = callback_count(ONLY(AT_NAME_OF) | ONLY(AT_ID_OF));
    }
    assert_true(asked[1] == asked[0] && asked[2] == 2 * asked[0]);
    game_close(game);
}

typedef struct racer {
    game_host *game;
    wick_handle store;
    mc_buffer nbt;
    byte_buffer outcomes[2];
} racer;

// Each thread replaces the chunk by its own, and must then read one of the two, whole.
static void *race(void *context) {
    const racer *self = context;
    wick_error error;
    for (int round = 0; round < 40; round++) {
        byte_buffer nbt = {0};
        require_in_callback(GAME_CALL(self->game, minecraft.import_chunk, self->store, 0, 0,
                                      self->nbt.bytes, self->nbt.size, NULL) == WICK_OK);
        require_in_callback(GAME_CALL(self->game, minecraft.export_chunk, self->store, 0, 0,
                                      append_bytes, &nbt) == WICK_OK);
        const byte_buffer *expected = &self->outcomes[nbt.length == self->outcomes[1].length];
        require_in_callback(nbt.length == expected->length &&
                            memcmp(nbt.bytes, expected->bytes, nbt.length) == 0);
        free(nbt.bytes);
    }
    return NULL;
}

static void threads_see_whole_chunks(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    const wick_handle store = game_store(game, 0, 64);
    racer racers[] = {{game, store, .nbt = sample(GAME_1_20_4, "glowstone")},
                      {game, store, .nbt = sample(GAME_1_16_5, "grass")}};
    for (int i = 0; i < 2; i++) {
        assert_ok(GAME_CALL(game, minecraft.import_chunk, store, 0, 0, racers[i].nbt.bytes,
                            racers[i].nbt.size, NULL));
        racers[0].outcomes[i] = racers[1].outcomes[i] = game_export(game, store, 0, 0);
    }
    host_swap(game->host);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, race, &racers[1]), 0);
    race(&racers[0]);
    pthread_join(other, NULL);
    for (int i = 0; i < 2; i++) {
        mc_buffer_free(&racers[i].nbt);
        free(racers[0].outcomes[i].bytes);
    }
    game_close(game);
}

static wick_handle open_pack_file(game_host *game, const char *path) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    wick_handle store;
    assert_ok(GAME_CALL(game, stores.unpack, bytes, length, NULL, &store));
    return store;
}

static void other_tags_pass_through_the_tools(void **state) {
    (void)state;
    game_host *game = game_open(V1_20_4, STATES, NULL);
    byte_buffer pack = {0};
    assert_ok(
        GAME_CALL(game, stores.pack, lit_square(game), WICK_PACK_DEFAULT, append_bytes, &pack));
    write_file("server.wickworld", pack.bytes, pack.length);
    free(pack.bytes);
    RUN_OK("unpack", "server.wickworld", "--out", "world");
    // The light around the square is no chunk of the world.
    assert_int_equal(
        number_in(RUN_HOST("pack", "world", "--out", "tool.wickworld", "--json")->json, "chunks"),
        9);

    const wick_handle store = open_pack_file(game, "tool.wickworld");
    const byte_buffer nbt = game_export(game, store, 0, 0);
    assert_true(number_at(body_of(nbt), "InhabitedTime") == 77 && mentions(nbt, "mod:lost") &&
                mentions(nbt, "minecraft:glowstone"));
    assert_int_equal(mc_nbt_items(mc_nbt_find(body_of(nbt), "block_entities")).left, 2);
    free(nbt.bytes);
    assert_ok(GAME_CALL(game, stores.set_store_data, store, NULL, 0));
    assert_refused(GAME_CALL(game, minecraft.export_chunk, store, 0, 0, discard_bytes, NULL),
                   WICK_DAMAGED, "has been replaced");
    game_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_of_any_version_comes_back_in_its_own),
        cmocka_unit_test(block_entities_and_other_tags_follow_the_chunk),
        cmocka_unit_test(a_second_data_version_does_not_change_the_blocks),
        cmocka_unit_test(a_missing_block_is_refused_by_name_or_kept),
        cmocka_unit_test(what_cannot_be_done_is_refused),
        cmocka_unit_test(numbered_biomes_go_both_ways),
        cmocka_unit_test(light_is_written_only_where_it_is_sure),
        cmocka_unit_test(a_failure_changes_nothing),
        cmocka_unit_test(the_host_is_asked_about_each_name_once),
        cmocka_unit_test(threads_see_whole_chunks),
        scratch_test(other_tags_pass_through_the_tools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
