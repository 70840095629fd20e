#include "edit/patch.h"

// Up to here a list takes no more than the bitmap does, and is quicker to walk.
enum { MOST_LINKED_BY_CHOICE = sizeof(bit_plane) / sizeof(uint16_t) };

enum { LISTED_BYTES = FEW_CELLS * sizeof(uint32_t), LEAST_ORDER = 32 };

const uint32_t *patch_list_states(const patch *blocks, const uint16_t *cells, uint32_t *room) {
    if (blocks->listed)
        return blocks->listed;
    const wick_view view = packed_view(&blocks->states);
    view_gather(&view, cells, blocks->count, room, NULL);
    return room;
}

static uint32_t *listed_state(const patch *blocks, uint32_t cell) {
    uint32_t place = 0;
    while (blocks->order[place] != cell)
        place++;
    return &blocks->listed[place];
}

uint32_t patch_get(const patch *blocks, uint32_t cell) {
    return blocks->listed ? *listed_state(blocks, cell) : packed_get(&blocks->states, cell);
}

void patch_load(const patch *blocks, unpacked_section *unpacked) {
    if (blocks->listed)
        unpacked_load_list(unpacked, blocks->order, blocks->listed, blocks->count);
    else
        unpacked_load_packed(unpacked, &blocks->states);
}

static void drop_order(const host_services *services, patch *blocks) {
    mem_free(services, blocks->order, blocks->order_capacity * sizeof *blocks->order);
    blocks->order = NULL;
    blocks->order_capacity = 0;
}

void patch_drop(const host_services *services, patch *blocks) {
    if (!ref_release(blocks))
        return;
    packed_fill(&blocks->states, services, 0);
    mem_free(services, blocks->cells, sizeof *blocks->cells);
    mem_free(services, blocks->listed, LISTED_BYTES);
    drop_order(services, blocks);
    mem_free(services, blocks, sizeof *blocks);
}

static bool reserve_order(patch *blocks, const host_services *services, size_t count) {
    return mem_reserve(services, &blocks->order, &blocks->order_capacity,
                       count > LEAST_ORDER ? count : LEAST_ORDER, sizeof *blocks->order);
}

patch *patch_make(const host_services *services, const bit_plane *cells, uint32_t count,
                  const uint16_t *order) {
    patch *made = mem_alloc(services, sizeof *made);
    if (!made)
        return NULL;
    const bool whole = count == SECTION_CELLS;
    *made = (patch){.count = count, .cells = whole ? NULL : mem_alloc(services, sizeof *cells)};
    if ((!whole && !made->cells) || (order && !reserve_order(made, services, count))) {
        patch_drop(services, made);
        return NULL;
    }
    if (!whole)
        *made->cells = *cells;
    if (order && made->order)
        memcpy(made->order, order, count * sizeof *order);
    return made;
}

static bool pack_list(patch *blocks, const host_services *services, const uint16_t *cells,
                      const uint32_t *states) {
    packed_fill(&blocks->states, services, states[0]);
    for (uint32_t i = 1; i < blocks->count; i++)
        if (!packed_set(&blocks->states, services, cells[i], states[i]))
            return false;
    return true;
}

bool patch_assign(patch *blocks, const host_services *services, const uint16_t *cells,
                  const uint32_t *states) {
    if (!blocks->order || blocks->count > FEW_CELLS)
        return pack_list(blocks, services, cells, states);
    blocks->listed = mem_alloc(services, LISTED_BYTES);
    if (blocks->listed)
        memcpy(blocks->listed, states, blocks->count * sizeof *states);
    return blocks->listed != NULL;
}

// Puts `made` in the patch's place if it is `sound`, and else frees it.
static bool install(patch **blocks, const host_services *services, patch *made, bool sound) {
    patch_drop(services, sound ? *blocks : made);
    if (sound)
        *blocks = made;
    return sound;
}

static bool own_patch(patch **blocks, const host_services *services) {
    const patch *old = *blocks;
    if (!ref_is_shared(old))
        return true;
    patch *copy = patch_make(services, patch_cells(old), old->count, old->order);
    return install(blocks, services, copy,
                   copy && (old->order && old->listed
                                ? patch_assign(copy, services, old->order, old->listed)
                                : packed_copy(&copy->states, services, &old->states)));
}

static bool start_patch(patch **blocks, const toolkit *tools, uint32_t cell, uint32_t state) {
    bit_plane only = no_cells;
    bit_plane_set(&only, cell);
    const uint16_t order = (uint16_t)cell;
    patch *made =
        patch_make(tools->services, &only, 1, tools->tracking == WICK_TRACK_BITMAP ? NULL : &order);
    return install(blocks, tools->services, made,
                   made && patch_assign(made, tools->services, &order, &state));
}

// Stores the state of a cell that is about to be added.
static bool store_new(patch *blocks, const host_services *services, uint32_t cell, uint32_t state) {
    if (blocks->listed && blocks->count < FEW_CELLS) {
        blocks->listed[blocks->count] = state;
        return true;
    }
    if (blocks->listed) {
        if (!blocks->order || !pack_list(blocks, services, blocks->order, blocks->listed))
            return false;
        mem_free(services, blocks->listed, LISTED_BYTES);
        blocks->listed = NULL;
    }
    return packed_set(&blocks->states, services, cell, state);
}

static bool stays_linked(const patch *old, const toolkit *tools, uint32_t count) {
    return tools->tracking == WICK_TRACK_LINKED ||
           (old && old->order && count <= MOST_LINKED_BY_CHOICE);
}

bool patch_set(patch **blocks, const toolkit *tools, uint32_t cell, uint32_t state) {
    if (!*blocks)
        return start_patch(blocks, tools, cell, state);
    if (!own_patch(blocks, tools->services))
        return false;
    patch *ours = *blocks;
    if (!ours->cells || bit_plane_test(ours->cells, cell)) {
        if (!ours->listed)
            return packed_set(&ours->states, tools->services, cell, state);
        *listed_state(ours, cell) = state;
        return true;
    }
    const bool linked = ours->order && stays_linked(ours, tools, ours->count + 1);
    if ((linked && !reserve_order(ours, tools->services, ours->count + 1)) ||
        !store_new(ours, tools->services, cell, state))
        return false;
    if (linked)
        ours->order[ours->count] = (uint16_t)cell;
    else if (ours->order)
        drop_order(tools->services, ours);
    bit_plane_set(ours->cells, cell);
    if (++ours->count == SECTION_CELLS) {
        mem_free(tools->services, ours->cells, sizeof *ours->cells);
        ours->cells = NULL;
    }
    return true;
}

void isolate_cells(workspace *space, const bit_plane *cells) {
    if (space->front.count == 1)
        return;
    bit_plane others = all_cells;
    bit_plane_and_not(&others, cells);
    unpacked_fill(&space->back, unpacked_get(&space->front, bit_plane_next(cells, 0)));
    unpacked_blit(&space->front, &space->back, &others, 0);
}

// Those that the old patch had keep their order, and the rest follow.
static void list_in_order(const patch *old, const bit_plane *cells, uint16_t *order) {
    bit_plane rest = *cells;
    if (old && old->order) {
        for (uint32_t i = 0; i < old->count; i++)
            if (bit_plane_test(cells, old->order[i]))
                *order++ = old->order[i];
        bit_plane_and_not(&rest, patch_cells(old));
    }
    bit_plane_list(&rest, order);
}

// Replaces the patch by these cells of the workspace's front.
static bool remake(patch **blocks, const toolkit *tools, const bit_plane *cells) {
    workspace *space = tools->space;
    const uint32_t count = space->front.blit->count(cells);
    if (count == 0)
        return install(blocks, tools->services, NULL, true);
    uint16_t order[SECTION_CELLS];
    const bool linked = stays_linked(*blocks, tools, count);
    if (linked)
        list_in_order(*blocks, cells, order);
    if (count < SECTION_CELLS)
        isolate_cells(space, cells);
    patch *made = patch_make(tools->services, cells, count, linked ? order : NULL);
    return install(blocks, tools->services, made,
                   made && packed_from_unpacked(&made->states, tools->services, &space->front,
                                                &space->packed));
}

bool patch_cover(patch **blocks, const toolkit *tools, const bit_plane *cells) {
    bit_plane kept = *patch_cells(*blocks);
    bit_plane_and_not(&kept, cells);
    if (*blocks && !bit_plane_empty(&kept)) {
        patch_load(*blocks, &tools->space->back);
        unpacked_blit(&tools->space->front, &tools->space->back, &kept, 0);
    }
    bit_plane_or(&kept, cells);
    return remake(blocks, tools, &kept);
}

bool patch_unset(patch **blocks, const toolkit *tools, const bit_plane *cells) {
    if (!*blocks)
        return true;
    bit_plane kept = *patch_cells(*blocks);
    bit_plane_and_not(&kept, cells);
    patch_load(*blocks, &tools->space->front);
    return remake(blocks, tools, &kept);
}
