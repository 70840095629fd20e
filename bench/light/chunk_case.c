// Case `chunk`: a square of packed chunks in, their block and sky light out.

#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"
#include "harness/memory.h"
#include "light/light_copy.h"
#include "terrain/terrain.h"

typedef struct chunk_bench {
    const terrain *land;
    session wick;
    wick_chunk_pos *chunks;
    uint32_t chunk_count;
    queue_world *queue;
    light_copy output;
} chunk_bench;

static bool run_wick(void *context, problem *why) {
    chunk_bench *self = context;
    wick_light_job job = {.size = sizeof job,
                          .flags = self->land->area.flags,
                          .min_y = self->land->area.min_y,
                          .height = self->land->area.height,
                          .supplier = &self->land->supplier,
                          .context = &self->output,
                          .deliver = light_copy_deliver};
    wick_error error;
    return self->wick.light.light_chunks(self->wick.loader.engine, &job, self->chunks,
                                         self->chunk_count, sizeof *self->chunks,
                                         &error) == WICK_OK ||
           problem_set(why, "%s", error.message);
}

static bool run_queue(void *context, problem *why) {
    chunk_bench *self = context;
    return queue_light(self->queue, &self->land->supplier, why) &&
           queue_deliver(self->queue, light_copy_deliver, &self->output, why);
}

// The row is named after the kernels that the engine chose, which `info` reports.
static bool time_cpu(bench *run, chunk_bench *self, bool baseline_cpu, wick_engine_info *info,
                     problem *why) {
    if (!bench_open(run, &self->wick, block_table_registry(self->land->blocks), 0, baseline_cpu,
                    why))
        return false;
    bench_row row = {.label = info->cpu,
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
            : problem_set(why, "%s", error.message);
    session_close(&self->wick);
    return timed;
}

static bool time_terrain(bench *run, const terrain *land, problem *why) {
    const queue_area *area = &land->area;
    chunk_bench self = {.land = land, .chunk_count = area->width * area->depth};
    self.queue = queue_create(block_table_registry(land->blocks), area, why);
    if (!self.queue)
        return false;
    self.chunks = bench_allocate(self.chunk_count, sizeof *self.chunks);
    for (uint32_t i = 0; i < self.chunk_count; i++)
        self.chunks[i] = (wick_chunk_pos){area->x + (int32_t)(i % area->width),
                                          area->z + (int32_t)(i / area->width)};
    light_copy_init(&self.output, area);

    wick_engine_info info = {.size = sizeof info};
    bool timed = time_cpu(run, &self, false, &info, why) &&
                 (strcmp(info.cpu, "baseline") == 0 || time_cpu(run, &self, true, &info, why));
    light_copy_free(&self.output);
    free(self.chunks);
    queue_destroy(self.queue);
    return timed;
}

static bool run_case(bench *run, problem *why) {
    terrain *land = run->world ? terrain_load(run->world, why) : terrain_generate(why);
    if (land && run->world)
        fprintf(stderr, "wick-bench: using the %u by %u chunks from chunk %d, %d\n",
                land->area.width, land->area.depth, land->area.x, land->area.z);
    bool timed = land && time_terrain(run, land, why);
    terrain_destroy(land);
    return timed;
}

const bench_case chunk_case = {"chunk", "block and sky light of a square of chunks, by CPU path",
                               run_case};
