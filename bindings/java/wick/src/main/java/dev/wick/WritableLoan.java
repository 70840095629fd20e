package dev.wick;

/// A loan that serves edits, in a world that is [WorldOptions#writable]. The world needs no notice
/// of what it writes. A section that it writes is invalidated in [#blocks] first, so [#fill] must work.
public interface WritableLoan extends Loan {
    /// Replaces a section's blocks, and leaves its payloads. The arrays are the host's to keep.
    void writeSection(int sectionY, Section blocks);

    /// Sets the first `count` of `cells` to `states`, and leaves their payloads. The arrays are reused.
    void writeCells(int sectionY, short[] cells, int[] states, int count);

    /// Fills in the section's 64 biomes, by y, then z, then x.
    void readBiomes(int sectionY, int[] biomes);

    /// The array is reused.
    void writeBiomes(int sectionY, int[] biomes);

    /// Gives `each` the section's payloads, in any order, before it returns.
    void listPayloads(int sectionY, PayloadVisitor each);

    /// Sets a cell's payload, or removes it if `bytes` is empty.
    void writePayload(int sectionY, int cell, byte[] bytes);
}
