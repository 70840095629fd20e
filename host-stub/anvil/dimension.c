#include "anvil/dimension.h"

#include <stdlib.h>

#include "anvil/reader.h"
#include "minecraft/chunk/versions.h"

// The game stores sky light over any block, so a few chunks without it are proof enough.
#define CHUNKS_TO_RULE_OUT_SKY 64

bool anvil_name_matches(const char *name, size_t length, const char *wanted) {
    const mc_span full = {(const uint8_t *)name, length};
    return mc_span_is(full, wanted) || mc_span_is(mc_span_without(full, "minecraft:"), wanted) ||
           mc_span_is(mc_span_without(full, "minecraft:the_"), wanted);
}

bool anvil_has_sky(const anvil_dimension *dimension, int32_t data_version) {
    return dimension->sky == ANVIL_SKY_BY_VERSION ? data_version >= MC_VERSION_END_SKY
                                                  : dimension->sky == ANVIL_SKY_YES;
}

typedef struct chunk_walk {
    anvil_reader *reader;
    unsigned keep;
    anvil_visitor *visit;
    void *context;
    bool stopped, failed;
    mc_error why;
} chunk_walk;

static void report(chunk_walk *walk, mc_outcome outcome, mc_chunk *chunk) {
    walk->failed = outcome == MC_FAILED;
    walk->stopped = walk->failed || (outcome != MC_ABSENT &&
                                     !walk->visit(walk->context, outcome, chunk, &walk->why));
}

static void walk_region(chunk_walk *walk, const char *folder, region_pos position) {
    region_file region;
    mc_outcome outcome = region_open(&region, folder, position, &walk->why);
    if (outcome != MC_OK)
        report(walk, outcome, NULL);
    for (unsigned slot = 0; slot < REGION_CHUNKS && !walk->stopped; slot++) {
        const wick_chunk_pos at = region_chunk_at(position, slot);
        mc_chunk *chunk;
        outcome =
            anvil_read_chunk(walk->reader, &region, at.x, at.z, walk->keep, &chunk, &walk->why);
        report(walk, outcome, chunk);
    }
    region_close(&region);
}

bool anvil_walk(const anvil_dimension *dimension, mc_blocks *blocks, unsigned keep,
                anvil_visitor *visit, void *context, mc_error *why) {
    chunk_walk walk = {.reader = anvil_reader_create(blocks, dimension->declared_height, why),
                       .keep = keep,
                       .visit = visit,
                       .context = context};
    if (!walk.reader)
        return false;
    for (size_t i = 0; i < dimension->region_count && !walk.stopped; i++)
        walk_region(&walk, dimension->folder, dimension->regions[i]);
    anvil_reader_destroy(walk.reader);
    return !walk.failed || mc_fail(why, "%s", walk.why.message);
}

typedef struct sky_evidence {
    bool found_sky;
    unsigned without_sky;
} sky_evidence;

static bool look_for_sky(void *context, mc_outcome outcome, mc_chunk *chunk, const mc_error *why) {
    (void)why;
    sky_evidence *evidence = context;
    if (outcome == MC_OK && mc_chunk_is_lit(chunk)) {
        evidence->found_sky = chunk->has_sky_light;
        evidence->without_sky += !chunk->has_sky_light && chunk->filled.section_count > 0;
    }
    free(chunk);
    return !evidence->found_sky && evidence->without_sky < CHUNKS_TO_RULE_OUT_SKY;
}

bool anvil_infer_sky(anvil_dimension *dimension, mc_blocks *blocks, mc_error *why) {
    if (dimension->sky != ANVIL_SKY_UNKNOWN)
        return true;
    sky_evidence evidence = {0};
    if (!anvil_walk(dimension, blocks, 0, look_for_sky, &evidence, why))
        return false;
    bool found_any = evidence.found_sky || evidence.without_sky > 0;
    dimension->sky = evidence.found_sky || !found_any ? ANVIL_SKY_YES : ANVIL_SKY_NO;
    dimension->sky_source = found_any ? ANVIL_SKY_FROM_ARRAYS : ANVIL_SKY_ASSUMED;
    return true;
}
