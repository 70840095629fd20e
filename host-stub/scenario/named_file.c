#include "scenario/named_file.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

#include "support/file.h"

// What text_file_read leaves of a character beyond ASCII.
#define NOT_ASCII '\x7f'

// A pattern takes at most four bytes for a character, and both its parts are below PATH_MAX.
#define PATTERN_BYTES (8 * PATH_MAX)

static char *put_literal(char *pattern, char character) {
    if (strchr("*?[\\~", character))
        *pattern++ = '\\';
    *pattern++ = character;
    return pattern;
}

// The pattern for the files in `folder` whose names a scenario would spell as `name`.
static void spell_pattern(char *pattern, const char *folder, size_t folder_length,
                          const char *name) {
    for (size_t i = 0; i < folder_length; i++)
        pattern = put_literal(pattern, folder[i]);
    for (; *name; name++)
        if (islower((unsigned char)*name))
            pattern = mempcpy(pattern, (char[]){'[', *name, (char)toupper(*name), ']'}, 4);
        else if (*name == NOT_ASCII)
            pattern = stpcpy(pattern, "?*");
        else
            pattern = put_literal(pattern, *name);
    *pattern = '\0';
}

// Leaves `path` empty if no file fits.
static bool search(const char *folder, size_t folder_length, const char *name, char path[PATH_MAX],
                   problem *why) {
    char pattern[PATTERN_BYTES];
    spell_pattern(pattern, folder, folder_length, name);
    glob_t found = {0};
    bool clear = true;
    path[0] = '\0';
    if (glob(pattern, 0, NULL, &found) == 0)
        clear = found.gl_pathc == 1 ? path_format(path, why, "%s", found.gl_pathv[0])
                                    : problem_set(why, "'%s' could be %s or %s; rename one", name,
                                                  found.gl_pathv[0], found.gl_pathv[1]);
    globfree(&found);
    return clear;
}

bool take_file(const scenario *s, words *line, char path[PATH_MAX], problem *why) {
    const char *name = take_word(line);
    if (!*name || strlen(name) >= PATH_MAX)
        return problem_set(why, "the path is %s", *name ? "too long" : "empty");
    const bool relative = name[0] != '/';
    const char *slash = strrchr(s->path, '/');
    if (!search(s->path, relative && slash ? (size_t)(slash + 1 - s->path) : 0, name, path, why) ||
        (!*path && !search("", 0, name, path, why)))
        return false;
    return *path || problem_set(why, "found no file '%s'%s", name,
                                relative ? " beside the scenario or in the working directory" : "");
}
