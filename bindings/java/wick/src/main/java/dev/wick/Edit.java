package dev.wick;

import static java.lang.foreign.MemorySegment.NULL;

import dev.wick.raw.WickEditApi;
import dev.wick.raw.WickEditInfo;
import java.lang.foreign.MemorySegment;

/// A change that a world's ticks write and light, and that can be undone. Its progress comes as the
/// world's events. Closing it lets the run go on, and then frees what it keeps for undo.
public final class Edit extends Handle {
    Edit(World world, long id) {
        super(world.engine, world, "edit", id);
    }

    /// Writes the rest of the run now. Ticks then light it. It fails with `WICK_NOT_READY` at a chunk
    /// that is not loaded, after writing the others.
    public void sync() {
        try (Call call = call().lock(world.lock)) {
            call.check(WickEditApi.sync(engine.edits, call.engine, id, call.error));
        }
    }

    /// Stops the run between two chunks. What was written stays.
    public void cancel() {
        try (Call call = call()) {
            call.check(WickEditApi.cancel(engine.edits, call.engine, id, call.error));
        }
    }

    /// Queues the return of what the edit replaced. `flags` are `WICK_EDIT_*`.
    public void undo(int flags) {
        try (Call call = call()) {
            call.check(WickEditApi.undo(engine.edits, call.engine, id, flags, call.error));
        }
    }

    /// Queues the edit again wherever it is not written. `flags` are `WICK_EDIT_*`.
    public void redo(int flags) {
        try (Call call = call()) {
            call.check(WickEditApi.redo(engine.edits, call.engine, id, flags, call.error));
        }
    }

    public EditInfo info() {
        try (Call call = call()) {
            MemorySegment info = WickEditInfo.allocate(call);
            call.check(WickEditApi.editInfo(engine.edits, call.engine, id, info, call.error));
            return new EditInfo(
                    WickEditInfo.run(info),
                    WickEditInfo.phase(info),
                    WickEditInfo.lit(info) != 0,
                    WickEditInfo.chunks(info),
                    WickEditInfo.chunksDone(info),
                    WickEditInfo.chunksWaiting(info),
                    WickEditInfo.skippedCells(info));
        }
    }

    /// The edit with its undo, for [World#loadEdit].
    public byte[] save() {
        try (Call call = call().lock(world.lock)) {
            return Sinks.written(
                    call, write -> WickEditApi.saveEdit(engine.edits, call.engine, id, write, NULL, call.error));
        }
    }

    @Override
    void destroy(Call call) {
        call.check(WickEditApi.releaseEdit(engine.edits, call.engine, id, call.error));
    }
}
