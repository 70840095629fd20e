// wick.gen/1: runs the host's stages of world generation, in parallel and with one result.
//
// A pipeline takes each cube through its stages in turn. A stage sees its own cube and what earlier
// stages of its neighbours have frozen, never a neighbour's live blocks. If it depends on nothing
// else, the world is the same for any order of requests, workers, budgets and swaps.
//
// A world has one pipeline at most: a second gets WICK_LIMIT. The world's ticks do the work, and
// its queue has the events.
//
// Threads. Every call needs the pipeline's world to itself, as in world.h, and none may be under
// way on a pipeline that is being destroyed. Stages run on any thread, several at once, also
// between the host's calls. The functions of a task are theirs to call.

#ifndef WICK_GEN_H
#define WICK_GEN_H

#include "base.h"
#include "core.h"
#include "event.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_GEN_API "wick.gen/1"

#define WICK_MAX_STAGES 32U
#define WICK_MAX_STAGE_NEEDS 8U
// How far a need or a write reaches on an axis, in cubes.
#define WICK_MAX_MARGIN 32
// The box of cubes that one request can draw in through all the margins.
#define WICK_MAX_DRAWN_CUBES 262144U
// A cube's y lies within plus or minus this. Its x and z are within the limit of chunks.
#define WICK_MAX_CUBE_Y 2000000
// What one task may publish, and the blocks that it may pass to `write`.
#define WICK_MAX_NOTE_BYTES 0x1000000U
#define WICK_MAX_TASK_WRITES 0x400000U

// An element of an array: what a neighbour froze. It is the module's, and valid during the task.
typedef struct wick_gen_input {
    uint32_t need;   // the index of the need that it answers
    int32_t x, y, z; // the cube
    // Its slab, laid out as a task's blocks, or NULL if the stage has none.
    const uint32_t *slab;
    int32_t min_y;
    uint32_t layers;
    const void *note; // aligned to 16 bytes, or NULL if it published none
    uint32_t note_bytes;
    uint32_t reserved;
} wick_gen_input;

#define WICK_WRITE_ONLY_OVER 1U // the write is skipped unless the cell holds `over` by then

// An element of an array: one block, in the world's coordinates.
typedef struct wick_gen_write {
    int32_t x, y, z;
    uint32_t state;
    uint32_t flags; // WICK_WRITE_*
    uint32_t over;
} wick_gen_write;

// One stage of one cube. It is the module's; it and all that it gives last until the stage returns,
// and serve only the stage's thread. After one of its calls has failed, the stage should return:
// the task fails with that cause, or is run again later if memory was refused.
typedef struct wick_gen_task {
    uint32_t size;
    uint32_t stage;
    int32_t x, y, z; // the cube
    // The blocks to make: the whole cube, or fewer layers of it in a WICK_STAGE_LAYERED.
    int32_t min_x, min_y, min_z;
    uint32_t side, layers;

    // By need, then by y, z and x. A neighbour that froze nothing is left out.
    const wick_gen_input *inputs;
    uint32_t input_count, input_stride;

    // Gives side * side * layers states to read and change, by y, then z, then x, or NULL. They are
    // 0 until a stage sets them. A cube takes no memory for them until it is asked.
    uint32_t *(*blocks)(const struct wick_gen_task *task);
    // Likewise, a biome for each 4x4x4 blocks. Not in a layered stage.
    uint32_t *(*biomes)(const struct wick_gen_task *task);

    // Copies writes to blocks of this cube or within the stage's reach of it. A cube takes them
    // once all cubes in reach have run the stage: by the writer's y, z and x, then in the order of
    // the calls. In a pipeline of columns, those above or below the world are dropped.
    wick_status (*write)(const struct wick_gen_task *task, const wick_gen_write *writes,
                         uint32_t count, uint32_t stride);

    // Adds a copy of the bytes to the cube's note, such as a structure's plan, which the stages
    // that need this one get. Not in a layered stage.
    wick_status (*publish)(const struct wick_gen_task *task, const void *bytes, uint32_t length);
} wick_gen_task;

// An element of an array: an earlier stage must have run in the cubes at these offsets, both ends
// included. A margin of 8 is -8 to 8; the cube above alone has 1 for min_y and max_y.
typedef struct wick_stage_need {
    uint32_t stage;
    int32_t min_x, min_y, min_z;
    int32_t max_x, max_y, max_z;
} wick_stage_need;

// The stage can make any run of layers alone, as noise can, so its slab can be made without the
// rest. Its blocks start as 0, whatever earlier stages set.
#define WICK_STAGE_LAYERED 1U
#define WICK_STAGE_TOP_SLAB 2U // the slab is the cube's highest layers, not its lowest

// Must give the same result whenever it is given the same task, as what was evicted is made again.
// On failure it may put a cause in `error->message`.
typedef wick_status (*wick_stage_fn)(void *context, const wick_gen_task *task, wick_error *error);

// An element of an array. Each stage follows the one before it in the same cube.
typedef struct wick_stage {
    const char *name; // optional, for messages; the first 31 bytes are kept
    // These two must last, across swaps, until the pipeline ends or set_stage replaces them.
    wick_stage_fn run;
    void *context;
    uint32_t flags; // WICK_STAGE_*
    // The layers that are frozen when the stage ends, for the stages that need it; up to all.
    uint32_t slab_layers;
    const wick_stage_need *needs;
    uint32_t need_count, need_stride;
    // How far beyond its cube it writes, in blocks. A stage with a reach has no slab, and is not
    // layered; a stage without one cannot call `write`.
    uint32_t reach_x, reach_z, reach_down, reach_up;
} wick_stage;

#define WICK_PIPELINE_COLUMNS 1U // each cube has the world's height, and its y is 0
// Layered stages keep no slabs: each is made when a stage needs it, and again with its cube.
#define WICK_PIPELINE_ON_DEMAND 2U
#define WICK_PIPELINE_BIOMES 4U   // write biomes to the world too
#define WICK_PIPELINE_NO_WRITE 8U // write nothing to the world: events carry all the cubes

typedef struct wick_pipeline_options {
    uint32_t size;
    uint32_t flags; // WICK_PIPELINE_*
    uint32_t side;  // of a cube, in blocks: 16, 32 or 64. Default: 32
    uint32_t stage_count, stage_stride;
    const wick_stage *stages;
    // Budgets, or WICK_NO_CACHE. They are passed only for what a single request needs at once,
    // beside a quarter of `cube_bytes` for notes and writes, or for slabs that planned tasks will
    // read.
    uint64_t cube_bytes; // for half-made cubes, notes and writes. Default: 256 MiB
    uint64_t slab_bytes; // Default: 64 MiB
} wick_pipeline_options;

// In place of a stage.
#define WICK_LAST_STAGE 0xFFFFFFFFU

#define WICK_REQUEST_AGAIN 1U // make and write the cube even if it is finished

// An element of an array.
typedef struct wick_cube_request {
    int32_t x, y, z;
    uint32_t stage;    // or WICK_LAST_STAGE, which finishes the cube
    uint32_t priority; // up to WICK_MAX_PRIORITY; higher first, and equal ones in order
    uint32_t flags;    // WICK_REQUEST_*
} wick_cube_request;

// Events of a world. subject: the pipeline.

// A request is met, and ends. x, y, z: the cube. detail: the stage. value: 1 if the cube was
// finished before, and is left alone. A cube that is finished now has replaced the blocks, though
// not the payloads, of its sections in the world, and their light follows. data: if any of it lies
// outside the world or was not written, its blocks and then its biomes, as in a task; none if no
// stage asked for either.
#define WICK_EVENT_CUBE_READY 0x400U
// A request is set aside until `retry`. x, y, z: its cube. detail: the stage that failed. value: a
// wick_status. data: a NUL-terminated message that names the cube at fault and the cause.
#define WICK_EVENT_CUBE_FAILED 0x401U
// Requests wait until the host loads this chunk, or excludes it. x, z: the chunk.
#define WICK_EVENT_CUBE_WANTS_CHUNK 0x402U

// Allocated by the host, which sets `size`. The masks have a bit for each stage.
typedef struct wick_cube_info {
    uint32_t size;
    uint32_t requested, finished; // each 0 or 1
    uint32_t stages_run;          // at any time, or supplied
    uint32_t stages_failed;
    uint32_t slabs_held;
} wick_cube_info;

// Allocated by the host, which sets `size`. Totals go on across swaps.
typedef struct wick_pipeline_stats {
    uint32_t size;
    uint32_t running_tasks;
    uint64_t requests, failed_requests; // the first counts the second too
    uint64_t finished_cubes;            // by the pipeline
    uint64_t cube_bytes, peak_cube_bytes, cube_evictions;
    uint64_t slabs, slab_bytes, slab_evictions;
} wick_pipeline_stats;

// Allocated by the host, which sets `size`. Totals of tasks that succeeded, across swaps.
typedef struct wick_stage_stats {
    uint32_t size;
    uint64_t runs;         // for a cube
    uint64_t repeats;      // those of them for a cube that had run the stage before
    uint64_t slab_runs;    // for a slab alone
    uint64_t slabs_reused; // runs that left out a slab, as it had been made
    uint64_t cells;        // in the blocks of all those tasks
} wick_stage_stats;

typedef struct wick_gen_api {
    uint32_t size;

    // Copies the stages, and refuses those that cannot be satisfied. The pipeline lasts until it or
    // its world is destroyed. The world's supplier must be able to write what the flags ask for.
    wick_status (*create_pipeline)(wick_engine *engine, wick_handle world,
                                   const wick_pipeline_options *options, wick_handle *pipeline,
                                   wick_error *error);

    // Waits for the stages that are running, and drops all else. Queued events stay.
    wick_status (*destroy_pipeline)(wick_engine *engine, wick_handle pipeline, wick_error *error);

    // Replaces a stage's function and context by others that give the same results, as when the
    // host's code moves. It waits for the stages that are running; none starts before the next
    // tick.
    wick_status (*set_stage)(wick_engine *engine, wick_handle pipeline, uint32_t stage,
                             wick_stage_fn run, void *context, wick_error *error);

    // Takes all of the requests or, after a failure, none. A cube has one request at most: a second
    // replaces its stage and priority.
    wick_status (*request)(wick_engine *engine, wick_handle pipeline,
                           const wick_cube_request *requests, uint32_t count, uint32_t stride,
                           wick_error *error);

    // Ends a cube's request with no event. No more tasks start that only it needed, and what has
    // been made is kept under the budgets. WICK_ABSENT if the cube has no request.
    wick_status (*cancel)(wick_engine *engine, wick_handle pipeline, int32_t x, int32_t y,
                          int32_t z, wick_error *error);

    // Forgets every failure of a stage, and queues the requests that were set aside.
    wick_status (*retry)(wick_engine *engine, wick_handle pipeline, wick_error *error);

    // Gives a cube that the host has. With NULL for `blocks` and WICK_LAST_STAGE, it counts as
    // finished and is never written. Otherwise its later stages go on from a copy of `blocks` and
    // the optional `biomes`, laid out as in a task; that copy is kept outside the budgets, and the
    // call is refused if the cube is finished or supplied, or has begun a later stage. Either way
    // its neighbours get the slabs, notes and writes that the stages up to `stage` make.
    wick_status (*supply)(wick_engine *engine, wick_handle pipeline, int32_t x, int32_t y,
                          int32_t z, uint32_t stage, const uint32_t *blocks, const uint32_t *biomes,
                          wick_error *error);

    // Sets both budgets, as in the options, and evicts down to them.
    wick_status (*set_budgets)(wick_engine *engine, wick_handle pipeline, uint64_t cube_bytes,
                               uint64_t slab_bytes, wick_error *error);

    wick_status (*cube_info)(wick_engine *engine, wick_handle pipeline, int32_t x, int32_t y,
                             int32_t z, wick_cube_info *info, wick_error *error);
    wick_status (*pipeline_stats)(wick_engine *engine, wick_handle pipeline,
                                  wick_pipeline_stats *stats, wick_error *error);
    wick_status (*stage_stats)(wick_engine *engine, wick_handle pipeline, uint32_t stage,
                               wick_stage_stats *stats, wick_error *error);
} wick_gen_api;

#ifdef __cplusplus
}
#endif

#endif
