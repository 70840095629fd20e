#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool layout = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return !control && !layout && !surrogate && code <= 0x10FFFF;
}

// The length of the printable character that `text` starts with, or 0 if it starts with none.
static size_t printable_length(const unsigned char *text, size_t available) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return is_printable(text[0]);
    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC0 || text[0] >= 0xF8 || length > available)
        return 0;
    uint32_t code = text[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    return code >= least_code[length] && is_printable(code) ? length : 0;
}

char *text_make_safe(char *safe, size_t capacity, const char *text, size_t length) {
    static const char ellipsis[] = "...";
    size_t used = 0;
    size_t cut = 0; // the last boundary between characters that leaves room for the ellipsis
    for (size_t at = 0; at < length;) {
        size_t kept = printable_length((const unsigned char *)text + at, length - at);
        size_t width = kept ? kept : sizeof "\\xNN" - 1;
        if (used + width >= capacity) {
            memcpy(safe + cut, ellipsis, sizeof ellipsis);
            return safe;
        }
        if (kept)
            memcpy(safe + used, text + at, kept);
        else
            snprintf(safe + used, width + 1, "\\x%02x", (unsigned char)text[at]);
        at += kept ? kept : 1;
        used += width;
        cut = used + sizeof ellipsis <= capacity ? used : cut;
    }
    safe[used] = '\0';
    return safe;
}
