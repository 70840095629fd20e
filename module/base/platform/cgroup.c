#include "base/platform/cgroup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 1024 };

// The number at `index` in a file of one line, or 0. No limit is "max" or -1.
static long long read_number(const char *folder, const char *name, int index) {
    char path[PATH_BYTES + 32], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; next && i <= index; i++)
        number = strtoll(next, &next, 10);
    return number;
}

static uint32_t quota_of_group(const char *folder, bool version_2) {
    const long long quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return UINT32_MAX;
    const long long period =
        version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 && quota / period < UINT32_MAX ? (quota - 1) / period + 1 : UINT32_MAX;
}

// A container may have its own group mounted as the root, and yet be told the path from the true
// root. That path is then absent, and the walk finds the quota in its last step.
static uint32_t least_quota(const char *mount, const char *group, bool version_2) {
    char folder[PATH_BYTES];
    const char *hierarchy = version_2 ? "" : "/cpu";
    const size_t root = strlen(mount) + strlen(hierarchy);
    snprintf(folder, sizeof folder, "%s%s%s", mount, hierarchy, group);
    for (uint32_t least = UINT32_MAX;;) {
        const uint32_t quota = quota_of_group(folder, version_2);
        least = quota < least ? quota : least;
        char *slash = strrchr(folder, '/');
        if (!slash || slash < folder + root)
            return least;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

uint32_t cgroup_cpu_quota(const char *membership, const char *mount) {
    uint32_t least = UINT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return least;
    // Each line is NUMBER:CONTROLLERS:PATH, and that of version 2 names no controllers.
    for (char line[PATH_BYTES]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !lists_cpu(controllers)))
            continue;
        const uint32_t quota = least_quota(mount, strsep(&rest, "\n"), !*controllers);
        least = quota < least ? quota : least;
    }
    fclose(file);
    return least;
}
