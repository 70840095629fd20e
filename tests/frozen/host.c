#include "frozen/host.h"

static const char *const own_names[][STATES] = {
    [WICK_NAME_STATE] = {"air", "stone", "log", "torch", "chest"},
    [WICK_NAME_BIOME] = {"plains", "desert"}};

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    info->emission = state == TORCH ? TORCH_LIGHT : 0;
    info->opacity = state == STONE || state == LOG ? 15 : 0;
    info->flags = state == AIR ? WICK_BLOCK_AIR : WICK_BLOCK_HEIGHTMAP(0);
    return state < STATES ? WICK_OK : WICK_INVALID;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    const char *const(*names)[STATES] = context;
    if (id >= STATES || !names[kind][id])
        return WICK_ABSENT;
    *length = (uint32_t)strlen(names[kind][id]);
    memcpy(name, names[kind][id], *length < capacity ? *length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    const char *const(*names)[STATES] = context;
    for (*id = 0; *id < STATES; ++*id)
        if (names[kind][*id] && strlen(names[kind][*id]) == length &&
            memcmp(names[kind][*id], name, length) == 0)
            return WICK_OK;
    return WICK_ABSENT;
}

static uint64_t now(void *context) {
    (void)context;
    return 1;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    if (x < 0 || x >= CHUNKS || z != 0)
        return WICK_ABSENT;
    *chunk = &((host *)context)->kept.chunks[x];
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)section_y;
    view->bits = 8;
    view->data = ((own_chunk *)chunk)->cells;
    return WICK_OK;
}

static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *blocks) {
    (void)context, (void)section_y;
    if (blocks->palette || (blocks->bits != 0 && blocks->bits != 8))
        return WICK_INVALID;
    if (blocks->bits)
        memcpy(((own_chunk *)chunk)->cells, blocks->data, WICK_SECTION_CELLS);
    else
        memset(((own_chunk *)chunk)->cells, (int)blocks->state, WICK_SECTION_CELLS);
    return WICK_OK;
}

static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    (void)context, (void)section_y;
    memcpy(biomes, ((own_chunk *)chunk)->biomes, WICK_SECTION_BIOMES * sizeof *biomes);
    return WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    (void)context, (void)section_y;
    memcpy(((own_chunk *)chunk)->biomes, biomes, WICK_SECTION_BIOMES * sizeof *biomes);
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    (void)context, (void)section_y;
    const own_chunk *own = chunk;
    return own->payload_length ? take(taker, own->payload_cell, own->payload, own->payload_length)
                               : WICK_OK;
}

static wick_status write_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *data, uint32_t length) {
    (void)context, (void)section_y;
    own_chunk *own = chunk;
    if (length > sizeof own->payload)
        return WICK_LIMIT;
    own->payload_cell = cell;
    own->payload_length = length;
    if (length > 0)
        memcpy(own->payload, data, length);
    return WICK_OK;
}

// The codec writes each run of equal bytes as its length and the byte.
static wick_status encode(void *context, const void *plain, uint64_t length, wick_write_fn write,
                          void *writer) {
    (void)context;
    wick_status status = WICK_OK;
    for (const uint8_t *next = plain, *end = next + length; next < end && status == WICK_OK;) {
        uint8_t run[2] = {0, *next};
        for (; next < end && *next == run[1] && run[0] < UINT8_MAX; next++)
            run[0]++;
        status = write(writer, run, sizeof run);
    }
    return status;
}

static wick_status decode(void *context, const void *encoded, uint64_t length, void *plain,
                          uint64_t plain_length) {
    (void)context;
    uint64_t done = 0;
    for (const uint8_t *run = encoded; length >= 2; run += 2, length -= 2) {
        if (run[0] > plain_length - done)
            return WICK_DAMAGED;
        memset((uint8_t *)plain + done, run[1], run[0]);
        done += run[0];
    }
    return done == plain_length ? WICK_OK : WICK_DAMAGED;
}

host *host_open_with(const char *module, const char *const names[][STATES],
                     wick_engine_options options) {
    host *h = must_allocate(1, sizeof *h);
    h->supplier = (wick_supplier){.size = sizeof h->supplier,
                                  .context = h,
                                  .acquire = acquire,
                                  .view_blocks = view_blocks,
                                  .write_section = write_section,
                                  .read_biomes = read_biomes,
                                  .write_biomes = write_biomes,
                                  .list_payloads = list_payloads,
                                  .write_payload = write_payload,
                                  .most_bits = WICK_NO_PALETTE,
                                  .direct_bits = 8,
                                  .heightmaps = WICK_BLOCK_HEIGHTMAP(0)};
    h->codec =
        (wick_codec){.size = sizeof h->codec, .name = "runs", .encode = encode, .decode = decode};
    const wick_registry registry = {.size = sizeof registry,
                                    .context = (void *)names,
                                    .describe = describe,
                                    .name_of = name_of,
                                    .id_of = id_of};
    const wick_services services = {.size = sizeof services, .now = now};
    options.size = sizeof options;
    options.workers = WICK_NO_WORKERS;
    options.registry = &registry;
    options.services = &services;
    assert_ok(wick_open(&h->wick, module, &options, &error));
#define BIND(name, table) assert_ok(wick_bind(&h->wick, name, &h->table, sizeof h->table, &error))
    BIND(WICK_WORLD_API, worlds);
    BIND(WICK_LIGHT_API, light);
    BIND(WICK_EDIT_API, edits);
    BIND(WICK_STORE_API, stores);
    BIND(WICK_GEN_API, gen);
    BIND(WICK_LAYERS_API, layers);
    BIND(WICK_PLANE_API, planes);
    return h;
}

host *host_open(const char *module) {
    return host_open_with(module, own_names, (wick_engine_options){0});
}

void host_close(host *h) {
    assert_int_equal(wick_close(&h->wick), WICK_OK);
    free(h);
}

void host_settle(host *h, wick_handle world) {
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT};
    wick_tick_report report = {.size = sizeof report};
    CALL(worlds.tick, world, &tick, &report);
    assert_int_equal(report.pending, 0);
}

static void apply(host *h, wick_handle source, const wick_event *event) {
    if (event->kind != WICK_EVENT_LIGHT) {
        require(h->heard_count < COUNT_OF(h->heard), "too many events");
        h->heard[h->heard_count++] = *event;
    } else if (source == h->kept.world && event->y == 0) {
        uint8_t *array = h->levels[event->x][event->detail];
        if (event->value == WICK_LEVEL_MIXED)
            memcpy(array, event->data, WICK_LIGHT_BYTES);
        else
            memset(array, (int)event->value * 0x11, WICK_LIGHT_BYTES);
    }
}

void host_poll(host *h, wick_handle source) {
    wick_event events[5];
    for (uint32_t count = 1; count > 0;) {
        if (source == h->kept.plane)
            CALL(planes.poll_events, source, ARRAY(events), &count);
        else
            CALL(worlds.poll_events, source, ARRAY(events), &count);
        for (uint32_t i = 0; i < count; i++)
            apply(h, source, &events[i]);
    }
}

const wick_event *host_heard(const host *h, uint32_t kind, wick_handle subject, int32_t x) {
    const wick_event *found = NULL;
    for (const wick_event *each = h->heard; each < h->heard + h->heard_count; each++) {
        if (each->kind != kind || each->subject != subject || each->x != x)
            continue;
        require(!found, "event 0x%x came twice at x %d", kind, x);
        found = each;
    }
    require(found, "event 0x%x did not come at x %d", kind, x);
    return found;
}

wick_status bytes_add(void *context, const void *data, uint64_t length) {
    bytes *all = context;
    uint8_t *longer = realloc(all->data, all->length + length + 1);
    if (!longer)
        return WICK_NO_MEMORY;
    memcpy(longer + all->length, data, length);
    *all = (bytes){longer, all->length + length};
    return WICK_OK;
}
