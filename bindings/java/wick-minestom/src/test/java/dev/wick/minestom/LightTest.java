package dev.wick.minestom;

import static dev.wick.minestom.Worlds.assertLit;
import static dev.wick.minestom.Worlds.await;
import static dev.wick.minestom.Worlds.load;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.LightKind;
import dev.wick.minestom.support.ReferenceLight;
import dev.wick.minestom.support.Regions;
import dev.wick.minestom.support.Scenery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.instance.batch.AbsoluteBlockBatch;
import net.minestom.server.instance.batch.BatchOption;
import net.minestom.server.instance.batch.ChunkBatch;
import net.minestom.server.instance.block.Block;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.network.packet.server.play.UnloadChunkPacket;
import net.minestom.server.network.packet.server.play.UpdateLightPacket;
import net.minestom.server.network.packet.server.play.data.ChunkData;
import net.minestom.server.world.DimensionType;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnvTest
class LightTest {
    static final Pos SPAWN = new Pos(8, 115, 8);
    static final List<Block> VARIED = List.of(
            Block.AIR,
            Block.AIR,
            Block.STONE,
            Block.TORCH,
            Block.GLOWSTONE,
            Block.WATER,
            Block.OAK_LEAVES,
            Block.OAK_SLAB,
            Block.OAK_SLAB.withProperty("type", "top"),
            Block.OAK_STAIRS,
            Block.TINTED_GLASS,
            Block.CHEST);

    @ParameterizedTest
    @EnumSource
    void generatedChunksAreLitWithoutATick(Scenery scenery, Env env) {
        Instance instance = Worlds.instance(env, DimensionType.OVERWORLD, scenery);
        load(instance, 1);
        ReferenceLight reference = Worlds.reference(instance);
        assertLit(instance, reference);
        for (int y = -64; y < 320; y++) {
            assertEquals(reference.level(LightKind.BLOCK, -3, y, 5), instance.getBlockLight(-3, y, 5));
            assertEquals(reference.level(LightKind.SKY, -3, y, 5), instance.getSkyLight(-3, y, 5));
        }
    }

    @Test
    void everyStateIsLitAsTheRegistrySays(Env env) {
        Random random = new Random(1);
        Instance instance = Worlds.low(
                env,
                unit -> unit.modifier().setAll((x, y, z) -> {
                    int index = ((y - 32) * 48 + z + 16) * 48 + x + 16;
                    return index % 3 == 0 && y < 100 ? Block.fromStateId(index / 3 % Block.statesCount()) : Block.AIR;
                }));
        load(instance, 1);
        assertLit(instance);
        for (int i = 0; i < 3000; i++) {
            Block block = Block.fromStateId(random.nextInt(Block.statesCount()));
            instance.setBlock(random.nextInt(16), 112 + random.nextInt(12), random.nextInt(16), block);
        }
        assertLit(instance);
    }

    @Test
    void everyKindOfDimensionIsLit(Env env) {
        for (var dimension : List.of(
                DimensionType.THE_NETHER,
                DimensionType.THE_END,
                Worlds.dimension(env, "test:thin", 48, 16),
                Worlds.dimension(env, "test:tall", -2032, 4064))) {
            Instance instance = Worlds.instance(env, dimension, Scenery.TOWN);
            int minY = instance.getCachedDimensionType().minY();
            instance.setBlock(15, minY, 3, Block.GLOWSTONE);
            instance.setBlock(16, instance.getCachedDimensionType().maxY() - 1, 3, Block.GLOWSTONE);
            assertLit(instance);
            assertTrue(packet(instance.getChunk(0, 0)).lightData().blockMask().get(0), "below the world");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "worlds/build-1.21.10/region, 185, -1, true",
        "worlds/overworld-1.21.3/region, -8, 4, true",
        "worlds/nether-1.20.1/DIM-1/region, 2, 2, false"
    })
    void realWorldsAreLitAfterLoadsEditsAndASwap(
            String folder, int firstX, int firstZ, boolean hasSky, Env env, @TempDir Path scratch) throws IOException {
        InstanceContainer instance =
                Worlds.instance(env, hasSky ? DimensionType.OVERWORLD : DimensionType.THE_NETHER, null);
        instance.setChunkLoader(Regions.loader(Worlds.realData(folder), scratch));
        load(instance, firstX, firstZ, 2);
        env.tick();
        load(instance, firstX, firstZ, 4);
        assertTrue(instance.getChunks().stream()
                .allMatch(chunk -> chunk.worldSurfaceHeightmap().getHeight(0, 0) >= -64));
        assertLit(instance);

        Vec middle = new Vec(firstX * 16 + 32, 64, firstZ * 16 + 32);
        scatter(instance, middle, 300, new Random(2));
        env.tick();
        ServerEngine.get().swap();
        try (BlockBuffer buffer = new BlockBuffer()) {
            buffer.fill(middle.sub(9, 40, 9), middle.add(9, 10, 9), Block.AIR);
            await(env, buffer.apply(instance).future());
        }
        scatter(instance, middle, 50, new Random(3));
        assertLit(instance);
        env.destroyInstance(instance); // closes the files
    }

    @Test
    void aChangeReachesViewersByTheNextTick(Env env) {
        InstanceContainer instance = Worlds.low(env, Scenery.TOWN);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        Viewer ofShared = new Viewer(env, env.process().instance().createSharedInstance(instance), SPAWN);
        env.tick();
        viewer.assertSees(instance);

        Random random = new Random(4);
        for (int count : new int[] {1, 20, 2000}) {
            scatter(ofShared.player.getInstance(), new Vec(8, 70, 8), count, random);
            instance.setBlock(-30, 110, 45, count == 20 ? Block.AIR : Block.LANTERN); // reaches the outermost ring
            env.tick();
            ReferenceLight reference = Worlds.reference(instance);
            viewer.assertSees(instance, reference);
            ofShared.assertSees(instance, reference);
        }
        env.tick();
        assertEquals(List.of(), viewer.receive(UpdateLightPacket.class));
    }

    @Test
    void aPlayerWhoWalksBackStillGetsTheLightOfTheChunksThatItHolds(Env env) {
        Instance instance = Worlds.low(env, null);
        load(instance, -3, -3, 9);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        for (int chunkX : new int[] {1, 2, 1, 0}) {
            viewer.player.refreshPosition(SPAWN.add(16 * chunkX, 0, 0));
        }
        env.tick();
        List<Integer> unloaded = viewer.receive(UnloadChunkPacket.class).stream()
                .map(UnloadChunkPacket::chunkX)
                .toList();
        assertTrue(unloaded.contains(-3) && !unloaded.contains(5), unloaded::toString);
        instance.setBlock(5 * 16 + 8, 72, 8, Block.REDSTONE_TORCH);
        env.tick();
        assertEquals(
                List.of(5),
                viewer.receive(UpdateLightPacket.class).stream()
                        .map(UpdateLightPacket::chunkX)
                        .toList());
    }

    @Test
    void aTorchSendsOnlyTheSectionsThatItReaches(Env env) {
        Instance instance = Worlds.low(env, null);
        Viewer viewer = new Viewer(env, instance, SPAWN);
        env.tick();
        viewer.receive(UpdateLightPacket.class);
        instance.setBlock(8, 72, 8, Block.REDSTONE_TORCH);
        assertEquals(6, instance.getBlockLight(8, 73, 8)); // reading it early must not keep it from viewers
        env.tick();
        List<UpdateLightPacket> updates = viewer.receive(UpdateLightPacket.class);
        assertEquals(1, updates.size());
        assertEquals("{3}", updates.getFirst().lightData().blockMask().toString());
        assertEquals("{}", updates.getFirst().lightData().skyMask().toString());
    }

    @Test
    void batchesAreLit(Env env) {
        Instance instance = Worlds.low(env, Scenery.TERRAIN);
        load(instance, 1);
        env.tick();
        AbsoluteBlockBatch batch = new AbsoluteBlockBatch();
        scatter(batch, new Vec(8, 70, 8), 20_000, new Random(5));
        CompletableFuture<Object> applied = new CompletableFuture<>();
        batch.apply(instance, applied::complete);
        await(env, applied);
        assertLit(instance);

        ChunkBatch replacement = new ChunkBatch(new BatchOption().setFullChunk(true));
        replacement.setBlock(1, 40, 1, Block.LANTERN);
        CompletableFuture<Chunk> replaced = new CompletableFuture<>();
        replacement.apply(instance, 0, 0, replaced::complete);
        assertEquals(40, await(env, replaced).worldSurfaceHeightmap().getHeight(1, 1));
        assertLit(instance);
    }

    @Test
    void forksRegenerationAndDirectWritesAreLit(Env env) {
        Instance instance = Worlds.low(env, unit -> {
            Scenery.TERRAIN.generate(unit);
            unit.fork(setter -> {
                for (int i = 0; i < 400; i++) {
                    setter.setBlock(
                            unit.absoluteStart().add(i % 20 - 10, 60, i / 20 - 10),
                            i % 57 == 0 ? Block.GLOWSTONE : Block.STONE);
                }
            });
        });
        for (int i = 0; i < 9; i++) {
            instance.loadChunk(i % 3, i / 3).join();
            env.tick();
        }
        assertLit(instance);

        await(env, instance.generateChunk(1, 1, unit -> unit.modifier().fillHeight(100, 102, Block.MAGMA_BLOCK)));
        assertEquals(101, instance.getChunk(1, 1).motionBlockingHeightmap().getHeight(4, 4));
        assertLit(instance);

        instance.getChunk(0, 1).getSection(5).blockPalette().fill(Block.LAVA.stateId());
        instance.invalidateSection(0, 5, 1);
        assertLit(instance);
    }

    @Test
    void aCopyOfAnInstanceHasItsOwnLight(Env env) {
        InstanceContainer source = Worlds.low(env, Scenery.TOWN);
        load(source, 1);
        InstanceContainer copy = source.copy();
        env.process().instance().registerInstance(copy);
        source.setBlock(0, 100, 0, Block.GLOWSTONE);
        copy.setBlock(31, 100, 9, Block.TORCH);
        assertInstanceOf(WickChunk.class, copy.loadChunk(2, 0).join());
        assertLit(source);
        assertLit(copy);
    }

    @Test
    void aChunkOutsideAnyInstanceIsNotDark(Env env) {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        load(instance, 1);
        Chunk copy = instance.getChunk(0, 0).copy(instance, 0, 0);
        assertLit(copy, Worlds.reference(instance));

        copy.lockWriteLock();
        copy.setBlock(3, 100, 3, Block.GLOWSTONE);
        copy.unlockWriteLock();
        assertLit(copy, new ReferenceLight(List.of(copy)));
        assertLit(instance);
    }

    @Test
    void aChunkThatComesBackDifferentTakesItsLightAlong(Env env) {
        Instance instance = Worlds.low(env, Scenery.TERRAIN);
        load(instance, 2);
        for (int z = 0; z < 16; z += 5) {
            instance.setBlock(15, 90, z, Block.GLOWSTONE);
            instance.setBlock(16, 100, z, Block.STONE);
        }
        env.tick();
        for (int round = 0; round < 2; round++) { // the second time they come back as they left
            instance.unloadChunk(0, 0);
            instance.unloadChunk(1, 0);
            env.tick();
            load(instance, 2);
            assertLit(instance);
        }
    }

    @Test
    void minestomsSaverWritesRightLightEvenAfterAnUnload(Env env, @TempDir Path folder) {
        InstanceContainer instance = Worlds.low(env, Scenery.TOWN);
        load(instance, 1);
        instance.setBlock(-1, 100, 4, Block.GLOWSTONE);
        ReferenceLight reference = Worlds.reference(instance);
        Chunk chunk = instance.getChunk(0, 0);
        instance.unloadChunk(chunk);
        AnvilLoader files = new AnvilLoader(folder, DimensionType.OVERWORLD.key());
        files.saveChunk(chunk);

        InstanceContainer plain = env.process().instance().createInstanceContainer(instance.getDimensionType(), files);
        Worlds.assertSaved(reference, plain.loadChunk(0, 0).join());
        env.destroyInstance(plain);
    }

    @Test
    void savedLightIsNotTrusted(Env env) {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        byte[] bright = new byte[2048];
        Arrays.fill(bright, (byte) -1);
        instance.loadChunk(0, 0).join().getSection(3).setBlockLight(bright);
        assertLit(instance);
    }

    @Test
    void thePacketsBlocksAreThoseOfMinestomsOwnChunk(Env env) {
        ChunkData[] data = new ChunkData[2];
        for (int i = 0; i < data.length; i++) {
            Instance instance = Worlds.low(env, Scenery.TERRAIN);
            instance.setChunkSupplier(i == 0 ? DynamicChunk::new : WickChunk::new);
            Chunk chunk = instance.loadChunk(0, 0).join();
            packet(chunk);
            scatter(instance, new Vec(8, 70, 8), 2000, new Random(6));
            data[i] = packet(chunk).chunkData();
        }
        assertTrue(Arrays.equals(data[0].data(), data[1].data()));
        assertEquals(data[0].blockEntities(), data[1].blockEntities());
        assertEquals(data[0].heightmaps().keySet(), data[1].heightmaps().keySet());
        data[0].heightmaps()
                .forEach((type, heights) ->
                        assertTrue(Arrays.equals(heights, data[1].heightmaps().get(type))));
    }

    static ChunkDataPacket packet(Chunk chunk) {
        return (ChunkDataPacket) SendablePacket.extractServerPacket(ConnectionState.PLAY, chunk.getFullDataPacket());
    }

    /** Within 20 blocks of the middle on each axis. */
    static void scatter(Block.Setter into, Vec middle, int count, Random random) {
        for (int i = 0; i < count; i++) {
            Vec at = middle.add(random.nextInt(-20, 20), random.nextInt(-20, 20), random.nextInt(-20, 20));
            into.setBlock(at, VARIED.get(random.nextInt(VARIED.size())));
        }
    }
}
