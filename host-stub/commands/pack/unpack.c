// wick-host unpack: a pack back into a world.

#include "anvil/compression.h"
#include "cli/blocks.h"
#include "cli/command.h"
#include "cli/output.h"
#include "pack/regions.h"
#include "session/session.h"

static int report(const unpacked_world *made, bool as_json) {
    static const char *const of_settings[] = {
        [SETTINGS_NOWHERE] = "The pack has no level.dat, which the game needs to open a world.",
        [SETTINGS_OF_WORLD] = "The world keeps its own settings.",
        [SETTINGS_OF_PACK] = "Wrote level.dat too."};
    const uint64_t *count = made->chunks;
    uint64_t all =
        count[EXPORT_EXACT] + count[EXPORT_NEW] + count[EXPORT_CHANGED] + count[EXPORT_ORPHANED];
    if (count[EXPORT_CHANGED] > 0)
        cli_warn("%s chunks have changed since they were packed; they keep their other tags, and "
                 "the game will work out their heightmaps",
                 cli_count(count[EXPORT_CHANGED]).text);
    if (count[EXPORT_ORPHANED] > 0)
        cli_warn("a program has replaced the store's data, so %s chunks are written as new ones, "
                 "without their entities and other tags",
                 cli_count(count[EXPORT_ORPHANED]).text);
    if (as_json)
        return cli_print_json(
            json_pack("{so sI sI sI sI sI sI sb}", "out", cli_json_text(made->folder), "chunks",
                      (json_int_t)all, "exact", (json_int_t)count[EXPORT_EXACT], "changed",
                      (json_int_t)count[EXPORT_CHANGED], "regions", (json_int_t)made->regions,
                      "with_entities", (json_int_t)made->sidecars[SIDECAR_ENTITIES], "with_poi",
                      (json_int_t)made->sidecars[SIDECAR_POI], "level_dat",
                      made->settings == SETTINGS_OF_PACK),
            STATUS_SUCCESS);
    cli_print_line("Wrote %s chunks into %s.", cli_count(all).text, made->folder);
    if (count[EXPORT_EXACT] > 0)
        cli_print_line("%s of them are byte for byte as the game saved them.",
                       cli_count(count[EXPORT_EXACT]).text);
    if (made->sidecars[SIDECAR_ENTITIES] + made->sidecars[SIDECAR_POI] > 0)
        cli_print_line("Chunks with entities: %s. With points of interest: %s.",
                       cli_count(made->sidecars[SIDECAR_ENTITIES]).text,
                       cli_count(made->sidecars[SIDECAR_POI]).text);
    cli_print_line("%s", of_settings[made->settings]);
    return STATUS_SUCCESS;
}

static int run(const command *self, int argc, char **argv) {
    const char *path = NULL, *out = NULL;
    cli_list block_files = {0};
    const cli_option options[] = {
        {"FILE", .help = "a .wickworld pack", .text = &path},
        {"--out", "WORLD", "the world's folder, which is made if need be", .text = &out,
         .required = true},
        cli_blocks_option(&block_files),
        {0},
    };
    common_options common;
    int status;
    if (!cli_parse(self, options, argc, argv, &common, &status))
        return status;
    if (!*out)
        return cli_usage_error(self, &common, "--out needs a folder");
    problem why;
    session wick;
    wick_store_api api;
    unpacked_world made;
    block_table *blocks = cli_load_blocks(&block_files, UNKNOWN_BLOCKS_TRANSPARENT, &why);
    bool opened = blocks && session_open(&wick, &common, block_table_registry(blocks), &why);
    bool done = opened && session_bind(&wick, WICK_STORE_API, &api, sizeof api, &why) &&
                pack_to_regions(&(store_ref){.api = &api, .engine = wick.loader.engine}, blocks,
                                path, out, ANVIL_ZLIB, &made, &why);
    if (opened)
        session_close(&wick);
    block_table_destroy(blocks);
    return done ? report(&made, common.json) : cli_fail(&common, &why);
}

const command unpack_command = {
    .name = "unpack",
    .summary = "write a pack as a saved world",
    .details =
        "Chunks, entities and points of interest go where the game keeps the pack's dimension.\n"
        "Their folders must be empty or absent, and a level.dat that is there is kept: nothing\n"
        "is overwritten.\n",
    .run = run,
};
