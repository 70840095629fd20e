package dev.wick.minestom;

import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import net.minestom.server.coordinate.CoordConversion;

/**
 * Digests of the unloaded chunks that border on loaded ones, which still hold the light that those gave. Minestom may
 * bring such a chunk back with other blocks, as when it was changed and never saved, and the engine must be told.
 */
final class DepartedChunks {
    private final Long2LongMap digests = new Long2LongOpenHashMap();
    private final Loans loaded;

    DepartedChunks(Loans loaded) {
        this.loaded = loaded;
    }

    /** Call it once the chunk is no longer among the loaded ones. */
    void leave(LiveChunk chunk) {
        if (bordersLoaded(chunk.x, chunk.z)) {
            digests.put(chunk.index(), loaded.digest(chunk));
        }
        for (int x = chunk.x - 1; x <= chunk.x + 1; x++) {
            for (int z = chunk.z - 1; z <= chunk.z + 1; z++) {
                long index = CoordConversion.chunkIndex(x, z);
                if (digests.containsKey(index) && !bordersLoaded(x, z)) {
                    digests.remove(index);
                }
            }
        }
    }

    /** Returns whether the neighbours may have been lit by other blocks than the chunk now has. */
    boolean arrivesChanged(LiveChunk chunk) {
        return digests.containsKey(chunk.index()) && digests.remove(chunk.index()) != loaded.digest(chunk);
    }

    private boolean bordersLoaded(int chunkX, int chunkZ) {
        for (int x = chunkX - 1; x <= chunkX + 1; x++) {
            for (int z = chunkZ - 1; z <= chunkZ + 1; z++) {
                if (loaded.chunk(x, z) != null) {
                    return true;
                }
            }
        }
        return false;
    }
}
