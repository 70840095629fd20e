package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_EDIT_FAIL_IF_UNLOADED;
import static dev.wick.raw.Abi.WICK_EVENT_EDIT_FAILED;
import static dev.wick.raw.Abi.WICK_EVENT_EDIT_WANTS_CHUNK;
import static dev.wick.raw.Abi.WICK_PHASE_WRITTEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.Edit;
import dev.wick.EditInfo;
import dev.wick.Event;
import dev.wick.WickException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Instance;

/**
 * One instance's edits and their runs, under its live world's lock. What has to run the server's own code is collected
 * as callbacks, to be run without it.
 */
final class EditQueue {
    private static final AtomicInteger BUSY_QUEUES = new AtomicInteger();

    /** One instance's share of the time that edits may take of a server's tick. */
    static final class Budget {
        private static final long ALL_NANOSECONDS = MinecraftServer.TICK_MS * 1_000_000L / 5;

        private final long share = ALL_NANOSECONDS / Math.max(1, BUSY_QUEUES.get());
        private final long start = System.nanoTime();

        /** How long to write before all of it is lit, which takes several times as long. */
        long slice() {
            return share / 5;
        }

        boolean allowsMore() {
            return System.nanoTime() - start < share;
        }
    }

    /** A flush, an undo or a redo. */
    private static final class Run {
        final BlockEdit owner;
        final Edit edit;
        final CompletableFuture<Void> future = new CompletableFuture<>();
        int chunksTold = -1;
        Throwable failure;
        boolean releases; // the edit, at its end

        Run(BlockEdit owner, Edit edit) {
            this.owner = owner;
            this.edit = edit;
        }
    }

    private final Instance instance;
    private final Map<Long, Edit> open = new HashMap<>();
    private final Map<Long, Run> running = new LinkedHashMap<>();
    private List<Runnable> callbacks = new ArrayList<>();
    private volatile boolean isRunning;

    EditQueue(Instance instance) {
        this.instance = instance;
    }

    /** Any thread may ask. */
    boolean isRunning() {
        return isRunning;
    }

    boolean isCopying() {
        return running.values().stream().anyMatch(run -> run.owner.isCopy);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    /** Of a run: where the instance loads no chunk by itself, neither does an edit. */
    int flags() {
        return instance.hasEnabledAutoChunkLoad() ? 0 : WICK_EDIT_FAIL_IF_UNLOADED;
    }

    CompletableFuture<Void> add(BlockEdit owner, Edit edit) {
        open.put(edit.id(), edit);
        return start(owner, edit);
    }

    CompletableFuture<Void> restart(BlockEdit owner, long id, boolean undo) {
        Edit edit = open.get(id);
        Run last = running.get(id);
        if (edit == null || last != null && last.releases) {
            throw new IllegalStateException("the edit is closed, or its instance has been unregistered");
        }
        if (undo) {
            edit.undo(flags());
        } else {
            edit.redo(flags());
        }
        if (last != null) {
            callbacks.add(() -> last.future.cancel(false));
        }
        return start(owner, edit);
    }

    void cancel(long id) {
        if (running.containsKey(id)) {
            open.get(id).cancel();
        }
    }

    void cancelAll() {
        running.values().forEach(run -> run.edit.cancel());
    }

    void release(long id) {
        if (running.containsKey(id)) {
            running.get(id).releases = true;
        } else if (open.containsKey(id)) {
            open.remove(id).close();
        }
    }

    void abandonAll() {
        for (Run run : running.values()) {
            run.edit.cancel();
            callbacks.add(() -> run.future.completeExceptionally(
                    new IllegalStateException("the instance was unregistered before the edit had ended")));
        }
        running.clear();
        noteRunning();
        open.values().forEach(Edit::close);
        open.clear();
    }

    /** Any of the running edits may have recorded these. */
    void keep(List<Payload> payloads) {
        running.values().forEach(run -> run.owner.keep(payloads));
    }

    void accept(Event event) {
        Run run = running.get(event.subject());
        if (run != null && event.kind() == WICK_EVENT_EDIT_WANTS_CHUNK) {
            callbacks.add(() -> load(run, event.x(), event.z()));
        } else if (run != null && event.kind() == WICK_EVENT_EDIT_FAILED) {
            run.failure =
                    new WickException((int) event.value(), new String(event.data(), 0, event.data().length - 1, UTF_8));
        }
    }

    /** Notes the progress of each run, and ends those that are lit. */
    void advance() {
        for (Run run : List.copyOf(running.values())) {
            EditInfo info = run.edit.info();
            if (info.chunksDone() != run.chunksTold) {
                run.chunksTold = info.chunksDone();
                callbacks.add(() -> run.owner.progressed(info));
            }
            if (info.lit()) {
                end(run, info.phase() == WICK_PHASE_WRITTEN);
            }
        }
    }

    List<Runnable> takeCallbacks() {
        List<Runnable> taken = callbacks;
        callbacks = new ArrayList<>();
        return taken;
    }

    private CompletableFuture<Void> start(BlockEdit owner, Edit edit) {
        Run run = new Run(owner, edit);
        running.put(edit.id(), run);
        noteRunning();
        return run.future;
    }

    private void end(Run run, boolean isWritten) {
        running.remove(run.edit.id());
        noteRunning();
        if (run.releases) {
            release(run.edit.id());
        }
        Throwable failure = run.failure == null ? new CancellationException("the edit was cancelled") : run.failure;
        callbacks.add(isWritten ? () -> run.future.complete(null) : () -> run.future.completeExceptionally(failure));
    }

    private void noteRunning() {
        if (isRunning == running.isEmpty()) {
            isRunning = !running.isEmpty();
            BUSY_QUEUES.addAndGet(isRunning ? 1 : -1);
        }
    }

    /** Without the lock. */
    private void load(Run run, int chunkX, int chunkZ) {
        String name = "chunk " + chunkX + ", " + chunkZ;
        var _ = instance.loadOptionalChunk(chunkX, chunkZ).whenComplete((chunk, thrown) -> {
            if (chunk == null) {
                fail(run, new IllegalStateException(name + " could not be loaded", thrown));
            } else if (!(chunk instanceof WickChunk)) {
                fail(run, new IllegalStateException(name + " is not a WickChunk: set the chunk supplier first"));
            } else if (!chunk.isLoaded() && !run.future.isDone()) {
                load(run, chunkX, chunkZ);
            }
        });
    }

    private void fail(Run run, Throwable failure) {
        run.owner.world().changeEdits(_ -> {
            if (running.get(run.edit.id()) == run && run.failure == null) {
                run.failure = failure;
                run.edit.cancel();
            }
        });
    }
}
