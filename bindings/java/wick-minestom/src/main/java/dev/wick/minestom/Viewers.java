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
import net.minestom.server.tag.Tag;

/**
 * The players of an instance and of those that share it, during one tick. {@code Chunk.getViewers} searches hundreds of
 * chunks on each call, and misses the outermost ring of those that a player has been sent.
 */
final class Viewers {
    // Minestom leaves a player's chunks as they are when the player walks back into one of the last few.
    private static final Tag<Pos> VIEW_CENTRE = Tag.Transient("wick:view_centre");

    private record Viewer(Player player, Pos at, Pos centre, int distance) {
        boolean sees(int x, int z) {
            return isNear(at, x, z) || centre != null && isNear(centre, x, z);
        }

        private boolean isNear(Pos middle, int x, int z) {
            return Math.abs(x - middle.chunkX()) <= distance && Math.abs(z - middle.chunkZ()) <= distance;
        }
    }

    private final List<Viewer> viewers = new ArrayList<>();

    Viewers(Instance instance) {
        addPlayers(instance);
        if (instance instanceof InstanceContainer container) {
            container.getSharedInstances().forEach(this::addPlayers);
        }
    }

    /** Notes that the chunks which a player holds are now those around it. */
    static void viewMoved(Player player) {
        player.setTag(VIEW_CENTRE, player.getPosition());
    }

    private void addPlayers(Instance instance) {
        for (Player player : instance.getPlayers()) {
            int distance = Math.max(player.effectiveViewDistance(), ServerFlag.CHUNK_VIEW_DISTANCE);
            viewers.add(new Viewer(player, player.getPosition(), player.getTag(VIEW_CENTRE), distance));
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

    /** A {@link WickChunk} waits for the end of the tick, which sends its light in order. */
    void sendWhole(Chunk chunk) {
        if (chunk instanceof WickChunk lit) {
            lit.resend();
        } else {
            send(chunk.getChunkX(), chunk.getChunkZ(), chunk.getFullDataPacket());
        }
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
