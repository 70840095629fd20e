package dev.wick.minestom;

import static dev.wick.minestom.LightTest.SPAWN;
import static dev.wick.minestom.Worlds.assertLit;
import static dev.wick.minestom.Worlds.await;
import static dev.wick.minestom.Worlds.load;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.WickException;
import dev.wick.minestom.support.Scenery;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.network.packet.server.play.BlockEntityDataPacket;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.network.packet.server.play.UpdateLightPacket;
import net.minestom.server.world.DimensionType;
import net.minestom.server.world.biome.Biome;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;

@EnvTest
class EditTest {
    static final CompoundBinaryTag NAMED =
            CompoundBinaryTag.builder().putString("CustomName", "tools").build();

    /** Is registered nowhere, and notes its calls. */
    static final class Recorder implements BlockHandler {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Override
        public Key getKey() {
            return Key.key("test:recorder");
        }

        @Override
        public void onPlace(Placement placement) {
            calls.add("place");
        }

        @Override
        public void onDestroy(Destroy destroy) {
            calls.add("destroy");
        }

        @Override
        public boolean isTickable() {
            return true;
        }

        @Override
        public void tick(Tick tick) {
            if (!calls.getLast().equals("tick")) {
                calls.add("tick");
            }
        }
    }

    @Test
    void anEditEqualsSettingEachBlockAndUndoRestoresAll(Env env) {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        Instance before = model(env);
        Instance after = model(env);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        BlockEdit edit;
        try (BlockBuffer buffer = new BlockBuffer()) {
            for (Block.Setter each : List.of(instance, before, after)) {
                each.setBlock(3, 70, 3, Block.BARREL.withNbt(NAMED));
                each.setBlock(4, 70, 3, Block.CHEST);
            }
            build(buffer);
            build(after);
            edit = buffer.apply(instance);
        }
        for (int round = 0; round < 2; round++) {
            await(env, round == 0 ? edit.future() : edit.redo());
            viewer.assertSees(instance);
            assertSameChunks(after, instance);

            await(env, edit.undo());
            viewer.assertSees(instance);
            assertSameChunks(before, instance);
            assertEquals(0, edit.skippedCells());
        }
        edit.close();
        assertThrows(IllegalStateException.class, edit::undo);
    }

    // Whole sections, parts of them, single blocks, more states than a palette holds, and block entities.
    private static void build(Block.Setter into) {
        Random random = new Random(7);
        for (int i = 0; i < 34 * 34 * 40; i++) {
            int x = i % 34 - 9;
            int y = i / (34 * 34);
            int z = i / 34 % 34 - 9;
            into.setBlock(x, 56 + y, z, y < 2 ? Block.STONE : Scenery.house(x + 40, y - 2, z + 20));
        }
        for (int i = 0; i < 600; i++) {
            into.setBlock(-16 + i % 16, 112 + i / 256, i / 16 % 16, Block.fromStateId(random.nextInt(30_000)));
        }
        for (int i = 0; i < 40; i++) {
            into.setBlock(30, 33 + 2 * i, -15, LightTest.VARIED.get(i % LightTest.VARIED.size()));
        }
        into.setBlock(5, 66, 5, Block.OAK_SIGN.withNbt(NAMED));
    }

    private static Instance model(Env env) {
        Instance model = Worlds.low(env, Scenery.TOWN);
        model.setChunkSupplier(DynamicChunk::new);
        load(model, 1);
        return model;
    }

    static void assertSameChunks(Instance expected, Instance actual) {
        for (Chunk model : expected.getChunks()) {
            Chunk chunk = actual.getChunk(model.getChunkX(), model.getChunkZ());
            model.lockReadLock();
            chunk.lockReadLock();
            for (int x = 0; x < 16; x++) {
                for (int z = 0; z < 16; z++) {
                    for (int y = model.getMinSection() * 16; y < model.getMaxSection() * 16; y++) {
                        assertEquals(model.getBlock(x, y, z), chunk.getBlock(x, y, z));
                    }
                    assertEquals(
                            model.worldSurfaceHeightmap().getHeight(x, z),
                            chunk.worldSurfaceHeightmap().getHeight(x, z));
                    assertEquals(
                            model.motionBlockingHeightmap().getHeight(x, z),
                            chunk.motionBlockingHeightmap().getHeight(x, z));
                }
            }
            chunk.unlockReadLock();
            model.unlockReadLock();
            for (int i = 0; i < model.getSections().size(); i++) {
                assertEquals(
                        model.getSections().get(i).blockPalette().count(),
                        chunk.getSections().get(i).blockPalette().count());
            }
            assertEquals(
                    LightTest.packet(model).chunkData().blockEntities(),
                    LightTest.packet(chunk).chunkData().blockEntities());
        }
    }

    @Test
    void aFewBlocksAreSentWithoutTheirChunk(Env env) {
        Instance instance = Worlds.low(env, null);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        viewer.receive(ChunkDataPacket.class);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.setBlock(-1, 40, 2, Block.TORCH);
            BlockEdit edit = buffer.apply(instance);
            env.tick();
            assertTrue(edit.future().isDone());
            assertEquals(List.of(), viewer.receive(ChunkDataPacket.class));
            buffer.setBlock(-2, 40, 2, Block.OAK_SIGN.withNbt(NAMED));
            await(env, buffer.apply(instance).future());
        }
        assertEquals(
                NAMED, viewer.receive(BlockEntityDataPacket.class).getFirst().data());
        viewer.assertSees(instance);
    }

    @Test
    void handlersAreCalledTickedAndRestored(Env env) {
        Instance instance = Worlds.low(env, null);
        Recorder old = new Recorder();
        Recorder fresh = new Recorder();
        instance.setBlock(1, 40, 1, Block.STONE.withHandler(old));
        BlockEdit edit;
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(0, 32, 0), new Vec(15, 47, 15), Block.STONE);
            buffer.setBlock(2, 40, 2, Block.CHEST.withHandler(fresh).withNbt(NAMED));
            edit = buffer.apply(instance);
        }
        System.gc();
        await(env, edit.future());
        assertEquals(Block.STONE, instance.getBlock(1, 40, 1));
        assertSame(fresh, instance.getBlock(2, 40, 2).handler());
        assertEquals(NAMED, instance.getBlock(2, 40, 2).nbt());

        System.gc();
        await(env, edit.undo());
        assertSame(old, instance.getBlock(1, 40, 1).handler());
        assertEquals(Block.AIR, instance.getBlock(2, 40, 2));
        assertEquals(List.of("place", "destroy", "place", "tick"), old.calls);
        assertEquals(List.of("place", "tick", "destroy"), fresh.calls);
    }

    @Test
    void undoLeavesWhatOthersHaveChanged(Env env) {
        Instance instance = Worlds.low(env, null);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(0, 40, 0), new Vec(20, 41, 20), Block.CHEST);
            BlockEdit edit = buffer.apply(instance);
            await(env, edit.future());
            instance.setBlock(1, 40, 1, Block.GLOWSTONE);
            instance.setBlock(2, 40, 2, Block.CHEST.withNbt(NAMED));
            await(env, edit.undo());
            assertEquals(2, edit.skippedCells());
        }
        assertEquals(Block.GLOWSTONE, instance.getBlock(1, 40, 1));
        assertEquals(Block.CHEST.withNbt(NAMED), instance.getBlock(2, 40, 2));
        assertEquals(Block.AIR, instance.getBlock(3, 40, 3));
        assertLit(instance);
    }

    @Test
    void biomesAreWrittenAndUndone(Env env) {
        Instance instance = Worlds.low(env, unit -> unit.modifier().fillBiome(Biome.PLAINS));
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.setBiome(5, 41, 9, Biome.DESERT);
            BlockEdit edit = buffer.apply(instance);
            await(env, edit.future());
            assertEquals(Biome.DESERT, instance.getBiome(4, 43, 11));
            assertEquals(Biome.PLAINS, instance.getBiome(9, 41, 5));
            await(env, edit.undo());
            assertEquals(Biome.PLAINS, instance.getBiome(4, 43, 11));
        }
    }

    @Test
    void aLargeEditLoadsItsChunksReportsProgressAndSurvivesASwap(Env env) {
        Instance instance = Worlds.low(env, Scenery.TERRAIN);
        List<Integer> progress = new ArrayList<>();
        load(instance, 1);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(-40, 50, -40), new Vec(55, 70, 55), Block.WATER);
            BlockEdit edit = buffer.apply(instance).onProgress((done, chunks) -> {
                assertEquals(49, chunks);
                progress.add(done);
            });
            env.tick();
            assertFalse(edit.future().isDone());
            ServerEngine.get().swap();
            await(env, edit.future());
        }
        assertTrue(progress.size() > 1);
        assertEquals(progress.stream().sorted().distinct().toList(), progress);
        assertEquals(49, progress.getLast());
        assertEquals(Block.WATER, instance.getBlock(-40, 50, 55));
        assertLit(instance);
    }

    @Test
    void aLargeCopyTakesSeveralTicksAndHoldsUpNeitherLightNorOrder(Env env) {
        Instance instance = Worlds.instance(
                env, DimensionType.OVERWORLD, unit -> unit.modifier().fillHeight(-64, 0, Block.STONE));
        load(instance, 20);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        env.tick();
        viewer.receive(UpdateLightPacket.class);
        CompletableFuture<BlockBuffer> copying =
                BlockBuffer.copyOf(instance, new Vec(-320, -64, -320), new Vec(335, 319, 335));
        try (BlockBuffer hole = new BlockBuffer()) {
            hole.setBlock(335, -1, 335, Block.AIR);
            BlockEdit later = hole.apply(instance);
            instance.setBlock(8, 72, 8, Block.REDSTONE_TORCH);
            env.tick();
            assertFalse(copying.isDone());
            assertEquals(1, viewer.receive(UpdateLightPacket.class).size());
            await(env, later.future());
        }
        try (BlockBuffer copy = await(env, copying)) {
            assertEquals(Block.STONE.stateId(), copy.buffer().block(335, -1, 335));
        }
        assertEquals(15, instance.getSkyLight(335, -1, 335));
    }

    @Test
    void joinWritesBeforeTheServerStartsAndRefusesToHoldATick(Env env) {
        Instance instance = Worlds.low(env, null);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(-20, 40, -20), new Vec(20, 40, 20), Block.GLOWSTONE);
            BlockEdit edit = buffer.apply(instance);
            edit.join();
            assertEquals(14, instance.getBlockLight(20, 41, -20));

            Entity entity = new Entity(EntityType.ITEM);
            entity.setInstance(instance, SPAWN).join();
            CompletableFuture<Void> fromTick = CompletableFuture.runAsync(
                    () -> buffer.apply(instance).join(), entity.scheduler()::scheduleNextTick);
            Throwable refusal = assertThrows(CompletionException.class, () -> await(env, fromTick));
            assertInstanceOf(IllegalStateException.class, refusal.getCause());
        }
    }

    @Test
    void aCancelledOrReplacedRunEndsItsFuture(Env env) {
        Instance instance = Worlds.low(env, null);
        load(instance, 0);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(0, 40, 0), new Vec(47, 40, 15), Block.GLOWSTONE);
            BlockEdit edit = buffer.apply(instance);
            env.tick(); // only the loaded chunk can have been written
            edit.cancel();
            assertThrows(CancellationException.class, () -> await(env, edit.future()));
            assertEquals(15, instance.getBlockLight(0, 40, 0));

            CompletableFuture<Void> replaced = edit.redo();
            await(env, edit.undo());
            assertTrue(replaced.isCancelled());
            assertEquals(0, instance.getBlockLight(0, 40, 0));
        }
    }

    @Test
    void anEditThatCannotBeWrittenSaysWhy(Env env) {
        InstanceContainer instance = Worlds.low(env, null);
        load(instance, 0);
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(new Vec(0, 40, 0), new Vec(16, 40, 0), Block.STONE);
            assertThrows(WickException.class, () -> buffer.pasteAt(instance, new Vec(0, 100, 0)));
            assertThrows(IllegalStateException.class, () -> buffer.apply(instance.copy()));

            instance.enableAutoChunkLoad(false);
            assertFails(env, buffer.apply(instance), "1, 0");
            assertEquals(Block.AIR, instance.getBlock(0, 40, 0));

            assertFails(env, buffer.apply(env.createEmptyInstance()), "is not a WickChunk");

            BlockEdit abandoned = buffer.apply(instance);
            env.destroyInstance(instance);
            assertFails(env, abandoned, "unregistered");
            assertThrows(IllegalStateException.class, abandoned::undo);
        }
    }

    private static void assertFails(Env env, BlockEdit edit, String reason) {
        String message = assertThrows(CompletionException.class, () -> await(env, edit.future()))
                .getCause()
                .getMessage();
        assertTrue(message.contains(reason), message);
    }
}
