// The names in a pack, what light knows of its states, and stand-ins for names that are unknown.

#ifndef WICK_STORE_PACK_NAMES_H
#define WICK_STORE_PACK_NAMES_H

#include <wick/store.h>

#include "section/payloads.h"
#include "world/encoding.h"

// The names that an engine's registry has lacked. They are the engine's, so that a stand-in keeps
// its meaning when an edit copies it from one store to another. Any thread may use them.
typedef struct stand_ins {
    mutex lock;
    const host_services *services;
    payload **names; // by stand-in, from the first
    size_t count, capacity;
    map by_hash; // an index plus one, under the name's hash or the next free key
} stand_ins;

void stand_ins_init(stand_ins *unknown, const host_services *services);
void stand_ins_free(stand_ins *unknown);
void stand_ins_save(const stand_ins *unknown, writer *out);
wick_status stand_ins_restore(stand_ins *unknown, reader *in, wick_error *error);

// Finds or makes the stand-in for a name.
wick_status stand_in_for(stand_ins *unknown, const char *text, uint32_t length, uint32_t *id,
                         wick_error *error);
// The name lasts as long as the engine. NULL for an id that is no stand-in.
const payload *stood_in_for(stand_ins *unknown, uint32_t id);

wick_status pack_names_write(const name_table *names, stand_ins *unknown, writer *out,
                             wick_error *error);

// One name of a pack. It points into the pack's directory.
typedef struct pack_name {
    const char *text;
    const uint8_t *faces; // as in wick_block_info, or NULL for none
    uint16_t length;
    uint8_t emission, opacity;
    // Set by pack_names_resolve.
    bool differs; // the registry describes the state otherwise
    uint32_t id;
} pack_name;

typedef struct pack_names {
    pack_name *kinds[NAME_KINDS];
    uint32_t counts[NAME_KINDS];
    bool merged; // two have the same id, so chunks would now be encoded otherwise
} pack_names;

// Leaves damage in the reader. Free the names in any case.
wick_status pack_names_read(pack_names *names, const host_services *services, reader *in,
                            wick_error *error);
void pack_names_free(pack_names *names, const host_services *services);

// Gives each name the registry's id or a stand-in, and reports those.
wick_status pack_names_resolve(pack_names *names, registry *states, stand_ins *unknown,
                               const wick_unpack_options *options, wick_error *error);

#endif
