package dev.wick;

import static dev.wick.raw.Abi.WICK_SECTION_CELLS;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.wick.raw.WickView;
import java.lang.foreign.MemorySegment;

/// The states of 16x16x16 cells, packed as the game has done since 1.16: each word holds `64 / bits`
/// cells, lowest bits first.
///
/// @param bits from 1 to 32, or 0 if every cell has the palette's first state
/// @param palette what each cell's number stands for, or null if it is the state itself
public record Section(int bits, long[] words, int[] palette) {
    private static final long[] NO_WORDS = {};

    public Section {
        if (bits == 0 && (palette == null || palette.length == 0)) {
            throw new IllegalArgumentException("a section of 0 bits needs a palette");
        }
        Checks.length(words.length, wordCount(bits), "words");
    }

    public static Section uniform(int state) {
        return new Section(0, NO_WORDS, new int[] {state});
    }

    /// From 4,096 states in the order of [#cell].
    public static Section of(int[] states) {
        Checks.length(states.length, WICK_SECTION_CELLS, "states");
        return new Section(32, MemorySegment.ofArray(states).toArray(JAVA_LONG_UNALIGNED), null);
    }

    /// The index of a cell in its section: by y, then z, then x. It takes world or local coordinates.
    public static int cell(int x, int y, int z) {
        return (y & 15) << 8 | (z & 15) << 4 | x & 15;
    }

    public int get(int cell) {
        if (bits == 0) {
            return palette[0];
        }
        int perWord = 64 / bits;
        int value = (int) (words[cell / perWord] >>> cell % perWord * bits & (1L << bits) - 1);
        return palette == null ? value : palette[value];
    }

    /// All 4,096 states, in the order of [#cell].
    public int[] states() {
        int[] states = new int[WICK_SECTION_CELLS];
        for (int cell = 0; cell < states.length; cell++) {
            states[cell] = get(cell);
        }
        return states;
    }

    static int wordCount(int bits) {
        if (bits < 0 || bits > 32) {
            throw new IllegalArgumentException("bits is " + bits + ", not from 0 to 32");
        }
        return bits == 0 ? 0 : Math.ceilDiv(WICK_SECTION_CELLS, 64 / bits);
    }

    /// Copies a view of the module's, whose palette has entries of four bytes.
    static Section read(MemorySegment view) {
        int bits = WickView.bits(view);
        MemorySegment entries = WickView.palette(view);
        int[] palette = entries.address() == 0
                ? null
                : bytesAt(entries, 4L * WickView.paletteCount(view)).toArray(JAVA_INT_UNALIGNED);
        if (bits == 0) {
            return uniform(palette == null ? WickView.state(view) : palette[0]);
        }
        return new Section(
                bits, bytesAt(WickView.data(view), 8L * wordCount(bits)).toArray(JAVA_LONG_UNALIGNED), palette);
    }

    MemorySegment toView(Call call) {
        MemorySegment view = WickView.allocate(call);
        WickView.bits(view, bits);
        WickView.data(view, call.allocateFrom(JAVA_LONG, words));
        WickView.dataBytes(view, 8 * words.length);
        WickView.palette(view, call.copyOf(palette));
        WickView.paletteCount(view, palette == null ? 0 : palette.length);
        return view;
    }
}
