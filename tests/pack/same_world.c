#include "pack/same_world.h"

#include "anvil/compression.h"
#include "anvil/region.h"
#include "support/check.h"
#include "support/file.h"
#include "support/folder.h"

typedef struct comparison {
    const char *other;
    size_t chunks;
} comparison;

static size_t compare_regions(const char *const folders[2], region_pos position) {
    region_file regions[2];
    mc_buffer storage[2] = {{0}};
    anvil_inflater inflaters[2] = {{0}};
    size_t count = 0;
    for (int i = 0; i < 2; i++)
        assert_int_equal(region_open(&regions[i], folders[i], position, NULL), MC_OK);
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        const int32_t x = position.x * REGION_SIDE + slot % REGION_SIDE,
                      z = position.z * REGION_SIDE + slot / REGION_SIDE;
        stored_chunk stored[2] = {{0}};
        mc_span nbt[2] = {{0}};
        for (int i = 0; i < 2; i++)
            if (region_read(&regions[i], x, z, &storage[i], &stored[i], NULL) == MC_OK)
                assert_int_equal(anvil_inflate(&inflaters[i], stored[i].compression,
                                               stored[i].bytes, ANVIL_MAX_CHUNK_BYTES, &nbt[i],
                                               NULL),
                                 MC_OK);
        require(nbt[0].size == nbt[1].size && stored[0].timestamp == stored[1].timestamp &&
                    (nbt[0].size == 0 || memcmp(nbt[0].bytes, nbt[1].bytes, nbt[0].size) == 0),
                "%s: chunk %d, %d differs", regions[0].path, x, z);
        count += nbt[0].size > 0;
    }
    for (int i = 0; i < 2; i++) {
        region_close(&regions[i]);
        mc_buffer_free(&storage[i]);
        anvil_inflater_free(&inflaters[i]);
    }
    return count;
}

static void compare_files(const char *path, const char *other) {
    mc_buffer a = {0}, b = {0};
    require(file_read_all(path, SIZE_MAX / 2, &a, NULL) &&
                file_read_all(other, SIZE_MAX / 2, &b, NULL) && a.size == b.size &&
                (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0),
            "%s differs from %s", other, path);
    mc_buffer_free(&a);
    mc_buffer_free(&b);
}

static bool compare_entry(void *context, const char *folder, const char *name, mc_error *why) {
    comparison *with = context;
    char path[PATH_MAX], other[PATH_MAX];
    region_pos position;
    if (!path_format(path, why, "%s/%s", folder, name) ||
        !path_format(other, why, "%s/%s", with->other, name))
        return false;
    if (path_is_folder(path)) {
        comparison inner = {other, 0};
        require(path_is_folder(other), "%s is missing", other);
        const bool done = folder_each(path, compare_entry, &inner, why);
        with->chunks += inner.chunks;
        return done;
    }
    if (region_parse_name(name, &position))
        with->chunks += compare_regions((const char *const[]){folder, with->other}, position);
    else if (!strstr(name, ".mcc")) // its chunk is compared with its region
        compare_files(path, other);
    return true;
}

size_t assert_same_world(const char *original, const char *copy) {
    comparison forth = {copy, 0}, back = {original, 0};
    mc_error why;
    assert_done(folder_each(original, compare_entry, &forth, &why) &&
                    folder_each(copy, compare_entry, &back, &why),
                &why);
    return forth.chunks;
}

const char *why_left_out(const host_run *run, const char *what) {
    const json_t *list = json_object_get(run->json, "left_out");
    assert_true(json_is_array(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(text_in(json_array_get(list, i), "what"), what) == 0)
            return text_in(json_array_get(list, i), "reason");
    return "";
}
