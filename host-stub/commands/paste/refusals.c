#include "commands/paste/refusals.h"

#include <stdarg.h>
#include <stdio.h>

#define MOST_NAME_BYTES 128U
#define LIST_BYTES 640U

void refusals_add(refusals *list, const char *format, ...) {
    char name[MOST_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    list->has_any = true;
    mc_names_add(&list->names, &list->arena, mc_text_of(name), NULL, NULL);
}

bool refusals_check(const refusals *list, const char *heading, const char *advice, mc_error *why) {
    char text[LIST_BYTES] = "";
    const uint32_t count = mc_names_count(&list->names);
    uint32_t shown = 0;
    size_t used = 0;
    for (; shown < count && used + 2 * MOST_NAME_BYTES < sizeof text; shown++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", shown ? "; " : "",
                                 mc_names_at(&list->names, shown)->name);
    if (shown < count)
        snprintf(text + used, sizeof text - used, "; and %u more", count - shown);
    return !list->has_any || mc_fail(why, "%s: %s%s", heading, text, advice);
}
