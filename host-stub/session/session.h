// The host's session with the module: the loaded library, its engine, and the services given to it.

#ifndef HOST_SESSION_SESSION_H
#define HOST_SESSION_SESSION_H

#include <limits.h>

#include <jansson.h>

#include <wick/light.h>
#include <wick/loader.h>
#include <wick/minecraft.h>
#include <wick/store.h>

#include "cli/options.h"
#include "minecraft/base/buffer.h"
#include "minecraft/base/error.h"
#include "session/arena.h"

// The loader and the engine point into it, so it must not move while it is open.
typedef struct session {
    wick_loader loader; // `loader.engine` is the first argument of every call
    wick_light_api light;
    wick_store_api stores;
    wick_minecraft_api minecraft; // if the options have a data version
    char module_path[PATH_MAX];
    wick_registry registry;
    wick_services services;
    wick_engine_options options; // what the engine was made with
    arena memory;
    wick_error error; // of the last SESSION_CALL that failed
} session;

// Loads the module that `common` names, or else the one that came with this program, makes an
// engine and binds `light` and `stores`. The registry is copied, but its context must outlive the
// session. After a failure there is nothing to close.
bool session_open(session *wick, const common_options *common, const wick_registry *registry,
                  mc_error *why);

void session_close(session *wick);

// Binds one more feature table, which must stay where it is until the session is closed.
bool session_bind(session *wick, const char *name, void *table, uint32_t size, mc_error *why);

// Fails unless `minecraft` is bound.
bool session_require_game(const session *wick, mc_error *why);

// Makes a call of the module that takes an engine first and an error last. Gives false and the
// module's message if it fails. Threads: one at a time.
#define SESSION_CALL(wick, why, function, ...)                                                     \
    ((function)((wick)->loader.engine, __VA_ARGS__, &(wick)->error) == WICK_OK ||                  \
     mc_fail(why, "%s", (wick)->error.message))

// For the calls that write bytes: appends them to an mc_buffer.
static inline wick_status write_to_buffer(void *buffer, const void *bytes, uint64_t length) {
    return mc_put_bytes(buffer, bytes, length) ? WICK_OK : WICK_NO_MEMORY;
}

// The module's version, its kernels and the arena's statistics: as a line on standard output, and
// as a new object for the key "engine" of a command's JSON.
void session_print_report(const session *wick);
json_t *session_json_report(const session *wick);

#endif
