#include "commands/paste/undo_files.h"

#include <libgen.h>
#include <unistd.h>

#include "support/file.h"
#include "support/folder.h"
#include "support/replacement.h"

// For the file's head and its checksum.
#define WRAPPING_BYTES 64U

static bool folder_of(const chunk_files *files, char folder[PATH_MAX], mc_error *why) {
    return path_format(folder, why, "%s/wick-undo", files->home);
}

static bool note_number(void *highest, const char *folder, const char *name, mc_error *why) {
    (void)folder, (void)why;
    mc_text rest = mc_text_of(name);
    const int number = mc_text_number(mc_text_take(&rest, '.'));
    if (mc_text_is(rest, "undo") && number > *(int *)highest)
        *(int *)highest = number;
    return true;
}

bool undo_file_save(const chunk_files *files, const journal *log, char path[PATH_MAX],
                    mc_error *why) {
    char folder[PATH_MAX], model[PATH_MAX];
    int highest = 0;
    mc_buffer bytes = {0};
    journal_encode(log, &bytes);
    // It holds the world's chunks, so it is as private as they are.
    const bool done =
        (!bytes.failed || mc_fail_memory(why, "out of memory")) && folder_of(files, folder, why) &&
        chunk_files_make_folder(files, folder, why) && replacement_sweep(folder, why) &&
        folder_each(folder, note_number, &highest, why) &&
        path_format(path, why, "%s/%d.undo", folder, highest + 1) &&
        region_path(model, files->folders[FOLDER_TERRAIN], files->dimension->regions[0], why) &&
        replace_file(path, model, bytes.bytes, bytes.size, why);
    mc_buffer_free(&bytes);
    return done;
}

static bool find_file(const chunk_files *files, const char *given, char path[PATH_MAX],
                      mc_error *why) {
    char folder[PATH_MAX], copy[PATH_MAX];
    int highest = 0;
    if (!folder_of(files, folder, why))
        return false;
    if (given)
        return path_format(path, why, "%s", given) && path_format(copy, why, "%s", given) &&
               (path_is_same(dirname(copy), folder) ||
                mc_fail(why, "%s is not in %s, so it may be of another world or dimension", given,
                        folder));
    return folder_each(folder, note_number, &highest, why) &&
           (highest > 0 ? path_format(path, why, "%s/%d.undo", folder, highest)
                        : mc_fail(why, "there is no paste to undo: %s has no undo file", folder));
}

bool undo_file_load(const chunk_files *files, const char *given, journal *log, char path[PATH_MAX],
                    mc_error *why) {
    mc_buffer bytes = {0};
    const bool done = find_file(files, given, path, why) &&
                      ((file_read_all(path, JOURNAL_MAX_BYTES + WRAPPING_BYTES, &bytes, why) &&
                        journal_decode(log, mc_span_of(&bytes), why)) ||
                       mc_error_prefix(why, "%s", path));
    mc_buffer_free(&bytes);
    return done;
}

bool undo_file_remove(const chunk_files *files, const char *path, mc_error *why) {
    char folder[PATH_MAX];
    if (unlink(path) != 0)
        return path_fail(path, why);
    return folder_of(files, folder, why) &&
           folder_sync(rmdir(folder) == 0 ? files->home : folder, why);
}
