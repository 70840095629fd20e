package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_MIRROR_NONE;
import static dev.wick.raw.Abi.WICK_MIRROR_X;
import static dev.wick.raw.Abi.WICK_MIRROR_Z;
import static dev.wick.raw.Abi.WICK_PASTE_AT_ORIGIN;
import static dev.wick.raw.Abi.WICK_SCHEMATIC_SPONGE_3;
import static dev.wick.raw.Abi.WICK_WITHOUT_AIR;

import dev.wick.Box;
import dev.wick.Buffer;
import dev.wick.WickException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/**
 * Blocks and biomes that are built apart from any instance, and then applied to one of {@link WickChunk}s: Wick's
 * counterpart of a batch, and its clipboard. A position that was never set is left as the instance has it.
 *
 * <p>One thread at a time may build it. Once it is built, any number may apply, paste or write it.
 */
public final class BlockBuffer implements Block.Setter, Biome.Setter, AutoCloseable {
    /** The sides that change places. */
    public enum Mirror {
        NONE,
        EAST_WEST,
        NORTH_SOUTH
    }

    private final Buffer buffer;
    private final PendingBlocks pending;
    private final Set<Payload> payloads = new HashSet<>(); // all whose bytes the buffer may hold
    private final Cleaner.Cleanable cleanup;
    private Block lastWithPayload;
    private Payload lastPayload;

    /** An empty buffer, whose origin is 0, 0, 0. */
    public BlockBuffer() {
        this(ServerEngine.get().createBuffer());
    }

    private BlockBuffer(Buffer buffer) {
        this.buffer = buffer;
        this.pending = new PendingBlocks(buffer);
        this.cleanup = Cleanup.register(this, buffer::close);
    }

    /**
     * Reads a Sponge schematic, a structure or a Litematica file, and translates its blocks to the server's version.
     *
     * @throws WickException if it is none of those, or has a block or biome that the server lacks, which is named
     */
    public static BlockBuffer readSchematic(byte[] file) {
        return new BlockBuffer(ServerEngine.get().minecraft().loadSchematic(file));
    }

    /** As {@link #readSchematic(byte[])}. */
    public static BlockBuffer readSchematic(Path file) throws IOException {
        try {
            return readSchematic(Files.readAllBytes(file));
        } catch (WickException e) {
            throw new WickException(e.status(), file + ": " + e.getMessage(), e);
        }
    }

    /**
     * Copies the box between two corners, with its NBT, handlers and biomes, during the instance's next ticks. The
     * buffer's origin is {@code from}.
     */
    public static CompletableFuture<BlockBuffer> copyOf(Instance instance, Point from, Point to) {
        BlockBuffer copy = new BlockBuffer();
        copy.setOrigin(from);
        try (BlockEdit reading = LiveWorlds.of(instance)
                .startEdit(
                        copy.payloads, true, (world, flags) -> copy.buffer.queueCopy(world, box(from, to), 0, flags))) {
            return reading.future().thenApply(_ -> copy);
        }
    }

    /** Sets a block, with its NBT and handler. */
    @Override
    public void setBlock(int x, int y, int z, Block block) {
        boolean isPlain = block.handler() == null && !block.hasNbt();
        pending.set(x, y, z, block.stateId(), isPlain ? null : payloadOf(block));
    }

    /** Sets the biome of the cube of 4x4x4 blocks that holds this one. */
    @Override
    public void setBiome(int x, int y, int z, RegistryKey<Biome> biome) {
        BlockVec at = new BlockVec(x, y, z);
        fillBiome(at, at, biome);
    }

    /** Sets the box between two corners, both included. */
    public void fill(Point from, Point to, Block block) {
        use(open -> {
            Box box = box(from, to);
            open.fill(box, block.stateId());
            if (block.handler() != null || block.hasNbt()) {
                byte[] payload = payloadOf(block);
                for (int y = box.minY(); y <= box.maxY(); y++) {
                    for (int z = box.minZ(); z <= box.maxZ(); z++) {
                        for (int x = box.minX(); x <= box.maxX(); x++) {
                            open.setPayload(x, y, z, payload);
                        }
                    }
                }
            }
        });
    }

    /** Sets the biome of every cube of 4x4x4 blocks that the box touches. */
    public void fillBiome(Point from, Point to, RegistryKey<Biome> biome) {
        int id = MinecraftServer.getBiomeRegistry().getId(biome);
        if (id == -1) {
            throw new IllegalArgumentException("the biome " + biome.key() + " is not registered");
        }
        use(open -> open.fillBiome(box(from, to), id));
    }

    /** Sets all that {@code source} sets, with its origin at a point. Without air, the blocks there are left alone. */
    public void paste(BlockBuffer source, Point at, boolean withAir) {
        int flags = WICK_PASTE_AT_ORIGIN | (withAir ? 0 : WICK_WITHOUT_AIR);
        buffer().paste(source.buffer(), at.blockX(), at.blockY(), at.blockZ(), flags);
        payloads.addAll(source.payloads);
    }

    /** Sets the block by which the buffer is pasted and about which it is turned. */
    public void setOrigin(Point origin) {
        use(open -> open.setOrigin(origin.blockX(), origin.blockY(), origin.blockZ()));
    }

    /** A new buffer, mirrored and then turned clockwise as seen from above. Stairs, doors and the like turn too. */
    public BlockBuffer turned(Mirror mirror, int quarterTurns) {
        int axis =
                switch (mirror) {
                    case NONE -> WICK_MIRROR_NONE;
                    case EAST_WEST -> WICK_MIRROR_X;
                    case NORTH_SOUTH -> WICK_MIRROR_Z;
                };
        try {
            BlockBuffer turned = new BlockBuffer(
                    ServerEngine.get().minecraft().turn(buffer(), axis, Math.floorMod(quarterTurns, 4)));
            turned.payloads.addAll(payloads);
            return turned;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** The buffer as a Sponge schematic of version 3. A handler is saved as its key. */
    public byte[] toSchematic() {
        try (BlockBuffer copy = turned(Mirror.NONE, 0)) {
            for (int[] at : copy.buffer.payloadCells()) {
                byte[] payload = copy.buffer.payload(at[0], at[1], at[2]);
                copy.buffer.setPayload(at[0], at[1], at[2], Payload.withoutSerial(payload));
            }
            return ServerEngine.get().minecraft().saveSchematic(copy.buffer, WICK_SCHEMATIC_SPONGE_3);
        }
    }

    /**
     * Queues what the buffer holds now, at the positions that it was given. The buffer may be changed or closed at
     * once. Chunks are loaded as needed, unless the instance's automatic loading is off.
     *
     * @throws WickException if a block is above or below the instance
     */
    public BlockEdit apply(Instance instance) {
        Buffer flushed = buffer();
        try {
            return LiveWorlds.of(instance)
                    .startEdit(new HashSet<>(payloads), false, (world, flags) -> world.flush(flushed, flags));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** As {@link #apply}, but moved so that the buffer's origin is at a point. */
    public BlockEdit pasteAt(Instance instance, Point at) {
        try (BlockBuffer moved = new BlockBuffer()) {
            moved.paste(this, at, true);
            return moved.apply(instance);
        }
    }

    /**
     * The engine's buffer, for what this class does not offer, such as its extent and a schematic's entities. States
     * are Minestom's. Ask for it again after {@link #setBlock}, and keep this object while you use it.
     */
    public synchronized Buffer buffer() {
        pending.flush();
        return buffer;
    }

    /** Frees it now, as the garbage collector otherwise will. Edits that were made from it go on. */
    @Override
    public void close() {
        cleanup.clean();
    }

    /** The garbage collector must not close the buffer meanwhile. */
    private void use(Consumer<Buffer> action) {
        try {
            action.accept(buffer());
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private byte[] payloadOf(Block block) {
        if (!block.equals(lastWithPayload)) {
            lastWithPayload = block;
            lastPayload = Payload.of(block);
            payloads.add(lastPayload);
        }
        return lastPayload.bytes();
    }

    private static Box box(Point from, Point to) {
        return new Box(
                Math.min(from.blockX(), to.blockX()),
                Math.min(from.blockY(), to.blockY()),
                Math.min(from.blockZ(), to.blockZ()),
                Math.max(from.blockX(), to.blockX()),
                Math.max(from.blockY(), to.blockY()),
                Math.max(from.blockZ(), to.blockZ()));
    }
}
