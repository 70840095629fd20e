// XXH3 with the widest vectors of each CPU level. The system's library is built for the baseline.

#include "store/predictor.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t PER_CPU(hash_bytes)(const void *bytes, size_t count) {
    return XXH3_64bits(bytes, count);
}
