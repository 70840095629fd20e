#include "world/extras.h"

#include <stdlib.h>
#include <string.h>

const host_extras no_extras;

host_payload *host_extras_payload(const host_extras *extras, uint32_t cell) {
    size_t count;
    host_payload *all = host_extras_payloads(extras, &count);
    for (size_t i = 0; i < count; i++)
        if (all[i].cell == cell)
            return &all[i];
    return NULL;
}

static bool add_payload(host_extras *extras, uint32_t cell, const void *bytes, uint32_t length) {
    const host_payload fresh = {cell, length, malloc(length)};
    if (fresh.bytes && mc_put_bytes(&extras->payloads, &fresh, sizeof fresh)) {
        memcpy(fresh.bytes, bytes, length);
        return true;
    }
    free(fresh.bytes);
    return false;
}

bool host_extras_set_payload(host_extras *extras, uint32_t cell, const void *bytes,
                             uint32_t length) {
    const bool had_one = host_extras_payload(extras, cell);
    if (length > 0 && !add_payload(extras, cell, bytes, length))
        return false;
    if (had_one) {
        size_t count;
        const host_payload *all = host_extras_payloads(extras, &count);
        host_payload *old = host_extras_payload(extras, cell);
        free(old->bytes);
        *old = all[count - 1];
        extras->payloads.size -= sizeof *old;
    }
    return true;
}

void host_extras_free(host_extras *extras) {
    size_t count;
    host_payload *all = host_extras_payloads(extras, &count);
    for (size_t i = 0; i < count; i++)
        free(all[i].bytes);
    mc_buffer_free(&extras->payloads);
}
