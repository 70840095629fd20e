// wick.world/1: a live world. The host reports what it loads and changes, ticks the world, and
// applies the events that come back. light.h has the events and queries of its light.
//
// Threads. Calls marked "notice" may come from any thread, during other calls and from a
// supplier's callbacks too. Every other call on a world, in any table, needs the world to itself:
// any thread may make it, and another thread's call meanwhile gets WICK_BUSY. Different worlds are
// independent. No other thread's call may overlap a swap, registry_changed, or the destruction of a
// handle that it uses.

#ifndef WICK_WORLD_H
#define WICK_WORLD_H

#include "base.h"
#include "event.h"
#include "supplier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_WORLD_API "wick.world/1"

// More flags of a world, beside those of supplier.h.
#define WICK_WORLD_BOUNDED 0x100U // chunks outside the bounds never exist
#define WICK_WORLD_UNLIT 0x200U   // keep no light at all
// Since 1.1. tick_worlds and worlds_with_events leave it out, as for a world with its own thread.
#define WICK_WORLD_OWN_TICK 0x400U
// Since 1.1. Any thread may read the world's light at any time, with the read_* calls of light.h.
// The module then holds the light of every loaded chunk, so the host needs no copy of its own.
#define WICK_WORLD_PUBLISHED 0x800U
// Since 1.1. A chunk is not WICK_CHUNK_LIT, and has no events, until it is first complete. The
// outermost loaded chunks thus have no light: load one more ring than is shown.
#define WICK_WORLD_COMPLETE_ONLY 0x1000U
// Since 1.1. There is no WICK_EVENT_LIGHT, for a host that takes its light by queries or packets.
// WICK_EVENT_CHUNK_LIT still says when. A store's world cannot have it.
#define WICK_WORLD_NO_LIGHT_EVENTS 0x2000U

#define WICK_MAX_AREA_CHUNKS 1024U

typedef struct wick_world_options {
    uint32_t size;
    uint32_t flags;  // WICK_WORLD_*
    int32_t min_y;   // a multiple of 16
    uint32_t height; // a multiple of 16, from 16 to WICK_MAX_HEIGHT
    // Its functions and context must outlive the world, across swaps.
    const wick_supplier *supplier;
    // With WICK_WORLD_BOUNDED, the first and last chunk on each axis.
    int32_t min_chunk_x, min_chunk_z, max_chunk_x, max_chunk_z;
    // The most chunks that are lit together, up to WICK_MAX_AREA_CHUNKS. Larger areas waste less on
    // their borders; smaller ones hold a thread for less time. Default: 64.
    uint32_t area_chunks;
    // In place of `supplier`, a store; see store.h. It has one world at most: a second gets
    // WICK_LIMIT. The world takes the store's height, bounds and flags, and only `area_chunks` and
    // the flags that a store cannot have from here. It ignores WICK_LOAD_TRUSTED, as the store
    // knows, and refuses set_supplier and exclude_chunk.
    wick_handle store;
} wick_world_options;

// The light that the host holds for the chunk is right: the module said that it could be stored as
// trusted, and has sent no event for the chunk since.
#define WICK_LOAD_TRUSTED 1U

// Work on chunks of higher priority comes first, though none waits for ever.
#define WICK_MAX_PRIORITY 7U

// The change carries both states. If light sees no difference between them, it costs nothing.
#define WICK_CHANGE_STATES 1U

// An element of an array: one block that has changed.
typedef struct wick_block_change {
    int32_t x, y, z;
    uint32_t flags; // WICK_CHANGE_*
    uint32_t old_state, new_state;
} wick_block_change;

// Also wait for background tasks, running those that have not started, while the budget lasts.
// With no budget the world is settled on return.
#define WICK_TICK_WAIT 1U

// The first limit that is reached ends the tick, at most one small unit of work late. A tick that
// has work always does some, unless it shares its deadline. By default there is no limit.
//
// Worlds that are ticked with the same `deadline` share it: together they end a few small units
// late at most. If it is too short for all, they take turns from one deadline to the next, and some
// ticks do nothing. A world that is ticked again with the same deadline always does some work.
typedef struct wick_tick {
    uint32_t size;
    uint32_t flags;       // WICK_TICK_*
    uint64_t number;      // unless 0, a tick with the same number as the last does nothing
    uint64_t nanoseconds; // from the start of the call
    uint64_t deadline;    // on the engine's clock, so that many worlds can share one
    // A unit is about one chunk's work. With no workers and no limit of time, runs repeat exactly.
    uint64_t units;
    // Since 1.1. The most blocks and biomes that edits set in a world in this tick. It holds back
    // nothing else. A chunk is written whole, so one that alone has more than this gets a tick to
    // itself.
    uint64_t edit_cells;
} wick_tick;

// Allocated by the host, which sets `size`.
typedef struct wick_tick_report {
    uint32_t size;
    uint32_t repeated;    // 1 if the tick did nothing because of its number
    uint64_t nanoseconds; // spent in this tick
    uint64_t units;       // done in it
    uint64_t pending;     // pieces of work that later ticks will finish; 0 when settled
    uint64_t running;     // those of them that are with background tasks
    uint64_t waiting;     // pieces that cannot go on until the host loads a chunk; not in `pending`
} wick_tick_report;

// Since 1.1. Allocated by the host, which sets `size`.
typedef struct wick_worlds_report {
    uint32_t size;
    uint32_t repeated;        // 1 if the call did nothing because of its number
    uint64_t nanoseconds;     // spent in this call
    uint64_t units;           // done in it
    uint32_t ticked_worlds;   // that had a turn
    uint32_t pending_worlds;  // that still need one; 0 when all are settled
    wick_handle failed_world; // the one whose failure the call returns, or 0
} wick_worlds_report;

// Allocated by the host, which sets `size`. Totals go on across swaps.
typedef struct wick_world_stats {
    uint32_t size;
    uint32_t loaded_chunks;
    uint64_t pending, running, waiting; // as in wick_tick_report
    uint64_t ticks;
    uint64_t last_tick_nanoseconds, longest_tick_nanoseconds, total_tick_nanoseconds;
} wick_world_stats;

typedef struct wick_world_api {
    uint32_t size;

    // Makes a world with no chunk loaded, which lasts until it or the engine is destroyed.
    // Thread: any.
    wick_status (*create_world)(wick_engine *engine, const wick_world_options *options,
                                wick_handle *world, wick_error *error);

    // Drops the world with its pending work, events and lights. No notice may be under way.
    wick_status (*destroy_world)(wick_engine *engine, wick_handle world, wick_error *error);

    // Replaces the supplier by another that lends the same blocks, as when the host's code moves.
    wick_status (*set_supplier)(wick_engine *engine, wick_handle world,
                                const wick_supplier *supplier, wick_error *error);

    // From now until it is unloaded, the supplier must lend this chunk. `flags` are WICK_LOAD_*.
    // Loading is not a change: if the blocks differ from when the neighbours were lit, report that
    // too. A chunk that is loaded already is left as it is.
    wick_status (*load_chunk)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                              int32_t chunk_z, uint32_t flags, uint32_t priority,
                              wick_error *error);

    // Forgets a chunk, and its light events that were not polled; the supplier is not called.
    // `trusted` may be NULL, and is set to 1 if the light that the host has from the events may be
    // stored as trusted, else to 0. A chunk that is not loaded is left as it is.
    wick_status (*unload_chunk)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                int32_t chunk_z, uint32_t *trusted, wick_error *error);

    // Declares that a chunk, which must not be loaded, never exists, so that its neighbours' light
    // can be complete without it. Loading it after all counts as a change to all its blocks. To
    // delete a chunk that has existed, report it as changed too.
    wick_status (*exclude_chunk)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                 int32_t chunk_z, wick_error *error);

    // Sets a loaded chunk's priority, from 0 to WICK_MAX_PRIORITY, such as by nearness to players.
    wick_status (*set_priority)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                int32_t chunk_z, uint32_t priority, wick_error *error);

    // Notices. Make one after each change, to unloaded chunks too. It may come any number of ticks
    // late, but before the chunk is next loaded. Notices merge, so their memory is bounded by the
    // chunks that they name.

    wick_status (*block_changed)(wick_engine *engine, wick_handle world, int32_t x, int32_t y,
                                 int32_t z, wick_error *error);

    // The registry may be called, on this thread. An element may end before `flags`.
    wick_status (*blocks_changed)(wick_engine *engine, wick_handle world,
                                  const wick_block_change *changes, uint32_t count, uint32_t stride,
                                  wick_error *error);

    // Any number of the section's blocks may have changed.
    wick_status (*section_changed)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                   int32_t section_y, int32_t chunk_z, wick_error *error);

    wick_status (*chunk_changed)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                 int32_t chunk_z, wick_error *error);

    // Takes the results of background tasks and does or starts pending work. It calls the supplier
    // and the registry. `tick` and `report` may be NULL. After a failure `report` says how far it
    // got; the work that failed stays pending, behind the rest.
    wick_status (*tick)(wick_engine *engine, wick_handle world, const wick_tick *tick,
                        wick_tick_report *report, wick_error *error);

    // Moves up to `capacity` events into the host's array and sets `*count`; see event.h.
    wick_status (*poll_events)(wick_engine *engine, wick_handle world, wick_event *events,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error);

    wick_status (*world_stats)(wick_engine *engine, wick_handle world, wick_world_stats *stats,
                               wick_error *error);

    // Since 1.1.

    // Ticks all of the engine's worlds that have work, under one budget; the others cost nothing.
    // They take turns, and the next call goes on with those that have waited longest. It uses each
    // world only during its turn, and passes over one that another call is using. One world's
    // failure does not hold up the rest. `tick` and `report` may be NULL.
    // Workers tick a world, and call its supplier and the registry, if it is a store's, or if its
    // supplier is WICK_SUPPLIER_CONCURRENT and either cannot write or has
    // WICK_SUPPLIER_CONCURRENT_WRITES. Other worlds are ticked on this thread.
    // Thread: any, one at a time; a second gets WICK_BUSY.
    wick_status (*tick_worlds)(wick_engine *engine, const wick_tick *tick,
                               wick_worlds_report *report, wick_error *error);

    // Writes up to `capacity` handles of worlds that have events into the host's array, and sets
    // `*count`. A world is given, in turn with the others, until it has been polled to the end.
    // Thread: any.
    wick_status (*worlds_with_events)(wick_engine *engine, wick_handle *worlds, uint32_t capacity,
                                      uint32_t *count, wick_error *error);

    // Takes back an exclusion without loading the chunk, which counts as a change to all its
    // blocks. A chunk that is not excluded is left as it is.
    wick_status (*include_chunk)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                 int32_t chunk_z, wick_error *error);
} wick_world_api;

#ifdef __cplusplus
}
#endif

#endif
