// Blocks files: what their rows mean, the ways in which people save them, and their mistakes.

#include <unistd.h>

#include "fixture.h"

#define HEADER "id\tstate\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\n"
#define SHORT_HEADER "state\temission\topacity\n"
#define MASK "00ff000e00000000000000000000000000000000000000000000000000008001"
#define UPPER_MASK "00FF000E00000000000000000000000000000000000000000000000000008001"
#define LAMP "mod:lamp[lit=true,size=2]"
#define LAMP_ROW "7\t" LAMP "\t12\t3\tF\t0\t" MASK "\t0\t0\t0"

static bool load_bytes(mc_blocks *table, const void *bytes, size_t length, mc_error *why) {
    char path[] = "/tmp/wick-blocks-XXXXXX.tsv";
    int file = mkstemps(path, 4);
    assert_true(file >= 0);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    bool loaded = block_table_load_file(table, path, why);
    unlink(path);
    return loaded;
}

static void load(mc_blocks *table, const char *text) {
    mc_error why;
    if (!load_bytes(table, text, strlen(text), &why))
        fail_msg("%s, in:\n%s", why.message, text);
}

static void expect_lamp(mc_blocks *table) {
    wick_block_info expected = {.size = sizeof expected,
                                .emission = 12,
                                .opacity = 3,
                                .flags = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE),
                                .faces[WICK_FACE_NORTH] = {0x00ff, 0x000e, [15] = 0x8001}};
    memset(expected.faces[WICK_FACE_DOWN], 0xff, sizeof expected.faces[0]);
    wick_block_info info = info_of(table, typed(table, LAMP));
    assert_memory_equal(&info, &expected, sizeof info);
}

static void a_table_reads_the_same_however_it_was_saved(void **fixture) {
    (void)fixture;
    static const char *const forms[] = {
        HEADER LAMP_ROW "\n",
        LAMP_ROW,
        LAMP "\t12\t3\tF\t0\t" MASK "\t0\t0\t0",
        "\xef\xbb\xbf" HEADER LAMP_ROW "\r\n\r\n\x1a",
        "# lamps\r" LAMP_ROW "\r",
        "7,\x93" LAMP "\x94,12,3,F,0," MASK ",0,0,0\n",
        "Emission and opacity\nof my mod, 2 3 4\nExported: 1 2\n\n" HEADER "\t\t\n" LAMP_ROW
        "\t\t\n",
        "\xef\xbb\xbf" HEADER "\xef\xbb\xbf"
        "7\t" LAMP "\t\xc2\xa0"
        "12\t3\tF\t0\t" MASK "\t0\t0\t0",
        HEADER LAMP_ROW "\t\t# seen twice\n",
        "state\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\tcells\tremark\n# c\n" LAMP
        "\t12\t3\tF\t0\t" MASK "\t0\t0\t0\t40\tits emission and opacity are certain\n",
        HEADER LAMP_ROW "\n" HEADER LAMP_ROW "\n",
        HEADER "7  " LAMP "   12  3  F 0 " MASK " 0 0 0\n",
        "7,\"" LAMP "\",12,3,F,0," MASK ",0,0,0\n",
        "7, " LAMP ", 12.0, 3e+00, f, 0, " UPPER_MASK ", 0, 0, 0\n",
        "sep=;\nState;Opacity;Emission;Note;North;South;West;East;Up;Down\n" LAMP
        ";3,00;\xa0 12;\"caf\xe9; new\";" MASK ";0;0;0;0;F\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        mc_blocks *table = block_table_create(NULL);
        load(table, forms[i]);
        expect_lamp(table);
        mc_blocks_destroy(table);
    }
}

static void utf16_is_read_in_both_orders_and_needs_its_mark(void **fixture) {
    (void)fixture;
    static const char text[] = HEADER LAMP_ROW "\r\n";
    for (size_t form = 0; form < 4; form++) {
        size_t low = form & 1, skipped = form & 2;
        unsigned char bytes[2 * sizeof text] = {0};
        bytes[low] = 0xff;
        bytes[1 - low] = 0xfe;
        for (size_t i = 0; text[i]; i++)
            bytes[2 + 2 * i + low] = (unsigned char)text[i];
        mc_blocks *table = block_table_create(NULL);
        mc_error why;
        assert_int_equal(load_bytes(table, bytes + skipped, sizeof bytes - skipped, &why),
                         !skipped);
        if (skipped)
            assert_mentions(why.message, "UTF-16 needs a byte-order mark");
        else
            expect_lamp(table);
        mc_blocks_destroy(table);
    }
}

static void mistakes_name_the_line_and_the_cause(void **fixture) {
    (void)fixture;
    static const char *const cases[][2] = {
        {"", ".tsv: the file has no header and no rows"},
        {"{\"a\": 1}\n", ".tsv:1: expected a header"},
        {"state\temision\topacity\n", ".tsv:1: the header has no column \"emission\""},
        {"state\temission\topacity\tup\n", ":1: the header has no column \"down\""},
        {"state\temission\topacity\tstate\n", ":1: the header has two columns \"state\""},
        {"\r\n# c\r\na:b\t16\t0\r\n", ":3: emission is \"16\", not a whole number from 0 to 15"},
        {"\r\n```\r\na:b\t1\t0\n```", ".tsv: it is in a Markdown code fence"},
        {"\xef\xbb\xbf# caf\xe9\n", "byte 6 is not valid in UTF-8"},
        {"# \x81\n", "byte 3 is not valid in WINDOWS-1252"},
        {"a:b\t1\t1\r\n\ra:c\t1\t\0331", "line 3 has the control character 0x1b"},
        {SHORT_HEADER "a:b\t1\t-1\n", ":2: opacity is \"-1\""},
        {SHORT_HEADER "a:b\t1.5\t1\n", ":2: emission is \"1.5\""},
        {SHORT_HEADER "a:b\t1\n", ":2: opacity is missing"},
        {SHORT_HEADER "\t1\t1\n", ":2: state is missing"},
        {SHORT_HEADER "a:b\t1\t1\tF\n", ":2: the row has 4 cells, but the table has 3 columns"},
        {SHORT_HEADER "a:b[c=1\t1\t1\n", ":2: a:b: the ']' after the properties is missing"},
        {"a:b\t0\t0\tF\t0\t0\n", ":1: face south is missing"},
        {"a:b\t0\t0\t00e0\t0\t0\t0\t0\t0\n", ":1: face down is \"00e0\", not 0, F or 64 hex"},
        {"a:b\t0\t0\t0\t1E+63\t0\t0\t0\t0\n", ":1: face up is \"1e+63\""},
        {"a:b[x=1,y=2]\t1\t1\na:b[y=2,x=1]\t2\t1\n",
         ":2: line 1 describes a:b[x=1,y=2] differently"},
        {SHORT_HEADER "glowstne\t1\t1\n", ":2: \"glowstne\" is no vanilla block"},
        {SHORT_HEADER "**minecraft:lava**\t1\t1\n", ":2: \"**minecraft:lava**\" has '*'"},
        {"furnace[lt=true]\t1\t1\n", ":1: furnace has no property \"lt\""},
        {"furnace[facing=nroth]\t1\t1\n", ":1: facing of furnace cannot be \"nroth\""},
        {"redstone_lamp[lit=ture]\t1\t1\n", ":1: lit of redstone_lamp cannot be \"ture\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mc_blocks *table = block_table_create(NULL);
        mc_error why = {0};
        if (load_bytes(table, cases[i][0], strlen(cases[i][0]), &why))
            fail_msg("accepted:\n%s", cases[i][0]);
        assert_mentions(why.message, cases[i][1]);
        mc_blocks_destroy(table);
    }
}

static void what_is_no_text_file_is_refused(void **fixture) {
    mc_error why;
    assert_false(block_table_load_file(*fixture, "/no/such.tsv", &why));
    assert_string_equal(why.message, "/no/such.tsv: No such file or directory");
    assert_false(block_table_load_file(*fixture, "/", &why));
    assert_mentions(why.message, "Is a directory");
    assert_false(load_bytes(*fixture, "PK\3\4\24\0\0\0", 8, &why));
    assert_mentions(why.message, "not a text file");
}

static void a_file_cannot_change_states_in_use(void **fixture) {
    typed(*fixture, "stone");
    mc_error why;
    assert_false(load_bytes(*fixture, "stone 1 1", 9, &why));
    assert_mentions(why.message, "before any state is used");
}

static void the_fuller_row_and_then_the_later_file_win(void **fixture) {
    load(*fixture,
         "furnace[lit=true] 2 2\nfurnace 1 1\nsmoker[lit=true] 3 3\nloom[facing=east] 4 4");
    load(*fixture, "loom 5 5\nair 6 0\ngrass 7 7");
    expect_light(*fixture, "furnace[facing=west]", 1, 1);
    expect_light(*fixture, "furnace[facing=west,lit=true]", 2, 2);
    expect_light(*fixture, "smoker", 0, 15);
    expect_light(*fixture, "loom[facing=east]", 5, 5);
    expect_light(*fixture, "short_grass", 7, 7);
    expect_light(*fixture, "air", 6, 0);
    assert_true(mc_blocks_is_air(*fixture, MC_AIR));
}

static void a_mods_block_is_known_where_a_row_fits(void **fixture) {
    mc_blocks *table = *fixture;
    load(table, "m:lamp[lit=false,size=1] 0 15\nm:lamp[lit=true,size=2] 9 15\nm:pipe 0 2\n");
    assert_string_equal(mc_blocks_name(table, typed(table, "m:lamp")), "m:lamp[lit=false,size=1]");
    assert_int_equal(typed(table, "m:lamp[lit=true]"), typed(table, "m:lamp[size=2,lit=true]"));
    expect_refusal(table, "m:lamp[lt=true]", "m:lamp has no property \"lt\"");
    expect_refusal(table, "m:lamp[lit=true,size=1]", "no row of a blocks file describes");
    expect_refusal(table, "m:lampp", "did you mean \"m:lamp\"?");
    assert_true(mc_blocks_is_unknown(table, saved(table, "m:lamp[lit=true,size=1]", 4000)));
    uint32_t pipe = saved(table, "m:pipe[axis=x]", 4000);
    assert_string_equal(mc_blocks_name(table, pipe), "m:pipe[axis=x]");
    assert_int_equal(info_of(table, pipe).opacity, 2);
}

static void a_full_row_can_extend_a_vanilla_block(void **fixture) {
    load(*fixture, "snow[layers=9] 1 1\noak_log[axis=y,mossy=true] 2 2\n");
    expect_light(*fixture, "snow[layers=9]", 1, 1);
    expect_light(*fixture, "oak_log[mossy=true]", 2, 2);
    expect_light(*fixture, "oak_log[mossy=false]", 0, 15);
    expect_refusal(*fixture, "snow[layers=10]", "cannot be \"10\"");
}

static void a_row_overrides_a_block_in_every_version(void **fixture) {
    load(*fixture, "seagrass 2 3\nbarrier[waterlogged=true] 0 9\n"
                   "enchanting_table 4 0\nenchanting_table[before=1.18] 1 0\n");
    expect_light(*fixture, "seagrass", 2, 3);
    assert_int_equal(saved(*fixture, "seagrass", 1976), typed(*fixture, "seagrass"));
    assert_int_equal(info_of(*fixture, saved(*fixture, "barrier[waterlogged=true]", 3700)).opacity,
                     9);
    assert_int_equal(info_of(*fixture, saved(*fixture, "enchanting_table", 1976)).emission, 1);
    expect_light(*fixture, "enchanting_table", 4, 0);
}

// Rows for one block, each naming some of three properties. -1 leaves a property out.
typedef struct random_row {
    int values[3];
    int count, file;
} random_row;

static void spell_row(const int values[3], char text[64]) {
    int length = sprintf(text, "m:b[");
    for (int i = 0; i < 3; i++)
        if (values[i] >= 0)
            length += sprintf(text + length, "%s%c=%d", length > 4 ? "," : "", 'a' + i, values[i]);
    sprintf(text + length, "]");
}

static int winner_by_scanning(const random_row *rows, int count, const int values[3]) {
    int best = -1;
    for (int i = 0; i < count; i++) {
        bool fits = true;
        for (int p = 0; p < 3; p++)
            fits &= rows[i].values[p] < 0 || rows[i].values[p] == values[p];
        if (fits &&
            (best < 0 || rows[i].file > rows[best].file || rows[i].count >= rows[best].count))
            best = i;
    }
    return best;
}

static void the_index_of_rows_agrees_with_a_scan(void **fixture) {
    (void)fixture;
    enum { ROWS = 12, PER_FILE = 4 };
    for (unsigned seed = 0; seed < 100; seed++) {
        mc_blocks *table = block_table_create(NULL);
        random_row rows[ROWS];
        char file[PER_FILE * 80], name[64];
        for (int i = 0, length = 0, random = (int)seed; i < ROWS; i++) {
            // A stride through all 64 rows, so that no file has the same row twice.
            random = (random + 2 * (int)(seed % 32) + 1) % 64;
            rows[i] = (random_row){.file = i / PER_FILE};
            for (int p = 0; p < 3; p++) {
                rows[i].values[p] = (random >> 2 * p & 3) - 1;
                rows[i].count += rows[i].values[p] >= 0;
            }
            spell_row(rows[i].values, name);
            length += sprintf(file + length, "%s %d 0\n", name, i);
            if (i % PER_FILE == PER_FILE - 1) {
                load(table, file);
                length = 0;
            }
        }
        for (int n = 0; n < 27; n++) {
            const int values[3] = {n % 3, n / 3 % 3, n / 9};
            spell_row(values, name);
            const uint32_t state = saved(table, name, MC_NEWEST_VERSION);
            assert_int_equal(
                mc_blocks_is_unknown(table, state) ? -1 : (int)info_of(table, state).emission,
                winner_by_scanning(rows, ROWS, values));
        }
        mc_blocks_destroy(table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(utf16_is_read_in_both_orders_and_needs_its_mark),
        cmocka_unit_test(mistakes_name_the_line_and_the_cause),
        TABLE_TEST(what_is_no_text_file_is_refused),
        TABLE_TEST(a_file_cannot_change_states_in_use),
        TABLE_TEST(the_fuller_row_and_then_the_later_file_win),
        TABLE_TEST(a_mods_block_is_known_where_a_row_fits),
        TABLE_TEST(a_full_row_can_extend_a_vanilla_block),
        TABLE_TEST(a_row_overrides_a_block_in_every_version),
        cmocka_unit_test(the_index_of_rows_agrees_with_a_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
