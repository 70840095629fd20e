// wick-host info: checks a pack and describes it.

#include <stdlib.h>

#include "blocks/table.h"
#include "cli/command.h"
#include "cli/output.h"
#include "commands/pack/levels.h"
#include "pack/file.h"
#include "pack/member.h"
#include "session/session.h"

typedef struct dimension_summary {
    const char *name; // empty in the pack of a single store
    wick_pack_info info;
} dimension_summary;

typedef struct pack_summary {
    pack_file file;
    wick_pack_info first;
    dimension_summary *dimensions;
    size_t dimension_count;
    uint64_t stored, verbatim, files;
} pack_summary;

static const char *level_name(uint32_t level) {
    return level <= WICK_PACK_SMALL ? level_names[level] : "unknown";
}

static json_t *describe_store(const wick_pack_info *info) {
    json_t *bounds = info->flags & WICK_WORLD_BOUNDED
                         ? json_pack("[iiii]", info->min_chunk_x, info->min_chunk_z,
                                     info->max_chunk_x, info->max_chunk_z)
                         : json_null();
    return json_pack("{ss so sI sI si si sb so si si}", "level", level_name(info->level), "codec",
                     info->codec[0] ? cli_json_text(info->codec) : json_null(), "chunks",
                     (json_int_t)info->chunks, "trusted_chunks", (json_int_t)info->trusted_chunks,
                     "min_y", info->min_y, "height", (int)info->height, "sky",
                     !(info->flags & WICK_WORLD_NO_SKY), "bounds", bounds, "states",
                     (int)info->states, "biomes", (int)info->biomes);
}

static json_t *describe(const pack_summary *pack) {
    json_t *dimensions = json_array();
    for (size_t i = 0; i < pack->dimension_count; i++)
        dimensions = cli_json_append(
            dimensions,
            cli_json_merge(json_pack("{so}", "name", cli_json_text(pack->dimensions[i].name)),
                           describe_store(&pack->dimensions[i].info)));
    return cli_json_merge(describe_store(&pack->first),
                          json_pack("{si sI sI sI sI so}", "version", (int)pack->first.version,
                                    "bytes", (json_int_t)pack->file.size, "chunks",
                                    (json_int_t)(pack->stored + pack->verbatim), "verbatim",
                                    (json_int_t)pack->verbatim, "files", (json_int_t)pack->files,
                                    "dimensions", dimensions));
}

static void print_store(const wick_pack_info *info) {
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

static void print(const pack_summary *pack) {
    const wick_pack_info *first = &pack->first;
    cli_print_line("%s: %s, and every checksum is right", pack->file.path,
                   cli_bytes(pack->file.size).text);
    cli_print_line("  format   version %u, level %s%s%s", first->version, level_name(first->level),
                   first->codec[0] ? ", codec " : "", first->codec);
    if (pack->verbatim + pack->files > 0)
        cli_print_line("  also     %s files, and %s chunks that no store holds",
                       cli_count(pack->files).text, cli_count(pack->verbatim).text);
    for (size_t i = 0; i < pack->dimension_count; i++) {
        if (*pack->dimensions[i].name)
            cli_print_line("%s", pack->dimensions[i].name);
        print_store(&pack->dimensions[i].info);
    }
}

static bool count_verbatim(const wick_pack_member *member, uint64_t *count, mc_error *why) {
    member_reader reader = {.stored = {member->bytes, member->length}};
    mc_buffer storage = {0};
    verbatim_chunk chunk;
    bool done;
    while ((done = member_read_chunk(&reader, &storage, &chunk, why)) && chunk.nbt.bytes)
        ++*count;
    mc_buffer_free(&storage);
    member_reader_free(&reader);
    return done;
}

static bool summarise_member(pack_summary *pack, const store_ref *module,
                             const wick_pack_member *member, mc_error *why) {
    const member_role role = member_role_of(member, NULL);
    pack->files += role == MEMBER_FILE;
    if (role == MEMBER_CHUNKS && strstr(member->name, "/region/r."))
        return count_verbatim(member, &pack->verbatim, why);
    if (role != MEMBER_DIMENSION)
        return true;
    wick_error error;
    dimension_summary *next = &pack->dimensions[pack->dimension_count++];
    *next = (dimension_summary){member->name, {.size = sizeof next->info}};
    const wick_status status =
        module->api->pack_info(module->engine, member->bytes, member->length, &next->info, &error);
    pack->stored += next->info.chunks;
    return store_ok(status, &error, why);
}

static bool summarise(pack_summary *pack, const store_ref *module, const char *path,
                      mc_error *why) {
    if (!pack_file_map(&pack->file, module, path, why) ||
        !pack_file_check(&pack->file, module, &pack->first, why))
        return false;
    pack->dimensions = calloc(pack->file.member_count, sizeof *pack->dimensions);
    if (!pack->dimensions)
        return mc_fail(why, "out of memory");
    for (uint32_t i = 0; i < pack->file.member_count; i++)
        if (!summarise_member(pack, module, &pack->file.members[i], why))
            return mc_error_prefix(why, "%s: %s", path, pack->file.members[i].name);
    return true;
}

static bool examine(const common_options *common, const char *path, pack_summary *pack,
                    mc_error *why) {
    session wick;
    mc_blocks *blocks = block_table_create(why);
    bool opened = blocks && session_open(&wick, common, mc_blocks_registry(blocks), why);
    store_ref store = opened ? store_ref_of(&wick, 0) : (store_ref){0};
    bool done = opened && summarise(pack, &store, path, why);
    if (opened)
        session_close(&wick);
    mc_blocks_destroy(blocks);
    return done;
}

static int run(const command *self, int argc, char **argv) {
    const char *path = NULL;
    const cli_option options[] = {{"FILE", .help = "a .wickworld pack", .text = &path}, {0}};
    common_options common;
    int status;
    if (!cli_parse(self, options, argc, argv, &common, &status))
        return status;
    mc_error why;
    pack_summary pack = {0};
    status = STATUS_SUCCESS;
    if (!examine(&common, path, &pack, &why))
        status = cli_fail(&common, &why);
    else if (common.json)
        status = cli_print_json(describe(&pack), STATUS_SUCCESS);
    else
        print(&pack);
    free(pack.dimensions);
    pack_file_close(&pack.file);
    return status;
}

const command info_command = {
    .name = "info",
    .summary = "check a pack and say what it holds",
    .run = run,
};
