// /fill, /undo and /spectate. Whatever goes wrong with one is told to its player.

#ifndef HOST_SERVE_COMMANDS_H
#define HOST_SERVE_COMMANDS_H

#include "commands/serve/state.h"

void put_commands(mc_buffer *out);
void command_run(client *who, char *line);
// Tells a player that their edit has failed, or is finished and lit.
bool command_on_edit_event(server *self, const wick_event *event);

#endif
