// A stored chunk's data: its template, which is its NBT with a placeholder for each part that the
// store holds, and then a hash and a timestamp. docs/pack-format.md has the format.

#ifndef MC_TEMPLATE_TEMPLATE_H
#define MC_TEMPLATE_TEMPLATE_H

#include "minecraft/template/segments.h"

// The first bytes of a chunk's data.
#define MC_TEMPLATE_MAGIC "ANV1"

// The numbers are part of the format.
typedef enum mc_placeholder_kind {
    MC_PLACEHOLDER_END,
    MC_PLACEHOLDER_PALETTE,
    MC_PLACEHOLDER_INDICES,
    MC_PLACEHOLDER_STRADDLING_INDICES,
    MC_PLACEHOLDER_BIOME_PALETTE,
    MC_PLACEHOLDER_BIOME_INDICES,
    MC_PLACEHOLDER_LIGHT,
    MC_PLACEHOLDER_HEIGHTMAP,
    MC_PLACEHOLDER_PAYLOAD,
    MC_PLACEHOLDER_SECTION_Y,
    MC_PLACEHOLDER_NONE, // only ends a segment
} mc_placeholder_kind;

typedef struct mc_placeholder {
    mc_placeholder_kind kind;
    int32_t x, section_y, z;
    uint32_t count;
    const uint32_t *arguments;
} mc_placeholder;

typedef enum mc_template_form {
    MC_NO_TEMPLATE,       // the data is empty, or another program's
    MC_SKELETON_TEMPLATE, // one segment with no placeholder, which needs nothing of the store's
                          // data
    MC_FULL_TEMPLATE,
} mc_template_form;

// Leaves `reader` at the template, if there is one.
mc_template_form mc_template_open(mc_span data, mc_reader *reader);

// Adds the bytes that a placeholder stands for. Its x and z are 0.
typedef bool mc_placeholder_expander(void *context, const mc_placeholder *what, mc_buffer *out,
                                     mc_error *why);

// Replaces what `out` holds by the NBT, and leaves `reader` after the template. With no `expand`
// each placeholder is empty, which gives the chunk's skeleton.
bool mc_template_expand(const mc_segment_table *shared, mc_reader *reader,
                        mc_placeholder_expander *expand, void *context, mc_buffer *out,
                        mc_error *why);

// Adds a chunk's whole data, in the form MC_SKELETON_TEMPLATE.
void mc_put_skeleton_template(mc_buffer *data, mc_span skeleton);

#endif
