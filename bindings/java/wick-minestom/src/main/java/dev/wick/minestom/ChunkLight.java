package dev.wick.minestom;

import dev.wick.LightKind;
import dev.wick.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import net.minestom.server.network.packet.server.play.data.LightData;

/**
 * One chunk's light, as the engine last gave it. Sections are numbered as in packets, from the one below the world.
 * An array never changes once it is here, so packets, savers and copies share it.
 */
final class ChunkLight {
    private static final int ARRAY_BYTES = 2048;
    private static final byte[][] UNIFORM = new byte[16][ARRAY_BYTES];

    static {
        for (int level = 0; level < UNIFORM.length; level++) {
            Arrays.fill(UNIFORM[level], (byte) (level * 0x11));
        }
    }

    static final byte[] DARK = UNIFORM[0];

    private final int sections;
    private final boolean hasSky;
    private final byte[][] arrays; // block light, and then sky light
    private final BitSet unsent = new BitSet(0);
    private boolean shown; // until then no client can have this chunk, and there is nobody to update
    private LightData whole;

    ChunkLight(int worldSections, boolean hasSky) {
        this.sections = worldSections + 2;
        this.hasSky = hasSky;
        this.arrays = new byte[2 * sections][];
        Arrays.fill(arrays, DARK);
    }

    static byte[] uniform(int level) {
        return UNIFORM[level];
    }

    boolean hasSky() {
        return hasSky;
    }

    /** Returns whether a client may have other light. One thread at a time may call it. */
    boolean set(LightKind kind, int section, byte[] array) {
        int index = index(kind, section);
        return arrays[index] != array && replace(index, array); // most of a new chunk's sections stay dark
    }

    private synchronized boolean replace(int index, byte[] array) {
        arrays[index] = array;
        whole = null;
        if (shown) {
            unsent.set(index);
        }
        return shown;
    }

    void copyFrom(ChunkLight source) {
        byte[][] theirs;
        synchronized (source) {
            theirs = source.arrays.clone();
        }
        synchronized (this) {
            System.arraycopy(theirs, 0, arrays, 0, arrays.length);
        }
    }

    synchronized int level(LightKind kind, int section, int cell) {
        return arrays[index(kind, section)][cell >> 1] >> (cell & 1) * 4 & 15;
    }

    synchronized byte[] array(LightKind kind, int section) {
        shown = true;
        return arrays[index(kind, section)];
    }

    /** Returns the level of all the section's cells, or {@link World#MIXED} after filling the array. */
    synchronized int lend(LightKind kind, int section, byte[] into) {
        byte[] array = arrays[index(kind, section)];
        int first = array[0] & 15;
        if (array == UNIFORM[first]) {
            return first;
        }
        System.arraycopy(array, 0, into, 0, ARRAY_BYTES);
        return World.MIXED;
    }

    synchronized LightData whole() {
        shown = true;
        if (whole == null) {
            whole = lightData(_ -> true);
        }
        return whole;
    }

    /** The sections that have changed since the last call of this or {@link #markSent}, or null if none has. */
    synchronized LightData takeUnsent() {
        if (unsent.isEmpty()) {
            return null;
        }
        LightData changes = lightData(unsent::get);
        unsent.clear();
        return changes;
    }

    synchronized void markSent() {
        unsent.clear();
    }

    private int index(LightKind kind, int section) {
        return kind == LightKind.SKY ? sections + section : section;
    }

    private LightData lightData(IntPredicate wanted) {
        Part block = part(LightKind.BLOCK, wanted);
        Part sky = part(LightKind.SKY, hasSky ? wanted : _ -> false);
        return new LightData(sky.mask, block.mask, sky.emptyMask, block.emptyMask, sky.arrays, block.arrays);
    }

    private Part part(LightKind kind, IntPredicate wanted) {
        Part part = new Part(new BitSet(), new BitSet(), new ArrayList<>(sections));
        for (int section = 0; section < sections; section++) {
            int index = index(kind, section);
            if (!wanted.test(index)) {
                continue;
            }
            if (arrays[index] == DARK) {
                part.emptyMask.set(section);
            } else {
                part.mask.set(section);
                part.arrays.add(arrays[index]);
            }
        }
        return part;
    }

    private record Part(BitSet mask, BitSet emptyMask, List<byte[]> arrays) {}
}
