// A string view, and small operations on it.

#ifndef MC_BASE_TEXT_H
#define MC_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

// It needs no terminator, so that it can point into a file's bytes.
typedef struct block_text {
    const char *bytes;
    size_t length;
} block_text;

// The arguments for "%.*s", cut short so that a message keeps room for its cause.
#define TEXT_SHOWN(text) (int)((text).length < 200 ? (text).length : 200), (text).bytes

static inline block_text text_of(const char *string) {
    return (block_text){string, strlen(string)};
}

static inline bool text_equal(block_text a, block_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(block_text text, const char *string) {
    return text_equal(text, text_of(string));
}

static inline bool text_has(block_text text, char wanted) {
    return text.length > 0 && memchr(text.bytes, wanted, text.length);
}

static inline block_text text_from(block_text text, size_t start) {
    return (block_text){text.bytes + start, text.length - start};
}

// Returns what comes before the first `separator`, or everything, and leaves the rest in `text`.
static inline block_text text_take(block_text *text, char separator) {
    block_text head = {text->bytes, 0};
    while (head.length < text->length && head.bytes[head.length] != separator)
        head.length++;
    *text = text_from(*text, head.length + (head.length < text->length));
    return head;
}

static inline bool text_is_blank(char character) {
    return character == ' ' || character == '\t';
}

static inline block_text text_trim(block_text text) {
    while (text.length > 0 && text_is_blank(text.bytes[0]))
        text = text_from(text, 1);
    while (text.length > 0 && text_is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

// The value of up to nine decimal digits, or -1 for any other text.
static inline int text_number(block_text text) {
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
