// Looking up, listing and counting the cells of a patch map.

#include "edit/patch_map.h"

#include "base/sized.h"

static bool find_value(const section_patch *section, uint32_t kind, wick_cell *at,
                       const payload **content) {
    const uint32_t cell = wick_cell_index(at->x, at->y, at->z);
    if (kind == WICK_LIST_BIOMES) {
        const uint32_t cube = wick_biome_index(at->x, at->y, at->z);
        at->value = section->biomes ? section->biomes->biomes[cube] : 0;
        return section->biomes && section->biomes->cubes >> cube & 1;
    }
    if (kind == WICK_LIST_PAYLOADS) {
        const payload *found = payload_at(section->payloads, cell);
        at->value = found ? found->length : 0;
        if (content)
            *content = found;
        return found != NULL;
    }
    const bool is_set = section->blocks && bit_plane_test(block_patch_cells(section->blocks), cell);
    at->value = is_set ? block_patch_get(section->blocks, cell) : 0;
    return is_set;
}

wick_status patch_map_get(const patch_map *contents, uint32_t kind, wick_cell *cell,
                          const payload **content, wick_error *error) {
    static const char *const nouns[] = {[WICK_LIST_BLOCKS] = "block",
                                        [WICK_LIST_BIOMES] = "biome",
                                        [WICK_LIST_PAYLOADS] = "payload"};
    const section_patch *section =
        patch_map_section(contents, cell->x >> 4, cell->y >> 4, cell->z >> 4);
    if (section && find_value(section, kind, cell, content))
        return WICK_OK;
    return fail(error, WICK_ABSENT, "the buffer has no %s at %d, %d, %d", nouns[kind], cell->x,
                cell->y, cell->z);
}

// The cell that a section lists at `*position` or next after it, or SECTION_CELLS at its end.
static uint32_t next_cell(const section_patch *section, uint32_t kind, uint32_t *position) {
    if (kind == WICK_LIST_PAYLOADS)
        return *position < payload_count(section->payloads)
                   ? section->payloads->items[*position].cell
                   : SECTION_CELLS;
    if (kind == WICK_LIST_BIOMES) {
        const uint64_t left = section->biomes && *position < WICK_SECTION_BIOMES
                                  ? section->biomes->cubes >> *position
                                  : 0;
        if (!left)
            return SECTION_CELLS;
        const int cube = (int)(*position += (uint32_t)__builtin_ctzll(left));
        return wick_cell_index((cube & 3) * 4, (cube >> 4) * 4, (cube >> 2 & 3) * 4);
    }
    const block_patch *blocks = section->blocks;
    if (blocks && blocks->order)
        return *position < blocks->count ? blocks->order[*position] : SECTION_CELLS;
    return *position = bit_plane_next(block_patch_cells(blocks), *position);
}

wick_status patch_map_list(const patch_map *contents, uint32_t kind, uint64_t *cursor,
                           wick_cell *cells, uint32_t capacity, uint32_t stride, uint32_t *count,
                           wick_error *error) {
    if (kind > WICK_LIST_PAYLOADS)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the list %u", kind);
    if (!cursor || !count)
        return fail(error, WICK_INVALID,
                    "list_cells needs a cursor, and somewhere to put the count");
    TRY(strided_check(cells, capacity, stride, FIELD_END(wick_cell, value), "the cells", error));
    uint32_t chunk = *cursor >> 32, index = *cursor >> 16 & 0xFFFF, position = *cursor & 0xFFFF;
    for (*count = 0; *count < capacity && chunk < contents->count;) {
        const patch_entry *entry = &contents->entries[chunk];
        if (index >= patch_count(entry->sections)) {
            chunk++, index = position = 0;
            continue;
        }
        const section_patch *section = &entry->sections->patches[index];
        const uint32_t cell = next_cell(section, kind, &position);
        if (cell == SECTION_CELLS) {
            index++, position = 0;
            continue;
        }
        wick_cell found = {.x = entry->x * 16 + (int32_t)(cell & 15),
                           .y = section->y * 16 + (int32_t)(cell >> 8),
                           .z = entry->z * 16 + (int32_t)(cell >> 4 & 15)};
        find_value(section, kind, &found, NULL);
        sized_put((char *)cells + (size_t)(*count)++ * stride, stride, &found, sizeof found);
        position++;
    }
    *cursor = (uint64_t)chunk << 32 | index << 16 | position;
    return WICK_OK;
}

static void count_section(const section_patch *section, wick_buffer_info *info) {
    info->biomes += section->biomes ? (uint64_t)__builtin_popcountll(section->biomes->cubes) : 0;
    info->payloads += payload_count(section->payloads);
    if (!section->blocks)
        return;
    const uint32_t tracking = block_patch_tracking(section->blocks);
    info->blocks += section->blocks->count;
    info->linked_sections += tracking == WICK_TRACK_LINKED;
    info->bitmap_sections += tracking == WICK_TRACK_BITMAP;
    info->whole_sections += tracking == WICK_TRACK_NONE;
}

wick_buffer_info patch_map_info(const patch_map *contents) {
    wick_buffer_info info = {.chunks = (uint32_t)(contents->count - contents->emptied),
                             .entities = contents->clipboard.entity_count};
    for (size_t i = 0; i < contents->count; i++) {
        const chunk_patch *sections = contents->entries[i].sections;
        for (uint32_t k = 0; k < patch_count(sections); k++)
            count_section(&sections->patches[k], &info);
    }
    return info;
}

// The smallest box that holds a section's cells, of which there must be some.
static wick_box extent_of(const bit_plane *cells, int32_t x, int32_t y, int32_t z) {
    unsigned xs = 0, ys = 0, zs = 0;
    for (int layer = 0; layer < 16; layer++)
        for (int row = 0; row < 16; row++) {
            const unsigned any = cells->rows[layer][row] != 0;
            xs |= cells->rows[layer][row];
            ys |= any << layer;
            zs |= any << row;
        }
    return (wick_box){x + __builtin_ctz(xs),        y + __builtin_ctz(ys),
                      z + __builtin_ctz(zs),        x + (31 - __builtin_clz(xs)),
                      y + (31 - __builtin_clz(ys)), z + (31 - __builtin_clz(zs))};
}

wick_status patch_map_extent(const patch_map *contents, wick_box *extent, wick_error *error) {
    static const wick_box nothing = {INT32_MAX, INT32_MAX, INT32_MAX,
                                     INT32_MIN, INT32_MIN, INT32_MIN};
    *extent = contents->clipboard.has_extent ? contents->clipboard.extent : nothing;
    for (size_t i = 0; i < contents->count; i++) {
        const patch_entry *entry = &contents->entries[i];
        for (uint32_t k = 0; k < patch_count(entry->sections); k++) {
            const section_patch *section = &entry->sections->patches[k];
            const int32_t x = entry->x * 16, y = section->y * 16, z = entry->z * 16;
            if (!section->blocks ||
                (box_contains(extent, x, y, z) && box_contains(extent, x + 15, y + 15, z + 15)))
                continue;
            const wick_box own = extent_of(block_patch_cells(section->blocks), x, y, z);
            *extent = box_union(extent, &own);
        }
    }
    return box_is_empty(extent) ? fail(error, WICK_ABSENT, "the buffer has no blocks and no extent")
                                : WICK_OK;
}
