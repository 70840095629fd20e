#include "pack/timestamps.h"

#include <fcntl.h>
#include <unistd.h>

#include "support/bytes.h"
#include "support/file.h"

static bool transfer(const timestamps *all, uint8_t *into, problem *why) {
    char path[PATH_MAX];
    if (!region_path(path, all->folder, all->position, why))
        return false;
    const int file = open(path, (into ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
    if (file < 0)
        return path_fail(path, why);
    const ssize_t moved = into ? pread(file, into, sizeof all->bytes, REGION_SECTOR_BYTES)
                               : pwrite(file, all->bytes, sizeof all->bytes, REGION_SECTOR_BYTES);
    const bool done = moved < 0 || (!into && fdatasync(file) != 0)
                          ? path_fail(path, why)
                          : moved == sizeof all->bytes ||
                                problem_set(why, "%s: its timestamps are cut short", path);
    close(file);
    return done;
}

bool timestamps_get(timestamps *all, int32_t x, int32_t z, uint32_t *timestamp, problem *why) {
    if (!all->is_read || all->position.x != x >> 5 || all->position.z != z >> 5) {
        all->position = (region_pos){x >> 5, z >> 5};
        all->is_read = transfer(all, all->bytes, why);
    }
    *timestamp = load_be32(all->bytes + 4 * region_slot(x, z));
    return all->is_read;
}

void timestamps_set(timestamps *all, int32_t x, int32_t z, uint32_t timestamp) {
    all->position = (region_pos){x >> 5, z >> 5};
    store_be32(all->bytes + 4 * region_slot(x, z), timestamp);
}

bool timestamps_write(const timestamps *all, problem *why) {
    return transfer(all, NULL, why);
}
