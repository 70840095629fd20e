// The shortcuts in rewriting a chunk and its region, each against the plain way.

#include "bench/checks.h"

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

static problem why;

static void assert_same_bytes(nbt_span a, nbt_span b) {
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

static void put_light(buffer *out, const char *name, const uint8_t *array) {
    nbt_put_array(out, NBT_BYTE_ARRAY, name, WICK_LIGHT_BYTES);
    buffer_append(out, array, WICK_LIGHT_BYTES);
}

static void put_section(buffer *out, section_traits traits, int y, const uint8_t *new_sky) {
    static const uint8_t stale[WICK_LIGHT_BYTES] = {0x77};
    if (traits.y_comes_first)
        nbt_put_integer(out, NBT_BYTE, "Y", y);
    nbt_put_tag(out, NBT_COMPOUND, "block_states");
    nbt_put_list(out, "palette", NBT_COMPOUND, 1);
    nbt_put_string(out, "Name", block_of(traits));
    nbt_put_end(out);
    if (traits.is_longer)
        nbt_put_integer(out, NBT_INT, "more", 0);
    nbt_put_end(out);
    for (int i = 0; i <= traits.is_modded; i++) {
        nbt_put_tag(out, NBT_COMPOUND, i ? "of a mod" : "biomes");
        nbt_put_integer(out, NBT_BYTE, "kind", traits.biome);
        nbt_put_end(out);
    }
    if (!traits.y_comes_first)
        nbt_put_integer(out, NBT_BYTE, "Y", y);
    if (new_sky)
        put_light(out, "SkyLight", new_sky);
    else if (traits.is_lit)
        put_light(out, "BlockLight", stale);
    nbt_put_end(out);
}

// As it was saved, or with `new_sky` as its only light.
static buffer write_sections(const section_traits *sections, const uint8_t *new_sky) {
    buffer out = {0};
    nbt_put_tag(&out, NBT_COMPOUND, "");
    nbt_put_integer(&out, NBT_INT, "DataVersion", GAME_1_20_4);
    nbt_put_string(&out, "Status", "full");
    nbt_put_integer(&out, NBT_INT, "xPos", 0);
    nbt_put_integer(&out, NBT_INT, "zPos", 0);
    nbt_put_integer(&out, NBT_BYTE, "isLightOn", new_sky != NULL);
    nbt_put_list(&out, "sections", NBT_COMPOUND, SECTIONS);
    for (int i = 0; i < SECTIONS; i++)
        put_section(&out, sections[i], i - 4, new_sky);
    nbt_put_end(&out);
    return out;
}

static void assert_spliced(anvil_decoder *decoder, const section_traits *sections) {
    static const uint8_t sky[WICK_LIGHT_BYTES] = {1, [WICK_LIGHT_BYTES - 1] = 2};
    buffer saved = write_sections(sections, NULL), expected = write_sections(sections, sky);
    anvil_chunk *chunk;
    assert_done(anvil_decode(decoder, nbt_written(&saved), 0, 0, ANVIL_KEEP_LIGHT | ANVIL_KEEP_NBT,
                             &chunk, &why) == ANVIL_OK,
                &why);
    new_light light = {.has_sky = true, .is_marked = true};
    for (int i = 0; i < SECTIONS; i++) {
        const anvil_section *section = anvil_chunk_section(chunk, i - 4);
        assert_string_equal(block_table_name(decoder->blocks, anvil_section_state(section, 0)),
                            block_of(sections[i]));
        assert_int_equal(section->arrays[WICK_BLOCK_LIGHT] != NULL, sections[i].is_lit);
        light.arrays[WICK_SKY_LIGHT][i - 4 - ANVIL_LOWEST_SECTION] =
            light_layers_of(WICK_LEVEL_MIXED, sky);
    }
    anvil_splicer splicer = {0};
    nbt_span spliced;
    assert_done(anvil_splice_light(&splicer, chunk, &light, &spliced, &why), &why);
    assert_same_bytes(spliced, nbt_written(&expected));
    anvil_splicer_free(&splicer);
    free(chunk);
    buffer_free(&saved);
    buffer_free(&expected);
}

static void sections_that_nearly_repeat_keep_their_own_bytes(void **state) {
    (void)state;
    anvil_decoder decoder = {.blocks = block_table_create(NULL)};
    for (int seed = 0; seed < seed_count(200); seed++) {
        prng rng = {(uint64_t)seed};
        section_traits sections[SECTIONS] = {{0}};
        for (int i = 1; i < SECTIONS; i++)
            sections[i] = vary(&rng, sections[i - 1]);
        assert_spliced(&decoder, sections);
    }
    mc_decoder_free(&decoder);
    block_table_destroy(decoder.blocks);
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
    buffer text = {0};
    prng rng = {1};
    unsigned longer = 0;
    for (nbt_span plain = {0}; plain.size < REGION_SECTOR_BYTES + 200;) {
        for (int i = 0; i < 100; i++) {
            const char *word = words[rng_below(&rng, COUNT_OF(words))];
            buffer_append(&text, word, strlen(word));
        }
        const unsigned kind = rng_chance(&rng, 50) ? ANVIL_GZIP : ANVIL_ZLIB;
        nbt_span quick, again;
        assert_true(anvil_compress(&plainly, kind, nbt_written(&text), &plain, NULL));
        assert_true(anvil_recompress(&quickly, kind, nbt_written(&text), 100, &quick, NULL));
        assert_true(sectors_of(quick.size) <= sectors_of(plain.size));
        assert_int_equal(anvil_inflate(&inflater, kind, quick, text.size, &again, NULL), ANVIL_OK);
        assert_same_bytes(again, nbt_written(&text));
        longer += quick.size > plain.size;
    }
    assert_true(longer > 0);
    anvil_compressor_free(&plainly);
    anvil_compressor_free(&quickly);
    anvil_inflater_free(&inflater);
    buffer_free(&text);
}

// What a slot of the region should hold. Without bytes it is empty.
typedef struct slot_model {
    buffer stream;
    uint32_t timestamp;
} slot_model;

// Its size is often within a byte of filling its sectors.
static void random_stream(prng *rng, buffer *stream) {
    const int sectors = rng_chance(rng, 5) ? 20 : rng_between(rng, 1, 3);
    const int off = rng_chance(rng, 50) ? rng_between(rng, -1, 1) : -rng_below(rng, 4000);
    const int size = sectors * REGION_SECTOR_BYTES - REGION_CHUNK_HEAD_BYTES + off;
    for (stream->size = 0; stream->size < (size_t)size;)
        nbt_put_number(stream, rng_next(rng), 1);
}

static void edit_at_random(prng *rng, slot_model *slots, int percent) {
    region_edit edit = {0};
    for (int32_t i = 0; i < SLOTS; i++) {
        if (!rng_chance(rng, percent))
            continue;
        random_stream(rng, &slots[i].stream);
        const stored_chunk chunk = {ANVIL_UNCOMPRESSED, .bytes = nbt_written(&slots[i].stream),
                                    .timestamp = rng_chance(rng, 50) ? rng_next(rng) : 0};
        slots[i].timestamp = chunk.timestamp ? chunk.timestamp : slots[i].timestamp;
        assert_true(region_edit_put(&edit, i % REGION_SIDE, i / REGION_SIDE, &chunk, NULL));
    }
    region_file old;
    assert_int_not_equal(region_open(&old, ".", (region_pos){0}, NULL), ANVIL_FAILED);
    assert_done(region_edit_write(&edit, &old, NULL, &why), &why);
    region_close(&old);
    region_edit_free(&edit);
}

static void assert_region_holds(const slot_model *slots) {
    buffer file = {0};
    assert_true(file_read_all("r.0.0.mca", SIZE_MAX, &file, NULL));
    assert_int_equal(file.size % REGION_SECTOR_BYTES, 0);
    for (size_t i = 0; i < SLOTS; i++) {
        const size_t size = slots[i].stream.size, location = load_be32(file.bytes + 4 * i);
        assert_int_equal(load_be32(file.bytes + REGION_SECTOR_BYTES + 4 * i), slots[i].timestamp);
        assert_int_equal(location & 0xFF, size ? sectors_of(size) : 0);
        if (size == 0)
            continue;
        assert_true(((location >> 8) + (location & 0xFF)) * REGION_SECTOR_BYTES <= file.size);
        const uint8_t *head = file.bytes + (location >> 8) * REGION_SECTOR_BYTES;
        assert_same_bytes((nbt_span){head + REGION_CHUNK_HEAD_BYTES, load_be32(head) - 1},
                          nbt_written(&slots[i].stream));
    }
    buffer_free(&file);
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
        buffer_free(&slots[i].stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_that_nearly_repeat_keep_their_own_bytes),
        cmocka_unit_test(a_quick_stream_takes_no_more_sectors),
        scratch_test(sectors_that_are_written_together_spare_those_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
