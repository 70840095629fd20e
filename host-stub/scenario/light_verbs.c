// The lines for dynamic lights, which a scenario knows by name.

#include <string.h>

#include "scenario/arguments.h"

// A player may carry a light out of the world.
#define MARGIN ((int32_t)WICK_MAX_HEIGHT)

static named_light *find_light(const scenario *s, const char *name) {
    size_t count;
    named_light *lights = scenario_lights(s, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(lights[i].name, name) == 0)
            return &lights[i];
    return NULL;
}

static named_light *take_light(const scenario *s, words *line, mc_error *why) {
    const char *name = take_word(line);
    named_light *light = find_light(s, name);
    if (!light)
        mc_fail(why, "there is no light called '%.40s'", name);
    return light;
}

static bool play_add(scenario *s, words *line, mc_error *why) {
    named_light light = {.name = take_word(line)};
    if (find_light(s, light.name))
        return mc_fail(why, "there is a light called '%.40s' already", light.name);
    return take_position(s, line, MARGIN, &light.at, why) && take_level(line, &light.level, why) &&
           LIGHT_CALL(s, why, add_light, light.at.x, light.at.y, light.at.z, light.level,
                      &light.handle) &&
           (mc_put_bytes(&s->lights, &light, sizeof light) ||
            mc_fail(why, "no memory for another light"));
}

static bool play_move(scenario *s, words *line, mc_error *why) {
    named_light *light = take_light(s, line, why);
    return light && take_position(s, line, MARGIN, &light->at, why) &&
           LIVE_CALL(&s->live, why, s->live.wick.light.move_light, light->handle, light->at.x,
                     light->at.y, light->at.z);
}

static bool play_dim(scenario *s, words *line, mc_error *why) {
    named_light *light = take_light(s, line, why);
    return light && take_level(line, &light->level, why) &&
           LIVE_CALL(&s->live, why, s->live.wick.light.set_light_level, light->handle,
                     light->level);
}

static bool play_remove(scenario *s, words *line, mc_error *why) {
    named_light *light = take_light(s, line, why);
    if (!light || !LIVE_CALL(&s->live, why, s->live.wick.light.remove_light, light->handle))
        return false;
    size_t count;
    const named_light *lights = scenario_lights(s, &count);
    *light = lights[count - 1];
    s->lights.size -= sizeof *light;
    return true;
}

const verb light_verbs[] = {
    {"light NAME add X Y Z LEVEL", play_add},
    {"light NAME move X Y Z", play_move},
    {"light NAME dim LEVEL", play_dim},
    {"light NAME remove", play_remove},
    {0},
};
