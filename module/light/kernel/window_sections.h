// The working state of incremental propagation, shared by incremental.c and point_source.c. A
// section of the window gets its state only once a change comes near it. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_WINDOW_SECTIONS_H
#define WICK_LIGHT_KERNEL_WINDOW_SECTIONS_H

#include "light/kernel/incremental.h"
#include "light/kernel/step.h"

typedef struct window_section {
    written_section id;
    const block_masks *masks;
    light_planes **light, **beside[FACES];
    struct window_section *next_to[FACES]; // found on first use
    const face_occlusion *occlusion;
    uint8_t *layer_memo;
    uint16_t seed_levels; // bit L: it has a source of level L
    layer_mask enterable; // as in its masks, or all layers if it has a light source
    layer_mask active[2]; // layers that a step must visit, by the parity of its level
    uint16_t slow_levels; // `seed_levels`, or all if it has occlusion or partial opacity
    // The cells of a layer that may change. Those on the window's outer edge depend on light from
    // outside it, and are left alone.
    uint16_t mutable_cells[16];
    bool prepared, written;
} window_section;

// Layers of one section, and of those beside it, whose light may be wrong at some levels.
typedef struct dirty_region {
    window_section *section;
    uint16_t levels;
    uint16_t until_lit; // the region is clean once this cell has light; or WHOLE_SECTION
    layer_changes reach;
} dirty_region;

typedef struct incremental_pass {
    const chunk_window *window;
    arena *scratch;
    uint16_t *index; // by column and section: 1 + its place in `sections`, or 0
    window_section **sections, **active[2];
    size_t section_count, active_count[2];
    // A LAYERS_* for each section, in 5x5 columns so that the outer chunks have neighbours too.
    uint8_t *layer_memo;
    ptrdiff_t offsets[FACES];
    dirty_region *dirty;
    size_t dirty_count;
    written_section *written;
    light_planes *dark;  // stands in for a missing neighbour
    light_planes *spare; // a copy of `spare_of`, for a step that may turn out to change nothing
    const light_planes *spare_of;
    window_section *unknown, *absent; // stand-in neighbours: not looked up yet, and not there
    bool out_of_memory;
} incremental_pass;

#define window_section_at PER_CPU(window_section_at)
#define link_neighbour PER_CPU(link_neighbour)
#define prepare_section PER_CPU(prepare_section)
#define copy_shared PER_CPU(copy_shared)

// Finds or makes a section's state. NULL without memory.
window_section *window_section_at(incremental_pass *pass, int column, int section);
// Looks up `next_to[face]`.
void link_neighbour(incremental_pass *pass, window_section *sec, int face);
// Finds a section's neighbours and face occlusion. Many sections turn out to be solid, so this
// waits until light steps into one.
void prepare_section(incremental_pass *pass, window_section *sec);
// Returns `spare`, filled with the section's uniform level. NULL without memory.
light_planes *copy_shared(incremental_pass *pass, const window_section *sec);

// The planes that a step may write to, or NULL without memory. Shared planes are copied on write: a
// step that does change them must call mark_written.
ALWAYS_INLINE light_planes *writable(incremental_pass *pass, const window_section *sec) {
    return planes_are_shared(pass->window->shared, *sec->light) ? copy_shared(pass, sec)
                                                                : *sec->light;
}

ALWAYS_INLINE void mark_written(incremental_pass *pass, window_section *sec, light_planes *light) {
    if (sec->written)
        return;
    sec->written = true;
    sec->id.was_shared = light == pass->spare;
    sec->id.next = pass->written;
    pass->written = &sec->id;
    *sec->light = light;
    pass->spare = sec->id.was_shared ? NULL : pass->spare;
}

enum {
    // With more changed cells than this, their footprints overlap so much that one general pass is
    // cheaper.
    MAX_POINT_SOURCES = 3,
    // A point source touches at most three sections of a column, and leaves at most two dirty
    // regions in each.
    POINT_SOURCE_REGIONS = MAX_POINT_SOURCES * WINDOW_COLUMNS * 3 * 2,
};

// The fast path of point_source.c. Applies all of the window's changes, and leaves dirty regions
// where other light must flow back in. Returns false, having changed nothing, if it does not cover
// them.
bool PER_CPU(update_point_sources)(incremental_pass *pass);

#endif
