#include "light/survey.h"

#include <wick/light.h>

enum {
    CLEAR = 1 << 0,
    DIMS = 1 << 1,
    OPAQUE = 1 << 15,
    MURKY = 0xFFFF & ~(CLEAR | DIMS | OPAQUE),
    // Without a palette, states below this still serve as their own indices.
    SMALL_STATES = 32,
    // The start of a section is enough: the CPU follows a stream by itself once it has seen it.
    FETCH_BYTES = 2048,
    MOST_DEFERRED = 32,
};

surveyor *surveyor_take(const wick_engine *engine, arena *scratch) {
    surveyor *work = arena_alloc(scratch, sizeof *work);
    if (work) {
        work->registry = engine->registry;
        work->kernels = engine->kernels.index;
        work->scratch = scratch;
        work->table.codes = work->codes;
        work->upcoming = NULL;
    }
    return work;
}

ALWAYS_INLINE void enrol(surveyor *work, census *seen, traits entry) {
    work->codes[seen->count] = (uint8_t)entry;
    work->palette[seen->count++] = entry;
    seen->grades |= 1U << traits_opacity(entry) | 0x10000U << traits_emission(entry);
    seen->all |= entry;
}

// The terrain of any section with these entries, or NULL if that depends on where they are.
ALWAYS_INLINE const terrain *constant_terrain(const census *seen) {
    if (traits_shape(seen->all))
        return NULL;
    const uint32_t grades = seen->grades & ~0x10000U;
    return grades == CLEAR    ? &air_terrain
           : grades == OPAQUE ? &solid_terrain
           : grades == DIMS   ? &water_terrain
                              : NULL;
}

// The planes that a palette may need, marked side by side. It may hold entries that no cell uses.
typedef struct carving {
    code_test tests[MOST_PLANES];
    layer_mask layers[MOST_PLANES];
    int count, taken;
    bit_plane *planes, *next; // the latter follows those that were kept
} carving;

// False if an index is past the palette.
static bool mark_planes(const surveyor *work, const code_test *tests, int count, bit_plane *out,
                        layer_mask *layers) {
    const index_kernels *kernels = work->kernels;
    const void *upcoming = work->upcoming ? work->upcoming : work->nibbles;
    for (int i = 0; i < count && work->nibbles; i += 2)
        if (!kernels->match_nibbles(work->nibbles, upcoming, &work->table, tests + i,
                                    i + 1 < count ? 2 : 1, out + i, layers + i))
            return false;
    for (int i = 0; i < count && !work->nibbles; i++)
        layers[i] =
            kernels->match(&work->indices, &work->table, tests[i].mask, tests[i].value, out + i);
    return true;
}

ALWAYS_INLINE void plan_graded(carving *c, int shift, unsigned values) {
    for (; values; values &= values - 1)
        c->tests[c->count++] =
            (code_test){(uint8_t)(15 << shift), (uint8_t)(__builtin_ctz(values) << shift)};
}

// Keeps the next plane unless it is empty, and returns its layers.
ALWAYS_INLINE layer_mask take_plane(carving *c) {
    const bit_plane *marked = &c->planes[c->taken];
    const layer_mask layers = c->layers[c->taken++];
    if (layers && c->next != marked)
        *c->next = *marked;
    c->next += layers != 0;
    return layers;
}

// Returns those of `values` that a cell has.
ALWAYS_INLINE uint16_t take_graded(carving *c, unsigned values, layer_mask *layers) {
    uint16_t found = 0;
    for (; values; values &= values - 1) {
        const layer_mask where = take_plane(c);
        *layers |= where;
        found |= where ? values & -values : 0;
    }
    return found;
}

// Returns the end of the planes, or NULL if an index is past the palette.
static bit_plane *carve_planes(surveyor *work, const census *seen, terrain *section) {
    const unsigned present = seen->grades & 0xFFFF, emissions = seen->grades >> 16 & ~1U;
    const bool all_open = !(present & ~(CLEAR | DIMS));
    const bool marks_open = !all_open && present & (CLEAR | DIMS);
    const bool marks_clear = present & DIMS && present & CLEAR;
    carving c;
    c.count = c.taken = 0;
    memset(c.layers, 0, sizeof c.layers);
    c.planes = c.next = (bit_plane *)((char *)section + TERRAIN_HEADER_BYTES);
    if (marks_open)
        c.tests[c.count++] = (code_test){14, 0};
    if (marks_clear)
        c.tests[c.count++] = (code_test){15, 0};
    plan_graded(&c, 4, emissions);
    plan_graded(&c, 0, present & MURKY);
    if (!mark_planes(work, c.tests, c.count, c.planes, c.layers))
        return NULL;

    section->enterable = marks_open ? take_plane(&c) : all_open ? ALL_LAYERS : 0;
    if (section->enterable)
        section->open = all_open ? &all_cells : c.next - 1;
    if (!(present & DIMS))
        section->clear = section->open;
    else if (marks_clear && take_plane(&c))
        section->clear = c.next - 1;
    section->graded = c.next;
    layer_mask unused = 0;
    section->emissions = take_graded(&c, emissions, &unused);
    section->opacities = take_graded(&c, present & MURKY, &section->enterable);
    return c.next;
}

static void add_shaped(const surveyor *work, terrain *section, shaped_cell *list, uint32_t cell,
                       uint32_t id) {
    terrain_add_shaped(section, list, (shaped_cell){(uint16_t)cell, (uint16_t)id},
                       &work->registry->shapes);
}

// False if an index is past the palette.
static bool list_shaped_entries(surveyor *work, const census *seen, terrain *section,
                                shaped_cell *list) {
    for (uint32_t i = 0; i < seen->count; i++)
        work->codes[i] = traits_shape(work->palette[i]) != 0;
    layer_mask unused;
    if (!mark_planes(work, &(code_test){1, 1}, 1, &work->shaped, &unused))
        return false;
    for (uint32_t word = 0; word < BIT_PLANE_WORDS; word++) {
        for (uint64_t bits = bit_plane_word(&work->shaped, word); bits; bits &= bits - 1) {
            uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            const uint32_t index =
                work->nibbles ? wick_nibble(work->nibbles, cell) : work->indices.cells[cell];
            add_shaped(work, section, list, cell, traits_shape(work->palette[index]));
        }
    }
    return true;
}

static wick_status refuse_index(const wick_view *view, wick_error *error) {
    view_index_error(view, error);
    return WICK_BAD_VIEW;
}

// Makes the terrain of the view that was last read.
static wick_status carve(surveyor *work, const wick_view *view, const terrain **out,
                         wick_error *error) {
    const census *seen = &work->entries;
    const uint16_t *cell_shapes = work->shapes_by_cell ? work->shapes : NULL;
    *out = constant_terrain(seen);
    if (*out)
        return WICK_OK;
    work->table.count = seen->count;
    terrain *section = arena_peek(work->scratch, TERRAIN_MAX_BYTES);
    if (!section)
        return fail_memory(error);
    *section = solid_terrain;
    shaped_cell *list = (shaped_cell *)carve_planes(work, seen, section);
    if (!list || (traits_shape(seen->all) && !cell_shapes &&
                  !list_shaped_entries(work, seen, section, list)))
        return refuse_index(view, error);
    for (uint32_t cell = 0; traits_shape(seen->all) && cell_shapes && cell < SECTION_CELLS; cell++)
        if (cell_shapes[cell])
            add_shaped(work, section, list, cell, cell_shapes[cell]);
    section->shaped = list;
    section->bytes = (uint32_t)((char *)(list + section->shaped_count) - (char *)section);
    *out = arena_alloc(work->scratch, section->bytes);
    return WICK_OK;
}

// Each of these reads a view into `entries`, and unless the terrain is a constant into `indices`
// or `nibbles`.

static wick_status read_uniform(surveyor *work, uint32_t state, wick_error *error) {
    census seen = {0};
    traits entry;
    TRY(registry_traits(work->registry, state, &entry, error));
    enrol(work, &seen, entry);
    if (!constant_terrain(&seen))
        memset(work->indices.cells, 0, SECTION_CELLS);
    work->entries = seen;
    return WICK_OK;
}

ALWAYS_INLINE wick_status read_palette(surveyor *work, const void *palette, uint32_t entry_bytes,
                                       uint32_t count, census *seen, wick_error *error) {
    registry *states = work->registry;
    const wick_view entries = {.palette = palette, .palette_entry_bytes = entry_bytes};
    while (seen->count < count) {
        traits entry;
        TRY(registry_traits(states, view_palette_entry(&entries, seen->count), &entry, error));
        enrol(work, seen, entry);
    }
    return WICK_OK;
}

static wick_status read_paletted(surveyor *work, const wick_view *view, wick_error *error) {
    census seen = {0};
    const uint32_t count =
        view->palette_count >> view->bits ? 1U << view->bits : view->palette_count;
    TRY(view->palette_entry_bytes == 4 ? read_palette(work, view->palette, 4, count, &seen, error)
                                       : read_palette(work, view->palette, 2, count, &seen, error));
    work->entries = seen;
    // The indices are checked even where the palette settles the result: a bad one shows that the
    // host's section is not what it thinks.
    const index_kernels *kernels = work->kernels;
    if (constant_terrain(&seen))
        return kernels->all_below(view, count) ? WICK_OK : refuse_index(view, error);
    if (view->bits == 4 && kernels->match_nibbles) {
        work->nibbles = view->data;
        return WICK_OK;
    }
    return kernels->expand(view, &work->indices) < count ? WICK_OK : refuse_index(view, error);
}

// The indices are expanded states, all below `count`. The host is asked only for those in use.
static wick_status read_small_states(surveyor *work, uint32_t count, wick_error *error) {
    census seen = {0};
    for (uint32_t state = 0; state < count; state++) {
        traits entry = registry_peek(work->registry, state);
        if (!entry) {
            bool used = memchr(work->indices.cells, (int)state, SECTION_CELLS);
            TRY(registry_traits(work->registry, used ? state : count - 1, &entry, error));
        }
        enrol(work, &seen, entry);
    }
    work->entries = seen;
    return WICK_OK;
}

// Any view at all. Opacity and emission make at most 256 pairs, which serve as its palette.
static wick_status read_cells(surveyor *work, const wick_view *view, wick_error *error) {
    TRY(view_states(view, work->states, error));
    census seen = {0};
    int16_t index_of[256];
    memset(index_of, 0xFF, sizeof index_of);
    uint8_t *indices = work->indices.cells;
    for (uint32_t row = 0; row < SECTION_CELLS; row += 16) {
        const uint32_t *states = &work->states[row];
        if (row > 0 && memcmp(states, states - 16, 16 * sizeof *states) == 0) {
            memcpy(&indices[row], &indices[row - 16], 16 * sizeof *indices);
            memcpy(&work->shapes[row], &work->shapes[row - 16], 16 * sizeof *work->shapes);
            continue;
        }
        for (uint32_t x = 0; x < 16; x++) {
            traits entry;
            TRY(registry_traits(work->registry, states[x], &entry, error));
            const uint8_t pair = (uint8_t)entry;
            if (index_of[pair] < 0) {
                index_of[pair] = (int16_t)seen.count;
                enrol(work, &seen, pair);
            }
            indices[row + x] = (uint8_t)index_of[pair];
            work->shapes[row + x] = (uint16_t)traits_shape(entry);
            seen.all |= entry;
        }
    }
    work->entries = seen;
    work->shapes_by_cell = true;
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
static const void *narrow_values(surveyor *work, const wick_view *view) {
    if (view->bits == 16)
        return view->data;
    if (view->bits == 32)
        return narrow_words(view->data, work->shapes) ? work->shapes : NULL;
    if (view->bits > 8) {
        view_values(view, work->states);
        return narrow_words((const char *)work->states, work->shapes) ? work->shapes : NULL;
    }
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
        work->shapes[cell] = work->indices.cells[cell];
    return work->shapes;
}

// Most sections have few distinct values, which then make a palette of their own.
static wick_status read_values(surveyor *work, const wick_view *view, wick_error *error) {
    uint16_t distinct[MAX_DISTINCT];
    const void *values = narrow_values(work, view);
    const uint32_t count = values ? work->kernels->enumerate(values, distinct, &work->indices) : 0;
    if (count == 0)
        return read_cells(work, view, error);
    census seen = {0};
    for (const uint16_t *value = distinct; value < distinct + count; value++) {
        if (view->palette && *value >= view->palette_count)
            return refuse_index(view, error);
        traits entry;
        TRY(registry_traits(work->registry,
                            view->palette ? view_palette_entry(view, *value) : *value, &entry,
                            error));
        enrol(work, &seen, entry);
    }
    work->entries = seen;
    return WICK_OK;
}

static wick_status read_view(surveyor *work, const wick_view *view, wick_error *error) {
    work->nibbles = NULL;
    work->shapes_by_cell = false;
    if (view->bits == 0)
        return read_uniform(work, view->state, error);
    if (view->bits > 8)
        return read_values(work, view, error);
    if (view->palette)
        return read_paletted(work, view, error);
    const uint32_t highest = work->kernels->expand(view, &work->indices);
    return highest < SMALL_STATES ? read_small_states(work, highest + 1, error)
                                  : read_values(work, view, error);
}

wick_status survey_view(surveyor *work, const wick_view *view, const terrain **out,
                        wick_error *error) {
    TRY(read_view(work, view, error));
    if (work->upcoming && !work->nibbles)
        prefetch_bytes(work->upcoming, FETCH_BYTES);
    return carve(work, view, out, error);
}

static wick_status survey_lent(surveyor *work, const chunk_lease *chunk, int32_t section_y,
                               const wick_view *view, const terrain **out, wick_error *error) {
    const wick_status status = survey_view(work, view, out, error);
    if (status != WICK_OK)
        lease_prefix_error(chunk, section_y, error);
    return status;
}

static bool lies_in_buffer(const surveyor *work, const void *memory) {
    return (uintptr_t)memory - (uintptr_t)work->states < sizeof work->states;
}

static bool may_wait(const surveyor *work, const chunk_lease *chunk, const wick_view *view) {
    return view->bits >= 4 && chunk->supplier->flags & WICK_SUPPLIER_LASTING_VIEWS &&
           !lies_in_buffer(work, view->data) && !lies_in_buffer(work, view->palette);
}

// The host's blocks are rarely in the cache. Where its views last, they are all taken first, so
// that the next section can be fetched while one is carved.
wick_status survey_sections(surveyor *work, const chunk_lease *chunk, int32_t first_y, int count,
                            const terrain **out, wick_error *error) {
    const terrain *run = NULL; // of uniform sections, all of `run_state`
    uint32_t run_state = 0;
    wick_view views[MOST_DEFERRED + 1];
    int places[MOST_DEFERRED], deferred = 0;
    for (int i = 0; i < count; i++) {
        wick_view *view = &views[deferred];
        TRY(lease_view(chunk, first_y + i, work->states, view, error));
        if (view->bits == 0 && run && view->state == run_state) {
            out[i] = run;
        } else if (deferred < MOST_DEFERRED && may_wait(work, chunk, view)) {
            __builtin_prefetch(view->palette);
            __builtin_prefetch(view->data);
            if (deferred == 0)
                prefetch_bytes(view->data, FETCH_BYTES);
            places[deferred++] = i;
        } else {
            TRY(survey_lent(work, chunk, first_y + i, view, &out[i], error));
            run = view->bits == 0 ? out[i] : NULL;
            run_state = view->state;
        }
    }
    wick_status status = WICK_OK;
    for (int i = 0; i < deferred && status == WICK_OK; i++) {
        work->upcoming = i + 1 < deferred ? views[i + 1].data : NULL;
        status = survey_lent(work, chunk, first_y + places[i], &views[i], &out[places[i]], error);
    }
    work->upcoming = NULL;
    return status;
}

wick_status survey_cell(surveyor *work, const chunk_lease *chunk, int32_t section_y, uint32_t cell,
                        traits *out, wick_error *error) {
    wick_view view;
    TRY(lease_view(chunk, section_y, work->states, &view, error));
    uint32_t state;
    if (view_state_at(&view, cell, &state, error) != WICK_OK) {
        lease_prefix_error(chunk, section_y, error);
        return WICK_BAD_VIEW;
    }
    TRY(registry_traits(work->registry, state, out, error));
    *out = traits_for_light(*out);
    return WICK_OK;
}
