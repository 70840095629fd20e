// Builds block masks in two stages. The read_* functions turn any view into a palette of at most
// 256 traits and an index for each cell. Then vector kernels mark, for each opacity and emission in
// that palette, the cells that have it.

#include "light/build_masks.h"

#include <wick/light.h>

#include "light/kernel/kernels.h"

enum {
    TRANSPARENT = 1 << 0,
    DIMMING = 1 << 1,
    OPAQUE = 1 << 15,
    PARTIAL = 0xFFFF & ~(TRANSPARENT | DIMMING | OPAQUE),
    // Without a palette, states below this still serve as their own indices.
    SMALL_STATES = 32,
    // The start of a section is enough: the CPU follows a stream by itself once it has seen it.
    PREFETCH_BYTES = 2048,
    MAX_DEFERRED = 32,
};

mask_builder *mask_builder_create(const wick_engine *engine, bool entered_face, arena *scratch) {
    mask_builder *builder = arena_alloc(scratch, sizeof *builder);
    if (builder) {
        builder->registry = engine->registry;
        builder->index_kernels = engine->kernels.index;
        builder->mask_kernels = engine->kernels.light->masks;
        builder->entered_face = entered_face;
        builder->scratch = scratch;
        builder->table.codes = builder->codes;
        builder->upcoming = NULL;
        builder->earlier = NULL;
    }
    return builder;
}

ALWAYS_INLINE void add_palette_entry(mask_builder *builder, palette_summary *summary,
                                     traits entry) {
    builder->codes[summary->count] = (uint8_t)entry;
    builder->palette[summary->count++] = entry;
    summary->levels |= 1U << traits_opacity(entry) | 0x10000U << traits_emission(entry);
    summary->all |= entry;
}

// The masks of any section with this palette, or NULL if they depend on where its entries are.
ALWAYS_INLINE const block_masks *constant_masks(const palette_summary *summary) {
    if (traits_shape(summary->all))
        return NULL;
    const uint32_t levels = summary->levels & ~0x10000U;
    return levels == TRANSPARENT ? &air_masks
           : levels == OPAQUE    ? &solid_masks
           : levels == DIMMING   ? &water_masks
                                 : NULL;
}

// The planes that a palette may need, marked side by side. The palette may have entries that no
// cell uses, so planes that come out empty are dropped.
typedef struct plane_list {
    code_test tests[MAX_PLANES];
    layer_mask layers[MAX_PLANES];
    int count, taken;
    bit_plane *planes, *next; // `next` is the end of those that were not empty
} plane_list;

// False if an index is past the palette.
static bool mark_planes(const mask_builder *builder, const code_test *tests, int count,
                        bit_plane *out, layer_mask *layers) {
    const index_kernels *kernels = builder->index_kernels;
    const void *upcoming = builder->upcoming ? builder->upcoming : builder->nibbles;
    for (int i = 0; i < count && builder->nibbles; i += 2)
        if (!kernels->match_nibbles(builder->nibbles, upcoming, &builder->table, tests + i,
                                    i + 1 < count ? 2 : 1, out + i, layers + i))
            return false;
    for (int i = 0; i < count && !builder->nibbles; i++)
        layers[i] = kernels->match(&builder->indices, &builder->table, tests[i].mask,
                                   tests[i].value, out + i);
    return true;
}

ALWAYS_INLINE void plan_levels(plane_list *plan, int shift, unsigned values) {
    for (; values; values &= values - 1)
        plan->tests[plan->count++] =
            (code_test){(uint8_t)(15 << shift), (uint8_t)(__builtin_ctz(values) << shift)};
}

// Keeps the next plane unless it is empty, and returns its layers.
ALWAYS_INLINE layer_mask take_plane(plane_list *plan) {
    const bit_plane *marked = &plan->planes[plan->taken];
    const layer_mask layers = plan->layers[plan->taken++];
    if (layers && plan->next != marked)
        *plan->next = *marked;
    plan->next += layers != 0;
    return layers;
}

// Returns those of `values` that a cell has.
ALWAYS_INLINE uint16_t take_levels(plane_list *plan, unsigned values, layer_mask *layers) {
    uint16_t found = 0;
    for (; values; values &= values - 1) {
        const layer_mask where = take_plane(plan);
        *layers |= where;
        found |= where ? values & -values : 0;
    }
    return found;
}

// Returns the end of the planes, or NULL if an index is past the palette.
static bit_plane *build_planes(mask_builder *builder, const palette_summary *summary,
                               block_masks *masks) {
    const unsigned present = summary->levels & 0xFFFF, emissions = summary->levels >> 16 & ~1U;
    const bool all_passable = !(present & ~(TRANSPARENT | DIMMING));
    const bool marks_passable = !all_passable && present & (TRANSPARENT | DIMMING);
    const bool marks_transparent = present & DIMMING && present & TRANSPARENT;
    plane_list plan;
    plan.count = plan.taken = 0;
    memset(plan.layers, 0, sizeof plan.layers);
    plan.planes = plan.next = (bit_plane *)((char *)masks + MASKS_HEADER_BYTES);
    if (marks_passable)
        plan.tests[plan.count++] = (code_test){14, 0};
    if (marks_transparent)
        plan.tests[plan.count++] = (code_test){15, 0};
    plan_levels(&plan, 4, emissions);
    plan_levels(&plan, 0, present & PARTIAL);
    if (!mark_planes(builder, plan.tests, plan.count, plan.planes, plan.layers))
        return NULL;

    masks->enterable = marks_passable ? take_plane(&plan) : all_passable ? ALL_LAYERS : 0;
    if (masks->enterable)
        masks->passable = all_passable ? &all_cells : plan.next - 1;
    if (!(present & DIMMING))
        masks->transparent = masks->passable;
    else if (marks_transparent && take_plane(&plan))
        masks->transparent = plan.next - 1;
    masks->level_planes = plan.next;
    layer_mask unused = 0;
    masks->emissions = take_levels(&plan, emissions, &unused);
    masks->partial_opacities = take_levels(&plan, present & PARTIAL, &masks->enterable);
    return plan.next;
}

// False if an index is past the palette.
static bool list_shaped_entries(mask_builder *builder, const palette_summary *summary,
                                block_masks *masks, shaped_cell *list) {
    for (uint32_t i = 0; i < summary->count; i++)
        builder->codes[i] = traits_shape(builder->palette[i]) != 0;
    layer_mask layers;
    if (!mark_planes(builder, &(code_test){1, 1}, 1, &builder->shaped, &layers))
        return false;
    shaped_cell *next = list;
    const uint8_t *nibbles = builder->nibbles;
    for (; layers; layers &= layers - 1) {
        const uint32_t first = (uint32_t)__builtin_ctz(layers) * 4;
        for (uint32_t word = first; word < first + 4; word++) {
            for (uint64_t bits = bit_plane_word(&builder->shaped, word); bits; bits &= bits - 1) {
                const uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
                const uint32_t index =
                    nibbles ? wick_nibble(nibbles, cell) : builder->indices.cells[cell];
                *next++ =
                    (shaped_cell){(uint16_t)cell, (uint16_t)traits_shape(builder->palette[index])};
            }
        }
    }
    masks->shaped_count = (uint16_t)(next - list);
    return true;
}

static wick_status fail_bad_index(const wick_view *view, wick_error *error) {
    view_index_error(view, error);
    return WICK_BAD_VIEW;
}

// Builds the masks of the view that was last read.
static wick_status build_from_palette(mask_builder *builder, const wick_view *view,
                                      const block_masks **out, wick_error *error) {
    const palette_summary *summary = &builder->summary;
    const uint16_t *cell_shapes = builder->shapes_by_cell ? builder->shapes : NULL;
    *out = constant_masks(summary);
    if (*out)
        return WICK_OK;
    builder->table.count = summary->count;
    block_masks *masks = arena_peek(builder->scratch, MASKS_MAX_BYTES);
    if (!masks)
        return fail_memory(error);
    *masks = solid_masks;
    bit_plane *end = build_planes(builder, summary, masks);
    if (!end)
        return fail_bad_index(view, error);
    shaped_cell *list = masks_shaped_list(end);
    if (traits_shape(summary->all) && !cell_shapes &&
        !list_shaped_entries(builder, summary, masks, list))
        return fail_bad_index(view, error);
    for (uint32_t cell = 0; traits_shape(summary->all) && cell_shapes && cell < SECTION_CELLS;
         cell++)
        if (cell_shapes[cell])
            list[masks->shaped_count++] = (shaped_cell){(uint16_t)cell, cell_shapes[cell]};
    builder->mask_kernels->finish(masks, end, builder->earlier, &builder->registry->shapes,
                                  builder->entered_face);
    *out = arena_alloc(builder->scratch, masks->bytes);
    return WICK_OK;
}

// Each read_* function fills in `summary`, and also `indices` or `nibbles` unless the masks are a
// constant.

static wick_status read_uniform(mask_builder *builder, uint32_t state, wick_error *error) {
    palette_summary summary = {0};
    traits entry;
    TRY(registry_traits(builder->registry, state, &entry, error));
    add_palette_entry(builder, &summary, entry);
    if (!constant_masks(&summary))
        memset(builder->indices.cells, 0, SECTION_CELLS);
    builder->summary = summary;
    return WICK_OK;
}

ALWAYS_INLINE wick_status read_palette(mask_builder *builder, const void *palette,
                                       uint32_t entry_bytes, uint32_t count,
                                       palette_summary *summary, wick_error *error) {
    registry *states = builder->registry;
    const wick_view entries = {.palette = palette, .palette_entry_bytes = entry_bytes};
    while (summary->count < count) {
        traits entry;
        TRY(registry_traits(states, view_palette_entry(&entries, summary->count), &entry, error));
        add_palette_entry(builder, summary, entry);
    }
    return WICK_OK;
}

static wick_status read_paletted(mask_builder *builder, const wick_view *view, wick_error *error) {
    palette_summary summary = {0};
    const uint32_t count =
        view->palette_count >> view->bits ? 1U << view->bits : view->palette_count;
    TRY(view->palette_entry_bytes == 4
            ? read_palette(builder, view->palette, 4, count, &summary, error)
            : read_palette(builder, view->palette, 2, count, &summary, error));
    builder->summary = summary;
    // The indices are checked even where the palette settles the result: a bad one shows that the
    // host's section is not what it thinks.
    const index_kernels *kernels = builder->index_kernels;
    if (constant_masks(&summary))
        return kernels->all_below(view, count) ? WICK_OK : fail_bad_index(view, error);
    if (view->bits == 4 && kernels->match_nibbles) {
        builder->nibbles = view->data;
        return WICK_OK;
    }
    return kernels->expand(view, &builder->indices) < count ? WICK_OK : fail_bad_index(view, error);
}

// For a view without a palette whose states, all below `count`, serve as indices. The host is asked
// only about those in use.
static wick_status read_small_states(mask_builder *builder, uint32_t count, wick_error *error) {
    palette_summary summary = {0};
    for (uint32_t state = 0; state < count; state++) {
        traits entry = registry_peek(builder->registry, state);
        if (!entry) {
            bool used = memchr(builder->indices.cells, (int)state, SECTION_CELLS);
            TRY(registry_traits(builder->registry, used ? state : count - 1, &entry, error));
        }
        add_palette_entry(builder, &summary, entry);
    }
    builder->summary = summary;
    return WICK_OK;
}

// The slow path, for any view. Opacity and emission make at most 256 pairs, which serve as its
// palette.
static wick_status read_cells(mask_builder *builder, const wick_view *view, wick_error *error) {
    TRY(view_states(view, builder->states, error));
    palette_summary summary = {0};
    int16_t index_of[256];
    memset(index_of, 0xFF, sizeof index_of);
    uint8_t *indices = builder->indices.cells;
    for (uint32_t row = 0; row < SECTION_CELLS; row += 16) {
        const uint32_t *states = &builder->states[row];
        if (row > 0 && memcmp(states, states - 16, 16 * sizeof *states) == 0) {
            memcpy(&indices[row], &indices[row - 16], 16 * sizeof *indices);
            memcpy(&builder->shapes[row], &builder->shapes[row - 16], 16 * sizeof *builder->shapes);
            continue;
        }
        for (uint32_t x = 0; x < 16; x++) {
            traits entry;
            TRY(registry_traits(builder->registry, states[x], &entry, error));
            const uint8_t pair = (uint8_t)entry;
            if (index_of[pair] < 0) {
                index_of[pair] = (int16_t)summary.count;
                add_palette_entry(builder, &summary, pair);
            }
            indices[row + x] = (uint8_t)index_of[pair];
            builder->shapes[row + x] = (uint16_t)traits_shape(entry);
            summary.all |= entry;
        }
    }
    builder->summary = summary;
    builder->shapes_by_cell = true;
    return WICK_OK;
}

// False if a value needs more than 16 bits.
static bool narrow_words(const char *restrict words, uint16_t *restrict out) {
    uint32_t all = 0;
    for (size_t cell = 0; cell < SECTION_CELLS; cell++) {
        uint32_t value;
        memcpy(&value, words + cell * sizeof value, sizeof value);
        all |= value;
        out[cell] = (uint16_t)value;
    }
    return all >> 16 == 0;
}

// The cells' values in 16 bits each, or NULL if one needs more. Bytes must have been expanded.
static const void *narrow_values(mask_builder *builder, const wick_view *view) {
    if (view->bits == 16)
        return view->data;
    if (view->bits == 32)
        return narrow_words(view->data, builder->shapes) ? builder->shapes : NULL;
    if (view->bits > 8) {
        view_values(view, builder->states);
        return narrow_words((const char *)builder->states, builder->shapes) ? builder->shapes
                                                                            : NULL;
    }
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        builder->shapes[cell] = builder->indices.cells[cell];
    return builder->shapes;
}

// Most sections have few distinct values, which then make a palette of their own.
static wick_status read_values(mask_builder *builder, const wick_view *view, wick_error *error) {
    uint16_t distinct[MAX_DISTINCT];
    const void *values = narrow_values(builder, view);
    const uint32_t count =
        values ? builder->index_kernels->enumerate(values, distinct, &builder->indices) : 0;
    if (count == 0)
        return read_cells(builder, view, error);
    palette_summary summary = {0};
    for (const uint16_t *value = distinct; value < distinct + count; value++) {
        if (view->palette && *value >= view->palette_count)
            return fail_bad_index(view, error);
        traits entry;
        TRY(registry_traits(builder->registry,
                            view->palette ? view_palette_entry(view, *value) : *value, &entry,
                            error));
        add_palette_entry(builder, &summary, entry);
    }
    builder->summary = summary;
    return WICK_OK;
}

static wick_status read_view(mask_builder *builder, const wick_view *view, wick_error *error) {
    builder->nibbles = NULL;
    builder->shapes_by_cell = false;
    if (view->bits == 0)
        return read_uniform(builder, view->state, error);
    if (view->bits > 8)
        return read_values(builder, view, error);
    if (view->palette)
        return read_paletted(builder, view, error);
    const uint32_t highest = builder->index_kernels->expand(view, &builder->indices);
    return highest < SMALL_STATES ? read_small_states(builder, highest + 1, error)
                                  : read_values(builder, view, error);
}

wick_status build_masks(mask_builder *builder, const wick_view *view, const block_masks **out,
                        wick_error *error) {
    TRY(read_view(builder, view, error));
    if (builder->upcoming && !builder->nibbles)
        prefetch_bytes(builder->upcoming, PREFETCH_BYTES);
    return build_from_palette(builder, view, out, error);
}

static wick_status build_leased(mask_builder *builder, const chunk_lease *lease, int32_t section_y,
                                const wick_view *view, const block_masks **out, wick_error *error) {
    const wick_status status = build_masks(builder, view, out, error);
    if (status != WICK_OK)
        lease_prefix_error(lease, section_y, error);
    return status;
}

static bool lies_in_buffer(const mask_builder *builder, const void *memory) {
    return (uintptr_t)memory - (uintptr_t)builder->states < sizeof builder->states;
}

static bool can_defer(const mask_builder *builder, const chunk_lease *lease,
                      const wick_view *view) {
    return view->bits >= 4 && lease->supplier->flags & WICK_SUPPLIER_LASTING_VIEWS &&
           !lies_in_buffer(builder, view->data) && !lies_in_buffer(builder, view->palette);
}

// The host's blocks are rarely in the CPU's cache. With WICK_SUPPLIER_LASTING_VIEWS all views are
// taken first, so that the next section can be prefetched while one is built.
wick_status build_section_masks(mask_builder *builder, const chunk_lease *lease, int32_t first_y,
                                int count, const block_masks **out, wick_error *error) {
    const block_masks *run = NULL; // of uniform sections, all of `run_state`
    uint32_t run_state = 0;
    wick_view views[MAX_DEFERRED + 1];
    int places[MAX_DEFERRED], deferred = 0;
    for (int i = 0; i < count; i++) {
        wick_view *view = &views[deferred];
        TRY(lease_view(lease, first_y + i, builder->states, view, error));
        if (view->bits == 0 && run && view->state == run_state) {
            out[i] = run;
        } else if (deferred < MAX_DEFERRED && can_defer(builder, lease, view)) {
            __builtin_prefetch(view->palette);
            __builtin_prefetch(view->data);
            if (deferred == 0)
                prefetch_bytes(view->data, PREFETCH_BYTES);
            places[deferred++] = i;
        } else {
            TRY(build_leased(builder, lease, first_y + i, view, &out[i], error));
            run = view->bits == 0 ? out[i] : NULL;
            run_state = view->state;
        }
    }
    wick_status status = WICK_OK;
    for (int i = 0; i < deferred && status == WICK_OK; i++) {
        builder->upcoming = i + 1 < deferred ? views[i + 1].data : NULL;
        status =
            build_leased(builder, lease, first_y + places[i], &views[i], &out[places[i]], error);
    }
    builder->upcoming = NULL;
    return status;
}

wick_status read_cell_traits(mask_builder *builder, const chunk_lease *lease, int32_t section_y,
                             uint32_t cell, traits *out, wick_error *error) {
    wick_view view;
    TRY(lease_view(lease, section_y, builder->states, &view, error));
    uint32_t state;
    if (view_state_at(&view, cell, &state, error) != WICK_OK) {
        lease_prefix_error(lease, section_y, error);
        return WICK_BAD_VIEW;
    }
    TRY(registry_traits(builder->registry, state, out, error));
    *out = traits_for_light(*out);
    return WICK_OK;
}
