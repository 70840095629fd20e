package dev.wick.minestom.support;

import dev.wick.LightKind;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import net.minestom.server.network.packet.server.play.data.LightData;

/** One chunk's light as a client holds it, from the packets that it has had. */
public final class ClientLight implements ReferenceLight.Levels {
    private static final byte[] DARK = new byte[2048];

    private record Key(LightKind kind, int section) {}

    private final Map<Key, byte[]> arrays = new HashMap<>();

    public ClientLight apply(LightData data) {
        apply(LightKind.SKY, data.skyMask(), data.emptySkyMask(), data.skyLight());
        apply(LightKind.BLOCK, data.blockMask(), data.emptyBlockMask(), data.blockLight());
        return this;
    }

    public void apply(LightKind kind, BitSet mask, BitSet emptyMask, List<byte[]> given) {
        if (mask.cardinality() != given.size() || mask.intersects(emptyMask)) {
            throw new IllegalArgumentException("a packet's masks do not fit its arrays");
        }
        Iterator<byte[]> next = given.iterator();
        mask.stream().forEach(section -> arrays.put(new Key(kind, section), next.next()));
        emptyMask.stream().forEach(section -> arrays.put(new Key(kind, section), DARK));
    }

    /** Null if no packet has told it. */
    public byte[] told(LightKind kind, int section) {
        return arrays.get(new Key(kind, section));
    }

    @Override
    public byte[] array(LightKind kind, int section) {
        return arrays.getOrDefault(new Key(kind, section), DARK);
    }
}
