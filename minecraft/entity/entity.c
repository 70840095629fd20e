#include "minecraft/entity/entity.h"

#include "minecraft/base/bytes.h"

#define VERSION_UUID_ARRAYS 2514 // 1.16
#define VERSION_BLOCK_POS 4314   // 1.21.5

// A painting, an item frame or a leash knot names its block: in the last form from 1.21.5.
#define PLACE_TAGS "Pos TileX TileY TileZ block_pos"
#define IDENTITY_TAGS                                                                              \
    "UUID UUIDMost UUIDLeast WorldUUIDMost WorldUUIDLeast Dimension SleepingX SleepingY "          \
    "SleepingZ sleeping_pos AABB"

static bool has_id(mc_nbt_value compound, const char *ids) {
    const mc_span id = mc_nbt_contents(mc_nbt_find(compound, "id"), MC_NBT_STRING);
    return mc_name_is_among(mc_span_without(id, "minecraft:"), ids);
}

bool mc_read_position(mc_nbt_value list, double at[3]) {
    bool valid = mc_nbt_reals(list, at, 3);
    for (int axis = 0; axis < 3 && valid; axis++)
        valid = mc_is_in_a_world(at[axis]);
    return valid;
}

// A painting's point is its middle. Where its size is even, that is on the edge of its cell: the
// top, and the right as one looks at it.
void mc_entity_cell(mc_nbt_value entity, const double at[3], int32_t cell[3]) {
    static const double inward[4][3] = {{-1, -1, 0}, {0, -1, -1}, {1, -1, 0}, {0, -1, 1}};
    int64_t facing = 0;
    const bool is_painting = has_id(entity, "painting");
    if (is_painting && !mc_nbt_integer(mc_nbt_find(entity, "facing"), &facing))
        mc_nbt_integer(mc_nbt_find(entity, "Facing"), &facing);
    for (int axis = 0; axis < 3; axis++)
        cell[axis] =
            mc_cell_of(at[axis] + (is_painting ? inward[(uint64_t)facing % 4][axis] / 4 : 0));
}

// The block is named in the form of `data_version`, or if that is 0 as it was.
static void put_place(mc_buffer *out, mc_nbt_value entity, const double at[3],
                      int32_t data_version) {
    static const char *const tile_tags[3] = {"TileX", "TileY", "TileZ"};
    int32_t cell[3];
    mc_entity_cell(entity, at, cell);
    mc_put_reals(out, MC_NBT_DOUBLE, "Pos", at, 3);
    const bool has_array = mc_nbt_find(entity, "block_pos").type != MC_NBT_END;
    if (!has_array && mc_nbt_find(entity, "TileX").type == MC_NBT_END)
        return;
    if (data_version ? data_version >= VERSION_BLOCK_POS : has_array)
        mc_put_triple(out, MC_NBT_INT_ARRAY, "block_pos", cell);
    else
        for (int axis = 0; axis < 3; axis++)
            mc_put_integer(out, MC_NBT_INT, tile_tags[axis], cell[axis]);
}

void mc_put_entity(mc_buffer *out, mc_nbt_value entity, const double at[3]) {
    mc_put_members(out, entity, PLACE_TAGS);
    put_place(out, entity, at, 0);
}

int mc_uuid_compare(const void *a, const void *b) {
    return memcmp(a, b, sizeof(mc_uuid));
}

bool mc_entity_uuid(mc_nbt_value entity, mc_uuid *uuid) {
    const mc_span array = mc_nbt_contents(mc_nbt_find(entity, "UUID"), MC_NBT_INT_ARRAY);
    int64_t high, low;
    if (array.size == sizeof *uuid)
        *uuid = (mc_uuid){mc_load_be64(array.bytes), mc_load_be64(array.bytes + sizeof high)};
    else if (mc_nbt_integer(mc_nbt_find(entity, "UUIDMost"), &high) &&
             mc_nbt_integer(mc_nbt_find(entity, "UUIDLeast"), &low))
        *uuid = (mc_uuid){(uint64_t)high, (uint64_t)low};
    else
        return false;
    return true;
}

static void put_uuid(mc_buffer *out, mc_uuid uuid, int32_t data_version) {
    if (data_version < VERSION_UUID_ARRAYS) {
        mc_put_integer(out, MC_NBT_LONG, "UUIDMost", (int64_t)uuid.high);
        mc_put_integer(out, MC_NBT_LONG, "UUIDLeast", (int64_t)uuid.low);
        return;
    }
    mc_put_array(out, MC_NBT_INT_ARRAY, "UUID", sizeof uuid / sizeof(int32_t));
    mc_put_number(out, uuid.high, sizeof uuid.high);
    mc_put_number(out, uuid.low, sizeof uuid.low);
}

// Writes the head of the list, if there is one. The caller writes each passenger.
static mc_nbt_list begin_passengers(mc_buffer *out, mc_nbt_value entity) {
    const mc_nbt_list passengers = mc_nbt_items(mc_nbt_find(entity, "Passengers"));
    if (passengers.type != MC_NBT_COMPOUND || passengers.left == 0)
        return (mc_nbt_list){0};
    mc_put_list(out, "Passengers", MC_NBT_COMPOUND, passengers.left);
    return passengers;
}

// The game seats each passenger at its first tick.
void mc_put_new_entity(mc_buffer *out, mc_nbt_value entity, const double at[3], const mc_uuid *uuid,
                       int32_t data_version) {
    mc_put_members(out, entity, PLACE_TAGS " " IDENTITY_TAGS " Passengers");
    put_place(out, entity, at, data_version);
    if (uuid)
        put_uuid(out, *uuid, data_version);
    mc_nbt_value passenger;
    for (mc_nbt_list all = begin_passengers(out, entity); mc_nbt_next_item(&all, &passenger);)
        mc_put_new_entity(out, passenger, at, NULL, data_version);
    mc_put_end(out);
}

// The yaw is in degrees, clockwise from due south.
static bool put_rotation(mc_buffer *out, mc_nbt_value value, mc_turn turn) {
    double angles[2];
    if (!mc_nbt_reals(value, angles, 2))
        return false;
    if (turn.mirror != WICK_MIRROR_NONE)
        angles[0] = (turn.mirror == WICK_MIRROR_Z ? 180 : 0) - angles[0];
    angles[0] += 90.0 * turn.turns;
    angles[0] -= angles[0] >= 360 ? 360 : 0;
    mc_put_reals(out, MC_NBT_FLOAT, "Rotation", angles, 2);
    return true;
}

static bool put_motion(mc_buffer *out, mc_nbt_value value, mc_turn turn) {
    double speed[3];
    if (!mc_nbt_reals(value, speed, 3))
        return false;
    if (turn.mirror != WICK_MIRROR_NONE)
        speed[turn.mirror == WICK_MIRROR_X ? 0 : 2] *= -1;
    for (uint32_t i = 0; i < turn.turns; i++) {
        const double x = speed[0];
        speed[0] = -speed[2];
        speed[2] = x;
    }
    mc_put_reals(out, MC_NBT_DOUBLE, "Motion", speed, 3);
    return true;
}

// The game numbers the faces of a block in this order.
enum { DOWN, UP, NORTH, SOUTH, WEST, EAST };

static uint8_t turn_face(mc_turn turn, uint8_t face) {
    static const uint8_t clockwise[4] = {SOUTH, WEST, NORTH, EAST};
    for (uint32_t angle = 0; angle < 4; angle++)
        if (clockwise[angle] == face)
            return clockwise[mc_turn_angle(turn, angle, 4)];
    return face;
}

// On a floor or a ceiling, a frame turns by its item alone: in eighths, or a map in quarters.
static uint8_t turn_framed_item(mc_turn turn, mc_nbt_value frame, uint8_t steps) {
    int64_t face;
    if (!mc_nbt_integer(mc_nbt_find(frame, "Facing"), &face) || (face != UP && face != DOWN))
        return steps;
    const uint32_t full = has_id(mc_nbt_find(frame, "Item"), "filled_map") ? 4 : 8;
    turn.turns = face == UP ? turn.turns : 4 - turn.turns;
    return (uint8_t)mc_turn_angle(turn, steps % full, full);
}

static uint8_t turn_byte(mc_turn turn, mc_nbt_value entity, mc_span name, uint8_t byte) {
    if (mc_name_is_among(name, "Facing facing") && has_id(entity, "painting"))
        return (uint8_t)mc_turn_angle(turn, byte % 4, 4);
    if (mc_name_is_among(name, "Facing AttachFace"))
        return turn_face(turn, byte);
    return mc_span_is(name, "ItemRotation") ? turn_framed_item(turn, entity, byte) : byte;
}

void mc_put_turned_entity(mc_buffer *out, mc_nbt_value entity, mc_turn turn) {
    // Looking up other tags for every repeat of one would take quadratic time.
    int bytes_to_turn = 3;
    mc_member member;
    for (mc_reader members = mc_members_of(entity); mc_next_member(&members, &member);) {
        if (mc_span_is(member.name, "Passengers") ||
            (mc_span_is(member.name, "Rotation") && put_rotation(out, member.value, turn)) ||
            (mc_span_is(member.name, "Motion") && put_motion(out, member.value, turn)))
            continue;
        if (mc_put_span(out, member.whole) && member.value.type == MC_NBT_BYTE &&
            mc_name_is_among(member.name, "Facing facing AttachFace ItemRotation") &&
            bytes_to_turn-- > 0)
            out->bytes[out->size - 1] =
                turn_byte(turn, entity, member.name, *member.value.payload.bytes);
    }
    mc_nbt_value passenger;
    for (mc_nbt_list all = begin_passengers(out, entity); mc_nbt_next_item(&all, &passenger);)
        mc_put_turned_entity(out, passenger, turn);
    mc_put_end(out);
}
