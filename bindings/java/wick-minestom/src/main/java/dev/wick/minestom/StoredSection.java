package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_SECTION_BIOMES;

import dev.wick.Section;
import java.util.Arrays;
import java.util.Map;

/**
 * A section as a store holds it. Nobody changes its arrays.
 *
 * @param biomes by y, then z, then x
 * @param payloads by {@link Section#cell}
 */
record StoredSection(Section blocks, int[] biomes, Map<Integer, byte[]> payloads) {
    static StoredSection blank(int air, int biome) {
        int[] biomes = new int[WICK_SECTION_BIOMES];
        Arrays.fill(biomes, biome);
        return new StoredSection(Section.uniform(air), biomes, Map.of());
    }

    /** Whether two sections have the same state in each cell, however they are packed. */
    static boolean areSame(Section one, Section other) {
        if (one.bits() == 0 && other.bits() == 0) {
            return one.get(0) == other.get(0);
        }
        return (one.bits() == other.bits()
                        && Arrays.equals(one.palette(), other.palette())
                        && Arrays.equals(one.words(), other.words()))
                || Arrays.equals(one.states(), other.states());
    }

    boolean isSame(StoredSection other) {
        return areSame(blocks, other.blocks)
                && Arrays.equals(biomes, other.biomes)
                && payloads.size() == other.payloads.size()
                && payloads.keySet().stream()
                        .allMatch(cell -> Arrays.equals(payloads.get(cell), other.payloads.get(cell)));
    }

    StoredSection withBiomes(int[] others) {
        return new StoredSection(blocks, others, payloads);
    }

    boolean hasOnly(int state) {
        return payloads.isEmpty() && areSame(blocks, Section.uniform(state));
    }

    boolean hasOnlyBiome(int biome) {
        for (int each : biomes) {
            if (each != biome) {
                return false;
            }
        }
        return true;
    }
}
