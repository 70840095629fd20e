package dev.wick;

import static dev.wick.raw.Abi.WICK_EDIT_API;
import static dev.wick.raw.Abi.WICK_LIGHT_API;
import static dev.wick.raw.Abi.WICK_MINECRAFT_API;
import static dev.wick.raw.Abi.WICK_NO_CACHE;
import static dev.wick.raw.Abi.WICK_NO_WORKERS;
import static dev.wick.raw.Abi.WICK_OK;
import static dev.wick.raw.Abi.WICK_STORE_API;
import static dev.wick.raw.Abi.WICK_UNSUPPORTED;
import static dev.wick.raw.Abi.WICK_WORLD_API;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.wick.raw.WickCoreApi;
import dev.wick.raw.WickEditApi;
import dev.wick.raw.WickEngineInfo;
import dev.wick.raw.WickEngineOptions;
import dev.wick.raw.WickLightApi;
import dev.wick.raw.WickLinked;
import dev.wick.raw.WickMinecraftApi;
import dev.wick.raw.WickStoreApi;
import dev.wick.raw.WickWorldApi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/// A loaded module with its state, its cache and its workers. One is enough for a server.
public final class Engine implements AutoCloseable {
    final Gate gate = new Gate("engine");
    /// What a callback threw on one of the module's threads, until a call reports the failure.
    final AtomicReference<Throwable> workerFailure = new AtomicReference<>();

    final Registry registry;

    // The loader writes to these tables until it is closed. EngineCallbacks.ENGINES keeps the engine,
    // and so their memory, reachable until then.
    private final Arena tables = Arena.ofAuto();
    final MemorySegment worlds = WickWorldApi.allocate(tables);
    final MemorySegment light = WickLightApi.allocate(tables);
    final MemorySegment edits = WickEditApi.allocate(tables);
    final MemorySegment stores = WickStoreApi.allocate(tables);
    final MemorySegment minecraft = WickMinecraftApi.allocate(tables);

    private final SymbolLookup library = NativeFiles.loader();
    /// Held through a whole swap, whose first step must not overlap another call on the loader.
    private final ReentrantLock loaderLock = new ReentrantLock();

    private final MemorySegment context;
    private final boolean hasMinecraft;
    private MemorySegment loader = NULL;
    /// Written only while the gate is held exclusively.
    private MemorySegment pointer;

    private Engine(Builder settings) {
        registry = settings.registry;
        context = EngineCallbacks.ENGINES.add(this);
        try (Call call = Call.begin(this)) {
            MemorySegment options = WickEngineOptions.allocate(call);
            WickEngineOptions.workers(options, settings.workers);
            WickEngineOptions.keptBytes(options, settings.cacheBytes);
            WickEngineOptions.minecraftDataVersion(options, settings.dataVersion);
            WickEngineOptions.registry(options, EngineCallbacks.registry(context, call));
            WickEngineOptions.services(options, EngineCallbacks.services(context, call));
            if (settings.module == null) {
                MemorySegment bytes = call.copyOf(NativeFiles.module());
                call.check(WickLinked.openBytes(library, bytes, bytes.byteSize(), options, call.out, call.error));
            } else {
                call.check(WickLinked.open(library, path(call, settings.module), options, call.out, call.error));
            }
            loader = call.out.get(ADDRESS, 0);
            pointer = WickLinked.engine(library, loader);
            call.check(bind(call, WICK_WORLD_API, worlds));
            call.check(bind(call, WICK_LIGHT_API, light));
            call.check(bind(call, WICK_EDIT_API, edits));
            call.check(bind(call, WICK_STORE_API, stores));
            hasMinecraft = bind(call, WICK_MINECRAFT_API, minecraft) == WICK_OK;
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    /// The settings of an engine.
    public static final class Builder {
        private Registry registry = new Registry() {};
        private int dataVersion;
        private int workers;
        private long cacheBytes;
        private Path module = defaultModule();

        private Builder() {}

        public Builder registry(Registry registry) {
            this.registry = Objects.requireNonNull(registry);
            return this;
        }

        /// Has the module describe and translate states by their names, for the Minecraft of this data version.
        public Builder minecraft(int dataVersion) {
            this.dataVersion = dataVersion;
            return this;
        }

        /// With 0, all work is done within calls. Default: one fewer than the CPUs, from 1 to 8.
        public Builder workers(int count) {
            workers = count == 0 ? WICK_NO_WORKERS : count;
            return this;
        }

        /// The budget of the cache that all worlds share. Default: 256 MiB.
        public Builder cacheBytes(long bytes) {
            cacheBytes = bytes == 0 ? WICK_NO_CACHE : bytes;
            return this;
        }

        /// Default: the file that the system property `wick.module` names, or else the module in the jar.
        public Builder module(Path file) {
            module = Objects.requireNonNull(file);
            return this;
        }

        public Engine open() {
            return new Engine(this);
        }
    }

    /// The version of the module that is running, such as `1.1.0`.
    public String version() {
        try (Call call = call()) {
            return WickEngineInfo.version(info(call)).getString(0);
        }
    }

    public int workers() {
        try (Call call = call()) {
            return WickEngineInfo.workers(info(call));
        }
    }

    public boolean isOpen() {
        return !gate.isClosed();
    }

    /// Makes a live world with no chunk loaded.
    public World createWorld(WorldOptions options, ChunkSupplier supplier) {
        return World.create(this, options, Objects.requireNonNull(supplier));
    }

    public Buffer createBuffer() {
        try (Call call = call()) {
            call.check(WickEditApi.createBuffer(edits, call.engine, NULL, call.out, call.error));
            return new Buffer(this, call.outLong());
        }
    }

    /// The reverse of [Buffer#save].
    public Buffer loadBuffer(byte[] saved) {
        try (Call call = call()) {
            call.check(
                    WickEditApi.loadBuffer(edits, call.engine, call.copyOf(saved), saved.length, call.out, call.error));
            return new Buffer(this, call.outLong());
        }
    }

    /// Makes a store in which every block is `air` and every biome `biome`. Of the options it takes the
    /// height, the bounds, the heightmaps and the flags that `store.h` names.
    public Store createStore(WorldOptions options, int air, int biome) {
        return Store.create(this, options, air, biome);
    }

    /// Reads a pack's members. Their bytes are copied.
    public Pack readPack(byte[] bytes) {
        return Pack.read(this, bytes);
    }

    /// Opens the first dimension of a pack. A name that the registry lacks is logged, and gets a stand-in.
    public Store unpack(byte[] pack) {
        return Store.unpack(this, pack, null);
    }

    /// The same, but tells `missing` of those names.
    public Store unpack(byte[] pack, Store.Missing missing) {
        return Store.unpack(this, pack, Objects.requireNonNull(missing));
    }

    public Minecraft minecraft() {
        if (!hasMinecraft) {
            throw new WickException(WICK_UNSUPPORTED, "this module was built without " + WICK_MINECRAFT_API);
        }
        return new Minecraft(this);
    }

    /// Has every state described again, and every loaded chunk lit again.
    public void registryChanged() {
        try (Call call = Call.begin(this)) {
            call.refuseInCallback("change the registry");
            gate.exclusively(() -> call.check(WickCoreApi.registryChanged(core(), pointer, call.error)));
        }
    }

    /// Swaps to a fresh copy of the default module; see [Builder#module].
    public void swap() {
        swapTo(defaultModule());
    }

    /// Replaces the module by the one in a file. Every handle, pending work and events carry over, and
    /// after a failure the old module goes on. Other threads' calls go on while the new module is loaded
    /// and the old one freed, and wait during the short commit between.
    public void swap(Path module) {
        swapTo(Objects.requireNonNull(module));
    }

    /// A call through the raw layer.
    @FunctionalInterface
    public interface RawCall {
        /// Returns a status. The three pointers are good only until then.
        int apply(MemorySegment table, MemorySegment engine, MemorySegment error);
    }

    /// Makes a call of any table, such as `WICK_PLANE_API`, safe from swaps, and checks its status.
    /// All the other rules of the C headers are the caller's to keep.
    public void callRaw(String tableName, RawCall body) {
        try (Call call = call()) {
            MemorySegment table = WickCoreApi.findTable(core(), call.allocateFrom(Checks.cString(tableName)));
            if (table.address() == 0) {
                throw new WickException(WICK_UNSUPPORTED, "the module has no table " + tableName);
            }
            call.check(body.apply(bytesAt(table, bytesAt(table, 4).get(JAVA_INT, 0)), call.engine, call.error));
        }
    }

    /// Waits for the calls under way, frees all that the engine holds, and unloads the module.
    @Override
    public void close() {
        try (Call call = Call.begin(this)) {
            call.refuseInCallback("close its engine");
            call.lock(loaderLock);
            if (gate.enterExclusively()) {
                try {
                    WickLinked.close(library, loader);
                    Lending.WORLDS.removeIf(lending -> lending.engine == this);
                    EngineCallbacks.ENGINES.remove(context);
                } finally {
                    gate.leaveExclusively(true);
                }
            }
        }
    }

    Call call() {
        return Call.begin(this, null, null);
    }

    MemorySegment pointer() {
        return pointer;
    }

    private void swapTo(Path module) {
        try (Call call = Call.begin(this)) {
            call.refuseInCallback("swap its engine");
            call.lock(loaderLock);
            if (!isOpen()) {
                throw gate.closedError();
            }
            if (module == null) {
                MemorySegment bytes = call.copyOf(NativeFiles.module());
                call.check(WickLinked.swapPrepareBytes(library, loader, bytes, bytes.byteSize(), call.out, call.error));
            } else {
                call.check(WickLinked.swapPrepare(library, loader, path(call, module), call.out, call.error));
            }
            MemorySegment standby = call.out.get(ADDRESS, 0);
            try {
                gate.exclusively(() -> {
                    call.check(WickLinked.swapCommit(library, loader, standby, call.error));
                    pointer = WickLinked.engine(library, loader);
                });
            } finally {
                WickLinked.swapRetire(library, standby);
            }
        }
    }

    private int bind(Call call, String name, MemorySegment table) {
        return WickLinked.bind(library, loader, call.allocateFrom(name), table, (int) table.byteSize(), call.error);
    }

    private MemorySegment core() {
        return WickCoreApi.at(WickLinked.core(library, loader));
    }

    private MemorySegment info(Call call) {
        MemorySegment info = WickEngineInfo.allocate(call);
        call.check(WickCoreApi.engineInfo(core(), call.engine, info, call.error));
        return info;
    }

    private static MemorySegment path(Call call, Path file) {
        return call.allocateFrom(file.toAbsolutePath().toString());
    }

    private static Path defaultModule() {
        String file = System.getProperty("wick.module");
        return file == null ? null : Path.of(file);
    }
}
