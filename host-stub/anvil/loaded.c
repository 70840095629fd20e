#include "anvil/loaded.h"

#include <stdlib.h>

#include "anvil/world.h"

typedef struct collection {
    mc_buffer chunks;
    bool failed;
    mc_error why; // of the failure, or of there being no chunks
} collection;

static bool collect(void *context, mc_outcome outcome, mc_chunk *chunk, const mc_error *why) {
    collection *all = context;
    if (outcome == MC_DAMAGED || outcome == MC_OUTDATED)
        all->why = *why;
    all->failed = outcome == MC_DAMAGED;
    if (chunk && !mc_put_bytes(&all->chunks, &chunk, sizeof chunk)) {
        free(chunk);
        mc_out_of_memory(&all->why);
        all->failed = true;
    }
    return !all->failed;
}

static int compare_to_position(const void *position, const void *element) {
    const wick_chunk_pos *wanted = position;
    const mc_chunk *chunk = *(mc_chunk *const *)element;
    return wanted->z != chunk->z ? (wanted->z > chunk->z) - (wanted->z < chunk->z)
                                 : (wanted->x > chunk->x) - (wanted->x < chunk->x);
}

static int compare_chunks(const void *left, const void *right) {
    const mc_chunk *chunk = *(mc_chunk *const *)left;
    return compare_to_position(&(wick_chunk_pos){chunk->x, chunk->z}, right);
}

static bool load_dimension(anvil_loaded *loaded, anvil_dimension *dimension, mc_blocks *blocks,
                           unsigned keep, mc_error *why) {
    collection all = {.why = {.message = "it has no finished chunk"}};
    bool walked = anvil_infer_sky(dimension, blocks, why) &&
                  anvil_walk(dimension, blocks, keep, collect, &all, why);
    *loaded = (anvil_loaded){.chunks = (mc_chunk **)all.chunks.bytes,
                             .chunk_count = all.chunks.size / sizeof *loaded->chunks};
    if (!walked || all.failed || loaded->chunk_count == 0) {
        if (walked)
            mc_fail(why, "%s", all.why.message);
        if (walked && !all.failed)
            mc_error_prefix(why, "%s", dimension->folder);
        anvil_loaded_free(loaded);
        return false;
    }
    qsort(loaded->chunks, loaded->chunk_count, sizeof *loaded->chunks, compare_chunks);
    for (size_t i = 0; i < loaded->chunk_count; i++) {
        loaded->height = mc_height_union(loaded->height, loaded->chunks[i]->height);
        loaded->has_sky |= anvil_has_sky(dimension, loaded->chunks[i]->data_version);
    }
    return true;
}

bool anvil_load(anvil_loaded *loaded, const char *path, mc_blocks *blocks, unsigned keep,
                mc_error *why) {
    anvil_world world;
    *loaded = (anvil_loaded){0};
    bool done = anvil_find_world(&world, path, NULL, why) &&
                load_dimension(loaded, &world.dimensions[0], blocks, keep, why);
    anvil_world_free(&world);
    return done;
}

void anvil_loaded_free(anvil_loaded *loaded) {
    for (size_t i = 0; i < loaded->chunk_count; i++)
        free(loaded->chunks[i]);
    free(loaded->chunks);
    *loaded = (anvil_loaded){0};
}

const mc_chunk *anvil_loaded_chunk(const anvil_loaded *loaded, int32_t x, int32_t z) {
    mc_chunk **found = bsearch(&(wick_chunk_pos){x, z}, loaded->chunks, loaded->chunk_count,
                               sizeof *loaded->chunks, compare_to_position);
    return found ? *found : NULL;
}
