#include "anvil/deflate/huffman.h"

#include <string.h>

// A leaf is its count, and its symbol in the low bits.
#define SYMBOL_BITS 9U
#define SYMBOL_MASK ((1U << SYMBOL_BITS) - 1)
#define RARE_COUNTS 64U

static unsigned bucket_of(uint32_t count) {
    return count < RARE_COUNTS ? count : RARE_COUNTS;
}

// Rarest first. Most symbols are rare, and a counting sort leaves little for the insertion sort.
static unsigned sort_leaves(const uint32_t *counts, unsigned symbol_count, uint32_t *leaves) {
    uint32_t used[HUFFMAN_ALPHABET + 1];
    unsigned count = 0;
    for (unsigned symbol = 0; symbol < symbol_count; symbol++) {
        used[count] = counts[symbol] << SYMBOL_BITS | symbol;
        count += counts[symbol] > 0;
    }
    for (unsigned symbol = 0; count < 2; symbol++)
        if (counts[symbol] == 0)
            used[count++] = symbol;
    unsigned starts[RARE_COUNTS + 2] = {0};
    for (unsigned i = 0; i < count; i++)
        starts[bucket_of(used[i] >> SYMBOL_BITS) + 1]++;
    for (unsigned bucket = 1; bucket <= RARE_COUNTS; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (unsigned i = 0; i < count; i++) {
        unsigned bucket = bucket_of(used[i] >> SYMBOL_BITS), at = starts[bucket]++;
        for (; bucket == RARE_COUNTS && at > 0 && leaves[at - 1] > used[i]; at--)
            leaves[at] = leaves[at - 1];
        leaves[at] = used[i];
    }
    return count;
}

// Huffman's tree, with the leaves that lie too deep counted at `longest`. Nodes are made in the
// order of their weight, so the lightest is the next leaf or the next node.
static void count_depths(const uint32_t *leaves, unsigned count, unsigned longest,
                         unsigned *at_depth) {
    uint32_t weights[HUFFMAN_ALPHABET];
    uint16_t parents[HUFFMAN_ALPHABET], depths[HUFFMAN_ALPHABET];
    uint8_t leaves_below[HUFFMAN_ALPHABET];
    for (unsigned made = 0, leaf = 0, node = 0; made < count - 1; made++) {
        weights[made] = leaves_below[made] = 0;
        for (int child = 0; child < 2; child++) {
            if (node == made || (leaf < count && leaves[leaf] >> SYMBOL_BITS <= weights[node])) {
                weights[made] += leaves[leaf++] >> SYMBOL_BITS;
                leaves_below[made]++;
            } else {
                weights[made] += weights[node];
                parents[node++] = (uint16_t)made;
            }
        }
    }
    for (unsigned node = count - 1; node-- > 0;) {
        depths[node] = node == count - 2 ? 1 : depths[parents[node]] + 1;
        at_depth[depths[node] < longest ? depths[node] : longest] += leaves_below[node];
    }
}

// Each step moves a leaf down one level, and gives it one of the deepest as a sibling.
static void make_room_for_raised_leaves(unsigned *at_depth, unsigned longest) {
    uint32_t taken = 0;
    for (unsigned depth = 1; depth <= longest; depth++)
        taken += at_depth[depth] << (longest - depth);
    for (; taken > 1U << longest; taken--) {
        unsigned depth = longest - 1;
        while (at_depth[depth] == 0)
            depth--;
        at_depth[depth]--;
        at_depth[depth + 1] += 2;
        at_depth[longest]--;
    }
}

static uint16_t reversed(uint32_t code, unsigned length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    return (uint16_t)(__builtin_bswap16((uint16_t)code) >> (16 - length));
}

void huffman_make_code(const uint32_t *counts, unsigned symbol_count, unsigned longest,
                       uint8_t *lengths, uint16_t *codes) {
    uint32_t leaves[HUFFMAN_ALPHABET] = {0};
    unsigned at_depth[HUFFMAN_LONGEST_CODE + 1] = {0};
    unsigned count = sort_leaves(counts, symbol_count, leaves);
    count_depths(leaves, count, longest, at_depth);
    make_room_for_raised_leaves(at_depth, longest);

    memset(lengths, 0, symbol_count);
    uint32_t next_code[HUFFMAN_LONGEST_CODE + 1] = {0};
    for (unsigned depth = 1; depth <= longest; depth++) {
        next_code[depth] = (next_code[depth - 1] + at_depth[depth - 1]) << 1;
        for (unsigned i = 0; i < at_depth[depth]; i++)
            lengths[leaves[--count] & SYMBOL_MASK] = (uint8_t)depth;
    }
    for (unsigned symbol = 0; symbol < symbol_count; symbol++)
        codes[symbol] = reversed(next_code[lengths[symbol]]++, lengths[symbol]);
}
