#include "commands/learn/shapes.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct shaped_family {
    const char *member;        // any vanilla block of the family
    const char *properties[3]; // those that mark a state as one of it
    const char *name_ending;   // for a family that no property marks
} shaped_family;

static const shaped_family families[] = {
    {"oak_stairs", .properties = {"facing", "half", "shape"}},
    {"piston_head", .properties = {"facing", "short", "type"}},
    {"oak_slab", .properties = {"type"}},
    {"snow", .properties = {"layers"}},
    {"piston", .properties = {"extended", "facing"}},
    {"end_portal_frame", .properties = {"eye", "facing"}},
    {"oak_shelf", .properties = {"facing", "side_chain"}},
    {"dirt_path", .name_ending = "path"},
    {"farmland", .name_ending = "farmland"},
};

// A box's height counts only beside a block that covers the rest of the side, and vanilla blocks
// do that from 4, 8 or 12 sixteenths up. So one height from each quarter stands for all.
static const char *const floors[SHAPE_CEILING - SHAPE_FIRST_FLOOR] = {
    "oak_slab[type=bottom]", "dirt_path", "daylight_detector", "lectern"};

static bool is_of_family(const mc_state *state, const shaped_family *family) {
    if (family->name_ending) {
        size_t length = strlen(family->name_ending);
        return state->name.length >= length &&
               mc_text_is(mc_text_from(state->name, state->name.length - length),
                          family->name_ending);
    }
    for (size_t i = 0; i < COUNT_OF(family->properties) && family->properties[i]; i++)
        if (!mc_state_find(state, mc_text_of(family->properties[i])))
            return false;
    return true;
}

static bool hangs_from_ceiling(const mc_state *state) {
    for (size_t i = 0; i < state->count; i++) {
        mc_text value = state->properties[i].value;
        if (mc_text_is(value, "top") || mc_text_is(value, "ceiling"))
            return true;
    }
    return false;
}

static trial_shape shape_of(const mc_blocks *vanilla, uint32_t state) {
    wick_block_info info;
    mc_blocks_describe(vanilla, state, &info);
    trial_shape shape = {.name = mc_blocks_name(vanilla, state), .opacity = info.opacity};
    memcpy(shape.faces.rows, info.faces, sizeof info.faces);
    return shape;
}

static bool find_shape(mc_blocks *vanilla, const char *text, trial_shape *shape, mc_error *why) {
    uint32_t state;
    if (!mc_blocks_parse(vanilla, text, &state, why))
        return false;
    *shape = shape_of(vanilla, state);
    return true;
}

// A value that the family does not take, such as a chest's type, makes the twin unknown.
static bool find_twin(mc_blocks *vanilla, const mc_state *state, trial_shape *shape,
                      mc_error *why) {
    for (size_t i = 0; i < COUNT_OF(families) && !shape->name; i++) {
        uint32_t twin;
        if (!is_of_family(state, &families[i]))
            continue;
        if (!mc_blocks_intern(vanilla, mc_text_of(families[i].member), state->properties,
                              state->count, MC_NEWEST_VERSION, &twin, why))
            return false;
        if (!mc_blocks_is_unknown(vanilla, twin))
            *shape = shape_of(vanilla, twin);
    }
    return true;
}

bool shapes_to_try(mc_blocks *vanilla, const mc_state *state, trial_shape shapes[SHAPES],
                   mc_error *why) {
    memset(shapes, 0, SHAPES * sizeof *shapes);
    shapes[SHAPE_NONE].name = "none";
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        if (!find_shape(vanilla, floors[i], &shapes[SHAPE_FIRST_FLOOR + i], why))
            return false;
    return find_twin(vanilla, state, &shapes[SHAPE_TWIN], why) &&
           (!hangs_from_ceiling(state) ||
            find_shape(vanilla, "oak_slab[type=top]", &shapes[SHAPE_CEILING], why));
}
