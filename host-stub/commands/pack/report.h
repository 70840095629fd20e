// What the reports of pack and unpack share.

#ifndef HOST_COMMANDS_PACK_REPORT_H
#define HOST_COMMANDS_PACK_REPORT_H

#include <jansson.h>

#include "pack/convert/sidecar.h"
#include "pack/omissions.h"

// Each prints nothing if there are none.
void report_omissions(const omissions *all);
void report_sidecars(const uint64_t counts[SIDECAR_KINDS]);

// A new array, or NULL without memory.
json_t *report_omissions_json(const omissions *all);

#endif
