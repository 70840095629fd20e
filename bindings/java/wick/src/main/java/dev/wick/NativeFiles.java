package dev.wick;

import static dev.wick.raw.Abi.WICK_SYSTEM;
import static dev.wick.raw.Abi.WICK_UNSUPPORTED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;

/// The module and the compiled loader that the jar carries for this platform.
final class NativeFiles {
    private static SymbolLookup loader;

    private NativeFiles() {}

    static byte[] module() {
        return read("lib/wick/libwick" + extension());
    }

    /// The loader stays loaded for as long as the JVM runs.
    @SuppressWarnings("restricted")
    static synchronized SymbolLookup loader() {
        if (loader == null) {
            byte[] bytes = read((extension().equals(".dll") ? "bin" : "lib") + "/libwick-loader" + extension());
            try {
                Path copy = Files.createTempFile("libwick-loader", extension());
                try {
                    loader = SymbolLookup.libraryLookup(Files.write(copy, bytes), Arena.global());
                } finally {
                    if (!copy.toFile().delete()) {
                        copy.toFile().deleteOnExit();
                    }
                }
            } catch (IOException | IllegalArgumentException failure) {
                throw new WickException(
                        WICK_SYSTEM,
                        "cannot load Wick's loader from " + System.getProperty("java.io.tmpdir")
                                + "; set java.io.tmpdir to a folder that can be written and allows programs",
                        failure);
            }
        }
        return loader;
    }

    private static byte[] read(String path) {
        try {
            String target = target();
            try (InputStream file = NativeFiles.class.getResourceAsStream("dist/" + target + "/" + path)) {
                if (file == null) {
                    throw new WickException(WICK_UNSUPPORTED, "this jar of Wick has no module for " + target);
                }
                return file.readAllBytes();
            }
        } catch (IOException failure) {
            throw new WickException(WICK_SYSTEM, "cannot read " + path + " from Wick's jar", failure);
        }
    }

    private static String extension() {
        String name = System.mapLibraryName("wick");
        return name.substring(name.lastIndexOf('.'));
    }

    /// The name that `./dev dist` gives this platform.
    private static String target() throws IOException {
        String system = System.getProperty("os.name");
        String cpu = System.getProperty("os.arch").replace("amd64", "x86_64");
        if (system.equals("Linux")) {
            // The C library of this process counts, as a system may have both.
            Path maps = Path.of("/proc/self/maps");
            boolean isMusl =
                    Files.isReadable(maps) && Files.readString(maps, ISO_8859_1).contains("/ld-musl-");
            return (isMusl ? "linux-musl-" : "linux-") + cpu;
        }
        return (system.startsWith("Windows") ? "windows" : system.startsWith("Mac") ? "macos" : system) + "-" + cpu;
    }
}
