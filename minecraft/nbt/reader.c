#include "minecraft/nbt/reader.h"

#include "minecraft/base/bytes.h"

#define STRINGIFY(text) #text
#define SPELL(macro) STRINGIFY(macro)

static const char cut_short[] = "the NBT is cut short, or lies about a length";
static const char unknown_type[] = "the NBT holds a tag of unknown type";

// The size of a number, or of an array's element.
static const uint8_t widths[NBT_LONG_ARRAY + 1] = {
    [NBT_BYTE] = 1,       [NBT_SHORT] = 2,     [NBT_INT] = 4,
    [NBT_LONG] = 8,       [NBT_FLOAT] = 4,     [NBT_DOUBLE] = 8,
    [NBT_BYTE_ARRAY] = 1, [NBT_INT_ARRAY] = 4, [NBT_LONG_ARRAY] = 8};

void nbt_fail(nbt_reader *reader, const char *fault) {
    reader->fault = reader->fault ? reader->fault : fault;
    reader->at = reader->end;
}

nbt_span mc_read_bytes(nbt_reader *reader, uint64_t size) {
    if (reader->fault || size > (uint64_t)(reader->end - reader->at)) {
        nbt_fail(reader, "it is cut short");
        return (nbt_span){0};
    }
    reader->at += size;
    return (nbt_span){reader->at - size, (size_t)size};
}

uint64_t mc_read_number(nbt_reader *reader, size_t size) {
    const nbt_span bytes = mc_read_bytes(reader, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.bytes[i];
    return number;
}

uint64_t mc_read_varint(nbt_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 35 && reader->at < reader->end; shift += 7) {
        const uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    nbt_fail(reader, reader->at < reader->end ? "a number is too long" : "it is cut short");
    return 0;
}

uint32_t mc_read_varint32(nbt_reader *reader) {
    const uint64_t number = mc_read_varint(reader);
    if (number > UINT32_MAX)
        nbt_fail(reader, "a number is too long");
    return reader->fault ? 0 : (uint32_t)number;
}

// The functions that skip take a position and return the next, or NULL after a fault. That keeps
// the position in a register, and they are most of the cost of reading a chunk.

static const uint8_t *refuse(nbt_reader *reader, const char *fault) {
    nbt_fail(reader, fault);
    return NULL;
}

static inline const uint8_t *skip_bytes(nbt_reader *reader, const uint8_t *at, uint64_t size) {
    return size <= (uint64_t)(reader->end - at) ? at + size : refuse(reader, cut_short);
}

static inline const uint8_t *skip_string(nbt_reader *reader, const uint8_t *at) {
    return skip_bytes(reader, at, reader->end - at >= 2 ? 2 + load_be16(at) : 2);
}

// The count is read as unsigned, so a negative one fails as too large.
static const uint8_t *skip_array(nbt_reader *reader, const uint8_t *at, uint64_t width) {
    return skip_bytes(reader, at, reader->end - at >= 4 ? 4 + load_be32(at) * width : 4);
}

static const uint8_t *read_list_head(nbt_reader *reader, const uint8_t *at, nbt_type *element,
                                     size_t *count) {
    if (reader->end - at < 5)
        return refuse(reader, cut_short);
    if (at[0] > NBT_LONG_ARRAY)
        return refuse(reader, unknown_type);
    // Every element takes a byte or more, so a false count fails here and not after a long loop.
    uint32_t claimed = load_be32(at + 1);
    if (claimed > (uint64_t)(reader->end - at - 5) || (claimed > 0 && at[0] == NBT_END))
        return refuse(reader, cut_short);
    *element = (nbt_type)at[0];
    *count = claimed;
    return at + 5;
}

static const uint8_t *skip_payload(nbt_reader *reader, const uint8_t *at, unsigned type,
                                   unsigned depth);

static const uint8_t *skip_list(nbt_reader *reader, const uint8_t *at, unsigned depth) {
    nbt_type element = NBT_END;
    size_t count = 0;
    at = read_list_head(reader, at, &element, &count);
    if (at && element <= NBT_DOUBLE)
        return skip_bytes(reader, at, (uint64_t)count * widths[element]);
    for (; at && count > 0; count--)
        at = skip_payload(reader, at, element, depth);
    return at;
}

static const uint8_t *skip_compound(nbt_reader *reader, const uint8_t *at, unsigned depth) {
    while (at && at < reader->end) {
        unsigned type = *at++;
        if (type == NBT_END)
            return at;
        at = skip_string(reader, at);
        if (at)
            at = type == NBT_STRING ? skip_string(reader, at)
                                    : skip_payload(reader, at, type, depth);
    }
    return refuse(reader, cut_short);
}

static const uint8_t *skip_payload(nbt_reader *reader, const uint8_t *at, unsigned type,
                                   unsigned depth) {
    if (type == NBT_COMPOUND || type == NBT_LIST) {
        if (depth >= NBT_MAX_DEPTH)
            return refuse(reader, "the NBT nests more than " SPELL(NBT_MAX_DEPTH) " deep");
        return type == NBT_LIST ? skip_list(reader, at, depth + 1)
                                : skip_compound(reader, at, depth + 1);
    }
    if (type == NBT_STRING)
        return skip_string(reader, at);
    if (type == NBT_END || type > NBT_LONG_ARRAY)
        return refuse(reader, unknown_type);
    return type <= NBT_DOUBLE ? skip_bytes(reader, at, widths[type])
                              : skip_array(reader, at, widths[type]);
}

nbt_span nbt_skip(nbt_reader *reader, nbt_type type) {
    const uint8_t *start = reader->at;
    const uint8_t *next = skip_payload(reader, start, type, reader->depth);
    if (!next)
        return (nbt_span){start, 0};
    reader->at = next;
    return (nbt_span){start, (size_t)(next - start)};
}

bool nbt_next(nbt_reader *reader, nbt_tag *tag) {
    const uint8_t *start = reader->at;
    if (start == reader->end || *start > NBT_LONG_ARRAY) {
        nbt_fail(reader, start == reader->end ? cut_short : unknown_type);
        return false;
    }
    if (*start == NBT_END) {
        reader->at++;
        return false;
    }
    const uint8_t *payload = skip_string(reader, start + 1);
    if (!payload)
        return false;
    *tag = (nbt_tag){(nbt_type)*start, {start + 3, (size_t)(payload - start - 3)}, start};
    reader->at = payload;
    return true;
}

nbt_span nbt_enter_root(nbt_reader *reader) {
    nbt_tag root = {0};
    if (reader->at < reader->end && *reader->at != NBT_COMPOUND)
        nbt_fail(reader, "not NBT: it does not start with a compound");
    nbt_next(reader, &root);
    return root.name;
}

size_t nbt_enter_list(nbt_reader *reader, nbt_type *element) {
    size_t count = 0;
    *element = NBT_END;
    const uint8_t *first = read_list_head(reader, reader->at, element, &count);
    reader->at = first ? first : reader->end;
    return count;
}

nbt_value nbt_read(nbt_reader *reader, nbt_type type) {
    nbt_span payload = nbt_skip(reader, type);
    return (nbt_value){reader->fault ? NBT_END : type, payload};
}

bool nbt_parse(nbt_span document, nbt_value *root, problem *why) {
    nbt_reader reader = nbt_reader_over(document);
    nbt_enter_root(&reader);
    *root = nbt_read(&reader, NBT_COMPOUND);
    return !reader.fault || problem_set(why, "%s", reader.fault);
}

nbt_value nbt_find(nbt_value compound, const char *name) {
    if (compound.type == NBT_COMPOUND) {
        nbt_reader reader = nbt_reader_over(compound.payload);
        for (nbt_tag tag; nbt_next(&reader, &tag);) {
            nbt_value member = nbt_read(&reader, tag.type);
            if (nbt_span_is(tag.name, name))
                return member;
        }
    }
    return (nbt_value){.type = NBT_END};
}

nbt_list nbt_items(nbt_value list) {
    nbt_list items = {0};
    if (list.type == NBT_LIST) {
        items.reader = nbt_reader_over(list.payload);
        items.left = nbt_enter_list(&items.reader, &items.type);
    }
    return items;
}

bool nbt_next_item(nbt_list *items, nbt_value *item) {
    if (items->left == 0)
        return false;
    items->left--;
    *item = nbt_read(&items->reader, items->type);
    return true;
}

bool nbt_integer(nbt_value value, int64_t *number) {
    if (value.type < NBT_BYTE || value.type > NBT_LONG)
        return false;
    uint64_t bits = value.payload.bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < value.payload.size; i++)
        bits = bits << 8 | value.payload.bytes[i];
    *number = (int64_t)bits;
    return true;
}

nbt_span nbt_contents(nbt_value value, nbt_type type) {
    if (value.type != type)
        return (nbt_span){0};
    size_t head = type == NBT_STRING ? 2 : 4;
    return (nbt_span){value.payload.bytes + head, value.payload.size - head};
}
