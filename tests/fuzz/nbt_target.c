// The input is plain NBT. It is read as a world's settings, and as chunk 0, 0, which is then lit,
// saved with that light and read again.

#include <stdlib.h>

#include "anvil/dimension.h"
#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/splice.h"
#include "session/session.h"

typedef struct relighting {
    mc_decoder decoder;
    mc_chunk *chunk;
} relighting;

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    *chunk = ((relighting *)context)->chunk;
    return x == 0 && z == 0 ? WICK_OK : WICK_ABSENT;
}

static void require_same_blocks(const mc_chunk *before, const mc_chunk *after) {
    for (int32_t y = MC_LOWEST_SECTION; y <= MC_HIGHEST_SECTION; y++) {
        const mc_section *a = mc_chunk_section(before, y), *b = mc_chunk_section(after, y);
        fuzz_require(a->has_blocks == b->has_blocks);
        for (uint32_t cell = 0; a->has_blocks && cell < WICK_SECTION_CELLS; cell += 273)
            fuzz_require(mc_section_state(a, cell) == mc_section_state(b, cell));
    }
}

static wick_status save_light(void *context, const wick_chunk_light *computed) {
    relighting *job = context;
    const mc_neighbourhood around = {.chunks[1][1] = job->chunk};
    if (mc_light_is_saved(&around, computed, true))
        return WICK_OK;
    mc_light_plan planned;
    mc_splicer splicer = {0};
    mc_span spliced;
    mc_chunk *again;
    mc_plan_light(&planned, &around, computed, true);
    fuzz_require(mc_splice_light(&splicer, job->chunk, &planned, &spliced, NULL));
    fuzz_require(mc_decode_chunk(&job->decoder, spliced, 0, 0, 0, &again, NULL) == MC_OK);
    fuzz_require(again->light_on && !again->starlight);
    require_same_blocks(job->chunk, again);
    free(again);
    mc_splicer_free(&splicer);
    return WICK_OK;
}

static void relight(relighting *job) {
    const common_options common = fuzz_options();
    session wick;
    fuzz_require(session_open(&wick, &common, mc_blocks_registry(job->decoder.blocks), NULL));
    const wick_supplier supplier = mc_chunk_supplier(job, acquire);
    const wick_light_job lighting = {.size = sizeof lighting,
                                     .min_y = 16 * job->chunk->height.first_section,
                                     .height = 16 * job->chunk->height.section_count,
                                     .supplier = &supplier,
                                     .context = job,
                                     .deliver = save_light};
    const wick_chunk_pos origin = {0, 0};
    fuzz_require(wick.light.light_chunks(wick.loader.engine, &lighting, &origin, 1, sizeof origin,
                                         NULL) == WICK_OK);
    session_close(&wick);
}

static bool run(mc_span input, mc_error *why) {
    write_file("level.dat", input.bytes, input.size);
    anvil_dimension dimension = {.name = ANVIL_OVERWORLD, .world_folder = "."};
    anvil_read_settings(&dimension);

    mc_blocks *blocks = fuzz_blocks();
    relighting job = {.decoder = {.blocks = blocks, .declared_height = dimension.declared_height}};
    const mc_outcome outcome =
        mc_decode_chunk(&job.decoder, input, 0, 0, MC_KEEP_LIGHT | MC_KEEP_NBT, &job.chunk, why);
    if (outcome == MC_OK)
        relight(&job);
    else if (outcome == MC_UNFINISHED)
        mc_fail(why, "the chunk is unfinished");
    free(job.chunk);
    mc_decoder_free(&job.decoder);
    return outcome == MC_OK || dimension.sky_source == ANVIL_SKY_FROM_SETTINGS;
}

static mc_buffer make_settings(void) {
    static const char *const path[] = {"",           "Data",          "WorldGenSettings",
                                       "dimensions", ANVIL_OVERWORLD, "type"};
    mc_buffer out = {0};
    for (size_t i = 0; i < sizeof path / sizeof *path; i++)
        mc_put_tag(&out, MC_NBT_COMPOUND, path[i]);
    mc_put_integer(&out, MC_NBT_BYTE, "has_skylight", 1);
    mc_put_integer(&out, MC_NBT_INT, "min_y", -16);
    mc_put_integer(&out, MC_NBT_INT, "height", 48);
    for (size_t i = 0; i < sizeof path / sizeof *path; i++)
        mc_put_end(&out);
    return out;
}

static void make_seeds(fuzz_sink *sink) {
    static uint16_t cells[WICK_SECTION_CELLS];
    static uint8_t light[WICK_LIGHT_BYTES] = {0x21};
    for (unsigned cell = 0; cell < WICK_SECTION_CELLS; cell += 97)
        cells[cell] = cell % 3;
    const section_recipe sections[] = {
        {.y = 0, .palette = PALETTE("minecraft:cauldron[level=2]"), .starlight_sky_state = 2},
        {.y = 1,
         .palette = PALETTE("minecraft:air", "minecraft:oak_slab[type=top]", "minecraft:torch"),
         .cells = cells,
         .light = {NULL, light}},
    };
    const int32_t versions[] = {GAME_1_14_4, GAME_1_16_5, GAME_1_17_1, GAME_1_20_4, GAME_26_3};
    for (size_t i = 0; i < 2 * sizeof versions / sizeof *versions; i++)
        fuzz_give(sink, write_chunk(&(chunk_recipe){.version = versions[i / 2],
                                                    .starlight = i % 3 == 0,
                                                    .biome_count = i == 4 ? 128 : 0,
                                                    .sections = sections,
                                                    .section_count = 1 + i % 2}));
    fuzz_give(sink, make_settings());
}

const fuzz_target nbt_target = {"nbt", make_seeds, run};
