package dev.wick.minestom;

import static dev.wick.minestom.EditTest.NAMED;
import static dev.wick.minestom.Worlds.assertLit;
import static dev.wick.minestom.Worlds.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.Box;
import dev.wick.WickException;
import dev.wick.minestom.support.Scenery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.world.DimensionType;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnvTest
class SchematicTest {
    private static final int DATA_VERSION_1_16_5 = 2586;

    @Test
    void aCopyIsTurnedSavedAndPastedWithItsNbtAndHandlers(Env env) throws IOException {
        Instance source = Worlds.low(env, Scenery.TOWN);
        BlockHandler handler = new EditTest.Recorder();
        source.setBlock(11, 100, 10, Block.CHEST.withProperty("facing", "north").withNbt(NAMED));
        source.setBlock(12, 100, 10, Block.STONE.withHandler(handler));
        Block turnedChest = Block.CHEST.withProperty("facing", "east").withNbt(NAMED);
        Instance target = Worlds.low(env, null);
        byte[] file;
        try (BlockBuffer copy = await(env, BlockBuffer.copyOf(source, new Vec(10, 100, 10), new Vec(20, 60, 20)));
                BlockBuffer turned = copy.turned(BlockBuffer.Mirror.NONE, 1)) {
            await(env, turned.pasteAt(target, new Vec(0, 90, 0)).future());
            assertEquals(turnedChest, target.getBlock(0, 90, 1));
            assertSame(handler, target.getBlock(0, 90, 2).handler());
            assertEquals(Block.GRASS_BLOCK, target.getBlock(-10, Scenery.STREET - 10, 10));
            file = turned.toSchematic();
        }
        assertFalse(new String(new GZIPInputStream(new ByteArrayInputStream(file)).readAllBytes(), ISO_8859_1)
                .contains("wick:serial"));

        BlockHandler registered = new EditTest.Recorder();
        env.process().block().registerHandler(registered.getKey(), () -> registered);
        try (BlockBuffer read = BlockBuffer.readSchematic(file)) {
            await(env, read.pasteAt(target, new Vec(20, 90, 0)).future());
        }
        assertEquals(turnedChest, target.getBlock(20, 90, 1));
        assertEquals(Block.STONE.withHandler(registered), target.getBlock(20, 90, 2));
        assertLit(target);
    }

    @Test
    void blocksOfAnOlderGameAreTranslated(Env env) throws IOException {
        Instance instance = Worlds.low(env, null);
        byte[] file = rowOf("minecraft:grass", "minecraft:grass_path", "minecraft:chain[axis=x,waterlogged=false]");
        try (BlockBuffer old = BlockBuffer.readSchematic(file)) {
            await(env, old.pasteAt(instance, new Vec(0, 40, 0)).future());
        }
        assertEquals(Block.SHORT_GRASS, instance.getBlock(0, 40, 0));
        assertEquals(Block.DIRT_PATH, instance.getBlock(1, 40, 0));
        assertEquals(Block.IRON_CHAIN.withProperty("axis", "x"), instance.getBlock(2, 40, 0));
    }

    @Test
    void aBlockThatTheServerLacksIsRefusedByName(Env env) throws IOException {
        byte[] file = rowOf("minecraft:stone", "somemod:ruby_lamp");
        String message = assertThrows(WickException.class, () -> BlockBuffer.readSchematic(file))
                .getMessage();
        assertTrue(message.contains("somemod:ruby_lamp"), message);
        assertThrows(WickException.class, () -> BlockBuffer.readSchematic(new byte[] {1, 2, 3}));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "schematics/green-cottage.schem",
                "schematics/interieur-exterieur-chunk-project.schem",
                "schematics/minecraft_structure.nbt",
                "litematics/tower.litematic"
            })
    void realSchematicsArePastedAndLit(String name, Env env) throws IOException {
        Instance instance = Worlds.instance(env, DimensionType.OVERWORLD, null);
        try (BlockBuffer schematic = BlockBuffer.readSchematic(Worlds.realData(name))) {
            Box extent = schematic.buffer().extent();
            schematic.setOrigin(new Vec(extent.minX(), extent.minY(), extent.minZ()));
            await(env, schematic.pasteAt(instance, new Vec(3, -60, 3)).future());
            for (int[] at : schematic.buffer().payloadCells()) {
                Block state = Block.fromStateId(schematic.buffer().block(at[0], at[1], at[2]));
                assertEquals(
                        Payloads.decode(state, schematic.buffer().payload(at[0], at[1], at[2])),
                        instance.getBlock(
                                at[0] - extent.minX() + 3, at[1] - extent.minY() - 60, at[2] - extent.minZ() + 3));
            }
        }
        assertLit(instance);
    }

    /** A Sponge schematic of version 2, with these blocks from west to east. */
    private static byte[] rowOf(String... names) throws IOException {
        CompoundBinaryTag.Builder palette = CompoundBinaryTag.builder();
        byte[] indices = new byte[names.length];
        for (byte i = 0; i < names.length; i++) {
            palette.putInt(names[i], i);
            indices[i] = i;
        }
        CompoundBinaryTag schematic = CompoundBinaryTag.builder()
                .putInt("Version", 2)
                .putInt("DataVersion", DATA_VERSION_1_16_5)
                .putShort("Width", (short) names.length)
                .putShort("Height", (short) 1)
                .putShort("Length", (short) 1)
                .put("Palette", palette.build())
                .putByteArray("BlockData", indices)
                .build();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        BinaryTagIO.writer().writeNamed(Map.entry("Schematic", schematic), file, BinaryTagIO.Compression.GZIP);
        return file.toByteArray();
    }
}
