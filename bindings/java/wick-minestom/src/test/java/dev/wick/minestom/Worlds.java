package dev.wick.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.LightKind;
import dev.wick.minestom.support.ClientLight;
import dev.wick.minestom.support.ReferenceLight;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import net.kyori.adventure.key.Key;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.generator.Generator;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.DimensionType;
import net.minestom.testing.Env;

/** What the tests share: making instances, waiting, and comparing light. */
final class Worlds {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Worlds() {}

    /** An instance from y 32 to 127, which is quicker to check than the overworld. */
    static InstanceContainer low(Env env, Generator generator) {
        RegistryKey<DimensionType> known = env.process().dimensionType().getKey(Key.key("test:low"));
        return instance(env, known == null ? dimension(env, "test:low", 32, 96) : known, generator);
    }

    static RegistryKey<DimensionType> dimension(Env env, String name, int minY, int height) {
        return env.process()
                .dimensionType()
                .register(
                        name,
                        DimensionType.builder()
                                .minY(minY)
                                .height(height)
                                .logicalHeight(height)
                                .build());
    }

    static InstanceContainer instance(Env env, RegistryKey<DimensionType> dimension, Generator generator) {
        InstanceContainer instance = env.process().instance().createInstanceContainer(dimension);
        instance.setChunkSupplier(WickChunk::new);
        instance.setGenerator(generator);
        return instance;
    }

    /** Loads the chunks within a distance of 0, 0, all at once. */
    static void load(Instance instance, int radius) {
        load(instance, -radius, -radius, 2 * radius + 1);
    }

    static void load(Instance instance, int firstX, int firstZ, int side) {
        List<CompletableFuture<Chunk>> loads = new ArrayList<>();
        for (int i = 0; i < side * side; i++) {
            loads.add(instance.loadChunk(firstX + i % side, firstZ + i / side));
        }
        loads.forEach(CompletableFuture::join);
    }

    static <T> T await(Env env, CompletableFuture<T> future) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!future.isDone()) {
            assertTrue(System.nanoTime() - deadline < 0, "it did not end");
            env.tick();
            LockSupport.parkNanos(2_000_000); // leaves the cores to whatever it waits for
        }
        return future.join();
    }

    static Path realData(String path) {
        Path file = Path.of(System.getProperty("wick.data", "")).resolve(path);
        assumeTrue(Files.exists(file), "there is no real data");
        return file;
    }

    static ReferenceLight reference(Instance instance) {
        return new ReferenceLight(List.copyOf(instance.getChunks()));
    }

    /** In packets, and in the sections that savers read. */
    static void assertLit(Instance instance) {
        assertLit(instance, reference(instance));
    }

    static void assertLit(Instance instance, ReferenceLight reference) {
        instance.getChunks().forEach(chunk -> assertLit(chunk, reference));
    }

    static void assertLit(Chunk chunk, ReferenceLight reference) {
        ClientLight sent = new ClientLight().apply(((WickChunk) chunk).createLightData(true));
        assertLevels(reference, chunk.getChunkX(), chunk.getChunkZ(), sent);
        assertSaved(reference, chunk);
    }

    static void assertSaved(ReferenceLight reference, Chunk chunk) {
        List<Section> sections = chunk.getSections();
        assertLevels(reference, chunk.getChunkX(), chunk.getChunkZ(), (kind, index) -> {
            if (index == 0 || index > sections.size()) {
                return null;
            }
            Section section = sections.get(index - 1);
            byte[] array = (kind == LightKind.SKY ? section.skyLight() : section.blockLight()).array();
            return array.length == 0 ? new byte[2048] : array;
        });
    }

    static void assertLevels(ReferenceLight reference, int chunkX, int chunkZ, ReferenceLight.Levels levels) {
        StringBuilder first = new StringBuilder();
        assertEquals(0, reference.countWrong(chunkX, chunkZ, levels, first), first::toString);
    }
}
