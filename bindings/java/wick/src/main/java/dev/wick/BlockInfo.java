package dev.wick;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.wick.raw.WickBlockInfo;
import java.lang.foreign.MemorySegment;

/// What a state does to light.
///
/// @param emission from 0 to 15
/// @param opacity from 0 to 15; a step into the cell costs this, and at least 1
/// @param flags `WICK_BLOCK_AIR`, and `WICK_BLOCK_HEIGHTMAP` of each kind that counts the block
/// @param faces 16 rows for each of the six faces, as in `registry.h`; all zero for a full block
public record BlockInfo(int emission, int opacity, int flags, short[] faces) {
    private static final int FACE_ROWS = 6 * 16;

    public BlockInfo {
        Checks.length(faces.length, FACE_ROWS, "faces");
    }

    /// A block without a shape.
    public BlockInfo(int emission, int opacity, int flags) {
        this(emission, opacity, flags, new short[FACE_ROWS]);
    }

    static BlockInfo read(MemorySegment info) {
        return new BlockInfo(
                WickBlockInfo.emission(info),
                WickBlockInfo.opacity(info),
                WickBlockInfo.flags(info),
                WickBlockInfo.faces(info).toArray(JAVA_SHORT));
    }

    void write(MemorySegment info) {
        WickBlockInfo.emission(info, emission);
        WickBlockInfo.opacity(info, opacity);
        WickBlockInfo.flags(info, flags);
        WickBlockInfo.faces(info).copyFrom(MemorySegment.ofArray(faces));
    }
}
