// Making, compressing and saving light blocks.

#include "light/live/light_block.h"

#include "base/handover.h"

enum {
    WORDS = sizeof(light_planes) / sizeof(uint64_t),
    LAYER_WORDS = WORDS / 16,
    BITMAP_WORDS = WORDS / 64,
};

light_block *block_create(free_lists *memory) {
    light_block *block = free_lists_take(memory, LIGHT_BLOCK_BYTES);
    if (block)
        *block = (light_block){.bytes = LIGHT_BLOCK_BYTES};
    return block;
}

void block_release(free_lists *memory, const light_block *block) {
    light_block *owned = (light_block *)block;
    if (!ref_release(owned))
        return;
    if (block_is_compressed(block))
        mem_free(memory->services, owned, block->bytes);
    else
        free_lists_give(memory, owned, LIGHT_BLOCK_BYTES);
}

static uint64_t word_at(const light_planes *planes, size_t index) {
    uint64_t word = 0;
    if (index < WORDS)
        memcpy(&word, (const char *)planes + index * sizeof word, sizeof word);
    return word;
}

// Returns how many words it has written.
static size_t compress(const light_planes *planes, uint64_t words[BITMAP_WORDS + WORDS]) {
    size_t count = BITMAP_WORDS;
    for (size_t first = 0; first < WORDS; first += 64) {
        uint64_t bitmap = 0;
        for (size_t i = first; i < first + 64; i++) {
            const uint64_t difference = word_at(planes, i) ^ word_at(planes, i - LAYER_WORDS);
            words[count] = difference;
            count += difference != 0;
            bitmap |= (uint64_t)(difference != 0) << i % 64;
        }
        words[first / 64] = bitmap;
    }
    return count;
}

static void expand(const uint64_t *words, light_planes *planes) {
    uint64_t all[WORDS] = {0};
    const uint64_t *next = words + BITMAP_WORDS;
    for (size_t i = 0; i < BITMAP_WORDS; i++)
        for (uint64_t left = words[i]; left; left &= left - 1)
            all[i * 64 + (size_t)__builtin_ctzll(left)] = *next++;
    for (size_t i = LAYER_WORDS; i < WORDS; i++)
        all[i] ^= all[i - LAYER_WORDS];
    memcpy(planes, all, sizeof all);
}

static size_t compressed_count(const uint64_t *words) {
    size_t count = BITMAP_WORDS;
    for (size_t i = 0; i < BITMAP_WORDS; i++)
        count += (size_t)__builtin_popcountll(words[i]);
    return count;
}

static light_block *block_of_words(free_lists *memory, const uint64_t *words, size_t count) {
    _Static_assert(sizeof(light_block) + (BITMAP_WORDS + WORDS) * sizeof *words < LIGHT_BLOCK_BYTES,
                   "a compressed block is told by its size");
    const size_t bytes = sizeof(light_block) + count * sizeof *words;
    light_block *block = mem_alloc(memory->services, bytes);
    if (block) {
        *block = (light_block){.bytes = (uint32_t)bytes};
        memcpy(block->words, words, count * sizeof *words);
    }
    return block;
}

light_block *block_compress(free_lists *memory, const light_block *block) {
    if (block_is_compressed(block))
        return NULL;
    uint64_t words[BITMAP_WORDS + WORDS];
    return block_of_words(memory, words, compress(block_planes(block), words));
}

const light_planes *block_read(const light_block *block, light_planes *buffer) {
    if (!block_is_compressed(block))
        return block_planes(block);
    expand(block->words, buffer);
    return buffer;
}

uint64_t block_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION,
                                sizeof(light_block),
                                LAYOUT_FIELD(light_block, bytes),
                                FREE_LIST_HEADER,
                                free_list_size(LIGHT_BLOCK_BYTES),
                                LAYER_WORDS};
    return layout_hash(numbers, sizeof numbers);
}

void block_save(const light_block *block, writer *out) {
    uint64_t words[BITMAP_WORDS + WORDS];
    if (out->passes)
        write_address(out, block);
    else if (block_is_compressed(block))
        write_bytes(out, block->words, block->bytes - sizeof *block);
    else
        write_bytes(out, words, compress(block_planes(block), words) * sizeof *words);
}

wick_status block_restore(free_lists *memory, reader *in, light_block **out, wick_error *error) {
    if (in->passes) {
        *out = ref_retain(read_address(in));
        return WICK_OK;
    }
    uint64_t words[BITMAP_WORDS + WORDS];
    read_bytes(in, words, BITMAP_WORDS * sizeof *words);
    const size_t count = compressed_count(words);
    read_bytes(in, words + BITMAP_WORDS, (count - BITMAP_WORDS) * sizeof *words);
    if (in->failed)
        return WICK_OK;
    *out = block_of_words(memory, words, count);
    return *out ? WICK_OK : fail_memory(error);
}
