// Cases `layers-copy`, `layers-spans` and `layers-sparse`: one whole tick of 3,000 viewers, from
// sending the messages to having every viewer's bytes.

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "layers/lookup.h"

typedef struct layers_bench {
    crowd crowd;
    lookup table;
    wick_destination buffers[CROWD_VIEWERS];
    wick_span spans[CROWD_VIEWERS]; // of one viewer
    bool copies;                    // Wick's side fills the buffers
} layers_bench;

static bool run_spans(void *context, mc_error *why) {
    return crowd_tick(&((layers_bench *)context)->crowd, why);
}

static bool copy_out(layers_bench *self, mc_error *why) {
    wick_error error;
    return self->crowd.layers.copy(self->crowd.wick.loader.engine, self->crowd.audience, 0,
                                   self->buffers, CROWD_VIEWERS, sizeof *self->buffers,
                                   &error) == WICK_OK ||
           mc_fail(why, "%s", error.message);
}

static bool run_copy(void *context, mc_error *why) {
    return run_spans(context, why) && copy_out(context, why);
}

// Only the copying, with no routing: one call for each viewer, from a source that is in cache.
static bool run_memcpy(void *context, mc_error *why) {
    (void)why;
    layers_bench *self = context;
    for (size_t i = 0; i < CROWD_VIEWERS; i++)
        memcpy(self->buffers[i].bytes, self->crowd.payloads, self->buffers[i].capacity);
    return true;
}

static bool run_lookup(void *context, mc_error *why) {
    (void)why;
    layers_bench *self = context;
    lookup_fill(&self->table, &self->crowd);
    for (size_t i = 0; i < CROWD_VIEWERS; i++)
        lookup_serve(&self->table, &self->crowd, i, self->spans);
    return true;
}

static bool spans_hold(const wick_span *spans, size_t count, wick_destination buffer) {
    size_t done = 0;
    for (const wick_span *span = spans; span < spans + count; done += span++->length)
        if (span->length > buffer.capacity - done ||
            memcmp((char *)buffer.bytes + done, span->bytes, span->length) != 0)
            return false;
    return done == buffer.capacity;
}

// Wick's spans, its copy and the hash table must all give the same bytes.
static bool check_bytes(void *context, mc_error *why) {
    layers_bench *self = context;
    if (!self->copies && !copy_out(self, why))
        return false;
    lookup_fill(&self->table, &self->crowd);
    for (size_t i = 0; i < CROWD_VIEWERS; i++) {
        const wick_delivery *got = &self->crowd.delivered.items[i];
        const size_t count = lookup_serve(&self->table, &self->crowd, i, self->spans);
        if (!spans_hold(self->spans, count, self->buffers[i]) ||
            !spans_hold(got->spans, got->span_count, self->buffers[i]))
            return mc_fail(why, "the bytes of viewer %zu differ", i);
    }
    return true;
}

static bool time_row(bench *run, crowd_plan plan, bench_step wick, bench_step baseline,
                     mc_error *why) {
    layers_bench *self = bench_allocate(1, sizeof *self);
    bool timed = crowd_open(&self->crowd, run, plan, why);
    if (timed) {
        self->copies = wick == run_copy;
        for (size_t i = 0; i < CROWD_VIEWERS; i++) {
            const uint64_t bytes = self->crowd.delivered.items[i].byte_count;
            self->buffers[i] = (wick_destination){bench_allocate(bytes + 1, 1), bytes};
        }
        const bench_row row = {.label = plan.except_sender ? "except-sender" : "plain",
                               .unit = "us/tick",
                               .context = self,
                               .wick.run = wick,
                               .baseline.run = baseline,
                               .check = check_bytes};
        timed = bench_time(run, &row, NULL, why);
        for (size_t i = 0; i < CROWD_VIEWERS; i++)
            free(self->buffers[i].bytes);
        crowd_close(&self->crowd);
    }
    free(self);
    return timed;
}

static bool time_both_keys(bench *run, crowd_plan plan, bench_step wick, bench_step baseline,
                           mc_error *why) {
    const crowd_plan excepting = {plan.side, plan.distance, true};
    return time_row(run, plan, wick, baseline, why) &&
           time_row(run, excepting, wick, baseline, why);
}

static const crowd_plan crowded = {.side = 32, .distance = 18};
static const crowd_plan sparse = {.side = 400, .distance = 10};

static bool copy_case(bench *run, mc_error *why) {
    return time_both_keys(run, crowded, run_copy, run_memcpy, why);
}

// No baseline: one that copies does other work, and the hash table is a poor design for a crowd.
static bool spans_case(bench *run, mc_error *why) {
    return time_both_keys(run, crowded, run_spans, NULL, why);
}

static bool sparse_case(bench *run, mc_error *why) {
    return time_both_keys(run, sparse, run_spans, run_lookup, why);
}

const bench_case layers_copy_case = {"layers-copy", "a crowd's tick, copied into its buffers",
                                     copy_case};
const bench_case layers_spans_case = {"layers-spans", "a crowd's tick, as spans", spans_case};
const bench_case layers_sparse_case = {"layers-sparse", "a tick of scattered viewers, as spans",
                                       sparse_case};
