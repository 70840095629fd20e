// Kernels over light planes: fill, digest, and conversion to and from the game's nibble arrays.

#include "light/kernel/light_planes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "light/kernel/step.h"

#ifndef KERNEL_AVX2
#define FOUR(x) x, x, x, x
#define ROWS                                                                                       \
    { FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF), FOUR(0xFFFF) }
#define LAYER                                                                                      \
    { ROWS, ROWS, ROWS, ROWS }
#define LAYERS LAYER, LAYER, LAYER, LAYER
const light_planes all_dark = {{{{0}}}};
const light_planes all_bright = {{LAYERS, LAYERS, LAYERS, LAYERS}};
#endif

ALWAYS_INLINE vec level_bit(uint32_t level, int bit) {
    return vec_splat16(level >> bit & 1 ? 0xFFFF : 0);
}

ALWAYS_INLINE bool layer_is(const light_planes *light, int y, uint32_t level) {
    vec differ = vec_zero();
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++)
        differ = vec_or(differ, vec_xor(vec_load(light->bits[y][bit]), level_bit(level, bit)));
    return !vec_any(differ);
}

static uint32_t uniform_level(const light_planes *light) {
    const uint32_t level = light_level_at(light, 0);
    for (int y = 0; y < 16; y++)
        if (!layer_is(light, y, level))
            return WICK_LEVEL_MIXED;
    return level;
}

// Dark layers at the bottom and uniform ones at the top are counted, not hashed, as most sections
// have some.
static uint64_t digest(const light_planes *light) {
    int first = 0, end = 16;
    while (first < 16 && layer_is(light, first, 0))
        first++;
    if (first == 16)
        return 0;
    const uint32_t top = light_level_at(light, WICK_SECTION_CELLS - 1);
    while (end > first && layer_is(light, end - 1, top))
        end--;
    if (end == 0)
        return top;
    const uint64_t hash = XXH3_64bits(light->bits[first], (end - first) * sizeof light->bits[0]);
    return (hash + (first * 16 + top) * UINT64_C(0x9E3779B97F4A7C15)) | UINT64_C(1) << 63;
}

static void fill(light_planes *light, uint32_t level) {
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        const vec value = level_bit(level, bit);
#pragma GCC unroll 16
        for (int y = 0; y < 16; y++)
            vec_store(light->bits[y][bit], value);
    }
}

static void copy(light_planes *to, const light_planes *from) {
    copy_layers(to, from, 0, 15);
}

// A byte of each plane holds eight cells. Three rounds of exchanges turn those four bytes into
// the four that hold two cells each, which end up in the order a, c, b, d.
static void pack(const light_planes *light, uint8_t *array) {
    vec last[4] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    const uint8_t *packed = (const uint8_t *)&all_dark; // `last`, in the array's form
    for (int y = 0; y < 16; y++) {
        vec a = vec_load(light->bits[y][0]), b = vec_load(light->bits[y][1]);
        vec c = vec_load(light->bits[y][2]), d = vec_load(light->bits[y][3]);
        if (!vec_any(vec_or(vec_or(a, b), vec_or(c, d)))) {
            fill_vectors(array + y * 128, 4, a);
            continue;
        }
        // Open sky and tall shade repeat the last layer.
        const bool repeats = !vec_any(vec_or(vec_or(vec_xor(a, last[0]), vec_xor(b, last[1])),
                                             vec_or(vec_xor(c, last[2]), vec_xor(d, last[3]))));
        if (repeats) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                vec_store(array + y * 128 + i * 32, vec_load(packed + i * 32));
            continue;
        }
        last[0] = a, last[1] = b, last[2] = c, last[3] = d;
        packed = array + y * 128;
        vec_exchange(&a, &b, 1, 0x5555), vec_exchange(&c, &d, 1, 0x5555);
        vec_exchange(&a, &c, 2, 0x3333), vec_exchange(&b, &d, 2, 0x3333);
        vec_exchange(&a, &b, 4, 0x0F0F), vec_exchange(&c, &d, 4, 0x0F0F);
        vec_store_interleaved4(array + y * 128, a, c, b, d);
    }
}

static void unpack(const uint8_t *array, light_planes *light) {
    for (int y = 0; y < 16; y++) {
        vec a, b, c, d;
        vec_load_interleaved4(array + y * 128, &a, &c, &b, &d);
        vec_exchange(&a, &b, 4, 0x0F0F), vec_exchange(&c, &d, 4, 0x0F0F);
        vec_exchange(&a, &c, 2, 0x3333), vec_exchange(&b, &d, 2, 0x3333);
        vec_exchange(&a, &b, 1, 0x5555), vec_exchange(&c, &d, 1, 0x5555);
        vec_store(light->bits[y][0], a), vec_store(light->bits[y][1], b);
        vec_store(light->bits[y][2], c), vec_store(light->bits[y][3], d);
    }
}

const light_planes_kernels PER_CPU(light_planes_kernels) = {.level = uniform_level,
                                                            .digest = digest,
                                                            .fill = fill,
                                                            .copy = copy,
                                                            .pack = pack,
                                                            .unpack = unpack};
