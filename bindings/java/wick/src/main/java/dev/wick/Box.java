package dev.wick;

import dev.wick.raw.WickBox;
import java.lang.foreign.MemorySegment;

/// The cells from the least to the greatest on each axis, both included.
public record Box(int minX, int minY, int minZ, int maxX, int maxY, int maxZ) {
    public Box {
        if (minX > maxX || minY > maxY || minZ > maxZ) {
            throw new IllegalArgumentException("a box's least corner lies beyond its greatest");
        }
    }

    /// The number of cells.
    public long volume() {
        return Math.multiplyExact(Math.multiplyExact(maxX + 1L - minX, maxY + 1L - minY), maxZ + 1L - minZ);
    }

    static Box read(MemorySegment box) {
        return new Box(
                WickBox.minX(box),
                WickBox.minY(box),
                WickBox.minZ(box),
                WickBox.maxX(box),
                WickBox.maxY(box),
                WickBox.maxZ(box));
    }

    MemorySegment copyTo(Call call) {
        MemorySegment box = WickBox.allocate(call);
        WickBox.minX(box, minX);
        WickBox.minY(box, minY);
        WickBox.minZ(box, minZ);
        WickBox.maxX(box, maxX);
        WickBox.maxY(box, maxY);
        WickBox.maxZ(box, maxZ);
        return box;
    }
}
