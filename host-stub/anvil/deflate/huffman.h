// Makes the prefix codes of DEFLATE.

#ifndef HOST_ANVIL_DEFLATE_HUFFMAN_H
#define HOST_ANVIL_DEFLATE_HUFFMAN_H

#include <stdint.h>

#define HUFFMAN_ALPHABET 286U
#define HUFFMAN_LONGEST_CODE 15U

// Gives each symbol that is counted a code of up to `longest` bits, and any other a length of 0.
// The code is complete, as zlib demands, so it has two symbols even if fewer are counted. Counts
// are below 2^23. A code's first bit is its lowest.
void huffman_make_code(const uint32_t *counts, unsigned symbol_count, unsigned longest,
                       uint8_t *lengths, uint16_t *codes);

#endif
