package dev.wick.minestom;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockEntityType;
import net.minestom.server.instance.block.BlockHandler;

/**
 * A block's NBT and handler, and the bytes by which the engine moves them: a block entity's compound, as {@code
 * wick.minecraft/1} has it.
 *
 * <p>A handler is an object that bytes cannot carry, and it need not be registered. So bytes that were made from a
 * block also have a serial number, which leads back to this object for as long as someone holds it. Whoever gives such
 * bytes to the engine holds it until the engine has dropped them.
 */
final class Payload {
    private static final String SERIAL_TAG = "wick:serial";
    private static final Map<Long, WeakReference<Payload>> BY_SERIAL = new ConcurrentHashMap<>();
    // It starts at random, in case bytes from another process are loaded.
    private static final AtomicLong LAST_SERIAL =
            new AtomicLong(ThreadLocalRandom.current().nextLong());

    private final CompoundBinaryTag nbt;
    private final BlockHandler handler;
    private final String id;
    private byte[] bytes;

    private Payload(CompoundBinaryTag nbt, BlockHandler handler, String id, byte[] bytes) {
        this.nbt = nbt;
        this.handler = handler;
        this.id = id;
        this.bytes = bytes;
    }

    /** Null for a block that has neither NBT nor a handler. */
    static Payload of(Block block) {
        BlockHandler handler = block.handler();
        if (handler == null && !block.hasNbt()) {
            return null;
        }
        return new Payload(block.nbt(), handler, idOf(block), null);
    }

    private static String idOf(Block block) {
        if (block.handler() != null) {
            return block.handler().getKey().asString();
        }
        BlockEntityType type = block.blockEntityType();
        return type == null ? block.name() : type.name();
    }

    /** It may run the server's suppliers of handlers. */
    static Payload parse(byte[] bytes) {
        CompoundBinaryTag tag = read(bytes);
        WeakReference<Payload> reference = BY_SERIAL.get(tag.getLong(SERIAL_TAG));
        Payload original = reference == null ? null : reference.get();
        if (original != null) {
            return original;
        }
        String id = tag.getString("id");
        CompoundBinaryTag nbt = tag.remove("id").remove("keepPacked").remove(SERIAL_TAG);
        return new Payload(nbt.isEmpty() ? null : nbt, handlerOf(id), id, bytes);
    }

    /** The same bytes, fit for a file. */
    static byte[] withoutSerial(byte[] bytes) {
        return write(read(bytes).remove(SERIAL_TAG));
    }

    Block on(Block state) {
        return state.withNbt(nbt).withHandler(handler);
    }

    boolean isOf(Block block) {
        return handler == block.handler() && Objects.equals(nbt, block.nbt());
    }

    /** Always the same, as undo compares them to see whether a block has changed. */
    synchronized byte[] bytes() {
        if (bytes == null) {
            long serial = LAST_SERIAL.incrementAndGet();
            bytes = write(blockEntity().putLong(SERIAL_TAG, serial));
            BY_SERIAL.put(serial, new WeakReference<>(this));
            Cleanup.register(this, () -> BY_SERIAL.remove(serial));
        }
        return bytes;
    }

    synchronized boolean isKnownToEngine() {
        return bytes != null;
    }

    byte[] bytesForFile() {
        return write(blockEntity());
    }

    private CompoundBinaryTag blockEntity() {
        return (nbt == null ? CompoundBinaryTag.empty() : nbt).putString("id", id);
    }

    // A dummy keeps an unknown id for the next save. The game's own ids get none, as it would hide their NBT, such as a
    // sign's text, from clients.
    private static BlockHandler handlerOf(String id) {
        if (id.isEmpty() || !Key.parseable(id)) {
            return null;
        }
        Key key = Key.key(id);
        boolean vanilla = BlockEntityType.fromKey(key) != null || Block.fromKey(key) != null;
        return vanilla
                ? MinecraftServer.getBlockManager().getHandler(key.asString())
                : MinecraftServer.getBlockManager().getHandlerOrDummy(key.asString());
    }

    private static CompoundBinaryTag read(byte[] bytes) {
        try {
            return BinaryTagTypes.COMPOUND.read(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException("a block entity is not NBT", e);
        }
    }

    private static byte[] write(CompoundBinaryTag tag) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            BinaryTagTypes.COMPOUND.write(tag, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException("a block's NBT cannot be written", e);
        }
        return bytes.toByteArray();
    }
}
