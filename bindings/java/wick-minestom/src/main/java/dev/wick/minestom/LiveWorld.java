package dev.wick.minestom;

import dev.wick.Edit;
import dev.wick.LightKind;
import dev.wick.World;
import it.unimi.dsi.fastutil.objects.ReferenceOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Instance;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.packet.server.play.UpdateLightPacket;
import net.minestom.server.network.packet.server.play.data.LightData;

/**
 * Keeps one instance's light. Chunks queue their arrivals and changes from any thread. The end of the instance's tick
 * gives them to the engine and sends the result, and whoever needs light sooner does the first half on the spot.
 */
final class LiveWorld {
    final Instance instance;

    private final Queue<LiveChunk> queue = new ConcurrentLinkedQueue<>();
    private final Queue<LiveChunk> toResend = new ConcurrentLinkedQueue<>();
    private final AtomicLong queued = new AtomicLong(); // counts the chunks that were queued, and moves of lights
    private volatile long settled; // how many of those the light accounts for
    private final CarriedLights carried = new CarriedLights();
    private PaletteReader committer; // the ticking thread's

    private final ReentrantLock lock = new ReentrantLock(); // guards the rest
    private final EditQueue edits;
    private Set<LiveChunk> outdated = new ReferenceOpenHashSet<>();
    private EngineWorld engine; // null while there is neither a chunk nor an edit

    LiveWorld(Instance instance) {
        this.instance = instance;
        this.edits = new EditQueue(instance);
    }

    void enqueue(LiveChunk chunk) {
        queue.add(chunk);
        queued.incrementAndGet();
    }

    /** Only the tick sends, or a whole chunk from another thread could arrive after newer light and undo it. */
    void resend(LiveChunk chunk) {
        toResend.add(chunk);
    }

    boolean hasHadChunks() {
        return queued.get() > 0;
    }

    /** Brings a tracked chunk's light up to date. */
    void settle(LiveChunk chunk) {
        if (settled == queued.get()) {
            return;
        }
        lock.lock();
        try {
            long drained = drain();
            if (!edits.isRunning()) {
                settleAll(drained);
            } else if (engine.has(chunk)) {
                // Edits advance only in the instance's tick, which can commit them.
                engine.world.waitForChunk(chunk.x, chunk.z);
                engine.pollEvents();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Lights a chunk that is in no instance, as if nothing were around it. */
    void lightAlone(LiveChunk chunk) {
        lock.lock();
        try {
            if (chunk.takeUnlit()) {
                try (EngineWorld alone = new EngineWorld(instance.getCachedDimensionType(), _ -> {}, _ -> {})) {
                    alone.load(chunk);
                    alone.settle();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** A section's block light without carried lights, which must not be saved; or null if none reaches it. */
    byte[] withoutCarriedLights(LiveChunk chunk, int sectionY) {
        return locked(() -> engine != null && engine.has(chunk) && carried.mayReach(chunk.x, sectionY, chunk.z)
                ? engine.lightOfBlocks(chunk, sectionY)
                : null);
    }

    /** Takes them out of the chunk's light or a copy of it. */
    void leaveOutCarriedLights(LiveChunk chunk, ChunkLight light) {
        for (int section = 0; section < chunk.sections.size() + 2; section++) {
            if (withoutCarriedLights(chunk, chunk.minSection - 1 + section) instanceof byte[] array) {
                light.set(LightKind.BLOCK, section, array);
            }
        }
    }

    /** The chunk keeps its last light, for a saver that is still at work. */
    void unload(LiveChunk chunk) {
        lock.lock();
        try {
            if (chunk.isTracked()) {
                settle(chunk);
                leaveOutCarriedLights(chunk, chunk.light);
            }
        } finally {
            try {
                if (engine != null && engine.has(chunk)) {
                    engine.unload(chunk);
                }
                outdated.remove(chunk);
                closeIfUnused();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Ends the edits. Minestom then unloads the chunks, the last of which takes the engine's world with it. */
    void unregistered() {
        changeEdits(EditQueue::abandonAll);
        run(locked(edits::takeCallbacks));
    }

    void carry(CarriedLight light) {
        carried.add(light);
    }

    /** @param start makes the edit in a world, with the flags that it is given */
    BlockEdit startEdit(Set<Payload> payloads, boolean isCopy, BiFunction<World, Integer, Edit> start) {
        if (!instance.isRegistered()) {
            throw new IllegalStateException("the instance is not registered, so no tick would write the edit");
        }
        return withEdits(_ -> new BlockEdit(this, edits, start.apply(open().world, edits.flags()), payloads, isCopy));
    }

    <T> T withEdits(Function<EditQueue, T> action) {
        return locked(() -> {
            try {
                drain(); // so that the engine knows which chunks are loaded
                return action.apply(edits);
            } finally {
                closeIfUnused();
            }
        });
    }

    void changeEdits(Consumer<EditQueue> action) {
        withEdits(_ -> {
            action.accept(edits);
            return null;
        });
    }

    /** For the instance's tick, or for whoever waits for an edit before the server has started. */
    synchronized void tick() {
        try {
            if (!carried.isEmpty()) {
                moveCarriedLights();
            }
            if (!edits.isRunning()) {
                send(locked(this::settleAndTakeOutdated));
            }
            if (edits.isRunning()) { // also one that has just been started, and so has kept the above from settling
                tickEdits();
            }
        } catch (RuntimeException e) { // the scheduler would drop the task, and the next tick may succeed
            MinecraftServer.getExceptionManager().handleException(e);
        }
    }

    private Set<LiveChunk> settleAndTakeOutdated() {
        if (settled != queued.get() && !edits.isRunning()) {
            settleAll(drain());
        }
        return takeOutdated();
    }

    private void tickEdits() {
        committer = committer == null ? new PaletteReader() : committer;
        Viewers viewers = new Viewers(instance);
        EditQueue.Budget budget = new EditQueue.Budget();
        try {
            boolean more;
            do {
                List<LiveChunk> written = new ArrayList<>();
                try {
                    more = locked(() -> writeSlice(budget.slice(), written));
                } finally {
                    for (LiveChunk chunk : written) {
                        if (ChunkCommit.commit(chunk, committer, viewers)) {
                            resend(chunk);
                        }
                    }
                }
            } while (more && budget.allowsMore());
        } finally {
            send(locked(this::settleAndTakeOutdated));
            run(locked(edits::takeCallbacks));
        }
    }

    /** Writes for a while, and lights all of it. Returns whether there is more to write now. */
    private boolean writeSlice(long nanoseconds, List<LiveChunk> written) {
        long drained = drain();
        if (engine == null) {
            return false;
        }
        EngineWorld ticked = engine;
        boolean more;
        try {
            more = ticked.world.tick(nanoseconds).pending() > 0;
            if (more && !edits.isCopying()) {
                more = ticked.world.tick(0, 1, true).pending() > 0;
            } else if (more && (drained != settled || ticked.loans.hasWritten())) {
                ticked.settleEachChunk(); // a limit on cells would not hold back a copy, which sets none
            }
        } finally {
            written.addAll(ticked.loans.takeWritten());
            edits.keep(ticked.loans.takeListed());
            ticked.pollEvents();
        }
        settled = drained;
        edits.advance();
        closeIfUnused();
        return more;
    }

    /** Gives the queued chunks to the engine, and returns how many have been in all. */
    private long drain() {
        long count = queued.get();
        // A chunk that is queued again meanwhile waits for the next call, so that a busy batch cannot hold the tick.
        for (int left = queue.size(); left > 0; left--) {
            LiveChunk chunk = queue.remove();
            Notices notices = chunk.takeNotices();
            if (notices != null && open().has(chunk)) {
                engine.tell(chunk, notices);
            } else if (notices != null) {
                engine.load(chunk);
            }
        }
        return count;
    }

    private void settleAll(long drained) {
        if (engine != null) {
            engine.settle();
        }
        settled = drained;
    }

    private Set<LiveChunk> takeOutdated() {
        if (outdated.isEmpty()) {
            return Set.of();
        }
        Set<LiveChunk> taken = outdated;
        outdated = new ReferenceOpenHashSet<>();
        return taken;
    }

    private void send(Set<LiveChunk> relit) {
        if (relit.isEmpty() && toResend.isEmpty()) {
            return;
        }
        Set<LiveChunk> resent = new ReferenceOpenHashSet<>();
        for (int left = toResend.size(); left > 0; left--) {
            resent.add(toResend.remove());
        }
        Viewers viewers = new Viewers(instance);
        for (LiveChunk chunk : resent) {
            // Under the lock, no other thread is between changing the light and dropping the packet.
            SendablePacket whole = locked(() -> {
                chunk.light.markSent();
                return chunk.owner.getFullDataPacket();
            });
            if (chunk.owner.isLoaded()) {
                viewers.send(chunk, whole);
            }
        }
        for (LiveChunk chunk : relit) {
            if (!viewers.any(chunk)) {
                chunk.light.markSent();
            } else if (chunk.light.takeUnsent() instanceof LightData changes) {
                viewers.send(chunk, new UpdateLightPacket(chunk.x, chunk.z, changes));
            }
        }
    }

    private static void run(List<Runnable> callbacks) {
        for (Runnable callback : callbacks) {
            try {
                callback.run();
            } catch (RuntimeException e) {
                MinecraftServer.getExceptionManager().handleException(e);
            }
        }
    }

    private void moveCarriedLights() {
        Map<CarriedLight, CarriedLight.Source> sources = carried.locate(this);
        lock.lock();
        try {
            drain(); // an instance's first chunks bring the engine's world
            if (carried.place(engine == null ? null : engine.world, sources)) {
                queued.incrementAndGet();
            }
        } finally {
            lock.unlock();
        }
    }

    private EngineWorld open() {
        if (engine == null) {
            engine = new EngineWorld(instance.getCachedDimensionType(), chunk -> outdated.add(chunk), edits::accept);
        }
        return engine;
    }

    private void closeIfUnused() {
        if (engine != null && engine.loans.isEmpty() && edits.isEmpty()) {
            engine.close();
            engine = null;
        }
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
