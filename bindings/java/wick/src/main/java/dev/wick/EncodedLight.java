package dev.wick;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// A chunk's light as it goes on the wire, as [World#encodeLight] last filled it in. It is meant to
/// be reused, by one thread at a time.
public final class EncodedLight {
    private MemorySegment buffer = MemorySegment.NULL;
    private int length;
    private long version;

    public EncodedLight() {}

    /// The chunk's version. Give it as `since` to get only what changes later.
    public long version() {
        return version;
    }

    /// The count of bytes, which is 0 if there is nothing to send.
    public int length() {
        return length;
    }

    /// The bytes, until they are next filled in.
    public MemorySegment bytes() {
        return buffer.asSlice(0, length);
    }

    public byte[] toArray() {
        return bytes().toArray(JAVA_BYTE);
    }

    /// Empties it, and returns room for the next bytes.
    MemorySegment reset(int bytes) {
        filled(0, 0);
        MemorySegment room = buffer.byteSize() < bytes ? Arena.ofAuto().allocate(bytes, 8) : buffer;
        buffer = room;
        return room;
    }

    void filled(int length, long version) {
        this.length = length;
        this.version = version;
    }
}
