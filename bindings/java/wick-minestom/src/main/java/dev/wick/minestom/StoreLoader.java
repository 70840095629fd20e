package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_PACK_DEFAULT;
import static dev.wick.raw.Abi.WICK_WORLD_NO_SKY;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import dev.wick.Pack;
import dev.wick.Store;
import dev.wick.WickException;
import dev.wick.WorldOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.DimensionType;
import net.minestom.server.world.biome.Biome;

/**
 * A chunk loader over a world in memory, which is opened from a pack, copied at once, reset and saved.
 *
 * {@snippet :
 * StoreLoader arena = map.copy();
 * InstanceContainer instance = instanceManager.createInstanceContainer(arena);
 * instance.setChunkSupplier(WickChunk::new);
 * }
 *
 * <p>It holds blocks with their NBT and handlers' keys, and biomes. Minestom's own calls to save put chunks into memory;
 * only {@link #save} writes a file. Any thread may call it.
 */
public final class StoreLoader implements ChunkLoader, AutoCloseable {
    private static final int AIR = Block.AIR.stateId();
    private static final StoredSection UNGENERATED = StoredSection.blank(AIR, 0); // as Minestom's palettes begin

    /** A chunk's x and z. */
    public record Position(int x, int z) {}

    /** What a loader and its copies share. The pack is null if there was none. */
    private record Origin(Pack pack, String dimension, StandIns standIns) {}

    private final Origin origin;
    private final StoredChunks initial;

    private final Object lock = new Object(); // guards the rest; it is taken after any chunk's lock
    private StoredChunks current; // the same as initial until a chunk is saved
    private final Set<Chunk> loadedFromSaves = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean isClosed;

    private StoreLoader(Origin origin, StoredChunks chunks) {
        this.origin = origin;
        this.initial = chunks;
        this.current = chunks;
    }

    /**
     * Opens the first dimension of a pack, and translates its blocks and biomes to the server's version.
     *
     * @throws WickException if it is no pack, or has blocks or biomes that the server lacks, which are all named
     */
    public static StoreLoader open(Path file) throws IOException {
        return builder().open(file);
    }

    /** To choose a dimension, or substitutes for what the server lacks. */
    public static Builder builder() {
        return new Builder();
    }

    /** A loader with no chunks, in which to save an instance of that type. */
    public static StoreLoader empty(DimensionType type) {
        WorldOptions options =
                new WorldOptions(type.minY(), type.height()).flags(type.hasSkylight() ? 0 : WICK_WORLD_NO_SKY);
        return new StoreLoader(
                new Origin(null, null, new StandIns(_ -> null, _ -> null)),
                new StoredChunks(ServerEngine.get().createStore(options, AIR, 0)));
    }

    /** How to open a pack. */
    public static final class Builder {
        private String dimension;
        private Function<String, Block> blocks = _ -> null;
        private Function<String, RegistryKey<Biome>> biomes = _ -> null;

        private Builder() {}

        /** Such as {@code minecraft:the_nether}. Default: the first, which is the Overworld if there is one. */
        public Builder dimension(String name) {
            dimension = Objects.requireNonNull(name);
            return this;
        }

        /**
         * Gives the block to show for the name of a state that the server lacks, or null to refuse the pack. Where the
         * substitute is still in place, a save keeps the original.
         */
        public Builder missingBlocks(Function<String, Block> substitutes) {
            blocks = Objects.requireNonNull(substitutes);
            return this;
        }

        /** The same for biomes. */
        public Builder missingBiomes(Function<String, RegistryKey<Biome>> substitutes) {
            biomes = Objects.requireNonNull(substitutes);
            return this;
        }

        /** As {@link StoreLoader#open}. */
        public StoreLoader open(Path file) throws IOException {
            try {
                return open(Files.readAllBytes(file));
            } catch (WickException e) {
                throw new WickException(e.status(), file + ": " + e.getMessage(), e);
            }
        }

        /** The same from a pack's bytes, which are copied. */
        public StoreLoader open(byte[] bytes) {
            Pack pack = ServerEngine.get().readPack(bytes);
            String name = dimension != null ? dimension : pack.dimensions().getFirst();
            StandIns standIns = new StandIns(blocks, biomes);
            Store store = ServerEngine.get().unpack(pack.dimension(name), standIns);
            try {
                standIns.checkAllSubstituted();
                return new StoreLoader(new Origin(pack, name, standIns), new StoredChunks(store));
            } catch (RuntimeException e) {
                store.close();
                throw e;
            }
        }
    }

    /** The chunks that it has, by z and then x. */
    public List<Position> chunks() {
        return Arrays.stream(locked(() -> current.indices()))
                .mapToObj(at -> new Position(CoordConversion.chunkIndexGetX(at), CoordConversion.chunkIndexGetZ(at)))
                .sorted(Comparator.comparingInt(Position::z).thenComparingInt(Position::x))
                .toList();
    }

    /** A loader with the chunks that this one has now. They share each until one of them saves a change to it. */
    public StoreLoader copy() {
        return locked(() -> new StoreLoader(origin, current.copy()));
    }

    /**
     * Forgets all that was saved since this loader was opened or copied, cancels the instance's edits, and puts its
     * loaded chunks back, on this thread. Players stay, and get the changed chunks by the end of the next tick.
     *
     * @return complete on return, unless the instance's generator has to make the chunks that the loader lacks again
     */
    public CompletableFuture<Void> reset(InstanceContainer instance) {
        checkIsLoaderOf(instance);
        if (LiveWorlds.find(instance) instanceof LiveWorld world) {
            world.changeEdits(EditQueue::cancelAll);
        }
        ChunkContents contents = new ChunkContents();
        Set<Chunk> chunks = new HashSet<>(instance.getChunks());
        Set<Chunk> changed = new HashSet<>();
        // The chunks come first, lest a save on another thread bring their changes back.
        chunks.stream().filter(chunk -> restore(chunk, contents)).forEach(changed::add);
        for (Chunk loading : forgetSaves()) {
            if (loading.getInstance() == instance && chunks.add(loading) && restore(loading, contents)) {
                changed.add(loading);
            }
        }
        instance.refreshLastBlockChangeTime();

        Generator generator = instance.generator();
        Viewers viewers = new Viewers(instance);
        List<CompletableFuture<Void>> generated = new ArrayList<>();
        for (Chunk chunk : chunks) {
            int x = chunk.getChunkX();
            int z = chunk.getChunkZ();
            if (generator != null && chunk.isLoaded() && !initial.has(x, z)) {
                // Minestom sends it to all but those for whom it is in the outermost ring.
                generated.add(
                        instance.generateChunk(x, z, generator).thenRun(() -> new Viewers(instance).sendWhole(chunk)));
            } else if (changed.contains(chunk)) {
                viewers.sendWhole(chunk);
            }
        }
        return CompletableFuture.allOf(generated.toArray(CompletableFuture<?>[]::new));
    }

    /** Saves the instance's loaded chunks, and then replaces a file atomically by {@link #toPack}. */
    public void save(InstanceContainer instance, Path file) throws IOException {
        checkIsLoaderOf(instance);
        saveChunks(instance.getChunks());
        byte[] bytes = toPack();
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
        try {
            Files.write(draft, bytes, CREATE_NEW, SYNC);
            Files.move(draft, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The chunks as they were last saved, with the other dimensions and files of the pack that was opened. */
    public byte[] toPack() {
        byte[] bytes;
        try (StoredChunks snapshot = locked(() -> current.copy())) {
            bytes = snapshot.pack(WICK_PACK_DEFAULT);
        }
        return origin.pack == null
                ? bytes
                : origin.pack.with(origin.dimension, bytes).toBytes();
    }

    /**
     * Null for a chunk that the loader lacks, which Minestom then generates.
     *
     * @throws IllegalStateException if the chunk has blocks above or below the instance
     */
    @Override
    public Chunk loadChunk(Instance instance, int chunkX, int chunkZ) {
        while (true) {
            StoredChunks source;
            StoredSection[] stored;
            synchronized (lock) {
                checkIsOpen();
                source = current;
                stored = read(source, instance, chunkX, chunkZ);
            }
            if (stored == null) {
                return null;
            }
            Chunk chunk = instance.getChunkSupplier().createChunk(instance, chunkX, chunkZ);
            replace(chunk, shown(stored), new ChunkContents());
            synchronized (lock) {
                if (source == initial) {
                    return chunk;
                } else if (source == current) { // or else a reset has come between
                    loadedFromSaves.add(chunk); // the next one may come before the instance has the chunk
                    return chunk;
                }
            }
        }
    }

    @Override
    public void saveChunk(Chunk chunk) {
        chunk.lockReadLock();
        try {
            synchronized (lock) {
                checkIsOpen();
                store(chunk);
            }
        } finally {
            chunk.unlockReadLock();
        }
    }

    @Override
    public boolean supportsParallelLoading() {
        return true;
    }

    /** Frees it now, as the garbage collector otherwise will. Its copies, and chunks that are loaded, go on. */
    @Override
    public void close() {
        synchronized (lock) {
            isClosed = true;
            current.close();
            initial.close();
        }
    }

    private void store(Chunk chunk) {
        StoredSection[] stored = read(current, chunk.getInstance(), chunk.getChunkX(), chunk.getChunkZ());
        StoredSection[] sections = new ChunkContents().read(chunk, stored == null ? null : shown(stored));
        if (stored != null) {
            Arrays.setAll(sections, i -> origin.standIns.restored(sections[i], stored[i]));
        } else if (chunk.getInstance().generator() == null
                && Arrays.stream(sections).allMatch(section -> section.hasOnly(AIR) && section.hasOnlyBiome(0))) {
            return; // the void around a map
        }
        if (stored == null || !Arrays.equals(stored, sections, (one, other) -> one.isSame(other) ? 0 : 1)) {
            current = current == initial ? initial.copy() : current;
            current.write(chunk.getChunkX(), chunk.getChunkZ(), chunk.getMinSection(), sections);
        }
    }

    /** Returns whether its viewers need it again. A chunk that the loader lacks is cleared. */
    private boolean restore(Chunk chunk, ChunkContents contents) {
        StoredSection[] stored = locked(() -> read(initial, chunk.getInstance(), chunk.getChunkX(), chunk.getChunkZ()));
        StoredSection[] sections = stored == null
                ? Collections.nCopies(chunk.getSections().size(), UNGENERATED).toArray(StoredSection[]::new)
                : shown(stored);
        // In setBlock's order, as handlers may set more blocks.
        synchronized (chunk.getInstance()) {
            return replace(chunk, sections, contents);
        }
    }

    /** Returns the chunks that were loaded from what is forgotten. */
    private List<Chunk> forgetSaves() {
        return locked(() -> {
            if (current != initial) {
                current.close();
                current = initial;
            }
            List<Chunk> outdated =
                    loadedFromSaves.stream().filter(Chunk::isLoaded).toList();
            loadedFromSaves.clear();
            return outdated;
        });
    }

    private static StoredSection[] read(StoredChunks source, Instance instance, int chunkX, int chunkZ) {
        DimensionType type = instance.getCachedDimensionType();
        return source.read(chunkX, chunkZ, type.minY() / 16, (type.minY() + type.height()) / 16);
    }

    private StoredSection[] shown(StoredSection[] stored) {
        return Arrays.stream(stored).map(origin.standIns::shown).toArray(StoredSection[]::new);
    }

    private static boolean replace(Chunk chunk, StoredSection[] sections, ChunkContents contents) {
        chunk.lockWriteLock();
        try {
            if (chunk instanceof WickChunk edited) {
                edited.dropStaged();
            }
            return contents.replace(chunk, sections);
        } finally {
            chunk.unlockWriteLock();
        }
    }

    private void checkIsLoaderOf(InstanceContainer instance) {
        if (instance.getChunkLoader() != this) {
            throw new IllegalArgumentException("the instance has another chunk loader");
        }
    }

    private void checkIsOpen() {
        if (isClosed) {
            throw new IllegalStateException("the loader is closed");
        }
    }

    private <T> T locked(Supplier<T> action) {
        synchronized (lock) {
            checkIsOpen();
            return action.get();
        }
    }
}
