package dev.wick.minestom;

import java.lang.ref.Cleaner;

/** Frees what the engine holds for an object that was dropped without being closed. */
final class Cleanup {
    private static final Cleaner CLEANER = Cleaner.create();

    private Cleanup() {}

    static Cleaner.Cleanable register(Object owner, Runnable action) {
        return CLEANER.register(owner, action);
    }
}
