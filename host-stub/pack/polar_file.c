#include "pack/polar_file.h"

#include "pack/file.h"
#include "pack/region_writer.h"
#include "support/file.h"

bool polar_file_is(const char *path) {
    return file_has_format(path, ".polar", POLAR_MAGIC);
}

// Polar has no timestamps, so the chunks get none, and a file always packs to the same bytes.
static bool write_chunks(const polar_world *polar, region_writer *writer, polar_tally *tally,
                         mc_error *why) {
    mc_buffer nbt = {0};
    bool done = polar->chunk_count > 0 || mc_fail(why, "it has no chunks");
    for (size_t i = 0; done && i < polar->chunk_count; i++) {
        const polar_chunk *chunk = &polar->chunks[i];
        done = polar_chunk_to_nbt(polar, chunk, &nbt, tally, why) &&
               region_writer_put(
                   writer, &(outgoing_chunk){.x = chunk->x, .z = chunk->z, .nbt = mc_span_of(&nbt)},
                   why);
    }
    mc_buffer_free(&nbt);
    return done && region_writer_flush(writer, why);
}

static bool write_user_data(mc_span data, const char *world, new_files *made, mc_error *why) {
    char path[PATH_MAX];
    FILE *file = path_format(path, why, "%s/" POLAR_USER_DATA_FILE, world)
                     ? new_files_create(made, path, why)
                     : NULL;
    if (!file)
        return false;
    const bool written = fwrite(data.bytes, data.size, 1, file) == 1;
    return (fclose(file) == 0 && written) || path_fail(path, why);
}

bool polar_file_extract(const char *path, const char *world, polar_tally *tally, mc_error *why) {
    static const region_rules rules = {.compression = ANVIL_LZ4,
                                       .level_version = LEVEL_DAT_NO_VERSION};
    mc_buffer bytes = {0};
    polar_world polar = {0};
    new_files made = {0};
    region_writer writer = {.rules = &rules, .made = &made};
    *tally = (polar_tally){0};
    const bool done =
        path_format(writer.folder, why, "%s/region", world) &&
        file_read_all(path, POLAR_MAX_BYTES, &bytes, why) &&
        polar_open(&polar, (mc_span){bytes.bytes, bytes.size}, POLAR_MAX_BYTES, why) &&
        write_chunks(&polar, &writer, tally, why) &&
        (polar.user_data.size == 0 || write_user_data(polar.user_data, world, &made, why));
    region_writer_free(&writer);
    new_files_free(&made);
    polar_close(&polar);
    mc_buffer_free(&bytes);
    return done || mc_error_prefix(why, "%s", path);
}
