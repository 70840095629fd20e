package dev.wick.minestom;

import dev.wick.DynamicLight;
import dev.wick.World;
import dev.wick.minestom.CarriedLight.Source;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The lights that are carried in one live world. Any thread may add one; the rest is for the instance's tick. */
final class CarriedLights {
    private record Placed(DynamicLight light, Source source) {}

    private final Set<CarriedLight> present = ConcurrentHashMap.newKeySet();
    private final Map<CarriedLight, Placed> placed = new HashMap<>();

    void add(CarriedLight light) {
        present.add(light);
    }

    boolean isEmpty() {
        return present.isEmpty() && placed.isEmpty();
    }

    /** Whether one may add to a section's light. Under the world's lock. */
    boolean mayReach(int chunkX, int sectionY, int chunkZ) {
        for (Placed each : placed.values()) {
            Source at = each.source;
            if (Math.abs((at.x() >> 4) - chunkX) <= 1
                    && Math.abs((at.y() >> 4) - sectionY) <= 1
                    && Math.abs((at.z() >> 4) - chunkZ) <= 1) {
                return true;
            }
        }
        return false;
    }

    /** Those that shine now. It runs the server's code, so not under the world's lock. */
    Map<CarriedLight, Source> locate(LiveWorld world) {
        Map<CarriedLight, Source> sources = new HashMap<>();
        for (Iterator<CarriedLight> each = present.iterator(); each.hasNext(); ) {
            CarriedLight light = each.next();
            Source source = light.sourceIn(world);
            if (source == null) {
                each.remove();
            } else if (source.level() > 0) {
                sources.put(light, source);
            }
        }
        return sources;
    }

    /** Makes the engine's lights agree, under the world's lock, and returns whether any has changed. */
    boolean place(World world, Map<CarriedLight, Source> sources) {
        boolean changed = false;
        for (Iterator<Map.Entry<CarriedLight, Placed>> each = placed.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<CarriedLight, Placed> entry = each.next();
            // A light ends with the engine's world, which comes and goes with the instance's chunks.
            if (!sources.containsKey(entry.getKey()) || !entry.getValue().light.isOpen()) {
                entry.getValue().light.close();
                each.remove();
                changed = true;
            }
        }
        if (world != null) {
            for (Map.Entry<CarriedLight, Source> entry : sources.entrySet()) {
                changed |= place(world, entry.getKey(), entry.getValue());
            }
        }
        return changed;
    }

    private boolean place(World world, CarriedLight carried, Source now) {
        Placed before = placed.get(carried);
        if (before == null) {
            placed.put(carried, new Placed(world.addLight(now.x(), now.y(), now.z(), now.level()), now));
        } else if (before.source.equals(now)) {
            return false;
        } else {
            before.light.move(now.x(), now.y(), now.z());
            before.light.setLevel(now.level());
            placed.put(carried, new Placed(before.light, now));
        }
        return true;
    }
}
