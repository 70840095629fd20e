#include "minecraft/chunk/decode.h"

#include "minecraft/base/bytes.h"
#include "minecraft/chunk/height.h"
#include "minecraft/chunk/indices.h"
#include "minecraft/chunk/versions.h"

// A chunk is measured first, so that it can be one allocation of just the right size.
typedef struct chunk_plan {
    mc_section sections[MC_MAX_SECTIONS]; // by outline index; they still point into the NBT
    size_t bytes;                         // for their palettes, indices and light
} chunk_plan;

static size_t aligned(size_t bytes) {
    return (bytes + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
}

static void *take(uint8_t **room, size_t bytes) {
    void *taken = *room;
    *room += aligned(bytes);
    return taken;
}

bool mc_plan_indices(const mc_section_outline *stored, bool straddling, mc_section *section,
                     mc_error *why) {
    if (stored->entry_count == 0 && stored->indices.type != MC_NBT_END)
        return mc_fail(why, "it has block indices but no palette");
    if (stored->entry_count <= 1)
        return true;
    size_t words = mc_nbt_contents(stored->indices, MC_NBT_LONG_ARRAY).size / sizeof(uint64_t);
    unsigned bits = mc_indices_width(stored->entry_count);
    // Where indices straddle, the count of words gives their width, which may be more than needed.
    if (straddling && words / 64 > bits && words / 64 <= MC_INDICES_MAX_BITS)
        bits = (unsigned)(words / 64);
    // The game's indices have at least 4 bits, but Minestom has written them with fewer.
    for (unsigned fewer = 1; !straddling && fewer < 4; fewer++)
        if (stored->entry_count <= 1U << fewer && words == mc_indices_word_count(fewer))
            bits = fewer;
    size_t expected = straddling ? 64 * bits : mc_indices_word_count(bits);
    section->bits = (uint8_t)bits;
    return words == expected ||
           mc_fail(why, "a palette of %zu entries needs %zu words of indices, but there are %zu",
                   stored->entry_count, expected, words);
}

bool mc_read_indices(const mc_section_outline *stored, bool straddling, mc_section *section,
                     uint64_t *words, mc_error *why) {
    const uint8_t *indices = mc_nbt_contents(stored->indices, MC_NBT_LONG_ARRAY).bytes;
    section->words = words;
    return (straddling ? mc_indices_from_straddling : mc_indices_from_padded)(
               indices, section->bits, stored->entry_count, words) ||
           mc_fail(why, "an index lies past its palette of %zu", stored->entry_count);
}

static bool is_uniform(const uint8_t *array) {
    return array[0] >> 4 == (array[0] & 15) && memcmp(array, array + 1, WICK_LIGHT_BYTES - 1) == 0;
}

static bool plan_light(const mc_section_outline *stored, unsigned keep, mc_section *section,
                       mc_error *why) {
    for (unsigned kind = 0; kind < 2; kind++) {
        if (stored->light[kind].type == MC_NBT_END)
            continue;
        mc_span array = mc_nbt_contents(stored->light[kind], MC_NBT_BYTE_ARRAY);
        if (array.bytes && array.size == 0) // as some servers write an absent array
            continue;
        if (!array.bytes || array.size != WICK_LIGHT_BYTES)
            return mc_fail(why, "%s is not an array of 2,048 bytes",
                           kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight");
        if (!(keep & MC_KEEP_LIGHT))
            continue;
        bool uniform = is_uniform(array.bytes);
        section->levels[kind] = uniform ? array.bytes[0] & 15 : WICK_LEVEL_MIXED;
        section->arrays[kind] = uniform ? NULL : array.bytes;
    }
    int64_t state;
    section->starlight_sky_dark = mc_nbt_integer(stored->starlight_sky_state, &state) && state != 0;
    return true;
}

static bool plan_chunk(const mc_chunk_outline *outline, unsigned keep, chunk_plan *plan,
                       mc_error *why) {
    bool straddling = mc_outline_version(outline) < MC_VERSION_PADDED_WORDS;
    bool seen[MC_MAX_SECTIONS] = {false};
    plan->bytes = 0;
    for (size_t i = 0; i < outline->section_count; i++) {
        const mc_section_outline *stored = &outline->sections[i];
        mc_section *section = &plan->sections[i];
        if (seen[stored->y - MC_LOWEST_SECTION])
            return mc_fail(why, "section %d is stored twice", stored->y);
        seen[stored->y - MC_LOWEST_SECTION] = true;
        if (stored->is_repeat)
            continue;
        *section = mc_empty_section;
        if (!mc_plan_indices(stored, straddling, section, why) ||
            !plan_light(stored, keep, section, why))
            return mc_error_prefix(why, "section %d", stored->y);
        plan->bytes += aligned(stored->entry_count * sizeof *section->palette);
        plan->bytes += section->bits ? mc_indices_word_count(section->bits) * sizeof(uint64_t) : 0;
        for (unsigned kind = 0; kind < 2; kind++)
            plan->bytes += section->arrays[kind] ? WICK_LIGHT_BYTES : 0;
    }
    return true;
}

// A palette may list blocks that no cell holds any more.
static bool any_cell_is_a_block(const mc_blocks *blocks, const mc_section *section) {
    const uint64_t *words = section->words;
    uint32_t per_word = 64U / section->bits;
    uint64_t mask = (1U << section->bits) - 1;
    uint64_t known_air = UINT64_MAX; // an index
    for (uint32_t i = 0, cell = 0; cell < WICK_SECTION_CELLS; i++, cell += per_word) {
        // Air comes in long runs, and a word that repeats holds nothing new.
        if (i > 0 && words[i] == words[i - 1])
            continue;
        uint64_t word = mc_le64(words[i]);
        for (uint32_t at = cell; at < cell + per_word && at < WICK_SECTION_CELLS; at++) {
            uint64_t index = word & mask;
            if (index != known_air && !mc_blocks_is_air(blocks, section->palette[index]))
                return true;
            known_air = index;
            word >>= section->bits;
        }
    }
    return false;
}

static bool fill_blocks(mc_decoder *decoder, const mc_section_outline *stored, mc_chunk *chunk,
                        mc_section *section, uint8_t **room, mc_error *why) {
    const mc_span *entries = (mc_span *)decoder->outline.entries.bytes + stored->first_entry;
    uint32_t *palette = take(room, stored->entry_count * sizeof *palette);
    unsigned holds;
    if (!mc_palette_resolve(decoder->palettes, stored->entry_type, entries, stored->entry_count,
                            chunk->data_version, palette, &holds, why))
        return false;
    section->palette = palette;
    section->palette_count = (uint32_t)stored->entry_count;
    section->has_blocks = holds & MC_PALETTE_BLOCKS;
    chunk->has_unknown_blocks |= (holds & MC_PALETTE_UNKNOWN) != 0;
    if (section->bits == 0)
        return true;

    uint64_t *words = take(room, mc_indices_word_count(section->bits) * sizeof *words);
    if (!mc_read_indices(stored, chunk->data_version < MC_VERSION_PADDED_WORDS, section, words,
                         why))
        return false;
    if (section->has_blocks && holds & MC_PALETTE_AIR)
        section->has_blocks = any_cell_is_a_block(decoder->blocks, section);
    return true;
}

static bool fill_section(mc_decoder *decoder, const mc_section_outline *stored, mc_chunk *chunk,
                         mc_section *section, uint8_t **room, mc_error *why) {
    for (unsigned kind = 0; kind < 2; kind++)
        if (section->arrays[kind])
            section->arrays[kind] =
                memcpy(take(room, WICK_LIGHT_BYTES), section->arrays[kind], WICK_LIGHT_BYTES);
    return stored->entry_count == 0 || fill_blocks(decoder, stored, chunk, section, room, why) ||
           mc_error_prefix(why, "section %d", stored->y);
}

static bool fill_sections(mc_decoder *decoder, const chunk_plan *plan, mc_chunk *chunk,
                          uint8_t *room, mc_error *why) {
    int32_t count = (int32_t)chunk->height.section_count + 2;
    for (int32_t i = 0; i < count; i++)
        chunk->sections[i] = mc_empty_section;
    mc_section section = mc_empty_section;
    for (size_t i = 0; i < decoder->outline.section_count; i++) {
        const mc_section_outline *stored = &decoder->outline.sections[i];
        if (!stored->is_repeat) {
            section = plan->sections[i];
            if (!fill_section(decoder, stored, chunk, &section, &room, why))
                return false;
        }
        int32_t index = stored->y - chunk->height.first_section + 1;
        // Only light can lie this far out, and the game does not read it.
        if (index < 0 || index >= count)
            continue;
        chunk->sections[index] = section;
        if (section.has_blocks)
            chunk->filled = mc_height_union(chunk->filled, (mc_height){stored->y, 1});
        chunk->has_sky_light |=
            mc_nbt_contents(stored->light[WICK_SKY_LIGHT], MC_NBT_BYTE_ARRAY).size > 0 ||
            section.starlight_sky_dark;
    }
    return true;
}

static wick_chunk_pos stated_position(const struct mc_chunk_tags *tags, int32_t x, int32_t z) {
    int64_t stated_x, stated_z;
    bool is_stated = mc_nbt_integer(tags->x, &stated_x) && mc_nbt_integer(tags->z, &stated_z);
    return is_stated ? (wick_chunk_pos){(int32_t)stated_x, (int32_t)stated_z}
                     : (wick_chunk_pos){x, z};
}

static mc_outcome build_chunk(mc_decoder *decoder, mc_span nbt, int32_t x, int32_t z, unsigned keep,
                              mc_chunk **chunk, mc_error *why) {
    const mc_chunk_outline *outline = &decoder->outline;
    chunk_plan plan;
    if (!plan_chunk(outline, keep, &plan, why))
        return MC_DAMAGED;

    mc_height height = mc_height_of_chunk(outline, decoder->declared_height);
    size_t head_bytes = sizeof(mc_chunk) + (height.section_count + 2) * sizeof(mc_section);
    size_t bytes = head_bytes + plan.bytes + (keep & MC_KEEP_NBT ? nbt.size : 0);
    const mc_allocator *allocator = mc_blocks_allocator(decoder->blocks);
    mc_chunk *made = mc_grow(allocator, NULL, 0, bytes);
    if (!made)
        return mc_out_of_memory(why);
    const struct mc_chunk_tags *tags = &outline->tags;
    int64_t light_on;
    *made = (mc_chunk){.x = x,
                       .z = z,
                       .bytes = bytes,
                       .data_version = mc_outline_version(outline),
                       .status = outline->status,
                       .stated = stated_position(tags, x, z),
                       .height = height,
                       .in_level = tags->in_level,
                       .light_on =
                           mc_nbt_integer(tags->light_on[tags->in_level], &light_on) && light_on,
                       .starlight = tags->starlight_version.type != MC_NBT_END,
                       .has_starlight_states = tags->has_starlight_states};
    uint8_t *room = (uint8_t *)made + head_bytes;
    if (keep & MC_KEEP_NBT)
        made->nbt = (mc_span){memcpy(room + plan.bytes, nbt.bytes, nbt.size), nbt.size};
    if (!fill_sections(decoder, &plan, made, room, why)) {
        mc_free(allocator, made, bytes);
        return why && why->out_of_memory ? MC_FAILED : MC_DAMAGED;
    }
    *chunk = made;
    return MC_OK;
}

mc_outcome mc_decode_chunk(mc_decoder *decoder, mc_span nbt, int32_t x, int32_t z, unsigned keep,
                           mc_chunk **chunk, mc_error *why) {
    if (!decoder->palettes && !(decoder->palettes = mc_palette_cache_create(decoder->blocks)))
        return mc_out_of_memory(why);
    decoder->outline.entries.allocator = mc_blocks_allocator(decoder->blocks);
    mc_outcome outcome = mc_outline_chunk(&decoder->outline, nbt, why);
    mc_chunk_status status = decoder->outline.status;
    bool is_unfinished = outcome == MC_UNFINISHED;
    if (outcome == MC_OK ||
        (is_unfinished && status == MC_STATUS_UNPOPULATED && keep & MC_KEEP_UNPOPULATED))
        return build_chunk(decoder, nbt, x, z, keep, chunk, why);
    if (is_unfinished && status == MC_STATUS_POPULATED && keep & MC_KEEP_POPULATED &&
        build_chunk(decoder, nbt, x, z, 0, chunk, why) == MC_FAILED)
        return MC_FAILED;
    return outcome;
}

void mc_decoder_free(mc_decoder *decoder) {
    mc_buffer_free(&decoder->outline.entries);
    mc_palette_cache_free(decoder->palettes);
    decoder->palettes = NULL;
}
