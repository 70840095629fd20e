package dev.wick.minestom;

import static dev.wick.minestom.Worlds.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.wick.minestom.support.ProtocolClient;
import dev.wick.minestom.support.ReferenceLight;
import dev.wick.minestom.support.Scenery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;

@EnvTest
class ProtocolTest {
    private static final int VIEWED_CHUNKS = 49;

    @Test
    void aClientOnLoopbackGetsRightLight(Env env) throws IOException {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        env.process().connection().setPlayerProvider(Player::new);
        env.process().eventHandler().addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(instance);
            event.getPlayer().setRespawnPoint(LightTest.SPAWN);
            event.getPlayer().setNoGravity(true);
        });
        env.process().start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        int port = env.process().server().getPort();

        try (ProtocolClient client = await(env, async(() -> new ProtocolClient(port, "Reader")))) {
            await(env, async(() -> {
                while (client.chunks().size() < VIEWED_CHUNKS) {
                    client.receive();
                }
                return null;
            }));
            Player player = instance.getPlayers().iterator().next();
            assertHolds(env, client, player, Worlds.reference(instance));

            LightTest.scatter(instance, new Vec(8, 70, 8), 200, new Random(11));
            assertHolds(env, client, player, Worlds.reference(instance));

            ServerEngine.get().swap();
            try (BlockBuffer roof = new BlockBuffer()) {
                roof.fill(new Vec(-20, 105, -20), new Vec(30, 106, 30), Block.STONE);
                await(env, roof.apply(instance).future());
            }
            player.setItemInMainHand(ItemStack.of(Material.TORCH));
            var _ = CarriedLight.inHands(player);
            assertHolds(env, client, player, Worlds.reference(instance).withLight(LightTest.SPAWN.add(0, 1, 0), 14));
        }
    }

    /** After one tick. A message marks the end of that tick's packets. */
    private static void assertHolds(Env env, ProtocolClient client, Player player, ReferenceLight reference)
            throws IOException {
        env.tick();
        player.sendMessage("end");
        assertEquals("end", client.nextMessage());
        assertEquals(VIEWED_CHUNKS, client.chunks().size());
        client.chunks().forEach((at, light) -> Worlds.assertLevels(reference, at.x(), at.z(), light));
    }

    private static <T> CompletableFuture<T> async(Callable<T> action) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                result.complete(action.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }
}
