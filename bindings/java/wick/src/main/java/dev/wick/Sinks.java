package dev.wick;

import static dev.wick.raw.Abi.WICK_OK;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.wick.raw.WickPayloadFn;
import dev.wick.raw.WickUnpackOptions;
import dev.wick.raw.WickWriteFn;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/// The ways in which the module hands over results of any length. The callbacks run on the caller's
/// thread, and find their receiver in [Call#sink].
final class Sinks {
    static final MemorySegment TAKE_PAYLOAD =
            WickPayloadFn.stub(Sinks::takePayload, Call::callbackFailed, Arena.global());

    private static final MemorySegment MISSING_NAME =
            WickUnpackOptions.Missing.stub(Sinks::missingName, Call::callbackFailed, Arena.global());
    private static final MemorySegment WRITE = WickWriteFn.stub(Sinks::write, Call::callbackFailed, Arena.global());

    private Sinks() {}

    /// Holds the names that a registry lacks until the call has ended, since C gives `missing` no way to fail.
    static final class MissingNames {
        private final List<Consumer<Store.Missing>> reports = new ArrayList<>();

        /// Returns the callback.
        MemorySegment attachTo(Call call) {
            call.sink = this;
            return MISSING_NAME;
        }

        void tell(Store.Missing missing) {
            reports.forEach(report -> report.accept(missing));
        }
    }

    /// The bytes that a call gives to the `wick_write_fn` that it is passed.
    static byte[] written(Call call, ToIntFunction<MemorySegment> writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        call.sink = bytes;
        call.check(writer.applyAsInt(WRITE));
        return bytes.toByteArray();
    }

    /// A call that copies what fits into `room`, and sets [Call#out] to the whole length.
    @FunctionalInterface
    interface Copier {
        int copy(MemorySegment room, int capacity);
    }

    /// The bytes of such a call, or null for `WICK_ABSENT`. Another thread may lengthen them meanwhile.
    static byte[] copied(Call call, Copier copier) {
        MemorySegment all = listed(call, 1, 1024, copier);
        return all == null ? null : all.toArray(JAVA_BYTE);
    }

    /// Likewise for an array of structs.
    static MemorySegment listed(Call call, int stride, int guess, Copier copier) {
        for (int capacity = guess; ; capacity = call.outInt()) {
            MemorySegment room = call.allocate((long) capacity * stride, 8);
            if (!call.isFound(copier.copy(room, capacity))) {
                return null;
            }
            if (call.outInt() <= capacity) {
                return room.asSlice(0, (long) call.outInt() * stride);
            }
        }
    }

    private static int write(MemorySegment context, MemorySegment bytes, long length) {
        ((ByteArrayOutputStream) Call.current().sink)
                .writeBytes(bytesAt(bytes, length).toArray(JAVA_BYTE));
        return WICK_OK;
    }

    private static int takePayload(MemorySegment taker, int cell, MemorySegment bytes, int length) {
        ((PayloadVisitor) Call.current().sink)
                .accept(cell, bytesAt(bytes, length).toArray(JAVA_BYTE));
        return WICK_OK;
    }

    private static void missingName(MemorySegment context, int kind, MemorySegment name, int length, int standIn) {
        String text = EngineCallbacks.text(name, length);
        ((MissingNames) Call.current().sink).reports.add(missing -> missing.accept(kind, text, standIn));
    }
}
