// The command line: help, mistakes, and what is printed where.

#include <fcntl.h>

#include "anvil/saved_files.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "commands/run_host.h"
#include "support/check.h"
#include "support/text.h"

static void help_goes_to_standard_output(void **state) {
    (void)state;
    const host_run *run = RUN_OK("--help");
    assert_mentions(run->out, "\n  verify ");
    assert_mentions(RUN_HOST("--version")->out, "wick-host 1.");
    run = RUN_OK("verify", "--nonsense", "-h");
    assert_string_equal(run->err, "");
    assert_mentions(run->out, "Usage: wick-host verify WORLD [OPTIONS]\n");
    assert_mentions(run->out, "\n  --no-sky ");
    assert_mentions(run->out, "\n  --kept-bytes N ");
    assert_mentions(RUN_HOST("serve", "-h")->out, "Usage: wick-host serve [WORLD] [OPTIONS]\n");
    assert_mentions(RUN_HOST("run", "-h")->out, "Usage: wick-host run FILE... [OPTIONS]\n");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        const char *arguments[6];
        const char *cause;
    } cases[] = {
        {{NULL}, "Usage: wick-host COMMAND"},
        {{"verfy"}, "unknown command 'verfy'"},
        {{"--threads", "2", "verify"}, "expected a command before '--threads'"},
        {{"verify"}, "WORLD is missing; see 'wick-host verify --help'"},
        {{"verify", ""}, "WORLD: must not be empty"},
        {{"verify", "a", "b"}, "unexpected argument 'b'"},
        {{"serve", "a", "b"}, "unexpected argument 'b'"},
        {{"run", "--threads", "1"}, "FILE... is missing"},
        {{"run", "a", "--threads", "1", ""}, "FILE...: must not be empty"},
        {{"verify", "--", "--sky"}, "--sky: No such file"},
        {{"verify", "a", "--sk", "--also"}, "unknown option '--sk'"},
        {{"verify", "a", "--thread", "2"}, "unknown option '--thread'"},
        {{"verify", "a", "-threads", "2"}, "unknown option '-threads'"},
        {{"verify", "a", "-xh"}, "unknown option '-xh'"},
        {{"verify", "a", "--h"}, "unknown option '--h'"},
        {{"verify", "a", "-5"}, "unexpected argument '-5'"},
        {{"verify", "-", "b"}, "unexpected argument 'b'"},
        {{"verify", "a", "--threads", "--"}, "--threads needs a value: N"},
        {{"verify", "a", "--threads=--1"}, "'--1' is not"},
        {{"verify", "a", "--sky=1"}, "--sky takes no value"},
        {{"verify", "a", "--sky", "--no-sky"}, "--sky contradicts --no-sky"},
        {{"verify", "a", "--module"}, "--module needs a value: PATH"},
        {{"verify", "a", "--module", "--sky"}, "--module needs a value"},
        {{"verify", "a", "--threads", "-1"}, "--threads: '-1' is not a whole number from 0 to 256"},
        {{"verify", "a", "--threads=257"}, "'257' is not"},
        {{"verify", "a", "--threads=2x"}, "'2x' is not"},
        {{"verify", "a", "--threads="}, "'' is not"},
        {{"verify", "a", "--worst=1K"}, "'1K' is not"},
        {{"verify", "a", "--kept-bytes=1KK"}, "'1KK' is not a size"},
        {{"verify", "a", "--kept-bytes=17179869184G"}, "is not a size"},
        {{"verify", "a", "--kept-bytes=99999999999999999999"}, "is not a size"},
        {{"verify", "a", "--unknown-blocks=grey"}, "'grey' is neither opaque nor transparent"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_bad_input(run_program(required_env("WICK_HOST"), cases[i].arguments),
                         cases[i].cause);
}

static void with_json_an_error_is_an_object_too(void **state) {
    (void)state;
    assert_mentions(text_in(RUN_HOST("verify", "--bad", "--json")->json, "error"), "'--bad'");
    assert_mentions(text_in(RUN_HOST("verify", "nowhere", "--json")->json, "error"), "nowhere");
    assert_mentions(text_in(RUN_HOST("verify", "--module", "--json")->json, "error"), "needs a");
    assert_mentions(text_in(RUN_HOST("bad", "--json")->json, "error"), "unknown command");
}

static void output_that_is_lost_is_a_failure(void **state) {
    (void)state;
    assert_bad_input(run_shell(HOST "--help >/dev/full"), "cannot write to standard output");
}

static void text_is_made_safe(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"plain é € 😀", "plain é € 😀"},
        {"\t\x7f", "\\x09\\x7f"},
        {"\xc2\x9b", "\\xc2\\x9b"},                     // a control sequence introducer
        {"\xc0\xaf", "\\xc0\\xaf"},                     // overlong
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},            // a surrogate, as Java writes them
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},   // past the last code point
        {"\xe2\x82", "\\xe2\\x82"},                     // cut short
        {"\xe2\x80\xa8", "\\xe2\\x80\\xa8"},            // a line separator
        {"0123456789abcdefghi", "0123456789abcdefghi"}, // just fits
        {"0123456789abcde€fg", "0123456789abcde..."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char safe[20];
        text_make_safe(safe, sizeof safe, cases[i][0], strlen(cases[i][0]));
        assert_string_equal(safe, cases[i][1]);
    }
}

static void figures_are_easy_to_read(void **state) {
    (void)state;
    assert_string_equal(cli_count(999).text, "999");
    assert_string_equal(cli_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(cli_bytes(1023).text, "1023 B");
    assert_string_equal(cli_bytes(3 << 19).text, "1.5 MiB");
    assert_string_equal(cli_duration(28e-6).text, "28 µs");
    assert_string_equal(cli_duration(0.0031).text, "3.1 ms");
    assert_string_equal(cli_duration(245).text, "4 min 05 s");
    assert_string_equal(cli_duration(7380).text, "2 h 03 min");
}

// Shows half of the work done after ten seconds, and returns what arrived by a final full stop.
static const char *show_progress(int writing_end, int reading_end) {
    int saved = dup(STDERR_FILENO);
    dup2(writing_end, STDERR_FILENO);
    progress meter = progress_start("Testing", "chunks", 2010);
    meter.started -= 10;
    meter.next_draw = 0;
    progress_advance(&meter, 1005);
    progress_erase();
    fputc('.', stderr);
    dup2(saved, STDERR_FILENO);
    close(saved);

    static char shown[256];
    memset(shown, 0, sizeof shown);
    for (size_t i = 0; i + 1 < sizeof shown && !strchr(shown, '.'); i++)
        assert_int_equal(read(reading_end, &shown[i], 1), 1);
    close(writing_end);
    close(reading_end);
    return shown;
}

static void progress_shows_on_a_terminal_only(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_string_equal(show_progress(ends[1], ends[0]), ".");

    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || unlockpt(terminal) != 0) {
        print_message("this system has no pseudo-terminals\n");
        skip();
    }
    assert_string_equal(show_progress(open(ptsname(terminal), O_RDWR | O_NOCTTY), terminal),
                        "\r\033[KTesting: 1,005 of 2,010 chunks, 100 a second, 10 s left\r\033[K.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(help_goes_to_standard_output),
        scratch_test(mistakes_are_named),
        scratch_test(with_json_an_error_is_an_object_too),
        scratch_test(output_that_is_lost_is_a_failure),
        cmocka_unit_test(text_is_made_safe),
        cmocka_unit_test(figures_are_easy_to_read),
        cmocka_unit_test(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
