#include "terrain/terrain.h"

terrain *terrain_load(const char *folder, problem *why) {
    problem_set(why, "%s: this build reads no Anvil worlds", folder);
    return NULL;
}
