package dev.wick;

import static dev.wick.ToyWorld.ALL;
import static dev.wick.ToyWorld.GLASS;
import static dev.wick.ToyWorld.STONE;
import static dev.wick.ToyWorld.TORCH;
import static dev.wick.raw.Abi.WICK_BAD_VIEW;
import static dev.wick.raw.Abi.WICK_EVENT_EDIT_LIT;
import static dev.wick.raw.Abi.WICK_PASTE_AT_ORIGIN;
import static dev.wick.raw.Abi.WICK_PHASE_WRITTEN;
import static dev.wick.raw.Abi.WICK_RUN_FORWARD;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EditTest {
    @AutoClose
    private final Engine engine = ToyWorld.open(0);

    private final Buffer buffer = engine.createBuffer();

    @Test
    void anEditIsWrittenLitSavedAndUndone() {
        ToyWorld toy = new ToyWorld(3);
        toy.chunk(0, 0).payloads.put(Section.cell(1, 1, 1), new byte[] {9});
        World world = ToyWorld.loaded(engine.createWorld(ToyWorld.options(), toy));
        int[] before = toy.states();
        buffer.copy(world, ALL, 0);
        assertArrayEquals(before, buffer.blocks(ALL, -1));
        assertArrayEquals(new byte[] {9}, buffer.payload(1, 1, 1));
        buffer.clear();

        buffer.fill(new Box(0, 0, 0, 20, 15, 20), STONE);
        buffer.setBlock(40, -3, 40, TORCH);
        buffer.setPayload(40, -3, 40, new byte[5000]);
        buffer.replace(world, new Box(30, 16, 0, 47, 31, 15), STONE, GLASS);
        buffer.fillBiome(new Box(0, 0, 0, 3, 3, 3), 6);
        int[] after = buffer.blocks(ALL, -1);
        Arrays.setAll(after, i -> after[i] == -1 ? before[i] : after[i]);
        Edit edit = world.flush(buffer, 0);
        world.settle();
        assertArrayEquals(after, toy.states());
        assertEquals(6, toy.chunk(0, 0).biomes[1][0]);
        assertTrue(toy.chunk(0, 0).payloads.isEmpty());
        assertEquals(5000, toy.chunk(2, 2).payloads.get(-4096 + Section.cell(40, -3, 40)).length);
        toy.assertLight(world::light);
        List<Event> events = new ArrayList<>();
        world.pollEvents(events::add);
        assertTrue(events.stream().anyMatch(e -> e.kind() == WICK_EVENT_EDIT_LIT && e.subject() == edit.id()));
        int chunks = edit.info().chunks();
        assertEquals(new EditInfo(WICK_RUN_FORWARD, WICK_PHASE_WRITTEN, true, chunks, chunks, 0, 0), edit.info());

        byte[] saved = edit.save();
        edit.close();
        engine.swap();
        Edit loaded = world.loadEdit(saved);
        loaded.undo(0);
        loaded.sync();
        assertArrayEquals(before, toy.states());
        assertArrayEquals(new byte[] {9}, toy.chunk(0, 0).payloads.get(Section.cell(1, 1, 1)));
        assertEquals(0, toy.chunk(0, 0).biomes[1][0]);
        loaded.redo(0);
        world.settle();
        assertArrayEquals(after, toy.states());
        toy.assertLight(world::light);
    }

    @Test
    void denseIndicesOfEachWidthSetTheSameCells() {
        Box box = new Box(-5, 3, 10, 14, 9, 20);
        int[] indices = new Random(4).ints(box.volume(), 0, 200).toArray();
        int[] palette = new Random(5).ints(200, 0, 5).toArray();
        byte[] bytes = new byte[indices.length];
        short[] shorts = new short[indices.length];
        int[] expected = new int[indices.length];
        for (int i = 0; i < indices.length; i++) {
            bytes[i] = (byte) indices[i];
            shorts[i] = (short) indices[i];
            expected[i] = indices[i] == 150 ? -1 : palette[indices[i]];
        }
        for (Runnable set : List.<Runnable>of(
                () -> buffer.setBlocks(box, indices, palette, 150),
                () -> buffer.setBlocks(box, shorts, palette, 150),
                () -> buffer.setBlocks(box, bytes, palette, 150))) {
            buffer.unset(box);
            assertNull(buffer.extent());
            set.run();
            assertArrayEquals(expected, buffer.blocks(box, -1));
        }
        assertThrows(IllegalArgumentException.class, () -> buffer.setBlocks(ALL, bytes, palette, -1));
        assertEquals(
                WICK_BAD_VIEW,
                assertThrows(WickException.class, () -> buffer.setBlocks(box, bytes, new int[3], -1))
                        .status());
        assertThrows(WickException.class, () -> buffer.setBlocks(box, bytes, new int[0], -1));
    }

    @Test
    void aClipboardKeepsItsOriginAndEntities() {
        int[] states = new Random(6).ints(4096, 0, 5).toArray();
        buffer.setSection(1, 0, 0, Section.of(states));
        buffer.setOrigin(16, 1, 2);
        buffer.setPayload(16, 0, 0, new byte[3000]);
        buffer.addEntity(new Buffer.Entity(16.5, 1, 2, new byte[] {1, 2}));
        Buffer loaded = engine.loadBuffer(buffer.save());
        assertArrayEquals(new int[] {16, 1, 2}, loaded.origin());

        Buffer pasted = engine.createBuffer();
        pasted.paste(loaded, 100, 1, 2, WICK_PASTE_AT_ORIGIN);
        assertEquals(new Box(100, 0, 0, 115, 15, 15), pasted.extent());
        assertArrayEquals(states, pasted.blocks(pasted.extent(), -1));
        assertEquals(4096, pasted.blockCount());
        assertEquals(-1, pasted.block(99, 0, 0));
        assertEquals(3000, pasted.payload(100, 0, 0).length);
        assertNull(pasted.payload(101, 0, 0));
        assertEquals(
                List.of(100.5), pasted.entities().stream().map(Buffer.Entity::x).toList());
    }
}
