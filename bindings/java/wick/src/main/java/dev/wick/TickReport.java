package dev.wick;

/// How far a tick got.
///
/// @param units the work done, in about one chunk's each
/// @param pending the pieces of work that later ticks will finish; 0 when the world is settled
/// @param running those of them that are with workers
/// @param waiting the pieces that cannot go on until the host loads a chunk
public record TickReport(long nanoseconds, long units, long pending, long running, long waiting) {}
