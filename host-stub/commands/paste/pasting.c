#include "commands/paste/pasting.h"

#include <stdlib.h>
#include <sys/param.h>

#include <xxhash.h>

#include "minecraft/blocks/biomes.h"

// A block entity or an entity.
typedef struct placed_item {
    wick_chunk_pos chunk;
    uint32_t number; // in the order of finding, which for an entity is its index
    bool is_entity;
    wick_cell cell; // in the buffer, with its length
} placed_item;

// The cells of the box that lie in one chunk, in the world's coordinates.
typedef struct box_part {
    wick_box box;
    const uint32_t *values; // MC_KEPT where there is none
    size_t count;
} box_part;

static bool read_part(pasting *job, wick_chunk_pos at, uint32_t list, box_part *part,
                      mc_error *why) {
    const wick_box *all = &job->box;
    const wick_box box = {
        MAX(all->min_x, at.x * 16),      all->min_y, MAX(all->min_z, at.z * 16),
        MIN(all->max_x, at.x * 16 + 15), all->max_y, MIN(all->max_z, at.z * 16 + 15)};
    *part = (box_part){.box = box};
    if (box.min_x > box.max_x || box.min_z > box.max_z)
        return true;
    const size_t count = (size_t)(box.max_x - box.min_x + 1) * (size_t)(box.max_y - box.min_y + 1) *
                         (size_t)(box.max_z - box.min_z + 1);
    if (!mc_buffer_reserve(&job->column, count * sizeof(uint32_t)))
        return mc_fail_memory(why, "out of memory");
    uint32_t *values = (uint32_t *)job->column.bytes;
    const int32_t *shift = job->shift;
    const wick_box from = {box.min_x - shift[0], box.min_y - shift[1], box.min_z - shift[2],
                           box.max_x - shift[0], box.max_y - shift[1], box.max_z - shift[2]};
    if (!SITE_EDIT(job->place, why, get_box, job->buffer, list, &from, MC_KEPT, values, count))
        return false;
    uint32_t last = MC_KEPT;
    bool is_air = false;
    for (size_t i = 0; list == WICK_LIST_BLOCKS && job->without & WICK_WITHOUT_AIR && i < count;
         i++) {
        if (values[i] != last)
            is_air =
                (last = values[i]) != MC_KEPT && mc_blocks_is_air(job->place->space.blocks, last);
        values[i] = is_air ? MC_KEPT : values[i];
    }
    *part = (box_part){box, values, count};
    return true;
}

static uint32_t value_at(const box_part *part, int32_t x, int32_t y, int32_t z) {
    const wick_box *box = &part->box;
    const size_t row =
        (size_t)(y - box->min_y) * (size_t)(box->max_z - box->min_z + 1) + (size_t)(z - box->min_z);
    return part->values[row * (size_t)(box->max_x - box->min_x + 1) + (size_t)(x - box->min_x)];
}

// A chunk that gets nothing need not exist.
static bool find_chunks(pasting *job, mc_error *why) {
    for (int32_t z = job->box.min_z >> 4; z <= job->box.max_z >> 4; z++) {
        for (int32_t x = job->box.min_x >> 4; x <= job->box.max_x >> 4; x++) {
            box_part part = {0};
            if (!job->has_biomes &&
                !read_part(job, (wick_chunk_pos){x, z}, WICK_LIST_BLOCKS, &part, why))
                return false;
            bool gets_any = job->has_biomes;
            for (size_t i = 0; i < part.count && !gets_any; i++)
                gets_any = part.values[i] != MC_KEPT;
            if (gets_any)
                chunk_set_add(&job->chunks, (wick_chunk_pos){x, z});
        }
    }
    return true;
}

static void add_item(pasting *job, int32_t x, int32_t z, bool is_entity, wick_cell cell) {
    const placed_item item = {
        {x >> 4, z >> 4}, (uint32_t)(job->items.size / sizeof item), is_entity, cell};
    mc_put_bytes(&job->items, &item, sizeof item);
    chunk_set_add(&job->chunks, item.chunk);
}

static bool find_items(pasting *job, uint64_t entities, mc_error *why) {
    for (uint32_t i = 0; i < entities; i++) {
        double at[3];
        wick_cell cell = {0};
        if (!SITE_EDIT(job->place, why, get_entity, job->buffer, i, at, NULL, 0, &cell.value))
            return false;
        for (int axis = 0; axis < 3; axis++)
            if (llabs((int64_t)(at[axis] += job->shift[axis])) > SITE_MAX_HORIZONTAL)
                return mc_fail(
                    why,
                    "an entity would lie outside any world; --without-entities leaves them out");
        add_item(job, mc_cell_of(at[0]), mc_cell_of(at[2]), true, cell);
    }
    uint64_t cursor = 0;
    for (uint32_t count = 1; count > 0;) {
        wick_cell cell;
        if (!SITE_EDIT(job->place, why, list_cells, job->buffer, WICK_LIST_PAYLOADS, &cursor, &cell,
                       1, sizeof cell, &count))
            return false;
        if (count > 0)
            add_item(job, cell.x + job->shift[0], cell.z + job->shift[2], false, cell);
    }
    return !job->items.failed || mc_fail_memory(why, "out of memory");
}

static int item_order(const void *a, const void *b) {
    const uint32_t one = ((const placed_item *)a)->number, other = ((const placed_item *)b)->number;
    const int by_chunk = region_order_compare(a, b);
    return by_chunk ? by_chunk : (one > other) - (one < other);
}

static void check_state(pasting *job, uint32_t state, int32_t version) {
    const workspace *space = &job->place->space;
    char name[MC_MAX_NAME_BYTES];
    const bool has_block = mc_blocks_name_in_version(space->blocks, state, version, name);
    const int length = (int)strcspn(name, "[");
    // A game that is newer than the block table may have any block.
    const bool is_vanilla = strncmp(name, "minecraft:", strlen("minecraft:")) == 0 &&
                            version <= (int32_t)WICK_NEWEST_DATA_VERSION;
    if (!has_block)
        refusals_add(&job->lacking_blocks, "%.*s", length, name);
    else if (mc_blocks_is_unknown(space->blocks, state) && is_vanilla)
        refusals_add(&job->lacking_blocks, "%s", name);
    else if (mc_blocks_is_unknown(space->blocks, state) &&
             space->options->unknown == MC_UNKNOWN_UNDECIDED)
        refusals_add(&job->unknown_blocks, "%.*s", length, name);
}

static bool check_name(pasting *job, uint32_t kind, uint32_t id, int32_t version, mc_error *why) {
    mc_buffer *checked = &job->checked[kind];
    while (checked->size <= id * sizeof version)
        if (!mc_put_bytes(checked, &(int32_t){0}, sizeof version))
            return mc_fail_memory(why, "out of memory");
    int32_t *last = (int32_t *)checked->bytes + id;
    if (*last == version)
        return true;
    *last = version;
    const char *biome =
        kind == WICK_NAME_BIOME ? mc_blocks_biome_name(job->place->space.blocks, id) : NULL;
    mc_state words;
    if (!biome)
        check_state(job, id, version);
    else if (mc_state_init(&words, mc_text_of(biome), NULL) && !mc_has_biome(words.name, version))
        refusals_add(&job->lacking_biomes, "%s", biome);
    return true;
}

// Air may stick out above or below the world.
static bool set_blocks(pasting *job, mc_chunk_edit *edit, mc_error *why) {
    const mc_chunk *chunk = edit->chunk;
    box_part part;
    if (!read_part(job, (wick_chunk_pos){chunk->x, chunk->z}, WICK_LIST_BLOCKS, &part, why))
        return false;
    const size_t width = (size_t)(part.box.max_x - part.box.min_x + 1),
                 length = (size_t)(part.box.max_z - part.box.min_z + 1);
    uint32_t last = MC_KEPT;
    for (size_t i = 0, index; i < part.count; i++) {
        const uint32_t state = part.values[i];
        const int64_t at[3] = {part.box.min_x + (int64_t)(i % width),
                               part.box.min_y + (int64_t)(i / width / length),
                               part.box.min_z + (int64_t)(i / width % length)};
        if (state == MC_KEPT)
            continue;
        if (state != last &&
            !check_name(job, WICK_NAME_STATE, last = state, chunk->data_version, why))
            return false;
        if (mc_edit_index(edit, at, &index))
            edit->states[index] = state;
        else if (!mc_blocks_is_air(edit->blocks, state))
            return mc_fail(
                why,
                "the block at %lld %lld %lld would lie outside the world, which reaches from y %d "
                "to %d",
                (long long)at[0], (long long)at[1], (long long)at[2],
                chunk->height.first_section * 16,
                (chunk->height.first_section + (int32_t)chunk->height.section_count) * 16 - 1);
    }
    return true;
}

// Gives the cell of a run that is nearest to the middle of a cube, if the two overlap.
static bool nearest_in(int32_t cube, int32_t low, int32_t high, int32_t *cell) {
    *cell = MAX(low, MIN(high, cube * 4 + 2));
    return *cell >> 2 == cube;
}

static bool set_biomes(pasting *job, mc_chunk_edit *edit, mc_error *why) {
    const mc_chunk *chunk = edit->chunk;
    box_part part;
    if (!read_part(job, (wick_chunk_pos){chunk->x, chunk->z}, WICK_LIST_BIOMES, &part, why))
        return false;
    for (int32_t cube = 0, x, y, z;
         part.count > 0 && cube < (int32_t)(edit->height.section_count * WICK_SECTION_BIOMES);
         cube++) {
        if (!nearest_in(chunk->x * 4 + cube % 4, part.box.min_x, part.box.max_x, &x) ||
            !nearest_in(edit->height.first_section * 4 + cube / 16, part.box.min_y, part.box.max_y,
                        &y) ||
            !nearest_in(chunk->z * 4 + cube / 4 % 4, part.box.min_z, part.box.max_z, &z))
            continue;
        edit->biomes[cube] = value_at(&part, x, y, z);
        if (edit->biomes[cube] != MC_KEPT &&
            !check_name(job, WICK_NAME_BIOME, edit->biomes[cube], chunk->data_version, why))
            return false;
    }
    return true;
}

static bool add_block_entity(pasting *job, mc_chunk_edit *edit, wick_cell cell, mc_error *why) {
    const int32_t at[3] = {cell.x + job->shift[0], cell.y + job->shift[1], cell.z + job->shift[2]};
    size_t index;
    if (!mc_edit_index(edit, (int64_t[]){at[0], at[1], at[2]}, &index) ||
        edit->states[index] == MC_KEPT)
        return true;
    if (!SITE_EDIT(job->place, why, get_payload, job->buffer, cell.x, cell.y, cell.z,
                   job->bytes.bytes, cell.value, &cell.value))
        return false;
    mc_put_xyz(&edit->block_entities.bytes, at);
    mc_put_bytes(&edit->block_entities.bytes, job->bytes.bytes, cell.value);
    edit->block_entities.count++;
    return true;
}

// Its UUID stays the same until the game next saves the chunk. So a second run, after an
// interruption, replaces the entities of the first.
static bool add_entity(pasting *job, mc_chunk_edit *edit, const placed_item *item,
                       int64_t last_update, mc_error *why) {
    double seed[5] = {[3] = item->number, (double)last_update};
    uint32_t length;
    if (!SITE_EDIT(job->place, why, get_entity, job->buffer, item->number, seed, job->bytes.bytes,
                   item->cell.value, &length))
        return false;
    for (int axis = 0; axis < 3; axis++)
        seed[axis] += job->shift[axis];
    const XXH128_hash_t hash =
        XXH3_128bits_withSeed(seed, sizeof seed, XXH3_64bits(job->bytes.bytes, length));
    // With the bits that mark a random one.
    const mc_uuid uuid = {(hash.high64 & ~UINT64_C(0xF000)) | 0x4000, hash.low64 >> 2 | UINT64_C(1)
                                                                                            << 63};
    mc_put_new_entity(&edit->entities.bytes,
                      (mc_nbt_value){MC_NBT_COMPOUND, {job->bytes.bytes, length}}, seed, &uuid,
                      edit->chunk->data_version);
    edit->entities.count++;
    return (mc_put_bytes(&job->uuids, &uuid, sizeof uuid) &&
            mc_put_bytes(&job->change.log.entities, &uuid, sizeof uuid)) ||
           mc_fail_memory(why, "out of memory");
}

static bool add_items(pasting *job, mc_chunk_edit *edit, mc_error *why) {
    const wick_chunk_pos at = {edit->chunk->x, edit->chunk->z};
    int64_t last_update = 0;
    mc_nbt_integer(mc_nbt_find(mc_body_of(edit->chunk), "LastUpdate"), &last_update);
    job->uuids.size = 0;
    for (; job->next_item < job->items.size / sizeof(placed_item); job->next_item++) {
        const placed_item *item = (const placed_item *)job->items.bytes + job->next_item;
        const int order = region_order_compare(&item->chunk, &at);
        if (order > 0)
            break;
        if (!mc_buffer_reserve(&job->bytes, item->cell.value))
            return mc_fail_memory(why, "out of memory");
        if (order == 0 && !(item->is_entity ? add_entity(job, edit, item, last_update, why)
                                            : add_block_entity(job, edit, item->cell, why)))
            return false;
    }
    edit->removed = (const mc_uuid *)job->uuids.bytes;
    edit->removed_count = job->uuids.size / sizeof(mc_uuid);
    if (edit->removed_count > 0)
        qsort(job->uuids.bytes, edit->removed_count, sizeof(mc_uuid), mc_uuid_compare);
    if (edit->block_entities.count + edit->entities.count > 0 &&
        edit->chunk->data_version != job->data_version)
        job->other_version = edit->chunk->data_version;
    return true;
}

static bool edit_of_chunk(void *context, size_t index, const mc_chunk *chunk, mc_chunk_edit *edit,
                          mc_error *why) {
    (void)index;
    pasting *job = context;
    const mc_height height =
        mc_height_within(job->box.min_y >> 4, job->box.max_y >> 4, chunk->height);
    return mc_chunk_edit_init(edit, job->place->space.blocks, chunk, height, why) &&
           set_blocks(job, edit, why) && (!job->has_biomes || set_biomes(job, edit, why)) &&
           add_items(job, edit, why);
}

bool pasting_prepare(pasting *job, mc_error *why) {
    wick_buffer_info info = {.size = sizeof info};
    job->change =
        (rewrite){.space = &job->place->space, .files = &job->place->files, .chunks = &job->chunks};
    if (!SITE_EDIT(job->place, why, buffer_info, job->buffer, &info))
        return false;
    job->has_biomes = info.biomes > 0 && !(job->without & WICK_WITHOUT_BIOMES);
    if (!find_chunks(job, why) ||
        !find_items(job, job->without & WICK_WITHOUT_ENTITIES ? 0 : info.entities, why) ||
        !chunk_set_sort(&job->chunks, why))
        return false;
    if (job->items.size > 0)
        qsort(job->items.bytes, job->items.size / sizeof(placed_item), sizeof(placed_item),
              item_order);
    return rewrite_edit(&job->change, edit_of_chunk, job, why) &&
           refusals_check(&job->lacking_blocks,
                          "the world's version of the game lacks these blocks", "", why) &&
           refusals_check(&job->unknown_blocks, "the schematic has unknown blocks",
                          UNKNOWN_BLOCKS_ADVICE, why) &&
           refusals_check(&job->lacking_biomes,
                          "the world's version of the game lacks these biomes",
                          ". --without-biomes leaves them out", why) &&
           rewrite_light(&job->change, why);
}

void pasting_free(pasting *job) {
    rewrite_free(&job->change);
    mc_buffer *const buffers[] = {&job->chunks.items, &job->items, &job->column,
                                  &job->bytes,        &job->uuids, &job->checked[0],
                                  &job->checked[1]};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        mc_buffer_free(buffers[i]);
    mc_arena_free(&job->lacking_blocks.arena);
    mc_arena_free(&job->lacking_biomes.arena);
    mc_arena_free(&job->unknown_blocks.arena);
}
