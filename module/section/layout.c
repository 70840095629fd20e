// Section layouts: bit widths, and packing and gathering values one at a time.

#include "section/layout.h"

#include "base/error.h"

const layout native_layout = {.least_bits = 4, .most_bits = 8, .entry_bytes = 4};

// clang-format off
#define HOLDING(cells) {cells, (1U << 20) / (cells) + 1, (SECTION_CELLS + (cells) - 1) / (cells) * 8}
#define WIDTH(bits) HOLDING(64 / (bits))
#define FOUR_WIDTHS(bits) WIDTH(bits), WIDTH((bits) + 1), WIDTH((bits) + 2), WIDTH((bits) + 3)
const struct word_capacity word_capacities[33] = {
    {0, 0, 0},       FOUR_WIDTHS(1),  FOUR_WIDTHS(5),  FOUR_WIDTHS(9), FOUR_WIDTHS(13),
    FOUR_WIDTHS(17), FOUR_WIDTHS(21), FOUR_WIDTHS(25), FOUR_WIDTHS(29)};
// clang-format on

wick_status layout_of_supplier(layout *out, const wick_supplier *supplier, wick_error *error) {
    const uint32_t least = supplier->least_bits ? supplier->least_bits : native_layout.least_bits;
    const uint32_t usual_most = least > native_layout.most_bits ? least : native_layout.most_bits;
    const uint32_t most = supplier->most_bits ? supplier->most_bits : usual_most;
    *out =
        (layout){.least_bits = least,
                 .most_bits = most == WICK_NO_PALETTE ? 0 : most,
                 .direct_bits = supplier->direct_bits ? supplier->direct_bits : 32,
                 .entry_bytes = supplier->palette_entry_bytes ? supplier->palette_entry_bytes : 4};
    if (least > most || least > MAX_PALETTE_BITS || out->most_bits > MAX_PALETTE_BITS)
        return fail(
            error, WICK_INVALID,
            "wick_supplier wants palettes of %u to %u bits, which is no range within 1 to %d",
            least, most, MAX_PALETTE_BITS);
    if (out->direct_bits > 32)
        return fail(error, WICK_INVALID, "wick_supplier has direct_bits %u, not 1 to 32",
                    out->direct_bits);
    if (out->entry_bytes != 2 && out->entry_bytes != 4)
        return fail(error, WICK_INVALID, "wick_supplier has palette_entry_bytes %u, not 2 or 4",
                    out->entry_bytes);
    return WICK_OK;
}

bool layout_fits(const layout *form, const wick_view *view) {
    if (view->bits == 0)
        return true;
    if (!view->palette)
        return form->most_bits == 0 && view->bits == form->direct_bits;
    return view->bits <= form->most_bits && view->palette_entry_bytes == form->entry_bytes &&
           view->bits == layout_index_bits(form, view->palette_count);
}

wick_status view_gather(const wick_view *view, const uint16_t *cells, uint32_t count,
                        uint32_t *states, wick_error *error) {
    // A copy, which the stores below cannot alias.
    const wick_view fixed = *view;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = fixed.bits ? view_value_at(&fixed, cells[i]) : fixed.state;
        if (fixed.palette && value >= fixed.palette_count) {
            view_index_error(view, error);
            return WICK_BAD_VIEW;
        }
        states[i] = fixed.palette ? view_palette_entry(&fixed, value) : value;
    }
    return WICK_OK;
}

void pack_values(const uint32_t values[SECTION_CELLS], uint32_t bits, uint64_t *words) {
    const uint32_t per_word = 64 / bits;
    for (uint32_t cell = 0; cell < SECTION_CELLS; words++) {
        uint64_t word = 0;
        for (uint32_t i = 0; i < per_word && cell < SECTION_CELLS; i++)
            word |= (uint64_t)values[cell++] << i * bits;
        *words = word;
    }
}
