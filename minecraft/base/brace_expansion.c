#include "minecraft/base/brace_expansion.h"

#include <assert.h>

typedef struct expansion {
    mc_name_visitor *visit;
    void *context;
    char name[96];
} expansion;

// Returns the first of `stops` that is not inside a further pair of braces.
static const char *skip_to(const char *at, const char *stops) {
    for (int depth = 0; depth > 0 || (*at != stops[0] && *at != stops[1]); at++) {
        assert(*at);
        depth += (*at == '{') - (*at == '}');
    }
    return at;
}

// Completes the first `length` characters of the name in every way that the word at `at` allows.
static bool expand_word(expansion *job, const char *at, size_t length) {
    for (; *at && *at != ' ' && *at != '{'; at++) {
        if (*at == ',' || *at == '}') {
            at = skip_to(at, "}}"); // the chosen alternative has ended
        } else {
            assert(length < sizeof job->name);
            job->name[length++] = *at;
        }
    }
    if (*at != '{')
        return job->visit(job->context, (mc_text){job->name, length});
    for (; *at != '}'; at = skip_to(at + 1, ",}"))
        if (!expand_word(job, at + 1, length))
            return false;
    return true;
}

bool mc_brace_expand(const char *pattern, mc_name_visitor *visit, void *context) {
    expansion job = {.visit = visit, .context = context};
    for (const char *word = pattern; *word; word += strspn(word, " ")) {
        if (!expand_word(&job, word, 0))
            return false;
        word += strcspn(word, " ");
    }
    return true;
}
