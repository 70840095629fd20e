package dev.wick;

import static dev.wick.raw.Abi.WICK_ABSENT;
import static dev.wick.raw.Abi.WICK_BUSY;
import static dev.wick.raw.Abi.WICK_HOST_FAILED;
import static dev.wick.raw.Abi.WICK_NOT_READY;
import static dev.wick.raw.Abi.WICK_OK;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.wick.raw.WickError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.concurrent.locks.ReentrantLock;

/// One call into the module, or one callback out of it: the gates and locks that it holds, its
/// error, and scratch memory that lasts until it ends. Each thread reuses a stack of these.
final class Call implements SegmentAllocator, AutoCloseable {
    private static final long MOST_KEPT_SCRATCH = 256 << 10;
    private static final ThreadLocal<Stack> STACKS = ThreadLocal.withInitial(Stack::new);

    /// A thread's calls. They nest only through callbacks.
    static final class Stack {
        /// The chunks that the module has borrowed on this thread, one for each engine at most.
        Lending.Borrowed borrowed;

        private Call bottom;
        private Call top;
        private Engine lastCalledBack;
    }

    final MemorySegment error;
    /// Room for two results of up to eight bytes.
    final MemorySegment out;

    final MemorySegment out2;
    final Stack stack;

    /// The `wick_engine`, which no swap can replace before this call ends.
    MemorySegment engine;
    /// Where the callbacks that this call was given put their results.
    Object sink;

    private final Call below;
    private final Gate[] gates = new Gate[5];
    private final ReentrantLock[] locks = new ReentrantLock[2];
    private Call above;
    private int gateCount;
    private int lockCount;
    private Engine owner;
    private boolean isInCallback;
    private Throwable cause;
    private MemorySegment scratch = MemorySegment.NULL;
    private long scratchWanted;
    private Arena overflow;

    private Call(Stack stack, Call below) {
        MemorySegment memory = Arena.ofAuto().allocate(WickError.BYTES + 16, 8);
        this.error = memory.asSlice(16);
        this.out = memory.asSlice(0, 8);
        this.out2 = memory.asSlice(8, 8);
        this.stack = stack;
        this.below = below;
    }

    /// Begins a call that holds no gate yet.
    static Call begin(Engine owner) {
        Stack stack = STACKS.get();
        Call below = stack.top;
        Call call = below == null ? stack.bottom : below.above;
        if (call == null) {
            call = new Call(stack, below);
            if (below == null) {
                stack.bottom = call;
            } else {
                below.above = call;
            }
        }
        call.owner = owner;
        call.isInCallback = false;
        for (Call outer = below; outer != null; outer = outer.below) {
            call.isInCallback |= outer.owner == owner;
        }
        stack.top = call;
        return call;
    }

    /// Begins a call that uses up to two handles, which may be null.
    static Call begin(Engine owner, Handle first, Handle second) {
        Call call = begin(owner);
        try {
            call.enter(owner.gate);
            call.engine = owner.pointer();
            call.use(first);
            call.use(second);
            return call;
        } catch (RuntimeException | Error refused) {
            call.close();
            throw refused;
        }
    }

    /// Marks a callback, so that the calls within it are refused and do not wait for their own caller.
    static Call callback(Engine owner) {
        Call call = begin(owner);
        if (call.below == null) {
            call.stack.lastCalledBack = owner;
        }
        return call;
    }

    /// The call that the running callback serves, if that is one which stays on the caller's thread.
    static Call current() {
        return STACKS.get().top;
    }

    /// Keeps what a callback threw as the cause of the failure that follows.
    static void callbackFailed(Throwable thrown) {
        Stack stack = STACKS.get();
        if (stack.top != null) {
            stack.top.cause = thrown;
        } else if (stack.lastCalledBack != null) {
            stack.lastCalledBack.workerFailure.set(thrown);
        }
    }

    private void use(Handle handle) {
        if (handle == null) {
            return;
        }
        if (handle.engine != owner) {
            throw new IllegalArgumentException("the two objects belong to different engines");
        }
        use(handle.world);
        enter(handle.gate);
    }

    private void enter(Gate gate) {
        if (!tryEnter(gate)) {
            throw gate.closedError();
        }
    }

    /// Returns false if the gate is closed.
    boolean tryEnter(Gate gate) {
        if (!gate.enter(isInCallback)) {
            return false;
        }
        gates[gateCount++] = gate;
        return true;
    }

    /// Waits for a world's lock. A callback goes on without it, for the module to refuse the call.
    Call lock(ReentrantLock lock) {
        if (!isInCallback) {
            lock.lock();
            locks[lockCount++] = lock;
        }
        return this;
    }

    void refuseInCallback(String action) {
        if (isInCallback) {
            throw new WickException(WICK_BUSY, "a callback cannot " + action);
        }
    }

    void check(int status) {
        if (status == WICK_OK) {
            return;
        }
        Throwable thrown = cause == null && status == WICK_HOST_FAILED ? owner.workerFailure.getAndSet(null) : cause;
        throw new WickException(status, WickError.message(error).getString(0), thrown);
    }

    /// Checks a status, but returns false for `WICK_ABSENT`.
    boolean isFound(int status) {
        check(status == WICK_ABSENT ? WICK_OK : status);
        return status == WICK_OK;
    }

    /// Checks a status, but returns false for `WICK_NOT_READY`.
    boolean isReady(int status) {
        check(status == WICK_NOT_READY ? WICK_OK : status);
        return status == WICK_OK;
    }

    int outInt() {
        return out.get(JAVA_INT, 0);
    }

    long outLong() {
        return out.get(JAVA_LONG, 0);
    }

    MemorySegment copyOf(byte[] bytes) {
        return allocateFrom(JAVA_BYTE, bytes);
    }

    MemorySegment copyOf(int[] values) {
        return values == null ? MemorySegment.NULL : allocateFrom(JAVA_INT, values);
    }

    /// The memory is not zeroed.
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        long start = (scratchWanted + 7) & ~7L;
        scratchWanted = start + bytes;
        if (scratch.address() != 0 && scratchWanted <= scratch.byteSize()) {
            return scratch.asSlice(start, bytes, alignment);
        }
        if (overflow == null) {
            overflow = Arena.ofConfined();
        }
        return overflow.allocate(bytes, 8);
    }

    @Override
    public void close() {
        while (lockCount > 0) {
            locks[--lockCount].unlock();
        }
        while (gateCount > 0) {
            gates[--gateCount].leave();
        }
        stack.top = below;
        owner = null;
        sink = null;
        cause = null;
        long wanted = scratchWanted;
        scratchWanted = 0;
        if (overflow != null) {
            overflow.close();
            overflow = null;
            if (wanted <= MOST_KEPT_SCRATCH) {
                scratch = Arena.ofAuto().allocate(2 * Long.highestOneBit(wanted | 256), 8);
            }
        }
    }
}
