// Cases `chunk` and `arrays`: a square of chunks in, their block and sky light out.

#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"
#include "harness/memory.h"
#include "light/light_copy.h"
#include "light/plain_arrays.h"

typedef struct chunk_bench {
    const terrain *land;
    const wick_supplier *supplier;
    session wick;
    wick_chunk_pos *chunks;
    uint32_t chunk_count;
    queue_world *queue;
    light_copy output;
} chunk_bench;

static bool run_wick(void *context, mc_error *why) {
    chunk_bench *self = context;
    wick_light_job job = {.size = sizeof job,
                          .flags = self->land->area.flags,
                          .min_y = self->land->area.min_y,
                          .height = self->land->area.height,
                          .supplier = self->supplier,
                          .context = &self->output,
                          .deliver = light_copy_deliver};
    wick_error error;
    return self->wick.light.light_chunks(self->wick.loader.engine, &job, self->chunks,
                                         self->chunk_count, sizeof *self->chunks,
                                         &error) == WICK_OK ||
           mc_fail(why, "%s", error.message);
}

static bool run_queue(void *context, mc_error *why) {
    chunk_bench *self = context;
    return queue_light(self->queue, self->supplier, why) &&
           queue_deliver(self->queue, light_copy_deliver, &self->output, why);
}

// Without a `label`, the row is named after the kernels that the engine chose, which `info`
// reports.
static bool time_cpu(bench *run, chunk_bench *self, const char *label, bool baseline_cpu,
                     wick_engine_info *info, mc_error *why) {
    if (!bench_open(run, &self->wick, mc_blocks_registry(self->land->blocks), 0, baseline_cpu, why))
        return false;
    bench_row row = {.label = label ? label : info->cpu,
                     .unit = "us/chunk",
                     .items = self->chunk_count,
                     .seconds = 1,
                     .context = self,
                     .wick.run = run_wick,
                     .baseline.run = run_queue,
                     .output = self->output.memory,
                     .output_bytes = self->output.bytes};
    wick_error error;
    bool timed =
        self->wick.loader.core.engine_info(self->wick.loader.engine, info, &error) == WICK_OK
            ? bench_time(run, &row, NULL, why)
            : mc_fail(why, "%s", error.message);
    session_close(&self->wick);
    return timed;
}

static bool time_cpus(bench *run, chunk_bench *self, mc_error *why) {
    wick_engine_info info = {.size = sizeof info};
    self->supplier = &self->land->supplier;
    return time_cpu(run, self, NULL, false, &info, why) &&
           (strcmp(info.cpu, "baseline") == 0 || time_cpu(run, self, NULL, true, &info, why));
}

static bool time_arrays(bench *run, chunk_bench *self, mc_error *why) {
    wick_engine_info info = {.size = sizeof info};
    bool timed = true;
    for (uint32_t bits = 16; bits <= 32 && timed; bits *= 2) {
        plain_arrays arrays;
        plain_arrays_init(&arrays, self->land, bits);
        self->supplier = &arrays.supplier;
        timed = time_cpu(run, self, bits == 16 ? "u16" : "u32", false, &info, why);
        self->supplier = NULL;
        plain_arrays_free(&arrays);
    }
    return timed;
}

typedef bool row_timer(bench *run, chunk_bench *self, mc_error *why);

static bool time_terrain(bench *run, const terrain *land, row_timer *time_rows, mc_error *why) {
    const queue_area *area = &land->area;
    chunk_bench self = {.land = land, .chunk_count = area->width * area->depth};
    self.queue = queue_create(mc_blocks_registry(land->blocks), area, why);
    if (!self.queue)
        return false;
    self.chunks = bench_allocate(self.chunk_count, sizeof *self.chunks);
    for (uint32_t i = 0; i < self.chunk_count; i++)
        self.chunks[i] = area_chunk_at(area, i);
    light_copy_init(&self.output, area);
    const bool timed = time_rows(run, &self, why);
    light_copy_free(&self.output);
    free(self.chunks);
    queue_destroy(self.queue);
    return timed;
}

static bool run_rows(bench *run, row_timer *time_rows, mc_error *why) {
    terrain *land = run->world ? terrain_load(run->world, why) : terrain_generate(why);
    if (land && run->world)
        fprintf(stderr, "wick-bench: using the %u by %u chunks from chunk %d, %d\n",
                land->area.width, land->area.depth, land->area.x, land->area.z);
    bool timed = land && time_terrain(run, land, time_rows, why);
    terrain_destroy(land);
    return timed;
}

static bool run_chunk(bench *run, mc_error *why) {
    return run_rows(run, time_cpus, why);
}

static bool run_arrays(bench *run, mc_error *why) {
    return run_rows(run, time_arrays, why);
}

const bench_case chunk_case = {"chunk", "block and sky light of a square of chunks, by CPU path",
                               run_chunk};
const bench_case arrays_case = {"arrays", "the same from plain arrays of states, by their width",
                                run_arrays};
