package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_INVALID;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wick.Minecraft;
import dev.wick.Store;
import dev.wick.WickException;
import dev.wick.WorldOptions;

/**
 * The biomes of chunks from before 1.18. {@code wick-host pack} leaves their numbers among the chunk's other tags, and
 * {@code import_chunk} translates them.
 */
final class NumberedBiomes {
    private static final String TAG_HEAD = "\13\0\6Biomes"; // of an array of ints

    private NumberedBiomes() {}

    /** Whether the data of a chunk, or that of the store, which has the tags that chunks share, may hold the numbers. */
    static boolean mayBeIn(byte[] data) {
        return new String(data, ISO_8859_1).contains(TAG_HEAD);
    }

    /** Gives a chunk's sections, which are all those of the store, the biomes that its tags name. */
    static void fill(StoredSection[] sections, Store store, Store.Shape shape, int chunkX, int chunkZ) {
        Minecraft minecraft = store.engine().minecraft();
        WorldOptions heights = new WorldOptions(shape.minY(), shape.height());
        try (Store scratch = store.engine().createStore(heights, shape.air(), shape.biome())) {
            // The names that the server lacks have been told of when the pack was opened.
            minecraft.importChunk(scratch, 0, 0, minecraft.exportChunk(store, chunkX, chunkZ), (_, _, _) -> {});
            for (int i = 0; i < sections.length; i++) {
                sections[i] = sections[i].withBiomes(scratch.biomes(0, shape.minY() / 16 + i, 0));
            }
        } catch (WickException e) {
            // A chunk that its old version can no longer hold has been saved, and so has its biomes in the store.
            if (e.status() != WICK_INVALID) {
                throw e;
            }
        }
    }
}
