#include "anvil/world.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "anvil/archive.h"
#include "anvil/other_formats.h"
#include "support/file.h"
#include "support/folder.h"

typedef struct world_search {
    mc_buffer dimensions; // of anvil_dimension
    mc_buffer regions;    // of region_pos, in the folder that is being listed
    bool saw_mcregion;
    unsigned depth; // below dimensions/
    size_t root_length;
    mc_error *why;
} world_search;

typedef bool entry_visitor(world_search *search, const char *folder, const char *name);

typedef struct listing {
    world_search *search;
    entry_visitor *visit;
} listing;

static bool visit_unless_hidden(void *context, const char *folder, const char *name,
                                mc_error *why) {
    (void)why;
    const listing *each = context;
    return name[0] == '.' || each->visit(each->search, folder, name);
}

static bool each_entry(world_search *search, const char *folder, entry_visitor *visit) {
    return folder_each(folder, visit_unless_hidden, &(listing){search, visit}, search->why);
}

static bool note_region(world_search *search, const char *folder, const char *name) {
    if (!refuse_other_region(folder, name, search->why))
        return false;
    search->saw_mcregion |= strcmp(path_extension(name), ".mcr") == 0;
    region_pos position;
    return !region_parse_name(name, &position) ||
           mc_put_bytes(&search->regions, &position, sizeof position) ||
           mc_fail(search->why, "out of memory");
}

static size_t count_found(const world_search *search) {
    return search->dimensions.size / sizeof(anvil_dimension);
}

// Servers link a Nether into two places, and it must not be worked on twice.
static bool is_found(const world_search *search, const char *folder) {
    const anvil_dimension *found = (const anvil_dimension *)search->dimensions.bytes;
    for (size_t i = 0; i < count_found(search); i++)
        if (path_is_same(folder, found[i].folder))
            return true;
    return false;
}

// Adds the folder at `parent` plus `suffix` if it holds regions.
static bool try_folder(world_search *search, const char *parent, const char *suffix) {
    anvil_dimension dimension = {.place = search->root_length};
    search->regions.size = 0;
    if (!path_format(dimension.folder, search->why, "%s%s", parent, suffix) ||
        !each_entry(search, dimension.folder, note_region))
        return false;
    if (search->regions.size == 0 || is_found(search, dimension.folder))
        return true;
    dimension.regions = (region_pos *)search->regions.bytes;
    dimension.region_count = search->regions.size / sizeof(region_pos);
    qsort(dimension.regions, dimension.region_count, sizeof(region_pos), region_pos_compare);
    layout_identify(&dimension);
    if (!mc_put_bytes(&search->dimensions, &dimension, sizeof dimension))
        return mc_fail(search->why, "out of memory");
    search->regions = (mc_buffer){0};
    return true;
}

static bool try_numbered(world_search *search, const char *folder, const char *name) {
    char path[PATH_MAX];
    return !layout_is_numbered_dimension(name) ||
           (path_format(path, search->why, "%s/%s", folder, name) &&
            try_folder(search, path, "/region"));
}

// Looks below dimensions/. The first level is a namespace, and a name takes one level or more.
static bool try_namespaced(world_search *search, const char *folder, const char *name) {
    char path[PATH_MAX];
    if (!path_format(path, search->why, "%s/%s", folder, name))
        return false;
    if (search->depth >= 2 && strcmp(name, "region") == 0)
        return try_folder(search, path, "");
    // A link may be a dimension. To look deeper into one could lead in a circle.
    struct stat facts;
    if (search->depth >= 1 && lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode))
        return try_folder(search, path, "/region");
    search->depth++;
    bool done = each_entry(search, path, try_namespaced);
    search->depth--;
    return done;
}

static bool try_siblings(world_search *search, const char *path) {
    char sibling[PATH_MAX];
    for (size_t i = 0; i < ANVIL_SIBLINGS; i++)
        if (!path_format(sibling, search->why, "%s%s/%s", path, anvil_siblings[i].suffix,
                         anvil_siblings[i].dimension) ||
            !try_folder(search, sibling, "/region"))
            return false;
    return true;
}

static bool search_world(world_search *search, const char *path) {
    char namespaces[PATH_MAX];
    search->root_length = strlen(path);
    return try_folder(search, path, "/region") && each_entry(search, path, try_numbered) &&
           path_format(namespaces, search->why, "%s/dimensions", path) &&
           each_entry(search, namespaces, try_namespaced) && try_siblings(search, path) &&
           (search->dimensions.size > 0 || try_folder(search, path, ""));
}

static bool refuse_inner_world(world_search *search, const char *folder, const char *name) {
    char level[PATH_MAX];
    return !path_format(level, NULL, "%s/%s/level.dat", folder, name) || access(level, F_OK) != 0 ||
           mc_fail(search->why, "%s: found no region files; name a world in it, such as %s/%s",
                   folder, folder, name);
}

static bool explain_no_regions(world_search *search, const char *path) {
    if (search->saw_mcregion)
        return mc_fail(search->why,
                       "%s: saved by Minecraft 1.1 or older (.mcr files), and Wick reads 1.14 "
                       "and later",
                       path);
    return each_entry(search, path, refuse_inner_world) && refuse_other_world(path, search->why) &&
           mc_fail(search->why,
                   "%s: found no region files (r.X.Z.mca) in it, nor in region, DIM-1, DIM1 or "
                   "dimensions",
                   path);
}

static int rank_of(const anvil_dimension *dimension) {
    static const char *const vanilla[] = {ANVIL_OVERWORLD, ANVIL_NETHER, ANVIL_END};
    int rank = 0;
    while (rank < 3 && strcmp(dimension->name, vanilla[rank]) != 0)
        rank++;
    return rank;
}

static int compare_dimensions(const void *left, const void *right) {
    const anvil_dimension *a = left, *b = right;
    int order = rank_of(a) - rank_of(b);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->folder, b->folder);
}

static bool keep_only(anvil_world *world, const char *path, const char *wanted, mc_error *why) {
    mc_error others = {0};
    size_t kept = 0;
    for (size_t i = 0; i < world->dimension_count; i++) {
        anvil_dimension *dimension = &world->dimensions[i];
        if (anvil_name_matches(dimension->name, strlen(dimension->name), wanted)) {
            memmove(&world->dimensions[kept++], dimension, sizeof *dimension);
            continue;
        }
        mc_error before = others;
        mc_fail(&others, "%s%s%s", before.message, i ? ", " : "", dimension->name);
        free(dimension->regions);
    }
    world->dimension_count = kept;
    return kept > 0 ||
           mc_fail(why, "%s: has no dimension '%s', only %s", path, wanted, others.message);
}

static bool check_folder(const char *path, mc_error *why) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return path_fail(path, why);
    return S_ISDIR(facts.st_mode) ||
           (refuse_other_world(path, why) &&
            mc_fail(why, "%s: not a folder; name a world or its region folder", path));
}

static bool find_in_folder(anvil_world *world, const char *path, const char *only, mc_error *why) {
    char *root = world->path;
    world_search search = {.why = why};
    bool found = folder_normalise(path, root, why) && check_folder(root, why) &&
                 search_world(&search, root) &&
                 (search.dimensions.size > 0 || explain_no_regions(&search, root));
    mc_buffer_free(&search.regions);
    world->dimensions = (anvil_dimension *)search.dimensions.bytes;
    world->dimension_count = count_found(&search);
    found = found && world->dimensions;
    if (found)
        qsort(world->dimensions, world->dimension_count, sizeof *world->dimensions,
              compare_dimensions);
    if (!found || (only && !keep_only(world, root, only, why)))
        return false;
    for (size_t i = 0; i < world->dimension_count; i++)
        anvil_read_settings(&world->dimensions[i]);
    return true;
}

static bool find_in_archive(anvil_world *world, const char *path, const char *archive,
                            const char *only, mc_error *why) {
    // A folder of its own, as a world at the top of the archive has siblings beside that.
    char top[PATH_MAX], place[PATH_MAX], folder[PATH_MAX];
    const char *rest = path + strlen(archive);
    int length = (int)strlen(rest);
    while (length > 0 && rest[length - 1] == '/')
        length--;
    if (!scratch_folder_create(&world->extracted, why) ||
        !path_format(top, why, "%s/world", world->extracted.path) ||
        !path_format(place, why, "%.*s", length, rest) ||
        !archive_extract_world(archive, place, top, why) ||
        !path_format(folder, why, "%s%s", top, place))
        return false;
    if (!find_in_folder(world, folder, only, why))
        return mc_error_replace(why, top, archive);
    for (size_t i = 0; i < world->dimension_count; i++) {
        world->dimensions[i].origin = path;
        mc_error_replace(&world->dimensions[i].settings_fault, top, archive);
    }
    return true;
}

bool anvil_find_world(anvil_world *world, const char *path, const char *only, mc_error *why) {
    *world = (anvil_world){0};
    char archive[PATH_MAX];
    if (archive_find(path, archive) ? find_in_archive(world, path, archive, only, why)
                                    : find_in_folder(world, path, only, why))
        return true;
    anvil_world_free(world);
    return false;
}

void anvil_world_keep_first(anvil_world *world) {
    while (world->dimension_count > 1)
        free(world->dimensions[--world->dimension_count].regions);
}

void anvil_world_free(anvil_world *world) {
    for (size_t i = 0; i < world->dimension_count; i++)
        free(world->dimensions[i].regions);
    free(world->dimensions);
    scratch_folder_remove(&world->extracted);
    *world = (anvil_world){0};
}
