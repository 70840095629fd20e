// What this process holds of the system's, for tests of leaks.

#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <stdlib.h>

// musl's dlclose does nothing.
#if defined(__linux__) && !defined(__GLIBC__)
#define UNLOADS_LIBRARIES 0
#else
#define UNLOADS_LIBRARIES 1
#endif

// The loader's private copies that are loaded.
int count_module_copies(void);
// On Windows, handles of any kind.
int count_open_files(void);
int count_threads(void);

#endif
