#include "blocks/text_encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

// No byte of these encodings takes more in UTF-8.
#define MOST_GROWTH 3U

static const struct {
    const char *mark, *name;
} encodings[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}, {"", "UTF-8"},
    {"", "WINDOWS-1252"},
};

static bool convert(const char *encoding, const char *bytes, size_t size, char *text,
                    size_t *length, mc_error *why) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return mc_fail(why, "this system cannot read %s: %s", encoding, strerror(errno));
    char *in = (char *)bytes, *out = text;
    size_t room = MOST_GROWTH * size;
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    *out = '\0';
    *length = (size_t)(out - text);
    return size == 0 ||
           mc_fail(why, "not a text file, as byte %td is not valid in %s; save it as UTF-8",
                   in - bytes + 1, encoding);
}

char *text_decode(const void *bytes, size_t size, size_t *length, mc_error *why) {
    char *text = malloc(MOST_GROWTH * size + 1);
    if (!text)
        mc_fail(why, "no memory to read it");
    for (size_t i = 0; text && i < sizeof encodings / sizeof *encodings; i++) {
        const size_t mark = strlen(encodings[i].mark);
        const char *start = size > 0 ? bytes : "";
        if (size < mark || memcmp(start, encodings[i].mark, mark) != 0)
            continue;
        if (convert(encodings[i].name, start + mark, size - mark, text, length, why))
            return text;
        if (mark > 0)
            break;
    }
    free(text);
    return NULL;
}
