package dev.wick.example;

import dev.wick.WickException;
import dev.wick.minestom.BlockBuffer;
import dev.wick.minestom.CarriedLight;
import dev.wick.minestom.StoreLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** A server that shows all of wick-minestom. It checks no account, so it listens on loopback alone. */
public final class ExampleServer {
    private static final String USAGE =
            "usage: ./dev java example [--port NUMBER] [--pack FILE] [--schematic FILE] [--saves FOLDER]";

    /** A file that is null stands for the built-in one. */
    record Options(int port, Path pack, Path schematic, Path saves) {
        static Options parse(String... args) {
            int port = 25565;
            Path pack = null;
            Path schematic = null;
            Path saves = Path.of("");
            for (int i = 0; i < args.length; i += 2) {
                switch (args[i]) {
                    case "--port" -> port = parsePort(valueOf(args, i));
                    case "--pack" -> pack = existing(valueOf(args, i));
                    case "--schematic" -> schematic = existing(valueOf(args, i));
                    case "--saves" -> saves = Path.of(valueOf(args, i));
                    default -> throw new IllegalArgumentException("there is no option " + args[i] + "\n" + USAGE);
                }
            }
            return new Options(port, pack, schematic, saves);
        }

        private static String valueOf(String[] args, int option) {
            if (option + 1 == args.length) {
                throw new IllegalArgumentException(args[option] + " needs a value");
            }
            return args[option + 1];
        }

        private static Path existing(String file) {
            if (!Files.isRegularFile(Path.of(file))) {
                throw new IllegalArgumentException("there is no file " + file);
            }
            return Path.of(file);
        }

        private static int parsePort(String text) {
            if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65535) {
                throw new IllegalArgumentException("--port takes a number up to 65535, not " + text);
            }
            return Integer.parseInt(text);
        }
    }

    private ExampleServer() {}

    public static void main(String[] args) {
        if (args.length == 1 && args[0].equals("--help")) {
            System.out.println(USAGE);
            return;
        }
        try {
            int port = start(Options.parse(args));
            System.out.printf(
                    "Join localhost:%d with Minecraft %s. Ctrl-C stops the server.%n",
                    port, MinecraftServer.VERSION_NAME);
        } catch (IOException | WickException | IllegalArgumentException e) {
            fail(e.getMessage());
        }
    }

    /** Returns the port, which the system chooses if the options say 0. */
    static int start(Options options) throws IOException {
        checkIsFree(options.port);
        MinecraftServer server = MinecraftServer.init();
        Arenas arenas = new Arenas(
                options.pack == null
                        ? StoreLoader.builder().open(Scenes.packCourtyard())
                        : StoreLoader.open(options.pack));
        BlockBuffer clipboard =
                options.schematic == null ? Scenes.dome() : BlockBuffer.readSchematic(options.schematic);
        new Commands(arenas, clipboard, options.saves).register();

        GlobalEventHandler events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(arenas.get(1).instance());
            event.getPlayer().setRespawnPoint(arenas.spawn());
        });
        events.addListener(PlayerSpawnEvent.class, event -> {
            if (event.isFirstSpawn()) {
                welcome(event.getPlayer());
            }
        });
        server.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), options.port));
        return MinecraftServer.getServer().getPort();
    }

    /** Minestom would answer with a stack trace. */
    private static void checkIsFree(int port) throws IOException {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            throw new IOException("cannot listen on port " + port + ": " + e.getMessage(), e);
        }
    }

    private static void welcome(Player player) {
        player.setGameMode(GameMode.CREATIVE);
        player.setItemInMainHand(ItemStack.of(Material.TORCH));
        var _ = CarriedLight.inHands(player); // it goes out when the player leaves
        player.sendMessage(Commands.HELP);
    }

    private static void fail(String message) {
        System.err.println("example: " + message);
        System.exit(2);
    }
}
