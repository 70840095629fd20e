package dev.wick;

import static dev.wick.raw.Abi.WICK_ABSENT;
import static dev.wick.raw.Abi.WICK_ACCESS_WRITE;
import static dev.wick.raw.Abi.WICK_LIGHT_BYTES;
import static dev.wick.raw.Abi.WICK_OK;
import static dev.wick.raw.Abi.WICK_SECTION_BIOMES;
import static dev.wick.raw.Abi.WICK_SECTION_CELLS;
import static dev.wick.raw.Abi.WICK_SUPPLIER_LASTING_VIEWS;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.wick.raw.WickLentChunk;
import dev.wick.raw.WickPayloadFn;
import dev.wick.raw.WickSupplier;
import dev.wick.raw.WickView;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// A world's `wick_supplier`, over a [ChunkSupplier].
final class Lending {
    static final Contexts<Lending> WORLDS = new Contexts<>();
    static final MemorySegment MAKE_VIEW =
            WickLentChunk.MakeView.stub(Lending::makeView, Call::callbackFailed, Arena.global());

    private static final System.Logger LOGGER = System.getLogger("dev.wick");
    private static final MemorySegment ACQUIRE =
            WickSupplier.Acquire.stub(Lending::acquire, Call::callbackFailed, Arena.global());
    private static final MemorySegment RELEASE = WickSupplier.Release.stub(
            Lending::release,
            thrown -> LOGGER.log(System.Logger.Level.ERROR, "a loan's release failed", thrown),
            Arena.global());
    private static final MemorySegment VIEW_LIGHT =
            WickSupplier.ViewLight.stub(Lending::viewLight, Call::callbackFailed, Arena.global());

    final Engine engine;
    private final ChunkSupplier supplier;

    Lending(Engine engine, ChunkSupplier supplier) {
        this.engine = engine;
        this.supplier = supplier;
    }

    /// A thread's loan from one engine. It keeps the memory that the module reads reachable.
    static final class Borrowed {
        private final Borrowed next;
        private final int[] biomes = new int[WICK_SECTION_BIOMES];
        private final byte[] light = new byte[WICK_LIGHT_BYTES];
        private final MemorySegment lentLight = Arena.ofAuto().allocate(WICK_LIGHT_BYTES, 8);
        private Lending from;
        private Loan loan;
        private ChunkBlocks blocks;
        private short[] cells;
        private int[] states;

        private Borrowed(Borrowed next) {
            this.next = next;
        }

        /// The thread's loan from `lending`, or an unused one for null.
        private static Borrowed find(Call call, Lending lending) {
            for (Borrowed each = call.stack.borrowed; each != null; each = each.next) {
                if (each.from == lending) {
                    return each;
                }
            }
            call.stack.borrowed = new Borrowed(call.stack.borrowed);
            return call.stack.borrowed;
        }

        private WritableLoan writable() {
            if (loan instanceof WritableLoan writable) {
                return writable;
            }
            throw new IllegalStateException("every loan of a writable world must be a WritableLoan");
        }
    }

    static MemorySegment table(MemorySegment context, WorldOptions options, Call call) {
        MemorySegment table = WickSupplier.allocate(call);
        WickSupplier.flags(table, options.supplierFlags | WICK_SUPPLIER_LASTING_VIEWS);
        WickSupplier.context(table, context);
        WickSupplier.acquire(table, ACQUIRE);
        WickSupplier.release(table, RELEASE);
        WickSupplier.viewBlocks(table, NativeFiles.loader().findOrThrow("wick_linked_view_blocks"));
        WickSupplier.leastBits(table, options.leastBits);
        WickSupplier.mostBits(table, options.mostBits);
        WickSupplier.directBits(table, options.directBits);
        WickSupplier.heightmaps(table, options.heightmaps);
        WickSupplier.viewLight(table, options.lendsLight ? VIEW_LIGHT : MemorySegment.NULL);
        if (options.isWritable) {
            Writing.addTo(table);
        }
        return table;
    }

    private static Call callback(MemorySegment context) {
        return Call.callback(WORLDS.get(context).engine);
    }

    private static Borrowed borrowed(Call call, MemorySegment context) {
        return Borrowed.find(call, WORLDS.get(context));
    }

    private static int acquire(MemorySegment context, int chunkX, int chunkZ, int access, MemorySegment chunk) {
        try (Call call = callback(context)) {
            Lending lending = WORLDS.get(context);
            Borrowed borrowed = Borrowed.find(call, null);
            Loan loan = lending.supplier.acquire(chunkX, chunkZ, access == WICK_ACCESS_WRITE);
            if (loan == null) {
                return WICK_ABSENT;
            }
            try {
                ChunkBlocks blocks = loan.blocks();
                bytesAt(chunk, 8).set(JAVA_LONG, 0, blocks.beginLoan(access == WICK_ACCESS_WRITE));
                borrowed.blocks = blocks;
            } catch (Throwable failure) {
                loan.release();
                throw failure;
            }
            borrowed.from = lending;
            borrowed.loan = loan;
            return WICK_OK;
        }
    }

    private static void release(MemorySegment context, MemorySegment chunk) {
        try (Call call = callback(context)) {
            Borrowed borrowed = borrowed(call, context);
            Loan loan = borrowed.loan;
            borrowed.blocks.endLoan();
            borrowed.from = null;
            borrowed.loan = null;
            borrowed.blocks = null;
            loan.release();
        }
    }

    private static int makeView(MemorySegment context, MemorySegment chunk, int sectionY) {
        try (Call call = callback(context)) {
            Borrowed borrowed = borrowed(call, context);
            borrowed.blocks.fillOnce(sectionY, borrowed.loan);
            return WICK_OK;
        }
    }

    private static int viewLight(
            MemorySegment context,
            MemorySegment chunk,
            int kind,
            int sectionY,
            MemorySegment array,
            MemorySegment level) {
        try (Call call = callback(context)) {
            Borrowed borrowed = borrowed(call, context);
            int found = borrowed.loan.light(LightKind.of(kind), sectionY, borrowed.light);
            if (found == World.MIXED) {
                MemorySegment.copy(borrowed.light, 0, borrowed.lentLight, JAVA_BYTE, 0, WICK_LIGHT_BYTES);
                bytesAt(array, 8).set(JAVA_LONG, 0, borrowed.lentLight.address());
            } else if (found != World.NOT_READY) {
                bytesAt(level, 4).set(JAVA_INT, 0, found);
            }
            return found == World.NOT_READY ? WICK_ABSENT : WICK_OK;
        }
    }

    /// The callbacks of edits, whose stubs are made with the first writable world.
    private static final class Writing {
        private static final MemorySegment WRITE_SECTION =
                WickSupplier.WriteSection.stub(Writing::writeSection, Call::callbackFailed, Arena.global());
        private static final MemorySegment WRITE_CELLS =
                WickSupplier.WriteCells.stub(Writing::writeCells, Call::callbackFailed, Arena.global());
        private static final MemorySegment READ_BIOMES =
                WickSupplier.ReadBiomes.stub(Writing::readBiomes, Call::callbackFailed, Arena.global());
        private static final MemorySegment WRITE_BIOMES =
                WickSupplier.WriteBiomes.stub(Writing::writeBiomes, Call::callbackFailed, Arena.global());
        private static final MemorySegment LIST_PAYLOADS =
                WickSupplier.ListPayloads.stub(Writing::listPayloads, Call::callbackFailed, Arena.global());
        private static final MemorySegment WRITE_PAYLOAD =
                WickSupplier.WritePayload.stub(Writing::writePayload, Call::callbackFailed, Arena.global());

        static void addTo(MemorySegment table) {
            WickSupplier.writeSection(table, WRITE_SECTION);
            WickSupplier.writeCells(table, WRITE_CELLS);
            WickSupplier.readBiomes(table, READ_BIOMES);
            WickSupplier.writeBiomes(table, WRITE_BIOMES);
            WickSupplier.listPayloads(table, LIST_PAYLOADS);
            WickSupplier.writePayload(table, WRITE_PAYLOAD);
        }

        private static int writeSection(MemorySegment context, MemorySegment chunk, int sectionY, MemorySegment view) {
            try (Call call = callback(context)) {
                Borrowed borrowed = borrowed(call, context);
                Section blocks = Section.read(WickView.at(view));
                borrowed.blocks.invalidateForWrite(sectionY);
                borrowed.writable().writeSection(sectionY, blocks);
                return WICK_OK;
            }
        }

        private static int writeCells(
                MemorySegment context,
                MemorySegment chunk,
                int sectionY,
                MemorySegment cells,
                MemorySegment states,
                int count) {
            try (Call call = callback(context)) {
                Borrowed borrowed = borrowed(call, context);
                if (borrowed.states == null) {
                    borrowed.cells = new short[WICK_SECTION_CELLS];
                    borrowed.states = new int[WICK_SECTION_CELLS];
                }
                MemorySegment.copy(bytesAt(cells, 2L * count), JAVA_SHORT, 0, borrowed.cells, 0, count);
                MemorySegment.copy(bytesAt(states, 4L * count), JAVA_INT, 0, borrowed.states, 0, count);
                borrowed.blocks.invalidateForWrite(sectionY);
                borrowed.writable().writeCells(sectionY, borrowed.cells, borrowed.states, count);
                return WICK_OK;
            }
        }

        private static int readBiomes(MemorySegment context, MemorySegment chunk, int sectionY, MemorySegment biomes) {
            try (Call call = callback(context)) {
                Borrowed borrowed = borrowed(call, context);
                borrowed.writable().readBiomes(sectionY, borrowed.biomes);
                bytesAt(biomes, 4L * WICK_SECTION_BIOMES).copyFrom(MemorySegment.ofArray(borrowed.biomes));
                return WICK_OK;
            }
        }

        private static int writeBiomes(MemorySegment context, MemorySegment chunk, int sectionY, MemorySegment biomes) {
            try (Call call = callback(context)) {
                Borrowed borrowed = borrowed(call, context);
                MemorySegment.ofArray(borrowed.biomes).copyFrom(bytesAt(biomes, 4L * WICK_SECTION_BIOMES));
                borrowed.writable().writeBiomes(sectionY, borrowed.biomes);
                return WICK_OK;
            }
        }

        /// The payloads are gathered first, so that a visitor that the host keeps cannot reach `take` later.
        private static int listPayloads(
                MemorySegment context, MemorySegment chunk, int sectionY, MemorySegment take, MemorySegment taker) {
            try (Call call = callback(context)) {
                List<Map.Entry<Integer, byte[]>> payloads = new ArrayList<>();
                borrowed(call, context)
                        .writable()
                        .listPayloads(sectionY, (cell, bytes) -> payloads.add(Map.entry(cell, bytes.clone())));
                for (Map.Entry<Integer, byte[]> payload : payloads) {
                    byte[] bytes = payload.getValue();
                    int status = WickPayloadFn.invoke(take, taker, payload.getKey(), call.copyOf(bytes), bytes.length);
                    if (status != WICK_OK) {
                        return status;
                    }
                }
                return WICK_OK;
            }
        }

        private static int writePayload(
                MemorySegment context, MemorySegment chunk, int sectionY, int cell, MemorySegment bytes, int length) {
            try (Call call = callback(context)) {
                byte[] payload = bytesAt(bytes, length).toArray(JAVA_BYTE);
                borrowed(call, context).writable().writePayload(sectionY, cell, payload);
                return WICK_OK;
            }
        }
    }
}
