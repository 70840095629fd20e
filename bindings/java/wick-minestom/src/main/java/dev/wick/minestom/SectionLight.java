package dev.wick.minestom;

import dev.wick.LightKind;
import java.util.Set;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.light.Light;
import net.minestom.server.instance.light.LightCompute;
import net.minestom.server.instance.palette.Palette;

/** What {@code getBlockLight}, {@code getSkyLight}, chunk savers and snapshots read. Each read is up to date. */
final class SectionLight implements Light {
    private final LiveChunk chunk;
    private final LightKind kind;
    private final int section; // from the lowest in the world

    SectionLight(LiveChunk chunk, LightKind kind, int section) {
        this.chunk = chunk;
        this.kind = kind;
        this.section = section;
    }

    @Override
    public int getLevel(int x, int y, int z) {
        return chunk.settledLight().level(kind, section + 1, y << 8 | z << 4 | x);
    }

    /** Savers read this, so it has no carried light. */
    @Override
    public byte[] array() {
        ChunkLight light = chunk.settledLight();
        byte[] array = light.array(kind, section + 1);
        if (kind == LightKind.BLOCK
                && chunk.world.withoutCarriedLights(chunk, chunk.minSection + section) instanceof byte[] plain) {
            array = plain;
        }
        // In a saved chunk, absent block light means none, but absent sky light may mean open sky.
        boolean leftOut = array == ChunkLight.DARK && (kind == LightKind.BLOCK || !light.hasSky());
        return leftOut ? LightCompute.UNSET_CONTENT : array;
    }

    /** Does nothing: saved light is often wrong, and computing it is quicker than checking it. */
    @Override
    public void set(byte[] copyArray) {}

    @Override
    public void invalidate() {
        chunk.sectionChanged(section);
    }

    // The rest serves Minestom's own light engine, which has nothing to do here.

    @Override
    public boolean requiresUpdate() {
        return false;
    }

    @Override
    public boolean requiresSend() {
        return false;
    }

    @Override
    public void flip() {}

    @Override
    public Set<Point> calculateInternal(
            Palette blockPalette, int chunkX, int chunkY, int chunkZ, int[] heightmap, int maxY, LightLookup lights) {
        return Set.of();
    }

    @Override
    public Set<Point> calculateExternal(
            Palette blockPalette, Point[] neighbors, LightLookup lights, PaletteLookup palettes) {
        return Set.of();
    }
}
