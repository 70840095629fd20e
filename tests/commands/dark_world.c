#include "commands/dark_world.h"

#include "anvil/reader.h"
#include "bench/checks.h"
#include "minecraft/base/bytes.h"

unsigned darken(lit_chunk *chunk) {
    chunk->sections[1].light[WICK_BLOCK_LIGHT] = chunk->sections[1].light[WICK_SKY_LIGHT] = NULL;
    chunk->recipe.unlit = true;
    return ANVIL_ZLIB;
}

static bool is_light(nbt_span name) {
    return nbt_span_is(name, "BlockLight") || nbt_span_is(name, "SkyLight") ||
           nbt_span_is(name, "isLightOn") || memmem(name.bytes, name.size, "starlight.", 10);
}

static size_t strip_compound(buffer *out, nbt_reader *reader);

static void strip_sections(buffer *out, nbt_reader *reader) {
    nbt_type element;
    size_t head = out->size;
    uint32_t kept = 0;
    nbt_put_number(out, 0, 5);
    for (size_t count = nbt_enter_list(reader, &element); count > 0; count--) {
        size_t start = out->size;
        if (strip_compound(out, reader) > 1)
            kept++;
        else
            out->size = start;
    }
    out->bytes[head] = kept ? NBT_COMPOUND : NBT_END;
    store_be32(out->bytes + head + 1, kept);
}

// Returns the count of tags that stay.
static size_t strip_compound(buffer *out, nbt_reader *reader) {
    size_t kept = 0;
    for (nbt_tag tag; nbt_next(reader, &tag);) {
        bool is_sections = nbt_span_is(tag.name, "sections") || nbt_span_is(tag.name, "Sections");
        bool is_level = nbt_span_is(tag.name, "Level");
        if (!is_sections && !is_level)
            nbt_skip(reader, tag.type);
        if (is_light(tag.name))
            continue;
        buffer_append(out, tag.start, (size_t)(reader->at - tag.start));
        kept++;
        if (is_sections)
            strip_sections(out, reader);
        if (is_level)
            strip_compound(out, reader);
    }
    nbt_put_end(out);
    return kept;
}

buffer without_light(nbt_span nbt) {
    buffer out = {0};
    nbt_reader reader = nbt_reader_over(nbt);
    nbt_enter_root(&reader);
    buffer_append(&out, nbt.bytes, (size_t)(reader.at - nbt.bytes));
    strip_compound(&out, &reader);
    assert_null(reader.fault);
    buffer_append(&out, reader.at, (size_t)(reader.end - reader.at));
    return out;
}

void assert_same_but_for_light(nbt_span a, nbt_span b) {
    buffer left = without_light(a), right = without_light(b);
    assert_int_equal(left.size, right.size);
    assert_true(memcmp(left.bytes, right.bytes, left.size) == 0);
    buffer_free(&left);
    buffer_free(&right);
}

anvil_chunk *load_chunk(const char *folder, int32_t x, int32_t z) {
    problem why = {.message = "the chunk is absent or unfinished"};
    block_table *blocks = block_table_create(&why);
    anvil_reader *reader = anvil_reader_create(blocks, (anvil_height){0}, &why);
    region_file region;
    anvil_chunk *chunk;
    region_open(&region, folder, (region_pos){x >> 5, z >> 5}, &why);
    anvil_read_chunk(reader, &region, x, z, ANVIL_KEEP_LIGHT | ANVIL_KEEP_NBT, &chunk, &why);
    region_close(&region);
    anvil_reader_destroy(reader);
    block_table_destroy(blocks);
    assert_done(chunk != NULL, &why);
    return chunk;
}

anvil_neighbourhood chunks_around(const anvil_loaded *world, int32_t x, int32_t z) {
    anvil_neighbourhood around;
    for (int32_t i = 0; i < 9; i++)
        around.chunks[i / 3][i % 3] = anvil_loaded_chunk(world, x - 1 + i % 3, z - 1 + i / 3);
    return around;
}

uint32_t saved_level(const char *folder, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    anvil_chunk *chunk = load_chunk(folder, x >> 4, z >> 4);
    const anvil_section *section = anvil_chunk_section(chunk, y >> 4);
    assert_true(kind == WICK_BLOCK_LIGHT || section->levels[kind] != ANVIL_LIGHT_ABSENT);
    uint32_t level =
        section->levels[kind] == ANVIL_LIGHT_ABSENT
            ? 0
            : light_layers_at(light_layers_of(section->levels[kind], section->arrays[kind]), x, y,
                              z);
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
