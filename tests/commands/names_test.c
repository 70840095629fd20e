// Names from worlds, packs, schematics and the file system stay text in all that a command prints.

#include <wick/store.h>

#include "commands/lit_world.h"
#include "commands/run_host.h"
#include "session/session.h"
#include "support/check.h"

// Formats, quotes, a terminal's commands in 7 and 8 bits, invalid UTF-8 and a direction override.
#define NASTY "%s%n\"'\\\033[2J\a\r\n\x7f\xc2\x9b\xff\xed\xa0\x80\xe2\x80\xae."
#define SHOWN "%s%n\"'\\\\x1b[2J\\x07\\x0d\\x0a\\x7f\\xc2\\x9b\\xff\\xed\\xa0\\x80\\xe2\\x80\\xae."
// As much of that as a block's name may have.
#define ODD_BLOCK "mod:%s%n'$(x)"

static void assert_plain(const char *text) {
    for (const char *at = text; *at; at++)
        if ((*at < ' ' || *at > '~') && *at != '\n' && !strchr("µ", *at))
            fail_msg("the byte 0x%02x was printed after: %.*s", (unsigned char)*at,
                     (int)(at - text), text);
}

// Checks every string, and says whether one of them has `part`.
static bool json_mentions(json_t *value, const char *part) {
    bool found = false;
    if (json_is_string(value)) {
        assert_plain(json_string_value(value));
        assert_null(strchr(json_string_value(value), '\n'));
        found = strstr(json_string_value(value), part);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        found |= json_mentions(json_array_get(value, i), part);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        found |= json_mentions(json_object_iter_value(at), part);
    return found;
}

// Runs a command without and with --json. Both must end with `status` and show `part`.
static void assert_shown(int status, const char *part, ...) {
    const char *all[16] = {0};
    size_t count = 0;
    va_list arguments;
    va_start(arguments, part);
    while ((all[count] = va_arg(arguments, const char *)))
        count++;
    va_end(arguments);
    for (int as_json = 0; as_json < 2; as_json++) {
        assert_shell("rm -rf out*");
        all[count] = as_json ? "--json" : NULL;
        const host_run *run = run_program(required_env("WICK_HOST"), all);
        require(run->status == status, "%s: status %d: %s", all[0], run->status, run->err);
        assert_plain(run->out);
        assert_plain(run->err);
        require(!as_json || run->json, "%s: this is not JSON: %s", all[0], run->out);
        const bool shown =
            as_json ? json_mentions(run->json, part) : strstr(run->out, part) != NULL;
        require(shown || strstr(run->err, part), "%s does not show %s in: %s%s", all[0], part,
                run->out, run->err);
    }
}

#define SHOWS(status, part, ...) assert_shown(status, part, __VA_ARGS__, NULL)

static const wick_chunk_pos corner = {0, 0};

static void paths_that_lead_nowhere(void **state) {
    (void)state;
    static const char *const readers[] = {"verify", "relight", "info", "run", "plane"};
    static const char *const writers[] = {"render", "learn", "pack", "unpack"};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        SHOWS(2, SHOWN, readers[i], NASTY);
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        SHOWS(2, SHOWN, writers[i], NASTY, "--out", "out.png");
    SHOWS(2, SHOWN, "verify", "w", "--threads", NASTY);
    SHOWS(2, SHOWN, "run", "a", "--blocks", NASTY);
    SHOWS(2, SHOWN, "generate", "--out", "out", "--module", NASTY);
    SHOWS(2, SHOWN, "demo", "--module", NASTY);
}

static void folders_and_files(void **state) {
    (void)state;
    store_lit_world(NASTY "/dimensions/" NASTY "/" NASTY "/region", corner, 3, 3, NULL);
    SHOWS(0, SHOWN ":" SHOWN, "verify", NASTY);
    SHOWS(0, SHOWN ":" SHOWN, "relight", NASTY, "--out", "out" NASTY);
    SHOWS(2, SHOWN ":" SHOWN, "verify", NASTY, "--dimension", "other");
    SHOWS(0, "out" SHOWN, "render", NASTY, "--out", "out" NASTY ".png");
    SHOWS(0, "out" SHOWN, "pack", NASTY, "--out", "out" NASTY);
    assert_int_equal(rename("out" NASTY, "pack" NASTY), 0);
    assert_mentions(RUN_HOST("info", "pack" NASTY)->out, "pack" SHOWN);
    SHOWS(0, "out" SHOWN, "unpack", "pack" NASTY, "--out", "out" NASTY);
    write_text(NASTY "/level.dat", "no");
    SHOWS(0, SHOWN "/level.dat", "verify", NASTY);
    write_text("a" NASTY, "world 0 16");
    SHOWS(0, "a" SHOWN, "run", "a" NASTY);
    write_text("b" NASTY, "map\na\nend");
    SHOWS(0, "out" SHOWN, "plane", "b" NASTY, "--out", "out" NASTY);
}

static unsigned rename_torches(lit_chunk *chunk) {
    chunk->palette[1] = chunk->recipe.x < 3 ? ODD_BLOCK : "mod:%n\033\xff";
    chunk->sections[1].cells = chunk->cells;
    chunk->cells[0] = 1;
    return ANVIL_ZLIB;
}

static void blocks_of_a_world(void **state) {
    (void)state;
    store_lit_world("odd/region", corner, 3, 3, rename_torches);
    SHOWS(0, ODD_BLOCK, "verify", "odd");
    SHOWS(2, ODD_BLOCK, "relight", "odd", "--dry-run");
    SHOWS(0, ODD_BLOCK, "render", "odd", "--out", "out.png");
    store_lit_world("bad/region", (wick_chunk_pos){2, 0}, 2, 1, rename_torches);
    static const char cause[] = "outside printable ASCII after \"mod:%n\"";
    SHOWS(2, cause, "verify", "bad");
    SHOWS(2, cause, "relight", "bad", "--dry-run");
    SHOWS(2, cause, "render", "bad", "--out", "out.png");
    SHOWS(0, cause, "pack", "bad", "--out", "out");
}

static void blocks_of_a_schematic(void **state) {
    (void)state;
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    mc_put_integer(&out, MC_NBT_SHORT, "Width", 1);
    mc_put_integer(&out, MC_NBT_SHORT, "Height", 1);
    mc_put_integer(&out, MC_NBT_SHORT, "Length", 1);
    mc_put_array(&out, MC_NBT_BYTE_ARRAY, "BlockData", 1);
    mc_put_number(&out, 0, 1);
    mc_put_tag(&out, MC_NBT_COMPOUND, "Palette");
    mc_put_integer(&out, MC_NBT_INT, "a:b[" NASTY "]", 0);
    mc_put_end(&out);
    mc_put_end(&out);
    write_file("%n\x7f\xc2\x9b", out.bytes, out.size);
    mc_buffer_free(&out);
    static const char scenario[] = "world 0 16\nedit a paste %n\x7f\xc2\x9b 0 0 0";
    write_text("a.wick", scenario);
    SHOWS(2, "%n\\x7f\\xc2\\x9b: a:b: ", "run", "a.wick");
}

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context, (void)state, (void)info;
    return WICK_OK;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context;
    const char *text = kind == WICK_NAME_STATE && id == 0 ? "minecraft:air" : NASTY;
    *length = (uint32_t)strlen(text);
    memcpy(name, text, *length < capacity ? *length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    (void)context, (void)kind, (void)name, (void)length, (void)id;
    return WICK_ABSENT;
}

static wick_status append(void *bytes, const void *more, uint64_t length) {
    return mc_put_bytes(bytes, more, length) ? WICK_OK : WICK_NO_MEMORY;
}

static wick_status encode(void *context, const void *plain, uint64_t length, wick_write_fn write,
                          void *writer) {
    (void)context;
    return write(writer, plain, length);
}

static wick_status decode(void *context, const void *encoded, uint64_t length, void *plain,
                          uint64_t plain_length) {
    (void)context, (void)plain_length;
    memcpy(plain, encoded, length);
    return WICK_OK;
}

// As another host might write it. Gives what the module says to one that lacks the codec.
static wick_error write_pack(const char *path, const wick_codec *codec) {
    const wick_registry registry = {
        .size = sizeof registry, .describe = describe, .name_of = name_of, .id_of = id_of};
    const wick_store_options options = {.size = sizeof options, .height = 16, .codec = codec};
    common_options common = cli_defaults();
    common.module = required_env("WICK_MODULE");
    session wick;
    mc_error why;
    assert_done(session_open(&wick, &common, &registry, &why), &why);
    wick_engine *engine = wick.loader.engine;
    wick_handle store;
    mc_buffer pack = {0};
    wick_error refusal = {0};
    assert_int_equal(wick.stores.create_store(engine, &options, &store, NULL), WICK_OK);
    assert_int_equal(wick.stores.set_block(engine, store, 0, 0, 0, 1, NULL), WICK_OK);
    assert_int_equal(wick.stores.pack(engine, store, WICK_PACK_DEFAULT, append, &pack, NULL),
                     WICK_OK);
    if (codec)
        wick.stores.unpack(engine, pack.bytes, pack.size, NULL, &store, &refusal);
    write_file(path, pack.bytes, pack.size);
    mc_buffer_free(&pack);
    session_close(&wick);
    return refusal;
}

static void names_in_a_pack(void **state) {
    (void)state;
    write_pack("names", NULL);
    write_text("a.wick", "world pack names");
    SHOWS(0, "%s%n", "run", "a.wick");
    SHOWS(2, "%s%n", "unpack", "names", "--out", "out");
    SHOWS(2, "%s%n", "verify", "names");

    const wick_codec codec = {.size = sizeof codec,
                              .name = "%n\033\n\xff\xc2\x9b\xed\xa0\x80\xc0\xaf.",
                              .encode = encode,
                              .decode = decode};
    assert_mentions(write_pack("coded", &codec).message, "%n??????????.");
    SHOWS(0, "%n\\x1b\\x0a\\xff", "info", "coded");
    SHOWS(2, "%n??????????.", "unpack", "coded", "--out", "out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(paths_that_lead_nowhere), scratch_test(folders_and_files),
        scratch_test(blocks_of_a_world),       scratch_test(blocks_of_a_schematic),
        scratch_test(names_in_a_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
