// Chunk leases: reads and writes the host's chunks through its supplier.

#include "world/supplier.h"

#include "base/sized.h"
#include "section/payloads.h"
#include "section/unpacked.h"

wick_status heightmap_kinds_check(uint32_t kinds, wick_error *error) {
    if (kinds >> WICK_HEIGHTMAP_KINDS)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the heightmaps 0x%x",
                    kinds);
    return WICK_OK;
}

static wick_status acquire_nothing(void *context, int32_t x, int32_t z, uint32_t access,
                                   void **acquired) {
    (void)context, (void)x, (void)z, (void)access, (void)acquired;
    return WICK_ABSENT;
}

static wick_status view_nothing(void *context, void *acquired, int32_t section_y, wick_view *view) {
    (void)context, (void)acquired, (void)section_y, (void)view;
    return WICK_ABSENT;
}

const wick_supplier empty_supplier = {
    .size = sizeof empty_supplier, .acquire = acquire_nothing, .view_blocks = view_nothing};

wick_status supplier_read(wick_supplier *ours, const wick_supplier *theirs, wick_error *error) {
    TRY(sized_read_callbacks(ours, sizeof *ours, theirs, "wick_supplier", error));
    if (ours->flags & ~(WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES |
                        WICK_SUPPLIER_LASTING_VIEWS | WICK_SUPPLIER_BACKGROUND_READS))
        return fail(error, WICK_UNSUPPORTED, "this module does not know the supplier flags 0x%x",
                    ours->flags);
    TRY(heightmap_kinds_check(ours->heightmaps, error));
    if (!ours->acquire || !ours->view_blocks)
        return fail(error, WICK_INVALID, "wick_supplier needs acquire and view_blocks");
    if (!ours->read_biomes != !ours->write_biomes)
        return fail(error, WICK_INVALID,
                    "wick_supplier needs both read_biomes and write_biomes, or neither");
    if (!ours->list_payloads != !ours->write_payload)
        return fail(error, WICK_INVALID,
                    "wick_supplier needs both list_payloads and write_payload, or neither");
    layout form;
    return layout_of_supplier(&form, ours, error);
}

static wick_status fail_callback(const chunk_lease *lease, const char *name, wick_status answer,
                                 wick_error *error) {
    if (!lease->from_store)
        return fail(error, WICK_HOST_FAILED, "the supplier's %s failed (status %d)", name, answer);
    if (answer == WICK_NO_MEMORY)
        return fail_memory(error);
    return fail(error, answer, "the store's %s failed (status %d), and the log says why", name,
                answer);
}

wick_status lease_begin(chunk_lease *lease, callback_tracker *tracker, uint32_t access,
                        wick_error *error) {
    const wick_supplier *host = lease->supplier;
    lease->outer = callback_begin(tracker, CALLBACK_SUPPLIER);
    wick_status status = host->acquire(host->context, lease->x, lease->z, access, &lease->chunk);
    if (status == WICK_OK)
        return WICK_OK;
    callback_end(lease->outer);
    if (status != WICK_ABSENT) {
        status = fail_callback(lease, "acquire", status, error);
        error_prefix(error, "chunk %d, %d", lease->x, lease->z);
    }
    return status;
}

void lease_end(const chunk_lease *lease) {
    if (lease->supplier->release)
        lease->supplier->release(lease->supplier->context, lease->chunk);
    callback_end(lease->outer);
}

wick_status lease_view(const chunk_lease *lease, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                       wick_view *view, wick_error *error) {
    const wick_supplier *supplier = lease->supplier;
    *view = (wick_view){.size = sizeof *view, .buffer = buffer};
    wick_status status = supplier->view_blocks(supplier->context, lease->chunk, section_y, view);
    if (status != WICK_OK)
        status = fail_callback(lease, "view_blocks", status, error);
    else if (view->data == buffer && view->bits != 32)
        status = fail(error, WICK_BAD_VIEW, "the data is the buffer, but bits is %u, not 32",
                      view->bits);
    else
        status = view_check(view, error);
    if (status != WICK_OK)
        lease_prefix_error(lease, section_y, error);
    return status;
}

wick_status lease_unpack(const chunk_lease *lease, int32_t section_y,
                         uint32_t buffer[SECTION_CELLS], unpacked_section *unpacked,
                         wick_error *error) {
    wick_view view;
    TRY(lease_view(lease, section_y, buffer, &view, error));
    const wick_status status = unpacked_load(unpacked, &view, error);
    if (status != WICK_OK)
        lease_prefix_error(lease, section_y, error);
    return status;
}

static wick_status blame_callback(const chunk_lease *lease, int32_t section_y, const char *name,
                                  bool exists, wick_status answer, wick_error *error) {
    const wick_status status = exists
                                   ? fail_callback(lease, name, answer, error)
                                   : fail(error, WICK_UNSUPPORTED, "the supplier has no %s", name);
    lease_prefix_error(lease, section_y, error);
    return status;
}

// Returns from the caller with what comes of an optional callback on a section.
#define RETURN_CALLBACK(name, ...)                                                                 \
    const wick_supplier *host = lease->supplier;                                                   \
    const wick_status answer =                                                                     \
        host->name ? host->name(host->context, lease->chunk, section_y, __VA_ARGS__)               \
                   : WICK_UNSUPPORTED;                                                             \
    return answer == WICK_OK                                                                       \
               ? WICK_OK                                                                           \
               : blame_callback(lease, section_y, #name, host->name != NULL, answer, error)

wick_status lease_write_section(const chunk_lease *lease, int32_t section_y,
                                const wick_view *blocks, wick_error *error) {
    RETURN_CALLBACK(write_section, blocks);
}

wick_status lease_write_cells(const chunk_lease *lease, int32_t section_y, const uint16_t *cells,
                              const uint32_t *states, uint32_t count, wick_error *error) {
    RETURN_CALLBACK(write_cells, cells, states, count);
}

wick_status lease_read_biomes(const chunk_lease *lease, int32_t section_y,
                              uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error) {
    RETURN_CALLBACK(read_biomes, biomes);
}

wick_status lease_write_biomes(const chunk_lease *lease, int32_t section_y,
                               const uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error) {
    RETURN_CALLBACK(write_biomes, biomes);
}

wick_status lease_write_payload(const chunk_lease *lease, int32_t section_y, uint32_t cell,
                                const payload *content, wick_error *error) {
    RETURN_CALLBACK(write_payload, cell, content ? content->bytes : NULL,
                    content ? content->length : 0);
}

typedef struct payload_taker {
    const bit_plane *cells;
    const host_services *memory;
    payload_list **found;
    wick_status status; // kept here, as a host may fail to pass it on
    wick_error *error;
} payload_taker;

static wick_status keep_payload(const payload_taker *taker, uint32_t cell, const void *bytes,
                                uint32_t length) {
    if (length > WICK_MAX_PAYLOAD_BYTES)
        return fail(taker->error, WICK_LIMIT,
                    "the supplier lists a payload of %u bytes, above the limit of %u", length,
                    WICK_MAX_PAYLOAD_BYTES);
    if (cell >= SECTION_CELLS || !bytes || length == 0)
        return fail(taker->error, WICK_HOST_FAILED,
                    "the supplier lists an impossible payload, of %u bytes at cell %u", length,
                    cell);
    if (!bit_plane_test(taker->cells, cell))
        return WICK_OK;
    payload *copy = payload_make(taker->memory, bytes, length);
    return copy && payload_put(taker->found, taker->memory, cell, copy) ? WICK_OK
                                                                        : fail_memory(taker->error);
}

static wick_status take_payload(void *context, uint32_t cell, const void *bytes, uint32_t length) {
    payload_taker *taker = context;
    if (taker->status == WICK_OK)
        taker->status = keep_payload(taker, cell, bytes, length);
    return taker->status;
}

wick_status lease_read_payloads(const chunk_lease *lease, int32_t section_y, const bit_plane *cells,
                                const host_services *memory, payload_list **found,
                                wick_error *error) {
    const wick_supplier *host = lease->supplier;
    if (!host->list_payloads)
        return WICK_OK;
    payload_taker taker = {.cells = cells, .memory = memory, .found = found, .error = error};
    const wick_status answer =
        host->list_payloads(host->context, lease->chunk, section_y, take_payload, &taker);
    if (taker.status != WICK_OK)
        lease_prefix_error(lease, section_y, error);
    else if (answer != WICK_OK)
        return blame_callback(lease, section_y, "list_payloads", true, answer, error);
    return taker.status;
}

void lease_prefix_error(const chunk_lease *lease, int32_t section_y, wick_error *error) {
    error_prefix(error, "chunk %d, %d, section %d", lease->x, lease->z, section_y);
}
