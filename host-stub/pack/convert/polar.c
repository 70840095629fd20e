// One walk over a chunk both checks and converts it. Opening makes that walk once, to find where
// each chunk ends and which of its sections hold blocks.

#include "pack/convert/polar.h"

#include <stdio.h>
#include <stdlib.h>

#include <zstd.h>

#include "anvil/compression.h"
#include "blocks/table.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/chunk/versions.h"
#include "pack/convert/chunk_order.h"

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
    section_set sky_sections;
    nbt_reader in; // only its place and its sticking fault, outside block entities
    buffer *out;
    polar_tally *tally;
} chunk_walk;

static nbt_span take_array(nbt_reader *in, size_t element_bytes) {
    return mc_read_bytes(in, (uint64_t)mc_read_varint32(in) * element_bytes);
}

// Gives a name its namespace.
static void spell_name(nbt_reader *in, nbt_span text, char name[BLOCK_MAX_NAME_BYTES]) {
    static const char prefix[] = "minecraft:";
    *name = '\0';
    if (text.size == 0 || text.size > BLOCK_MAX_NAME_BYTES - sizeof prefix ||
        memchr(text.bytes, 0, text.size))
        nbt_fail(in, "a name is empty, too long or not text");
    else
        snprintf(name, BLOCK_MAX_NAME_BYTES, "%s%.*s",
                 memchr(text.bytes, ':', text.size) ? "" : prefix, (int)text.size, text.bytes);
}

// Writers take the fewest bits that will do, or more.
static void take_indices(nbt_reader *in, uint32_t names, paletted *section, uint32_t cell_count) {
    memset(section->cells, 0, cell_count * sizeof *section->cells);
    const nbt_span words = names > 1 ? take_array(in, sizeof(uint64_t)) : (nbt_span){0};
    for (unsigned bits = bits_for(names);
         names > 1 && !longs_get(words, section->cells, cell_count, bits, false); bits++)
        if (bits >= INDICES_MAX_BITS) {
            nbt_fail(in, "a section's indices do not fit its palette");
            break;
        }
    paletted_build(section, cell_count);
    for (uint32_t i = 0; i < section->count; i++)
        if (section->values[i] >= names)
            nbt_fail(in, "an index lies past its palette");
}

static bool is_air(const char *name) {
    return !strcmp(name, "minecraft:air") || !strcmp(name, "minecraft:cave_air") ||
           !strcmp(name, "minecraft:void_air");
}

// An empty section is air and plains, and has nothing in the file.
static void convert_palette(chunk_walk *walk, int32_t y, bool biomes, bool is_empty) {
    nbt_reader *in = &walk->in;
    const char *filler = biomes ? "plains" : "air";
    nbt_span names[WICK_SECTION_CELLS];
    names[0] = (nbt_span){(const uint8_t *)filler, strlen(filler)};
    const uint32_t count = is_empty ? 1 : mc_read_varint32(in);
    if (count == 0 || count > WICK_SECTION_CELLS) {
        nbt_fail(in, "a palette has no entries, or more than 4,096");
        return;
    }
    for (uint32_t i = 0; !is_empty && i < count; i++)
        names[i] = take_array(in, 1);
    paletted section;
    take_indices(in, count, &section, biomes ? WICK_SECTION_BIOMES : WICK_SECTION_CELLS);
    nbt_put_tag(walk->out, NBT_COMPOUND, biomes ? "biomes" : "block_states");
    nbt_put_list(walk->out, "palette", biomes ? NBT_STRING : NBT_COMPOUND, section.count);
    for (uint32_t i = 0; i < section.count && !in->fault; i++) {
        char name[BLOCK_MAX_NAME_BYTES];
        spell_name(in, names[section.values[i]], name);
        if (biomes)
            nbt_put_text(walk->out, name, strlen(name));
        else
            palette_entry_put(walk->out, name, walk->world->data_version);
        if (!biomes && !is_air(name))
            section_set_add_around(&walk->chunk.near_blocks, y);
    }
    if (section.count > 1)
        paletted_put_indices(walk->out, "data", &section,
                             biomes ? bits_for(section.count) : indices_width(section.count),
                             false);
    nbt_put_end(walk->out);
}

static void convert_light(chunk_walk *walk, int32_t y) {
    const unsigned version = walk->world->version;
    for (uint32_t kind = WICK_BLOCK_LIGHT, form = LIGHT_MISSING; kind <= WICK_SKY_LIGHT; kind++) {
        if (version >= POLAR_UNIFORM_LIGHT)
            form = mc_read_number(&walk->in, 1);
        else if (version >= POLAR_SEPARATE_LIGHT || kind == WICK_BLOCK_LIGHT)
            form = mc_read_number(&walk->in, 1) ? LIGHT_ARRAY : LIGHT_MISSING;
        if (form > LIGHT_ARRAY)
            nbt_fail(&walk->in, "a section's light is of unknown form");
        const nbt_span array = mc_read_bytes(&walk->in, form == LIGHT_ARRAY ? WICK_LIGHT_BYTES : 0);
        if (walk->in.fault || form == LIGHT_MISSING ||
            (kind == WICK_BLOCK_LIGHT && form == LIGHT_DARK))
            continue;
        if (kind == WICK_SKY_LIGHT && !section_set_has(&walk->sky_sections, y)) {
            walk->tally->sky_arrays++;
            continue;
        }
        uint8_t uniform[WICK_LIGHT_BYTES];
        memset(uniform, form == LIGHT_BRIGHT ? 0xFF : 0, sizeof uniform);
        nbt_put_array(walk->out, NBT_BYTE_ARRAY, kind == WICK_SKY_LIGHT ? "SkyLight" : "BlockLight",
                      WICK_LIGHT_BYTES);
        buffer_append(walk->out, form == LIGHT_ARRAY ? array.bytes : uniform, WICK_LIGHT_BYTES);
    }
}

static void convert_sections(chunk_walk *walk) {
    const anvil_height height = walk->world->height;
    nbt_put_list(walk->out, "sections", NBT_COMPOUND, height.section_count);
    for (uint32_t i = 0; i < height.section_count && !walk->in.fault; i++) {
        const int32_t y = height.first_section + (int32_t)i;
        const bool is_empty = mc_read_number(&walk->in, 1);
        nbt_put_integer(walk->out, NBT_BYTE, "Y", y);
        convert_palette(walk, y, false, is_empty);
        convert_palette(walk, y, true, is_empty);
        if (!is_empty)
            convert_light(walk, y);
        nbt_put_end(walk->out);
    }
}

// Copies the tags that Polar does not hold apart. Returns whether one of them was the id.
static bool copy_entity_tags(chunk_walk *walk, bool has_id) {
    nbt_reader *in = &walk->in;
    const uint32_t type = mc_read_number(in, 1);
    if (type == NBT_END)
        return false;
    if (type != NBT_COMPOUND)
        nbt_fail(in, "a block entity is not a compound");
    if (walk->world->version < POLAR_UNNAMED_NBT)
        mc_read_bytes(in, mc_read_number(in, 2));
    bool found_id = false;
    for (nbt_tag tag; nbt_next(in, &tag);) {
        nbt_skip(in, tag.type);
        const bool is_id = nbt_span_is(tag.name, "id");
        found_id |= is_id;
        if (!in->fault && !(is_id && has_id) && !nbt_span_is(tag.name, "x") &&
            !nbt_span_is(tag.name, "y") && !nbt_span_is(tag.name, "z"))
            buffer_append(walk->out, tag.start, (size_t)(in->at - tag.start));
    }
    return found_id;
}

// From the lowest bit, its position has 4 bits of x, 23 of y, the sign of y and 4 of z.
static void convert_block_entity(chunk_walk *walk) {
    nbt_reader *in = &walk->in;
    const uint32_t position = mc_read_number(in, 4);
    const int32_t y = (int32_t)(position >> 4 & 0x7FFFFF);
    nbt_put_integer(walk->out, NBT_INT, "x", (int64_t)walk->chunk.x * 16 + (position & 15));
    nbt_put_integer(walk->out, NBT_INT, "y", position >> 27 & 1 ? -y : y);
    nbt_put_integer(walk->out, NBT_INT, "z", (int64_t)walk->chunk.z * 16 + (position >> 28));
    bool has_id = mc_read_number(in, 1);
    if (has_id) {
        char id[BLOCK_MAX_NAME_BYTES];
        spell_name(in, take_array(in, 1), id);
        nbt_put_string(walk->out, "id", id);
    }
    if (walk->world->version < POLAR_CHUNK_USER_DATA || mc_read_number(in, 1))
        has_id |= copy_entity_tags(walk, has_id);
    walk->tally->nameless_block_entities += !has_id;
    nbt_put_end(walk->out);
}

static void keep_bytes(chunk_walk *walk, const char *name, nbt_span bytes, uint64_t *count) {
    if (bytes.size == 0)
        return;
    nbt_put_array(walk->out, NBT_BYTE_ARRAY, name, bytes.size);
    buffer_append(walk->out, bytes.bytes, bytes.size);
    ++*count;
}

// Each has a position, two angles, and bytes whose form the server chose.
static void keep_entities(chunk_walk *walk) {
    nbt_reader *in = &walk->in;
    const uint8_t *start = in->at;
    const uint32_t count = mc_read_varint32(in);
    for (uint32_t i = 0; i < count && !in->fault; i++) {
        mc_read_bytes(in, 3 * sizeof(double) + 2 * sizeof(float));
        take_array(in, 1);
    }
    if (count > 0 && !in->fault)
        keep_bytes(walk, "polar:entities", (nbt_span){start, (size_t)(in->at - start)},
                   &walk->tally->entities);
}

static bool convert_chunk(chunk_walk *walk, problem *why) {
    const polar_world *world = walk->world;
    nbt_reader *in = &walk->in;
    buffer *out = walk->out;
    nbt_restart(out);
    nbt_put_tag(out, NBT_COMPOUND, "");
    nbt_put_integer(out, NBT_INT, "DataVersion", world->data_version);
    nbt_put_integer(out, NBT_INT, "xPos", walk->chunk.x);
    nbt_put_integer(out, NBT_INT, "yPos", world->height.first_section);
    nbt_put_integer(out, NBT_INT, "zPos", walk->chunk.z);
    nbt_put_string(out, "Status", "minecraft:full");
    convert_sections(walk);
    const uint32_t entities = mc_read_varint32(in);
    nbt_put_list(out, "block_entities", NBT_COMPOUND, entities);
    for (uint32_t i = 0; i < entities && !in->fault && out->size <= ANVIL_MAX_CHUNK_BYTES; i++)
        convert_block_entity(walk);
    if (out->size > ANVIL_MAX_CHUNK_BYTES)
        nbt_fail(in, "it is larger than the game's chunks may be");
    if (world->version >= POLAR_ENTITIES)
        keep_entities(walk);
    const uint32_t heightmaps = mc_read_number(in, 4);
    for (int left = __builtin_popcount(heightmaps); left > 0; left--)
        take_array(in, sizeof(uint64_t));
    walk->tally->heightmaps += heightmaps != 0;
    if (world->version >= POLAR_CHUNK_USER_DATA)
        keep_bytes(walk, "polar:user_data", take_array(in, 1), &walk->tally->user_data);
    nbt_put_end(out);
    if (in->fault || out->failed)
        return problem_set(why, "chunk %d, %d: %s", walk->chunk.x, walk->chunk.z,
                           in->fault ? in->fault : "out of memory");
    return true;
}

static int compare_positions(const void *left, const void *right) {
    const polar_chunk *a = left, *b = right;
    return chunk_order_compare(a->x, a->z, b->x, b->z);
}

// Of two chunks at one position, the later in the file comes first.
static int compare_chunks(const void *left, const void *right) {
    const polar_chunk *a = left, *b = right;
    const int order = compare_positions(a, b);
    return order ? order : (a->bytes.size > b->bytes.size) - (a->bytes.size < b->bytes.size);
}

static void sort_chunks(polar_world *world) {
    const size_t listed = world->list.size / sizeof(polar_chunk);
    polar_chunk *chunks = world->chunks = (polar_chunk *)world->list.bytes;
    if (listed > 0)
        qsort(chunks, listed, sizeof *chunks, compare_chunks);
    for (size_t i = 0; i < listed; i++)
        if (i == 0 || compare_positions(&chunks[i], &chunks[world->chunk_count - 1]) != 0)
            chunks[world->chunk_count++] = chunks[i];
}

static bool list_chunks(polar_world *world, nbt_reader in, problem *why) {
    buffer scratch = {0};
    chunk_walk walk = {.world = world, .in = in, .out = &scratch, .tally = &(polar_tally){0}};
    uint32_t left = mc_read_varint32(&walk.in);
    bool done = left <= POLAR_MAX_CHUNKS ||
                problem_set(why, "it has more chunks than the limit of %u", POLAR_MAX_CHUNKS);
    for (; done && left > 0; left--) {
        polar_chunk *chunk = &walk.chunk;
        *chunk = (polar_chunk){.x = (int32_t)mc_read_varint32(&walk.in)};
        chunk->z = (int32_t)mc_read_varint32(&walk.in);
        chunk->bytes = (nbt_span){walk.in.at, (size_t)(walk.in.end - walk.in.at)};
        if (!chunk_fits_a_region(chunk->x) || !chunk_fits_a_region(chunk->z))
            nbt_fail(&walk.in, "it lies beyond the world border");
        done = convert_chunk(&walk, why) && (buffer_append(&world->list, chunk, sizeof *chunk) ||
                                             problem_set(why, "out of memory"));
    }
    buffer_free(&scratch);
    sort_chunks(world);
    if (done && walk.in.at != walk.in.end)
        nbt_fail(&walk.in, "it goes on after its last chunk");
    return done && (!walk.in.fault || problem_set(why, "%s", walk.in.fault));
}

// Leaves `in` over the contents.
static bool read_header(polar_world *world, nbt_reader *in, size_t limit, problem *why) {
    if (!nbt_span_is(mc_read_bytes(in, strlen(POLAR_MAGIC)), POLAR_MAGIC))
        return problem_set(why, "it is not a Polar world: it does not start with " POLAR_MAGIC);
    world->version = mc_read_number(in, 2);
    if (!in->fault && (world->version == 0 || world->version > POLAR_ENTITIES))
        return problem_set(why, "it has Polar version %u, and Wick reads 1 to %d", world->version,
                           POLAR_ENTITIES);
    world->data_version = world->version >= POLAR_DATA_VERSION ? (int32_t)mc_read_varint32(in) : 0;
    if (world->data_version < VERSION_ALL_SECTIONS)
        world->data_version = world->version < POLAR_UNNAMED_NBT ? GAME_1_20_1 : GAME_1_20_2;
    const uint32_t compression = mc_read_number(in, 1), size = mc_read_varint32(in);
    if (in->fault || compression == 0)
        return !in->fault || problem_set(why, "%s", in->fault);
    if (compression != 1)
        return problem_set(why, "compression %u is unknown", compression);
    if (size > limit)
        return problem_set(why, "it inflates past the limit of %zu MiB", limit >> 20);
    if (!buffer_reserve(&world->plain, (size_t)size + 1))
        return problem_set(why, "out of memory");
    const size_t made =
        ZSTD_decompress(world->plain.bytes, size, in->at, (size_t)(in->end - in->at));
    *in = nbt_reader_over((nbt_span){world->plain.bytes, size});
    return made == size || problem_set(why, "the zstd stream is damaged or cut short");
}

bool polar_open(polar_world *world, nbt_span file, size_t limit, problem *why) {
    *world = (polar_world){0};
    nbt_reader in = nbt_reader_over(file);
    if (!read_header(world, &in, limit, why))
        return false;
    const int32_t lowest = (int32_t)(mc_read_number(&in, 1) ^ 128) - 128;
    const int32_t highest = (int32_t)(mc_read_number(&in, 1) ^ 128) - 128;
    if (highest < lowest)
        return problem_set(why, "its highest section, %d, is below its lowest", highest);
    world->height = (anvil_height){lowest, (uint32_t)(highest - lowest + 1)};
    if (world->version >= POLAR_WORLD_USER_DATA)
        world->user_data = take_array(&in, 1);
    return list_chunks(world, in, why);
}

void polar_close(polar_world *world) {
    buffer_free(&world->plain);
    buffer_free(&world->list);
}

bool polar_chunk_to_nbt(const polar_world *world, const polar_chunk *chunk, buffer *out,
                        polar_tally *tally, problem *why) {
    chunk_walk walk = {.world = world,
                       .chunk = *chunk,
                       .in = nbt_reader_over(chunk->bytes),
                       .out = out,
                       .tally = tally};
    for (int i = 0; i < 9; i++) {
        const polar_chunk key = {.x = chunk->x + i % 3 - 1, .z = chunk->z + i / 3 - 1};
        const polar_chunk *near =
            bsearch(&key, world->chunks, world->chunk_count, sizeof key, compare_positions);
        if (near)
            section_set_merge(&walk.sky_sections, &near->near_blocks);
    }
    return convert_chunk(&walk, why);
}
