// Chooses between a list of cells, a whole section, and a merge with the host's section.

#include "edit/section_write.h"

#include "section/fill.h"

static wick_status need_view(leased_section *host, wick_error *error) {
    if (!host->viewed)
        TRY(lease_view(host->lease, host->y, host->space->buffer, &host->view, error));
    host->viewed = true;
    return WICK_OK;
}

static wick_status name_section(const leased_section *host, wick_status status, wick_error *error) {
    if (status != WICK_OK)
        lease_prefix_error(host->lease, host->y, error);
    return status;
}

// Puts the host's section in the scratch's front, and the patch in its back.
static wick_status load_both(leased_section *host, const block_patch *blocks, wick_error *error) {
    TRY(need_view(host, error));
    if (host->view.bits > 0 && host->view.bits <= 8) {
        __builtin_prefetch(host->view.palette);
        prefetch_bytes(host->view.data, layout_bytes(host->view.bits));
    }
    block_patch_unpack(blocks, &host->space->back);
    return name_section(host, unpacked_load(&host->space->front, &host->view, error), error);
}

wick_status section_record(leased_section *host, const block_patch *model,
                           const host_services *services, block_patch **out, wick_error *error) {
    TRY(need_view(host, error));
    block_patch *made = *out =
        block_patch_create(services, block_patch_cells(model), model->count, model->order);
    if (!made)
        return fail_memory(error);
    if (model->count > FEW_CELLS)
        return name_section(
            host, packed_from_view(&made->states, services, &host->view, host->space, error),
            error);
    uint16_t room[SECTION_CELLS];
    uint32_t states[FEW_CELLS];
    const uint16_t *cells = block_patch_list(model, room);
    TRY(name_section(host, view_gather(&host->view, cells, model->count, states, error), error));
    return block_patch_assign(made, services, cells, states) ? WICK_OK : fail_memory(error);
}

wick_status section_compare(leased_section *host, const block_patch *blocks, bit_plane *out,
                            wick_error *error) {
    if (blocks->count > FEW_CELLS) {
        TRY(load_both(host, blocks, error));
        unpacked_diff(&host->space->front, &host->space->back, out);
        bit_plane_and(out, block_patch_cells(blocks));
        return WICK_OK;
    }
    uint16_t room[SECTION_CELLS];
    uint32_t states[FEW_CELLS];
    const uint16_t *cells = block_patch_list(blocks, room);
    TRY(need_view(host, error));
    TRY(name_section(host, view_gather(&host->view, cells, blocks->count, states, error), error));
    const uint32_t *ours = block_patch_states(blocks, cells, host->space->packed.values);
    *out = no_cells;
    for (uint32_t i = 0; i < blocks->count; i++)
        if (states[i] != ours[i])
            bit_plane_set(out, cells[i]);
    return WICK_OK;
}

wick_status section_sample(leased_section *host, const block_patch *blocks, bool *differs,
                           wick_error *error) {
    TRY(need_view(host, error));
    *differs = false;
    for (int i = 0; i < 16 && !*differs; i++) {
        const uint32_t cell =
            bit_plane_next(block_patch_cells(blocks), wick_cell_index(i * 7, i, i * 11));
        if (cell == SECTION_CELLS)
            break;
        uint32_t state;
        TRY(name_section(host, view_state_at(&host->view, cell, &state, error), error));
        *differs = state != block_patch_get(blocks, cell);
    }
    return WICK_OK;
}

static wick_status write_list(leased_section *host, const block_patch *blocks,
                              const bit_plane *cells, uint32_t count, wick_error *error) {
    uint16_t room[SECTION_CELLS];
    uint32_t *state_room = host->space->packed.values;
    const uint16_t *list = block_patch_list(blocks, room);
    const uint32_t *states = block_patch_states(blocks, list, state_room);
    if (count == blocks->count)
        return lease_write_cells(host->lease, host->y, list, states, count, error);
    for (uint32_t i = 0, out = 0; out < count; i++) {
        room[out] = list[i];
        state_room[out] = states[i];
        out += bit_plane_test(cells, list[i]);
    }
    return lease_write_cells(host->lease, host->y, room, state_room, count, error);
}

static wick_status write_unpacked(leased_section *host, unpacked_section *unpacked,
                                  wick_error *error) {
    wick_view packed;
    TRY(name_section(
        host, unpacked_pack(unpacked, host->host_layout, &host->space->packed, &packed, error),
        error));
    return lease_write_section(host->lease, host->y, &packed, error);
}

wick_status section_replace(leased_section *host, const block_patch *blocks, wick_error *error) {
    const wick_view ours = packed_view(&blocks->states);
    if (layout_fits(host->host_layout, &ours))
        return lease_write_section(host->lease, host->y, &ours, error);
    block_patch_unpack(blocks, &host->space->front);
    return write_unpacked(host, &host->space->front, error);
}

// Fast path: if either side is a single state, fills it into the other's packed words.
static bool merge_packed(leased_section *host, const block_patch *blocks, const bit_plane *cells,
                         wick_view *out) {
    if (blocks->listed)
        return false;
    if (blocks->states.bits == 0)
        return view_fill_cells(&host->view, cells, blocks->states.state, host->host_layout,
                               host->space, out);
    if (host->view.bits != 0)
        return false;
    const wick_view ours = packed_view(&blocks->states);
    bit_plane others = all_cells;
    bit_plane_and_not(&others, cells);
    return view_fill_cells(&ours, &others, host->view.state, host->host_layout, host->space, out);
}

// The smaller palette is translated into the larger. Entries that fall out of use stay, as they do
// in the game, until they would cost the section another bit.
static wick_status write_merged(leased_section *host, const block_patch *blocks,
                                const bit_plane *cells, wick_error *error) {
    TRY(need_view(host, error));
    wick_view filled;
    if (merge_packed(host, blocks, cells, &filled))
        return lease_write_section(host->lease, host->y, &filled, error);
    TRY(load_both(host, blocks, error));
    unpacked_section *old = &host->space->front, *fresh = &host->space->back;
    if (fresh->count > old->count && old->count > 0) {
        bit_plane others = all_cells;
        bit_plane_and_not(&others, cells);
        unpacked_blit(fresh, old, &others, 0);
        return write_unpacked(host, fresh, error);
    }
    const uint32_t bits_before = layout_index_bits(host->host_layout, old->count);
    unpacked_blit(old, fresh, cells, 0);
    if (layout_index_bits(host->host_layout, old->count) > bits_before)
        unpacked_compact(old);
    return write_unpacked(host, old, error);
}

bool section_takes_list(const leased_section *host, const block_patch *blocks) {
    const wick_supplier *supplier = host->lease->supplier;
    return !supplier->write_section || (blocks->count <= FEW_CELLS && supplier->write_cells);
}

wick_status section_overwrite(leased_section *host, const block_patch *blocks,
                              const bit_plane *cells, uint32_t count, wick_error *error) {
    if (section_takes_list(host, blocks))
        return write_list(host, blocks, cells, count, error);
    return write_merged(host, blocks, cells, error);
}
