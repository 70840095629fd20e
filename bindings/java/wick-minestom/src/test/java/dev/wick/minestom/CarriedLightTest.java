package dev.wick.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.wick.minestom.support.ReferenceLight;
import dev.wick.minestom.support.Scenery;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.testing.Env;
import net.minestom.testing.EnvTest;
import org.junit.jupiter.api.Test;

@EnvTest
class CarriedLightTest {
    @Test
    void aHeldLightFollowsItsPlayerByTheNextTick(Env env) {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        Viewer viewer = new Viewer(env, instance, new Pos(9.5, 64, 2.5));
        Player player = viewer.player;
        CarriedLight light = CarriedLight.inHands(player);
        player.setItemInOffHand(ItemStack.of(Material.TORCH));
        env.tick();
        viewer.assertSees(instance, Worlds.reference(instance).withLight(new Vec(9, 65, 2), 14));

        ServerEngine.get().swap();
        player.teleport(new Pos(15.5, 110, 0.5)).join();
        player.setItemInMainHand(ItemStack.of(Material.LAVA_BUCKET));
        env.tick();
        viewer.assertSees(instance, Worlds.reference(instance).withLight(new Vec(15, 111, 0), 15));

        player.setGameMode(GameMode.SPECTATOR);
        env.tick();
        assertEquals(0, instance.getBlockLight(15, 111, 0));
        player.setGameMode(GameMode.CREATIVE);
        env.tick();
        assertEquals(15, instance.getBlockLight(15, 111, 0));

        light.close();
        env.tick();
        viewer.assertSees(instance);
    }

    @Test
    void aLightIsNeverSavedAndLeavesNoTrace(Env env) {
        Instance instance = Worlds.low(env, Scenery.TOWN);
        Worlds.load(instance, 1);
        Entity item = new Entity(EntityType.ITEM);
        item.setNoGravity(true);
        item.setInstance(instance, new Pos(15.5, 96, 0.5)).join();
        var _ = CarriedLight.of(item, () -> 15);
        env.tick();
        ReferenceLight ofBlocks = Worlds.reference(instance);
        assertEquals(15, instance.getBlockLight(15, 96, 0));
        instance.getChunks().forEach(chunk -> Worlds.assertSaved(ofBlocks, chunk));

        Chunk holder = instance.getChunk(0, 0);
        Worlds.assertLit(holder.copy(instance, 0, 0), ofBlocks);
        instance.unloadChunk(holder); // which removes the entity
        Worlds.assertSaved(ofBlocks, holder);
        env.tick();
        Worlds.load(instance, 1);
        Worlds.assertLit(instance, ofBlocks);
    }

    @Test
    void aLightChangesInstanceWithItsEntityAndEndsWithIt(Env env) {
        Instance first = Worlds.low(env, null);
        Instance second = Worlds.low(env, null);
        Entity item = new Entity(EntityType.ITEM);
        item.setNoGravity(true);
        var _ = CarriedLight.of(item, () -> 9);
        for (Instance instance : new Instance[] {first, second, first}) {
            item.setInstance(instance, new Pos(1.5, 50, 1.5)).join();
            env.tick();
            env.tick();
            assertEquals(9, instance.getBlockLight(1, 50, 1));
            assertEquals(0, (instance == first ? second : first).getBlockLight(1, 50, 1));
        }
        item.remove();
        env.tick();
        assertEquals(0, first.getBlockLight(1, 50, 1));
    }
}
