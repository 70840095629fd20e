// The benchmarks' terrain: the generated one never changes, and a world gives its largest square.

#include <xxhash.h>

#include "light/light_copy.h"
#include "support/check.h"
#include "terrain/square.h"
#include "terrain/terrain.h"

// A change to any makes every earlier figure incomparable.
#define BLOCKS_HASH 0x3ee8450e49e6ce1aULL
#define LIGHT_HASH 0x976247792ce51157ULL
#define TOWN_BLOCKS_HASH 0xefa30562fd8d0c89ULL
#define TOWN_LIGHT_HASH 0x18edc7a9aa8e8346ULL

typedef struct summary {
    uint64_t blocks_hash, light_hash;
    unsigned sections_by_bits[33], mixed_sections, light_arrays;
} summary;

// By name, since the numbers of states depend on the order in which they were asked for.
static uint64_t hash_section(const terrain *land, const terrain_section *section, uint64_t hash) {
    for (uint32_t i = 0; i < section->palette_count; i++) {
        const char *name = mc_blocks_name(land->blocks, section->palette[i]);
        hash = XXH64(name, strlen(name), hash);
    }
    return XXH64(section->words, terrain_word_count(section->bits) * sizeof(uint64_t), hash);
}

static void summarise_light(const terrain *land, summary *facts) {
    mc_error why;
    light_copy light;
    light_copy_init(&light, &land->area);
    queue_world *queue = queue_create(mc_blocks_registry(land->blocks), &land->area, &why);
    assert_done(queue && queue_light(queue, &land->supplier, &why) &&
                    queue_deliver(queue, light_copy_deliver, &light, &why),
                &why);
    facts->light_hash = XXH64(light.memory, light.bytes, 0);
    for (size_t entry = 0; entry < light.entry_count; entry++)
        facts->light_arrays += *light_copy_level(&light, entry) == WICK_LEVEL_MIXED;
    queue_destroy(queue);
    light_copy_free(&light);
}

static summary summarise(const terrain *land) {
    summary facts = {0};
    for (size_t i = 0; i < land->area.width * land->area.depth * (land->area.height / 16); i++) {
        facts.blocks_hash = hash_section(land, &land->sections[i], facts.blocks_hash);
        facts.sections_by_bits[land->sections[i].bits]++;
        facts.mixed_sections += land->sections[i].bits > 0;
    }
    summarise_light(land, &facts);
    return facts;
}

static void the_generated_terrain_is_pinned(void **state) {
    (void)state;
    mc_error why;
    terrain *land = terrain_generate(&why);
    assert_done(land != NULL, &why);
    summary facts = summarise(land);
    unsigned chunks = land->area.width * land->area.depth;
    assert_in_range(facts.mixed_sections, 8.5 * chunks, 9.5 * chunks);
    assert_in_range(facts.light_arrays, 5 * chunks, 5.6 * chunks);
    for (int bits = 4; bits <= 6; bits++)
        assert_true(facts.sections_by_bits[bits] > 0);
    assert_int_equal(facts.blocks_hash, BLOCKS_HASH);
    assert_int_equal(facts.light_hash, LIGHT_HASH);
    terrain_destroy(land);
}

static void the_generated_town_is_pinned(void **state) {
    (void)state;
    mc_error why;
    terrain *land = terrain_generate_town(&why);
    assert_done(land != NULL, &why);
    summary facts = summarise(land);
    assert_int_equal(facts.blocks_hash, TOWN_BLOCKS_HASH);
    assert_int_equal(facts.light_hash, TOWN_LIGHT_HASH);
    terrain_destroy(land);
}

static void packed_states_read_back(void **state) {
    (void)state;
    static const uint32_t counts[][2] = {{1, 0}, {2, 4}, {16, 4}, {17, 5}, {33, 6}, {4096, 12}};
    queue_area area = {.x = -2, .z = 3, .width = 2, .depth = 1, .min_y = -32, .height = 32};
    terrain *land = terrain_create(NULL, &area);
    terrain_section *section = terrain_section_at(land, -1, -1, 3);
    uint32_t states[WICK_SECTION_CELLS];
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            states[cell] = 100 + cell * 7 % counts[i][0];
        terrain_pack(section, states);
        assert_int_equal(section->bits, counts[i][1]);
        for (int32_t cell = 0; cell < (int32_t)WICK_SECTION_CELLS; cell++)
            assert_int_equal(
                terrain_state_at(land, -16 + cell % 16, -16 + cell / 256, 48 + cell / 16 % 16),
                states[cell]);
    }
    assert_int_equal(terrain_state_at(land, -17, -1, 48), MC_AIR);
    terrain_destroy(land);
}

static void the_largest_square_avoids_holes(void **state) {
    (void)state;
    static const char *const rows[] = {"##.####", "####.##", "#######", ".######", "###.###"};
    wick_chunk_pos chunks[35];
    size_t count = 0;
    for (int32_t x = 6; x >= 0; x--)
        for (int32_t z = 0; z < 5; z++)
            if (rows[z][x] == '#')
                chunks[count++] = (wick_chunk_pos){x - 3, z - 2};
    chunk_square square = largest_square(chunks, count);
    assert_int_equal(square.side, 3);
    assert_int_equal(square.x, -2);
    assert_int_equal(square.z, -1);
    assert_int_equal(largest_square(NULL, 0).side, 0);
}

static void a_real_world_gives_its_known_square(void **state) {
    (void)state;
    mc_error why;
    terrain *land = terrain_load(find_data("worlds/overworld-1.21.3"), &why);
    assert_done(land != NULL, &why);
    queue_area expected = {.x = -13, .z = 0, .width = 13, .depth = 13, .min_y = -64, .height = 384};
    assert_memory_equal(&land->area, &expected, sizeof expected);
    summary facts = summarise(land);
    assert_in_range(facts.mixed_sections, 8.85 * 169, 8.95 * 169);
    assert_in_range(facts.light_arrays, 5.25 * 169, 5.35 * 169);
    terrain_destroy(land);
}

static void a_world_without_finished_chunks_is_refused(void **state) {
    (void)state;
    mc_error why;
    assert_null(terrain_load(find_data("worlds/lz4-1.21.11-unlit"), &why));
    assert_mentions(why.message, "no finished chunk");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generated_terrain_is_pinned),
        cmocka_unit_test(the_generated_town_is_pinned),
        cmocka_unit_test(packed_states_read_back),
        cmocka_unit_test(the_largest_square_avoids_holes),
        cmocka_unit_test(a_real_world_gives_its_known_square),
        cmocka_unit_test(a_world_without_finished_chunks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
