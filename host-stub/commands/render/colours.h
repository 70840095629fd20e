// The colours of blocks, of levels of light, and of faults.

#ifndef HOST_COMMANDS_RENDER_COLOURS_H
#define HOST_COMMANDS_RENDER_COLOURS_H

#include "commands/render/view.h"
#include "picture/picture.h"

#define COLOUR_PAGE rgb_of(0x14161B)
#define COLOUR_HATCH rgb_of(0x30343D)
#define COLOUR_TEXT rgb_of(0xE8EAEE)
#define COLOUR_FAINT_TEXT rgb_of(0x9AA1AE)
#define COLOUR_SOLID rgb_of(0x55585F)
#define COLOUR_UNLIT rgb_of(0x6B4A6E)
#define COLOUR_DAMAGED rgb_of(0xD0202A)
#define COLOUR_RIGHT rgb_of(0x3C4842)
#define COLOUR_NEAR_WRONG rgb_of(0x5E5648)
#define COLOUR_NOT_COMPARED rgb_of(0x272A31)

// A rough colour for the state of this name.
rgb colour_of_block(const char *name);

// `light` is VIEW_SKY or VIEW_BLOCK.
rgb colour_of_level(view_light light, uint32_t level);

// A surface under both kinds of light. `light` is VIEW_DAY or VIEW_NIGHT.
rgb colour_when_lit(rgb surface, view_light light, uint32_t sky, uint32_t block);

// `kind` is a kind of light.
rgb colour_of_fault(uint32_t kind, bool too_bright);

rgb colour_scaled(rgb colour, float factor);

#endif
