package dev.wick;

/// Lends a world's chunks to the module. Each thread holds one at a time, and all of a loan's calls
/// come on the thread that acquired it.
///
/// What it or a loan throws fails the call that is under way, and the work is tried again later. Of
/// its engine's calls it may make only notices, such as [World#blockChanged].
@FunctionalInterface
public interface ChunkSupplier {
    /// Keeps others from changing the chunk until [Loan#release]. Returns null if it is not there.
    Loan acquire(int chunkX, int chunkZ, boolean write);
}
