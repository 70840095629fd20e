#include "commands/serve/client.h"

#include <stdlib.h>

#include "cli/output.h"

enum { MAX_BACKLOG_BYTES = 128 << 20 };

typedef struct pending_write {
    uv_write_t request;
    mc_buffer bytes;
} pending_write;

void client_drop(client *who, const char *reason) {
    if (reason && !who->dropped)
        cli_warn("dropped %s: %s", who->name[0] ? who->name : "a client", reason);
    who->dropped = true;
    uv_read_stop((uv_stream_t *)&who->socket);
}

static void on_written(uv_write_t *request, int status) {
    pending_write *done = (pending_write *)request;
    if (status < 0)
        client_drop(request->handle->data, NULL);
    mc_buffer_free(&done->bytes);
    free(done);
}

void client_flush(client *who) {
    uv_stream_t *stream = (uv_stream_t *)&who->socket;
    mc_buffer *bytes = &who->output;
    if (bytes->size == 0 && !who->output.failed)
        return;
    if (uv_stream_get_write_queue_size(stream) + bytes->size > MAX_BACKLOG_BYTES) {
        client_drop(who, "it reads too slowly");
        return;
    }
    pending_write *next = who->output.failed ? NULL : malloc(sizeof *next);
    const uv_buf_t span = uv_buf_init((char *)bytes->bytes, (unsigned)bytes->size);
    if (!next || uv_write(&next->request, stream, &span, 1, on_written) < 0) {
        client_drop(who, "it cannot be written to");
        free(next);
        return;
    }
    next->bytes = *bytes;
    *bytes = (mc_buffer){0};
}

static void on_closed(uv_handle_t *socket) {
    client *who = socket->data;
    mc_buffer_free(&who->output);
    free(who);
}

void client_close(client *who) {
    uv_close((uv_handle_t *)&who->socket, on_closed);
}
