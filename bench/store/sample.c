#include "store/sample.h"

#include <stdlib.h>

#include "anvil/loaded.h"
#include "harness/memory.h"
#include "terrain/terrain.h"

static bool open_store(sample *all, wick_handle *handle, chunk_converter *converter,
                       mc_error *why) {
    wick_engine *engine = all->wick.loader.engine;
    wick_error error;
    if (*handle)
        all->wick.stores.destroy_store(engine, *handle, NULL);
    *converter = (chunk_converter){0};
    return store_ok(all->wick.stores.create_store(engine, &all->options, handle, &error), &error,
                    why) &&
           converter_open(converter, &(store_ref){&all->wick.stores, engine, *handle}, all->blocks,
                          why);
}

static bool copy_terrain(const terrain *land, wick_chunk_pos at, chunk_converter *converter,
                         mc_error *why) {
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        int32_t y = converter->height.first_section + (int32_t)i;
        const wick_view view = terrain_view_at(land, at.x, y, at.z);
        if (!CONVERTER_CALL(converter, why, set_section, at.x, y, at.z, &view))
            return false;
    }
    return true;
}

static bool save_chunk(sample *all, chunk_converter *converter, wick_chunk_pos at, mc_error *why) {
    const wick_stored_chunk stored = {at.x, at.z, WICK_STORED_TRUSTED};
    mc_buffer nbt = {0};
    bool done =
        export_chunk(converter, &stored, &nbt, &(exported){0}, why) &&
        mc_decode_chunk(&all->decoder, mc_span_of(&nbt), at.x, at.z, MC_KEEP_NBT | MC_KEEP_LIGHT,
                        &all->chunks[all->count], why) == MC_OK;
    all->count += done;
    mc_buffer_free(&nbt);
    return done;
}

static bool save_terrain(sample *all, const terrain *land, mc_error *why) {
    const queue_area *area = &land->area;
    const uint32_t count = area->width * area->depth;
    all->options = area_store_options(area);
    all->chunks = bench_allocate(count, sizeof(mc_chunk *));
    chunk_converter converter;
    wick_handle lit = 0;
    bool done = open_store(all, &lit, &converter, why);
    for (uint32_t i = 0; done && i < count; i++)
        done = copy_terrain(land, area_chunk_at(area, i), &converter, why);
    done = done && store_ok(all->wick.stores.relight(converter.store.engine, lit, &converter.error),
                            &converter.error, why);
    for (uint32_t i = 0; done && i < count; i++)
        done = save_chunk(all, &converter, area_chunk_at(area, i), why);
    converter_close(&converter);
    all->wick.stores.destroy_store(all->wick.loader.engine, lit, NULL);
    return done;
}

static bool load_world(sample *all, const char *path, mc_error *why) {
    anvil_loaded loaded;
    if (!anvil_load(&loaded, path, all->blocks, MC_KEEP_NBT | MC_KEEP_LIGHT, why))
        return false;
    all->chunks = loaded.chunks;
    all->count = loaded.chunk_count;
    all->options = (wick_store_options){.size = sizeof all->options,
                                        .flags = loaded.has_sky ? 0 : WICK_WORLD_NO_SKY,
                                        .min_y = loaded.height.first_section * 16,
                                        .height = loaded.height.section_count * 16};
    return true;
}

bool sample_open(sample *all, const bench *run, mc_error *why) {
    *all = (sample){0};
    terrain *land = run->world ? NULL : terrain_generate(why);
    all->blocks = run->world ? block_table_create(why) : land ? land->blocks : NULL;
    all->decoder.blocks = all->blocks;
    bool done = all->blocks &&
                bench_open(run, &all->wick, mc_blocks_registry(all->blocks), 0, false, why) &&
                (land ? save_terrain(all, land, why) : load_world(all, run->world, why));
    all->options.decoded_bytes = UINT64_C(1) << 40;
    if (land)
        land->blocks = NULL;
    terrain_destroy(land);
    return done;
}

void sample_close(sample *all) {
    for (size_t i = 0; i < all->count; i++)
        free(all->chunks[i]);
    free(all->chunks);
    mc_decoder_free(&all->decoder);
    if (all->wick.loader.engine)
        session_close(&all->wick);
    mc_blocks_destroy(all->blocks);
}

bool sample_to_store(sample *all, wick_handle *handle, mc_error *why) {
    chunk_converter converter;
    bool done = open_store(all, handle, &converter, why);
    for (size_t i = 0; done && i < all->count; i++)
        done = import_chunk(&converter, all->chunks[i], 0, why);
    done = done && import_finish(&converter, "", why);
    converter_close(&converter);
    return done;
}

bool sample_matches(sample *all, wick_handle handle, mc_error *why) {
    chunk_converter converter;
    mc_buffer nbt = {0};
    bool done =
        converter_open(&converter, &(store_ref){&all->wick.stores, all->wick.loader.engine, handle},
                       all->blocks, why);
    for (size_t i = 0; done && i < all->count; i++) {
        const mc_chunk *saved = all->chunks[i];
        done = export_chunk(&converter, &(wick_stored_chunk){saved->x, saved->z, 0}, &nbt,
                            &(exported){0}, why) &&
               ((nbt.size == saved->nbt.size &&
                 memcmp(nbt.bytes, saved->nbt.bytes, saved->nbt.size) == 0) ||
                mc_fail(why, "chunk %d, %d came back changed", saved->x, saved->z));
    }
    converter_close(&converter);
    mc_buffer_free(&nbt);
    return done;
}
