package dev.wick.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.wick.minestom.support.ClientLight;
import dev.wick.minestom.support.ReferenceLight;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.network.NetworkBuffer;
import net.minestom.server.network.packet.server.ServerPacket;
import net.minestom.server.network.packet.server.play.BlockChangePacket;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.network.packet.server.play.MultiBlockChangePacket;
import net.minestom.server.network.packet.server.play.UpdateLightPacket;
import net.minestom.server.network.packet.server.play.data.ChunkData;
import net.minestom.testing.Collector;
import net.minestom.testing.Env;
import net.minestom.testing.TestConnection;

/** A player of Minestom's test environment, with the blocks and light that its packets have given it. */
final class Viewer {
    private record Held(List<Palette> blocks, ClientLight light) {}

    final Player player;

    private final Env env;
    private final TestConnection connection;
    private final Map<Long, Held> chunks = new HashMap<>();
    private Collector<ServerPacket> incoming;

    Viewer(Env env, Instance instance, Pos at) {
        this.env = env;
        connection = env.createConnection();
        incoming = connection.trackIncoming(ServerPacket.class);
        player = connection.connect(instance, at);
        player.setNoGravity(true);
    }

    /** Applies the packets that have come since the last call, and returns those of a type. */
    <T extends ServerPacket> List<T> receive(Class<T> type) {
        List<ServerPacket> packets = incoming.collect();
        incoming = connection.trackIncoming(ServerPacket.class);
        packets.forEach(this::apply);
        return packets.stream().filter(type::isInstance).map(type::cast).toList();
    }

    void assertSees(Instance instance) {
        assertSees(instance, Worlds.reference(instance));
    }

    /** Reads no light from the server, so that it shows what the ticks alone have done. */
    void assertSees(Instance instance, ReferenceLight reference) {
        receive(ServerPacket.class);
        Pos at = player.getPosition();
        int distance = player.effectiveViewDistance();
        for (int x = at.chunkX() - distance; x <= at.chunkX() + distance; x++) {
            for (int z = at.chunkZ() - distance; z <= at.chunkZ() + distance; z++) {
                Held held = chunks.get(CoordConversion.chunkIndex(x, z));
                assertNotNull(held, "chunk " + x + ", " + z);
                assertSameBlocks(instance.getChunk(x, z), held.blocks);
                Worlds.assertLevels(reference, x, z, held.light);
            }
        }
    }

    private static void assertSameBlocks(Chunk chunk, List<Palette> held) {
        for (int i = 0; i < held.size(); i++) {
            Palette actual = held.get(i);
            chunk.getSections().get(i).blockPalette().getAll((x, y, z, state) -> {
                assertEquals(state, actual.get(x, y, z), chunk::toString);
            });
        }
    }

    private void apply(ServerPacket packet) {
        switch (packet) {
            case ChunkDataPacket(int x, int z, ChunkData data, var light) ->
                chunks.put(CoordConversion.chunkIndex(x, z), new Held(blocks(data), new ClientLight().apply(light)));
            case UpdateLightPacket(int x, int z, var light) -> {
                Held held = chunks.get(CoordConversion.chunkIndex(x, z));
                if (held != null) {
                    held.light.apply(light);
                }
            }
            case BlockChangePacket(Point at, int state) -> set(at.blockX(), at.blockY(), at.blockZ(), state);
            case MultiBlockChangePacket(long section, long[] blocks) -> {
                for (long block : blocks) {
                    set(
                            (int) ((section >> 42) * 16 + (block >> 8 & 15)),
                            (int) ((section << 44 >> 44) * 16 + (block & 15)),
                            (int) ((section << 22 >> 42) * 16 + (block >> 4 & 15)),
                            (int) (block >> 12));
                }
            }
            default -> {}
        }
    }

    private void set(int x, int y, int z, int state) {
        Held held = chunks.get(CoordConversion.chunkIndex(x >> 4, z >> 4));
        if (held != null) {
            int section = (y - player.getInstance().getCachedDimensionType().minY()) / 16;
            held.blocks.get(section).set(x & 15, y & 15, z & 15, state);
        }
    }

    private List<Palette> blocks(ChunkData data) {
        NetworkBuffer buffer = NetworkBuffer.wrap(data.data(), 0, data.data().length);
        List<Palette> blocks = new ArrayList<>();
        while (buffer.readableBytes() > 0) {
            blocks.add(buffer.read(
                            ChunkData.Section.networkType(env.process().biome().size()))
                    .blockStates());
        }
        return blocks;
    }
}
