package dev.wick.minestom.bench;

import java.util.ArrayList;
import java.util.List;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** A torch is placed on the surface and removed. After each, the instance ticks and 3x3 chunks' light is taken. */
public class Torch extends Case {
    private static final int SIDE = 7;
    private static final int MIDDLE = SIDE / 2;

    private final List<BlockVec> places = new ArrayList<>();
    private int placed;

    @Setup
    public void start() {
        instance = Scene.named(scene).litInstance(kind, SIDE);
        for (int x = 1; x < 16; x += 4) {
            for (int z = 1; z < 16; z += 4) {
                places.add(onSurface(MIDDLE * 16 + x, MIDDLE * 16 + z));
            }
        }
    }

    /** The highest air that has a block below it. A heightmap would not do: a build may have a lid at the top. */
    private BlockVec onSurface(int x, int z) {
        for (int y = instance.getCachedDimensionType().maxY() - 1;
                y > instance.getCachedDimensionType().minY();
                y--) {
            if (instance.getBlock(x, y, z).air()
                    && !instance.getBlock(x, y - 1, z).air()) {
                return new BlockVec(x, y, z);
            }
        }
        throw new IllegalArgumentException(scene + " has no ground at " + x + ", " + z);
    }

    @Benchmark
    public int torch() {
        BlockVec at = places.get(placed++ % places.size());
        return set(at, Block.TORCH) + set(at, Block.AIR);
    }

    private int set(BlockVec at, Block block) {
        instance.setBlock(at, block);
        instance.tick(0);
        int arrays = 0;
        for (int x = MIDDLE - 1; x <= MIDDLE + 1; x++) {
            for (int z = MIDDLE - 1; z <= MIDDLE + 1; z++) {
                arrays += ChunkKind.lightData(instance.getChunk(x, z))
                        .blockLight()
                        .size();
            }
        }
        return arrays;
    }

    @Override
    Chunk rehearse() {
        start();
        torch();
        set(places.get(5), Block.TORCH);
        if (!instance.getBlock(places.get(5)).compare(Block.TORCH)) {
            throw new AssertionError("no torch was placed at " + places.get(5));
        }
        return instance.getChunk(MIDDLE, MIDDLE);
    }
}
