package dev.wick;

import static dev.wick.raw.Abi.WICK_HEIGHTMAP_COLUMNS;
import static dev.wick.raw.Abi.WICK_SECTION_BIOMES;
import static dev.wick.raw.Abi.WICK_WORLD_BOUNDED;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.wick.raw.WickStoreApi;
import dev.wick.raw.WickStoreInfo;
import dev.wick.raw.WickStoreOptions;
import dev.wick.raw.WickStoredChunk;
import dev.wick.raw.WickUnpackOptions;
import dev.wick.raw.WickView;
import dev.wick.raw.WickWorldApi;
import dev.wick.raw.WickWorldOptions;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;

/// A world in memory, which clones at once and packs to bytes. Every chunk within its bounds exists,
/// and is air until it is written.
public final class Store extends Handle {
    /// Is told each name of a pack that the registry lacks, and the number that stands in for it. Packing
    /// writes the name again.
    @FunctionalInterface
    public interface Missing {
        /// The kind is `WICK_NAME_STATE` or `WICK_NAME_BIOME`.
        void accept(int kind, String name, int standIn);
    }

    /// A chunk with content or light.
    ///
    /// @param flags `WICK_STORED_*`
    public record Chunk(int x, int z, int flags) {}

    /// The heights, bounds and filling of a store. The first and last chunks count only if `flags` has
    /// `WICK_WORLD_BOUNDED`.
    public record Shape(
            int flags,
            int minY,
            int height,
            int minChunkX,
            int minChunkZ,
            int maxChunkX,
            int maxChunkZ,
            int air,
            int biome) {
        /// Whether a chunk lies within the bounds.
        public boolean contains(int chunkX, int chunkZ) {
            return (flags & WICK_WORLD_BOUNDED) == 0
                    || (chunkX >= minChunkX && chunkX <= maxChunkX && chunkZ >= minChunkZ && chunkZ <= maxChunkZ);
        }
    }

    /// Held by each call that needs the store's world to itself.
    final ReentrantLock lock = new ReentrantLock();

    private final MemorySegment table;
    private volatile World liveWorld;

    private Store(Engine engine, long id) {
        super(engine, null, "store", id);
        table = engine.stores;
    }

    static Store create(Engine engine, WorldOptions settings, int air, int biome) {
        try (Call call = engine.call()) {
            MemorySegment options = WickStoreOptions.allocate(call);
            WickStoreOptions.flags(options, settings.flags);
            WickStoreOptions.minY(options, settings.minY);
            WickStoreOptions.height(options, settings.height);
            WickStoreOptions.minChunkX(options, settings.minChunkX);
            WickStoreOptions.minChunkZ(options, settings.minChunkZ);
            WickStoreOptions.maxChunkX(options, settings.maxChunkX);
            WickStoreOptions.maxChunkZ(options, settings.maxChunkZ);
            WickStoreOptions.heightmaps(options, settings.heightmaps);
            WickStoreOptions.air(options, air);
            WickStoreOptions.biome(options, biome);
            call.check(WickStoreApi.createStore(engine.stores, call.engine, options, call.out, call.error));
            return new Store(engine, call.outLong());
        }
    }

    static Store unpack(Engine engine, byte[] pack, Missing missing) {
        Sinks.MissingNames names = new Sinks.MissingNames();
        Store store;
        try (Call call = engine.call()) {
            MemorySegment options = WickUnpackOptions.allocate(call);
            WickUnpackOptions.missing(options, missing == null ? NULL : names.attachTo(call));
            call.check(WickStoreApi.unpack(
                    engine.stores, call.engine, call.copyOf(pack), pack.length, options, call.out, call.error));
            store = new Store(engine, call.outLong());
        }
        try {
            names.tell(missing);
        } catch (RuntimeException refusal) {
            store.close();
            throw refusal;
        }
        return store;
    }

    /// A clone. The two share each chunk until one of them writes to it.
    public Store copy() {
        try (Call call = turn()) {
            call.check(WickStoreApi.cloneStore(table, call.engine, id, call.out, call.error));
            return new Store(engine, call.outLong());
        }
    }

    /// Takes the contents of `model`. Both must descend from the same store, through [#copy].
    public void reset(Store model) {
        try (Call call = Call.begin(engine, this, model)) {
            call.lock(id < model.id ? lock : model.lock).lock(id < model.id ? model.lock : lock);
            call.check(WickStoreApi.resetStore(table, call.engine, id, model.id, call.error));
        }
    }

    /// Makes the store's one live world, to which it lends its chunks and reports its changes.
    ///
    /// @param flags such as `WICK_WORLD_PUBLISHED`
    public World createWorld(int flags) {
        int height = shape().height;
        try (Call call = engine.call()) {
            call.refuseInCallback("make a world");
            MemorySegment options = WickWorldOptions.allocate(call);
            WickWorldOptions.flags(options, flags);
            WickWorldOptions.store(options, id);
            gate.exclusively(() -> {
                call.check(WickWorldApi.createWorld(engine.worlds, call.engine, options, call.out, call.error));
                liveWorld = new World(engine, call.outLong(), height, this, null);
            });
            return liveWorld;
        }
    }

    public Shape shape() {
        try (Call call = turn()) {
            MemorySegment info = WickStoreInfo.allocate(call);
            call.check(WickStoreApi.storeInfo(table, call.engine, id, info, call.error));
            return new Shape(
                    WickStoreInfo.flags(info),
                    WickStoreInfo.minY(info),
                    WickStoreInfo.height(info),
                    WickStoreInfo.minChunkX(info),
                    WickStoreInfo.minChunkZ(info),
                    WickStoreInfo.maxChunkX(info),
                    WickStoreInfo.maxChunkZ(info),
                    WickStoreInfo.air(info),
                    WickStoreInfo.biome(info));
        }
    }

    /// The chunks with content or light, by z and then x.
    public List<Chunk> chunks() {
        try (Call call = turn()) {
            int stride = WickStoredChunk.BYTES;
            return Sinks.listed(
                            call,
                            stride,
                            1024,
                            (room, capacity) -> WickStoreApi.listChunks(
                                    table, call.engine, id, room, capacity, stride, call.out, call.error))
                    .elements(WickStoredChunk.LAYOUT)
                    .map(at -> new Chunk(WickStoredChunk.x(at), WickStoredChunk.z(at), WickStoredChunk.flags(at)))
                    .toList();
        }
    }

    public int block(int x, int y, int z) {
        try (Call call = call()) {
            call.check(WickStoreApi.getBlock(table, call.engine, id, x, y, z, call.out, call.error));
            return call.outInt();
        }
    }

    /// Unlike a buffer, a store keeps the cell's payload.
    public void setBlock(int x, int y, int z, int state) {
        try (Call call = turn()) {
            call.check(WickStoreApi.setBlock(table, call.engine, id, x, y, z, state, call.error));
        }
    }

    /// A copy of a section, as the store has packed it. Its palette may have entries that no cell uses.
    public Section section(int chunkX, int sectionY, int chunkZ) {
        try (Call call = turn()) {
            MemorySegment view = WickView.allocate(call);
            call.check(WickStoreApi.pinChunk(table, call.engine, id, chunkX, chunkZ, call.error));
            try {
                call.check(WickStoreApi.viewBlocks(table, call.engine, id, chunkX, sectionY, chunkZ, view, call.error));
                return Section.read(view);
            } finally {
                call.check(WickStoreApi.unpinChunk(table, call.engine, id, chunkX, chunkZ, call.error));
            }
        }
    }

    public void setSection(int chunkX, int sectionY, int chunkZ, Section blocks) {
        try (Call call = turn()) {
            call.check(WickStoreApi.setSection(
                    table, call.engine, id, chunkX, sectionY, chunkZ, blocks.toView(call), call.error));
        }
    }

    /// A section's 64 biomes, by y, then z, then x.
    public int[] biomes(int chunkX, int sectionY, int chunkZ) {
        try (Call call = call()) {
            MemorySegment biomes = call.allocate(JAVA_INT, WICK_SECTION_BIOMES);
            call.check(WickStoreApi.getBiomes(table, call.engine, id, chunkX, sectionY, chunkZ, biomes, call.error));
            return biomes.toArray(JAVA_INT);
        }
    }

    public void setBiomes(int chunkX, int sectionY, int chunkZ, int[] biomes) {
        Checks.length(biomes.length, WICK_SECTION_BIOMES, "biomes");
        try (Call call = turn()) {
            call.check(WickStoreApi.setBiomes(
                    table, call.engine, id, chunkX, sectionY, chunkZ, call.copyOf(biomes), call.error));
        }
    }

    /// A section's payloads, by [Section#cell].
    public NavigableMap<Integer, byte[]> payloads(int chunkX, int sectionY, int chunkZ) {
        try (Call call = call()) {
            NavigableMap<Integer, byte[]> payloads = new TreeMap<>();
            call.sink = (PayloadVisitor) payloads::put;
            call.check(WickStoreApi.listPayloads(
                    table, call.engine, id, chunkX, sectionY, chunkZ, Sinks.TAKE_PAYLOAD, NULL, call.error));
            return payloads;
        }
    }

    /// Empty bytes remove the payload.
    public void setPayload(int x, int y, int z, byte[] bytes) {
        try (Call call = turn()) {
            call.check(WickStoreApi.setPayload(
                    table, call.engine, id, x, y, z, call.copyOf(bytes), bytes.length, call.error));
        }
    }

    /// For each column, by z and then x, one more than the y of its highest block of a kind such as
    /// `WICK_HEIGHTMAP_WORLD_SURFACE`, or the lowest y if it has none.
    public int[] heightmap(int kind, int chunkX, int chunkZ) {
        try (Call call = call()) {
            MemorySegment heights = call.allocate(JAVA_INT, WICK_HEIGHTMAP_COLUMNS);
            call.check(WickStoreApi.getHeightmap(table, call.engine, id, kind, chunkX, chunkZ, heights, call.error));
            return heights.toArray(JAVA_INT);
        }
    }

    /// The store gives these heights until a block of the chunk changes.
    public void setHeightmap(int kind, int chunkX, int chunkZ, int[] heights) {
        Checks.length(heights.length, WICK_HEIGHTMAP_COLUMNS, "heights");
        try (Call call = turn()) {
            call.check(WickStoreApi.setHeightmap(
                    table, call.engine, id, kind, chunkX, chunkZ, call.copyOf(heights), call.error));
        }
    }

    /// The host's own bytes for a chunk, which are empty at first.
    public byte[] chunkData(int chunkX, int chunkZ) {
        try (Call call = call()) {
            return Sinks.copied(
                    call,
                    (room, capacity) -> WickStoreApi.getChunkData(
                            table, call.engine, id, chunkX, chunkZ, room, capacity, call.out, call.error));
        }
    }

    public void setChunkData(int chunkX, int chunkZ, byte[] bytes) {
        try (Call call = turn()) {
            call.check(WickStoreApi.setChunkData(
                    table, call.engine, id, chunkX, chunkZ, call.copyOf(bytes), bytes.length, call.error));
        }
    }

    /// The host's own bytes for the whole store, which are empty at first.
    public byte[] data() {
        try (Call call = call()) {
            return Sinks.copied(
                    call,
                    (room, capacity) ->
                            WickStoreApi.getStoreData(table, call.engine, id, room, capacity, call.out, call.error));
        }
    }

    public void setData(byte[] bytes) {
        try (Call call = turn()) {
            call.check(WickStoreApi.setStoreData(table, call.engine, id, call.copyOf(bytes), bytes.length, call.error));
        }
    }

    /// Makes a chunk as if it had never been written.
    public void removeChunk(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickStoreApi.removeChunk(table, call.engine, id, chunkX, chunkZ, call.error));
        }
    }

    /// Computes the light that is not trusted, so that worlds of this store and its clones start lit.
    public void relight() {
        try (Call call = turn()) {
            call.check(WickStoreApi.relight(table, call.engine, id, call.error));
        }
    }

    /// Compresses every chunk of this store and its clones that is not loaded.
    public void compact() {
        try (Call call = call()) {
            call.check(WickStoreApi.compact(table, call.engine, id, call.error));
        }
    }

    /// Encodes the store as it is now, at a level such as `WICK_PACK_DEFAULT`. Its world goes on meanwhile.
    public byte[] pack(int level) {
        try (Store snapshot = copy();
                Call call = snapshot.call()) {
            return Sinks.written(
                    call, write -> WickStoreApi.pack(table, call.engine, snapshot.id, level, write, NULL, call.error));
        }
    }

    /// Closes the store's world too. Its clones go on.
    @Override
    public void close() {
        World live = liveWorld;
        if (live != null) {
            live.close();
        }
        super.close();
    }

    @Override
    void destroy(Call call) {
        call.check(WickStoreApi.destroyStore(table, call.engine, id, call.error));
    }

    private Call turn() {
        return call().lock(lock);
    }
}
