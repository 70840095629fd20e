package dev.wick;

import dev.wick.raw.Abi;

/// The two kinds of light.
public enum LightKind {
    BLOCK(Abi.WICK_BLOCK_LIGHT),
    SKY(Abi.WICK_SKY_LIGHT);

    final int id;

    LightKind(int id) {
        this.id = id;
    }

    /// The kind that the `detail` of a `WICK_EVENT_LIGHT` names.
    public static LightKind of(int id) {
        return id == SKY.id ? SKY : BLOCK;
    }
}
