#include "minecraft/edit/sections.h"

#include "minecraft/base/bytes.h"
#include "minecraft/blocks/biomes.h"
#include "minecraft/blocks/history.h"
#include "minecraft/blocks/translation.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/versions.h"

// While a section is built, a cell holds an index into its old palette, or a state and this. An old
// entry keeps its bytes, as it may have properties that the block table leaves out.
#define NEW_STATE 0x80000000U

static const char *biome_in_version(const mc_chunk_edit *edit, uint32_t biome,
                                    mc_state_name *room) {
    const char *name = mc_blocks_biome_name(edit->blocks, biome == MC_KEPT ? MC_PLAINS : biome);
    return mc_translate_biome(mc_text_of(name), edit->chunk->data_version, room, NULL) ? room->bytes
                                                                                       : name;
}

void mc_find_changes(mc_chunk_edit *edit, const uint32_t *old_biomes) {
    uint32_t saved = MC_KEPT, current = MC_KEPT;
    edit->changed_count = 0;
    for (size_t i = 0; i < (size_t)edit->height.section_count * WICK_SECTION_CELLS; i++) {
        if (edit->states[i] == MC_KEPT)
            continue;
        const mc_section *section = mc_chunk_section(
            edit->chunk, edit->height.first_section + (int32_t)(i / WICK_SECTION_CELLS));
        const uint32_t old = mc_section_state(section, i % WICK_SECTION_CELLS);
        if (old != saved)
            current = mc_blocks_current(edit->blocks, saved = old);
        edit->changed_count += edit->is_changed[i] = current != edit->states[i];
    }
    for (size_t i = 0; old_biomes && i < (size_t)edit->height.section_count * WICK_SECTION_BIOMES;
         i++)
        if (edit->biomes[i] == old_biomes[i])
            edit->biomes[i] = MC_KEPT;
}

// A section that has no palette counts as having one of air.
static void fill_cells(const mc_chunk_edit *edit, const mc_section *old, bool has_palette,
                       size_t first, uint32_t *cells) {
    const uint32_t per_word = old->bits ? 64U / old->bits : 0;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        if (edit->is_changed[first + cell])
            cells[cell] = NEW_STATE | edit->states[first + cell];
        else if (per_word)
            cells[cell] =
                (uint32_t)(mc_le64(old->words[cell / per_word]) >> cell % per_word * old->bits) &
                ((1U << old->bits) - 1);
        else
            cells[cell] = has_palette ? 0 : NEW_STATE | MC_AIR;
    }
}

static void reuse_old_entries(const mc_chunk_edit *edit, const mc_section *old,
                              mc_paletted *built) {
    for (uint32_t i = old->palette_count; i-- > 0;) {
        const uint32_t found =
            mc_index_of(built->values, built->count,
                        NEW_STATE | mc_blocks_current(edit->blocks, old->palette[i]));
        if (found < built->count)
            built->values[found] = i;
    }
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        built->cells[cell] = built->values[built->cells[cell]];
    mc_paletted_build(built, WICK_SECTION_CELLS);
}

static void put_new_entry(mc_buffer *out, const mc_chunk_edit *edit, uint32_t state) {
    const int32_t version = edit->chunk->data_version;
    char name[MC_MAX_NAME_BYTES];
    mc_state words;
    mc_state_name fitted;
    mc_blocks_name_in_version(edit->blocks, state, version, name);
    const bool parsed = mc_state_parse(&words, mc_text_of(name), NULL);
    if (parsed)
        mc_fit_properties(&words, version);
    mc_put_entry(out, parsed && mc_state_format(&words, &fitted, NULL) ? fitted.bytes : name,
                 version);
}

static void put_palette(mc_buffer *out, const mc_chunk_edit *edit, mc_nbt_value old,
                        const mc_paletted *built) {
    mc_buffer entries = {.allocator = out->allocator};
    mc_nbt_value entry;
    for (mc_nbt_list items = mc_nbt_items(old); mc_nbt_next_item(&items, &entry);)
        mc_put_bytes(&entries, &entry, sizeof entry);
    out->failed |= entries.failed;
    mc_put_list(out, edit->chunk->in_level ? "Palette" : "palette", MC_NBT_COMPOUND, built->count);
    for (uint32_t i = 0; i < built->count && !out->failed; i++) {
        const uint32_t value = built->values[i];
        if (value & NEW_STATE || !entries.bytes) {
            put_new_entry(out, edit, value & ~NEW_STATE);
            continue;
        }
        entry = ((const mc_nbt_value *)entries.bytes)[value];
        if (entry.type == MC_NBT_COMPOUND) {
            mc_put_span(out, entry.payload);
        } else {
            // A bare name, in a list that is of compounds now.
            mc_put_value(out, mc_palette_entry_name_tag(edit->chunk->data_version), entry);
            mc_put_end(out);
        }
    }
    mc_buffer_free(&entries);
}

static bool put_blocks(mc_buffer *out, const mc_chunk_edit *edit, int32_t y, mc_nbt_value tags,
                       mc_paletted *built, mc_error *why) {
    const mc_chunk *chunk = edit->chunk;
    const mc_section *old = mc_chunk_section(chunk, y);
    const mc_nbt_value palette = chunk->in_level
                                     ? mc_nbt_find(tags, "Palette")
                                     : mc_nbt_find(mc_nbt_find(tags, "block_states"), "palette");
    const size_t count = mc_nbt_items(palette).left;
    if (count ? count != old->palette_count : old->bits || mc_section_state(old, 0) != MC_AIR)
        return mc_fail(why, "section %d is not in the form of its version", y);
    fill_cells(edit, old, count > 0, (size_t)(y - edit->height.first_section) * WICK_SECTION_CELLS,
               built->cells);
    mc_paletted_build(built, WICK_SECTION_CELLS);
    if (count > 0)
        reuse_old_entries(edit, old, built);
    if (!chunk->in_level)
        mc_put_tag(out, MC_NBT_COMPOUND, "block_states");
    put_palette(out, edit, palette, built);
    if (chunk->in_level || built->count > 1)
        mc_put_indices(out, chunk->in_level ? "BlockStates" : "data", built,
                       mc_indices_width(built->count),
                       chunk->data_version < MC_VERSION_PADDED_WORDS);
    if (!chunk->in_level)
        mc_put_end(out);
    return true;
}

static void put_biomes(mc_buffer *out, const mc_chunk_edit *edit, const uint32_t *old,
                       const uint32_t *set, mc_paletted *built) {
    for (uint32_t cube = 0; cube < WICK_SECTION_BIOMES; cube++)
        built->cells[cube] = set[cube] == MC_KEPT ? old[cube] : set[cube];
    mc_paletted_build(built, WICK_SECTION_BIOMES);
    mc_put_tag(out, MC_NBT_COMPOUND, "biomes");
    mc_put_list(out, "palette", MC_NBT_STRING, built->count);
    for (uint32_t i = 0; i < built->count; i++) {
        mc_state_name room;
        const char *name = biome_in_version(edit, built->values[i], &room);
        mc_put_text(out, name, strlen(name));
    }
    if (built->count > 1)
        mc_put_indices(out, "data", built, mc_bits_for(built->count), false);
    mc_put_end(out);
}

static bool sets_biomes(const mc_chunk_edit *edit, int32_t y) {
    const uint32_t index = (uint32_t)(y - edit->height.first_section);
    bool sets = false;
    for (uint32_t cube = 0;
         !edit->chunk->in_level && index < edit->height.section_count && cube < WICK_SECTION_BIOMES;
         cube++)
        sets |= edit->biomes[index * WICK_SECTION_BIOMES + cube] != MC_KEPT;
    return sets;
}

static bool put_section(mc_buffer *out, const mc_chunk_edit *edit, int32_t y, mc_nbt_value tags,
                        const uint32_t *old_biomes, mc_error *why) {
    mc_paletted built;
    const bool blocks = mc_edit_changes_section(edit, y),
               biomes = old_biomes && sets_biomes(edit, y);
    if (tags.type == MC_NBT_END)
        mc_put_integer(out, MC_NBT_BYTE, "Y", y);
    mc_member member;
    for (mc_reader members = mc_members_of(tags); mc_next_member(&members, &member);)
        if (!(blocks && mc_name_is_among(member.name, "block_states Palette BlockStates")) &&
            !(biomes && mc_span_is(member.name, "biomes")))
            mc_put_span(out, member.whole);
    if (blocks && !put_blocks(out, edit, y, tags, &built, why))
        return false;
    if (biomes) {
        const size_t first = (size_t)(y - edit->height.first_section) * WICK_SECTION_BIOMES;
        put_biomes(out, edit, old_biomes + first, edit->biomes + first, &built);
    }
    mc_put_end(out);
    return true;
}

bool mc_put_sections(mc_buffer *out, const char *name, const mc_chunk_edit *edit,
                     const uint32_t *old_biomes, mc_error *why) {
    mc_nbt_value sections[MC_MAX_SECTIONS];
    mc_list_sections(edit->chunk, sections);
    const size_t begun = mc_begin_compounds(out, name);
    size_t count = 0;
    for (int32_t y = MC_LOWEST_SECTION; y <= MC_HIGHEST_SECTION; y++) {
        const mc_nbt_value tags = sections[y - MC_LOWEST_SECTION];
        if (tags.type == MC_NBT_END && !mc_edit_changes_section(edit, y) && !sets_biomes(edit, y))
            continue;
        if (!put_section(out, edit, y, tags, old_biomes, why))
            return false;
        count++;
    }
    mc_end_compounds(out, begun, count);
    return true;
}

// In 1.14 the highest cube of a column decides for all of its 4 by 4 cells.
void mc_put_numbered_biomes(mc_buffer *out, mc_member old, const mc_chunk_edit *edit) {
    const size_t size = mc_nbt_contents(old.value, MC_NBT_INT_ARRAY).size;
    if (!mc_put_span(out, old.whole))
        return;
    uint8_t *array = out->bytes + out->size - size;
    for (size_t cube = 0, place; cube < (size_t)edit->height.section_count * WICK_SECTION_BIOMES;
         cube++) {
        if (edit->biomes[cube] == MC_KEPT ||
            !mc_place_of_biome(edit->chunk, size, edit->height, cube, &place))
            continue;
        mc_text name = mc_text_of(mc_blocks_biome_name(edit->blocks, edit->biomes[cube]));
        const uint32_t number = mc_text_is(mc_text_take(&name, ':'), "minecraft")
                                    ? mc_biome_number(name)
                                    : MC_NO_BIOME_NUMBER;
        for (size_t i = 0;
             number != MC_NO_BIOME_NUMBER && i < (mc_has_column_biomes(edit->chunk) ? 16 : 1); i++)
            mc_store_be32(array + place + (i / 4 * 16 + i % 4) * sizeof(int32_t), number);
    }
}
