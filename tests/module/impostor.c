// A library that is not a module this host can use: of the next major, or with no entry point.

#include <stddef.h>

#include <wick/core.h>

const wick_core_api *ENTRY(uint32_t major);

const wick_core_api *ENTRY(uint32_t major) {
    static const wick_core_api table = {.size = sizeof table};
    return major == WICK_ABI_MAJOR + 1 ? &table : NULL;
}
