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
        Chunk middle = instance.getChunk(MIDDLE, MIDDLE);
        for (int x = 1; x < 16; x += 4) {
            for (int z = 1; z < 16; z += 4) {
                int y = middle.worldSurfaceHeightmap().getHeight(x, z) + 1;
                places.add(new BlockVec(MIDDLE * 16 + x, y, MIDDLE * 16 + z));
            }
        }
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
        return instance.getChunk(MIDDLE, MIDDLE);
    }
}
