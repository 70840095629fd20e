#include "commands/pack/packing.h"

#include <search.h>
#include <stdlib.h>

#include "anvil/layout.h"
#include "pack/convert/level_dat.h"
#include "pack/world_path.h"
#include "support/file.h"

// A folder of regions that lies in no world has a name that means nothing to the game.
static const char *standard_name(const anvil_dimension *dimension) {
    return world_path_is_dimension_name(dimension->name) ? dimension->name
           : dimension->sky == ANVIL_SKY_NO              ? ANVIL_NETHER
                                                         : ANVIL_OVERWORLD;
}

// For a dimension that was named by its own folder, or by that of its regions.
static bool locate_alone(packing *job, const anvil_dimension *dimension, char *location) {
    char namespaced[PATH_MAX];
    const bool is_namespaced =
        layout_place(dimension->world_folder, dimension->name, true, namespaced, NULL) &&
        strchr(dimension->name, ':') && path_is_same(namespaced, dimension->folder);
    if (!layout_place("", standard_name(dimension), is_namespaced, location, job->why))
        return false;
    const int length = (int)(strlen(location) - strlen(dimension->folder + dimension->place));
    return !job->is_part || path_format(job->root, job->why, "%.*s", length, location);
}

static bool describe(packing *job, size_t index) {
    const anvil_world *world = &job->space->world;
    const anvil_dimension *dimension = &world->dimensions[index];
    packed_dimension *packed = &job->dimensions[index];
    const char *place = dimension->folder + dimension->place;
    const bool is_bare = !*place;
    job->is_part = world->dimension_count == 1 && (is_bare || strcmp(place, "/region") == 0) &&
                   !path_is_same(world->path, dimension->world_folder);
    if (!(job->is_part || is_bare ? locate_alone(job, dimension, packed->location)
                                  : path_format(packed->location, job->why, "%s", place)))
        return false;
    const char *name = is_bare ? standard_name(dimension) : dimension->name;
    size_t copies = 0;
    for (size_t i = 0; i < index; i++)
        copies += strcmp(world->dimensions[i].name, name) == 0;
    return copies
               ? path_format(packed->name, job->why, "%s" MEMBER_COPY_MARK "%zu", name, copies + 1)
               : path_format(packed->name, job->why, "%s", name);
}

bool packing_open(packing *job, const store_ref *module, const char *out, uint32_t level) {
    const size_t count = job->space->world.dimension_count;
    job->module = *module;
    job->level_version = LEVEL_DAT_NO_VERSION;
    job->dimensions = calloc(count, sizeof *job->dimensions);
    if (!job->dimensions)
        return mc_fail(job->why, "out of memory");
    for (size_t i = 0; i < count; i++)
        if (!describe(job, i))
            return false;
    return spool_open(&job->out, out, level, job->why);
}

void packing_close(packing *job) {
    spool_close(&job->out);
    free(job->dimensions);
    tdestroy(job->packed_paths, free);
    omissions_free(&job->left_out);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(left, right);
}

bool packing_mark(packing *job, const char *world_path) {
    char *copy = strdup(world_path);
    char **found = copy ? (char **)tsearch(copy, &job->packed_paths, compare_paths) : NULL;
    if (!found || *found != copy)
        free(copy);
    return found || mc_fail(job->why, "out of memory");
}

bool packing_is_marked(const packing *job, const char *world_path) {
    return tfind(world_path, &job->packed_paths, compare_paths) != NULL;
}
