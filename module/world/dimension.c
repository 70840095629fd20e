// Checks a world's height and a chunk's position against the limits.

#include "world/dimension.h"

#include "base/error.h"

wick_status dimension_init(dimension *out, int32_t min_y, uint32_t height, uint32_t flags,
                           wick_error *error) {
    if (height > WICK_MAX_HEIGHT)
        return fail(error, WICK_LIMIT, "the height is %u, above the limit of %u", height,
                    WICK_MAX_HEIGHT);
    if (height == 0 || height % 16 != 0)
        return fail(error, WICK_INVALID, "the height is %u, not a multiple of 16 from 16 to %u",
                    height, WICK_MAX_HEIGHT);
    if (min_y % 16 != 0)
        return fail(error, WICK_INVALID, "min_y is %d, not a multiple of 16", min_y);
    if (min_y < INT32_MIN + 16 || (int64_t)min_y + height + 15 > INT32_MAX)
        return fail(error, WICK_INVALID,
                    "min_y is %d: the world and a section on each side must fit in 32 bits", min_y);
    if (flags & ~(WICK_WORLD_NO_SKY | WICK_WORLD_ENTERED_FACE))
        return fail(error, WICK_UNSUPPORTED, "this module does not know the world flags 0x%x",
                    flags);
    *out = (dimension){.min_section = min_y / 16,
                       .section_count = (int32_t)height / 16,
                       .sky = !(flags & WICK_WORLD_NO_SKY),
                       .entered_face = flags & WICK_WORLD_ENTERED_FACE};
    return WICK_OK;
}

wick_status chunk_position_check(int32_t x, int32_t z, wick_error *error) {
    const int32_t most = WICK_MAX_CHUNK_COORDINATE;
    if (x < -most || x > most || z < -most || z > most)
        return fail(error, WICK_INVALID, "chunk %d, %d lies beyond the limit of %d", x, z, most);
    return WICK_OK;
}
