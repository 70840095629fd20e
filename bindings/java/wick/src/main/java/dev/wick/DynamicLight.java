package dev.wick;

import dev.wick.raw.WickLightApi;

/// A source of block light without a block, such as a torch in a hand. It ends with its world.
public final class DynamicLight extends Handle {
    DynamicLight(World world, long id) {
        super(world.engine, world, "light", id);
    }

    public void move(int x, int y, int z) {
        try (Call call = call().lock(world.lock)) {
            call.check(WickLightApi.moveLight(engine.light, call.engine, id, x, y, z, call.error));
        }
    }

    /// From 0 to 15.
    public void setLevel(int level) {
        try (Call call = call().lock(world.lock)) {
            call.check(WickLightApi.setLightLevel(engine.light, call.engine, id, level, call.error));
        }
    }

    @Override
    void destroy(Call call) {
        call.lock(world.lock).check(WickLightApi.removeLight(engine.light, call.engine, id, call.error));
    }
}
