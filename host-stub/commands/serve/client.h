// Writes to a client's socket, and closes it.

#ifndef HOST_SERVE_CLIENT_H
#define HOST_SERVE_CLIENT_H

#include "commands/serve/state.h"

// Marks the client for the next tick to remove. `reason` is logged unless it is NULL.
void client_drop(client *who, const char *reason);
void client_flush(client *who);
// Frees the client once libuv has closed its socket.
void client_close(client *who);

#endif
