package dev.wick;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;

/// Numbers the Java objects that callbacks get as their `context`. All engines and worlds thus share
/// one upcall stub for each callback, where stubs of their own would fill the JVM's code cache.
final class Contexts<T> {
    private final BitSet taken = new BitSet();
    private volatile Object[] objects = new Object[16];

    synchronized MemorySegment add(T object) {
        int index = taken.nextClearBit(0);
        Object[] grown = index < objects.length ? objects : Arrays.copyOf(objects, 2 * index);
        grown[index] = object;
        objects = grown;
        taken.set(index);
        return MemorySegment.ofAddress(index);
    }

    T get(MemorySegment context) {
        return at((int) context.address());
    }

    synchronized void remove(MemorySegment context) {
        objects[(int) context.address()] = null;
        taken.clear((int) context.address());
    }

    synchronized void removeIf(Predicate<T> filter) {
        for (int index = taken.nextSetBit(0); index >= 0; index = taken.nextSetBit(index + 1)) {
            if (filter.test(at(index))) {
                remove(MemorySegment.ofAddress(index));
            }
        }
    }

    @SuppressWarnings("unchecked")
    private T at(int index) {
        return (T) objects[index];
    }
}
