#include "pack/open_pack.h"

#include "support/check.h"

void pack_open(open_pack *pack, const char *path) {
    common_options common = cli_defaults();
    common.module = required_env("WICK_MODULE");
    mc_error *why = &pack->why;
    pack->blocks = block_table_create(why);
    assert_done(pack->blocks &&
                    session_open(&pack->wick, &common, mc_blocks_registry(pack->blocks), why),
                why);
    pack->store = store_ref_of(&pack->wick, 0);
    assert_done(pack_file_open(&pack->store, path, why) &&
                    pack_file_map(&pack->file, &pack->store, path, why),
                why);
}

void pack_close(open_pack *pack) {
    pack_file_close(&pack->file);
    session_close(&pack->wick);
    mc_blocks_destroy(pack->blocks);
}

const char *name_at(open_pack *pack, wick_handle store, int32_t x, int32_t y, int32_t z) {
    uint32_t state;
    assert_int_equal(PACK_CALL(pack, get_block, store, x, y, z, &state), WICK_OK);
    assert_true(state < WICK_FIRST_STAND_IN);
    return mc_blocks_name(pack->blocks, state);
}
