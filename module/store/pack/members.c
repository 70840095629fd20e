#include "store/pack/members.h"

#include <xxhash.h>

#include "store/calls.h"
#include "store/pack/directory.h"

enum { VERSION_HIGH_BYTE_AT = 11 };

// Returns false after the last member, and at a damaged entry.
static bool next_member(member_list *all, wick_pack_member *member, uint64_t *checksum) {
    reader *in = &all->directory;
    if (in->left == 0)
        return false;
    *member = (wick_pack_member){0};
    *checksum = 0;
    if (all->version == PACK_OF_STORE) {
        // A literal would not outlast the module, so the name is a zero byte of the header.
        member->name = (const char *)all->contents.next + VERSION_HIGH_BYTE_AT;
        member->length = all->contents.left;
        in->left = 0;
    } else {
        member->kind = read_u32(in);
        member->length = read_u64(in);
        *checksum = read_u64(in);
        member->name = (const char *)read_span(in, strnlen((const char *)in->next, in->left) + 1);
    }
    member->bytes = read_span(&all->contents, member->length);
    return read_expect(in, member->bytes != NULL);
}

wick_status members_open(member_list *all, const void *bytes, uint64_t length, wick_error *error) {
    const reader whole = {.next = bytes, .left = length};
    pack_header header;
    all->contents = whole;
    TRY(header_read(&header, &all->contents, &all->directory, error));
    all->version = header.version;
    if (header.version == PACK_OF_STORE)
        all->directory = all->contents = whole;
    member_list rest = *all;
    bool has_dimension = false;
    uint64_t checksum;
    for (wick_pack_member member; next_member(&rest, &member, &checksum);)
        has_dimension |= member.kind == WICK_MEMBER_DIMENSION;
    read_expect(&rest.directory, has_dimension && rest.contents.left == 0);
    return reader_status(&rest.directory, "the pack's list of members", error);
}

wick_status members_check(member_list all, wick_error *error) {
    uint64_t checksum;
    for (wick_pack_member member; next_member(&all, &member, &checksum);)
        if (all.version == PACK_OF_MEMBERS && checksum != XXH3_64bits(member.bytes, member.length))
            return fail(error, WICK_DAMAGED, "the pack's member %s fails its checksum",
                        name_printable(member.name, strlen(member.name)).text);
    return WICK_OK;
}

wick_status members_find_dimension(member_list all, const char *name, wick_pack_member *found,
                                   wick_error *error) {
    for (uint64_t checksum; next_member(&all, found, &checksum);)
        if (found->kind == WICK_MEMBER_DIMENSION && (!name || strcmp(found->name, name) == 0))
            return WICK_OK;
    return fail(error, WICK_ABSENT, "the pack has no dimension %s%s",
                name ? name_printable(name, strlen(name)).text : "",
                all.version == PACK_OF_STORE ? ": it holds one store, which has no name" : "");
}

wick_status store_list_members(wick_engine *engine, const void *bytes, uint64_t length,
                               wick_pack_member *members, uint32_t capacity, uint32_t stride,
                               uint32_t *total, wick_error *error) {
    TRY(engine_check(engine, error));
    TRY(strided_check(members, capacity, stride, FIELD_END(wick_pack_member, kind),
                      "the array of members", error));
    if (!total)
        return fail(error, WICK_INVALID, "list_members needs somewhere to put the count");
    member_list all;
    TRY(members_open(&all, bytes, length, error));
    uint64_t checksum;
    size_t count = 0;
    for (wick_pack_member member; next_member(&all, &member, &checksum); count++)
        if (count < capacity)
            sized_put((char *)members + count * stride, stride, &member, sizeof member);
    *total = (uint32_t)count;
    return WICK_OK;
}

static wick_status check_member(wick_engine *engine, const wick_pack_member *member,
                                wick_error *error) {
    if (!member->name || (!member->bytes && member->length > 0))
        return fail(error, WICK_INVALID, "its name or its bytes are NULL");
    if (member->kind > WICK_MEMBER_DATA)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the kind %u", member->kind);
    if (member->kind != WICK_MEMBER_DIMENSION)
        return WICK_OK;
    directory pack;
    const wick_status status = directory_open(&pack, engine, member->bytes, member->length, error);
    directory_close(&pack);
    return status;
}

// Writes the header and the directory to `head`. `entries` is scratch.
static wick_status write_head(wick_engine *engine, const wick_pack_member *members, uint32_t count,
                              uint32_t stride, writer *head, writer *entries, wick_error *error) {
    pack_header header = {.version = PACK_OF_MEMBERS, .length = PACK_HEADER_BYTES};
    bool has_dimension = false;
    for (uint32_t i = 0; i < count; i++) {
        wick_pack_member member;
        strided_read(&member, sizeof member, members, i, stride);
        TRY_PREFIXED(check_member(engine, &member, error), error, "member %u", i);
        has_dimension |= member.kind == WICK_MEMBER_DIMENSION;
        header.length += member.length;
        write_u32(entries, member.kind);
        write_u64(entries, member.length);
        write_u64(entries, XXH3_64bits(member.bytes, member.length));
        write_bytes(entries, member.name, strlen(member.name) + 1);
        if (entries->length > WICK_MAX_CHUNK_BYTES)
            return fail(error, WICK_LIMIT, "the list of members passes the limit of %u MiB",
                        WICK_MAX_CHUNK_BYTES >> 20);
    }
    if (!has_dimension)
        return fail(error, WICK_INVALID, "a pack needs a dimension among its members");
    header.length += entries->length;
    header.stored_length = header.plain_length = (uint32_t)entries->length;
    header.checksum = XXH3_64bits(entries->bytes, entries->length);
    header_write(&header, head);
    write_bytes(head, entries->bytes, entries->length);
    return head->failed || entries->failed ? fail_memory(error) : WICK_OK;
}

wick_status store_join_members(wick_engine *engine, const wick_pack_member *members, uint32_t count,
                               uint32_t stride, wick_write_fn write, void *context,
                               wick_error *error) {
    TRY(engine_check(engine, error));
    TRY(STRIDED_CHECK_INPUT(members, count, stride, kind, "the array of members", error));
    if (!write)
        return fail(error, WICK_INVALID, "join_members needs a function to write with");
    const host_services *services = &engine->services;
    writer head = {.services = services}, entries = {.services = services};
    wick_status status = write_head(engine, members, count, stride, &head, &entries, error);
    if (status == WICK_OK)
        status = pack_output(services, head.bytes, head.length, write, context, error);
    for (uint32_t i = 0; i < count && status == WICK_OK; i++) {
        wick_pack_member member;
        strided_read(&member, sizeof member, members, i, stride);
        status = pack_output(services, member.bytes, member.length, write, context, error);
    }
    writer_free(&head);
    writer_free(&entries);
    return status;
}
