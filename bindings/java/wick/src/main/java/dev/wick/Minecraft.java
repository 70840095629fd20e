package dev.wick;

import static dev.wick.raw.Abi.WICK_NAME_BIOME;
import static dev.wick.raw.Abi.WICK_NAME_STATE;
import static java.lang.foreign.MemorySegment.NULL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.raw.WickBlockInfo;
import dev.wick.raw.WickImportOptions;
import dev.wick.raw.WickMinecraftApi;
import dev.wick.raw.WickSchematicSaveOptions;
import java.lang.foreign.MemorySegment;

/// The facts and formats of Minecraft Java, for an engine with [Engine.Builder#minecraft]. Names of any
/// version are translated to that one, and a block that the registry lacks is refused by name.
public final class Minecraft {
    private final Engine engine;
    private final MemorySegment table;

    Minecraft(Engine engine) {
        this.engine = engine;
        this.table = engine.minecraft;
    }

    /// What the engine holds of a state, after the registry's changes.
    public BlockInfo describe(int state) {
        try (Call call = engine.call()) {
            MemorySegment info = WickBlockInfo.allocate(call);
            call.check(WickMinecraftApi.describeState(table, call.engine, state, info, call.error));
            return BlockInfo.read(info);
        }
    }

    /// The state for a name of any version, whose namespace and properties may be left out, or -1.
    public int findState(String name) {
        return find(WICK_NAME_STATE, name);
    }

    /// The biome for a name of any version, or -1.
    public int findBiome(String name) {
        return find(WICK_NAME_BIOME, name);
    }

    /// Reads a Sponge schematic, a structure or a Litematica file. What does not carry over is logged.
    public Buffer loadSchematic(byte[] file) {
        try (Call call = engine.call()) {
            call.check(WickMinecraftApi.loadSchematic(
                    table, call.engine, call.copyOf(file), file.length, NULL, NULL, call.out, call.error));
            return new Buffer(engine, call.outLong());
        }
    }

    /// The buffer's extent as a file, in a format such as `WICK_SCHEMATIC_SPONGE_3`.
    public byte[] saveSchematic(Buffer buffer, int format) {
        try (Call call = Call.begin(engine, buffer, null)) {
            MemorySegment options = WickSchematicSaveOptions.allocate(call);
            WickSchematicSaveOptions.format(options, format);
            return Sinks.written(
                    call,
                    write -> WickMinecraftApi.saveSchematic(
                            table, call.engine, buffer.id, options, write, NULL, NULL, call.error));
        }
    }

    /// A new buffer that is mirrored by a `WICK_MIRROR_*`, and then turned clockwise by quarters.
    public Buffer turn(Buffer source, int mirror, int turns) {
        try (Call call = Call.begin(engine, source, null)) {
            call.check(WickMinecraftApi.turnBuffer(table, call.engine, source.id, mirror, turns, call.out, call.error));
            return new Buffer(engine, call.outLong());
        }
    }

    /// The compound from which the game spawns a schematic's entity.
    public byte[] placeEntity(Buffer.Entity entity) {
        try (Call call = engine.call()) {
            MemorySegment bytes = call.copyOf(entity.bytes());
            return Sinks.written(
                    call,
                    write -> WickMinecraftApi.placeEntity(
                            table,
                            call.engine,
                            entity.x(),
                            entity.y(),
                            entity.z(),
                            bytes,
                            entity.bytes().length,
                            write,
                            NULL,
                            call.error));
        }
    }

    /// Replaces a store's chunk by one of a region file, given as uncompressed NBT.
    public void importChunk(Store store, int chunkX, int chunkZ, byte[] nbt) {
        importChunk(store, chunkX, chunkZ, nbt, null);
    }

    /// The same, but unless `missing` is null, a name that the registry lacks gets a stand-in.
    public void importChunk(Store store, int chunkX, int chunkZ, byte[] nbt, Store.Missing missing) {
        Sinks.MissingNames names = new Sinks.MissingNames();
        try (Call call = Call.begin(engine, store, null)) {
            MemorySegment options = WickImportOptions.allocate(call);
            WickImportOptions.missing(options, missing == null ? NULL : names.attachTo(call));
            call.lock(store.lock);
            call.check(WickMinecraftApi.importChunk(
                    table, call.engine, store.id, chunkX, chunkZ, call.copyOf(nbt), nbt.length, options, call.error));
        }
        names.tell(missing);
    }

    /// A store's chunk as uncompressed NBT.
    public byte[] exportChunk(Store store, int chunkX, int chunkZ) {
        try (Call call = Call.begin(engine, store, null)) {
            return Sinks.written(
                    call,
                    write -> WickMinecraftApi.exportChunk(
                            table, call.engine, store.id, chunkX, chunkZ, write, NULL, call.error));
        }
    }

    MemorySegment table() {
        return table;
    }

    private int find(int kind, String name) {
        try (Call call = engine.call()) {
            byte[] bytes = name.getBytes(UTF_8);
            int status = WickMinecraftApi.findName(
                    table, call.engine, kind, call.copyOf(bytes), bytes.length, call.out, call.error);
            return call.isFound(status) ? call.outInt() : -1;
        }
    }
}
