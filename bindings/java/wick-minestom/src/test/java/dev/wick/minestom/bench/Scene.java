package dev.wick.minestom.bench;

import dev.wick.minestom.support.Regions;
import dev.wick.minestom.support.Scenery;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.ChunkLoader;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.Section;

/** A square of chunks in memory, which a loader repeats without end by copying their palettes. */
final class Scene implements ChunkLoader {
    private static final Map<String, Scene> SCENES = new HashMap<>();

    static {
        MinecraftServer.init();
        MinecraftServer.process().dispatcher().start();
    }

    private final List<Chunk> models = new ArrayList<>();
    private final int side;

    private Scene(InstanceContainer source, int firstX, int firstZ, int side) {
        this.side = side;
        for (int i = 0; i < side * side; i++) {
            models.add(source.loadChunk(firstX + i % side, firstZ + i / side).join());
        }
        MinecraftServer.getInstanceManager().unregisterInstance(source);
    }

    /** "terrain", "town", or "FOLDER:X:Z:SIDE" for a square of the chunks in a folder of region files. */
    static Scene named(String name) {
        return SCENES.computeIfAbsent(name, _ -> {
            InstanceContainer source = MinecraftServer.getInstanceManager().createInstanceContainer();
            String[] parts = name.split(":(?=[-0-9:]+$)", -1);
            if (parts.length > 1) {
                return read(source, parts);
            }
            source.setGenerator(Scenery.valueOf(name.toUpperCase(Locale.ROOT)));
            return new Scene(source, 0, 0, Scenery.PERIOD_CHUNKS);
        });
    }

    private static Scene read(InstanceContainer source, String[] parts) {
        try {
            Path scratch = Files.createTempDirectory("wick-bench");
            try {
                source.setChunkLoader(Regions.loader(Path.of(parts[0]), scratch));
                return new Scene(
                        source, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
            } finally {
                try (Stream<Path> files = Files.walk(scratch)) {
                    files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    InstanceContainer instance(ChunkKind kind) {
        InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer(this);
        instance.setChunkSupplier(kind::create);
        return instance;
    }

    /** An instance whose chunks from 0, 0 are loaded and lit. */
    InstanceContainer litInstance(ChunkKind kind, int chunksOnASide) {
        InstanceContainer instance = instance(kind);
        for (int i = 0; i < chunksOnASide * chunksOnASide; i++) {
            instance.loadChunk(i % chunksOnASide, i / chunksOnASide).join();
        }
        instance.tick(0);
        for (Chunk chunk : instance.getChunks()) {
            ChunkKind.lightData(chunk);
            chunk.worldSurfaceHeightmap().getHeight(0, 0);
            chunk.motionBlockingHeightmap().getHeight(0, 0);
        }
        return instance;
    }

    /** The dispatcher holds on to unloaded chunks until its next tick. */
    static void releaseUnloadedChunks() {
        MinecraftServer.process().dispatcher().updateAndAwait(0);
    }

    @Override
    public Chunk loadChunk(Instance instance, int chunkX, int chunkZ) {
        Chunk model = models.get(Math.floorMod(chunkZ, side) * side + Math.floorMod(chunkX, side));
        Chunk chunk = instance.getChunkSupplier().createChunk(instance, chunkX, chunkZ);
        for (int i = 0; i < model.getSections().size(); i++) {
            Section section = chunk.getSections().get(i);
            section.blockPalette().copyFrom(model.getSections().get(i).blockPalette());
            section.invalidate(); // or a LightingChunk would stay dark
        }
        return chunk;
    }

    @Override
    public void saveChunk(Chunk chunk) {}
}
