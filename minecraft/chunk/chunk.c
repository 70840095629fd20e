#include "minecraft/chunk/chunk.h"

#include "minecraft/base/bytes.h"
#include "minecraft/blocks/block_table.h"
#include "minecraft/chunk/indices.h"

static const uint32_t only_air[] = {MC_AIR};

const mc_section mc_empty_section = {
    .palette = only_air, .palette_count = 1, .levels = {MC_LIGHT_ABSENT, MC_LIGHT_ABSENT}};

void mc_section_view(const mc_section *section, wick_view *view) {
    view->state = section->palette[0];
    if (!section->words)
        return;
    view->bits = section->bits;
    view->data = section->words;
    view->data_bytes = (uint32_t)(mc_indices_word_count(section->bits) * sizeof *section->words);
    view->palette = section->palette;
    view->palette_count = section->palette_count;
}

uint32_t mc_section_state(const mc_section *section, uint32_t cell) {
    if (!section->words)
        return section->palette[0];
    uint32_t per_word = 64U / section->bits;
    uint64_t word = mc_le64(section->words[cell / per_word]);
    return section->palette[word >> cell % per_word * section->bits & ((1U << section->bits) - 1)];
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context;
    mc_section_view(mc_chunk_section(chunk, section_y), view);
    return WICK_OK;
}

wick_supplier mc_chunk_supplier(void *context,
                                wick_status (*acquire)(void *context, int32_t x, int32_t z,
                                                       uint32_t access, void **chunk)) {
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .flags = WICK_SUPPLIER_LASTING_VIEWS,
                           .context = context,
                           .acquire = acquire,
                           .view_blocks = view_blocks};
}
