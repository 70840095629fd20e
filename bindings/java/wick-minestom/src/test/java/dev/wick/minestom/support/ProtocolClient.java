package dev.wick.minestom.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.LightKind;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import net.kyori.adventure.nbt.BinaryTagTypes;

/**
 * As much of a client of Minecraft 26.2 as it takes to log in over TCP and hold the light that it is sent. It uses
 * nothing of Minestom's.
 */
public final class ProtocolClient implements AutoCloseable {
    public record Position(int x, int z) {}

    private static final int PROTOCOL = 776;
    private static final int PATIENCE_MILLISECONDS = 60_000;

    private final Socket socket;
    private final DataInputStream in;
    private final Map<Position, ClientLight> chunks = new HashMap<>();
    private boolean isCompressed;
    private int bossBarPackets;
    private String lastMessage;

    public ProtocolClient(int port, String name) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(PATIENCE_MILLISECONDS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        logIn(port, name);
        configure();
    }

    public Map<Position, ClientLight> chunks() {
        return chunks;
    }

    public int bossBarPackets() {
        return bossBarPackets;
    }

    /** Sends a command, without its slash. */
    public void command(String line) throws IOException {
        send(0x07, string(line));
    }

    /** Handles packets up to the next message in the chat, which must be plain text, and returns that. */
    public String nextMessage() throws IOException {
        boolean isMessage = false;
        while (!isMessage) {
            isMessage = receive();
        }
        return lastMessage;
    }

    /** Handles one packet of the state "play", and returns whether it was a message in the chat. */
    public boolean receive() throws IOException {
        DataInputStream packet = read();
        switch (varInt(packet)) {
            case 0x09 -> bossBarPackets++;
            case 0x0B -> send(0x0B, ByteBuffer.allocate(4).putFloat(64).array()); // a batch of chunks has ended
            case 0x20 -> throw new IOException("the server has disconnected the client");
            case 0x25 -> {
                int z = packet.readInt();
                chunks.remove(new Position(packet.readInt(), z));
            }
            case 0x2C -> send(0x1C, packet.readAllBytes()); // keep alive
            case 0x2D -> readChunk(packet);
            case 0x30 ->
                readLight(packet, chunks.getOrDefault(new Position(varInt(packet), varInt(packet)), new ClientLight()));
            case 0x48 -> send(0x00, varInt(varInt(packet))); // a teleport
            case 0x52 -> chunks.clear(); // another world
            case 0x79 -> {
                lastMessage = packet.readByte() == BinaryTagTypes.STRING.id()
                        ? packet.readUTF()
                        : BinaryTagTypes.COMPOUND.read(packet).getString("text");
                return true;
            }
            default -> {}
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void logIn(int port, String name) throws IOException {
        byte[] portBytes = ByteBuffer.allocate(2).putShort((short) port).array();
        send(0x00, varInt(PROTOCOL), string("localhost"), portBytes, varInt(2));
        send(0x00, string(name), ByteBuffer.allocate(16).putInt(name.hashCode()).array());
        while (true) {
            int id = varInt(read());
            if (id == 0x02) {
                send(0x03);
                return;
            } else if (id != 0x03) {
                throw new IOException("the login was answered with packet " + id);
            }
            isCompressed = true;
        }
    }

    private void configure() throws IOException {
        for (int id = varInt(read()); id != 0x03; id = varInt(read())) {
            if (id == 0x0E) {
                send(0x07, varInt(0)); // it knows no data pack
            }
        }
        send(0x03);
    }

    private void readChunk(DataInputStream packet) throws IOException {
        Position at = new Position(packet.readInt(), packet.readInt());
        for (int heightmaps = varInt(packet); heightmaps > 0; heightmaps--) {
            varInt(packet);
            packet.skipNBytes(8L * varInt(packet));
        }
        packet.skipNBytes(varInt(packet));
        for (int blockEntities = varInt(packet); blockEntities > 0; blockEntities--) {
            packet.skipNBytes(3);
            varInt(packet);
            if (packet.readByte() != 0) {
                BinaryTagTypes.COMPOUND.read(packet);
            }
        }
        chunks.put(at, new ClientLight());
        readLight(packet, chunks.get(at));
    }

    private static void readLight(DataInputStream packet, ClientLight into) throws IOException {
        BitSet sky = mask(packet);
        BitSet block = mask(packet);
        BitSet emptySky = mask(packet);
        BitSet emptyBlock = mask(packet);
        into.apply(LightKind.SKY, sky, emptySky, arrays(packet));
        into.apply(LightKind.BLOCK, block, emptyBlock, arrays(packet));
        if (packet.available() > 0) {
            throw new IOException("there are bytes after a packet's light");
        }
    }

    private static BitSet mask(DataInputStream packet) throws IOException {
        long[] words = new long[varInt(packet)];
        for (int i = 0; i < words.length; i++) {
            words[i] = packet.readLong();
        }
        return BitSet.valueOf(words);
    }

    private static List<byte[]> arrays(DataInputStream packet) throws IOException {
        List<byte[]> arrays = new ArrayList<>();
        for (int count = varInt(packet); count > 0; count--) {
            arrays.add(packet.readNBytes(varInt(packet)));
        }
        return arrays;
    }

    private DataInputStream read() throws IOException {
        DataInputStream frame = stream(in.readNBytes(varInt(in)));
        if (!isCompressed || varInt(frame) == 0) {
            return frame;
        }
        try (InflaterInputStream inflated = new InflaterInputStream(frame)) {
            return stream(inflated.readAllBytes());
        }
    }

    private void send(int id, byte[]... fields) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        if (isCompressed) {
            body.write(0); // too short to be
        }
        body.write(varInt(id));
        for (byte[] field : fields) {
            body.write(field);
        }
        socket.getOutputStream().write(prefixed(body.toByteArray()));
    }

    private static DataInputStream stream(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    private static byte[] string(String text) {
        return prefixed(text.getBytes(UTF_8));
    }

    private static byte[] prefixed(byte[] bytes) {
        byte[] length = varInt(bytes.length);
        return ByteBuffer.allocate(length.length + bytes.length)
                .put(length)
                .put(bytes)
                .array();
    }

    private static byte[] varInt(int value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            bytes.write(rest | 0x80);
        }
        bytes.write(rest);
        return bytes.toByteArray();
    }

    private static int varInt(DataInputStream from) throws IOException {
        int value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = from.readByte();
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
