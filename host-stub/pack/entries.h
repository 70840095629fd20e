// Lists what a pack holds besides its stores, each with the world path at which it is to be
// written. Every path has passed world_path_is_safe.

#ifndef HOST_PACK_ENTRIES_H
#define HOST_PACK_ENTRIES_H

#include <limits.h>

#include "minecraft/nbt/writer.h"
#include "pack/file.h"
#include "pack/member.h"

// Where the files of a Bukkit folder go that have no place in the game's own layout. The folder's
// suffix follows.
#define BUKKIT_FOLDER "/bukkit"

// A member other than a dimension or its location, or a settings file from a store's data.
typedef struct pack_entry {
    member_role role;
    char *path; // or the name of a foreign member
    wick_pack_member member;
    bool is_plain; // its bytes are not compressed
    bool is_done;  // for the caller
} pack_entry;

// Set the first two fields, and zero the rest.
typedef struct pack_entries {
    const pack_file *pack;
    bool keeps_siblings; // or else what was in Bukkit's folders moves into the world's own
    bool has_moved;      // something did
    mc_buffer list;
    mc_buffer settings;
} pack_entries;

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared
#define EACH_ENTRY(all, each)                                                                      \
    for (pack_entry *each = (pack_entry *)(all)->list.bytes,                                       \
                    *end_ = (each) ? (each) + (all)->list.size / sizeof(pack_entry) : NULL;        \
         (each) != end_; (each)++)
// NOLINTEND(bugprone-macro-parentheses)

bool entries_list(pack_entries *all, mc_error *why);
void entries_free(pack_entries *all);

// The pack of a single store has the world's settings in the store's data. Takes them over.
bool entries_add_settings(pack_entries *all, mc_buffer *settings, mc_error *why);

pack_entry *entries_find_file(const pack_entries *all, const char *path);

// Gives the world path of a dimension's folder of regions, or an empty one if the pack has none.
bool entries_find_location(pack_entries *all, const char *dimension, char path[PATH_MAX],
                           mc_error *why);

// As member_read, for a file. `reader` starts with the member's bytes.
bool entry_read(const pack_entry *file, member_reader *reader, size_t size, mc_buffer *bytes,
                mc_error *why);

#endif
