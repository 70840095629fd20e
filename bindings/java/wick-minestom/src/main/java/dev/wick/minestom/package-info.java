/**
 * Wick in a Minestom server: light for {@link dev.wick.minestom.WickChunk}s, large edits that are built in a {@link
 * dev.wick.minestom.BlockBuffer}, and {@link dev.wick.minestom.CarriedLight}s.
 *
 * <p>Locks. Minestom runs handlers and listeners while it holds a chunk's lock and the instance's monitor, and they may
 * ask for light. So the order is always Minestom's locks, then a live world's lock, then the monitors of one chunk's
 * blocks and light. Nothing that holds one of the latter waits for one of Minestom's, or runs the server's own code.
 */
package dev.wick.minestom;
