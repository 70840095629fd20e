package dev.wick;

import static dev.wick.raw.Abi.WICK_LIGHT_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.wick.raw.WickLightPacket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/// What the game's light packets carry, as [World#readPacket] last filled it in. In the masks, bit 0
/// is the section below the world. It is meant to be reused, by one thread at a time.
public final class LightPacket {
    final MemorySegment packet = WickLightPacket.allocate(Arena.ofAuto());
    private MemorySegment buffer = MemorySegment.NULL;

    public LightPacket() {}

    /// The chunk's version. Give it as `since` to get only what changes later.
    public long version() {
        return WickLightPacket.version(packet);
    }

    /// The sections that have an array.
    public BitSet mask(LightKind kind) {
        return bits(WickLightPacket.MASKS_OFFSET, kind);
    }

    /// The sections that are 0 throughout.
    public BitSet emptyMask(LightKind kind) {
        return bits(WickLightPacket.EMPTY_MASKS_OFFSET, kind);
    }

    public int arrayCount(LightKind kind) {
        return packet.get(JAVA_INT, WickLightPacket.ARRAY_COUNTS_OFFSET + 4L * kind.id);
    }

    /// Copies the 2,048 bytes of the mask's `index`th section.
    public void copyArray(LightKind kind, int index, byte[] into) {
        long start = offsetOf(WickLightPacket.ARRAYS_OFFSET, kind)
                + (long) Objects.checkIndex(index, arrayCount(kind)) * WICK_LIGHT_BYTES;
        MemorySegment.copy(buffer, JAVA_BYTE, start, into, 0, WICK_LIGHT_BYTES);
    }

    /// A new array for each section of the mask, lowest first.
    public List<byte[]> arrays(LightKind kind) {
        List<byte[]> arrays = new ArrayList<>(arrayCount(kind));
        for (int index = 0; index < arrayCount(kind); index++) {
            arrays.add(new byte[WICK_LIGHT_BYTES]);
            copyArray(kind, index, arrays.getLast());
        }
        return arrays;
    }

    /// Empties the packet, and returns room for the next.
    MemorySegment reset(int bytes) {
        packet.fill((byte) 0);
        WickLightPacket.size(packet, WickLightPacket.BYTES);
        MemorySegment room = buffer.byteSize() < bytes ? Arena.ofAuto().allocate(bytes, 8) : buffer;
        buffer = room;
        return room;
    }

    private BitSet bits(long field, LightKind kind) {
        long[] words = new long[WickLightPacket.maskWords(packet)];
        for (int word = 0; word < words.length; word++) {
            words[word] = buffer.get(JAVA_LONG, offsetOf(field, kind) + 8L * word);
        }
        return BitSet.valueOf(words);
    }

    private long offsetOf(long field, LightKind kind) {
        return packet.get(JAVA_LONG, field + 8L * kind.id) - buffer.address();
    }
}
