#include "commands/dark_world.h"

#include "anvil/reader.h"
#include "minecraft/base/bytes.h"
#include "support/check.h"
#include "support/file.h"

unsigned darken(lit_chunk *chunk) {
    chunk->sections[1].light[WICK_BLOCK_LIGHT] = chunk->sections[1].light[WICK_SKY_LIGHT] = NULL;
    chunk->recipe.unlit = true;
    return ANVIL_ZLIB;
}

static bool is_light(mc_span name) {
    return mc_span_is(name, "BlockLight") || mc_span_is(name, "SkyLight") ||
           mc_span_is(name, "isLightOn") || memmem(name.bytes, name.size, "starlight.", 10);
}

static size_t strip_compound(mc_buffer *out, mc_reader *reader);

static void strip_sections(mc_buffer *out, mc_reader *reader) {
    mc_nbt_type element;
    size_t head = out->size;
    uint32_t kept = 0;
    mc_put_number(out, 0, 5);
    for (size_t count = mc_nbt_enter_list(reader, &element); count > 0; count--) {
        size_t start = out->size;
        if (strip_compound(out, reader) > 1)
            kept++;
        else
            out->size = start;
    }
    out->bytes[head] = kept ? MC_NBT_COMPOUND : MC_NBT_END;
    mc_store_be32(out->bytes + head + 1, kept);
}

// Returns the count of tags that stay.
static size_t strip_compound(mc_buffer *out, mc_reader *reader) {
    size_t kept = 0;
    for (mc_nbt_tag tag; mc_nbt_next(reader, &tag);) {
        bool is_sections = mc_span_is(tag.name, "sections") || mc_span_is(tag.name, "Sections");
        bool is_level = mc_span_is(tag.name, "Level");
        if (!is_sections && !is_level)
            mc_nbt_skip(reader, tag.type);
        if (is_light(tag.name))
            continue;
        mc_put_bytes(out, tag.start, (size_t)(reader->at - tag.start));
        kept++;
        if (is_sections)
            strip_sections(out, reader);
        if (is_level)
            strip_compound(out, reader);
    }
    mc_put_end(out);
    return kept;
}

mc_buffer without_light(mc_span nbt) {
    mc_buffer out = {0};
    mc_reader reader = mc_reader_over(nbt);
    mc_nbt_enter_root(&reader);
    mc_put_bytes(&out, nbt.bytes, (size_t)(reader.at - nbt.bytes));
    strip_compound(&out, &reader);
    assert_null(reader.fault);
    mc_put_bytes(&out, reader.at, (size_t)(reader.end - reader.at));
    return out;
}

void assert_same_but_for_light(mc_span a, mc_span b) {
    mc_buffer left = without_light(a), right = without_light(b);
    assert_int_equal(left.size, right.size);
    assert_true(memcmp(left.bytes, right.bytes, left.size) == 0);
    mc_buffer_free(&left);
    mc_buffer_free(&right);
}

mc_chunk *load_chunk(const char *folder, int32_t x, int32_t z) {
    mc_error why = {.message = "the chunk is absent or unfinished"};
    mc_blocks *blocks = block_table_create(&why);
    anvil_reader *reader = anvil_reader_create(blocks, (mc_height){0}, &why);
    region_file region;
    mc_chunk *chunk;
    region_open(&region, folder, (region_pos){x >> 5, z >> 5}, &why);
    anvil_read_chunk(reader, &region, x, z, MC_KEEP_LIGHT | MC_KEEP_NBT, &chunk, &why);
    region_close(&region);
    anvil_reader_destroy(reader);
    mc_blocks_destroy(blocks);
    assert_done(chunk != NULL, &why);
    return chunk;
}

mc_neighbourhood chunks_around(const anvil_loaded *world, int32_t x, int32_t z) {
    mc_neighbourhood around;
    for (int32_t i = 0; i < 9; i++)
        around.chunks[i / 3][i % 3] = anvil_loaded_chunk(world, x - 1 + i % 3, z - 1 + i / 3);
    return around;
}

uint32_t saved_level(const char *folder, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    mc_chunk *chunk = load_chunk(folder, x >> 4, z >> 4);
    const mc_section *section = mc_chunk_section(chunk, y >> 4);
    assert_true(kind == WICK_BLOCK_LIGHT || section->levels[kind] != MC_LIGHT_ABSENT);
    uint32_t level =
        section->levels[kind] == MC_LIGHT_ABSENT
            ? 0
            : mc_layers_at(mc_layers_of(section->levels[kind], section->arrays[kind]), x, y, z);
    free(chunk);
    return level;
}

void assert_relit(const host_run *run, int status, int rewritten, int already_right) {
    if (!json_object_get(run->json, "rewritten"))
        fail_msg("no report: %s", run->err);
    assert_int_equal(number_in(run->json, "rewritten"), rewritten);
    assert_int_equal(number_in(run->json, "already_right"), already_right);
    assert_int_equal(run->status, status);
}

void assert_exact(const char *world, int checked) {
    const host_run *run = RUN_HOST("verify", world, "--json");
    assert_int_equal(number_in(run->json, "interior") + number_in(run->json, "beside_unlit"),
                     checked);
    assert_int_equal(number_in(run->json, "unchecked"), 0);
    assert_int_equal(run->status, 0);
}

int count_calls(void) {
    mc_buffer list = {0};
    assert_true(file_read_all(".calls", 1 << 20, &list, NULL));
    int count = 0;
    for (size_t i = 0; i < list.size; i++)
        count += list.bytes[i] == '\n';
    mc_buffer_free(&list);
    assert_in_range(count, 15, 100);
    return count;
}
