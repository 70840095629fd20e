// The game numbers a block's states in a row, counting through its properties like an odometer, and
// related blocks follow one another. So one number places a whole run.

#include "commands/serve/block_ids.h"

#include <stdio.h>
#include <string.h>

#include "blocks/name_pattern.h"

#define TREE "{oak,spruce,birch,jungle,acacia,cherry,dark_oak,pale_oak,mangrove}"
#define DYE                                                                                        \
    "{white,orange,magenta,light_blue,yellow,lime,pink,gray,light_gray,cyan,purple,blue,brown,"    \
    "green,red,black}"
#define FLAG "{true,false}"
#define WET "waterlogged=" FLAG
#define FACING "facing={north,south,west,east}"
#define UP_TO_15 "{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}"

// A pattern's commas are its own, so a semicolon parts the properties.
static const struct {
    uint16_t first;
    const char *states;
} runs[] = {
    {1, "stone {,polished_}granite {,polished_}diorite {,polished_}andesite "
        "grass_block[snowy=" FLAG "] {,coarse_}dirt podzol[snowy=" FLAG "] cobblestone "
        "{oak,spruce,birch,jungle,acacia,cherry,dark_oak}_planks"},
    {85, "bedrock {water,lava}[level=" UP_TO_15 "] sand"},
    {123, "red_sand gravel"},
    {129, "{,deepslate_}gold_ore {,deepslate_}iron_ore {,deepslate_}coal_ore nether_gold_ore " TREE
          "_log[axis={x,y,z}]"},
    {252, TREE "_leaves[distance={1,2,3,4,5,6,7};persistent=" FLAG ";" WET "]"},
    {562, "glass {,deepslate_}lapis_ore"},
    {578, "sandstone"},
    {2048, "short_grass fern dead_bush seagrass"},
    {2118, "dandelion torchflower poppy"},
    {2136, "bricks"},
    {2396, "mossy_cobblestone obsidian torch wall_torch[" FACING "]"},
    {4329, "{,deepslate_}diamond_ore"},
    {5941, "snow[layers={1,2,3,4,5,6,7,8}] ice snow_block cactus[age=" UP_TO_15 "] clay"},
    {5986, "oak_fence[east=" FLAG ";north=" FLAG ";south=" FLAG ";" WET ";west=" FLAG "]"},
    {6018, "netherrack"},
    {6032, "glowstone"},
    {6114, DYE "_stained_glass"},
    {8189, "end_stone"},
    {11603, "sea_lantern"},
    {13741, DYE "_concrete"},
    {19516, "lantern[hanging=" FLAG ";" WET "]"},
    {22094, "tuff"},
    {25917, "deepslate[axis={x,y,z}]"},
};

typedef struct numbering {
    block_ids *ids;
    uint16_t next;
    problem *why;
} numbering;

static bool number_state(void *context, block_text name) {
    numbering *run = context;
    char text[256];
    snprintf(text, sizeof text, "%.*s", (int)name.length, name.bytes);
    for (char *mark = text; (mark = strchr(mark, ';'));)
        *mark = ',';
    uint32_t state;
    if (!block_table_parse(run->ids->table, text, &state, run->why))
        return false;
    buffer *known = &run->ids->known;
    while (known->size <= state * sizeof run->next)
        if (!buffer_append(known, &(uint16_t){0}, sizeof run->next))
            return problem_set(run->why, "out of memory");
    ((uint16_t *)known->bytes)[state] = run->next++;
    return true;
}

static bool find_id(block_ids *ids, const char *name, uint32_t *id, problem *why) {
    uint32_t state;
    if (!block_table_parse(ids->table, name, &state, why))
        return false;
    *id = block_id(ids, state);
    return true;
}

bool block_ids_init(block_ids *ids, block_table *table, problem *why) {
    *ids = (block_ids){.table = table};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++)
        if (!name_pattern_expand(runs[i].states, number_state,
                                 &(numbering){ids, runs[i].first, why}))
            return false;
    return find_id(ids, "stone", &ids->stand_ins.solid, why) &&
           find_id(ids, "glowstone", &ids->stand_ins.glowing, why) &&
           find_id(ids, "torch", &ids->stand_ins.small_light, why) &&
           find_id(ids, "water", &ids->stand_ins.liquid, why);
}

uint32_t block_id(const block_ids *ids, uint32_t state) {
    const uint16_t *known = (const uint16_t *)ids->known.bytes;
    if (state < ids->known.size / sizeof *known && known[state])
        return known[state];
    static const wick_block_info plain = {0};
    wick_block_info info = {.size = sizeof info};
    block_table_describe(ids->table, state, &info);
    if (info.opacity == 15 || memcmp(info.faces, plain.faces, sizeof info.faces) != 0)
        return info.emission ? ids->stand_ins.glowing : ids->stand_ins.solid;
    if (info.emission)
        return ids->stand_ins.small_light;
    return info.opacity ? ids->stand_ins.liquid : 0;
}
