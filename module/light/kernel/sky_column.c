// Sky-column updates: the fast path of incremental propagation for one block under the open sky.
//
// Such a block mostly changes sky light only in the column of cells below it, as the cells around
// have light of their own. The column's new levels are worked out from the top down. If every cell
// in and beside it then obeys the rule, that is the one solution, and nothing needs a step.

#include "light/kernel/window_sections.h"

// A cell and the four beside it, as bits in a word of four rows.
typedef struct cell_bits {
    int first_row, own;
    uint64_t around;
} cell_bits;

// The least and the most light among some cells: 15 and 0 for none.
typedef struct level_range {
    unsigned least, most;
} level_range;

// The column so far, from the changed cell down.
typedef struct sky_column {
    cell_bits bits;
    unsigned above;      // the new level of the last cell
    bool above_passable; // so that the next one could light it
    int count;
    // For each cell, its old level XOR its new one. There is room to write 16 at a time.
    uint8_t flips[(MAX_SKY_SECTIONS + 1) * 16];
} sky_column;

typedef enum column_state { GOES_ON, ENDS, SPREADS } column_state;

ALWAYS_INLINE uint64_t rows_at(const uint16_t rows[16], cell_bits bits) {
    uint64_t word;
    memcpy(&word, rows + bits.first_row, sizeof word);
    return word;
}

ALWAYS_INLINE level_range levels_among(const uint64_t planes[4], uint64_t cells) {
    if (!(cells & ~(planes[0] & planes[1] & planes[2] & planes[3])))
        return (level_range){15, cells ? 15 : 0};
    level_range range = {0, 0};
    uint64_t dimmest = cells, brightest = cells;
    for (int bit = 3; bit >= 0; bit--) {
        const uint64_t clear = dimmest & ~planes[bit], set = brightest & planes[bit];
        range.least = 2 * range.least + !clear;
        range.most = 2 * range.most + (set != 0);
        dimmest = clear ? clear : dimmest;
        brightest = set ? set : brightest;
    }
    return range;
}

ALWAYS_INLINE column_state add_cell(sky_column *column, const block_masks *masks,
                                    const light_planes *light, int y) {
    const cell_bits bits = column->bits;
    uint64_t planes[4];
    unsigned before = 0;
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        planes[bit] = rows_at(light->bits[y][bit], bits);
        before |= (unsigned)(planes[bit] >> bits.own & 1) << bit;
    }
    const uint64_t passable = rows_at(masks->passable->rows[y], bits);
    const level_range beside = levels_among(planes, passable & bits.around);
    const unsigned brightest = beside.most > column->above ? beside.most : column->above;
    const bool direct =
        column->above == 15 && rows_at(masks->transparent->rows[y], bits) >> bits.own & 1;
    const bool open = passable >> bits.own & 1;
    const unsigned now = direct ? 15 : open && brightest > 0 ? brightest - 1 : 0;
    if (column->above_passable && now > column->above + 1)
        return SPREADS;
    // The changed cell may now take light from below, whatever it had.
    if (now == before && column->count > 0)
        return ENDS;
    // A dimmer cell beside it may have had its light from it, or may now take some.
    if (beside.least < before || beside.least + 1 < now)
        return SPREADS;
    column->flips[column->count++] = (uint8_t)(before ^ now);
    column->above = now;
    column->above_passable = open;
    return GOES_ON;
}

// Adds the cells from layer `y` down that are open air with full sky light all around, which is
// most of any shadow. The cells above have that light around them too, so none can take any from
// these. Returns the layer at which they end.
ALWAYS_INLINE int add_open_air(sky_column *column, const block_masks *masks,
                               const light_planes *light, int y) {
    const cell_bits bits = column->bits;
    const uint64_t own = UINT64_C(1) << bits.own, all = own | bits.around;
    // Each goes from 14 to 15 if the cell above it has 15, and otherwise back.
    const uint64_t was_14 = column->above == 15 ? own : 0;
    const int first = y;
    for (; y >= 0; y--) {
        const uint16_t(*planes)[16] = light->bits[y];
        if (all & ~((rows_at(planes[0], bits) ^ was_14) & rows_at(planes[1], bits) &
                    rows_at(planes[2], bits) & rows_at(planes[3], bits) &
                    rows_at(masks->transparent->rows[y], bits)))
            break;
    }
    if (y < first) {
        memset(column->flips + column->count, 14 ^ 15, 16);
        column->count += first - y;
        column->above = was_14 ? 15 : 14;
        column->above_passable = true;
    }
    return y;
}

ALWAYS_INLINE bool is_plain(const block_masks *masks) {
    return !(masks->shaped_count | masks->partial_opacities);
}

// Follows the column down from a layer, and returns whether the change stays within it.
static bool follow_column(incremental_pass *pass, sky_column *column, int section, int y) {
    for (int left = MAX_SKY_SECTIONS; section >= 0; section--, left--, y = 15) {
        const block_masks *masks = window_masks(pass, WINDOW_CENTRE, section);
        if (left == 0 || !is_plain(masks))
            return false;
        const light_planes *light = *window_light(pass, WINDOW_CENTRE, section);
        for (; (y = add_open_air(column, masks, light, y)) >= 0; y--) {
            const column_state state = add_cell(column, masks, light, y);
            if (state != GOES_ON)
                return state == ENDS;
        }
    }
    return true;
}

static void write_column(incremental_pass *pass, const sky_column *column,
                         const changed_cells *top) {
    const uint32_t z = top->cell >> 4 & 15, x_bit = 1U << (top->cell & 15);
    const uint8_t *flip = column->flips, *end = flip + column->count;
    int y = top->cell >> 8, section = top->section;
    // Only the changed cell itself can have kept its level.
    if (*flip == 0) {
        flip++;
        section -= y == 0;
        y = (y - 1) & 15;
    }
    for (; flip < end; section--, y = 15) {
        window_section *sec = window_section_at(pass, WINDOW_CENTRE, section);
        light_planes *light = sec ? writable(pass, sec) : NULL;
        if (!light)
            return;
        for (; y >= 0 && flip < end; y--, flip++)
            for (unsigned left = *flip; left; left &= left - 1)
                light->bits[y][__builtin_ctz(left)][z] ^= (uint16_t)x_bit;
    }
}

static bool is_under_open_sky(incremental_pass *pass, const changed_cells *change) {
    const int section = change->section + cell_on_side(change->cell, WICK_FACE_UP);
    return light_level_at(*window_light(pass, WINDOW_CENTRE, section),
                          cell_beyond(change->cell, WICK_FACE_UP)) == 15 &&
           is_plain(window_masks(pass, WINDOW_CENTRE, section));
}

bool update_sky_column(incremental_pass *pass) {
    const changed_cells *change = pass->window->changes;
    if (pass->window->change_count != 1 || change->cell == MANY_CELLS ||
        sides_of_cell(change->cell) >> WICK_FACE_NORTH || !is_under_open_sky(pass, change))
        return false;
    const int x = change->cell & 15, z = change->cell >> 4 & 15;
    sky_column column;
    column.bits.first_row = z < 14 ? z - 1 : 12;
    column.bits.own = (z - column.bits.first_row) * 16 + x;
    const uint64_t own = UINT64_C(1) << column.bits.own;
    column.bits.around = own << 1 | own >> 1 | own << 16 | own >> 16;
    column.above = 15;
    column.above_passable = true;
    column.count = column.flips[0] = 0;
    if (!follow_column(pass, &column, change->section, change->cell >> 8) || pass->failed)
        return false;
    write_column(pass, &column, change);
    return true;
}
