#include "anvil/other_formats.h"

#include <string.h>

#include "support/file.h"
#include "support/folder.h"

#define SLIME_MAGIC "\xB1\x0B"
#define POLAR_MAGIC "Polr"
#define LINEAR_MAGIC "\xC3\xFF\x13\x18\x3C\xCA\x9D\x9A"

static bool has_extension(const char *name, const char *extension) {
    return strcmp(path_extension(name), extension) == 0;
}

static bool refuse_linear(const char *path, mc_error *why) {
    return mc_fail(why,
                   "%s: a region in the Linear format, and Wick reads Anvil's (.mca); "
                   "convert the world first",
                   path);
}

bool refuse_other_region(const char *folder, const char *name, mc_error *why) {
    char path[PATH_MAX];
    return strncmp(name, "r.", 2) != 0 ||
           !(has_extension(name, ".linear") || has_extension(name, ".b_linear")) ||
           (path_format(path, why, "%s/%s", folder, name) && refuse_linear(path, why));
}

static bool refuse_file(const char *path, mc_error *why) {
    if (file_starts_with(path, SLIME_MAGIC) || has_extension(path, ".slime"))
        return mc_fail(why, "%s: a Slime world, and Wick reads Anvil; convert it first", path);
    if (file_starts_with(path, POLAR_MAGIC))
        return mc_fail(why, "%s: a Polar world; 'wick-host pack' makes a pack of it", path);
    return !file_starts_with(path, LINEAR_MAGIC) || refuse_linear(path, why);
}

static bool refuse_entry(void *context, const char *folder, const char *name, mc_error *why) {
    (void)context;
    char path[PATH_MAX];
    if (!path_format(path, why, "%s/%s", folder, name))
        return false;
    if (strcmp(name, "db") == 0 && path_is_folder(path))
        return mc_fail(why, "%s: a Bedrock world, and Wick reads Java Edition's", folder);
    return refuse_file(path, why);
}

bool refuse_other_world(const char *path, mc_error *why) {
    return path_is_folder(path) ? folder_each(path, refuse_entry, NULL, why)
                                : refuse_file(path, why);
}
