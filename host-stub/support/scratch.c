#include "support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/file.h"

#define OPEN_FOLDERS 16

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

// The folder may hold gigabytes, and a signal's handler may not walk it. So a process of its own
// waits for this one to close the pipe or to die, whichever way.
static _Noreturn void clean_up_later(const char *path, int pipe) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    dup2(pipe, STDIN_FILENO);
    // This is closefrom, which glibc lacks before 2.34.
    if (syscall(SYS_close_range, STDIN_FILENO + 1, ~0U, 0) != 0)
        for (long file = sysconf(_SC_OPEN_MAX); file > STDIN_FILENO; file--)
            close((int)file);
    for (char byte; read(STDIN_FILENO, &byte, 1) > 0;)
        continue;
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    _exit(0);
}

bool scratch_folder_create(scratch_folder *scratch, mc_error *why) {
    const char *temporary = getenv("TMPDIR");
    scratch_folder made;
    int ends[2] = {-1, -1};
    if (!path_format(made.path, why, "%s/wick-scratch-XXXXXX",
                     temporary && *temporary ? temporary : "/tmp"))
        return false;
    if (!mkdtemp(made.path))
        return path_fail(made.path, why);
    made.cleaner = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (made.cleaner == 0)
        clean_up_later(made.path, ends[0]);
    made.pipe = ends[1];
    if (made.cleaner > 0) {
        *scratch = made;
    } else {
        path_fail(made.path, why);
        close(made.pipe);
        rmdir(made.path);
    }
    close(ends[0]);
    return made.cleaner > 0;
}

void scratch_folder_remove(scratch_folder *scratch) {
    if (!scratch->cleaner)
        return;
    close(scratch->pipe);
    while (waitpid(scratch->cleaner, NULL, 0) < 0 && errno == EINTR)
        continue;
    *scratch = (scratch_folder){.cleaner = 0};
}
