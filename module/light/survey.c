#include "light/survey.h"

// What a palette's entries have between them.
typedef struct census {
    uint32_t count;
    uint16_t opacities, emissions; // a bit for each value
    bool shaped;
} census;

enum {
    CLEAR = 1 << 0,
    DIMS = 1 << 1,
    OPAQUE = 1 << 15,
    MURKY = 0xFFFF & ~(CLEAR | DIMS | OPAQUE),
    // Without a palette, states below this still serve as their own indices.
    SMALL_STATES = 32,
};

surveyor *surveyor_take(const wick_engine *engine, arena *scratch) {
    surveyor *work = arena_take(scratch, sizeof *work);
    if (work) {
        work->registry = engine->registry;
        work->kernels = FOR_CPU(engine->cpu, index_kernels);
        work->scratch = scratch;
    }
    return work;
}

static void enrol(surveyor *work, census *seen, traits entry) {
    work->palette[seen->count++] = entry;
    seen->opacities |= 1U << traits_opacity(entry);
    seen->emissions |= 1U << traits_emission(entry) & ~1U;
    seen->shaped |= traits_shape(entry) != 0;
}

// The terrain of any section with these entries, or NULL if that depends on where they are.
static const terrain *constant_terrain(const census *seen) {
    if (seen->emissions || seen->shaped)
        return NULL;
    return seen->opacities == CLEAR    ? &air_terrain
           : seen->opacities == OPAQUE ? &solid_terrain
           : seen->opacities == DIMS   ? &water_terrain
                                       : NULL;
}

// Marks the cells where the four bits of traits at `shift` have one of `values`, a bit for each.
static layer_mask select_values(surveyor *work, const census *seen, int shift, unsigned values,
                                plane *out) {
    for (uint32_t i = 0; i < seen->count; i++)
        work->set.chosen[i] = (uint8_t) - (values >> (work->palette[i] >> shift & 15) & 1);
    return work->kernels->select(&work->indices, &work->set, seen->count, out);
}

// Adds a plane for each of `values` that a cell has, as palettes may hold unused entries.
static uint16_t carve_graded(surveyor *work, const census *seen, int shift, unsigned values,
                             plane **next, layer_mask *layers) {
    uint16_t found = 0;
    for (; values; values &= values - 1) {
        unsigned value = values & -values;
        layer_mask where = select_values(work, seen, shift, value, *next);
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
    const unsigned present = seen->opacities;
    if (!(present & ~(CLEAR | DIMS))) {
        section->open = &full_plane;
        section->enterable = ALL_LAYERS;
    } else if (present & (CLEAR | DIMS)) {
        section->enterable = select_values(work, seen, 0, CLEAR | DIMS, next);
        if (section->enterable)
            section->open = next++;
    }
    if (!(present & DIMS))
        section->clear = section->open;
    else if (present & CLEAR && select_values(work, seen, 0, CLEAR, next))
        section->clear = next++;
    section->graded = next;
    layer_mask unused = 0;
    section->emissions = carve_graded(work, seen, 4, seen->emissions, &next, &unused);
    section->opacities = carve_graded(work, seen, 0, present & MURKY, &next, &section->enterable);
    return next;
}

static void add_shaped(const surveyor *work, terrain *section, shaped_cell *list, uint32_t cell,
                       uint32_t id) {
    list[section->shaped_count++] = (shaped_cell){(uint16_t)cell, (uint16_t)id};
    const uint32_t x = cell & 15, z = cell >> 4 & 15, y = cell >> 8;
    const unsigned sides =
        (y == 0) | (y == 15) << 1 | (z == 0) << 2 | (z == 15) << 3 | (x == 0) << 4 | (x == 15) << 5;
    section->shaped_sides |= sides & shape_at(&work->registry->shapes, id)->large;
}

static void list_shaped_entries(surveyor *work, const census *seen, terrain *section,
                                shaped_cell *list) {
    for (uint32_t i = 0; i < seen->count; i++)
        work->set.chosen[i] = traits_shape(work->palette[i]) ? 0xFF : 0;
    work->kernels->select(&work->indices, &work->set, seen->count, &work->shaped);
    for (uint32_t word = 0; word < PLANE_WORDS; word++) {
        for (uint64_t bits = plane_word(&work->shaped, word); bits; bits &= bits - 1) {
            uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            add_shaped(work, section, list, cell,
                       traits_shape(work->palette[work->indices.cells[cell]]));
        }
    }
}

// Makes the terrain of the indices. Shapes come from the palette, or if given from `cell_shapes`.
static wick_status carve(surveyor *work, const census *seen, const uint16_t *cell_shapes,
                         const terrain **out, wick_error *error) {
    *out = constant_terrain(seen);
    if (*out)
        return WICK_OK;
    terrain *section = arena_peek(work->scratch, TERRAIN_MAX_BYTES);
    if (!section)
        return fail_memory(error);
    *section = solid_terrain;
    shaped_cell *list = (shaped_cell *)carve_planes(work, seen, section);
    if (seen->shaped && !cell_shapes)
        list_shaped_entries(work, seen, section, list);
    for (uint32_t cell = 0; seen->shaped && cell_shapes && cell < SECTION_CELLS; cell++)
        if (cell_shapes[cell])
            add_shaped(work, section, list, cell, cell_shapes[cell]);
    section->shaped = list;
    section->bytes = (uint32_t)((char *)(list + section->shaped_count) - (char *)section);
    *out = arena_take(work->scratch, section->bytes);
    return WICK_OK;
}

static wick_status survey_uniform(surveyor *work, uint32_t state, const terrain **out,
                                  wick_error *error) {
    census seen = {0};
    traits entry;
    TRY(registry_traits(work->registry, state, &entry, error));
    enrol(work, &seen, entry);
    *out = constant_terrain(&seen);
    if (*out)
        return WICK_OK;
    memset(work->indices.cells, 0, SECTION_CELLS);
    return carve(work, &seen, NULL, out, error);
}

static wick_status survey_paletted(surveyor *work, const wick_view *view, const terrain **out,
                                   wick_error *error) {
    census seen = {0};
    const uint32_t reachable = 1U << view->bits;
    while (seen.count < view->palette_count && seen.count < reachable) {
        traits entry;
        TRY(registry_traits(work->registry, view_palette_entry(view, seen.count), &entry, error));
        enrol(work, &seen, entry);
    }
    // The indices are checked even where the palette settles the result: a bad one shows that the
    // host's section is not what it thinks.
    if (!work->kernels->all_below(view, seen.count)) {
        view_blame_index(view, error);
        return WICK_BAD_VIEW;
    }
    if (!constant_terrain(&seen))
        work->kernels->expand(view, &work->indices);
    return carve(work, &seen, NULL, out, error);
}

// The indices are expanded states, all below `count`. The host is asked only for those in use.
static wick_status survey_small_states(surveyor *work, uint32_t count, const terrain **out,
                                       wick_error *error) {
    census seen = {0};
    for (uint32_t state = 0; state < count; state++) {
        traits entry = registry_peek(work->registry, state);
        if (!entry) {
            bool used = memchr(work->indices.cells, (int)state, SECTION_CELLS);
            TRY(registry_traits(work->registry, used ? state : count - 1, &entry, error));
        }
        enrol(work, &seen, entry);
    }
    return carve(work, &seen, NULL, out, error);
}

// Any view at all. Opacity and emission make at most 256 pairs, which serve as its palette.
static wick_status survey_cells(surveyor *work, const wick_view *view, const terrain **out,
                                wick_error *error) {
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
            seen.shaped |= traits_shape(entry) != 0;
        }
    }
    return carve(work, &seen, work->shapes, out, error);
}

wick_status survey_view(surveyor *work, const wick_view *view, const terrain **out,
                        wick_error *error) {
    if (view->bits == 0)
        return survey_uniform(work, view->state, out, error);
    if (view->bits > 8)
        return survey_cells(work, view, out, error);
    if (view->palette)
        return survey_paletted(work, view, out, error);
    work->kernels->expand(view, &work->indices);
    uint32_t highest = work->kernels->highest(&work->indices);
    return highest < SMALL_STATES ? survey_small_states(work, highest + 1, out, error)
                                  : survey_cells(work, view, out, error);
}

wick_status survey_section(surveyor *work, const loan *chunk, int32_t section_y,
                           const terrain **out, wick_error *error) {
    wick_view view;
    TRY(loan_blocks(chunk, section_y, work->states, &view, error));
    wick_status status = survey_view(work, &view, out, error);
    if (status != WICK_OK)
        loan_blame(chunk, section_y, error);
    return status;
}
