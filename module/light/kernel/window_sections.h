// The working state of incremental propagation. A section of the window gets its state only once a
// change comes near it. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_WINDOW_SECTIONS_H
#define WICK_LIGHT_KERNEL_WINDOW_SECTIONS_H

#include "light/kernel/incremental.h"
#include "light/kernel/step.h"

typedef struct window_section {
    written_section id; // its `light` is NULL until the section is written
    const block_masks *masks;
    const light_planes **light, **beside[FACES]; // places in the pass's table
    light_planes *target;       // where a step writes: its copy, its own light, or NULL for a trial
    const light_planes *before; // once it is written
    struct window_section *next_to[FACES]; // found on first use
    const face_occlusion *occlusion;
    const bit_plane *stand_ins; // or NULL; see stand_ins.c
    uint8_t *layer_memo;
    uint16_t seed_levels;    // bit L: it has a source of level L
    uint16_t dynamic_levels; // those of them that a dynamic light has
    layer_mask enterable;    // as in its masks, or all layers if it has a light source
    layer_mask active[2];    // layers that a step must visit, by the parity of its level
    layer_mask sky_dirty;    // layers whose direct sky light may be wrong
    uint16_t slow_levels;    // `seed_levels`, or all with occlusion, partial opacity or stand-ins
    // The cells of a layer that may change. Those on the window's outer edge depend on light from
    // outside it, and are left alone.
    uint16_t mutable_cells[16];
    uint8_t neighbours; // with `occlusion_known`: the faces beyond which there is a section
    bool occlusion_known, prepared;
} window_section;

// Layers of one section, and of those beside it, whose light may be wrong at some levels.
typedef struct dirty_region {
    window_section *section;
    uint16_t levels;
    uint16_t until_lit; // the region is clean once this cell has light; or MANY_CELLS
    layer_changes reach;
    const bit_plane *until_all_lit; // the same for many cells; or NULL
} dirty_region;

typedef struct incremental_pass {
    const chunk_window *window;
    arena *scratch;
    // By column and section.
    const light_planes **light; // where `fetched`
    bool *fetched;
    uint16_t *index; // 1 + its place in `sections`, or 0
    window_section **sections, **active[2];
    size_t section_count, active_count[2];
    // A LAYERS_* for each section, in 5x5 columns so that the outer chunks have neighbours too.
    uint8_t *layer_memo;
    ptrdiff_t offsets[FACES];
    dirty_region *dirty;
    size_t dirty_count;
    incremental_result *result;
    const light_planes *dark;         // stands in for a missing neighbour
    light_planes *trial;              // for a step that may turn out to change nothing
    window_section *unknown, *absent; // placeholder neighbours: not looked up yet, and not there
    bool failed;
} incremental_pass;

#define window_section_at PER_CPU(window_section_at)
#define fetch_window_masks PER_CPU(fetch_window_masks)
#define link_neighbour PER_CPU(link_neighbour)
#define find_occlusion PER_CPU(find_occlusion)
#define prepare_section PER_CPU(prepare_section)
#define begin_writing PER_CPU(begin_writing)
#define gather_seeds PER_CPU(gather_seeds)
#define find_stand_ins PER_CPU(find_stand_ins)
#define update_sky_column PER_CPU(update_sky_column)
#define update_point_sources PER_CPU(update_point_sources)

const block_masks *fetch_window_masks(incremental_pass *pass, int column, int section);

// After a failure these two give solid blocks and darkness, so that the pass can run out safely.
ALWAYS_INLINE const block_masks *window_masks(incremental_pass *pass, int column, int section) {
    const block_masks *masks = pass->window->masks[column][section];
    return __builtin_expect(masks != NULL, 1) ? masks : fetch_window_masks(pass, column, section);
}

ALWAYS_INLINE const light_planes **window_light(incremental_pass *pass, int column, int section) {
    const chunk_window *window = pass->window;
    const int place = column * window->section_count + section;
    if (!pass->fetched[place]) {
        pass->fetched[place] = true;
        pass->light[place] =
            pass->failed ? NULL : window->fetch_light(window->context, column, section);
        if (__builtin_expect(!pass->light[place], 0)) {
            pass->failed = true;
            pass->light[place] = &all_dark;
        }
    }
    return &pass->light[place];
}

// Finds or makes a section's state. NULL without memory.
window_section *window_section_at(incremental_pass *pass, int column, int section);
// Looks up `next_to[face]`.
void link_neighbour(incremental_pass *pass, window_section *sec, int face);
// Sets `occlusion` and `slow_levels`, which is all that direct sky light and point sources need.
void find_occlusion(incremental_pass *pass, window_section *sec);
// Does that, and finds the light of a section and its neighbours. Many sections turn out to be
// solid, so this waits until light steps into one.
void prepare_section(incremental_pass *pass, window_section *sec);
light_planes *begin_writing(incremental_pass *pass, window_section *sec);

// The planes to write the section's light to, or NULL without memory.
ALWAYS_INLINE light_planes *writable(incremental_pass *pass, window_section *sec) {
    return sec->id.light ? sec->id.light : begin_writing(pass, sec);
}

// The cells that emit `level`, get it through partial opacity, or hold it as stand-ins; or NULL. It
// may use `buffer`.
const bit_plane *gather_seeds(const incremental_pass *pass, const window_section *sec,
                              const step_input *s, int level, bit_plane *buffer);

// Sets `stand_ins` of a section that is otherwise prepared.
void find_stand_ins(incremental_pass *pass, window_section *sec);

enum {
    // How far one pass follows a change of direct sky light down: the whole height of the game's
    // worlds.
    MAX_SKY_SECTIONS = 25,
    // With more changed cells, their light volumes overlap so much that one general pass is
    // cheaper.
    MAX_POINT_SOURCES = 3,
    // A point source touches at most three sections of a column, and leaves at most two dirty
    // regions in each.
    POINT_SOURCE_REGIONS = MAX_POINT_SOURCES * WINDOW_COLUMNS * 3 * 2,
};

// The fast path of point_source.c. Applies all of the window's changes, and leaves dirty regions
// where other light must flow back in. Returns false, having changed nothing, if it does not cover
// them.
bool update_point_sources(incremental_pass *pass);
// Likewise for sky light, in sky_column.c. It leaves no dirty region.
bool update_sky_column(incremental_pass *pass);

#endif
