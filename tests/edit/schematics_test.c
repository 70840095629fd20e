// Reading schematics and structure files.

#include "bench/checks.h"

#include "anvil/saved_files.h"
#include "blocks/table.h"
#include "edit/schematic_recipe.h"
#include "schematic/file.h"
#include "support/check.h"

static mc_blocks *blocks;

static bool read_bytes(mc_buffer bytes, mc_schematic *plan, mc_error *why) {
    mc_buffer zipped = compress_as(ANVIL_GZIP, mc_span_of(&bytes));
    write_file("a.schem", zipped.bytes, zipped.size);
    mc_buffer_free(&zipped);
    mc_buffer_free(&bytes);
    return schematic_read("a.schem", blocks, plan, why);
}

static uint32_t state_named(const char *name) {
    uint32_t state = 0;
    mc_error why;
    assert_done(mc_blocks_parse(blocks, name, &state, &why), &why);
    return state;
}

static void assert_state(const mc_schematic *plan, int x, int y, int z, const char *name) {
    assert_int_equal(plan->states[mc_schematic_index(plan, x, y, z)], state_named(name) + 1);
}

// Every format gives the same bytes for the same block entity.
static void assert_has_chest(const mc_schematic *plan) {
    static const char bytes[] = "\x08\0\2id\0\5chest\1\0\1n\7";
    const mc_block_entity *chest = (const mc_block_entity *)plan->payloads.bytes;
    assert_int_equal(plan->payloads.size, sizeof *chest);
    assert_true(chest->x == 0 && chest->y == 0 && chest->z == 1 && chest->length == sizeof bytes);
    assert_memory_equal(plan->payload_bytes.bytes, bytes, sizeof bytes);
}

static void each_sponge_version_is_read(void **state) {
    (void)state;
    for (int version = 1; version <= 3; version++) {
        mc_schematic plan;
        mc_error why;
        assert_done(read_bytes(make_sponge((sponge_recipe){.version = version}), &plan, &why),
                    &why);
        assert_true(plan.width == 2 && plan.height == 1 && plan.length == 2);
        assert_state(&plan, 0, 0, 1, "dirt_path");
        assert_state(&plan, 1, 0, 0, "stone");
        assert_has_chest(&plan);
        assert_int_equal(plan.biomes != NULL, version > 1);
        if (plan.biomes)
            assert_string_equal(mc_blocks_biome_name(blocks, plan.biomes[3] - 1),
                                "minecraft:desert");
        mc_schematic_free(&plan);
    }
}

static void an_entity_outside_the_blocks_is_left_out(void **state) {
    (void)state;
    mc_schematic plan;
    mc_error why;
    assert_done(read_bytes(make_sponge((sponge_recipe){.version = 2, .chest_x = 2}), &plan, &why),
                &why);
    assert_int_equal(plan.payloads.size, 0);
    mc_schematic_free(&plan);
}

static void a_structure_leaves_other_cells_alone(void **state) {
    (void)state;
    for (int several = 0; several < 2; several++) {
        mc_schematic plan;
        mc_error why;
        assert_done(read_bytes(make_structure(512, 0, several), &plan, &why), &why);
        const mc_schematic_block stair = {0, 0, 1, state_named("oak_stairs[facing=east]")};
        assert_int_equal(plan.listed.size, sizeof stair);
        assert_memory_equal(plan.listed.bytes, &stair, sizeof stair);
        assert_null(plan.states);
        assert_has_chest(&plan);
        mc_schematic_free(&plan);
    }
}

static void a_size_alone_takes_no_memory(void **state) {
    (void)state;
    mc_buffer empty = {0};
    mc_put_tag(&empty, MC_NBT_COMPOUND, "");
    mc_put_integer(&empty, MC_NBT_INT, "Version", 3);
    mc_put_integer(&empty, MC_NBT_SHORT, "Width", 512);
    mc_put_integer(&empty, MC_NBT_SHORT, "Height", 512);
    mc_put_integer(&empty, MC_NBT_SHORT, "Length", 512);
    mc_put_end(&empty);
    mc_schematic plan;
    mc_error why;
    assert_done(read_bytes(empty, &plan, &why), &why);
    assert_true(plan.height == 512 && !plan.states && !plan.biomes);
    mc_schematic_free(&plan);
}

static void assert_damaged(mc_buffer bytes, const char *cause) {
    mc_schematic plan;
    mc_error why;
    assert_false(read_bytes(bytes, &plan, &why));
    assert_mentions(why.message, "a.schem: ");
    assert_mentions(why.message, cause);
}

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
    assert_damaged(make_structure(2, 1, false), "no state in its palette of 1");
    assert_damaged(make_structure(1, 0, false), "the block at 0 0 1 lies outside its 1 by 1 by 1");
    assert_damaged(make_structure(0, 0, false), "holds no block");
    assert_damaged(make_structure(INT32_MAX, 0, false), "the limit is 134217728 blocks");
    for (int legacy = 0; legacy < 2; legacy++) {
        mc_buffer other = {0};
        mc_put_tag(&other, MC_NBT_COMPOUND, "Schematic");
        mc_put_array(&other, MC_NBT_BYTE_ARRAY, legacy ? "Blocks" : "Notes", 0);
        mc_put_end(&other);
        assert_damaged(other, legacy ? "MCEdit" : "neither a Sponge schematic nor a structure");
    }
}

// Rewriting a file in place makes some file systems wait for the disk.
static bool is_readable(const uint8_t *bytes, size_t size) {
    mc_schematic plan;
    mc_error why;
    unlink("a.schem");
    write_file("a.schem", bytes, size);
    const bool read = schematic_read("a.schem", blocks, &plan, &why);
    mc_schematic_free(&plan);
    return read;
}

static void no_changed_byte_does_harm(void **state) {
    (void)state;
    for (int form = 0; form <= 3; form++) {
        mc_buffer bytes =
            form ? make_sponge((sponge_recipe){.version = form}) : make_structure(2, 0, true);
        for (size_t i = 0; i < bytes.size; i++) {
            assert_false(is_readable(bytes.bytes, i));
            bytes.bytes[i] ^= 1U << i % 3;
            is_readable(bytes.bytes, bytes.size);
            bytes.bytes[i] ^= 1U << i % 3;
        }
        mc_buffer_free(&bytes);
    }
}

static mc_schematic read_shared(const char *name) {
    char path[512], relative[128];
    snprintf(relative, sizeof relative, "schematics/%s", name);
    find_data(path, sizeof path, relative);
    mc_schematic plan;
    mc_error why;
    assert_done(schematic_read(path, blocks, &plan, &why), &why);
    return plan;
}

static void files_from_other_tools_are_read(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int32_t width, height, length;
        size_t payloads;
    } files[] = {{"sponge-v1.schem", 1, 41, 9, 0},
                 {"interieur-exterieur-chunk-project.schem", 128, 18, 128, 931},
                 {"2x2_chunk_vert.schem", 32, 384, 32, 12},
                 {"minecraft_structure.nbt", 2, 1, 2, 0}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        mc_schematic plan = read_shared(files[i].name);
        assert_true(plan.width == files[i].width && plan.height == files[i].height &&
                    plan.length == files[i].length);
        assert_int_equal(plan.payloads.size / sizeof(mc_block_entity), files[i].payloads);
        mc_schematic_free(&plan);
    }
    mc_schematic second = read_shared("green-cottage.schem"),
                 third = read_shared("sponge-v3.schem");
    assert_memory_equal(second.states, third.states, sizeof(uint32_t) * 17 * 12 * 12);
    assert_int_equal(second.payload_bytes.size, third.payload_bytes.size);
    mc_schematic_free(&second);
    mc_schematic_free(&third);
}

static int make_blocks(void **state) {
    (void)state;
    blocks = block_table_create(NULL);
    return !blocks;
}

static int free_blocks(void **state) {
    (void)state;
    mc_blocks_destroy(blocks);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_sponge_version_is_read),
        scratch_test(an_entity_outside_the_blocks_is_left_out),
        scratch_test(a_structure_leaves_other_cells_alone),
        scratch_test(a_size_alone_takes_no_memory),
        scratch_test(damage_is_named),
        scratch_test(no_changed_byte_does_harm),
        cmocka_unit_test(files_from_other_tools_are_read),
    };
    return cmocka_run_group_tests(tests, make_blocks, free_blocks);
}
