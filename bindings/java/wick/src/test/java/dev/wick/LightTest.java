package dev.wick;

import static dev.wick.raw.Abi.WICK_EVENT_LIGHT;
import static dev.wick.raw.Abi.WICK_LIGHT_UPDATE;
import static dev.wick.raw.Abi.WICK_SUPPLIER_BACKGROUND_READS;
import static dev.wick.raw.Abi.WICK_SUPPLIER_CONCURRENT;
import static dev.wick.raw.Abi.WICK_WORLD_PUBLISHED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LightTest {
    private static void changeSome(ToyWorld toy, World world, Random random) {
        BlockChanges changes = new BlockChanges();
        for (int i = 0; i < 200; i++) {
            int x = random.nextInt(48);
            int y = random.nextInt(-16, 32);
            int z = random.nextInt(48);
            int state = random.nextInt(5);
            switch (i % 3) {
                case 0 -> changes.add(x, y, z);
                case 1 -> changes.add(x, y, z, toy.get(x, y, z), state);
                default -> world.blockChanged(x, y, z);
            }
            toy.set(x, y, z, state);
        }
        world.blocksChanged(changes);
        world.settle();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void lightIsExactThroughChangesAndSwaps(int workers) {
        ToyWorld toy = new ToyWorld(workers);
        WorldOptions options = ToyWorld.options()
                .flags(WICK_WORLD_PUBLISHED)
                .areaChunks(2)
                .supplierFlags(WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_BACKGROUND_READS);
        try (Engine engine = ToyWorld.open(workers)) {
            assertEquals(workers, engine.workers());
            World world = engine.createWorld(options, toy);
            assertEquals(World.NOT_READY, world.readLevel(LightKind.SKY, 0, 0, 0));
            ToyWorld.loaded(world).settle();
            toy.assertLight(world::light);
            assertEquals(27, toy.fills.get(), "an upcall only for a section that is not set");
            Random random = new Random(1);
            for (int round = 0; round < 2; round++) {
                changeSome(toy, world, random);
                toy.assertLight(world::readLight);
                engine.swap();
            }
        }
        assertEquals(0, toy.loansOut.get());
    }

    @Test
    void aHostThatKeepsTheEventsLendsTheLightBack() {
        ToyWorld toy = new ToyWorld(5);
        Map<List<Integer>, Event> kept = new HashMap<>();
        ToyWorld.LightSource fromEvents = (kind, x, y, z, array) -> {
            Event event = kept.get(List.of(kind.id, x, y, z));
            System.arraycopy(event.data(), 0, array, 0, event.data().length);
            return (int) event.value();
        };
        AtomicInteger lent = new AtomicInteger();
        ChunkSupplier supplier = (x, z, _) -> new Loan() {
            @Override
            public ChunkBlocks blocks() {
                return toy.chunk(x, z).blocks;
            }

            @Override
            public void fill(int sectionY) {
                toy.chunk(x, z).fill(sectionY);
            }

            @Override
            public int light(LightKind kind, int sectionY, byte[] array) {
                lent.incrementAndGet();
                return fromEvents.read(kind, x, sectionY, z, array);
            }
        };
        try (Engine engine = ToyWorld.open(0)) {
            WorldOptions options = new WorldOptions(-16, 48).bounds(0, 0, 2, 2).lendsLight();
            World world = ToyWorld.loaded(engine.createWorld(options, supplier));
            world.settle();
            for (int round = 0; round < 2; round++) {
                world.pollEvents(event -> {
                    if (event.kind() == WICK_EVENT_LIGHT) {
                        kept.put(List.of(event.detail(), event.x(), event.y(), event.z()), event);
                    }
                });
                toy.assertLight(fromEvents);
                engine.swap();
                changeSome(toy, world, new Random(round));
            }
            assertTrue(lent.get() > 0);
        }
    }

    @Test
    void aHandlerThatThrowsLosesNoLaterEvent() {
        try (Engine engine = ToyWorld.open(0)) {
            World world = ToyWorld.loaded(engine.createWorld(ToyWorld.options(), new ToyWorld(2)));
            world.settle();
            assertThrows(
                    ArithmeticException.class,
                    () -> world.pollEvents(_ -> {
                        throw new ArithmeticException();
                    }));
            List<Event> rest = new ArrayList<>();
            world.pollEvents(rest::add);
            assertEquals(9 * (2 * 5 + 1) - 1, rest.size());
        }
    }

    @Test
    void packetsCarryAllAndThenOnlyWhatHasChanged() {
        ToyWorld toy = new ToyWorld(7);
        try (Engine engine = ToyWorld.open(0)) {
            World world = engine.createWorld(ToyWorld.options().flags(WICK_WORLD_PUBLISHED), toy);
            LightPacket packet = new LightPacket();
            assertFalse(world.readPacket(0, 0, 0, packet));
            ToyWorld.loaded(world).settle();
            toy.assertLight((kind, x, y, z, array) -> {
                assertTrue(world.readPacket(x, z, 0, packet));
                if (packet.emptyMask(kind).get(y + 2)) {
                    return 0;
                }
                packet.copyArray(kind, packet.mask(kind).get(0, y + 2).cardinality(), array);
                return World.MIXED;
            });
            Set<List<Integer>> changed = new HashSet<>();
            long since = world.readChanges(0, (x, z) -> changed.add(List.of(x, z)));
            assertEquals(9, changed.size());

            changed.clear();
            toy.set(24, 8, 24, ToyWorld.AIR);
            try (DynamicLight lamp = world.addLight(0, 31, 0, 1)) {
                lamp.move(24, 8, 24);
                lamp.setLevel(15);
                world.sectionChanged(1, 0, 1);
                world.settle();
                assertEquals(15, world.level(LightKind.BLOCK, 24, 8, 24));
                world.readChanges(since, (x, z) -> changed.add(List.of(x, z)));
                assertTrue(changed.contains(List.of(1, 1)));

                assertTrue(world.readPacket(1, 1, since, packet));
                assertFalse(packet.mask(LightKind.BLOCK).get(4));
                byte[] last = packet.arrays(LightKind.BLOCK).getLast();
                EncodedLight encoded = new EncodedLight();
                assertTrue(world.encodeLight(1, 1, 776, WICK_LIGHT_UPDATE, since, encoded));
                assertArrayEquals(
                        last, Arrays.copyOfRange(encoded.toArray(), encoded.length() - 2048, encoded.length()));
                assertTrue(world.encodeLight(1, 1, 776, WICK_LIGHT_UPDATE, encoded.version(), encoded));
                assertEquals(0, encoded.length());
            }
            world.settle();
            toy.assertLight(world::readLight);
        }
    }

    @Test
    void moreChangesThanTheFirstGuessAllCome() {
        try (Engine engine = ToyWorld.open(0);
                Store store = engine.createStore(new WorldOptions(0, 16), 0, 0)) {
            World world = store.createWorld(WICK_WORLD_PUBLISHED);
            for (int i = 0; i < 300; i++) {
                world.loadChunk(i % 20, i / 20);
            }
            world.settle();
            Set<Integer> changed = new HashSet<>();
            world.readChanges(0, (x, z) -> changed.add(z * 20 + x));
            assertEquals(300, changed.size());
        }
    }

    @Test
    void facesReachTheModule() {
        short[] floor = new short[96];
        Arrays.fill(floor, 0, 16, (short) -1);
        Registry registry = new Registry() {
            @Override
            public BlockInfo describe(int state, BlockInfo known) {
                return state == 1 ? new BlockInfo(0, 0, 0, floor) : known;
            }
        };
        try (Engine engine = Engine.builder().registry(registry).open();
                Store store = engine.createStore(new WorldOptions(0, 32).bounds(0, 0, 0, 0), 0, 0)) {
            store.setSection(0, 1, 0, Section.uniform(1));
            World world = store.createWorld(0);
            world.loadChunk(0, 0);
            world.waitForChunk(0, 0);
            assertEquals(15, world.level(LightKind.SKY, 8, 31, 8));
            assertEquals(0, world.level(LightKind.SKY, 8, 30, 8));
        }
    }
}
