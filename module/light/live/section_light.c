// Making, compressing and saving a section's light.

#include "light/live/section_light.h"

#include "base/handover.h"

enum {
    WORDS = sizeof(light_planes) / sizeof(uint64_t),
    LAYER_WORDS = WORDS / 16,
    BITMAP_WORDS = WORDS / 64,
};

section_light *section_light_create(free_lists *memory) {
    section_light *cached = free_lists_take(memory, SECTION_LIGHT_BYTES);
    if (cached)
        *cached = (section_light){.bytes = SECTION_LIGHT_BYTES};
    return cached;
}

void section_light_release(free_lists *memory, const section_light *cached) {
    section_light *owned = (section_light *)cached;
    if (!ref_release(owned))
        return;
    if (is_compressed(cached))
        mem_free(memory->services, owned, cached->bytes);
    else
        free_lists_give(memory, owned, SECTION_LIGHT_BYTES);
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

static section_light *from_words(free_lists *memory, const uint64_t *words, size_t count) {
    _Static_assert(sizeof(section_light) + (BITMAP_WORDS + WORDS) * sizeof *words <
                       SECTION_LIGHT_BYTES,
                   "compressed light is told by its size");
    const size_t bytes = sizeof(section_light) + count * sizeof *words;
    section_light *cached = mem_alloc(memory->services, bytes);
    if (cached) {
        *cached = (section_light){.bytes = (uint32_t)bytes};
        memcpy(cached->words, words, count * sizeof *words);
    }
    return cached;
}

section_light *section_light_compress(free_lists *memory, const section_light *cached) {
    if (is_compressed(cached))
        return NULL;
    uint64_t words[BITMAP_WORDS + WORDS];
    return from_words(memory, words, compress(planes_of(cached), words));
}

const light_planes *section_light_read(const section_light *cached, light_planes *buffer) {
    if (!is_compressed(cached))
        return planes_of(cached);
    expand(cached->words, buffer);
    return buffer;
}

uint64_t section_light_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION,
                                sizeof(section_light),
                                LAYOUT_FIELD(section_light, bytes),
                                FREE_LIST_HEADER,
                                free_list_size(SECTION_LIGHT_BYTES),
                                LAYER_WORDS};
    return layout_hash(numbers, sizeof numbers);
}

void section_light_save(const section_light *cached, writer *out) {
    uint64_t words[BITMAP_WORDS + WORDS];
    if (out->passes)
        write_address(out, cached);
    else if (is_compressed(cached))
        write_bytes(out, cached->words, cached->bytes - sizeof *cached);
    else
        write_bytes(out, words, compress(planes_of(cached), words) * sizeof *words);
}

wick_status section_light_restore(free_lists *memory, reader *in, section_light **out,
                                  wick_error *error) {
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
    *out = from_words(memory, words, count);
    return *out ? WICK_OK : fail_memory(error);
}
