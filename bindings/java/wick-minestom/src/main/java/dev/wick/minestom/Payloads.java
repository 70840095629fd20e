package dev.wick.minestom;

import net.minestom.server.instance.block.Block;

/** Converts between a block's NBT and handler and the payloads of stores, buffers and schematics. */
public final class Payloads {
    private Payloads() {}

    /** The block's NBT with its handler's key as the {@code id}, or null if it has neither. */
    public static byte[] encode(Block block) {
        Payload payload = Payload.of(block);
        return payload == null ? null : payload.bytesForFile();
    }

    /** The block with the payload's NBT, and with the handler that is registered for its {@code id}. */
    public static Block decode(Block state, byte[] payload) {
        return Payload.parse(payload).on(state);
    }
}
