#include <stddef.h>

#include <wick/core.h>

__attribute__((visibility("default"))) const wick_core_api *wick_entry(uint32_t major);

const wick_core_api *wick_entry(uint32_t major) {
    (void)major;
    return NULL;
}
