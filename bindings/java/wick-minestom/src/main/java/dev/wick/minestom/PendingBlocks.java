package dev.wick.minestom;

import dev.wick.Box;
import dev.wick.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.BlockVec;

/** Gathers blocks that are set one by one, and gives them to a buffer a section at a time, which is much cheaper. */
final class PendingBlocks {
    private static final int MOST_SECTIONS = 1024; // 8 MiB
    private static final short UNSET = -1;
    private static final int RECENT = 256;

    private static final class Pending {
        final int x;
        final int y;
        final int z;
        final short[] states;
        Map<Integer, byte[]> payloads; // by cell; null until there is one

        Pending(int x, int y, int z, short[] states) {
            this.x = x;
            this.y = y;
            this.z = z;
            this.states = states;
        }
    }

    private final Buffer buffer;
    private final Map<BlockVec, Pending> sections = new LinkedHashMap<>();
    private final List<short[]> spare = new ArrayList<>();
    // A cache in front of the map, in which a row of sections along any axis has no collision.
    private final Pending[] recent = new Pending[RECENT];

    PendingBlocks(Buffer buffer) {
        this.buffer = buffer;
    }

    /** @param payload null for none */
    void set(int x, int y, int z, int state, byte[] payload) {
        int slot = (x >> 4) + (z >> 4) * 17 + (y >> 4) * 101 & RECENT - 1;
        Pending section = recent[slot];
        if (section == null || section.x != x >> 4 || section.y != y >> 4 || section.z != z >> 4) {
            section = find(x >> 4, y >> 4, z >> 4);
            recent[slot] = section;
        }
        int cell = (y & 15) << 8 | (z & 15) << 4 | x & 15;
        section.states[cell] = (short) state;
        if (payload != null) {
            section.payloads = section.payloads == null ? new HashMap<>() : section.payloads;
            section.payloads.put(cell, payload);
        } else if (section.payloads != null) {
            section.payloads.remove(cell);
        }
    }

    void flush() {
        if (!sections.isEmpty()) {
            flushAndRecycle();
            spare.clear();
        }
    }

    private Pending find(int x, int y, int z) {
        BlockVec at = new BlockVec(x, y, z);
        Pending section = sections.get(at);
        if (section == null) {
            if (sections.size() == MOST_SECTIONS) {
                flushAndRecycle();
            }
            section = new Pending(x, y, z, spare.isEmpty() ? new short[4096] : spare.removeLast());
            Arrays.fill(section.states, UNSET);
            sections.put(at, section);
        }
        return section;
    }

    private void flushAndRecycle() {
        sections.values().forEach(this::write);
        sections.values().forEach(section -> spare.add(section.states));
        sections.clear();
        Arrays.fill(recent, null);
    }

    private void write(Pending section) {
        int x = section.x * 16;
        int y = section.y * 16;
        int z = section.z * 16;
        buffer.setBlocks(new Box(x, y, z, x + 15, y + 15, z + 15), section.states, null, Short.toUnsignedInt(UNSET));
        if (section.payloads != null) {
            section.payloads.forEach(
                    (cell, bytes) -> buffer.setPayload(x + (cell & 15), y + (cell >> 8), z + (cell >> 4 & 15), bytes));
        }
    }
}
