#include "anvil/light_bounds.h"

#include <stdlib.h>
#include <sys/param.h>

#define LAYER_CELLS 256U

bool light_bounds_create(light_bounds *bounds, uint32_t section_count) {
    size_t cells = (size_t)section_count * WICK_SECTION_CELLS;
    uint8_t *levels = malloc(4 * cells);
    if (!levels)
        return false;
    *bounds = (light_bounds){cells, levels, levels + cells, levels + 2 * cells, levels + 3 * cells};
    return true;
}

void light_bounds_unpack(mc_layers layers, uint8_t *levels) {
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        levels[cell] = (uint8_t)wick_nibble(layers.bytes + cell / LAYER_CELLS * layers.stride,
                                            cell % LAYER_CELLS);
}

typedef enum passage {
    ALONG_SAVED_LIGHT, // only into a cell that was saved one level dimmer
    WHERE_BLOCKS_ALLOW // the upper bound stands in for the blocks: where they stop light, it is
                       // lower
} passage;

// Propagates `levels` at a cost of one for each step.
static void propagate(const light_bounds *bounds, uint8_t *levels, passage way) {
    const uint8_t *end = levels + bounds->cell_count;
    for (uint8_t level = 15; level > 1; level--) {
        for (uint8_t *at = levels; (at = memchr(at, level, (size_t)(end - at))); at++) {
            size_t cell = (size_t)(at - levels), x = cell % 16, z = cell / 16 % 16;
            const size_t neighbours[6] = {
                x > 0 ? cell - 1 : cell,
                x < 15 ? cell + 1 : cell,
                z > 0 ? cell - 16 : cell,
                z < 15 ? cell + 16 : cell,
                cell >= LAYER_CELLS ? cell - LAYER_CELLS : cell,
                cell + LAYER_CELLS < bounds->cell_count ? cell + LAYER_CELLS : cell,
            };
            for (int i = 0; i < 6; i++) {
                size_t next = neighbours[i];
                uint8_t reached = MIN((uint8_t)(level - 1), bounds->upper[next]);
                if (reached > levels[next] &&
                    (way == WHERE_BLOCKS_ALLOW || bounds->saved[next] == level - 1))
                    levels[next] = reached;
            }
        }
    }
}

// A level above the upper bound is stale for certain, as when a lamp was taken away. The dimmer
// cells around it lie within the bounds, but are as stale, unless they are also in reach of the
// light saved where the unknown can enter: the chunk's sides, and blocks that may be lamps.
void light_bounds_drop_stale(light_bounds *bounds) {
    uint8_t *saved = bounds->saved;
    const uint8_t *upper = bounds->upper;
    bool has_stale = false;
    for (size_t cell = 0; cell < bounds->cell_count; cell++) {
        size_t x = cell % 16, z = cell / 16 % 16;
        bool is_entry = x % 15 == 0 || z % 15 == 0 || upper[cell] == 15;
        bounds->supported[cell] = is_entry ? MIN(saved[cell], upper[cell]) : 0;
        bounds->stale[cell] = saved[cell] > upper[cell] ? saved[cell] : 0;
        has_stale |= saved[cell] > upper[cell];
    }
    if (!has_stale)
        return;
    propagate(bounds, bounds->stale, ALONG_SAVED_LIGHT);
    propagate(bounds, bounds->supported, WHERE_BLOCKS_ALLOW);
    for (size_t cell = 0; cell < bounds->cell_count; cell++)
        if (saved[cell] > upper[cell] ||
            (bounds->stale[cell] == saved[cell] && bounds->supported[cell] < saved[cell]))
            saved[cell] = 0;
}
