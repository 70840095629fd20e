// Before a swap, the new engine makes and destroys worlds of the same sizes as the old one's, and
// so is left with the memory for the real ones.

#include "world/rehearsal.h"

enum { ROW_CHUNKS = 1024 };

void worlds_forecast(wick_engine *engine, writer *out) {
    world_list *worlds = engine_worlds(engine);
    mutex_lock(&worlds->lock);
    LIST_EACH (link, &worlds->all) {
        const world *w = CONTAINER_OF(link, world, link);
        write_u32(out, (w->flags & ~WICK_WORLD_BOUNDED) |
                           (w->lends_light ? 0 : WICK_WORLD_NO_LIGHT_EVENTS));
        write_u32(out, (uint32_t)w->extent.section_count * 16);
        write_u32(out, atomic_load_explicit(&w->loaded_count, memory_order_relaxed));
    }
    mutex_unlock(&worlds->lock);
}

static wick_status rehearse_world(wick_engine *engine, reader *in, size_t *state_bytes,
                                  wick_error *error) {
    wick_world_options options = {.size = sizeof options, .supplier = &empty_supplier};
    options.flags = read_u32(in);
    options.height = read_u32(in);
    const uint32_t count = read_u32(in);
    world *w;
    TRY(world_create(engine, &options, &w, error));
    const bool keeps_light =
        w->light && w->flags & (WICK_WORLD_PUBLISHED | WICK_WORLD_NO_LIGHT_EVENTS);
    for (uint32_t i = 0; i < count; i++) {
        chunk *at = world_pin_chunk(w, (int32_t)(i % ROW_CHUNKS), (int32_t)(i / ROW_CHUNKS));
        if (!at || (keeps_light && !w->light->rehearse(w, at)))
            return fail_memory(error);
    }
    // Up to twice what a chunk of ordinary terrain needs.
    *state_bytes += sizeof *w + count * w->chunk_bytes / (keeps_light ? 1 : 3);
    return WICK_OK;
}

wick_status worlds_rehearse(wick_engine *engine, reader *in, size_t *state_bytes,
                            wick_error *error) {
    *state_bytes = 0;
    while (in->left > 0 && !in->failed)
        TRY(rehearse_world(engine, in, state_bytes, error));
    worlds_destroy_all(engine);
    return WICK_OK;
}
