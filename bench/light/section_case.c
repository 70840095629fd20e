// Case `section`: one section's state ids in, its block light out.

#include <math.h>

#include "harness/bench.h"
#include "light/falco_sections.h"
#include "queue/queue.h"

#define UNIT "us/section"

typedef struct section_bench {
    session wick;
    queue_world *queue;
    wick_view view;
    struct {
        uint8_t array[WICK_LIGHT_BYTES];
        uint32_t level;
    } output;
} section_bench;

static bool run_wick(void *context, mc_error *why) {
    section_bench *self = context;
    wick_error error;
    return self->wick.light.light_section(self->wick.loader.engine, &self->view, WICK_BLOCK_LIGHT,
                                          FALCO_FLAGS, self->output.array, &self->output.level,
                                          &error) == WICK_OK ||
           mc_fail(why, "%s", error.message);
}

static bool run_queue(void *context, mc_error *why) {
    section_bench *self = context;
    return queue_light_section(self->queue, &self->view, WICK_BLOCK_LIGHT, self->output.array,
                               &self->output.level, why);
}

static bool time_sections(bench *run, section_bench *self, mc_error *why) {
    bench_result mean = {1, 1};
    for (unsigned i = 0; i < FALCO_SECTIONS; i++) {
        falco_section section;
        falco_section_build(&section, i);
        self->view = falco_section_view(&section);
        bench_row row = {.label = section.name,
                         .unit = UNIT,
                         .seconds = 0.15,
                         .context = self,
                         .wick.run = run_wick,
                         .baseline.run = run_queue,
                         .output = &self->output,
                         .output_bytes = sizeof self->output};
        bench_result result;
        if (!bench_time(run, &row, &result, why))
            return false;
        mean.wick *= pow(result.wick, 1.0 / FALCO_SECTIONS);
        mean.baseline *= pow(result.baseline, 1.0 / FALCO_SECTIONS);
    }
    // It is 0 unless all twelve were timed.
    if (mean.wick > 0)
        bench_report(run, "geometric-mean", UNIT, mean);
    return true;
}

static bool run_case(bench *run, mc_error *why) {
    section_bench self = {0};
    if (!bench_open(run, &self.wick, &falco_registry, 0, false, why))
        return false;
    self.queue = queue_create_section(&falco_registry, FALCO_FLAGS, why);
    bool timed = self.queue && time_sections(run, &self, why);
    queue_destroy(self.queue);
    session_close(&self.wick);
    return timed;
}

const bench_case section_case = {
    "section", "block light of one section, in Falco's twelve scenarios", run_case};
