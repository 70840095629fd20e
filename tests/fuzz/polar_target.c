// The input is a .polar file. If it opens, each chunk must convert to NBT, which is then decoded.

#include <stdlib.h>

#include "fuzz/fuzz.h"
#include "minecraft/chunk/decode.h"
#include "pack/convert/polar.h"
#include "pack/polar_sample.h"

enum { MOST_BYTES = 1 << 20, MOST_CHUNKS = 16 };

static void convert_chunks(const polar_world *world) {
    mc_blocks *blocks = fuzz_blocks();
    mc_decoder decoder = {.blocks = blocks, .palettes = mc_palette_cache_create(blocks)};
    fuzz_require(decoder.palettes);
    mc_buffer nbt = {0};
    for (size_t i = 0; i < world->chunk_count && i < MOST_CHUNKS; i++) {
        const polar_chunk *next = &world->chunks[i];
        mc_chunk *chunk = NULL;
        mc_error why;
        fuzz_require(polar_chunk_to_nbt(world, next, &nbt, &(polar_tally){0}, &why));
        mc_decode_chunk(&decoder, mc_span_of(&nbt), next->x, next->z, MC_KEEP_LIGHT, &chunk, &why);
        free(chunk);
    }
    mc_buffer_free(&nbt);
    free(decoder.palettes);
    mc_buffer_free(&decoder.outline.entries);
}

static bool run(mc_span input, mc_error *why) {
    polar_world world;
    const bool opened = polar_open(&world, input, MOST_BYTES, why);
    if (opened)
        convert_chunks(&world);
    polar_close(&world);
    return opened;
}

static void make_seeds(fuzz_sink *sink) {
    for (unsigned version = 1; version <= POLAR_SAMPLE_VERSIONS; version++)
        fuzz_give(sink, polar_sample(version, false));
    fuzz_give(sink, polar_sample(POLAR_SAMPLE_VERSIONS, true));
}

const fuzz_target polar_target = {"polar", make_seeds, run};
