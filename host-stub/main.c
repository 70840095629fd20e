// wick-host: picks the command that the first argument names, and runs it.

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "cli/command.h"
#include "cli/output.h"

// The build defines HOST_COMMANDS as COMMAND(name) for each command.
#define COMMAND(name) extern const command name##_command;
HOST_COMMANDS
#undef COMMAND

#define COMMAND(name) &name##_command,
static const command *const commands[] = {HOST_COMMANDS NULL};
#undef COMMAND

static void print_overview(FILE *stream) {
    fputs("Usage: wick-host COMMAND [ARGUMENTS]\n\n"
          "Loads the Wick voxel engine and puts it to work.\n\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-8s  %s\n", (*each)->name, (*each)->summary);
    fputs("\n'wick-host COMMAND --help' describes a command, and --version prints the version.\n"
          "Exit status: 0 success, 1 a check failed, 2 bad usage or input.\n",
          stream);
}

static int run_command(int argc, char **argv) {
    for (const command *const *each = commands; *each; each++)
        if (strcmp(argv[0], (*each)->name) == 0)
            return (*each)->run(*each, argc - 1, argv + 1);
    common_options common = cli_defaults();
    for (int i = 0; i < argc; i++)
        common.json |= strcmp(argv[i], "--json") == 0;
    mc_error why;
    mc_fail(&why, "%s '%s'; see 'wick-host --help'",
            argv[0][0] == '-' ? "expected a command before" : "unknown command", argv[0]);
    return cli_fail(&common, &why);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_overview(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("wick-host " HOST_VERSION);
    else
        return run_command(argc - 1, argv + 1);
    return STATUS_SUCCESS;
}

// Each thread that reads a world holds up to nine regions open, and a large machine has hundreds.
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int argc, char **argv) {
    allow_many_files();
    // A limit on the size of files then fails a write, as a full disk does.
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc, argv);
    // A report that did not arrive must not pass for a success.
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_warn("cannot write to standard output: %s", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return status;
}
