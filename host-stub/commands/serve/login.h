// From the handshake to the start of play, in offline mode.

#ifndef HOST_SERVE_LOGIN_H
#define HOST_SERVE_LOGIN_H

#include "commands/serve/state.h"

// Handles one packet. A malformed one fails `in`.
bool login_packet(client *who, uint32_t id, mc_reader *in);

#endif
