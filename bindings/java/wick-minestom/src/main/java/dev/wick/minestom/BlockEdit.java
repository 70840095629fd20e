package dev.wick.minestom;

import dev.wick.Edit;
import dev.wick.EditInfo;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import net.minestom.server.MinecraftServer;
import net.minestom.server.thread.TickSchedulerThread;
import net.minestom.server.thread.TickThread;

/**
 * A {@link BlockBuffer} on its way into an instance, and what it replaced there. The instance's ticks write it, a whole
 * chunk at a time, and edits that touch the same chunk are written in the order of their calls.
 *
 * <p>Any thread may call it. Listeners run, and futures complete, on the thread that ticks the instance: do not wait
 * there for one.
 */
public final class BlockEdit implements AutoCloseable {
    /** Is told how many chunks are as a run wants them, after each tick that has changed that. */
    @FunctionalInterface
    public interface ProgressListener {
        void progressed(int chunksDone, int chunks);
    }

    private static final long PAUSE_NANOS = 200_000;

    final boolean isCopy; // it reads the instance into a buffer, and writes nothing

    private final LiveWorld world;
    private final long id;
    private final Set<Payload> payloads; // all whose bytes the edit or its undo may hold
    private final List<ProgressListener> listeners = new CopyOnWriteArrayList<>();
    private final Cleaner.Cleanable cleanup;
    private volatile CompletableFuture<Void> future;
    private volatile long skippedCells;

    /** Under the world's lock. */
    BlockEdit(LiveWorld world, EditQueue queue, Edit edit, Set<Payload> payloads, boolean isCopy) {
        this.isCopy = isCopy;
        this.world = world;
        this.id = edit.id();
        this.payloads = payloads;
        this.cleanup = Cleanup.register(this, release(new WeakReference<>(world), id));
        this.future = queue.add(this, edit);
    }

    private static Runnable release(WeakReference<LiveWorld> reference, long id) {
        return () -> {
            LiveWorld alive = reference.get();
            if (alive != null) {
                alive.changeEdits(queue -> queue.release(id));
            }
        };
    }

    /**
     * Completes when the latest run, which is the edit itself or an undo or redo, is written, lit and sent to its
     * viewers. It is cancelled if the run is cancelled or another replaces it. It fails if a chunk cannot be loaded or
     * the instance is unregistered; what was written then stays.
     */
    public CompletableFuture<Void> future() {
        return future;
    }

    /**
     * Waits for {@link #future}. Before the server has started, there is no tick, so it writes the edit itself.
     *
     * @throws IllegalStateException on a thread of the server's tick, which would wait for itself
     */
    public void join() {
        Thread thread = Thread.currentThread();
        CompletableFuture<Void> run = future;
        if (!run.isDone() && (thread instanceof TickThread || thread instanceof TickSchedulerThread)) {
            throw new IllegalStateException("a tick cannot wait for an edit: use future().thenRun");
        }
        while (!run.isDone() && !MinecraftServer.isStarted()) {
            world.tick();
            LockSupport.parkNanos(PAUSE_NANOS); // for the chunks that it has asked for
        }
        run.join();
    }

    /** Adds a listener for this and later runs. */
    public BlockEdit onProgress(ProgressListener listener) {
        listeners.add(listener);
        return this;
    }

    /**
     * Brings back the blocks, NBT, handlers and biomes that the edit replaced, even while it is being written. A block
     * that someone else has changed since is left alone.
     */
    public CompletableFuture<Void> undo() {
        return restart(true);
    }

    /** Writes the edit again wherever it was undone or never written, and leaves changed blocks alone likewise. */
    public CompletableFuture<Void> redo() {
        return restart(false);
    }

    /** How many blocks and biomes the latest undo or redo has left alone. */
    public long skippedCells() {
        return skippedCells;
    }

    /** Stops the run between two chunks. What was written stays, and is lit. */
    public void cancel() {
        world.changeEdits(queue -> queue.cancel(id));
    }

    /** Lets the run go on, and then frees what is kept for undo. The garbage collector does the same. */
    @Override
    public void close() {
        cleanup.clean();
    }

    private CompletableFuture<Void> restart(boolean undo) {
        return world.withEdits(queue -> {
            future = queue.restart(this, id, undo);
            return future;
        });
    }

    LiveWorld world() {
        return world;
    }

    void keep(Collection<Payload> more) {
        payloads.addAll(more);
    }

    void progressed(EditInfo info) {
        skippedCells = info.skippedCells();
        listeners.forEach(listener -> listener.progressed(info.chunksDone(), info.chunks()));
    }
}
