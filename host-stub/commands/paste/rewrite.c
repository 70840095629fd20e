#include "commands/paste/rewrite.h"

#include <stdlib.h>
#include <time.h>

#include "anvil/region_edit.h"
#include "minecraft/edit/side_chunks.h"
#include "minecraft/edit/terrain.h"

bool rewrite_record(rewrite *job, journal_record record, int32_t data_version, mc_span nbt,
                    bool *differs, mc_error *why) {
    stored_chunk *before = &record.versions[BEFORE], *after = &record.versions[AFTER];
    mc_span old;
    if (!chunk_files_nbt(job->files, record.folder, record.at, before, &old, &(mc_nbt_value){0},
                         why))
        return false;
    *differs = !mc_span_equals(old, nbt);
    if (!*differs)
        return true;
    // Map renderers go by the time, and an old one may have come from a clock that was ahead.
    const uint32_t now = (uint32_t)time(NULL);
    *after = (stored_chunk){.compression = before->compression ? before->compression : ANVIL_ZLIB,
                            .external = before->external,
                            .timestamp = now > before->timestamp ? now : before->timestamp + 1};
    if (!anvil_recompress(&job->compressor, after->compression, nbt, before->bytes.size,
                          &after->bytes, why))
        return false;
    const char *obstacle = region_obstacle(after, nbt.size, data_version);
    return obstacle ? mc_fail(why, "chunk %d, %d would %s", record.at.x, record.at.z, obstacle)
                    : journal_add(&job->log, &record, why);
}

typedef struct edit_pass {
    rewrite *job;
    edit_source *source;
    void *context;
    mc_buffer nbt;
} edit_pass;

static bool edit_side_chunk(edit_pass *pass, chunk_folder folder, const mc_chunk_edit *edit,
                            mc_error *why) {
    chunk_files *files = pass->job->files;
    const journal_record record = {
        {edit->chunk->x, edit->chunk->z}, RECORD_EDITED, .folder = folder};
    const bool adds = folder == FOLDER_ENTITIES && edit->entities.count > 0;
    if (adds && !*files->folders[folder])
        return mc_fail(why,
                       "%s is not the folder 'region' of a world, so entities have nowhere to go; "
                       "--without-entities leaves them out",
                       files->home);
    mc_nbt_value root;
    if (!chunk_files_nbt(files, folder, record.at, &(stored_chunk){0}, &(mc_span){0}, &root, why))
        return false;
    if (root.type == MC_NBT_END && !adds)
        return true;
    mc_buffer_clear(&pass->nbt);
    (folder == FOLDER_POI ? mc_edit_poi_chunk : mc_edit_entity_chunk)(&pass->nbt, root, edit);
    return pass->nbt.failed ? mc_fail_memory(why, "out of memory")
                            : rewrite_record(pass->job, record, edit->chunk->data_version,
                                             mc_span_of(&pass->nbt), &(bool){false}, why);
}

static bool make_edit(edit_pass *pass, size_t index, mc_chunk_edit *edit, mc_error *why) {
    rewrite *job = pass->job;
    const mc_chunk *chunk = edit->chunk;
    mc_buffer_clear(&pass->nbt);
    if (!mc_edit_terrain(&pass->nbt, edit, why))
        return mc_error_prefix(why, "chunk %d, %d", chunk->x, chunk->z);
    // The game replaces what lies there when it extends such a chunk.
    for (int32_t y = edit->height.first_section; chunk->status == MC_STATUS_UPGRADED && y < 0; y++)
        if (mc_edit_changes_section(edit, y))
            return mc_fail(why, "chunk %d, %d is unfinished below y 0: it is from before 1.18",
                           chunk->x, chunk->z);
    mc_span packed = {0};
    if (!mc_span_equals(mc_span_of(&pass->nbt), chunk->nbt) &&
        !anvil_compress(&job->compressor, ANVIL_LZ4, mc_span_of(&pass->nbt), &packed, why))
        return false;
    if (!mc_put_bytes(&job->edited[index], packed.bytes, packed.size))
        return mc_fail_memory(why, "out of memory");
    job->counts.blocks += edit->changed_count;
    job->counts.block_entities += edit->block_entities.count;
    job->counts.entities += edit->entities.count;
    return (edit->changed_count == 0 || edit_side_chunk(pass, FOLDER_POI, edit, why)) &&
           (mc_holds_entities(chunk) || edit->entities.count + edit->removed_count == 0 ||
            edit_side_chunk(pass, FOLDER_ENTITIES, edit, why));
}

static bool edit_chunk(void *context, size_t index, const mc_chunk *chunk, mc_error *why) {
    edit_pass *pass = context;
    mc_chunk_edit edit = {0};
    const bool done =
        pass->source(pass->context, index, chunk, &edit, why) && make_edit(pass, index, &edit, why);
    mc_chunk_edit_free(&edit);
    return done;
}

bool rewrite_edit(rewrite *job, edit_source *source, void *context, mc_error *why) {
    edit_pass pass = {job, source, context, .nbt = {0}};
    job->edited = calloc(chunk_set_count(job->chunks) + 1, sizeof *job->edited);
    const bool done = job->edited
                          ? chunk_files_visit(job->files, job->chunks, edit_chunk, &pass, why)
                          : mc_fail_memory(why, "out of memory");
    mc_buffer_free(&pass.nbt);
    return done;
}

void rewrite_free(rewrite *job) {
    for (size_t i = 0; job->edited && i < chunk_set_count(job->chunks); i++)
        mc_buffer_free(&job->edited[i]);
    free(job->edited);
    journal_free(&job->log);
    anvil_compressor_free(&job->compressor);
}
