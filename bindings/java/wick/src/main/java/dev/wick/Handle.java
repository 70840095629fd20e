package dev.wick;

/// An object of an engine. It outlives swaps, and lasts until it or the engine is closed.
public abstract sealed class Handle implements AutoCloseable permits Buffer, DynamicLight, Edit, Store, World {
    final Engine engine;
    /// The world with which this object ends, or null.
    final World world;

    final Gate gate;
    final long id;

    Handle(Engine engine, World world, String kind, long id) {
        this.engine = engine;
        this.world = world;
        this.gate = new Gate(kind);
        this.id = id;
    }

    /// The `wick_handle`, as events and the raw layer name it.
    public final long id() {
        return id;
    }

    public final Engine engine() {
        return engine;
    }

    public final boolean isOpen() {
        return !gate.isClosed() && (world == null ? engine.isOpen() : world.isOpen());
    }

    final Call call() {
        return Call.begin(engine, this, null);
    }

    /// Frees the object in the module. No other call is using it.
    abstract void destroy(Call call);

    /// Waits for the calls that use the object, and frees it. It does nothing if that has happened.
    @Override
    public void close() {
        try (Call call = Call.begin(engine)) {
            call.refuseInCallback("close an object of its engine");
            boolean isOwnerOpen = call.tryEnter(engine.gate) && (world == null || call.tryEnter(world.gate));
            if (!isOwnerOpen || !gate.enterExclusively()) {
                return;
            }
            boolean isDestroyed = false;
            try {
                call.engine = engine.pointer();
                destroy(call);
                isDestroyed = true;
            } finally {
                gate.leaveExclusively(isDestroyed);
            }
        }
    }
}
