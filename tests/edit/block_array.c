// The edit calls, done cell by cell on plain arrays.

#include "edit/block_array.h"

block_array *array_new(void) {
    block_array *array = must_allocate(1, sizeof *array);
    memset(array->states, 0xFF, sizeof array->states);
    memset(array->biomes, 0xFF, sizeof array->biomes);
    return array;
}

void array_set(block_array *array, size_t cell, uint32_t state, uint8_t payload) {
    if (array->states[cell] == UNSET)
        array->first_set[cell] = ++array->clock;
    array->states[cell] = state;
    array->payloads[cell] = payload;
}

static void random_span(prng *rng, int kind, int32_t *low, int32_t *high) {
    *low = rng_between(rng, LOW, HIGH);
    *high = *low + rng_below(rng, kind == 0 ? 4 : SIDE);
    *high = *high > HIGH ? HIGH : *high;
    if (kind == 1 || (kind > 1 && rng_chance(rng, 30))) {
        *low &= ~15;
        *high |= 15;
    }
}

wick_box random_box(prng *rng) {
    const int kind = rng_below(rng, 5);
    wick_box box;
    random_span(rng, kind, &box.min_x, &box.max_x);
    random_span(rng, kind, &box.min_y, &box.max_y);
    random_span(rng, kind, &box.min_z, &box.max_z);
    return box;
}

void array_fill(block_array *array, wick_box box, uint32_t state) {
    EACH_CELL(box) {
        array_set(array, cell_at(x, y, z), state, 0);
    }
}

void array_fill_biome(block_array *array, wick_box box, uint32_t biome) {
    EACH_CELL(box) {
        array->biomes[cube_at(x, y, z)] = biome;
    }
}

void array_unset(block_array *array, wick_box box) {
    EACH_CELL(box) {
        array_set(array, cell_at(x, y, z), UNSET, 0);
        if (x + 3 <= box.max_x && y + 3 <= box.max_y && z + 3 <= box.max_z)
            array->biomes[cell_at(x, y, z)] = UNSET;
    }
}

void array_replace(block_array *array, const block_array *world, wick_box box, uint32_t from,
                   uint32_t to) {
    EACH_CELL(box) {
        const size_t cell = cell_at(x, y, z);
        if ((array->states[cell] == UNSET && world ? world : array)->states[cell] == from)
            array_set(array, cell, to, 0);
    }
}

static bool is_within(int32_t x, int32_t y, int32_t z) {
    return x >= LOW && x <= HIGH && y >= LOW && y <= HIGH && z >= LOW && z <= HIGH;
}

void array_paste(block_array *array, const block_array *source, wick_box box, const int32_t by[3],
                 uint32_t flags) {
    EACH_CELL(box) {
        const uint32_t state = source->states[cell_at(x, y, z)];
        if (state != UNSET &&
            !(flags & WICK_WITHOUT_AIR && toy_block(state)->flags & WICK_BLOCK_AIR))
            array_set(array, cell_at(x + by[0], y + by[1], z + by[2]), state,
                      flags & WICK_WITHOUT_PAYLOADS ? 0 : source->payloads[cell_at(x, y, z)]);
        const uint32_t biome = source->biomes[cube_at(x, y, z)];
        const int32_t to[3] = {(x & ~3) + 2 + by[0], (y & ~3) + 2 + by[1], (z & ~3) + 2 + by[2]};
        if (biome != UNSET && !(flags & WICK_WITHOUT_BIOMES) && is_within(to[0], to[1], to[2]))
            array->biomes[cube_at(to[0], to[1], to[2])] = biome;
    }
}

void assert_same_arrays(const block_array *found, const block_array *expected) {
    if (memcmp(found, expected, offsetof(block_array, first_set)) == 0)
        return;
    EACH_CELL(EVERYWHERE) {
        const size_t i = cell_at(x, y, z);
        require(found->states[i] == expected->states[i] &&
                    found->biomes[i] == expected->biomes[i] &&
                    found->payloads[i] == expected->payloads[i],
                "%d %d %d has state %d, biome %d and payload %d, not %d, %d and %d", x, y, z,
                found->states[i], found->biomes[i], found->payloads[i], expected->states[i],
                expected->biomes[i], expected->payloads[i]);
    }
}
