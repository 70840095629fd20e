// The calls of wick.store/1 that have files of their own. abi/wick/store.h describes them.

#ifndef WICK_STORE_CALLS_H
#define WICK_STORE_CALLS_H

#include <wick/store.h>

// Declares store_NAME with the type of the table's entry.
#define STORE_CALL(name) __typeof__(*((wick_store_api *)0)->name) store_##name

// reading.c
STORE_CALL(get_block);
STORE_CALL(get_section);
STORE_CALL(view_blocks);
STORE_CALL(get_biomes);
STORE_CALL(list_payloads);
STORE_CALL(get_payload);
STORE_CALL(get_chunk_data);
STORE_CALL(get_store_data);
STORE_CALL(get_light);
STORE_CALL(get_heightmap);

// writing.c
STORE_CALL(set_block);
STORE_CALL(set_section);
STORE_CALL(set_biomes);
STORE_CALL(set_payload);
STORE_CALL(set_chunk_data);
STORE_CALL(set_store_data);
STORE_CALL(set_heightmap);
STORE_CALL(set_light);
STORE_CALL(trust_light);
STORE_CALL(remove_chunk);

STORE_CALL(relight);     // relight.c
STORE_CALL(reset_store); // reset.c

// pack/
STORE_CALL(pack);
STORE_CALL(unpack);
STORE_CALL(pack_info);
STORE_CALL(list_members);
STORE_CALL(join_members);

#endif
