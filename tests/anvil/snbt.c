#include "anvil/snbt.h"

#include <stdio.h>
#include <stdlib.h>

#include "minecraft/base/bytes.h"
#include "minecraft/nbt/members.h"

// By type, from MC_NBT_BYTE. An int has none.
static const char suffixes[] = "bs Lfd";

static mc_nbt_type type_at(const char *at) {
    if (*at == '[')
        return !at[1] || at[2] != ';' ? MC_NBT_LIST
               : at[1] == 'B'         ? MC_NBT_BYTE_ARRAY
               : at[1] == 'I'         ? MC_NBT_INT_ARRAY
                                      : MC_NBT_LONG_ARRAY;
    if (*at == '{' || *at == '\'')
        return *at == '{' ? MC_NBT_COMPOUND : MC_NBT_STRING;
    const char last = at[strcspn(at, ",]}") - 1], *suffix = strchr(suffixes, last);
    return suffix ? (mc_nbt_type)(MC_NBT_BYTE + (suffix - suffixes)) : MC_NBT_INT;
}

static mc_nbt_type element_of(mc_nbt_type array) {
    return array == MC_NBT_BYTE_ARRAY  ? MC_NBT_BYTE
           : array == MC_NBT_INT_ARRAY ? MC_NBT_INT
                                       : MC_NBT_LONG;
}

static const char *put_number(mc_buffer *out, mc_nbt_type type, const char *at) {
    const double wide = strtod(at, NULL);
    uint64_t bits = (uint64_t)strtoll(at, NULL, 10);
    uint32_t narrow;
    memcpy(&narrow, &(float){(float)wide}, sizeof narrow);
    if (type == MC_NBT_DOUBLE)
        memcpy(&bits, &wide, sizeof bits);
    mc_put_number(out, type == MC_NBT_FLOAT ? narrow : bits,
                  type == MC_NBT_FLOAT    ? 4
                  : type == MC_NBT_DOUBLE ? 8
                                          : 1U << (type - 1));
    return at + strcspn(at, ",]}");
}

// Returns where the value ends.
static const char *put_value(mc_buffer *out, mc_nbt_type type, const char *at) {
    if (type <= MC_NBT_DOUBLE)
        return put_number(out, type, at);
    if (type == MC_NBT_STRING) {
        mc_put_text(out, at + 1, strcspn(at + 1, "'"));
        return at + strcspn(at + 1, "'") + 2;
    }
    if (type == MC_NBT_COMPOUND) {
        for (at++; *at != '}'; at += *at == ',') {
            const bool is_quoted = *at == '\'';
            const size_t length = strcspn(at + is_quoted, is_quoted ? "'" : ":");
            const char *value = at + length + 1 + 2 * is_quoted;
            mc_put_number(out, type_at(value), 1);
            mc_put_text(out, at + is_quoted, length);
            at = put_value(out, type_at(value), value);
        }
        mc_put_end(out);
        return at + 1;
    }
    at += type == MC_NBT_LIST ? 1 : 3;
    const mc_nbt_type element = type != MC_NBT_LIST ? element_of(type)
                                : *at == ']'        ? MC_NBT_END
                                                    : type_at(at);
    if (type == MC_NBT_LIST)
        mc_put_number(out, element, 1);
    const size_t count_at = out->size;
    mc_put_number(out, 0, 4);
    for (uint32_t count = 1; *at != ']'; at += *at == ',') {
        at = put_value(out, element, at);
        mc_store_be32(out->bytes + count_at, count++);
    }
    return at + 1;
}

void snbt_put(mc_buffer *out, const char *text) {
    put_value(out, type_at(text), text);
}

mc_buffer snbt_document(const char *compound) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    snbt_put(&out, compound);
    return out;
}

static void print_array(FILE *out, mc_nbt_value array) {
    const mc_nbt_type element = element_of(array.type);
    fprintf(out, "[%c;", element == MC_NBT_BYTE ? 'B' : element == MC_NBT_INT ? 'I' : 'L');
    const mc_span bytes = mc_nbt_contents(array, array.type);
    for (size_t at = 0, size = 1U << (element - 1); at < bytes.size; at += size) {
        int64_t number = 0;
        mc_nbt_integer((mc_nbt_value){element, {bytes.bytes + at, size}}, &number);
        fprintf(out, "%s%lld", at ? "," : "", (long long)number);
    }
    fputc(']', out);
}

static void print_value(FILE *out, mc_nbt_value value) {
    int64_t integer;
    float narrow;
    double wide;
    mc_member member;
    mc_nbt_value item;
    const char *comma = "";
    if (mc_nbt_integer(value, &integer)) {
        fprintf(out, "%lld%.*s", (long long)integer, value.type != MC_NBT_INT,
                suffixes + value.type - 1);
    } else if (value.type == MC_NBT_FLOAT) {
        memcpy(&narrow, &(uint32_t){mc_load_be32(value.payload.bytes)}, sizeof narrow);
        fprintf(out, "%.9gf", narrow + 0.0);
    } else if (value.type == MC_NBT_DOUBLE) {
        memcpy(&wide, &(uint64_t){mc_load_be64(value.payload.bytes)}, sizeof wide);
        fprintf(out, "%.12gd", wide + 0.0);
    } else if (value.type == MC_NBT_STRING) {
        fprintf(out, "'%.*s'", (int)value.payload.size - 2, value.payload.bytes + 2);
    } else if (value.type == MC_NBT_COMPOUND) {
        fputc('{', out);
        for (mc_reader members = mc_members_of(value); mc_next_member(&members, &member);
             comma = ",") {
            fprintf(out, "%s%.*s:", comma, (int)member.name.size, member.name.bytes);
            print_value(out, member.value);
        }
        fputc('}', out);
    } else if (value.type == MC_NBT_LIST) {
        fputc('[', out);
        for (mc_nbt_list items = mc_nbt_items(value); mc_nbt_next_item(&items, &item);
             comma = ",") {
            fputs(comma, out);
            print_value(out, item);
        }
        fputc(']', out);
    } else if (value.type != MC_NBT_END) {
        print_array(out, value);
    }
}

const char *snbt_of(mc_nbt_value value) {
    static char *text;
    size_t length;
    free(text);
    FILE *out = open_memstream(&text, &length);
    print_value(out, value);
    fclose(out);
    return text;
}
