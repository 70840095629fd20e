// Sends packets to many players at once, through the layers of the module.

#ifndef HOST_SERVE_BROADCAST_H
#define HOST_SERVE_BROADCAST_H

#include "commands/serve/state.h"

// Sends the server's `message` to those whom `key` addresses, and empties it.
bool server_broadcast(server *self, wick_message key);

#endif
