#include "pack/region_writer.h"

#include "minecraft/chunk/versions.h"
#include "support/folder.h"

int32_t chunk_data_version(mc_span nbt) {
    mc_nbt_value root;
    int64_t version;
    return mc_nbt_parse(nbt, &root, &(mc_error){0}) &&
                   mc_nbt_integer(mc_nbt_find(root, "DataVersion"), &version)
               ? (int32_t)version
               : MC_VERSION_UNSTATED;
}

static bool limits_versions(const region_rules *rules) {
    return !rules->allows_newer && rules->level_version != LEVEL_DAT_NO_VERSION;
}

// Paper exits when it meets a newer chunk, and the game misreads it.
static bool check_version(const region_rules *rules, const char *folder,
                          const outgoing_chunk *chunk, mc_error *why) {
    const int32_t version =
        limits_versions(rules) ? chunk_data_version(chunk->nbt) : MC_VERSION_UNSTATED;
    return version == MC_VERSION_UNSTATED || version <= rules->level_version ||
           mc_fail(
               why,
               "%s: chunk %d, %d has data version %d, and is newer than the world's level.dat, "
               "which has %d; "
               "upgrade the world first, or give --allow-newer if only a newer game will open it",
               folder, chunk->x, chunk->z, version, rules->level_version);
}

// Nothing is known of a damaged chunk, so it passes.
bool region_check_versions(const region_rules *rules, const char *folder, region_pos position,
                           mc_error *why) {
    if (!limits_versions(rules))
        return true;
    region_file region;
    mc_buffer storage = {0};
    anvil_inflater inflater = {0};
    bool done = region_open(&region, folder, position, why) != MC_FAILED;
    for (unsigned slot = 0; done && slot < REGION_CHUNKS; slot++) {
        const wick_chunk_pos at = region_chunk_at(position, slot);
        outgoing_chunk chunk = {.x = at.x, .z = at.z};
        stored_chunk stored;
        mc_outcome outcome = region_read(&region, chunk.x, chunk.z, &storage, &stored, why);
        if (outcome == MC_OK)
            outcome = anvil_inflate(&inflater, stored.compression, stored.bytes,
                                    ANVIL_MAX_CHUNK_BYTES, &chunk.nbt, why);
        done = outcome == MC_OK ? check_version(rules, folder, &chunk, why) : outcome != MC_FAILED;
    }
    anvil_inflater_free(&inflater);
    mc_buffer_free(&storage);
    region_close(&region);
    return done;
}

bool region_writer_claim(region_writer *writer, mc_error *why) {
    if (!writer->is_claimed)
        writer->is_claimed = folder_require_empty(writer->folder, why) &&
                             new_files_make_folder(writer->made, writer->folder, why);
    return writer->is_claimed;
}

static void close_region(region_writer *writer) {
    if (writer->is_open)
        region_close(&writer->old);
    writer->is_open = false;
    region_edit_free(&writer->edit);
}

bool region_writer_flush(region_writer *writer, mc_error *why) {
    const bool done = region_edit_is_empty(&writer->edit) ||
                      region_edit_write(&writer->edit, &writer->old, NULL, why);
    close_region(writer);
    return done;
}

static bool open_region(region_writer *writer, wick_chunk_pos chunk, mc_error *why) {
    if (writer->is_open && region_holds(writer->old.position, chunk))
        return true;
    if (!region_writer_flush(writer, why) || !region_writer_claim(writer, why))
        return false;
    const mc_outcome outcome = region_open(&writer->old, writer->folder, region_of(chunk), why);
    writer->is_open = true;
    if (outcome != MC_ABSENT)
        return outcome != MC_FAILED;
    writer->new_regions++;
    return new_files_note(writer->made, writer->old.path, why);
}

// A chunk that is too large for its region goes into a .mcc file.
static bool allow_external(region_writer *writer, const outgoing_chunk *chunk, mc_error *why) {
    int32_t game = writer->rules->level_version;
    if (game == LEVEL_DAT_NO_VERSION && chunk->is_fresh)
        game = chunk_data_version(chunk->nbt);
    if (game < MC_VERSION_EXTERNAL_CHUNKS && !writer->rules->allows_newer)
        return mc_fail(
            why,
            "%s: chunk %d, %d takes over 1 MiB, which a world from before 1.15 cannot hold; "
            "give --allow-newer if only a newer game will open it",
            writer->folder, chunk->x, chunk->z);
    char path[PATH_MAX];
    return region_external_path(path, writer->folder, chunk->x, chunk->z, why) &&
           new_files_note(writer->made, path, why);
}

bool region_writer_put(region_writer *writer, const outgoing_chunk *chunk, mc_error *why) {
    const region_rules *rules = writer->rules;
    if (!check_version(rules, writer->folder, chunk, why) ||
        !open_region(writer, (wick_chunk_pos){chunk->x, chunk->z}, why))
        return false;
    const bool is_there = writer->old.locations[region_slot(chunk->x, chunk->z)] != 0;
    if (is_there && !chunk->is_fresh)
        return true;
    writer->replaced += is_there;
    stored_chunk stored = {.compression = rules->compression, .timestamp = chunk->timestamp};
    return anvil_compress(&writer->compressor, rules->compression, chunk->nbt, &stored.bytes,
                          why) &&
           (region_sectors_for(REGION_CHUNK_HEAD_BYTES + stored.bytes.size) <= REGION_MAX_SECTORS ||
            allow_external(writer, chunk, why)) &&
           region_edit_put(&writer->edit, chunk->x, chunk->z, &stored, why);
}

void region_writer_free(region_writer *writer) {
    close_region(writer);
    anvil_compressor_free(&writer->compressor);
}
