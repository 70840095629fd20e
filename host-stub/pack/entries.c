#include "pack/entries.h"

#include <stdlib.h>

#include "anvil/layout.h"
#include "pack/convert/level_dat.h"
#include "pack/world_path.h"
#include "support/file.h"

// Whether the pack has a file, or a dimension's folder of regions, at this world path.
static bool is_taken(const pack_file *pack, member_role role, const char *path) {
    for (uint32_t i = 0; i < pack->member_count; i++) {
        const wick_pack_member *member = &pack->members[i];
        const char *subject;
        if (member_role_of(member, &subject) == role &&
            (role == MEMBER_LOCATION ? mc_span_is((mc_span){member->bytes, member->length}, path)
                                     : strcmp(subject, path) == 0))
            return true;
    }
    return false;
}

// Bukkit's `_nether/DIM-1` becomes `/DIM-1`, where the game looks for it and from where Bukkit
// moves it back, unless the world has a Nether there too.
static bool choose_path(pack_entries *all, const char *packed, char path[PATH_MAX], mc_error *why) {
    for (size_t i = 0; i < ANVIL_SIBLINGS && !all->keeps_siblings; i++) {
        const char *inner = world_path_within(packed, anvil_siblings[i].suffix);
        if (!inner)
            continue;
        all->has_moved = true;
        const bool has_place = world_path_within(inner + 1, anvil_siblings[i].dimension) &&
                               path_format(path, NULL, "/%s/region", anvil_siblings[i].dimension) &&
                               !is_taken(all->pack, MEMBER_LOCATION, path) &&
                               !is_taken(all->pack, MEMBER_FILE, inner);
        return has_place ? path_format(path, why, "%s", inner)
                         : path_format(path, why, BUKKIT_FOLDER "%s", packed);
    }
    return path_format(path, why, "%s", packed);
}

static bool add_entry(pack_entries *all, pack_entry added, const char *path, mc_error *why) {
    added.path = strdup(path);
    if (added.path && mc_put_bytes(&all->list, &added, sizeof added))
        return true;
    free(added.path);
    return mc_fail(why, "out of memory");
}

bool entries_list(pack_entries *all, mc_error *why) {
    for (uint32_t i = 0; i < all->pack->member_count; i++) {
        pack_entry next = {.member = all->pack->members[i]};
        const char *subject;
        char path[PATH_MAX];
        next.role = member_role_of(&next.member, &subject);
        if (next.role == MEMBER_DIMENSION || next.role == MEMBER_LOCATION)
            continue;
        if (next.role != MEMBER_FOREIGN && !world_path_is_safe(subject))
            return mc_fail(why, "%s: its member %s would lie outside the world", all->pack->path,
                           next.member.name);
        if (next.role != MEMBER_FOREIGN && !choose_path(all, subject, path, why))
            return false;
        if (!add_entry(all, next, next.role == MEMBER_FOREIGN ? subject : path, why))
            return false;
    }
    return true;
}

void entries_free(pack_entries *all) {
    EACH_ENTRY(all, each)
    free(each->path);
    mc_buffer_free(&all->list);
    mc_buffer_free(&all->settings);
}

bool entries_add_settings(pack_entries *all, mc_buffer *settings, mc_error *why) {
    if (settings->size == 0 || all->settings.size > 0)
        return true;
    all->settings = *settings;
    *settings = (mc_buffer){0};
    mc_reader reader = mc_reader_over(mc_span_of(&all->settings));
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        const mc_span bytes = mc_nbt_contents(mc_nbt_read(&reader, tag.type), MC_NBT_BYTE_ARRAY);
        char path[PATH_MAX];
        if (!path_format(path, NULL, "/%.*s", (int)tag.name.size, tag.name.bytes) ||
            !world_path_is_settings(path))
            continue;
        if (!bytes.bytes)
            return mc_fail(why, "the pack's %s is missing or damaged", path + 1);
        if (entries_find_file(all, path))
            return mc_fail(why, "the pack has %s twice", path + 1);
        const pack_entry file = {.role = MEMBER_FILE,
                                 .member = {.bytes = bytes.bytes, .length = bytes.size},
                                 .is_plain = true};
        if (!add_entry(all, file, path, why))
            return false;
    }
    return entries_find_file(all, "/" LEVEL_DAT) ||
           mc_fail(why, "the pack's " LEVEL_DAT " is missing or damaged");
}

pack_entry *entries_find_file(const pack_entries *all, const char *path) {
    EACH_ENTRY(all, each)
    if (each->role == MEMBER_FILE && strcmp(each->path, path) == 0)
        return each;
    return NULL;
}

bool entries_find_location(pack_entries *all, const char *dimension, char path[PATH_MAX],
                           mc_error *why) {
    *path = '\0';
    for (uint32_t i = 0; i < all->pack->member_count; i++) {
        const wick_pack_member *member = &all->pack->members[i];
        const char *subject;
        char packed[PATH_MAX];
        if (member_role_of(member, &subject) != MEMBER_LOCATION || strcmp(subject, dimension) != 0)
            continue;
        if (member->length >= PATH_MAX ||
            !path_format(packed, NULL, "%.*s", (int)member->length, (const char *)member->bytes) ||
            !world_path_is_safe(packed) || strcmp(basename(packed), "region") != 0)
            return mc_fail(why, "%s: its member %s names no folder of regions in the world",
                           all->pack->path, member->name);
        return choose_path(all, packed, path, why);
    }
    return true;
}

bool entry_read(const pack_entry *file, member_reader *reader, size_t size, mc_buffer *bytes,
                mc_error *why) {
    if (!file->is_plain)
        return member_read(reader, size, bytes, why) ||
               mc_error_prefix(why, "the pack's member %s", file->member.name);
    const mc_span rest = reader->stored;
    size = size < rest.size ? size : rest.size;
    reader->stored = (mc_span){rest.bytes + size, rest.size - size};
    bytes->size = 0;
    return mc_put_bytes(bytes, rest.bytes, size) || mc_fail(why, "out of memory");
}
