package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_ABSENT;
import static dev.wick.raw.Abi.WICK_NAME_STATE;

import dev.wick.Section;
import dev.wick.Store;
import dev.wick.WickException;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/**
 * The substitutes that the server shows for the blocks and biomes of a pack that it lacks. The store keeps a stand-in
 * for each, and so its name. It does not change once the pack is open.
 */
final class StandIns implements Store.Missing {
    private final Function<String, Block> blockSubstitutes;
    private final Function<String, RegistryKey<Biome>> biomeSubstitutes;
    private final Int2IntMap states = new Int2IntOpenHashMap();
    private final Int2IntMap biomes = new Int2IntOpenHashMap();
    private final Set<String> refused = new TreeSet<>();

    StandIns(Function<String, Block> blockSubstitutes, Function<String, RegistryKey<Biome>> biomeSubstitutes) {
        this.blockSubstitutes = blockSubstitutes;
        this.biomeSubstitutes = biomeSubstitutes;
    }

    @Override
    public void accept(int kind, String name, int standIn) {
        if (kind != WICK_NAME_STATE) {
            substituteBiome(name, standIn);
        } else if (blockSubstitutes.apply(name) instanceof Block substitute) {
            states.put(standIn, substitute.stateId());
        } else {
            // A mod may have hundreds of states of one block. Of a block that the server has, the state is the cause.
            String block = name.replaceFirst("\\[.*", "");
            refused.add("the block " + (ServerEngine.get().minecraft().findState(block) == -1 ? block : name));
        }
    }

    private void substituteBiome(String name, int standIn) {
        RegistryKey<Biome> substitute = biomeSubstitutes.apply(name);
        int id = substitute == null ? -1 : MinecraftServer.getBiomeRegistry().getId(substitute);
        if (id == -1) {
            refused.add("the biome " + (substitute == null ? name : substitute.name()));
        } else {
            biomes.put(standIn, id);
        }
    }

    void checkAllSubstituted() {
        if (!refused.isEmpty()) {
            throw new WickException(
                    WICK_ABSENT,
                    "the server lacks " + String.join(", ", refused) + "; StoreLoader.builder() takes substitutes");
        }
    }

    /** The section with substitutes in place of stand-ins. */
    StoredSection shown(StoredSection stored) {
        Section blocks = stored.blocks();
        if (!states.isEmpty()) {
            blocks = blocks.palette() == null
                    ? Section.of(substituted(blocks.states(), states))
                    : new Section(blocks.bits(), blocks.words(), substituted(blocks.palette(), states));
        }
        return new StoredSection(
                blocks, biomes.isEmpty() ? stored.biomes() : substituted(stored.biomes(), biomes), stored.payloads());
    }

    /** The section that is to be saved over {@code stored}: a cell that still has its substitute keeps its stand-in. */
    StoredSection restored(StoredSection shown, StoredSection stored) {
        return new StoredSection(
                states.isEmpty()
                        ? shown.blocks()
                        : Section.of(restored(
                                shown.blocks().states(), stored.blocks().states(), states)),
                biomes.isEmpty() ? shown.biomes() : restored(shown.biomes(), stored.biomes(), biomes),
                shown.payloads());
    }

    private static int[] substituted(int[] ids, Int2IntMap substitutes) {
        return Arrays.stream(ids).map(id -> substitutes.getOrDefault(id, id)).toArray();
    }

    private static int[] restored(int[] shown, int[] stored, Int2IntMap substitutes) {
        int[] ids = new int[shown.length];
        Arrays.setAll(ids, i -> substitutes.getOrDefault(stored[i], -1) == shown[i] ? stored[i] : shown[i]);
        return ids;
    }
}
