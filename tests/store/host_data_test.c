// What wick-host keeps in a pack's data, and how unpack takes it after another program changed it.

#include "anvil/saved_files.h"
#include "blocks/table.h"
#include "commands/run_host.h"
#include "pack/convert/import.h"
#include "pack/file.h"
#include "support/host.h"

enum { CHUNKS = 4, LAST = CHUNKS - 1, PADDING_BYTES = 300 };

#define BYTES(text) ((mc_span){(const uint8_t *)(text), sizeof(text) - 1})

// A pack of a small world, open as a server would have it.
typedef struct server {
    test_host *host;
    chunk_converter converter;
    mc_error why;
} server;

#define MUST(s, done) assert_done(done, &(s)->why)

static void server_open(server *s) {
    const section_recipe section = {.palette = PALETTE("minecraft:stone")};
    for (int32_t x = 0; x < CHUNKS; x++)
        store_chunk("w/region", &(chunk_recipe){.x = x * 20,
                                                .version = GAME_1_20_4,
                                                .padding_bytes = PADDING_BYTES,
                                                .sections = &section,
                                                .section_count = 1});
    RUN_OK("pack", "w", "--out", "w.wickworld");
    mc_blocks *blocks = block_table_create(&s->why);
    s->host = host_open((host_options){.registry = mc_blocks_registry(blocks)});
    store_ref store = {.api = &s->host->stores, .engine = s->host->loader.engine};
    MUST(s, pack_file_open(&store, "w.wickworld", &s->why) &&
                converter_open(&s->converter, &store, blocks, &s->why));
}

static void server_close(server *s) {
    converter_close(&s->converter);
    host_close(s->host);
    mc_blocks_destroy(s->converter.blocks);
}

// Into in/back, so that a test can see what lands beside it.
static const host_run *save_and_unpack(server *s) {
    assert_shell("rm -rf in && mkdir in");
    MUST(s, pack_file_write(&s->converter.store, WICK_PACK_DEFAULT, "w.wickworld", NULL, &s->why));
    return RUN_HOST("unpack", "w.wickworld", "--out", "in/back", "--json");
}

static void assert_refused_cleanly(const host_run *run, const char *cause) {
    assert_int_equal(run->status, 2);
    require(strstr(run->out, cause) || strstr(run->err, cause), "%s%s", run->out, run->err);
    assert_shell("test -z \"$(find in -type f)\"");
}

static mc_buffer last_data(server *s) {
    MUST(s, converter_read_chunk_data(&s->converter, LAST * 20, 0, &s->why));
    return compress_as(0, mc_span_of(&s->converter.data));
}

// The last chunk is in the second region, so the first has been written by then.
static const host_run *unpack_with_data(server *s, mc_span start, mc_span end) {
    mc_buffer data = compress_as(0, start);
    mc_put_bytes(&data, end.bytes, end.size);
    MUST(s, CONVERTER_CALL(&s->converter, &s->why, set_chunk_data, LAST * 20, 0, data.bytes,
                           (uint32_t)data.size));
    mc_buffer_free(&data);
    return save_and_unpack(s);
}

static void tags_that_chunks_share_are_kept_once(void **state) {
    (void)state;
    server s;
    server_open(&s);
    mc_buffer data = last_data(&s);
    assert_null(memmem(data.bytes, data.size, "block_states", strlen("block_states")));
    assert_in_range(data.size, 1, PADDING_BYTES / 3);
    assert_int_equal(number_in(save_and_unpack(&s)->json, "exact"), CHUNKS);
    mc_buffer_free(&data);
    server_close(&s);
}

static void damaged_segments_are_refused(void **state) {
    (void)state;
    server s;
    server_open(&s);
    const mc_span segments[] = {BYTES("\xFF\x7F"), BYTES("\xFF\xFF\xFF\xFF\x7F"), BYTES("\0\x09hi"),
                                BYTES("\0\0\6\0\2\1"), BYTES("\0\0\0no hash")};
    for (size_t i = 0; i < COUNT_OF(segments); i++)
        assert_refused_cleanly(unpack_with_data(&s, BYTES("ANV1"), segments[i]),
                               "chunk 60, 0: its data is damaged");
    server_close(&s);
}

#define SIDECAR(kind) kind "\0\0\0\0\0\0\0\2hi"

static void damaged_sidecars_are_refused(void **state) {
    (void)state;
    server s;
    server_open(&s);
    mc_buffer data = last_data(&s);
    const mc_span whole = BYTES(SIDECAR("\0"));
    for (size_t size = 1; size < whole.size; size += 3)
        assert_refused_cleanly(
            unpack_with_data(&s, mc_span_of(&data), (mc_span){whole.bytes, size}),
            "chunk 60, 0: its entities or points of interest are cut short");
    assert_refused_cleanly(
        unpack_with_data(&s, mc_span_of(&data), BYTES(SIDECAR("\1") SIDECAR("\1"))),
        "it has its poi twice");
    const host_run *run =
        unpack_with_data(&s, mc_span_of(&data), BYTES(SIDECAR("\7") SIDECAR("\0")));
    assert_int_equal(number_in(run->json, "with_entities"), 1);
    mc_buffer_free(&data);
    server_close(&s);
}

// Each file but the last is a byte array.
static const host_run *unpack_with_files(server *s, const char *const *names, mc_nbt_type last) {
    mc_buffer *files = &s->converter.dictionary.settings;
    for (mc_buffer_clear(files); *names; names++)
        mc_put_array(files, names[1] ? MC_NBT_BYTE_ARRAY : last, *names, 0);
    mc_put_end(files);
    MUST(s, import_finish(&s->converter, "minecraft:overworld", &s->why));
    return save_and_unpack(s);
}

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RULES "data/minecraft/game_rules.dat"

static void damaged_settings_are_refused(void **state) {
    (void)state;
    server s;
    server_open(&s);
    assert_refused_cleanly(unpack_with_files(&s, FILES(RULES), MC_NBT_BYTE_ARRAY),
                           "level.dat is missing or damaged");
    assert_refused_cleanly(unpack_with_files(&s, FILES("level.dat", RULES), MC_NBT_INT_ARRAY),
                           "game_rules.dat is missing or damaged");
    assert_refused_cleanly(
        unpack_with_files(&s, FILES("level.dat", RULES, RULES), MC_NBT_BYTE_ARRAY),
        "game_rules.dat twice");
    server_close(&s);
}

static void names_stay_within_the_world(void **state) {
    (void)state;
    static const char *const dimensions[] = {"..:..", "a:../../../x", "../x", "DIM1/../../x",
                                             "/:/x",  ".:.",          ""};
    static const char only_back[] = "test \"$(ls -A . in | xargs)\" = \"$(cat w/before)\"";
    server s;
    server_open(&s);
    succeeded(save_and_unpack(&s));
    assert_shell("ls -A . in | xargs >w/before");
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        MUST(&s, import_finish(&s.converter, dimensions[i], &s.why));
        assert_int_equal(number_in(save_and_unpack(&s)->json, "exact"), CHUNKS);
        assert_shell(only_back);
    }
    const char *const *names = FILES("../x.dat", "data/minecraft/../../../x.dat", "level.dat");
    succeeded(unpack_with_files(&s, names, MC_NBT_BYTE_ARRAY));
    assert_shell(only_back);
    server_close(&s);
}

static void chunks_outlive_the_stores_data_with_a_warning(void **state) {
    (void)state;
    server s;
    server_open(&s);
    MUST(&s, CONVERTER_CALL(&s.converter, &s.why, set_store_data, "mine", 4));
    const host_run *run = save_and_unpack(&s);
    assert_int_equal(number_in(run->json, "chunks"), CHUNKS);
    assert_int_equal(number_in(run->json, "exact"), 0);
    assert_mentions(run->err, "has replaced the store's data");
    server_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(tags_that_chunks_share_are_kept_once),
        scratch_test(damaged_segments_are_refused),
        scratch_test(damaged_sidecars_are_refused),
        scratch_test(damaged_settings_are_refused),
        scratch_test(names_stay_within_the_world),
        scratch_test(chunks_outlive_the_stores_data_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
