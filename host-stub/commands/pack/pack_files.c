#include "commands/pack/pack_files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "anvil/compression.h"
#include "pack/convert/level_dat.h"
#include "pack/world_path.h"
#include "support/file.h"
#include "support/folder.h"

#define SETTINGS_FOLDER "/data/minecraft"
// A settings file that would take a store's data past this is packed only as a file.
#define STORED_SETTINGS_BYTES (WICK_MAX_DATA_BYTES / 4)

// A file or folder, on the disk and in the pack.
typedef struct walk_node {
    const struct walk_node *parent;
    char source[PATH_MAX], path[PATH_MAX];
    struct stat facts;
    bool has_unselected; // a folder with chunks that stay out
} walk_node;

static bool matches_any(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, FNM_PATHNAME) != 0)
        patterns++;
    return *patterns != NULL;
}

// At any depth, as a world may hold copies of itself, and under the names that people give to
// backups, such as "stats - Copy". A data pack has `advancements` of its own.
static bool is_private(const walk_node *node) {
    static const char *const anywhere[] = {"playerdata*", "usercache.json", "usernamecache.json",
                                           "ops.json",    "whitelist.json", "banned-*.json",
                                           NULL};
    static const char *const beside_level_dat[] = {"players", "stats", "advancements", NULL};
    static const char *const their_copies[] = {"players[!a-z]*", "stats[!a-z]*",
                                               "advancements[!a-z]*", NULL};
    const char *name = basename(node->path);
    const int parent = world_path_parent_length(node->path);
    char level[PATH_MAX];
    struct stat facts;
    if (strstr(node->path, "/datapacks/"))
        return false;
    return matches_any(name, anywhere) ||
           ((matches_any(name, beside_level_dat) ||
             (S_ISDIR(node->facts.st_mode) && matches_any(name, their_copies))) &&
            (parent == world_path_suffix_length(node->path) ||
             (path_format(level, NULL, "%s/" LEVEL_DAT, node->parent->source) &&
              stat(level, &facts) == 0)));
}

// The game keeps the last one as level.dat_old, a crash may leave level123.dat, and people make
// copies such as "level (1).dat".
static bool is_level_dat(const char *path) {
    return matches_any(basename(path),
                       (const char *const[]){"level.dat*", "level[!a-z]*.dat*", NULL});
}

static bool holds_chunks(const char *path) {
    return matches_any(basename(path), (const char *const[]){"r.*.mca", "c.*.mcc", NULL});
}

// Any other link could put a file from anywhere on the machine into a pack that is then shared.
static bool may_follow(const packing *job, const char *path) {
    const char *inner = path + world_path_suffix_length(path);
    bool may = world_path_is_settings(inner) ||
               matches_any(inner, (const char *const[]){"/datapacks", "/datapacks/*", NULL});
    for (size_t i = 0; i < job->space->world.dimension_count; i++) {
        const char *location = job->dimensions[i].location;
        const int parent = world_path_parent_length(location);
        may |= world_path_within(location, path) != NULL;
        for (size_t folder = 0; folder < CHUNK_FOLDERS; folder++)
            may |= strncmp(path, location, (size_t)parent + 1) == 0 &&
                   strcmp(path + parent + 1, chunk_folder_names[folder]) == 0;
    }
    return may;
}

static bool leave_out(packing *job, const char *path, const char *reason) {
    return omissions_add(&job->left_out, path, reason, job->why);
}

static bool read_file(packing *job, const char *source, mc_buffer *contents) {
    return file_read_all(source, ANVIL_MAX_CHUNK_BYTES, contents, job->why) ||
           mc_error_prefix(job->why, "%s", source);
}

static void count_file(packing *job, const walk_node *node) {
    job->counts.files++;
    job->has_level_dat |= strcmp(node->path, "/" LEVEL_DAT) == 0;
}

static bool put_without_player(packing *job, const walk_node *node) {
    mc_buffer contents = {0};
    level_dat_player player;
    char what[PATH_MAX];
    bool done = read_file(job, node->source, &contents) &&
                level_dat_remove_player(&contents, &player, job->why);
    if (done && player == LEVEL_DAT_DAMAGED) {
        done = leave_out(job, node->path,
                         "it is damaged, so its player cannot be taken out; --players packs it");
    } else if (done) {
        count_file(job, node);
        done =
            spool_add(&job->out, MEMBER_FILE, node->path, (mc_span){0}, job->why) &&
            spool_compress(&job->out, (mc_span){contents.bytes, contents.size}, true, job->why) &&
            (player == LEVEL_DAT_NO_PLAYER ||
             (path_format(what, job->why, "the player in %s", node->path + (*node->path == '/')) &&
              leave_out(job, what, PRIVATE_REASON)));
    }
    mc_buffer_free(&contents);
    return done;
}

static bool put_file(packing *job, const walk_node *node) {
    if (path_is_same(node->source, job->out.path))
        return leave_out(job, node->path, "it is the pack that this one replaces");
    if (is_level_dat(node->path) && !job->with_players)
        return put_without_player(job, node);
    count_file(job, node);
    return spool_add_file(&job->out, node->path, node->source, job->why);
}

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

typedef bool node_visitor(packing *job, walk_node *folder, walk_node *node, void *context);

// In the order of their names, so that a world always packs to the same bytes. Returns the count of
// entries, or -1.
static int each_node(packing *job, walk_node *folder, node_visitor *visit, void *context) {
    struct dirent **entries;
    const int count = scandir(folder->source, &entries, is_entry, compare_entries);
    if (count < 0) {
        path_fail(folder->source, job->why);
        return -1;
    }
    walk_node *node = malloc(sizeof *node); // folders may nest deeply
    bool done = node || mc_fail(job->why, "out of memory");
    for (int i = 0; i < count; i++) {
        if (node && done) {
            *node = (walk_node){.parent = folder};
            done =
                path_format(node->source, job->why, "%s/%s", folder->source, entries[i]->d_name) &&
                path_format(node->path, job->why, "%s/%s", folder->path, entries[i]->d_name) &&
                visit(job, folder, node, context);
        }
        free(entries[i]);
    }
    free((void *)entries);
    free(node);
    return done ? count : -1;
}

static node_visitor put_node;

static bool put_folder(packing *job, walk_node *folder) {
    for (const walk_node *above = folder->parent; above; above = above->parent)
        if (file_is_same(&above->facts, &folder->facts))
            return leave_out(job, folder->path, "it is a link to a folder that holds it");
    const int count = each_node(job, folder, put_node, NULL);
    return count >= 0 &&
           (count > 0 || !folder->parent ||
            spool_add(&job->out, MEMBER_FOLDER, folder->path, (mc_span){0}, job->why)) &&
           (!folder->has_unselected || leave_out(job, *folder->path ? folder->path : "region",
                                                 "its chunks outside the selection"));
}

// The regions of a bare folder are packed under `region`, and its other files at the world's top.
static bool is_packed(const packing *job, const walk_node *node) {
    const anvil_dimension *first = job->space->world.dimensions;
    char path[PATH_MAX];
    if (first->folder[first->place] || job->is_part)
        return packing_is_marked(job, node->path);
    return path_format(path, NULL, "%s%s", job->dimensions->location, node->path) &&
           packing_is_marked(job, path);
}

static bool put_node(packing *job, walk_node *folder, walk_node *node, void *context) {
    (void)context;
    const world_options *options = job->space->options;
    if (is_packed(job, node))
        return true;
    if (holds_chunks(node->path) && (options->dimension || world_options_select_chunks(options))) {
        folder->has_unselected |= stat(node->source, &node->facts) != 0 || node->facts.st_size > 0;
        return true;
    }
    if (lstat(node->source, &node->facts) != 0)
        return path_fail(node->source, job->why);
    if (!job->with_players && is_private(node) &&
        !(S_ISDIR(node->facts.st_mode) && folder_require_empty(node->source, NULL)))
        return leave_out(job, node->path, PRIVATE_REASON);
    if (S_ISLNK(node->facts.st_mode) && !may_follow(job, node->path))
        return leave_out(job, node->path, "it is a link; copy what it leads to into the world");
    if (S_ISLNK(node->facts.st_mode) && stat(node->source, &node->facts) != 0)
        return leave_out(job, node->path, "it is a link that leads nowhere");
    return S_ISDIR(node->facts.st_mode) ? put_folder(job, node)
           : S_ISREG(node->facts.st_mode)
               ? put_file(job, node)
               : leave_out(job, node->path, "it is neither a file nor a folder");
}

// Packs the world's folder, or the sibling with this suffix, at the world path `path`.
static bool put_tree(packing *job, const char *suffix, const char *path) {
    walk_node top = {0};
    return path_format(top.source, job->why, "%s%s", job->space->world.path, suffix) &&
           path_format(top.path, job->why, "%s", path) &&
           (stat(top.source, &top.facts) != 0 || !S_ISDIR(top.facts.st_mode) ||
            put_folder(job, &top));
}

// Visits level.dat and the files in data/minecraft, if there is a level.dat.
static bool each_setting(packing *job, node_visitor *visit, void *context) {
    const anvil_world *world = &job->space->world;
    const char *root = job->is_part ? world->dimensions->world_folder : world->path;
    walk_node folder = {.path = SETTINGS_FOLDER}, level = {.path = "/" LEVEL_DAT};
    if (!path_format(level.source, job->why, "%s/" LEVEL_DAT, root) ||
        !path_format(folder.source, job->why, "%s" SETTINGS_FOLDER, root))
        return false;
    return stat(level.source, &level.facts) != 0 ||
           (visit(job, NULL, &level, context) &&
            (!path_is_folder(folder.source) || each_node(job, &folder, visit, context) >= 0));
}

static bool is_settings_file(walk_node *node) {
    return world_path_is_settings(node->path) && stat(node->source, &node->facts) == 0 &&
           S_ISREG(node->facts.st_mode);
}

static bool put_setting(packing *job, walk_node *folder, walk_node *node, void *context) {
    (void)folder, (void)context;
    return !is_settings_file(node) || put_file(job, node);
}

bool pack_files(packing *job) {
    const anvil_world *world = &job->space->world;
    if (!put_tree(job, "", job->root))
        return false;
    // The folder around a part may be anything, such as a user's downloads.
    if (job->is_part)
        return each_setting(job, put_setting, NULL) &&
               leave_out(job, "the rest of the world", "it lies outside the folder that was named");
    for (const anvil_sibling *each = anvil_siblings; each < anvil_siblings + ANVIL_SIBLINGS; each++)
        if (layout_has_sibling(world->path, each) && !put_tree(job, each->suffix, each->suffix))
            return false;
    return true;
}

// `folder` is NULL for level.dat, which comes first, and without which the others are of no use.
static bool store_setting(packing *job, walk_node *folder, walk_node *node, void *context) {
    mc_buffer *settings = context;
    if (!is_settings_file(node) || (folder && settings->size == 0) ||
        settings->size + (uint64_t)node->facts.st_size > STORED_SETTINGS_BYTES)
        return true;
    mc_buffer contents = {0};
    level_dat_player player = LEVEL_DAT_NO_PLAYER;
    const bool done =
        read_file(job, node->source, &contents) &&
        (folder || job->with_players || level_dat_remove_player(&contents, &player, job->why));
    if (done && !folder)
        level_dat_version((mc_span){contents.bytes, contents.size}, &job->level_version,
                          &(mc_error){0});
    if (player != LEVEL_DAT_DAMAGED) {
        mc_put_array(settings, MC_NBT_BYTE_ARRAY, node->path + 1, contents.size);
        mc_put_bytes(settings, contents.bytes, contents.size);
    }
    mc_buffer_free(&contents);
    return done;
}

bool pack_files_settings(packing *job, mc_buffer *settings) {
    if (!each_setting(job, store_setting, settings))
        return false;
    if (settings->size > 0)
        mc_put_end(settings);
    return !settings->failed || mc_fail(job->why, "out of memory");
}
