#include "minecraft/protocol/light_packet.h"

enum {
    PROTOCOL_1_14 = 477,
    PROTOCOL_1_15_2 = 578,
    PROTOCOL_1_16 = 735, // adds the flag "trust edges"
    PROTOCOL_1_17 = 755, // masks are arrays of longs, and the arrays of light are counted
    PROTOCOL_1_18 = 757,
    PROTOCOL_1_20 = 763, // drops that flag
    PROTOCOL_26_3 = 777, // masks are arrays of bytes
};

// Before 1.17 every client's world has the sections from 0 to 15.
enum { CLASSIC_FIRST_SECTION = -1, CLASSIC_SECTIONS = 18 };
enum { MASK_WORDS = (WICK_MAX_HEIGHT / 16 + 2 + 63) / 64 };

typedef struct section_mask {
    uint64_t words[MASK_WORDS];
    uint32_t length, count; // in bits, up to the highest that is set; of those that are set
} section_mask;

// With no `bytes` it only counts.
typedef struct output {
    uint8_t *bytes;
    size_t size;
} output;

bool mc_is_known_protocol(uint32_t protocol) {
    return (protocol >= PROTOCOL_1_14 && protocol <= PROTOCOL_1_15_2) ||
           (protocol >= PROTOCOL_1_16 && protocol <= PROTOCOL_26_3);
}

bool mc_chunk_packet_has_light(uint32_t protocol) {
    return protocol >= PROTOCOL_1_18;
}

static void put_byte(output *out, uint8_t byte) {
    if (out->bytes)
        out->bytes[out->size] = byte;
    out->size++;
}

static void put_varint(output *out, uint32_t number) {
    for (; number > 0x7F; number >>= 7)
        put_byte(out, (uint8_t)(number | 0x80));
    put_byte(out, (uint8_t)number);
}

// As Java's BitSet gives it, with no zeros at the end: big-endian longs, or bytes, lowest first.
static void put_mask(output *out, const section_mask *mask, uint32_t protocol) {
    if (protocol < PROTOCOL_1_17) {
        put_varint(out, (uint32_t)mask->words[0]);
        return;
    }
    const uint32_t width = protocol < PROTOCOL_26_3 ? 8 : 1,
                   count = (mask->length + 8 * width - 1) / (8 * width);
    put_varint(out, count);
    for (uint32_t i = 0; i < count * width; i++) {
        const uint32_t byte = i ^ (width - 1);
        put_byte(out, (uint8_t)(mask->words[byte / 8] >> byte % 8 * 8));
    }
}

// The bit of a section in the masks, or -1 if the client has no such section.
static int64_t bit_of(const mc_light_packet *packet, uint32_t index) {
    if (packet->protocol >= PROTOCOL_1_17)
        return index;
    const int64_t bit = (int64_t)packet->first_section + index - CLASSIC_FIRST_SECTION;
    return bit >= 0 && bit < CLASSIC_SECTIONS ? bit : -1;
}

// Returns whether any section is in either.
static bool fill_masks(const mc_light_packet *packet, uint32_t kind, section_mask *lit,
                       section_mask *dark) {
    *lit = *dark = (section_mask){0};
    for (uint32_t i = 0; i < packet->section_count; i++) {
        const int64_t bit = bit_of(packet, i);
        if (bit < 0 || packet->levels[kind][i] == WICK_LEVEL_ABSENT)
            continue;
        section_mask *mask = packet->levels[kind][i] == 0 ? dark : lit;
        mask->words[bit / 64] |= UINT64_C(1) << bit % 64;
        mask->length = (uint32_t)bit + 1;
        mask->count++;
    }
    return lit->count + dark->count > 0;
}

static void put_arrays(output *out, const mc_light_packet *packet, uint32_t kind,
                       const section_mask *lit) {
    if (packet->protocol >= PROTOCOL_1_17)
        put_varint(out, lit->count);
    for (uint32_t i = 0; i < packet->section_count; i++) {
        const int64_t bit = bit_of(packet, i);
        if (bit < 0 || !(lit->words[bit / 64] >> bit % 64 & 1))
            continue;
        put_varint(out, WICK_LIGHT_BYTES);
        if (out->bytes)
            packet->write_array(packet->context, kind, i, out->bytes + out->size);
        out->size += WICK_LIGHT_BYTES;
    }
}

size_t mc_write_light_packet(const mc_light_packet *packet, uint8_t *bytes) {
    section_mask sky, block, dark_sky, dark_block;
    const bool has_sky = fill_masks(packet, WICK_SKY_LIGHT, &sky, &dark_sky);
    if (!fill_masks(packet, WICK_BLOCK_LIGHT, &block, &dark_block) && !has_sky)
        return 0;
    output out = {bytes, 0};
    if (packet->has_position) {
        put_varint(&out, (uint32_t)packet->x);
        put_varint(&out, (uint32_t)packet->z);
    }
    // The light is right up to the chunk's edges, so the client need not check them.
    if (packet->protocol >= PROTOCOL_1_16 && packet->protocol < PROTOCOL_1_20)
        put_byte(&out, true);
    put_mask(&out, &sky, packet->protocol);
    put_mask(&out, &block, packet->protocol);
    put_mask(&out, &dark_sky, packet->protocol);
    put_mask(&out, &dark_block, packet->protocol);
    put_arrays(&out, packet, WICK_SKY_LIGHT, &sky);
    put_arrays(&out, packet, WICK_BLOCK_LIGHT, &block);
    return out.size;
}
