// A small module that hands out the real one's table. The loader reads the whole file that it
// opens, and the sweep opens thousands of engines.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <wick/core.h>

const wick_core_api *wick_entry(uint32_t major);

const wick_core_api *wick_entry(uint32_t major) {
    void *library = dlopen(getenv("WICK_REAL_MODULE"), RTLD_NOW);
    void *symbol = library ? dlsym(library, WICK_ENTRY_SYMBOL) : NULL;
    wick_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry);
    return entry ? entry(major) : NULL;
}
