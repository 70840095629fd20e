package dev.wick;

/// Takes the payloads of a section. A payload is the host's bytes for one cell, such as a block entity.
@FunctionalInterface
public interface PayloadVisitor {
    /// The cell is as [Section#cell] gives it.
    void accept(int cell, byte[] bytes);
}
