// One tick: applies the players' moves, ticks the world, and sends each player their packets.

#ifndef HOST_SERVE_TICK_H
#define HOST_SERVE_TICK_H

#include "commands/serve/state.h"

bool server_tick(server *self);

#endif
