#include "minecraft/template/template.h"

#include <wick/minecraft.h>

// Gives a segment's NBT, and reads the kind of its placeholder.
static mc_span read_head(mc_reader *segment, mc_placeholder_kind *kind) {
    const mc_span nbt = mc_read_bytes(segment, mc_read_varint32(segment));
    *kind = (mc_placeholder_kind)mc_read_number(segment, 1);
    return nbt;
}

mc_template_form mc_template_open(mc_span data, mc_reader *reader) {
    *reader = mc_reader_over(data);
    if (!mc_span_is(mc_read_bytes(reader, strlen(MC_TEMPLATE_MAGIC)), MC_TEMPLATE_MAGIC))
        return MC_NO_TEMPLATE;
    mc_reader first = *reader;
    mc_placeholder_kind kind = MC_PLACEHOLDER_NONE;
    if (mc_read_varint32(&first) == 0)
        read_head(&first, &kind);
    return kind == MC_PLACEHOLDER_END && !first.fault ? MC_SKELETON_TEMPLATE : MC_FULL_TEMPLATE;
}

// Copies a segment's NBT, and reads its placeholder.
static bool read_segment(mc_reader *segment, mc_buffer *out, mc_placeholder *next,
                         uint32_t *arguments) {
    const mc_span nbt = read_head(segment, &next->kind);
    mc_put_span(out, nbt);
    if (next->kind == MC_PLACEHOLDER_END || next->kind == MC_PLACEHOLDER_NONE)
        return !segment->fault;
    next->section_y = ((uint8_t)(next->section_y + mc_read_number(segment, 1)) ^ 128) - 128;
    next->count = mc_read_varint32(segment);
    for (uint32_t i = 0; i < next->count && i < WICK_SECTION_CELLS; i++)
        arguments[i] = mc_read_varint32(segment);
    return !segment->fault && next->count <= WICK_SECTION_CELLS;
}

// An empty list or array keeps the NBT valid.
static void expand_empty(const mc_placeholder *what, mc_buffer *out) {
    const size_t count_bytes = 4;
    if (what->kind == MC_PLACEHOLDER_PALETTE || what->kind == MC_PLACEHOLDER_BIOME_PALETTE)
        mc_put_number(out, 0, 1 + count_bytes);
    else if (what->kind == MC_PLACEHOLDER_SECTION_Y)
        mc_put_number(out, (uint8_t)what->section_y, 1);
    else if (what->kind != MC_PLACEHOLDER_PAYLOAD && out->size >= count_bytes)
        memset(out->bytes + out->size - count_bytes, 0, count_bytes);
}

bool mc_template_expand(const mc_segment_table *shared, mc_reader *reader,
                        mc_placeholder_expander *expand, void *context, mc_buffer *out,
                        mc_error *why) {
    uint32_t arguments[WICK_SECTION_CELLS];
    mc_placeholder next = {.arguments = arguments};
    for (mc_buffer_clear(out);;) {
        const uint32_t number = mc_read_varint32(reader);
        mc_span bytes = {reader->at, 0}; // a number that the table lacks then reads as cut short
        mc_segments_at(shared, number, &bytes);
        mc_reader segment = mc_reader_over(bytes);
        if (!read_segment(number > 0 ? &segment : reader, out, &next, arguments) ||
            out->size > WICK_MAX_NBT_BYTES)
            return mc_fail(why, "its data is damaged");
        if (next.kind == MC_PLACEHOLDER_END)
            return !out->failed || mc_fail_memory(why, "out of memory");
        if (next.kind == MC_PLACEHOLDER_NONE)
            continue;
        if (!expand)
            expand_empty(&next, out);
        else if (!expand(context, &next, out, why))
            return false;
    }
}

void mc_put_skeleton_template(mc_buffer *data, mc_span skeleton) {
    mc_put_bytes(data, MC_TEMPLATE_MAGIC, strlen(MC_TEMPLATE_MAGIC));
    mc_put_varint(data, 0);
    mc_put_varint(data, skeleton.size);
    mc_put_span(data, skeleton);
    mc_put_number(data, MC_PLACEHOLDER_END, 1);
    mc_put_number(data, 0, sizeof(uint64_t)); // a hash that no chunk matches
    mc_put_number(data, 0, sizeof(uint32_t)); // no timestamp
}
