package dev.wick;

import static dev.wick.raw.Abi.WICK_ENCODED_LIGHT_BYTES;
import static dev.wick.raw.Abi.WICK_LEVEL_MIXED;
import static dev.wick.raw.Abi.WICK_LEVEL_NOT_READY;
import static dev.wick.raw.Abi.WICK_LIGHT_BYTES;
import static dev.wick.raw.Abi.WICK_LIMIT;
import static dev.wick.raw.Abi.WICK_PACKET_BYTES;
import static dev.wick.raw.Abi.WICK_TICK_WAIT;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.wick.raw.WickBlockChange;
import dev.wick.raw.WickChunkPos;
import dev.wick.raw.WickEditApi;
import dev.wick.raw.WickEvent;
import dev.wick.raw.WickLightApi;
import dev.wick.raw.WickMinecraftApi;
import dev.wick.raw.WickTick;
import dev.wick.raw.WickTickReport;
import dev.wick.raw.WickWorldApi;
import dev.wick.raw.WickWorldOptions;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/// A live world: the host reports what it loads and changes, ticks it, and takes its light.
///
/// Notices and the calls that read published light never wait for a tick. The others take turns.
public final class World extends Handle {
    /// In place of a level: the section's cells differ, and its array has been written.
    public static final int MIXED = WICK_LEVEL_MIXED;
    /// In place of a level: the chunk is not loaded, or not lit yet.
    public static final int NOT_READY = WICK_LEVEL_NOT_READY;

    private static final int EVENTS_AT_ONCE = 64;

    /// Held by each call that needs the world to itself. A store's world shares the store's.
    final ReentrantLock lock;

    private final int height;
    /// One of these two is null.
    private final Store store;

    private final MemorySegment supplierContext;
    /// Taken from the module, and not given to the host yet. Guarded by `lock`.
    private final Queue<Event> events = new ArrayDeque<>();

    World(Engine engine, long id, int height, Store store, MemorySegment supplierContext) {
        super(engine, null, "world", id);
        this.height = height;
        this.store = store;
        this.supplierContext = supplierContext;
        this.lock = store == null ? new ReentrantLock() : store.lock;
    }

    static World create(Engine engine, WorldOptions settings, ChunkSupplier supplier) {
        try (Call call = engine.call()) {
            MemorySegment options = WickWorldOptions.allocate(call);
            WickWorldOptions.flags(options, settings.flags);
            WickWorldOptions.minY(options, settings.minY);
            WickWorldOptions.height(options, settings.height);
            WickWorldOptions.minChunkX(options, settings.minChunkX);
            WickWorldOptions.minChunkZ(options, settings.minChunkZ);
            WickWorldOptions.maxChunkX(options, settings.maxChunkX);
            WickWorldOptions.maxChunkZ(options, settings.maxChunkZ);
            WickWorldOptions.areaChunks(options, settings.areaChunks);
            MemorySegment context = Lending.WORLDS.add(new Lending(engine, supplier));
            try {
                WickWorldOptions.supplier(options, Lending.table(context, settings, call));
                call.check(WickWorldApi.createWorld(engine.worlds, call.engine, options, call.out, call.error));
            } catch (RuntimeException failure) {
                Lending.WORLDS.remove(context);
                throw failure;
            }
            return new World(engine, call.outLong(), settings.height, null, context);
        }
    }

    /// From now until it is unloaded, the supplier must lend this chunk.
    public void loadChunk(int chunkX, int chunkZ) {
        loadChunk(chunkX, chunkZ, 0, 0);
    }

    /// The same with flags and a priority.
    ///
    /// @param flags `WICK_LOAD_*`
    /// @param priority from 0 to 7; work on chunks with more comes first
    public void loadChunk(int chunkX, int chunkZ, int flags, int priority) {
        try (Call call = turn()) {
            call.check(WickWorldApi.loadChunk(
                    engine.worlds, call.engine, id, chunkX, chunkZ, flags, priority, call.error));
        }
    }

    /// Returns whether the light that the host has for the chunk may be stored as trusted.
    public boolean unloadChunk(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickWorldApi.unloadChunk(engine.worlds, call.engine, id, chunkX, chunkZ, call.out, call.error));
            return call.outInt() != 0;
        }
    }

    /// Declares that a chunk never exists, so that its neighbours' light can be complete without it.
    public void excludeChunk(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickWorldApi.excludeChunk(engine.worlds, call.engine, id, chunkX, chunkZ, call.error));
        }
    }

    /// Takes an exclusion back.
    public void includeChunk(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickWorldApi.includeChunk(engine.worlds, call.engine, id, chunkX, chunkZ, call.error));
        }
    }

    public void setPriority(int chunkX, int chunkZ, int priority) {
        try (Call call = turn()) {
            call.check(WickWorldApi.setPriority(engine.worlds, call.engine, id, chunkX, chunkZ, priority, call.error));
        }
    }

    /// A notice, to be made after the change. It may come late, but before the chunk is next loaded.
    public void blockChanged(int x, int y, int z) {
        try (Call call = call()) {
            call.check(WickWorldApi.blockChanged(engine.worlds, call.engine, id, x, y, z, call.error));
        }
    }

    /// Many notices at once. The batch is left as it is.
    public void blocksChanged(BlockChanges batch) {
        try (Call call = call()) {
            MemorySegment changes = batch.copyTo(call);
            int count = (int) (changes.byteSize() / WickBlockChange.BYTES);
            call.check(WickWorldApi.blocksChanged(
                    engine.worlds, call.engine, id, changes, count, WickBlockChange.BYTES, call.error));
        }
    }

    /// A notice that any of a section's blocks may have changed.
    public void sectionChanged(int chunkX, int sectionY, int chunkZ) {
        try (Call call = call()) {
            call.check(
                    WickWorldApi.sectionChanged(engine.worlds, call.engine, id, chunkX, sectionY, chunkZ, call.error));
        }
    }

    /// A notice that any of a chunk's blocks may have changed.
    public void chunkChanged(int chunkX, int chunkZ) {
        try (Call call = call()) {
            call.check(WickWorldApi.chunkChanged(engine.worlds, call.engine, id, chunkX, chunkZ, call.error));
        }
    }

    /// Takes the workers' results, and does or starts pending work for about that long. 0 is no limit.
    public TickReport tick(long nanoseconds) {
        return tick(nanoseconds, 0, false);
    }

    /// The same with more limits.
    ///
    /// @param editCells the most blocks that edits set in this tick; 0 is no limit
    /// @param await whether to wait for the workers too, while the time lasts
    public TickReport tick(long nanoseconds, long editCells, boolean await) {
        try (Call call = turn()) {
            MemorySegment tick = WickTick.allocate(call);
            WickTick.flags(tick, await ? WICK_TICK_WAIT : 0);
            WickTick.nanoseconds(tick, nanoseconds);
            WickTick.editCells(tick, editCells);
            MemorySegment report = WickTickReport.allocate(call);
            call.check(WickWorldApi.tick(engine.worlds, call.engine, id, tick, report, call.error));
            return new TickReport(
                    WickTickReport.nanoseconds(report),
                    WickTickReport.units(report),
                    WickTickReport.pending(report),
                    WickTickReport.running(report),
                    WickTickReport.waiting(report));
        }
    }

    /// Finishes all pending work.
    public void settle() {
        tick(0, 0, true);
    }

    /// Gives `each` the events in order, until there are none. It may make any call. If it throws, the
    /// later events wait for the next poll.
    public void pollEvents(Consumer<Event> each) {
        for (Event event = nextEvent(); event != null; event = nextEvent()) {
            each.accept(event);
            // The rest of a batch need no call.
            for (event = takenEvent(); event != null; event = takenEvent()) {
                each.accept(event);
            }
        }
    }

    /// Lights one chunk now, and returns its `WICK_CHUNK_*` flags.
    public int waitForChunk(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickLightApi.waitForChunk(engine.light, call.engine, id, chunkX, chunkZ, call.out, call.error));
            return call.outInt();
        }
    }

    /// The chunk's `WICK_CHUNK_*` flags, which are 0 if it is not loaded.
    public int chunkFlags(int chunkX, int chunkZ) {
        try (Call call = turn()) {
            call.check(WickLightApi.getChunkFlags(engine.light, call.engine, id, chunkX, chunkZ, call.out, call.error));
            return call.outInt();
        }
    }

    /// The light of a cell as of the last finished work, or [#NOT_READY].
    public int level(LightKind kind, int x, int y, int z) {
        try (Call call = turn()) {
            int status = WickLightApi.getLevel(engine.light, call.engine, id, kind.id, x, y, z, call.out, call.error);
            return call.isReady(status) ? call.outInt() : NOT_READY;
        }
    }

    /// The level of all of a section's cells, [#NOT_READY], or [#MIXED]. Only then is `array` written:
    /// 2,048 bytes, with two cells in each, low nibble first.
    public int light(LightKind kind, int chunkX, int sectionY, int chunkZ, byte[] array) {
        try (Call call = turn()) {
            MemorySegment room = call.allocate(WICK_LIGHT_BYTES);
            int status = WickLightApi.getLight(
                    engine.light, call.engine, id, kind.id, chunkX, sectionY, chunkZ, room, call.out, call.error);
            return sectionLight(call, status, room, array);
        }
    }

    /// Adds a light of `level`, from 0 to 15, which shines from a later tick on.
    public DynamicLight addLight(int x, int y, int z, int level) {
        try (Call call = turn()) {
            call.check(WickLightApi.addLight(engine.light, call.engine, id, x, y, z, level, call.out, call.error));
            return new DynamicLight(this, call.outLong());
        }
    }

    /// As [#level], from the published light of a world with `WICK_WORLD_PUBLISHED`.
    public int readLevel(LightKind kind, int x, int y, int z) {
        try (Call call = call()) {
            int status = WickLightApi.readLevel(engine.light, call.engine, id, kind.id, x, y, z, call.out, call.error);
            return call.isReady(status) ? call.outInt() : NOT_READY;
        }
    }

    /// As [#light], from published light.
    public int readLight(LightKind kind, int chunkX, int sectionY, int chunkZ, byte[] array) {
        try (Call call = call()) {
            MemorySegment room = call.allocate(WICK_LIGHT_BYTES);
            int status = WickLightApi.readLight(
                    engine.light, call.engine, id, kind.id, chunkX, sectionY, chunkZ, room, call.out, NULL, call.error);
            return sectionLight(call, status, room, array);
        }
    }

    /// Reads the published sections whose version is above `since`, so 0 gives the whole chunk. Returns
    /// false if the chunk is not lit.
    public boolean readPacket(int chunkX, int chunkZ, long since, LightPacket into) {
        int bytes = WICK_PACKET_BYTES(height);
        MemorySegment room = into.reset(bytes);
        try (Call call = call()) {
            return call.isReady(WickLightApi.readPacket(
                    engine.light, call.engine, id, chunkX, chunkZ, since, room, bytes, into.packet, call.error));
        }
    }

    /// The same as bytes for a client of `protocol`, in the `form` `WICK_LIGHT_UPDATE` or `WICK_LIGHT_IN_CHUNK`.
    public boolean encodeLight(int chunkX, int chunkZ, int protocol, int form, long since, EncodedLight into) {
        int bytes = WICK_ENCODED_LIGHT_BYTES(height);
        MemorySegment room = into.reset(bytes);
        MemorySegment table = engine.minecraft().table();
        try (Call call = call()) {
            call.out2.set(JAVA_LONG, 0, since);
            boolean isReady = call.isReady(WickMinecraftApi.encodeLight(
                    table,
                    call.engine,
                    id,
                    chunkX,
                    chunkZ,
                    protocol,
                    form,
                    call.out2,
                    room,
                    bytes,
                    call.out,
                    call.error));
            into.filled(isReady ? call.outInt() : 0, call.out2.get(JAVA_LONG, 0));
            return isReady;
        }
    }

    /// Gives `each`, which may make any call, the chunks whose published light has changed since a
    /// version. Returns the next call's `since`.
    public long readChanges(long since, ChunkVisitor each) {
        int[] positions;
        long version;
        try (Call call = call()) {
            int stride = WickChunkPos.BYTES;
            MemorySegment room;
            int status;
            int capacity = 64;
            do {
                room = call.allocate((long) capacity * stride, 4);
                status = WickLightApi.readChanges(
                        engine.light, call.engine, id, since, room, capacity, stride, call.out, call.out2, call.error);
                capacity = 2 * call.outInt();
            } while (status == WICK_LIMIT);
            call.check(status);
            positions = room.asSlice(0, (long) call.outInt() * stride).toArray(JAVA_INT);
            version = call.out2.get(JAVA_LONG, 0);
        }
        for (int i = 0; i < positions.length; i += WickChunkPos.BYTES / 4) {
            each.accept(positions[i], positions[i + 1]);
        }
        return version;
    }

    /// Queues what the buffer holds now, for ticks to write and light. The buffer is free at once.
    ///
    /// @param flags `WICK_EDIT_*`
    public Edit flush(Buffer buffer, int flags) {
        try (Call call = Call.begin(engine, this, buffer)) {
            call.check(WickEditApi.flush(engine.edits, call.engine, id, buffer.id, flags, call.out, call.error));
            return new Edit(this, call.outLong());
        }
    }

    /// The reverse of [Edit#save]: an edit at rest, ready for undo or redo.
    public Edit loadEdit(byte[] saved) {
        try (Call call = call()) {
            call.check(WickEditApi.loadEdit(
                    engine.edits, call.engine, id, call.copyOf(saved), saved.length, call.out, call.error));
            return new Edit(this, call.outLong());
        }
    }

    @Override
    void destroy(Call call) {
        if (store == null) {
            call.check(WickWorldApi.destroyWorld(engine.worlds, call.engine, id, call.error));
            Lending.WORLDS.remove(supplierContext);
        } else {
            store.gate.exclusively(
                    () -> call.check(WickWorldApi.destroyWorld(engine.worlds, call.engine, id, call.error)));
        }
    }

    private Call turn() {
        return call().lock(lock);
    }

    private Event takenEvent() {
        lock.lock();
        try {
            return events.poll();
        } finally {
            lock.unlock();
        }
    }

    private Event nextEvent() {
        try (Call call = turn()) {
            call.refuseInCallback("poll events");
            if (events.isEmpty()) {
                MemorySegment room = call.allocate(WickEvent.LAYOUT, EVENTS_AT_ONCE);
                call.check(WickWorldApi.pollEvents(
                        engine.worlds, call.engine, id, room, EVENTS_AT_ONCE, WickEvent.BYTES, call.out, call.error));
                for (int i = 0; i < call.outInt(); i++) {
                    events.add(Event.read(WickEvent.element(room, i)));
                }
            }
            return events.poll();
        }
    }

    private static int sectionLight(Call call, int status, MemorySegment room, byte[] array) {
        Checks.length(array.length, WICK_LIGHT_BYTES, "a light array");
        int level = call.isReady(status) ? call.outInt() : NOT_READY;
        if (level == MIXED) {
            MemorySegment.copy(room, JAVA_BYTE, 0, array, 0, WICK_LIGHT_BYTES);
        }
        return level;
    }
}
