// Opens and closes the game, and stops the server.

#ifndef HOST_SERVE_SERVER_H
#define HOST_SERVE_SERVER_H

#include "commands/serve/state.h"

// Opens everything but the sockets and `blocks`. Close it after a failure too.
bool server_open_game(server *self, const char *world, uint64_t seed, const common_options *common);
void server_close_game(server *self);

// Closes every handle, which ends the event loop.
void server_stop(server *self, bool failed);

#endif
