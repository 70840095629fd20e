package dev.wick;

import static dev.wick.raw.Abi.WICK_BLOCK_AIR;
import static dev.wick.raw.Abi.WICK_SECTION_CELLS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/// A host of 3x3 chunks with five blocks, and the plainest way to light them.
final class ToyWorld implements ChunkSupplier {
    static final int AIR = 0;
    static final int STONE = 1;
    static final int TORCH = 2;
    static final int WATER = 3;
    static final int GLASS = 4;
    static final int MIN_Y = -16;
    static final int HEIGHT = 48;
    static final int WIDTH = 48;
    static final Box ALL = new Box(0, MIN_Y, 0, WIDTH - 1, MIN_Y + HEIGHT - 1, WIDTH - 1);

    private static final List<String> NAMES = List.of("toy:air", "toy:stone", "toy:torch", "toy:water", "toy:glass");
    private static final int[] EMISSIONS = {0, 0, 14, 0, 0};
    private static final int[] OPACITIES = {0, 15, 0, 2, 0};
    /// Light has a section more below and above.
    private static final int LIT_CELLS = WIDTH * WIDTH * (HEIGHT + 32);

    static final Registry REGISTRY = new Registry() {
        @Override
        public BlockInfo describe(int state, BlockInfo known) {
            return new BlockInfo(EMISSIONS[state], OPACITIES[state], state == AIR ? WICK_BLOCK_AIR : 1);
        }

        @Override
        public String stateName(int state) {
            return NAMES.get(state);
        }

        @Override
        public int stateId(String name) {
            return NAMES.indexOf(name);
        }

        @Override
        public String biomeName(int biome) {
            return "toy:é" + biome;
        }

        @Override
        public int biomeId(String name) {
            return Integer.parseInt(name.substring(5));
        }
    };

    final AtomicInteger fills = new AtomicInteger();
    final AtomicInteger loansOut = new AtomicInteger();
    private final Chunk[] chunks = new Chunk[9];

    ToyWorld(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < chunks.length; i++) {
            chunks[i] = new Chunk();
            for (int[] section : chunks[i].states) {
                int percent = new int[] {0, 1, 20, 70}[random.nextInt(4)];
                Arrays.setAll(section, _ -> random.nextInt(100) < percent ? randomState(random) : AIR);
            }
        }
    }

    static int randomState(Random random) {
        return random.nextInt(60) == 0 ? TORCH : new int[] {STONE, STONE, WATER, GLASS}[random.nextInt(4)];
    }

    static Engine open(int workers) {
        return Engine.builder().registry(REGISTRY).workers(workers).open();
    }

    static WorldOptions options() {
        return new WorldOptions(MIN_Y, HEIGHT).bounds(0, 0, 2, 2).writable();
    }

    static World loaded(World world) {
        for (int i = 0; i < 9; i++) {
            world.loadChunk(i % 3, i / 3);
        }
        return world;
    }

    @Override
    public Chunk acquire(int chunkX, int chunkZ, boolean write) {
        loansOut.incrementAndGet();
        return chunk(chunkX, chunkZ);
    }

    Chunk chunk(int chunkX, int chunkZ) {
        return chunks[chunkZ * 3 + chunkX];
    }

    int get(int x, int y, int z) {
        return y < MIN_Y || y >= MIN_Y + HEIGHT
                ? AIR
                : chunk(x >> 4, z >> 4).states[(y - MIN_Y) >> 4][Section.cell(x, y, z)];
    }

    void set(int x, int y, int z, int state) {
        Chunk chunk = chunk(x >> 4, z >> 4);
        chunk.states[(y - MIN_Y) >> 4][Section.cell(x, y, z)] = state;
        chunk.blocks.setCell(y >> 4, Section.cell(x, y, z), state);
    }

    /// In the order of [Buffer#blocks] for [#ALL].
    int[] states() {
        int[] all = new int[WIDTH * WIDTH * HEIGHT];
        Arrays.setAll(all, i -> get(i % WIDTH, MIN_Y + i / WIDTH / WIDTH, i / WIDTH % WIDTH));
        return all;
    }

    /// Gives a section's light as [World#light] does.
    interface LightSource {
        int read(LightKind kind, int chunkX, int sectionY, int chunkZ, byte[] array);
    }

    void assertLight(LightSource source) {
        for (LightKind kind : LightKind.values()) {
            byte[] actual = new byte[LIT_CELLS];
            byte[] array = new byte[2048];
            for (int i = 0; i < 9 * (HEIGHT / 16 + 2); i++) {
                int level = source.read(kind, i % 3, MIN_Y / 16 - 1 + i / 9, i / 3 % 3, array);
                for (int cell = 0; cell < WICK_SECTION_CELLS; cell++) {
                    int at = index(
                            i % 3 * 16 + (cell & 15), i / 9 * 16 + (cell >> 8), i / 3 % 3 * 16 + (cell >> 4 & 15));
                    actual[at] = (byte) (level == World.MIXED ? array[cell / 2] >> cell % 2 * 4 & 15 : level);
                }
            }
            assertArrayEquals(reference(kind), actual, kind.name());
        }
    }

    private byte[] reference(LightKind kind) {
        byte[] levels = new byte[LIT_CELLS];
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        for (int column = 0; column < WIDTH * WIDTH; column++) {
            int x = column % WIDTH;
            int z = column / WIDTH;
            boolean isOpen = true;
            for (int y = HEIGHT + 31; y >= 0; y--) {
                int state = get(x, y + MIN_Y - 16, z);
                isOpen &= OPACITIES[state] == 0;
                levels[index(x, y, z)] = (byte) (kind == LightKind.BLOCK ? EMISSIONS[state] : isOpen ? 15 : 0);
                if (levels[index(x, y, z)] > 0) {
                    queue.add(new int[] {x, y, z});
                }
            }
        }
        for (int[] from = queue.poll(); from != null; from = queue.poll()) {
            for (int face = 0; face < 6; face++) {
                int[] to = from.clone();
                to[face / 2] += face % 2 * 2 - 1;
                if (to[face / 2] < 0 || to[face / 2] >= (face / 2 == 1 ? HEIGHT + 32 : WIDTH)) {
                    continue;
                }
                int cost = Math.max(1, OPACITIES[get(to[0], to[1] + MIN_Y - 16, to[2])]);
                int level = levels[index(from[0], from[1], from[2])] - cost;
                if (level > levels[index(to[0], to[1], to[2])]) {
                    levels[index(to[0], to[1], to[2])] = (byte) level;
                    queue.add(to);
                }
            }
        }
        return levels;
    }

    private static int index(int x, int y, int z) {
        return (y * WIDTH + z) * WIDTH + x;
    }

    final class Chunk implements WritableLoan {
        final int[][] states = new int[HEIGHT / 16][WICK_SECTION_CELLS];
        final int[][] biomes = new int[HEIGHT / 16][64];
        /// By 4,096 times the section's y, plus the cell.
        final Map<Integer, byte[]> payloads = new TreeMap<>();

        final ChunkBlocks blocks = new ChunkBlocks(MIN_Y, HEIGHT);

        @Override
        public ChunkBlocks blocks() {
            return blocks;
        }

        /// Uses each of the three layouts.
        @Override
        public void fill(int sectionY) {
            fills.incrementAndGet();
            int[] section = states[sectionY + 1];
            if (Arrays.stream(section).allMatch(state -> state == section[0])) {
                blocks.setUniform(sectionY, section[0]);
            } else if (sectionY == 0) {
                blocks.setStates(sectionY, section);
            } else {
                long[] words = new long[Section.wordCount(3)];
                for (int cell = 0; cell < section.length; cell++) {
                    words[cell / 21] |= (long) (GLASS - section[cell]) << cell % 21 * 3;
                }
                blocks.setPacked(sectionY, 3, words, new int[] {GLASS, WATER, TORCH, STONE, AIR, -1}, 5);
            }
        }

        @Override
        public void release() {
            loansOut.decrementAndGet();
        }

        @Override
        public void writeSection(int sectionY, Section section) {
            states[sectionY + 1] = section.states();
        }

        @Override
        public void writeCells(int sectionY, short[] cells, int[] values, int count) {
            for (int i = 0; i < count; i++) {
                states[sectionY + 1][cells[i]] = values[i];
            }
        }

        @Override
        public void readBiomes(int sectionY, int[] into) {
            System.arraycopy(biomes[sectionY + 1], 0, into, 0, 64);
        }

        @Override
        public void writeBiomes(int sectionY, int[] values) {
            biomes[sectionY + 1] = values.clone();
        }

        @Override
        public void listPayloads(int sectionY, PayloadVisitor each) {
            payloads.forEach((key, bytes) -> {
                if (key >> 12 == sectionY) {
                    each.accept(key & 4095, bytes);
                }
            });
        }

        @Override
        public void writePayload(int sectionY, int cell, byte[] bytes) {
            payloads.compute(sectionY * 4096 + cell, (_, _) -> bytes.length == 0 ? null : bytes);
        }
    }
}
