#include "minecraft/blocks/blocks_file.h"

#include <limits.h>
#include <stdlib.h>

#include "minecraft/blocks/csv.h"
#include "minecraft/blocks/history.h"

enum { COLUMN_STATE, COLUMN_EMISSION, COLUMN_OPACITY, COLUMN_FIRST_FACE, COLUMN_COUNT = 9 };

static const char *const column_names[COLUMN_COUNT] = {"state", "emission", "opacity", "down", "up",
                                                       "north", "south",    "west",    "east"};

#define NO_CELL SIZE_MAX

typedef struct column_layout {
    char separator; // 0 until it is known
    size_t cell_of[COLUMN_COUNT];
    size_t width;
} column_layout;

typedef struct earlier_row {
    size_t line;
    wick_block_info info;
} earlier_row;

typedef struct table_reader {
    mc_catalogue *catalogue;
    column_layout table;
    size_t line;
    mc_arena scratch;
    mc_names rows; // of this file; the values are earlier_rows
} table_reader;

// Cells.

// Spreadsheets write 15 as "15.0", "15,00" or "1.5e+01" in a column that is formatted so. Returns
// -1 for anything but a whole number. An exponent needs its sign, or a piece of hex might pass.
static int whole_number(mc_text cell) {
    char digits[32] = "";
    if (cell.length == 0 || cell.length >= sizeof digits)
        return -1;
    memcpy(digits, cell.bytes, cell.length);
    if (strspn(digits, strstr(digits, "e+") ? "0123456789.,e+" : "0123456789.,") < cell.length)
        return -1;
    char *comma = strchr(digits, ','), *end;
    if (comma)
        *comma = '.';
    double value = strtod(digits, &end);
    return *end == '\0' && value <= INT_MAX && value == (int)value ? (int)value : -1;
}

static bool read_level(mc_text cell, size_t column, uint32_t *level, mc_error *why) {
    int number = whole_number(cell);
    if (cell.length == 0)
        return mc_fail(why, "%s is missing", column_names[column]);
    if (number < 0 || number > 15)
        return mc_fail(why, "%s is \"%.*s\", not a whole number from 0 to 15", column_names[column],
                       MC_SHOWN(cell));
    *level = (uint32_t)number;
    return true;
}

static bool read_mask(mc_text cell, uint16_t rows[16]) {
    static const char digits[] = "0123456789abcdef";
    if (cell.length != 64)
        return false;
    for (size_t i = 0; i < cell.length; i++) {
        const char *digit = strchr(digits, cell.bytes[i]);
        if (!digit)
            return false;
        rows[i / 4] = (uint16_t)(rows[i / 4] << 4 | (digit - digits));
    }
    return true;
}

static bool read_face(mc_text cell, size_t column, uint16_t rows[16], mc_error *why) {
    if (mc_text_is(cell, "f"))
        memset(rows, 0xff, 16 * sizeof *rows);
    else if (whole_number(cell) != 0 && !read_mask(cell, rows))
        return mc_fail(why, "face %s is \"%.*s\", not 0, F or 64 hex digits", column_names[column],
                       MC_SHOWN(cell));
    return true;
}

static mc_text cell_in(const column_layout *table, const mc_csv_row *row, size_t column) {
    size_t cell = table->cell_of[column];
    return cell < row->count ? row->cells[cell] : mc_text_of("");
}

// All six faces or none: a row that was cut short must not pass for a block with open sides.
static bool read_faces(const column_layout *table, const mc_csv_row *row, wick_block_info *info,
                       mc_error *why) {
    bool any = false;
    for (size_t column = COLUMN_FIRST_FACE; column < COLUMN_COUNT; column++)
        any |= cell_in(table, row, column).length > 0;
    for (size_t column = COLUMN_FIRST_FACE; any && column < COLUMN_COUNT; column++) {
        mc_text cell = cell_in(table, row, column);
        if (cell.length == 0)
            return mc_fail(why, "face %s is missing; give all six faces or none",
                           column_names[column]);
        if (!read_face(cell, column, info->faces[column - COLUMN_FIRST_FACE], why))
            return false;
    }
    return true;
}

// Rows.

static bool is_comment(mc_text line) {
    line = mc_text_trim(line);
    return line.length == 0 || line.bytes[0] == '#' ||
           (line.length > 1 && line.bytes[0] == '"' && line.bytes[1] == '#');
}

static bool check_against_earlier(table_reader *file, const mc_state *state,
                                  const wick_block_info *info, mc_error *why) {
    mc_state_name name;
    earlier_row *row = mc_arena_allocate(&file->scratch, sizeof *row, why);
    if (!row || !mc_state_format(state, &name, why))
        return false;
    *row = (earlier_row){file->line, *info};
    const mc_name_entry *entry =
        mc_names_add(&file->rows, &file->scratch, mc_state_name_text(&name), row, why);
    if (!entry)
        return false;
    const earlier_row *first = entry->value;
    if (memcmp(&first->info, info, sizeof *info) != 0)
        return mc_fail(why, "line %zu describes %s differently", first->line, name.bytes);
    return true;
}

// A typo in a vanilla name would otherwise describe a new block and override nothing.
static bool check_name(const table_reader *file, mc_text cell, const mc_state *state,
                       mc_error *why) {
    for (size_t i = 0; i < state->name.length; i++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789_-./:", state->name.bytes[i]))
            return mc_fail(why, "\"%.*s\" has '%c', which no block's name has",
                           MC_SHOWN(state->name), state->name.bytes[i]);
    if (mc_text_has(cell, ':') || mc_catalogue_has_block(file->catalogue, state->name))
        return true;
    return mc_fail(why, "\"%.*s\" is no vanilla block; a new one needs its namespace",
                   MC_SHOWN(state->name));
}

// Whether the first cell from `start` on that is not empty begins with '#'.
static bool ends_in_comment(const mc_csv_row *row, size_t start) {
    while (row->cells[start].length == 0)
        start++;
    return is_comment(row->cells[start]);
}

static bool read_row(table_reader *file, const mc_csv_row *row, mc_error *why) {
    const column_layout *table = &file->table;
    if (row->count > table->width && !ends_in_comment(row, table->width))
        return mc_fail(why, "the row has %zu cells, but the table has %zu columns", row->count,
                       table->width);
    mc_text name = cell_in(table, row, COLUMN_STATE);
    if (name.length == 0)
        return mc_fail(why, "state is missing");
    mc_state state;
    wick_block_info info = {0};
    if (!mc_state_parse(&state, name, why))
        return false;
    mc_upgrade(&state, MC_NEWEST_VERSION);
    return check_name(file, name, &state, why) &&
           read_level(cell_in(table, row, COLUMN_EMISSION), COLUMN_EMISSION, &info.emission, why) &&
           read_level(cell_in(table, row, COLUMN_OPACITY), COLUMN_OPACITY, &info.opacity, why) &&
           read_faces(table, row, &info, why) && check_against_earlier(file, &state, &info, why) &&
           mc_catalogue_add_row(file->catalogue, &state, &info, why);
}

// Layouts.

static size_t column_named(mc_text cell) {
    size_t column = 0;
    while (column < COLUMN_COUNT && !mc_text_is(cell, column_names[column]))
        column++;
    return column;
}

// Two of "state", "emission" and "opacity" make a header, so that a typo in the third is reported
// as such.
static bool is_header(const mc_csv_row *row) {
    size_t named = 0;
    for (size_t i = 0; i < row->count; i++)
        named += column_named(row->cells[i]) < COLUMN_FIRST_FACE;
    return named >= 2;
}

static bool read_header(column_layout *table, const mc_csv_row *row, mc_error *why) {
    bool any_face = false;
    table->width = row->count;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        table->cell_of[column] = NO_CELL;
    for (size_t i = 0; i < row->count; i++) {
        size_t column = column_named(row->cells[i]);
        if (column == COLUMN_COUNT)
            continue;
        if (table->cell_of[column] != NO_CELL)
            return mc_fail(why, "the header has two columns \"%s\"", column_names[column]);
        table->cell_of[column] = i;
        any_face |= column >= COLUMN_FIRST_FACE;
    }
    for (size_t column = 0; column < (any_face ? COLUMN_COUNT : COLUMN_FIRST_FACE); column++)
        if (table->cell_of[column] == NO_CELL)
            return mc_fail(why, "the header has no column \"%s\"", column_names[column]);
    return true;
}

// Without a header the columns are in their usual order, with or without the leading id.
static bool infer_layout(column_layout *table, const mc_csv_row *row) {
    if (row->count < COLUMN_FIRST_FACE)
        return false;
    size_t first = row->cells[0].length == 0 || whole_number(row->cells[0]) >= 0;
    table->width = first + COLUMN_COUNT;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        table->cell_of[column] = first + column;
    return whole_number(cell_in(table, row, COLUMN_EMISSION)) >= 0 ||
           whole_number(cell_in(table, row, COLUMN_OPACITY)) >= 0;
}

// Returns the separator with which `line` is a header, or 0.
static char split_header(mc_text line, mc_csv_row *row) {
    for (const char *separator = MC_CSV_SEPARATORS; *separator; separator++)
        if (mc_csv_split(line, *separator, row) && is_header(row))
            return *separator;
    return 0;
}

// Whether a line is a row rather than a title. If so, `table` is the layout that it shows.
static bool looks_like_data(const table_reader *file, mc_text line, column_layout *table) {
    for (const char *separator = MC_CSV_SEPARATORS; *separator; separator++) {
        mc_csv_row row;
        if (!mc_csv_split(line, *separator, &row) || !infer_layout(table, &row))
            continue;
        mc_text name = cell_in(table, &row, COLUMN_STATE);
        name = mc_text_take(&name, '[');
        table->separator = *separator;
        const char *colon = memchr(name.bytes, ':', name.length);
        if (colon ? colon != name.bytes + name.length - 1
                  : mc_catalogue_has_block(file->catalogue, name))
            return true;
    }
    return false;
}

// Lines.

static bool is_valid_header(mc_text line) {
    mc_csv_row row;
    column_layout table;
    return !is_comment(line) && split_header(line, &row) && read_header(&table, &row, NULL);
}

// Counts the lines above the header, unless one of them is a row or there is no header.
static size_t count_titles(const table_reader *file, mc_text text) {
    for (size_t titles = 0; text.length > 0; titles++) {
        mc_text line = mc_text_take(&text, '\n');
        column_layout table;
        if (is_valid_header(line))
            return titles;
        if (!is_comment(line) && looks_like_data(file, line, &table))
            break;
    }
    return 0;
}

// An editor may have turned the tabs of some lines into spaces.
static bool split_row(const column_layout *table, mc_text line, mc_csv_row *row) {
    return mc_csv_split(line, mc_text_has(line, table->separator) ? table->separator : (char)' ',
                        row);
}

static bool read_line(table_reader *file, mc_text line, mc_error *why) {
    mc_csv_row row;
    // This comes first, as a row's remarks may hold the words of a header.
    if (file->table.separator && split_row(&file->table, line, &row) &&
        whole_number(cell_in(&file->table, &row, COLUMN_EMISSION)) >= 0)
        return read_row(file, &row, why);
    // A header may come again, where files were joined.
    const char separator = split_header(line, &row);
    if (separator) {
        file->table.separator = separator;
        return read_header(&file->table, &row, why);
    }
    if (!file->table.separator && !looks_like_data(file, line, &file->table))
        return mc_fail(why, "expected a header with the columns state, emission and opacity, "
                            "or a row of those");
    if (!split_row(&file->table, line, &row))
        return mc_fail(why, "the row has more than %u cells", MC_CSV_MAX_CELLS);
    return row.count == 0 || read_row(file, &row, why);
}

static bool read_lines(table_reader *file, mc_text text, const char *name, mc_error *why) {
    size_t titles = count_titles(file, text);
    while (text.length > 0) {
        mc_text line = mc_text_take(&text, '\n');
        file->line++;
        if (file->line > titles && !is_comment(line) && !read_line(file, line, why))
            return mc_error_prefix(why, "%s:%zu", name, file->line);
    }
    return file->table.separator || mc_fail(why, "%s: the file has no header and no rows", name);
}

bool mc_blocks_file_parse(mc_catalogue *catalogue, const char *name, mc_text text, mc_error *why) {
    mc_catalogue_begin_file(catalogue);
    table_reader file = {.catalogue = catalogue,
                         .scratch = {.allocator = catalogue->arena->allocator}};
    bool done = read_lines(&file, text, name, why);
    mc_arena_free(&file.scratch);
    return done;
}
