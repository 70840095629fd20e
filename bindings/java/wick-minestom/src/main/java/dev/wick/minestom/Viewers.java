package dev.wick.minestom;

import java.util.ArrayList;
import java.util.List;
import net.minestom.server.ServerFlag;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.network.packet.server.CachedPacket;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.packet.server.ServerPacket;

/**
 * The players of an instance and of those that share it, during one tick. {@code Chunk.getViewers} searches hundreds of
 * chunks on each call, and misses the outermost ring of those that a player has been sent.
 */
final class Viewers {
    private record Viewer(Player player, int chunkX, int chunkZ, int distance) {
        boolean sees(int x, int z) {
            return Math.abs(x - chunkX) <= distance && Math.abs(z - chunkZ) <= distance;
        }
    }

    private final List<Viewer> viewers = new ArrayList<>();

    Viewers(Instance instance) {
        addPlayers(instance);
        if (instance instanceof InstanceContainer container) {
            container.getSharedInstances().forEach(this::addPlayers);
        }
    }

    private void addPlayers(Instance instance) {
        for (Player player : instance.getPlayers()) {
            Pos at = player.getPosition();
            int distance = Math.max(player.effectiveViewDistance(), ServerFlag.CHUNK_VIEW_DISTANCE);
            viewers.add(new Viewer(player, at.chunkX(), at.chunkZ(), distance));
        }
    }

    boolean any(LiveChunk chunk) {
        for (Viewer viewer : viewers) {
            if (viewer.sees(chunk.x, chunk.z)) {
                return true;
            }
        }
        return false;
    }

    void send(LiveChunk chunk, SendablePacket packet) {
        send(chunk.x, chunk.z, packet);
    }

    void sendWhole(Chunk chunk) {
        send(chunk.getChunkX(), chunk.getChunkZ(), chunk.getFullDataPacket());
    }

    private void send(int x, int z, SendablePacket packet) {
        SendablePacket framedOnce = packet instanceof ServerPacket plain ? new CachedPacket(plain) : packet;
        for (Viewer viewer : viewers) {
            if (viewer.sees(x, z)) {
                viewer.player.sendPacket(framedOnce);
            }
        }
    }
}
