// Cases `store-pack`, `store-unpack` and `store-clone`. The packs hold every tag of the chunks, and
// each is checked by getting the same NBT back from it.

#include <stdlib.h>

#include <libdeflate.h>

#include "harness/memory.h"
#include "store/sample.h"

enum { CLONED_CHUNKS = 1000, CLONES = 1000 };

typedef struct store_bench {
    sample all;
    wick_engine *engine;
    wick_handle source, unpacked, clones[CLONES];
    uint32_t level;
    mc_buffer pack;
    wick_error error;

    struct libdeflate_compressor *deflater;
    struct libdeflate_decompressor *inflater;
    mc_buffer *streams, plain;
    mc_chunk **decoded;
} store_bench;

#define CALL(self, why, call, ...)                                                                 \
    store_ok((self)->all.wick.stores.call((self)->engine, __VA_ARGS__, &(self)->error),            \
             &(self)->error, why)

static wick_status keep_bytes(void *context, const void *bytes, uint64_t length) {
    return mc_put_bytes(context, bytes, length) ? WICK_OK : WICK_NO_MEMORY;
}

static bool fresh_source(void *context, mc_error *why) {
    store_bench *self = context;
    return sample_to_store(&self->all, &self->source, why);
}

static bool run_pack(void *context, mc_error *why) {
    store_bench *self = context;
    self->pack.size = 0;
    return CALL(self, why, pack, self->source, self->level, keep_bytes, &self->pack);
}

static bool drop_unpacked(void *context, mc_error *why) {
    store_bench *self = context;
    wick_handle old = self->unpacked;
    self->unpacked = 0;
    return !old || CALL(self, why, destroy_store, old);
}

static bool run_unpack(void *context, mc_error *why) {
    store_bench *self = context;
    const wick_unpack_options options = {.size = sizeof options,
                                         .flags = WICK_UNPACK_DECODE,
                                         .decoded_bytes = self->all.options.decoded_bytes};
    return CALL(self, why, unpack, self->pack.bytes, self->pack.size, &options, &self->unpacked);
}

static bool check_pack(void *context, mc_error *why) {
    store_bench *self = context;
    return drop_unpacked(self, why) && run_unpack(self, why) &&
           sample_matches(&self->all, self->unpacked, why);
}

// The NBT is at hand already, so Anvil is not charged for writing it.
static bool run_deflate(void *context, mc_error *why) {
    store_bench *self = context;
    for (size_t i = 0; i < self->all.count; i++) {
        mc_span nbt = self->all.chunks[i]->nbt;
        mc_buffer *stream = &self->streams[i];
        if (!mc_buffer_reserve(stream, libdeflate_zlib_compress_bound(self->deflater, nbt.size)) ||
            !mc_buffer_reserve(&self->plain, nbt.size))
            return mc_fail(why, "out of memory");
        stream->size = libdeflate_zlib_compress(self->deflater, nbt.bytes, nbt.size, stream->bytes,
                                                stream->capacity);
    }
    return true;
}

static bool drop_decoded(void *context, mc_error *why) {
    (void)why;
    store_bench *self = context;
    for (size_t i = 0; self->decoded && i < self->all.count; i++) {
        free(self->decoded[i]);
        self->decoded[i] = NULL;
    }
    return true;
}

// It decodes blocks and light, and is not charged for biomes, heightmaps or the other tags.
static bool run_inflate_and_decode(void *context, mc_error *why) {
    store_bench *self = context;
    for (size_t i = 0; i < self->all.count; i++) {
        const mc_chunk *saved = self->all.chunks[i];
        mc_span nbt = {self->plain.bytes, 0};
        if (libdeflate_zlib_decompress(self->inflater, self->streams[i].bytes,
                                       self->streams[i].size, self->plain.bytes,
                                       self->plain.capacity, &nbt.size) != LIBDEFLATE_SUCCESS)
            return mc_fail(why, "libdeflate failed");
        if (mc_decode_chunk(&self->all.decoder, nbt, saved->x, saved->z, MC_KEEP_LIGHT,
                            &self->decoded[i], why) != MC_OK)
            return false;
    }
    return true;
}

static bool change_one_block(void *context, mc_error *why) {
    store_bench *self = context;
    const mc_chunk *middle = self->all.chunks[self->all.count / 2];
    int32_t x = middle->x * 16, y = self->all.options.min_y, z = middle->z * 16;
    uint32_t state;
    return CALL(self, why, get_block, self->source, x, y, z, &state) &&
           CALL(self, why, set_block, self->source, x, y, z, state == MC_AIR);
}

static const char *const level_labels[] = {[WICK_PACK_DEFAULT] = "default level",
                                           [WICK_PACK_FAST] = "fast level",
                                           [WICK_PACK_SMALL] = "small level"};

static bench_row row_for(store_bench *self, const char *label) {
    return (bench_row){
        .label = label, .unit = "us/chunk", .items = (double)self->all.count, .context = self};
}

// Every level is held against the same bytes: Anvil's streams, without their padding to sectors.
static void report_size(bench *run, const store_bench *self) {
    double count = (double)self->all.count, anvil = 0;
    for (size_t i = 0; i < self->all.count; i++)
        anvil += (double)self->streams[i].size;
    char label[64];
    snprintf(label, sizeof label, "%s, against Anvil's streams", level_labels[self->level]);
    bench_report(run, label, "B/chunk",
                 (bench_result){(double)self->pack.size / count, anvil / count});
}

static bool report_cold_chunk(bench *run, store_bench *self, mc_error *why) {
    wick_store_info info = {.size = sizeof info};
    if (!fresh_source(self, why) || !CALL(self, why, store_info, self->source, &info))
        return false;
    double count = (double)self->all.count;
    bench_report(run, "a decoded chunk", "B",
                 (bench_result){(double)info.decoded_bytes / count, 0});
    if (!CALL(self, why, compact, self->source) ||
        !CALL(self, why, store_info, self->source, &info))
        return false;
    bench_report(run, "a cold chunk", "B", (bench_result){(double)info.cold_bytes / count, 0});
    return true;
}

static bool time_packing(bench *run, store_bench *self, mc_error *why) {
    for (self->level = 0; self->level <= WICK_PACK_SMALL; self->level++) {
        bench_row row = row_for(self, level_labels[self->level]);
        row.wick = (bench_side){run_pack, fresh_source};
        row.baseline.run = run_deflate;
        row.check = check_pack;
        row.seconds = 0.2;
        self->pack.size = 0;
        if (!bench_time(run, &row, NULL, why))
            return false;
        if (self->pack.size > 0)
            report_size(run, self);
    }
    self->level = WICK_PACK_DEFAULT;
    bench_row again = row_for(self, "again, after one block has changed");
    again.wick = (bench_side){run_pack, change_one_block};
    return report_cold_chunk(run, self, why) && bench_time(run, &again, NULL, why);
}

static bool time_unpacking(bench *run, store_bench *self, mc_error *why) {
    if (!fresh_source(self, why) || !run_deflate(self, why))
        return false;
    for (self->level = 0; self->level <= WICK_PACK_SMALL; self->level++) {
        bench_row row = row_for(self, level_labels[self->level]);
        row.wick = (bench_side){run_unpack, drop_unpacked};
        row.baseline = (bench_side){run_inflate_and_decode, drop_decoded};
        row.check = check_pack;
        if (!row_is_wanted(run, row.label))
            continue;
        if (!run_pack(self, why) || !bench_time(run, &row, NULL, why))
            return false;
    }
    return true;
}

// The sample's chunks, over and over, in rows of 40.
static bool fill_template(store_bench *self, mc_error *why) {
    wick_store_options options = self->all.options;
    options.flags &= ~WICK_WORLD_BOUNDED;
    bool done = CALL(self, why, create_store, &options, &self->source);
    for (int32_t i = 0; done && i < CLONED_CHUNKS; i++) {
        const mc_chunk *from = self->all.chunks[(size_t)i % self->all.count];
        for (int32_t y = options.min_y / 16;
             done && y * 16 < options.min_y + (int32_t)options.height; y++) {
            wick_view view = {.size = sizeof view};
            mc_section_view(mc_chunk_section(from, y), &view);
            done = CALL(self, why, set_section, self->source, i % 40, y, i / 40, &view);
        }
    }
    return done && CALL(self, why, relight, self->source);
}

static bool drop_clones(void *context, mc_error *why) {
    store_bench *self = context;
    for (size_t i = 0; i < CLONES && self->clones[i]; i++) {
        if (!CALL(self, why, destroy_store, self->clones[i]))
            return false;
        self->clones[i] = 0;
    }
    return true;
}

static bool run_clone(void *context, mc_error *why) {
    store_bench *self = context;
    return CALL(self, why, clone_store, self->source, &self->clones[0]);
}

static bool packs_alike(store_bench *self, wick_handle store, mc_error *why) {
    mc_buffer again = {0};
    bool alike = CALL(self, why, pack, store, self->level, keep_bytes, &again) &&
                 ((again.size == self->pack.size &&
                   memcmp(again.bytes, self->pack.bytes, again.size) == 0) ||
                  mc_fail(why, "a copy differs from its template"));
    mc_buffer_free(&again);
    return alike;
}

static bool check_clone(void *context, mc_error *why) {
    store_bench *self = context;
    return packs_alike(self, self->clones[0], why) && packs_alike(self, self->unpacked, why);
}

static bool report_arenas(bench *run, store_bench *self, mc_error *why) {
    const uint64_t before = arena_measure(&self->all.wick.memory).live_bytes;
    for (size_t i = 0; i < CLONES; i++)
        if (!CALL(self, why, clone_store, self->source, &self->clones[i]))
            return false;
    const uint64_t after = arena_measure(&self->all.wick.memory).live_bytes;
    bench_report(run, "memory for each of 1,000 clones", "B",
                 (bench_result){(double)(after - before) / CLONES, 0});
    return true;
}

static bool time_cloning(bench *run, store_bench *self, mc_error *why) {
    const bench_row row = {.label = "1,000 chunks, against unpacking",
                           .unit = "us",
                           .context = self,
                           .wick = {run_clone, drop_clones},
                           .baseline = {run_unpack, drop_unpacked},
                           .check = check_clone};
    return fill_template(self, why) && run_pack(self, why) && bench_time(run, &row, NULL, why) &&
           drop_clones(self, why) && report_arenas(run, self, why);
}

static bool run_case(bench *run, bool (*time)(bench *, store_bench *, mc_error *), mc_error *why) {
    store_bench *self = bench_allocate(1, sizeof *self);
    self->deflater = libdeflate_alloc_compressor(6);
    self->inflater = libdeflate_alloc_decompressor();
    bool done = sample_open(&self->all, run, why) &&
                ((self->deflater && self->inflater) || mc_fail(why, "out of memory"));
    if (done) {
        self->engine = self->all.wick.loader.engine;
        self->streams = bench_allocate(self->all.count, sizeof *self->streams);
        self->decoded = bench_allocate(self->all.count, sizeof(mc_chunk *));
        done = time(run, self, why);
    }
    drop_decoded(self, why);
    for (size_t i = 0; self->streams && i < self->all.count; i++)
        mc_buffer_free(&self->streams[i]);
    free(self->streams);
    free(self->decoded);
    mc_buffer_free(&self->plain);
    mc_buffer_free(&self->pack);
    libdeflate_free_compressor(self->deflater);
    libdeflate_free_decompressor(self->inflater);
    sample_close(&self->all);
    free(self);
    return done;
}

static bool run_pack_case(bench *run, mc_error *why) {
    return run_case(run, time_packing, why);
}

static bool run_unpack_case(bench *run, mc_error *why) {
    return run_case(run, time_unpacking, why);
}

static bool run_clone_case(bench *run, mc_error *why) {
    return run_case(run, time_cloning, why);
}

const bench_case store_pack_case = {
    "store-pack", "packing decoded chunks, against deflating their NBT", run_pack_case};
const bench_case store_unpack_case = {
    "store-unpack", "unpacking and decoding every chunk, against Anvil", run_unpack_case};
const bench_case store_clone_case = {"store-clone", "cloning 1,000 chunks, against unpacking them",
                                     run_clone_case};
