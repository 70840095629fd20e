package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_SECTION_BIOMES;
import static dev.wick.raw.Abi.WICK_SECTION_CELLS;

import dev.wick.Section;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import net.kyori.adventure.key.Key;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.palette.Palette;

/** Reads and replaces all blocks, biomes and block entities of Minestom's chunks. One thread at a time. */
final class ChunkContents {
    private final PaletteReader reader = new PaletteReader();

    /**
     * Needs the chunk's read lock.
     *
     * @param loaded the sections that it was loaded from, or null. A block entity that has not changed keeps its bytes.
     */
    StoredSection[] read(Chunk chunk, StoredSection[] loaded) {
        StoredSection[] sections = new StoredSection[chunk.getSections().size()];
        Arrays.setAll(sections, i -> new StoredSection(blocksOf(chunk, i), biomesOf(chunk, i), new HashMap<>()));
        entriesOf(chunk).forEach((index, entry) -> {
            int section = (CoordConversion.chunkBlockIndexGetY(index) >> 4) - chunk.getMinSection();
            int cell = WickChunk.cellOf(index);
            // A generator writes palettes, and leaves the entries of the blocks that it replaces.
            if (Block.fromStateId(sections[section].blocks().get(cell)).id() == entry.id()) {
                byte[] payload = payloadOf(entry, loaded == null ? null : loaded[section], cell);
                if (payload != null) {
                    sections[section].payloads().put(cell, payload);
                }
            }
        });
        return sections;
    }

    private static byte[] payloadOf(Block entry, StoredSection loaded, int cell) {
        byte[] old = loaded == null ? null : loaded.payloads().get(cell);
        if (old != null && Block.fromStateId(loaded.blocks().get(cell)).id() == entry.id()) {
            if (haveSameData(Payloads.decode(entry, old), entry)) {
                return old;
            }
        }
        return Payloads.encode(entry);
    }

    /**
     * Needs the chunk's write lock. Every handler is destroyed and placed anew, as it may hold state of its own.
     *
     * @return whether a viewer would see a difference
     */
    boolean replace(Chunk chunk, StoredSection[] sections) {
        Int2ObjectMap<Block> wanted = entriesOf(sections, chunk.getMinSection());
        Int2ObjectMap<Block> found = entriesOf(chunk);
        boolean differs = found.size() != wanted.size();
        for (Int2ObjectMap.Entry<Block> entry : found.int2ObjectEntrySet()) {
            Block old = entry.getValue();
            Block next = wanted.get(entry.getIntKey());
            boolean keepsState = next != null && next.stateId() == old.stateId();
            differs |= !keepsState || !haveSameData(old, next);
            if (old.handler() == null && old.equals(next)) {
                wanted.remove(entry.getIntKey());
            } else {
                setEntry(chunk, entry.getIntKey(), keepsState ? Block.fromStateId(old.stateId()) : Block.AIR);
            }
        }
        // Handlers that were destroyed may have set blocks. Those that are placed must find all of theirs.
        boolean written = false;
        for (int i = 0; i < sections.length; i++) {
            written |= replaceSection(chunk, i, sections[i]);
        }
        if (written) {
            chunk.invalidate();
        }
        wanted.forEach((index, block) -> setEntry(chunk, index, block));
        return differs || written;
    }

    private boolean replaceSection(Chunk chunk, int index, StoredSection section) {
        boolean blocksDiffer = !StoredSection.areSame(blocksOf(chunk, index), section.blocks());
        if (blocksDiffer) {
            StagedSection.load(chunk.getSections().get(index).blockPalette(), section.blocks());
        }
        int[] biomes = section.biomes();
        boolean biomesDiffer = !Arrays.equals(biomesOf(chunk, index), biomes);
        Palette palette = chunk.getSections().get(index).biomePalette();
        if (biomesDiffer) {
            // setAll would drop the palette, and then a plain chunk has too few bits for the last biomes.
            palette.fill(biomes[0]);
            boolean isUniform = section.hasOnlyBiome(biomes[0]);
            for (int i = 1; i < biomes.length && !isUniform; i++) {
                palette.set(i & 3, i >> 4, i >> 2 & 3, biomes[i]);
            }
        }
        return blocksDiffer || biomesDiffer;
    }

    private Section blocksOf(Chunk chunk, int index) {
        return reader.read(chunk.getSections().get(index).blockPalette()).toSection();
    }

    private static int[] biomesOf(Chunk chunk, int index) {
        int[] biomes = new int[WICK_SECTION_BIOMES];
        chunk.getSections().get(index).biomePalette().getAll((x, y, z, biome) -> biomes[y << 4 | z << 2 | x] = biome);
        return biomes;
    }

    /** The blocks for which Minestom keeps an object: those with NBT, a handler or a block entity. */
    private static Int2ObjectMap<Block> entriesOf(StoredSection[] sections, int minSection) {
        Int2ObjectMap<Block> entries = new Int2ObjectOpenHashMap<>();
        for (int i = 0; i < sections.length; i++) {
            Section blocks = sections[i].blocks();
            if (blocks.palette() == null || Arrays.stream(blocks.palette()).anyMatch(ChunkContents::hasBlockEntity)) {
                for (int cell = 0; cell < WICK_SECTION_CELLS; cell++) {
                    if (hasBlockEntity(blocks.get(cell))) {
                        entries.put(entryIndex(minSection + i, cell), Block.fromStateId(blocks.get(cell)));
                    }
                }
            }
            for (Map.Entry<Integer, byte[]> payload : sections[i].payloads().entrySet()) {
                Block state = Block.fromStateId(blocks.get(payload.getKey()));
                entries.put(entryIndex(minSection + i, payload.getKey()), Payloads.decode(state, payload.getValue()));
            }
        }
        return entries;
    }

    /** A copy. Only a {@link WickChunk} lists them. */
    private static Int2ObjectMap<Block> entriesOf(Chunk chunk) {
        if (chunk instanceof WickChunk listing) {
            return new Int2ObjectOpenHashMap<>(listing.entries());
        }
        Int2ObjectMap<Block> entries = new Int2ObjectOpenHashMap<>();
        for (int y = chunk.getMinSection() * 16; y < chunk.getMaxSection() * 16; y++) {
            for (int column = 0; column < 256; column++) {
                if (chunk.getBlock(column & 15, y, column >> 4, Block.Getter.Condition.CACHED) instanceof Block entry) {
                    entries.put(CoordConversion.chunkBlockIndex(column & 15, y, column >> 4), entry);
                }
            }
        }
        return entries;
    }

    private static boolean hasBlockEntity(int state) {
        return ChunkCommit.BLOCK_ENTITY_STATES.get(state);
    }

    private static int entryIndex(int sectionY, int cell) {
        return CoordConversion.chunkBlockIndex(cell & 15, sectionY * 16 + (cell >> 8), cell >> 4 & 15);
    }

    private static void setEntry(Chunk chunk, int index, Block block) {
        try {
            chunk.setBlock(
                    CoordConversion.chunkBlockIndexGetGlobal(index, chunk.getChunkX(), chunk.getChunkZ()), block);
        } catch (RuntimeException fromHandler) { // the block is set by then, and the chunk must not be lost
            MinecraftServer.getExceptionManager().handleException(fromHandler);
        }
    }

    private static boolean haveSameData(Block one, Block other) {
        return one.nbtOrEmpty().equals(other.nbtOrEmpty()) && Objects.equals(handlerKey(one), handlerKey(other));
    }

    private static Key handlerKey(Block block) {
        return block.handler() == null ? null : block.handler().getKey();
    }
}
