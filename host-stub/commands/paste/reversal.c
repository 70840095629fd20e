#include "commands/paste/reversal.h"

#include <stdlib.h>

#include <xxhash.h>

typedef struct reversal {
    site *place;
    const journal *log;
    bool force;
    reversal_outcome *outcome;
    mc_buffer terrain; // of journal_record, by region_order_compare
    chunk_set edited;
} reversal;

static bool index_records(reversal *job, mc_error *why) {
    journal_record record;
    for (mc_reader records = journal_records(job->log); journal_next(&records, &record);) {
        if (record.kind == RECORD_EDITED)
            chunk_set_add(&job->edited, record.at);
        if (record.kind != RECORD_WATCHED && record.folder == FOLDER_TERRAIN)
            mc_put_bytes(&job->terrain, &record, sizeof record);
    }
    if (job->terrain.size > 0)
        qsort(job->terrain.bytes, job->terrain.size / sizeof record, sizeof record,
              region_order_compare);
    return job->terrain.failed ? mc_fail_memory(why, "out of memory")
                               : chunk_set_sort(&job->edited, why);
}

static const journal_record *terrain_record(const reversal *job, wick_chunk_pos at) {
    const size_t count = job->terrain.size / sizeof(journal_record);
    return count ? bsearch(&at, job->terrain.bytes, count, sizeof(journal_record),
                           region_order_compare)
                 : NULL;
}

// Sets the outcome as for an exact reversal.
static bool compare_with_world(const reversal *job, mc_error *why) {
    reversal_outcome *outcome = job->outcome;
    *outcome = (reversal_outcome){.is_exact = true};
    journal_record record;
    for (mc_reader records = journal_records(job->log); journal_next(&records, &record);) {
        stored_chunk now;
        if (chunk_files_stream(&job->place->files, record.folder, record.at, &now, why) ==
            MC_FAILED)
            return false;
        const bool is_pasted =
            record.kind != RECORD_WATCHED && is_same_stream(&now, &record.versions[AFTER]);
        outcome->chunks += is_pasted && record.folder == FOLDER_TERRAIN;
        outcome->is_exact &=
            record.kind == RECORD_WATCHED
                ? terrain_record(job, record.at) || journal_hash(&now) == record.hash
                : is_pasted || is_same_stream(&now, &record.versions[BEFORE]);
    }
    return true;
}

static bool decode(reversal *job, const journal_record *record, int version, mc_chunk **chunk,
                   mc_error *why) {
    anvil_decode_stored(job->place->files.reader, &record->versions[version], record->at.x,
                        record->at.z, MC_KEEP_NBT, chunk, why);
    if (!*chunk)
        mc_fail(why, "the undo file's copy of chunk %d, %d cannot be read", record->at.x,
                record->at.z);
    return *chunk != NULL;
}

static uint32_t state_in(const mc_chunk_edit *edit, const mc_chunk *chunk, size_t cell) {
    const mc_section *section =
        mc_chunk_section(chunk, edit->height.first_section + (int32_t)(cell / WICK_SECTION_CELLS));
    return mc_section_state(section, cell % WICK_SECTION_CELLS);
}

// The game itself changes properties, as when a furnace goes out or a fence meets a neighbour.
static bool is_same_block(const mc_blocks *blocks, uint32_t a, uint32_t b) {
    mc_text one = mc_text_of(mc_blocks_name(blocks, a)),
            other = mc_text_of(mc_blocks_name(blocks, b));
    return mc_text_equal(mc_text_take(&one, '['), mc_text_take(&other, '['));
}

static bool next_block_entity(const mc_chunk_edit *edit, mc_nbt_list *items, mc_nbt_value *item,
                              size_t *cell) {
    for (int64_t at[3]; mc_nbt_next_item(items, item);)
        if (item->type == MC_NBT_COMPOUND && mc_nbt_triple(*item, at) &&
            mc_edit_index(edit, at, cell))
            return true;
    return false;
}

static mc_nbt_list block_entities_of(const mc_chunk *chunk) {
    return mc_nbt_items(mc_nbt_find(mc_body_of(chunk), mc_block_entities_tag(chunk)));
}

static bool reverse_blocks(reversal *job, mc_chunk *const versions[2], mc_chunk_edit *edit,
                           mc_error *why) {
    const size_t count = (size_t)edit->height.section_count * WICK_SECTION_CELLS;
    // Not 0 where the two versions differ in a block entity.
    uint64_t *hashes = calloc(count, sizeof *hashes);
    if (!hashes)
        return mc_fail_memory(why, "out of memory");
    mc_nbt_value item;
    size_t cell;
    for (int version = BEFORE; version <= AFTER; version++)
        for (mc_nbt_list items = block_entities_of(versions[version]);
             next_block_entity(edit, &items, &item, &cell);)
            hashes[cell] ^= XXH3_64bits(item.payload.bytes, item.payload.size);
    for (cell = 0; cell < count; cell++) {
        const uint32_t before = state_in(edit, versions[BEFORE], cell),
                       after = state_in(edit, versions[AFTER], cell);
        if (before == after && !hashes[cell])
            continue;
        const uint32_t old = mc_blocks_current(edit->blocks, before),
                       now = state_in(edit, edit->chunk, cell);
        if (job->force || is_same_block(edit->blocks, now, after))
            edit->states[cell] = old;
        else
            job->outcome->skipped += !is_same_block(edit->blocks, now, old);
    }
    free(hashes);
    for (mc_nbt_list items = block_entities_of(versions[BEFORE]);
         next_block_entity(edit, &items, &item, &cell);)
        if (edit->states[cell] != MC_KEPT)
            edit->block_entities.count +=
                mc_put_bytes(&edit->block_entities.bytes, item.payload.bytes, item.payload.size);
    job->outcome->is_unconverted |= edit->block_entities.count > 0 &&
                                    versions[BEFORE]->data_version != edit->chunk->data_version;
    return !edit->block_entities.bytes.failed || mc_fail_memory(why, "out of memory");
}

static bool reverse_biomes(mc_chunk *const versions[2], mc_chunk_edit *edit, mc_error *why) {
    const size_t count = (size_t)edit->height.section_count * WICK_SECTION_BIOMES;
    uint32_t *after = malloc(count * sizeof *after);
    if (!after)
        return mc_fail_memory(why, "out of memory");
    const bool done =
        mc_read_biomes(edit->blocks, versions[BEFORE], edit->height, edit->biomes, why) &&
        mc_read_biomes(edit->blocks, versions[AFTER], edit->height, after, why);
    for (size_t cube = 0; done && cube < count; cube++)
        edit->biomes[cube] = edit->biomes[cube] == after[cube] ? MC_KEPT : edit->biomes[cube];
    free(after);
    return done;
}

static bool edit_of_chunk(void *context, size_t index, const mc_chunk *chunk, mc_chunk_edit *edit,
                          mc_error *why) {
    reversal *job = context;
    const journal_record *record = terrain_record(job, chunk_set_at(&job->edited, index));
    if (!mc_chunk_edit_init(edit, job->place->space.blocks, chunk, chunk->height, why))
        return false;
    edit->removed = (const mc_uuid *)job->log->entities.bytes;
    edit->removed_count = job->log->entities.size / sizeof(mc_uuid);
    mc_chunk *versions[2] = {NULL, NULL};
    const bool done = !record || (decode(job, record, BEFORE, &versions[BEFORE], why) &&
                                  decode(job, record, AFTER, &versions[AFTER], why) &&
                                  reverse_blocks(job, versions, edit, why) &&
                                  reverse_biomes(versions, edit, why));
    free(versions[BEFORE]);
    free(versions[AFTER]);
    return done;
}

static bool reverse_cells(reversal *job, bool dry_run, mc_error *why) {
    rewrite change = {
        .space = &job->place->space, .files = &job->place->files, .chunks = &job->edited};
    const bool done = rewrite_edit(&change, edit_of_chunk, job, why) &&
                      rewrite_light(&change, why) &&
                      (dry_run || journal_apply(&change.log, change.files, AFTER, why));
    job->outcome->chunks = change.counts.edited_chunks + change.counts.relit_chunks;
    rewrite_free(&change);
    return done;
}

bool reverse_journal(site *place, journal *log, bool force, bool dry_run, reversal_outcome *outcome,
                     mc_error *why) {
    reversal job = {.place = place, .log = log, .force = force, .outcome = outcome};
    if (log->entities.size > 0)
        qsort(log->entities.bytes, log->entities.size / sizeof(mc_uuid), sizeof(mc_uuid),
              mc_uuid_compare);
    const bool done = index_records(&job, why) && compare_with_world(&job, why) &&
                      (outcome->is_exact ? dry_run || journal_apply(log, &place->files, BEFORE, why)
                                         : reverse_cells(&job, dry_run, why));
    mc_buffer_free(&job.terrain);
    mc_buffer_free(&job.edited.items);
    return done;
}
