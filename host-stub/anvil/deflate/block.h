// Codes literals and matches as DEFLATE blocks, and decides where a new block pays.

#ifndef HOST_ANVIL_DEFLATE_BLOCK_H
#define HOST_ANVIL_DEFLATE_BLOCK_H

#include "support/buffer.h"

#define DEFLATE_SHORTEST_MATCH 3U
#define DEFLATE_LONGEST_MATCH 258U
#define DEFLATE_WINDOW 32768U

// The format's two alphabets, as one: literals, the end of a block and lengths, then distances.
#define DEFLATE_END_SYMBOL 256U
#define DEFLATE_FIRST_DISTANCE 286U
#define DEFLATE_SYMBOLS 316U

// A block grows by this many tokens at a time, or a few more.
#define DEFLATE_BATCH_TOKENS 512U
#define DEFLATE_BLOCK_TOKENS 32768U

// A symbol, and the extra bits that follow its code. A match is a length and then a distance.
typedef struct deflate_token {
    uint16_t symbol, extra;
} deflate_token;

typedef struct symbol_counts {
    uint32_t of[DEFLATE_SYMBOLS];
} symbol_counts;

typedef struct block_writer {
    buffer *out;
    uint64_t pending; // bits that do not fill a byte yet
    unsigned pending_count;
    // The first `settled` tokens are in the open block. The rest are the batch.
    size_t settled, count;
    symbol_counts block, batch;
    int32_t block_cost; // an estimate
    deflate_token tokens[DEFLATE_BLOCK_TOKENS + 2 * DEFLATE_BATCH_TOKENS];
} block_writer;

void block_writer_start(block_writer *writer, buffer *out);

// Adds the batch to the open block, or starts a block with it. Fails only without memory.
bool block_writer_settle(block_writer *writer);

// Ends the stream, likewise.
bool block_writer_finish(block_writer *writer);

static inline bool block_batch_is_full(const block_writer *writer) {
    return writer->count - writer->settled >= DEFLATE_BATCH_TOKENS;
}

static inline void block_add_symbol(block_writer *writer, uint32_t symbol, uint32_t extra) {
    writer->tokens[writer->count++] = (deflate_token){(uint16_t)symbol, (uint16_t)extra};
    writer->batch.of[symbol]++;
}

// Lengths and distances are coded as floating point: a symbol holds the number's width and its
// first `precision` bits after the leading 1, and the rest are extra.
static inline void block_add_number(block_writer *writer, uint32_t first_symbol, uint32_t precision,
                                    uint32_t number) {
    uint32_t extra_bits = 31 - (uint32_t)__builtin_clz(number | 1U << precision) - precision;
    block_add_symbol(writer, first_symbol + (extra_bits << precision) + (number >> extra_bits),
                     number & ((1U << extra_bits) - 1));
}

static inline void block_add_match(block_writer *writer, uint32_t length, uint32_t distance) {
    if (length == DEFLATE_LONGEST_MATCH)
        block_add_symbol(writer, DEFLATE_FIRST_DISTANCE - 1, 0);
    else
        block_add_number(writer, DEFLATE_END_SYMBOL + 1, 2, length - DEFLATE_SHORTEST_MATCH);
    block_add_number(writer, DEFLATE_FIRST_DISTANCE, 1, distance - 1);
}

#endif
