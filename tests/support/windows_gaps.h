// What the tests use of POSIX that Windows lacks. The build puts it before every test's source.

#ifndef TESTS_SUPPORT_WINDOWS_GAPS_H
#define TESTS_SUPPORT_WINDOWS_GAPS_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Old macros of <windows.h>, which the loader includes, take words that the tests use.
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#define NOGDI
#include <windows.h>
#undef near
#undef far
#undef NEAR
#undef FAR

static inline int setenv(const char *name, const char *value, int overwrite) {
    return overwrite || !getenv(name) ? _putenv_s(name, value) : 0;
}

static inline void *memmem(const void *bytes, size_t length, const void *sought, size_t count) {
    for (size_t i = 0; i + count <= length; i++)
        if (memcmp((const char *)bytes + i, sought, count) == 0)
            return (char *)bytes + i;
    return NULL;
}

#endif
