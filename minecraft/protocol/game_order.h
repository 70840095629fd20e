// The order in which Minecraft Java 1.21.4 counts its block states. Both lists hold patterns of
// base/brace_expansion.h, and end with NULL.

#ifndef MC_PROTOCOL_GAME_ORDER_H
#define MC_PROTOCOL_GAME_ORDER_H

#include <stddef.h>

// Every block, by today's name. They come in parts only because C limits a string's length.
extern const char *const mc_game_blocks[];

// A property counts through the first of these lists that has the most of its values.
extern const char *const mc_game_values[];

#endif
