package dev.wick.example;

import dev.wick.WickException;
import dev.wick.example.Arenas.Arena;
import dev.wick.minestom.BlockBuffer;
import dev.wick.minestom.BlockEdit;
import dev.wick.minestom.ServerEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.Argument;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.Player;
import net.minestom.server.tag.Tag;

/** What players may type. Only players send commands, as the server has no console. */
final class Commands {
    static final String HELP = "Your torch shines as you carry it. Try /paste, /undo, /redo, /reset, /save, /swap,"
            + " /arena for a new arena, and /join NUMBER.";

    /** An edit, and the bar that shows its progress. */
    private record Paste(BlockEdit edit, BossBar bar) {}

    private static final Tag<Paste> LAST_PASTE = Tag.Transient("last_paste");

    private final Arenas arenas;
    private final BlockBuffer clipboard;
    private final Path saves;

    Commands(Arenas arenas, BlockBuffer clipboard, Path saves) {
        this.arenas = arenas;
        this.clipboard = clipboard;
        this.saves = saves;
    }

    void register() {
        Command join = command("join", player -> player.sendMessage(HELP));
        Argument<Integer> number = ArgumentType.Integer("number");
        join.addSyntax((sender, context) -> join((Player) sender, arenas.get(context.get(number))), number);
        MinecraftServer.getCommandManager()
                .register(
                        command("arena", player -> join(player, arenas.create())),
                        join,
                        command("paste", this::paste),
                        command("undo", player -> rerun(player, "Undone", BlockEdit::undo)),
                        command("redo", player -> rerun(player, "Redone", BlockEdit::redo)),
                        command("reset", this::reset),
                        // These two take a while, and the ticks go on meanwhile.
                        command("save", player -> Thread.startVirtualThread(() -> save(player))),
                        command("swap", player -> Thread.startVirtualThread(() -> swap(player))));
        MinecraftServer.getCommandManager().setUnknownCommandCallback((sender, _) -> sender.sendMessage(HELP));
    }

    private static Command command(String name, Consumer<Player> action) {
        Command command = new Command(name);
        command.setDefaultExecutor((sender, _) -> action.accept((Player) sender));
        return command;
    }

    private void join(Player player, Arena arena) {
        if (arena == null) {
            player.sendMessage("There is no such arena");
            return;
        }
        CompletableFuture<Void> arrival = arena.instance() == player.getInstance()
                ? player.teleport(arenas.spawn())
                : player.setInstance(arena.instance(), arenas.spawn());
        report(player, "You are in arena " + arena.number(), arrival);
    }

    private void paste(Player player) {
        BlockEdit edit;
        try {
            edit = clipboard.pasteAt(player.getInstance(), player.getPosition());
        } catch (WickException doesNotFit) {
            player.sendMessage("Failed: " + doesNotFit.getMessage());
            return;
        }
        BossBar bar = BossBar.bossBar(Component.text("Building"), 0, BossBar.Color.YELLOW, BossBar.Overlay.PROGRESS);
        edit.onProgress((done, chunks) -> bar.progress((float) done / Math.max(1, chunks)));
        if (player.getAndSetTag(LAST_PASTE, new Paste(edit, bar)) instanceof Paste earlier) {
            earlier.edit.close();
        }
        follow(player, bar, "Pasted", edit.future());
    }

    private static void rerun(Player player, String done, Function<BlockEdit, CompletableFuture<Void>> run) {
        if (player.getTag(LAST_PASTE) instanceof Paste paste) {
            follow(player, paste.bar, done, run.apply(paste.edit));
        } else {
            player.sendMessage("You have pasted nothing");
        }
    }

    private void reset(Player player) {
        Arena arena = arenas.of(player.getInstance());
        report(player, "Reset arena " + arena.number(), arena.loader().reset(arena.instance()));
    }

    private void save(Player player) {
        Arena arena = arenas.of(player.getInstance());
        Path file = saves.resolve("arena-" + arena.number() + ".wickworld").toAbsolutePath();
        try {
            Files.createDirectories(file.getParent());
            arena.loader().save(arena.instance(), file);
            player.sendMessage("Saved " + file);
        } catch (IOException | WickException e) {
            player.sendMessage("Failed: " + e);
        }
    }

    private static void swap(Player player) {
        try {
            ServerEngine.get().swap();
            player.sendMessage(
                    "Swapped to a fresh copy of Wick " + ServerEngine.get().version());
        } catch (WickException e) {
            player.sendMessage("Failed, so the old module goes on: " + e.getMessage());
        }
    }

    private static void follow(Player player, BossBar bar, String done, CompletableFuture<Void> run) {
        player.showBossBar(bar);
        report(player, done, run.whenComplete((_, _) -> player.hideBossBar(bar)));
    }

    private static void report(Player player, String done, CompletableFuture<Void> work) {
        var _ = work.whenComplete(
                (_, failure) -> player.sendMessage(failure == null ? done : "Failed: " + failure.getMessage()));
    }
}
