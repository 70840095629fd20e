// Lets a command that writes files stop tidily on Ctrl-C, SIGTERM or SIGHUP.

#ifndef HOST_SUPPORT_INTERRUPTION_H
#define HOST_SUPPORT_INTERRUPTION_H

#include "minecraft/base/error.h"

// From now on the first such signal is only noted, and a second of its kind ends the process.
void interruption_catch(void);

// Fails once a signal has come. Threads: any.
bool interruption_check(mc_error *why);

// Dies of the signal that came, if any, so that a shell or a batch system sees the cause.
void interruption_pass_on(void);

#endif
