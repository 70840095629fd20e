package dev.wick;

import static dev.wick.raw.Abi.WICK_MAX_HEIGHT;
import static dev.wick.raw.Abi.WICK_SECTION_CELLS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.wick.raw.WickLentChunk;
import dev.wick.raw.WickView;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/// A chunk's blocks outside the Java heap, where the module reads them with no upcall. Each section
/// is set or not; at first none is. The memory grows with need, and the garbage collector frees it.
///
/// While the chunk is lent, changing a section that is set throws, since the module may be reading it.
public final class ChunkBlocks {
    private static final VarHandle VIEW_SIZE = JAVA_INT.varHandle();

    /// The `wick_lent_chunk`, followed by its views.
    private final MemorySegment memory;
    /// Each section's words, followed by its palette.
    private final MemorySegment[] contents;

    private final int firstSection;
    private int loans;
    /// The thread that may write, if its loan is the only one.
    private Thread writer;

    /// For a world of these heights in blocks.
    public ChunkBlocks(int minY, int height) {
        if (minY % 16 != 0 || height % 16 != 0 || height <= 0 || height > WICK_MAX_HEIGHT) {
            throw new IllegalArgumentException("no world is " + height + " blocks high from y " + minY);
        }
        firstSection = minY / 16;
        contents = new MemorySegment[height / 16];
        memory = Arena.ofAuto().allocate(viewOffset(contents.length), 8);
        WickLentChunk.size(memory, WickLentChunk.BYTES);
        WickLentChunk.firstSection(memory, firstSection);
        WickLentChunk.viewCount(memory, contents.length);
        WickLentChunk.viewStride(memory, WickView.BYTES);
        WickLentChunk.views(memory, memory.asSlice(viewOffset(0)));
        WickLentChunk.makeView(memory, Lending.MAKE_VIEW);
    }

    public synchronized void setUniform(int sectionY, int state) {
        int index = unset(sectionY);
        memory.set(JAVA_INT, viewOffset(index) + WickView.STATE_OFFSET, state);
        publish(index, 0, 0, 0, 0);
    }

    /// Copies a section that is packed as [Section] says. The arrays may be longer than needed.
    ///
    /// @param palette null if the cells hold states
    public synchronized void setPacked(int sectionY, int bits, long[] words, int[] palette, int paletteCount) {
        if (bits == 0) {
            setUniform(sectionY, palette[0]);
            return;
        }
        int wordCount = Section.wordCount(bits);
        int entries = palette == null ? 0 : paletteCount;
        if (palette != null && (entries < 1 || entries > palette.length)) {
            throw new IllegalArgumentException("a palette of " + palette.length + " cannot give " + entries);
        }
        int index = unset(sectionY);
        MemorySegment room = room(index, 8L * wordCount + 4L * entries);
        MemorySegment.copy(words, 0, room, JAVA_LONG, 0, wordCount);
        if (palette != null) {
            MemorySegment.copy(palette, 0, room, JAVA_INT, 8L * wordCount, entries);
        }
        publish(index, bits, room.address(), 8 * wordCount, entries);
    }

    public void set(int sectionY, Section blocks) {
        int[] palette = blocks.palette();
        setPacked(sectionY, blocks.bits(), blocks.words(), palette, palette == null ? 0 : palette.length);
    }

    /// Copies 4,096 states in the order of [Section#cell].
    public synchronized void setStates(int sectionY, int[] states) {
        Checks.length(states.length, WICK_SECTION_CELLS, "states");
        int index = unset(sectionY);
        MemorySegment room = room(index, 4L * states.length);
        MemorySegment.copy(states, 0, room, JAVA_INT, 0, states.length);
        publish(index, 32, room.address(), 4 * states.length, 0);
    }

    /// Changes one cell in place if the section is set and can express the state, and else invalidates it.
    public synchronized void setCell(int sectionY, int cell, int state) {
        Objects.checkIndex(cell, WICK_SECTION_CELLS);
        if (!isSet(sectionY)) {
            return;
        }
        int index = indexOf(sectionY);
        long view = viewOffset(index);
        int bits = memory.get(JAVA_INT, view + WickView.BITS_OFFSET);
        if (bits == 0) {
            if (memory.get(JAVA_INT, view + WickView.STATE_OFFSET) != state) {
                unset(sectionY);
            }
            return;
        }
        long value = valueOf(index, state);
        long mask = (1L << bits) - 1;
        int shift = cell % (64 / bits) * bits;
        long word = contents[index].getAtIndex(JAVA_LONG, cell / (64 / bits));
        if ((word >>> shift & mask) == value) {
            return;
        }
        unset(sectionY);
        if (value >= 0 && value <= mask) {
            contents[index].setAtIndex(JAVA_LONG, cell / (64 / bits), word & ~(mask << shift) | value << shift);
            VIEW_SIZE.setRelease(memory, view, WickView.BYTES);
        }
    }

    public synchronized void invalidate(int sectionY) {
        unset(sectionY);
    }

    public synchronized void invalidateAll() {
        for (int index = 0; index < contents.length; index++) {
            unset(firstSection + index);
        }
    }

    public synchronized boolean isSet(int sectionY) {
        return memory.get(JAVA_INT, viewOffset(indexOf(sectionY))) != 0;
    }

    /// Returns the address of the `wick_lent_chunk`.
    synchronized long beginLoan(boolean write) {
        writer = loans++ == 0 && write ? Thread.currentThread() : null;
        return memory.address();
    }

    synchronized void endLoan() {
        loans--;
        writer = null;
    }

    /// Several readers may find the same section unset. Only the first fills it.
    synchronized void fillOnce(int sectionY, Loan loan) {
        if (!isSet(sectionY)) {
            loan.fill(sectionY);
        }
        if (!isSet(sectionY)) {
            throw new IllegalStateException("the loan has not set section " + sectionY + " of its blocks");
        }
    }

    /// The module is about to write a section, and so has let go of its view.
    synchronized void invalidateForWrite(int sectionY) {
        if (!Thread.currentThread().equals(writer)) {
            throw new IllegalStateException("the supplier has lent a chunk for writing that others are using");
        }
        memory.set(JAVA_INT, viewOffset(indexOf(sectionY)), 0);
    }

    private int unset(int sectionY) {
        int index = indexOf(sectionY);
        if (loans > 0 && isSet(sectionY)) {
            throw new IllegalStateException("section " + sectionY + " cannot change while its chunk is lent");
        }
        memory.set(JAVA_INT, viewOffset(index), 0);
        return index;
    }

    /// What a cell must hold to mean `state`, or -1.
    private long valueOf(int index, int state) {
        int entries = memory.get(JAVA_INT, viewOffset(index) + WickView.PALETTE_COUNT_OFFSET);
        long palette = memory.get(JAVA_INT, viewOffset(index) + WickView.DATA_BYTES_OFFSET);
        for (int entry = 0; entry < entries; entry++) {
            if (contents[index].get(JAVA_INT, palette + 4L * entry) == state) {
                return entry;
            }
        }
        return entries == 0 ? Integer.toUnsignedLong(state) : -1;
    }

    private MemorySegment room(int index, long bytes) {
        if (contents[index] == null || contents[index].byteSize() < bytes) {
            contents[index] = Arena.ofAuto().allocate((bytes + 255) & ~255L, 8);
        }
        return contents[index];
    }

    private void publish(int index, int bits, long data, int dataBytes, int entries) {
        long view = viewOffset(index);
        memory.set(JAVA_INT, view + WickView.BITS_OFFSET, bits);
        memory.set(JAVA_INT, view + WickView.DATA_BYTES_OFFSET, dataBytes);
        memory.set(JAVA_LONG, view + WickView.DATA_OFFSET, data);
        memory.set(JAVA_LONG, view + WickView.PALETTE_OFFSET, entries == 0 ? 0 : data + dataBytes);
        memory.set(JAVA_INT, view + WickView.PALETTE_COUNT_OFFSET, entries);
        VIEW_SIZE.setRelease(memory, view, WickView.BYTES);
    }

    private int indexOf(int sectionY) {
        return Objects.checkIndex(sectionY - firstSection, contents.length);
    }

    private static long viewOffset(int index) {
        return WickLentChunk.BYTES + (long) index * WickView.BYTES;
    }
}
