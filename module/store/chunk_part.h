// A stored chunk is two leaves, its light and all the rest, so that a change to one does not copy
// or encode the other. A leaf is decoded, cold, or both, and changes only while it has one owner.

#ifndef WICK_STORE_LEAF_H
#define WICK_STORE_LEAF_H

#include <wick/store.h>

#include "base/list.h"
#include "section/payloads.h"
#include "store/piece.h"
#include "world/dimension.h"
#include "world/encoding.h"

// The numbers are those of the bits of WICK_STORED_CONTENT and WICK_STORED_LIGHT.
typedef enum part { CONTENT, LIGHT, PARTS } part;

// In place of a WICK_PACK_*: encoding the leaf again would give other bytes.
enum { LEVEL_NONE = 0xFF };

// A leaf's compressed bytes. They number states and biomes in the order of first use, and `ids`
// gives the host's, so they are the same in every pack. It never changes once it is filled.
typedef struct frame {
    refcount refs;
    uint8_t level;         // the WICK_PACK_* that says how to decompress it
    uint8_t repeats;       // the one whose packs may copy it, or LEVEL_NONE
    uint32_t plain_length; // 0 for a leaf that is as if it had never been written
    uint32_t length;
    uint32_t id_counts[NAME_KINDS];
    uint32_t ids[]; // by kind; the bytes follow
} frame;

// Takes a frame's head. NULL when memory is refused.
frame *frame_make(const host_services *services, const frame *head);
// These two ignore NULL.
void frame_drop(const host_services *services, frame *cold);
size_t frame_size(const frame *cold);

static inline uint32_t *frame_ids(frame *cold, uint32_t kind) {
    return cold->ids + (kind == WICK_NAME_STATE ? 0 : cold->id_counts[WICK_NAME_STATE]);
}

static inline uint8_t *frame_bytes(frame *cold) {
    return (uint8_t *)(frame_ids(cold, WICK_NAME_BIOME) + cold->id_counts[WICK_NAME_BIOME]);
}

// A section's blocks, biomes or light of one kind: a piece, or one value throughout.
typedef struct field {
    piece *mixed;
    uint32_t value; // for light: a level, WICK_LEVEL_ABSENT, or with a piece WICK_LEVEL_MIXED
} field;

typedef struct stored_section {
    field blocks, biomes;
    payload_list *payloads;
} stored_section;

typedef struct content {
    payload *data;
    payload *heights[WICK_HEIGHTMAP_KINDS]; // 16 bits a column, counted from the lowest y
    size_t carried_bytes;                   // in all of the payloads above and below
    stored_section sections[];
} content;

typedef struct leaf {
    uint32_t owners; // pages
    uint32_t pins;   // stores that need it decoded
    part holds;
    bool written;     // false for one that was made for a change that never came
    list idle;        // among the family's, while it is decoded and not pinned
    size_t weight;    // decoded, with its pieces
    size_t own_bytes; // without them
    frame *cold;
    union {
        void *decoded;
        content *content;
        field *light; // by kind and then section, the outer two included
    };
} leaf;

// What decoded leaves have in common.
typedef struct mould {
    piece_pool pieces;
    int32_t section_count;
    uint32_t air, biome;
} mould;

static inline int light_fields(const mould *form) {
    return 2 * (form->section_count + 2);
}

static inline wick_view field_view(const field *blocks) {
    const packed_section uniform = {.state = blocks->value};
    return packed_view(blocks->mixed ? &blocks->mixed->blocks : &uniform);
}

static inline uint32_t field_block(const field *blocks, uint32_t cell) {
    return blocks->mixed ? packed_get(&blocks->mixed->blocks, cell) : blocks->value;
}

static inline size_t carried_by(const payload *carried) {
    return carried ? sizeof *carried + carried->length : 0;
}

void field_biomes(const field *biomes, uint32_t out[WICK_SECTION_BIOMES]);

// These three give a field that owns a share of its piece, and fail only without memory.

// Takes over the memory of `blocks`, in any case.
bool field_of_blocks(mould *form, packed_section *blocks, field *out);
bool field_of_biomes(mould *form, const uint32_t biomes[WICK_SECTION_BIOMES], field *out);
// `*spare` is a piece of WICK_LIGHT_BYTES or NULL, and is taken if one is needed.
bool field_of_light(mould *form, const uint8_t *array, uint32_t level, piece **spare, field *out);

// Gives `to` a decoded form: that of `from`, sharing all it can, or a blank one if that is NULL.
bool decoded_make(mould *form, leaf *to, const leaf *from);
void decoded_free(mould *form, leaf *from);
// Sets `weight` and `own_bytes`.
void decoded_weigh(const mould *form, leaf *weighed);

#endif
