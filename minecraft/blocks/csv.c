#include "minecraft/blocks/csv.h"

static size_t cell_length(block_text line, char separator) {
    bool quoted = false, bracketed = false;
    for (size_t i = 0; i < line.length; i++) {
        char character = line.bytes[i];
        bool separates = separator == ' ' ? text_is_blank(character) : character == separator;
        // No state holds a tab, so a bracket left open does not swallow the rest of the line.
        if (separates && !quoted && (!bracketed || character == '\t'))
            return i;
        quoted ^= character == '"';
        bracketed = character == '[' || (bracketed && character != ']');
    }
    return line.length;
}

static block_text unquote(block_text cell) {
    cell = text_trim(cell);
    if (cell.length >= 2 && (cell.bytes[0] == '"' || cell.bytes[0] == '\'') &&
        cell.bytes[cell.length - 1] == cell.bytes[0])
        return text_trim((block_text){cell.bytes + 1, cell.length - 2});
    return cell;
}

bool csv_split(block_text line, char separator, csv_row *row) {
    row->count = 0;
    for (size_t column = 0; line.length > 0; column++) {
        if (separator == ' ')
            line = text_trim(line);
        size_t length = cell_length(line, separator);
        block_text cell = unquote((block_text){line.bytes, length});
        line = text_from(line, length + (length < line.length));
        if (column < CSV_MAX_CELLS)
            row->cells[column] = cell;
        else if (cell.length > 0)
            return false;
        if (cell.length > 0)
            row->count = column + 1;
    }
    return true;
}
