package dev.wick.minestom.support;

import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.instance.generator.Generator;

/** Generated worlds, which repeat every {@link #PERIOD_CHUNKS} chunks. */
public enum Scenery implements Generator {
    /** Hills, lakes and trees, over caves with ores, lava and lichen. */
    TERRAIN {
        @Override
        public Block block(int x, int y, int z) {
            int ground = hill(x, z);
            if (y <= ground) {
                return underground(x, y, z, ground);
            }
            if (y <= SEA) {
                return y == ground + 1 && hash(x, 0, z) % 6 == 0 ? Block.SEAGRASS : Block.WATER;
            }
            Block tree = tree(x, y, z);
            return tree == Block.AIR && y == ground + 1 && hash(x, 0, z) % 7 == 0 ? Block.SHORT_GRASS : tree;
        }
    },

    /** Streets of houses with several floors, roofs of stairs, slabs and lamps, over the same caves. */
    TOWN {
        @Override
        public Block block(int x, int y, int z) {
            return y <= STREET ? underground(x, y, z, STREET) : house(x, y - STREET - 1, z);
        }
    };

    public static final int PERIOD_CHUNKS = 8;
    /** There is only air above. */
    public static final int TOP = 111;

    public static final int STREET = 63;
    private static final int SEA = 62;
    private static final int PERIOD = PERIOD_CHUNKS * 16;
    private static final double[] SINES = new double[PERIOD];
    private static final Block ROOF_EAST = Block.OAK_STAIRS.withProperty("facing", "east");
    private static final Block ROOF_WEST = Block.OAK_STAIRS.withProperty("facing", "west");
    private static final Block CEILING = Block.SPRUCE_SLAB.withProperty("type", "top");
    private static final Block[] WALLS = {Block.BRICKS, Block.STONE_BRICKS, Block.OAK_PLANKS, Block.SANDSTONE};

    static {
        for (int i = 0; i < PERIOD; i++) {
            SINES[i] = StrictMath.sin(2 * Math.PI * i / PERIOD);
        }
    }

    public abstract Block block(int x, int y, int z);

    @Override
    public void generate(GenerationUnit unit) {
        int firstX = unit.absoluteStart().blockX();
        int firstZ = unit.absoluteStart().blockZ();
        int top = Math.min(TOP, unit.absoluteEnd().blockY() - 1);
        for (int y = unit.absoluteStart().blockY(); y <= top; y++) {
            for (int z = firstZ; z < firstZ + 16; z++) {
                for (int x = firstX; x < firstX + 16; x++) {
                    Block block = block(x, y, z);
                    if (block != Block.AIR) {
                        unit.modifier().setBlock(x, y, z, block);
                    }
                }
            }
        }
    }

    /** The lowest y above all blocks of a column. */
    public int surface(int x, int z) {
        int y = TOP;
        while (block(x, y, z) == Block.AIR) {
            y--;
        }
        return y + 1;
    }

    /** A town without its ground, which is at {@code height} -1. Its plots are off the grid of chunks. */
    public static Block house(int x, int height, int z) {
        int u = x + 5 & 15;
        int v = z + 11 & 15;
        int plot = hash(x + 5 & ~15, 1, z + 11 & ~15);
        int eaves = 5 * (1 + plot % 5);
        if (u > 12 || v > 12) {
            return u != 14 || v != 14 || height > 3 ? Block.AIR : height == 3 ? Block.LANTERN : Block.OAK_FENCE;
        }
        int roof = eaves + Math.min(u, 12 - u);
        if (height >= roof) {
            return height > roof ? Block.AIR : u == 6 ? Block.OAK_SLAB : u < 6 ? ROOF_EAST : ROOF_WEST;
        }
        if (u == 0 || u == 12 || v == 0 || v == 12) {
            return Block.AIR;
        }
        if (u == 1 || u == 11 || v == 1 || v == 11) {
            boolean isWindow = height % 5 == 2 && (u + v) % 4 == 1;
            return u == 6 && v == 1 && height < 2 ? Block.AIR : isWindow ? Block.GLASS_PANE : WALLS[plot / 5 % 4];
        }
        if (v == 10 && u == 2 + height % 5) {
            return ROOF_EAST;
        }
        if (height % 5 == 4 && height < eaves) {
            return v == 10 && u < 7 ? Block.AIR : u == 6 && v == 6 ? Block.GLOWSTONE : CEILING;
        }
        int furniture = height % 5 == 0 && height <= eaves ? hash(x, height, z) % 60 : -1;
        return switch (furniture) {
            case 0 -> Block.TORCH;
            case 1, 2 -> Block.BOOKSHELF;
            case 3, 4 -> Block.RED_CARPET;
            case 5 -> Block.STONECUTTER;
            default -> Block.AIR;
        };
    }

    private static int hill(int x, int z) {
        return (int) (67 + 7 * sin(x) * sin(z + 20) + 4 * sin(3 * x + z) + 2 * sin(5 * z - 2 * x));
    }

    private static Block underground(int x, int y, int z, int ground) {
        int hash = hash(x, y, z);
        double cave = sin(3 * x + 2 * y) * sin(4 * z - 3 * y + 9) + 0.5 * sin(7 * y + 2 * x + 5 * z);
        if (y > -60 && cave > (y > 50 ? 1.35 : 1.0)) {
            return y < -54 ? Block.LAVA : cave < 1.02 && hash % 40 == 0 ? Block.GLOW_LICHEN : Block.CAVE_AIR;
        }
        if (y > ground - 4) {
            return ground <= SEA ? Block.SAND : y == ground ? Block.GRASS_BLOCK : Block.DIRT;
        }
        return switch (hash(x >> 1 << 1, y >> 1, z >> 1 << 1) % 60) {
            case 0 -> Block.COAL_ORE;
            case 1 -> Block.IRON_ORE;
            case 2, 3 -> Block.GRANITE;
            case 4, 5 -> Block.ANDESITE;
            case 6 -> Block.GRAVEL;
            default -> y < 0 ? Block.DEEPSLATE : Block.STONE;
        };
    }

    private static Block tree(int x, int y, int z) {
        int trunkX = (x + 2 & ~7) + 1;
        int trunkZ = (z + 2 & ~7) + 1;
        int root = hill(trunkX, trunkZ);
        if (root <= SEA || hash(trunkX, 2, trunkZ) % 3 != 0) {
            return Block.AIR;
        }
        int distance = Math.max(Math.abs(x - trunkX), Math.abs(z - trunkZ));
        if (distance == 0 && y <= root + 5) {
            return Block.OAK_LOG;
        }
        return y > root + 3 && y <= root + 7 && distance <= (y > root + 5 ? 1 : 2) ? Block.OAK_LEAVES : Block.AIR;
    }

    private static double sin(int step) {
        return SINES[step & PERIOD - 1];
    }

    private static int hash(int x, int y, int z) {
        long mixed = ((x & PERIOD - 1) * 73_856_093L ^ y * 19_349_663L ^ (z & PERIOD - 1) * 83_492_791L)
                * 0x9E3779B97F4A7C15L;
        return (int) ((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L >>> 33);
    }
}
