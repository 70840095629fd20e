/// Engines, live worlds, light, edits and stores. Start at [Engine#builder].
///
/// Any thread may make any call. One that needs a world to itself waits for its turn, and closing
/// or swapping waits for the calls that are under way. Since those may in turn wait for a
/// [ChunkSupplier], make no call while you hold a lock that the supplier takes.
///
/// A failure is a [WickException], and use after `close` an [IllegalStateException]. Flags and
/// kinds are the constants of [dev.wick.raw.Abi], which the C headers describe.
package dev.wick;
