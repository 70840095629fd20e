// Each section is first read and planned, which changes nothing, and then written. Writing a
// section twice does no harm, so a piece that fails goes on from the section that it failed in.

#include "edit/landing.h"

#include "edit/overwrite.h"
#include "world/heightmap.h"

// Where one chunk is being written. The part about a section is set afresh for each.
typedef struct landing_site {
    landing *result;
    const edit *owner;
    const host_services *memory;
    chunk_lease lease;
    layout form;
    uint8_t *written; // a bit for each of the world's sections
    bool blocks_written;

    host_section host;
    const slot *target;
    const slot *expected; // cells that hold neither this nor the target are skipped; or NULL
    slot *record;         // takes what is there now; or NULL
    struct section_plan {
        const bit_plane *cells; // the blocks to write
        uint32_t count;
        bool biomes_change, wrote;
        payload_list *payloads; // that the host has at the target's cells
        const bit_plane *skipped_cells;
        uint64_t skipped_cubes;
    } plan;
    bit_plane cell_room, skipped_room;
    uint32_t biomes[WICK_SECTION_BIOMES];
} landing_site;

posted_event *edit_event(const edit *job, uint32_t kind, int32_t x, int32_t z,
                         uint32_t data_bytes) {
    posted_event *made = events_prepare(&job->w->events, kind, data_bytes);
    if (made) {
        made->event.subject = job->handle;
        made->event.detail = job->run;
        made->event.x = x;
        made->event.z = z;
    }
    return made;
}

static wick_status plan_biomes(landing_site *site, wick_error *error) {
    const biome_patch *target = site->target->biomes;
    uint32_t *biomes = site->biomes;
    TRY(lease_read_biomes(site->host.lease, site->host.y, biomes, error));
    if (site->record && !biomes_cover(&site->record->biomes, site->memory, target->cubes, biomes))
        return fail_memory(error);
    for (uint64_t left = target->cubes; left; left &= left - 1) {
        const int cube = __builtin_ctzll(left);
        if (biomes[cube] == target->biomes[cube])
            continue;
        if (site->expected && biomes[cube] != site->expected->biomes->biomes[cube]) {
            site->plan.skipped_cubes |= UINT64_C(1) << cube;
        } else {
            biomes[cube] = target->biomes[cube];
            site->plan.biomes_change = true;
        }
    }
    return WICK_OK;
}

// Of the cells that have one of `candidates`, adds those whose payload someone else has changed.
static void find_changed_payloads(const landing_site *site, const payload_list *candidates,
                                  bit_plane *changed) {
    for (uint32_t i = 0; i < payload_count(candidates); i++) {
        const uint32_t cell = candidates->items[i].cell;
        const payload *now = payload_at(site->plan.payloads, cell);
        if (!payloads_equal(now, payload_at(site->expected->payloads, cell)) &&
            !payloads_equal(now, payload_at(site->target->payloads, cell)))
            bit_plane_set(changed, cell);
    }
}

// Leaves only the cells that differ from the target, and that nobody else has changed.
static wick_status narrow_cells(landing_site *site, wick_error *error) {
    bit_plane *cells = &site->cell_room, *skipped = &site->skipped_room;
    TRY(section_compare(&site->host, site->target->blocks, cells, error));
    if (site->expected) {
        TRY(section_compare(&site->host, site->expected->blocks, skipped, error));
        bit_plane_and(skipped, cells);
        find_changed_payloads(site, site->plan.payloads, skipped);
        find_changed_payloads(site, site->expected->payloads, skipped);
        bit_plane_and_not(cells, skipped);
        site->plan.skipped_cells = bit_plane_empty(skipped) ? NULL : skipped;
    }
    site->plan.cells = cells;
    site->plan.count = site->host.space->front.blit->count(cells);
    return WICK_OK;
}

static wick_status plan_blocks(landing_site *site, wick_error *error) {
    const patch *target = site->target->blocks;
    site->plan.cells = patch_cells(target);
    site->plan.count = target->count;
    TRY(lease_read_payloads(site->host.lease, site->host.y, site->plan.cells, site->memory,
                            &site->plan.payloads, error));
    if (site->record) {
        site->record->payloads = ref_retain(site->plan.payloads);
        TRY(section_record(&site->host, target, site->memory, &site->record->blocks, error));
    }
    if (site->expected)
        return narrow_cells(site, error);
    // Light is spared the cells that stay as they are, unless so many change that it gains nothing.
    bool write_all = !site->owner->w->light;
    if (!write_all && target->count > FEW_CELLS)
        TRY(section_sample(&site->host, target, &write_all, error));
    return write_all ? WICK_OK : narrow_cells(site, error);
}

static wick_status write_blocks(landing_site *site, wick_error *error) {
    // The notice comes first, so that no write can go untold. Nothing takes it in meanwhile.
    world *w = site->owner->w;
    if (w->light) {
        change what = {.cells = site->plan.count};
        section_set_add(&what.sections, world_section_index(w, site->host.y));
        TRY(world_notice(w, site->host.lease->x, site->host.lease->z, &what, error));
    }
    // A whole section goes as it is packed, even if the host has some of its cells already.
    const patch *blocks = site->target->blocks;
    const bool whole =
        patch_cells(blocks) == &all_cells && !site->plan.skipped_cells && w->supplier.write_section;
    const wick_status status =
        whole ? section_replace(&site->host, blocks, error)
              : section_overwrite(&site->host, blocks, site->plan.cells, site->plan.count, error);
    // A host may fail with some of the cells written.
    site->plan.wrote = status == WICK_OK || status == WICK_HOST_FAILED;
    return status;
}

static wick_status write_payload(landing_site *site, uint32_t cell, wick_error *error) {
    const payload *old = payload_at(site->plan.payloads, cell);
    const payload *fresh = payload_at(site->target->payloads, cell);
    if (payloads_equal(old, fresh) ||
        (site->plan.skipped_cells && bit_plane_test(site->plan.skipped_cells, cell)))
        return WICK_OK;
    const chunk_lease *lease = site->host.lease;
    posted_event *dropped = NULL;
    if (old) {
        dropped =
            edit_event(site->owner, WICK_EVENT_PAYLOAD_DROPPED, lease->x * 16 + (int)(cell & 15),
                       lease->z * 16 + (int)(cell >> 4 & 15), old->length);
        if (!dropped)
            return fail_memory(error);
        dropped->event.y = site->host.y * 16 + (int)(cell >> 8);
        memcpy(dropped->bytes, old->bytes, old->length);
    }
    const wick_status status = lease_write_payload(lease, site->host.y, cell, fresh, error);
    site->plan.wrote |= status == WICK_OK;
    if (status == WICK_OK && dropped)
        list_append(&site->result->events, &dropped->node.link);
    else
        events_discard(&site->owner->w->events, dropped);
    return status;
}

static wick_status write_payloads(landing_site *site, wick_error *error) {
    const payload_list *old = site->plan.payloads, *fresh = site->target->payloads;
    for (uint32_t i = 0; old && i < old->count; i++)
        if (!payload_at(fresh, old->items[i].cell))
            TRY(write_payload(site, old->items[i].cell, error));
    for (uint32_t i = 0; fresh && i < fresh->count; i++)
        TRY(write_payload(site, fresh->items[i].cell, error));
    return WICK_OK;
}

static posted_event *skipped_event(const landing_site *site, uint32_t kind, const void *bits,
                                   uint32_t bytes, uint32_t count) {
    const chunk_lease *lease = site->host.lease;
    posted_event *made =
        edit_event(site->owner, WICK_EVENT_EDIT_SKIPPED, lease->x, lease->z, bytes);
    if (made) {
        made->event.detail = kind;
        made->event.y = site->host.y;
        made->event.value = count;
        memcpy(made->bytes, bits, bytes);
    }
    return made;
}

// Tells of both kinds or neither, so that a second try tells nothing twice.
static wick_status report_skipped(const landing_site *site, wick_error *error) {
    posted_event *events[2] = {NULL, NULL};
    if (site->plan.skipped_cells)
        events[0] =
            skipped_event(site, WICK_LIST_BLOCKS, site->plan.skipped_cells, sizeof(bit_plane),
                          site->host.space->front.blit->count(site->plan.skipped_cells));
    if (site->plan.skipped_cubes)
        events[1] =
            skipped_event(site, WICK_LIST_BIOMES, &site->plan.skipped_cubes, sizeof(uint64_t),
                          (uint32_t)__builtin_popcountll(site->plan.skipped_cubes));
    const bool refused =
        (site->plan.skipped_cells && !events[0]) || (site->plan.skipped_cubes && !events[1]);
    for (int i = 0; i < 2; i++) {
        if (refused) {
            events_discard(&site->owner->w->events, events[i]);
        } else if (events[i]) {
            site->result->skipped += events[i]->event.value;
            list_append(&site->result->events, &events[i]->node.link);
        }
    }
    return refused ? fail_memory(error) : WICK_OK;
}

static wick_status plan_and_write(landing_site *site, wick_error *error) {
    // Blocks are read last and written first, so that one view serves both.
    if (site->target->biomes)
        TRY(plan_biomes(site, error));
    if (site->target->blocks)
        TRY(plan_blocks(site, error));
    if (site->plan.count > 0)
        TRY(write_blocks(site, error));
    if (site->plan.payloads || site->target->payloads)
        TRY(write_payloads(site, error));
    if (site->plan.biomes_change) {
        TRY(lease_write_biomes(site->host.lease, site->host.y, site->biomes, error));
        site->plan.wrote = true;
    }
    return site->plan.skipped_cells || site->plan.skipped_cubes ? report_skipped(site, error)
                                                                : WICK_OK;
}

// Chooses what the piece's next section is to become, and what it should hold now.
static void aim(landing_site *site, piece *part) {
    const slot *wanted = &part->wanted->slots[part->cursor];
    const slot *found =
        part->cursor < column_count(part->found) ? &part->found->slots[part->cursor] : NULL;
    const bool forward = part->run == WICK_RUN_FORWARD;
    site->host.y = wanted->y;
    site->host.viewed = false;
    site->target = forward ? wanted : found;
    site->expected = site->owner->flags & WICK_EDIT_FORCE ? NULL : forward ? found : wanted;
    site->record = NULL;
    site->plan = (struct section_plan){0};
    if (!found && site->owner->keeps_undo) {
        site->record = &part->found->slots[part->cursor];
        *site->record = (slot){.y = wanted->y};
    }
}

static void note_written(landing_site *site, const slot *section) {
    const int index = section->y - site->owner->w->extent.min_section;
    site->written[index / 8] |= (uint8_t)(1U << index % 8);
    site->blocks_written |= section->blocks != NULL;
}

static wick_status land_section(landing_site *site, wick_error *error) {
    piece *part = site->result->part;
    aim(site, part);
    const wick_status status = plan_and_write(site, error);
    if (site->plan.payloads)
        payload_list_release(site->memory, site->plan.payloads);
    if (site->record && (status == WICK_OK || site->plan.wrote))
        part->found->count++;
    else if (site->record)
        slot_clear(site->record, site->memory);
    if (site->plan.wrote)
        note_written(site, site->target);
    return status;
}

static wick_status report_heightmaps(landing_site *site, wick_error *error) {
    const edit *owner = site->owner;
    world *w = owner->w;
    posted_event *events[WICK_HEIGHTMAP_KINDS] = {0};
    int32_t *heights[WICK_HEIGHTMAP_KINDS] = {0};
    wick_status status = WICK_OK;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS && status == WICK_OK; kind++) {
        if (!(w->supplier.heightmaps & WICK_BLOCK_HEIGHTMAP(kind)))
            continue;
        events[kind] = edit_event(owner, WICK_EVENT_HEIGHTMAP, site->lease.x, site->lease.z,
                                  CHUNK_COLUMNS * sizeof(int32_t));
        if (events[kind]) {
            events[kind]->event.detail = kind;
            heights[kind] = (int32_t *)(void *)events[kind]->bytes;
        } else {
            status = fail_memory(error);
        }
    }
    if (status == WICK_OK)
        status = heightmaps_measure(&site->lease, &w->extent, w->engine->registry, site->host.space,
                                    heights, error);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++) {
        if (status == WICK_OK && events[kind])
            list_append(&site->result->events, &events[kind]->node.link);
        else
            events_discard(&w->events, events[kind]);
    }
    return status;
}

ALWAYS_INLINE void prefetch_slot(const column *targets, uint32_t index) {
    if (index < column_count(targets) && targets->slots[index].blocks)
        patch_prefetch(targets->slots[index].blocks);
}

static wick_status land_sections(landing_site *site, wick_error *error) {
    piece *part = site->result->part;
    const edit *owner = part->owner;
    const bool forward = owner->run == WICK_RUN_FORWARD;
    const column *targets = piece_targets(part);
    const uint32_t end = column_count(targets);
    if (forward && owner->keeps_undo && column_count(part->found) < end &&
        !column_own(&part->found, &owner->w->engine->services, end))
        return fail_memory(error);
    // The host has not heard of what a try that failed has written.
    for (uint32_t i = 0; !part->complete && i < end; i++)
        note_written(site, &part->wanted->slots[i]);
    site->result->turned = part->complete;
    part->cursor = part->run == owner->run ? part->cursor : 0;
    part->run = (uint8_t)owner->run;
    part->complete = false;
    for (; part->cursor < end; part->cursor++) {
        const bool last = part->cursor + 1U == end;
        prefetch_slot(last ? site->result->following : targets, last ? 0 : part->cursor + 1U);
        TRY(land_section(site, error));
    }
    if (site->blocks_written && owner->w->supplier.heightmaps)
        TRY(report_heightmaps(site, error));
    part->complete = true;
    return WICK_OK;
}

void land(landing *job, workspace *space) {
    const piece *part = job->part;
    world *w = part->owner->w;
    prefetch_slot(piece_targets(part), 0);
    job->attempted = true;
    job->skipped = 0;
    job->turned = false;
    list_init(&job->events);
    const uint32_t mask_bytes = (uint32_t)(w->extent.section_count + 7) / 8;
    posted_event *progress =
        edit_event(part->owner, WICK_EVENT_EDIT_PROGRESS, part->x, part->z, mask_bytes);
    if (!progress) {
        job->status = fail_memory(&job->error);
        return;
    }
    // It is large, and each field is set before it is read.
    landing_site site;
    site.result = job;
    site.owner = part->owner;
    site.memory = &w->engine->services;
    site.written = memset(progress->bytes, 0, mask_bytes);
    site.blocks_written = false;
    site.host.lease = &site.lease;
    site.host.form = &site.form;
    site.host.space = space;
    layout_of_supplier(&site.form, &w->supplier, NULL);
    job->status =
        world_lease_chunk(w, part->x, part->z, WICK_ACCESS_WRITE, &site.lease, &job->error);
    if (job->status == WICK_OK) {
        job->status = land_sections(&site, &job->error);
        lease_end(&site.lease);
    }
    if (job->status == WICK_OK)
        list_append(&job->events, &progress->node.link);
    else
        events_discard(&w->events, progress);
}
