// Each section is first read and planned, which changes nothing, and then written. Writing a
// section twice does no harm, so a piece that fails goes on from the section that it failed in.

#include "edit/landing.h"

#include "edit/overwrite.h"
#include "world/heightmap.h"

typedef struct section_job {
    landing *result;
    const edit *owner;
    const services *memory;
    host_section host;
    const slot *target;
    const slot *expected; // cells that hold neither this nor the target are skipped; or NULL
    slot *record;         // takes what is there now; or NULL

    const plane *cells; // the blocks to write
    uint32_t count;
    payload_list *payloads; // that the host has at the target's cells
    const plane *skipped_cells;
    uint64_t skipped_cubes;
    bool biomes_change;
    bool wrote;
    struct section_room *room;
} section_job;

// Apart from the job, as most sections never touch it.
typedef struct section_room {
    plane cells, skipped_cells;
    uint32_t biomes[WICK_SECTION_BIOMES];
} section_room;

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

static wick_status plan_biomes(section_job *job, wick_error *error) {
    const biome_patch *target = job->target->biomes;
    uint32_t *biomes = job->room->biomes;
    TRY(loan_read_biomes(job->host.lent, job->host.y, biomes, error));
    if (job->record && !biomes_cover(&job->record->biomes, job->memory, target->cubes, biomes))
        return fail_memory(error);
    for (uint64_t left = target->cubes; left; left &= left - 1) {
        const int cube = __builtin_ctzll(left);
        if (biomes[cube] == target->biomes[cube])
            continue;
        if (job->expected && biomes[cube] != job->expected->biomes->biomes[cube]) {
            job->skipped_cubes |= UINT64_C(1) << cube;
        } else {
            biomes[cube] = target->biomes[cube];
            job->biomes_change = true;
        }
    }
    return WICK_OK;
}

// Of the cells that have one of `candidates`, adds those whose payload someone else has changed.
static void find_changed_payloads(const section_job *job, const payload_list *candidates,
                                  plane *changed) {
    for (uint32_t i = 0; i < payload_count(candidates); i++) {
        const uint32_t cell = candidates->items[i].cell;
        const payload *now = payload_at(job->payloads, cell);
        if (!payloads_equal(now, payload_at(job->expected->payloads, cell)) &&
            !payloads_equal(now, payload_at(job->target->payloads, cell)))
            plane_add(changed, cell);
    }
}

// Leaves only the cells that differ from the target, and that nobody else has changed.
static wick_status narrow_cells(section_job *job, wick_error *error) {
    plane *cells = &job->room->cells, *skipped = &job->room->skipped_cells;
    TRY(section_compare(&job->host, job->target->blocks, cells, error));
    if (job->expected) {
        TRY(section_compare(&job->host, job->expected->blocks, skipped, error));
        cells_keep(skipped, cells);
        find_changed_payloads(job, job->payloads, skipped);
        find_changed_payloads(job, job->expected->payloads, skipped);
        cells_remove(cells, skipped);
        job->skipped_cells = cells_empty(skipped) ? NULL : skipped;
    }
    job->cells = cells;
    job->count = job->host.bench->front.painting->count(cells);
    return WICK_OK;
}

static wick_status plan_blocks(section_job *job, wick_error *error) {
    const patch *target = job->target->blocks;
    job->cells = patch_cells(target);
    job->count = target->count;
    TRY(loan_read_payloads(job->host.lent, job->host.y, job->cells, job->memory, &job->payloads,
                           error));
    if (job->record) {
        job->record->payloads = share_add(job->payloads);
        TRY(section_record(&job->host, target, job->memory, &job->record->blocks, error));
    }
    return job->expected || job->owner->w->keeper ? narrow_cells(job, error) : WICK_OK;
}

static wick_status write_blocks(section_job *job, wick_error *error) {
    // The notice comes first, so that no write can go untold. Nothing takes it in meanwhile.
    world *w = job->owner->w;
    if (w->keeper) {
        change what = {.cells = job->count};
        section_set_add(&what.sections, world_section_index(w, job->host.y));
        TRY(world_notice(w, job->host.lent->x, job->host.lent->z, &what, error));
    }
    const wick_status status =
        section_overwrite(&job->host, job->target->blocks, job->cells, job->count, error);
    // A host may fail with some of the cells written.
    job->wrote = status == WICK_OK || status == WICK_HOST_FAILED;
    return status;
}

static wick_status write_payload(section_job *job, uint32_t cell, wick_error *error) {
    const payload *old = payload_at(job->payloads, cell);
    const payload *fresh = payload_at(job->target->payloads, cell);
    if (payloads_equal(old, fresh) || (job->skipped_cells && plane_has(job->skipped_cells, cell)))
        return WICK_OK;
    const loan *lent = job->host.lent;
    posted_event *dropped = NULL;
    if (old) {
        dropped =
            edit_event(job->owner, WICK_EVENT_PAYLOAD_DROPPED, lent->x * 16 + (int)(cell & 15),
                       lent->z * 16 + (int)(cell >> 4 & 15), old->length);
        if (!dropped)
            return fail_memory(error);
        dropped->event.y = job->host.y * 16 + (int)(cell >> 8);
        memcpy(dropped->bytes, old->bytes, old->length);
    }
    const wick_status status = loan_write_payload(lent, job->host.y, cell, fresh, error);
    job->wrote |= status == WICK_OK;
    if (status == WICK_OK && dropped)
        list_append(&job->result->events, &dropped->node.link);
    else
        events_discard(&job->owner->w->events, dropped);
    return status;
}

static wick_status write_payloads(section_job *job, wick_error *error) {
    const payload_list *old = job->payloads, *fresh = job->target->payloads;
    for (uint32_t i = 0; i < payload_count(old); i++)
        if (!payload_at(fresh, old->items[i].cell))
            TRY(write_payload(job, old->items[i].cell, error));
    for (uint32_t i = 0; i < payload_count(fresh); i++)
        TRY(write_payload(job, fresh->items[i].cell, error));
    return WICK_OK;
}

static posted_event *skipped_event(const section_job *job, uint32_t kind, const void *bits,
                                   uint32_t bytes, uint32_t count) {
    const loan *lent = job->host.lent;
    posted_event *made = edit_event(job->owner, WICK_EVENT_EDIT_SKIPPED, lent->x, lent->z, bytes);
    if (made) {
        made->event.detail = kind;
        made->event.y = job->host.y;
        made->event.value = count;
        memcpy(made->bytes, bits, bytes);
    }
    return made;
}

// Tells of both kinds or neither, so that a second try tells nothing twice.
static wick_status report_skipped(const section_job *job, wick_error *error) {
    posted_event *events[2] = {NULL, NULL};
    if (job->skipped_cells)
        events[0] = skipped_event(job, WICK_LIST_BLOCKS, job->skipped_cells, sizeof(plane),
                                  job->host.bench->front.painting->count(job->skipped_cells));
    if (job->skipped_cubes)
        events[1] = skipped_event(job, WICK_LIST_BIOMES, &job->skipped_cubes, sizeof(uint64_t),
                                  (uint32_t)__builtin_popcountll(job->skipped_cubes));
    const bool refused = (job->skipped_cells && !events[0]) || (job->skipped_cubes && !events[1]);
    for (int i = 0; i < 2; i++) {
        if (refused) {
            events_discard(&job->owner->w->events, events[i]);
        } else if (events[i]) {
            job->result->skipped += events[i]->event.value;
            list_append(&job->result->events, &events[i]->node.link);
        }
    }
    return refused ? fail_memory(error) : WICK_OK;
}

static wick_status plan_and_write(section_job *job, wick_error *error) {
    // Blocks are read last and written first, so that one view serves both.
    if (job->target->biomes)
        TRY(plan_biomes(job, error));
    if (job->target->blocks)
        TRY(plan_blocks(job, error));
    if (job->count > 0)
        TRY(write_blocks(job, error));
    if (job->payloads || job->target->payloads)
        TRY(write_payloads(job, error));
    if (job->biomes_change) {
        TRY(loan_write_biomes(job->host.lent, job->host.y, job->room->biomes, error));
        job->wrote = true;
    }
    return job->skipped_cells || job->skipped_cubes ? report_skipped(job, error) : WICK_OK;
}

// Chooses what the piece's next section is to become, and what it should hold now.
static void aim(section_job *job, piece *part) {
    const slot *wanted = &part->wanted->slots[part->cursor];
    const slot *found =
        part->cursor < column_count(part->found) ? &part->found->slots[part->cursor] : NULL;
    const bool forward = part->run == WICK_RUN_FORWARD;
    job->host.y = wanted->y;
    job->target = forward ? wanted : found;
    if (!(job->owner->flags & WICK_EDIT_FORCE))
        job->expected = forward ? found : wanted;
    if (!found && job->owner->keeps_undo) {
        job->record = &part->found->slots[part->cursor];
        *job->record = (slot){.y = wanted->y};
    }
}

typedef struct chunk_visit {
    landing *result;
    loan lent;
    layout form;
    workbench *bench;
    uint8_t *written; // a bit for each of the world's sections
    bool blocks_written;
} chunk_visit;

static void note_written(chunk_visit *visit, const slot *section) {
    const int index = section->y - visit->result->part->owner->w->extent.min_section;
    visit->written[index / 8] |= (uint8_t)(1U << index % 8);
    visit->blocks_written |= section->blocks != NULL;
}

static wick_status land_section(chunk_visit *visit, wick_error *error) {
    piece *part = visit->result->part;
    section_room room;
    section_job job = {.result = visit->result,
                       .owner = part->owner,
                       .memory = &part->owner->w->engine->lent,
                       .host = {.lent = &visit->lent, .form = &visit->form, .bench = visit->bench},
                       .room = &room};
    aim(&job, part);
    const wick_status status = plan_and_write(&job, error);
    if (job.payloads)
        payload_list_drop(job.memory, job.payloads);
    if (job.record && (status == WICK_OK || job.wrote))
        part->found->count++;
    else if (job.record)
        slot_clear(job.record, job.memory);
    if (job.wrote)
        note_written(visit, job.target);
    return status;
}

static wick_status report_heightmaps(chunk_visit *visit, wick_error *error) {
    const edit *owner = visit->result->part->owner;
    world *w = owner->w;
    posted_event *events[WICK_HEIGHTMAP_KINDS] = {0};
    int32_t *heights[WICK_HEIGHTMAP_KINDS] = {0};
    wick_status status = WICK_OK;
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS && status == WICK_OK; kind++) {
        if (!(w->supplier.heightmaps & WICK_BLOCK_HEIGHTMAP(kind)))
            continue;
        events[kind] = edit_event(owner, WICK_EVENT_HEIGHTMAP, visit->lent.x, visit->lent.z,
                                  CHUNK_COLUMNS * sizeof(int32_t));
        if (events[kind]) {
            events[kind]->event.detail = kind;
            heights[kind] = (int32_t *)(void *)events[kind]->bytes;
        } else {
            status = fail_memory(error);
        }
    }
    if (status == WICK_OK)
        status = heightmaps_measure(&visit->lent, &w->extent, w->engine->registry, visit->bench,
                                    heights, error);
    for (uint32_t kind = 0; kind < WICK_HEIGHTMAP_KINDS; kind++) {
        if (status == WICK_OK && events[kind])
            list_append(&visit->result->events, &events[kind]->node.link);
        else
            events_discard(&w->events, events[kind]);
    }
    return status;
}

static wick_status land_sections(chunk_visit *visit, wick_error *error) {
    piece *part = visit->result->part;
    const edit *owner = part->owner;
    const bool forward = owner->run == WICK_RUN_FORWARD;
    const uint32_t end = column_count(forward ? part->wanted : part->found);
    if (forward && owner->keeps_undo && column_count(part->found) < end &&
        !column_own(&part->found, &owner->w->engine->lent, end))
        return fail_memory(error);
    // The host has not heard of what a try that failed has written.
    for (uint32_t i = 0; !part->complete && i < end; i++)
        note_written(visit, &part->wanted->slots[i]);
    visit->result->turned = part->complete;
    part->cursor = part->run == owner->run ? part->cursor : 0;
    part->run = (uint8_t)owner->run;
    part->complete = false;
    for (; part->cursor < end; part->cursor++)
        TRY(land_section(visit, error));
    if (visit->blocks_written && owner->w->supplier.heightmaps)
        TRY(report_heightmaps(visit, error));
    part->complete = true;
    return WICK_OK;
}

void land(landing *job, workbench *bench) {
    const piece *part = job->part;
    world *w = part->owner->w;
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
    chunk_visit visit = {
        .result = job, .bench = bench, .written = memset(progress->bytes, 0, mask_bytes)};
    layout_of_supplier(&visit.form, &w->supplier, NULL);
    job->status = world_borrow(w, part->x, part->z, WICK_ACCESS_WRITE, &visit.lent, &job->error);
    if (job->status == WICK_OK) {
        job->status = land_sections(&visit, &job->error);
        loan_end(&visit.lent);
    }
    if (job->status == WICK_OK)
        list_append(&job->events, &progress->node.link);
    else
        events_discard(&w->events, progress);
}
