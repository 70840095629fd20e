#include "commands/saved/pack_source.h"

#include "pack/extract.h"
#include "support/file.h"

// A store knows its sky and height, which the files alone may not tell.
static void describe(anvil_dimension *found, const extracted_world *unpacked) {
    size_t count;
    const extracted_dimension *written = extracted_dimensions(unpacked, &count);
    for (size_t i = 0; i < count; i++) {
        if (!path_is_same(written[i].folder, found->folder))
            continue;
        found->sky = written[i].has_sky ? ANVIL_SKY_YES : ANVIL_SKY_NO;
        found->sky_source = ANVIL_SKY_FROM_SETTINGS;
        found->declared_height = written[i].height;
    }
}

bool pack_source_open(const pack_source *source, const char *folder, anvil_world *world,
                      mc_error *why) {
    char path[PATH_MAX];
    extracted_world unpacked = {0};
    const store_ref module = store_ref_of(source->wick, 0);
    const extract_options options = {.path = source->path,
                                     .world = path,
                                     .dimension = source->is_whole ? NULL : source->dimension,
                                     .is_scratch = true,
                                     .only_terrain = !source->is_whole,
                                     .writes_siblings = true,
                                     .allows_newer = true};
    const bool done =
        path_format(path, why, "%s/world", folder) &&
        extract_world(&module, source->blocks, &options, &unpacked, why) &&
        (unpacked.regions > 0 || mc_fail(why, "%s: the pack has no chunks", source->path)) &&
        (anvil_find_world(world, path, source->dimension, why) ||
         mc_error_prefix(why, "%s", source->path));
    for (size_t i = 0; done && i < world->dimension_count; i++) {
        world->dimensions[i].origin = source->path;
        describe(&world->dimensions[i], &unpacked);
    }
    extracted_world_free(&unpacked);
    return done;
}
