#include "edit/patch.h"

// Up to here a list takes no more than the bitmap does, and is quicker to walk.
enum { MOST_LINKED_BY_CHOICE = sizeof(plane) / sizeof(uint16_t) };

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

void patch_load(const patch *blocks, canvas *sheet) {
    if (blocks->listed)
        canvas_load_list(sheet, blocks->order, blocks->listed, blocks->count);
    else
        canvas_load_packed(sheet, &blocks->states);
}

static void drop_order(const services *lent, patch *blocks) {
    memory_give(lent, blocks->order, blocks->order_capacity * sizeof *blocks->order);
    blocks->order = NULL;
    blocks->order_capacity = 0;
}

void patch_drop(const services *lent, patch *blocks) {
    if (!share_drop(blocks))
        return;
    packed_fill(&blocks->states, lent, 0);
    memory_give(lent, blocks->cells, sizeof *blocks->cells);
    memory_give(lent, blocks->listed, LISTED_BYTES);
    drop_order(lent, blocks);
    memory_give(lent, blocks, sizeof *blocks);
}

static bool reserve_order(patch *blocks, const services *lent, size_t count) {
    return memory_reserve(lent, &blocks->order, &blocks->order_capacity,
                          count > LEAST_ORDER ? count : LEAST_ORDER, sizeof *blocks->order);
}

patch *patch_make(const services *lent, const plane *cells, uint32_t count, const uint16_t *order) {
    patch *made = memory_take(lent, sizeof *made);
    if (!made)
        return NULL;
    const bool whole = count == SECTION_CELLS;
    *made = (patch){.count = count, .cells = whole ? NULL : memory_take(lent, sizeof *cells)};
    if ((!whole && !made->cells) || (order && !reserve_order(made, lent, count))) {
        patch_drop(lent, made);
        return NULL;
    }
    if (!whole)
        *made->cells = *cells;
    if (order && made->order)
        memcpy(made->order, order, count * sizeof *order);
    return made;
}

static bool pack_list(patch *blocks, const services *lent, const uint16_t *cells,
                      const uint32_t *states) {
    packed_fill(&blocks->states, lent, states[0]);
    for (uint32_t i = 1; i < blocks->count; i++)
        if (!packed_set(&blocks->states, lent, cells[i], states[i]))
            return false;
    return true;
}

bool patch_assign(patch *blocks, const services *lent, const uint16_t *cells,
                  const uint32_t *states) {
    if (!blocks->order || blocks->count > FEW_CELLS)
        return pack_list(blocks, lent, cells, states);
    blocks->listed = memory_take(lent, LISTED_BYTES);
    if (blocks->listed)
        memcpy(blocks->listed, states, blocks->count * sizeof *states);
    return blocks->listed != NULL;
}

// Puts `made` in the patch's place if it is `sound`, and else frees it.
static bool install(patch **blocks, const services *lent, patch *made, bool sound) {
    patch_drop(lent, sound ? *blocks : made);
    if (sound)
        *blocks = made;
    return sound;
}

static bool own_patch(patch **blocks, const services *lent) {
    const patch *old = *blocks;
    if (!is_shared(old))
        return true;
    patch *copy = patch_make(lent, patch_cells(old), old->count, old->order);
    return install(blocks, lent, copy,
                   copy && (old->order && old->listed
                                ? patch_assign(copy, lent, old->order, old->listed)
                                : packed_copy(&copy->states, lent, &old->states)));
}

static bool start_patch(patch **blocks, const toolkit *tools, uint32_t cell, uint32_t state) {
    plane only = empty_plane;
    plane_add(&only, cell);
    const uint16_t order = (uint16_t)cell;
    patch *made =
        patch_make(tools->lent, &only, 1, tools->tracking == WICK_TRACK_BITMAP ? NULL : &order);
    return install(blocks, tools->lent, made,
                   made && patch_assign(made, tools->lent, &order, &state));
}

// Stores the state of a cell that is about to be added.
static bool store_new(patch *blocks, const services *lent, uint32_t cell, uint32_t state) {
    if (blocks->listed && blocks->count < FEW_CELLS) {
        blocks->listed[blocks->count] = state;
        return true;
    }
    if (blocks->listed) {
        if (!blocks->order || !pack_list(blocks, lent, blocks->order, blocks->listed))
            return false;
        memory_give(lent, blocks->listed, LISTED_BYTES);
        blocks->listed = NULL;
    }
    return packed_set(&blocks->states, lent, cell, state);
}

static bool stays_linked(const patch *old, const toolkit *tools, uint32_t count) {
    return tools->tracking == WICK_TRACK_LINKED ||
           (old && old->order && count <= MOST_LINKED_BY_CHOICE);
}

bool patch_set(patch **blocks, const toolkit *tools, uint32_t cell, uint32_t state) {
    if (!*blocks)
        return start_patch(blocks, tools, cell, state);
    if (!own_patch(blocks, tools->lent))
        return false;
    patch *ours = *blocks;
    if (!ours->cells || plane_has(ours->cells, cell)) {
        if (!ours->listed)
            return packed_set(&ours->states, tools->lent, cell, state);
        *listed_state(ours, cell) = state;
        return true;
    }
    const bool linked = ours->order && stays_linked(ours, tools, ours->count + 1);
    if ((linked && !reserve_order(ours, tools->lent, ours->count + 1)) ||
        !store_new(ours, tools->lent, cell, state))
        return false;
    if (linked)
        ours->order[ours->count] = (uint16_t)cell;
    else if (ours->order)
        drop_order(tools->lent, ours);
    plane_add(ours->cells, cell);
    if (++ours->count == SECTION_CELLS) {
        memory_give(tools->lent, ours->cells, sizeof *ours->cells);
        ours->cells = NULL;
    }
    return true;
}

void isolate_cells(workbench *bench, const plane *cells) {
    if (bench->front.count == 1)
        return;
    plane others = full_plane;
    cells_remove(&others, cells);
    canvas_fill(&bench->back, canvas_get(&bench->front, cells_next(cells, 0)));
    canvas_paint(&bench->front, &bench->back, &others, 0);
}

// Those that the old patch had keep their order, and the rest follow.
static void list_in_order(const patch *old, const plane *cells, uint16_t *order) {
    plane rest = *cells;
    if (old && old->order) {
        for (uint32_t i = 0; i < old->count; i++)
            if (plane_has(cells, old->order[i]))
                *order++ = old->order[i];
        cells_remove(&rest, patch_cells(old));
    }
    cells_list(&rest, order);
}

// Replaces the patch by these cells of the front canvas.
static bool remake(patch **blocks, const toolkit *tools, const plane *cells) {
    workbench *bench = tools->bench;
    const uint32_t count = bench->front.painting->count(cells);
    if (count == 0)
        return install(blocks, tools->lent, NULL, true);
    uint16_t order[SECTION_CELLS];
    const bool linked = stays_linked(*blocks, tools, count);
    if (linked)
        list_in_order(*blocks, cells, order);
    if (count < SECTION_CELLS)
        isolate_cells(bench, cells);
    patch *made = patch_make(tools->lent, cells, count, linked ? order : NULL);
    return install(
        blocks, tools->lent, made,
        made && packed_take_canvas(&made->states, tools->lent, &bench->front, &bench->packed));
}

bool patch_cover(patch **blocks, const toolkit *tools, const plane *cells) {
    plane kept = *patch_cells(*blocks);
    cells_remove(&kept, cells);
    if (*blocks && !cells_empty(&kept)) {
        patch_load(*blocks, &tools->bench->back);
        canvas_paint(&tools->bench->front, &tools->bench->back, &kept, 0);
    }
    cells_add(&kept, cells);
    return remake(blocks, tools, &kept);
}

bool patch_unset(patch **blocks, const toolkit *tools, const plane *cells) {
    if (!*blocks)
        return true;
    plane kept = *patch_cells(*blocks);
    cells_remove(&kept, cells);
    patch_load(*blocks, &tools->bench->front);
    return remake(blocks, tools, &kept);
}
