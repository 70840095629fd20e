package dev.wick.minestom;

import static dev.wick.minestom.Worlds.await;
import static dev.wick.raw.Abi.WICK_DAMAGED;
import static dev.wick.raw.Abi.WICK_PACK_DEFAULT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.Engine;
import dev.wick.Registry;
import dev.wick.Store;
import dev.wick.WickException;
import dev.wick.WorldOptions;
import dev.wick.minestom.support.Scenery;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.tag.Tag;
import net.minestom.server.world.DimensionType;
import net.minestom.server.world.biome.Biome;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EnvTest
class StoreLoaderTest {
    private static final Tag<String> LOCK = Tag.String("Lock");
    private static final Point CHEST = new Vec(-3, 100, 5);
    private static final Point BELL = new Vec(4, 100, -7);
    private static final Point ALTAR = new Vec(20, 100, 3);

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private Env env;

    @TempDir
    private Path folder;

    private class Altar implements BlockHandler {
        @Override
        public Key getKey() {
            return Key.key("test:altar");
        }

        @Override
        public void onPlace(Placement placement) {
            handled.add("place " + placement.getBlockPosition().blockX());
        }

        @Override
        public void onDestroy(Destroy destroy) {
            handled.add("destroy " + destroy.getBlockPosition().blockX());
        }
    }

    @BeforeEach
    void setUp(Env environment) {
        env = environment;
        env.process().block().registerHandler("test:altar", Altar::new);
    }

    @Test
    void aSavedWorldOpensWithItsBlockEntitiesAndBiomes() throws IOException {
        InstanceContainer built = town();
        Path file = folder.resolve("town.wickworld");
        loaderOf(built).save(built, file);
        loaderOf(built).save(built, file);
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(file), files.toList());
        }

        ServerEngine.get().swap();
        InstanceContainer opened = low(StoreLoader.open(file));
        Worlds.load(opened, 1);
        assertSameWorld(built, opened);
        assertEquals("key", opened.getBlock(CHEST).getTag(LOCK));
        assertNotNull(opened.getBlock(BELL, Block.Getter.Condition.CACHED), "clients would not see it");
        Worlds.assertLit(opened);
    }

    @Test
    void plainChunksAreLoadedAndSavedToo() {
        InstanceContainer built = town();
        built.saveChunksToStorage().join();
        InstanceContainer plain = low(loaderOf(built).copy());
        plain.setChunkSupplier(DynamicChunk::new);
        Worlds.load(plain, 1);
        assertSameWorld(built, plain);

        plain.setBlock(CHEST, Block.CHEST.withTag(LOCK, "other"));
        plain.saveChunksToStorage().join();
        assertSameWorld(plain, reopened(loaderOf(plain), 1));
    }

    @Test
    void aSectionHoldsAnyOfTheServersBiomes() {
        InstanceContainer built = low(StoreLoader.empty(lowType()));
        Worlds.load(built, 0);
        List<RegistryKey<Biome>> biomes = new ArrayList<>(env.process().biome().keys());
        biomes.sort(Comparator.comparingInt(env.process().biome()::getId));
        List<RegistryKey<Biome>> last = biomes.reversed().subList(0, 16);
        for (int i = 0; i < 16; i++) {
            setBiome(built, new Vec(i % 4 * 4, 64, i & 12), last.get(i));
        }
        built.saveChunksToStorage().join();
        InstanceContainer opened = reopened(loaderOf(built), 0);
        Viewer viewer = viewer(opened);
        for (int i = 0; i < 16; i++) {
            assertEquals(last.get(i), biome(opened, new Vec(i % 4 * 4, 64, i & 12)));
        }
        viewer.assertSees(opened);
    }

    @Test
    void copiesDoNotSeeEachOthersSaves() {
        StoreLoader map = map();
        byte[] before = map.toPack();
        InstanceContainer first = low(map.copy());
        InstanceContainer second = low(map.copy());
        first.setBlock(CHEST, Block.GLOWSTONE);
        first.setBlock(100, 70, 100, Block.STONE);
        first.saveChunksToStorage().join();
        unloadAll(first);
        Worlds.load(first, 1);
        Worlds.load(second, 1);
        assertEquals(Block.GLOWSTONE, first.getBlock(CHEST));
        assertEquals("key", second.getBlock(CHEST).getTag(LOCK));
        assertNotNull(loaderOf(first).loadChunk(first, 6, 6));
        assertEquals(new StoreLoader.Position(6, 6), loaderOf(first).chunks().getLast());
        assertEquals(9, loaderOf(second).chunks().size());
        assertNull(loaderOf(second).loadChunk(second, 6, 6));
        assertArrayEquals(before, map.toPack());

        map.close();
        assertThrows(IllegalStateException.class, map::copy);
        Worlds.load(second, 2);
        second.saveChunksToStorage().join();
        assertArrayEquals(before, loaderOf(second).toPack(), "nothing has changed, and the void is not saved");
    }

    @Test
    void aResetReachesLoadedChunksSavedOnesAndViewers() {
        StoreLoader map = map();
        InstanceContainer model = low(map.copy());
        InstanceContainer arena = low(map.copy());
        Viewer viewer = viewer(arena);
        Worlds.load(model, 3);
        for (int round = 0; round < 3; round++) {
            LightTest.scatter(arena, new Vec(8, 70, 8), 300, new Random(round));
            arena.setBlock(CHEST, Block.CHEST.withTag(LOCK, "stolen"));
            arena.setBlock(BELL, Block.STONE);
            arena.setBlock(40, 70, 40, Block.BEACON);
            setBiome(arena, new Vec(1, 80, 1), Biome.JUNGLE);
            arena.setBlock(100, 70, 100, Block.STONE);
            arena.saveChunksToStorage().join();
            arena.unloadChunk(6, 6);
            env.tick();

            assertTrue(loaderOf(arena).reset(arena).isDone());
            env.tick();
            viewer.assertSees(arena);
            assertSameWorld(model, arena);
            assertArrayEquals(map.toPack(), loaderOf(arena).toPack());
        }
    }

    @Test
    void aResetSendsOnlyWhatHasChangedAndRenewsHandlers() {
        InstanceContainer arena = low(map());
        Viewer viewer = viewer(arena);
        arena.setBlock(CHEST, Block.CHEST.withTag(LOCK, "stolen"));
        arena.setBlock(1, 120, 1, Block.STONE.withHandler(new Altar()));
        env.tick();
        viewer.assertSees(arena);
        handled.clear();

        loaderOf(arena).reset(arena).join();
        assertEquals(Set.of("destroy 1", "destroy 20", "place 20"), Set.copyOf(handled));
        // Sent from the caller's thread, a chunk could arrive after a tick's newer light.
        assertEquals(List.of(), viewer.receive(ChunkDataPacket.class));
        env.tick();
        assertEquals(
                Set.of("-1 0", "0 0"),
                viewer.receive(ChunkDataPacket.class).stream()
                        .map(packet -> packet.chunkX() + " " + packet.chunkZ())
                        .collect(Collectors.toSet()));
        assertThrows(IllegalArgumentException.class, () -> map().reset(arena));
    }

    @Test
    void aResetCancelsEdits() {
        StoreLoader map = map();
        InstanceContainer model = low(map.copy());
        InstanceContainer arena = low(map.copy());
        Worlds.load(model, 3);
        Worlds.load(arena, 1);
        try (BlockBuffer roof = new BlockBuffer()) {
            roof.fill(new Vec(-48, 105, -48), new Vec(63, 110, 63), Block.GLOWSTONE);
            BlockEdit edit = roof.apply(arena);
            env.tick(); // the chunks that are not loaded keep it from ending
            assertEquals(Block.GLOWSTONE, arena.getBlock(-16, 105, -16));
            loaderOf(arena).reset(arena).join();
            await(env, edit.future().handle((_, _) -> null));
            assertTrue(edit.future().isCancelled());
        }
        Worlds.load(arena, 3);
        assertSameWorld(model, arena);
        Worlds.assertLit(arena);
    }

    @Test
    void resetsOnAnotherThreadLeaveNothingOfEditsOrSaves() {
        StoreLoader map = map();
        InstanceContainer model = low(map.copy());
        InstanceContainer arena = low(map.copy());
        Worlds.load(model, 1);
        Worlds.load(arena, 1);
        for (int round = 0; round < 5; round++) {
            try (BlockBuffer roof = new BlockBuffer()) {
                roof.fill(new Vec(-16, 60, -16), new Vec(31, 110, 31), Block.GLOWSTONE);
                CompletableFuture<?> edit = roof.apply(arena).future().handle((_, _) -> null);
                CompletableFuture<?> saves = CompletableFuture.runAsync(
                        () -> arena.saveChunksToStorage().join(), Thread::startVirtualThread);
                CompletableFuture<?> reset = CompletableFuture.runAsync(
                        () -> loaderOf(arena).reset(arena).join(), Thread::startVirtualThread);
                await(env, CompletableFuture.allOf(edit, saves, reset));
            }
            assertSameWorld(model, arena);
            assertArrayEquals(map.toPack(), loaderOf(arena).toPack());
        }
        Worlds.assertLit(arena);
    }

    @Test
    void theGeneratorMakesOnlyWhatWasNeverSaved() {
        InstanceContainer built = low(StoreLoader.empty(lowType()));
        built.setGenerator(Scenery.TERRAIN);
        Worlds.load(built, 0);
        built.getChunk(0, 0).reset();
        built.saveChunksToStorage().join();

        InstanceContainer arena = low(StoreLoader.builder().open(loaderOf(built).toPack()));
        arena.setGenerator(Scenery.TERRAIN);
        Viewer viewer = viewer(arena);
        assertEquals(Block.AIR, arena.getBlock(1, 40, 1));
        LightTest.scatter(arena, new Vec(8, 70, 8), 300, new Random(4));
        await(env, loaderOf(arena).reset(arena));
        env.tick();
        viewer.assertSees(arena);
        Worlds.load(built, 3);
        assertSameWorld(built, arena);
    }

    @Test
    void anOlderGamesNamesAndBiomesAreTranslated() throws IOException {
        InstanceContainer instance = overworld(StoreLoader.builder().open(oldPack()));
        Worlds.load(instance, 1);
        assertEquals(Block.DIRT_PATH, instance.getBlock(0, 64, 0));
        assertEquals(Block.SHORT_GRASS, instance.getBlock(2, 65, 0));
        assertEquals(Block.IRON_CHAIN, instance.getBlock(3, 65, 0));
        assertEquals(Block.WATER_CAULDRON.withProperty("level", "2"), instance.getBlock(4, 65, 0));
        assertEquals(Block.fromState("oak_leaves[distance=3,persistent=true]"), instance.getBlock(5, 65, 0));
        assertEquals(Block.CHEST.withProperty("facing", "east").withTag(LOCK, "key"), instance.getBlock(6, 65, 0));
        assertEquals(Biome.WINDSWEPT_HILLS, biome(instance, new Vec(0, 64, 0)));
        assertEquals(Biome.DESERT, biome(instance, new Vec(15, 64, 0)));
        assertEquals(14, instance.getBlockLight(7, 65, 0));
        Worlds.assertLit(instance);
    }

    @Test
    void aPackGrowsToHoldWhatIsSavedAndKeepsItsOtherDimensions() throws IOException {
        InstanceContainer instance = overworld(StoreLoader.builder().open(oldPack()));
        byte[] before = loaderOf(instance).toPack();
        Worlds.load(instance, 1);
        instance.saveChunksToStorage().join();
        assertArrayEquals(before, loaderOf(instance).toPack());

        instance.setBlock(1, -60, 1, Block.CHEST.withTag(LOCK, "deep"));
        instance.setBlock(1, 300, 1, Block.STONE);
        instance.saveChunksToStorage().join();
        byte[] after = loaderOf(instance).toPack();
        InstanceContainer again = overworld(StoreLoader.builder().open(after));
        Worlds.load(again, 1);
        assertSameWorld(instance, again);

        InstanceContainer nether = overworld(
                StoreLoader.builder().dimension("minecraft:the_nether").open(after));
        Worlds.load(nether, 0);
        assertEquals(Block.NETHERRACK, nether.getBlock(0, 64, 0));
        assertEquals(Biome.NETHER_WASTES, biome(nether, new Vec(0, 64, 0)));

        InstanceContainer tooLow = low(StoreLoader.builder().open(after));
        assertEquals(
                "chunk 0, 0 has blocks between y -64 and -49, but the instance spans 32 to 127",
                assertThrows(IllegalStateException.class, () -> loaderOf(tooLow).loadChunk(tooLow, 0, 0))
                        .getMessage());

        loaderOf(instance).reset(instance).join();
        assertArrayEquals(before, loaderOf(instance).toPack());
    }

    @Test
    void whatTheServerLacksIsRefusedByName() {
        try (Engine modded = moddedEngine()) {
            byte[] pack = moddedPack(modded);
            assertEquals(
                    "the server lacks the biome mod:marsh, the block mod:pipe; StoreLoader.builder() takes substitutes",
                    assertThrows(
                                    WickException.class,
                                    () -> StoreLoader.builder().open(pack))
                            .getMessage());

            RegistryKey<Biome> marsh =
                    env.process().biome().register("mod:marsh", Biome.builder().build());
            InstanceContainer instance =
                    low(StoreLoader.builder().missingBlocks(_ -> Block.STONE).open(pack));
            Worlds.load(instance, 0);
            assertEquals(marsh, biome(instance, new Vec(0, 64, 0)));
        }
    }

    @Test
    void aSaveKeepsWhatSubstitutesStandFor() {
        try (Engine modded = moddedEngine()) {
            byte[] pack = moddedPack(modded);
            StoreLoader loader = StoreLoader.builder()
                    .missingBlocks(name -> Block.STONE)
                    .missingBiomes(name -> Biome.SWAMP)
                    .open(pack);
            InstanceContainer instance = low(loader);
            Worlds.load(instance, 0);
            assertEquals(Block.STONE, instance.getBlock(2, 64, 0));
            assertEquals(Biome.SWAMP, biome(instance, new Vec(0, 64, 0)));
            instance.setBlock(3, 64, 0, Block.AIR);
            instance.setBlock(4, 64, 0, Block.STONE);
            instance.setBlock(20, 64, 0, Block.STONE); // beyond the bounds
            instance.saveChunksToStorage().join();

            Store saved = modded.unpack(loaderOf(instance).toPack());
            assertArrayEquals(
                    new int[] {0, 1, 2, 0, 1},
                    Arrays.copyOf(saved.section(0, 4, 0).states(), 5));
            assertEquals(1, saved.block(20, 64, 0));
            assertEquals(1, saved.biomes(0, 4, 0)[0]);
        }
    }

    @Test
    void aFileThatIsNoPackIsRefusedByName() throws IOException {
        byte[] pack = oldPack();
        for (byte[] bytes : List.of(new byte[0], new byte[100], Arrays.copyOf(pack, pack.length / 2))) {
            Path file = Files.write(folder.resolve("bad.wickworld"), bytes);
            WickException refusal = assertThrows(WickException.class, () -> StoreLoader.open(file));
            assertEquals(WICK_DAMAGED, refusal.status(), refusal.getMessage());
            assertTrue(refusal.getMessage().startsWith(file + ": "));
        }
    }

    /**
     * Made by {@code wick-host pack} from three chunks of 1.16. Each has a floor at y 64. The Overworld's first has a
     * row of blocks at y 65 and z 0, and mountains in its west. The rest of the Overworld is desert.
     */
    private static byte[] oldPack() throws IOException {
        try (InputStream pack = StoreLoaderTest.class.getResourceAsStream("/world-1.16.wickworld")) {
            return pack.readAllBytes();
        }
    }

    private static Engine moddedEngine() {
        List<String> states = List.of("minecraft:air", "minecraft:stone", "mod:pipe[axis=x]", "mod:pipe[axis=y]");
        List<String> biomes = List.of("minecraft:plains", "mod:marsh");
        Registry names = new Registry() {
            @Override
            public String stateName(int state) {
                return states.get(state);
            }

            @Override
            public int stateId(String name) {
                return states.indexOf(name);
            }

            @Override
            public String biomeName(int biome) {
                return biomes.get(biome);
            }

            @Override
            public int biomeId(String name) {
                return biomes.indexOf(name);
            }
        };
        return Engine.builder().minecraft(4903).registry(names).workers(0).open();
    }

    /** One chunk, with each state at the x of its number. */
    private static byte[] moddedPack(Engine modded) {
        Store store = modded.createStore(new WorldOptions(32, 96).bounds(0, 0, 0, 0), 0, 0);
        for (int state = 1; state < 4; state++) {
            store.setBlock(state, 64, 0, state);
        }
        int[] biomes = new int[64];
        biomes[0] = 1;
        store.setBiomes(0, 4, 0, biomes);
        return store.pack(WICK_PACK_DEFAULT);
    }

    /** Three chunks square. One section has so many states that it has no palette. */
    private InstanceContainer town() {
        InstanceContainer town = Worlds.low(env, Scenery.TOWN);
        town.setChunkLoader(StoreLoader.empty(town.getCachedDimensionType()));
        Worlds.load(town, 1);
        town.setBlock(CHEST, Block.CHEST.withTag(LOCK, "key"));
        town.setBlock(BELL, Block.BELL);
        town.setBlock(ALTAR, Block.LECTERN.withHandler(new Altar()));
        List<Block> notes = List.copyOf(Block.NOTE_BLOCK.possibleStates());
        for (int i = 0; i < 600; i++) {
            town.setBlock(-16 + i % 16, 32 + i / 256, -16 + i / 16 % 16, notes.get(i));
        }
        setBiome(town, new Vec(5, 70, -9), Biome.DESERT);
        setBiome(town, new Vec(9, 74, -1), Biome.CHERRY_GROVE);
        return town;
    }

    private StoreLoader map() {
        InstanceContainer town = town();
        town.saveChunksToStorage().join();
        StoreLoader map = StoreLoader.builder().open(loaderOf(town).toPack());
        env.destroyInstance(town);
        return map;
    }

    private InstanceContainer reopened(StoreLoader loader, int radius) {
        InstanceContainer instance = low(StoreLoader.builder().open(loader.toPack()));
        Worlds.load(instance, radius);
        return instance;
    }

    private DimensionType lowType() {
        return Worlds.low(env, null).getCachedDimensionType();
    }

    private InstanceContainer low(StoreLoader loader) {
        InstanceContainer instance = Worlds.low(env, null);
        instance.setChunkLoader(loader);
        return instance;
    }

    private InstanceContainer overworld(StoreLoader loader) {
        InstanceContainer instance = Worlds.instance(env, DimensionType.OVERWORLD, null);
        instance.setChunkLoader(loader);
        return instance;
    }

    private Viewer viewer(InstanceContainer instance) {
        Worlds.load(instance, 3);
        Viewer viewer = new Viewer(env, instance, new Pos(8, 115, 8));
        List<ChunkDataPacket> chunks = new ArrayList<>();
        assertTrue(env.tickWhile(
                () -> {
                    chunks.addAll(viewer.receive(ChunkDataPacket.class));
                    return chunks.size() < instance.getChunks().size();
                },
                Worlds.PATIENCE));
        return viewer;
    }

    private static StoreLoader loaderOf(InstanceContainer instance) {
        return (StoreLoader) instance.getChunkLoader();
    }

    private static void unloadAll(Instance instance) {
        List.copyOf(instance.getChunks()).forEach(instance::unloadChunk);
    }

    private static void setBiome(Instance instance, Point at, RegistryKey<Biome> biome) {
        Chunk chunk = instance.getChunkAt(at);
        chunk.lockWriteLock();
        try {
            chunk.setBiome(at, biome);
        } finally {
            chunk.unlockWriteLock();
        }
    }

    private static RegistryKey<Biome> biome(Instance instance, Point at) {
        Chunk chunk = instance.getChunkAt(at);
        chunk.lockReadLock();
        try {
            return chunk.getBiome(at);
        } finally {
            chunk.unlockReadLock();
        }
    }

    /** Cell by cell, in each chunk that {@code expected} has loaded. */
    private static void assertSameWorld(Instance expected, Instance actual) {
        assertFalse(expected.getChunks().isEmpty());
        for (Chunk model : expected.getChunks()) {
            Chunk chunk = actual.getChunk(model.getChunkX(), model.getChunkZ());
            model.lockReadLock();
            chunk.lockReadLock();
            try {
                assertSameChunk(model, chunk);
            } finally {
                chunk.unlockReadLock();
                model.unlockReadLock();
            }
        }
    }

    private static void assertSameChunk(Chunk model, Chunk chunk) {
        for (int y = model.getMinSection() * 16; y < model.getMaxSection() * 16; y++) {
            for (int column = 0; column < 256; column++) {
                Point at = new Vec(column & 15, y, column >> 4);
                Block want = model.getBlock(at);
                Block got = chunk.getBlock(at);
                if (!want.equals(got)) {
                    assertEquals(describe(want), describe(got), () -> at + " in " + chunk);
                }
                assertEquals(model.getBiome(at), chunk.getBiome(at));
            }
        }
        assertArrayEquals(heights(model), heights(chunk));
    }

    private static int[] heights(Chunk chunk) {
        int[] heights = new int[256];
        Arrays.setAll(heights, column -> chunk.worldSurfaceHeightmap().getHeight(column & 15, column >> 4));
        return heights;
    }

    /** Handlers are alike if their keys are. */
    private static String describe(Block block) {
        return block.state()
                + block.nbtOrEmpty()
                + (block.handler() == null ? "" : block.handler().getKey());
    }
}
