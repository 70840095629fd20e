package dev.wick.minestom;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.heightmap.Heightmap;
import net.minestom.server.instance.heightmap.MotionBlockingHeightmap;
import net.minestom.server.instance.heightmap.WorldSurfaceHeightmap;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;

@EnvTest
class ChunkHeightmapTest {
    @Test
    void heightsAreThoseOfMinestomsOwnHeightmaps(Env env) {
        Instance instance = Worlds.low(env, null);
        Chunk chunk = instance.loadChunk(0, 0).join();
        Heightmap surface = chunk.worldSurfaceHeightmap();
        Heightmap motionBlocking = chunk.motionBlockingHeightmap();
        Random random = new Random(12);
        for (int round = 0; round < 200; round++) {
            chunk.getSections().forEach(section -> scramble(section, random));
            chunk.invalidate();
            for (int check = 0; check < 2; check++) { // blocks are set while it is outdated, and while it is not
                for (int i = 0; i < 20; i++) {
                    Block block = i % 2 == 0 ? Block.AIR : Block.fromStateId(random.nextInt(Block.statesCount()));
                    int y = check == 1 && i % 2 == 0 ? surface.getHeight(i / 2, 3) : random.nextInt(32, 128);
                    instance.setBlock(i / 2, Math.max(32, y), 3, block);
                }
                assertSameHeights(new WorldSurfaceHeightmap(chunk), surface);
                assertSameHeights(new MotionBlockingHeightmap(chunk), motionBlocking);
                instance.tick(0); // or Minestom would skip a block that is set as it was before
            }
        }
    }

    /** Empty, uniform, or with a palette of any width. */
    private static void scramble(Section section, Random random) {
        section.blockPalette().fill(random.nextInt(8) == 0 ? random.nextInt(Block.statesCount()) : 0);
        for (int left = (1 << random.nextInt(11)) - 1; left > 0; left--) {
            int cell = random.nextInt(4096);
            section.blockPalette().set(cell & 15, cell >> 8, cell >> 4 & 15, random.nextInt(Block.statesCount()));
        }
    }

    private static void assertSameHeights(Heightmap expected, Heightmap actual) {
        expected.refresh(128);
        assertArrayEquals(expected.getNBT(), actual.getNBT());
    }
}
