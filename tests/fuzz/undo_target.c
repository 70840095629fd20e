// The input is an undo file without its checksum, whose chunks are not compressed. Each is edited
// as a paste edits one, and must then decode to the blocks that were set.

#include <stdlib.h>

#include <xxhash.h>

#include "anvil/chunk_recipe.h"
#include "anvil/snbt.h"
#include "commands/paste/journal.h"
#include "fuzz/fuzz.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/edit/side_chunks.h"
#include "minecraft/edit/terrain.h"

static void edit_side_chunk(const mc_chunk_edit *edit, mc_span nbt) {
    mc_nbt_value root, again;
    mc_buffer out = {0};
    for (int poi = 0; poi < 2 && mc_nbt_parse(nbt, &root, NULL); poi++) {
        out.size = 0;
        (poi ? mc_edit_poi_chunk : mc_edit_entity_chunk)(&out, root, edit);
        fuzz_require(mc_nbt_parse(mc_span_of(&out), &again, NULL));
    }
    mc_buffer_free(&out);
}

static void edit_chunk(mc_decoder *decoder, const mc_chunk *chunk, mc_span side_chunk) {
    mc_chunk_edit edit;
    uint32_t leaves;
    fuzz_require(
        mc_chunk_edit_init(&edit, decoder->blocks, chunk, mc_height_within(1, 1, chunk->height),
                           NULL) &&
        mc_blocks_parse(decoder->blocks, "oak_leaves", &leaves, NULL) &&
        mc_blocks_intern_biome(decoder->blocks, mc_text_of("desert"), &edit.biomes[0], NULL));
    edit.states[0] = edit.states[17] = leaves;
    snbt_put(&edit.block_entities.bytes, "{x:0,y:16,z:0}");
    snbt_put(&edit.entities.bytes, "{id:'cow'}");
    edit.block_entities.count = edit.entities.count = edit.removed_count = 1;
    edit.removed = &(mc_uuid){1, 2};
    mc_buffer out = {0};
    mc_chunk *edited = NULL;
    if (mc_edit_terrain(&out, &edit, NULL)) {
        fuzz_require(mc_nbt_parse(mc_span_of(&out), &(mc_nbt_value){0}, NULL));
        // A paste stops at a chunk that it could not read back.
        if (mc_decode_chunk(decoder, mc_span_of(&out), 0, 0, 0, &edited, &(mc_error){0}) == MC_OK)
            fuzz_require(mc_section_state(mc_chunk_section(edited, edit.height.first_section),
                                          17) == leaves);
        edit_side_chunk(&edit, side_chunk);
    }
    free(edited);
    mc_buffer_free(&out);
    mc_chunk_edit_free(&edit);
}

static bool run(mc_span input, mc_error *why) {
    mc_buffer file = {0};
    mc_put_bytes(&file, input.bytes, input.size);
    mc_put_number(&file, XXH3_64bits(input.bytes, input.size), sizeof(uint64_t));
    journal log = {0};
    const bool decoded = journal_decode(&log, mc_span_of(&file), why);
    static mc_decoder decoder;
    decoder = (mc_decoder){.blocks = fuzz_blocks()};
    journal_record record;
    for (mc_reader records = journal_records(&log); decoded && journal_next(&records, &record);) {
        mc_chunk *chunk = NULL;
        if (record.kind != RECORD_WATCHED &&
            mc_decode_chunk(&decoder, record.versions[BEFORE].bytes, 0, 0, MC_KEEP_NBT, &chunk,
                            why) == MC_OK)
            edit_chunk(&decoder, chunk, record.versions[AFTER].bytes);
        free(chunk);
    }
    mc_decoder_free(&decoder);
    journal_free(&log);
    mc_buffer_free(&file);
    return decoded;
}

static void make_seeds(fuzz_sink *sink) {
    static const uint16_t cells[WICK_SECTION_CELLS] = {1, 1};
    static const int32_t versions[] = {GAME_1_14_4, GAME_1_17_1, GAME_1_20_4, GAME_26_3};
    const section_recipe section = {1, PALETTE("minecraft:air", "minecraft:stone"), .cells = cells};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        mc_buffer chunk = write_chunk(&(chunk_recipe){
            .version = versions[i],
            .biome_count = i < 2 ? 256 : 0,
            .sections = &section,
            .section_count = 1,
            .more_tags =
                "{block_entities:[{x:0,y:16,z:0}],TileTicks:[{x:0,y:16,z:0}],PostProcessing:[[0s]],"
                "Entities:[{UUIDMost:1L,UUIDLeast:2L}],Heightmaps:{OCEAN_FLOOR:[L;0]}}"});
        mc_buffer
            side = snbt_document(
                "{Entities:[{UUID:[I;0,1,0,2]}],Data:{Sections:{1:{Records:[{pos:[I;0,16,0]}]}}}}"),
            file = {0};
        journal log = {0};
        fuzz_require(
            journal_add(
                &log,
                &(journal_record){.versions = {{ANVIL_UNCOMPRESSED, .bytes = mc_span_of(&chunk)},
                                               {ANVIL_UNCOMPRESSED, .bytes = mc_span_of(&side)}}},
                NULL) &&
            journal_add(&log, &(journal_record){.kind = RECORD_WATCHED}, NULL) &&
            mc_put_bytes(&log.entities, &(mc_uuid){1, 2}, sizeof(mc_uuid)));
        journal_encode(&log, &file);
        file.size -= sizeof(uint64_t);
        fuzz_give(sink, file);
        journal_free(&log);
        mc_buffer_free(&chunk);
        mc_buffer_free(&side);
    }
}

const fuzz_target undo_target = {"undo", make_seeds, run};
