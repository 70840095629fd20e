// The layout of lz4-java's block stream, which is the game's compression 4. It is not an LZ4 frame.
// Blocks follow one another until an empty one.

#ifndef HOST_ANVIL_LZ4_STREAM_H
#define HOST_ANVIL_LZ4_STREAM_H

#define LZ4_STREAM_MAGIC "LZ4Block"

// Offsets in a block's header. The last three fields are little-endian 32-bit numbers.
enum {
    LZ4_STREAM_TOKEN = 8,
    LZ4_STREAM_STORED = 9,
    LZ4_STREAM_ORIGINAL = 13,
    LZ4_STREAM_CHECKSUM = 17,
    LZ4_STREAM_HEADER_BYTES = 21,
};

// The token's high four bits. The low four give the size of the writer's blocks.
#define LZ4_STREAM_RAW 0x10U
#define LZ4_STREAM_PACKED 0x20U

// The game's blocks, and their size as the token gives it.
#define LZ4_STREAM_BLOCK_BYTES 65536U
#define LZ4_STREAM_BLOCK_SIZE_CODE 6U

// The checksum is XXH32 of the original bytes.
#define LZ4_STREAM_SEED 0x9747B28CU
#define LZ4_STREAM_CHECKSUM_MASK 0x0FFFFFFFU

#endif
