package dev.wick.minestom;

import dev.wick.ChunkBlocks;
import dev.wick.ChunkSupplier;
import dev.wick.LightKind;
import dev.wick.Loan;
import dev.wick.PayloadVisitor;
import dev.wick.Section;
import dev.wick.WritableLoan;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.CoordConversion;

/** Lends one world's chunks to the engine, one at a time, and stages what it writes. It needs the world's lock. */
final class Loans implements ChunkSupplier, WritableLoan {
    private final Long2ObjectMap<LiveChunk> chunks = new Long2ObjectOpenHashMap<>();
    private final PaletteReader reader = new PaletteReader();
    private final ChunkBlocks blocks;
    private List<LiveChunk> written = new ArrayList<>();
    private List<Payload> listed = new ArrayList<>();
    private LiveChunk lent;
    private boolean writing;

    Loans(int minY, int height) {
        blocks = new ChunkBlocks(minY, height);
    }

    LiveChunk chunk(int chunkX, int chunkZ) {
        return chunks.get(CoordConversion.chunkIndex(chunkX, chunkZ));
    }

    Collection<LiveChunk> chunks() {
        return chunks.values();
    }

    void add(LiveChunk chunk) {
        chunks.put(chunk.index(), chunk);
        chunk.unread = true;
    }

    void remove(LiveChunk chunk) {
        chunks.remove(chunk.index());
    }

    boolean isEmpty() {
        return chunks.isEmpty();
    }

    long digest(LiveChunk chunk) {
        return chunk.digest(reader);
    }

    boolean hasWritten() {
        return !written.isEmpty();
    }

    /** The chunks that have been given something to commit since the last call. */
    List<LiveChunk> takeWritten() {
        List<LiveChunk> taken = written;
        written = new ArrayList<>();
        return taken;
    }

    /** The payloads whose bytes the engine has seen since the last call, and may keep for an undo or a copy. */
    List<Payload> takeListed() {
        List<Payload> taken = listed;
        listed = new ArrayList<>();
        return taken;
    }

    @Override
    public Loan acquire(int chunkX, int chunkZ, boolean write) {
        lent = chunk(chunkX, chunkZ);
        if (lent == null) {
            return null;
        }
        writing = write;
        blocks.invalidateAll();
        // A new chunk is read whole, so this saves a call from the engine for each section.
        if (lent.unread && !write) {
            lent.unread = false;
            lent.lend(0, lent.sections.size(), reader, blocks);
        }
        return this;
    }

    @Override
    public void release() {
        lent = null;
    }

    @Override
    public ChunkBlocks blocks() {
        return blocks;
    }

    @Override
    public void fill(int sectionY) {
        int section = sectionY - lent.minSection;
        if (writing) {
            staged(sectionY); // so that it starts from exactly the blocks which the edit sees
        }
        lent.lend(section, section + 1, reader, blocks);
    }

    @Override
    public int light(LightKind kind, int sectionY, byte[] array) {
        return lent.light.lend(kind, sectionY - lent.minSection + 1, array);
    }

    @Override
    public void writeSection(int sectionY, Section section) {
        staged(sectionY).writeSection(section);
    }

    @Override
    public void writeCells(int sectionY, short[] cells, int[] states, int count) {
        staged(sectionY).writeCells(cells, states, count);
    }

    @Override
    public void readBiomes(int sectionY, int[] biomes) {
        lent.readBiomes(sectionY - lent.minSection, biomes);
    }

    @Override
    public void writeBiomes(int sectionY, int[] biomes) {
        int[] before = new int[biomes.length];
        readBiomes(sectionY, before);
        staged(sectionY).writeBiomes(before, biomes);
    }

    @Override
    public void listPayloads(int sectionY, PayloadVisitor each) {
        Map<Integer, byte[]> staged = lent.stagedPayloads(sectionY - lent.minSection);
        lent.payloads(sectionY - lent.minSection).forEach((cell, payload) -> {
            if (!staged.containsKey(cell)) {
                listed.add(payload);
                each.accept(cell, payload.bytes());
            }
        });
        staged.forEach((cell, bytes) -> {
            if (bytes.length > 0) {
                each.accept(cell, bytes);
            }
        });
    }

    @Override
    public void writePayload(int sectionY, int cell, byte[] bytes) {
        staged(sectionY).payloads().put(cell, bytes);
    }

    private StagedSection staged(int sectionY) {
        if (!lent.hasStaged()) {
            written.add(lent);
        }
        return lent.stage(sectionY - lent.minSection, reader);
    }
}
