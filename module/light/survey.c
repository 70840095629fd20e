#include "light/survey.h"

enum {
    CLEAR = 1 << 0,
    DIMS = 1 << 1,
    OPAQUE = 1 << 15,
    MURKY = 0xFFFF & ~(CLEAR | DIMS | OPAQUE),
    // Without a palette, states below this still serve as their own indices.
    SMALL_STATES = 32,
    FETCH_BYTES = 2048,
};

surveyor *surveyor_take(const wick_engine *engine, arena *scratch) {
    surveyor *work = arena_take(scratch, sizeof *work);
    if (work) {
        work->registry = engine->registry;
        work->kernels = FOR_CPU(engine->cpu, index_kernels);
        work->scratch = scratch;
        work->table.codes = work->codes;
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

static layer_mask select_codes(const surveyor *work, uint8_t mask, unsigned value, plane *out) {
    return work->kernels->match(&work->indices, &work->table, mask, (uint8_t)value, out);
}

// Adds a plane for each of `values` that a cell has, as palettes may hold unused entries.
static uint16_t carve_graded(surveyor *work, int shift, unsigned values, plane **next,
                             layer_mask *layers) {
    uint16_t found = 0;
    for (; values; values &= values - 1) {
        unsigned value = values & -values;
        layer_mask where = select_codes(work, 15 << shift, __builtin_ctz(value) << shift, *next);
        *layers |= where;
        if (where) {
            found |= value;
            ++*next;
        }
    }
    return found;
}

static plane *carve_planes(surveyor *work, const census *seen, terrain *section) {
    plane *next = (plane *)((char *)section + TERRAIN_HEADER_BYTES);
    const unsigned present = seen->grades & 0xFFFF;
    if (!(present & ~(CLEAR | DIMS))) {
        section->open = &full_plane;
        section->enterable = ALL_LAYERS;
    } else if (present & (CLEAR | DIMS)) {
        section->enterable = select_codes(work, 14, 0, next);
        if (section->enterable)
            section->open = next++;
    }
    if (!(present & DIMS))
        section->clear = section->open;
    else if (present & CLEAR && select_codes(work, 15, 0, next))
        section->clear = next++;
    section->graded = next;
    layer_mask unused = 0;
    section->emissions = carve_graded(work, 4, seen->grades >> 16 & ~1U, &next, &unused);
    section->opacities = carve_graded(work, 0, present & MURKY, &next, &section->enterable);
    return next;
}

static void add_shaped(const surveyor *work, terrain *section, shaped_cell *list, uint32_t cell,
                       uint32_t id) {
    terrain_add_shaped(section, list, (shaped_cell){(uint16_t)cell, (uint16_t)id},
                       &work->registry->shapes);
}

static void list_shaped_entries(surveyor *work, const census *seen, terrain *section,
                                shaped_cell *list) {
    for (uint32_t i = 0; i < seen->count; i++)
        work->codes[i] = traits_shape(work->palette[i]) != 0;
    select_codes(work, 1, 1, &work->shaped);
    for (uint32_t word = 0; word < PLANE_WORDS; word++) {
        for (uint64_t bits = plane_word(&work->shaped, word); bits; bits &= bits - 1) {
            uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            add_shaped(work, section, list, cell,
                       traits_shape(work->palette[work->indices.cells[cell]]));
        }
    }
}

// Makes the terrain of what was last read. It needs nothing of the view.
static wick_status carve(surveyor *work, const terrain **out, wick_error *error) {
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
    if (traits_shape(seen->all) && !cell_shapes)
        list_shaped_entries(work, seen, section, list);
    for (uint32_t cell = 0; traits_shape(seen->all) && cell_shapes && cell < SECTION_CELLS; cell++)
        if (cell_shapes[cell])
            add_shaped(work, section, list, cell, cell_shapes[cell]);
    section->shaped = list;
    section->bytes = (uint32_t)((char *)(list + section->shaped_count) - (char *)section);
    *out = arena_take(work->scratch, section->bytes);
    return WICK_OK;
}

// Each of these reads a view into `entries`, and unless the terrain is a constant into `indices`.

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
    if (constant_terrain(&seen) ? !work->kernels->all_below(view, count)
                                : work->kernels->expand(view, &work->indices) >= count) {
        view_blame_index(view, error);
        return WICK_BAD_VIEW;
    }
    return WICK_OK;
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

static wick_status read_view(surveyor *work, const wick_view *view, wick_error *error) {
    work->shapes_by_cell = false;
    if (view->bits == 0)
        return read_uniform(work, view->state, error);
    if (view->bits > 8)
        return read_cells(work, view, error);
    if (view->palette)
        return read_paletted(work, view, error);
    const uint32_t highest = work->kernels->expand(view, &work->indices);
    return highest < SMALL_STATES ? read_small_states(work, highest + 1, error)
                                  : read_cells(work, view, error);
}

wick_status survey_view(surveyor *work, const wick_view *view, const terrain **out,
                        wick_error *error) {
    TRY(read_view(work, view, error));
    return carve(work, out, error);
}

// The start is enough: the CPU follows a stream by itself once it has seen it.
static void fetch_ahead(const wick_view *view) {
    __builtin_prefetch(view->palette);
    prefetch_bytes(view->data, FETCH_BYTES);
}

// The host's blocks are rarely in the cache, so each section is fetched while the last is carved.
wick_status survey_sections(surveyor *work, const loan *chunk, int32_t first_y, int count,
                            const terrain **out, wick_error *error) {
    const terrain *run = NULL; // of uniform sections, all of `run_state`
    uint32_t run_state = 0;
    int uncarved = -1;
    for (int i = 0; i < count; i++) {
        wick_view view;
        TRY(loan_blocks(chunk, first_y + i, work->states, &view, error));
        if (view.bits == 0 && run && view.state == run_state) {
            out[i] = run;
            continue;
        }
        if (view.bits >= 4)
            fetch_ahead(&view);
        if (uncarved >= 0)
            TRY(carve(work, &out[uncarved], error));
        const wick_status status = read_view(work, &view, error);
        if (status != WICK_OK) {
            loan_blame(chunk, first_y + i, error);
            return status;
        }
        run = view.bits == 0 ? constant_terrain(&work->entries) : NULL;
        run_state = view.state;
        uncarved = i;
    }
    return uncarved >= 0 ? carve(work, &out[uncarved], error) : WICK_OK;
}

wick_status survey_cell(surveyor *work, const loan *chunk, int32_t section_y, uint32_t cell,
                        traits *out, wick_error *error) {
    wick_view view;
    TRY(loan_blocks(chunk, section_y, work->states, &view, error));
    uint32_t state;
    if (view_state_at(&view, cell, &state, error) != WICK_OK) {
        loan_blame(chunk, section_y, error);
        return WICK_BAD_VIEW;
    }
    TRY(registry_traits(work->registry, state, out, error));
    *out = traits_for_light(*out);
    return WICK_OK;
}
