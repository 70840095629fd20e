package dev.wick;

import static dev.wick.raw.Abi.WICK_GEN_API;
import static dev.wick.raw.Abi.WICK_LAYERS_API;
import static dev.wick.raw.Abi.WICK_PLANE_API;
import static dev.wick.raw.Abi.WICK_STALE_HANDLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wick.raw.Abi;
import dev.wick.raw.WickBlockInfo;
import dev.wick.raw.WickGenApi;
import dev.wick.raw.WickGenTask;
import dev.wick.raw.WickLayersApi;
import dev.wick.raw.WickPlaneApi;
import dev.wick.raw.WickServices;
import dev.wick.raw.WickStageFn;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RawTest {
    @Test
    void constantsAndLayoutsAreThoseOfC() {
        assertEquals(-1L, Abi.WICK_NO_CACHE);
        assertEquals(1L << 32, Abi.WICK_MAX_BOX_CELLS);
        assertEquals(0xFFF00000, Abi.WICK_FIRST_STAND_IN);
        assertEquals(8, Abi.WICK_BLOCK_HEIGHTMAP(3));
        assertEquals(16 + 6 * 16 * 2, WickBlockInfo.LAYOUT.byteSize());
        assertEquals(8, WickServices.CONTEXT_OFFSET);
        assertEquals(WickGenTask.BYTES, WickGenTask.LAYOUT.byteSize());
    }

    @Test
    void tablesWithoutAClassOfTheirOwnCanBeCalled() {
        try (Engine engine = Engine.builder().open()) {
            assertEquals(3, engine.version().split("\\.").length);
            List<Runnable> calls = List.of(
                    () -> engine.callRaw(WICK_PLANE_API, (t, e, error) -> WickPlaneApi.destroyPlane(t, e, 9, error)),
                    () -> engine.callRaw(WICK_GEN_API, (t, e, error) -> WickGenApi.destroyPipeline(t, e, 9, error)),
                    () -> engine.callRaw(
                            WICK_LAYERS_API, (t, e, error) -> WickLayersApi.destroyAudience(t, e, 9, error)));
            for (Runnable call : calls) {
                assertEquals(
                        WICK_STALE_HANDLE,
                        assertThrows(WickException.class, call::run).status());
            }
            assertThrows(WickException.class, () -> engine.callRaw("wick.none/1", (_, _, _) -> 0));
        }
    }

    @Test
    void noExceptionLeavesAStub() {
        try (Arena arena = Arena.ofConfined()) {
            List<Throwable> thrown = new ArrayList<>();
            MemorySegment none = MemorySegment.NULL;
            MemorySegment stage = WickStageFn.stub((_, _, _) -> Math.toIntExact(1L << 40), thrown::add, arena);
            assertEquals(Abi.WICK_HOST_FAILED, WickStageFn.invoke(stage, none, none, none));
            assertNotEquals(List.of(), thrown);
            MemorySegment allocate = WickServices.Allocate.stub(
                    (_, _, _) -> {
                        throw new InterruptedException();
                    },
                    _ -> {
                        throw new AssertionError();
                    },
                    arena);
            assertEquals(0, WickServices.Allocate.invoke(allocate, none, 8, 8).address());
        }
    }
}
