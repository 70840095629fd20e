package dev.wick.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.wick.example.ExampleServer.Options;
import dev.wick.minestom.StoreLoader;
import dev.wick.minestom.support.ProtocolClient;
import dev.wick.minestom.support.ReferenceLight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleServerTest {
    private static final int VIEWED_CHUNKS = 49;
    private static final Point DOME_TOP = new Vec(8, 112, 8);
    private static final Point FLOOR = new Vec(8, 63, 8);

    private ProtocolClient client;

    @Test
    void aClientOnLoopbackTriesEveryCommand(@TempDir Path saves) throws IOException {
        int port = ExampleServer.start(Options.parse("--port", "0", "--saves", saves.toString()));
        try (ProtocolClient connected = new ProtocolClient(port, "Visitor")) {
            client = connected;
            assertTrue(((InetSocketAddress) MinecraftServer.getServer().socketAddress())
                    .getAddress()
                    .isLoopbackAddress());
            IOException taken =
                    assertThrows(IOException.class, () -> ExampleServer.start(Options.parse("--port", "" + port)));
            assertTrue(taken.getMessage().startsWith("cannot listen on port " + port));
            assertEquals(Commands.HELP, client.nextMessage());
            assertSees(Block.AIR);
            assertEquals("You have pasted nothing", answerTo("undo"));

            assertEquals("Pasted", answerTo("paste"));
            assertTrue(client.bossBarPackets() >= 3, "it is shown, filled and hidden");
            assertSees(Block.DARK_PRISMARINE);
            assertTrue(answerTo("swap").startsWith("Swapped"));
            assertEquals("Undone", answerTo("undo"));
            assertSees(Block.AIR);
            assertEquals("Redone", answerTo("redo"));

            assertEquals("You are in arena 2", answerTo("arena"));
            assertSees(Block.AIR);
            assertEquals("There is no such arena", answerTo("join 3"));
            assertEquals(Commands.HELP, answerTo("join one"));
            assertEquals("You are in arena 1", answerTo("join 1"));
            assertSees(Block.DARK_PRISMARINE);

            Path file = saves.resolve("arena-1.wickworld");
            assertEquals("Saved " + file, answerTo("save"));
            assertEquals("Reset arena 1", answerTo("reset"));
            assertSees(Block.AIR);

            Instance saved = MinecraftServer.getInstanceManager().createInstanceContainer(StoreLoader.open(file));
            saved.loadChunk(DOME_TOP).join();
            assertEquals(Block.DARK_PRISMARINE, saved.getBlock(DOME_TOP));
        } finally {
            MinecraftServer.stopCleanly();
        }
    }

    @Test
    void badOptionsAreNamed() {
        for (String[] args : new String[][] {{"--port", "x"}, {"--port", "70000"}, {"--pack"}, {"--colour", "red"}}) {
            String message = assertThrows(IllegalArgumentException.class, () -> Options.parse(args))
                    .getMessage();
            assertTrue(message.contains(args[0]), message);
        }
    }

    private String answerTo(String command) throws IOException {
        client.command(command);
        return client.nextMessage();
    }

    /** The client must hold the light of the player's arena, with that of the torch. */
    private void assertSees(Block atDomeTop) throws IOException {
        while (client.chunks().size() < VIEWED_CHUNKS) {
            client.receive();
        }
        // Each answer takes a tick. The torch follows its carrier in one, and its light is sent in the next.
        for (int tick = 0; tick < 3; tick++) {
            assertEquals(Commands.HELP, answerTo("help"));
        }
        Player player = MinecraftServer.getConnectionManager().getOnlinePlayerByUsername("Visitor");
        Instance arena = player.getInstance();
        assertEquals(Block.STONE_BRICKS, arena.getBlock(FLOOR));
        assertEquals(atDomeTop, arena.getBlock(DOME_TOP));
        ReferenceLight reference = new ReferenceLight(List.copyOf(arena.getChunks())).withLight(FLOOR.add(0, 2, 0), 14);
        client.chunks().forEach((at, light) -> {
            StringBuilder first = new StringBuilder();
            assertEquals(0, reference.countWrong(at.x(), at.z(), light, first), first::toString);
        });
    }
}
