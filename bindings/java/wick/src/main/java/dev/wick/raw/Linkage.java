package dev.wick.raw;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;

/// What the generated classes share.
@SuppressWarnings("restricted")
public final class Linkage {
    private Linkage() {}

    /// The memory that a pointer from C leads to, or none for NULL. Nothing checks the length.
    public static MemorySegment bytesAt(MemorySegment pointer, long length) {
        return pointer.reinterpret(pointer.address() == 0 ? 0 : length);
    }

    static MethodHandle downcall(FunctionDescriptor descriptor) {
        return Linker.nativeLinker().downcallHandle(descriptor);
    }

    /// An exception that left an upcall would end the JVM, so every stub catches them all.
    static <T> MemorySegment upcall(
            Class<T> type, T function, FunctionDescriptor descriptor, Consumer<Throwable> onFailure, Arena arena) {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType signature = descriptor.toMethodType();
        try {
            MethodHandle body = lookup.findVirtual(type, "apply", signature).bindTo(function);
            MethodHandle report = lookup.findStatic(
                            Linkage.class, "report", MethodType.methodType(void.class, Consumer.class, Throwable.class))
                    .bindTo(onFailure);
            MethodHandle handler = MethodHandles.filterReturnValue(report, failure(signature.returnType()));
            MethodHandle guarded = MethodHandles.catchException(body, Throwable.class, handler);
            return Linker.nativeLinker().upcallStub(guarded, descriptor, arena);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(missing.getMessage(), missing);
        }
    }

    private static MethodHandle failure(Class<?> result) {
        if (result == int.class) {
            return MethodHandles.constant(int.class, Abi.WICK_HOST_FAILED);
        }
        return result == MemorySegment.class
                ? MethodHandles.constant(result, MemorySegment.NULL)
                : MethodHandles.zero(result);
    }

    static void report(Consumer<Throwable> onFailure, Throwable thrown) {
        try {
            onFailure.accept(thrown);
        } catch (Throwable _) {
            // C still learns of the failure, from the result.
        }
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
