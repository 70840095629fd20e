// wick-host info: checks a pack and describes it.

#include "blocks/block_table.h"
#include "cli/command.h"
#include "cli/output.h"
#include "commands/pack/levels.h"
#include "pack/file.h"
#include "session/session.h"

static const char *level_name(uint32_t level) {
    return level <= WICK_PACK_SMALL ? level_names[level] : "unknown";
}

static json_t *describe(const wick_pack_info *info, uint64_t bytes) {
    json_t *bounds = info->flags & WICK_WORLD_BOUNDED
                         ? json_pack("[iiii]", info->min_chunk_x, info->min_chunk_z,
                                     info->max_chunk_x, info->max_chunk_z)
                         : json_null();
    return json_pack("{si ss so sI sI sI si si sb so si si}", "version", (int)info->version,
                     "level", level_name(info->level), "codec",
                     info->codec[0] ? cli_json_text(info->codec) : json_null(), "bytes",
                     (json_int_t)bytes, "chunks", (json_int_t)info->chunks, "trusted_chunks",
                     (json_int_t)info->trusted_chunks, "min_y", info->min_y, "height",
                     (int)info->height, "sky", !(info->flags & WICK_WORLD_NO_SKY), "bounds", bounds,
                     "states", (int)info->states, "biomes", (int)info->biomes);
}

static void print(const char *path, const wick_pack_info *info, uint64_t bytes) {
    cli_print_line("%s: %s, and every checksum is right", path, cli_bytes(bytes).text);
    cli_print_line("  format   version %u, level %s%s%s", info->version, level_name(info->level),
                   info->codec[0] ? ", codec " : "", info->codec);
    cli_print_line("  chunks   %s, of which %s have trusted light", cli_count(info->chunks).text,
                   cli_count(info->trusted_chunks).text);
    cli_print_line("  height   y %d to %d, %s", info->min_y, info->min_y + (int)info->height - 1,
                   info->flags & WICK_WORLD_NO_SKY ? "no sky" : "with a sky");
    if (info->flags & WICK_WORLD_BOUNDED)
        cli_print_line("  bounds   chunks %d, %d to %d, %d", info->min_chunk_x, info->min_chunk_z,
                       info->max_chunk_x, info->max_chunk_z);
    cli_print_line("  names    %s for states, %s for biomes", cli_count(info->states).text,
                   cli_count(info->biomes).text);
}

static bool examine(const common_options *common, const char *path, const buffer *bytes,
                    wick_pack_info *info, problem *why) {
    session wick;
    wick_store_api api;
    wick_error error;
    block_table *blocks = block_table_create(why);
    bool opened = blocks && session_open(&wick, common, block_table_registry(blocks), why);
    bool done =
        opened && session_bind(&wick, WICK_STORE_API, &api, sizeof api, why) &&
        (api.pack_info(wick.loader.engine, bytes->bytes, bytes->size, info, &error) == WICK_OK ||
         problem_set(why, "%s: %s", path, error.message));
    if (opened)
        session_close(&wick);
    block_table_destroy(blocks);
    return done;
}

static int run(const command *self, int argc, char **argv) {
    const char *path = NULL;
    const cli_option options[] = {{"FILE", .help = "a .wickworld pack", .text = &path}, {0}};
    common_options common;
    int status;
    if (!cli_parse(self, options, argc, argv, &common, &status))
        return status;
    problem why;
    buffer bytes = {0};
    wick_pack_info info = {.size = sizeof info};
    bool done = pack_file_read(path, &bytes, &why) && examine(&common, path, &bytes, &info, &why);
    uint64_t size = bytes.size;
    buffer_free(&bytes);
    if (!done)
        return cli_fail(&common, &why);
    if (common.json)
        return cli_print_json(describe(&info, size), STATUS_SUCCESS);
    print(path, &info, size);
    return STATUS_SUCCESS;
}

const command info_command = {
    .name = "info",
    .summary = "check a pack and say what it holds",
    .run = run,
};
