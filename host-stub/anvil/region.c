#include "anvil/region.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "anvil/compression.h"
#include "minecraft/base/bytes.h"
#include "support/file.h"

#define HEADER_BYTES (REGION_HEADER_SECTORS * REGION_SECTOR_BYTES)

int region_pos_compare(const void *left, const void *right) {
    const region_pos *a = left, *b = right;
    return a->z != b->z ? a->z - b->z : a->x - b->x;
}

int region_order_compare(const void *left, const void *right) {
    wick_chunk_pos a, b;
    memcpy(&a, left, sizeof a);
    memcpy(&b, right, sizeof b);
    const region_pos of_a = region_of(a), of_b = region_of(b);
    const int order = region_pos_compare(&of_a, &of_b);
    return order ? order : (int)region_slot(a.x, a.z) - (int)region_slot(b.x, b.z);
}

bool region_parse_name(const char *name, region_pos *position) {
    if (strncmp(name, "r.", 2) != 0)
        return false;
    char *end;
    long x = strtol(name + 2, &end, 10);
    long z = *end ? strtol(end + 1, NULL, 10) : 0;
    if (x < -REGION_MAX_COORDINATE || x > REGION_MAX_COORDINATE || z < -REGION_MAX_COORDINATE ||
        z > REGION_MAX_COORDINATE)
        return false;
    char canonical[48];
    snprintf(canonical, sizeof canonical, "r.%ld.%ld.mca", x, z);
    *position = (region_pos){(int32_t)x, (int32_t)z};
    return strcmp(name, canonical) == 0;
}

bool region_path(char path[PATH_MAX], const char *folder, region_pos position, mc_error *why) {
    return path_format(path, why, "%s/r.%d.%d.mca", folder, position.x, position.z);
}

bool region_external_path(char path[PATH_MAX], const char *folder, int32_t x, int32_t z,
                          mc_error *why) {
    return path_format(path, why, "%s/c.%d.%d.mcc", folder, x, z);
}

static mc_outcome parse_header(region_file *region, const mc_buffer *header, mc_error *why) {
    if (header->size == HEADER_BYTES) {
        for (unsigned slot = 0; slot < REGION_CHUNKS; slot++) {
            region->locations[slot] = mc_load_be32(header->bytes + 4 * slot);
            region->timestamps[slot] = mc_load_be32(header->bytes + REGION_SECTOR_BYTES + 4 * slot);
        }
        return MC_OK;
    }
    // The game leaves files that are empty or hold only zeros.
    for (size_t i = 0; i < header->size; i++)
        if (header->bytes[i])
            return mc_damaged(why, "the file ends within its header, after %zu bytes",
                              header->size);
    return MC_OK;
}

mc_outcome region_open(region_file *region, const char *folder, region_pos position,
                       mc_error *why) {
    region->folder = folder;
    region->position = position;
    region->descriptor = -1;
    region->size = 0;
    region->opened = (struct stat){0};
    memset(region->locations, 0, sizeof region->locations);
    memset(region->timestamps, 0, sizeof region->timestamps);
    if (!region_path(region->path, folder, position, why))
        return MC_FAILED;
    region->descriptor = file_open(region->path, &region->size, why);
    if (region->descriptor < 0 && errno == ENOENT)
        return MC_ABSENT;

    // Should this fail, the region merely counts as changed.
    if (region->descriptor >= 0 && fstat(region->descriptor, &region->opened) == 0)
        region->size = (uint64_t)region->opened.st_size;
    mc_buffer header = {0};
    mc_outcome outcome = MC_FAILED;
    if (region->descriptor >= 0 &&
        file_read_at(region->descriptor, 0,
                     region->size < HEADER_BYTES ? region->size : HEADER_BYTES, &header, why))
        outcome = parse_header(region, &header, why);
    mc_buffer_free(&header);
    if (outcome != MC_OK)
        mc_error_prefix(why, "%s", region->path);
    return outcome;
}

void region_close(region_file *region) {
    if (region->descriptor >= 0)
        close(region->descriptor);
    region->descriptor = -1;
}

bool region_is_unchanged(const region_file *region) {
    const struct stat *then = &region->opened;
    struct stat now;
    if (stat(region->path, &now) != 0)
        return errno == ENOENT && region->descriptor < 0;
    return file_is_same(then, &now) && then->st_size == now.st_size &&
           then->st_mtim.tv_sec == now.st_mtim.tv_sec &&
           then->st_mtim.tv_nsec == now.st_mtim.tv_nsec;
}

static mc_outcome read_external(const region_file *region, int32_t x, int32_t z, mc_buffer *storage,
                                stored_chunk *chunk, mc_error *why) {
    char path[PATH_MAX];
    if (!region_external_path(path, region->folder, x, z, why))
        return MC_FAILED;
    if (!file_read_all(path, ANVIL_MAX_CHUNK_BYTES, storage, why)) {
        mc_outcome outcome = errno == ENOENT || errno == EFBIG ? MC_DAMAGED : MC_FAILED;
        mc_error_prefix(why, "c.%d.%d.mcc", x, z);
        return outcome;
    }
    chunk->bytes = (mc_span){storage->bytes, storage->size};
    return MC_OK;
}

// Reads a chunk's head and stream, and sets `*size` to the two together.
static mc_outcome read_sectors(const region_file *region, uint32_t location, mc_buffer *storage,
                               size_t *size, mc_error *why) {
    uint32_t first_sector = location >> 8;
    uint32_t sectors = location & 0xFF;
    uint64_t offset = (uint64_t)first_sector * REGION_SECTOR_BYTES;
    if (first_sector < REGION_HEADER_SECTORS)
        return mc_damaged(why, "it is said to lie within the file's header");
    if (sectors == 0)
        return mc_damaged(why, "it is said to take no sectors");
    if (offset + REGION_CHUNK_HEAD_BYTES > region->size)
        return mc_damaged(why, "it is said to lie past the end of the file");

    // The last sector of a file need not be whole.
    uint64_t available = region->size - offset;
    uint64_t allotted = (uint64_t)sectors * REGION_SECTOR_BYTES;
    if (!file_read_at(region->descriptor, offset, allotted < available ? allotted : available,
                      storage, why))
        return MC_FAILED;
    uint32_t length = mc_load_be32(storage->bytes);
    uint64_t needed = (uint64_t)length + sizeof length;
    if (length == 0)
        return mc_damaged(why, "its length is 0");
    // Before .mcc files, Spigot let a chunk with the highest count of sectors run on past them.
    if (needed > (sectors == REGION_MAX_SECTORS ? ANVIL_MAX_CHUNK_BYTES : allotted))
        return mc_damaged(why, "its length, %u bytes, does not fit its sectors", length);
    if (needed > available)
        return mc_damaged(why, "the file ends in the middle of it");
    *size = needed;
    if (needed > storage->size && !file_read_at(region->descriptor, offset, needed, storage, why))
        return MC_FAILED;
    return MC_OK;
}

mc_outcome region_read(const region_file *region, int32_t x, int32_t z, mc_buffer *storage,
                       stored_chunk *chunk, mc_error *why) {
    uint32_t location = region->locations[region_slot(x, z)];
    if (location == 0)
        return MC_ABSENT;
    size_t size = 0;
    mc_outcome outcome = read_sectors(region, location, storage, &size, why);
    if (outcome != MC_OK)
        return outcome;
    unsigned compression = storage->bytes[REGION_CHUNK_HEAD_BYTES - 1];
    *chunk = (stored_chunk){
        .compression = compression & ~REGION_EXTERNAL,
        .external = (compression & REGION_EXTERNAL) != 0,
        .bytes = {storage->bytes + REGION_CHUNK_HEAD_BYTES, size - REGION_CHUNK_HEAD_BYTES},
        .timestamp = region->timestamps[region_slot(x, z)]};
    return chunk->external ? read_external(region, x, z, storage, chunk, why) : MC_OK;
}
