package dev.wick.minestom;

import static dev.wick.raw.Abi.WICK_FIRST_STAND_IN;

import dev.wick.BlockInfo;
import dev.wick.Engine;
import dev.wick.Registry;
import net.kyori.adventure.key.Key;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/** The one engine that all instances share. It knows Minestom's block states and biomes by their names. */
public final class ServerEngine {
    private static volatile Engine engine;

    private ServerEngine() {}

    /**
     * The engine, which is opened on first use and lasts as long as the JVM: do not close it. Any thread may {@link
     * Engine#swap} it at any time.
     */
    public static Engine get() {
        Engine open = engine;
        return open != null ? open : open();
    }

    private static synchronized Engine open() {
        if (engine == null) {
            // A chunk takes about as long to light as a worker takes to wake, and the tick would have to wait for it.
            engine = Engine.builder()
                    .registry(new Names())
                    .minecraft(MinecraftServer.DATA_VERSION)
                    .workers(0)
                    .open();
        }
        return engine;
    }

    private static final class Names implements Registry {
        /** A pack's stand-in is never in an instance, so it need not be logged as unknown. */
        @Override
        public BlockInfo describe(int state, BlockInfo known) {
            return Integer.compareUnsigned(state, WICK_FIRST_STAND_IN) >= 0 ? known : null;
        }

        @Override
        public String stateName(int state) {
            Block block = state >= 0 && state < Block.statesCount() ? Block.fromStateId(state) : null;
            return block == null ? null : block.state();
        }

        @Override
        public int stateId(String name) {
            Block block = Block.fromState(name);
            return block == null ? -1 : block.stateId();
        }

        @Override
        public String biomeName(int biome) {
            RegistryKey<Biome> key = MinecraftServer.getBiomeRegistry().getKey(biome);
            return key == null ? null : key.key().asString();
        }

        @Override
        public int biomeId(String name) {
            return Key.parseable(name) ? MinecraftServer.getBiomeRegistry().getId(RegistryKey.unsafeOf(name)) : -1;
        }
    }
}
