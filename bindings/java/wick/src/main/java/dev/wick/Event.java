package dev.wick;

import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.wick.raw.WickEvent;
import java.lang.foreign.MemorySegment;

/// What a world tells its host. The header that defines a `WICK_EVENT_*` says which fields it uses.
///
/// @param subject the [Handle#id] of an edit, or 0
/// @param data a copy, whose numbers are in the machine's byte order
public record Event(int kind, int detail, int x, int y, int z, long subject, long value, long total, byte[] data) {
    private static final byte[] NO_DATA = {};

    static Event read(MemorySegment event) {
        int length = WickEvent.dataBytes(event);
        return new Event(
                WickEvent.kind(event),
                WickEvent.detail(event),
                WickEvent.x(event),
                WickEvent.y(event),
                WickEvent.z(event),
                WickEvent.subject(event),
                WickEvent.value(event),
                WickEvent.total(event),
                length == 0 ? NO_DATA : bytesAt(WickEvent.data(event), length).toArray(JAVA_BYTE));
    }
}
