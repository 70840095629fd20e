#include "commands/serve/players.h"

#include "cli/output.h"
#include "commands/serve/broadcast.h"
#include "commands/serve/commands.h"
#include "minecraft/entity/entity.h"

// Light is exact only in a chunk whose eight neighbours are loaded.
enum { LOADED_BEYOND_VIEW = 2 };

const hotbar_item hotbar[MC_HOTBAR_SLOTS] = {
    {"stone", 1, 0},   {"torch", 304, 14},     {"glowstone", 347, 0},
    {"glass", 195, 0}, {"oak_planks", 36, 0},  {"cobblestone", 35, 0},
    {"dirt", 28, 0},   {"oak_leaves", 182, 0}, {"sea_lantern", 532, 0},
};

static int mode_of(const client *who) {
    return who->spectating ? MC_MODE_SPECTATOR : MC_MODE_CREATIVE;
}

static int angle_byte(double degrees) {
    return (int)(degrees * 256 / 360);
}

static void put_player_info(mc_buffer *out, const client *who) {
    enum { ADD = 1, MODE = 4, LISTED = 8 };
    mc_put_packet(out, MC_OUT_PLAYER_INFO, "bvusvvb", ADD | MODE | LISTED, 1, who->id, who->name, 0,
                  mode_of(who), true);
}

static void put_appearance(mc_buffer *out, const client *who) {
    put_player_info(out, who);
    mc_put_packet(out, MC_OUT_EQUIPMENT, "vbvvvv", who->id, 0, 1, hotbar[who->held_slot].item, 0,
                  0);
}

void put_spawn(mc_buffer *out, const client *who) {
    put_player_info(out, who);
    mc_put_packet(out, MC_OUT_SPAWN, "vuvdddbbbvhhh", who->id, who->id, MC_ENTITY_PLAYER, who->at.x,
                  who->at.y, who->at.z, angle_byte(who->pitch), angle_byte(who->yaw),
                  angle_byte(who->yaw), 0, 0, 0, 0);
    put_appearance(out, who);
}

void player_teleport(client *who, position to) {
    who->at = to;
    who->teleport = 1;
    mc_put_packet(&who->output, MC_OUT_TELEPORT, "vddddddffi", who->teleport, to.x, to.y, to.z, 0.0,
                  0.0, 0.0, who->yaw, who->pitch, 0);
}

static void put_center_chunk(client *who) {
    mc_put_packet(&who->output, MC_OUT_CENTER_CHUNK, "vv", mc_cell_of(who->at.x) >> 4,
                  mc_cell_of(who->at.z) >> 4);
}

static wick_sight sight_of(const client *who, wick_handle chunks, uint32_t wider) {
    return (wick_sight){.size = sizeof(wick_sight),
                        .distance = (uint32_t)who->server->view_distance + wider,
                        .chunk_layer = chunks,
                        .x = who->at.x,
                        .y = who->at.y,
                        .z = who->at.z};
}

static void put_join(client *who) {
    mc_buffer *out = &who->output;
    const int distance = (int)who->server->view_distance;
    const size_t packet = mc_begin_packet(out, MC_OUT_JOIN);
    // The entity, not hardcore, one dimension, the limits, and three game rules.
    mc_put_fields(out, "ibvsvvvbbb", who->id, false, 1, MC_DIMENSION, MAX_CLIENTS, distance,
                  distance, false, true, false);
    // The dimension's type and name, no seed, the mode and none before it.
    mc_put_fields(out, "vslbb", 0, MC_DIMENSION, (uint64_t)0, mode_of(who), -1);
    // Not a debug or a flat world, no place of death, portal cooldown, sea level or secure chat.
    mc_put_fields(out, "bbbvvb", false, false, false, 0, 0, false);
    mc_end_sized(out, packet);
}

bool player_join(client *who) {
    server *self = who->server;
    mc_buffer *out = &who->output;
    put_join(who);
    put_commands(out);
    put_player_info(out, who);
    for (int slot = 0; slot < MC_HOTBAR_SLOTS; slot++)
        mc_put_packet(out, MC_OUT_SLOT, "vvhvvvv", 0, 0, MC_FIRST_HOTBAR_SLOT + slot, 1,
                      hotbar[slot].item, 0, 0);
    player_teleport(who, who->ticked_at = self->spawn);
    put_center_chunk(who);
    mc_put_packet(out, MC_OUT_GAME_EVENT, "bf", MC_GAME_EVENT_CHUNKS_FOLLOW, 0.0);
    mc_put_packet(out, MC_OUT_HEALTH, "fvf", 20.0, 20, 5.0);
    who->state = PLAY;
    who->changed = true;
    who->silent_ticks = 0;
    cli_warn("%s joined", who->name);
    const wick_sight no_sight = sight_of(who, 0, 0);
    return LAYERS_CALL(self, create_viewer, &no_sight, (uintptr_t)who, &who->viewer) &&
           LAYERS_CALL(self, create_viewer, &no_sight, (uintptr_t)who, &who->loader);
}

static bool carry_light(client *who, uint32_t level) {
    server *self = who->server;
    const wick_light_api *light = &self->live.wick.light;
    const int32_t x = mc_cell_of(who->at.x), y = mc_cell_of(who->at.y) + 1,
                  z = mc_cell_of(who->at.z);
    const wick_handle torch = who->torch;
    if (level == 0) {
        who->torch = 0;
        return !torch || SERVER_CALL(self, light->remove_light, torch);
    }
    return torch ? SERVER_CALL(self, light->move_light, torch, x, y, z)
                 : SERVER_CALL(self, light->add_light, self->live.handle, x, y, z, level,
                               &who->torch);
}

// Spectators see both layers of entities, and players only their own.
static bool place_in_layers(client *who) {
    server *self = who->server;
    const wick_handle layers[] = {self->player_layer, self->spectator_layer};
    const wick_entity body = {who->id, layers[who->spectating], who->at.x, who->at.z};
    const wick_sight loaded = sight_of(who, self->loader_layer, LOADED_BEYOND_VIEW);
    wick_sight seen = sight_of(who, self->chunk_layer, 0);
    seen.entity_layers = layers;
    seen.entity_layer_count = 1 + who->spectating;
    seen.own_entity = body.id;
    return LAYERS_CALL(self, place_entities, &body, 1, sizeof body) &&
           LAYERS_CALL(self, set_sight, who->viewer, &seen) &&
           LAYERS_CALL(self, set_sight, who->loader, &loaded);
}

bool player_update(client *who) {
    if (!who->moved && !who->changed)
        return true;
    mc_buffer *message = &who->server->message;
    if (mc_cell_of(who->at.x) >> 4 != mc_cell_of(who->ticked_at.x) >> 4 ||
        mc_cell_of(who->at.z) >> 4 != mc_cell_of(who->ticked_at.z) >> 4)
        put_center_chunk(who);
    if (who->moved) {
        mc_put_packet(message, MC_OUT_ENTITY_POSITION, "vddddddffb", who->id, who->at.x, who->at.y,
                      who->at.z, 0.0, 0.0, 0.0, who->yaw, who->pitch, who->on_ground);
        mc_put_packet(message, MC_OUT_HEAD_ROTATION, "vb", who->id, angle_byte(who->yaw));
    }
    if (who->changed) {
        put_appearance(message, who);
        put_player_info(&who->output, who);
    }
    who->ticked_at = who->at;
    who->moved = who->changed = false;
    return place_in_layers(who) &&
           carry_light(who, who->spectating ? 0 : hotbar[who->held_slot].carried_light) &&
           server_broadcast(who->server, (wick_message){.to = WICK_TO_ENTITY, .entity = who->id});
}

// The loader lasts one more tick, so that its events release the player's chunks.
bool player_leave(client *who) {
    server *self = who->server;
    cli_warn("%s left", who->name);
    while (who->edit_count > 0)
        if (!SERVER_CALL(self, self->live.edits.release_edit, who->edits[--who->edit_count]))
            return false;
    who->editing = false;
    const wick_sight no_sight = sight_of(who, 0, 0);
    return carry_light(who, 0) &&
           LAYERS_CALL(self, place_entities, &(wick_entity){.id = who->id}, 1,
                       sizeof(wick_entity)) &&
           LAYERS_CALL(self, destroy_viewer, who->viewer) &&
           LAYERS_CALL(self, set_sight, who->loader, &no_sight);
}
