#include "commands/paste/chunk_files.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "support/folder.h"
#include "support/interruption.h"

// Sets `home` if the path's last part is `region`.
static bool is_in_home(const char *path, char home[PATH_MAX]) {
    char copy[PATH_MAX];
    if (!path_format(copy, NULL, "%s", path) || strcmp(basename(copy), "region") != 0)
        return false;
    return path_format(copy, NULL, "%s", path) && path_format(home, NULL, "%s", dirname(copy));
}

bool chunk_files_open(chunk_files *files, const anvil_dimension *dimension, mc_blocks *blocks,
                      mc_error *why) {
    *files = (chunk_files){.dimension = dimension};
    char real[PATH_MAX];
    const char *folder = dimension->folder;
    const bool is_bare = !is_in_home(folder, files->home) &&
                         !(realpath(folder, real) && is_in_home(real, files->home));
    files->reader = anvil_reader_create(blocks, dimension->declared_height, why);
    return files->reader && path_format(files->folders[FOLDER_TERRAIN], why, "%s", folder) &&
           (is_bare
                ? path_format(files->home, why, "%s", folder)
                : path_format(files->folders[FOLDER_ENTITIES], why, "%s/entities", files->home) &&
                      path_format(files->folders[FOLDER_POI], why, "%s/poi", files->home));
}

void chunk_files_forget(chunk_files *files, chunk_folder folder) {
    if (files->is_open[folder])
        region_close(&files->regions[folder]);
    files->is_open[folder] = false;
}

void chunk_files_close(chunk_files *files) {
    for (chunk_folder folder = 0; folder < CHUNK_FOLDERS; folder++)
        chunk_files_forget(files, folder);
    anvil_reader_destroy(files->reader);
    mc_buffer_free(&files->stored);
    anvil_inflater_free(&files->inflater);
}

// Sets `regions[folder]` to the region of a chunk. An absent one is MC_OK, with no chunks.
static mc_outcome seek_region(chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                              mc_error *why) {
    region_file *region = &files->regions[folder];
    if (!*files->folders[folder])
        return MC_ABSENT;
    if (files->is_open[folder] && region_holds(region->position, at))
        return MC_OK;
    chunk_files_forget(files, folder);
    const mc_outcome outcome = region_open(region, files->folders[folder], region_of(at), why);
    files->is_open[folder] = outcome == MC_OK || outcome == MC_ABSENT;
    if (!files->is_open[folder])
        region_close(region);
    return files->is_open[folder] ? MC_OK : outcome;
}

static bool name_chunk(const chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                       mc_error *why) {
    return mc_error_prefix(why, "%s: chunk %d, %d", files->regions[folder].path, at.x, at.z);
}

mc_outcome chunk_files_stream(chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                              stored_chunk *stored, mc_error *why) {
    *stored = (stored_chunk){0};
    mc_outcome outcome = seek_region(files, folder, at, why);
    if (outcome != MC_OK)
        return outcome;
    outcome = region_read(&files->regions[folder], at.x, at.z, &files->stored, stored, why);
    if (outcome == MC_DAMAGED || outcome == MC_FAILED)
        name_chunk(files, folder, at, why);
    return outcome;
}

bool chunk_files_nbt(chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                     stored_chunk *stored, mc_span *nbt, mc_nbt_value *root, mc_error *why) {
    *nbt = (mc_span){0};
    *root = (mc_nbt_value){0};
    const mc_outcome outcome = chunk_files_stream(files, folder, at, stored, why);
    if (outcome != MC_OK)
        return outcome == MC_ABSENT;
    return (anvil_inflate(&files->inflater, stored->compression, stored->bytes,
                          ANVIL_MAX_CHUNK_BYTES, nbt, why) == MC_OK &&
            mc_nbt_parse(*nbt, root, why)) ||
           name_chunk(files, folder, at, why);
}

bool chunk_files_visit(chunk_files *files, const chunk_set *chunks, chunk_visitor *visit,
                       void *context, mc_error *why) {
    refusals unfit = {0};
    bool done = true;
    for (size_t i = 0; done && i < chunk_set_count(chunks); i++) {
        const wick_chunk_pos at = chunk_set_at(chunks, i);
        mc_chunk *chunk = NULL;
        mc_outcome outcome = seek_region(files, FOLDER_TERRAIN, at, why);
        if (outcome == MC_OK)
            outcome = anvil_read_chunk(files->reader, &files->regions[FOLDER_TERRAIN], at.x, at.z,
                                       MC_KEEP_LIGHT | MC_KEEP_NBT, &chunk, why);
        if (outcome == MC_ABSENT || outcome == MC_UNFINISHED)
            refusals_add(&unfit, "chunk %d, %d %s", at.x, at.z,
                         outcome == MC_ABSENT ? "does not exist" : "is unfinished");
        else if (outcome == MC_OUTDATED)
            done = name_chunk(files, FOLDER_TERRAIN, at, why);
        else
            done = outcome == MC_OK && visit(context, i, chunk, why) && interruption_check(why);
        free(chunk);
    }
    done = done && refusals_check(&unfit, "the game has not generated all of that place", "", why);
    mc_arena_free(&unfit.arena);
    return done;
}

bool chunk_files_make_folder(const chunk_files *files, const char *path, mc_error *why) {
    struct stat model;
    if (path_is_folder(path))
        return true;
    if (stat(files->folders[FOLDER_TERRAIN], &model) != 0)
        return path_fail(files->folders[FOLDER_TERRAIN], why);
    if (!folder_make(path, model.st_mode & ACCESSPERMS, why))
        return false;
    // Only root can give it away, and only what root made needs that.
    return geteuid() != 0 || chown(path, model.st_uid, model.st_gid) == 0 || path_fail(path, why);
}
