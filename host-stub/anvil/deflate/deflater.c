#include "anvil/deflate/deflater.h"

#include <stdlib.h>
#include <string.h>

#include "anvil/deflate/block.h"
#include "support/bytes.h"

#define HASH_BITS 14U
#define HASHED_BYTES 4U
#define MOST_CANDIDATES 8U
#define SURE_LENGTH 32U // a match this long is taken with no look at the next byte
#define INDEXED_HEAD 8U
#define INDEXED_TAIL 16U

// Positions are kept modulo 65,536. An old one then passes for a near one, which costs a
// comparison.
struct deflater {
    uint16_t latest[1U << HASH_BITS]; // by the hash of the bytes there
    uint16_t earlier[DEFLATE_WINDOW]; // by position: the one before it with the same hash
    block_writer writer;
};

typedef struct match {
    uint32_t length, distance; // the distance is 0 if there is none
} match;

deflater *deflater_create(void) {
    return malloc(sizeof(deflater));
}

// Returns the last position before it that had the same hash.
static inline uint16_t index_position(deflater *self, const uint8_t *plain, size_t at) {
    uint16_t *latest = &self->latest[load_le32(plain + at) * 0x9E3779B1U >> (32 - HASH_BITS)];
    uint16_t before = *latest;
    self->earlier[at % DEFLATE_WINDOW] = before;
    *latest = (uint16_t)at;
    return before;
}

static inline uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t most) {
    uint32_t length = 0;
    for (; length + 8 <= most; length += 8) {
        uint64_t difference = load_le64(a + length) ^ load_le64(b + length);
        if (difference)
            return length + (uint32_t)__builtin_ctzll(difference) / 8;
    }
    while (length < most && a[length] == b[length])
        length++;
    return length;
}

// Indexes the position, and looks for a match there that is longer than `to_beat`, 3 or more.
__attribute__((always_inline)) static inline match find_match(deflater *self, const uint8_t *plain,
                                                              size_t size, size_t at,
                                                              uint32_t to_beat,
                                                              unsigned candidates) {
    const uint8_t *here = plain + at;
    uint32_t most =
        size - at < DEFLATE_LONGEST_MATCH ? (uint32_t)(size - at) : DEFLATE_LONGEST_MATCH;
    match best = {to_beat, 0};
    uint16_t candidate = index_position(self, plain, at);
    for (uint32_t nearer = 0; candidates > 0 && best.length < most; candidates--) {
        uint32_t distance = (uint16_t)(at - candidate);
        if (distance <= nearer || distance >= DEFLATE_WINDOW)
            break;
        const uint8_t *there = here - distance;
        if (load_le32(there + best.length - 3) == load_le32(here + best.length - 3)) {
            uint32_t length = common_length(there, here, most);
            if (length > best.length)
                best = (match){length, distance};
        }
        nearer = distance;
        candidate = self->earlier[candidate % DEFLATE_WINDOW];
    }
    return best;
}

// Whether a match at the next byte is worth a literal. Twice the distance costs one more bit.
static inline bool is_better(match next, match first) {
    return next.distance > 0 && 4 * (int)(next.length - first.length) +
                                        __builtin_clz(next.distance) -
                                        __builtin_clz(first.distance) >
                                    2;
}

// The middle of a long match is indexed already, where it was copied from. In a run that
// goes on, only the last period is new.
static inline void index_match(deflater *self, const uint8_t *plain, match found, size_t from,
                               size_t end) {
    if (found.length == DEFLATE_LONGEST_MATCH && found.distance < INDEXED_TAIL) {
        from = end - found.distance;
    } else if (end > from + INDEXED_HEAD + INDEXED_TAIL) {
        for (size_t at = from; at < from + INDEXED_HEAD; at++)
            index_position(self, plain, at);
        from = end - INDEXED_TAIL;
    }
    for (; from < end; from++)
        index_position(self, plain, from);
}

bool deflater_run(deflater *self, const uint8_t *plain, size_t size, buffer *out) {
    block_writer *writer = &self->writer;
    memset(self->latest, 0, sizeof self->latest);
    memset(self->earlier, 0, (size < DEFLATE_WINDOW ? size : DEFLATE_WINDOW) * sizeof(uint16_t));
    block_writer_start(writer, out);
    const size_t hashable = size < HASHED_BYTES ? 0 : size - HASHED_BYTES + 1;
    size_t at = 0;
    while (at < hashable) {
        if (block_batch_is_full(writer) && !block_writer_settle(writer))
            return false;
        match found = find_match(self, plain, size, at, HASHED_BYTES - 1, MOST_CANDIDATES);
        if (found.distance == 0) {
            block_add_symbol(writer, plain[at++], 0);
            continue;
        }
        size_t indexed = at + 1;
        while (found.length < SURE_LENGTH && indexed < hashable) {
            match next =
                find_match(self, plain, size, indexed++, found.length - 1, MOST_CANDIDATES / 2);
            if (!is_better(next, found))
                break;
            block_add_symbol(writer, plain[at++], 0);
            found = next;
        }
        block_add_match(writer, found.length, found.distance);
        at += found.length;
        index_match(self, plain, found, indexed, at < hashable ? at : hashable);
    }
    for (; at < size; at++)
        block_add_symbol(writer, plain[at], 0);
    return block_writer_finish(writer);
}
