#include "minecraft/chunk/paletted.h"

#include "minecraft/base/bytes.h"

void mc_pack_longs(void *longs, const uint32_t *values, size_t count, unsigned bits,
                   bool straddling) {
    uint64_t word = 0;
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        word |= (uint64_t)values[i] << used;
        used += bits;
        if (used + (straddling ? 1 : bits) <= 64)
            continue;
        longs = (uint8_t *)memcpy(longs, &(uint64_t){mc_le64(word)}, sizeof word) + sizeof word;
        used = straddling ? used - 64 : 0;
        word = used ? values[i] >> (bits - used) : 0;
    }
    if (used)
        memcpy(longs, &(uint64_t){mc_le64(word)}, sizeof word);
}

void mc_put_longs(mc_buffer *out, const uint32_t *values, size_t count, unsigned bits,
                  bool straddling) {
    const size_t size = mc_longs_needed(count, bits, straddling) * sizeof(uint64_t);
    uint8_t *longs = mc_put_room(out, size);
    if (longs)
        mc_pack_longs(longs, values, count, bits, straddling);
    for (size_t at = 0; longs && at < size; at += sizeof(uint64_t))
        memcpy(longs + at, &(uint64_t){mc_le64(mc_load_be64(longs + at))}, sizeof(uint64_t));
}

bool mc_unpack_longs(mc_span words, uint32_t *values, size_t count, unsigned bits,
                     bool straddling) {
    if (words.size != mc_longs_needed(count, bits, straddling) * sizeof(uint64_t))
        return false;
    for (size_t i = 0, per_word = 64 / bits; i < count; i++) {
        size_t at = straddling ? i * bits : i / per_word * 64 + i % per_word * bits;
        uint64_t word = mc_load_be64(words.bytes + at / 64 * 8) >> at % 64;
        if (at % 64 + bits > 64)
            word |= mc_load_be64(words.bytes + at / 64 * 8 + 8) << (64 - at % 64);
        values[i] = (uint32_t)word & ((1U << bits) - 1);
    }
    return true;
}

uint32_t mc_index_of(const uint32_t *values, uint32_t count, uint32_t value) {
    uint32_t index = 0;
    while (index < count && values[index] != value)
        index++;
    return index;
}

void mc_paletted_build(mc_paletted *section, uint32_t cell_count) {
    section->cell_count = cell_count;
    section->values[0] = section->cells[0];
    section->count = 1;
    if (memcmp(section->cells, section->cells + 1,
               (section->cell_count - 1) * sizeof *section->cells) == 0) {
        memset(section->cells, 0, section->cell_count * sizeof *section->cells);
        return;
    }
    uint16_t cache[1024] = {0}; // a direct-mapped cache of palette indices, by a value's low bits
    for (uint32_t *cell = section->cells, *end = cell + section->cell_count; cell < end; cell++) {
        uint16_t *index = &cache[*cell % (sizeof cache / sizeof *cache)];
        if (section->values[*index] != *cell) {
            *index = (uint16_t)mc_index_of(section->values, section->count, *cell);
            section->values[*index] = *cell;
            section->count += *index == section->count;
        }
        *cell = *index;
    }
}

void mc_put_indices(mc_buffer *out, const char *name, const mc_paletted *section, unsigned bits,
                    bool straddling) {
    mc_put_array(out, MC_NBT_LONG_ARRAY, name,
                 mc_longs_needed(section->cell_count, bits, straddling));
    mc_put_longs(out, section->cells, section->cell_count, bits, straddling);
}
