package dev.wick.minestom.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.world.DimensionType;

/** Reads region files with Minestom's own loader. */
public final class Regions {
    private Regions() {}

    /** The loader opens files for writing, so it gets copies, in {@code scratch}. */
    public static AnvilLoader loader(Path regionFolder, Path scratch) throws IOException {
        Path copies = Files.createDirectories(scratch.resolve("dimensions/minecraft/overworld/region"));
        List<Path> files;
        try (Stream<Path> listed = Files.list(regionFolder)) {
            files = listed.toList();
        }
        for (Path file : files) {
            Files.write(copies.resolve(file.getFileName()), Files.readAllBytes(file));
        }
        return new AnvilLoader(scratch, DimensionType.OVERWORLD.key());
    }
}
