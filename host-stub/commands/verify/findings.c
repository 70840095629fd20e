#include "commands/verify/findings.h"

#include <stdlib.h>

static int64_t wrong_cells(const wrong_chunk *chunk) {
    return chunk->difference.wrong[WICK_BLOCK_LIGHT] + chunk->difference.wrong[WICK_SKY_LIGHT];
}

static int compare_wrong(const void *left, const void *right) {
    const wrong_chunk *a = left, *b = right;
    if (wrong_cells(a) != wrong_cells(b))
        return wrong_cells(a) > wrong_cells(b) ? -1 : 1;
    return chunk_place_compare((chunk_place){a->dimension, a->difference.position},
                               (chunk_place){b->dimension, b->difference.position});
}

bool findings_open(findings *found, const anvil_world *world, size_t worst_limit, mc_error *why) {
    *found = (findings){.world = world,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .tallies = calloc(world->dimension_count, sizeof(tally)),
                        .worst = {sizeof(wrong_chunk), worst_limit, compare_wrong, {0}},
                        .unlit = notes_ranking(1),
                        .damaged = notes_ranking(NOTES_LISTED),
                        .outdated = notes_ranking(1)};
    return found->tallies || mc_fail(why, "out of memory");
}

void findings_close(findings *found) {
    pthread_mutex_destroy(&found->lock);
    free(found->tallies);
    mc_buffer_free(&found->worst.items);
    mc_buffer_free(&found->unlit.items);
    mc_buffer_free(&found->damaged.items);
    mc_buffer_free(&found->outdated.items);
}

bool findings_has_sky(const findings *found, size_t dimension) {
    return found->world->dimensions[dimension].sky == ANVIL_SKY_YES ||
           found->tallies[dimension].of[COUNT_WITH_SKY] > 0;
}

void findings_add_tally(findings *found, size_t dimension, const tally *counts) {
    pthread_mutex_lock(&found->lock);
    for (int i = 0; i < COUNTERS; i++) {
        found->tallies[dimension].of[i] += counts->of[i];
        found->total.of[i] += counts->of[i];
    }
    pthread_mutex_unlock(&found->lock);
}

static void add_item(findings *found, ranking *list, const void *item) {
    pthread_mutex_lock(&found->lock);
    found->out_of_memory |= !ranking_add(list, item);
    pthread_mutex_unlock(&found->lock);
}

void findings_add_wrong(findings *found, const wrong_chunk *chunk) {
    add_item(found, &found->worst, chunk);
}

void findings_add_unlit(findings *found, chunk_place place) {
    add_item(found, &found->unlit, &(chunk_note){.place = place});
}

void findings_add_unread(findings *found, mc_outcome outcome, const chunk_note *chunk) {
    add_item(found, outcome == MC_OUTDATED ? &found->outdated : &found->damaged, chunk);
}
