package dev.wick;

import static dev.wick.raw.Abi.WICK_BAD_VIEW;
import static dev.wick.raw.Abi.WICK_BUSY;
import static dev.wick.raw.Abi.WICK_DAMAGED;
import static dev.wick.raw.Abi.WICK_HOST_FAILED;
import static dev.wick.raw.Abi.WICK_INVALID;
import static dev.wick.raw.Abi.WICK_SUPPLIER_BACKGROUND_READS;
import static dev.wick.raw.Abi.WICK_SUPPLIER_CONCURRENT;
import static dev.wick.raw.Abi.WICK_SYSTEM;
import static dev.wick.raw.Abi.WICK_WORLD_PUBLISHED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/// Whatever a host does wrong, it gets an exception and the JVM goes on.
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SafetyTest {
    @AutoClose
    private final Engine engine = ToyWorld.open(2);

    private final ToyWorld toy = new ToyWorld(9);
    /// Runs within each `acquire`.
    private final AtomicReference<Runnable> hook = new AtomicReference<>(() -> {});

    private World world(int supplierFlags) {
        WorldOptions options = ToyWorld.options().flags(WICK_WORLD_PUBLISHED).supplierFlags(supplierFlags);
        return ToyWorld.loaded(engine.createWorld(options, (x, z, write) -> {
            hook.get().run();
            return toy.acquire(x, z, write);
        }));
    }

    private static WickException assertFails(int status, Executable call) {
        WickException failure = assertThrows(WickException.class, call);
        assertEquals(status, failure.status(), failure.getMessage());
        return failure;
    }

    private static FutureTask<Void> start(Thread.Builder thread, Runnable body) {
        FutureTask<Void> task = new FutureTask<>(body, null);
        thread.start(task);
        return task;
    }

    @Test
    void aFailureHasTheModulesMessage() {
        WickException failure = assertFails(WICK_INVALID, () -> engine.createWorld(new WorldOptions(0, 17), toy));
        assertTrue(failure.getMessage().contains("17"), failure.getMessage());
        assertFails(
                WICK_SYSTEM,
                () -> Engine.builder().module(Path.of("no such file")).open());
    }

    @Test
    void whatACallbackThrowsIsTheCauseAndTheWorkIsTriedAgain() {
        for (int flags : new int[] {0, WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_BACKGROUND_READS}) {
            World world = world(flags);
            Error thrown = new OutOfMemoryError("pretended");
            hook.set(() -> {
                throw thrown;
            });
            assertSame(thrown, assertFails(WICK_HOST_FAILED, world::settle).getCause());
            hook.set(() -> {});
            world.settle();
            toy.assertLight(world::readLight);
        }
    }

    @Test
    void aRegistryThatThrowsFailsTheCall() {
        toy.chunk(0, 0).blocks.setUniform(0, 77);
        assertInstanceOf(
                ArrayIndexOutOfBoundsException.class,
                assertFails(WICK_HOST_FAILED, world(0)::settle).getCause());
        assertEquals(0, toy.loansOut.get());
    }

    @Test
    void badBlocksAreRefused() {
        ChunkBlocks blocks = new ChunkBlocks(0, 16);
        World world = engine.createWorld(new WorldOptions(0, 16), (_, _, _) -> () -> blocks);
        world.loadChunk(0, 0);
        assertTrue(assertFails(WICK_HOST_FAILED, world::settle)
                .getCause()
                .getMessage()
                .contains("section 0"));
        long[] words = new long[256];
        Arrays.fill(words, -1);
        blocks.setPacked(0, 4, words, new int[2], 2);
        assertFails(WICK_BAD_VIEW, world::settle);
        assertThrows(IndexOutOfBoundsException.class, () -> blocks.setPacked(0, 5, words, null, 0));
        assertThrows(IllegalArgumentException.class, () -> blocks.setPacked(0, 4, words, new int[2], 3));
        assertThrows(IndexOutOfBoundsException.class, () -> blocks.setUniform(1, 0));

        World taller = engine.createWorld(new WorldOptions(0, 32), (_, _, _) -> () -> blocks);
        blocks.setUniform(0, 0);
        taller.loadChunk(0, 0);
        assertFails(WICK_HOST_FAILED, taller::settle);
        blocks.beginLoan(false);
        assertThrows(IllegalStateException.class, () -> blocks.setStates(0, new int[4096]));
    }

    @Test
    void aCallbackMayMakeOnlyNotices() {
        World world = world(0);
        hook.set(() -> {
            hook.set(() -> {});
            world.blockChanged(1, 2, 3);
            for (Executable call : List.<Executable>of(
                    world::settle, world::close, engine::swap, engine::close, engine::createBuffer)) {
                assertFails(WICK_BUSY, call);
            }
        });
        world.settle();
        toy.assertLight(world::light);
    }

    @Test
    void useAfterCloseThrows() {
        World world = world(0);
        Buffer buffer = engine.createBuffer();
        Edit edit = world.flush(buffer, 0);
        DynamicLight light = world.addLight(0, 0, 0, 3);
        Store store = engine.createStore(new WorldOptions(0, 16), 0, 0);
        try (Engine other = ToyWorld.open(0)) {
            assertThrows(IllegalArgumentException.class, () -> world.flush(other.createBuffer(), 0));
        }
        buffer.close();
        assertThrows(IllegalStateException.class, () -> world.flush(buffer, 0));
        world.close();
        assertFalse(edit.isOpen());
        for (Executable call : List.<Executable>of(world::settle, edit::info, () -> light.setLevel(1))) {
            assertEquals(
                    "the world is closed",
                    assertThrows(IllegalStateException.class, call).getMessage());
        }
        engine.close();
        for (Executable call : List.<Executable>of(store::shape, engine::swap, engine::version)) {
            assertEquals(
                    "the engine is closed",
                    assertThrows(IllegalStateException.class, call).getMessage());
        }
        List.of(world, buffer, edit, light, store).forEach(Handle::close);
    }

    @Test
    void aFailedSwapLeavesTheEngineRunning(@TempDir Path folder) throws IOException {
        World world = world(0);
        byte[] module = NativeFiles.module();
        Path file = Files.write(folder.resolve("a module"), Arrays.copyOf(module, module.length / 2));
        assertFails(WICK_DAMAGED, () -> engine.swap(file));
        world.tick(1);
        engine.swap(Files.write(file, module));
        engine.registryChanged();
        world.settle();
        toy.assertLight(world::light);
    }

    @Test
    void readersAndTicksGoOnThroughSwapsUntilTheEngineCloses() throws InterruptedException {
        World world = world(WICK_SUPPLIER_CONCURRENT);
        world.settle();
        int level = world.readLevel(LightKind.SKY, 20, 20, 20);
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            boolean ticks = i < 2;
            tasks.add(start(i == 4 ? Thread.ofVirtual() : Thread.ofPlatform(), () -> {
                LightPacket packet = new LightPacket();
                while (true) {
                    assertEquals(level, world.readLevel(LightKind.SKY, 20, 20, 20));
                    assertTrue(world.readPacket(1, 1, 0, packet));
                    if (ticks) {
                        world.chunkChanged(1, 1);
                        world.tick(0);
                    }
                }
            }));
        }
        for (int i = 0; i < 12; i++) {
            engine.swap();
        }
        engine.close();
        for (FutureTask<Void> task : tasks) {
            assertEquals(
                    "the engine is closed",
                    assertThrows(ExecutionException.class, task::get).getCause().getMessage());
        }
    }

    /// The swap waits for the tick, the tick for the host's lock, and that lock's holder makes a notice.
    @Test
    void aWaitingSwapDoesNotHoldANoticeBackForEver() throws InterruptedException, ExecutionException {
        World world = world(0);
        Semaphore hostLock = new Semaphore(0);
        CountDownLatch isTicking = new CountDownLatch(1);
        hook.set(() -> {
            isTicking.countDown();
            hostLock.acquireUninterruptibly();
            hostLock.release();
        });
        FutureTask<Void> tick = start(Thread.ofPlatform(), world::settle);
        isTicking.await();
        FutureTask<Void> swap = start(Thread.ofPlatform(), engine::swap);
        for (int i = 0; i < 3; i++) {
            Thread.sleep(30);
            world.blockChanged(0, 0, 0);
        }
        assertFalse(swap.isDone());
        hostLock.release();
        tick.get();
        swap.get();
    }
}
