#include "commands/serve/play.h"

#include <math.h>

#include "commands/serve/chunks.h"
#include "commands/serve/commands.h"
#include "commands/serve/players.h"

// In blocks: the furthest that a player moves in a tick, and reaches.
enum { LONGEST_STEP = 100, REACH = 16 };

static bool is_near(position a, position b, double distance) {
    return fabs(a.x - b.x) <= distance && fabs(a.y - b.y) <= distance &&
           fabs(a.z - b.z) <= distance;
}

static void move(client *who, bool steps, bool turns, mc_reader *in) {
    position to = who->at;
    if (steps) {
        to.x = mc_read_double(in);
        to.y = mc_read_double(in);
        to.z = mc_read_double(in);
    }
    const double yaw = turns ? mc_read_float(in) : who->yaw,
                 pitch = turns ? mc_read_float(in) : who->pitch;
    const bool on_ground = mc_read_number(in, 1) & 1;
    if (in->fault || who->teleport)
        return;
    if (!is_near(to, who->ticked_at, LONGEST_STEP) || !is_near(to, (position){0}, WORLD_BORDER)) {
        player_teleport(who, who->at);
        return;
    }
    who->at = to;
    who->yaw = fmod(yaw, 360);
    who->pitch = fmod(pitch, 360);
    who->on_ground = on_ground;
    who->moved = true;
}

static wick_block_pos get_block_position(mc_reader *in) {
    const uint64_t packed = mc_read_number(in, 8);
    return (wick_block_pos){(int32_t)((int64_t)packed >> 38),
                            (int32_t)((int64_t)(packed << 52) >> 52),
                            (int32_t)((int64_t)(packed << 26) >> 38)};
}

// A client shows its own change until it is acknowledged, and then what the server has sent. So
// the acknowledgement waits for the end of the tick.
static bool change_block(client *who, wick_block_pos at, uint32_t state, uint32_t sequence) {
    if (sequence > who->block_sequence)
        who->block_sequence = sequence;
    return who->spectating || !is_near((position){at.x, at.y, at.z}, who->at, REACH) ||
           (state != MC_AIR && !chunks_is_free(who->server, at)) ||
           chunks_set_block(who->server, at, state);
}

static bool dig(client *who, mc_reader *in) {
    const uint32_t action = mc_read_varint(in);
    const wick_block_pos at = get_block_position(in);
    mc_read_number(in, 1); // the face
    const uint32_t sequence = mc_read_varint(in);
    return in->fault || action != MC_ACTION_START_DIGGING ||
           change_block(who, at, MC_AIR, sequence);
}

static bool place(client *who, mc_reader *in) {
    enum { DOWN, UP, NORTH, SOUTH, WEST, EAST };
    const uint32_t hand = mc_read_varint(in);
    wick_block_pos at = get_block_position(in);
    const uint32_t face = mc_read_varint(in);
    for (int axis = 0; axis < 3; axis++)
        mc_read_float(in); // where on the face
    mc_read_number(in, 2); // two flags
    const uint32_t sequence = mc_read_varint(in);
    if (face > EAST)
        mc_reader_fail(in, "no such face");
    if (in->fault || hand != 0)
        return true;
    at.x += (face == EAST) - (face == WEST);
    at.y += (face == UP) - (face == DOWN);
    at.z += (face == SOUTH) - (face == NORTH);
    uint32_t state;
    return mc_blocks_parse(who->server->blocks, hotbar[who->held_slot].block, &state,
                           &who->server->why) &&
           change_block(who, at, state, sequence);
}

static void set_held_item(client *who, mc_reader *in) {
    const uint64_t slot = mc_read_number(in, 2);
    if (slot >= MC_HOTBAR_SLOTS)
        mc_reader_fail(in, "no such slot");
    who->held_slot = in->fault ? 0 : (unsigned)slot;
    who->changed = true;
}

static void run_command(client *who, mc_reader *in) {
    char line[1024];
    mc_read_string(in, line, sizeof line);
    if (!in->fault)
        command_run(who, line);
}

bool play_packet(client *who, uint32_t id, mc_reader *in) {
    if (id == MC_IN_ACTION)
        return dig(who, in);
    if (id == MC_IN_USE_ON_BLOCK)
        return place(who, in);
    if (id == MC_IN_MOVE || id == MC_IN_MOVE_AND_ROTATE || id == MC_IN_ROTATE)
        move(who, id != MC_IN_ROTATE, id != MC_IN_MOVE, in);
    if (id == MC_IN_SET_HELD_ITEM)
        set_held_item(who, in);
    if (id == MC_IN_COMMAND || id == MC_IN_SIGNED_COMMAND)
        run_command(who, in);
    if (id == MC_IN_CONFIRM_TELEPORT && (uint32_t)mc_read_varint(in) == (uint32_t)who->teleport)
        who->teleport = 0;
    if (id == MC_IN_KEEP_ALIVE && who->keep_alive_id &&
        mc_read_number(in, 8) == who->keep_alive_id) {
        who->keep_alive_id = 0;
        who->silent_ticks = 0;
    }
    return true;
}
