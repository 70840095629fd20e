#include "commands/relight/copy.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include <xxhash.h>

#include "support/file.h"
#include "support/folder.h"

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH64(text, strlen(text), hash);
}

// Only a run that would write the same files may carry a copy on.
static uint64_t fingerprint(const char *source, const world_options *options, uint32_t shards) {
    chunk_area area = options->selection.area;
    const int64_t numbers[] = {shards,          area.min_x,       area.min_z,
                               area.max_x,      area.max_z,       options->sky,
                               options->no_sky, options->unknown, options->unpopulated};
    uint64_t hash = hash_text(XXH64(numbers, sizeof numbers, 0), source);
    for (size_t i = 0; i < options->block_files.count; i++)
        hash = hash_text(hash, options->block_files.items[i]);
    return hash_text(hash, options->dimension ? options->dimension : "");
}

static bool lies_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0' || length == 1);
}

static bool check_apart(const copy_tree *tree, const char *source, mc_error *why) {
    char real[PATH_MAX], target[PATH_MAX];
    if (!realpath(source, real))
        return path_fail(source, why);
    for (size_t i = 0; i < tree->root_count; i++) {
        if (!folder_resolve(tree->roots[i].to, target, why))
            return false;
        if (lies_within(target, real))
            return mc_fail(why,
                           "--out: %s lies within the world %s; name a folder outside it, "
                           "or leave --out out to work in place",
                           target, real);
    }
    return true;
}

static bool refuse_entry(void *context, const char *folder, const char *name, mc_error *why) {
    (void)context;
    if (strcmp(name, "lost+found") == 0)
        return true;
    return mc_fail(why,
                   "--out: %s is not empty, nor an unfinished copy of this world with "
                   "these options; name a new folder",
                   folder);
}

// The marker is looked for last, since another shard makes it before anything else.
static bool check_unused(const world_copy *copy, const char *folder, mc_error *why) {
    if (access(folder, F_OK) == 0 && !path_is_folder(folder))
        return mc_fail(why, "--out: %s is not a folder", folder);
    return folder_each(folder, refuse_entry, NULL, why) || path_is_folder(copy->marker);
}

bool world_copy_plan(world_copy *copy, const workspace *space, const char *out, mc_error *why) {
    const anvil_selection *selection = &space->options->selection;
    const anvil_world *world = &space->world;
    const copy_tree *tree = &copy->tree;
    copy->shard = selection->shard;
    copy->shard_count = selection->shard_count ? selection->shard_count : 1;
    char source[PATH_MAX];
    if (!realpath(world->path, source))
        return path_fail(world->path, why);
    if (!copy_tree_init(&copy->tree, world, out, why) ||
        !path_format(copy->marker, why, "%s/" COPY_MARKER_PREFIX "%016" PRIx64, tree->roots[0].to,
                     fingerprint(source, space->options, copy->shard_count)))
        return false;
    for (size_t i = 0; i < tree->root_count; i++)
        if (!check_apart(tree, tree->roots[i].from, why))
            return false;
    for (size_t i = 0; i < world->dimension_count; i++)
        if (!check_apart(tree, world->dimensions[i].folder, why))
            return false;
    for (size_t i = 0; i < tree->root_count; i++)
        if (!check_unused(copy, tree->roots[i].to, why))
            return false;
    return true;
}

bool world_copy_begin(world_copy *copy, mc_error *why) {
    return copy_make_folder(copy->tree.roots[0].from, copy->tree.roots[0].to, why) &&
           folder_make(copy->marker, ACCESSPERMS, why) &&
           copy_tree_make_folders(&copy->tree, &copy->file_count, why);
}

bool world_copy_place_region(const world_copy *copy, const anvil_dimension *dimension,
                             const region_file *region, char folder[PATH_MAX], bool *is_there,
                             mc_error *why) {
    char path[PATH_MAX];
    return copy_tree_folder_of(&copy->tree, dimension, folder, why) &&
           region_path(path, folder, region->position, why) &&
           copy_check_earlier(region->path, path, is_there, why);
}

static bool shard_path(const world_copy *copy, uint32_t shard, char path[PATH_MAX], mc_error *why) {
    return path_format(path, why, "%s/shard-%" PRIu32 "-done", copy->marker, shard);
}

static bool record_shard(const world_copy *copy, mc_error *why) {
    char path[PATH_MAX];
    return shard_path(copy, copy->shard, path, why) && folder_make(path, ACCESSPERMS, why);
}

static bool all_shards_are_done(const world_copy *copy) {
    char path[PATH_MAX];
    for (uint32_t shard = 0; shard < copy->shard_count; shard++)
        if (!shard_path(copy, shard, path, NULL) || !path_is_folder(path))
            return false;
    return true;
}

// Two shards that end together both finish the copy, so the other may have been quicker.
static bool remove_folder(const char *path, mc_error *why) {
    return rmdir(path) == 0 || errno == ENOENT || path_fail(path, why);
}

static bool remove_marker(const world_copy *copy, mc_error *why) {
    char path[PATH_MAX];
    for (uint32_t shard = 0; shard < copy->shard_count; shard++)
        if (!shard_path(copy, shard, path, why) || !remove_folder(path, why))
            return false;
    return remove_folder(copy->marker, why) && folder_sync_parent(copy->marker, why);
}

bool world_copy_finish(const world_copy *copy, bool *complete, mc_error *why) {
    if (!record_shard(copy, why))
        return false;
    *complete = all_shards_are_done(copy);
    return !*complete ||
           (copy_tree_fill(&copy->tree, copy->file_count, why) && remove_marker(copy, why));
}
