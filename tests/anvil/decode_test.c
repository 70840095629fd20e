// Chunks of every layout: their blocks, their height and their saved light.

#include "anvil/chunk_recipe.h"
#include "blocks/table.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/saved_light.h"
#include "support/check.h"
#include "support/random.h"

#define AIR "minecraft:air"
#define STONE "minecraft:stone"
#define SECTIONS(...)                                                                              \
    .sections = (const section_recipe[]){__VA_ARGS__},                                             \
    .section_count = sizeof((const section_recipe[]){__VA_ARGS__}) / sizeof(section_recipe)

// In the five versions that are tried, these are more than the palette cache holds at once.
#define MANY_NAMES 4096

static mc_decoder decoder;
static mc_error why;
static char names[MANY_NAMES][16];

static int create_decoder(void **state) {
    (void)state;
    for (int i = 0; i < MANY_NAMES; i++)
        snprintf(names[i], sizeof names[i], "mod:b%d", i);
    decoder.blocks = block_table_create(NULL);
    return !decoder.blocks;
}

static int destroy_decoder(void **state) {
    (void)state;
    mc_decoder_free(&decoder);
    mc_blocks_destroy(decoder.blocks);
    return 0;
}

// Frees the NBT, so that a sanitizer sees a chunk that still points into it.
static mc_outcome decode_nbt(mc_buffer nbt, mc_chunk **chunk) {
    *chunk = NULL;
    why.message[0] = '\0';
    mc_outcome outcome =
        mc_decode_chunk(&decoder, mc_span_of(&nbt), 0, 0, MC_KEEP_LIGHT, chunk, &why);
    mc_buffer_free(&nbt);
    return outcome;
}

static mc_chunk *decode(chunk_recipe recipe) {
    mc_chunk *chunk;
    assert_done(decode_nbt(write_chunk(&recipe), &chunk) == MC_OK, &why);
    return chunk;
}

static void assert_nbt_gives(mc_buffer nbt, mc_outcome expected, const char *cause) {
    mc_chunk *chunk;
    mc_outcome outcome = decode_nbt(nbt, &chunk);
    free(chunk);
    assert_mentions(why.message, cause);
    assert_int_equal(outcome, expected);
}

static void assert_gives(chunk_recipe recipe, mc_outcome expected, const char *cause) {
    assert_nbt_gives(write_chunk(&recipe), expected, cause);
}

static const char *name_at(const mc_chunk *chunk, int32_t section_y, uint32_t cell) {
    const mc_section *section = mc_chunk_section(chunk, section_y);
    return mc_blocks_name(decoder.blocks, mc_section_state(section, cell));
}

static void check_indices(int32_t version, size_t count, unsigned bits) {
    static const char *palette[MANY_NAMES + 1];
    uint16_t cells[WICK_SECTION_CELLS];
    prng rng = {(uint32_t)count};
    for (size_t i = 0; i <= count; i++)
        palette[i] = i < count ? names[i] : NULL;
    for (size_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        cells[cell] = (uint16_t)(cell % 7 == 0 ? count - 1 : rng_next(&rng) % count);
    chunk_recipe recipe = {.version = version, SECTIONS({3, palette, cells, .bits = bits})};
    mc_chunk *chunk = decode(recipe);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        assert_string_equal(name_at(chunk, 3, cell), names[cells[cell]]);
    assert_true(chunk->has_unknown_blocks);
    unsigned widest = (1U << mc_chunk_section(chunk, 3)->bits) - 1;
    free(chunk);

    static const uint32_t places[] = {0, 12, 2049, 4095};
    for (size_t i = 0; i < 4 && count <= widest; i++) {
        cells[places[i]] = (uint16_t)(i % 2 ? widest : count);
        assert_gives(recipe, MC_DAMAGED, "section 3: an index lies past its palette");
        cells[places[i]] = 0;
    }
}

static void indices_of_every_width_are_unpacked_and_checked(void **state) {
    (void)state;
    static const size_t counts[] = {2,  8,   9,   15,  16,  17,   32,   33,   64,
                                    65, 127, 129, 256, 257, 1000, 1025, 2049, MANY_NAMES};
    static const int32_t versions[] = {GAME_1_14_4, 2528, 2529, GAME_1_20_4, GAME_26_3};
    for (size_t v = 0; v < COUNT_OF(versions); v++)
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            check_indices(versions[v], counts[i], 0);
    check_indices(GAME_1_14_4, 5, 7);
}

static void every_form_of_palette_entry_is_read(void **state) {
    (void)state;
    static const uint16_t cells[WICK_SECTION_CELLS] = {1};
    static const char lit[] = "minecraft:redstone_lamp[lit=true]";
    for (int32_t version = GAME_26_3 - 1; version <= GAME_26_3; version++) {
        mc_chunk *chunk = decode((chunk_recipe){
            .version = version,
            SECTIONS({0, .palette = PALETTE(STONE, lit), .cells = cells},
                     {1, .palette = PALETTE(AIR, "minecraft:redstone_lamp"), .cells = cells},
                     {2, .palette = PALETTE(STONE)})});
        assert_string_equal(name_at(chunk, 0, 0), lit);
        assert_string_equal(name_at(chunk, 0, 1), STONE);
        assert_string_equal(name_at(chunk, 1, 0), "minecraft:redstone_lamp[lit=false]");
        assert_string_equal(name_at(chunk, 2, 4095), STONE);
        assert_string_equal(name_at(chunk, 1000, 0), AIR);
        assert_false(chunk->has_unknown_blocks);
        free(chunk);
    }
}

static void the_same_entry_is_read_by_its_chunks_version(void **state) {
    (void)state;
    chunk_recipe recipe = {SECTIONS({0, .palette = PALETTE("minecraft:enchanting_table")})};
    for (int round = 0; round < 4; round++) {
        recipe.version = round % 2 ? GAME_1_20_4 : GAME_1_17_1;
        mc_chunk *chunk = decode(recipe);
        wick_block_info info = {.size = sizeof info};
        mc_blocks_describe(decoder.blocks, mc_chunk_section(chunk, 0)->palette[0], &info);
        assert_int_equal(info.emission, round % 2 ? 7 : 0);
        free(chunk);
    }
}

static void status_and_version_decide_what_is_read(void **state) {
    (void)state;
    assert_gives((chunk_recipe){.status = "full"}, MC_OK, "");
    assert_gives((chunk_recipe){.status = "minecraft:features"}, MC_UNFINISHED, "");
    assert_gives((chunk_recipe){.version = GAME_1_14_4, .status = "light"}, MC_UNFINISHED, "");
    assert_gives((chunk_recipe){.status = ""}, MC_DAMAGED, "it has no Status");
    assert_gives((chunk_recipe){.version = GAME_1_13_2, .status = "postprocessed"}, MC_OUTDATED,
                 "saved by Minecraft 1.13.2 (data version 1631)");
    assert_gives((chunk_recipe){.version = 1343, .status = ""}, MC_OUTDATED, "Minecraft 1.12.2");
    assert_gives((chunk_recipe){.version = 1951}, MC_OUTDATED, "a snapshot of Minecraft 1.14");
    assert_gives((chunk_recipe){.version = 1952}, MC_OK, "");
    assert_gives((chunk_recipe){.version = -1, .status = ""}, MC_OUTDATED, "1.8.9 or older");
    assert_gives((chunk_recipe){.version = -1}, MC_DAMAGED, "it has no data version");
    assert_gives((chunk_recipe){.status = "empty", .is_upgraded = true}, MC_OK, "");
    assert_gives((chunk_recipe){.status = "minecraft:carvers"}, MC_UNFINISHED, "");
}

static void minestoms_narrow_indices_are_read(void **state) {
    (void)state;
    const char *const *five = PALETTE(AIR, STONE, "dirt", "sand", "gravel");
    for (unsigned bits = 1; bits < 4; bits++) {
        uint16_t cells[WICK_SECTION_CELLS];
        unsigned count = (1U << (bits - 1)) + 1;
        for (unsigned i = 0; i < WICK_SECTION_CELLS; i++)
            cells[i] = (uint16_t)(i * i / 7 % count);
        mc_chunk *chunk =
            decode((chunk_recipe){SECTIONS({0, five + 5 - count, cells, .bits = bits})});
        const mc_section *section = mc_chunk_section(chunk, 0);
        for (unsigned i = 0; i < WICK_SECTION_CELLS; i++)
            assert_int_equal(mc_section_state(section, i), section->palette[cells[i]]);
        free(chunk);
    }
}

// Overwrites the first `text` in the chunk's NBT, and the bytes after it if `other` is longer.
static mc_buffer altered(chunk_recipe recipe, const char *text, const char *other, size_t size) {
    mc_buffer nbt = write_chunk(&recipe);
    uint8_t *found = memmem(nbt.bytes, nbt.size, text, strlen(text));
    require(found != NULL, "the text to alter is not there");
    memcpy(found, other, size);
    return nbt;
}

static void contradictions_are_damage(void **state) {
    (void)state;
    static const uint16_t cells[WICK_SECTION_CELLS];
    const char *const *two = PALETTE(AIR, STONE);
    assert_gives((chunk_recipe){SECTIONS({-2, .palette = two})}, MC_DAMAGED,
                 "section -2: a palette of 2 entries needs 256 words of indices, but there are 0");
    assert_gives((chunk_recipe){SECTIONS({0, two, cells, .bits = 5})}, MC_DAMAGED, "are 342");
    assert_gives((chunk_recipe){SECTIONS({.y = 1}, {.y = 1})}, MC_DAMAGED, "1 is stored twice");
    assert_gives((chunk_recipe){SECTIONS({0, .palette = two + 2})}, MC_DAMAGED, "is empty");

    static const char *overlong[WICK_SECTION_CELLS + 2];
    for (size_t i = 0; i <= WICK_SECTION_CELLS; i++)
        overlong[i] = AIR;
    assert_gives((chunk_recipe){SECTIONS({0, .palette = overlong, .cells = cells})}, MC_DAMAGED,
                 "more than 4,096 entries");

    chunk_recipe sound = {SECTIONS({0, .palette = two, .cells = cells})};
    static const char *const cases[][3] = {
        {"Name", "Kind", "a palette entry is of unknown form"},
        {"palette", "pallets", "block_states has no palette"},
        {"\1Y", "\1X", "a section has no Y"},
        {"DataVersion", "DataVariant", "no data version"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_nbt_gives(altered(sound, cases[i][0], cases[i][1], strlen(cases[i][1])), MC_DAMAGED,
                         cases[i][2]);

    // The array gives up its last four bytes, which then make a tag of their own.
    static const uint8_t light[WICK_LIGHT_BYTES] = {[WICK_LIGHT_BYTES - 4] = MC_NBT_BYTE};
    chunk_recipe lit = {SECTIONS({0, .light = {light}})};
    assert_nbt_gives(altered(lit, "BlockLight", "BlockLight\0\0\7\374", 14), MC_DAMAGED,
                     "BlockLight is not an array of 2,048 bytes");
}

// What passes must be safe to read from end to end.
static void mutated_chunks_are_sound_or_refused(void **state) {
    (void)state;
    static const uint16_t cells[WICK_SECTION_CELLS] = {1, 2};
    const char *const *palette = PALETTE(AIR, STONE, "minecraft:oak_slab[type=top]");
    prng rng = {7};
    unsigned outcomes[MC_FAILED + 1] = {0};
    for (int round = 0; round < 3000; round++) {
        mc_buffer nbt = write_chunk(&(chunk_recipe){
            .version = round % 2 ? GAME_1_14_4 : GAME_26_3,
            SECTIONS({0, .palette = palette, .cells = cells}, {1, .palette = PALETTE(STONE)})});
        size_t from_either_end = rng_next(&rng) % 200;
        nbt.bytes[round / 2 % 2 ? from_either_end : nbt.size - 1 - from_either_end] ^=
            1U << rng_next(&rng) % 8;
        mc_chunk *chunk;
        outcomes[decode_nbt(nbt, &chunk)]++;
        for (uint32_t i = 0; chunk && i < chunk->height.section_count + 2; i++)
            for (uint32_t cell = 0; chunk->sections[i].words && cell < WICK_SECTION_CELLS; cell++)
                assert_true(mc_section_state(&chunk->sections[i], cell) <
                            mc_blocks_state_count(decoder.blocks));
        free(chunk);
    }
    assert_true(outcomes[MC_OK] > 300 && outcomes[MC_DAMAGED] > 300);
    assert_int_equal(outcomes[MC_FAILED], 0);
}

static void assert_height(chunk_recipe recipe, int32_t first_section, uint32_t section_count) {
    mc_chunk *chunk = decode(recipe);
    mc_height height = chunk->height;
    free(chunk);
    assert_int_equal(height.first_section, first_section);
    assert_int_equal(height.section_count, section_count);
}

static void height_follows_the_evidence(void **state) {
    (void)state;
    const char *const *air = PALETTE(AIR);
    assert_height(
        (chunk_recipe){SECTIONS({.y = -5}, {-4, .palette = air}, {19, .palette = air}, {.y = 20})},
        -4, 24);
    assert_height((chunk_recipe){SECTIONS({-128, .palette = air}, {127, .palette = air})}, -128,
                  256);
    assert_height((chunk_recipe){.version = GAME_1_16_5, SECTIONS({.y = -1}, {2, .palette = air})},
                  0, 16);
    chunk_recipe tall = {.version = GAME_1_17_1,
                         .biome_count = 1536,
                         SECTIONS({.y = -5}, {-3, .palette = air}, {4, .palette = air})};
    assert_height(tall, -4, 24);
    decoder.declared_height = (mc_height){-8, 10};
    assert_height(tall, -8, 13);
    decoder.declared_height = (mc_height){0};
}

// Spells the sky of each section from the top down, as its first cell in layers 15 and 0.
static void assert_sky(const mc_chunk *chunk, const mc_chunk *corner, const char *expected) {
    mc_neighbourhood around = {{{corner}, {NULL, chunk}}};
    mc_layers sections[MC_MAX_SECTIONS + 2];
    mc_saved_light(&around, WICK_SKY_LIGHT, around.chunks[1][1]->height, NULL, sections);
    char spelled[128] = "";
    for (int i = (int)chunk->height.section_count + 1; i >= 0; i--)
        snprintf(spelled + strlen(spelled), 4, "%x%x ",
                 sections[i].bytes[15 * sections[i].stride] & 15, sections[i].bytes[0] & 15);
    assert_string_equal(spelled, expected);
}

static void absent_sky_depends_on_the_blocks_around(void **state) {
    (void)state;
    static const uint8_t shaded[WICK_LIGHT_BYTES] = {[0] = 7, [15 * MC_LAYER_BYTES] = 9};
    static const uint16_t all_air[WICK_SECTION_CELLS];
    static const uint16_t last_cell[WICK_SECTION_CELLS] = {[4095] = 1};
    const char *const *air = PALETTE("minecraft:cave_air");
    mc_chunk *chunk = decode((chunk_recipe){
        SECTIONS({0, .palette = air}, {5, .light = {NULL, shaded}}, {6, .palette = air})});
    mc_chunk *stale =
        decode((chunk_recipe){SECTIONS({2, .palette = PALETTE(AIR, STONE), .cells = all_air})});
    mc_chunk *solid = decode((chunk_recipe){SECTIONS(
        {2, .palette = PALETTE(AIR, STONE), .cells = last_cell}, {7, .palette = PALETTE(STONE)})});
    assert_sky(chunk, NULL, "ff ff 97 77 77 77 77 77 77 ");
    assert_sky(chunk, stale, "ff ff 97 77 77 77 77 77 77 ");
    assert_sky(chunk, solid, "ff ff 97 77 00 00 00 00 00 ");

    mc_chunk *starlit = decode(
        (chunk_recipe){.starlight = true,
                       SECTIONS({0, .palette = air, .starlight_sky_state = 1},
                                {3, air, .light = {NULL, shaded}, .starlight_sky_state = 2})});
    assert_true(mc_chunk_is_lit(starlit) && !starlit->light_on);
    assert_sky(starlit, solid, "ff 97 77 77 00 00 ");
    free(chunk), free(stale), free(solid), free(starlit);
}

static void assert_same_section(const mc_section *a, const mc_section *b) {
    assert_int_equal(a->has_blocks, b->has_blocks);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell += 65)
        assert_int_equal(mc_section_state(a, cell), mc_section_state(b, cell));
    for (unsigned kind = 0; kind < 2; kind++) {
        assert_int_equal(a->levels[kind], b->levels[kind]);
        assert_true(mc_layers_equal(mc_layers_of(a->levels[kind], a->arrays[kind]),
                                    mc_layers_of(b->levels[kind], b->arrays[kind])));
    }
}

static void sections_that_repeat_are_read_as_they_would_be_alone(void **state) {
    (void)state;
    static const uint16_t cells[2][WICK_SECTION_CELLS] = {{[65] = 1}, {[4095] = 1}};
    static const uint8_t light[2][WICK_LIGHT_BYTES] = {{1}, {1, [WICK_LIGHT_BYTES - 1] = 1}};
    const section_recipe *kinds =
        (const section_recipe[]){{0, .palette = PALETTE(AIR)},
                                 {0, PALETTE(AIR), .light = {light[0]}},
                                 {0, PALETTE(AIR), .light = {light[1]}},
                                 {0, PALETTE(AIR, STONE), .cells = cells[0]},
                                 {0, PALETTE(AIR, STONE), cells[1], .light = {NULL, light[1]}}};
    for (int seed = 0; seed < seed_count(40); seed++) {
        prng rng = {(uint64_t)seed};
        section_recipe *sections = calloc(12, sizeof *sections);
        for (int i = 0; i < 12; i++) {
            sections[i] =
                i > 0 && rng_chance(&rng, 60) ? sections[i - 1] : kinds[rng_below(&rng, 5)];
            sections[i].y = i - 6;
        }
        chunk_recipe recipe = {.version = seed % 2 ? GAME_1_17_1 : GAME_26_3,
                               .sections = sections,
                               .section_count = 12};
        mc_chunk *whole = decode(recipe);
        for (recipe.section_count = 1; recipe.sections < sections + 12; recipe.sections++) {
            mc_chunk *alone = decode(recipe);
            assert_same_section(mc_chunk_section(whole, recipe.sections->y),
                                mc_chunk_section(alone, recipe.sections->y));
            free(alone);
        }
        free(whole);
        free(sections);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_of_every_width_are_unpacked_and_checked),
        cmocka_unit_test(every_form_of_palette_entry_is_read),
        cmocka_unit_test(the_same_entry_is_read_by_its_chunks_version),
        cmocka_unit_test(status_and_version_decide_what_is_read),
        cmocka_unit_test(minestoms_narrow_indices_are_read),
        cmocka_unit_test(contradictions_are_damage),
        cmocka_unit_test(mutated_chunks_are_sound_or_refused),
        cmocka_unit_test(sections_that_repeat_are_read_as_they_would_be_alone),
        cmocka_unit_test(height_follows_the_evidence),
        cmocka_unit_test(absent_sky_depends_on_the_blocks_around),
    };
    return cmocka_run_group_tests(tests, create_decoder, destroy_decoder);
}
