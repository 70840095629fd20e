#include "commands/learn/learned_file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <xxhash.h>

#include "support/file.h"
#include "support/folder.h"

#define SIGNATURE "# Written by wick-host learn. Checksum of the lines below: "
#define FIRST_LINE_BYTES (sizeof SIGNATURE - 1 + 16 + 1)
#define LARGEST_FILE ((size_t)1 << 30)

static void format_first_line(char line[FIRST_LINE_BYTES + 1], const void *rest, size_t size) {
    snprintf(line, FIRST_LINE_BYTES + 1, SIGNATURE "%016" PRIx64 "\n", XXH3_64bits(rest, size));
}

static bool is_unedited(const mc_buffer *contents) {
    if (contents->size < FIRST_LINE_BYTES)
        return false;
    char line[FIRST_LINE_BYTES + 1];
    format_first_line(line, contents->bytes + FIRST_LINE_BYTES, contents->size - FIRST_LINE_BYTES);
    return memcmp(line, contents->bytes, FIRST_LINE_BYTES) == 0;
}

// An empty file, such as mktemp makes, holds nothing to lose.
static bool may_replace(const char *path, mc_error *why) {
    struct stat facts;
    if (lstat(path, &facts) != 0)
        return errno == ENOENT || path_fail(path, why);
    mc_buffer contents = {0};
    bool may = file_read_all(path, LARGEST_FILE, &contents, why) &&
               (contents.size == 0 || is_unedited(&contents) ||
                mc_fail(why, "learn did not write this file, or it was edited since; remove "
                             "it, or choose another name for --out"));
    mc_buffer_free(&contents);
    return may || mc_error_prefix(why, "%s", path);
}

bool learned_file_begin(replacement *file, const char *path, mc_error *why) {
    file->descriptor = -1;
    return may_replace(path, why) && replacement_begin(file, path, NULL, METADATA_OF_ORIGINAL, why);
}

static void print_terms(FILE *out, const char *column, const term *terms, int count) {
    fprintf(out, "#\n# %s:\n", column);
    for (int i = 0; i < count; i++)
        fprintf(out, "#   %-19s %s\n", terms[i].key, terms[i].meaning);
}

static void print_head(FILE *out, const learn_report *report) {
    fputs(
        "#\n"
        "# The ranges hold every value that a state's own cells allow. Of its cells in lit "
        "chunks,\n"
        "# 'for' counts those beside light that fit the row, and 'against' those that do not fit.\n"
        "# 'untested' counts its cells where no light is saved to test the row by.\n"
        "# A state that stays unknown has its best fit behind a '#'.\n",
        out);
    if (learn_was_partial(report))
        fputs("# Only a part of the world was read.\n", out);
    print_terms(out, "basis", basis_terms, BASES);
    print_terms(out, "doubts", doubt_terms, DOUBTS);
    fputs("state\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\tbasis\temission_range\t"
          "opacity_range\tshape\tcells\tfor\tagainst\tuntested\texample\tcounterexample\tdoubts\n",
          out);
}

static void print_face(FILE *out, const uint16_t rows[16]) {
    uint16_t in_all = UINT16_MAX, in_any = 0;
    for (int row = 0; row < 16; row++) {
        in_all &= rows[row];
        in_any |= rows[row];
    }
    fputc('\t', out);
    if (in_all == UINT16_MAX || in_any == 0)
        fputc(in_any ? 'F' : '0', out);
    else
        for (int row = 0; row < 16; row++)
            fprintf(out, "%04x", rows[row]);
}

// A spreadsheet would take 1-15 for a date.
static void print_range(FILE *out, range values) {
    fprintf(out, "\t%d", values.least);
    if (!range_is_single(values))
        fprintf(out, "..%d", values.most);
}

// A dimension is named by a folder, which may hold any byte. None may end the cell or the line.
static void print_place(FILE *out, const anvil_world *world, cell_place place) {
    fputc('\t', out);
    if (!place.is_set)
        return;
    fprintf(out, "at %d %d %d (", place.x, place.y, place.z);
    for (const char *at = world->dimensions[place.dimension].name; *at; at++)
        fputc(isalnum((unsigned char)*at) || strchr("_-./:", *at) ? *at : '?', out);
    fputc(')', out);
}

static void print_state(FILE *out, const anvil_world *world, const unknown_state *state) {
    const evidence *found = &state->found;
    const trial_shape *shape = &state->shapes[state->best.shape];
    fprintf(out, "%s%s\t%d\t%d", state->basis == BASIS_NONE ? "# " : "", state->name,
            state->best.emission, state->best.opacity);
    for (int face = 0; face < FACES; face++)
        print_face(out, shape->faces.rows[face]);
    fprintf(out, "\t%s", basis_terms[state->basis].key);
    print_range(out, state->emission);
    print_range(out, state->opacity);
    fprintf(out, "\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, shape->name,
            found->cells[CELL_LIT], evidence_for(found, state->best),
            evidence_against(found, state->best), found->cells[CELL_UNTESTED]);
    print_place(out, world, found->example);
    print_place(out, world, found->counterexample);
    const char *separator = "\t";
    for (int reason = 0; reason < DOUBTS; reason++) {
        if (state->doubts >> reason & 1) {
            fprintf(out, "%s%s", separator, doubt_terms[reason].key);
            separator = " ";
        }
    }
    fputs(state->doubts ? "\n" : "\t\n", out);
}

// The caller frees `*text`, also after a failure.
static bool format_table(const learn_report *report, char **text, size_t *size) {
    FILE *out = open_memstream(text, size);
    if (!out)
        return false;
    print_head(out, report);
    for (size_t i = 0; i < report->states.count; i++)
        print_state(out, &report->space->world, report->states.items[i]);
    bool failed = ferror(out);
    return fclose(out) == 0 && !failed;
}

bool learned_file_finish(replacement *file, const learn_report *report, mc_error *why) {
    char *text = NULL, line[FIRST_LINE_BYTES + 1];
    size_t size = 0;
    bool done = format_table(report, &text, &size) || mc_fail(why, "out of memory");
    if (done) {
        format_first_line(line, text, size);
        done = replacement_write(file, 0, line, FIRST_LINE_BYTES, why) &&
               replacement_write(file, FIRST_LINE_BYTES, text, size, why) &&
               replacement_sync(file, FIRST_LINE_BYTES + size, why) &&
               may_replace(report->path, why) && replacement_publish(file, why) &&
               folder_sync_parent(file->path, why);
    }
    free(text);
    return done;
}
