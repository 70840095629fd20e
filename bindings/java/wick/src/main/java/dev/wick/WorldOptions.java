package dev.wick;

import static dev.wick.raw.Abi.WICK_WORLD_BOUNDED;

/// The settings of a live world or a store. `world.h` and `supplier.h` say more of each.
public final class WorldOptions {
    final int minY;
    final int height;
    int flags;
    int minChunkX;
    int minChunkZ;
    int maxChunkX;
    int maxChunkZ;
    int areaChunks;
    int supplierFlags;
    int heightmaps;
    int leastBits;
    int mostBits;
    int directBits;
    boolean isWritable;
    boolean lendsLight;

    /// Both are multiples of 16.
    public WorldOptions(int minY, int height) {
        this.minY = minY;
        this.height = height;
    }

    /// Adds flags such as `WICK_WORLD_PUBLISHED` or `WICK_WORLD_NO_SKY`.
    public WorldOptions flags(int flags) {
        this.flags |= flags;
        return this;
    }

    /// The first and last chunk on each axis. Those outside never exist.
    public WorldOptions bounds(int minChunkX, int minChunkZ, int maxChunkX, int maxChunkZ) {
        this.minChunkX = minChunkX;
        this.minChunkZ = minChunkZ;
        this.maxChunkX = maxChunkX;
        this.maxChunkZ = maxChunkZ;
        return flags(WICK_WORLD_BOUNDED);
    }

    /// The most chunks that are lit together. Default: 64.
    public WorldOptions areaChunks(int count) {
        areaChunks = count;
        return this;
    }

    /// Adds flags such as `WICK_SUPPLIER_CONCURRENT`, which let the module's threads call the supplier.
    public WorldOptions supplierFlags(int flags) {
        supplierFlags |= flags;
        return this;
    }

    /// Allows edits. Every loan must then be a [WritableLoan].
    public WorldOptions writable() {
        isWritable = true;
        return this;
    }

    /// Says that the host keeps the light of the events and has [Loan#light], so the module need not keep it too.
    public WorldOptions lendsLight() {
        lendsLight = true;
        return this;
    }

    /// `WICK_BLOCK_HEIGHTMAP` of each kind that edits should report.
    public WorldOptions heightmaps(int kinds) {
        heightmaps = kinds;
        return this;
    }

    /// The bits for each cell in [WritableLoan#writeSection]: with a palette, and without. Default: 4, 8 and 32.
    public WorldOptions layout(int leastBits, int mostBits, int directBits) {
        this.leastBits = leastBits;
        this.mostBits = mostBits;
        this.directBits = directBits;
        return this;
    }
}
