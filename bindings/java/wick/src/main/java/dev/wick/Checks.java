package dev.wick;

/// Checks of what the module cannot check, since C's arrays have no length.
final class Checks {
    private Checks() {}

    static void length(long actual, long needed, String name) {
        if (actual != needed) {
            throw new IllegalArgumentException(name + " has " + actual + " elements, and needs " + needed);
        }
    }

    /// C would read a string only up to its first NUL, and so take it for another.
    static String cString(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a name cannot hold the character NUL");
        }
        return text;
    }
}
