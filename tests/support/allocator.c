#include "support/allocator.h"

#include "support/faults.h"

enum { HEADER = 64 };

#ifdef _WIN32
#define posix_memalign(block, alignment, bytes) (!(*(block) = _aligned_malloc(bytes, alignment)))
#define free_aligned _aligned_free
#else
#define free_aligned free
#endif

static void *allocate(void *live_bytes, uint64_t bytes, uint64_t alignment) {
    if (must_fail(AT_ALLOCATE))
        return NULL;
    // No better aligned than was asked, and not zero, so that nothing can rely on either.
    void *block;
    if (posix_memalign(&block, 128, HEADER + alignment % 64 + bytes) != 0)
        abort();
    const uint64_t header[2] = {bytes, alignment};
    memcpy(block, header, sizeof header);
    *(atomic_llong *)live_bytes += (long long)bytes;
    return memset((char *)block + HEADER + alignment % 64, 0xA5, bytes);
}

static void deallocate(void *live_bytes, void *memory, uint64_t bytes, uint64_t alignment) {
    must_fail(AT_DEALLOCATE);
    char *block = (char *)memory - HEADER - alignment % 64;
    const uint64_t header[2] = {bytes, alignment};
    require_in_callback(memcmp(block, header, sizeof header) == 0);
    *(atomic_llong *)live_bytes -= (long long)bytes;
    free_aligned(block);
}

wick_services counting_services(atomic_llong *live_bytes) {
    return *SIZED(wick_services, .context = live_bytes, .allocate = allocate,
                  .deallocate = deallocate);
}
