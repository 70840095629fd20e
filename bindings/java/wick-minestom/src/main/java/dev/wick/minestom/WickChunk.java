package dev.wick.minestom;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.Map;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.instance.heightmap.Heightmap;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.network.NetworkBuffer;
import net.minestom.server.network.packet.server.CachedPacket;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.packet.server.play.ChunkDataPacket;
import net.minestom.server.network.packet.server.play.data.ChunkData;
import net.minestom.server.network.packet.server.play.data.LightData;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/**
 * A chunk whose light Wick keeps. This is the whole set-up:
 *
 * {@snippet :
 * instance.setChunkSupplier(WickChunk::new);
 * }
 *
 * <p>Light is right whenever it is read or sent, and viewers get each change by the end of the instance's next tick.
 * After writing a loaded chunk's palettes directly, call {@link #invalidate}, as Minestom's generators do.
 */
public class WickChunk extends DynamicChunk {
    private final LiveChunk live;

    // DynamicChunk's cache keeps a packet that was being built when it was invalidated. Light changes from other
    // threads all the time, so this one is replaced instead.
    private volatile CachedPacket packet;

    /** An empty chunk, for {@link Instance#setChunkSupplier}. */
    public WickChunk(Instance instance, int chunkX, int chunkZ) {
        this(instance, new LiveChunk(instance, chunkX, chunkZ, null));
    }

    @SuppressWarnings("this-escape") // nothing uses the owner until the chunk has been returned
    private WickChunk(Instance instance, LiveChunk live) {
        this.live = live;
        super(instance, live.x, live.z, live.sections);
        live.owner = this;
        motionBlocking = new ChunkHeightmap(this, Heightmap.Type.MOTION_BLOCKING);
        worldSurface = new ChunkHeightmap(this, Heightmap.Type.WORLD_SURFACE);
    }

    @Override
    public void setBlock(
            int x, int y, int z, Block block, BlockHandler.Placement placement, BlockHandler.Destroy destroy) {
        int section = (y >> 4) - minSection;
        if (section >= 0 && section < sections.size()) {
            int cell = (y & 15) << 8 | (z & 15) << 4 | x & 15;
            Payload payload = null;
            if (block.hasNbt() || block.handler() != null) {
                Payload old = live.payload(section, cell);
                payload = old != null && old.isOf(block) ? old : Payload.of(block);
            }
            // The palette then has the state already, so DynamicChunk does not change what the engine may be reading.
            live.setBlock(section, cell, block.stateId(), payload);
            dropPacket();
        }
        super.setBlock(x, y, z, block, placement, destroy);
    }

    @Override
    public void setBiome(int x, int y, int z, RegistryKey<Biome> biome) {
        synchronized (live) {
            super.setBiome(x, y, z, biome);
        }
        dropPacket();
    }

    /** Says that any block may have changed. Light, heightmaps and the chunk's packet are renewed. */
    @Override
    public void invalidate() {
        live.sectionsChanged(0, sections.size());
        blocksReplaced();
    }

    @Override
    public void reset() {
        lockWriteLock(); // a batch for a whole chunk calls this without it
        try {
            live.clear();
            entries.clear();
            tickableMap.clear();
            invalidate();
        } finally {
            unlockWriteLock();
        }
    }

    /** A copy of a whole instance also takes its chunk supplier, so that the chunks which it loads later are lit. */
    @Override
    public Chunk copy(Instance target, int chunkX, int chunkZ) {
        lockReadLock(); // InstanceContainer.copy calls this without it
        try {
            WickChunk copy = new WickChunk(target, new LiveChunk(target, chunkX, chunkZ, live));
            copy.copyEntries(this);
            if (target instanceof InstanceContainer container
                    && container.getSrcInstance() == instance
                    && !target.isRegistered()
                    && target.getChunk(chunkX, chunkZ) == null) {
                // That is InstanceContainer.copy, which never calls onLoad.
                if (!copy.live.world.hasHadChunks()) {
                    target.setChunkSupplier(instance.getChunkSupplier());
                }
                copy.live.track();
            } else if (target.getDimensionType().equals(instance.getDimensionType())) {
                copy.live.inheritLight(live.settledLight());
                live.world.leaveOutCarriedLights(live, copy.live.light);
            }
            return copy;
        } finally {
            unlockReadLock();
        }
    }

    private void copyEntries(WickChunk source) {
        for (Int2ObjectMap.Entry<Block> entry : source.entries.int2ObjectEntrySet()) {
            int index = entry.getIntKey();
            int y = CoordConversion.chunkBlockIndexGetY(index);
            if (y >> 4 >= minSection && y >> 4 < maxSection) {
                Block block = entry.getValue();
                entries.put(index, block);
                if (source.tickableMap.containsKey(index)) {
                    tickableMap.put(index, block);
                }
                live.setPayload((y >> 4) - minSection, cellOf(index), Payload.of(block));
            }
        }
    }

    @Override
    public void onGenerate() {
        super.onGenerate();
        invalidate(); // a generator may have read light or heights before it had written all
    }

    @Override
    protected void onLoad() {
        super.onLoad();
        live.track();
    }

    @Override
    protected void unload() {
        super.unload();
        live.world.unload(live);
    }

    @Override
    protected LightData createLightData(boolean requiredFullChunk) {
        return live.settledLight().whole();
    }

    @Override
    public SendablePacket getFullDataPacket() {
        CachedPacket cached = packet;
        if (cached == null) {
            cached = new CachedPacket(this::createPacket);
            packet = cached;
        }
        return cached;
    }

    private ChunkDataPacket createPacket() {
        LightData light = createLightData(true);
        NetworkBuffer.Type<ChunkData.Section> sectionType =
                ChunkData.Section.networkType(instance.registries().biome().size());
        lockReadLock();
        try {
            byte[] blocks = NetworkBuffer.makeArray(buffer -> {
                for (Section section : sections) {
                    Palette states = section.blockPalette();
                    buffer.write(
                            sectionType,
                            new ChunkData.Section(
                                    (short) states.count(), countFluids(states), states, section.biomePalette()));
                }
            });
            Map<Heightmap.Type, long[]> heightmaps =
                    Map.of(motionBlocking.type(), motionBlocking.getNBT(), worldSurface.type(), worldSurface.getNBT());
            return new ChunkDataPacket(chunkX, chunkZ, new ChunkData(heightmaps, blocks, entries), light);
        } finally {
            unlockReadLock();
        }
    }

    private static short countFluids(Palette states) {
        if (states.singleValue() != -1) {
            return isFluid(states.singleValue()) ? (short) states.count() : 0;
        }
        short[] count = {0};
        states.getAllPresent((_, _, _, state) -> {
            if (isFluid(state)) {
                count[0]++;
            }
        });
        return count[0];
    }

    private static boolean isFluid(int state) {
        Block block = Block.fromStateId(state);
        return block != null && block.fluid();
    }

    /** The cell, in its section, of a key of {@link #entries}. */
    static int cellOf(int entryIndex) {
        return (CoordConversion.chunkBlockIndexGetY(entryIndex) & 15) << 8
                | CoordConversion.chunkBlockIndexGetZ(entryIndex) << 4
                | CoordConversion.chunkBlockIndexGetX(entryIndex);
    }

    /** The blocks that have NBT, a handler or a block entity. It needs the chunk's lock. */
    final Int2ObjectMap<Block> entries() {
        return entries;
    }

    /** As {@link #invalidate}, for changes that the engine knows of. */
    final void blocksReplaced() {
        ((ChunkHeightmap) motionBlocking).invalidate();
        ((ChunkHeightmap) worldSurface).invalidate();
        super.invalidate();
        dropPacket();
    }

    /** Forgets what edits have written and the tick has yet to bring into the palettes. */
    final void dropStaged() {
        live.dropStaged();
    }

    /** Has the instance's next tick send it whole to its viewers. */
    final void resend() {
        live.world.resend(live);
    }

    final void dropPacket() {
        if (packet != null) {
            packet = null;
        }
    }
}
