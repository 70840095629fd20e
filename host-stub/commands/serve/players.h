// A player in the module's terms: an entity, two viewers, and perhaps a light.

#ifndef HOST_SERVE_PLAYERS_H
#define HOST_SERVE_PLAYERS_H

#include "commands/serve/state.h"

typedef struct hotbar_item {
    const char *block;
    int item;
    uint32_t carried_light;
} hotbar_item;
extern const hotbar_item hotbar[MC_HOTBAR_SLOTS];

bool player_join(client *who);
// Tells the module what the player has done since the last tick.
bool player_update(client *who);
bool player_leave(client *who);
void player_teleport(client *who, position to);
void put_spawn(mc_buffer *out, const client *who);

#endif
