// Shadowcasting. A beam is a range of slopes whose rays are all unblocked so far. At each depth it
// tests all its steps with one load, and splits where some are blocked. So the cost follows the
// outline of what is seen, and nothing behind a wall is read.
//
// The cells that a beam reaches at one depth are a run, along a row or a column. Only the two ends
// of each run are flipped in a bitmap, and a prefix XOR at the end fills all runs at once.

#include "plane/sweep.h"

#include <string.h>

typedef struct beam {
    uint32_t low, high; // slopes; `high` is just outside it
    unsigned depth;
} beam;

typedef struct octant_view {
    const ray_table *rays;
    const uint8_t *disc, *barriers;
    size_t origin, row_bits; // in `barriers`
    unsigned radius;
    uint64_t *ends;
    unsigned middle, depth_bits, across_bits; // in `ends`; backward ones wrap around
    unsigned deepest, last_step;              // that any beam has tried
} octant_view;

// Bits that a load at any position is sure to hold.
enum { LOADED_BITS = 56 };

// The first step from `from` whose bit differs from `skipped`, or else `end` or more.
ALWAYS_INLINE unsigned skip_steps(const octant_view *view, unsigned depth, unsigned from,
                                  unsigned end, uint64_t skipped) {
    const size_t row = view->origin + depth * view->row_bits;
    do {
        uint64_t word;
        memcpy(&word, view->barriers + (row + from) / 8, sizeof word);
        const unsigned same =
            __builtin_ctzll((word ^ skipped) >> (row + from) % 8 | UINT64_C(1) << LOADED_BITS);
        if (same < LOADED_BITS)
            return from + same;
        from += LOADED_BITS;
    } while (from < end);
    return from;
}

ALWAYS_INLINE void flip(uint64_t *bits, unsigned at) {
    bits[at / 64] ^= UINT64_C(1) << at % 64;
}

// Takes the beam one deeper and records its run there. False once it has no more to reach.
ALWAYS_INLINE bool advance_beam(const octant_view *view, beam *b) {
    const unsigned depth = ++b->depth, limit = view->disc[depth] + 1U;
    const unsigned first = ray_first_cell(b->low, depth), end = ray_first_cell(b->high, depth);
    if (first >= limit)
        return false;
    const unsigned line = view->middle + depth * view->depth_bits;
    flip(view->ends, line + first * view->across_bits);
    flip(view->ends, line + (end < limit ? end : limit) * view->across_bits);
    return depth < view->radius;
}

// True if all the beam's steps are open. Otherwise pushes the beams on each side of the first
// blocked stretch, without branching on whether they are empty, which is hard to predict.
ALWAYS_INLINE bool test_beam(octant_view *view, beam b, beam **stack_top) {
    const unsigned depth = b.depth, end = ray_step(b.high - 1, depth) + 1;
    const unsigned first = ray_step(b.low, depth);
    view->last_step = end - 1 > view->last_step ? end - 1 : view->last_step;
    const unsigned blocked = skip_steps(view, depth, first, end, 0);
    if (blocked >= end)
        return true;
    const unsigned open = skip_steps(view, depth, blocked, end, UINT64_MAX);
    **stack_top =
        (beam){ray_min_slope(view->rays, depth, open < end ? open : end - 1), b.high, depth};
    *stack_top += open < end;
    **stack_top = (beam){b.low, ray_min_slope(view->rays, depth, blocked), depth};
    *stack_top += blocked > first;
    return false;
}

// The first step is a special case, as an object in the starting cell does not block it.
ALWAYS_INLINE void sweep_octant(octant_view *view, unsigned exits_blocked, uint32_t min_slope) {
    const uint32_t diagonal = ray_min_slope(view->rays, 0, 1);
    beam b = {exits_blocked & 1 ? diagonal : min_slope,
              exits_blocked & 2 ? diagonal : SLOPE_ONE + 1, 0};
    if (b.low == b.high || !advance_beam(view, &b))
        return;
    beam waiting[RADII + 1],
        *stack_top = waiting; // a stack: one for each depth, and the next to run
    for (;; b = *--stack_top) {
        while (test_beam(view, b, &stack_top) && advance_beam(view, &b))
            continue;
        view->deepest = b.depth > view->deepest ? b.depth : view->deepest;
        if (stack_top == waiting)
            return;
    }
}

// The first bitmap of `scratch` gets the ends of runs along rows, and the second along columns.
ALWAYS_INLINE void orient(octant_view *view, unsigned octant, uint64_t *scratch) {
    const bool turned = octant & OCTANT_DEPTH_IS_X;
    const unsigned row_bits = (unsigned)mask_row_words(view->radius) * 64;
    const unsigned depth_bits = turned ? 1 : row_bits, across_bits = turned ? row_bits : 1;
    view->ends = scratch + (turned ? mask_words(view->radius) : 0);
    // Going backward, a run's first cell is its last in the bitmap, and its end comes after that.
    view->middle = view->radius * (row_bits + 1) + (octant & OCTANT_ACROSS_BACK ? across_bits : 0);
    view->depth_bits = octant & OCTANT_DEPTH_BACK ? -depth_bits : depth_bits;
    view->across_bits = octant & OCTANT_ACROSS_BACK ? -across_bits : across_bits;
}

ALWAYS_INLINE box far_corner(const octant_view *view, unsigned octant) {
    const int depth = ((int)view->deepest + 1) * (octant & OCTANT_DEPTH_BACK ? -1 : 1);
    const int across = ((int)view->last_step / 2 + 1) * (octant & OCTANT_ACROSS_BACK ? -1 : 1);
    return octant & OCTANT_DEPTH_IS_X ? box_of_cell(depth, across) : box_of_cell(across, depth);
}

static void fill_runs(uint64_t *scratch, unsigned radius, box seen) {
    const size_t words = mask_row_words(radius);
    const uint64_t *column_ends = scratch + mask_words(radius);
    uint64_t columns[2 * RADII / 64] = {0};
    for (size_t at = (radius + seen.top) * words; at < (radius + seen.bottom) * words;) {
        uint64_t carry = 0;
        for (size_t i = 0; i < words; i++, at++) {
            uint64_t row = scratch[at];
#pragma GCC unroll 6
            for (unsigned shift = 1; shift < 64; shift *= 2)
                row ^= row << shift;
            row ^= carry;
            carry = -(row >> 63);
            columns[i] ^= column_ends[at];
            scratch[at] = row | columns[i];
        }
    }
}

box PER_CPU(plane_sweep)(const cell_grid *grid, const ray_table *rays, int x, int y,
                         unsigned radius, uint64_t *scratch) {
    memset(scratch, 0, sweep_scratch_words(radius) * sizeof *scratch);
    box seen = box_of_cell(0, 0);
#pragma GCC unroll 8
    for (unsigned octant = 0; octant < OCTANTS; octant++) {
        octant_view view = {.rays = rays,
                            .disc = rays->disc_widths[radius],
                            .barriers = grid->barriers,
                            .origin = barrier_bit(grid, octant, x, y),
                            .row_bits = barrier_row_bits(grid, octant),
                            .radius = radius};
        orient(&view, octant, scratch);
        // Two octants share each axis, and only one may flip its cells.
        if (radius > 0)
            sweep_octant(&view, octant_exits_blocked(grid, octant, cell_at(grid, x, y)),
                         octant & OCTANT_ACROSS_BACK);
        seen = box_union(seen, far_corner(&view, octant));
    }
    seen = box_clip(seen, box_grown(box_of_cell(0, 0), (int)radius));
    fill_runs(scratch, radius, seen);
    flip(scratch + radius * mask_row_words(radius), radius);
    return seen;
}

const plane_kernels PER_CPU(plane_kernels) = {PER_CPU(plane_sweep), PER_CPU(plane_paint)};
