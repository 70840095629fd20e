#include "commands/saved/pack_source.h"

#include "anvil/compression.h"
#include "pack/regions.h"

bool pack_source_open(const pack_source *source, const char *folder, anvil_world *world,
                      problem *why) {
    wick_store_api api;
    unpacked_world unpacked;
    store_ref store = {.api = &api, .engine = source->wick->loader.engine};
    if (!session_bind(source->wick, WICK_STORE_API, &api, sizeof api, why) ||
        !pack_to_regions(&store, source->blocks, source->path, folder, ANVIL_LZ4, &unpacked, why))
        return false;
    if (unpacked.regions == 0)
        return problem_set(why, "%s: the pack has no chunks", source->path);
    if (!anvil_find_world(world, folder, source->dimension, why))
        return problem_prefix(why, "%s", source->path);
    anvil_dimension *only = world->dimensions;
    only->sky = unpacked.has_sky ? ANVIL_SKY_YES : ANVIL_SKY_NO;
    only->origin = source->path;
    only->sky_source = ANVIL_SKY_FROM_SETTINGS;
    only->declared_height = unpacked.height;
    return true;
}
