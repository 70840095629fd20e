// The demo's picture: the same lit landscape by day and by night, side by side.

#ifndef HOST_COMMANDS_DEMO_POSTER_H
#define HOST_COMMANDS_DEMO_POSTER_H

#include "commands/demo/landscape.h"
#include "picture/picture.h"

// Makes `poster`, which the caller frees whatever the outcome.
bool poster_draw(picture *poster, const landscape *world, mc_error *why);

#endif
