package dev.wick;

import static dev.wick.raw.Abi.WICK_BUSY;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/// Keeps the calls on an object apart from its destruction or a swap: a read-write lock whose
/// readers cost one atomic operation each way and no garbage.
///
/// A fair lock would deadlock here. A reader may wait in a supplier for a lock of the host's, whose
/// holder then wants to be a reader too. So new readers give way to a waiting writer only for as
/// long as it has waited already, which lets it in eventually and holds nobody for ever.
final class Gate {
    private static final int EXCLUSIVE = -1;
    private static final int CLOSED = -2;
    private static final long PAUSE_NANOSECONDS = 50_000;

    private final String owner;
    /// The number of calls inside, or one of the two values above.
    private final AtomicInteger state = new AtomicInteger();

    private final AtomicInteger waitingWriters = new AtomicInteger();
    private volatile long waitingSince;

    Gate(String owner) {
        this.owner = owner;
    }

    /// Returns false if the gate is closed. A callback never waits, since the writer may be waiting
    /// for it.
    boolean enter(boolean isCallback) {
        if (!isCallback && waitingWriters.get() > 0) {
            long now = System.nanoTime();
            long deadline = now + (now - waitingSince);
            while (waitingWriters.get() > 0 && System.nanoTime() - deadline < 0) {
                pause();
            }
        }
        while (true) {
            int seen = state.get();
            if (seen == CLOSED) {
                return false;
            } else if (seen != EXCLUSIVE) {
                if (state.compareAndSet(seen, seen + 1)) {
                    return true;
                }
            } else if (isCallback) {
                throw new WickException(WICK_BUSY, "a callback cannot use the " + owner + " now");
            } else {
                pause();
            }
        }
    }

    void leave() {
        state.decrementAndGet();
    }

    /// Waits until no call is inside, and keeps all out. Returns false if the gate is closed.
    boolean enterExclusively() {
        if (state.compareAndSet(0, EXCLUSIVE)) {
            return true;
        }
        if (waitingWriters.get() == 0) {
            waitingSince = System.nanoTime();
        }
        waitingWriters.incrementAndGet();
        try {
            while (!state.compareAndSet(0, EXCLUSIVE)) {
                if (isClosed()) {
                    return false;
                }
                pause();
            }
            return true;
        } finally {
            waitingWriters.decrementAndGet();
        }
    }

    void leaveExclusively(boolean close) {
        state.set(close ? CLOSED : 0);
    }

    void exclusively(Runnable action) {
        if (!enterExclusively()) {
            throw closedError();
        }
        try {
            action.run();
        } finally {
            leaveExclusively(false);
        }
    }

    boolean isClosed() {
        return state.get() == CLOSED;
    }

    IllegalStateException closedError() {
        return new IllegalStateException("the " + owner + " is closed");
    }

    private static void pause() {
        LockSupport.parkNanos(PAUSE_NANOSECONDS);
    }
}
