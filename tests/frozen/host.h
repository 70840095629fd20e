// A host that includes whichever version of the headers the build gives it.

#ifndef TESTS_FROZEN_HOST_H
#define TESTS_FROZEN_HOST_H

#include <wick/edit.h>
#include <wick/gen.h>
#include <wick/layers.h>
#include <wick/light.h>
#include <wick/loader.h>
#include <wick/plane.h>
#include <wick/store.h>
#include <wick/world.h>

#include "support/check.h"

enum { AIR, STONE, LOG, TORCH, CHEST, STATES };
enum { PLAINS, DESERT };
enum { TORCH_LIGHT = 14 };

// The host's own world is a row of chunks along x, each of one section.
enum { CHUNKS = 3 };

typedef struct own_chunk {
    uint8_t cells[WICK_SECTION_CELLS];
    uint32_t biomes[WICK_SECTION_BIOMES];
    uint32_t payload_cell, payload_length; // it has one at most
    char payload[8];
} own_chunk;

// What outlasts a swap on the host's side. A release's fixtures hold these bytes, so a field that a
// later release adds goes under #if WICK_ABI_MINOR.
typedef struct host_memory {
    wick_handle world, house, house_edit, far_edit, lamp;
    wick_handle map, coded, arena, arena_world, wall_edit, pipeline;
    wick_handle audience, land, players, alice, bob;
    wick_handle plane, candle, ambient;
    own_chunk chunks[CHUNKS];
#if WICK_ABI_MINOR >= 1
    wick_handle clipboard, copied, shown_world;
    uint64_t shown_version;
#endif
} host_memory;

typedef struct host {
    wick_loader wick;
    wick_world_api worlds;
    wick_light_api light;
    wick_edit_api edits;
    wick_store_api stores;
    wick_gen_api gen;
    wick_layers_api layers;
    wick_plane_api planes;

    wick_supplier supplier;
    wick_codec codec;
    host_memory kept;

    // From the events of the own world: the light of its sections, by chunk and kind.
    uint8_t levels[CHUNKS][2][WICK_LIGHT_BYTES];
    // All events but those of light. Their data is gone.
    wick_event heard[256];
    uint32_t heard_count;
} host;

// Calls a table of the host `h`, and fails the test if that fails.
#define CALL(function, ...) assert_ok(h->function(h->wick.engine, __VA_ARGS__, &error))
// The three arguments of a whole array.
#define ARRAY(array) (array), COUNT_OF(array), sizeof *(array)

// The engine has no workers and its clock stands still, so runs repeat exactly.
host *host_open(const char *module);
// The same with other names for the states and biomes, by WICK_NAME_*, and with more options.
host *host_open_with(const char *module, const char *const names[][STATES],
                     wick_engine_options options);
void host_close(host *h);

// Ticks until nothing is pending, and leaves the events in the queue.
void host_settle(host *h, wick_handle world);
// Drains the queue of a world or a plane.
void host_poll(host *h, wick_handle source);
// The one event that was heard of this kind and subject at this x.
const wick_event *host_heard(const host *h, uint32_t kind, wick_handle subject, int32_t x);

typedef struct bytes {
    uint8_t *data; // from malloc
    size_t length;
} bytes;

// A wick_write_fn whose context is a `bytes`.
wick_status bytes_add(void *context, const void *data, uint64_t length);

#endif
