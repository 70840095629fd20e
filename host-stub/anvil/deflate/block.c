#include "anvil/deflate/block.h"

#include <endian.h>
#include <stddef.h>
#include <string.h>

#include "anvil/deflate/huffman.h"

#define DISTANCE_SYMBOLS (DEFLATE_SYMBOLS - DEFLATE_FIRST_DISTANCE)
#define DYNAMIC_BLOCK 2U
#define MOST_HEAD_BYTES 1024U
#define MOST_TOKEN_BYTES 4U
#define BITS_TO_DESCRIBE_A_SYMBOL 3
#define BITS_TO_START_A_BLOCK 200

// A block's head lists the lengths of its codes, in an alphabet that has three kinds of run.
enum { REPEAT_LENGTH = 16, FEW_ZEROS, MANY_ZEROS, HEAD_SYMBOLS };

static const uint8_t head_order[HEAD_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                 11, 4,  12, 3, 13, 2, 14, 1, 15};
static const uint8_t head_extra_bits[HEAD_SYMBOLS] = {[REPEAT_LENGTH] = 2, 3, 7};

// clang-format off
static const uint8_t extra_bits[DEFLATE_SYMBOLS] = {
    [DEFLATE_END_SYMBOL + 9] = 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5,
    [DEFLATE_FIRST_DISTANCE + 4] = 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10,
    11, 11, 12, 12, 13, 13};
// clang-format on

typedef struct bit_stream {
    uint8_t *at; // with eight bytes of room
    uint64_t pending;
    unsigned count;
} bit_stream;

static inline void put_bits(bit_stream *bits, uint32_t value, unsigned count) {
    bits->pending |= (uint64_t)value << bits->count;
    bits->count += count;
    uint64_t little = htole64(bits->pending);
    memcpy(bits->at, &little, sizeof little);
    bits->at += bits->count / 8;
    bits->pending >>= bits->count & ~7U;
    bits->count %= 8;
}

static inline void put_tokens(bit_stream *bits, const deflate_token *tokens, size_t count,
                              const uint8_t *lengths, const uint16_t *codes,
                              const uint8_t *extras) {
    for (size_t i = 0; i < count; i++) {
        unsigned symbol = tokens[i].symbol;
        put_bits(bits, codes[symbol] | (uint32_t)tokens[i].extra << lengths[symbol],
                 lengths[symbol] + extras[symbol]);
    }
}

static size_t find_runs(const uint8_t *lengths, unsigned count, deflate_token *tokens) {
    size_t made = 0;
    for (unsigned at = 0, run; at < count; at += run) {
        unsigned length = lengths[at];
        unsigned most = length == 0 ? 138 : at > 0 && lengths[at - 1] == length ? 6 : 1;
        for (run = 1; run < most && at + run < count && lengths[at + run] == length;)
            run++;
        run = run < 3 ? 1 : run;
        tokens[made++] = run == 1     ? (deflate_token){(uint16_t)length, 0}
                         : length > 0 ? (deflate_token){REPEAT_LENGTH, (uint16_t)(run - 3)}
                         : run < 11   ? (deflate_token){FEW_ZEROS, (uint16_t)(run - 3)}
                                      : (deflate_token){MANY_ZEROS, (uint16_t)(run - 11)};
    }
    return made;
}

static unsigned count_up_to_last_used(const uint8_t *lengths, unsigned count) {
    while (lengths[count - 1] == 0)
        count--;
    return count;
}

static void put_head(bit_stream *bits, const uint8_t *lengths, bool is_last) {
    unsigned literals = count_up_to_last_used(lengths, DEFLATE_FIRST_DISTANCE);
    unsigned distances = count_up_to_last_used(lengths + DEFLATE_FIRST_DISTANCE, DISTANCE_SYMBOLS);
    uint8_t listed[DEFLATE_SYMBOLS];
    memcpy(listed, lengths, literals);
    memcpy(listed + literals, lengths + DEFLATE_FIRST_DISTANCE, distances);
    deflate_token runs[DEFLATE_SYMBOLS];
    size_t run_count = find_runs(listed, literals + distances, runs);

    uint32_t counts[HEAD_SYMBOLS] = {0};
    uint8_t head_lengths[HEAD_SYMBOLS];
    uint16_t head_codes[HEAD_SYMBOLS];
    for (size_t i = 0; i < run_count; i++)
        counts[runs[i].symbol]++;
    huffman_make_code(counts, HEAD_SYMBOLS, 7, head_lengths, head_codes);
    unsigned stated = HEAD_SYMBOLS;
    while (stated > 4 && head_lengths[head_order[stated - 1]] == 0)
        stated--;

    put_bits(bits, is_last | DYNAMIC_BLOCK << 1, 3);
    put_bits(bits, literals - (DEFLATE_END_SYMBOL + 1), 5);
    put_bits(bits, distances - 1, 5);
    put_bits(bits, stated - 4, 4);
    for (unsigned i = 0; i < stated; i++)
        put_bits(bits, head_lengths[head_order[i]], 3);
    put_tokens(bits, runs, run_count, head_lengths, head_codes, head_extra_bits);
}

// Writes the settled tokens, and leaves the batch.
static bool close_block(block_writer *writer, bool is_last) {
    buffer *out = writer->out;
    if (!buffer_reserve(out, out->size + MOST_HEAD_BYTES + writer->settled * MOST_TOKEN_BYTES))
        return false;
    uint8_t lengths[DEFLATE_SYMBOLS];
    uint16_t codes[DEFLATE_SYMBOLS];
    writer->block.of[DEFLATE_END_SYMBOL] = 1;
    huffman_make_code(writer->block.of, DEFLATE_FIRST_DISTANCE, HUFFMAN_LONGEST_CODE, lengths,
                      codes);
    huffman_make_code(writer->block.of + DEFLATE_FIRST_DISTANCE, DISTANCE_SYMBOLS,
                      HUFFMAN_LONGEST_CODE, lengths + DEFLATE_FIRST_DISTANCE,
                      codes + DEFLATE_FIRST_DISTANCE);

    bit_stream head = {out->bytes + out->size, writer->pending, writer->pending_count};
    put_head(&head, lengths, is_last);
    bit_stream bits = head; // its address is never passed on, so it stays in registers
    put_tokens(&bits, writer->tokens, writer->settled, lengths, codes, extra_bits);
    put_bits(&bits, codes[DEFLATE_END_SYMBOL], lengths[DEFLATE_END_SYMBOL]);
    if (is_last)
        put_bits(&bits, 0, 7);
    out->size = (size_t)(bits.at - out->bytes);
    writer->pending = bits.pending;
    writer->pending_count = bits.count;

    writer->count -= writer->settled;
    memmove(writer->tokens, writer->tokens + writer->settled,
            writer->count * sizeof(deflate_token));
    return true;
}

// In 256ths of a bit. A float's bits are nearly its logarithm, and a parabola mends the rest.
static inline int32_t logarithm(uint32_t number) {
    float real = (float)(int32_t)number;
    int32_t bits;
    memcpy(&bits, &real, sizeof bits);
    int32_t linear = (bits >> 15) - (127 << 8), fraction = linear & 255;
    return linear + (fraction * (256 - fraction) * 88 >> 16);
}

// The entropy of both alphabets and the size of the head, in 256ths of a bit.
static int32_t estimate_cost(const symbol_counts *counts) {
    int32_t cost = BITS_TO_START_A_BLOCK * 256;
    uint32_t all = 0, distances = 0;
    for (unsigned symbol = 0; symbol < DEFLATE_SYMBOLS; symbol++) {
        uint32_t count = counts->of[symbol];
        cost += (count ? BITS_TO_DESCRIBE_A_SYMBOL * 256 : 0) - (int32_t)count * logarithm(count);
        all += count;
    }
    for (unsigned symbol = DEFLATE_FIRST_DISTANCE; symbol < DEFLATE_SYMBOLS; symbol++)
        distances += counts->of[symbol];
    return cost + (int32_t)distances * logarithm(distances) +
           (int32_t)(all - distances) * logarithm(all - distances);
}

void block_writer_start(block_writer *writer, buffer *out) {
    memset(writer, 0, offsetof(block_writer, tokens));
    writer->out = out;
}

bool block_writer_settle(block_writer *writer) {
    symbol_counts joined;
    for (unsigned symbol = 0; symbol < DEFLATE_SYMBOLS; symbol++)
        joined.of[symbol] = writer->block.of[symbol] + writer->batch.of[symbol];
    int32_t together = estimate_cost(&joined);
    int32_t alone = writer->settled > 0 ? estimate_cost(&writer->batch) : together;
    bool splits = writer->settled > 0 &&
                  (writer->count > DEFLATE_BLOCK_TOKENS || writer->block_cost + alone < together);
    if (splits && !close_block(writer, false))
        return false;
    writer->block = splits ? writer->batch : joined;
    writer->block_cost = splits ? alone : together;
    writer->batch = (symbol_counts){0};
    writer->settled = writer->count;
    return true;
}

bool block_writer_finish(block_writer *writer) {
    return block_writer_settle(writer) && close_block(writer, true);
}
