package dev.wick.example;

import dev.wick.minestom.StoreLoader;
import dev.wick.minestom.WickChunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;

/** Copies of one map, numbered from 1. Any thread may call it. */
final class Arenas {
    private static final long MIDNIGHT = 18_000;

    record Arena(int number, StoreLoader loader, InstanceContainer instance) {}

    private final StoreLoader map;
    private final List<Arena> arenas = new ArrayList<>();
    private final Pos spawn;

    Arenas(StoreLoader map) {
        this.map = map;
        this.spawn = findSpawn(create().instance);
    }

    synchronized Arena create() {
        StoreLoader loader = map.copy();
        InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer(loader);
        instance.setChunkSupplier(WickChunk::new);
        instance.setTime(MIDNIGHT);
        instance.defaultClock().pause();
        arenas.add(new Arena(arenas.size() + 1, loader, instance));
        return arenas.getLast();
    }

    /** Null if there is none of that number. */
    synchronized Arena get(int number) {
        return number >= 1 && number <= arenas.size() ? arenas.get(number - 1) : null;
    }

    synchronized Arena of(Instance instance) {
        return arenas.stream()
                .filter(arena -> arena.instance == instance)
                .findAny()
                .orElseThrow();
    }

    Pos spawn() {
        return spawn;
    }

    /** On the ground, as near to the middle of the map as there is any. */
    private Pos findSpawn(Instance instance) {
        List<StoreLoader.Position> chunks = new ArrayList<>(map.chunks());
        double middleX =
                chunks.stream().mapToInt(StoreLoader.Position::x).average().orElse(0);
        double middleZ =
                chunks.stream().mapToInt(StoreLoader.Position::z).average().orElse(0);
        chunks.sort(Comparator.comparingDouble(at -> Math.hypot(at.x() - middleX, at.z() - middleZ)));
        for (StoreLoader.Position at : chunks) {
            Chunk chunk = instance.loadChunk(at.x(), at.z()).join();
            int ground = chunk.motionBlockingHeightmap().getHeight(8, 8);
            if (ground >= instance.getCachedDimensionType().minY()) {
                return new Pos(at.x() * 16 + 8.5, ground + 1, at.z() * 16 + 8.5);
            }
            instance.unloadChunk(chunk);
        }
        return new Pos(0.5, 64, 0.5);
    }
}
