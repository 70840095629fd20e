// relight where it cannot see all blocks. Lit worlds are cut at random edges, and random chunks are
// demoted, damaged or given wrong light. No cell that was right may then become wrong.

#include "anvil/reader.h"
#include "commands/dark_world.h"
#include "support/check.h"
#include "support/random.h"

enum { SIDE = 7, SECTIONS = 4 };

static mc_error why;

// Boxes of rock, water and slabs hang in the air, with lamps all over, so that both kinds of light
// cross every border. A section may be empty, so that absent sky arrays occur.
static void store_random_chunk(prng *rng, int32_t x, int32_t z) {
    static uint16_t cells[SECTIONS][WICK_SECTION_CELLS];
    const char *const *palette = PALETTE(
        "minecraft:air", "minecraft:stone", "minecraft:stone", "minecraft:water[level=0]",
        "minecraft:oak_slab[type=top,waterlogged=false]", "minecraft:torch", "minecraft:glowstone");
    section_recipe sections[SECTIONS];
    memset(cells, 0, sizeof cells);
    for (int i = 0; i < SECTIONS; i++) {
        sections[i] = (section_recipe){i == SECTIONS - 1 ? 7 : i, palette, .cells = cells[i]};
        for (int boxes = rng_between(rng, -2, 4); boxes > 0; boxes--) {
            int low = rng_below(rng, 16), high = low + rng_below(rng, 4), gap = rng_below(rng, 40);
            uint16_t block = (uint16_t)rng_between(rng, 1, 4);
            for (int cell = low * 256; cell < (high < 16 ? high + 1 : 16) * 256; cell++)
                cells[i][cell] = cell % 16 == gap ? 0 : block;
            cells[i][rng_below(rng, WICK_SECTION_CELLS)] = (uint16_t)rng_between(rng, 5, 6);
        }
    }
    store_chunk("whole/region",
                &(chunk_recipe){x, z, .sections = sections, .section_count = SECTIONS});
}

// Only for chunks of 1.18 and later, whose Status is at the root.
static mc_buffer with_status(mc_span nbt, const char *status) {
    mc_buffer out = {0};
    mc_reader reader = mc_reader_over(nbt);
    mc_nbt_enter_root(&reader);
    mc_put_bytes(&out, nbt.bytes, (size_t)(reader.at - nbt.bytes));
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_skip(&reader, tag.type);
        if (mc_span_is(tag.name, "Status"))
            mc_put_string(&out, "Status", status);
        else
            mc_put_bytes(&out, tag.start, (size_t)(reader.at - tag.start));
    }
    mc_put_end(&out);
    return out;
}

// Gives random levels to a few cells of one array.
static void spoil_light(prng *rng, mc_buffer *nbt) {
    const char *name = rng_chance(rng, 50) ? "\x08SkyLight"
                                           : "\x0a"
                                             "BlockLight";
    size_t from = (size_t)rng_below(rng, (int)nbt->size);
    uint8_t *tag = memmem(nbt->bytes + from, nbt->size - from, name, strlen(name));
    for (int i = 0; tag && i < 20; i++)
        tag[strlen(name) + 4 + (size_t)rng_below(rng, WICK_LIGHT_BYTES)] = (uint8_t)rng_next(rng);
}

static void store_mistreated(prng *rng, const mc_chunk *chunk) {
    enum { ABSENT, DAMAGED, EARLY, POPULATED, STRIPPED, SPOILED, SPOILED_TOO, FATES = 20 };
    const int fate = rng_below(rng, FATES);
    if (fate == ABSENT)
        return;
    mc_buffer nbt = fate == STRIPPED ? without_light(chunk->nbt)
                                     : with_status(chunk->nbt, fate == EARLY       ? "noise"
                                                               : fate == POPULATED ? "features"
                                                                                   : "full");
    if (fate == DAMAGED)
        nbt.size /= 2;
    if (fate == SPOILED || fate == SPOILED_TOO)
        spoil_light(rng, &nbt);
    store_stream("cut/region", chunk->x, chunk->z, ANVIL_UNCOMPRESSED, mc_span_of(&nbt));
    mc_buffer_free(&nbt);
}

// anvil_load refuses a world with damage, so this reads chunk by chunk. NULL unless it is finished.
static mc_chunk *read_if_finished(anvil_reader *reader, const char *folder, int32_t x, int32_t z) {
    region_file region;
    mc_chunk *chunk = NULL;
    if (region_open(&region, folder, (region_pos){x >> 5, z >> 5}, &why) == MC_OK &&
        anvil_read_chunk(reader, &region, x, z, MC_KEEP_LIGHT, &chunk, &why) != MC_OK) {
        free(chunk);
        chunk = NULL;
    }
    region_close(&region);
    return chunk;
}

// Absent arrays are read by the blocks of the whole world, as the game will once it has them all.
static void read_light(mc_neighbourhood around, const mc_chunk *chunk, uint32_t kind,
                       mc_height height, mc_layers *sections) {
    around.chunks[1][1] = chunk;
    mc_saved_light(&around, kind, height, NULL, sections);
}

static void assert_no_worse(const anvil_loaded *whole, const mc_chunk *before,
                            const mc_chunk *after) {
    const mc_neighbourhood around = chunks_around(whole, before->x, before->z);
    const mc_height height =
        mc_height_union(whole->height, mc_height_union(before->height, after->height));
    for (uint32_t kind = 0; kind < 2; kind++) {
        mc_layers right[MC_MAX_SECTIONS + 2], was[MC_MAX_SECTIONS + 2], is[MC_MAX_SECTIONS + 2];
        read_light(around, around.chunks[1][1], kind, height, right);
        read_light(around, before, kind, height, was);
        read_light(around, after, kind, height, is);
        for (uint32_t i = 0; i < height.section_count + 2; i++) {
            if (mc_layers_equal(is[i], right[i]))
                continue;
            const bool is_stored =
                mc_chunk_section(after, height.first_section - 1 + (int32_t)i)->levels[kind] !=
                MC_LIGHT_ABSENT;
            for (int32_t cell = 0; cell < (int32_t)WICK_SECTION_CELLS; cell++) {
                const int32_t x = cell % 16, y = cell / 256, z = cell / 16 % 16;
                const uint32_t level = mc_layers_at(right[i], x, y, z);
                const uint32_t now = mc_layers_at(is[i], x, y, z);
                // An unmarked chunk is lit again when it loads, where only too bright is harmful.
                const bool is_harmed = mc_chunk_is_lit(before)
                                           ? now != level && mc_layers_at(was[i], x, y, z) == level
                                       : after->light_on ? now != level
                                                         : now > level && is_stored;
                require(!is_harmed, "chunk %d, %d, entry %u, cell %d: light %u is %u, not %u",
                        before->x, before->z, i, cell, kind, now, level);
            }
        }
    }
}

static void cut_and_relight(prng *rng, const anvil_loaded *whole, mc_blocks *blocks) {
    const mc_chunk *middle = whole->chunks[rng_below(rng, (int)whole->chunk_count)];
    const int32_t west = middle->x - rng_between(rng, 1, 4),
                  east = middle->x + rng_between(rng, 1, 4);
    const int32_t north = middle->z - rng_between(rng, 1, 4),
                  south = middle->z + rng_between(rng, 1, 4);
    assert_shell("rm -rf cut before sharded");
    for (size_t i = 0; i < whole->chunk_count; i++) {
        const mc_chunk *chunk = whole->chunks[i];
        if (chunk->x >= west && chunk->x <= east && chunk->z >= north && chunk->z <= south)
            store_mistreated(rng, chunk);
    }
    assert_shell("cp -r cut before && cp -r cut sharded");
    const host_run *run = RUN_HOST("relight", "cut", "--json", "--threads", "0");
    assert_int_equal(run->status, number_in(run->json, "damaged") > 0 ? 2 : 0);
    assert_int_equal(number_in(RUN_HOST("relight", "cut", "--json")->json, "rewritten"), 0);
    run = RUN_HOST("verify", "cut", "--json");
    assert_int_equal(number_in(run->json, "wrong") + number_in(run->json, "missing_light"), 0);
    RUN_HOST("relight", "sharded", "--shard", "1/2", "--threads", "3");
    RUN_HOST("relight", "sharded", "--shard", "2/2", "--threads", "3");
    assert_shell("diff -r cut sharded");

    anvil_reader *reader = anvil_reader_create(blocks, (mc_height){0}, &why);
    for (int32_t z = north; z <= south; z++) {
        for (int32_t x = west; x <= east; x++) {
            mc_chunk *before = read_if_finished(reader, "before/region", x, z);
            mc_chunk *after = read_if_finished(reader, "cut/region", x, z);
            assert_int_equal(!before, !after);
            if (before && after)
                assert_no_worse(whole, before, after);
            free(before);
            free(after);
        }
    }
    anvil_reader_destroy(reader);
}

// The world in "whole" is the truth once it is relit.
static void cut_many_ways(prng *rng, int rounds) {
    RUN_OK("relight", "whole");
    mc_blocks *blocks = block_table_create(&why);
    anvil_loaded whole;
    assert_done(anvil_load(&whole, "whole", blocks, MC_KEEP_LIGHT | MC_KEEP_NBT, &why), &why);
    for (int i = 0; i < rounds; i++)
        cut_and_relight(rng, &whole, blocks);
    anvil_loaded_free(&whole);
    mc_blocks_destroy(blocks);
}

static void generated_worlds_get_no_worse(void **state) {
    (void)state;
    prng rng = {1};
    for (int world = 0; world < 3; world++) {
        assert_shell("rm -rf whole");
        for (int32_t i = 0; i < SIDE * SIDE; i++)
            store_random_chunk(&rng, i % SIDE - 3, i / SIDE - 3);
        cut_many_ways(&rng, 4);
    }
}

static void the_games_worlds_get_no_worse(void **state) {
    (void)state;
    static const char *const names[] = {"build-1.21.10", "overworld-1.20.1"};
    const char *worlds = find_data("worlds");
    prng rng = {2};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        copy_folder(worlds, names[i], "whole");
        cut_many_ways(&rng, 4);
    }
}

static unsigned remove_torches(lit_chunk *chunk) {
    memset(chunk->cells, 0, sizeof chunk->cells);
    return ANVIL_ZLIB;
}

// Its level of 14, one cell in from the edge, is more than any lamp beyond the edge could give.
static void light_of_a_removed_torch_goes_even_at_an_edge(void **state) {
    (void)state;
    store_lit_world("w/region", (wick_chunk_pos){0, 0}, 1, 1, remove_torches);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 1, 0);
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 1, 16, 14), 0);
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 4, 16, 11), 0);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 1);
}

// The game has lit this upgraded chunk but not yet made it `full`, and will not light it again.
static void a_marked_chunk_keeps_its_edge_whatever_its_status(void **state) {
    (void)state;
    static uint8_t light[WICK_LIGHT_BYTES];
    light[wick_cell_index(15, 0, 8) / 2] = 13 << 4;
    const section_recipe section = {1, PALETTE("minecraft:air"), .light[WICK_BLOCK_LIGHT] = light};
    store_chunk("w/region", &(chunk_recipe){.status = "minecraft:spawn",
                                            .is_upgraded = true,
                                            .sections = &section,
                                            .section_count = 1});
    RUN_OK("relight", "w");
    assert_int_equal(saved_level("w/region", WICK_BLOCK_LIGHT, 15, 16, 8), 13);
    assert_relit(RUN_HOST("relight", "w", "--json"), 0, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(generated_worlds_get_no_worse),
        scratch_test(the_games_worlds_get_no_worse),
        scratch_test(light_of_a_removed_torch_goes_even_at_an_edge),
        scratch_test(a_marked_chunk_keeps_its_edge_whatever_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
