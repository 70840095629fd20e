// Chunks that the game saved go into a store and come back, as the tools' decoder reads both.

#include "anvil/world.h"
#include "game_host.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/encode.h"
#include "minecraft/chunk/skeleton.h"

// One chunk in so many is tried, unless WICK_EVERY_CHUNK is set.
enum { SAMPLING = 40 };

typedef struct trip {
    bool to_newest; // the host is 26.2, and not of the world's own version
    game_host *game;
    wick_handle store;
    mc_decoder decoder;
    size_t seen, tried, heightmaps;
} trip;

static void expect_same_blocks(const mc_chunk *before, const mc_chunk *after) {
    for (int32_t y = MC_LOWEST_SECTION; y <= MC_HIGHEST_SECTION; y++) {
        const mc_section *a = mc_chunk_section(before, y), *b = mc_chunk_section(after, y);
        for (uint32_t cell = 0; (a->has_blocks || b->has_blocks) && cell < WICK_SECTION_CELLS;
             cell++)
            require(mc_section_state(a, cell) == mc_section_state(b, cell),
                    "chunk %d, %d differs in section %d", before->x, before->z, y);
    }
}

// Whether `b` has each tag of `a` that is not `left_out`, with the same bytes.
static bool has_tags_of(mc_nbt_value a, mc_nbt_value b, bool (*left_out)(mc_span name)) {
    mc_reader reader = mc_reader_over(a.payload);
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)tag.name.size, tag.name.bytes);
        const mc_span payload = mc_nbt_skip(&reader, tag.type);
        if (!(left_out && left_out(tag.name)) &&
            !mc_span_equals(payload, mc_nbt_find(b, name).payload))
            return false;
    }
    return true;
}

static void expect_same_entities(mc_nbt_value before, mc_nbt_value after) {
    assert_int_equal(mc_nbt_items(before).left, mc_nbt_items(after).left);
    mc_nbt_value wanted, found;
    for (mc_nbt_list all = mc_nbt_items(before); mc_nbt_next_item(&all, &wanted);) {
        mc_nbt_list others = mc_nbt_items(after);
        do
            assert_true(mc_nbt_next_item(&others, &found));
        while (!has_tags_of(wanted, found, NULL));
    }
}

static void name_biomes(mc_nbt_value body, int64_t y, mc_span names[WICK_SECTION_BIOMES]) {
    mc_nbt_value section, name;
    int64_t at;
    for (mc_nbt_list all = mc_nbt_items(mc_nbt_find(body, "sections"));
         mc_nbt_next_item(&all, &section);) {
        const mc_nbt_value biomes = mc_nbt_find(section, "biomes");
        if (!mc_nbt_integer(mc_nbt_find(section, "Y"), &at) || at != y || biomes.type == MC_NBT_END)
            continue;
        mc_span palette[WICK_SECTION_BIOMES] = {0};
        uint32_t count = 0, cubes[WICK_SECTION_BIOMES] = {0};
        for (mc_nbt_list list = mc_nbt_items(mc_nbt_find(biomes, "palette"));
             mc_nbt_next_item(&list, &name);)
            palette[count++] = name.payload;
        assert_true(count == 1 ||
                    mc_unpack_longs(mc_nbt_contents(mc_nbt_find(biomes, "data"), MC_NBT_LONG_ARRAY),
                                    cubes, WICK_SECTION_BIOMES, mc_bits_for(count), false));
        for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++)
            names[i] = palette[cubes[i]];
    }
}

static void expect_same_biomes(mc_height height, mc_nbt_value before, mc_nbt_value after) {
    for (int32_t y = height.first_section; mc_height_holds(height, y); y++) {
        mc_span a[WICK_SECTION_BIOMES] = {0}, b[WICK_SECTION_BIOMES] = {0};
        name_biomes(before, y, a);
        name_biomes(after, y, b);
        for (uint32_t i = 0; i < WICK_SECTION_BIOMES; i++)
            assert_true(mc_span_equals(a[i], b[i]));
    }
}

// The module computes them from the flags of the states.
static void expect_same_heightmaps(trip *job, const mc_chunk *chunk, mc_nbt_value before,
                                   mc_nbt_value after) {
    const unsigned bits = mc_bits_for((size_t)chunk->height.section_count * 16 + 1);
    for (uint32_t kind = 0; kind < MC_HEIGHTMAPS; kind++) {
        uint32_t heights[2][WICK_HEIGHTMAP_COLUMNS];
        bool both = true;
        for (int i = 0; i < 2; i++)
            both &= mc_unpack_longs(
                mc_nbt_contents(mc_nbt_find(mc_nbt_find(i ? after : before, "Heightmaps"),
                                            mc_heightmap_names[kind]),
                                MC_NBT_LONG_ARRAY),
                heights[i], WICK_HEIGHTMAP_COLUMNS, bits, chunk->data_version < 2529);
        if (both)
            assert_memory_equal(heights[0], heights[1], sizeof *heights);
        job->heightmaps += both;
    }
}

static mc_nbt_value body_of(mc_span nbt) {
    mc_nbt_value root;
    assert_true(mc_nbt_parse(nbt, &root, NULL));
    return mc_chunk_body(root);
}

static void open_host(trip *job, const mc_chunk *first) {
    job->game = game_open(job->to_newest ? V26_2 : (uint32_t)first->data_version, NULL, NULL);
    job->game->learns[WICK_NAME_STATE] = !job->to_newest;
    job->game->learns[WICK_NAME_BIOME] = true;
    if (job->to_newest)
        free(game_add_table(job->game, "26.2"));
    job->store =
        game_store(job->game, first->height.first_section * 16, first->height.section_count * 16);
}

static void take_trip(trip *job, const mc_chunk *chunk) {
    if (!job->game)
        open_host(job, chunk);
    assert_ok(GAME_CALL(job->game, minecraft.import_chunk, job->store, chunk->x, chunk->z,
                        chunk->nbt.bytes, chunk->nbt.size, NULL));
    const byte_buffer nbt = game_export(job->game, job->store, chunk->x, chunk->z);
    const mc_span exported = {nbt.bytes, nbt.length};
    mc_chunk *again;
    assert_int_equal(mc_decode_chunk(&job->decoder, exported, chunk->x, chunk->z, 0, &again, NULL),
                     MC_OK);
    assert_int_equal(again->data_version, chunk->data_version);
    expect_same_blocks(chunk, again);
    const mc_nbt_value before = body_of(chunk->nbt), after = body_of(exported);
    const char *entities = chunk->in_level ? "TileEntities" : "block_entities";
    assert_true(has_tags_of(before, after, mc_is_content_of_body));
    expect_same_entities(mc_nbt_find(before, entities), mc_nbt_find(after, entities));
    expect_same_biomes(chunk->height, before, after);
    expect_same_heightmaps(job, chunk, before, after);
    job->tried++;
    free(again);
    free(nbt.bytes);
}

static bool visit(void *context, mc_outcome outcome, mc_chunk *chunk, const mc_error *why) {
    trip *job = context;
    (void)why;
    if (outcome == MC_OK && (job->seen++ % SAMPLING == 0 || getenv("WICK_EVERY_CHUNK")))
        take_trip(job, chunk);
    free(chunk);
    return true;
}

static void try_world(const char *name, bool to_newest) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", data_folder(), name);
    mc_error why;
    anvil_world world;
    trip job = {.to_newest = to_newest, .decoder.blocks = mc_blocks_create(NULL, NULL, NULL, &why)};
    assert_done(
        anvil_find_world(&world, path, NULL, &why) &&
            anvil_walk(&world.dimensions[0], job.decoder.blocks, MC_KEEP_NBT, visit, &job, &why),
        &why);
    print_message("%s: %zu chunks and %zu heightmaps\n", name, job.tried, job.heightmaps);
    assert_true(job.tried > 0 &&
                (strstr(name, "modded") || job.heightmaps == MC_HEIGHTMAPS * job.tried));
    anvil_world_free(&world);
    mc_decoder_free(&job.decoder);
    mc_blocks_destroy(job.decoder.blocks);
    game_close(job.game);
}

static const char *const worlds[] = {
    "worlds/ocean-1.14.4",   "worlds/height-1.17.1",    "worlds/overworld-1.18.1",
    "worlds/nether-1.20.1",  "worlds/overworld-1.20.1", "worlds/paper-overworld-1.20.4",
    "worlds/gallery-1.20.5", "worlds/overworld-1.21.3", "worlds/build-1.21.10"};

static void a_host_of_the_same_version_loses_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        try_world(worlds[i], false);
    try_world("hard-worlds/modded-1.16.5", false);
}

static void a_newer_host_has_every_block_and_loses_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        try_world(worlds[i], true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_of_the_same_version_loses_nothing),
        cmocka_unit_test(a_newer_host_has_every_block_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
