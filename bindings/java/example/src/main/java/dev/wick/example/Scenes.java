package dev.wick.example;

import dev.wick.minestom.BlockBuffer;
import dev.wick.minestom.StoreLoader;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.ChunkRange;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;

/** The map and the clipboard of a server that is given no files. */
final class Scenes {
    private static final int FLOOR = 63;
    private static final int COURTYARD_CHUNKS = 3; // on each side of the middle one
    private static final int DOME_RADIUS = 48;

    private Scenes() {}

    /** Generates a paved square with pillars, and returns it as a pack. */
    static byte[] packCourtyard() {
        InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer();
        instance.setGenerator(unit -> {
            BlockVec corner = unit.absoluteStart().withY(FLOOR).asBlockVec();
            unit.modifier().fillHeight(FLOOR - 3, FLOOR + 1, Block.STONE_BRICKS);
            unit.modifier().fill(corner.add(2, 1, 2), corner.add(4, 6, 4), Block.QUARTZ_PILLAR);
            if ((corner.chunkX() + corner.chunkZ()) % 3 == 1) {
                unit.modifier().setBlock(corner.add(4, 1, 3), Block.SOUL_LANTERN);
            }
        });
        try (StoreLoader map = StoreLoader.empty(instance.getCachedDimensionType())) {
            instance.setChunkLoader(map);
            ChunkRange.chunksInRange(
                    0,
                    0,
                    COURTYARD_CHUNKS,
                    (x, z) -> map.saveChunk(instance.loadChunk(x, z).join()));
            return map.toPack();
        } finally {
            MinecraftServer.getInstanceManager().unregisterInstance(instance);
        }
    }

    /** A dome around the origin that shuts out the sky, with rings of lamps. */
    static BlockBuffer dome() {
        BlockBuffer dome = new BlockBuffer();
        for (int y = 0; y <= DOME_RADIUS; y++) {
            for (int z = -DOME_RADIUS; z <= DOME_RADIUS; z++) {
                for (int x = -DOME_RADIUS; x <= DOME_RADIUS; x++) {
                    double distance = Math.sqrt(x * x + y * y + z * z);
                    if (distance <= DOME_RADIUS && distance > DOME_RADIUS - 2) {
                        dome.setBlock(x, y, z, y % 12 == 3 ? Block.SEA_LANTERN : Block.DARK_PRISMARINE);
                    }
                }
            }
        }
        return dome;
    }
}
