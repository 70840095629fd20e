package dev.wick.minestom;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.IntRBTreeSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.network.packet.server.play.BlockEntityDataPacket;
import net.minestom.server.network.packet.server.play.MultiBlockChangePacket;
import net.minestom.server.utils.block.BlockUtils;

/** Brings what edits have staged for one chunk into Minestom's chunk: palettes, heightmaps, NBT and handlers. */
final class ChunkCommit {
    static final BitSet BLOCK_ENTITY_STATES = new BitSet();

    static {
        for (Block block : Block.values()) {
            if (block.blockEntityType() != null) {
                block.possibleStates().forEach(state -> BLOCK_ENTITY_STATES.set(state.stateId()));
            }
        }
    }

    /** A cell whose entry in the chunk, with its NBT and handler, has to change. */
    private record Entry(int section, int cell, Block block, Payload payload) {}

    private final LiveChunk live;
    private final WickChunk chunk;
    private final PaletteReader reader;
    private final List<Entry> entries = new ArrayList<>();

    private ChunkCommit(LiveChunk live, PaletteReader reader) {
        this.live = live;
        this.chunk = live.owner;
        this.reader = reader;
    }

    /** Sends a few blocks to the viewers itself, and returns true if they need the whole chunk instead. */
    static boolean commit(LiveChunk live, PaletteReader reader, Viewers viewers) {
        WickChunk chunk = live.owner;
        // In setBlock's order, as handlers may set more blocks.
        synchronized (chunk.getInstance()) {
            chunk.lockWriteLock();
            try {
                return new ChunkCommit(live, reader).run(viewers);
            } finally {
                chunk.unlockWriteLock();
            }
        }
    }

    private boolean run(Viewers viewers) {
        StagedSection[] written = live.commit(reader);
        boolean changed = false;
        boolean sparse = true;
        for (int section = 0; section < written.length; section++) {
            if (written[section] != null && !written[section].isEmpty()) {
                changed = true;
                sparse &= written[section].isSparse();
                planEntries(section, written[section]);
            }
        }
        if (!changed) {
            return false;
        }
        chunk.blocksReplaced();
        if (chunk.getInstance() instanceof InstanceContainer container) {
            container.refreshLastBlockChangeTime();
        }
        // Before handlers run, so that what they send comes later.
        if (sparse && viewers.any(live)) {
            sendChanges(written, viewers);
        }
        entries.forEach(this::setEntry);
        return !sparse;
    }

    private void planEntries(int section, StagedSection staged) {
        IntSet cells = new IntRBTreeSet(staged.payloads().keySet());
        chunk.entries().keySet().forEach(index -> {
            if (CoordConversion.chunkBlockIndexGetY(index) >> 4 == live.minSection + section) {
                cells.add(WickChunk.cellOf(index));
            }
        });
        reader.read(palette(section)).findCells(BLOCK_ENTITY_STATES, cells::add);
        cells.forEach(cell -> planEntry(section, cell, staged.payloads().get(cell)));
    }

    private void planEntry(int section, int cell, byte[] written) {
        BlockVec at = position(section, cell);
        Block old = chunk.getBlock(at, Block.Getter.Condition.CACHED);
        Block state = chunk.getBlock(at, Block.Getter.Condition.TYPE);
        Payload payload = live.payload(section, cell);
        if (written != null) {
            payload = written.length == 0 ? null : parse(written);
        } else if (payload != null && old.stateId() != state.stateId() && !payload.isKnownToEngine()) {
            payload = null; // it was set while the edit was staged, and the edit has replaced its block
        }
        Block block = payload == null ? state : payload.on(state);
        if (block.equals(old)) {
            live.setPayload(section, cell, payload);
        } else {
            entries.add(new Entry(section, cell, block, payload));
        }
    }

    private static Payload parse(byte[] bytes) {
        try {
            return Payload.parse(bytes);
        } catch (RuntimeException e) {
            MinecraftServer.getExceptionManager().handleException(e);
            return null;
        }
    }

    private void setEntry(Entry entry) {
        BlockVec at = position(entry.section, entry.cell);
        if (chunk.getBlock(at, Block.Getter.Condition.TYPE).stateId() != entry.block.stateId()) {
            return; // an earlier entry's handler has set this block
        }
        live.setPayload(entry.section, entry.cell, entry.payload);
        try {
            chunk.setBlock(at, entry.block);
        } catch (RuntimeException fromHandler) {
            MinecraftServer.getExceptionManager().handleException(fromHandler);
        }
    }

    private void sendChanges(StagedSection[] written, Viewers viewers) {
        for (int section = 0; section < written.length; section++) {
            if (written[section] != null && !written[section].cells().isEmpty()) {
                long[] blocks = written[section].cells().int2IntEntrySet().stream()
                        .mapToLong(ChunkCommit::encode)
                        .toArray();
                viewers.send(live, new MultiBlockChangePacket(live.x, live.minSection + section, live.z, blocks));
            }
        }
        for (Entry entry : entries) {
            if (entry.block.blockEntityType() != null) {
                viewers.send(
                        live,
                        new BlockEntityDataPacket(
                                position(entry.section, entry.cell),
                                entry.block.blockEntityType(),
                                BlockUtils.extractClientNbt(entry.block)));
            }
        }
    }

    private static long encode(Int2IntMap.Entry change) {
        int cell = change.getIntKey();
        return CoordConversion.encodeSectionBlockChange(cell & 15, cell >> 8, cell >> 4 & 15, change.getIntValue());
    }

    private Palette palette(int section) {
        return live.sections.get(section).blockPalette();
    }

    private BlockVec position(int section, int cell) {
        return new BlockVec(
                live.x * 16 + (cell & 15),
                (live.minSection + section) * 16 + (cell >> 8),
                live.z * 16 + (cell >> 4 & 15));
    }
}
