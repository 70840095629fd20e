#include "commands/verify/compare.h"

#define ROW_BYTES 8U

static uint32_t distance(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

static void compare_row(chunk_difference *difference, const mc_neighbourhood *around, uint32_t kind,
                        int32_t y, int32_t z, const uint8_t *saved_row,
                        const uint8_t *computed_row) {
    wrong_cell *worst = &difference->worst;
    for (uint32_t x = 0; x < 16; x++) {
        uint32_t saved = wick_nibble(saved_row, x);
        uint32_t computed = wick_nibble(computed_row, x);
        if (!mc_level_is_wrong(around, (int32_t)x, z, saved, computed))
            continue;
        difference->wrong[kind]++;
        if (distance(saved, computed) > distance(worst->saved, worst->computed))
            *worst = (wrong_cell){.x = difference->position.x * 16 + (int32_t)x,
                                  .y = y,
                                  .z = difference->position.z * 16 + z,
                                  .kind = kind,
                                  .saved = saved,
                                  .computed = computed};
    }
}

static void compare_section(chunk_difference *difference, const mc_neighbourhood *around,
                            uint32_t kind, int32_t section_y, mc_layers saved, mc_layers computed) {
    // Nearly every section is right, and one comparison shows it.
    if (mc_layers_equal(saved, computed))
        return;
    for (int32_t y = 0; y < 16; y++) {
        for (int32_t z = 0; z < 16; z++) {
            const uint8_t *saved_row = saved.bytes + y * saved.stride + z * ROW_BYTES;
            const uint8_t *computed_row = computed.bytes + y * computed.stride + z * ROW_BYTES;
            if (memcmp(saved_row, computed_row, ROW_BYTES) != 0)
                compare_row(difference, around, kind, section_y * 16 + y, z, saved_row,
                            computed_row);
        }
    }
}

static void compare_kind(chunk_difference *difference, const mc_neighbourhood *around,
                         const wick_chunk_light *computed, uint32_t kind) {
    mc_height height = around->chunks[1][1]->height;
    mc_layers saved[MC_MAX_SECTIONS + 2];
    mc_saved_light(around, kind, height, computed, saved);
    for (int32_t i = 0; i < (int32_t)height.section_count + 2; i++) {
        int32_t section_y = height.first_section - 1 + i;
        compare_section(difference, around, kind, section_y, saved[i],
                        mc_layers_computed(computed, kind, section_y));
    }
}

chunk_difference compare_light(const mc_neighbourhood *around, const wick_chunk_light *computed,
                               bool has_sky) {
    chunk_difference difference = {.position = {computed->x, computed->z}};
    compare_kind(&difference, around, computed, WICK_BLOCK_LIGHT);
    if (has_sky)
        compare_kind(&difference, around, computed, WICK_SKY_LIGHT);

    wrong_cell *worst = &difference.worst;
    int32_t section_y = (worst->y - (worst->y & 15)) / 16;
    worst->state = mc_section_state(mc_chunk_section(around->chunks[1][1], section_y),
                                    wick_cell_index(worst->x, worst->y, worst->z));
    return difference;
}
