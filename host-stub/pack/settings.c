#include "pack/settings.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include <wick/store.h>

#include "support/file.h"
#include "support/folder.h"
#include "support/replacement.h"

// Names come from packs too, so none may lead to another folder.
static bool is_settings_name(const char *name) {
    size_t stem = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    return stem > 0 && strcmp(name + stem, ".dat") == 0;
}

static int is_settings_entry(const struct dirent *entry) {
    return is_settings_name(entry->d_name);
}

static bool gather_file(const char *world, const char *place, nbt_output *files, problem *why) {
    char path[PATH_MAX];
    buffer contents = {0};
    bool done = path_format(path, why, "%s/%s", world, place) &&
                (file_read_all(path, WICK_MAX_DATA_BYTES, &contents, why) ||
                 problem_prefix(why, "%s", path));
    nbt_put_array(files, NBT_BYTE_ARRAY, place, contents.size);
    nbt_put_bytes(files, contents.bytes, contents.size);
    buffer_free(&contents);
    return done && (files->bytes.size <= WICK_MAX_DATA_BYTES ||
                    problem_set(why, "%s: the world's settings pass the limit of %u MiB", path,
                                WICK_MAX_DATA_BYTES >> 20));
}

// In the order of their names, so that a world always packs to the same bytes.
static bool gather_folder(const char *world, nbt_output *files, problem *why) {
    char path[PATH_MAX];
    struct dirent **entries;
    if (!path_format(path, why, "%s/" SETTINGS_FOLDER, world))
        return false;
    int count = scandir(path, &entries, is_settings_entry, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR || path_fail(path, why);
    bool done = true;
    for (int i = 0; i < count; i++) {
        done = done && path_format(path, why, SETTINGS_FOLDER "/%s", entries[i]->d_name) &&
               gather_file(world, path, files, why);
        free(entries[i]);
    }
    free(entries);
    return done;
}

static bool has_level(const char *world) {
    char path[PATH_MAX];
    struct stat facts;
    return path_format(path, NULL, "%s/" SETTINGS_LEVEL, world) && lstat(path, &facts) == 0;
}

bool settings_gather(const char *world, nbt_output *files, problem *why) {
    if (!has_level(world))
        return true;
    if (!gather_folder(world, files, why) || !gather_file(world, SETTINGS_LEVEL, files, why))
        return false;
    nbt_put_end(files);
    return !files->failed || problem_set(why, "out of memory");
}

bool settings_exist(const char *world) {
    char path[PATH_MAX];
    return has_level(world) || !path_format(path, NULL, "%s/" SETTINGS_FOLDER, world) ||
           !folder_require_empty(path, NULL);
}

static bool restore_file(const char *folder, const char *name, nbt_value array, problem *why) {
    const nbt_span contents = nbt_contents(array, NBT_BYTE_ARRAY);
    char path[PATH_MAX];
    if (!contents.bytes)
        return problem_set(why, "the pack's %s is missing or damaged", name);
    if (!path_format(path, why, "%s/%s", folder, name) || !folder_make(folder, ACCESSPERMS, why))
        return false;
    if (access(path, F_OK) == 0)
        return problem_set(why, "the pack has %s twice", name);
    replacement file;
    bool done = replacement_begin(&file, path, NULL, METADATA_OF_ORIGINAL, why) &&
                replacement_write(&file, 0, contents.bytes, contents.size, why) &&
                replacement_sync(&file, contents.size, why) && replacement_publish(&file, why) &&
                folder_sync(folder, why);
    replacement_end(&file);
    return done;
}

bool settings_restore(nbt_value files, const char *world, problem *why) {
    static const char prefix[] = SETTINGS_FOLDER "/";
    char folder[PATH_MAX], place[PATH_MAX];
    if (!path_format(folder, why, "%s/" SETTINGS_FOLDER, world))
        return false;
    nbt_reader reader = nbt_reader_over(files.payload);
    for (nbt_tag tag; nbt_next(&reader, &tag);) {
        const nbt_value array = nbt_read(&reader, tag.type);
        const char *name = place + sizeof prefix - 1;
        if (path_format(place, NULL, "%.*s", (int)tag.name.size, tag.name.bytes) &&
            strncmp(place, prefix, sizeof prefix - 1) == 0 && is_settings_name(name) &&
            !restore_file(folder, name, array, why))
            return false;
    }
    return restore_file(world, SETTINGS_LEVEL, nbt_find(files, SETTINGS_LEVEL), why);
}
