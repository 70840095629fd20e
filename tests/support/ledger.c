#include "support/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER = 64 };

static void *allocate(void *context, uint64_t bytes, uint64_t alignment) {
    ledger *book = context;
    const long long call = ++book->calls, fail_at = book->fail_at;
    if (fail_at && (call == fail_at || (book->keep_failing && call > fail_at))) {
        book->refusals++;
        return NULL;
    }
    // No better aligned than was asked, and not zero, so that nothing can rely on either.
    void *block;
    if (posix_memalign(&block, 128, HEADER + alignment % 64 + bytes) != 0)
        abort();
    const uint64_t header[2] = {bytes, alignment};
    memcpy(block, header, sizeof header);
    book->bytes += (long long)bytes;
    return memset((char *)block + HEADER + alignment % 64, 0xA5, bytes);
}

static void deallocate(void *context, void *memory, uint64_t bytes, uint64_t alignment) {
    ledger *book = context;
    char *block = (char *)memory - HEADER - alignment % 64;
    const uint64_t header[2] = {bytes, alignment};
    if (memcmp(block, header, sizeof header) != 0) {
        fprintf(stderr, "memory came back with another size or alignment\n");
        abort();
    }
    book->bytes -= (long long)bytes;
    free(block);
}

static void count_warning(void *context, uint32_t level, const char *message) {
    (void)message;
    ((ledger *)context)->warnings += level <= WICK_LOG_WARNING;
}

wick_services ledger_services(ledger *book) {
    return (wick_services){.size = sizeof(wick_services),
                           .context = book,
                           .allocate = allocate,
                           .deallocate = deallocate,
                           .log = count_warning};
}

void ledger_fail(ledger *book, long long nth, bool lasting) {
    book->refusals = 0;
    book->keep_failing = lasting;
    book->fail_at = nth ? book->calls + nth : 0;
}
