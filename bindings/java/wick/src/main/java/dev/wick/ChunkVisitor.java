package dev.wick;

/// Takes the positions of chunks.
@FunctionalInterface
public interface ChunkVisitor {
    void accept(int chunkX, int chunkZ);
}
