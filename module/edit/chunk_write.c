// Each section is first read and planned, which changes nothing, and then written. Writing a
// section twice does no harm, so a write that fails resumes at the section where it failed.

#include "edit/chunk_write.h"

#include "edit/queued_read.h"
#include "edit/section_write.h"
#include "world/heightmap.h"
#include "world/own_writes.h"

// The state of writing one chunk. The fields from `host` on are set again for each section.
typedef struct chunk_writer {
    chunk_write *result;
    const edit *owner;
    const host_services *services;
    chunk_lease lease;
    layout host_layout;
    uint8_t *written; // a bit for each of the world's sections
    bool blocks_written;

    leased_section host;
    const section_patch *target;
    const section_patch
        *expected;         // cells that hold neither this nor the target are skipped; or NULL
    section_patch *record; // receives the section's undo record; or NULL
    struct section_plan {
        const bit_plane *cells; // the blocks to write
        uint32_t count;
        bool biomes_change, wrote;
        payload_list *payloads; // that the host has at the target's cells
        const bit_plane *skipped_cells;
        uint64_t skipped_cubes;
    } plan;
    bit_plane cell_scratch, skipped_scratch;
    uint32_t biomes[WICK_SECTION_BIOMES];
} chunk_writer;

posted_event *edit_event(const edit *e, uint32_t kind, int32_t x, int32_t z, uint32_t data_bytes) {
    posted_event *made = events_prepare(&e->w->events, kind, data_bytes);
    if (made) {
        made->event.subject = e->handle;
        made->event.detail = e->run;
        made->event.x = x;
        made->event.z = z;
    }
    return made;
}

static wick_status plan_biomes(chunk_writer *cw, wick_error *error) {
    const biome_patch *target = cw->target->biomes;
    uint32_t *biomes = cw->biomes;
    TRY(lease_read_biomes(cw->host.lease, cw->host.y, biomes, error));
    if (cw->record)
        TRY(biome_patch_merge(&cw->record->biomes, cw->services, target->cubes, biomes, error));
    for (uint64_t left = target->cubes; left; left &= left - 1) {
        const int cube = __builtin_ctzll(left);
        if (biomes[cube] == target->biomes[cube])
            continue;
        if (cw->expected && biomes[cube] != cw->expected->biomes->biomes[cube]) {
            cw->plan.skipped_cubes |= UINT64_C(1) << cube;
        } else {
            biomes[cube] = target->biomes[cube];
            cw->plan.biomes_change = true;
        }
    }
    return WICK_OK;
}

// Of the cells that have one of `candidates`, adds those whose payload someone else has changed.
static void find_changed_payloads(const chunk_writer *cw, const payload_list *candidates,
                                  bit_plane *changed) {
    for (uint32_t i = 0; i < payload_count(candidates); i++) {
        const uint32_t cell = candidates->items[i].cell;
        const payload *now = payload_at(cw->plan.payloads, cell);
        if (!payloads_equal(now, payload_at(cw->expected->payloads, cell)) &&
            !payloads_equal(now, payload_at(cw->target->payloads, cell)))
            bit_plane_set(changed, cell);
    }
}

// Leaves only the cells that differ from the target, and that nobody else has changed.
static wick_status narrow_cells(chunk_writer *cw, wick_error *error) {
    bit_plane *cells = &cw->cell_scratch, *skipped = &cw->skipped_scratch;
    TRY(section_compare(&cw->host, cw->target->blocks, cells, error));
    if (cw->expected) {
        TRY(section_compare(&cw->host, cw->expected->blocks, skipped, error));
        bit_plane_and(skipped, cells);
        find_changed_payloads(cw, cw->plan.payloads, skipped);
        find_changed_payloads(cw, cw->expected->payloads, skipped);
        bit_plane_and_not(cells, skipped);
        cw->plan.skipped_cells = bit_plane_empty(skipped) ? NULL : skipped;
    }
    cw->plan.cells = cells;
    cw->plan.count = cw->host.space->front.blit->count(cells);
    return WICK_OK;
}

static wick_status plan_blocks(chunk_writer *cw, wick_error *error) {
    const block_patch *target = cw->target->blocks;
    cw->plan.cells = block_patch_cells(target);
    cw->plan.count = target->count;
    TRY(lease_read_payloads(cw->host.lease, cw->host.y, cw->plan.cells, cw->services,
                            &cw->plan.payloads, error));
    if (cw->record) {
        cw->record->payloads = ref_retain(cw->plan.payloads);
        TRY(section_record(&cw->host, target, cw->services, &cw->record->blocks, error));
    }
    if (cw->expected)
        return narrow_cells(cw, error);
    // Leaving out unchanged cells saves relighting, unless a sample shows that many cells change.
    bool write_all = !cw->owner->w->light;
    if (!write_all && target->count > FEW_CELLS)
        TRY(section_sample(&cw->host, target, &write_all, error));
    return write_all ? WICK_OK : narrow_cells(cw, error);
}

static wick_status write_blocks(chunk_writer *cw, wick_error *error) {
    // Light is notified first, so that a failure cannot hide a write from it. It does not act on
    // the notice until this write is over.
    world *w = cw->owner->w;
    if (w->light) {
        change what = {.cells = cw->plan.count};
        section_set_add(&what.sections, world_section_index(w, cw->host.y));
        TRY(world_notice(w, cw->host.lease->x, cw->host.lease->z, &what, error));
    }
    // A whole section goes as it is packed, even if the host has some of its cells already.
    const block_patch *blocks = cw->target->blocks;
    const bool whole = block_patch_cells(blocks) == &all_cells && !cw->plan.skipped_cells &&
                       w->supplier.write_section;
    const bool by_section = whole || !section_takes_list(&cw->host, blocks);
    const own_write noticed = {w->handle, cw->lease.x, cw->host.y, cw->lease.z,
                               by_section ? &all_cells : cw->plan.cells};
    const callback_frame outer = own_write_begin(&w->engine->tracker, &noticed);
    const wick_status status =
        whole ? section_replace(&cw->host, blocks, error)
              : section_overwrite(&cw->host, blocks, cw->plan.cells, cw->plan.count, error);
    callback_end(outer);
    // A host may fail with some of the cells written.
    cw->plan.wrote = status == WICK_OK || status == WICK_HOST_FAILED;
    return status;
}

static wick_status write_payload(chunk_writer *cw, uint32_t cell, wick_error *error) {
    const payload *old = payload_at(cw->plan.payloads, cell);
    const payload *fresh = payload_at(cw->target->payloads, cell);
    if (payloads_equal(old, fresh) ||
        (cw->plan.skipped_cells && bit_plane_test(cw->plan.skipped_cells, cell)))
        return WICK_OK;
    const chunk_lease *lease = cw->host.lease;
    posted_event *dropped = NULL;
    if (old) {
        dropped =
            edit_event(cw->owner, WICK_EVENT_PAYLOAD_DROPPED, lease->x * 16 + (int)(cell & 15),
                       lease->z * 16 + (int)(cell >> 4 & 15), old->length);
        if (!dropped)
            return fail_memory(error);
        dropped->event.y = cw->host.y * 16 + (int)(cell >> 8);
        memcpy(dropped->bytes, old->bytes, old->length);
    }
    const wick_status status = lease_write_payload(lease, cw->host.y, cell, fresh, error);
    cw->plan.wrote |= status == WICK_OK;
    if (status == WICK_OK && dropped)
        list_append(&cw->result->events, &dropped->node.link);
    else
        events_discard(&cw->owner->w->events, dropped);
    return status;
}

static wick_status write_payloads(chunk_writer *cw, wick_error *error) {
    const payload_list *old = cw->plan.payloads, *fresh = cw->target->payloads;
    for (uint32_t i = 0; old && i < old->count; i++)
        if (!payload_at(fresh, old->items[i].cell))
            TRY(write_payload(cw, old->items[i].cell, error));
    for (uint32_t i = 0; fresh && i < fresh->count; i++)
        TRY(write_payload(cw, fresh->items[i].cell, error));
    return WICK_OK;
}

static posted_event *skipped_event(const chunk_writer *cw, uint32_t kind, const void *bits,
                                   uint32_t bytes, uint32_t count) {
    const chunk_lease *lease = cw->host.lease;
    posted_event *made = edit_event(cw->owner, WICK_EVENT_EDIT_SKIPPED, lease->x, lease->z, bytes);
    if (made) {
        made->event.detail = kind;
        made->event.y = cw->host.y;
        made->event.value = count;
        memcpy(made->bytes, bits, bytes);
    }
    return made;
}

// Reports both blocks and biomes or neither, so that a retry reports nothing twice.
static wick_status report_skipped(const chunk_writer *cw, wick_error *error) {
    posted_event *events[2] = {NULL, NULL};
    if (cw->plan.skipped_cells)
        events[0] = skipped_event(cw, WICK_LIST_BLOCKS, cw->plan.skipped_cells, sizeof(bit_plane),
                                  cw->host.space->front.blit->count(cw->plan.skipped_cells));
    if (cw->plan.skipped_cubes)
        events[1] = skipped_event(cw, WICK_LIST_BIOMES, &cw->plan.skipped_cubes, sizeof(uint64_t),
                                  (uint32_t)__builtin_popcountll(cw->plan.skipped_cubes));
    const bool refused =
        (cw->plan.skipped_cells && !events[0]) || (cw->plan.skipped_cubes && !events[1]);
    for (int i = 0; i < 2; i++) {
        if (refused) {
            events_discard(&cw->owner->w->events, events[i]);
        } else if (events[i]) {
            cw->result->skipped += events[i]->event.value;
            list_append(&cw->result->events, &events[i]->node.link);
        }
    }
    return refused ? fail_memory(error) : WICK_OK;
}

static wick_status plan_and_write(chunk_writer *cw, wick_error *error) {
    // Blocks are read last and written first, so that one view serves both.
    if (cw->target->biomes)
        TRY(plan_biomes(cw, error));
    if (cw->target->blocks)
        TRY(plan_blocks(cw, error));
    if (cw->plan.count > 0)
        TRY(write_blocks(cw, error));
    if (cw->plan.payloads || cw->target->payloads)
        TRY(write_payloads(cw, error));
    if (cw->plan.biomes_change) {
        TRY(lease_write_biomes(cw->host.lease, cw->host.y, cw->biomes, error));
        cw->plan.wrote = true;
    }
    return cw->plan.skipped_cells || cw->plan.skipped_cubes ? report_skipped(cw, error) : WICK_OK;
}

// Chooses what the chunk edit's next section is to become, and what it should hold now.
static void select_section(chunk_writer *cw, chunk_edit *part) {
    const section_patch *after = &part->after->patches[part->cursor];
    const section_patch *before =
        part->cursor < patch_count(part->before) ? &part->before->patches[part->cursor] : NULL;
    const bool forward = part->run == WICK_RUN_FORWARD;
    cw->host.y = after->y;
    cw->host.viewed = false;
    cw->target = &(forward ? part->after : part->before)->patches[part->cursor];
    cw->expected = cw->owner->flags & WICK_EDIT_FORCE ? NULL : forward ? before : after;
    cw->record = NULL;
    cw->plan = (struct section_plan){0};
    if (!before && cw->owner->keeps_undo) {
        cw->record = &part->before->patches[part->cursor];
        *cw->record = (section_patch){.y = after->y};
    }
}

static void mark_written(chunk_writer *cw, const section_patch *section) {
    const int index = section->y - cw->owner->w->extent.min_section;
    cw->written[index / 8] |= (uint8_t)(1U << index % 8);
    cw->blocks_written |= section->blocks != NULL;
}

static wick_status write_next_section(chunk_writer *cw, wick_error *error) {
    chunk_edit *part = cw->result->part;
    select_section(cw, part);
    const wick_status status = plan_and_write(cw, error);
    if (cw->plan.payloads)
        payload_list_release(cw->services, cw->plan.payloads);
    if (cw->record && (status == WICK_OK || cw->plan.wrote))
        part->before->count++;
    else if (cw->record)
        section_patch_clear(cw->record, cw->services);
    if (cw->plan.wrote)
        mark_written(cw, cw->target);
    return status;
}

static wick_status report_heightmaps(chunk_writer *cw, wick_error *error) {
    const edit *owner = cw->owner;
    world *w = owner->w;
    posted_event *events[WICK_HEIGHTMAP_KINDS] = {0};
    int32_t *heights[WICK_HEIGHTMAP_KINDS] = {0};
    wick_status status = WICK_OK;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS && status == WICK_OK; kind++) {
        if (!(w->supplier.heightmaps & WICK_BLOCK_HEIGHTMAP(kind)))
            continue;
        events[kind] = edit_event(owner, WICK_EVENT_HEIGHTMAP, cw->lease.x, cw->lease.z,
                                  CHUNK_COLUMNS * sizeof(int32_t));
        if (events[kind]) {
            events[kind]->event.detail = kind;
            heights[kind] = (int32_t *)(void *)events[kind]->bytes;
        } else {
            status = fail_memory(error);
        }
    }
    if (status == WICK_OK)
        status = heightmaps_measure(&cw->lease, &w->extent, w->engine->registry, cw->host.space,
                                    heights, error);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++) {
        if (status == WICK_OK && events[kind])
            list_append(&cw->result->events, &events[kind]->node.link);
        else
            events_discard(&w->events, events[kind]);
    }
    return status;
}

ALWAYS_INLINE void prefetch_section(const chunk_patch *targets, uint32_t index) {
    if (index < patch_count(targets) && targets->patches[index].blocks)
        block_patch_prefetch(targets->patches[index].blocks);
}

static wick_status write_sections(chunk_writer *cw, wick_error *error) {
    chunk_edit *part = cw->result->part;
    const edit *owner = part->owner;
    const bool forward = owner->run == WICK_RUN_FORWARD;
    const chunk_patch *targets = chunk_edit_targets(part);
    const uint32_t end = patch_count(targets);
    if (forward && owner->keeps_undo && patch_count(part->before) < end &&
        !chunk_patch_unshare(&part->before, &owner->w->engine->services, end))
        return fail_memory(error);
    // An attempt that failed posted no progress event, so this one's must cover its sections too.
    for (uint32_t i = 0; !part->complete && i < end; i++)
        mark_written(cw, &part->after->patches[i]);
    cw->result->reversed = part->complete;
    part->cursor = part->run == owner->run ? part->cursor : 0;
    part->run = (uint8_t)owner->run;
    part->complete = false;
    for (; part->cursor < end; part->cursor++) {
        const bool last = part->cursor + 1U == end;
        prefetch_section(last ? cw->result->next_patch : targets, last ? 0 : part->cursor + 1U);
        TRY(write_next_section(cw, error));
    }
    if (cw->blocks_written && owner->w->supplier.heightmaps)
        TRY(report_heightmaps(cw, error));
    part->complete = true;
    return WICK_OK;
}

static wick_status write_to_host(chunk_write *result, section_scratch *space, uint8_t *written) {
    const chunk_edit *part = result->part;
    world *w = part->owner->w;
    // Not zeroed: it is large, and each field is set before it is read.
    chunk_writer cw;
    cw.result = result;
    cw.owner = part->owner;
    cw.services = &w->engine->services;
    cw.written = written;
    cw.blocks_written = false;
    cw.host.lease = &cw.lease;
    cw.host.host_layout = &cw.host_layout;
    cw.host.space = space;
    layout_of_supplier(&cw.host_layout, &w->supplier, NULL);
    TRY(world_lease_chunk(w, part->x, part->z, WICK_ACCESS_WRITE, &cw.lease, &result->error));
    const wick_status status = write_sections(&cw, &result->error);
    lease_end(&cw.lease);
    return status;
}

static wick_status read_to_buffer(chunk_write *result, section_scratch *space) {
    TRY(queued_read_chunk(result->part, space, &result->error));
    result->part->run = WICK_RUN_FORWARD;
    result->reversed = true;
    return WICK_OK;
}

void write_chunk(chunk_write *result, section_scratch *space) {
    const chunk_edit *part = result->part;
    world *w = part->owner->w;
    prefetch_section(chunk_edit_targets(part), 0);
    result->attempted = true;
    result->skipped = 0;
    result->reversed = false;
    list_init(&result->events);
    const uint32_t mask_bytes = (uint32_t)(w->extent.section_count + 7) / 8;
    posted_event *progress =
        edit_event(part->owner, WICK_EVENT_EDIT_PROGRESS, part->x, part->z, mask_bytes);
    if (!progress) {
        result->status = fail_memory(&result->error);
        return;
    }
    memset(progress->bytes, 0, mask_bytes);
    result->status = part->owner->read ? read_to_buffer(result, space)
                                       : write_to_host(result, space, progress->bytes);
    if (result->status == WICK_OK)
        list_append(&result->events, &progress->node.link);
    else
        events_discard(&w->events, progress);
}

static bool same_heightmap(const wick_event *a, const wick_event *b) {
    return a->kind == b->kind && a->detail == b->detail && a->x == b->x && a->z == b->z;
}

// Heightmaps are most of what a host that does not poll would pile up, and only a chunk's latest
// are of use to it. They are posted together, so each old one follows the one before.
void post_write_events(chunk_write *result) {
    world *w = result->part->owner->w;
    event_queue *queue = &w->events;
    chunk *at = w->supplier.heightmaps ? world_chunk(w, result->part->x, result->part->z) : NULL;
    posted_event *old = at && events_waiting(queue) > WICK_EDIT_EXACT_EVENTS
                            ? events_find(queue, at->heightmaps)
                            : NULL;
    bool noted = false;
    for (list *link; (link = list_pop(&result->events));) {
        posted_event *fresh = CONTAINER_OF(link, posted_event, node.link);
        if (old && same_heightmap(&old->event, &fresh->event)) {
            memcpy(old->bytes, fresh->bytes, fresh->event.data_bytes);
            events_discard(queue, fresh);
            old = events_next(queue, old);
            continue;
        }
        if (at && !noted && fresh->event.kind == WICK_EVENT_HEIGHTMAP) {
            at->heightmaps = (event_ref){fresh, queue->post_count};
            noted = true;
            old = NULL;
        }
        events_post(queue, fresh);
    }
}
