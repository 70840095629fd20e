// The shortcuts in rewriting a chunk and its region, each against the plain way.

#include "anvil/compressor.h"
#include "anvil/region_edit.h"
#include "anvil/saved_files.h"
#include "blocks/table.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/chunk/splice.h"
#include "support/check.h"
#include "support/file.h"

enum { SECTIONS = 12, SLOTS = 80 };

static mc_error why;

static void assert_same_bytes(mc_span a, mc_span b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
}

// Two of these differ in one byte, in where their Y stands, or by a tag at a compound's end.
typedef struct section_traits {
    bool is_lit, y_comes_first, is_longer, is_modded;
    uint8_t block, biome;
} section_traits;

static section_traits vary(prng *rng, section_traits traits) {
    const int which = rng_below(rng, 10);
    traits.is_lit ^= which == 0;
    traits.y_comes_first ^= which == 1;
    traits.is_longer ^= which == 2;
    traits.block ^= which == 3;
    traits.biome ^= which == 4;
    traits.is_modded ^= which == 5;
    return traits;
}

static const char *block_of(section_traits traits) {
    return traits.block ? "mod:b" : "mod:a";
}

static void put_light(mc_buffer *out, const char *name, const uint8_t *array) {
    mc_put_array(out, MC_NBT_BYTE_ARRAY, name, WICK_LIGHT_BYTES);
    mc_put_bytes(out, array, WICK_LIGHT_BYTES);
}

static void put_section(mc_buffer *out, section_traits traits, int y, const uint8_t *new_sky) {
    static const uint8_t stale[WICK_LIGHT_BYTES] = {0x77};
    if (traits.y_comes_first)
        mc_put_integer(out, MC_NBT_BYTE, "Y", y);
    mc_put_tag(out, MC_NBT_COMPOUND, "block_states");
    mc_put_list(out, "palette", MC_NBT_COMPOUND, 1);
    mc_put_string(out, "Name", block_of(traits));
    mc_put_end(out);
    if (traits.is_longer)
        mc_put_integer(out, MC_NBT_INT, "more", 0);
    mc_put_end(out);
    for (int i = 0; i <= traits.is_modded; i++) {
        mc_put_tag(out, MC_NBT_COMPOUND, i ? "of a mod" : "biomes");
        mc_put_integer(out, MC_NBT_BYTE, "kind", traits.biome);
        mc_put_end(out);
    }
    if (!traits.y_comes_first)
        mc_put_integer(out, MC_NBT_BYTE, "Y", y);
    if (new_sky)
        put_light(out, "SkyLight", new_sky);
    else if (traits.is_lit)
        put_light(out, "BlockLight", stale);
    mc_put_end(out);
}

// As it was saved, or with `new_sky` as its only light.
static mc_buffer write_sections(const section_traits *sections, const uint8_t *new_sky) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    mc_put_integer(&out, MC_NBT_INT, "DataVersion", GAME_1_20_4);
    mc_put_string(&out, "Status", "full");
    mc_put_integer(&out, MC_NBT_INT, "xPos", 0);
    mc_put_integer(&out, MC_NBT_INT, "zPos", 0);
    mc_put_integer(&out, MC_NBT_BYTE, "isLightOn", new_sky != NULL);
    mc_put_list(&out, "sections", MC_NBT_COMPOUND, SECTIONS);
    for (int i = 0; i < SECTIONS; i++)
        put_section(&out, sections[i], i - 4, new_sky);
    mc_put_end(&out);
    return out;
}

static void assert_spliced(mc_decoder *decoder, const section_traits *sections) {
    static const uint8_t sky[WICK_LIGHT_BYTES] = {1, [WICK_LIGHT_BYTES - 1] = 2};
    mc_buffer saved = write_sections(sections, NULL), expected = write_sections(sections, sky);
    mc_chunk *chunk;
    assert_done(mc_decode_chunk(decoder, mc_span_of(&saved), 0, 0, MC_KEEP_LIGHT | MC_KEEP_NBT,
                                &chunk, &why) == MC_OK,
                &why);
    mc_light_plan light = {.has_sky = true, .is_marked = true};
    for (int i = 0; i < SECTIONS; i++) {
        const mc_section *section = mc_chunk_section(chunk, i - 4);
        assert_string_equal(mc_blocks_name(decoder->blocks, mc_section_state(section, 0)),
                            block_of(sections[i]));
        assert_int_equal(section->arrays[WICK_BLOCK_LIGHT] != NULL, sections[i].is_lit);
        light.arrays[WICK_SKY_LIGHT][i - 4 - MC_LOWEST_SECTION] =
            mc_layers_of(WICK_LEVEL_MIXED, sky);
    }
    mc_splicer splicer = {0};
    mc_span spliced;
    assert_done(mc_splice_light(&splicer, chunk, &light, &spliced, &why), &why);
    assert_same_bytes(spliced, mc_span_of(&expected));
    mc_splicer_free(&splicer);
    free(chunk);
    mc_buffer_free(&saved);
    mc_buffer_free(&expected);
}

static void sections_that_nearly_repeat_keep_their_own_bytes(void **state) {
    (void)state;
    mc_decoder decoder = {.blocks = block_table_create(NULL)};
    for (int seed = 0; seed < seed_count(200); seed++) {
        prng rng = {(uint64_t)seed};
        section_traits sections[SECTIONS] = {{0}};
        for (int i = 1; i < SECTIONS; i++)
            sections[i] = vary(&rng, sections[i - 1]);
        assert_spliced(&decoder, sections);
    }
    mc_decoder_free(&decoder);
    mc_blocks_destroy(decoder.blocks);
}

static size_t sectors_of(size_t stream_size) {
    return region_sectors_for(REGION_CHUNK_HEAD_BYTES + stream_size);
}

// Text of more and more words, so that its streams pass the end of a sector.
static void a_quick_stream_takes_no_more_sectors(void **state) {
    (void)state;
    static const char *const words[] = {"stone ", "stone_slab ", "sandstone ", "sand ", "slab "};
    anvil_compressor plainly = {0}, quickly = {0};
    anvil_inflater inflater = {0};
    mc_buffer text = {0};
    prng rng = {1};
    unsigned longer = 0;
    for (mc_span plain = {0}; plain.size < REGION_SECTOR_BYTES + 200;) {
        for (int i = 0; i < 100; i++) {
            const char *word = words[rng_below(&rng, COUNT_OF(words))];
            mc_put_bytes(&text, word, strlen(word));
        }
        const unsigned kind = rng_chance(&rng, 50) ? ANVIL_GZIP : ANVIL_ZLIB;
        // Within one sector, so that each of the quicker ways is tried.
        const size_t old_size = (size_t)rng_between(&rng, 2800, 4000);
        mc_span quick, again;
        assert_true(anvil_compress(&plainly, kind, mc_span_of(&text), &plain, NULL));
        assert_true(anvil_recompress(&quickly, kind, mc_span_of(&text), old_size, &quick, NULL));
        assert_true(sectors_of(quick.size) <= sectors_of(plain.size));
        assert_int_equal(anvil_inflate(&inflater, kind, quick, text.size, &again, NULL), MC_OK);
        assert_same_bytes(again, mc_span_of(&text));
        longer += quick.size > plain.size;
    }
    assert_true(longer > 0);
    anvil_compressor_free(&plainly);
    anvil_compressor_free(&quickly);
    anvil_inflater_free(&inflater);
    mc_buffer_free(&text);
}

// What a slot of the region should hold. Without bytes it is empty.
typedef struct slot_model {
    mc_buffer stream;
    uint32_t timestamp;
} slot_model;

// Its size is often within a byte of filling its sectors.
static void random_stream(prng *rng, mc_buffer *stream) {
    const int sectors = rng_chance(rng, 5) ? 20 : rng_between(rng, 1, 3);
    const int off = rng_chance(rng, 50) ? rng_between(rng, -1, 1) : -rng_below(rng, 4000);
    const int size = sectors * REGION_SECTOR_BYTES - REGION_CHUNK_HEAD_BYTES + off;
    for (stream->size = 0; stream->size < (size_t)size;)
        mc_put_number(stream, rng_next(rng), 1);
}

static void edit_at_random(prng *rng, slot_model *slots, int percent) {
    region_edit edit = {0};
    for (int32_t i = 0; i < SLOTS; i++) {
        if (!rng_chance(rng, percent))
            continue;
        random_stream(rng, &slots[i].stream);
        const stored_chunk chunk = {ANVIL_UNCOMPRESSED, .bytes = mc_span_of(&slots[i].stream),
                                    .timestamp = rng_chance(rng, 50) ? rng_next(rng) : 0};
        slots[i].timestamp = chunk.timestamp ? chunk.timestamp : slots[i].timestamp;
        assert_true(region_edit_put(&edit, i % REGION_SIDE, i / REGION_SIDE, &chunk, NULL));
    }
    region_file old;
    assert_int_not_equal(region_open(&old, ".", (region_pos){0}, NULL), MC_FAILED);
    assert_done(region_edit_write(&edit, &old, NULL, &why), &why);
    region_close(&old);
    region_edit_free(&edit);
}

static void assert_region_holds(const slot_model *slots) {
    mc_buffer file = {0};
    assert_true(file_read_all("r.0.0.mca", SIZE_MAX, &file, NULL));
    assert_int_equal(file.size % REGION_SECTOR_BYTES, 0);
    for (size_t i = 0; i < SLOTS; i++) {
        const size_t size = slots[i].stream.size, location = mc_load_be32(file.bytes + 4 * i);
        assert_int_equal(mc_load_be32(file.bytes + REGION_SECTOR_BYTES + 4 * i),
                         slots[i].timestamp);
        assert_int_equal(location & 0xFF, size ? sectors_of(size) : 0);
        if (size == 0)
            continue;
        assert_true(((location >> 8) + (location & 0xFF)) * REGION_SECTOR_BYTES <= file.size);
        const uint8_t *head = file.bytes + (location >> 8) * REGION_SECTOR_BYTES;
        assert_same_bytes((mc_span){head + REGION_CHUNK_HEAD_BYTES, mc_load_be32(head) - 1},
                          mc_span_of(&slots[i].stream));
    }
    mc_buffer_free(&file);
}

static void sectors_that_are_written_together_spare_those_between(void **state) {
    (void)state;
    slot_model slots[SLOTS] = {0};
    prng rng = {1};
    for (int round = 0; round < seed_count(16); round++) {
        edit_at_random(&rng, slots, round % 8 == 7 ? 100 : rng_between(&rng, 5, 80));
        assert_region_holds(slots);
    }
    for (size_t i = 0; i < SLOTS; i++)
        mc_buffer_free(&slots[i].stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_that_nearly_repeat_keep_their_own_bytes),
        cmocka_unit_test(a_quick_stream_takes_no_more_sectors),
        scratch_test(sectors_that_are_written_together_spare_those_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
