#include "commands/render/columns.h"

#include "commands/render/colours.h"

// Levels of light, and distances from the right level, are added to RANK_PLAIN.
enum { RANK_BACKGROUND = 1, RANK_PLAIN, RANK_DAMAGED = 255 };

typedef struct chunk_scene {
    column_painter *painter;
    const map_view *view;
    const mc_neighbourhood *around;
    const mc_chunk *chunk;
    bool has_sky;
    const wick_chunk_light *computed;
    int32_t bottom, top; // the lowest and the highest y that holds light
    mc_layers saved[2][MC_MAX_SECTIONS + 2];
} chunk_scene;

static block_look look_up(const mc_blocks *blocks, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    mc_blocks_describe(blocks, state, &info);
    bool covers = true;
    for (int row = 0; row < 16; row++)
        covers &= (info.faces[WICK_FACE_UP][row] | info.faces[WICK_FACE_DOWN][row]) == UINT16_MAX;
    return (block_look){.state = state,
                        .is_known = true,
                        .is_air = mc_blocks_is_air(blocks, state),
                        .dims = info.opacity > 0,
                        .is_solid = info.opacity == 15 && info.emission == 0,
                        .is_ground = info.opacity == 15 || covers,
                        .colour = colour_of_block(mc_blocks_name(blocks, state))};
}

static block_look look_at(const chunk_scene *scene, int x, int32_t y, int z) {
    uint32_t state =
        mc_section_state(mc_chunk_section(scene->chunk, y >> 4), wick_cell_index(x, y, z));
    block_look *look = &scene->painter->looks[state % LOOKS_REMEMBERED];
    if (!look->is_known || look->state != state)
        *look = look_up(scene->painter->blocks, state);
    return *look;
}

static mc_layers saved_layers(const chunk_scene *scene, uint32_t kind, int32_t y) {
    return scene->saved[kind][(y - scene->bottom) / 16];
}

static uint32_t level_at(const chunk_scene *scene, uint32_t kind, int x, int32_t y, int z) {
    if (kind == WICK_SKY_LIGHT && !scene->has_sky)
        return 0;
    if (y > scene->top || y < scene->bottom) {
        if (kind == WICK_BLOCK_LIGHT)
            return 0;
        y = y > scene->top ? scene->top : scene->bottom;
    }
    return scene->view->computed ? wick_light_at(scene->computed, kind, x, y, z)
                                 : mc_layers_at(saved_layers(scene, kind, y), x, y, z);
}

// What falls on a block's top, or what it gives itself.
static uint32_t level_on(const chunk_scene *scene, uint32_t kind, int x, int32_t y, int z) {
    uint32_t own = level_at(scene, kind, x, y, z), above = level_at(scene, kind, x, y + 1, z);
    return own > above ? own : above;
}

// What the eye meets on its way down a column.
typedef struct sight {
    bool found;
    int32_t relief_y; // of what gives the land its shape, which grass and flowers do not
    int32_t top_y;    // of the first block
    int32_t ground_y; // of the first that is ground, or else as `top_y`
    rgb colour;
} sight;

static int32_t highest_block(const chunk_scene *scene) {
    return (scene->chunk->filled.first_section + (int32_t)scene->chunk->filled.section_count) * 16 -
           1;
}

static sight look_down(const chunk_scene *scene, int x, int32_t y, int z) {
    sight seen = {.found = false};
    bool dims = false;
    y = y < highest_block(scene) ? y : highest_block(scene);
    for (; y >= scene->chunk->filled.first_section * 16; y--) {
        block_look look = look_at(scene, x, y, z);
        if (look.is_air)
            continue;
        if (!seen.found) {
            seen = (sight){true, y, y, y, look.colour};
            dims = look.dims;
        }
        if (!look.is_ground)
            continue;
        // The ground shows through shallow water, and well through flowers and glass.
        seen.ground_y = y;
        seen.relief_y = dims ? seen.top_y : y;
        seen.colour =
            rgb_mix(seen.colour, look.colour, dims ? 1.2F / (float)(2 + seen.top_y - y) : 0.5F);
        break;
    }
    return seen;
}

static sight look_from_above(const chunk_scene *scene, int x, int z) {
    sight seen = look_down(scene, x, highest_block(scene), z);
    if (!scene->view->under_roof || !seen.found)
        return seen;
    for (int32_t y = seen.ground_y; y >= scene->chunk->filled.first_section * 16; y--)
        if (look_at(scene, x, y, z).is_air)
            return look_down(scene, x, y, z);
    return seen;
}

static dot plain_dot(rgb colour) {
    return (dot){RANK_BACKGROUND, .colour = colour};
}

// The rarer end of the scale ranks higher: shade, and the light of blocks.
static dot level_dot(view_light light, uint32_t level) {
    return (dot){(uint8_t)(RANK_PLAIN + (light == VIEW_SKY ? 15 - level : level)),
                 .colour = colour_of_level(light, level)};
}

static dot lit_dot(const chunk_scene *scene, sight seen, uint32_t sky, uint32_t block) {
    view_light light = scene->view->light;
    return (dot){(uint8_t)(RANK_PLAIN + (light == VIEW_NIGHT ? block : 0)), true,
                 (int16_t)seen.relief_y, colour_when_lit(seen.colour, light, sky, block)};
}

static uint32_t kind_shown(view_light light) {
    return light == VIEW_SKY ? WICK_SKY_LIGHT : WICK_BLOCK_LIGHT;
}

static bool shows_levels(view_light light) {
    return light == VIEW_SKY || light == VIEW_BLOCK;
}

static dot paint_from_above(const chunk_scene *scene, int x, int z) {
    view_light light = scene->view->light;
    sight seen = look_from_above(scene, x, z);
    if (!seen.found)
        return (dot){0};
    if (!shows_levels(light))
        return lit_dot(scene, seen, level_on(scene, WICK_SKY_LIGHT, x, seen.top_y, z),
                       level_on(scene, WICK_BLOCK_LIGHT, x, seen.top_y, z));
    dot result = level_dot(light, level_on(scene, kind_shown(light), x, seen.ground_y, z));
    // Only the commonest level is shaded. That shows the land, and keeps the others exact.
    result.has_relief = result.rank == RANK_PLAIN;
    result.y = (int16_t)seen.ground_y;
    return result;
}

static dot paint_slice(const chunk_scene *scene, int x, int z) {
    view_light light = scene->view->light;
    int32_t y = scene->view->y;
    if (look_at(scene, x, y, z).is_solid)
        return plain_dot(COLOUR_SOLID);
    if (shows_levels(light))
        return level_dot(light, level_at(scene, kind_shown(light), x, y, z));
    sight seen = look_down(scene, x, y, z);
    return seen.found ? lit_dot(scene, seen, level_at(scene, WICK_SKY_LIGHT, x, y, z),
                                level_at(scene, WICK_BLOCK_LIGHT, x, y, z))
                      : (dot){0};
}

// Each column shows its cell that is furthest off.
static uint32_t mark_wrong_layer(const chunk_scene *scene, mc_layers saved, mc_layers computed,
                                 uint32_t kind, int32_t y, dot columns[256]) {
    uint32_t wrong = 0;
    for (int i = 0; i < 256; i++) {
        uint32_t has = mc_layers_at(saved, i % 16, y, i / 16);
        uint32_t needs = mc_layers_at(computed, i % 16, y, i / 16);
        uint32_t rank = RANK_PLAIN + (has > needs ? has - needs : needs - has);
        bool is_wrong = mc_level_is_wrong(scene->around, i % 16, i / 16, has, needs);
        wrong += is_wrong;
        if (is_wrong && rank > columns[i].rank)
            columns[i] =
                (dot){(uint8_t)rank, false, columns[i].y, colour_of_fault(kind, has > needs)};
    }
    return wrong;
}

static uint32_t mark_wrong_cells(const chunk_scene *scene, uint32_t kind, dot columns[256]) {
    uint32_t wrong = 0;
    for (int32_t floor = scene->bottom; floor < scene->top; floor += 16) {
        mc_layers saved = saved_layers(scene, kind, floor);
        mc_layers computed = mc_layers_computed(scene->computed, kind, floor >> 4);
        if (mc_layers_equal(saved, computed))
            continue;
        for (int32_t y = floor; y < floor + 16; y++)
            if (!scene->view->is_slice || y == scene->view->y)
                wrong += mark_wrong_layer(scene, saved, computed, kind, y, columns);
    }
    return wrong;
}

// The land in one colour, to find one's way by.
static dot paint_backdrop(const chunk_scene *scene, int x, int z, rgb colour) {
    if (scene->view->is_slice)
        return plain_dot(
            look_at(scene, x, scene->view->y, z).is_solid ? colour : colour_scaled(colour, 0.7F));
    sight seen = look_from_above(scene, x, z);
    return (dot){RANK_BACKGROUND, true, (int16_t)seen.relief_y, colour};
}

static uint32_t paint_wrong(const chunk_scene *scene, dot columns[256]) {
    memset(columns, 0, 256 * sizeof *columns);
    uint32_t wrong = 0;
    for (uint32_t kind = 0; scene->computed && kind < (scene->has_sky ? 2U : 1U); kind++)
        wrong += mark_wrong_cells(scene, kind, columns);
    rgb colour = !scene->computed ? COLOUR_NOT_COMPARED : wrong ? COLOUR_NEAR_WRONG : COLOUR_RIGHT;
    for (int i = 0; i < 256; i++) {
        dot backdrop = paint_backdrop(scene, i % 16, i / 16, colour);
        if (columns[i].rank == 0)
            columns[i] = backdrop;
        columns[i].y = backdrop.y;
    }
    return wrong;
}

uint32_t columns_paint(column_painter *painter, const mc_neighbourhood *around, bool has_sky,
                       const wick_chunk_light *computed, dot columns[256]) {
    const mc_chunk *chunk = around->chunks[1][1];
    const map_view *view = painter->view;
    chunk_scene scene = {painter,
                         view,
                         around,
                         chunk,
                         has_sky,
                         computed,
                         .bottom = (chunk->height.first_section - 1) * 16};
    scene.top = scene.bottom + ((int32_t)chunk->height.section_count + 2) * 16 - 1;
    for (uint32_t kind = 0; kind < 2; kind++)
        mc_saved_light(around, kind, chunk->height, computed, scene.saved[kind]);
    bool has_light = view->computed || mc_chunk_is_lit(chunk);
    if (has_light && view->light == VIEW_WRONG)
        return paint_wrong(&scene, columns);
    for (int i = 0; i < 256; i++)
        columns[i] = !has_light       ? paint_backdrop(&scene, i % 16, i / 16, COLOUR_UNLIT)
                     : view->is_slice ? paint_slice(&scene, i % 16, i / 16)
                                      : paint_from_above(&scene, i % 16, i / 16);
    return 0;
}

void columns_paint_damaged(dot columns[256]) {
    for (int i = 0; i < 256; i++)
        columns[i] = (dot){RANK_DAMAGED, .colour = COLOUR_DAMAGED};
}
