// `learn` on seeded worlds of vanilla blocks that `relight` lit, with the blocks then renamed.

#include <wick/light.h>

#include "learn/renamed_world.h"
#include "support/check.h"

// Across the corner of four regions. Only the inner chunks have all their neighbours.
#define WORLD ((chunk_area){-3, -3, 2, 2})
#define INNER ((chunk_area){-2, -2, 1, 1})

static const char *const blocks[] = {
    "minecraft:air", "minecraft:stone", "minecraft:glass", "minecraft:ice",
    "minecraft:oak_log[axis=x]", "minecraft:oak_log[axis=y]",
    "minecraft:oak_slab[type=bottom,waterlogged=false]",
    "minecraft:oak_slab[type=top,waterlogged=true]",
    "minecraft:oak_slab[type=double,waterlogged=false]",
    "minecraft:oak_stairs[facing=east,half=bottom,shape=straight,waterlogged=false]",
    "minecraft:oak_stairs[facing=west,half=top,shape=outer_left,waterlogged=false]",
    "minecraft:oak_stairs[facing=north,half=top,shape=inner_right,waterlogged=false]",
    "minecraft:snow[layers=2]", "minecraft:snow[layers=5]", "minecraft:dirt_path",
    "minecraft:stonecutter[facing=north]", "minecraft:daylight_detector[inverted=false,power=0]",
    "minecraft:piston[extended=true,facing=south]",
    "minecraft:piston_head[facing=down,short=false,type=normal]",
    "minecraft:furnace[facing=north,lit=false]",
    // Sources, which are rarer.
    "minecraft:furnace[facing=north,lit=true]", "minecraft:torch", "minecraft:glowstone",
    "minecraft:magma_block", "minecraft:brown_mushroom", "minecraft:enchanting_table",
    "minecraft:end_portal_frame[eye=true,facing=north]", NULL};
#define FIRST_SOURCE 20
#define BLOCK_COUNT ((int)COUNT_OF(blocks) - 1)

// The lower layers are dense and dark. Each block has its own frequency, so some are very rare.
static void store_random_world(prng *rng) {
    int chances[BLOCK_COUNT];
    for (int i = 0; i < BLOCK_COUNT; i++)
        chances[i] = (i < FIRST_SOURCE ? 4096 : 256) >> rng_below(rng, 10);
    for (int32_t z = WORLD.min_z; z <= WORLD.max_z; z++) {
        for (int32_t x = WORLD.min_x; x <= WORLD.max_x; x++) {
            uint16_t cells[WICK_SECTION_CELLS];
            for (int i = 0; i < (int)WICK_SECTION_CELLS; i++) {
                int block = rng_below(rng, BLOCK_COUNT);
                bool is_rock = rng_chance(rng, 60 - 5 * (i / 256));
                cells[i] = is_rock ? 1 : rng_below(rng, 4096) < chances[block] ? block : 0;
            }
            // Every block occurs somewhere, as one that is only in a palette would stay unknown.
            for (int block = 0; x == 0 && z == 0 && block < BLOCK_COUNT; block++)
                cells[block * 149] = (uint16_t)block;
            section_recipe sections[] = {{0, .palette = PALETTE("minecraft:stone")},
                                         {1, blocks, .cells = cells},
                                         {2, .palette = PALETTE("minecraft:air")}};
            store_chunk("vanilla", &(chunk_recipe){x, z, .unlit = true, .sections = sections,
                                                   .section_count = COUNT_OF(sections)});
        }
    }
    RUN_OK("relight", "vanilla", "--sky");
}

typedef struct spoiling {
    renaming names;
    prng *rng;
} spoiling;

// Gives a few cells of each array of light any level.
static void rename_and_spoil(void *context, uint8_t *nbt, size_t size) {
    static const char tag[] = "Light\x00\x00\x08\x00";
    spoiling *how = context;
    rename_blocks(&how->names, nbt, size);
    for (uint8_t *at = nbt; (at = memmem(at, size - (size_t)(at - nbt), tag, sizeof tag - 1));) {
        at += sizeof tag - 1;
        for (int i = 0; i < 2; i++)
            at[rng_below(how->rng, WICK_LIGHT_BYTES)] ^= (uint8_t)rng_between(how->rng, 1, 15);
    }
}

// In right light a state may lack a row only because it lies at the edge, where nothing tests it.
static bool has_every_row(const json_t *report) {
    size_t index;
    const json_t *state;
    json_array_foreach(json_object_get(report, "states"), index, state) {
        assert_int_equal(number_in(state, "against"), 0);
        if (strcmp(text_in(state, "basis"), "no_row") == 0)
            assert_true(has_doubt(state, "matters_unlit"));
    }
    return number_in(report, "rows") == number_in(report, "unknown_states");
}

static void right_light_is_explained_exactly(void **state) {
    (void)state;
    json_int_t all_states = 0, all_certain = 0;
    for (int seed = 0; seed < seed_count(4); seed++) {
        prng rng = {(uint64_t)seed};
        store_random_world(&rng);
        renaming names = {seed % 2 ? 50 : 100, (uint64_t)seed};
        int32_t version = copy_chunks("vanilla", "modded", INNER, rename_blocks, &names);
        const host_run *run =
            RUN_OK("learn", "modded", "--sky", "--out", "one", "--threads", "1", "--json");
        assert_learned_truly(run->json, version);
        json_int_t states = number_in(run->json, "unknown_states");
        all_states += states;
        all_certain += number_in(json_object_get(run->json, "bases"), "certain");
        bool is_complete = has_every_row(run->json);

        run = RUN_HOST("verify", "modded", "--sky", "--blocks", "one", "--json");
        assert_int_equal(number_in(run->json, "block_wrong") + number_in(run->json, "sky_wrong"),
                         0);
        assert_true(!is_complete || number_in(run->json, "exact") == 4);

        RUN_OK("learn", "modded", "--sky", "--out", "many", "--threads", "5");
        assert_shell("cmp one many && rm -r vanilla modded");
    }
    assert_true(all_certain * 2 > all_states);
}

static void stale_cells_mislead_no_row(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(4); seed++) {
        prng rng = {(uint64_t)seed + 1000};
        store_random_world(&rng);
        spoiling how = {{100, 0}, &rng};
        int32_t version = copy_chunks("vanilla", "modded", INNER, rename_and_spoil, &how);
        const host_run *run = RUN_HOST("learn", "modded", "--sky", "--out", "out", "--json");
        assert_learned_truly(run->json, version);
        const json_t *stone = learned_state(run->json, MOD_NAMESPACE "stone");
        assert_string_equal(text_in(stone, "basis"), "certain");
        assert_true(number_in(stone, "against") > 0);
        assert_true(number_in(run->json, "rows") * 10 >=
                    number_in(run->json, "unknown_states") * 8);
        assert_shell("rm -r vanilla modded");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(right_light_is_explained_exactly),
        scratch_test(stale_cells_mislead_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
