#include "blocks/text_file.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/buffer.h"

typedef enum encoding { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } encoding;

typedef struct raw_text {
    unsigned char *bytes;
    size_t length;
} raw_text;

// Reads to the end rather than asking for a size, so that a pipe works too.
static bool read_all(FILE *file, raw_text *raw, problem *why) {
    for (size_t capacity = 65536; capacity <= (size_t)TEXT_FILE_MAX_MIB << 20; capacity *= 2) {
        unsigned char *grown = realloc(raw->bytes, capacity);
        if (!grown)
            return problem_set(why, "no memory to read it");
        raw->bytes = grown;
        raw->length += fread(grown + raw->length, 1, capacity - raw->length, file);
        if (ferror(file))
            return problem_set(why, "%s", strerror(errno));
        if (raw->length < capacity)
            return true;
    }
    return problem_set(why, "larger than the limit of %u MiB", TEXT_FILE_MAX_MIB);
}

// Without a mark, UTF-16 shows by the zero half of its first character.
static encoding encoding_of(const raw_text *raw) {
    if (raw->length < 2)
        return ENCODING_UTF8;
    unsigned first = raw->bytes[0], second = raw->bytes[1];
    if (second == 0 || (first == 0xff && second == 0xfe))
        return ENCODING_UTF16_LITTLE;
    return first == 0 || (first == 0xfe && second == 0xff) ? ENCODING_UTF16_BIG : ENCODING_UTF8;
}

static uint32_t next_unit(const raw_text *raw, encoding form, size_t *at) {
    const unsigned char *bytes = raw->bytes + *at;
    *at += 2;
    return form == ENCODING_UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static uint32_t next_utf16(const raw_text *raw, encoding form, size_t *at) {
    const uint32_t high = next_unit(raw, form, at);
    if (high >> 10 != 0xd800 >> 10 || raw->length - *at < 2)
        return high;
    size_t after = *at;
    const uint32_t low = next_unit(raw, form, &after);
    if (low >> 10 != 0xdc00 >> 10)
        return high;
    *at = after;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

// A byte that starts no UTF-8 sequence is taken as Latin-1.
static uint32_t next_character(const raw_text *raw, encoding form, size_t *at) {
    const unsigned char *bytes = raw->bytes + *at;
    size_t left = raw->length - *at;
    if (form != ENCODING_UTF8 && left >= 2)
        return next_utf16(raw, form, at);
    size_t length = bytes[0] >> 3 == 0x1e  ? 4
                    : bytes[0] >> 4 == 0xe ? 3
                    : bytes[0] >> 5 == 6   ? 2
                                           : 1;
    uint32_t character = bytes[0] & (0x7fU >> length);
    size_t taken = 1;
    for (; taken < length && taken < left && (bytes[taken] & 0xc0) == 0x80; taken++)
        character = character << 6 | (bytes[taken] & 0x3fU);
    bool whole = length > 1 && taken == length;
    *at += whole ? length : 1;
    return whole ? character : bytes[0];
}

static uint32_t plain(uint32_t character) {
    switch (character) {
    case '\r':
        return '\n';
    case 0x00a0: // no-break spaces
    case 0x202f:
        return ' ';
    case 0x201c: // typographic quotes
    case 0x201d:
    case 0x93: // the same in Windows-1252
    case 0x94:
        return '"';
    case 0x2212: // the minus sign
        return '-';
    default:
        return character;
    }
}

// Byte-order marks, zero-width spaces and the end-of-file mark of DOS.
static bool is_invisible(uint32_t character) {
    return character == 0xfeff || character == 0x200b || character == 0x1a;
}

static bool append_utf8(buffer *text, uint32_t character) {
    const unsigned more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    uint8_t bytes[4];
    for (unsigned i = more; i > 0; i--, character >>= 6)
        bytes[i] = 0x80 | (character & 0x3f);
    bytes[0] = (uint8_t)(more ? 0xff80U >> more | character : character);
    return buffer_append(text, bytes, more + 1);
}

static bool is_control(uint32_t character) {
    return character < ' ' && (character < '\t' || character > '\r');
}

static bool decode(const raw_text *raw, buffer *text, problem *why) {
    encoding form = encoding_of(raw);
    uint32_t previous = 0;
    size_t line = 1;
    bool room = buffer_reserve(text, raw->length + 1);
    for (size_t at = 0; room && at < raw->length;) {
        uint32_t character = next_character(raw, form, &at);
        const bool skipped = is_invisible(character) || (previous == '\r' && character == '\n');
        previous = character;
        if (skipped)
            continue;
        if (is_control(character))
            return problem_set(why,
                               "not a text file, as line %zu has the control character 0x%02x; "
                               "save it as plain text",
                               line, character);
        line += plain(character) == '\n';
        room = append_utf8(text, plain(character));
    }
    return (room && append_utf8(text, 0)) || problem_set(why, "no memory to read it");
}

// Text that was copied from a chat or a README may still lie in its code fence.
static void blank_code_fence(char *text) {
    static const char fence[] = "```", blanks[] = " \t\n";
    char *first = text + strspn(text, blanks), *end = first + strlen(first);
    while (end > first && strchr(blanks, end[-1]))
        end--;
    char *last = memrchr(first, '\n', (size_t)(end - first));
    if (!last || strncmp(first, fence, strlen(fence)) != 0 ||
        strncmp(last + strspn(last, blanks), fence, strlen(fence)) != 0)
        return;
    memset(first, ' ', strcspn(first, "\n"));
    *last = '\0';
}

char *text_file_read(const char *path, problem *why) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        problem_set(why, "%s", strerror(errno));
        return NULL;
    }
    raw_text raw = {0};
    buffer text = {0};
    if (!read_all(file, &raw, why) || !raw.bytes || !decode(&raw, &text, why))
        buffer_free(&text);
    else
        blank_code_fence((char *)text.bytes);
    fclose(file);
    free(raw.bytes);
    return (char *)text.bytes;
}

char *text_lower(char *text) {
    for (char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return text;
}
