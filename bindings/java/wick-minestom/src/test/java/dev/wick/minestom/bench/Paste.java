package dev.wick.minestom.bench;

import dev.wick.minestom.BlockBuffer;
import dev.wick.minestom.BlockEdit;
import dev.wick.minestom.support.Scenery;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.batch.AbsoluteBlockBatch;
import net.minestom.server.instance.block.Block;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A million blocks of houses, with their air, are set one by one in a buffer or a batch, which is applied. The instance
 * ticks until that is done, and every chunk's light and heightmaps are taken. Wick also keeps an undo.
 */
@Measurement(iterations = 5, time = 1)
public class Paste extends Case {
    private static final int SIDE = 160;
    private static final int HEIGHT = 40;
    private static final int CORNER = 23;
    private static final int FLOOR = 59;
    private static final int CHUNKS = 13;

    private final Block[] blocks = new Block[SIDE * SIDE * HEIGHT];

    @Setup
    public void build() {
        for (int i = 0; i < blocks.length; i++) {
            int y = i / (SIDE * SIDE);
            blocks[i] = y < 3 ? Block.COBBLESTONE : Scenery.house(i % SIDE, y - 3, i / SIDE % SIDE);
        }
    }

    @Setup(Level.Invocation)
    public void start() {
        instance = Scene.named(scene).litInstance(kind, CHUNKS);
    }

    @TearDown(Level.Invocation)
    public void end() {
        MinecraftServer.getInstanceManager().unregisterInstance(instance);
        Scene.releaseUnloadedChunks();
    }

    @Benchmark
    public int paste() {
        if (kind == ChunkKind.WICK) {
            pasteBuffer();
        } else {
            pasteBatch();
        }
        int taken = 0;
        for (Chunk chunk : instance.getChunks()) {
            taken += ChunkKind.lightData(chunk).skyLight().size()
                    + chunk.worldSurfaceHeightmap().getHeight(0, 0)
                    + chunk.motionBlockingHeightmap().getHeight(0, 0);
        }
        return taken;
    }

    private void pasteBuffer() {
        try (BlockBuffer buffer = new BlockBuffer()) {
            setAll(buffer);
            try (BlockEdit edit = buffer.apply(instance)) {
                while (!edit.future().isDone()) {
                    instance.tick(0);
                }
            }
        }
    }

    private void pasteBatch() {
        AbsoluteBlockBatch batch = new AbsoluteBlockBatch();
        setAll(batch);
        CompletableFuture<Object> done = new CompletableFuture<>();
        batch.apply(instance, done::complete);
        while (!done.isDone()) {
            LockSupport.parkNanos(100_000); // leaves the cores to the batch's threads
            instance.tick(0);
        }
    }

    private void setAll(Block.Setter into) {
        int next = 0;
        for (int y = FLOOR; y < FLOOR + HEIGHT; y++) {
            for (int z = CORNER; z < CORNER + SIDE; z++) {
                for (int x = CORNER; x < CORNER + SIDE; x++) {
                    into.setBlock(x, y, z, blocks[next++]);
                }
            }
        }
    }

    @Override
    Chunk rehearse() {
        build();
        start();
        paste();
        return instance.getChunk(1, 2);
    }
}
