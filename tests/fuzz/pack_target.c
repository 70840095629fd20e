// The input is a pack with its directory uncompressed and no checksums. It is unpacked, read,
// exported as the game's chunks, and packed and unpacked again.
//
//   1 byte   the level, plus the flags below
//   1 byte   the count of chunks whose checksums are filled in
//   1 byte   the length of the directory's extras, which follow those chunks' entries
//   2 bytes  the length of the directory, which comes next, and then the records

#include <stdlib.h>

#include <xxhash.h>
#include <zstd.h>

#include "anvil/saved_files.h"
#include "fuzz/workshop.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/decode.h"
#include "pack/convert/export.h"
#include "pack/convert/import.h"

enum { LEVEL = 3, DECODE_NOW = 4, ONLY_AN_AREA = 8, BASELINE = 16, REPACK_SHIFT = 5 };
enum { HEADER_BYTES = 48, DIRECTORY_LENGTH_AT = 24, ENTRY_BYTES = 21, ENTRY_LENGTH_AT = 9 };
enum { CHUNKS = 3, MOST_HEIGHT = 256 };

// The last record gets all that is left, so that one mutation can change its length.
static void fill_in_entries(uint8_t *entries, size_t count, mc_span records) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *length = entries + i * ENTRY_BYTES + ENTRY_LENGTH_AT;
        if (i + 1 == count)
            mc_store_le32(length, (uint32_t)records.size);
        const mc_span record = fuzz_take(&records, mc_load_le32(length));
        const uint64_t checksum = XXH3_64bits(record.bytes, record.size);
        memcpy(length + sizeof(uint32_t), &checksum, sizeof checksum);
    }
}

// A directory in one raw block, as a zstd frame that states its size in four bytes.
static mc_buffer as_frame(const mc_buffer *plain) {
    mc_buffer frame = {0};
    mc_put_number(&frame, 0x28B52FFDA0, 5);
    mc_put_number(&frame, __builtin_bswap32((uint32_t)plain->size), 4);
    mc_put_number(&frame, __builtin_bswap32((uint32_t)plain->size << 3 | 1) >> 8, 3);
    mc_put_bytes(&frame, plain->bytes, plain->size);
    return frame;
}

static mc_buffer assemble(uint32_t level, mc_span input) {
    const size_t count = fuzz_take_number(&input, 1), extras = fuzz_take_number(&input, 1);
    mc_buffer plain = compress_as(0, fuzz_take(&input, fuzz_take_number(&input, 2)));
    if (count > 0 && count * ENTRY_BYTES + extras <= plain.size)
        fill_in_entries(plain.bytes + (plain.size - extras - count * ENTRY_BYTES), count, input);
    mc_buffer frame = as_frame(&plain), pack = {0};
    const uint64_t fields[] = {1 | (uint64_t)level << 32, HEADER_BYTES + frame.size + input.size,
                               frame.size | (uint64_t)plain.size << 32,
                               XXH3_64bits(frame.bytes, frame.size)};
    mc_put_bytes(&pack, "WICKPACK", 8);
    mc_put_bytes(&pack, fields, sizeof fields);
    mc_put_bytes(&pack, &(uint64_t){XXH3_64bits(pack.bytes, pack.size)}, sizeof(uint64_t));
    mc_put_bytes(&pack, frame.bytes, frame.size);
    mc_put_bytes(&pack, input.bytes, input.size);
    mc_buffer_free(&frame);
    mc_buffer_free(&plain);
    return pack;
}

static store_ref ref_of(workshop *shop, wick_handle store) {
    return (store_ref){&shop->stores, shop->wick.loader.engine, store};
}

static void export_chunks(workshop *shop, wick_handle store, mc_blocks *blocks) {
    wick_stored_chunk chunks[CHUNKS];
    uint32_t count;
    MUST(shop, stores.list_chunks, store, chunks, CHUNKS, sizeof *chunks, &count);
    const store_ref from = ref_of(shop, store);
    chunk_converter converter;
    mc_error why;
    mc_buffer out = {0};
    const bool opened = converter_open(&converter, &from, blocks, &why);
    for (uint32_t i = 0; opened && i < count && i < CHUNKS; i++)
        export_chunk(&converter, &chunks[i], &out, &(exported){0}, &why);
    mc_buffer_free(&out);
    converter_close(&converter);
}

static void use(workshop *shop, wick_handle store, mc_blocks *blocks, unsigned flags,
                const wick_codec *codec) {
    wick_store_info info = {.size = sizeof info};
    MUST(shop, stores.store_info, store, &info);
    const bool small = info.height <= MOST_HEIGHT && info.chunks <= CHUNKS;
    if (small)
        export_chunks(shop, store, blocks);
    use_store(shop, store);
    // Without a codec, the level that is small takes long.
    const uint32_t level = (flags >> REPACK_SHIFT) % (WICK_PACK_SMALL + (codec != NULL));
    const wick_unpack_options options = {.size = sizeof options, .codec = codec};
    mc_buffer again = {0};
    if (small && WORKS(shop, stores.pack, store, level, append_to_buffer, &again))
        MUST(shop, stores.unpack, again.bytes, again.size, &options, &store);
    mc_buffer_free(&again);
}

static bool run(mc_span input, mc_error *why) {
    const unsigned flags = fuzz_take_number(&input, 1);
    mc_buffer pack = assemble(flags & LEVEL, input);
    mc_blocks *blocks = fuzz_blocks();
    workshop shop;
    if (flags & BASELINE)
        setenv("WICK_CPU", "baseline", 1);
    workshop_open_with(&shop, mc_blocks_registry(blocks));
    unsetenv("WICK_CPU");
    wick_pack_info info = {.size = sizeof info};
    const bool sound = WORKS(&shop, stores.pack_info, pack.bytes, pack.size, &info);
    const wick_unpack_options options = {
        .size = sizeof options,
        .flags = (flags & DECODE_NOW ? WICK_UNPACK_DECODE : 0) |
                 (flags & ONLY_AN_AREA ? WICK_UNPACK_AREA : 0),
        .codec = sound && !info.codec[0] ? NULL : &stateless_callbacks.codec};
    wick_handle store;
    const bool unpacked = WORKS(&shop, stores.unpack, pack.bytes, pack.size, &options, &store);
    mc_buffer_free(&pack);
    if (unpacked)
        use(&shop, store, blocks, flags, options.codec);
    workshop_close(&shop);
    return unpacked || mc_fail(why, "%s", shop.error.message);
}

static void give_packed(fuzz_sink *sink, workshop *shop, wick_handle store, uint32_t level) {
    wick_pack_info info = {.size = sizeof info};
    mc_buffer pack = {0}, seed = {0};
    MUST(shop, stores.pack, store, level, append_to_buffer, &pack);
    MUST(shop, stores.pack_info, pack.bytes, pack.size, &info);
    mc_span rest = {pack.bytes + HEADER_BYTES, pack.size - HEADER_BYTES};
    const mc_span stored = fuzz_take(&rest, mc_load_le32(pack.bytes + DIRECTORY_LENGTH_AT));
    static uint8_t plain[UINT16_MAX];
    const size_t length = ZSTD_decompress(plain, sizeof plain, stored.bytes, stored.size);
    fuzz_require(!ZSTD_isError(length));
    mc_put_number(&seed, level | level << REPACK_SHIFT, 1);
    mc_put_number(&seed, info.chunks, 1);
    mc_put_number(&seed, 0, 1);
    mc_put_number(&seed, length, 2);
    mc_put_bytes(&seed, plain, length);
    mc_put_bytes(&seed, rest.bytes, rest.size);
    mc_buffer_free(&pack);
    fuzz_give(sink, seed);
}

// Adds a heightmap and a block entity to a chunk that is 16 high.
static void add_extras(mc_buffer *nbt) {
    enum { HEIGHTMAP_WORDS = 22 };
    nbt->size--;
    mc_put_tag(nbt, MC_NBT_COMPOUND, "Heightmaps");
    mc_put_array(nbt, MC_NBT_LONG_ARRAY, "WORLD_SURFACE", HEIGHTMAP_WORDS);
    for (int i = 0; i < HEIGHTMAP_WORDS; i++)
        mc_put_number(nbt, 1, 8);
    mc_put_end(nbt);
    mc_put_list(nbt, "block_entities", MC_NBT_COMPOUND, 1);
    mc_put_string(nbt, "id", "chest");
    mc_put_integer(nbt, MC_NBT_INT, "x", 1);
    mc_put_integer(nbt, MC_NBT_INT, "y", 0);
    mc_put_integer(nbt, MC_NBT_INT, "z", 0);
    mc_put_end(nbt);
    mc_put_end(nbt);
}

static void import_seed(workshop *shop, wick_handle store, mc_blocks *blocks, int32_t version) {
    static const uint16_t cells[WICK_SECTION_CELLS] = {1, 2};
    static const uint8_t light[WICK_LIGHT_BYTES] = {0x21};
    const section_recipe section = {
        .palette = PALETTE("minecraft:air", "minecraft:oak_slab[type=top]", "minecraft:torch"),
        .cells = cells,
        .light = {light}};
    mc_buffer nbt =
        write_chunk(&(chunk_recipe){.version = version, .sections = &section, .section_count = 1});
    if (version == GAME_1_20_4)
        add_extras(&nbt);
    mc_decoder decoder = {.blocks = blocks};
    const store_ref into = ref_of(shop, store);
    mc_chunk *chunk;
    chunk_converter converter;
    fuzz_require(mc_decode_chunk(&decoder, mc_span_of(&nbt), 0, 0, MC_KEEP_LIGHT | MC_KEEP_NBT,
                                 &chunk, NULL) == MC_OK);
    fuzz_require(converter_open(&converter, &into, blocks, NULL) &&
                 import_chunk(&converter, chunk, 1, NULL) &&
                 import_finish(&converter, "minecraft:overworld", NULL));
    converter_close(&converter);
    free(chunk);
    mc_decoder_free(&decoder);
    mc_buffer_free(&nbt);
}

static void make_seeds(fuzz_sink *sink) {
    mc_blocks *blocks = block_table_create(NULL);
    fuzz_require(blocks);
    // The numbers that make_store uses need names.
    uint32_t number;
    fuzz_require(mc_blocks_parse(blocks, "stone", &number, NULL) &&
                 mc_blocks_intern_biome(blocks, mc_text_of("desert"), &number, NULL) &&
                 mc_blocks_intern_biome(blocks, mc_text_of("beach"), &number, NULL));
    workshop shop;
    workshop_open_with(&shop, mc_blocks_registry(blocks));
    for (uint32_t level = WICK_PACK_DEFAULT; level <= WICK_PACK_SMALL; level++)
        for (int coded = 0; coded < 2; coded++) {
            const wick_handle store = make_store(&shop, coded ? &stateless_callbacks.codec : NULL);
            MUST(&shop, stores.relight, store);
            give_packed(sink, &shop, store, level);
        }
    for (int old = 0; old < 2; old++) {
        const wick_store_options options = {
            .size = sizeof options, .height = old ? 256 : 16, .codec = &stateless_callbacks.codec};
        wick_handle store;
        MUST(&shop, stores.create_store, &options, &store);
        import_seed(&shop, store, blocks, old ? GAME_1_14_4 : GAME_1_20_4);
        give_packed(sink, &shop, store, WICK_PACK_DEFAULT);
    }
    workshop_close(&shop);
    mc_blocks_destroy(blocks);
}

const fuzz_target pack_target = {"pack", make_seeds, run};
