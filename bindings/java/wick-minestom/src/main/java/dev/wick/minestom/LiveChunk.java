package dev.wick.minestom;

import dev.wick.ChunkBlocks;
import dev.wick.LightKind;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.world.DimensionType;

/**
 * The engine's side of a {@link WickChunk}. Its monitor stands in for the chunk's lock, which the engine must not wait
 * for: {@code setBlock} holds it only while it changes the palette, and not while handlers run.
 *
 * <p>Sections are numbered from the lowest in the world, and cells by y, then z, then x.
 */
final class LiveChunk {
    final int x;
    final int z;
    final int minSection;
    final List<Section> sections;
    final ChunkLight light;
    final LiveWorld world;
    WickChunk owner; // set as soon as it exists
    boolean unread; // the engine has yet to ask for its blocks; under the world's lock

    private volatile boolean tracked; // in its instance, and so lit with its neighbours
    private boolean lit; // while untracked: its light is that of its blocks
    private Notices notices; // not null while the chunk waits in its world's queue
    private Int2ObjectMap<Int2ObjectMap<Payload>> payloads; // by section and cell; null until there is one
    private StagedSection[] staged;

    /** @param source the chunk whose blocks to copy, or null */
    LiveChunk(Instance instance, int x, int z, LiveChunk source) {
        DimensionType dimension = instance.getCachedDimensionType();
        this.x = x;
        this.z = z;
        this.minSection = dimension.minY() / 16;
        this.world = LiveWorlds.of(instance);
        Section[] made = new Section[dimension.height() / 16];
        for (int i = 0; i < made.length; i++) {
            int theirs = source == null ? -1 : i + minSection - source.minSection;
            Section model = theirs >= 0 && theirs < source.sections.size() ? source.sections.get(theirs) : null;
            made[i] = new Section(
                    model == null ? Palette.blocks() : model.blockPalette().clone(),
                    model == null ? emptyBiomes() : model.biomePalette().clone(),
                    new SectionLight(this, LightKind.SKY, i),
                    new SectionLight(this, LightKind.BLOCK, i));
        }
        this.sections = List.of(made);
        this.light = new ChunkLight(made.length, dimension.hasSkylight());
    }

    /** Without a palette, Minestom's own has six bits for a biome, and the game has more than 64. Packets convert. */
    private static Palette emptyBiomes() {
        return Palette.empty(
                Palette.BIOME_DIMENSION, Palette.BIOME_PALETTE_MIN_BITS, Palette.BIOME_PALETTE_MAX_BITS, Short.SIZE);
    }

    long index() {
        return CoordConversion.chunkIndex(x, z);
    }

    /** The light of the blocks as they are now. */
    ChunkLight settledLight() {
        // Minestom shows a chunk before it calls onLoad.
        if (!tracked && owner.getInstance().getChunk(x, z) == owner) {
            track();
        }
        if (tracked) {
            world.settle(this);
        } else {
            world.lightAlone(this);
        }
        return light;
    }

    // Whether it is in an instance

    synchronized boolean isTracked() {
        return tracked;
    }

    synchronized void track() {
        if (!tracked && owner.isLoaded()) {
            pendingNotices();
            tracked = true;
        }
    }

    /** Its light is kept. Returns whether the engine has been told of every change. */
    synchronized boolean untrack() {
        lit = notices == null;
        notices = null;
        tracked = false;
        return lit;
    }

    /** For a copy that is in no instance: it keeps the light that its model has among its neighbours. */
    synchronized void inheritLight(ChunkLight model) {
        light.copyFrom(model);
        lit = true;
    }

    /** Returns whether an untracked chunk's light is outdated, and takes it to be renewed now. */
    synchronized boolean takeUnlit() {
        boolean unlit = !tracked && !lit;
        lit = true;
        return unlit;
    }

    // Changes that Minestom makes

    synchronized void setBlock(int section, int cell, int state, Payload payload) {
        Palette palette = sections.get(section).blockPalette();
        int old = palette.get(cell & 15, cell >> 8, cell >> 4 & 15);
        if (old != state) {
            palette.set(cell & 15, cell >> 8, cell >> 4 & 15, state);
            lit = false;
            if (tracked) {
                pendingNotices().addBlock(section, cell, old, state);
            }
        }
        setPayload(section, cell, payload);
    }

    synchronized void setPayload(int section, int cell, Payload payload) {
        if (payload != null) {
            payloads = payloads == null ? new Int2ObjectOpenHashMap<>() : payloads;
            payloads.computeIfAbsent(section, _ -> new Int2ObjectOpenHashMap<>())
                    .put(cell, payload);
        } else if (payloads != null && payloads.containsKey(section)) {
            payloads.get(section).remove(cell);
        }
    }

    synchronized Payload payload(int section, int cell) {
        return payloads == null || !payloads.containsKey(section)
                ? null
                : payloads.get(section).get(cell);
    }

    synchronized void clear() {
        sections.forEach(Section::clear);
        payloads = null;
    }

    void sectionChanged(int section) {
        sectionsChanged(section, section + 1);
    }

    synchronized void sectionsChanged(int from, int to) {
        lit = false;
        if (tracked) {
            pendingNotices().addSections(from, to);
        }
    }

    /** Null if it has left its instance since it was queued. */
    synchronized Notices takeNotices() {
        Notices taken = notices;
        notices = null;
        return taken;
    }

    private Notices pendingNotices() {
        if (notices == null) {
            notices = new Notices();
            world.enqueue(this);
        }
        return notices;
    }

    // What the engine reads, which includes what is staged

    synchronized void lend(int from, int to, PaletteReader reader, ChunkBlocks into) {
        for (int section = from; section < to; section++) {
            if (staged != null && staged[section] != null) {
                staged[section].lend(into, minSection + section);
            } else {
                reader.read(sections.get(section).blockPalette()).lend(into, minSection + section);
            }
        }
    }

    synchronized void readBiomes(int section, int[] biomes) {
        if (staged != null && staged[section] != null && staged[section].biomes() != null) {
            System.arraycopy(staged[section].biomes(), 0, biomes, 0, biomes.length);
        } else {
            sections.get(section).biomePalette().getAll((cubeX, y, cubeZ, biome) -> {
                biomes[y << 4 | cubeZ << 2 | cubeX] = biome;
            });
        }
    }

    /** The payloads that Minestom's chunk has, by cell. */
    synchronized Map<Integer, Payload> payloads(int section) {
        return payloads == null || !payloads.containsKey(section) ? Map.of() : Map.copyOf(payloads.get(section));
    }

    /** The payloads that edits have written over those. */
    synchronized Map<Integer, byte[]> stagedPayloads(int section) {
        return staged == null || staged[section] == null ? Map.of() : staged[section].payloads();
    }

    synchronized long digest(PaletteReader reader) {
        long hash = 0;
        for (Section section : sections) {
            hash = reader.read(section.blockPalette()).hash(hash);
        }
        return hash;
    }

    // What edits write. Only the thread that ticks the instance changes it.

    synchronized boolean hasStaged() {
        return staged != null;
    }

    synchronized StagedSection stage(int section, PaletteReader reader) {
        staged = staged == null ? new StagedSection[sections.size()] : staged;
        if (staged[section] == null) {
            staged[section] = new StagedSection(
                    reader.read(sections.get(section).blockPalette()).toSection());
        }
        return staged[section];
    }

    /** Any thread may call it. The commit that is on its way then finds nothing. */
    synchronized void dropStaged() {
        if (staged != null) {
            staged = new StagedSection[sections.size()];
            sectionsChanged(0, sections.size());
        }
    }

    /** Moves the staged blocks and biomes into the palettes, and returns them by section. Needs the write lock. */
    synchronized StagedSection[] commit(PaletteReader reader) {
        StagedSection[] written = staged;
        staged = null;
        for (int i = 0; i < written.length; i++) {
            Section section = sections.get(i);
            if (written[i] != null && written[i].commit(section.blockPalette(), section.biomePalette(), reader)) {
                sectionChanged(i);
            }
        }
        return written;
    }
}
