// Reads NBT and raw numbers in place: nothing is allocated or copied, and every length is checked.
//
// A reader walks the bytes once. After its first fault it yields nothing, so a caller checks
// `fault` once, at the end. mc_nbt_parse and mc_nbt_find are easier, but slower.

#ifndef MC_NBT_READER_H
#define MC_NBT_READER_H

#include <stdint.h>

#include "minecraft/base/error.h"
#include "minecraft/base/text.h"

// Lists and compounds may nest this deeply, as in the game.
#define MC_NBT_MAX_DEPTH 512

typedef enum mc_nbt_type {
    MC_NBT_END,
    MC_NBT_BYTE,
    MC_NBT_SHORT,
    MC_NBT_INT,
    MC_NBT_LONG,
    MC_NBT_FLOAT,
    MC_NBT_DOUBLE,
    MC_NBT_BYTE_ARRAY,
    MC_NBT_STRING,
    MC_NBT_LIST,
    MC_NBT_COMPOUND,
    MC_NBT_INT_ARRAY,
    MC_NBT_LONG_ARRAY,
} mc_nbt_type;

// Bytes within the NBT.
typedef struct mc_span {
    const uint8_t *bytes;
    size_t size;
} mc_span;

static inline mc_text mc_span_text(mc_span span) {
    return (mc_text){(const char *)span.bytes, span.size};
}

static inline bool mc_span_equals(mc_span a, mc_span b) {
    return a.size == b.size && (b.size == 0 || !memcmp(a.bytes, b.bytes, b.size));
}

static inline bool mc_span_is(mc_span span, const char *text) {
    return mc_span_equals(span, (mc_span){(const uint8_t *)text, strlen(text)});
}

// The rest of a span after `prefix`, or all of it if it starts otherwise.
static inline mc_span mc_span_without(mc_span span, const char *prefix) {
    size_t length = strlen(prefix);
    bool starts = span.size >= length && !memcmp(span.bytes, prefix, length);
    return starts ? (mc_span){span.bytes + length, span.size - length} : span;
}

// The type and name of a compound's member. Its payload comes next in the reader.
typedef struct mc_nbt_tag {
    mc_nbt_type type;
    mc_span name;
    const uint8_t *start; // its first byte, for a caller that copies whole tags
} mc_nbt_tag;

typedef struct mc_reader {
    const uint8_t *at, *end;
    const char *fault; // the first error, or NULL
    unsigned depth;    // the lists and compounds that the caller has entered, if it counts them
} mc_reader;

static inline mc_reader mc_reader_over(mc_span span) {
    // An empty span may be NULL, to which C forbids adding even 0.
    return (mc_reader){.at = span.bytes, .end = span.size ? span.bytes + span.size : span.bytes};
}

// Records a fault, unless there is one already. The string must outlive the reader.
void mc_reader_fail(mc_reader *reader, const char *fault);

// Raw fields, as packets and other formats have around their NBT. After a fault each gives 0, or an
// empty span whose `bytes` is NULL.
mc_span mc_read_bytes(mc_reader *reader, uint64_t size);
uint64_t mc_read_number(mc_reader *reader, size_t size); // big-endian
// A varint has up to five bytes, so 35 bits. The second call faults on more than 32.
uint64_t mc_read_varint(mc_reader *reader);
uint32_t mc_read_varint32(mc_reader *reader);
// Both fault on what is not finite.
double mc_read_float(mc_reader *reader);
double mc_read_double(mc_reader *reader);

// Reads the head of the root, which must be a compound. Returns its name.
mc_span mc_nbt_enter_root(mc_reader *reader);

// Reads the head of a compound's next member, whose payload the caller must read or skip. Returns
// false after the last one.
bool mc_nbt_next(mc_reader *reader, mc_nbt_tag *tag);

// Reads the head of a list, and returns the count of payloads that follow.
size_t mc_nbt_enter_list(mc_reader *reader, mc_nbt_type *element);

// Passes over a payload, checking all of it, and returns its bytes.
mc_span mc_nbt_skip(mc_reader *reader, mc_nbt_type type);

// A validated payload. The type MC_NBT_END means that the value is absent.
typedef struct mc_nbt_value {
    mc_nbt_type type;
    mc_span payload;
} mc_nbt_value;

// The same as mc_nbt_skip, but returns a value, which is absent after a fault.
mc_nbt_value mc_nbt_read(mc_reader *reader, mc_nbt_type type);

// Checks a whole document and gives its root compound.
bool mc_nbt_parse(mc_span document, mc_nbt_value *root, mc_error *why);

// A compound's member. Anything but a compound has none, so calls can be nested.
mc_nbt_value mc_nbt_find(mc_nbt_value compound, const char *name);
// The same for a member with two spellings, of which the first wins.
mc_nbt_value mc_nbt_find_either(mc_nbt_value compound, const char *name, const char *other_name);

// Iterates over the elements of a list. Any other value has none.
typedef struct mc_nbt_list {
    mc_reader reader;
    mc_nbt_type type;
    size_t left;
} mc_nbt_list;

mc_nbt_list mc_nbt_items(mc_nbt_value list);
bool mc_nbt_next_item(mc_nbt_list *items, mc_nbt_value *item);

// Returns false unless the value is a byte, short, int or long.
bool mc_nbt_integer(mc_nbt_value value, int64_t *number);

// The characters of a string or the big-endian elements of an array, if the value has that type.
// Otherwise `bytes` is NULL.
mc_span mc_nbt_contents(mc_nbt_value value, mc_nbt_type type);

#endif
