#include "commands/relight/copy_tree.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/progress.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/interruption.h"
#include "support/replacement.h"

// One of the two passes over the source.
typedef struct tree_walk {
    const copy_tree *tree;
    bool fills; // or else it makes the folders
    uint64_t file_count;
    progress meter;
} tree_walk;

typedef struct folder_walk {
    tree_walk *walk;
    const struct folder_walk *parent;
    const char *from, *to;
} folder_walk;

static bool add_root(copy_tree *tree, const char *out, const char *suffix, mc_error *why) {
    struct copy_root *root = &tree->roots[tree->root_count++];
    return path_format(root->from, why, "%s%s", tree->world->path, suffix) &&
           path_format(root->to, why, "%s%s", out, suffix);
}

bool copy_tree_init(copy_tree *tree, const anvil_world *world, const char *out, mc_error *why) {
    char real[PATH_MAX];
    tree->world = world;
    tree->root_count = 0;
    if (!folder_resolve(out, real, why) || !add_root(tree, real, "", why))
        return mc_error_prefix(why, "--out");
    for (const anvil_sibling *each = anvil_siblings; each < anvil_siblings + ANVIL_SIBLINGS; each++)
        if (layout_has_sibling(world->path, each) && !add_root(tree, real, each->suffix, why))
            return false;
    return true;
}

bool copy_tree_folder_of(const copy_tree *tree, const anvil_dimension *dimension,
                         char folder[PATH_MAX], mc_error *why) {
    return path_format(folder, why, "%s%s", tree->roots[0].to,
                       dimension->folder + dimension->place);
}

bool copy_make_folder(const char *from, const char *to, mc_error *why) {
    struct stat facts;
    return stat(from, &facts) == 0 ? folder_make(to, (facts.st_mode & ACCESSPERMS) | S_IRWXU, why)
                                   : path_fail(from, why);
}

bool copy_check_earlier(const char *from, const char *to, bool *exists, mc_error *why) {
    struct stat source, copy;
    *exists = lstat(to, &copy) == 0;
    if (!*exists)
        return errno == ENOENT || path_fail(to, why);
    if (stat(from, &source) != 0)
        return path_fail(from, why);
    struct timespec changed = source.st_ctim, written = copy.st_ctim;
    return (changed.tv_sec != written.tv_sec ? changed.tv_sec < written.tv_sec
                                             : changed.tv_nsec <= written.tv_nsec) ||
           mc_fail(why, "%s has changed since %s was made from it; start again in a new folder",
                   from, to);
}

static bool write_copy(const char *from, const struct stat *facts, const char *to, mc_error *why) {
    uint64_t size;
    int source = file_open(from, &size, why);
    if (source < 0)
        return mc_error_prefix(why, "%s", from);
    replacement file;
    bool done = replacement_begin(&file, to, from, METADATA_OF_COPY, why) &&
                replacement_copy(&file, source, 0, size, why) && replacement_sync(&file, size, why);
    // The time is a courtesy that some file systems refuse.
    if (done)
        futimens(file.descriptor, (struct timespec[]){facts->st_atim, facts->st_mtim});
    done = done && replacement_publish(&file, why);
    replacement_end(&file);
    close(source);
    return done;
}

static bool visit_file(tree_walk *walk, const char *from, const struct stat *facts, const char *to,
                       mc_error *why) {
    walk->file_count++;
    if (!walk->fills)
        return true;
    bool exists;
    progress_advance(&walk->meter, 1);
    return copy_check_earlier(from, to, &exists, why) &&
           (exists || write_copy(from, facts, to, why));
}

// Both paths are absolute. The link is relative, so that the copy can be moved.
static bool make_link(const char *path, const char *target, mc_error *why) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == target[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    char climb[PATH_MAX] = "", text[PATH_MAX];
    size_t length = 0;
    for (const char *at = path + shared; (at = strchr(at, '/')) && length + 4 < PATH_MAX; at++)
        length += (size_t)snprintf(climb + length, PATH_MAX - length, "../");
    return path_format(text, why, "%s%s", climb, target + shared) &&
           (symlink(text, path) == 0 || errno == EEXIST || path_fail(path, why));
}

// Leaves `twin` empty unless the folder holds a dimension whose copy goes elsewhere.
static bool find_twin(const copy_tree *tree, const folder_walk *folder, char twin[PATH_MAX],
                      mc_error *why) {
    for (size_t i = 0; i < tree->world->dimension_count; i++) {
        const anvil_dimension *dimension = &tree->world->dimensions[i];
        if (path_is_same(dimension->folder, folder->from) &&
            strcmp(dimension->folder, folder->from) != 0)
            return copy_tree_folder_of(tree, dimension, twin, why);
    }
    *twin = '\0';
    return true;
}

static bool check_no_circle(const folder_walk *folder, mc_error *why) {
    const copy_tree *tree = folder->walk->tree;
    for (const folder_walk *above = folder->parent; above; above = above->parent)
        if (path_is_same(folder->from, above->from))
            return mc_fail(why, "%s: a link leads in a circle, so it cannot be copied",
                           folder->from);
    for (size_t i = 0; i < tree->root_count; i++)
        if (path_is_same(folder->from, tree->roots[i].to))
            return mc_fail(why, "--out: the world reaches the copy through a link, as %s",
                           folder->from);
    return true;
}

static bool visit_folder(folder_walk *folder, mc_error *why);

static bool visit_entry(void *context, const char *parent, const char *name, mc_error *why) {
    const folder_walk *folder = context;
    char from[PATH_MAX], to[PATH_MAX];
    struct stat facts;
    if (replacement_is_draft(name) ||
        !strncmp(name, COPY_MARKER_PREFIX, strlen(COPY_MARKER_PREFIX)))
        return true;
    if (!interruption_check(why) || !path_format(from, why, "%s/%s", parent, name) ||
        !path_format(to, why, "%s/%s", folder->to, name))
        return false;
    bool found = stat(from, &facts) == 0;
    if (!found && errno != ENOENT)
        return path_fail(from, why);
    if (found && S_ISDIR(facts.st_mode))
        return visit_folder(&(folder_walk){folder->walk, folder, from, to}, why);
    if (found && S_ISREG(facts.st_mode))
        return visit_file(folder->walk, from, &facts, to, why);
    if (folder->walk->fills)
        cli_warn("%s: %s, so it is not copied", from,
                 found ? "neither a file nor a folder" : "a link that leads nowhere");
    return true;
}

static bool visit_folder(folder_walk *folder, mc_error *why) {
    char twin[PATH_MAX];
    if (!find_twin(folder->walk->tree, folder, twin, why))
        return false;
    if (*twin)
        return make_link(folder->to, twin, why);
    return check_no_circle(folder, why) && copy_make_folder(folder->from, folder->to, why) &&
           folder_each(folder->from, visit_entry, folder, why) &&
           (!folder->walk->fills ||
            (replacement_sweep(folder->to, why) && folder_sync(folder->to, why)));
}

static bool walk_roots(tree_walk *walk, mc_error *why) {
    bool done = true;
    for (size_t i = 0; done && i < walk->tree->root_count; i++) {
        const struct copy_root *root = &walk->tree->roots[i];
        done = visit_folder(&(folder_walk){walk, NULL, root->from, root->to}, why);
    }
    progress_erase();
    return done;
}

bool copy_tree_make_folders(const copy_tree *tree, uint64_t *file_count, mc_error *why) {
    tree_walk walk = {.tree = tree};
    bool done = walk_roots(&walk, why);
    *file_count = walk.file_count;
    return done;
}

bool copy_tree_fill(const copy_tree *tree, uint64_t file_count, mc_error *why) {
    tree_walk walk = {tree, .fills = true, .meter = progress_start("Copying", "files", file_count)};
    return walk_roots(&walk, why);
}
