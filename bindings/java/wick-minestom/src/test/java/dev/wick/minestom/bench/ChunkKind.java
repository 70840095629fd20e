package dev.wick.minestom.bench;

import dev.wick.minestom.WickChunk;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.network.packet.server.play.data.LightData;

/** The chunks that are compared. Each subclass only opens up the light that its packet gets. */
public enum ChunkKind {
    WICK,
    LIGHTING,
    UNLIT;

    private interface Lit {
        LightData lightData();
    }

    Chunk create(Instance instance, int x, int z) {
        return switch (this) {
            case WICK -> new Wick(instance, x, z);
            case LIGHTING -> new Lighting(instance, x, z);
            case UNLIT -> new Unlit(instance, x, z);
        };
    }

    static LightData lightData(Chunk chunk) {
        return ((Lit) chunk).lightData();
    }

    private static final class Wick extends WickChunk implements Lit {
        Wick(Instance instance, int x, int z) {
            super(instance, x, z);
        }

        @Override
        public LightData lightData() {
            return createLightData(true);
        }
    }

    private static final class Lighting extends LightingChunk implements Lit {
        Lighting(Instance instance, int x, int z) {
            super(instance, x, z);
        }

        @Override
        public LightData lightData() {
            return createLightData(true);
        }
    }

    private static final class Unlit extends DynamicChunk implements Lit {
        Unlit(Instance instance, int x, int z) {
            super(instance, x, z);
        }

        @Override
        public LightData lightData() {
            return createLightData(true);
        }
    }
}
