#include "support/process.h"

#include "support/check.h"

#ifdef _WIN32

#include <tlhelp32.h>

#include <wick/library.h>

int count_module_copies(void) {
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, 0);
    MODULEENTRY32W entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL more = Module32FirstW(list, &entry); more; more = Module32NextW(list, &entry))
        count += wcsstr(entry.szModule, WICK_LIBRARY_COPY_PREFIX) != NULL;
    CloseHandle(list);
    return count;
}

// Handles are small multiples of 4. Wine's GetProcessHandleCount always says 0.
int count_open_files(void) {
    int count = 0;
    DWORD flags;
    for (uintptr_t handle = 4; handle < 4096; handle += 4)
        count += GetHandleInformation((HANDLE)handle, &flags) != 0;
    return count;
}

int count_threads(void) {
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL more = Thread32First(list, &entry); more; more = Thread32Next(list, &entry))
        count += entry.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(list);
    return count;
}

#else

#include <dirent.h>

// The mappings of one copy adjoin, and have its inode.
int count_module_copies(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps, "cannot read the mappings");
    int count = 0;
    char last[32] = "", inode[32];
    for (char line[4400]; fgets(line, sizeof line, maps);) {
        if (!strstr(line, "wick-module.so") || sscanf(line, "%*s %*s %*s %*s %31s", inode) != 1)
            continue;
        count += strcmp(inode, last) != 0;
        memcpy(last, inode, sizeof last);
    }
    fclose(maps);
    return count;
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    require(folder, "cannot list %s", path);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

int count_open_files(void) {
    return count_entries("/proc/self/fd");
}

int count_threads(void) {
    return count_entries("/proc/self/task");
}

#endif
