// Incremental propagation: small changes to settled light, in terrain that takes each of its paths.

#include "support/world.h"

enum { PLACES = 10 };

typedef struct terrain {
    prng rng;
    test_world *w;
    model *blocks;
    wick_block_pos places[PLACES]; // where the changes happen
    int odd_percent;               // of the blocks placed: shaped, partly opaque or dim
    wick_handle dynamic;
} terrain;

static int32_t clamp(int32_t value, int extent) {
    return value < 0 ? 0 : value >= extent ? extent - 1 : value;
}

static wick_block_pos inside(const model *m, wick_block_pos at) {
    return (wick_block_pos){clamp(at.x, m->width * 16), clamp(at.y, m->height),
                            clamp(at.z, m->depth * 16)};
}

static wick_block_pos anywhere(terrain *land) {
    const int x = rng_below(&land->rng, land->blocks->width * 16),
              y = rng_below(&land->rng, land->blocks->height);
    return (wick_block_pos){x, y, rng_below(&land->rng, land->blocks->depth * 16)};
}

static wick_block_pos stepped(const model *m, wick_block_pos at, int face) {
    int32_t *axis = face / 2 == 0 ? &at.y : face / 2 == 1 ? &at.z : &at.x;
    *axis += face % 2 * 2 - 1;
    return inside(m, at);
}

static uint32_t state_at(const terrain *land, wick_block_pos at) {
    return model_get(land->blocks, at.x, at.y, at.z);
}

static void open_terrain(terrain *land, int seed, int width, int depth, int height) {
    *land = (terrain){.rng = {(uint64_t)seed}, .odd_percent = seed % 3 * 40};
    land->w = world_open(width, depth, height, (host_options){.baseline_cpu = seed % 4 == 3});
    land->blocks = &land->w->blocks;
    land->blocks->view_seed = (uint64_t)seed;
}

static void fill_all(terrain *land, uint32_t (*choose)(prng *rng, int percent), int percent) {
    for (int y = 0; y < land->blocks->height; y++)
        for (int z = 0; z < land->blocks->depth * 16; z++)
            for (int x = 0; x < land->blocks->width * 16; x++)
                model_set(land->blocks, x, y, z, choose(&land->rng, percent));
}

// No opacity between water's and stone's, many shapes if the percentage is odd, and sources of
// every level.
static uint32_t plain_block(prng *rng, int solid_percent) {
    if (rng_below(rng, 3000) == 0) {
        const int emission = rng_below(rng, 16);
        return toy_plain(emission, rng_chance(rng, 50) ? 0 : 15);
    }
    if (rng_below(rng, solid_percent % 2 ? 12 : 40000) == 0)
        return rng_chance(rng, 50) ? TOY_LOW_SLAB : TOY_HIGH_SLAB;
    return rng_chance(rng, solid_percent) ? TOY_STONE : rng_chance(rng, 3) ? TOY_WATER : TOY_AIR;
}

static uint32_t rock(prng *rng, int percent) {
    (void)rng, (void)percent;
    return TOY_STONE;
}

// One cell wide, so that no other change in the same layer can hide a missed step.
static void dig_tunnel(terrain *land, int top) {
    for (int y = top; y < land->blocks->height; y++)
        model_set(land->blocks, 15, y, 8, TOY_AIR);
    wick_block_pos at = {rng_between(&land->rng, 13, 18), top, 8};
    for (int i = 0, face = WICK_FACE_DOWN; i < PLACES; i++) {
        land->places[i] = at;
        model_set(land->blocks, at.x, at.y, at.z, TOY_AIR);
        face = i > 1 && rng_chance(&land->rng, 30) ? rng_below(&land->rng, 6) : face;
        at = stepped(land->blocks, at, face);
    }
}

static void change_emission(terrain *land, wick_block_pos at) {
    const wick_block_info *old = toy_block(state_at(land, at));
    const int emission =
        old->emission && rng_chance(&land->rng, 70) ? 0 : rng_between(&land->rng, 1, 15);
    world_set(land->w, at.x, at.y, at.z, toy_plain(emission, (int)old->opacity));
}

static void move_dynamic_light(terrain *land, wick_block_pos at) {
    const uint32_t level = (uint32_t)rng_below(&land->rng, 16);
    if (land->dynamic)
        assert_ok(CALL(land->w->host, light.remove_light, land->dynamic));
    assert_ok(WORLD_CALL(land->w, light.add_light, at.x, at.y, at.z, level, &land->dynamic));
    memset(land->blocks->dynamic_light, 0, model_cell_count(land->blocks));
    land->blocks->dynamic_light[model_index(land->blocks, at.x, at.y, at.z)] = (uint8_t)level;
}

static void change_source(terrain *land) {
    const wick_block_pos at = land->places[rng_below(&land->rng, PLACES)];
    if (rng_chance(&land->rng, 25))
        move_dynamic_light(land, at);
    else
        change_emission(land, at);
}

// Whatever stands in the way is soon cleared again, so that light keeps meeting light.
static void change_anything(terrain *land) {
    static const uint32_t states[] = {TOY_TORCH, TOY_TORCH, TOY_LAMP, TOY_STONE, TOY_WATER};
    const wick_block_pos at = land->places[rng_below(&land->rng, PLACES)];
    const uint32_t other = rng_chance(&land->rng, land->odd_percent)
                               ? toy_random(&land->rng)
                               : states[rng_below(&land->rng, 5)];
    const bool clear = state_at(land, at) != TOY_AIR || rng_chance(&land->rng, 60);
    world_set(land->w, at.x, at.y, at.z, clear ? TOY_AIR : other);
}

static void run_changes(terrain *land, void (*change)(terrain *land), int rounds) {
    world_load_all(land->w);
    world_settle(land->w);
    land->w->repeats = 0;
    for (int round = 0; round < rounds; round++) {
        for (int left = rng_between(&land->rng, 1, 3); left > 0; left--)
            change(land);
        world_settle(land->w);
        world_check_light(land->w);
    }
    assert_true(world_light_stats(land->w).updates > (uint64_t)rounds / 3);
    assert_int_equal(land->w->repeats, 0);
    world_close(land->w);
}

static void sources_that_come_and_go_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        terrain land;
        open_terrain(&land, seed, 3, 2, 32);
        fill_all(&land, plain_block, seed % 6 * 13);
        land.places[0] = anywhere(&land);
        for (int i = 1; i < PLACES; i++)
            land.places[i] = rng_chance(&land.rng, 30) ? anywhere(&land)
                                                       : stepped(land.blocks, land.places[i - 1],
                                                                 rng_below(&land.rng, 6));
        run_changes(&land, change_source, 20);
    }
}

// From a few cells to a few hundred, as in an explosion.
static void change_a_blob(terrain *land) {
    static const uint32_t states[] = {TOY_AIR,   TOY_AIR,   TOY_STONE,   TOY_STONE,
                                      TOY_WATER, TOY_TORCH, TOY_LOW_SLAB};
    const uint32_t state = states[rng_below(&land->rng, COUNT_OF(states))];
    wick_block_pos at = land->places[rng_below(&land->rng, 3)];
    for (int left = 4 << rng_below(&land->rng, 7); left > 0; left--) {
        if (state_at(land, at) != state)
            world_set(land->w, at.x, at.y, at.z, state);
        at = stepped(land->blocks, at, rng_below(&land->rng, 6));
    }
}

static void craters_and_piles_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(4); seed++) {
        terrain land;
        open_terrain(&land, seed, 2, 2, 32);
        if (seed % 2)
            fill_all(&land, plain_block, seed % 6 * 10);
        for (int i = 0; i < PLACES; i++)
            land.places[i] = i ? anywhere(&land) : (wick_block_pos){15, 8 + seed % 2 * 8, 15};
        run_changes(&land, change_a_blob, 20);
    }
}

// Enough sections change at once that the last are not compared cell by cell.
static void change_a_tower(terrain *land) {
    static const uint32_t states[] = {TOY_AIR, TOY_STONE, TOY_WATER, TOY_LOW_SLAB};
    const uint32_t state = states[rng_below(&land->rng, COUNT_OF(states))];
    const wick_block_pos corner = anywhere(land);
    for (int i = 0; i < 4 * land->blocks->height; i++) {
        const wick_block_pos at =
            inside(land->blocks, (wick_block_pos){corner.x + i % 2, i / 4, corner.z + i / 2 % 2});
        world_set(land->w, at.x, at.y, at.z, rng_below(&land->rng, 100) ? state : TOY_TORCH);
    }
}

static void towers_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(2); seed++) {
        terrain land;
        open_terrain(&land, seed, 2, 1, 96);
        world_load_all(land.w);
        world_settle(land.w);
        for (int round = 0; round < 6; round++) {
            change_a_tower(&land);
            world_settle(land.w);
            world_check_light(land.w);
        }
        assert_true(world_light_stats(land.w).computed_chunks > 2);
        world_close(land.w);
    }
}

static void tunnels_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(24); seed++) {
        terrain land;
        open_terrain(&land, seed, 2, 1, seed % 5 == 4 ? 32 : 16);
        fill_all(&land, rock, 0);
        dig_tunnel(&land, seed % 5 == 4 ? 18 : 15);
        run_changes(&land, change_anything, 50);
    }
}

// Water with a few rocks and bubbles, so that some shadows stay in their column and others spread.
static void flood(terrain *land, int top, int flawed_percent) {
    for (int y = 8; y <= top; y++)
        for (int z = 0; z < land->blocks->depth * 16; z++)
            for (int x = 0; x < land->blocks->width * 16; x++)
                model_set(land->blocks, x, y, z,
                          !rng_chance(&land->rng, flawed_percent) ? TOY_WATER
                          : rng_chance(&land->rng, 50)            ? TOY_STONE
                                                                  : TOY_AIR);
}

static void change_one_block(terrain *land) {
    static const uint32_t states[] = {TOY_AIR, TOY_AIR, TOY_STONE, TOY_WATER};
    wick_block_pos at = land->places[rng_below(&land->rng, PLACES)];
    at.y = rng_between(&land->rng, 12, land->blocks->height - 1);
    world_set(land->w, at.x, at.y, at.z, states[rng_below(&land->rng, COUNT_OF(states))]);
    world_settle(land->w);
}

static void single_blocks_over_a_sea_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(8); seed++) {
        terrain land;
        open_terrain(&land, seed, 1, 1, 32);
        flood(&land, rng_between(&land.rng, 10, 24), seed % 8 * 6);
        for (int i = 0; i < PLACES; i++)
            land.places[i] = anywhere(&land);
        run_changes(&land, change_one_block, 40);
    }
}

// Blocks in the air cast shadows of one cell, alone, side by side and onto water.
static void shadows_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(4); seed++) {
        terrain land;
        open_terrain(&land, seed, 2, 2, 32);
        const int first = rng_between(&land.rng, 10, 15);
        for (int i = 0; i < PLACES; i++) {
            land.places[i].x = first + rng_below(&land.rng, 3);
            land.places[i].y = rng_between(&land.rng, 8, 20);
            land.places[i].z = first + rng_below(&land.rng, 3);
        }
        run_changes(&land, change_anything, 30);
    }
}

// Tall air under a roof, where identical layers are propagated as one, with a few things in the
// way.
static void identical_layers_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        prng rng = {(uint64_t)seed};
        test_world *w = world_open(3, 3, 112, (host_options){.baseline_cpu = seed % 2});
        const int roof = rng_between(&rng, 90, 111), width = rng_between(&rng, 20, 48);
        for (int i = 0; i < width * 48; i++)
            model_set(&w->blocks, i % width, roof, i / width, TOY_STONE);
        world_load_all(w);
        wick_block_pos at = {0};
        for (int round = 0; round < 24; round++) {
            world_settle(w);
            if (round % 3 == 0)
                world_check_light(w);
            if (rng_chance(&rng, 70)) {
                at.x = rng_below(&rng, 48);
                at.y = rng_chance(&rng, 75) ? roof : rng_below(&rng, 112);
                at.z = rng_below(&rng, 48);
            }
            const bool empty = model_get(&w->blocks, at.x, at.y, at.z) == TOY_AIR;
            world_set(w, at.x, at.y, at.z, empty ? toy_random(&rng) : TOY_AIR);
        }
        world_close(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_that_come_and_go_match_the_reference),
        cmocka_unit_test(craters_and_piles_match_the_reference),
        cmocka_unit_test(towers_match_the_reference),
        cmocka_unit_test(tunnels_match_the_reference),
        cmocka_unit_test(shadows_match_the_reference),
        cmocka_unit_test(single_blocks_over_a_sea_match_the_reference),
        cmocka_unit_test(identical_layers_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
