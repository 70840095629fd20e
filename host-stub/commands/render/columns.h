// Decides what each column of a chunk looks like.

#ifndef HOST_COMMANDS_RENDER_COLUMNS_H
#define HOST_COMMANDS_RENDER_COLUMNS_H

#include "blocks/table.h"
#include "commands/render/canvas.h"
#include "commands/render/view.h"
#include "minecraft/chunk/saved_light.h"

#define LOOKS_REMEMBERED 1024

typedef struct block_look {
    uint32_t state;
    bool is_known; // this entry is in use
    bool is_air;
    bool dims;      // as water and leaves do
    bool is_solid;  // opaque, and gives no light
    bool is_ground; // opaque, or closed from above
    rgb colour;
} block_look;

// For one thread at a time. Set the first two fields, and zero the rest.
typedef struct column_painter {
    const map_view *view;
    const mc_blocks *blocks;
    block_look looks[LOOKS_REMEMBERED]; // by state, modulo their number
} column_painter;

// Fills the middle chunk's dots, by z and then x, and returns how many wrong cells they show.
// `computed` is NULL if the view needs none, or if the chunk is not to be compared.
uint32_t columns_paint(column_painter *painter, const mc_neighbourhood *around, bool has_sky,
                       const wick_chunk_light *computed, dot columns[256]);

void columns_paint_damaged(dot columns[256]);

#endif
