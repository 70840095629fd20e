// What a player sends. Each packet is read whole before anything is done about it.

#ifndef HOST_SERVE_PLAY_H
#define HOST_SERVE_PLAY_H

#include "commands/serve/state.h"

// Handles one packet. A malformed one fails `in`.
bool play_packet(client *who, uint32_t id, mc_reader *in);

#endif
