// What every Wick header shares: statuses, errors, handles and limits.
//
// These rules hold for the whole ABI:
//
// - A struct or table opens with `size`, set to its sizeof by whoever allocated it, and grows only
//   at the end. Neither side reaches past that size. Zero in a field means the default.
// - No struct ends in padding: a field named `reserved` fills that place, and stays zero. Neither
//   it nor a hole between two fields is ever given a use.
// - A binding may leave out any fields at the end, which count as zero, if it keeps one after
//   `size`. Its `size` is where its last field ends, without padding.
// - An array of structs travels with its stride, so its elements have no size of their own and can
//   grow too. The stride is the sizeof of the element in the host's headers, never that of a larger
//   struct of the host's. An element is whole, unless a call says otherwise.
// - A newer host's struct may go on past what the module knows. Where the module reads it, that
//   tail must be zero, or the call gets WICK_UNSUPPORTED; only the tail of a table of callbacks
//   (services, registry, supplier, codec) is ignored. Where the module fills it, `size` stays as
//   the host set it, and the tail becomes zero.
// - A flag or constant that the module does not know gets WICK_UNSUPPORTED. A size or count above
//   its WICK_MAX_* gets WICK_LIMIT, and a position or priority out of range gets WICK_INVALID.
// - A pointer must not be NULL, unless it is marked optional, has a default, or has no elements.
// - A call that can fail returns a status. Its last argument may point to a wick_error, which is
//   filled on failure and left alone on success. Unless a call says otherwise, a failure changes
//   nothing in the engine, and its outputs may have been written but mean nothing.
// - The module keeps no pointer that it is given unless the call says so. It copies option structs
//   and callback tables; the functions and contexts that they name stay the host's.
// - The module never aborts, exits or prints, and has no mutable global state.
// - While a callback runs, on whichever thread, a call that it makes on the same engine changes
//   nothing and gets WICK_BUSY, with a message that names the callback. That includes destroying
//   and swapping. The exceptions: a supplier's callbacks may make the notices of world.h, and a
//   transform's may call turn_state and turn_entity of minecraft.h.
// - The module tells a callback's calls by their thread. So a callback must not wait for another
//   thread's call on the engine, and must return normally on the thread that it came on: no
//   exception, panic, longjmp or switch of fibers may cross the module.
// - A call or a task takes up to 96 KiB of its thread's stack, beside what the callbacks take.

#ifndef WICK_BASE_H
#define WICK_BASE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A host and a module work together when their majors are equal. The minor counts additions.
#define WICK_ABI_MAJOR 1U
#define WICK_ABI_MINOR 1U

// WICK_OK or the reason for a failure. A host treats a status that it does not know as a failure.
typedef int32_t wick_status;

#define WICK_OK 0
#define WICK_INVALID 1      // an argument is missing, malformed or out of range
#define WICK_NO_MEMORY 2    // the allocator refused
#define WICK_ABSENT 3       // no such chunk, state or name
#define WICK_BAD_VIEW 4     // a view contradicts itself or indexes past its palette
#define WICK_HOST_FAILED 5  // a callback failed, or gave an impossible answer
#define WICK_UNSUPPORTED 6  // another ABI major, or a newer table, flag, option or format
#define WICK_LIMIT 7        // a stated limit would be passed, or an output needs more room
#define WICK_STALE_HANDLE 8 // the handle was destroyed, never existed, or is of another kind
#define WICK_BUSY 9         // not now: another call, a callback or a task is in the way
#define WICK_NOT_READY 10   // the answer is not known yet
#define WICK_DAMAGED 11     // saved bytes are cut short or fail their checksum
#define WICK_SYSTEM 12      // the operating system refused a file, a library or a thread

// Owned by the caller, and needs no initialising. Alone among the structs it never grows.
typedef struct wick_error {
    wick_status status;
    char message[508]; // one line of UTF-8 that names the cause, NUL-terminated
} wick_error;

// One instance of the module's state. A swap replaces it, so read it from the loader each time.
typedef struct wick_engine wick_engine;

// Names a world, a light or another object of one engine. It is checked on every call, is never
// reused, and stays valid across a swap. Zero names nothing.
typedef uint64_t wick_handle;

// Takes the next piece of some saved bytes, which is valid during the call. It is called on the
// caller's thread. A failure ends the saving with WICK_HOST_FAILED.
typedef wick_status (*wick_write_fn)(void *context, const void *bytes, uint64_t length);

// Chunk x and z lie within plus or minus this, a little beyond the game's world border.
#define WICK_MAX_CHUNK_COORDINATE 2000000
// A world's height, in blocks.
#define WICK_MAX_HEIGHT 4096U
// Distinct sets of six face masks in one engine. Vanilla has about a hundred.
#define WICK_MAX_SHAPES 16383U
// Handles of all kinds that live at once in one engine.
#define WICK_MAX_HANDLES 0x1000000U

#ifdef __cplusplus
}
#endif

#endif
