package dev.wick.minestom.bench;

import net.minestom.server.instance.Chunk;
import net.minestom.server.network.packet.server.play.data.LightData;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;

/** A view moves through the world by one chunk a tick. The chunk is loaded, the instance ticks, its light is taken. */
public class Load extends Case {
    private static final int WIDTH = 21;
    private static final int ROWS = 5;

    private int loaded;

    @Setup
    public void start() {
        instance = Scene.named(scene).instance(kind);
    }

    @Setup(Level.Invocation)
    public void unloadBehind() {
        int behind = loaded - WIDTH * ROWS;
        if (behind >= 0) {
            instance.unloadChunk(behind % WIDTH, behind / WIDTH);
        }
        if (loaded % (WIDTH * ROWS) == 0) {
            Scene.releaseUnloadedChunks();
        }
    }

    @Benchmark
    public LightData load() {
        Chunk chunk = instance.loadChunk(loaded % WIDTH, loaded / WIDTH).join();
        loaded++;
        instance.tick(0);
        return ChunkKind.lightData(chunk);
    }

    @Override
    Chunk rehearse() {
        start();
        while (loaded < 2 * WIDTH + 3) {
            load();
        }
        Chunk middle = instance.getChunk(1, 1);
        if (kind == ChunkKind.LIGHTING) {
            middle.invalidate(); // it keeps the packet's light from before its neighbours came
        }
        return middle;
    }
}
