// The clock by which the host times its work.

#ifndef HOST_SUPPORT_CLOCK_H
#define HOST_SUPPORT_CLOCK_H

// Seconds since an arbitrary moment. It never goes back.
double clock_seconds(void);

#endif
