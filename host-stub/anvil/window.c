#include "anvil/window.h"

#include <stdlib.h>

#include "anvil/reader.h"

#define ROWS (ANVIL_BAND_ROWS + 2)
#define COLUMNS (REGION_SIDE + 2)

typedef struct window_slot {
    bool is_read;
    mc_outcome outcome;
    mc_chunk *chunk;
} window_slot;

// Opened when it is first needed.
typedef struct nearby_region {
    bool is_open;
    mc_outcome outcome;
    region_file file;
} nearby_region;

struct anvil_window {
    const anvil_dimension *dimension;
    anvil_reader *reader;
    unsigned keep;
    wick_supplier supplier;

    const anvil_sweep *sweep;
    region_pos region;
    chunk_area area;
    nearby_region regions[3][3];
    wick_chunk_pos corner; // of slots[0][0]
    window_slot slots[ROWS][COLUMNS];
};

static const window_slot *slot_at(const anvil_window *window, int32_t x, int32_t z) {
    static const window_slot outside = {.outcome = MC_ABSENT};
    uint32_t column = (uint32_t)x - (uint32_t)window->corner.x;
    uint32_t row = (uint32_t)z - (uint32_t)window->corner.z;
    bool held = row < ROWS && column < COLUMNS && window->slots[row][column].is_read;
    return held ? &window->slots[row][column] : &outside;
}

mc_neighbourhood anvil_window_around(const anvil_window *window, int32_t x, int32_t z) {
    mc_neighbourhood around;
    for (int32_t i = 0; i < 9; i++)
        around.chunks[i / 3][i % 3] = slot_at(window, x - 1 + i % 3, z - 1 + i / 3)->chunk;
    return around;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    *chunk = slot_at(context, x, z)->chunk;
    return *chunk ? WICK_OK : WICK_ABSENT;
}

anvil_window *anvil_window_create(const anvil_dimension *dimension, mc_blocks *blocks,
                                  unsigned keep, mc_error *why) {
    anvil_window *window = calloc(1, sizeof *window);
    if (!window) {
        mc_out_of_memory(why);
        return NULL;
    }
    window->dimension = dimension;
    window->keep = keep;
    window->supplier = mc_chunk_supplier(window, acquire);
    window->reader = anvil_reader_create(blocks, dimension->declared_height, why);
    if (window->reader)
        return window;
    free(window);
    return NULL;
}

void anvil_window_destroy(anvil_window *window) {
    if (window)
        anvil_reader_destroy(window->reader);
    free(window);
}

// `dx` and `dz` are from -1 to 1. Only the first call for a region sets `why`.
static nearby_region *open_nearby(anvil_window *window, int32_t dx, int32_t dz, mc_error *why) {
    nearby_region *nearby = &window->regions[dz + 1][dx + 1];
    if (!nearby->is_open) {
        region_pos position = {window->region.x + dx, window->region.z + dz};
        nearby->outcome = region_open(&nearby->file, window->dimension->folder, position, why);
        nearby->is_open = true;
    }
    return nearby;
}

// -1, 0 or 1, as the chunk lies before, in or after the region.
static int32_t side_of(int32_t chunk, int32_t region) {
    return (chunk >= (region + 1) * REGION_SIDE) - (chunk < region * REGION_SIDE);
}

static mc_outcome read_chunk(anvil_window *window, wick_chunk_pos at, unsigned keep,
                             mc_chunk **chunk, mc_error *why) {
    nearby_region *nearby =
        open_nearby(window, side_of(at.x, window->region.x), side_of(at.z, window->region.z), why);
    mc_outcome outcome = nearby->outcome;
    if (outcome == MC_OK)
        outcome = anvil_read_chunk(window->reader, &nearby->file, at.x, at.z, keep, chunk, why);
    if (outcome == MC_FAILED) {
        region_close(&nearby->file);
        nearby->is_open = false;
    }
    return outcome;
}

static bool read_slot(anvil_window *window, int32_t row, int32_t column, mc_error *why) {
    window_slot *slot = &window->slots[row][column];
    if (slot->is_read)
        return true;
    wick_chunk_pos at = {window->corner.x + column, window->corner.z + row};
    bool is_own = area_holds(window->area, at.x, at.z);
    slot->is_read = true;
    unsigned keep = is_own ? window->keep : window->keep & ~MC_KEEP_NBT;
    slot->outcome = read_chunk(window, at, keep, &slot->chunk, why);
    // On NFS, an open file goes stale when another machine replaces it. The new one has the same
    // blocks.
    if (!is_own && slot->outcome == MC_FAILED)
        slot->outcome = read_chunk(window, at, keep, &slot->chunk, why);
    if (slot->outcome == MC_OK && window->sweep->revise &&
        !window->sweep->revise(window->sweep->context, &slot->chunk, why))
        slot->outcome = MC_FAILED;
    if (slot->outcome == MC_DAMAGED)
        anvil_name_origin(window->dimension, why);
    if (is_own && slot->outcome != MC_ABSENT && slot->outcome != MC_FAILED)
        window->sweep->on_stored(window->sweep->context, at, slot->outcome,
                                 slot->outcome == MC_OK ? slot->chunk : NULL, why);
    return slot->outcome != MC_FAILED;
}

static bool read_neighbours(anvil_window *window, int32_t row, int32_t column, mc_error *why) {
    for (int32_t i = 0; i < 9; i++)
        if (!read_slot(window, row - 1 + i / 3, column - 1 + i % 3, why))
            return false;
    return true;
}

static wick_light_job job_for_slots(const anvil_window *window) {
    mc_height height = {0};
    bool has_sky = false;
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        const mc_chunk *chunk = window->slots[i / COLUMNS][i % COLUMNS].chunk;
        if (chunk) {
            height = mc_height_union(height, chunk->height);
            has_sky |= anvil_has_sky(window->dimension, chunk->data_version);
        }
    }
    return (wick_light_job){.size = sizeof(wick_light_job),
                            .flags = has_sky ? 0 : WICK_WORLD_NO_SKY,
                            .min_y = height.first_section * 16,
                            .height = height.section_count * 16,
                            .supplier = &window->supplier};
}

static bool visit_band(anvil_window *window, mc_error *why) {
    anvil_band band = {.window = window};
    for (int32_t row = 1; row <= ANVIL_BAND_ROWS; row++) {
        for (int32_t column = 1; column <= REGION_SIDE; column++) {
            if (!area_holds(window->area, window->corner.x + column, window->corner.z + row))
                continue;
            if (!read_slot(window, row, column, why))
                return false;
            const mc_chunk *chunk = window->slots[row][column].chunk;
            if (window->slots[row][column].outcome != MC_OK)
                continue;
            if (!read_neighbours(window, row, column, why))
                return false;
            band.chunks[band.chunk_count++] = chunk;
        }
    }
    band.job = job_for_slots(window);
    return band.chunk_count == 0 || window->sweep->on_band(window->sweep->context, &band, why);
}

// Frees the first rows, and moves the others up in their place.
static void slide(anvil_window *window, int32_t rows) {
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        int32_t row = i / COLUMNS;
        window_slot *slot = &window->slots[row][i % COLUMNS];
        if (row < rows)
            free(slot->chunk);
        else
            window->slots[row - rows][i % COLUMNS] = *slot;
        *slot = (window_slot){0};
    }
    window->corner.z += rows;
}

static void close_regions(anvil_window *window) {
    for (int i = 0; i < 9; i++) {
        nearby_region *nearby = &window->regions[i / 3][i % 3];
        if (nearby->is_open)
            region_close(&nearby->file);
        nearby->is_open = false;
    }
}

bool anvil_window_sweep(anvil_window *window, const anvil_part *part, const anvil_sweep *sweep,
                        mc_error *why) {
    wick_chunk_pos first = {part->area.min_x, part->area.min_z};
    window->sweep = sweep;
    window->region = part->region;
    window->area = part->area;
    window->corner = (wick_chunk_pos){part->region.x * REGION_SIDE - 1, first.z - 1};

    mc_error cause;
    mc_outcome outcome = open_nearby(window, 0, 0, &cause)->outcome;
    if (outcome == MC_DAMAGED && part->index == 0) {
        anvil_name_origin(window->dimension, &cause);
        sweep->on_stored(sweep->context, first, outcome, NULL, &cause);
    }
    while (outcome == MC_OK && window->corner.z < part->area.max_z) {
        outcome = visit_band(window, &cause) ? MC_OK : MC_FAILED;
        slide(window, ANVIL_BAND_ROWS);
    }
    slide(window, ROWS);
    close_regions(window);
    return outcome != MC_FAILED || mc_fail(why, "%s", cause.message);
}

mc_chunk_status anvil_window_last_status(const anvil_window *window) {
    return anvil_reader_status(window->reader);
}
