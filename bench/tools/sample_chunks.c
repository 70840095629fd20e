#include "tools/sample_chunks.h"

#include <stdlib.h>
#include <unistd.h>

#include <libdeflate.h>

#include "anvil/area.h"
#include "anvil/loaded.h"
#include "anvil/region_edit.h"
#include "harness/memory.h"
#include "support/file.h"
#include "support/folder.h"
#include "tools/terrain_nbt.h"

// With libdeflate, so that the baseline's input does not depend on Wick.
static bool add_chunk(sample_chunks *samples, int32_t x, int32_t z, const mc_buffer *nbt,
                      mc_error *why) {
    const mc_span plain = mc_span_of(nbt);
    samples->chunks = bench_resize(samples->chunks, samples->count + 1, sizeof *samples->chunks);
    sample_chunk *added = &samples->chunks[samples->count++];
    *added = (sample_chunk){.x = x, .z = z};
    samples->largest = plain.size > samples->largest ? plain.size : samples->largest;
    if (!samples->compressor)
        samples->compressor = libdeflate_alloc_compressor(SAMPLE_DEFLATE_LEVEL);
    mc_buffer *scratch = &samples->scratch;
    if (nbt->failed || !samples->compressor ||
        !mc_buffer_reserve(scratch,
                           libdeflate_zlib_compress_bound(samples->compressor, plain.size)))
        return mc_fail(why, "out of memory");
    size_t size = libdeflate_zlib_compress(samples->compressor, plain.bytes, plain.size,
                                           scratch->bytes, scratch->capacity);
    return mc_put_bytes(&added->stream, scratch->bytes, size) || mc_fail(why, "out of memory");
}

bool samples_add_terrain(sample_chunks *samples, const terrain *land, mc_error *why) {
    const queue_area *area = &land->area;
    mc_buffer nbt = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < area->width * area->depth; i++) {
        const wick_chunk_pos at = area_chunk_at(area, i);
        mc_buffer_clear(&nbt);
        terrain_put_chunk(&nbt, land, at.x, at.z);
        done = add_chunk(samples, at.x, at.z, &nbt, why);
    }
    mc_buffer_free(&nbt);
    samples->has_sky = !(area->flags & WICK_WORLD_NO_SKY);
    return done;
}

// At the world's edge, relight leaves an unmarked chunk alone whose arrays are right. A stray tag
// of Starlight's, which it must remove, makes it rewrite those too.
static void copy_with_stray_tag(mc_buffer *out, const uint8_t *start, mc_span sections) {
    const uint8_t *first = sections.bytes + 1 + 4; // past the list's type and count
    mc_put_bytes(out, start, (size_t)(first - start));
    if (sections.size > 1 + 4)
        mc_put_integer(out, MC_NBT_INT, "starlight.skylight_state", 0);
    mc_put_bytes(out, first, sections.size - (1 + 4));
}

static void copy_without_marks(mc_buffer *out, mc_reader *reader) {
    for (mc_nbt_tag tag; mc_nbt_next(reader, &tag);) {
        bool is_level = tag.type == MC_NBT_COMPOUND && mc_span_is(tag.name, "Level");
        mc_span payload = is_level ? (mc_span){0} : mc_nbt_skip(reader, tag.type);
        if (tag.type == MC_NBT_LIST &&
            (mc_span_is(tag.name, "sections") || mc_span_is(tag.name, "Sections")))
            copy_with_stray_tag(out, tag.start, payload);
        else if (!mc_span_is(tag.name, "isLightOn") &&
                 !mc_span_is(tag.name, "starlight.light_version"))
            mc_put_bytes(out, tag.start, (size_t)(reader->at - tag.start));
        if (is_level)
            copy_without_marks(out, reader);
    }
    mc_put_end(out);
}

bool samples_add_world(sample_chunks *samples, const char *world, bool unlit, mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    anvil_loaded loaded = {0};
    mc_buffer nbt = {0};
    bool done = blocks && anvil_load(&loaded, world, blocks, MC_KEEP_NBT, why);
    for (size_t i = 0; done && i < loaded.chunk_count; i++) {
        const mc_chunk *chunk = loaded.chunks[i];
        mc_reader reader = mc_reader_over(chunk->nbt);
        mc_nbt_enter_root(&reader);
        mc_buffer_clear(&nbt);
        mc_put_bytes(&nbt, chunk->nbt.bytes,
                     unlit ? (size_t)(reader.at - chunk->nbt.bytes) : chunk->nbt.size);
        if (unlit)
            copy_without_marks(&nbt, &reader);
        done = add_chunk(samples, chunk->x, chunk->z, &nbt, why);
    }
    samples->has_sky = loaded.has_sky;
    mc_buffer_free(&nbt);
    anvil_loaded_free(&loaded);
    mc_blocks_destroy(blocks);
    return done;
}

static bool save_region(const sample_chunks *samples, const region_file *absent, mc_error *why) {
    region_edit edit = {0};
    bool done = true;
    for (const sample_chunk *chunk = samples->chunks;
         done && chunk < samples->chunks + samples->count; chunk++) {
        stored_chunk stored = {ANVIL_ZLIB, .bytes = {chunk->stream.bytes, chunk->stream.size}};
        if (area_holds(area_of_region(absent->position), chunk->x, chunk->z))
            done = region_edit_put(&edit, chunk->x, chunk->z, &stored, why);
    }
    done = done && region_edit_write(&edit, absent, NULL, why);
    region_edit_free(&edit);
    return done;
}

bool samples_save(const sample_chunks *samples, const char *folder, mc_error *why) {
    bool done = samples_clear_folder(folder, why);
    for (size_t i = 0; done && i < samples->count; i++) {
        region_file region;
        region_pos position = {samples->chunks[i].x >> 5, samples->chunks[i].z >> 5};
        mc_outcome outcome = region_open(&region, folder, position, why);
        done = outcome == MC_OK || (outcome == MC_ABSENT && save_region(samples, &region, why));
        region_close(&region);
    }
    return done;
}

void samples_free(sample_chunks *samples) {
    for (size_t i = 0; i < samples->count; i++)
        mc_buffer_free(&samples->chunks[i].stream);
    free(samples->chunks);
    libdeflate_free_compressor(samples->compressor);
    mc_buffer_free(&samples->scratch);
    *samples = (sample_chunks){0};
}

static bool remove_file(void *context, const char *folder, const char *name, mc_error *why) {
    (void)context;
    char path[PATH_MAX];
    return path_format(path, why, "%s/%s", folder, name) &&
           (unlink(path) == 0 || path_fail(path, why));
}

bool samples_clear_folder(const char *folder, mc_error *why) {
    return folder_each(folder, remove_file, NULL, why);
}
