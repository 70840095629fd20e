#include "pack/world_path.h"

#include "anvil/layout.h"

int world_path_suffix_length(const char *path) {
    return (int)strcspn(path, "/");
}

int world_path_parent_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) : 0;
}

bool world_path_is_safe(const char *path) {
    const mc_span suffix = {(const uint8_t *)path, (size_t)world_path_suffix_length(path)};
    bool is_safe = suffix.size == 0;
    for (size_t i = 0; i < ANVIL_SIBLINGS; i++)
        is_safe |= mc_span_is(suffix, anvil_siblings[i].suffix);
    is_safe &= path[suffix.size] == '/';
    for (const char *slash = strchr(path, '/'); slash && is_safe; slash = strchr(slash + 1, '/')) {
        const size_t length = strcspn(slash + 1, "/");
        is_safe = length > 2 || strspn(slash + 1, ".") < length;
    }
    return is_safe;
}

const char *world_path_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length : NULL;
}

bool world_path_is_dimension_name(const char *name) {
    const char *colon = strchr(name, ':');
    return layout_is_numbered_dimension(name) ||
           (colon && colon > name && colon[1] && !strchr(colon + 1, ':') && !strstr(name, "..") &&
            name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-./:")] == '\0');
}

bool world_path_is_settings(const char *path) {
    static const char folder[] = "/data/minecraft/";
    if (strncmp(path, folder, strlen(folder)) != 0)
        return strcmp(path, "/level.dat") == 0;
    const char *name = path + strlen(folder);
    const size_t stem = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    return stem > 0 && strcmp(name + stem, ".dat") == 0;
}
