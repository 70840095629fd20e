#include "minecraft/blocks/csv.h"

static size_t cell_length(mc_text line, char separator) {
    bool quoted = false, bracketed = false;
    for (size_t i = 0; i < line.length; i++) {
        char character = line.bytes[i];
        bool separates = separator == ' ' ? mc_text_is_blank(character) : character == separator;
        // No state holds a tab, so a bracket left open does not swallow the rest of the line.
        if (separates && !quoted && (!bracketed || character == '\t'))
            return i;
        quoted ^= character == '"';
        bracketed = character == '[' || (bracketed && character != ']');
    }
    return line.length;
}

static mc_text unquote(mc_text cell) {
    cell = mc_text_trim(cell);
    if (cell.length >= 2 && (cell.bytes[0] == '"' || cell.bytes[0] == '\'') &&
        cell.bytes[cell.length - 1] == cell.bytes[0])
        return mc_text_trim((mc_text){cell.bytes + 1, cell.length - 2});
    return cell;
}

bool mc_csv_split(mc_text line, char separator, mc_csv_row *row) {
    row->count = 0;
    for (size_t column = 0; line.length > 0; column++) {
        if (separator == ' ')
            line = mc_text_trim(line);
        size_t length = cell_length(line, separator);
        mc_text cell = unquote((mc_text){line.bytes, length});
        line = mc_text_from(line, length + (length < line.length));
        if (column < MC_CSV_MAX_CELLS)
            row->cells[column] = cell;
        else if (cell.length > 0)
            return false;
        if (cell.length > 0)
            row->count = column + 1;
    }
    return true;
}
