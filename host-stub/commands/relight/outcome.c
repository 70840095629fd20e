#include "commands/relight/outcome.h"

#include <stdlib.h>

bool relight_outcome_open(relight_outcome *outcome, size_t dimension_count, mc_error *why) {
    *outcome = (relight_outcome){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .tallies = calloc(dimension_count, sizeof(relight_tally)),
                                 .kept = notes_ranking(NOTES_LISTED),
                                 .outdated = notes_ranking(1)};
    return outcome->tallies || mc_fail(why, "out of memory");
}

void relight_outcome_close(relight_outcome *outcome) {
    pthread_mutex_destroy(&outcome->lock);
    free(outcome->tallies);
    mc_buffer_free(&outcome->kept.items);
    mc_buffer_free(&outcome->outdated.items);
}

void relight_outcome_add(relight_outcome *outcome, size_t dimension, const relight_tally *counts) {
    pthread_mutex_lock(&outcome->lock);
    for (int i = 0; i < RELIGHT_COUNTERS; i++) {
        outcome->tallies[dimension].of[i] += counts->of[i];
        outcome->total.of[i] += counts->of[i];
    }
    pthread_mutex_unlock(&outcome->lock);
}

void relight_outcome_note(relight_outcome *outcome, ranking *list, const chunk_note *note) {
    pthread_mutex_lock(&outcome->lock);
    outcome->out_of_memory |= !ranking_add(list, note);
    pthread_mutex_unlock(&outcome->lock);
}
