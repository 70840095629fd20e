// A string view, and small operations on it.

#ifndef MC_BASE_TEXT_H
#define MC_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

// It needs no terminator, so that it can point into a file's bytes.
typedef struct mc_text {
    const char *bytes;
    size_t length;
} mc_text;

// The arguments for "%.*s", cut short so that a message keeps room for its cause.
#define MC_SHOWN(text) (int)((text).length < 200 ? (text).length : 200), (text).bytes

static inline mc_text mc_text_of(const char *string) {
    return (mc_text){string, strlen(string)};
}

static inline bool mc_text_equal(mc_text a, mc_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool mc_text_is(mc_text text, const char *string) {
    return mc_text_equal(text, mc_text_of(string));
}

static inline bool mc_text_has(mc_text text, char wanted) {
    return text.length > 0 && memchr(text.bytes, wanted, text.length);
}

static inline mc_text mc_text_from(mc_text text, size_t start) {
    return (mc_text){text.bytes + start, text.length - start};
}

// Returns what comes before the first `separator`, or everything, and leaves the rest in `text`.
static inline mc_text mc_text_take(mc_text *text, char separator) {
    mc_text head = {text->bytes, 0};
    while (head.length < text->length && head.bytes[head.length] != separator)
        head.length++;
    *text = mc_text_from(*text, head.length + (head.length < text->length));
    return head;
}

static inline bool mc_text_is_blank(char character) {
    return character == ' ' || character == '\t';
}

static inline mc_text mc_text_trim(mc_text text) {
    while (text.length > 0 && mc_text_is_blank(text.bytes[0]))
        text = mc_text_from(text, 1);
    while (text.length > 0 && mc_text_is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

// The value of up to nine decimal digits, or -1 for any other text.
static inline int mc_text_number(mc_text text) {
    if (text.length == 0 || text.length > 9)
        return -1;
    int number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return -1;
        number = number * 10 + (text.bytes[i] - '0');
    }
    return number;
}

#endif
