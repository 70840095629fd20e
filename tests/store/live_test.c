// Stores under worlds: clones, resets, edits, budgets, threads and swaps, against a plain array.

#include <pthread.h>

#include "store/fixture.h"

// It lies across the corner of four of the store's pages.
static model random_model(prng *rng) {
    model blocks = {
        .first_x = -2, .first_z = 7, .width = 4, .depth = 3, .min_y = -16, .height = 32};
    blocks.flags = rng_chance(rng, 25) ? WICK_WORLD_NO_SKY : 0;
    model_init(&blocks);
    model_randomise(&blocks, rng);
    return blocks;
}

static uint64_t computed_chunks(test_host *host, wick_handle world) {
    wick_light_stats stats = {.size = sizeof stats};
    assert_ok(CALL(host, light.light_stats, world, &stats));
    return stats.computed_chunks;
}

typedef struct arena_game {
    test_host *host;
    prng rng;
    model blocks;
    uint16_t *template_cells;
    uint64_t template_digest;
    wick_handle template, arena, world;
} arena_game;

static void fill_by_edit(arena_game *game, wick_box box, uint32_t state) {
    test_host *host = game->host;
    wick_handle buffer, edit;
    assert_ok(CALL(host, worlds.load_chunk, game->world, box.min_x >> 4, box.min_z >> 4, 0, 0));
    assert_ok(CALL(host, edits.create_buffer, NULL, &buffer));
    assert_ok(CALL(host, edits.fill, buffer, &box, state));
    assert_ok(CALL(host, edits.flush, game->world, buffer, 0, &edit));
    assert_ok(CALL(host, edits.sync, edit));
    for (int32_t y = box.min_y; y <= box.max_y; y++)
        for (int32_t x = box.min_x; x <= box.max_x; x++)
            model_set(&game->blocks, x, y, box.min_z, state);
}

// A pack made at any time has every block, and trusts no light that is wrong.
static void check_by_packing(arena_game *game) {
    test_host *host = game->host;
    const byte_buffer pack = pack_of(host, game->arena, (uint32_t)rng_below(&game->rng, 2));
    const wick_handle copy = unpack_of(host, pack);
    assert_blocks_match(host, copy, &game->blocks);
    assert_trusted_light_right(host, copy, &game->blocks);
    assert_ok(CALL(host, stores.destroy_store, copy));
    free(pack.bytes);
}

static void play_step(arena_game *game) {
    test_host *host = game->host;
    prng *rng = &game->rng;
    const int32_t x = rng_between(rng, -32, 31), y = rng_between(rng, -16, 15),
                  z = rng_between(rng, 112, 159);
    const uint32_t state = toy_random(rng);
    const int pick = rng_below(rng, 100);
    if (pick < 25) {
        assert_ok(CALL(host, stores.set_block, game->arena, x, y, z, state));
        model_set(&game->blocks, x, y, z, state);
    } else if (pick < 33) {
        fill_by_edit(game, (wick_box){x, y, z, x | 15, y | 7, z}, state);
    } else if (pick < 43) {
        load_all(host, game->world, &game->blocks);
    } else if (pick < 58) {
        assert_ok(CALL(host, worlds.unload_chunk, game->world, x >> 4, z >> 4, NULL));
    } else if (pick < 72) {
        const wick_tick brief = {.size = sizeof brief, .units = 2};
        assert_ok(CALL(host, worlds.tick, game->world, &brief, NULL));
    } else if (pick < 87) {
        settle(host, game->world, 0);
    } else if (pick < 90) {
        assert_ok(CALL(host, stores.relight, game->arena));
    } else if (pick < 94) {
        assert_ok(CALL(host, stores.reset_store, game->arena, game->template));
        memcpy(game->blocks.cells, game->template_cells, model_cell_count(&game->blocks) * 2);
    } else if (pick < 96) {
        host_swap(host);
    } else {
        check_by_packing(game);
    }
}

// The seed makes the map. With a `sibling`, whose seed must be the same, it is that one's clone.
static arena_game open_game(test_host *host, int seed, const arena_game *sibling) {
    arena_game game = {.host = host, .rng = {(uint64_t)seed}};
    game.blocks = random_model(&game.rng);
    const size_t cells = model_cell_count(&game.blocks);
    game.template_cells = memcpy(must_allocate(cells, 2), game.blocks.cells, cells * 2);
    if (sibling) {
        game.template = sibling->template;
        game.rng = (prng){~(uint64_t)seed};
    } else {
        game.template =
            store_of_model(host, &game.blocks,
                           (wick_store_options){.decoded_bytes = seed % 3 ? WICK_NO_CACHE : 0});
        assert_ok(CALL(host, stores.relight, game.template));
    }
    game.template_digest = digest_of(host, game.template);
    assert_ok(CALL(host, stores.clone_store, game.template, &game.arena));
    game.world = world_of(host, game.arena);
    return game;
}

static void check_and_close_game(arena_game *game) {
    test_host *host = game->host;
    load_all(host, game->world, &game->blocks);
    settle(host, game->world, 0);
    assert_blocks_match(host, game->arena, &game->blocks);
    assert_int_equal(assert_trusted_light_right(host, game->arena, &game->blocks), 12);
    assert_int_equal(digest_of(host, game->template), game->template_digest);
    free(game->template_cells);
    model_free(&game->blocks);
}

static void random_play_agrees_with_the_model(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        test_host *host = host_open((host_options){.workers = (uint32_t)seed % 2});
        arena_game game = open_game(host, seed, NULL);
        for (int step = 0; step < 100; step++)
            play_step(&game);
        check_and_close_game(&game);
        host_close(host);
    }
}

enum { OTHER_WORLDS = 70 };

// Enough to leave every other world cold.
static void work_in_others(test_host *host, const wick_handle *stores, const wick_handle *worlds,
                           uint32_t block) {
    for (int i = 0; i < OTHER_WORLDS; i++) {
        assert_ok(CALL(host, stores.set_block, stores[i], 8, 8, 8, block));
        settle(host, worlds[i], 0);
    }
}

// Clones share masks, and two maps must not. Among many worlds, each also prefetches its chunks.
static void random_play_among_many_worlds_agrees_with_the_model(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(3); seed++) {
        test_host *host = host_open((host_options){.workers = (uint32_t)seed % 2});
        arena_game games[3] = {open_game(host, seed, NULL), open_game(host, seed + 1000, NULL)};
        games[2] = open_game(host, seed, &games[0]);
        wick_handle stores[OTHER_WORLDS], worlds[OTHER_WORLDS];
        for (int i = 0; i < OTHER_WORLDS; i++) {
            stores[i] = store_of(host, (wick_store_options){.height = 16});
            worlds[i] = world_of(host, stores[i]);
            assert_ok(CALL(host, worlds.load_chunk, worlds[i], 0, 0, 0, 0));
        }
        for (uint32_t step = 0; step < 100 * COUNT_OF(games); step++) {
            play_step(&games[step % COUNT_OF(games)]);
            if (step % 10 == 0)
                work_in_others(host, stores, worlds, step % 20 ? TOY_AIR : TOY_TORCH);
        }
        for (size_t i = 0; i < COUNT_OF(games); i++)
            check_and_close_game(&games[i]);
        host_close(host);
    }
}

static void clones_and_resets_need_no_light_and_little_memory(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    model blocks = random_model(&(prng){3});
    const wick_handle template = store_of_model(host, &blocks, (wick_store_options){0});
    const wick_handle first = world_of(host, template);
    load_all(host, first, &blocks);
    settle(host, first, 0);
    assert_ok(CALL(host, worlds.destroy_world, first));
    const long long one = host->live_bytes;
    wick_handle arena = 0;
    for (int i = 0; i < 1000; i++)
        assert_ok(CALL(host, stores.clone_store, template, &arena));
    assert_in_range(host->live_bytes - one, 1, 1000 * 512);

    const wick_handle world = world_of(host, arena);
    load_all(host, world, &blocks);
    assert_int_equal(settle(host, world, WICK_EVENT_LIGHT), 0);
    assert_ok(CALL(host, stores.set_block, arena, -30, 15, 114, TOY_LAMP));
    assert_int_not_equal(settle(host, world, WICK_EVENT_LIGHT), 0);
    const uint64_t computed = computed_chunks(host, world);
    assert_ok(CALL(host, stores.reset_store, arena, template));
    assert_int_equal(settle(host, world, WICK_EVENT_CHUNK_RESET), 4);
    assert_int_equal(computed_chunks(host, world), computed);
    assert_int_equal(assert_trusted_light_right(host, arena, &blocks), 12);

    assert_ok(CALL(host, stores.compact, template));
    const wick_store_info before = store_info_of(host, arena);
    for (swap_way way = 0; way < SWAP_WAYS; way++) {
        assert_ok(host_try_swap_by(host, way, &error));
        const wick_store_info after = store_info_of(host, arena);
        assert_int_equal(after.stores, 1001);
        assert_int_equal(after.pinned_chunks, 12);
        assert_int_equal(after.decoded_bytes, before.decoded_bytes);
        assert_int_equal(after.cold_bytes, before.cold_bytes);
    }
    assert_ok(CALL(host, worlds.destroy_world, world));
    assert_ok(CALL(host, loader.core.registry_changed));
    assert_int_equal(store_info_of(host, template).trusted_chunks, 0);
    model_free(&blocks);
    host_close(host);
}

static void equal_sections_are_shared_and_the_budget_spares_pins(void **state) {
    (void)state;
    test_host *host = host_open((host_options){0});
    const wick_handle store =
        store_of(host, (wick_store_options){.height = 16, .air = 3, .decoded_bytes = 10000});
    assert_ok(CALL(host, stores.pin_chunk, store, 0, 0));
    uint8_t cells[WICK_SECTION_CELLS] = {1, 2, 3};
    const wick_view view = {.size = sizeof view, .bits = 8, .data = cells};
    for (int32_t x = 0; x < 100; x++)
        assert_ok(CALL(host, stores.set_section, store, x, 0, 0, &view));
    assert_int_equal(store_info_of(host, store).sections, 1);
    assert_in_range(store_info_of(host, store).decoded_chunks, 2, 6);
    wick_view borrowed = {.size = sizeof borrowed};
    assert_ok(CALL(host, stores.view_blocks, store, 0, 0, 0, &borrowed));
    assert_int_equal(borrowed.palette_count, 4);
    assert_int_equal(store_info_of(host, store).decodes, 0);
    uint32_t found;
    assert_ok(CALL(host, stores.set_block, store, 16, 0, 0, 9));
    assert_ok(CALL(host, stores.get_block, store, 32, 0, 0, &found));
    assert_int_equal(found, 1);
    assert_ok(CALL(host, stores.remove_chunk, store, 2, 0));
    assert_ok(CALL(host, stores.get_block, store, 32, 0, 0, &found));
    assert_int_equal(found, 3);
    int32_t heights[WICK_HEIGHTMAP_COLUMNS] = {0};
    assert_ok(CALL(host, stores.set_heightmap, store, 0, 1, 0, heights));
    assert_ok(CALL(host, stores.set_block, store, 16, 11, 0, 9));
    assert_ok(CALL(host, stores.get_heightmap, store, 0, 1, 0, heights));
    assert_true(heights[0] == 12 && heights[1] == 1 && heights[3] == 0);
    host_close(host);
}

typedef struct player {
    test_host *host;
    wick_handle template;
    const model *blocks;
    pthread_t thread;
    uint64_t digest;
} player;

static void *play_alone(void *context) {
    player *self = context;
    test_host *host = self->host;
    wick_handle arena;
    // Clones of one store take turns, as it has no world.
    assert_ok(CALL(host, stores.clone_store, self->template, &arena));
    const wick_handle world = world_of(host, arena);
    for (int32_t round = 0; round < 12; round++) {
        assert_ok(CALL(host, stores.reset_store, arena, self->template));
        load_all(host, world, self->blocks);
        assert_ok(CALL(host, stores.set_block, arena, round * 5 - 30, 0, 130, TOY_LAMP));
        settle(host, world, 0);
        free(pack_of(host, arena, (uint32_t)round % 2).bytes);
        assert_ok(CALL(host, worlds.unload_chunk, world, round % 4 - 2, 8, NULL));
    }
    self->digest = digest_of(host, arena);
    return NULL;
}

static void arenas_of_one_clone_group_run_on_several_threads(void **state) {
    (void)state;
    test_host *host = host_open((host_options){.workers = 2});
    model blocks = random_model(&(prng){5});
    const wick_handle template =
        store_of_model(host, &blocks, (wick_store_options){.decoded_bytes = WICK_NO_CACHE});
    assert_ok(CALL(host, stores.relight, template));
    player players[3];
    for (player *each = players; each < players + 3; each++) {
        *each = (player){.host = host, .template = template, .blocks = &blocks};
        assert_int_equal(pthread_create(&each->thread, NULL, play_alone, each), 0);
    }
    for (player *each = players; each < players + 3; each++) {
        pthread_join(each->thread, NULL);
        assert_int_equal(each->digest, players->digest);
    }
    assert_blocks_match(host, template, &blocks);
    model_free(&blocks);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_agrees_with_the_model),
        cmocka_unit_test(random_play_among_many_worlds_agrees_with_the_model),
        cmocka_unit_test(clones_and_resets_need_no_light_and_little_memory),
        cmocka_unit_test(equal_sections_are_shared_and_the_budget_spares_pins),
        cmocka_unit_test(arenas_of_one_clone_group_run_on_several_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
