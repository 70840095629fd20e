#include "anvil/data_pack.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "anvil/archive.h"
#include "blocks/text_encoding.h"
#include "support/file.h"

// A parsed value takes up to a hundred times the bytes of its text, which a zip shrinks to nothing.
#define MAX_JSON_VALUES 1048576

static bool spell_place(const char *registry, mc_span id, char place[PATH_MAX]) {
    char name[PATH_MAX];
    if (id.size == 0 ||
        !path_format(name, NULL, "%s%.*s",
                     memchr(id.bytes, ':', id.size) ? "" : "minecraft:", (int)id.size, id.bytes))
        return false;
    int colon = (int)strcspn(name, ":");
    return name[colon] && !strstr(name, "..") &&
           path_format(place, NULL, "data/%.*s/%s/%s.json", colon, name, registry,
                       name + colon + 1);
}

// The game goes on without a pack that has been taken away.
static mc_outcome read_from(const char *pack, const char *place, mc_buffer *text, mc_error *why) {
    char path[PATH_MAX];
    if (access(pack, F_OK) != 0)
        return MC_ABSENT;
    if (!path_is_folder(pack))
        return archive_read(pack, place, MAX_SETTINGS_BYTES, text, why);
    if (!path_format(path, why, "%s/%s", pack, place))
        return MC_FAILED;
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return MC_ABSENT;
    return file_read_all(path, MAX_SETTINGS_BYTES, text, why) ? MC_OK : MC_FAILED;
}

// At least as many as there are.
static size_t count_values(const mc_buffer *text) {
    size_t count = 1;
    for (size_t i = 0; i < text->size; i++)
        count += text->bytes[i] == ',' || text->bytes[i] == '[' || text->bytes[i] == '{';
    return count;
}

// To the game all numbers are of one kind, and of any size.
static json_t *parse(const mc_buffer *text, mc_error *why) {
    if (count_values(text) > MAX_JSON_VALUES) {
        mc_fail(why, "it has too many values");
        return NULL;
    }
    size_t length;
    char *decoded = text_decode(text->bytes, text->size, &length, why);
    if (!decoded)
        return NULL;
    json_error_t error;
    json_t *root = json_loadb(decoded, length, JSON_DECODE_INT_AS_REAL, &error);
    free(decoded);
    if (!root)
        mc_fail(why, "line %d: %s", error.line, error.text);
    return root;
}

static json_t *load_from(const char *pack, const char *place, mc_error *fault) {
    mc_buffer text = {0};
    mc_outcome outcome = read_from(pack, place, &text, fault);
    json_t *found = outcome == MC_OK ? parse(&text, fault) : NULL;
    if (!found && outcome != MC_ABSENT)
        mc_error_prefix(fault, "%s: %s", pack, place);
    mc_buffer_free(&text);
    return found;
}

json_t *data_packs_find(const data_packs *packs, const char *registry, mc_span id) {
    static const char prefix[] = "file/"; // the others are the game's own, and those of mods
    const size_t skipped = sizeof prefix - 1;
    char place[PATH_MAX], pack[PATH_MAX];
    if (packs->enabled.type != MC_NBT_LIST || !spell_place(registry, id, place))
        return NULL;
    json_t *latest = NULL;
    mc_nbt_value item;
    for (mc_nbt_list items = mc_nbt_items(packs->enabled); mc_nbt_next_item(&items, &item);) {
        mc_span name = mc_nbt_contents(item, MC_NBT_STRING);
        if (name.size <= skipped || memcmp(name.bytes, prefix, skipped) != 0 ||
            !path_format(pack, NULL, "%s/datapacks/%.*s", packs->world, (int)(name.size - skipped),
                         name.bytes + skipped))
            continue;
        json_t *found = load_from(pack, place, packs->fault);
        if (found) {
            json_decref(latest);
            latest = found;
        }
    }
    return latest;
}
