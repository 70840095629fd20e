package dev.wick.minestom.bench;

import dev.wick.minestom.support.ClientLight;
import dev.wick.minestom.support.ReferenceLight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Compares the outputs of each case, runs it under JMH, and prints the ratios. The arguments are cases, and scenes as
 * {@link Scene#named} takes them.
 */
public final class Benchmarks {
    private static final Map<String, Supplier<Case>> CASES =
            Map.of("load", Load::new, "torch", Torch::new, "paste", Paste::new);

    private Benchmarks() {}

    public static void main(String[] arguments) throws RunnerException {
        List<String> cases = Arrays.stream(arguments).filter(CASES::containsKey).toList();
        List<String> scenes =
                Arrays.stream(arguments).filter(name -> !cases.contains(name)).toList();
        try {
            for (String name : cases.isEmpty() ? List.of("load", "torch", "paste") : cases) {
                List<String> usual = name.equals("paste") ? List.of("terrain") : List.of("terrain", "town");
                for (String scene : scenes.isEmpty() ? usual : scenes) {
                    System.out.println(name + ", " + scene);
                    compareOutputs(CASES.get(name), scene);
                    measure(CASES.get(name).get().getClass(), scene);
                }
            }
        } finally {
            if (MinecraftServer.process() != null) {
                MinecraftServer.process().dispatcher().shutdown();
            }
        }
    }

    /** The blocks must be the same for all kinds, and Wick's light that of the reference. */
    private static void compareOutputs(Supplier<Case> maker, String scene) {
        int[] blocks = null;
        for (ChunkKind kind : ChunkKind.values()) {
            Case rehearsed = maker.get();
            rehearsed.kind = kind;
            rehearsed.scene = scene;
            Chunk chunk = rehearsed.rehearse();
            if (blocks != null && !Arrays.equals(blocks, blocks(chunk))) {
                throw new AssertionError(kind + " has other blocks");
            }
            blocks = blocks(chunk);
            if (kind != ChunkKind.UNLIT) {
                compareLight(kind, chunk);
            }
            MinecraftServer.getInstanceManager().unregisterInstance(rehearsed.instance);
        }
    }

    private static void compareLight(ChunkKind kind, Chunk chunk) {
        List<Chunk> around = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            around.add(chunk.getInstance().getChunk(chunk.getChunkX() + i % 3 - 1, chunk.getChunkZ() + i / 3 - 1));
        }
        ClientLight sent = new ClientLight().apply(ChunkKind.lightData(chunk));
        StringBuilder first = new StringBuilder();
        // LightingChunk leaves open sky out of its packets, which is no fault.
        long wrong = new ReferenceLight(around)
                .countWrong(chunk.getChunkX(), chunk.getChunkZ(), kind == ChunkKind.WICK ? sent : sent::told, first);
        if (kind == ChunkKind.WICK && wrong > 0) {
            throw new AssertionError(first);
        }
        System.out.printf("  %-8s %d wrong cells in one chunk%n", kind, wrong);
    }

    private static int[] blocks(Chunk chunk) {
        int[] states = new int[chunk.getSections().size() * 4096];
        int[] next = {0};
        chunk.getSections()
                .forEach(section -> section.blockPalette().getAll((_, _, _, state) -> {
                    states[next[0]++] = state;
                }));
        return states;
    }

    private static void measure(Class<? extends Case> benchmark, String scene) throws RunnerException {
        Runner runner = new Runner(new OptionsBuilder()
                .include(benchmark.getName())
                .param("scene", scene)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build());
        Map<ChunkKind, Double> times = new EnumMap<>(ChunkKind.class);
        for (RunResult result : runner.run()) {
            ChunkKind kind = ChunkKind.valueOf(result.getParams().getParam("kind"));
            var statistics = result.getPrimaryResult().getStatistics();
            times.put(kind, statistics.getPercentile(50));
            System.out.printf(
                    Locale.ROOT,
                    "  %-8s %,12.1f us (%,.1f to %,.1f), %,.1f KB of garbage%n",
                    kind,
                    times.get(kind),
                    statistics.getMin(),
                    statistics.getMax(),
                    result.getSecondaryResults().get("gc.alloc.rate.norm").getScore() / 1000);
        }
        double wick = times.get(ChunkKind.WICK);
        double lighting = times.get(ChunkKind.LIGHTING);
        double unlit = times.get(ChunkKind.UNLIT);
        System.out.printf(Locale.ROOT, "  Wick is %.0f times as fast in all", lighting / wick);
        if (wick > unlit) {
            System.out.printf(Locale.ROOT, ", and %.0f times above no light", (lighting - unlit) / (wick - unlit));
        }
        System.out.println();
    }
}
