// Light that was left out must be computed as its writer computed it, whatever the registry says
// today. So the blocks go into a second store under the pack's own numbers, and the stateless light
// runs on a stand-in engine whose registry is the pack's list of states.

#include <stdlib.h>

#include "store/pack/unpack.h"
#include "store/supplier.h"

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    const pack_name *name = &((const pack_names *)context)->kinds[WICK_NAME_STATE][state];
    info->emission = name->emission;
    info->opacity = name->opacity;
    if (name->faces)
        memcpy(info->faces, name->faces, sizeof info->faces);
    return WICK_OK;
}

static wick_status restore_light(const unpacker *job, const wick_chunk_light *computed,
                                 wick_error *error) {
    const entry *at = bsearch(&(entry){.x = computed->x, .z = computed->z}, job->pack.entries,
                              job->pack.count, sizeof *at, compare_positions);
    chunk_part *placed;
    TRY(unpack_part(job, job->made, at, LIGHT, &placed, error));
    return blame_chunk(part_decode_computed(job->made->group, placed, computed, error), at->x,
                       at->z, error);
}

static wick_status deliver(void *context, const wick_chunk_light *computed, wick_error *error) {
    const unpacker *job = context;
    group_lock(job->made->group);
    return group_unlock(job->made->group, restore_light(job, computed, error));
}

static wick_status light_as_packed(const unpacker *job, store *numbered, const chunk_list *lit,
                                   wick_error *error) {
    const wick_engine *real = job->pack.engine;
    wick_engine *engine = mem_alloc_zeroed(&real->services, sizeof *engine);
    if (!engine)
        return fail_memory(error);
    engine->services = real->services;
    engine->kernels = real->kernels;
    arena_pool_init(&engine->arenas, &engine->services);
    const wick_registry states = {
        .size = sizeof states, .context = (void *)&job->pack.names, .describe = describe};
    const store_light_job light = {.blocks = numbered,
                                   .engine = engine,
                                   .only_written = true,
                                   .deliver = deliver,
                                   .context = (void *)job};
    wick_status status =
        registry_create(&engine->services, &states, true, &engine->registry, error);
    if (status == WICK_OK)
        status = store_light(&light, lit, error);
    registry_destroy(engine->registry);
    arena_pool_free(&engine->arenas);
    mem_free(&real->services, engine, sizeof *engine);
    return status;
}

// Nobody else can reach the store, so it needs no lock. A chunk with only light is air, not
// missing.
static wick_status place_blocks(const unpacker *job, store *numbered, const entry *at,
                                wick_error *error) {
    chunk_part *placed;
    if (at->flags & WICK_STORED_CONTENT)
        return unpack_part(job, numbered, at, CONTENT, &placed, error);
    TRY(store_unshare(numbered, at->x, at->z, CONTENT, &placed, error));
    part_changed(numbered->group, placed, false);
    return WICK_OK;
}

static wick_status gather(const unpacker *job, store *numbered, chunk_list *lit,
                          wick_error *error) {
    for (uint32_t i = 0; i < job->pack.count; i++) {
        const entry *at = &job->pack.entries[i];
        if (unpack_wants(job, at, 1))
            TRY(place_blocks(job, numbered, at, error));
        if (unpack_wants(job, at, 0) && at->flags & WICK_STORED_LIGHT &&
            !chunk_list_add(lit, &job->pack.engine->services, (wick_stored_chunk){at->x, at->z, 0}))
            return fail_memory(error);
    }
    return WICK_OK;
}

wick_status unpack_computed_light(const unpacker *job, wick_error *error) {
    wick_store_options options = job->pack.options;
    options.codec = job->options.codec;
    options.decoded_bytes = WICK_NO_CACHE;
    store *numbered;
    TRY(store_create(job->pack.engine, &options, &numbered, error));
    chunk_list lit = {0};
    wick_status status = gather(job, numbered, &lit, error);
    if (status == WICK_OK)
        status = light_as_packed(job, numbered, &lit, error);
    chunk_list_free(&lit, &job->pack.engine->services);
    store_destroy(numbered);
    return status;
}
