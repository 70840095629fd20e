// Cases `relight` and `verify`: the commands' work on region files, against libdeflate alone on the
// same chunks in memory. Unfinished chunks are left out, as they would only flatter the ratio.

#include <stdlib.h>
#include <unistd.h>

#include <libdeflate.h>

#include "commands/relight/regions.h"
#include "commands/verify/check.h"
#include "harness/bench.h"
#include "harness/memory.h"
#include "support/file.h"
#include "tools/sample_chunks.h"

typedef struct tool_bench {
    bool relights;
    char folder[PATH_MAX];
    sample_chunks samples;
    world_options options;
    workspace space;
    uint64_t chunks_done; // by Wick's last run: rewritten, or read and finished

    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    uint8_t *plain, *packed;
    size_t packed_capacity;
} tool_bench;

static bool run_libdeflate(void *context, mc_error *why) {
    tool_bench *self = context;
    for (size_t i = 0; i < self->samples.count; i++) {
        const mc_buffer *stream = &self->samples.chunks[i].stream;
        size_t size;
        if (libdeflate_zlib_decompress(self->inflater, stream->bytes, stream->size, self->plain,
                                       self->samples.largest, &size) != LIBDEFLATE_SUCCESS ||
            (self->relights && !libdeflate_zlib_compress(self->deflater, self->plain, size,
                                                         self->packed, self->packed_capacity)))
            return mc_fail(why, "libdeflate failed");
    }
    return true;
}

static bool run_relight(void *context, mc_error *why) {
    tool_bench *self = context;
    relight_outcome outcome;
    bool done = relight_outcome_open(&outcome, self->space.world.dimension_count, why) &&
                relight_world(&self->space, &(relight_target){0}, &outcome, why);
    self->chunks_done = outcome.total.of[RELIGHT_REWRITTEN];
    relight_outcome_close(&outcome);
    return done;
}

static bool verify_folder(const tool_bench *self, tally *total, mc_error *why) {
    findings found;
    bool done = findings_open(&found, &self->space.world, 10, why) &&
                verify_world(&self->space, &found, why);
    *total = found.total;
    findings_close(&found);
    return done;
}

static bool run_verify(void *context, mc_error *why) {
    tool_bench *self = context;
    tally total;
    bool done = verify_folder(self, &total, why);
    self->chunks_done = total.of[COUNT_FINISHED];
    return done;
}

static bool save_samples(void *context, mc_error *why) {
    tool_bench *self = context;
    return samples_save(&self->samples, self->folder, why);
}

static bool check_work(void *context, mc_error *why) {
    tool_bench *self = context;
    tally total;
    if (self->chunks_done != self->samples.count)
        return mc_fail(why, "Wick left out some of the %zu chunks", self->samples.count);
    if (!verify_folder(self, &total, why))
        return false;
    if (total.of[COUNT_INTERIOR] == 0)
        return mc_fail(why, "no chunk is lit and has eight lit neighbours");
    return !self->relights || total.of[COUNT_EXACT] == total.of[COUNT_INTERIOR] ||
           mc_fail(why, "the light that was written is wrong");
}

static bool open_samples(const bench *run, tool_bench *self, mc_error *why) {
    self->options = world_options_default();
    self->options.path = self->folder;
    self->options.sky = self->samples.has_sky;
    self->options.no_sky = !self->samples.has_sky;
    self->options.unknown = MC_UNKNOWN_TRANSPARENT;
    self->options.common.module = run->module;
    self->options.common.threads = 0;
    return save_samples(self, why) && workspace_open(&self->space, &self->options, why);
}

// Leaves the generated terrain in the folder, lit.
static bool save_terrain(const bench *run, tool_bench *self, mc_error *why) {
    terrain *land = terrain_generate(why);
    bool opened =
        land && samples_add_terrain(&self->samples, land, why) && open_samples(run, self, why);
    bool done = opened && run_relight(self, why);
    if (opened)
        workspace_close(&self->space);
    samples_free(&self->samples);
    terrain_destroy(land);
    return done;
}

static bool time_samples(bench *run, tool_bench *self, mc_error *why) {
    if (!open_samples(run, self, why))
        return false;
    self->inflater = libdeflate_alloc_decompressor();
    self->deflater = libdeflate_alloc_compressor(SAMPLE_DEFLATE_LEVEL);
    self->packed_capacity = libdeflate_zlib_compress_bound(NULL, self->samples.largest);
    self->plain = bench_allocate(1, self->samples.largest);
    self->packed = bench_allocate(1, self->packed_capacity);
    bench_row row = {
        .label = run->world ? "saved world" : "generated terrain",
        .unit = "us/chunk",
        .items = (double)self->samples.count,
        .seconds = self->relights ? 3 : 1,
        .context = self,
        .wick = {self->relights ? run_relight : run_verify, self->relights ? save_samples : NULL},
        .baseline.run = run_libdeflate,
        .check = check_work};
    bool timed = self->inflater && self->deflater ? bench_time(run, &row, NULL, why)
                                                  : mc_fail(why, "out of memory");
    libdeflate_free_decompressor(self->inflater);
    libdeflate_free_compressor(self->deflater);
    free(self->plain);
    free(self->packed);
    workspace_close(&self->space);
    return timed;
}

static bool run_case(bench *run, bool relights, mc_error *why) {
    tool_bench self = {.relights = relights};
    const char *temporary = getenv("TMPDIR");
    if (!path_format(self.folder, why, "%s/wick-bench-XXXXXX", temporary ? temporary : "/tmp"))
        return false;
    if (!mkdtemp(self.folder))
        return path_fail(self.folder, why);
    bool timed =
        (run->world || save_terrain(run, &self, why)) &&
        samples_add_world(&self.samples, run->world ? run->world : self.folder, relights, why) &&
        time_samples(run, &self, why);
    samples_free(&self.samples);
    samples_clear_folder(self.folder, NULL);
    rmdir(self.folder);
    return timed;
}

static bool run_relight_case(bench *run, mc_error *why) {
    return run_case(run, true, why);
}

static bool run_verify_case(bench *run, mc_error *why) {
    return run_case(run, false, why);
}

const bench_case relight_case = {
    "relight", "rewriting every chunk of a world, against inflating and deflating",
    run_relight_case};
const bench_case verify_case = {"verify", "checking a world's light, against inflating",
                                run_verify_case};
