package dev.wick;

import static dev.wick.raw.Abi.WICK_DENSE_SKIP;
import static dev.wick.raw.Abi.WICK_LIST_BLOCKS;
import static dev.wick.raw.Abi.WICK_LIST_PAYLOADS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.wick.raw.WickBox;
import dev.wick.raw.WickBufferInfo;
import dev.wick.raw.WickCell;
import dev.wick.raw.WickDenseBox;
import dev.wick.raw.WickEditApi;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// Blocks, biomes and payloads at the cells that were set, for [World#flush]. As a clipboard it also
/// has an origin and entities. Setting a block removes its cell's payload.
public final class Buffer extends Handle {
    /// The host's bytes at a point.
    public record Entity(double x, double y, double z, byte[] bytes) {}

    private final MemorySegment table;

    Buffer(Engine engine, long id) {
        super(engine, null, "buffer", id);
        table = engine.edits;
    }

    public void setBlock(int x, int y, int z, int state) {
        try (Call call = call()) {
            call.check(WickEditApi.setBlock(table, call.engine, id, x, y, z, state, call.error));
        }
    }

    /// Sets the section whose lowest cell is 16 times x, y and z.
    public void setSection(int x, int y, int z, Section blocks) {
        try (Call call = call()) {
            call.check(WickEditApi.setSection(table, call.engine, id, x, y, z, blocks.toView(call), call.error));
        }
    }

    /// Sets a box from an index for each cell, in which x runs fastest, then z, then y.
    ///
    /// @param palette the state of each index, or null if the indices are states
    /// @param skipped the index whose cells are left as they are, or -1
    public void setBlocks(Box box, int[] indices, int[] palette, int skipped) {
        setDense(box, MemorySegment.ofArray(indices), 4, palette, skipped);
    }

    /// The same with unsigned indices of two bytes.
    public void setBlocks(Box box, short[] indices, int[] palette, int skipped) {
        setDense(box, MemorySegment.ofArray(indices), 2, palette, skipped);
    }

    /// The same with unsigned indices of one byte.
    public void setBlocks(Box box, byte[] indices, int[] palette, int skipped) {
        setDense(box, MemorySegment.ofArray(indices), 1, palette, skipped);
    }

    public void fill(Box box, int state) {
        try (Call call = call()) {
            call.check(WickEditApi.fill(table, call.engine, id, box.copyTo(call), state, call.error));
        }
    }

    /// Sets the biome of every cube of 4x4x4 cells that the box touches.
    public void fillBiome(Box box, int biome) {
        try (Call call = call()) {
            call.check(WickEditApi.fillBiome(table, call.engine, id, box.copyTo(call), biome, call.error));
        }
    }

    /// Unless `backdrop` is null, a cell that the buffer does not set counts as what that world holds now.
    public void replace(World backdrop, Box box, int oldState, int newState) {
        try (Call call = Call.begin(engine, this, backdrop)) {
            long behind = 0;
            if (backdrop != null) {
                call.lock(backdrop.lock);
                behind = backdrop.id;
            }
            call.check(WickEditApi.replace(
                    table, call.engine, id, behind, box.copyTo(call), oldState, newState, call.error));
        }
    }

    /// Forgets what is set in the box.
    public void unset(Box box) {
        try (Call call = call()) {
            call.check(WickEditApi.unset(table, call.engine, id, box.copyTo(call), call.error));
        }
    }

    public void clear() {
        try (Call call = call()) {
            call.check(WickEditApi.clearBuffer(table, call.engine, id, call.error));
        }
    }

    /// The cell's block must be set. Empty bytes remove the payload.
    public void setPayload(int x, int y, int z, byte[] bytes) {
        try (Call call = call()) {
            call.check(WickEditApi.setPayload(
                    table, call.engine, id, x, y, z, call.copyOf(bytes), bytes.length, call.error));
        }
    }

    /// A cell's state, or -1 if it is not set.
    public int block(int x, int y, int z) {
        try (Call call = call()) {
            int status = WickEditApi.getBlock(table, call.engine, id, x, y, z, call.out, call.error);
            return call.isFound(status) ? call.outInt() : -1;
        }
    }

    /// The state of each cell of a box, or `missing` where none is set, in the order of [#setBlocks].
    public int[] blocks(Box box, int missing) {
        try (Call call = call()) {
            int cells = Math.toIntExact(box.volume());
            MemorySegment states = call.allocate(JAVA_INT, cells);
            call.check(WickEditApi.getBox(
                    table, call.engine, id, WICK_LIST_BLOCKS, box.copyTo(call), missing, states, cells, call.error));
            return states.toArray(JAVA_INT);
        }
    }

    /// A cell's payload, or null.
    public byte[] payload(int x, int y, int z) {
        try (Call call = call()) {
            return Sinks.copied(
                    call,
                    (room, capacity) -> WickEditApi.getPayload(
                            table, call.engine, id, x, y, z, room, capacity, call.out, call.error));
        }
    }

    /// The x, y and z of each cell that has a payload.
    public List<int[]> payloadCells() {
        List<int[]> found = new ArrayList<>();
        try (Call call = call()) {
            int capacity = 256;
            MemorySegment cells = call.allocate(WickCell.LAYOUT, capacity);
            call.out2.set(JAVA_LONG, 0, 0); // the cursor
            do {
                call.check(WickEditApi.listCells(
                        table,
                        call.engine,
                        id,
                        WICK_LIST_PAYLOADS,
                        call.out2,
                        cells,
                        capacity,
                        WickCell.BYTES,
                        call.out,
                        call.error));
                for (int i = 0; i < call.outInt(); i++) {
                    MemorySegment cell = WickCell.element(cells, i);
                    found.add(new int[] {WickCell.x(cell), WickCell.y(cell), WickCell.z(cell)});
                }
            } while (call.outInt() == capacity);
        }
        return found;
    }

    /// Sets the box to what a world holds now, whose chunks must be loaded. `without` is `WICK_WITHOUT_*`.
    public void copy(World from, Box box, int without) {
        try (Call call = Call.begin(engine, this, from)) {
            call.lock(from.lock);
            call.check(WickEditApi.copy(table, call.engine, id, from.id, box.copyTo(call), without, call.error));
        }
    }

    /// The same, a chunk at a time in the world's ticks, as an edit that asks for the chunks which it lacks.
    /// `flags` may be `WICK_EDIT_FAIL_IF_UNLOADED`.
    public Edit queueCopy(World from, Box box, int without, int flags) {
        try (Call call = Call.begin(engine, this, from)) {
            call.check(WickEditApi.queueCopy(
                    table, call.engine, id, from.id, box.copyTo(call), without, flags, call.out, call.error));
            return new Edit(from, call.outLong());
        }
    }

    /// Sets all that `source` sets, moved by x, y and z. `flags` are `WICK_WITHOUT_*` and `WICK_PASTE_AT_ORIGIN`.
    public void paste(Buffer source, int x, int y, int z, int flags) {
        try (Call call = Call.begin(engine, this, source)) {
            call.check(WickEditApi.paste(table, call.engine, id, source.id, x, y, z, flags, call.error));
        }
    }

    /// Sets the cell by which the buffer is pasted, at first 0, 0, 0.
    public void setOrigin(int x, int y, int z) {
        try (Call call = call()) {
            call.check(WickEditApi.setOrigin(table, call.engine, id, x, y, z, call.error));
        }
    }

    /// The origin's x, y and z.
    public int[] origin() {
        try (Call call = call()) {
            MemorySegment at = call.allocate(JAVA_INT, 3);
            call.check(WickEditApi.getOrigin(table, call.engine, id, at, at.asSlice(4), at.asSlice(8), call.error));
            return at.toArray(JAVA_INT);
        }
    }

    /// The smallest box that holds all blocks and a schematic's margins, or null if there are none.
    public Box extent() {
        try (Call call = call()) {
            MemorySegment box = WickBox.allocate(call);
            return call.isFound(WickEditApi.getExtent(table, call.engine, id, box, call.error)) ? Box.read(box) : null;
        }
    }

    public long blockCount() {
        try (Call call = call()) {
            MemorySegment info = WickBufferInfo.allocate(call);
            call.check(WickEditApi.bufferInfo(table, call.engine, id, info, call.error));
            return WickBufferInfo.blocks(info);
        }
    }

    public void addEntity(Entity entity) {
        try (Call call = call()) {
            MemorySegment bytes = call.copyOf(entity.bytes);
            call.check(WickEditApi.addEntity(
                    table, call.engine, id, entity.x, entity.y, entity.z, bytes, entity.bytes.length, call.error));
        }
    }

    /// The entities, in the order of their adding. A flush leaves them to the host.
    public List<Entity> entities() {
        List<Entity> entities = new ArrayList<>();
        for (Entity next = entity(0); next != null; next = entity(entities.size())) {
            entities.add(next);
        }
        return entities;
    }

    /// The buffer with its states by name, for [Engine#loadBuffer].
    public byte[] save() {
        try (Call call = call()) {
            return Sinks.written(
                    call, write -> WickEditApi.saveBuffer(table, call.engine, id, write, NULL, call.error));
        }
    }

    @Override
    void destroy(Call call) {
        call.check(WickEditApi.destroyBuffer(table, call.engine, id, call.error));
    }

    private Entity entity(int index) {
        try (Call call = call()) {
            MemorySegment position = call.allocate(JAVA_DOUBLE, 3);
            byte[] bytes = Sinks.copied(
                    call,
                    (room, capacity) -> WickEditApi.getEntity(
                            table, call.engine, id, index, position, room, capacity, call.out, call.error));
            double[] at = position.toArray(JAVA_DOUBLE);
            return bytes == null ? null : new Entity(at[0], at[1], at[2], bytes);
        }
    }

    private void setDense(Box box, MemorySegment indices, int indexBytes, int[] palette, int skipped) {
        Checks.length(indices.byteSize() / indexBytes, box.volume(), "indices");
        try (Call call = call()) {
            MemorySegment dense = WickDenseBox.allocate(call);
            WickDenseBox.flags(dense, skipped == -1 ? 0 : WICK_DENSE_SKIP);
            WickDenseBox.skipped(dense, skipped == -1 ? 0 : skipped);
            WickDenseBox.indices(dense, call.allocate(indices.byteSize(), 8).copyFrom(indices));
            WickDenseBox.indexBytes(dense, indexBytes);
            WickDenseBox.palette(dense, call.copyOf(palette));
            WickDenseBox.paletteCount(dense, palette == null ? 0 : palette.length);
            call.check(
                    WickEditApi.setBox(table, call.engine, id, WICK_LIST_BLOCKS, box.copyTo(call), dense, call.error));
        }
    }
}
