#include "learn/renamed_world.h"

#include <stdio.h>

#include <xxhash.h>

#include "anvil/world.h"
#include "minecraft/base/text.h"
#include "support/check.h"

#define NAMESPACE_BYTES (sizeof MOD_NAMESPACE - 1)

typedef struct world_copy {
    const char *folder;
    chunk_area area;
    chunk_edit *edit;
    void *context;
    int32_t data_version;
} world_copy;

static bool copy_chunk(void *context, mc_outcome outcome, mc_chunk *chunk, const mc_error *why) {
    (void)why;
    world_copy *copy = context;
    if (outcome == MC_OK && area_holds(copy->area, chunk->x, chunk->z)) {
        mc_buffer nbt = {0};
        assert_true(mc_put_bytes(&nbt, chunk->nbt.bytes, chunk->nbt.size));
        copy->edit(copy->context, nbt.bytes, nbt.size);
        store_bytes(copy->folder, chunk->x, chunk->z, ANVIL_ZLIB, mc_span_of(&nbt));
        mc_buffer_free(&nbt);
        if (chunk->data_version > copy->data_version)
            copy->data_version = chunk->data_version;
    }
    free(chunk);
    return true;
}

int32_t copy_chunks(const char *world, const char *folder, chunk_area area, chunk_edit *edit,
                    void *context) {
    mc_error why;
    anvil_world found;
    world_copy copy = {folder, area, edit, context, 0};
    mc_blocks *blocks = block_table_create(&why);
    assert_done(blocks && anvil_find_world(&found, world, NULL, &why) &&
                    anvil_walk(&found.dimensions[0], blocks, MC_KEEP_NBT, copy_chunk, &copy, &why),
                &why);
    anvil_world_free(&found);
    mc_blocks_destroy(blocks);
    return copy.data_version;
}

void rename_blocks(void *context, uint8_t *nbt, size_t size) {
    static const char tag[] = "\x08\x00\x04Name";
    const renaming *choice = context;
    uint8_t *end = nbt + size;
    for (uint8_t *at = nbt; (at = memmem(at, (size_t)(end - at), tag, sizeof tag - 1));) {
        at += sizeof tag - 1;
        mc_text name = {(const char *)at + 2, (size_t)at[0] << 8 | at[1]};
        bool is_air = mc_text_is(name, "minecraft:air") || mc_text_is(name, "minecraft:cave_air");
        uint64_t lot = XXH3_64bits_withSeed(name.bytes, name.length, choice->seed) % 100;
        if (!is_air && lot < (uint64_t)choice->percent && name.length > NAMESPACE_BYTES &&
            memcmp(name.bytes, "minecraft:", NAMESPACE_BYTES) == 0)
            memcpy(at + 2, MOD_NAMESPACE, NAMESPACE_BYTES);
    }
}

static bool holds_truth(const json_t *state, const char *key, const char *range_key,
                        uint32_t truth) {
    const json_t *range = json_object_get(state, range_key);
    const char *basis = text_in(state, "basis");
    bool is_stated = strcmp(basis, "certain") == 0 || strcmp(basis, "siblings") == 0;
    return json_integer_value(json_array_get(range, 0)) <= truth &&
           json_integer_value(json_array_get(range, 1)) >= truth &&
           (!is_stated || number_in(state, key) == truth);
}

void assert_learned_truly(const json_t *report, int32_t data_version) {
    mc_error why;
    mc_blocks *vanilla = block_table_create(&why);
    size_t index, wrong = 0;
    const json_t *state;
    json_array_foreach(json_object_get(report, "states"), index, state) {
        uint32_t original;
        wick_block_info truth;
        mc_text name = mc_text_from(mc_text_of(text_in(state, "state")), NAMESPACE_BYTES);
        assert_done(mc_blocks_intern_text(vanilla, name, data_version, &original, &why), &why);
        assert_false(mc_blocks_is_unknown(vanilla, original));
        mc_blocks_describe(vanilla, original, &truth);
        if (holds_truth(state, "emission", "emission_range", truth.emission) &&
            holds_truth(state, "opacity", "opacity_range", truth.opacity))
            continue;
        fprintf(stderr, "emission %u and opacity %u, but learned ", truth.emission, truth.opacity);
        json_dumpf(state, stderr, 0);
        fputc('\n', stderr);
        wrong++;
    }
    mc_blocks_destroy(vanilla);
    assert_int_equal(wrong, 0);
}

const json_t *learned_state(const json_t *report, const char *name) {
    size_t index;
    const json_t *state;
    json_array_foreach(json_object_get(report, "states"), index, state) {
        if (strcmp(text_in(state, "state"), name) == 0)
            return state;
    }
    require(false, "the report lacks %s", name);
}

bool has_doubt(const json_t *state, const char *doubt) {
    size_t index;
    const json_t *each;
    json_array_foreach(json_object_get(state, "doubts"), index, each) {
        if (strcmp(json_string_value(each), doubt) == 0)
            return true;
    }
    return false;
}
