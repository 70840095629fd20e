package dev.wick;

/// What the host knows of its block states and biomes. The engine calls it from any thread, and
/// remembers the answers until [Engine#registryChanged] or a swap. It cannot call its engine.
///
/// A Minecraft server needs only the names. Another game needs only [#describe], and names to save.
public interface Registry {
    /// What a state does to light, or null if it is unknown: it is then clear and dark, and logged.
    ///
    /// @param known the game's facts if the engine has a version of Minecraft, and else all zero
    default BlockInfo describe(int state, BlockInfo known) {
        return null;
    }

    /// A state's name, such as `minecraft:oak_slab[type=top,waterlogged=false]`, or null.
    default String stateName(int state) {
        return null;
    }

    /// The reverse of [#stateName], or -1.
    default int stateId(String name) {
        return -1;
    }

    /// A biome's name, or null.
    default String biomeName(int biome) {
        return null;
    }

    /// The reverse of [#biomeName], or -1.
    default int biomeId(String name) {
        return -1;
    }
}
