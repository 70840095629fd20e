#include "minecraft/edit/terrain.h"

#include "minecraft/base/bytes.h"
#include "minecraft/edit/heightmaps.h"
#include "minecraft/edit/sections.h"
#include "minecraft/edit/side_chunks.h"

typedef struct terrain_job {
    mc_buffer *out;
    const mc_chunk_edit *edit;
    const uint32_t *old_biomes;
    bool has_sections, has_block_entities, has_entities; // so far
    mc_error *why;
} terrain_job;

static bool keeps_block_entity(const mc_chunk_edit *edit, mc_nbt_value item) {
    int64_t at[3];
    size_t index;
    return !mc_nbt_triple(item, at) || !mc_edit_index(edit, at, &index) ||
           edit->states[index] == MC_KEPT;
}

static bool keeps_tick(const mc_chunk_edit *edit, mc_nbt_value item) {
    int64_t at[3];
    return !mc_nbt_triple(item, at) || !mc_edit_changes(edit, at);
}

// For each section, the cells that the game will update once it loads the chunk. Each is a short
// with four bits for x, y and z, from the lowest.
static void put_pending_cells(const terrain_job *job, mc_member old) {
    mc_buffer *out = job->out;
    mc_nbt_list sections = mc_nbt_items(old.value);
    mc_put_bytes(out, old.whole.bytes, (size_t)(sections.reader.at - old.whole.bytes));
    mc_nbt_value section, cell;
    for (int64_t y = (int64_t)job->edit->chunk->height.first_section * 16;
         mc_nbt_next_item(&sections, &section); y += 16) {
        mc_nbt_list cells = mc_nbt_items(section);
        if (cells.type != MC_NBT_SHORT) {
            mc_put_span(out, section.payload);
            continue;
        }
        mc_put_number(out, MC_NBT_SHORT, 1);
        mc_put_number(out, 0, sizeof(uint32_t));
        const size_t start = out->size;
        while (mc_nbt_next_item(&cells, &cell)) {
            const uint16_t packed = mc_load_be16(cell.payload.bytes);
            if (!mc_edit_changes(
                    job->edit, (int64_t[]){packed & 15, y + (packed >> 4 & 15), packed >> 8 & 15}))
                mc_put_number(out, packed, sizeof packed);
        }
        if (!out->failed)
            mc_store_be32(out->bytes + start - sizeof(uint32_t),
                          (uint32_t)((out->size - start) / sizeof(uint16_t)));
    }
}

static void put_block_entities(terrain_job *job, mc_nbt_value old) {
    job->has_block_entities = true;
    mc_put_filtered(job->out, mc_block_entities_tag(job->edit->chunk), old, job->edit,
                    keeps_block_entity, &job->edit->block_entities);
}

static void put_entities(terrain_job *job, mc_nbt_value old) {
    job->has_entities = true;
    mc_put_filtered(job->out, "Entities", old, job->edit, mc_keeps_entity, &job->edit->entities);
}

static bool put_sections(terrain_job *job, bool is_capitalised) {
    job->has_sections = true;
    return mc_put_sections(job->out, is_capitalised ? "Sections" : "sections", job->edit,
                           job->old_biomes, job->why);
}

static bool put_member(terrain_job *job, mc_member member) {
    static const char *const tick_tags[] = {"block_ticks", "fluid_ticks", "TileTicks",
                                            "LiquidTicks"};
    const mc_chunk_edit *edit = job->edit;
    for (size_t i = 0; i < sizeof tick_tags / sizeof *tick_tags; i++) {
        if (mc_span_is(member.name, tick_tags[i])) {
            mc_put_filtered(job->out, tick_tags[i], member.value, edit, keeps_tick, NULL);
            return true;
        }
    }
    if (!job->has_sections && mc_name_is_among(member.name, "sections Sections"))
        return put_sections(job, mc_span_is(member.name, "Sections"));
    if (!job->has_block_entities && mc_span_is(member.name, mc_block_entities_tag(edit->chunk)))
        put_block_entities(job, member.value);
    else if (!job->has_entities && mc_span_is(member.name, "Entities"))
        put_entities(job, member.value);
    else if (edit->changed_count > 0 && mc_span_is(member.name, "Heightmaps"))
        mc_put_heightmaps(job->out, member.value, edit);
    else if (mc_span_is(member.name, "Biomes"))
        mc_put_numbered_biomes(job->out, member, edit);
    else if (mc_nbt_items(member.value).type == MC_NBT_LIST &&
             mc_name_is_among(member.name, "PostProcessing ToBeTicked LiquidsToBeTicked"))
        put_pending_cells(job, member);
    else
        mc_put_span(job->out, member.whole);
    return true;
}

static bool put_chunk(terrain_job *job) {
    const mc_chunk *chunk = job->edit->chunk;
    const mc_nbt_value body = mc_body_of(chunk);
    mc_put_bytes(job->out, chunk->nbt.bytes, (size_t)(body.payload.bytes - chunk->nbt.bytes));
    mc_reader members = mc_members_of(body);
    for (mc_member member; mc_next_member(&members, &member);)
        if (!put_member(job, member))
            return false;
    if (!job->has_sections && !put_sections(job, chunk->in_level))
        return false;
    if (!job->has_block_entities)
        put_block_entities(job, (mc_nbt_value){0});
    if (!job->has_entities)
        put_entities(job, (mc_nbt_value){0});
    mc_put_end(job->out);
    mc_put_bytes(job->out, members.at, (size_t)(chunk->nbt.bytes + chunk->nbt.size - members.at));
    return !job->out->failed || mc_fail_memory(job->why, "out of memory");
}

bool mc_edit_terrain(mc_buffer *out, mc_chunk_edit *edit, mc_error *why) {
    const size_t cubes = (size_t)edit->height.section_count * WICK_SECTION_BIOMES;
    bool sets_biomes = false;
    for (size_t i = 0; i < cubes; i++)
        sets_biomes |= edit->biomes[i] != MC_KEPT;
    mc_buffer room = {.allocator = out->allocator};
    uint32_t *old_biomes =
        sets_biomes ? (uint32_t *)mc_put_room(&room, cubes * sizeof *old_biomes) : NULL;
    bool done = !sets_biomes || (old_biomes ? mc_read_biomes(edit->blocks, edit->chunk,
                                                             edit->height, old_biomes, why)
                                            : mc_fail_memory(why, "out of memory"));
    if (done) {
        mc_find_changes(edit, old_biomes);
        done = put_chunk(&(terrain_job){
            out, edit, old_biomes, .has_entities = !mc_holds_entities(edit->chunk), .why = why});
    }
    mc_buffer_free(&room);
    return done;
}
