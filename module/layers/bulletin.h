// One tick's messages, laid end to end in the order in which every viewer gets them. A viewer's
// bytes are runs of the bulletin, less the holes: single messages that are not for this viewer.

#ifndef WICK_LAYERS_BULLETIN_H
#define WICK_LAYERS_BULLETIN_H

#include "layers/audience.h"

#define CHAIN_END UINT32_MAX

// Messages are numbered as the items of the audience's `message_grid`.
typedef struct bulletin {
    uint8_t *bytes;
    uint32_t *offsets;      // of each message, and then the end
    uint32_t *cell_offsets; // likewise of each cell
    // The next message that excepts the same viewer, and the next to the same entity.
    uint32_t *next_excepted, *next_of_entity;
} bulletin;

// It lives in the audience's scratch. False when memory is refused.
bool bulletin_build(audience *crowd, bulletin *out);

static inline uint32_t chain_first(const audience *crowd, chain messages) {
    return messages.edition == crowd->edition ? messages.first : CHAIN_END;
}

#endif
