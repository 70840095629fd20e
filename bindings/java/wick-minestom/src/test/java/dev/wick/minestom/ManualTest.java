package dev.wick.minestom;

import static dev.wick.minestom.Worlds.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/minestom.md. */
@EnvTest
class ManualTest {
    private static Instance litInstance() {
        InstanceContainer instance = MinecraftServer.getInstanceManager().createInstanceContainer();
        instance.setChunkSupplier(WickChunk::new);
        return instance;
    }

    private static BlockEdit buildHall(Instance instance, Consumer<String> tell) {
        try (BlockBuffer hall = new BlockBuffer()) {
            hall.fill(new Vec(0, 64, 0), new Vec(30, 80, 30), Block.STONE_BRICKS);
            hall.fill(new Vec(1, 65, 1), new Vec(29, 79, 29), Block.AIR);
            hall.setBlock(15, 65, 15, Block.LANTERN);
            return hall.apply(instance).onProgress((done, chunks) -> tell.accept(done + " of " + chunks));
        }
    }

    private static CompletableFuture<Void> pasteTurned(Path file, Instance instance, Vec at) throws IOException {
        try (BlockBuffer schematic = BlockBuffer.readSchematic(file);
                BlockBuffer turned = schematic.turned(BlockBuffer.Mirror.NONE, 1)) {
            return turned.pasteAt(instance, at).future();
        }
    }

    @Test
    void aHallIsBuiltCopiedAndUndone(Env env, @TempDir Path folder) throws IOException {
        Instance instance = litInstance();
        List<String> told = new ArrayList<>();
        try (BlockEdit edit = buildHall(instance, told::add)) {
            await(env, edit.future());
            assertEquals("4 of 4", told.getLast());
            assertEquals(14, instance.getBlockLight(15, 66, 15));
            assertEquals(0, instance.getSkyLight(15, 66, 15));

            Path file = folder.resolve("hall.schem");
            try (BlockBuffer copy = await(env, BlockBuffer.copyOf(instance, new Vec(0, 64, 0), new Vec(30, 80, 30)))) {
                Files.write(file, copy.toSchematic());
            }
            await(env, pasteTurned(file, instance, new Vec(0, 100, 0)));
            assertEquals(14, instance.getBlockLight(-15, 102, 15));

            await(env, edit.undo());
            assertEquals(15, instance.getSkyLight(15, 66, 15));
        }
    }

    @Test
    void everyPlayerCarriesALight(Env env) {
        MinecraftServer.getGlobalEventHandler().addListener(PlayerSpawnEvent.class, event -> {
            if (event.isFirstSpawn()) {
                CarriedLight.inHands(event.getPlayer());
            }
        });
        Instance instance = litInstance();
        Player player = env.createPlayer(instance, new Pos(0.5, 64, 0.5));
        player.setItemInMainHand(ItemStack.of(Material.TORCH));
        env.tick();
        assertEquals(14, instance.getBlockLight(0, 65, 0));
    }
}
