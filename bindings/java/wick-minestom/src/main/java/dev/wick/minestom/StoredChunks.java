package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_HEIGHTMAP_WORLD_SURFACE;
import static dev.wick.raw.Abi.WICK_STORED_CONTENT;
import static dev.wick.raw.Abi.WICK_WORLD_BOUNDED;

import dev.wick.Store;
import dev.wick.WorldOptions;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.Map;
import net.minestom.server.coordinate.CoordConversion;

/**
 * A store, read and written a whole chunk at a time, at the heights of an instance. Any thread may call it. The monitor
 * also keeps it reachable, and so its store open, during a call.
 */
final class StoredChunks implements AutoCloseable {
    private final boolean sharesNumberedBiomes;
    private final StoredSection blank;
    private Store store;
    private Store.Shape shape;
    private Cleaner.Cleanable cleanup;
    private LongSet present; // the chunks with content
    private boolean isPresentShared; // with a copy, so that neither may change it

    /** Takes the store over. */
    StoredChunks(Store store) {
        adopt(store);
        sharesNumberedBiomes = NumberedBiomes.mayBeIn(store.data());
        blank = StoredSection.blank(shape.air(), shape.biome());
        present = new LongOpenHashSet();
        for (Store.Chunk chunk : store.chunks()) {
            if ((chunk.flags() & WICK_STORED_CONTENT) != 0) {
                present.add(CoordConversion.chunkIndex(chunk.x(), chunk.z()));
            }
        }
    }

    private StoredChunks(StoredChunks model) {
        store = model.store.copy();
        cleanup = Cleanup.register(this, store::close);
        shape = model.shape;
        sharesNumberedBiomes = model.sharesNumberedBiomes;
        blank = model.blank;
        present = model.present;
        isPresentShared = true;
    }

    synchronized StoredChunks copy() {
        isPresentShared = true;
        return new StoredChunks(this);
    }

    synchronized boolean has(int chunkX, int chunkZ) {
        return present.contains(CoordConversion.chunkIndex(chunkX, chunkZ));
    }

    /** As Minestom's chunk indices. */
    synchronized long[] indices() {
        return present.toLongArray();
    }

    /**
     * The sections from {@code first} up to but without {@code end}, or null if the chunk has no content.
     *
     * @throws IllegalStateException if it has blocks in other sections
     */
    synchronized StoredSection[] read(int chunkX, int chunkZ, int first, int end) {
        if (!has(chunkX, chunkZ)) {
            return null;
        }
        StoredSection[] stored = readSections(chunkX, chunkZ);
        if (Arrays.stream(stored).allMatch(section -> section.hasOnlyBiome(shape.biome()))
                && (sharesNumberedBiomes || NumberedBiomes.mayBeIn(store.chunkData(chunkX, chunkZ)))) {
            NumberedBiomes.fill(stored, store, shape, chunkX, chunkZ);
        }
        StoredSection[] wanted = new StoredSection[end - first];
        Arrays.fill(wanted, blank);
        for (int i = 0; i < stored.length; i++) {
            int y = firstSection() + i;
            if (y >= first && y < end) {
                wanted[y - first] = stored[i];
            } else if (!stored[i].hasOnly(shape.air())) {
                throw new IllegalStateException(
                        "chunk %d, %d has blocks between y %d and %d, but the instance spans %d to %d"
                                .formatted(chunkX, chunkZ, y * 16, y * 16 + 15, first * 16, end * 16 - 1));
            }
        }
        return wanted;
    }

    /**
     * Makes a chunk's sections from {@code first} on these. It writes only what differs, so the rest stays shared with
     * copies, and the store grows if they do not fit.
     */
    synchronized void write(int chunkX, int chunkZ, int first, StoredSection[] sections) {
        int lowest = firstSection();
        int end = endSection();
        for (int i = 0; i < sections.length; i++) {
            int y = first + i;
            if ((y < firstSection() || y >= endSection()) && !isBlank(sections[i])) {
                lowest = Math.min(lowest, first);
                end = Math.max(end, first + sections.length);
            }
        }
        if (lowest != firstSection() || end != endSection() || !shape.contains(chunkX, chunkZ)) {
            grow(lowest, end);
        }
        if (!has(chunkX, chunkZ)) {
            present = isPresentShared ? new LongOpenHashSet(present) : present;
            isPresentShared = false;
            present.add(CoordConversion.chunkIndex(chunkX, chunkZ));
        }
        for (int y = Math.max(first, firstSection()); y < Math.min(first + sections.length, endSection()); y++) {
            writeSection(store, chunkX, y, chunkZ, readSection(chunkX, y, chunkZ), sections[y - first]);
        }
        keepIfCleared(store, chunkX, chunkZ, sections);
    }

    /** Others may write meanwhile. */
    byte[] pack(int level) {
        try (Store snapshot = snapshot()) {
            return snapshot.pack(level);
        }
    }

    @Override
    public synchronized void close() {
        cleanup.clean();
    }

    private synchronized Store snapshot() {
        return store.copy();
    }

    private void adopt(Store next) {
        store = next;
        cleanup = Cleanup.register(this, next::close);
        shape = next.shape();
    }

    private int firstSection() {
        return shape.minY() / 16;
    }

    private int endSection() {
        return firstSection() + shape.height() / 16;
    }

    private boolean isBlank(StoredSection section) {
        return section.hasOnly(shape.air()) && section.hasOnlyBiome(shape.biome());
    }

    private StoredSection[] readSections(int chunkX, int chunkZ) {
        StoredSection[] sections = new StoredSection[shape.height() / 16];
        Arrays.setAll(sections, i -> readSection(chunkX, firstSection() + i, chunkZ));
        return sections;
    }

    private StoredSection readSection(int chunkX, int y, int chunkZ) {
        return new StoredSection(
                store.section(chunkX, y, chunkZ), store.biomes(chunkX, y, chunkZ), store.payloads(chunkX, y, chunkZ));
    }

    /** A pack leaves out a chunk of nothing but air, which would then be generated again. Its heightmap keeps it in. */
    private void keepIfCleared(Store into, int chunkX, int chunkZ, StoredSection[] sections) {
        if (Arrays.stream(sections).allMatch(this::isBlank)) {
            int[] heights = into.heightmap(WICK_HEIGHTMAP_WORLD_SURFACE, chunkX, chunkZ);
            into.setHeightmap(WICK_HEIGHTMAP_WORLD_SURFACE, chunkX, chunkZ, heights);
        }
    }

    private static void writeSection(Store into, int chunkX, int y, int chunkZ, StoredSection old, StoredSection now) {
        if (!StoredSection.areSame(old.blocks(), now.blocks())) {
            into.setSection(chunkX, y, chunkZ, now.blocks());
        }
        if (!Arrays.equals(old.biomes(), now.biomes())) {
            into.setBiomes(chunkX, y, chunkZ, now.biomes());
        }
        for (int cell : old.payloads().keySet()) {
            if (!now.payloads().containsKey(cell)) {
                setPayload(into, chunkX, y, chunkZ, cell, new byte[0]);
            }
        }
        for (Map.Entry<Integer, byte[]> payload : now.payloads().entrySet()) {
            if (!Arrays.equals(old.payloads().get(payload.getKey()), payload.getValue())) {
                setPayload(into, chunkX, y, chunkZ, payload.getKey(), payload.getValue());
            }
        }
    }

    private static void setPayload(Store into, int chunkX, int y, int chunkZ, int cell, byte[] bytes) {
        into.setPayload(chunkX * 16 + (cell & 15), y * 16 + (cell >> 8), chunkZ * 16 + (cell >> 4 & 15), bytes);
    }

    /** A store's shape is fixed, so all moves to a new one with no bounds. Light and heightmaps are not moved. */
    private void grow(int first, int end) {
        WorldOptions options =
                new WorldOptions(first * 16, (end - first) * 16).flags(shape.flags() & ~WICK_WORLD_BOUNDED);
        Store grown = store.engine().createStore(options, shape.air(), shape.biome());
        try {
            grown.setData(store.data());
            present.forEach(index ->
                    moveChunk(grown, CoordConversion.chunkIndexGetX(index), CoordConversion.chunkIndexGetZ(index)));
        } catch (RuntimeException e) {
            grown.close();
            throw e;
        }
        cleanup.clean();
        adopt(grown);
    }

    private void moveChunk(Store into, int chunkX, int chunkZ) {
        StoredSection[] sections = readSections(chunkX, chunkZ);
        for (int i = 0; i < sections.length; i++) {
            writeSection(into, chunkX, firstSection() + i, chunkZ, blank, sections[i]);
        }
        keepIfCleared(into, chunkX, chunkZ, sections);
        into.setChunkData(chunkX, chunkZ, store.chunkData(chunkX, chunkZ));
    }
}
