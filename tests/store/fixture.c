// The sample stores, and the packing and hashing that the tests of stores share.

#include "store/fixture.h"

#include "support/reference.h"

byte_buffer pack_of(test_host *host, wick_handle store, uint32_t level) {
    byte_buffer pack = {0};
    assert_ok(CALL(host, stores.pack, store, level, append_bytes, &pack));
    return pack;
}

wick_handle unpack_of(test_host *host, byte_buffer pack) {
    wick_handle store;
    assert_ok(CALL(host, stores.unpack, pack.bytes, pack.length, NULL, &store));
    return store;
}

typedef struct section_pos {
    int32_t x, y, z;
} section_pos;

static int section_count(const model *blocks) {
    return blocks->width * blocks->depth * (blocks->height / 16);
}

static section_pos model_section(const model *blocks, int index, uint32_t *states) {
    const section_pos at = {blocks->first_x + index % blocks->width,
                            blocks->min_y / 16 + index / (blocks->width * blocks->depth),
                            blocks->first_z + index / blocks->width % blocks->depth};
    for (int cell = 0; cell < 4096; cell++)
        states[cell] = blocks->cells[model_index(
            blocks, at.x * 16 + cell % 16, at.y * 16 + cell / 256, at.z * 16 + cell / 16 % 16)];
    return at;
}

wick_handle store_of_model(test_host *host, const model *blocks, wick_store_options options) {
    options.flags = blocks->flags | WICK_WORLD_BOUNDED;
    options.min_y = blocks->min_y;
    options.height = (uint32_t)blocks->height;
    options.min_chunk_x = blocks->first_x;
    options.min_chunk_z = blocks->first_z;
    options.max_chunk_x = blocks->first_x + blocks->width - 1;
    options.max_chunk_z = blocks->first_z + blocks->depth - 1;
    const wick_handle store = store_of(host, options);
    uint32_t states[WICK_SECTION_CELLS];
    const wick_view view = {.size = sizeof view, .bits = 32, .data = states};
    for (int i = 0; i < section_count(blocks); i++) {
        const section_pos at = model_section(blocks, i, states);
        assert_ok(CALL(host, stores.set_section, store, at.x, at.y, at.z, &view));
    }
    return store;
}

static void add_blocks_of_every_width(test_host *host, wick_handle store) {
    static const uint32_t different[] = {2, 16, 17, 300};
    uint32_t states[WICK_SECTION_CELLS];
    const wick_view view = {.size = sizeof view, .bits = 32, .data = states};
    for (int32_t i = 0; i < 4; i++) {
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
            const uint32_t pick = cell / 8 % different[i];
            states[cell] = pick <= TOY_HIGH_SLAB ? pick : TOY_STONE + pick * TOY_STATES;
        }
        assert_ok(CALL(host, stores.set_section, store, i % 2 - 1, -1, i / 2, &view));
    }
}

wick_handle store_of_everything(test_host *host, const wick_codec *codec) {
    const wick_handle store = store_of(host, (wick_store_options){.flags = WICK_WORLD_BOUNDED,
                                                                  .min_y = -16,
                                                                  .height = 32,
                                                                  .min_chunk_x = -1,
                                                                  .max_chunk_x = 1,
                                                                  .max_chunk_z = 1,
                                                                  .biome = 3,
                                                                  .codec = codec});
    add_blocks_of_every_width(host, store);
    uint32_t biomes[WICK_SECTION_BIOMES];
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    uint8_t light[WICK_LIGHT_BYTES];
    for (uint32_t i = 0; i < WICK_LIGHT_BYTES; i++) {
        biomes[i % WICK_SECTION_BIOMES] = i % 5;
        heights[i % WICK_HEIGHTMAP_COLUMNS] = (int32_t)i % 33 - 16;
        light[i] = (uint8_t)(i / 128);
    }
    assert_ok(CALL(host, stores.set_block, store, 3, 4, 5, TOY_TORCH));
    assert_ok(CALL(host, stores.set_biomes, store, 0, 0, 1, biomes));
    assert_ok(CALL(host, stores.set_payload, store, 3, 4, 5, "chest", 5));
    assert_ok(CALL(host, stores.set_chunk_data, store, -1, 0, "ticks", 5));
    assert_ok(CALL(host, stores.set_store_data, store, "spawn", 5));
    assert_ok(CALL(host, stores.set_heightmap, store, 0, 0, 0, heights));
    assert_ok(CALL(host, stores.set_heightmap, store, 5, 0, 0, heights));
    assert_ok(CALL(host, stores.relight, store));
    static const uint32_t levels[] = {WICK_LEVEL_ABSENT, 0, 15, WICK_LEVEL_MIXED};
    for (uint32_t i = 0; i < 8; i++)
        assert_ok(CALL(host, stores.set_light, store, i / 4, -1, (int32_t)i % 4 - 2, 1, light,
                       levels[i % 4]));
    return store;
}

static wick_status mix(void *digest, uint32_t tag, const void *data, uint32_t length) {
    *(uint64_t *)digest = XXH3_64bits_withSeed(data, length, *(uint64_t *)digest + tag);
    return WICK_OK;
}

static void mix_ids(const test_host *host, uint64_t *digest, uint32_t *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ids[i] ^= host->quirks.renumbering;
    mix(digest, 0, ids, count * sizeof *ids);
}

uint64_t chunk_digest_of(test_host *host, wick_handle store, int32_t x, int32_t z) {
    const wick_store_info info = store_info_of(host, store);
    const int32_t first = info.min_y / 16, end = first + (int32_t)info.height / 16;
    uint64_t digest = 0;
    uint32_t values[WICK_SECTION_CELLS], found;
    for (int32_t y = first; y < end; y++) {
        assert_ok(CALL(host, stores.get_section, store, x, y, z, values));
        mix_ids(host, &digest, values, WICK_SECTION_CELLS);
        assert_ok(CALL(host, stores.get_biomes, store, x, y, z, values));
        mix_ids(host, &digest, values, WICK_SECTION_BIOMES);
        assert_ok(CALL(host, stores.list_payloads, store, x, y, z, mix, &digest));
    }
    for (int32_t i = 0; i < 2 * (end - first + 2); i++) {
        assert_ok(CALL(host, stores.get_light, store, (uint32_t)i % 2, x, first - 1 + i / 2, z,
                       (uint8_t *)values, &found));
        mix(&digest, found, values, found == WICK_LEVEL_MIXED ? WICK_LIGHT_BYTES : 0);
    }
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind += 5) {
        assert_ok(CALL(host, stores.get_heightmap, store, kind, x, z, (int32_t *)values));
        mix(&digest, kind, values, WICK_HEIGHTMAP_COLUMNS * sizeof *values);
    }
    assert_ok(CALL(host, stores.get_chunk_data, store, x, z, values, sizeof values, &found));
    mix(&digest, 0, values, found);
    return digest;
}

uint64_t digest_of(test_host *host, wick_handle store) {
    const wick_store_info info = store_info_of(host, store);
    char data[64];
    uint32_t length;
    uint64_t digest = 0;
    assert_ok(CALL(host, stores.get_store_data, store, data, sizeof data, &length));
    mix(&digest, info.flags, data, length);
    for (int32_t z = info.min_chunk_z; z <= info.max_chunk_z; z++)
        for (int32_t x = info.min_chunk_x; x <= info.max_chunk_x; x++)
            mix(&digest, 0, &(uint64_t){chunk_digest_of(host, store, x, z)}, sizeof digest);
    return digest;
}

void assert_blocks_match(test_host *host, wick_handle store, const model *blocks) {
    uint32_t expected[WICK_SECTION_CELLS], found[WICK_SECTION_CELLS];
    for (int i = 0; i < section_count(blocks); i++) {
        const section_pos at = model_section(blocks, i, expected);
        assert_ok(CALL(host, stores.get_section, store, at.x, at.y, at.z, found));
        require(!memcmp(found, expected, sizeof found), "section %d, %d, %d differs", at.x, at.y,
                at.z);
    }
}

static void assert_light_right(test_host *host, wick_handle store, const model *blocks,
                               const uint8_t *expected, uint32_t kind, wick_stored_chunk at) {
    uint8_t array[WICK_LIGHT_BYTES];
    for (int32_t y = blocks->min_y - 16; y <= blocks->min_y + blocks->height; y += 16) {
        uint32_t level;
        assert_ok(CALL(host, stores.get_light, store, kind, at.x, y / 16, at.z, array, &level));
        for (int32_t cell = 0; cell < 4096; cell++)
            require((level == WICK_LEVEL_MIXED ? wick_nibble(array, (uint32_t)cell) : level) ==
                        expected[model_index(blocks, at.x * 16 + cell % 16, y + cell / 256,
                                             at.z * 16 + cell / 16 % 16)],
                    "light %u is wrong in section %d, %d, %d", kind, at.x, y / 16, at.z);
    }
}

uint32_t assert_trusted_light_right(test_host *host, wick_handle store, const model *blocks) {
    wick_stored_chunk chunks[64];
    uint32_t count, trusted = 0;
    assert_ok(
        CALL(host, stores.list_chunks, store, chunks, COUNT_OF(chunks), sizeof *chunks, &count));
    for (uint32_t kind = 0; kind < (blocks->flags & WICK_WORLD_NO_SKY ? 1U : 2U); kind++) {
        uint8_t *expected = reference_light(blocks, kind);
        for (uint32_t i = 0; i < count; i++) {
            if (!(chunks[i].flags & WICK_STORED_TRUSTED))
                continue;
            assert_light_right(host, store, blocks, expected, kind, chunks[i]);
            trusted += kind == 0;
        }
        free(expected);
    }
    return trusted;
}

void load_all(test_host *host, wick_handle world, const model *blocks) {
    for (int i = 0; i < blocks->width * blocks->depth; i++)
        assert_ok(CALL(host, worlds.load_chunk, world, blocks->first_x + i % blocks->width,
                       blocks->first_z + i / blocks->width, 0, 0));
}

uint32_t settle(test_host *host, wick_handle world, uint32_t counted_kind) {
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT};
    assert_ok(CALL(host, worlds.tick, world, &tick, NULL));
    wick_event events[7];
    uint32_t count, counted = 0;
    do {
        assert_ok(CALL(host, worlds.poll_events, world, events, COUNT_OF(events), sizeof *events,
                       &count));
        for (uint32_t i = 0; i < count; i++)
            counted += events[i].kind == counted_kind;
    } while (count > 0);
    return counted;
}

static wick_status shift_up(void *failing, const void *plain, uint64_t length, wick_write_fn write,
                            void *writer) {
    wick_status status = failing && *(bool *)failing ? WICK_SYSTEM : WICK_OK;
    for (uint64_t i = 0; i < length && status == WICK_OK; i++)
        status = write(writer, &(uint8_t){((const uint8_t *)plain)[i] + 1}, 1);
    return status;
}

static wick_status shift_down(void *failing, const void *encoded, uint64_t length, void *plain,
                              uint64_t plain_length) {
    if (length != plain_length || (failing && *(bool *)failing))
        return WICK_SYSTEM;
    for (uint64_t i = 0; i < length; i++)
        ((uint8_t *)plain)[i] = ((const uint8_t *)encoded)[i] - 1;
    return WICK_OK;
}

const wick_codec shifting_codec = {sizeof shifting_codec, "shifting", NULL, shift_up, shift_down};
