package dev.wick.minestom;

import static dev.wick.minestom.LightTest.scatter;
import static dev.wick.minestom.Worlds.assertLit;
import static dev.wick.minestom.Worlds.await;
import static dev.wick.minestom.Worlds.load;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.World;
import dev.wick.minestom.support.ClientLight;
import dev.wick.minestom.support.ReferenceLight;
import dev.wick.minestom.support.Scenery;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.event.instance.InstanceBlockUpdateEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;

@EnvTest
class ConcurrencyTest {
    private static final Vec MIDDLE = new Vec(8, 70, 8);
    private static final Duration SPAN = Duration.ofSeconds(1); // over which each thread spreads its work

    /** Sets blocks from the dispatcher's threads. */
    private record Scatterer(AtomicBoolean isOn) implements BlockHandler {
        @Override
        public Key getKey() {
            return Key.key("test:scatterer");
        }

        @Override
        public boolean isTickable() {
            return true;
        }

        @Override
        public void tick(Tick tick) {
            if (isOn.get()) {
                scatter(tick.getInstance(), MIDDLE, 2, ThreadLocalRandom.current());
            }
        }
    }

    @Test
    void lightIsExactAfterEverythingAtOnce(Env env) {
        AtomicBoolean isOn = new AtomicBoolean(true);
        List<InstanceContainer> instances = List.of(Worlds.low(env, Scenery.TOWN), Worlds.low(env, Scenery.TERRAIN));
        List<CompletableFuture<Void>> work = new ArrayList<>();
        for (InstanceContainer instance : instances) {
            load(instance, 3);
            for (int z = -2; z <= 2; z++) {
                instance.setBlock(-32, 120, z * 16, Block.STONE.withHandler(new Scatterer(isOn)));
            }
        }
        // It runs under the instance's monitor and the chunk's write lock, and needs both worlds' engines.
        env.process().eventHandler().addListener(InstanceBlockUpdateEvent.class, event -> {
            for (Instance instance : instances) {
                instance.getSkyLight(event.getBlockPosition().blockX(), 70, 0);
            }
        });
        for (InstanceContainer instance : instances) {
            work.add(repeat(300, () -> scatter(instance, MIDDLE, 5, ThreadLocalRandom.current())));
            work.add(repeat(100, () -> LightTest.packet(instance.getChunk(0, 0))));
            work.add(repeat(
                    30, () -> reload(instance, 2 + ThreadLocalRandom.current().nextInt(2))));
            work.add(repeat(30, () -> instance.generateChunk(1, 1, Scenery.TOWN).join()));
            work.add(repeat(10, () -> editAndUndo(instance)));
        }
        work.add(repeat(5, ServerEngine.get()::swap));
        work.forEach(each -> await(env, each));
        isOn.set(false);
        env.tick();
        for (Instance instance : instances) {
            ReferenceLight reference = Worlds.reference(instance);
            ClientLight cached = new ClientLight()
                    .apply(LightTest.packet(instance.getChunk(0, 0)).lightData());
            Worlds.assertLevels(reference, 0, 0, cached);
            assertLit(instance, reference);
        }
    }

    private static void reload(Instance instance, int chunkX) {
        instance.setBlock(chunkX * 16, 100, 0, Block.GLOWSTONE);
        instance.unloadChunk(chunkX, 0);
        instance.loadChunk(chunkX, 0).join();
    }

    private static void editAndUndo(Instance instance) {
        try (BlockBuffer buffer = new BlockBuffer()) {
            scatter(buffer, MIDDLE, 3000, ThreadLocalRandom.current());
            try (BlockEdit edit = buffer.apply(instance)) {
                edit.future().join();
                edit.undo().join();
            }
        }
    }

    // Not on virtual threads, which would keep those of Minestom's loads from their carriers.
    private static CompletableFuture<Void> repeat(int times, Runnable action) {
        return CompletableFuture.runAsync(
                () -> {
                    for (int i = 0; i < times; i++) {
                        action.run();
                        LockSupport.parkNanos(SPAN.toNanos() / times);
                    }
                },
                Thread.ofPlatform().daemon()::start);
    }

    @Test
    void aBlockThatIsSetWhileAnEditIsStagedIsKept(Env env) {
        Instance instance = Worlds.low(env, null);
        load(instance, 1);
        Chunk chunk = instance.getChunk(0, 0);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(0, 40, 0), new Vec(15, 41, 15), Block.GLOWSTONE);
            BlockEdit edit = buffer.apply(instance);
            chunk.lockWriteLock();
            CompletableFuture<Void> tick = CompletableFuture.runAsync(env::tick);
            try {
                // The tick now waits for this chunk, and light is to be had all the same.
                spinUntil(() -> instance.getBlockLight(0, 42, 0) == 14);
                chunk.setBlock(8, 42, 8, Block.BARREL.withNbt(EditTest.NAMED));
                chunk.getSection(2).blockPalette().set(9, 10, 9, Block.STONE.stateId()); // as a generator's fork does
                chunk.invalidate();
                instance.getBlockLight(8, 42, 8);
            } finally {
                chunk.unlockWriteLock();
            }
            tick.join();
            await(env, edit.future());
        }
        assertEquals(Block.BARREL.withNbt(EditTest.NAMED), instance.getBlock(8, 42, 8));
        assertEquals(Block.STONE, instance.getBlock(9, 42, 9));
        assertEquals(Block.GLOWSTONE, instance.getBlock(8, 41, 8));
        assertLit(instance);
    }

    @Test
    void theEnginesWorldGoesWithTheLastChunkOrTheInstance(Env env) {
        Instance instance = Worlds.low(env, null);
        instance.setBlock(0, 40, 0, Block.TORCH);
        World first = engineWorld(env, instance);
        instance.unloadChunk(0, 0);
        assertFalse(first.isOpen());

        instance.setBlock(0, 40, 0, Block.TORCH);
        World second = engineWorld(env, instance);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.setBlock(1, 40, 1, Block.STONE);
            BlockEdit unclosed = buffer.apply(instance);
            await(env, unclosed.future());
            assertTrue(second.isOpen());
            env.destroyInstance(instance);
            assertFalse(second.isOpen());
            unclosed.close();
        }
    }

    @Test
    void nothingKeepsAnUnloadedChunkOrAnUnregisteredInstance(Env env) {
        Instance instance = Worlds.low(env, null);
        load(instance, 1);
        LightTest.packet(instance.getChunk(1, 1));
        instance.setBlock(20, 40, 20, Block.TORCH);
        WeakReference<Object> chunk = new WeakReference<>(instance.getChunk(1, 1));
        instance.unloadChunk(1, 1);
        assertCollected(env, chunk);

        WeakReference<Object> unregistered = new WeakReference<>(instance);
        env.destroyInstance(instance);
        instance = null;
        assertCollected(env, unregistered);
    }

    private static World engineWorld(Env env, Instance instance) {
        World[] world = new World[1];
        try (BlockBuffer empty = new BlockBuffer();
                BlockEdit edit = LiveWorlds.of(instance).startEdit(new HashSet<>(), false, (engines, flags) -> {
                    world[0] = engines;
                    return engines.flush(empty.buffer(), flags);
                })) {
            await(env, edit.future());
        }
        return world[0];
    }

    private static void assertCollected(Env env, WeakReference<Object> reference) {
        for (int i = 0; i < 10 && reference.get() != null; i++) {
            env.tick();
            System.gc();
        }
        assertNull(reference.get());
    }

    private static void spinUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Worlds.PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() < deadline, "it did not happen");
            LockSupport.parkNanos(1_000_000);
        }
    }
}
