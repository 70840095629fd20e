// A section's part of a dense array is loaded as if its indices were states. Only the palette of
// that unpacked section then goes through the host's, so no cell is looked up alone.

#include "edit/dense.h"

#include "base/sized.h"

// Where the cells of a box lie in an array.
typedef struct dense_layout {
    const wick_box *box;
    uint64_t row_stride, layer_stride;
} dense_layout;

// One section's part of the box.
typedef struct dense_part {
    int32_t x, y, z; // of the section's lowest cell
    box_part in;
} dense_part;

typedef wick_status part_visitor(const void *job, const dense_part *part, wick_error *error);

// Goes along x first, as the array does.
static wick_status each_part(const wick_box *box, part_visitor *visit, const void *job,
                             wick_error *error) {
    dense_part part;
    for (int32_t z = box->min_z >> 4; z <= box->max_z >> 4; z++)
        for (int32_t y = box->min_y >> 4; y <= box->max_y >> 4; y++)
            for (int32_t x = box->min_x >> 4; x <= box->max_x >> 4; x++) {
                part.x = x * 16, part.y = y * 16, part.z = z * 16;
                box_part_in(&part.in, box, x, y, z);
                TRY(visit(job, &part, error));
            }
    return WICK_OK;
}

// Takes a cell of the part, in its section's coordinates.
static size_t place_of(const dense_layout *array, const dense_part *part, int x, int y, int z) {
    const wick_box *box = array->box;
    return (size_t)((box_span(box->min_y, part->y + y) - 1) * array->layer_stride +
                    (box_span(box->min_z, part->z + z) - 1) * array->row_stride +
                    (box_span(box->min_x, part->x + x) - 1));
}

static wick_status check_list(uint32_t kind, wick_error *error) {
    if (kind != WICK_LIST_BLOCKS && kind != WICK_LIST_BIOMES)
        return fail(error, kind == WICK_LIST_PAYLOADS ? WICK_INVALID : WICK_UNSUPPORTED,
                    "a dense box holds blocks or biomes, not the list %u", kind);
    return WICK_OK;
}

typedef struct set_job {
    transaction *txn;
    dense_layout array;
    wick_dense_box source;
} set_job;

static uint32_t index_at(const wick_dense_box *source, size_t place) {
    uint32_t index = 0;
    memcpy(&index, (const char *)source->indices + place * source->index_bytes,
           source->index_bytes);
    return index;
}

static wick_status is_skipped(void *context, uint32_t index, bool *passes, wick_error *error) {
    (void)error;
    const wick_dense_box *source = context;
    *passes = source->flags & WICK_DENSE_SKIP && index == source->skipped;
    return WICK_OK;
}

static wick_status is_past_palette(void *context, uint32_t index, bool *passes, wick_error *error) {
    (void)error;
    const wick_dense_box *source = context;
    *passes = source->palette && index >= source->palette_count;
    return WICK_OK;
}

static wick_status fail_index(const set_job *job, const dense_part *part, uint32_t cell,
                              wick_error *error) {
    const int x = (int)cell & 15, y = (int)cell >> 8, z = (int)cell >> 4 & 15;
    return fail(error, WICK_BAD_VIEW, "the cell %d, %d, %d has index %u, in a palette of %u",
                part->x + x, part->y + y, part->z + z,
                index_at(&job->source, place_of(&job->array, part, x, y, z)),
                job->source.palette_count);
}

// `row_bytes` is a constant where it matters, so that each row is one move.
ALWAYS_INLINE void copy_rows(const set_job *job, const dense_part *part, char *to, size_t bytes,
                             size_t row_bytes) {
    const int *low = part->in.low, *high = part->in.high;
    const size_t step = (size_t)job->array.row_stride * bytes;
    for (int y = low[1]; y <= high[1]; y++) {
        const char *from = (const char *)job->source.indices +
                           place_of(&job->array, part, low[0], y, low[2]) * bytes;
        char *row = to + wick_cell_index(low[0], y, low[2]) * bytes;
        for (size_t z = 0, rows = (size_t)(high[2] - low[2]) + 1; z < rows; z++)
            memcpy(row + z * 16 * bytes, from + z * step, row_bytes);
    }
}

// Gives a section of indices, as wide as the host's. Those outside the part are 0.
static void gather(const set_job *job, const dense_part *part, void *to) {
    const size_t bytes = job->source.index_bytes;
    const size_t width = (size_t)(part->in.high[0] - part->in.low[0]) + 1;
    if (memcmp(&part->in.cells, &all_cells, sizeof all_cells) != 0)
        memset(to, 0, SECTION_CELLS * bytes);
    if (width < 16)
        copy_rows(job, part, to, bytes, width * bytes);
    else if (bytes == 1)
        copy_rows(job, part, to, 1, 16);
    else if (bytes == 2)
        copy_rows(job, part, to, 2, 32);
    else
        copy_rows(job, part, to, 4, 64);
}

// These two copy indices to half their width, and say whether all of them fit.
static bool narrow_to_16(const uint32_t *restrict from, uint16_t *restrict to) {
    uint32_t all = 0;
    for (int cell = 0; cell < SECTION_CELLS; cell++) {
        all |= from[cell];
        to[cell] = (uint16_t)from[cell];
    }
    return all <= UINT16_MAX;
}

static bool narrow_to_8(const uint16_t *restrict from, uint8_t *restrict to) {
    uint16_t all = 0;
    for (int cell = 0; cell < SECTION_CELLS; cell++) {
        all |= from[cell];
        to[cell] = (uint8_t)from[cell];
    }
    return all <= UINT8_MAX;
}

// Loads the part into the scratch's front, with the host's indices for states.
static void load_indices(const set_job *job, const dense_part *part, section_scratch *space) {
    unpacked_section *front = &space->front;
    index_bytes *indices = &front->padded.indices;
    uint16_t halves[SECTION_CELLS], distinct[MAX_DISTINCT];
    const uint32_t bytes = job->source.index_bytes;
    gather(job, part,
           bytes < 2    ? (void *)indices->cells
           : bytes == 2 ? (void *)halves
                        : front->states);
    front->count = 0;
    if (bytes > 2 && !narrow_to_16(front->states, halves))
        return;
    if (bytes < 2 || narrow_to_8(halves, indices->cells)) {
        front->count =
            front->index->expand(&(wick_view){.bits = 8, .data = indices->cells}, indices) + 1;
        for (uint32_t i = 0; i < front->count; i++)
            front->palette[i] = i;
        return;
    }
    front->count = front->index->enumerate(halves, distinct, indices);
    for (uint32_t i = 0; i < front->count; i++)
        front->palette[i] = distinct[i];
    for (int cell = 0; cell < SECTION_CELLS && front->count == 0; cell++)
        front->states[cell] = halves[cell];
}

static wick_status set_blocks_part(const void *context, const dense_part *part, wick_error *error) {
    const set_job *job = context;
    const wick_dense_box *source = &job->source;
    unpacked_section *front = &job->txn->ctx.space->front;
    load_indices(job, part, job->txn->ctx.space);
    bit_plane cells = part->in.cells, found;
    if (source->flags & WICK_DENSE_SKIP) {
        TRY(unpacked_select(front, is_skipped, (void *)source, &found, error));
        bit_plane_and_not(&cells, &found);
        if (bit_plane_empty(&cells))
            return WICK_OK;
    }
    uint32_t *values = front->count ? front->palette : front->states, highest = 0;
    const uint32_t count = !source->palette ? 0 : front->count ? front->count : SECTION_CELLS;
    for (uint32_t i = 0; i < count; i++)
        highest = values[i] > highest ? values[i] : highest;
    if (source->palette && highest >= source->palette_count) {
        TRY(unpacked_select(front, is_past_palette, (void *)source, &found, error));
        bit_plane_and(&found, &cells);
        if (!bit_plane_empty(&found))
            return fail_index(job, part, bit_plane_next(&found, 0), error);
    }
    for (uint32_t i = 0; i < count; i++)
        values[i] = source->palette[values[i] < source->palette_count ? values[i] : 0];
    section_patch *section;
    TRY(transaction_section(job->txn, part->x, part->y, part->z, &section, error));
    return section_patch_merge(section, &job->txn->ctx, &cells, error);
}

static wick_status set_biomes_part(const void *context, const dense_part *part, wick_error *error) {
    const set_job *job = context;
    void *source = (void *)&job->source;
    uint32_t biomes[WICK_SECTION_BIOMES];
    uint64_t cubes = 0;
    for (uint32_t cell = bit_plane_next(&part->in.cells, 0); cell < SECTION_CELLS;
         cell = bit_plane_next(&part->in.cells, cell + 1)) {
        const int x = (int)cell & 15, y = (int)cell >> 8, z = (int)cell >> 4 & 15;
        const uint32_t index = index_at(source, place_of(&job->array, part, x, y, z));
        const uint32_t cube = wick_biome_index(x, y, z);
        bool skipped, past;
        TRY(is_skipped(source, index, &skipped, error));
        TRY(is_past_palette(source, index, &past, error));
        if (past && !skipped)
            return fail_index(job, part, cell, error);
        if (skipped || cubes >> cube & 1)
            continue;
        cubes |= UINT64_C(1) << cube;
        biomes[cube] = job->source.palette ? job->source.palette[index] : index;
    }
    if (!cubes)
        return WICK_OK;
    section_patch *section;
    TRY(transaction_section(job->txn, part->x, part->y, part->z, &section, error));
    return biome_patch_merge(&section->biomes, job->txn->ctx.services, cubes, biomes, error);
}

// Checks the host's struct, and settles its defaults.
static wick_status read_source(set_job *job, const wick_dense_box *theirs, wick_error *error) {
    wick_dense_box *source = &job->source;
    TRY(sized_read(source, sizeof *source, theirs, "wick_dense_box", error));
    if (source->flags & ~WICK_DENSE_SKIP)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the dense flags 0x%x",
                    source->flags);
    source->index_bytes = source->index_bytes ? source->index_bytes : 4;
    if (source->index_bytes > 4 || source->index_bytes == 3)
        return fail(error, WICK_INVALID, "an index has %u bytes, not 1, 2 or 4",
                    source->index_bytes);
    if (!source->indices || (!source->palette && source->palette_count > 0))
        return fail(error, WICK_INVALID, "the dense box's %s NULL",
                    source->indices ? "palette is" : "indices are");
    dense_layout *array = &job->array;
    const uint64_t width = box_span(array->box->min_x, array->box->max_x);
    const uint64_t depth = box_span(array->box->min_z, array->box->max_z);
    array->row_stride = source->row_stride ? source->row_stride : width;
    array->layer_stride = source->layer_stride ? source->layer_stride : array->row_stride * depth;
    if (array->row_stride < width || array->layer_stride / depth < width)
        return fail(error, WICK_INVALID,
                    "strides of %llu and %llu are too short for layers of %llu by %llu cells",
                    (unsigned long long)array->row_stride, (unsigned long long)array->layer_stride,
                    (unsigned long long)width, (unsigned long long)depth);
    return WICK_OK;
}

wick_status dense_set_box(transaction *txn, uint32_t kind, const wick_box *box,
                          const wick_dense_box *theirs, wick_error *error) {
    TRY(check_list(kind, error));
    TRY(box_check(box, &txn->contents->bounds, error));
    set_job job = {.txn = txn, .array.box = box};
    TRY(read_source(&job, theirs, error));
    return each_part(box, kind == WICK_LIST_BLOCKS ? set_blocks_part : set_biomes_part, &job,
                     error);
}

wick_status dense_set_section(transaction *txn, int32_t x, int32_t y, int32_t z,
                              const wick_view *theirs, wick_error *error) {
    wick_view view;
    TRY(sized_read(&view, sizeof view, theirs, "wick_view", error));
    TRY(view_check(&view, error));
    TRY(unpacked_load(&txn->ctx.space->front, &view, error));
    section_patch *section;
    TRY(transaction_section(txn, (int64_t)x * 16, (int64_t)y * 16, (int64_t)z * 16, &section,
                            error));
    return section_patch_merge(section, &txn->ctx, &all_cells, error);
}

typedef struct get_job {
    const patch_map *contents;
    section_scratch *space;
    dense_layout array;
    uint32_t kind, unset;
    uint32_t *values;
} get_job;

// Gives the value of every cell of a section, which may be NULL.
static void section_values(const get_job *job, const section_patch *section, uint32_t *values) {
    const block_patch *blocks = section && job->kind == WICK_LIST_BLOCKS ? section->blocks : NULL;
    const biome_patch *biomes = section && job->kind == WICK_LIST_BIOMES ? section->biomes : NULL;
    if (blocks)
        block_patch_unpack(blocks, &job->space->front);
    for (uint32_t cell = 0; cell < SECTION_CELLS; cell++) {
        const uint32_t cube = wick_biome_index((int)cell, (int)cell >> 8, (int)cell >> 4);
        if (blocks && bit_plane_test(block_patch_cells(blocks), cell))
            values[cell] = unpacked_get(&job->space->front, cell);
        else
            values[cell] = biomes && biomes->cubes >> cube & 1 ? biomes->biomes[cube] : job->unset;
    }
}

static wick_status get_part(const void *context, const dense_part *part, wick_error *error) {
    (void)error;
    const get_job *job = context;
    uint32_t *values = job->space->buffer;
    section_values(job, patch_map_section(job->contents, part->x >> 4, part->y >> 4, part->z >> 4),
                   values);
    const int *low = part->in.low, *high = part->in.high;
    for (int y = low[1]; y <= high[1]; y++)
        for (int z = low[2]; z <= high[2]; z++)
            memcpy(job->values + place_of(&job->array, part, low[0], y, z),
                   values + wick_cell_index(low[0], y, z),
                   (size_t)(high[0] - low[0] + 1) * sizeof *values);
    return WICK_OK;
}

wick_status dense_get_box(const patch_map *contents, section_scratch *space, uint32_t kind,
                          const wick_box *box, uint32_t unset, uint32_t *values, uint64_t capacity,
                          wick_error *error) {
    TRY(check_list(kind, error));
    TRY(box_check(box, &max_bounds, error));
    const uint64_t row = box_span(box->min_x, box->max_x);
    const uint64_t layer = row * box_span(box->min_z, box->max_z);
    const uint64_t cells = layer * box_span(box->min_y, box->max_y);
    if (!values)
        return fail(error, WICK_INVALID, "get_box needs somewhere to put the values");
    if (capacity < cells)
        return fail(error, WICK_LIMIT, "the box has %llu cells, and there is room for %llu",
                    (unsigned long long)cells, (unsigned long long)capacity);
    return each_part(box, get_part,
                     &(get_job){contents, space, {box, row, layer}, kind, unset, values}, error);
}
