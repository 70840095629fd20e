// Makes text that comes from a file safe to show.

#ifndef HOST_SUPPORT_TEXT_H
#define HOST_SUPPORT_TEXT_H

#include <stddef.h>

// Copies `length` bytes as terminated, valid UTF-8 that cannot drive a terminal: control
// characters, direction overrides and invalid bytes become \xNN. What does not fit in `capacity`,
// which is at least 4, becomes "...". Returns `safe`.
char *text_make_safe(char *safe, size_t capacity, const char *text, size_t length);

#endif
