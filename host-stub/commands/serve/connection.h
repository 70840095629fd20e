// Accepts connections, and splits their input into packets.

#ifndef HOST_SERVE_CONNECTION_H
#define HOST_SERVE_CONNECTION_H

#include "commands/serve/state.h"

void server_accept(uv_stream_t *listener, int status);

#endif
