package dev.wick;

import static dev.wick.raw.Abi.WICK_ABSENT;
import static dev.wick.raw.Abi.WICK_LOG_ERROR;
import static dev.wick.raw.Abi.WICK_LOG_WARNING;
import static dev.wick.raw.Abi.WICK_NAME_STATE;
import static dev.wick.raw.Abi.WICK_OK;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.raw.WickBlockInfo;
import dev.wick.raw.WickRegistry;
import dev.wick.raw.WickServices;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/// An engine's `wick_registry` and `wick_services`.
final class EngineCallbacks {
    static final Contexts<Engine> ENGINES = new Contexts<>();

    private static final System.Logger LOGGER = System.getLogger("dev.wick");
    private static final MemorySegment DESCRIBE =
            WickRegistry.Describe.stub(EngineCallbacks::describe, Call::callbackFailed, Arena.global());
    private static final MemorySegment NAME_OF =
            WickRegistry.NameOf.stub(EngineCallbacks::nameOf, Call::callbackFailed, Arena.global());
    private static final MemorySegment ID_OF =
            WickRegistry.IdOf.stub(EngineCallbacks::idOf, Call::callbackFailed, Arena.global());
    private static final MemorySegment LOG = WickServices.Log.stub(EngineCallbacks::log, _ -> {}, Arena.global());

    private EngineCallbacks() {}

    static MemorySegment registry(MemorySegment context, SegmentAllocator allocator) {
        MemorySegment registry = WickRegistry.allocate(allocator);
        WickRegistry.context(registry, context);
        WickRegistry.describe(registry, DESCRIBE);
        WickRegistry.nameOf(registry, NAME_OF);
        WickRegistry.idOf(registry, ID_OF);
        return registry;
    }

    static MemorySegment services(MemorySegment context, SegmentAllocator allocator) {
        MemorySegment services = WickServices.allocate(allocator);
        WickServices.context(services, context);
        WickServices.log(services, LOG);
        return services;
    }

    static String text(MemorySegment pointer, int length) {
        return new String(bytesAt(pointer, length).toArray(JAVA_BYTE), UTF_8);
    }

    private static int describe(MemorySegment context, int state, MemorySegment pointer) {
        Engine engine = ENGINES.get(context);
        try (Call _ = Call.callback(engine)) {
            MemorySegment info = WickBlockInfo.at(pointer);
            BlockInfo described = engine.registry.describe(state, BlockInfo.read(info));
            if (described == null) {
                return WICK_ABSENT;
            }
            described.write(info);
            return WICK_OK;
        }
    }

    private static int nameOf(
            MemorySegment context, int kind, int id, MemorySegment name, int capacity, MemorySegment length) {
        Engine engine = ENGINES.get(context);
        try (Call _ = Call.callback(engine)) {
            String found = kind == WICK_NAME_STATE ? engine.registry.stateName(id) : engine.registry.biomeName(id);
            if (found == null) {
                return WICK_ABSENT;
            }
            byte[] bytes = found.getBytes(UTF_8);
            bytesAt(length, 4).set(JAVA_INT, 0, bytes.length);
            MemorySegment.copy(bytes, 0, bytesAt(name, capacity), JAVA_BYTE, 0, Math.min(capacity, bytes.length));
            return WICK_OK;
        }
    }

    private static int idOf(MemorySegment context, int kind, MemorySegment name, int length, MemorySegment id) {
        Engine engine = ENGINES.get(context);
        try (Call _ = Call.callback(engine)) {
            String text = text(name, length);
            int found = kind == WICK_NAME_STATE ? engine.registry.stateId(text) : engine.registry.biomeId(text);
            if (found == -1) {
                return WICK_ABSENT;
            }
            bytesAt(id, 4).set(JAVA_INT, 0, found);
            return WICK_OK;
        }
    }

    private static void log(MemorySegment context, int level, MemorySegment message) {
        try (Call _ = Call.callback(ENGINES.get(context))) {
            LOGGER.log(
                    level == WICK_LOG_ERROR ? Level.ERROR : level == WICK_LOG_WARNING ? Level.WARNING : Level.INFO,
                    bytesAt(message, Integer.MAX_VALUE).getString(0));
        }
    }
}
