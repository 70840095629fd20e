package dev.wick.minestom;

import java.util.function.IntSupplier;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.timer.ExecutionType;
import net.minestom.server.timer.Task;
import net.minestom.server.timer.TaskSchedule;

/**
 * Block light that shines from an entity's eyes, with no block. It follows the entity through all instances of {@link
 * WickChunk}s, until it is closed or the entity is removed.
 */
public final class CarriedLight implements AutoCloseable {
    /** Where a light is in one tick, and its level. */
    record Source(int x, int y, int z, int level) {}

    private final Entity entity;
    private final IntSupplier level;
    private final Task task;
    private volatile boolean isClosed;

    private CarriedLight(Entity entity, IntSupplier level) {
        this.entity = entity;
        this.level = level;
        join();
        task = entity.scheduler()
                .scheduleTask(this::join, TaskSchedule.immediate(), TaskSchedule.nextTick(), ExecutionType.TICK_END);
    }

    /** As bright as the brighter of the two held items would be as a block. A spectator's gives no light. */
    public static CarriedLight inHands(LivingEntity holder) {
        return of(
                holder,
                () -> holder instanceof Player player && player.getGameMode() == GameMode.SPECTATOR
                        ? 0
                        : Math.max(emission(holder.getItemInMainHand()), emission(holder.getItemInOffHand())));
    }

    /** As bright as {@code level} says, from 0 to 15. It is asked once in each tick of the instance. */
    public static CarriedLight of(Entity entity, IntSupplier level) {
        return new CarriedLight(entity, level);
    }

    /** The light goes out with the instance's next tick. */
    @Override
    public void close() {
        isClosed = true;
        task.cancel();
    }

    private static int emission(ItemStack item) {
        Block block = item.material() == Material.LAVA_BUCKET
                ? Block.LAVA
                : item.material().block();
        return block == null ? 0 : block.lightEmission();
    }

    private void join() {
        LiveWorld world = world();
        if (world != null) {
            world.carry(this);
        }
    }

    private LiveWorld world() {
        Instance instance = entity.getInstance();
        return isClosed || instance == null || entity.isRemoved() ? null : LiveWorlds.find(instance);
    }

    /** Null if it has left that world. */
    Source sourceIn(LiveWorld world) {
        if (world() != world) {
            return null;
        }
        Pos eyes = entity.getPosition().add(0, entity.getEyeHeight(), 0);
        try {
            return new Source(eyes.blockX(), eyes.blockY(), eyes.blockZ(), Math.clamp(level.getAsInt(), 0, 15));
        } catch (RuntimeException e) { // it must not hold up the instance's light
            MinecraftServer.getExceptionManager().handleException(e);
            return null;
        }
    }
}
