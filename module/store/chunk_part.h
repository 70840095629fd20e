// A stored chunk has two parts, its light and its content (all the rest), so that a change to one
// does not copy or encode the other. A part is decoded, cold (compressed), or both. It is shared
// between pages, and changes only while it has one owner.

#ifndef WICK_STORE_CHUNK_PART_H
#define WICK_STORE_CHUNK_PART_H

#include <wick/store.h>

#include "base/list.h"
#include "section/payloads.h"
#include "store/intern.h"
#include "world/dimension.h"
#include "world/encoding.h"

// The numbers are those of the bits of WICK_STORED_CONTENT and WICK_STORED_LIGHT.
typedef enum part_kind { CONTENT, LIGHT, PARTS } part_kind;

// In place of a WICK_PACK_*: encoding the part again would give other bytes.
enum { LEVEL_NONE = 0xFF };

// A part's compressed bytes. They number states and biomes in the order of first use, and `ids`
// gives the host's, so they are the same in every pack. It never changes once it is filled.
typedef struct cold_frame {
    refcount refs;
    uint8_t level;         // the WICK_PACK_* that says how to decompress it
    uint8_t repeats;       // the level whose packs can copy it as it is, or LEVEL_NONE
    uint32_t plain_length; // 0 for a part that is as if it had never been written
    uint32_t length;
    uint32_t id_counts[NAME_KINDS];
    uint32_t ids[]; // by kind; the bytes follow
} cold_frame;

// Allocates a frame with the fields of `head`. NULL when memory is refused.
cold_frame *frame_make(const host_services *services, const cold_frame *head);
// These two ignore NULL.
void frame_drop(const host_services *services, cold_frame *cold);
size_t frame_size(const cold_frame *cold);

static inline uint32_t *frame_ids(cold_frame *cold, uint32_t kind) {
    return cold->ids + (kind == WICK_NAME_STATE ? 0 : cold->id_counts[WICK_NAME_STATE]);
}

static inline uint8_t *frame_bytes(cold_frame *cold) {
    return (uint8_t *)(frame_ids(cold, WICK_NAME_BIOME) + cold->id_counts[WICK_NAME_BIOME]);
}

// A section's blocks, biomes or light of one kind: an interned section, or one value throughout.
typedef struct section_field {
    interned_section *mixed;
    uint32_t value; // for light: a level, WICK_LEVEL_ABSENT or WICK_LEVEL_MIXED
} section_field;

typedef struct stored_section {
    section_field blocks, biomes;
    payload_list *payloads;
} stored_section;

typedef struct content {
    payload *data;
    payload *heights[WICK_HEIGHTMAP_KINDS]; // 16 bits a column, counted from the lowest y
    size_t payload_bytes;                   // in all of the payloads above and below
    stored_section sections[];
} content;

typedef struct chunk_part {
    uint32_t owners; // the pages that point to it
    uint32_t pins;   // stores that need it decoded
    part_kind which;
    bool written;     // false if it was created for a change that then failed
    list idle;        // in the group's LRU list, while it is decoded and not pinned
    size_t weight;    // decoded bytes, with its interned sections
    size_t own_bytes; // without them
    cold_frame *cold;
    union {
        void *decoded;
        content *content;
        section_field *light; // by kind and then section, the outer two included
    };
} chunk_part;

// What all decoded parts of a clone group have in common.
typedef struct part_schema {
    intern_pool interned;
    int32_t section_count;
    uint32_t air, biome;
} part_schema;

static inline int light_fields(const part_schema *schema) {
    return 2 * (schema->section_count + 2);
}

static inline wick_view field_view(const section_field *blocks) {
    const packed_section uniform = {.state = blocks->value};
    return packed_view(blocks->mixed ? &blocks->mixed->blocks : &uniform);
}

static inline uint32_t field_block(const section_field *blocks, uint32_t cell) {
    return blocks->mixed ? packed_get(&blocks->mixed->blocks, cell) : blocks->value;
}

static inline size_t payload_size(const payload *item) {
    return item ? sizeof *item + item->length : 0;
}

static inline size_t payloads_size(const payload_list *all) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < payload_count(all); i++)
        bytes += payload_size(all->items[i].content);
    return bytes;
}

void field_biomes(const section_field *biomes, uint32_t out[WICK_SECTION_BIOMES]);

// These three give a field that holds a reference to its interned section, and fail only without
// memory. The first always takes over the memory of `blocks`.
bool field_of_blocks(part_schema *schema, packed_section *blocks, section_field *out);
bool field_of_biomes(part_schema *schema, const uint32_t biomes[WICK_SECTION_BIOMES],
                     section_field *out);
// `*spare` is NULL or a preallocated section of WICK_LIGHT_BYTES, which is taken if needed.
bool field_of_light(part_schema *schema, const uint8_t *array, uint32_t level,
                    interned_section **spare, section_field *out);

// Gives `to` a decoded form: that of `from`, sharing all it can, or a blank one if that is NULL.
bool decoded_make(part_schema *schema, chunk_part *to, const chunk_part *from);
void decoded_free(part_schema *schema, chunk_part *from);
// Sets `weight` and `own_bytes`.
void decoded_measure(const part_schema *schema, chunk_part *measured);

#endif
