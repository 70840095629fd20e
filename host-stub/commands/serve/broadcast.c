#include "commands/serve/broadcast.h"

bool server_broadcast(server *self, wick_message key) {
    if (self->message.failed)
        return mc_fail(&self->why, "out of memory");
    key.bytes = self->message.bytes;
    key.length = (uint32_t)self->message.size;
    const bool sent = key.length == 0 || LAYERS_CALL(self, send, &key, 1, sizeof key);
    mc_buffer_clear(&self->message);
    return sent;
}
