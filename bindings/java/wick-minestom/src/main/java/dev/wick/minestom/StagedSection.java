package dev.wick.minestom;

import dev.wick.ChunkBlocks;
import dev.wick.Section;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.instance.palette.Palettes;

/**
 * What edits have written to a section, until it is committed to Minestom's palettes. The engine cannot write those
 * itself: it would have to wait for the chunk's lock, whose holder may be waiting for the engine.
 */
final class StagedSection {
    private final Section found; // the blocks that the edits started from
    private Section whole; // replaces them, unless null
    private final Int2IntMap cells = new Int2IntOpenHashMap(0); // on top of either
    private final Int2ObjectMap<byte[]> payloads = new Int2ObjectOpenHashMap<>(0); // an empty one is a removal
    private int[] foundBiomes;
    private int[] biomes;

    StagedSection(Section found) {
        this.found = found;
    }

    void writeSection(Section blocks) {
        whole = blocks;
        cells.clear();
    }

    void writeCells(short[] indices, int[] states, int count) {
        for (int i = 0; i < count; i++) {
            cells.put(indices[i], states[i]);
        }
    }

    void writeBiomes(int[] before, int[] after) {
        if (biomes == null) {
            foundBiomes = before.clone();
        }
        biomes = after.clone();
    }

    /** Null unless they were written. */
    int[] biomes() {
        return biomes;
    }

    Int2IntMap cells() {
        return cells;
    }

    Int2ObjectMap<byte[]> payloads() {
        return payloads;
    }

    /** Whether {@link #cells} has all that changes in the palettes. */
    boolean isSparse() {
        return whole == null && biomes == null;
    }

    boolean isEmpty() {
        return isSparse() && cells.isEmpty() && payloads.isEmpty();
    }

    void lend(ChunkBlocks into, int sectionY) {
        Section blocks = whole == null ? found : whole;
        if (cells.isEmpty()) {
            into.set(sectionY, blocks);
        } else {
            int[] states = blocks.states();
            cells.forEach((cell, state) -> states[cell] = state);
            into.setStates(sectionY, states);
        }
    }

    /** Returns whether someone else has changed the blocks since they were found. Their changes are kept. */
    boolean commit(Palette blocks, Palette biomePalette, PaletteReader reader) {
        boolean changedSince = !reader.read(blocks).matches(found);
        if (whole != null && changedSince) {
            setDifferences(blocks, found.states(), whole.states());
        } else if (whole != null) {
            load(blocks, whole);
        }
        cells.forEach((cell, state) -> blocks.set(cell & 15, cell >> 8, cell >> 4 & 15, state));
        if (biomes != null) {
            setDifferences(biomePalette, foundBiomes, biomes);
        }
        return changedSince;
    }

    private static void setDifferences(Palette palette, int[] before, int[] after) {
        int side = palette.dimension();
        for (int i = 0; i < after.length; i++) {
            if (after[i] != before[i]) {
                palette.set(i % side, i / side / side, i / side % side, after[i]);
            }
        }
    }

    static void load(Palette palette, Section blocks) {
        int[] states = blocks.palette();
        if (blocks.bits() == 0) {
            palette.fill(states[0]);
        } else if (states != null && isDistinct(states)) {
            // Palette.load takes the width from the palette's length.
            int bits = Math.max(
                    Palette.BLOCK_PALETTE_MIN_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(states.length - 1));
            long[] words = bits == blocks.bits()
                    ? blocks.words()
                    : Palettes.remap(Palette.BLOCK_DIMENSION, blocks.bits(), bits, blocks.words(), index -> index);
            palette.load(states, words);
        } else {
            int[] cells = blocks.states();
            palette.setAll((x, y, z) -> cells[y << 8 | z << 4 | x]);
        }
    }

    private static boolean isDistinct(int[] states) {
        int[] sorted = states.clone();
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] == sorted[i - 1]) {
                return false;
            }
        }
        return true;
    }
}
