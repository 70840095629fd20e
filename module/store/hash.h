// XXH3 with the widest vectors of each CPU level. The system's library is built for the baseline.

#ifndef WICK_STORE_HASH_H
#define WICK_STORE_HASH_H

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

typedef uint64_t hash_function(const void *bytes, size_t count);

hash_function PER_CPU(hash_bytes);

#endif
