// Holds the session.lock of each folder of a world, so that the game cannot open it.

#ifndef HOST_ANVIL_LOCK_H
#define HOST_ANVIL_LOCK_H

#include "anvil/world.h"

typedef enum lock_purpose {
    LOCK_TO_READ,       // shared with other readers, and makes no file where there is none
    LOCK_TO_WRITE_PART, // shared with the writers of other parts
    LOCK_TO_WRITE,
} lock_purpose;

typedef struct anvil_lock {
    mc_buffer descriptors;
} anvil_lock;

// Also locks any other world that a link to a region or to its folder leads into.
// Fails at once if another program is in the way, and then holds nothing. A file that it makes
// stays: to remove it could leave two programs with a lock each.
bool anvil_lock_world(anvil_lock *lock, const anvil_world *world, lock_purpose purpose,
                      mc_error *why);

// The same for one world's folder, but only if it has a session.lock already.
bool anvil_lock_if_lockable(anvil_lock *lock, const char *folder, lock_purpose purpose,
                            mc_error *why);

void anvil_unlock(anvil_lock *lock);

#endif
