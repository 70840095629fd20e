// Turns the game's states and entities, alone or in an edit buffer, and places an entity.

#include "minecraft/calls.h"
#include "minecraft/entity/entity.h"
#include "minecraft/names.h"

// As game_find, but a host's own callback of wick_transform may hand its work on.
static wick_status begin_turn(wick_engine *engine, mc_turn turn, game **self, wick_error *error) {
    TRY(game_find_allowing(engine, CALLBACK_TRANSFORM, self, error));
    if (turn.mirror > WICK_MIRROR_Z)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the mirror %u",
                    turn.mirror);
    return turn.turns < 4 ? WICK_OK
                          : fail(error, WICK_INVALID, "%u turns are not 0 to 3", turn.turns);
}

wick_status minecraft_turn_state(wick_engine *engine, uint32_t mirror, uint32_t turns,
                                 uint32_t *state, wick_error *error) {
    game *self;
    TRY(begin_turn(engine, (mc_turn){mirror, turns}, &self, error));
    if (!state)
        return fail(error, WICK_INVALID, "turn_state needs a state");
    mc_state_name name, turned;
    mc_state words;
    mc_error why;
    TRY(host_name_of(self, WICK_NAME_STATE, *state, MC_NEWEST_VERSION, &name, error));
    if (!mc_state_parse(&words, mc_state_name_text(&name), &why) ||
        !mc_turn_state((mc_turn){mirror, turns}, &words, &turned, &why))
        return game_failure(&why, WICK_INVALID, error);
    if (mc_text_equal(mc_state_name_text(&name), mc_state_name_text(&turned)))
        return WICK_OK;
    uint32_t id;
    const wick_status status =
        host_id_of(self, WICK_NAME_STATE, mc_state_name_text(&turned), &id, error);
    if (status == WICK_OK)
        *state = id;
    // A mod's block need not have every direction.
    return status == WICK_ABSENT && mc_text_has(words.name, ':') ? WICK_OK : status;
}

static wick_status check_entity(const void *bytes, uint32_t length, wick_write_fn write,
                                mc_nbt_value *entity, wick_error *error) {
    if (!bytes || !write)
        return fail(error, WICK_INVALID, "the entity's bytes or the write callback is NULL");
    *entity = (mc_nbt_value){MC_NBT_COMPOUND, {bytes, length}};
    return mc_is_compound(entity->payload)
               ? WICK_OK
               : fail(error, WICK_INVALID, "the entity is not a compound of NBT");
}

wick_status minecraft_turn_entity(wick_engine *engine, uint32_t mirror, uint32_t turns,
                                  const void *bytes, uint32_t length, wick_write_fn write,
                                  void *context, wick_error *error) {
    game *self;
    mc_nbt_value entity;
    TRY(begin_turn(engine, (mc_turn){mirror, turns}, &self, error));
    TRY(check_entity(bytes, length, write, &entity, error));
    mc_buffer out = {.allocator = &self->allocator};
    mc_put_turned_entity(&out, entity, (mc_turn){mirror, turns});
    const wick_status status = game_write(self, write, context, &out, error);
    mc_buffer_free(&out);
    return status;
}

wick_status minecraft_place_entity(wick_engine *engine, double x, double y, double z,
                                   const void *bytes, uint32_t length, wick_write_fn write,
                                   void *context, wick_error *error) {
    game *self;
    mc_nbt_value entity;
    TRY(game_find(engine, &self, error));
    TRY(check_entity(bytes, length, write, &entity, error));
    if (!mc_is_in_a_world(x) || !mc_is_in_a_world(y) || !mc_is_in_a_world(z))
        return fail(error, WICK_INVALID, "the entity lies outside any world");
    mc_buffer out = {.allocator = &self->allocator};
    mc_put_new_entity(&out, entity, (double[]){x, y, z}, NULL, self->data_version);
    const wick_status status = game_write(self, write, context, &out, error);
    mc_buffer_free(&out);
    return status;
}

// A callback has no error to fill, so the cause of a failure waits here.
typedef struct turn_job {
    wick_engine *engine;
    wick_status status;
    wick_error cause;
} turn_job;

static wick_status map_state(void *context, uint32_t mirror, uint32_t turns, uint32_t *state) {
    turn_job *job = context;
    return job->status = minecraft_turn_state(job->engine, mirror, turns, state, &job->cause);
}

static wick_status map_entity(void *context, uint32_t mirror, uint32_t turns, double *position,
                              const void *bytes, uint32_t length, wick_write_fn write, void *sink) {
    (void)position;
    turn_job *job = context;
    return job->status = minecraft_turn_entity(job->engine, mirror, turns, bytes, length, write,
                                               sink, &job->cause);
}

wick_status minecraft_turn_buffer(wick_engine *engine, wick_handle source, uint32_t mirror,
                                  uint32_t turns, wick_handle *buffer, wick_error *error) {
    game *self;
    TRY(game_find(engine, &self, error));
    const wick_edit_api *edits = engine->features[FEATURE_EDIT]->table;
    turn_job job = {.engine = engine};
    const wick_transform how = {.size = sizeof how,
                                .mirror = mirror,
                                .turns = turns,
                                .context = &job,
                                .map_state = map_state,
                                .map_entity = map_entity};
    const wick_status status = edits->transform(engine, source, &how, buffer, error);
    return status == WICK_HOST_FAILED && job.status != WICK_OK
               ? fail(error, job.status, "%s", job.cause.message)
               : status;
}
