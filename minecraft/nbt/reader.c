#include "minecraft/nbt/reader.h"

#include <math.h>

#include "minecraft/base/bytes.h"

#define STRINGIFY(text) #text
#define SPELL(macro) STRINGIFY(macro)

static const char cut_short[] = "the NBT is cut short, or lies about a length";
static const char unknown_type[] = "the NBT holds a tag of unknown type";

// The size of a number, or of an array's element.
static const uint8_t widths[MC_NBT_LONG_ARRAY + 1] = {
    [MC_NBT_BYTE] = 1,       [MC_NBT_SHORT] = 2,     [MC_NBT_INT] = 4,
    [MC_NBT_LONG] = 8,       [MC_NBT_FLOAT] = 4,     [MC_NBT_DOUBLE] = 8,
    [MC_NBT_BYTE_ARRAY] = 1, [MC_NBT_INT_ARRAY] = 4, [MC_NBT_LONG_ARRAY] = 8};

void mc_reader_fail(mc_reader *reader, const char *fault) {
    reader->fault = reader->fault ? reader->fault : fault;
    reader->at = reader->end;
}

mc_span mc_read_bytes(mc_reader *reader, uint64_t size) {
    if (reader->fault || size > (uint64_t)(reader->end - reader->at)) {
        mc_reader_fail(reader, "it is cut short");
        return (mc_span){0};
    }
    reader->at += size;
    return (mc_span){reader->at - size, (size_t)size};
}

uint64_t mc_read_number(mc_reader *reader, size_t size) {
    const mc_span bytes = mc_read_bytes(reader, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.bytes[i];
    return number;
}

uint64_t mc_read_varint(mc_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 35 && reader->at < reader->end; shift += 7) {
        const uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    mc_reader_fail(reader, reader->at < reader->end ? "a number is too long" : "it is cut short");
    return 0;
}

uint32_t mc_read_varint32(mc_reader *reader) {
    const uint64_t number = mc_read_varint(reader);
    if (number > UINT32_MAX)
        mc_reader_fail(reader, "a number is too long");
    return reader->fault ? 0 : (uint32_t)number;
}

static double only_finite(mc_reader *reader, double value) {
    if (!isfinite(value))
        mc_reader_fail(reader, "a number is not finite");
    return reader->fault ? 0 : value;
}

double mc_read_float(mc_reader *reader) {
    return only_finite(reader, (mc_real){.u32 = (uint32_t)mc_read_number(reader, 4)}.f32);
}

double mc_read_double(mc_reader *reader) {
    return only_finite(reader, (mc_real){.u64 = mc_read_number(reader, 8)}.f64);
}

// The functions that skip take a position and return the next, or NULL after a fault. That keeps
// the position in a register, and they are most of the cost of reading a chunk.

static const uint8_t *refuse(mc_reader *reader, const char *fault) {
    mc_reader_fail(reader, fault);
    return NULL;
}

static inline const uint8_t *skip_bytes(mc_reader *reader, const uint8_t *at, uint64_t size) {
    return size <= (uint64_t)(reader->end - at) ? at + size : refuse(reader, cut_short);
}

static inline const uint8_t *skip_string(mc_reader *reader, const uint8_t *at) {
    return skip_bytes(reader, at, reader->end - at >= 2 ? 2 + mc_load_be16(at) : 2);
}

// The count is read as unsigned, so a negative one fails as too large.
static const uint8_t *skip_array(mc_reader *reader, const uint8_t *at, uint64_t width) {
    return skip_bytes(reader, at, reader->end - at >= 4 ? 4 + mc_load_be32(at) * width : 4);
}

static const uint8_t *read_list_head(mc_reader *reader, const uint8_t *at, mc_nbt_type *element,
                                     size_t *count) {
    if (reader->end - at < 5)
        return refuse(reader, cut_short);
    if (at[0] > MC_NBT_LONG_ARRAY)
        return refuse(reader, unknown_type);
    // Every element takes a byte or more, so a false count fails here and not after a long loop.
    uint32_t claimed = mc_load_be32(at + 1);
    if (claimed > (uint64_t)(reader->end - at - 5) || (claimed > 0 && at[0] == MC_NBT_END))
        return refuse(reader, cut_short);
    *element = (mc_nbt_type)at[0];
    *count = claimed;
    return at + 5;
}

static const uint8_t *skip_payload(mc_reader *reader, const uint8_t *at, unsigned type,
                                   unsigned depth);

static const uint8_t *skip_list(mc_reader *reader, const uint8_t *at, unsigned depth) {
    mc_nbt_type element = MC_NBT_END;
    size_t count = 0;
    at = read_list_head(reader, at, &element, &count);
    if (at && element <= MC_NBT_DOUBLE)
        return skip_bytes(reader, at, (uint64_t)count * widths[element]);
    for (; at && count > 0; count--)
        at = skip_payload(reader, at, element, depth);
    return at;
}

static const uint8_t *skip_compound(mc_reader *reader, const uint8_t *at, unsigned depth) {
    while (at && at < reader->end) {
        unsigned type = *at++;
        if (type == MC_NBT_END)
            return at;
        at = skip_string(reader, at);
        if (at)
            at = type == MC_NBT_STRING ? skip_string(reader, at)
                                       : skip_payload(reader, at, type, depth);
    }
    return refuse(reader, cut_short);
}

static const uint8_t *skip_payload(mc_reader *reader, const uint8_t *at, unsigned type,
                                   unsigned depth) {
    if (type == MC_NBT_COMPOUND || type == MC_NBT_LIST) {
        if (depth >= MC_NBT_MAX_DEPTH)
            return refuse(reader, "the NBT nests more than " SPELL(MC_NBT_MAX_DEPTH) " deep");
        return type == MC_NBT_LIST ? skip_list(reader, at, depth + 1)
                                   : skip_compound(reader, at, depth + 1);
    }
    if (type == MC_NBT_STRING)
        return skip_string(reader, at);
    if (type == MC_NBT_END || type > MC_NBT_LONG_ARRAY)
        return refuse(reader, unknown_type);
    return type <= MC_NBT_DOUBLE ? skip_bytes(reader, at, widths[type])
                                 : skip_array(reader, at, widths[type]);
}

mc_span mc_nbt_skip(mc_reader *reader, mc_nbt_type type) {
    const uint8_t *start = reader->at;
    const uint8_t *next = skip_payload(reader, start, type, reader->depth);
    if (!next)
        return (mc_span){start, 0};
    reader->at = next;
    return (mc_span){start, (size_t)(next - start)};
}

bool mc_nbt_next(mc_reader *reader, mc_nbt_tag *tag) {
    const uint8_t *start = reader->at;
    if (start == reader->end || *start > MC_NBT_LONG_ARRAY) {
        mc_reader_fail(reader, start == reader->end ? cut_short : unknown_type);
        return false;
    }
    if (*start == MC_NBT_END) {
        reader->at++;
        return false;
    }
    const uint8_t *payload = skip_string(reader, start + 1);
    if (!payload)
        return false;
    *tag = (mc_nbt_tag){(mc_nbt_type)*start, {start + 3, (size_t)(payload - start - 3)}, start};
    reader->at = payload;
    return true;
}

mc_span mc_nbt_enter_root(mc_reader *reader) {
    mc_nbt_tag root = {0};
    if (reader->at < reader->end && *reader->at != MC_NBT_COMPOUND)
        mc_reader_fail(reader, "not NBT: it does not start with a compound");
    mc_nbt_next(reader, &root);
    return root.name;
}

size_t mc_nbt_enter_list(mc_reader *reader, mc_nbt_type *element) {
    size_t count = 0;
    *element = MC_NBT_END;
    const uint8_t *first = read_list_head(reader, reader->at, element, &count);
    reader->at = first ? first : reader->end;
    return count;
}

mc_nbt_value mc_nbt_read(mc_reader *reader, mc_nbt_type type) {
    mc_span payload = mc_nbt_skip(reader, type);
    return (mc_nbt_value){reader->fault ? MC_NBT_END : type, payload};
}

bool mc_nbt_parse(mc_span document, mc_nbt_value *root, mc_error *why) {
    mc_reader reader = mc_reader_over(document);
    mc_nbt_enter_root(&reader);
    *root = mc_nbt_read(&reader, MC_NBT_COMPOUND);
    return !reader.fault || mc_fail(why, "%s", reader.fault);
}

mc_nbt_value mc_nbt_find(mc_nbt_value compound, const char *name) {
    if (compound.type == MC_NBT_COMPOUND) {
        mc_reader reader = mc_reader_over(compound.payload);
        for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
            mc_nbt_value member = mc_nbt_read(&reader, tag.type);
            if (mc_span_is(tag.name, name))
                return member;
        }
    }
    return (mc_nbt_value){.type = MC_NBT_END};
}

mc_nbt_value mc_nbt_find_either(mc_nbt_value compound, const char *name, const char *other_name) {
    const mc_nbt_value found = mc_nbt_find(compound, name);
    return found.type != MC_NBT_END ? found : mc_nbt_find(compound, other_name);
}

mc_nbt_list mc_nbt_items(mc_nbt_value list) {
    mc_nbt_list items = {0};
    if (list.type == MC_NBT_LIST) {
        items.reader = mc_reader_over(list.payload);
        items.left = mc_nbt_enter_list(&items.reader, &items.type);
    }
    return items;
}

bool mc_nbt_next_item(mc_nbt_list *items, mc_nbt_value *item) {
    if (items->left == 0)
        return false;
    items->left--;
    *item = mc_nbt_read(&items->reader, items->type);
    return true;
}

bool mc_nbt_integer(mc_nbt_value value, int64_t *number) {
    if (value.type < MC_NBT_BYTE || value.type > MC_NBT_LONG)
        return false;
    uint64_t bits = value.payload.bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < value.payload.size; i++)
        bits = bits << 8 | value.payload.bytes[i];
    *number = (int64_t)bits;
    return true;
}

mc_span mc_nbt_contents(mc_nbt_value value, mc_nbt_type type) {
    if (value.type != type)
        return (mc_span){0};
    size_t head = type == MC_NBT_STRING ? 2 : 4;
    return (mc_span){value.payload.bytes + head, value.payload.size - head};
}
