#include "anvil/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "anvil/layout.h"
#include "support/file.h"

// The game must be able to write the file later, whoever runs us. So whoever may write the folder
// may write the file, as far as we can arrange that.
static int create_lock_file(const char *path, const char *folder) {
    struct stat facts;
    if (stat(folder, &facts) != 0)
        return -1;
    mode_t mode = (facts.st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR;
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return -1;
    if (fchown(descriptor, facts.st_uid, facts.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, facts.st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3; // our group counts as others
    fchmod(descriptor, mode);
    return descriptor;
}

static int open_lock_file(const char *path, const char *folder, lock_purpose purpose,
                          bool creates) {
    int flags = (purpose == LOCK_TO_WRITE ? O_RDWR : O_RDONLY) | O_NONBLOCK | O_CLOEXEC;
    int descriptor = open(path, flags);
    if (descriptor >= 0 || errno != ENOENT || !creates)
        return descriptor;
    descriptor = create_lock_file(path, folder);
    return descriptor < 0 && errno == EEXIST ? open(path, flags) : descriptor;
}

static bool is_held(const anvil_lock *lock, const char *path) {
    const int *held = (const int *)lock->descriptors.bytes;
    struct stat wanted, facts;
    for (size_t i = 0; i < lock->descriptors.size / sizeof *held; i++)
        if (stat(path, &wanted) == 0 && fstat(held[i], &facts) == 0 &&
            file_is_same(&wanted, &facts))
            return true;
    return false;
}

// The game's is a record lock, which flock does not see. Unlike F_SETLK, this kind is not lost when
// another descriptor of the file closes, as one does when the world is copied.
//
// Readers share the first byte and writers of parts the second, and each kind looks for the other.
static bool try_lock(int descriptor, lock_purpose purpose) {
    if (purpose == LOCK_TO_WRITE)
        return fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    struct flock ours = {.l_type = F_RDLCK, .l_start = purpose == LOCK_TO_WRITE_PART, .l_len = 1};
    struct flock theirs = {.l_type = F_WRLCK, .l_start = purpose == LOCK_TO_READ, .l_len = 1};
    if (fcntl(descriptor, F_OFD_SETLK, &ours) != 0 || fcntl(descriptor, F_OFD_GETLK, &theirs) != 0)
        return false;
    errno = EAGAIN;
    return theirs.l_type == F_UNLCK;
}

static bool take(int descriptor, const char *path, lock_purpose purpose, mc_error *why) {
    if (try_lock(descriptor, purpose))
        return true;
    if (errno != EAGAIN && errno != EACCES)
        return mc_fail(why, "%s: cannot lock: %s", path, strerror(errno));
    return mc_fail(why,
                   "%s: the world is in use by the game or another wick-host; stop that "
                   "first",
                   path);
}

static bool lock_folder(anvil_lock *lock, const char *folder, lock_purpose purpose, bool creates,
                        mc_error *why) {
    char path[PATH_MAX];
    if (!path_format(path, why, "%s/session.lock", folder))
        return false;
    if (is_held(lock, path))
        return true;
    int descriptor = open_lock_file(path, folder, purpose, creates);
    if (descriptor < 0)
        return ((errno == ENOENT || errno == ENOTDIR) && !creates) ||
               mc_fail(why, "%s: cannot lock: %s", path, strerror(errno));
    if (mc_put_bytes(&lock->descriptors, &descriptor, sizeof descriptor))
        return take(descriptor, path, purpose, why);
    close(descriptor);
    return mc_fail(why, "out of memory");
}

// `path` is a folder of regions, or a region. One that cannot be found needs no lock.
static bool lock_real_world(anvil_lock *lock, const char *path, lock_purpose purpose,
                            mc_error *why) {
    anvil_dimension real;
    if (!realpath(path, real.folder))
        return true;
    if (!path_is_folder(real.folder))
        *strrchr(real.folder, '/') = '\0';
    layout_identify(&real);
    return lock_folder(lock, real.world_folder, purpose, false, why);
}

static bool lock_dimension(anvil_lock *lock, const anvil_dimension *dimension, lock_purpose purpose,
                           mc_error *why) {
    bool done = lock_folder(lock, dimension->world_folder, purpose, purpose != LOCK_TO_READ, why) &&
                lock_real_world(lock, dimension->folder, purpose, why);
    for (size_t i = 0; done && i < dimension->region_count; i++) {
        char path[PATH_MAX];
        struct stat facts;
        done = region_path(path, dimension->folder, dimension->regions[i], why) &&
               (lstat(path, &facts) != 0 || !S_ISLNK(facts.st_mode) ||
                lock_real_world(lock, path, purpose, why));
    }
    return done;
}

bool anvil_lock_world(anvil_lock *lock, const anvil_world *world, lock_purpose purpose,
                      mc_error *why) {
    *lock = (anvil_lock){0};
    for (size_t i = 0; i < world->dimension_count; i++) {
        if (!lock_dimension(lock, &world->dimensions[i], purpose, why)) {
            anvil_unlock(lock);
            return false;
        }
    }
    return true;
}

bool anvil_lock_if_lockable(anvil_lock *lock, const char *folder, lock_purpose purpose,
                            mc_error *why) {
    *lock = (anvil_lock){0};
    if (lock_folder(lock, folder, purpose, false, why))
        return true;
    anvil_unlock(lock);
    return false;
}

void anvil_unlock(anvil_lock *lock) {
    const int *held = (const int *)lock->descriptors.bytes;
    for (size_t i = 0; i < lock->descriptors.size / sizeof *held; i++)
        close(held[i]);
    mc_buffer_free(&lock->descriptors);
}
