// Reads NBT and raw numbers in place: nothing is allocated or copied, and every length is checked.
//
// A reader walks the bytes once. After its first fault it yields nothing, so a caller checks
// `fault` once, at the end. nbt_parse and nbt_find are easier, but slower.

#ifndef MC_NBT_READER_H
#define MC_NBT_READER_H

#include <stdint.h>
#include <string.h>

#include "minecraft/base/error.h"

// Lists and compounds may nest this deeply, as in the game.
#define NBT_MAX_DEPTH 512

typedef enum nbt_type {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTE_ARRAY,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INT_ARRAY,
    NBT_LONG_ARRAY,
} nbt_type;

// Bytes within the NBT.
typedef struct nbt_span {
    const uint8_t *bytes;
    size_t size;
} nbt_span;

static inline bool nbt_span_equals(nbt_span a, nbt_span b) {
    return a.size == b.size && (b.size == 0 || !memcmp(a.bytes, b.bytes, b.size));
}

static inline bool nbt_span_is(nbt_span span, const char *text) {
    return nbt_span_equals(span, (nbt_span){(const uint8_t *)text, strlen(text)});
}

// The rest of a span after `prefix`, or all of it if it starts otherwise.
static inline nbt_span nbt_span_without(nbt_span span, const char *prefix) {
    size_t length = strlen(prefix);
    bool starts = span.size >= length && !memcmp(span.bytes, prefix, length);
    return starts ? (nbt_span){span.bytes + length, span.size - length} : span;
}

// The type and name of a compound's member. Its payload comes next in the reader.
typedef struct nbt_tag {
    nbt_type type;
    nbt_span name;
    const uint8_t *start; // its first byte, for a caller that copies whole tags
} nbt_tag;

typedef struct nbt_reader {
    const uint8_t *at, *end;
    const char *fault; // the first error, or NULL
    unsigned depth;    // the lists and compounds that the caller has entered, if it counts them
} nbt_reader;

static inline nbt_reader nbt_reader_over(nbt_span span) {
    return (nbt_reader){.at = span.bytes, .end = span.bytes + span.size};
}

// Records a fault, unless there is one already. The string must outlive the reader.
void nbt_fail(nbt_reader *reader, const char *fault);

// Raw fields, as packets and other formats have around their NBT. After a fault each gives 0, or an
// empty span whose `bytes` is NULL.
nbt_span mc_read_bytes(nbt_reader *reader, uint64_t size);
uint64_t mc_read_number(nbt_reader *reader, size_t size); // big-endian
// A varint has up to five bytes, so 35 bits. The second call faults on more than 32.
uint64_t mc_read_varint(nbt_reader *reader);
uint32_t mc_read_varint32(nbt_reader *reader);

// Reads the head of the root, which must be a compound. Returns its name.
nbt_span nbt_enter_root(nbt_reader *reader);

// Reads the head of a compound's next member, whose payload the caller must read or skip. Returns
// false after the last one.
bool nbt_next(nbt_reader *reader, nbt_tag *tag);

// Reads the head of a list, and returns the count of payloads that follow.
size_t nbt_enter_list(nbt_reader *reader, nbt_type *element);

// Passes over a payload, checking all of it, and returns its bytes.
nbt_span nbt_skip(nbt_reader *reader, nbt_type type);

// A validated payload. The type NBT_END means that the value is absent.
typedef struct nbt_value {
    nbt_type type;
    nbt_span payload;
} nbt_value;

// The same as nbt_skip, but returns a value, which is absent after a fault.
nbt_value nbt_read(nbt_reader *reader, nbt_type type);

// Checks a whole document and gives its root compound.
bool nbt_parse(nbt_span document, nbt_value *root, problem *why);

// A compound's member. Anything but a compound has none, so calls can be nested.
nbt_value nbt_find(nbt_value compound, const char *name);

// Iterates over the elements of a list. Any other value has none.
typedef struct nbt_list {
    nbt_reader reader;
    nbt_type type;
    size_t left;
} nbt_list;

nbt_list nbt_items(nbt_value list);
bool nbt_next_item(nbt_list *items, nbt_value *item);

// Returns false unless the value is a byte, short, int or long.
bool nbt_integer(nbt_value value, int64_t *number);

// The characters of a string or the big-endian elements of an array, if the value has that type.
// Otherwise `bytes` is NULL.
nbt_span nbt_contents(nbt_value value, nbt_type type);

#endif
