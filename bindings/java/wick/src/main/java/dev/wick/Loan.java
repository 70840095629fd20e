package dev.wick;

/// A chunk that the module has borrowed. It may be the same object each time.
@FunctionalInterface
public interface Loan {
    /// The chunk's blocks: a copy that the host keeps for each chunk, or one for each thread that it
    /// invalidates in [ChunkSupplier#acquire]. It is asked for once in each loan.
    ChunkBlocks blocks();

    /// Sets a section of the blocks that the module needs and that is not set.
    default void fill(int sectionY) {}

    /// Lends the light that the host holds for a section, in a world with [WorldOptions#lendsLight]. Returns
    /// the level of all its cells, or [World#MIXED] after filling `array`, or [World#NOT_READY] if it has none.
    default int light(LightKind kind, int sectionY, byte[] array) {
        return World.NOT_READY;
    }

    default void release() {}
}
