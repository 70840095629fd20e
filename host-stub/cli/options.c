#include "cli/options.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wick/core.h>

#include "cli/output.h"

#define MAX_OPTIONS 48

// A command's own options, followed by the common ones.
typedef struct option_table {
    cli_option options[MAX_OPTIONS];
    bool given[MAX_OPTIONS];
    size_t count;
} option_table;

unsigned cli_thread_count(const common_options *common) {
    if (common->threads != CLI_NOT_GIVEN)
        return common->threads ? (unsigned)common->threads : 1;
    // The affinity mask, unlike the count of cores, knows what a batch system has granted.
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return cores < WICK_MAX_WORKERS ? cores : WICK_MAX_WORKERS;
}

cli_option cli_blocks_option(cli_list *files) {
    return (cli_option){"--blocks", "FILE", "add or override block states; may be repeated",
                        .list = files};
}

static bool is_operand(const cli_option *option) {
    return option->name[0] != '-';
}

static bool is_required(const cli_option *option) {
    return is_operand(option) ? !option->optional : option->required;
}

static void add_options(option_table *table, const cli_option *options) {
    for (; options->name; options++) {
        assert(table->count < MAX_OPTIONS);
        table->options[table->count++] = *options;
    }
}

static void add_common_options(option_table *table, common_options *common, bool *help) {
    const cli_option options[] = {
        {"--module", "PATH", "load this module, not the one that came with wick-host",
         .text = &common->module},
        {"--threads", "N", "work on N threads; 0 starts none (default: by the cores)",
         .number = &common->threads, .most = WICK_MAX_WORKERS},
        {"--kept-bytes", "N", "the engine's cache, such as 64M; 0 keeps nothing (default: 256M)",
         .number = &common->kept_bytes, .most = INT64_MAX, .is_size = true},
        {"--json", .help = "print one JSON object on standard output", .flag = &common->json},
        {"--help", .help = "print this help", .flag = help},
        {0},
    };
    add_options(table, options);
}

static int spell(const cli_option *option, char *text, size_t capacity) {
    return snprintf(text, capacity, "%s%s%s", option->name, option->value ? " " : "",
                    option->value ? option->value : "");
}

static void print_help(const command *self, const option_table *table) {
    char spelling[80];
    int width = 0;
    printf("Usage: wick-host %s", self->name);
    for (size_t i = 0; i < table->count; i++) {
        int length = spell(&table->options[i], spelling, sizeof spelling);
        width = length > width ? length : width;
        if (is_required(&table->options[i]))
            printf(" %s", spelling);
        else if (is_operand(&table->options[i]))
            printf(" [%s]", spelling);
    }
    printf(" [OPTIONS]\n\n%c%s.\n\n", toupper((unsigned char)self->summary[0]), self->summary + 1);
    if (self->details)
        printf("%s\n", self->details);
    for (size_t i = 0; i < table->count; i++) {
        spell(&table->options[i], spelling, sizeof spelling);
        printf("  %-*s  %s\n", width, spelling, table->options[i].help);
    }
}

static bool parse_number(const cli_option *option, const char *text, mc_error *why) {
    static const char suffixes[] = "KMG";
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    bool valid = errno == 0 && end != text && !isspace((unsigned char)text[0]);
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    if (valid && option->is_size && suffix) {
        valid = !__builtin_mul_overflow(number, INT64_C(1024) << 10 * (suffix - suffixes), &number);
        end++;
    }
    if (valid && !*end && number >= option->least && number <= option->most) {
        *option->number = number;
        return true;
    }
    if (option->is_size)
        return mc_fail(why, "'%s' is not a size, such as 4096, 64K, 256M or 2G", text);
    return mc_fail(why, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text,
                   option->least, option->most);
}

static bool store_value(const cli_option *option, const char *text, mc_error *why) {
    if (option->number)
        return parse_number(option, text, why);
    if (option->parse)
        return option->parse(option->target, text, why);
    if (!*text)
        return mc_fail(why, "must not be empty");
    if (option->text)
        *option->text = text;
    else if (option->list->count < CLI_LIST_CAPACITY)
        option->list->items[option->list->count++] = text;
    else
        return mc_fail(why, "given more than %d times", CLI_LIST_CAPACITY);
    return true;
}

static bool take_value(option_table *table, size_t index, const char *text, mc_error *why) {
    const cli_option *option = &table->options[index];
    table->given[index] = true;
    return store_value(option, text, why) || mc_error_prefix(why, "%s", option->name);
}

static bool take_operand(option_table *table, const char *argument, mc_error *why) {
    for (size_t i = 0; i < table->count; i++)
        if (is_operand(&table->options[i]) && (!table->given[i] || table->options[i].repeated))
            return take_value(table, i, argument, why);
    return mc_fail(why, "unexpected argument '%s'", argument);
}

// What getopt returns for an operand, and for the table's first option.
enum { CODE_OPERAND = 1, CODE_FIRST_OPTION = 256 };

// `code` is getopt's answer for `word`.
static bool take_option(option_table *table, int code, const char *word, mc_error *why) {
    const bool malformed = code == '?' || code == ':';
    const int index = (malformed ? optopt : code) - CODE_FIRST_OPTION;
    const cli_option *option = index >= 0 ? &table->options[index] : NULL;
    word = strcmp(word, "-h") == 0 ? "--help" : word;
    const size_t length = strcspn(word, "=");
    // Another option is no value, so it is handed back.
    const bool took_option = !malformed && optarg && !word[length] && strncmp(optarg, "--", 2) == 0;
    optind -= took_option;
    // getopt accepts abbreviations, whose meaning a new option could change.
    if (!option || strlen(option->name) != length || memcmp(option->name, word, length) != 0)
        return mc_fail(why, "unknown option '%.*s'", (int)length, word);
    if (option->flag && malformed)
        return mc_fail(why, "%s takes no value", option->name);
    if (option->flag)
        return *option->flag = table->given[index] = true;
    if (malformed || took_option)
        return mc_fail(why, "%s needs a value: %s", option->name, option->value);
    return take_value(table, (size_t)index, optarg, why);
}

// A negative number is an operand.
static int next_code(int count, char **words, const struct option *known) {
    if (optind == count || words[optind][0] != '-' || !isdigit((unsigned char)words[optind][1]))
        return getopt_long_only(count, words, "-:", known, NULL);
    optind++;
    return CODE_OPERAND;
}

// Goes on after a mistake, so that --help and --json count wherever they stand. Without short
// options, a word such as -threads is one mistake and not a cluster of letters.
static bool take_words(option_table *table, int count, char **words, mc_error *why) {
    struct option known[MAX_OPTIONS + 2] = {
        {"h", no_argument, NULL, CODE_FIRST_OPTION + (int)table->count - 1}}; // --help is last
    for (size_t i = 0, next = 1; i < table->count; i++)
        if (!is_operand(&table->options[i]))
            known[next++] =
                (struct option){table->options[i].name + 2,
                                table->options[i].flag ? no_argument : required_argument, NULL,
                                CODE_FIRST_OPTION + (int)i};
    bool valid = true;
    optind = 0;
    getopt_long_only(1, words, "-:", known, NULL); // starts afresh, at the second word
    for (int at = optind, code; (code = next_code(count, words, known)) != -1; at = optind)
        valid &= code == CODE_OPERAND ? take_operand(table, words[at], valid ? why : NULL)
                                      : take_option(table, code, words[at], valid ? why : NULL);
    for (int at = optind; at < count; at++) // after "--"
        valid &= take_operand(table, words[at], valid ? why : NULL);
    return valid;
}

// getopt skips the first word, as the program's name.
static bool take_arguments(option_table *table, int argc, char **argv, mc_error *why) {
    char **words = calloc((size_t)argc + 2, sizeof *words);
    if (!words)
        return mc_fail(why, "no memory for the arguments");
    words[0] = program_invocation_name;
    for (int i = 0; i < argc; i++)
        words[i + 1] = argv[i];
    const bool valid = take_words(table, argc + 1, words, why);
    free(words);
    return valid;
}

static bool check_required(const option_table *table, mc_error *why) {
    for (size_t i = 0; i < table->count; i++)
        if (is_required(&table->options[i]) && !table->given[i])
            return mc_fail(why, "%s is missing", table->options[i].name);
    return true;
}

bool cli_parse(const command *self, const cli_option *options, int argc, char **argv,
               common_options *common, int *status) {
    option_table table = {.count = 0};
    bool help = false;
    *common = cli_defaults();
    add_options(&table, options);
    add_common_options(&table, common, &help);

    mc_error why;
    bool valid = take_arguments(&table, argc, argv, &why) && check_required(&table, &why);
    *status = STATUS_SUCCESS;
    if (help)
        print_help(self, &table);
    else if (!valid)
        *status = cli_usage_error(self, common, why.message);
    return valid && !help;
}

int cli_usage_error(const command *self, const common_options *common, const char *message) {
    mc_error why;
    mc_fail(&why, "%s; see 'wick-host %s --help'", message, self->name);
    return cli_fail(common, &why);
}
