// Block light for a single section with nothing around it, the fast path of light_section.
//
// One section fits the L1 cache, so it is cheaper to step all its layers than to track a frontier.
// The set of cells that hold a level or more only grows as the level falls. Going from L - 1 to L
// flips one bit of a Gray code, so each level's set is XORed into one plane, and decoded at the
// end.

#include "light/kernel/kernels.h"

#include "section/bit_plane_ops.h"

ALWAYS_INLINE void grow(bit_plane *reached, const bit_plane *passable, const bit_plane *emitters,
                        light_planes *gray, int bit) {
    vec below = vec_zero(), own = bit_plane_layer(reached, 0);
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++) {
        const vec above = y < 15 ? bit_plane_layer(reached, y + 1) : vec_zero();
        const vec beside = cells_beside(own);
        vec cells = vec_or(
            own, vec_and(vec_or(beside, vec_or(below, above)), bit_plane_layer(passable, y)));
        if (emitters)
            cells = vec_or(cells, bit_plane_layer(emitters, y));
        vec_store(reached->rows[y], cells);
        vec_store(gray->bits[y][bit], vec_xor(vec_load(gray->bits[y][bit]), cells));
        below = own;
        own = above;
    }
}

static void propagate_single_section(const block_masks *section, light_planes *out) {
    bit_plane reached;
    bit_plane_clear(&reached);
    fill_vectors(out, sizeof *out / sizeof(vec), vec_zero());
    for (int level = 31 - __builtin_clz(section->emissions | 1); level >= 1; level--) {
        if (section->emissions >> level & 1)
            grow(&reached, section->passable, masks_emitters(section, level), out,
                 __builtin_ctz(level));
        else
            grow(&reached, section->passable, NULL, out, __builtin_ctz(level));
    }
    for (int y = 0; y < 16; y++) {
        vec bits = vec_load(out->bits[y][3]);
#pragma GCC unroll 3
        for (int bit = 2; bit >= 0; bit--)
            vec_store(out->bits[y][bit], bits = vec_xor(bits, vec_load(out->bits[y][bit])));
    }
}

const light_kernels PER_CPU(light_kernels) = {
    &PER_CPU(light_planes_kernels), &PER_CPU(masks_kernels), propagate_single_section,
    PER_CPU(propagate_full), PER_CPU(propagate_incremental)};
