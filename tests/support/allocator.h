// A counting allocator, which also checks every size that it gets back.

#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <stdatomic.h>

#include <wick/core.h>

// Services that keep in `*live_bytes` how much memory the module holds.
wick_services counting_services(atomic_llong *live_bytes);

#endif
