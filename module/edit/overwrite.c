#include "edit/overwrite.h"

#include "section/fill.h"

static wick_status need_view(host_section *host, wick_error *error) {
    if (!host->viewed)
        TRY(lease_view(host->lease, host->y, host->space->buffer, &host->view, error));
    host->viewed = true;
    return WICK_OK;
}

static wick_status blamed(const host_section *host, wick_status status, wick_error *error) {
    if (status != WICK_OK)
        lease_prefix_error(host->lease, host->y, error);
    return status;
}

// Puts the host's section in the workspace's front, and the patch in its back.
static wick_status load_both(host_section *host, const patch *blocks, wick_error *error) {
    TRY(need_view(host, error));
    if (host->view.bits > 0 && host->view.bits <= 8) {
        __builtin_prefetch(host->view.palette);
        prefetch_bytes(host->view.data, layout_bytes(host->view.bits));
    }
    patch_load(blocks, &host->space->back);
    return blamed(host, unpacked_load(&host->space->front, &host->view, error), error);
}

wick_status section_record(host_section *host, const patch *model, const host_services *memory,
                           patch **out, wick_error *error) {
    TRY(need_view(host, error));
    patch *made = *out = patch_make(memory, patch_cells(model), model->count, model->order);
    if (!made)
        return fail_memory(error);
    if (model->count > FEW_CELLS)
        return blamed(
            host, packed_from_view(&made->states, memory, &host->view, host->space, error), error);
    uint16_t room[SECTION_CELLS];
    uint32_t states[FEW_CELLS];
    const uint16_t *cells = patch_list(model, room);
    TRY(blamed(host, view_gather(&host->view, cells, model->count, states, error), error));
    return patch_assign(made, memory, cells, states) ? WICK_OK : fail_memory(error);
}

wick_status section_compare(host_section *host, const patch *blocks, bit_plane *out,
                            wick_error *error) {
    if (blocks->count > FEW_CELLS) {
        TRY(load_both(host, blocks, error));
        unpacked_diff(&host->space->front, &host->space->back, out);
        bit_plane_and(out, patch_cells(blocks));
        return WICK_OK;
    }
    uint16_t room[SECTION_CELLS];
    uint32_t states[FEW_CELLS];
    const uint16_t *cells = patch_list(blocks, room);
    TRY(need_view(host, error));
    TRY(blamed(host, view_gather(&host->view, cells, blocks->count, states, error), error));
    const uint32_t *ours = patch_list_states(blocks, cells, host->space->packed.values);
    *out = no_cells;
    for (uint32_t i = 0; i < blocks->count; i++)
        if (states[i] != ours[i])
            bit_plane_set(out, cells[i]);
    return WICK_OK;
}

wick_status section_sample(host_section *host, const patch *blocks, bool *differs,
                           wick_error *error) {
    TRY(need_view(host, error));
    *differs = false;
    for (int i = 0; i < 16 && !*differs; i++) {
        const uint32_t cell =
            bit_plane_next(patch_cells(blocks), wick_cell_index(i * 7, i, i * 11));
        if (cell == SECTION_CELLS)
            break;
        uint32_t state;
        TRY(blamed(host, view_state_at(&host->view, cell, &state, error), error));
        *differs = state != patch_get(blocks, cell);
    }
    return WICK_OK;
}

static wick_status write_list(host_section *host, const patch *blocks, const bit_plane *cells,
                              uint32_t count, wick_error *error) {
    uint16_t room[SECTION_CELLS];
    uint32_t *state_room = host->space->packed.values;
    const uint16_t *list = patch_list(blocks, room);
    const uint32_t *states = patch_list_states(blocks, list, state_room);
    if (count == blocks->count)
        return lease_write_cells(host->lease, host->y, list, states, count, error);
    for (uint32_t i = 0, kept = 0; kept < count; i++) {
        room[kept] = list[i];
        state_room[kept] = states[i];
        kept += bit_plane_test(cells, list[i]);
    }
    return lease_write_cells(host->lease, host->y, room, state_room, count, error);
}

static wick_status write_unpacked(host_section *host, unpacked_section *unpacked,
                                  wick_error *error) {
    wick_view packed;
    TRY(blamed(host, unpacked_pack(unpacked, host->form, &host->space->packed, &packed, error),
               error));
    return lease_write_section(host->lease, host->y, &packed, error);
}

wick_status section_replace(host_section *host, const patch *blocks, wick_error *error) {
    const wick_view ours = packed_view(&blocks->states);
    if (layout_fits(host->form, &ours))
        return lease_write_section(host->lease, host->y, &ours, error);
    patch_load(blocks, &host->space->front);
    return write_unpacked(host, &host->space->front, error);
}

// Where either side is one state, that goes into the other's packed words.
static bool merge_packed(host_section *host, const patch *blocks, const bit_plane *cells,
                         wick_view *out) {
    if (blocks->listed)
        return false;
    if (blocks->states.bits == 0)
        return view_fill_cells(&host->view, cells, blocks->states.state, host->form, host->space,
                               out);
    if (host->view.bits != 0)
        return false;
    const wick_view ours = packed_view(&blocks->states);
    bit_plane others = all_cells;
    bit_plane_and_not(&others, cells);
    return view_fill_cells(&ours, &others, host->view.state, host->form, host->space, out);
}

// The smaller palette is translated into the larger. Entries that fall out of use stay, as they do
// in the game, until they would cost the section another bit.
static wick_status write_merged(host_section *host, const patch *blocks, const bit_plane *cells,
                                wick_error *error) {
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
    const uint32_t bits_before = layout_index_bits(host->form, old->count);
    unpacked_blit(old, fresh, cells, 0);
    if (layout_index_bits(host->form, old->count) > bits_before)
        unpacked_compact(old);
    return write_unpacked(host, old, error);
}

wick_status section_overwrite(host_section *host, const patch *blocks, const bit_plane *cells,
                              uint32_t count, wick_error *error) {
    const wick_supplier *supplier = host->lease->supplier;
    if (!supplier->write_section || (blocks->count <= FEW_CELLS && supplier->write_cells))
        return write_list(host, blocks, cells, count, error);
    return write_merged(host, blocks, cells, error);
}
