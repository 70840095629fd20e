#include "scenario/named_file.h"

#include <string.h>
#include <unistd.h>

#include "support/file.h"

bool take_new_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why) {
    const char *word = take_word(line);
    if (!*word || strlen(word) >= PATH_MAX)
        return mc_fail(why, "the path is %s", *word ? "too long" : "empty");
    return path_format(path, why, "%.*s", (int)strlen(word), s->written + (word - s->text));
}

bool take_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why) {
    char name[PATH_MAX] = "";
    if (!take_new_file(s, line, name, why))
        return false;
    const bool relative = name[0] != '/';
    const char *slash = strrchr(s->path, '/');
    const int folder_length = relative && slash ? (int)(slash + 1 - s->path) : 0;
    if (path_format(path, NULL, "%.*s%s", folder_length, s->path, name) && access(path, F_OK) == 0)
        return true;
    if (!path_format(path, why, "%s", name))
        return false;
    return access(path, F_OK) == 0 ||
           mc_fail(why, "found no file '%s'%s", path,
                   relative ? " beside the scenario or in the working directory" : "");
}
