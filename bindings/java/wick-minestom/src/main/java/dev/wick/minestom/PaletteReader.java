package dev.wick.minestom;

import dev.wick.ChunkBlocks;
import dev.wick.Section;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.instance.palette.Palettes;

/**
 * Copies a section's blocks out of Minestom's palette as they are packed, into arrays that it reuses.
 *
 * <p>It does not need the chunk's lock. A generator may be writing the palette meanwhile, so the copy may be a mix of
 * before and after, but it is always well formed. Minestom invalidates the chunk after such a write.
 */
final class PaletteReader {
    private static final int ATTEMPTS = 1000;
    private static final long PAUSE_NANOS = 50_000;

    private final long[][] wordsByBits = new long[Integer.SIZE + 1][];
    private final int[] states = new int[1 << Palette.BLOCK_PALETTE_MAX_BITS];
    private int bits;
    private long[] words;
    private int stateCount; // 0 if the cells are states

    PaletteReader read(Palette palette) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            if (tryRead(palette)) {
                return this;
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        throw new IllegalStateException("a section's blocks do not match its palette");
    }

    void lend(ChunkBlocks into, int sectionY) {
        if (bits == 0) {
            into.setUniform(sectionY, states[0]);
        } else {
            into.setPacked(sectionY, bits, words, stateCount == 0 ? null : states, stateCount);
        }
    }

    Section toSection() {
        return new Section(
                bits,
                bits == 0 ? new long[0] : words.clone(),
                stateCount == 0 ? null : Arrays.copyOf(states, stateCount));
    }

    /** Whether the section has the same blocks, packed in the same way. */
    boolean matches(Section section) {
        return bits == section.bits()
                && (bits == 0 || Arrays.equals(words, section.words()))
                && (stateCount == 0
                        || Arrays.equals(states, 0, stateCount, section.palette(), 0, section.palette().length));
    }

    /** Gives each cell whose state is one of those. */
    void findCells(BitSet wanted, IntConsumer each) {
        boolean any = stateCount == 0;
        for (int i = 0; i < stateCount; i++) {
            any |= wanted.get(states[i]);
        }
        if (!any) {
            return;
        }
        int[] cells = toSection().states();
        for (int cell = 0; cell < cells.length; cell++) {
            if (wanted.get(cells[cell])) {
                each.accept(cell);
            }
        }
    }

    long hash(long seed) {
        long hash = mix(seed, bits);
        for (int i = 0; i < stateCount; i++) {
            hash = mix(hash, states[i]);
        }
        long sum = hash; // no term waits for the one before
        for (int i = 0; bits != 0 && i < words.length; i++) {
            sum += mix(mix(mix(hash, i), words[i]), 0); // one round would leave a word's top bits in few others
        }
        return sum;
    }

    private static long mix(long hash, long value) {
        long product = (hash ^ value) * 0x9E3779B97F4A7C15L;
        return product ^ product >>> 32;
    }

    private boolean tryRead(Palette palette) {
        int single = palette.singleValue();
        if (single != -1) {
            bits = 0;
            states[0] = single;
            stateCount = 1;
            return true;
        }
        bits = palette.bitsPerEntry();
        long[] source = palette.indexedValues();
        if (bits == 0 || source == null || source.length != Palettes.arrayLength(Palette.BLOCK_DIMENSION, bits)) {
            return false;
        }
        if (wordsByBits[bits] == null) {
            wordsByBits[bits] = new long[source.length];
        }
        words = wordsByBits[bits];
        System.arraycopy(source, 0, words, 0, words.length);
        // Nothing gives the length of Minestom's palette.
        stateCount = bits > Palette.BLOCK_PALETTE_MAX_BITS ? 0 : highestIndex(words, bits) + 1;
        try {
            for (int i = 0; i < stateCount; i++) {
                states[i] = palette.paletteIndexToValue(i);
            }
        } catch (RuntimeException replacedMeanwhile) {
            return false;
        }
        return palette.bitsPerEntry() == bits;
    }

    /** Finds it a bit at a time from the top, asking of all of a word's cells at once whether one has those bits. */
    static int highestIndex(long[] words, int bits) {
        long ones = Palettes.broadcast(bits, 1);
        long topBits = ones << bits - 1;
        long lowBits = topBits - ones;
        int highest = 0;
        for (int bit = 1 << bits - 1; bit != 0; bit >>= 1) {
            long wanted = ones * (highest | bit);
            long allLack = -1;
            for (long word : words) {
                long lacking = ~word & wanted;
                allLack &= (lacking & lowBits) + lowBits | lacking;
            }
            if ((allLack & topBits) != topBits) {
                highest |= bit;
            }
        }
        return highest;
    }
}
