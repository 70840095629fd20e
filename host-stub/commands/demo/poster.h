// The demo's picture: the same lit scene by day and by night, side by side.

#ifndef HOST_COMMANDS_DEMO_POSTER_H
#define HOST_COMMANDS_DEMO_POSTER_H

#include "commands/demo/scene.h"
#include "picture/picture.h"

// A row of the poster each.
enum { GENERATED, BUILT, SCENES };

// Makes `poster`, which the caller frees whatever the outcome.
bool poster_draw(picture *poster, const scene worlds[SCENES], problem *why);

#endif
