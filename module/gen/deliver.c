// Finds the chunks that a cube covers, and writes its sections through the supplier.

#include "gen/deliver.h"

#include "section/unpacked.h"

wick_status deliver_check_supplier(const world *w, uint32_t flags, wick_error *error) {
    if (flags & WICK_PIPELINE_NO_WRITE)
        return WICK_OK;
    if (!w->supplier.write_section && !w->supplier.write_cells)
        return fail(error, WICK_UNSUPPORTED,
                    "the world's supplier has neither write_section nor write_cells");
    if (flags & WICK_PIPELINE_BIOMES && !w->supplier.write_biomes)
        return fail(error, WICK_UNSUPPORTED, "the world's supplier has no write_biomes");
    return WICK_OK;
}

void deliver_footprint(const pipeline *p, cube_pos at, footprint *out) {
    const world *w = p->w;
    const cube_pos corner = cube_corner(&p->graph, at);
    out->corner = (cube_pos){corner.x / 16, corner.y / 16, corner.z / 16};
    const int32_t across = (int32_t)p->graph.side / 16, low = out->corner.y,
                  high = low + (int32_t)p->graph.height / 16, bottom = w->extent.min_section,
                  top = bottom + w->extent.section_count;
    out->first_section = low > bottom ? low : bottom;
    out->end_section = high < top ? high : top;
    const bool written =
        !(p->graph.flags & WICK_PIPELINE_NO_WRITE) && out->first_section < out->end_section;
    out->chunk_count = written ? (uint32_t)(across * across) : 0;
    out->whole = written && low >= bottom && high <= top;
    for (int32_t i = 0; i < (int32_t)out->chunk_count; i++) {
        const int32_t x = out->corner.x + i % across, z = out->corner.z + i / across;
        const chunk *known = world_chunk(w, x, z);
        const bool exists = !world_excludes(w, x, z);
        out->chunks[i] = (struct footprint_chunk){x, z,
                                                  !exists               ? CHUNK_SKIPPED
                                                  : chunk_loaded(known) ? CHUNK_WRITABLE
                                                                        : CHUNK_AWAITED};
        out->whole &= exists;
    }
}

typedef struct delivery {
    const pipeline *p;
    const footprint *area;
    const uint32_t *contents;
    section_scratch *space;
    chunk_lease lease;
} delivery;

// Copies one section's values out of a cube's, where a section has `width` of them on each axis.
static void copy_section(const delivery *work, int32_t section_y, size_t start, size_t width,
                         uint32_t *out) {
    if (!work->contents) {
        memset(out, 0, width * width * width * sizeof *out);
        return;
    }
    const size_t side = work->p->graph.side / 16 * width;
    const cube_pos corner = work->area->corner;
    const size_t x = (size_t)(work->lease.x - corner.x), y = (size_t)(section_y - corner.y),
                 z = (size_t)(work->lease.z - corner.z);
    const uint32_t *first = work->contents + start + ((y * side + z) * side + x) * width;
    for (size_t layer = 0; layer < width; layer++)
        for (size_t row = 0; row < width; row++, out += width)
            memcpy(out, first + (layer * side + row) * side, width * sizeof *out);
}

static wick_status write_blocks(const delivery *work, int32_t section_y, wick_error *error) {
    unpacked_section *unpacked = &work->space->front;
    unpacked->count = 0;
    copy_section(work, section_y, 0, 16, unpacked->states);
    if (!work->lease.supplier->write_section) {
        uint16_t cells[SECTION_CELLS];
        for (uint32_t cell = 0; cell < SECTION_CELLS; cell++)
            cells[cell] = (uint16_t)cell;
        return lease_write_cells(&work->lease, section_y, cells, unpacked->states, SECTION_CELLS,
                                 error);
    }
    layout host_layout;
    wick_view view;
    TRY(layout_of_supplier(&host_layout, work->lease.supplier, error));
    TRY(unpacked_pack(unpacked, &host_layout, &work->space->packed, &view, error));
    return lease_write_section(&work->lease, section_y, &view, error);
}

static wick_status write_sections(const delivery *work, wick_error *error) {
    for (int32_t y = work->area->first_section; y < work->area->end_section; y++) {
        TRY(write_blocks(work, y, error));
        if (!(work->p->graph.flags & WICK_PIPELINE_BIOMES))
            continue;
        uint32_t biomes[WICK_SECTION_BIOMES];
        copy_section(work, y, cube_cells(&work->p->graph), 4, biomes);
        TRY(lease_write_biomes(&work->lease, y, biomes, error));
    }
    return WICK_OK;
}

static wick_status write_chunk(delivery *work, int32_t x, int32_t z, wick_error *error) {
    world *w = work->p->w;
    change what = {.cells = UNKNOWN_CELLS};
    for (int32_t y = work->area->first_section; y < work->area->end_section; y++)
        section_set_add(&what.sections, world_section_index(w, y));
    // Light is notified first, so that a failure cannot hide a write. It reads the blocks later.
    TRY(world_apply_change(w, world_chunk(w, x, z), &what, error));
    TRY(world_lease_chunk(w, x, z, WICK_ACCESS_WRITE, &work->lease, error));
    const wick_status status = write_sections(work, error);
    lease_end(&work->lease);
    return status;
}

wick_status deliver_cube(const pipeline *p, const footprint *area, const uint32_t *contents,
                         uint16_t *done, wick_error *error) {
    if (area->chunk_count == 0)
        return WICK_OK;
    delivery work = {
        .p = p, .area = area, .contents = contents, .space = section_scratch_borrow(p->w->engine)};
    wick_status status = work.space ? WICK_OK : fail_memory(error);
    for (uint32_t i = 0; status == WICK_OK && i < area->chunk_count; i++) {
        const struct footprint_chunk *next = &area->chunks[i];
        if (next->use != CHUNK_WRITABLE || *done >> i & 1)
            continue;
        status = write_chunk(&work, next->x, next->z, error);
        *done |= (uint16_t)((status == WICK_OK) << i);
    }
    section_scratch_return(p->w->engine, work.space);
    return status;
}
