#include "anvil/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"

const anvil_sibling anvil_siblings[ANVIL_SIBLINGS] = {{"_nether", "DIM-1"}, {"_the_end", "DIM1"}};

bool layout_has_sibling(const char *world, const anvil_sibling *sibling) {
    char path[PATH_MAX];
    return path_format(path, NULL, "%s%s/%s", world, sibling->suffix, sibling->dimension) &&
           path_is_folder(path);
}

bool layout_is_numbered_dimension(const char *name) {
    if (strncmp(name, "DIM", 3) != 0)
        return false;
    const char *digits = name + 3 + (name[3] == '-');
    return *digits && strspn(digits, "0123456789") == strlen(digits);
}

bool layout_is_part_of_world(const char *name) {
    return !strcmp(name, "region") || !strcmp(name, "entities") || !strcmp(name, "poi") ||
           !strcmp(name, "dimensions") || layout_is_numbered_dimension(name);
}

// Takes the last part off a path, and returns it. The root becomes empty.
static const char *split_last(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

static void set_identity(anvil_dimension *dimension, const char *name, const char *world_folder) {
    snprintf(dimension->name, sizeof dimension->name, "%.255s", name);
    snprintf(dimension->world_folder, PATH_MAX, "%s", *world_folder ? world_folder : "/");
}

static bool holds_level_dat(const char *folder) {
    char path[PATH_MAX];
    return path_format(path, NULL, "%s/level.dat", folder) && access(path, F_OK) == 0;
}

// WORLD/dimensions/NAMESPACE/NAME, where NAME may have slashes.
static bool identify_namespaced(anvil_dimension *dimension, char *path) {
    static const char marker[] = "/dimensions/";
    char *found = NULL;
    for (char *at = path; (at = strstr(at, marker)); at++)
        found = strchr(at + sizeof marker - 1, '/') ? at : found;
    if (!found)
        return false;
    char *name = found + sizeof marker - 1;
    name[strcspn(name, "/")] = ':';
    *found = '\0';
    set_identity(dimension, name, path);
    return true;
}

// Returns false if all that the path suggests is a default. Overwrites `path`, which is absolute.
static bool identify(anvil_dimension *dimension, char *path) {
    const char *last = split_last(path);
    if (strcmp(last, "region") != 0) {
        set_identity(dimension, last, dimension->folder);
        return false;
    }
    set_identity(dimension, ANVIL_OVERWORLD, path);
    const char *parent = strrchr(path, '/');
    if (!parent || !layout_is_numbered_dimension(parent + 1))
        return holds_level_dat(path) || identify_namespaced(dimension, path);
    last = split_last(path);
    set_identity(dimension,
                 strcmp(last, "DIM-1") == 0  ? ANVIL_NETHER
                 : strcmp(last, "DIM1") == 0 ? ANVIL_END
                                             : last,
                 path);
    return true;
}

// Makes the path absolute without following links, unless `.` or `..` would hide a name.
static bool spell_absolute(const char *folder, char path[PATH_MAX]) {
    char here[PATH_MAX] = "";
    if (folder[0] != '/' && !getcwd(here, sizeof here))
        return false;
    return path_format(path, NULL, "%s%s%s/", here, *here ? "/" : "", folder) &&
           !strstr(path, "/./") && !strstr(path, "/../") && !strstr(path, "//") &&
           *split_last(path) == '\0';
}

// A link may give the telling name, or lead to it.
void layout_identify(anvil_dimension *dimension) {
    char path[PATH_MAX];
    set_identity(dimension, "", dimension->folder);
    bool spelled = spell_absolute(dimension->folder, path);
    if (spelled && identify(dimension, path))
        return;
    anvil_dimension by_target = *dimension;
    if (realpath(dimension->folder, path) && (identify(&by_target, path) || !spelled))
        *dimension = by_target;
}

bool layout_place(const char *world, const char *name, bool is_namespaced, char folder[PATH_MAX],
                  mc_error *why) {
    if (!is_namespaced && strcmp(name, ANVIL_OVERWORLD) == 0)
        return path_format(folder, why, "%s/region", world);
    if (!is_namespaced)
        name = !strcmp(name, ANVIL_NETHER) ? "DIM-1" : !strcmp(name, ANVIL_END) ? "DIM1" : name;
    int colon = (int)strcspn(name, ":");
    return name[colon] ? path_format(folder, why, "%s/dimensions/%.*s/%s/region", world, colon,
                                     name, name + colon + 1)
                       : path_format(folder, why, "%s/%s/region", world, name);
}
