#include "anvil/archive.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <zip.h>

#include "anvil/layout.h"
#include "support/file.h"
#include "support/folder.h"

#define ANY_REGION "r.[-0-9]*.[-0-9]*.*" // of any format, so that others are refused by name

static zip_t *open_archive(const char *archive, mc_error *why) {
    int code;
    zip_t *zip = zip_open(archive, ZIP_RDONLY, &code);
    if (!zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        mc_fail(why, "the zip archive cannot be read (%s)", zip_error_strerror(&error));
        zip_error_fini(&error);
    }
    return zip;
}

typedef bool block_taker(void *context, const void *bytes, size_t size, mc_error *why);

// Gives no more bytes than the archive's directory states. The last read checks the checksum.
static bool read_entry(zip_t *zip, zip_uint64_t index, block_taker *take, void *context,
                       mc_error *why) {
    zip_stat_t facts;
    zip_file_t *file =
        zip_stat_index(zip, index, 0, &facts) == 0 ? zip_fopen_index(zip, index, 0) : NULL;
    if (!file)
        return mc_fail(why, "it cannot be read from the zip archive (%s)", zip_strerror(zip));
    uint8_t block[1 << 16];
    bool done = true;
    for (zip_int64_t size; done && (size = zip_fread(file, block, sizeof block)) != 0;) {
        if (size < 0 || (zip_uint64_t)size > facts.size)
            done = mc_fail(why, "it cannot be read from the zip archive (%s)",
                           size < 0 ? zip_file_strerror(file) : "it is longer than stated");
        else
            done = take(context, block, (size_t)size, why);
        facts.size -= (zip_uint64_t)size;
    }
    zip_fclose(file);
    return done;
}

static bool append_block(void *context, const void *bytes, size_t size, mc_error *why) {
    return mc_put_bytes(context, bytes, size) || mc_fail(why, "out of memory");
}

mc_outcome archive_read(const char *archive, const char *name, size_t limit, mc_buffer *contents,
                        mc_error *why) {
    zip_t *zip = open_archive(archive, why);
    if (!zip)
        return MC_DAMAGED;
    zip_stat_t facts;
    mc_outcome outcome = MC_OK;
    contents->size = 0;
    if (zip_stat(zip, name, 0, &facts) != 0)
        outcome = MC_ABSENT;
    else if (facts.size > limit)
        outcome = mc_damaged(why, "it is larger than %zu MiB", limit >> 20);
    else if (!read_entry(zip, facts.index, append_block, contents, why))
        outcome = MC_DAMAGED;
    zip_discard(zip);
    return outcome;
}

bool archive_find(const char *path, char archive[PATH_MAX]) {
    if (!path_format(archive, NULL, "%s", path))
        return false;
    for (char *slash; access(archive, F_OK) != 0 && errno == ENOTDIR; *slash = '\0')
        if (!(slash = strrchr(archive, '/')))
            return false;
    return file_starts_with(archive, "PK\3\4") || file_starts_with(archive, "PK\5\6");
}

// Spells an entry's name as "/folder/file". Returns false for what is no part of any world: the
// resource forks that macOS adds, and names that would lead out of the archive.
static bool entry_path(zip_t *zip, zip_int64_t index, char path[PATH_MAX]) {
    const char *name = zip_get_name(zip, (zip_uint64_t)index, 0);
    if (!name || !path_format(path, NULL, "/%s", name))
        return false;
    // Some programs on Windows write its separator.
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    while (!strncmp(path, "/./", 3) || !strncmp(path, "//", 2)) {
        const char *rest = strchr(path + 1, '/');
        memmove(path, rest, strlen(rest) + 1);
    }
    return strncmp(path, "/__MACOSX/", 10) != 0 && !strstr(path, "/../") &&
           strcmp(strrchr(path, '/'), "/..") != 0;
}

static bool lies_in(const char *path, const char *folder, const char *suffix) {
    size_t length = strlen(folder), more = strlen(suffix);
    return !strncmp(path, folder, length) && !strncmp(path + length, suffix, more) &&
           (path[length + more] == '/' || !path[length + more]);
}

static bool belongs_to(const char *path, const char *world) {
    bool belongs = lies_in(path, world, "");
    for (size_t i = 0; i < ANVIL_SIBLINGS; i++)
        belongs |= lies_in(path, world, anvil_siblings[i].suffix);
    return belongs;
}

// If the entry is one that shows where a world is, cuts its path down to that world's folder.
static bool cut_to_world(char *path) {
    char *name = strrchr(path, '/');
    bool is_level = strcmp(name + 1, "level.dat") == 0;
    if (!is_level && fnmatch(ANY_REGION, name + 1, 0) != 0)
        return false;
    *name = '\0';
    for (char *at = path; !is_level && (at = strchr(at, '/')); at++) {
        char part[NAME_MAX + 1];
        snprintf(part, sizeof part, "%.*s", (int)strcspn(at + 1, "/"), at + 1);
        if (layout_is_part_of_world(part))
            *at = '\0';
        if (!*at)
            break;
    }
    return true;
}

// The world with the shortest path, if all others are parts of it.
static bool find_only_world(zip_t *zip, const char *archive, char place[PATH_MAX], mc_error *why) {
    char path[PATH_MAX];
    bool found = false;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        if (entry_path(zip, i, path) && cut_to_world(path) &&
            (!found || strlen(path) < strlen(place))) {
            memcpy(place, path, PATH_MAX);
            found = true;
        }
    }
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++)
        if (entry_path(zip, i, path) && cut_to_world(path) && !belongs_to(path, place))
            return mc_fail(why, "it holds several worlds; name one, such as %s%s or %s%s", archive,
                           place, archive, path);
    return found || mc_fail(why, "the zip archive holds no level.dat and no region files");
}

static bool write_block(void *context, const void *bytes, size_t size, mc_error *why) {
    return fwrite(bytes, 1, size, context) == size || mc_fail(why, "%s", strerror(errno));
}

// Every entry becomes a plain file or folder, so no link can lead a later one elsewhere.
static bool extract_entry(zip_t *zip, zip_int64_t index, char *target, mc_error *why) {
    char *name = strrchr(target, '/');
    *name = '\0';
    if (!folder_make(target, ACCESSPERMS, why))
        return false;
    *name = '/';
    if (!name[1])
        return true;
    FILE *file = fopen(target, "wbe");
    if (!file)
        return mc_fail(why, "%s", strerror(errno));
    bool done = read_entry(zip, (zip_uint64_t)index, write_block, file, why);
    return (fclose(file) == 0 || mc_fail(why, "%s", strerror(errno))) && done;
}

// A small archive can state any size, and must not fill the disk.
static bool check_room(zip_t *zip, const char *place, const char *folder, mc_error *why) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return path_fail(folder, why);
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    char path[PATH_MAX];
    zip_stat_t facts;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        if (!entry_path(zip, i, path) || !belongs_to(path, place) ||
            zip_stat_index(zip, (zip_uint64_t)i, 0, &facts) != 0)
            continue;
        if (facts.size > room)
            return mc_fail(why, "there is no room to extract it; set TMPDIR to a larger disk");
        room -= facts.size;
    }
    return true;
}

bool archive_extract_world(const char *archive, char place[PATH_MAX], const char *folder,
                           mc_error *why) {
    zip_t *zip = open_archive(archive, why);
    bool done = zip && (*place || find_only_world(zip, archive, place, why)) &&
                folder_make(folder, ACCESSPERMS, why) && check_room(zip, place, folder, why);
    char path[PATH_MAX], target[PATH_MAX];
    for (zip_int64_t i = 0; done && i < zip_get_num_entries(zip, 0); i++)
        if (entry_path(zip, i, path) && belongs_to(path, place))
            done = (path_format(target, why, "%s%s", folder, path) &&
                    extract_entry(zip, i, target, why)) ||
                   mc_error_prefix(why, "%s", path + 1);
    if (zip)
        zip_discard(zip);
    return done || mc_error_prefix(why, "%s", archive);
}
