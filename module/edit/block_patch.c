// Setting and unsetting the cells of a block patch, and choosing how it tracks them.

#include "edit/block_patch.h"

// Up to here a list takes no more than the bitmap does, and is quicker to walk.
enum { MAX_AUTO_LINKED = sizeof(bit_plane) / sizeof(uint16_t) };

enum { LISTED_BYTES = FEW_CELLS * sizeof(uint32_t), MIN_ORDER_CAPACITY = 32 };

const uint32_t *block_patch_states(const block_patch *blocks, const uint16_t *cells,
                                   uint32_t *room) {
    if (blocks->listed)
        return blocks->listed;
    const wick_view view = packed_view(&blocks->states);
    view_gather(&view, cells, blocks->count, room, NULL);
    return room;
}

static uint32_t *listed_state(const block_patch *blocks, uint32_t cell) {
    uint32_t index = 0;
    while (blocks->order[index] != cell)
        index++;
    return &blocks->listed[index];
}

uint32_t block_patch_get(const block_patch *blocks, uint32_t cell) {
    return blocks->listed ? *listed_state(blocks, cell) : packed_get(&blocks->states, cell);
}

void block_patch_unpack(const block_patch *blocks, unpacked_section *unpacked) {
    if (blocks->listed)
        unpacked_load_list(unpacked, blocks->order, blocks->listed, blocks->count);
    else
        unpacked_load_packed(unpacked, &blocks->states);
}

static void drop_order(const host_services *services, block_patch *blocks) {
    mem_free(services, blocks->order, blocks->order_capacity * sizeof *blocks->order);
    blocks->order = NULL;
    blocks->order_capacity = 0;
}

void block_patch_release(const host_services *services, block_patch *blocks) {
    if (!ref_release(blocks))
        return;
    packed_fill(&blocks->states, services, 0);
    mem_free(services, blocks->cells, sizeof *blocks->cells);
    mem_free(services, blocks->listed, LISTED_BYTES);
    drop_order(services, blocks);
    mem_free(services, blocks, sizeof *blocks);
}

static bool reserve_order(block_patch *blocks, const host_services *services, size_t count) {
    return mem_reserve(services, &blocks->order, &blocks->order_capacity,
                       count > MIN_ORDER_CAPACITY ? count : MIN_ORDER_CAPACITY,
                       sizeof *blocks->order);
}

block_patch *block_patch_create(const host_services *services, const bit_plane *cells,
                                uint32_t count, const uint16_t *order) {
    block_patch *made = mem_alloc(services, sizeof *made);
    if (!made)
        return NULL;
    const bool whole = count == SECTION_CELLS;
    *made =
        (block_patch){.count = count, .cells = whole ? NULL : mem_alloc(services, sizeof *cells)};
    if ((!whole && !made->cells) || (order && !reserve_order(made, services, count))) {
        block_patch_release(services, made);
        return NULL;
    }
    if (!whole)
        *made->cells = *cells;
    if (order && made->order)
        memcpy(made->order, order, count * sizeof *order);
    return made;
}

static bool pack_list(block_patch *blocks, const host_services *services, const uint16_t *cells,
                      const uint32_t *states) {
    packed_fill(&blocks->states, services, states[0]);
    for (uint32_t i = 1; i < blocks->count; i++)
        if (!packed_set(&blocks->states, services, cells[i], states[i]))
            return false;
    return true;
}

bool block_patch_assign(block_patch *blocks, const host_services *services, const uint16_t *cells,
                        const uint32_t *states) {
    if (!blocks->order || blocks->count > FEW_CELLS)
        return pack_list(blocks, services, cells, states);
    blocks->listed = mem_alloc(services, LISTED_BYTES);
    if (blocks->listed)
        memcpy(blocks->listed, states, blocks->count * sizeof *states);
    return blocks->listed != NULL;
}

// Replaces the patch with `made` if `ok`, and else frees `made`.
static bool install(block_patch **blocks, const host_services *services, block_patch *made,
                    bool ok) {
    block_patch_release(services, ok ? *blocks : made);
    if (ok)
        *blocks = made;
    return ok;
}

static bool unshare_blocks(block_patch **blocks, const host_services *services) {
    const block_patch *old = *blocks;
    if (!ref_is_shared(old))
        return true;
    block_patch *copy =
        block_patch_create(services, block_patch_cells(old), old->count, old->order);
    return install(blocks, services, copy,
                   copy && (old->order && old->listed
                                ? block_patch_assign(copy, services, old->order, old->listed)
                                : packed_copy(&copy->states, services, &old->states)));
}

static bool start_patch(block_patch **blocks, const patch_context *ctx, uint32_t cell,
                        uint32_t state) {
    bit_plane only = no_cells;
    bit_plane_set(&only, cell);
    const uint16_t order = (uint16_t)cell;
    block_patch *made = block_patch_create(ctx->services, &only, 1,
                                           ctx->tracking == WICK_TRACK_BITMAP ? NULL : &order);
    return install(blocks, ctx->services, made,
                   made && block_patch_assign(made, ctx->services, &order, &state));
}

// Stores the state of a cell that is about to be added.
static bool store_new(block_patch *blocks, const host_services *services, uint32_t cell,
                      uint32_t state) {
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

static bool stays_linked(const block_patch *old, const patch_context *ctx, uint32_t count) {
    return ctx->tracking == WICK_TRACK_LINKED || (old && old->order && count <= MAX_AUTO_LINKED);
}

bool block_patch_set(block_patch **blocks, const patch_context *ctx, uint32_t cell,
                     uint32_t state) {
    if (!*blocks)
        return start_patch(blocks, ctx, cell, state);
    if (!unshare_blocks(blocks, ctx->services))
        return false;
    block_patch *ours = *blocks;
    if (!ours->cells || bit_plane_test(ours->cells, cell)) {
        if (!ours->listed)
            return packed_set(&ours->states, ctx->services, cell, state);
        *listed_state(ours, cell) = state;
        return true;
    }
    const bool linked = ours->order && stays_linked(ours, ctx, ours->count + 1);
    if ((linked && !reserve_order(ours, ctx->services, ours->count + 1)) ||
        !store_new(ours, ctx->services, cell, state))
        return false;
    if (linked)
        ours->order[ours->count] = (uint16_t)cell;
    else if (ours->order)
        drop_order(ctx->services, ours);
    bit_plane_set(ours->cells, cell);
    if (++ours->count == SECTION_CELLS) {
        mem_free(ctx->services, ours->cells, sizeof *ours->cells);
        ours->cells = NULL;
    }
    return true;
}

void isolate_cells(section_scratch *space, const bit_plane *cells) {
    if (space->front.count == 1)
        return;
    bit_plane others = all_cells;
    bit_plane_and_not(&others, cells);
    unpacked_fill(&space->back, unpacked_get(&space->front, bit_plane_next(cells, 0)));
    unpacked_blit(&space->front, &space->back, &others, 0);
}

// Lists `cells`: first those of the old patch in their old order, and then the new ones.
static void list_in_order(const block_patch *old, const bit_plane *cells, uint16_t *order) {
    bit_plane rest = *cells;
    if (old && old->order) {
        for (uint32_t i = 0; i < old->count; i++)
            if (bit_plane_test(cells, old->order[i]))
                *order++ = old->order[i];
        bit_plane_and_not(&rest, block_patch_cells(old));
    }
    bit_plane_list(&rest, order);
}

// Replaces the patch by these cells of the scratch's front.
static bool rebuild(block_patch **blocks, const patch_context *ctx, const bit_plane *cells) {
    section_scratch *space = ctx->space;
    const uint32_t count = space->front.blit->count(cells);
    if (count == 0)
        return install(blocks, ctx->services, NULL, true);
    uint16_t order[SECTION_CELLS];
    const bool linked = stays_linked(*blocks, ctx, count);
    if (linked)
        list_in_order(*blocks, cells, order);
    if (count < SECTION_CELLS)
        isolate_cells(space, cells);
    block_patch *made = block_patch_create(ctx->services, cells, count, linked ? order : NULL);
    return install(
        blocks, ctx->services, made,
        made && packed_from_unpacked(&made->states, ctx->services, &space->front, &space->packed));
}

bool block_patch_merge(block_patch **blocks, const patch_context *ctx, const bit_plane *cells) {
    bit_plane cells_left = *block_patch_cells(*blocks);
    bit_plane_and_not(&cells_left, cells);
    if (*blocks && !bit_plane_empty(&cells_left)) {
        block_patch_unpack(*blocks, &ctx->space->back);
        unpacked_blit(&ctx->space->front, &ctx->space->back, &cells_left, 0);
    }
    bit_plane_or(&cells_left, cells);
    return rebuild(blocks, ctx, &cells_left);
}

bool block_patch_unset(block_patch **blocks, const patch_context *ctx, const bit_plane *cells) {
    if (!*blocks)
        return true;
    bit_plane cells_left = *block_patch_cells(*blocks);
    bit_plane_and_not(&cells_left, cells);
    block_patch_unpack(*blocks, &ctx->space->front);
    return rebuild(blocks, ctx, &cells_left);
}
