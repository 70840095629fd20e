package dev.wick.minestom.support;

import dev.wick.LightKind;
import it.unimi.dsi.fastutil.ints.IntArrayFIFOQueue;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.regex.Pattern;
import net.minestom.server.collision.BoundingBox;
import net.minestom.server.collision.ShapeImpl;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.palette.Palette;
import net.minestom.server.world.DimensionType;

/**
 * The game's rule for light, as a plain flood fill. It shares nothing with Wick: the blocks' facts come from Minestom's
 * registry.
 */
public final class ReferenceLight {
    /** Light to compare. Sections are numbered from the one below the world, and cells by y, then z, then x. */
    @FunctionalInterface
    public interface Levels {
        /** Null for a section that it does not tell. */
        byte[] array(LightKind kind, int section);
    }

    private static final int MISSING = -1;
    // Down, up, north, south, west, east: a face's opposite is its number ^ 1.
    private static final int[][] STEPS = {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}};
    // The registry does not say which blocks' shapes count for light.
    private static final Pattern SHAPED = Pattern.compile(".*_(slab|stairs|shelf)|.*piston.*|.*sculk_(sensor|shrieker)"
            + "|daylight_detector|dirt_path|enchanting_table|end_portal_frame|farmland|lectern|snow|stonecutter");
    private static final byte[] EMISSION = new byte[Block.statesCount()];
    private static final byte[] OPACITY = new byte[Block.statesCount()];
    private static final BitSet[][] FACES = new BitSet[Block.statesCount()][];

    static {
        for (Block kind : Block.values()) {
            boolean isShaped = SHAPED.matcher(kind.key().value()).matches();
            for (Block block : kind.possibleStates()) {
                EMISSION[block.stateId()] = (byte) emission(block);
                OPACITY[block.stateId()] = (byte) block.lightBlocked();
                FACES[block.stateId()] = isShaped && block.lightBlocked() < 15 ? faces(block) : null;
            }
        }
    }

    private final int minX;
    private final int minY;
    private final int minZ;
    private final int sizeX;
    private final int sizeY;
    private final int sizeZ;
    private final int[] states;
    private final byte[] blockLight;
    private final byte[] skyLight;
    private final IntArrayFIFOQueue queue = new IntArrayFIFOQueue();

    /** The light of these chunks, with nothing around them. */
    public ReferenceLight(Collection<? extends Chunk> chunks) {
        DimensionType dimension = chunks.iterator().next().getInstance().getCachedDimensionType();
        IntSummaryStatistics xs = chunks.stream().mapToInt(Chunk::getChunkX).summaryStatistics();
        IntSummaryStatistics zs = chunks.stream().mapToInt(Chunk::getChunkZ).summaryStatistics();
        minX = xs.getMin() * 16;
        minY = dimension.minY() - 16;
        minZ = zs.getMin() * 16;
        sizeX = xs.getMax() * 16 + 16 - minX;
        sizeY = dimension.height() + 32;
        sizeZ = zs.getMax() * 16 + 16 - minZ;
        states = new int[sizeX * sizeY * sizeZ];
        blockLight = new byte[states.length];
        skyLight = new byte[states.length];
        Arrays.fill(states, MISSING);
        chunks.forEach(this::read);
        for (int at = 0; at < states.length; at++) {
            if (states[at] != MISSING) {
                raise(blockLight, at, EMISSION[states[at]]);
            }
        }
        spread(blockLight);
        if (dimension.hasSkylight()) {
            dropSky();
            spread(skyLight);
        }
    }

    /** Adds a light that has no block. */
    public ReferenceLight withLight(Point at, int level) {
        raise(blockLight, index(at.blockX(), at.blockY(), at.blockZ()), level);
        spread(blockLight);
        return this;
    }

    public int level(LightKind kind, int x, int y, int z) {
        return (kind == LightKind.SKY ? skyLight : blockLight)[index(x, y, z)];
    }

    /** Counts the cells that differ, and describes the first. */
    public long countWrong(int chunkX, int chunkZ, Levels levels, StringBuilder first) {
        long wrong = 0;
        for (LightKind kind : LightKind.values()) {
            for (int section = 0; section < sizeY / 16; section++) {
                byte[] array = levels.array(kind, section);
                for (int cell = 0; array != null && cell < 4096; cell++) {
                    int x = chunkX * 16 + cell % 16;
                    int y = minY + section * 16 + cell / 256;
                    int z = chunkZ * 16 + cell / 16 % 16;
                    int actual = array[cell / 2] >> cell % 2 * 4 & 15;
                    if (actual != level(kind, x, y, z) && wrong++ == 0 && first.isEmpty()) {
                        first.append("%s light at %d %d %d is %d, not %d"
                                .formatted(kind, x, y, z, actual, level(kind, x, y, z)));
                    }
                }
            }
        }
        return wrong;
    }

    private void read(Chunk chunk) {
        for (int section = chunk.getMinSection() - 1; section <= chunk.getMaxSection(); section++) {
            int corner = index(chunk.getChunkX() * 16, section * 16, chunk.getChunkZ() * 16);
            boolean isInside = section >= chunk.getMinSection() && section < chunk.getMaxSection();
            (isInside ? chunk.getSection(section).blockPalette() : Palette.blocks())
                    .getAll((x, y, z, state) -> states[corner + (y * sizeZ + z) * sizeX + x] = state);
        }
    }

    private void dropSky() {
        int layer = sizeX * sizeZ;
        for (int top = states.length - layer; top < states.length; top++) {
            for (int at = top; at >= 0 && states[at] != MISSING; at -= layer) {
                if (at != top && (OPACITY[states[at]] > 0 || isSealed(states[at + layer], 0, states[at]))) {
                    break;
                }
                raise(skyLight, at, 15);
            }
        }
    }

    private void raise(byte[] light, int at, int level) {
        if (level > light[at]) {
            light[at] = (byte) level;
            queue.enqueue(at);
        }
    }

    private void spread(byte[] light) {
        while (!queue.isEmpty()) {
            int from = queue.dequeueInt();
            int fromX = from % sizeX;
            int fromY = from / sizeX / sizeZ;
            int fromZ = from / sizeX % sizeZ;
            for (int face = 0; face < STEPS.length; face++) {
                int x = fromX + STEPS[face][0];
                int y = fromY + STEPS[face][1];
                int z = fromZ + STEPS[face][2];
                if (x >= 0 && x < sizeX && y >= 0 && y < sizeY && z >= 0 && z < sizeZ) {
                    int to = (y * sizeZ + z) * sizeX + x;
                    if (states[to] != MISSING && !isSealed(states[from], face, states[to])) {
                        raise(light, to, light[from] - Math.max(1, OPACITY[states[to]]));
                    }
                }
            }
        }
    }

    private static boolean isSealed(int from, int face, int to) {
        if (FACES[from] == null && FACES[to] == null) {
            return false;
        }
        BitSet covered = new BitSet();
        if (FACES[from] != null) {
            covered.or(FACES[from][face]);
        }
        if (FACES[to] != null) {
            covered.or(FACES[to][face ^ 1]);
        }
        return covered.cardinality() == 256;
    }

    // Where a state gives no light but its block's default state does, the registry has the default's level.
    private static int emission(Block block) {
        boolean isDryPickle = block.compare(Block.SEA_PICKLE) && "false".equals(block.getProperty("waterlogged"));
        return isDryPickle || "false".equals(block.getProperty("lit")) ? 0 : block.lightEmission();
    }

    private static BitSet[] faces(Block block) {
        BitSet[] faces = new BitSet[STEPS.length];
        Arrays.setAll(faces, _ -> new BitSet());
        for (BoundingBox box : ((ShapeImpl) block.occlusionShape()).boundingBoxes()) {
            // By axis: y, z, x, as the faces are.
            double[] low = {box.minY(), box.minZ(), box.minX()};
            double[] high = {box.maxY(), box.maxZ(), box.maxX()};
            for (int face = 0; face < faces.length; face++) {
                int axis = face / 2;
                int u = (axis + 1) % 3;
                int v = (axis + 2) % 3;
                boolean touches = face % 2 == 0 ? low[axis] <= 0 : high[axis] >= 1;
                for (int row = sixteenths(low[v]); touches && row < sixteenths(high[v]); row++) {
                    faces[face].set(row * 16 + sixteenths(low[u]), row * 16 + sixteenths(high[u]));
                }
            }
        }
        return faces;
    }

    private static int sixteenths(double length) {
        return Math.clamp(Math.round(length * 16), 0, 16);
    }

    private int index(int x, int y, int z) {
        return ((y - minY) * sizeZ + z - minZ) * sizeX + x - minX;
    }
}
