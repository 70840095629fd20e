// The paint kernels, built once for each CPU level. Their inner loops have fixed lengths and no
// branches, so that the compiler makes vectors of them.

#include "edit/paint_kernels.h"

#include "section/bit_plane_ops.h"

enum { LAYER_CELLS = 256 };

static void add_within(const axis_terms *terms, int32_t limit, bit_plane *cells) {
    int32_t least = INT32_MAX, most = 0;
    for (int x = 0; x < 16; x++) {
        least = terms->of[0][x] < least ? terms->of[0][x] : least;
        most = terms->of[0][x] > most ? terms->of[0][x] : most;
    }
    for (int y = 0; y < 16; y++) {
        int32_t left[16], some = 0, all = -1;
        for (int z = 0; z < 16; z++) {
            left[z] = limit - terms->of[1][y] - terms->of[2][z];
            some |= -(left[z] >= least);
            all &= -(left[z] >= most);
        }
        if (all)
            vec_store(cells->rows[y], vec_ones());
        if (all || !some)
            continue;
        int32_t rows[16] = {0};
#pragma GCC unroll 16
        for (int x = 0; x < 16; x++)
            for (int z = 0; z < 16; z++)
                rows[z] |= -(terms->of[0][x] <= left[z]) & 1 << x;
        for (int z = 0; z < 16; z++)
            cells->rows[y][z] |= (uint16_t)rows[z];
    }
}

static void choose(uint64_t key, const uint32_t *thresholds, uint32_t count, const bit_plane *cells,
                   index_bytes *out) {
    const uint32_t low = (uint32_t)key, high = (uint32_t)(key >> 32);
    for (uint32_t y = 0; y < 16; y++) {
        uint8_t *layer = out->cells + y * LAYER_CELLS;
        if (!vec_any(bit_plane_layer(cells, y))) {
            fill_vectors(layer, LAYER_CELLS / sizeof(vec), vec_zero());
            continue;
        }
        uint32_t draws[LAYER_CELLS], reached[LAYER_CELLS];
        for (uint32_t i = 0; i < LAYER_CELLS; i++) {
            uint32_t hash = ((y * LAYER_CELLS + i) ^ low) * 0x9E3779B1U;
            hash = ((hash ^ hash >> 15) + high) * 0x85EBCA77U;
            draws[i] = (hash ^ hash >> 13) * 0xC2B2AE3DU;
            reached[i] = 0;
        }
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t threshold = thresholds[k];
            for (int i = 0; i < LAYER_CELLS; i++)
                reached[i] += draws[i] >= threshold;
        }
        for (int i = 0; i < LAYER_CELLS; i++)
            layer[i] = (uint8_t)reached[i];
    }
}

const paint_kernels PER_CPU(paint_kernels) = {.add_within = add_within, .choose = choose};
