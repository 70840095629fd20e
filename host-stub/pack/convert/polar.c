// One walk over a chunk both checks and converts it. Opening makes that walk once, to find where
// each chunk ends and which of its sections hold blocks.

#include "pack/convert/polar.h"

#include <stdio.h>
#include <stdlib.h>

#include <zstd.h>

#include "anvil/compression.h"
#include "anvil/region.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/versions.h"

// The first version with each.
enum {
    POLAR_SEPARATE_LIGHT = 2,  // a section may have one kind of light without the other
    POLAR_CHUNK_USER_DATA = 3, // and block entities without NBT
    POLAR_UNNAMED_NBT = 4,
    POLAR_WORLD_USER_DATA = 5,
    POLAR_DATA_VERSION = 6,
    POLAR_UNIFORM_LIGHT = 7,
    POLAR_ENTITIES = 8,
};

enum { LIGHT_MISSING, LIGHT_DARK, LIGHT_BRIGHT, LIGHT_ARRAY };

// Neither has the name short_grass yet, which Polar's own reader supplies up to version 5.
enum { GAME_1_20_1 = 3465, GAME_1_20_2 = 3578 };

typedef struct chunk_walk {
    const polar_world *world;
    polar_chunk chunk;
    mc_section_set sky_sections;
    mc_reader in; // only its place and its sticking fault, outside block entities
    mc_buffer *out;
    polar_tally *tally;
} chunk_walk;

static mc_span take_array(mc_reader *in, size_t element_bytes) {
    return mc_read_bytes(in, (uint64_t)mc_read_varint32(in) * element_bytes);
}

// Gives a name its namespace.
static void spell_name(mc_reader *in, mc_span text, char name[MC_MAX_NAME_BYTES]) {
    static const char prefix[] = "minecraft:";
    *name = '\0';
    if (text.size == 0 || text.size > MC_MAX_NAME_BYTES - sizeof prefix ||
        memchr(text.bytes, 0, text.size))
        mc_reader_fail(in, "a name is empty, too long or not text");
    else
        snprintf(name, MC_MAX_NAME_BYTES, "%s%.*s",
                 memchr(text.bytes, ':', text.size) ? "" : prefix, (int)text.size, text.bytes);
}

// Writers take the fewest bits that will do, or more.
static void take_indices(mc_reader *in, uint32_t names, mc_paletted *section, uint32_t cell_count) {
    memset(section->cells, 0, cell_count * sizeof *section->cells);
    const mc_span words = names > 1 ? take_array(in, sizeof(uint64_t)) : (mc_span){0};
    for (unsigned bits = mc_bits_for(names);
         names > 1 && !mc_unpack_longs(words, section->cells, cell_count, bits, false); bits++)
        if (bits >= MC_INDICES_MAX_BITS) {
            mc_reader_fail(in, "a section's indices do not fit its palette");
            break;
        }
    mc_paletted_build(section, cell_count);
    for (uint32_t i = 0; i < section->count; i++)
        if (section->values[i] >= names)
            mc_reader_fail(in, "an index lies past its palette");
}

static bool is_air(const char *name) {
    return !strcmp(name, "minecraft:air") || !strcmp(name, "minecraft:cave_air") ||
           !strcmp(name, "minecraft:void_air");
}

// An empty section is air and plains, and has nothing in the file.
static void convert_palette(chunk_walk *walk, int32_t y, bool biomes, bool is_empty) {
    mc_reader *in = &walk->in;
    const char *filler = biomes ? "plains" : "air";
    mc_span names[WICK_SECTION_CELLS];
    names[0] = (mc_span){(const uint8_t *)filler, strlen(filler)};
    const uint32_t count = is_empty ? 1 : mc_read_varint32(in);
    if (count == 0 || count > WICK_SECTION_CELLS) {
        mc_reader_fail(in, "a palette has no entries, or more than 4,096");
        return;
    }
    for (uint32_t i = 0; !is_empty && i < count; i++)
        names[i] = take_array(in, 1);
    mc_paletted section;
    take_indices(in, count, &section, biomes ? WICK_SECTION_BIOMES : WICK_SECTION_CELLS);
    mc_put_tag(walk->out, MC_NBT_COMPOUND, biomes ? "biomes" : "block_states");
    mc_put_list(walk->out, "palette", biomes ? MC_NBT_STRING : MC_NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count && !in->fault; i++) {
        char name[MC_MAX_NAME_BYTES];
        spell_name(in, names[section.values[i]], name);
        if (biomes)
            mc_put_text(walk->out, name, strlen(name));
        else
            mc_put_entry(walk->out, name, walk->world->data_version);
        if (!biomes && !is_air(name))
            mc_section_set_add_around(&walk->chunk.near_blocks, y);
    }
    if (section.count > 1)
        mc_put_indices(walk->out, "data", &section,
                       biomes ? mc_bits_for(section.count) : mc_indices_width(section.count),
                       false);
    mc_put_end(walk->out);
}

static void convert_light(chunk_walk *walk, int32_t y) {
    const unsigned version = walk->world->version;
    for (uint32_t kind = WICK_BLOCK_LIGHT, form = LIGHT_MISSING; kind <= WICK_SKY_LIGHT; kind++) {
        if (version >= POLAR_UNIFORM_LIGHT)
            form = mc_read_number(&walk->in, 1);
        else if (version >= POLAR_SEPARATE_LIGHT || kind == WICK_BLOCK_LIGHT)
            form = mc_read_number(&walk->in, 1) ? LIGHT_ARRAY : LIGHT_MISSING;
        if (form > LIGHT_ARRAY)
            mc_reader_fail(&walk->in, "a section's light is of unknown form");
        const mc_span array = mc_read_bytes(&walk->in, form == LIGHT_ARRAY ? WICK_LIGHT_BYTES : 0);
        if (walk->in.fault || form == LIGHT_MISSING ||
            (kind == WICK_BLOCK_LIGHT && form == LIGHT_DARK))
            continue;
        if (kind == WICK_SKY_LIGHT && !mc_section_set_has(&walk->sky_sections, y)) {
            walk->tally->sky_arrays++;
            continue;
        }
        uint8_t uniform[WICK_LIGHT_BYTES];
        memset(uniform, form == LIGHT_BRIGHT ? 0xFF : 0, sizeof uniform);
        mc_put_array(walk->out, MC_NBT_BYTE_ARRAY,
                     kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight", WICK_LIGHT_BYTES);
        mc_put_bytes(walk->out, form == LIGHT_ARRAY ? array.bytes : uniform, WICK_LIGHT_BYTES);
    }
}

static void convert_sections(chunk_walk *walk) {
    const mc_height height = walk->world->height;
    mc_put_list(walk->out, "sections", MC_NBT_COMPOUND, height.section_count);
    for (uint32_t i = 0; i < height.section_count && !walk->in.fault; i++) {
        const int32_t y = height.first_section + (int32_t)i;
        const bool is_empty = mc_read_number(&walk->in, 1);
        mc_put_integer(walk->out, MC_NBT_BYTE, "Y", y);
        convert_palette(walk, y, false, is_empty);
        convert_palette(walk, y, true, is_empty);
        if (!is_empty)
            convert_light(walk, y);
        mc_put_end(walk->out);
    }
}

// Copies the tags that Polar does not hold apart. Returns whether one of them was the id.
static bool copy_entity_tags(chunk_walk *walk, bool has_id) {
    mc_reader *in = &walk->in;
    const uint32_t type = mc_read_number(in, 1);
    if (type == MC_NBT_END)
        return false;
    if (type != MC_NBT_COMPOUND)
        mc_reader_fail(in, "a block entity is not a compound");
    if (walk->world->version < POLAR_UNNAMED_NBT)
        mc_read_bytes(in, mc_read_number(in, 2));
    bool found_id = false;
    for (mc_nbt_tag tag; mc_nbt_next(in, &tag);) {
        mc_nbt_skip(in, tag.type);
        const bool is_id = mc_span_is(tag.name, "id");
        found_id |= is_id;
        if (!in->fault && !(is_id && has_id) && !mc_span_is(tag.name, "x") &&
            !mc_span_is(tag.name, "y") && !mc_span_is(tag.name, "z"))
            mc_put_bytes(walk->out, tag.start, (size_t)(in->at - tag.start));
    }
    return found_id;
}

// From the lowest bit, its position has 4 bits of x, 23 of y, the sign of y and 4 of z.
static void convert_block_entity(chunk_walk *walk) {
    mc_reader *in = &walk->in;
    const uint32_t position = mc_read_number(in, 4);
    const int32_t y = (int32_t)(position >> 4 & 0x7FFFFF);
    mc_put_integer(walk->out, MC_NBT_INT, "x", (int64_t)walk->chunk.x * 16 + (position & 15));
    mc_put_integer(walk->out, MC_NBT_INT, "y", position >> 27 & 1 ? -y : y);
    mc_put_integer(walk->out, MC_NBT_INT, "z", (int64_t)walk->chunk.z * 16 + (position >> 28));
    bool has_id = mc_read_number(in, 1);
    if (has_id) {
        char id[MC_MAX_NAME_BYTES];
        spell_name(in, take_array(in, 1), id);
        mc_put_string(walk->out, "id", id);
    }
    if (walk->world->version < POLAR_CHUNK_USER_DATA || mc_read_number(in, 1))
        has_id |= copy_entity_tags(walk, has_id);
    walk->tally->nameless_block_entities += !has_id;
    mc_put_end(walk->out);
}

static void keep_bytes(chunk_walk *walk, const char *name, mc_span bytes, uint64_t *count) {
    if (bytes.size == 0)
        return;
    mc_put_array(walk->out, MC_NBT_BYTE_ARRAY, name, bytes.size);
    mc_put_bytes(walk->out, bytes.bytes, bytes.size);
    ++*count;
}

// Each has a position, two angles, and bytes whose form the server chose.
static void keep_entities(chunk_walk *walk) {
    mc_reader *in = &walk->in;
    const uint8_t *start = in->at;
    const uint32_t count = mc_read_varint32(in);
    for (uint32_t i = 0; i < count && !in->fault; i++) {
        mc_read_bytes(in, 3 * sizeof(double) + 2 * sizeof(float));
        take_array(in, 1);
    }
    if (count > 0 && !in->fault)
        keep_bytes(walk, "polar:entities", (mc_span){start, (size_t)(in->at - start)},
                   &walk->tally->entities);
}

static bool convert_chunk(chunk_walk *walk, mc_error *why) {
    const polar_world *world = walk->world;
    mc_reader *in = &walk->in;
    mc_buffer *out = walk->out;
    mc_buffer_clear(out);
    mc_put_tag(out, MC_NBT_COMPOUND, "");
    mc_put_integer(out, MC_NBT_INT, "DataVersion", world->data_version);
    mc_put_integer(out, MC_NBT_INT, "xPos", walk->chunk.x);
    mc_put_integer(out, MC_NBT_INT, "yPos", world->height.first_section);
    mc_put_integer(out, MC_NBT_INT, "zPos", walk->chunk.z);
    mc_put_string(out, "Status", "minecraft:full");
    convert_sections(walk);
    const uint32_t entities = mc_read_varint32(in);
    mc_put_list(out, "block_entities", MC_NBT_COMPOUND, entities);
    for (uint32_t i = 0; i < entities && !in->fault && out->size <= ANVIL_MAX_CHUNK_BYTES; i++)
        convert_block_entity(walk);
    if (out->size > ANVIL_MAX_CHUNK_BYTES)
        mc_reader_fail(in, "it is larger than the game's chunks may be");
    if (world->version >= POLAR_ENTITIES)
        keep_entities(walk);
    const uint32_t heightmaps = mc_read_number(in, 4);
    for (int left = __builtin_popcount(heightmaps); left > 0; left--)
        take_array(in, sizeof(uint64_t));
    walk->tally->heightmaps += heightmaps != 0;
    if (world->version >= POLAR_CHUNK_USER_DATA)
        keep_bytes(walk, "polar:user_data", take_array(in, 1), &walk->tally->user_data);
    mc_put_end(out);
    if (in->fault || out->failed)
        return mc_fail(why, "chunk %d, %d: %s", walk->chunk.x, walk->chunk.z,
                       in->fault ? in->fault : "out of memory");
    return true;
}

// Of two chunks at one position, the later in the file comes first.
static int compare_chunks(const void *left, const void *right) {
    const polar_chunk *a = left, *b = right;
    const int order = region_order_compare(a, b);
    return order ? order : (a->bytes.size > b->bytes.size) - (a->bytes.size < b->bytes.size);
}

static void sort_chunks(polar_world *world) {
    const size_t listed = world->list.size / sizeof(polar_chunk);
    polar_chunk *chunks = world->chunks = (polar_chunk *)world->list.bytes;
    if (listed > 0)
        qsort(chunks, listed, sizeof *chunks, compare_chunks);
    for (size_t i = 0; i < listed; i++)
        if (i == 0 || region_order_compare(&chunks[i], &chunks[world->chunk_count - 1]) != 0)
            chunks[world->chunk_count++] = chunks[i];
}

static bool list_chunks(polar_world *world, mc_reader in, mc_error *why) {
    mc_buffer scratch = {0};
    chunk_walk walk = {.world = world, .in = in, .out = &scratch, .tally = &(polar_tally){0}};
    uint32_t left = mc_read_varint32(&walk.in);
    bool done = left <= POLAR_MAX_CHUNKS ||
                mc_fail(why, "it has more chunks than the limit of %u", POLAR_MAX_CHUNKS);
    for (; done && left > 0; left--) {
        polar_chunk *chunk = &walk.chunk;
        *chunk = (polar_chunk){.x = (int32_t)mc_read_varint32(&walk.in)};
        chunk->z = (int32_t)mc_read_varint32(&walk.in);
        chunk->bytes = (mc_span){walk.in.at, (size_t)(walk.in.end - walk.in.at)};
        const region_pos region = region_of((wick_chunk_pos){chunk->x, chunk->z});
        if (abs(region.x) > REGION_MAX_COORDINATE || abs(region.z) > REGION_MAX_COORDINATE)
            mc_reader_fail(&walk.in, "it lies beyond the world border");
        done = convert_chunk(&walk, why) &&
               (mc_put_bytes(&world->list, chunk, sizeof *chunk) || mc_fail(why, "out of memory"));
    }
    mc_buffer_free(&scratch);
    sort_chunks(world);
    if (done && walk.in.at != walk.in.end)
        mc_reader_fail(&walk.in, "it goes on after its last chunk");
    return done && (!walk.in.fault || mc_fail(why, "%s", walk.in.fault));
}

// Leaves `in` over the contents.
static bool read_header(polar_world *world, mc_reader *in, size_t limit, mc_error *why) {
    if (!mc_span_is(mc_read_bytes(in, strlen(POLAR_MAGIC)), POLAR_MAGIC))
        return mc_fail(why, "it is not a Polar world: it does not start with " POLAR_MAGIC);
    world->version = mc_read_number(in, 2);
    if (!in->fault && (world->version == 0 || world->version > POLAR_ENTITIES))
        return mc_fail(why, "it has Polar version %u, and Wick reads 1 to %d", world->version,
                       POLAR_ENTITIES);
    world->data_version = world->version >= POLAR_DATA_VERSION ? (int32_t)mc_read_varint32(in) : 0;
    if (world->data_version < MC_VERSION_ALL_SECTIONS)
        world->data_version = world->version < POLAR_UNNAMED_NBT ? GAME_1_20_1 : GAME_1_20_2;
    const uint32_t compression = mc_read_number(in, 1), size = mc_read_varint32(in);
    if (in->fault || compression == 0)
        return !in->fault || mc_fail(why, "%s", in->fault);
    if (compression != 1)
        return mc_fail(why, "compression %u is unknown", compression);
    if (size > limit)
        return mc_fail(why, "it inflates past the limit of %zu MiB", limit >> 20);
    if (!mc_buffer_reserve(&world->plain, (size_t)size + 1))
        return mc_fail(why, "out of memory");
    const size_t made =
        ZSTD_decompress(world->plain.bytes, size, in->at, (size_t)(in->end - in->at));
    *in = mc_reader_over((mc_span){world->plain.bytes, size});
    return made == size || mc_fail(why, "the zstd stream is damaged or cut short");
}

bool polar_open(polar_world *world, mc_span file, size_t limit, mc_error *why) {
    *world = (polar_world){0};
    mc_reader in = mc_reader_over(file);
    if (!read_header(world, &in, limit, why))
        return false;
    const int32_t lowest = (int32_t)(mc_read_number(&in, 1) ^ 128) - 128;
    const int32_t highest = (int32_t)(mc_read_number(&in, 1) ^ 128) - 128;
    if (highest < lowest)
        return mc_fail(why, "its highest section, %d, is below its lowest", highest);
    world->height = (mc_height){lowest, (uint32_t)(highest - lowest + 1)};
    if (world->version >= POLAR_WORLD_USER_DATA)
        world->user_data = take_array(&in, 1);
    return list_chunks(world, in, why);
}

void polar_close(polar_world *world) {
    mc_buffer_free(&world->plain);
    mc_buffer_free(&world->list);
}

bool polar_chunk_to_nbt(const polar_world *world, const polar_chunk *chunk, mc_buffer *out,
                        polar_tally *tally, mc_error *why) {
    chunk_walk walk = {.world = world,
                       .chunk = *chunk,
                       .in = mc_reader_over(chunk->bytes),
                       .out = out,
                       .tally = tally};
    for (int i = 0; i < 9; i++) {
        const polar_chunk key = {.x = chunk->x + i % 3 - 1, .z = chunk->z + i / 3 - 1};
        const polar_chunk *near =
            bsearch(&key, world->chunks, world->chunk_count, sizeof key, region_order_compare);
        if (near)
            mc_section_set_merge(&walk.sky_sections, &near->near_blocks);
    }
    return convert_chunk(&walk, why);
}
