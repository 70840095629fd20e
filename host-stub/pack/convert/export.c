#include "pack/convert/export.h"

#include "minecraft/base/bytes.h"
#include "minecraft/chunk/skeleton.h"
#include "pack/convert/placeholder.h"
#include "pack/convert/source.h"

static bool expand_from_store(void *context, const mc_placeholder *what, mc_buffer *out,
                              mc_error *why) {
    const stored_place *at = context;
    mc_placeholder placed = *what;
    placed.x = at->x;
    placed.z = at->z;
    return placeholder_expand(at->converter, &placed, out, why);
}

// `data` gets what follows the magic if the chunk has a template that can be read, which is then
// taken for EXPORT_CHANGED.
static bool read_template(chunk_converter *converter, const wick_stored_chunk *at, mc_reader *data,
                          export_kind *kind, mc_error *why) {
    if (!converter_read_chunk_data(converter, at->x, at->z, why))
        return false;
    const mc_template_form form = mc_template_open(mc_span_of(&converter->data), data);
    *kind = form == MC_NO_TEMPLATE                                           ? EXPORT_NEW
            : form == MC_SKELETON_TEMPLATE || converter->dictionary.was_read ? EXPORT_CHANGED
                                                                             : EXPORT_ORPHANED;
    return true;
}

static bool try_original(chunk_converter *converter, const wick_stored_chunk *at, mc_reader data,
                         mc_buffer *out, exported *result, mc_error *why) {
    uint64_t fingerprint;
    if (!mc_template_expand(&converter->dictionary.segments, &data, expand_from_store,
                            &(stored_place){converter, at->x, at->z}, out, why) ||
        !chunk_fingerprint(converter, at->x, at->z, mc_span_of(out), &fingerprint, why))
        return false;
    const uint8_t *tail = mc_read_bytes(&data, sizeof fingerprint + sizeof result->timestamp).bytes;
    if (!tail)
        return mc_fail(why, "its data is damaged");
    result->kind = fingerprint == mc_load_be64(tail) ? EXPORT_EXACT : EXPORT_CHANGED;
    result->timestamp = mc_load_be32(tail + sizeof fingerprint);
    result->sidecars = (mc_span){data.at, (size_t)(data.end - data.at)};
    return true;
}

static bool blame(const wick_stored_chunk *at, mc_error *why) {
    return mc_error_prefix(why, "chunk %d, %d", at->x, at->z);
}

bool export_original(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                     exported *result, mc_error *why) {
    mc_dictionary *known = &converter->dictionary;
    mc_reader data;
    *result = (exported){0};
    bool done = read_template(converter, at, &data, &result->kind, why);
    for (int pass = 0; done && result->kind == EXPORT_CHANGED && pass <= known->has_legacy_entries;
         pass++) {
        known->prefers_legacy = pass == 1;
        done = try_original(converter, at, data, out, result, why);
    }
    known->prefers_legacy = false;
    return done || blame(at, why);
}

// The template with every placeholder empty. `root` is not there if the chunk has none.
static bool read_skeleton(chunk_converter *converter, const wick_stored_chunk *at,
                          mc_nbt_value *root, mc_error *why) {
    mc_reader data;
    export_kind kind;
    *root = (mc_nbt_value){0};
    return read_template(converter, at, &data, &kind, why) &&
           (kind != EXPORT_CHANGED || (mc_template_expand(&converter->dictionary.segments, &data,
                                                          NULL, NULL, &converter->skeleton, why) &&
                                       mc_nbt_parse(mc_span_of(&converter->skeleton), root, why)));
}

bool export_fresh(chunk_converter *converter, const wick_stored_chunk *at,
                  const mc_encode_options *options, mc_buffer *out, mc_error *why) {
    stored_place place = {converter, at->x, at->z};
    const mc_chunk_source source = source_of(&place);
    mc_nbt_value root;
    return (read_skeleton(converter, at, &root, why) &&
            mc_encode_chunk(&source, root, options, out, why)) ||
           blame(at, why);
}

bool export_chunk(chunk_converter *converter, const wick_stored_chunk *at, mc_buffer *out,
                  exported *result, mc_error *why) {
    const mc_encode_options options = {.data_version = ENCODE_DEFAULT_VERSION,
                                       .with_light = true,
                                       .is_lit = at->flags & WICK_STORED_TRUSTED};
    return export_original(converter, at, out, result, why) &&
           (result->kind == EXPORT_EXACT || export_fresh(converter, at, &options, out, why));
}

bool export_has_template(chunk_converter *converter, const wick_stored_chunk *at, bool *has,
                         mc_error *why) {
    mc_reader data;
    export_kind kind;
    if (!read_template(converter, at, &data, &kind, why))
        return blame(at, why);
    *has = kind == EXPORT_CHANGED;
    return true;
}

bool export_summary(chunk_converter *converter, const wick_stored_chunk *at, chunk_summary *summary,
                    mc_error *why) {
    mc_nbt_value root;
    if (!read_skeleton(converter, at, &root, why))
        return blame(at, why);
    *summary = (chunk_summary){.is_full = root.type == MC_NBT_END || mc_chunk_is_full(root)};
    for (uint32_t i = 0; i < converter->height.section_count; i++) {
        const int32_t y = converter->height.first_section + (int32_t)i;
        mc_paletted section;
        if (!converter_read_section(converter, at->x, y, at->z, false, &section, why))
            return blame(at, why);
        for (const uint32_t *state = section.values; state < section.values + section.count;
             state++) {
            if (*state < WICK_FIRST_STAND_IN && mc_blocks_is_air(converter->blocks, *state))
                continue;
            mc_section_set_add_around(&summary->near_blocks, y);
            summary->is_tall |= y < 0 || y > 15;
        }
    }
    return true;
}
