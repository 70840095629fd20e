#include "commands/paste/journal.h"

#include <stdlib.h>
#include <unistd.h>

#include <xxhash.h>

#include "anvil/region_edit.h"
#include "minecraft/base/bytes.h"
#include "support/interruption.h"
#include "support/replacement.h"

#define MAGIC "WICKUNDO"
#define FORMAT_VERSION 1U

void journal_free(journal *log) {
    mc_buffer_free(&log->records);
    mc_buffer_free(&log->entities);
}

static void put_stream(mc_buffer *out, const stored_chunk *stored) {
    mc_put_number(out, stored->compression | (stored->external ? REGION_EXTERNAL : 0), 1);
    mc_put_number(out, stored->timestamp, sizeof(uint32_t));
    mc_put_number(out, stored->bytes.size, sizeof(uint32_t));
    mc_put_bytes(out, stored->bytes.bytes, stored->bytes.size);
}

static stored_chunk read_stream(mc_reader *reader) {
    const unsigned compression = (unsigned)mc_read_number(reader, 1);
    stored_chunk stored = {.compression = compression & ~REGION_EXTERNAL,
                           .external = compression & REGION_EXTERNAL};
    stored.timestamp = (uint32_t)mc_read_number(reader, sizeof(uint32_t));
    stored.bytes = mc_read_bytes(reader, mc_read_number(reader, sizeof(uint32_t)));
    return stored;
}

bool journal_add(journal *log, const journal_record *record, mc_error *why) {
    mc_buffer *out = &log->records;
    mc_put_number(out, record->kind, 1);
    mc_put_number(out, record->folder, 1);
    mc_put_number(out, (uint32_t)record->at.x, sizeof(int32_t));
    mc_put_number(out, (uint32_t)record->at.z, sizeof(int32_t));
    if (record->kind == RECORD_WATCHED)
        mc_put_number(out, record->hash, sizeof record->hash);
    for (int version = BEFORE; record->kind != RECORD_WATCHED && version <= AFTER; version++)
        put_stream(out, &record->versions[version]);
    if (out->size + log->entities.size > JOURNAL_MAX_BYTES)
        return mc_fail(why, "its undo file would outgrow the limit of %zu GiB",
                       JOURNAL_MAX_BYTES >> 30);
    return !out->failed || mc_fail_memory(why, "out of memory");
}

mc_reader journal_records(const journal *log) {
    return log->records.bytes ? mc_reader_over(mc_span_of(&log->records)) : (mc_reader){0};
}

bool journal_next(mc_reader *records, journal_record *record) {
    if (records->at == records->end)
        return false;
    *record = (journal_record){.kind = (record_kind)mc_read_number(records, 1)};
    record->folder = (chunk_folder)mc_read_number(records, 1);
    record->at.x = (int32_t)mc_read_number(records, sizeof(int32_t));
    record->at.z = (int32_t)mc_read_number(records, sizeof(int32_t));
    if (record->kind == RECORD_WATCHED)
        record->hash = mc_read_number(records, sizeof record->hash);
    for (int version = BEFORE; record->kind != RECORD_WATCHED && version <= AFTER; version++)
        record->versions[version] = read_stream(records);
    if (record->kind > RECORD_WATCHED || record->folder >= CHUNK_FOLDERS ||
        llabs(record->at.x) > WICK_MAX_CHUNK_COORDINATE ||
        llabs(record->at.z) > WICK_MAX_CHUNK_COORDINATE)
        mc_reader_fail(records, "a record is of unknown form");
    return !records->fault;
}

uint64_t journal_hash(const stored_chunk *stored) {
    return XXH3_64bits(stored->bytes.bytes, stored->bytes.size);
}

bool is_same_stream(const stored_chunk *a, const stored_chunk *b) {
    return a->compression == b->compression && mc_span_equals(a->bytes, b->bytes);
}

void journal_encode(const journal *log, mc_buffer *out) {
    const mc_uuid *uuids = (const mc_uuid *)log->entities.bytes;
    const size_t count = log->entities.size / sizeof *uuids;
    mc_put_bytes(out, MAGIC, strlen(MAGIC));
    mc_put_number(out, FORMAT_VERSION, sizeof(uint32_t));
    mc_put_number(out, count, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        mc_put_number(out, uuids[i].high, sizeof(uint64_t));
        mc_put_number(out, uuids[i].low, sizeof(uint64_t));
    }
    mc_put_bytes(out, log->records.bytes, log->records.size);
    mc_put_number(out, XXH3_64bits(out->bytes, out->size), sizeof(uint64_t));
}

bool journal_decode(journal *log, mc_span file, mc_error *why) {
    if (file.size < strlen(MAGIC) + sizeof(uint32_t) + sizeof(uint64_t) ||
        memcmp(file.bytes, MAGIC, strlen(MAGIC)) != 0)
        return mc_fail(why, "it is not an undo file");
    file.size -= sizeof(uint64_t);
    mc_reader reader = mc_reader_over(mc_span_without(file, MAGIC));
    const uint64_t version = mc_read_number(&reader, sizeof(uint32_t));
    if (version != FORMAT_VERSION)
        return mc_fail(why, "it is an undo file of version %llu, and this program reads %u",
                       (unsigned long long)version, FORMAT_VERSION);
    if (XXH3_64bits(file.bytes, file.size) != mc_load_be64(file.bytes + file.size))
        return mc_fail(why, "it is damaged: it fails its checksum");
    for (uint64_t count = mc_read_number(&reader, sizeof(uint32_t)); count > 0 && !reader.fault;
         count--) {
        mc_uuid uuid = {.high = mc_read_number(&reader, sizeof(uint64_t))};
        uuid.low = mc_read_number(&reader, sizeof(uint64_t));
        mc_put_bytes(&log->entities, &uuid, sizeof uuid);
    }
    mc_put_bytes(&log->records, reader.at, (size_t)(reader.end - reader.at));
    for (journal_record record; journal_next(&reader, &record);)
        continue;
    if (reader.fault)
        return mc_fail(why, "it is damaged: %s", reader.fault);
    return !(log->records.failed || log->entities.failed) || mc_fail_memory(why, "out of memory");
}

static bool put_version(chunk_files *files, region_edit *edit, const journal_record *record,
                        int version, mc_error *why) {
    const stored_chunk *wanted = &record->versions[version];
    stored_chunk now;
    const mc_outcome outcome = chunk_files_stream(files, record->folder, record->at, &now, why);
    if (outcome != MC_OK && outcome != MC_ABSENT)
        return false;
    if (is_same_stream(&now, wanted))
        return true;
    if (!is_same_stream(&now, &record->versions[!version]) || !files->is_open[record->folder])
        return mc_fail(why,
                       "%s: another program changed chunk %d, %d meanwhile, so it is left alone",
                       files->folders[record->folder], record->at.x, record->at.z);
    if (wanted->compression == 0)
        region_edit_remove(edit, record->at.x, record->at.z);
    return wanted->compression == 0 ||
           region_edit_put(edit, record->at.x, record->at.z, wanted, why);
}

// What a paste made and its undoing has left unused: .mcc files, and a region with its folder. They
// do no harm, so a failure does none either.
static void remove_unused(const region_file *old, const region_edit *edit) {
    char path[PATH_MAX];
    bool has_chunks = false;
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++) {
        const struct edited_chunk *chunk = &edit->chunks[slot];
        const wick_chunk_pos at = region_chunk_at(old->position, slot);
        has_chunks |= chunk->bytes || (old->locations[slot] && !chunk->is_removed);
        if ((chunk->is_removed ||
             (chunk->bytes && !(chunk->bytes[REGION_CHUNK_HEAD_BYTES - 1] & REGION_EXTERNAL))) &&
            region_external_path(path, old->folder, at.x, at.z, NULL))
            unlink(path);
    }
    if (!has_chunks && unlink(old->path) == 0)
        rmdir(old->folder);
}

// A new region of entities gets the owner and the permissions of the terrain's.
static bool write_region(chunk_files *files, chunk_folder folder, region_edit *edit, int version,
                         mc_error *why) {
    if (region_edit_is_empty(edit))
        return true;
    char model[PATH_MAX];
    edit->model = model;
    const bool done =
        interruption_check(why) &&
        region_path(model, files->folders[FOLDER_TERRAIN], files->regions[folder].position, why) &&
        chunk_files_make_folder(files, files->folders[folder], why) &&
        region_edit_write(edit, &files->regions[folder], NULL, why);
    if (done && version == BEFORE)
        remove_unused(&files->regions[folder], edit);
    region_edit_free(edit);
    chunk_files_forget(files, folder);
    return done;
}

static bool apply_in(const journal *log, chunk_files *files, chunk_folder folder, int version,
                     mc_error *why) {
    region_edit edit = {0};
    bool done = !*files->folders[folder] || replacement_sweep(files->folders[folder], why);
    journal_record record;
    for (mc_reader records = journal_records(log); done && journal_next(&records, &record);)
        if (record.folder == folder && record.kind != RECORD_WATCHED)
            done = (region_holds(files->regions[folder].position, record.at) ||
                    write_region(files, folder, &edit, version, why)) &&
                   put_version(files, &edit, &record, version, why);
    done = done && write_region(files, folder, &edit, version, why);
    region_edit_free(&edit);
    return done;
}

// The terrain comes last: a second run goes by its blocks to find the points of interest to forget.
bool journal_apply(const journal *log, chunk_files *files, int version, mc_error *why) {
    return apply_in(log, files, FOLDER_POI, version, why) &&
           apply_in(log, files, FOLDER_ENTITIES, version, why) &&
           apply_in(log, files, FOLDER_TERRAIN, version, why);
}
