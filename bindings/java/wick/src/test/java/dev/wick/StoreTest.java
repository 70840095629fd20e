package dev.wick;

import static dev.wick.ToyWorld.AIR;
import static dev.wick.ToyWorld.STONE;
import static dev.wick.ToyWorld.TORCH;
import static dev.wick.raw.Abi.WICK_DAMAGED;
import static dev.wick.raw.Abi.WICK_FIRST_STAND_IN;
import static dev.wick.raw.Abi.WICK_PACK_DEFAULT;
import static dev.wick.raw.Abi.WICK_STORED_TRUSTED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoreTest {
    @AutoClose
    private final Engine engine = ToyWorld.open(1);

    private final ToyWorld toy = new ToyWorld(11);
    private final Store map = engine.createStore(ToyWorld.options(), AIR, 0);

    @BeforeEach
    void fill() {
        for (int i = 0; i < 27; i++) {
            map.setSection(i % 3, i / 9 - 1, i / 3 % 3, Section.of(toy.chunk(i % 3, i / 3 % 3).states[i / 9]));
        }
    }

    @Test
    void anArenaIsClonedChangedAndReset() {
        map.relight();
        assertTrue(map.chunks().stream().allMatch(chunk -> (chunk.flags() & WICK_STORED_TRUSTED) != 0));
        Store arena = map.copy();
        World world = ToyWorld.loaded(arena.createWorld(0));
        arena.setSection(1, 0, 1, Section.uniform(TORCH));
        world.settle();
        assertEquals(14, world.level(LightKind.BLOCK, 20, 4, 20));
        assertEquals(toy.get(20, 4, 20), map.block(20, 4, 20));
        arena.reset(map);
        world.settle();
        toy.assertLight(world::light);
        arena.close();
        assertFalse(world.isOpen());
    }

    @Test
    void aPackKeepsEverything() {
        int[] biomes = new int[64];
        Arrays.setAll(biomes, i -> i % 7);
        map.setBiomes(2, 1, 0, biomes);
        map.setBlock(3, 31, 4, STONE);
        map.setPayload(3, 31, 4, new byte[] {4, 5});
        map.setChunkData(1, 1, new byte[2000]);
        map.setData(new byte[] {8});
        map.removeChunk(2, 2);
        map.compact();
        byte[] bytes = map.pack(WICK_PACK_DEFAULT);
        Pack pack = engine.readPack(bytes);
        assertEquals(List.of(""), pack.dimensions());
        assertArrayEquals(bytes, pack.with("", pack.dimension("")).toBytes());

        Store opened = engine.unpack(bytes);
        assertEquals(map.shape(), opened.shape());
        assertFalse(opened.shape().contains(3, 0));
        assertEquals(8, opened.chunks().size());
        for (int y = -1; y <= 1; y++) {
            assertArrayEquals(
                    toy.chunk(1, 2).states[y + 1], opened.section(1, y, 2).states());
        }
        assertArrayEquals(biomes, opened.biomes(2, 1, 0));
        assertArrayEquals(new byte[] {4, 5}, opened.payloads(0, 1, 0).get(Section.cell(3, 31, 4)));
        assertEquals(32, opened.heightmap(0, 0, 0)[4 * 16 + 3]);
        assertEquals(2000, opened.chunkData(1, 1).length);
        assertArrayEquals(new byte[] {8}, opened.data());

        byte[] cut = Arrays.copyOf(bytes, bytes.length / 2);
        assertEquals(
                WICK_DAMAGED,
                assertThrows(WickException.class, () -> engine.unpack(cut)).status());
    }

    @Test
    void aNameThatTheRegistryLacksIsTold() {
        byte[] pack = map.pack(WICK_PACK_DEFAULT);
        try (Engine other = Engine.builder().open()) {
            Map<String, Integer> missing = new HashMap<>();
            other.unpack(pack, (_, name, standIn) -> missing.put(name, standIn));
            assertTrue(Integer.compareUnsigned(missing.get("toy:torch"), WICK_FIRST_STAND_IN) >= 0);
            assertTrue(missing.containsKey("toy:é0"));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> other.unpack(pack, (_, name, _) -> {
                        throw new IllegalArgumentException(name);
                    }));
        }
    }
}
