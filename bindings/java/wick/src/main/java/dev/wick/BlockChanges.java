package dev.wick;

import static dev.wick.raw.Abi.WICK_CHANGE_STATES;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.wick.raw.WickBlockChange;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// A batch of notices for [World#blocksChanged]. It is meant to be reused, by one thread at a time.
public final class BlockChanges {
    private static final int INTS = WickBlockChange.BYTES / 4;

    private int[] fields = new int[16 * INTS];
    private int size;

    public void add(int x, int y, int z) {
        append(x, y, z, 0, 0, 0);
    }

    /// With both states, a change that light cannot see costs nothing.
    public void add(int x, int y, int z, int oldState, int newState) {
        append(x, y, z, WICK_CHANGE_STATES, oldState, newState);
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    MemorySegment copyTo(Call call) {
        int ints = size * INTS;
        MemorySegment changes = call.allocate(JAVA_INT, ints);
        MemorySegment.copy(fields, 0, changes, JAVA_INT, 0, ints);
        return changes;
    }

    private void append(int x, int y, int z, int flags, int oldState, int newState) {
        if (size * INTS == fields.length) {
            fields = Arrays.copyOf(fields, 2 * fields.length);
        }
        put(WickBlockChange.X_OFFSET, x);
        put(WickBlockChange.Y_OFFSET, y);
        put(WickBlockChange.Z_OFFSET, z);
        put(WickBlockChange.FLAGS_OFFSET, flags);
        put(WickBlockChange.OLD_STATE_OFFSET, oldState);
        put(WickBlockChange.NEW_STATE_OFFSET, newState);
        size++;
    }

    private void put(long offset, int value) {
        fields[size * INTS + (int) offset / 4] = value;
    }
}
