package dev.wick.minestom.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.world.DimensionType;

/** Reads region files with Minestom's own loader. */
public final class Regions {
    private static final int SECTOR = 4096;
    private static final byte ZLIB = 2;

    private Regions() {}

    /** The loader opens files for writing, so it gets copies, in {@code scratch}. */
    public static AnvilLoader loader(Path regionFolder, Path scratch) throws IOException {
        Path copies = Files.createDirectories(scratch.resolve("dimensions/minecraft/overworld/region"));
        List<Path> files;
        try (Stream<Path> listed = Files.list(regionFolder)) {
            files = listed.toList();
        }
        for (Path file : files) {
            Files.write(copies.resolve(file.getFileName()), withChainsRenamed(Files.readAllBytes(file)));
        }
        return new AnvilLoader(scratch, DimensionType.OVERWORLD.key());
    }

    /** Minestom's loader drops a chunk that has a chain under its old name. Such chunks are appended anew. */
    private static byte[] withChainsRenamed(byte[] region) throws IOException {
        ByteBuffer old = ByteBuffer.wrap(region);
        ByteArrayOutputStream appended = new ByteArrayOutputStream();
        int sectors = Math.ceilDiv(region.length, SECTOR);
        for (int entry = 0; entry < SECTOR && sectors > 2; entry += Integer.BYTES) {
            int start = (old.getInt(entry) >>> 8) * SECTOR;
            if (start == 0 || region[start + 4] != ZLIB) {
                continue;
            }
            String nbt;
            try (InputStream in =
                    new InflaterInputStream(new ByteArrayInputStream(region, start + 5, old.getInt(start) - 1))) {
                nbt = new String(in.readAllBytes(), ISO_8859_1);
            }
            if (nbt.contains(tag("chain"))) {
                byte[] chunk =
                        inSectors(nbt.replace(tag("chain"), tag("iron_chain")).getBytes(ISO_8859_1));
                old.putInt(entry, sectors + appended.size() / SECTOR << 8 | chunk.length / SECTOR);
                appended.write(chunk);
            }
        }
        return ByteBuffer.allocate(sectors * SECTOR + appended.size())
                .put(region)
                .put(sectors * SECTOR, appended.toByteArray())
                .array();
    }

    /** A block's name as NBT has it, after its length. */
    private static String tag(String block) {
        String name = "minecraft:" + block;
        return "\0" + (char) name.length() + name;
    }

    private static byte[] inSectors(byte[] nbt) throws IOException {
        try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(nbt))) {
            byte[] packed = in.readAllBytes();
            return ByteBuffer.allocate(Math.ceilDiv(packed.length + 5, SECTOR) * SECTOR)
                    .putInt(packed.length + 1)
                    .put(ZLIB)
                    .put(packed)
                    .array();
        }
    }
}
