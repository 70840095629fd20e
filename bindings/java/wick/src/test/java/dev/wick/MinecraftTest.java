package dev.wick;

import static dev.wick.raw.Abi.WICK_DAMAGED;
import static dev.wick.raw.Abi.WICK_MIRROR_NONE;
import static dev.wick.raw.Abi.WICK_SCHEMATIC_SPONGE_3;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MinecraftTest {
    private static final List<String> STATES = List.of(
            "minecraft:air",
            "minecraft:wall_torch[facing=north]",
            "minecraft:wall_torch[facing=east]",
            "minecraft:dirt_path");

    @AutoClose
    private final Engine engine = Engine.builder()
            .minecraft(4903)
            .registry(new Registry() {
                @Override
                public String stateName(int state) {
                    return STATES.get(state);
                }

                @Override
                public int stateId(String name) {
                    return STATES.indexOf(name);
                }

                @Override
                public String biomeName(int biome) {
                    return "minecraft:plains";
                }

                @Override
                public int biomeId(String name) {
                    return name.equals("minecraft:plains") ? 0 : -1;
                }
            })
            .open();

    private final Minecraft minecraft = engine.minecraft();

    @Test
    void namesGiveTheGamesFacts() {
        assertEquals(14, minecraft.describe(1).emission());
        assertEquals(3, minecraft.findState("grass_path"));
        assertEquals(-1, minecraft.findState("stone"));
        assertEquals(0, minecraft.findBiome("plains"));
    }

    @Test
    void aSchematicIsSavedLoadedAndTurned() {
        Buffer buffer = engine.createBuffer();
        buffer.setBlock(0, 0, 0, 1);
        Buffer loaded = minecraft.loadSchematic(minecraft.saveSchematic(buffer, WICK_SCHEMATIC_SPONGE_3));
        assertEquals(2, minecraft.turn(loaded, WICK_MIRROR_NONE, 1).block(-1, 0, 0));
        assertEquals(
                WICK_DAMAGED,
                assertThrows(WickException.class, () -> minecraft.loadSchematic(new byte[] {1, 2, 3}))
                        .status());
        byte[] placed = minecraft.placeEntity(new Buffer.Entity(1, 2, 3, new byte[] {0}));
        assertTrue(new String(placed, ISO_8859_1).contains("Pos"));
    }

    @Test
    void aChunkGoesOutAndInAsNbt() {
        Store store = engine.createStore(new WorldOptions(-64, 384), 0, 0);
        store.setBlock(1, 2, 3, 3);
        minecraft.importChunk(store, 5, 0, minecraft.exportChunk(store, 0, 0));
        assertEquals(3, store.block(81, 2, 3));
    }
}
