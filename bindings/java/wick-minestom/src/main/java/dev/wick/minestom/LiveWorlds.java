package dev.wick.minestom;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import net.minestom.server.MinecraftServer;
import net.minestom.server.ServerProcess;
import net.minestom.server.event.instance.InstanceUnregisterEvent;
import net.minestom.server.event.player.PlayerChunkUnloadEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.SharedInstance;
import net.minestom.server.timer.ExecutionType;
import net.minestom.server.timer.TaskSchedule;

/** Finds the live world of an instance, which is that of its container if it is shared. */
final class LiveWorlds {
    // A live world refers to its instance. It is the instance's scheduler that keeps it alive.
    private static final Map<Instance, WeakReference<LiveWorld>> WORLDS = new WeakHashMap<>();
    private static WeakReference<ServerProcess> listeningTo = new WeakReference<>(null);

    private LiveWorlds() {}

    /** Null if the instance has had no {@link WickChunk} and no edit. */
    static synchronized LiveWorld find(Instance instance) {
        WeakReference<LiveWorld> known = WORLDS.get(container(instance));
        return known == null ? null : known.get();
    }

    static synchronized LiveWorld of(Instance instance) {
        LiveWorld world = find(instance);
        if (world == null) {
            ServerEngine.get(); // if the module cannot be loaded, the first chunk fails, and not every tick
            Instance container = container(instance);
            world = new LiveWorld(container);
            WORLDS.put(container, new WeakReference<>(world));
            container
                    .scheduler()
                    .scheduleTask(
                            world::tick, TaskSchedule.immediate(), TaskSchedule.nextTick(), ExecutionType.TICK_END);
            listenTo(MinecraftServer.process());
        }
        return world;
    }

    private static Instance container(Instance instance) {
        return instance instanceof SharedInstance shared ? shared.getInstanceContainer() : instance;
    }

    // These listeners serve all instances. Tests replace the process.
    private static void listenTo(ServerProcess process) {
        if (listeningTo.get() != process) {
            listeningTo = new WeakReference<>(process);
            process.eventHandler().addListener(PlayerSpawnEvent.class, event -> Viewers.viewMoved(event.getPlayer()));
            process.eventHandler()
                    .addListener(PlayerChunkUnloadEvent.class, event -> Viewers.viewMoved(event.getPlayer()));
            process.eventHandler().addListener(InstanceUnregisterEvent.class, event -> {
                LiveWorld world = find(event.getInstance());
                if (world != null && world.instance == event.getInstance()) {
                    world.unregistered();
                }
            });
        }
    }
}
