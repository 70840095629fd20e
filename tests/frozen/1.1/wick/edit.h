// wick.edit/1: large changes that are prepared on any thread, land across ticks, and can be undone.
//
// A buffer holds blocks, biomes and payloads at the cells that were set in it, and nothing about
// any other cell. Flushing a buffer to a world makes an edit, which the world's ticks write through
// the supplier and then light. A cell that the buffer does not set is never changed. To serve as a
// clipboard, a buffer also carries an origin, an extent and entities, none of which is flushed.
//
// Threads. Any thread may make any call at any time, also while another ticks, and several may use
// one buffer. Two exceptions: a call marked "enters" needs the world to itself, as in world.h, and
// no call may be under way on a buffer, edit or world that is being destroyed or released.

#ifndef WICK_EDIT_H
#define WICK_EDIT_H

#include "base.h"
#include "event.h"
#include "registry.h"
#include "supplier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_EDIT_API "wick.edit/1"

// The cells of one box.
#define WICK_MAX_BOX_CELLS 0x100000000ULL
// The chunks that one buffer touches, and the sections that it touches in each.
#define WICK_MAX_BUFFER_CHUNKS 262144U
#define WICK_MAX_BUFFER_SECTIONS 512U
// The entities of one buffer. Each has up to WICK_MAX_PAYLOAD_BYTES.
#define WICK_MAX_BUFFER_ENTITIES 0x100000U
// The entries of a brush's pattern, and the terms of its mask.
#define WICK_MAX_PATTERN_STATES 256U
#define WICK_MAX_MASK_TERMS 32U
// The radius of a region. The box around a region counts as a box, once it is cut to the bounds.
#define WICK_MAX_RADIUS 4096U

// The cells from min to max on each axis, both included. It never grows, so it has no size.
typedef struct wick_box {
    int32_t min_x, min_y, min_z;
    int32_t max_x, max_y, max_z;
} wick_box;

// An element of an array.
typedef struct wick_cell {
    int32_t x, y, z;
    uint32_t value; // a state, unless a call says otherwise
} wick_cell;

// How a buffer remembers which cells of a section were set.
#define WICK_TRACK_AUTO 0U   // linked while a few were set one by one, then a bitmap, then none
#define WICK_TRACK_LINKED 1U // in the order in which they were first set; 2 bytes for each
#define WICK_TRACK_BITMAP 2U // in the order of wick_cell_index; none once the section is full
#define WICK_TRACK_NONE 3U   // whole sections only: a call that would leave part of one is refused

typedef struct wick_buffer_options {
    uint32_t size;
    uint32_t tracking; // WICK_TRACK_*
    // Optional. The buffer takes this world's bounds and refuses cells outside them at once, where
    // otherwise flush would. It keeps no tie to the world.
    wick_handle world;
} wick_buffer_options;

// Allocated by the host, which sets `size`.
typedef struct wick_buffer_info {
    uint32_t size;
    uint32_t chunks;
    uint64_t blocks, biomes, payloads;                         // that are set
    uint64_t linked_sections, bitmap_sections, whole_sections; // with blocks, by their tracking
    uint64_t entities;                                         // Since 1.1.
} wick_buffer_info;

// What copy and paste leave out.
#define WICK_WITHOUT_AIR 1U // states with WICK_BLOCK_AIR
#define WICK_WITHOUT_BIOMES 2U
#define WICK_WITHOUT_PAYLOADS 4U
#define WICK_WITHOUT_ENTITIES 8U // Since 1.1. A world has none to copy.

// Since 1.1. A flag of paste: x, y and z are where the source's origin goes, not how far it moves.
#define WICK_PASTE_AT_ORIGIN 0x100U

// What list_cells gives, and what their `value` is.
#define WICK_LIST_BLOCKS 0U   // the state
#define WICK_LIST_BIOMES 1U   // the biome, at the lowest corner of its cube
#define WICK_LIST_PAYLOADS 2U // the payload's length

// Since 1.1: dense boxes, transforms, regions and brushes.

// Cells whose index is `skipped` are left as they are, such as a structure's voids.
#define WICK_DENSE_SKIP 1U

// An index for every cell of a box. x runs fastest, then z, then y, as in a Sponge schematic.
typedef struct wick_dense_box {
    uint32_t size;
    uint32_t flags;          // WICK_DENSE_*
    const void *indices;     // unsigned, in the machine's byte order, at any alignment
    const uint32_t *palette; // what each index stands for. Default: itself
    uint32_t palette_count;  // an index at or past this, unless it is skipped, is WICK_BAD_VIEW
    uint32_t index_bytes;    // 1, 2 or 4. Default: 4
    // For a box that is part of a larger array: the indices from the start of one row to the next,
    // and from one layer to the next. Default: no gap.
    uint64_t row_stride, layer_stride;
    uint32_t skipped;
    uint32_t reserved;
} wick_dense_box;

#define WICK_MIRROR_NONE 0U
#define WICK_MIRROR_X 1U // east and west change places
#define WICK_MIRROR_Z 2U // north and south do

// A mirror and then a turn, about the vertical line where x and z are 0. A quarter turn takes the
// point x, z to -z, x, and so the cell x, z to -1 - z, x. Sections and biome cubes stay whole.
//
// The callbacks run on the caller's thread, during the call, and their pointers last as long as
// they run. Each is optional: without it, things move but stay as they are. One that fails ends the
// call with WICK_HOST_FAILED, or with WICK_NO_MEMORY if that is what it gave.
typedef struct wick_transform {
    uint32_t size;
    uint32_t mirror; // WICK_MIRROR_*
    uint32_t turns;  // 0 to 3 quarter turns, clockwise from above: north becomes east
    uint32_t reserved;
    void *context;

    // Changes `*state`, such as a stair's facing. It is asked once for each state.
    wick_status (*map_state)(void *context, uint32_t mirror, uint32_t turns, uint32_t *state);
    // These two may give new bytes to `write`, with `sink` as its context, in any number of pieces.
    // If they give none, the bytes stay.
    wick_status (*map_payload)(void *context, uint32_t mirror, uint32_t turns, const void *bytes,
                               uint32_t length, wick_write_fn write, void *sink);
    // `position` is the entity's x, y and z after the move, and may be changed.
    wick_status (*map_entity)(void *context, uint32_t mirror, uint32_t turns, double *position,
                              const void *bytes, uint32_t length, wick_write_fn write, void *sink);
} wick_transform;

// Kinds of region. A cell is within a radius if its centre is within that and a half.
#define WICK_REGION_BOX 0U      // between two opposite corners
#define WICK_REGION_SPHERE 1U   // within the radius of x, y, z
#define WICK_REGION_CYLINDER 2U // within it of an axis along x, y or z; upright if the ends are one
#define WICK_REGION_LINE 3U     // a sphere at each cell of the straight line between the ends

// Only the cells that share a face with one outside. A cylinder's ends are left open.
#define WICK_REGION_HOLLOW 1U

typedef struct wick_region {
    uint32_t size;
    uint32_t kind;            // WICK_REGION_BOX or another kind
    uint32_t flags;           // WICK_REGION_HOLLOW
    uint32_t radius;          // ignored for a box
    int32_t x, y, z;          // a corner, the centre, or an end
    int32_t to_x, to_y, to_z; // the other corner or end, included; ignored for a sphere
} wick_region;

// A mask is a list of terms in postfix order, and a cell must pass all that are left at the end.
// So STATES, EXPOSED, NOT is the buried cells of some states.
#define WICK_MASK_STATES 0U  // has one of `states`
#define WICK_MASK_AIR 1U     // has a state with WICK_BLOCK_AIR
#define WICK_MASK_EXPOSED 2U // is not air, and shares a face with air or with no cell at all
#define WICK_MASK_NOT 3U     // fails the term before
#define WICK_MASK_AND 4U     // passes both terms before
#define WICK_MASK_OR 5U      // passes either

// An element of an array.
typedef struct wick_mask_term {
    uint32_t kind; // WICK_MASK_*
    uint32_t state_count;
    const uint32_t *states; // in any order
} wick_mask_term;

// An element of an array.
typedef struct wick_weighted_state {
    uint32_t state;
    uint32_t weight; // those of a pattern add up to between 1 and UINT32_MAX
} wick_weighted_state;

// What paint sets, and where.
typedef struct wick_brush {
    uint32_t size;
    uint32_t state; // for every cell, unless there is a pattern
    // Each cell gets one of these at random, by weight. The choice depends only on the pattern, the
    // seed and the cell's position, and is the same in every version and on every machine.
    const wick_weighted_state *pattern;
    uint32_t pattern_count, pattern_stride;
    uint64_t seed;
    const wick_mask_term *mask; // Default: every cell passes
    uint32_t mask_count, mask_stride;
} wick_brush;

// Flags of flush, undo and redo.
// Fail at a chunk that is not loaded, with nothing written if it was not loaded at the start. By
// default the edit asks for the chunk and waits. An excluded chunk always fails it.
#define WICK_EDIT_FAIL_IF_UNLOADED 1U
#define WICK_EDIT_NO_UNDO 2U // flush only: do not keep what the edit replaces
#define WICK_EDIT_FORCE 4U   // undo and redo only: also write cells that have changed since

// Each flush, undo or redo starts a run of the edit, and ends the one before with no more events.
#define WICK_RUN_FORWARD 0U // flush and redo
#define WICK_RUN_BACKWARD 1U

// Events of a world. subject: the edit. Unless one says otherwise, detail: the WICK_RUN_*.
// Every run that is not replaced ends in WRITTEN, CANCELLED or FAILED, and then in LIT.

// One chunk has been written. x, z: the chunk. value, total: as `chunks_done` and `chunks` below.
// data: a bit for each section of the world, lowest first, set if it may have changed.
#define WICK_EVENT_EDIT_PROGRESS 0x200U
// Every chunk has been written. value: as `skipped_cells` below.
#define WICK_EVENT_EDIT_WRITTEN 0x201U
// The run was cancelled; what was written stays. value, total: as for progress.
#define WICK_EVENT_EDIT_CANCELLED 0x202U
// The run cannot go on; what was written stays. x, z: the chunk at fault. value: a wick_status.
// data: a NUL-terminated message. A callback that fails, or a lack of memory, is no such cause: it
// fails the tick, and the chunk is tried again.
#define WICK_EVENT_EDIT_FAILED 0x203U
// The light events for all that the edit has written came before this one.
#define WICK_EVENT_EDIT_LIT 0x204U
// The edit waits until the host loads this chunk, or excludes it. x, z: the chunk.
#define WICK_EVENT_EDIT_WANTS_CHUNK 0x205U

// The next three come before their chunk's progress.

// Undo or redo left cells alone, as they had changed since. x, y, z: the section. value: how many.
// detail: WICK_LIST_BLOCKS or WICK_LIST_BIOMES. data: a bit for each cell or biome, by its index.
#define WICK_EVENT_EDIT_SKIPPED 0x206U
// A payload was removed or replaced. x, y, z: its cell. data: its bytes.
#define WICK_EVENT_PAYLOAD_DROPPED 0x207U
// One of the supplier's `heightmaps`, as it was when a chunk's blocks had been written. x, z: the
// chunk. detail: the kind. data: 256 int32_t, by z and then x: one more than the y of the highest
// block of that kind in the column, or the world's lowest y if there is none. While more than
// WICK_EDIT_EXACT_EVENTS wait to be polled, newer heights overwrite a chunk's last unpolled ones.
#define WICK_EVENT_HEIGHTMAP 0x208U
#define WICK_EDIT_EXACT_EVENTS 4096U

// How a run stands.
#define WICK_PHASE_WRITING 0U
#define WICK_PHASE_WRITTEN 1U
#define WICK_PHASE_CANCELLED 2U
#define WICK_PHASE_FAILED 3U

// Allocated by the host, which sets `size`. It is about the latest run.
typedef struct wick_edit_info {
    uint32_t size;
    uint32_t run;            // WICK_RUN_*
    uint32_t phase;          // WICK_PHASE_WRITING or how it ended
    uint32_t lit;            // 1 once WICK_EVENT_EDIT_LIT is in the queue
    uint32_t chunks;         // that the edit touches
    uint32_t chunks_done;    // those that are as the run wants them
    uint32_t chunks_waiting; // those that the host must load
    uint64_t skipped_cells;  // blocks and biomes
} wick_edit_info;

typedef struct wick_edit_api {
    uint32_t size;

    // Buffers. The registry and the supplier may be called, on the caller's thread.

    // Makes an empty buffer, which lasts until it or the engine is destroyed. `options` may be
    // NULL.
    wick_status (*create_buffer)(wick_engine *engine, const wick_buffer_options *options,
                                 wick_handle *buffer, wick_error *error);

    // Edits that were made from the buffer go on.
    wick_status (*destroy_buffer)(wick_engine *engine, wick_handle buffer, wick_error *error);
    wick_status (*clear_buffer)(wick_engine *engine, wick_handle buffer, wick_error *error);

    wick_status (*buffer_info)(wick_engine *engine, wick_handle buffer, wick_buffer_info *info,
                               wick_error *error);

    // Setting a block, by any call, leaves its cell with no payload, in the buffer and later in the
    // world, unless one is set after it. A store's set_block, in contrast, keeps the payload.
    wick_status (*set_block)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                             int32_t z, uint32_t state, wick_error *error);

    // Sets all or, after a failure, none. It is fastest when the cells of a section come together.
    wick_status (*set_blocks)(wick_engine *engine, wick_handle buffer, const wick_cell *cells,
                              uint32_t count, uint32_t stride, wick_error *error);

    wick_status (*fill)(wick_engine *engine, wick_handle buffer, const wick_box *region,
                        uint32_t state, wick_error *error);

    // Sets the cells of the box that hold `old_state` to `new_state`. If `world` is not 0, a cell
    // that the buffer does not set counts as what the world holds now; the call then enters that
    // world, and fails with WICK_ABSENT at a chunk that is not loaded.
    wick_status (*replace)(wick_engine *engine, wick_handle buffer, wick_handle world,
                           const wick_box *region, uint32_t old_state, uint32_t new_state,
                           wick_error *error);

    // Forgets the blocks, payloads and entities in the box, and the biomes whose cubes lie wholly
    // in it.
    wick_status (*unset)(wick_engine *engine, wick_handle buffer, const wick_box *region,
                         wick_error *error);

    // Sets the biome of every cube that the box touches.
    wick_status (*fill_biome)(wick_engine *engine, wick_handle buffer, const wick_box *region,
                              uint32_t biome, wick_error *error);

    // Copies a payload to a cell whose block the buffer sets, or else fails with WICK_ABSENT. A
    // `length` of 0 removes it.
    wick_status (*set_payload)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                               int32_t z, const void *bytes, uint32_t length, wick_error *error);

    // These three give WICK_ABSENT where the buffer has none.
    wick_status (*get_block)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                             int32_t z, uint32_t *state, wick_error *error);
    wick_status (*get_biome)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                             int32_t z, uint32_t *biome, wick_error *error);
    // Sets `*length`, and copies as much as fits into the host's `capacity` bytes.
    wick_status (*get_payload)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                               int32_t z, void *bytes, uint32_t capacity, uint32_t *length,
                               wick_error *error);

    // Writes the next cells of a WICK_LIST_* into the host's array, and sets `*count`; fewer than
    // `capacity` means that there are no more. `*cursor` starts at 0, and is good until the buffer
    // changes. Chunks come in the order in which they were first touched, their sections from the
    // bottom up, and a section's blocks in the order of its tracking.
    wick_status (*list_cells)(wick_engine *engine, wick_handle buffer, uint32_t list,
                              uint64_t *cursor, wick_cell *cells, uint32_t capacity,
                              uint32_t stride, uint32_t *count, wick_error *error);

    // Enters. Sets the box to what the world holds now, which is without edits that are still to be
    // written. `flags` are WICK_WITHOUT_*. WICK_ABSENT at a chunk that is not loaded.
    wick_status (*copy)(wick_engine *engine, wick_handle buffer, wick_handle world,
                        const wick_box *region, uint32_t flags, wick_error *error);

    // Sets in `buffer` all that `source` sets, moved by x, y and z; they may be the same buffer.
    // Biomes move by the nearest multiple of 4, and entities are added. The origin and extent of
    // `buffer` stay. `flags` are WICK_WITHOUT_* and WICK_PASTE_AT_ORIGIN.
    wick_status (*paste)(wick_engine *engine, wick_handle buffer, wick_handle source, int32_t x,
                         int32_t y, int32_t z, uint32_t flags, wick_error *error);

    // Edits. Where two runs touch the same chunk, they are written in the order of their calls.
    // Otherwise they take turns, so that a small one does not wait for a large one.

    // Queues what the buffer holds now, without copying its cells; the host may change, flush or
    // destroy the buffer at once. `flags` are WICK_EDIT_*. The edit lasts until it is released or
    // its world is destroyed. If `edit` is NULL it is released already, and its events name 0.
    wick_status (*flush)(wick_engine *engine, wick_handle world, wick_handle buffer, uint32_t flags,
                         wick_handle *edit, wick_error *error);

    // Enters. Writes the rest of the run now, with no budget, after what earlier runs have for the
    // same chunks. Ticks then light it. WICK_OK means that all is written. WICK_NOT_READY names a
    // chunk that is not loaded, after all that are have been written: load it, and call again.
    // A run that has failed gives its cause, and one that was cancelled WICK_INVALID.
    wick_status (*sync)(wick_engine *engine, wick_handle edit, wick_error *error);

    // Stops the run between two chunks, and does nothing if it has ended. Undo takes back what was
    // written, and redo writes the rest.
    wick_status (*cancel)(wick_engine *engine, wick_handle edit, wick_error *error);

    // Queues the return of the blocks, biomes and payloads that the edit first found, wherever it
    // has been written. It skips a cell whose block or payload someone else has changed since.
    wick_status (*undo)(wick_engine *engine, wick_handle edit, uint32_t flags, wick_error *error);

    // Queues the edit again wherever it has been undone, skipping likewise, or was never written.
    wick_status (*redo)(wick_engine *engine, wick_handle edit, uint32_t flags, wick_error *error);

    wick_status (*edit_info)(wick_engine *engine, wick_handle edit, wick_edit_info *info,
                             wick_error *error);

    // Ends the handle. The run goes on, with its events, and then the edit's memory is freed.
    wick_status (*release_edit)(wick_engine *engine, wick_handle edit, wick_error *error);

    // Saved bytes hold states and biomes by name, so the registry needs name_of and id_of. Any
    // later module reads them. Loading leaves the bytes the host's, and fails with WICK_DAMAGED,
    // with WICK_UNSUPPORTED for a newer format, or with WICK_ABSENT for a name that the registry
    // lacks.

    wick_status (*save_buffer)(wick_engine *engine, wick_handle buffer, wick_write_fn write,
                               void *context, wick_error *error);
    // Makes a buffer with the tracking that was saved, and no bounds.
    wick_status (*load_buffer)(wick_engine *engine, const void *bytes, uint64_t length,
                               wick_handle *buffer, wick_error *error);

    // Enters, but leaves before it encodes. Saves the edit, its undo, and how far it is written.
    wick_status (*save_edit)(wick_engine *engine, wick_handle edit, wick_write_fn write,
                             void *context, wick_error *error);
    // Makes an edit of `world` that is at rest, ready for undo or redo. If it was saved midway, it
    // counts as cancelled.
    wick_status (*load_edit)(wick_engine *engine, wick_handle world, const void *bytes,
                             uint64_t length, wick_handle *edit, wick_error *error);

    // Since 1.1.

    // Sets all blocks of a section. It copies the view.
    wick_status (*set_section)(wick_engine *engine, wick_handle buffer, int32_t chunk_x,
                               int32_t section_y, int32_t chunk_z, const wick_view *blocks,
                               wick_error *error);

    // Sets the box's blocks or biomes, by WICK_LIST_*, from the host's array, which it copies. A
    // biome cube takes the biome of its first cell in the array that is not skipped.
    wick_status (*set_box)(wick_engine *engine, wick_handle buffer, uint32_t list,
                           const wick_box *region, const wick_dense_box *cells, wick_error *error);

    // The reverse: writes the state or biome of every cell of the box, or `unset` where none is
    // set, in the order of wick_dense_box. WICK_LIMIT if the box has more cells than `capacity`.
    wick_status (*get_box)(wick_engine *engine, wick_handle buffer, uint32_t list,
                           const wick_box *region, uint32_t unset, uint32_t *values,
                           uint64_t capacity, wick_error *error);

    // The origin is the cell by which a buffer is pasted, at first 0, 0, 0. A schematic's offset is
    // the lowest corner of its extent, less its origin.
    wick_status (*set_origin)(wick_engine *engine, wick_handle buffer, int32_t x, int32_t y,
                              int32_t z, wick_error *error);
    wick_status (*get_origin)(wick_engine *engine, wick_handle buffer, int32_t *x, int32_t *y,
                              int32_t *z, wick_error *error);

    // The extent is the smallest box that holds all blocks that are set, and the box that was last
    // given here, if any: a schematic may have margins that set nothing. NULL takes that box back.
    wick_status (*set_extent)(wick_engine *engine, wick_handle buffer, const wick_box *region,
                              wick_error *error);
    // WICK_ABSENT if there is neither.
    wick_status (*get_extent)(wick_engine *engine, wick_handle buffer, wick_box *extent,
                              wick_error *error);

    // An entity is the host's bytes, which are copied, at a point. The cell 0, 0, 0 reaches from 0
    // to 1 on each axis. Bounds do not apply, but the point must lie in a cell that int32_t names.
    wick_status (*add_entity)(wick_engine *engine, wick_handle buffer, double x, double y, double z,
                              const void *bytes, uint32_t length, wick_error *error);
    // They are numbered from 0 in the order of their adding; WICK_ABSENT past the last. It sets the
    // three doubles of `position` and `*length`, and copies as much as fits into `capacity` bytes.
    wick_status (*get_entity)(wick_engine *engine, wick_handle buffer, uint32_t index,
                              double *position, void *bytes, uint32_t capacity, uint32_t *length,
                              wick_error *error);

    // Makes a buffer, with no bounds, that is `source` mirrored and turned: its blocks, biomes,
    // payloads, entities, origin and extent. Paste it with WICK_PASTE_AT_ORIGIN to turn a build
    // about its origin. `source` stays as it is.
    wick_status (*transform)(wick_engine *engine, wick_handle source, const wick_transform *how,
                             wick_handle *buffer, wick_error *error);

    // Sets those cells of the region that pass the brush's mask, and leaves out any that lie beyond
    // the bounds of the buffer, or of `backdrop` if that is a world.
    //
    // The mask sees each cell as it was before the call: as the buffer sets it, or else as in
    // `backdrop`, which is a world, a buffer, or 0. A cell that neither has passes no mask. With a
    // mask, the call enters a world, and fails with WICK_ABSENT at a chunk that is not loaded;
    // WICK_MASK_EXPOSED also reads the chunks that the region borders on, unless they are excluded.
    wick_status (*paint)(wick_engine *engine, wick_handle buffer, wick_handle backdrop,
                         const wick_region *region, const wick_brush *brush, wick_error *error);

    // These two queue a copy or a replace, which the world's ticks make a chunk at a time. They do
    // not enter. Each gives an edit that writes to the buffer, not to the world, and otherwise is
    // as one from flush: it reads a chunk after earlier runs have written it, and before later
    // ones; it asks for chunks that are not loaded; and the buffer is complete at
    // WICK_EVENT_EDIT_WRITTEN. It cannot be undone or saved, and fails with WICK_STALE_HANDLE if
    // the buffer is destroyed. `flags` may be WICK_EDIT_FAIL_IF_UNLOADED; `without` is
    // WICK_WITHOUT_*.
    wick_status (*queue_copy)(wick_engine *engine, wick_handle buffer, wick_handle world,
                              const wick_box *region, uint32_t without, uint32_t flags,
                              wick_handle *edit, wick_error *error);
    wick_status (*queue_replace)(wick_engine *engine, wick_handle buffer, wick_handle world,
                                 const wick_box *region, uint32_t old_state, uint32_t new_state,
                                 uint32_t flags, wick_handle *edit, wick_error *error);
} wick_edit_api;

#ifdef __cplusplus
}
#endif

#endif
