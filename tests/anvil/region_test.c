// Region files in every compression, and damaged in every way.

#include <sys/stat.h>

#include "anvil/reader.h"
#include "anvil/saved_files.h"
#include "support/check.h"

#define REGION "region/r.-1.0.mca"
#define LOCATION (4 * (2 * 32 + 31)) // of the chunk below, in the header
#define CHUNK_START 8192

static const chunk_recipe plain_chunk = {.x = -1, .z = 2, .padding_bytes = 100};

static mc_blocks *blocks;
static anvil_reader *reader;
static mc_error why;

static int create_reader(void **state) {
    (void)state;
    blocks = block_table_create(NULL);
    reader = anvil_reader_create(blocks, (mc_height){0}, NULL);
    return !blocks || !reader;
}

static int destroy_reader(void **state) {
    (void)state;
    anvil_reader_destroy(reader);
    mc_blocks_destroy(blocks);
    return 0;
}

static mc_outcome read_back(mc_chunk **chunk) {
    region_file region;
    *chunk = NULL;
    mc_outcome outcome = region_open(&region, "region", (region_pos){-1, 0}, &why);
    if (outcome == MC_OK)
        outcome = anvil_read_chunk(reader, &region, -1, 2, MC_KEEP_NBT, chunk, &why);
    region_close(&region);
    return outcome;
}

// Removes the region, for the next case.
static void assert_outcome(mc_outcome expected, const char *cause) {
    mc_chunk *chunk;
    why.message[0] = '\0';
    assert_int_equal(read_back(&chunk), expected);
    assert_null(chunk);
    assert_mentions(why.message, cause);
    remove(REGION);
}

static void assert_round_trip(size_t padding_bytes, unsigned compression) {
    chunk_recipe recipe = plain_chunk;
    recipe.padding_bytes = padding_bytes;
    store_chunk_as("region", &recipe, compression);
    mc_chunk *chunk;
    assert_done(read_back(&chunk) == MC_OK, &why);
    mc_buffer written = write_chunk(&recipe);
    assert_int_equal(chunk->compression, compression & ~REGION_EXTERNAL);
    assert_int_equal(chunk->nbt.size, written.size);
    assert_memory_equal(chunk->nbt.bytes, written.bytes, written.size);
    mc_buffer_free(&written);
    free(chunk);
}

static void every_compression_is_read(void **state) {
    (void)state;
    for (unsigned compression = ANVIL_GZIP; compression <= ANVIL_LZ4; compression++) {
        assert_round_trip(0, compression);
        assert_round_trip(300000, compression);
        assert_round_trip(0, compression | REGION_EXTERNAL);
        assert_round_trip(1200000, compression | REGION_EXTERNAL);
    }
}

static void a_chunk_may_run_past_255_sectors(void **state) {
    (void)state;
    assert_round_trip(1200000, ANVIL_ZLIB);
}

static void empty_regions_hold_no_chunks(void **state) {
    (void)state;
    static const uint8_t zeros[20000];
    static const size_t sizes[] = {0, 100, 4096, 8192, sizeof zeros};
    assert_outcome(MC_ABSENT, "");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        write_file(REGION, zeros, sizes[i]);
        assert_outcome(MC_ABSENT, "");
    }
}

static void damage_to_a_region_is_named(void **state) {
    (void)state;
    static const struct {
        size_t offset;
        uint64_t number;
        size_t size;
        const char *cause;
    } cases[] = {
        {LOCATION, 0x101, 4, REGION ": chunk -1, 2: it is said to lie within the file's header"},
        {LOCATION, 0x200, 4, "no sectors"},
        {LOCATION, 0xFFFFFF01, 4, "past the end of the file"},
        {CHUNK_START, 0, 4, "its length is 0"},
        {CHUNK_START, 4093, 4, "4093 bytes, does not fit its sectors"},
        {CHUNK_START, 0xFFFFFFFF, 4, "does not fit its sectors"},
        {CHUNK_START, 4092, 4, "the file ends in the middle of it"},
        {CHUNK_START, 20, 4, "the zlib stream is damaged"},
        {CHUNK_START + 4, 0, 1, "compression 0 is unknown"},
        {CHUNK_START + 4, 127, 1, "compression 127 is unknown"},
        {CHUNK_START + 4, ANVIL_GZIP, 1, "the gzip stream is damaged"},
        {CHUNK_START + 4, ANVIL_UNCOMPRESSED, 1, "not NBT"},
        {CHUNK_START + 4, ANVIL_LZ4, 1, "does not start with LZ4Block"},
        {CHUNK_START + 4, ANVIL_ZLIB | REGION_EXTERNAL, 1, "c.-1.2.mcc: No such file"},
        {CHUNK_START + 40, 0x55555555, 4, "the zlib stream is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        store_chunk("region", &plain_chunk);
        patch_file(REGION, cases[i].offset, cases[i].number, cases[i].size);
        assert_outcome(MC_DAMAGED, cases[i].cause);
    }
}

static void a_cut_header_is_damage(void **state) {
    (void)state;
    store_chunk("region", &plain_chunk);
    assert_int_equal(truncate(REGION, 5000), 0);
    assert_outcome(MC_DAMAGED, REGION ": the file ends within its header, after 5000 bytes");
}

static void shared_sectors_are_noticed(void **state) {
    (void)state;
    store_chunk("region", &(chunk_recipe){.x = -5, .z = 7});
    patch_file(REGION, LOCATION, 0x201, 4);
    assert_outcome(MC_DAMAGED, "chunk -1, 2: it says that it is chunk -5, 7");
}

static void a_renamed_region_is_read_where_it_lies(void **state) {
    (void)state;
    store_chunk("region", &(chunk_recipe){.x = 31, .z = 66});
    assert_int_equal(rename("region/r.0.2.mca", REGION), 0);
    mc_chunk *chunk;
    assert_int_equal(read_back(&chunk), MC_OK);
    free(chunk);
}

static void what_is_not_a_file_is_a_failure(void **state) {
    (void)state;
    assert_int_equal(mkdir("region", 0700) || mkdir(REGION, 0700), 0);
    assert_outcome(MC_FAILED, REGION ": not a file");
    assert_int_equal(mkfifo(REGION, 0600), 0);
    assert_outcome(MC_FAILED, REGION ": not a file");
}

static void damage_to_an_lz4_stream_is_named(void **state) {
    (void)state;
    static const struct {
        size_t offset;
        uint8_t flip;
        const char *cause;
    } cases[] = {
        {8, 0x40, "an LZ4 block is damaged"},  {12, 0x80, "the LZ4 stream is cut short"},
        {13, 0x01, "an LZ4 block is damaged"}, {16, 0x80, "inflates past the limit"},
        {17, 0x01, "fails its checksum"},      {16, 0x03, "too short for its contents"},
    };
    mc_buffer nbt = write_chunk(&plain_chunk);
    mc_buffer stream = compress_as(ANVIL_LZ4, mc_span_of(&nbt));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stream.bytes[cases[i].offset] ^= cases[i].flip;
        store_stream("region", -1, 2, ANVIL_LZ4, mc_span_of(&stream));
        assert_outcome(MC_DAMAGED, cases[i].cause);
        stream.bytes[cases[i].offset] ^= cases[i].flip;
    }
    while (stream.size-- > 0) {
        store_stream("region", -1, 2, ANVIL_LZ4, mc_span_of(&stream));
        assert_outcome(MC_DAMAGED, "the LZ4 stream is cut short");
    }
    mc_buffer_free(&stream);
    mc_buffer_free(&nbt);
}

static void a_chunk_may_not_outgrow_the_limit(void **state) {
    (void)state;
    size_t size = ANVIL_MAX_CHUNK_BYTES + 1;
    mc_buffer zeros = {.bytes = calloc(size, 1), .size = size};
    for (unsigned compression = ANVIL_ZLIB; compression <= ANVIL_LZ4; compression += 2) {
        store_bytes("region", -1, 2, compression, mc_span_of(&zeros));
        assert_outcome(MC_DAMAGED, "it inflates past the limit of 64 MiB");
    }
    mc_buffer_free(&zeros);
    store_chunk_as("region", &plain_chunk, ANVIL_ZLIB | REGION_EXTERNAL);
    assert_int_equal(truncate("region/c.-1.2.mcc", (off_t)size), 0);
    assert_outcome(MC_DAMAGED, "c.-1.2.mcc: the file is larger than the limit of 64 MiB");
}

static void only_the_games_file_names_count(void **state) {
    (void)state;
    region_pos position;
    assert_true(region_parse_name("r.-58594.12.mca", &position));
    assert_true(position.x == -58594 && position.z == 12);
    static const char *const others[] = {
        "r.",         "r.1",        "r.1.2.mcr",   "r.1.2.mca.bak",      "r.01.2.mca",
        "r.-0.2.mca", "r. 1.2.mca", "r.1.2.3.mca", "r.4294967296.0.mca", "c.1.2.mca"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(region_parse_name(others[i], &position));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_compression_is_read),
        scratch_test(a_chunk_may_run_past_255_sectors),
        scratch_test(empty_regions_hold_no_chunks),
        scratch_test(damage_to_a_region_is_named),
        scratch_test(a_cut_header_is_damage),
        scratch_test(shared_sectors_are_noticed),
        scratch_test(a_renamed_region_is_read_where_it_lies),
        scratch_test(what_is_not_a_file_is_a_failure),
        scratch_test(damage_to_an_lz4_stream_is_named),
        scratch_test(a_chunk_may_not_outgrow_the_limit),
        cmocka_unit_test(only_the_games_file_names_count),
    };
    return cmocka_run_group_tests(tests, create_reader, destroy_reader);
}
