package dev.wick.minestom;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.wick.Section;
import java.util.Arrays;
import java.util.Random;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.instance.palette.Palettes;
import org.junit.jupiter.api.Test;

class PaletteReaderTest {
    @Test
    void theHighestIndexIsThatOfAPlainSearch() {
        Random random = new Random(8);
        for (int round = 0; round < 500; round++) {
            int bits = 4 + round % 5;
            int[] cells = random.ints(4096, 0, 1 + random.nextInt(1 << bits)).toArray();
            cells[round % 2 == 0 ? 4095 : random.nextInt(4096)] = random.nextInt(1 << bits);
            assertEquals(
                    Arrays.stream(cells).max().orElseThrow(),
                    PaletteReader.highestIndex(Palettes.pack(cells, bits), bits));
        }
    }

    @Test
    void palettesOfEveryWidthAreReadAndLoaded() {
        Random random = new Random(9);
        for (int states : new int[] {1, 2, 16, 17, 33, 65, 129, 256, 257, 4000}) {
            int[] cells = random.ints(4096, 0, states).toArray();
            Palette palette = Palette.blocks();
            for (int cell = 0; cell < cells.length; cell++) {
                palette.set(cell & 15, cell >> 8, cell >> 4 & 15, cells[cell]);
            }
            Section read = new PaletteReader().read(palette).toSection();
            assertArrayEquals(cells, read.states());
            assertLoads(read);
        }
    }

    @Test
    void palettesThatMinestomWouldMisreadAreLoaded() {
        int[] cells = new Random(10).ints(4096, 0, 3).toArray();
        assertLoads(new Section(6, Palettes.pack(cells, 6), new int[] {5, 0, 7})); // wider than it needs
        assertLoads(new Section(4, Palettes.pack(cells, 4), new int[] {0, 9, 0})); // air twice
    }

    private static void assertLoads(Section section) {
        Palette palette = Palette.blocks();
        StagedSection.load(palette, section);
        palette.getAll((x, y, z, state) -> assertEquals(section.get(Section.cell(x, y, z)), state));
        assertEquals(Arrays.stream(section.states()).filter(state -> state != 0).count(), palette.count());
    }
}
