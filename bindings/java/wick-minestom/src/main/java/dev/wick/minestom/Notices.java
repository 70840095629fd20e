package dev.wick.minestom;

import dev.wick.BlockChanges;
import dev.wick.World;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/** The changes to one chunk that the engine has not been told of. A batch's thousands cost a bit for each section. */
final class Notices {
    private static final int MOST_BLOCKS = 64;
    private static final int FIELDS = 3;

    private final IntArrayList blocks = new IntArrayList(FIELDS); // section << 12 | cell, old state, new state
    private final BitSet sections = new BitSet();

    void addBlock(int section, int cell, int oldState, int newState) {
        if (blocks.size() == MOST_BLOCKS * FIELDS) {
            sections.set(section);
        } else {
            blocks.add(section << 12 | cell);
            blocks.add(oldState);
            blocks.add(newState);
        }
    }

    void addSections(int from, int to) {
        sections.set(from, to);
    }

    /** Tells the world of the sections, and leaves the single blocks in {@code changes}. */
    void tell(World world, BlockChanges changes, int chunkX, int minSection, int chunkZ) {
        for (int i = 0; i < blocks.size(); i += FIELDS) {
            int at = blocks.getInt(i);
            if (!sections.get(at >> 12)) {
                changes.add(
                        chunkX * 16 + (at & 15),
                        minSection * 16 + (at >> 8),
                        chunkZ * 16 + (at >> 4 & 15),
                        blocks.getInt(i + 1),
                        blocks.getInt(i + 2));
            }
        }
        for (int section = sections.nextSetBit(0); section >= 0; section = sections.nextSetBit(section + 1)) {
            world.sectionChanged(chunkX, minSection + section, chunkZ);
        }
    }
}
