#include "commands/pack/repack.h"

#include "cli/output.h"
#include "commands/pack/levels.h"
#include "pack/file.h"
#include "pack/spool.h"

static bool copy_member(const pack_file *pack, const wick_pack_member *member, store_ref store,
                        spool *out, mc_error *why) {
    if (member->kind != WICK_MEMBER_DIMENSION)
        return spool_add_copy(out, member, why);
    if (!pack_file_unpack(pack, member, &store, why))
        return false;
    const bool done = spool_add_store(out, member->name, &store, why);
    store.api->destroy_store(store.engine, store.handle, NULL);
    return done;
}

static bool write_again(store_ref *store, const char *path, const char *out, uint32_t level,
                        uint64_t *bytes, mc_error *why) {
    pack_file pack;
    spool members = {0};
    bool done = pack_file_map(&pack, store, path, why) &&
                pack_file_check(&pack, store, &(wick_pack_info){0}, why);
    if (done && pack.members->bytes == pack.bytes) { // the pack of a single store stays one
        done = pack_file_unpack(&pack, pack.members, store, why) &&
               pack_file_write(store, level, out, bytes, why);
    } else {
        done = done && spool_open(&members, out, level, why);
        for (uint32_t i = 0; done && i < pack.member_count; i++)
            done = copy_member(&pack, &pack.members[i], *store, &members, why);
        done = done && spool_finish(&members, store, bytes, why);
    }
    spool_close(&members);
    pack_file_close(&pack);
    return done;
}

// Straight from store to pack, as region files would lose its bounds, its trust and a server's
// data.
int repack(const world_options *options, const char *out, uint32_t level) {
    mc_error why;
    session wick;
    uint64_t bytes = 0;
    mc_blocks *blocks = world_options_load_blocks(options, &why);
    bool opened = blocks && session_open(&wick, &options->common, mc_blocks_registry(blocks), &why);
    store_ref store = opened ? store_ref_of(&wick, 0) : (store_ref){0};
    bool done = opened && write_again(&store, options->path, out, level, &bytes, &why);
    if (opened)
        session_close(&wick);
    mc_blocks_destroy(blocks);
    if (!done)
        return cli_fail(&options->common, &why);
    if (options->common.json)
        return cli_print_json(json_pack("{so ss sI}", "out", cli_json_text(out), "level",
                                        level_names[level], "bytes", (json_int_t)bytes),
                              STATUS_SUCCESS);
    cli_print_line("Packed %s again at level %s into %s: %s.", options->path, level_names[level],
                   out, cli_bytes(bytes).text);
    return STATUS_SUCCESS;
}
