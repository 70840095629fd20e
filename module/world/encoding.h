// States, biomes and sections as bytes that outlast the registry's numbers.
//
// The bytes give each state and biome a number of their own, in the order of first use, and list
// the names once. Without a registry the host's numbers are written as they are, as for a swap.

#ifndef WICK_WORLD_ENCODING_H
#define WICK_WORLD_ENCODING_H

#include "base/map.h"
#include "section/unpacked.h"
#include "world/registry.h"

enum { NAME_KINDS = 2, MAX_NAME_BYTES = UINT16_MAX };

// Starts as {.services = services, .registry = it or NULL}. A `kind` is a WICK_NAME_*.
typedef struct name_table {
    const host_services *services;
    registry *registry;
    struct {
        uint32_t *ids; // the host's, by our number
        size_t count, capacity;
        map numbers; // while writing: by id, our number plus one
    } kinds[NAME_KINDS];
} name_table;

void names_free(name_table *names);

// An id's number, which is the next one if the id is new. Sets `*refused` without memory.
uint32_t names_number(name_table *names, uint32_t kind, uint32_t id, bool *refused);

// A name as a message may show it: ASCII, on one line.
typedef struct printable_name {
    char text[256];
} printable_name;

printable_name name_printable(const char *name, size_t length);

// One name, after its length. WICK_ABSENT for an id without one.
wick_status name_write(registry *states, uint32_t kind, uint32_t id, writer *out,
                       wick_error *error);
// Writes the names of all that has been encoded. WICK_ABSENT for an id without one.
wick_status names_write(const name_table *names, writer *out, wick_error *error);
// Fills an empty table, before anything is decoded. WICK_ABSENT for a name without an id.
wick_status names_read(name_table *names, reader *in, wick_error *error);

// The rest leave their failures in the writer or the reader.

void encode_id(name_table *names, uint32_t kind, uint32_t id, writer *out);
uint32_t decode_id(const name_table *names, uint32_t kind, reader *in);

// The states of `space->front`: a palette, then the game's words. Equal sections give equal bytes.
void encode_section(name_table *names, section_scratch *space, writer *out);
void decode_section(const name_table *names, section_scratch *space, reader *in);

#endif
