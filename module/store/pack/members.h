// Packs with members: version 2 of docs/pack-format.md. Reading them takes no memory.

#ifndef WICK_STORE_PACK_MEMBERS_H
#define WICK_STORE_PACK_MEMBERS_H

#include "store/pack/header.h"

// An iterator over the host's bytes. The pack of a single store is its own only member.
typedef struct member_list {
    uint32_t version;
    reader directory, contents; // what is left of each
} member_list;

// Checks the header and the directory.
wick_status members_open(member_list *all, const void *bytes, uint64_t length, wick_error *error);

// Checks each member against its checksum.
wick_status members_check(member_list all, wick_error *error);

// Finds the first dimension with this name, or the first of all if that is NULL.
wick_status members_find_dimension(member_list all, const char *name, wick_pack_member *found,
                                   wick_error *error);

#endif
