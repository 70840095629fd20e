package dev.wick.minestom;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.heightmap.Heightmap;
import net.minestom.server.instance.palette.Palette;

/** A heightmap that is computed when it is next read after {@link #invalidate}. Minestom's are computed only once. */
final class ChunkHeightmap extends Heightmap {
    private static final int COLUMNS = 256;
    // By state, the rules of Minestom's own two.
    private static final boolean[] SURFACE = table(block -> !block.air());
    private static final boolean[] MOTION_BLOCKING = table(block -> block.blocksMotion() || block.fluid());

    private final Chunk chunk;
    private final Type type;
    private final boolean[] counts;
    private final AtomicInteger invalidations = new AtomicInteger(1);
    private volatile int accountedFor;

    /** The type is {@code WORLD_SURFACE} or {@code MOTION_BLOCKING}. */
    ChunkHeightmap(Chunk chunk, Type type) {
        super(chunk);
        this.chunk = chunk;
        this.type = type;
        this.counts = type == Type.WORLD_SURFACE ? SURFACE : MOTION_BLOCKING;
    }

    private static boolean[] table(Predicate<Block> rule) {
        boolean[] table = new boolean[Block.statesCount()];
        for (int state = 0; state < table.length; state++) {
            table[state] = rule.test(Block.fromStateId(state));
        }
        return table;
    }

    /** Any thread may call it, with no lock, after the palettes have changed. */
    void invalidate() {
        invalidations.incrementAndGet();
    }

    @Override
    public Type type() {
        return type;
    }

    @Override
    protected boolean checkBlock(Block block) {
        return counts(block.stateId());
    }

    @Override
    public void refresh(int x, int y, int z, Block block) {
        if (isCurrent()) {
            super.refresh(x, y, z, block);
        }
    }

    /** Does nothing, as every read is up to date. */
    @Override
    public void refresh(int startY) {}

    @Override
    public int getHeight(int x, int z) {
        renew();
        return super.getHeight(x, z);
    }

    @Override
    public long[] getNBT() {
        renew();
        return super.getNBT();
    }

    @Override
    public void loadFrom(long[] data) {
        int seen = invalidations.get();
        super.loadFrom(data);
        accountedFor = seen;
    }

    private boolean isCurrent() {
        return accountedFor == invalidations.get();
    }

    private void renew() {
        if (isCurrent()) {
            return;
        }
        chunk.lockReadLock();
        try {
            synchronized (this) {
                int seen = invalidations.get();
                if (accountedFor != seen) {
                    int height = chunk.getSections().size() * 16;
                    super.loadFrom(encode(compute(), Integer.SIZE - Integer.numberOfLeadingZeros(height)));
                    accountedFor = seen;
                }
            }
        } finally {
            chunk.unlockReadLock();
        }
    }

    /** For each column, by z and then x: how many cells reach from the world's floor through its highest block. */
    private short[] compute() {
        short[] heights = new short[COLUMNS];
        int[] open = new int[COLUMNS]; // the columns in which no block has been found yet
        int openCount = COLUMNS;
        for (int column = 0; column < COLUMNS; column++) {
            open[column] = column;
        }
        for (int section = chunk.getSections().size() - 1; section >= 0 && openCount > 0; section--) {
            Palette palette = chunk.getSections().get(section).blockPalette();
            if (palette.singleValue() == -1) {
                openCount = search(palette, section * 16, open, openCount, heights);
            } else if (counts(palette.singleValue())) {
                while (openCount > 0) {
                    heights[open[--openCount]] = (short) (section * 16 + 16);
                }
            }
        }
        return heights;
    }

    /** Returns how many columns are still open below the section. */
    private int search(Palette palette, int floor, int[] open, int openCount, short[] heights) {
        long[] words = palette.indexedValues();
        int bits = palette.bitsPerEntry();
        int perWord = Long.SIZE / bits;
        int reciprocal = Math.ceilDiv(1 << 18, perWord); // exact for 4,096 cells, and quicker than dividing
        int left = openCount;
        for (int y = 15; y >= 0 && left > 0; y--) {
            int kept = 0;
            for (int i = 0; i < left; i++) {
                int cell = y << 8 | open[i];
                int word = cell * reciprocal >>> 18;
                int index = (int) (words[word] >>> (cell - word * perWord) * bits) & (1 << bits) - 1;
                if (counts(palette.paletteIndexToValue(index))) {
                    heights[open[i]] = (short) (floor + y + 1);
                } else {
                    open[kept++] = open[i];
                }
            }
            left = kept;
        }
        return left;
    }

    private boolean counts(int state) {
        return state >= 0 && state < counts.length && counts[state];
    }
}
