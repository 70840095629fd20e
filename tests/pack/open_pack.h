// A pack, open as a server would have it.

#ifndef TESTS_PACK_OPEN_PACK_H
#define TESTS_PACK_OPEN_PACK_H

#include "blocks/table.h"
#include "pack/file.h"
#include "session/session.h"

// It must not move while it is open.
typedef struct open_pack {
    mc_blocks *blocks;
    session wick;
    store_ref store; // the first dimension
    pack_file file;
    wick_error error;
    mc_error why;
} open_pack;

void pack_open(open_pack *pack, const char *path);
void pack_close(open_pack *pack);

// The status of a call on the table of stores.
#define PACK_CALL(pack, call, ...)                                                                 \
    (pack)->wick.stores.call((pack)->store.engine, __VA_ARGS__, &(pack)->error)

const char *name_at(open_pack *pack, wick_handle store, int32_t x, int32_t y, int32_t z);

#endif
