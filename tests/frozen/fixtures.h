// The files in a release's folder.

#ifndef TESTS_FROZEN_FIXTURES_H
#define TESTS_FROZEN_FIXTURES_H

#include "frozen/host.h"

typedef struct pack_fixture {
    const char *name;
    uint32_t level;
    bool coded;
} pack_fixture;

enum { PACK_FIXTURES = 4 };
extern const pack_fixture pack_fixtures[PACK_FIXTURES];

bytes fixture_read(const char *folder, const char *name);
void fixture_write(const char *folder, const char *name, bytes contents);

// A swap's state holds addresses of the host's, which are others in each process. In the fixture a
// token stands in for each. These two replace one by the other, and mend the checksum.
void state_hide_addresses(const host *h, bytes state);
void state_restore_addresses(const host *h, bytes state);

#endif
