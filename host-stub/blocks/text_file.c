#include "blocks/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blocks/text_encoding.h"
#include "minecraft/base/buffer.h"
#include "support/file.h"

// No replacement is longer than what it replaces.
static const struct {
    const char *from, *to;
} replacements[] = {
    {"\r\n", "\n"},   {"\r", "\n"},                      // line ends
    {"\u00a0", " "},  {"\u202f", " "},                   // no-break spaces
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u2212", "-"}, // a word processor's quotes and minus
    {"\ufeff", ""},   {"\u200b", ""},   {"\x1a", ""},    // invisible marks, as joined files have
};

// Reads to the end rather than asking for a size, so that a pipe works too.
static bool read_all(FILE *file, mc_buffer *contents, mc_error *why) {
    for (size_t capacity = 65536; capacity <= (size_t)TEXT_FILE_MAX_MIB << 20; capacity *= 2) {
        if (!mc_buffer_reserve(contents, capacity))
            return mc_fail(why, "no memory to read it");
        contents->size +=
            fread(contents->bytes + contents->size, 1, capacity - contents->size, file);
        if (ferror(file))
            return mc_fail(why, "%s", strerror(errno));
        if (contents->size < capacity)
            return true;
    }
    return mc_fail(why, "larger than the limit of %u MiB", TEXT_FILE_MAX_MIB);
}

static size_t replace_all(char *text, size_t length, const char *from, const char *to) {
    const char *rest = text, *end = text + length;
    char *out = text;
    for (const char *found; (found = memmem(rest, (size_t)(end - rest), from, strlen(from)));) {
        out = (char *)memmove(out, rest, (size_t)(found - rest)) + (found - rest);
        out = mempcpy(out, to, strlen(to));
        rest = found + strlen(from);
    }
    memmove(out, rest, (size_t)(end - rest) + 1);
    return (size_t)(out - text) + (size_t)(end - rest);
}

static bool check_plain(const char *text, size_t length, mc_error *why) {
    for (size_t i = 0, line = 1; i < length; line += text[i++] == '\n')
        if ((unsigned char)text[i] < ' ' && (text[i] < '\t' || text[i] > '\r'))
            return mc_fail(why,
                           "not a text file, as line %zu has the control character 0x%02x; "
                           "save it as plain text%s",
                           line, text[i], text[i] ? "" : " (UTF-16 needs a byte-order mark)");
    return strncmp(text + strspn(text, " \t\n"), "```", 3) != 0 ||
           mc_fail(why, "it is in a Markdown code fence; delete the lines that start with ```");
}

char *text_file_read(const char *path, mc_error *why) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        path_fail(path, why);
        return NULL;
    }
    mc_buffer contents = {0};
    size_t length = 0;
    char *text = read_all(file, &contents, why)
                     ? text_decode(contents.bytes, contents.size, &length, why)
                     : NULL;
    fclose(file);
    mc_buffer_free(&contents);
    for (size_t i = 0; text && i < sizeof replacements / sizeof *replacements; i++)
        length = replace_all(text, length, replacements[i].from, replacements[i].to);
    if (text && check_plain(text, length, why))
        return text;
    free(text);
    mc_error_prefix(why, "%s", path);
    return NULL;
}

char *text_lower(char *text) {
    for (char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return text;
}
