// The lines by which the host changes its own blocks, and reports that it did.

#include <string.h>

#include "scenario/arguments.h"

// Up to this many blocks of a section are reported one by one.
#define FEW_CELLS 64U

typedef struct fill_job {
    scenario *s;
    uint32_t state;
} fill_job;

static bool set_block(const fill_job *job, int32_t x, int32_t y, int32_t z, mc_error *why) {
    scenario *s = job->s;
    if (s->notices == NOTICE_FITTING)
        return live_set(&s->live, x, y, z, job->state, why);
    uint32_t old_state;
    return host_world_set(&s->world, x, y, z, job->state, &old_state, why) &&
           WORLD_CALL(s, why, block_changed, x, y, z);
}

static bool set_each(const fill_job *job, const block_box *part, mc_error *why) {
    for (int32_t y = part->min.y; y <= part->max.y; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++)
            for (int32_t x = part->min.x; x <= part->max.x; x++)
                if (!set_block(job, x, y, z, why))
                    return false;
    return true;
}

static bool fill_part(void *context, const block_box *part, mc_error *why) {
    const fill_job *job = context;
    scenario *s = job->s;
    if (s->notices == NOTICE_BLOCKS ||
        (s->notices == NOTICE_FITTING && block_box_cells(part) <= FEW_CELLS))
        return set_each(job, part, why);
    if (!host_world_fill(&s->world, part, job->state, why))
        return false;
    const int32_t x = part->min.x >> 4, z = part->min.z >> 4;
    return s->notices == NOTICE_CHUNKS
               ? WORLD_CALL(s, why, chunk_changed, x, z)
               : WORLD_CALL(s, why, section_changed, x, part->min.y >> 4, z);
}

static bool fill_with_state(scenario *s, const block_box *box, words *line, mc_error *why) {
    fill_job job = {.s = s};
    if (!take_state(s, line, &job.state, why))
        return false;
    host_world_drop_payloads(&s->world, box);
    return block_box_split(box, fill_part, &job, why);
}

static bool play_set(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    return take_position(s, line, 0, &at, why) &&
           fill_with_state(s, &(block_box){at, at}, line, why);
}

static bool play_fill(scenario *s, words *line, mc_error *why) {
    block_box box;
    return take_box(s, line, &box, why) && fill_with_state(s, &box, line, why);
}

static bool play_payload(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    if (!take_position(s, line, 0, &at, why))
        return false;
    const char *text = take_word(line);
    host_chunk *chunk = host_world_ensure(&s->world, at.x >> 4, at.z >> 4, why);
    host_extras *extras =
        chunk ? host_chunk_ensure_extras(chunk, (uint32_t)((at.y >> 4) - s->world.min_section))
              : NULL;
    return (extras && host_extras_set_payload(extras, wick_cell_index(at.x, at.y, at.z), text,
                                              (uint32_t)strlen(text))) ||
           mc_fail(why, "no memory for a payload");
}

static bool play_report(scenario *s, words *line, mc_error *why) {
    static const struct detail_name {
        const char *name;
        notice_detail detail;
    } names[] = {{"states", NOTICE_FITTING},
                 {"blocks", NOTICE_BLOCKS},
                 {"sections", NOTICE_SECTIONS},
                 {"chunks", NOTICE_CHUNKS},
                 {0}};
    const struct detail_name *found = find_choice(take_word(line), names, sizeof *names, why);
    if (found)
        s->notices = found->detail;
    return found;
}

const verb block_verbs[] = {
    {"set X Y Z STATE", play_set},
    {"fill X Y Z X2 Y2 Z2 STATE", play_fill},
    {"payload X Y Z TEXT", play_payload},
    {"report DETAIL", play_report},
    {0},
};
