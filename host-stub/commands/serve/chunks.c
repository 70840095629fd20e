#include "commands/serve/chunks.h"

#include "commands/serve/broadcast.h"
#include "commands/serve/chunk_packets.h"
#include "commands/serve/commands.h"

enum { TICK_NANOSECONDS = 25 * 1000 * 1000, CHUNKS_SENT_PER_TICK = 64 };

static bool send_to_chunk(server *self, int32_t x, int32_t z) {
    return server_broadcast(
        self, (wick_message){
                  .to = WICK_TO_CHUNK, .layer = self->chunk_layer, .chunk_x = x, .chunk_z = z});
}

static bool on_event(void *context, const wick_event *event, mc_error *why) {
    server *self = context;
    if (event->kind == WICK_EVENT_CUBE_WANTS_CHUNK)
        return live_load(&self->live, event->x, event->z, why);
    if (event->kind == WICK_EVENT_CUBE_FAILED)
        return mc_fail(why, "%s", (const char *)event->data);
    if (event->kind == WICK_EVENT_EDIT_FAILED || event->kind == WICK_EVENT_EDIT_LIT)
        return command_on_edit_event(self, event);
    const host_chunk *chunk = chunk_map_find(&self->visible, event->x, event->z);
    for (uint32_t i = 0;
         chunk && event->kind == WICK_EVENT_EDIT_PROGRESS && i < chunk->section_count; i++)
        if (((const uint8_t *)event->data)[i / 8] >> i % 8 & 1)
            put_section_blocks(&self->message, self, chunk, i);
    return send_to_chunk(self, event->x, event->z);
}

static bool send_light_changes(server *self) {
    // Only a loaded chunk can have changed.
    const size_t capacity = self->world.chunks.count;
    if (!mc_buffer_reserve(&self->relit, capacity * sizeof(wick_chunk_pos)))
        return mc_fail(&self->why, "out of memory");
    wick_chunk_pos *relit = (wick_chunk_pos *)self->relit.bytes;
    const uint64_t since = self->light_version;
    uint32_t count;
    if (!SERVER_CALL(self, self->live.wick.light.read_changes, self->live.handle, since, relit,
                     (uint32_t)capacity, sizeof *relit, &count, &self->light_version))
        return false;
    for (const wick_chunk_pos *at = relit; at < relit + count; at++)
        if (chunk_map_find(&self->visible, at->x, at->z) &&
            !(put_light_changes(&self->message, self, at->x, at->z, since) &&
              send_to_chunk(self, at->x, at->z)))
            return false;
    return true;
}

bool chunks_tick(server *self) {
    const wick_tick limits = {
        .size = sizeof limits, .flags = WICK_TICK_WAIT, .nanoseconds = TICK_NANOSECONDS};
    wick_tick_report report;
    return live_tick(&self->live, &limits, &report, &self->why) && send_light_changes(self);
}

// Players appear on the highest block in the middle of the source's middle chunk.
static bool find_spawn(server *self) {
    const wick_chunk_pos at = self->source.middle;
    bool done = false;
    if (!source_load(&self->source, &self->live, at.x, at.z, &self->why))
        return false;
    while (!done)
        if (!chunks_tick(self) ||
            !source_is_done(&self->source, &self->live, at.x, at.z, &done, &self->why))
            return false;
    const int32_t x = at.x * 16 + SPAWN_COLUMN, z = at.z * 16 + SPAWN_COLUMN;
    const int32_t bottom = self->source.options.min_y;
    int32_t y = bottom + (int32_t)self->source.options.height;
    while (y > bottom && mc_blocks_is_air(self->blocks, host_world_get(&self->world, x, y - 1, z)))
        y--;
    self->spawn = (position){x + 0.5, y, z + 0.5};
    return true;
}

bool chunks_open(server *self) {
    self->live.listen = on_event;
    self->live.listener = self;
    return source_attach(&self->source, &self->live, &self->why) && find_spawn(self);
}

bool chunks_request(server *self, int32_t x, int32_t z) {
    if (chunk_map_find(&self->visible, x, z))
        return true;
    return source_load(&self->source, &self->live, x, z, &self->why) &&
           (mc_put_bytes(&self->pending, &(wick_chunk_pos){x, z}, sizeof(wick_chunk_pos)) ||
            mc_fail(&self->why, "out of memory"));
}

bool chunks_release(server *self, int32_t x, int32_t z) {
    uint32_t loaders;
    if (!LAYERS_CALL(self, chunk_viewers, self->loader_layer, x, z, NULL, 0, &loaders))
        return false;
    const host_chunk *chunk = chunk_map_find(&self->visible, x, z);
    if (loaders == 0 && chunk)
        chunk_map_remove(&self->visible, chunk);
    return loaders > 0 || live_unload(&self->live, x, z, &self->why);
}

static bool is_ready(server *self, wick_chunk_pos at, bool *ready) {
    const uint32_t wanted = WICK_CHUNK_LIT | WICK_CHUNK_SETTLED;
    uint32_t flags;
    *ready = false;
    return SERVER_CALL(self, self->live.wick.light.get_chunk_flags, self->live.handle, at.x, at.z,
                       &flags) &&
           ((flags & wanted) != wanted ||
            source_is_done(&self->source, &self->live, at.x, at.z, ready, &self->why));
}

static bool send_chunk(server *self, host_chunk *chunk) {
    return (chunk_map_add(&self->visible, chunk) || mc_fail(&self->why, "out of memory")) &&
           put_chunk(&self->message, self, chunk) && send_to_chunk(self, chunk->x, chunk->z);
}

bool chunks_send_pending(server *self) {
    wick_chunk_pos *pending = (wick_chunk_pos *)self->pending.bytes;
    size_t kept = 0, sent = 0;
    for (size_t i = 0; i < self->pending.size / sizeof *pending; i++) {
        host_chunk *chunk = host_world_find(&self->world, pending[i].x, pending[i].z);
        if (!chunk->loaded || chunk_map_find(&self->visible, chunk->x, chunk->z))
            continue;
        bool ready = false;
        if ((sent < CHUNKS_SENT_PER_TICK && !is_ready(self, pending[i], &ready)) ||
            (ready && !send_chunk(self, chunk)))
            return false;
        sent += ready;
        if (!ready)
            pending[kept++] = pending[i];
    }
    self->pending.size = kept * sizeof *pending;
    return true;
}

static bool is_visible(const server *self, wick_block_pos at) {
    const wick_world_options *extent = &self->source.options;
    return at.y >= extent->min_y && at.y < extent->min_y + (int32_t)extent->height &&
           chunk_map_find(&self->visible, at.x >> 4, at.z >> 4);
}

bool chunks_is_free(const server *self, wick_block_pos at) {
    if (!is_visible(self, at))
        return false;
    const uint32_t state = host_world_get(&self->world, at.x, at.y, at.z);
    mc_text name = mc_text_of(mc_blocks_name(self->blocks, state));
    name = mc_text_take(&name, '[');
    return mc_blocks_is_air(self->blocks, state) || mc_text_is(name, "minecraft:water") ||
           mc_text_is(name, "minecraft:lava");
}

bool chunks_set_block(server *self, wick_block_pos at, uint32_t state) {
    if (!is_visible(self, at))
        return true;
    const uint64_t packed =
        (uint64_t)at.x << 38 | (uint64_t)(at.z & 0x3FFFFFF) << 12 | (at.y & 0xFFF);
    mc_put_packet(&self->message, MC_OUT_BLOCK, "lv", packed, mc_block_id(&self->ids, state));
    return live_set(&self->live, at.x, at.y, at.z, state, &self->why) &&
           send_to_chunk(self, at.x >> 4, at.z >> 4);
}
