package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_EVENT_LIGHT;
import static dev.wick.raw.Abi.WICK_LIGHT_BYTES;
import static dev.wick.raw.Abi.WICK_WORLD_NO_SKY;

import dev.wick.BlockChanges;
import dev.wick.ChunkSupplier;
import dev.wick.Event;
import dev.wick.LightKind;
import dev.wick.World;
import dev.wick.WorldOptions;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.function.Consumer;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.world.DimensionType;

/** A world in the engine, with the chunks that are loaded in it. It gives them their light. One thread at a time. */
final class EngineWorld implements AutoCloseable {
    final World world;
    final Loans loans;

    private final DimensionType dimension;
    private final DepartedChunks departed;
    private final BlockChanges changes = new BlockChanges();
    private final Consumer<LiveChunk> outdated;
    private final Consumer<Event> otherEvents;
    private final Consumer<Event> apply = this::apply;
    private final Cleaner.Cleanable cleanup;

    /** @param outdated takes a chunk whose viewers need new light, any number of times */
    EngineWorld(DimensionType dimension, Consumer<LiveChunk> outdated, Consumer<Event> otherEvents) {
        this.dimension = dimension;
        this.outdated = outdated;
        this.otherEvents = otherEvents;
        loans = new Loans(dimension.minY(), dimension.height());
        departed = new DepartedChunks(loans);
        WorldOptions options = new WorldOptions(dimension.minY(), dimension.height())
                .flags(dimension.hasSkylight() ? 0 : WICK_WORLD_NO_SKY)
                .writable()
                .lendsLight()
                .layout(
                        Palette.BLOCK_PALETTE_MIN_BITS,
                        Palette.BLOCK_PALETTE_MAX_BITS,
                        Palette.BLOCK_PALETTE_DIRECT_BITS);
        world = ServerEngine.get().createWorld(options, weakly(loans));
        cleanup = Cleanup.register(this, world::close);
    }

    // The engine must not keep an instance alive that the server has dropped without unregistering it.
    private static ChunkSupplier weakly(Loans loans) {
        WeakReference<Loans> reference = new WeakReference<>(loans);
        return (chunkX, chunkZ, write) -> {
            Loans alive = reference.get();
            return alive == null ? null : alive.acquire(chunkX, chunkZ, write);
        };
    }

    boolean has(LiveChunk chunk) {
        return loans.chunk(chunk.x, chunk.z) == chunk;
    }

    void load(LiveChunk chunk) {
        LiveChunk predecessor = loans.chunk(chunk.x, chunk.z);
        if (predecessor != null) {
            unload(predecessor); // Minestom frees the place before it tells the chunk
        }
        if (departed.arrivesChanged(chunk)) {
            world.chunkChanged(chunk.x, chunk.z);
        }
        world.loadChunk(chunk.x, chunk.z);
        loans.add(chunk);
    }

    void unload(LiveChunk chunk) {
        world.unloadChunk(chunk.x, chunk.z);
        loans.remove(chunk);
        departed.leave(chunk);
        // The digest is of the blocks as they are now, which the neighbours may not have been lit by.
        if (!chunk.untrack() || chunk.hasStaged()) {
            world.chunkChanged(chunk.x, chunk.z);
        }
    }

    void tell(LiveChunk chunk, Notices notices) {
        changes.clear();
        notices.tell(world, changes, chunk.x, chunk.minSection, chunk.z);
        if (changes.size() > 0) {
            world.blocksChanged(changes);
        }
    }

    void settle() {
        try {
            world.settle();
        } finally {
            pollEvents();
        }
    }

    /** Lights all chunks one by one, which is slower, but leaves edits where they are. */
    void settleEachChunk() {
        loans.chunks().forEach(chunk -> world.waitForChunk(chunk.x, chunk.z));
    }

    /** A section's block light as it would be with no carried light, from a world that lasts for this call. */
    byte[] lightOfBlocks(LiveChunk chunk, int sectionY) {
        WorldOptions options = new WorldOptions(dimension.minY(), dimension.height()).flags(WICK_WORLD_NO_SKY);
        try (World plain = ServerEngine.get().createWorld(options, loans)) {
            for (int x = chunk.x - 1; x <= chunk.x + 1; x++) {
                for (int z = chunk.z - 1; z <= chunk.z + 1; z++) {
                    if (loans.chunk(x, z) != null) {
                        plain.loadChunk(x, z);
                    }
                }
            }
            plain.settle();
            byte[] array = new byte[WICK_LIGHT_BYTES];
            int level = plain.light(LightKind.BLOCK, chunk.x, sectionY, chunk.z, array);
            return level == World.MIXED ? array : ChunkLight.uniform(level);
        }
    }

    void pollEvents() {
        world.pollEvents(apply);
    }

    private void apply(Event event) {
        if (event.kind() != WICK_EVENT_LIGHT) {
            otherEvents.accept(event);
            return;
        }
        LiveChunk chunk = loans.chunk(event.x(), event.z());
        byte[] array = event.value() == World.MIXED ? event.data() : ChunkLight.uniform((int) event.value());
        if (chunk.light.set(LightKind.of(event.detail()), event.y() - chunk.minSection + 1, array)) {
            chunk.owner.dropPacket();
            outdated.accept(chunk);
        }
    }

    @Override
    public void close() {
        cleanup.clean();
    }
}
