#include "commands/render/paint.h"

#include "cli/output.h"
#include "commands/render/columns.h"
#include "commands/saved/expected_light.h"

typedef struct world_paint {
    const workspace *space;
    const map_view *view;
    canvas *sheet;
    paint_counts *counts;
    progress meter;
} world_paint;

typedef struct part_paint {
    world_paint *shared;
    column_painter painter;
} part_paint;

static void note_stored(void *context, wick_chunk_pos position, mc_outcome outcome,
                        const mc_chunk *chunk, const mc_error *why) {
    world_paint *shared = ((part_paint *)context)->shared;
    progress_advance(&shared->meter, 1);
    if (outcome == MC_OK) {
        shared->counts->finished++;
        shared->counts->unlit += !mc_chunk_is_lit(chunk);
    } else if (outcome == MC_DAMAGED) {
        dot columns[256];
        columns_paint_damaged(columns);
        canvas_paint(shared->sheet, position.x, position.z, columns);
        shared->counts->damaged++;
        cli_warn("%s", why->message);
    }
}

static bool paint_chunk(void *context, const mc_neighbourhood *around,
                        const wick_chunk_light *computed, mc_error *why) {
    (void)why;
    part_paint *part = context;
    world_paint *shared = part->shared;
    const mc_chunk *chunk = around->chunks[1][1];
    bool has_sky = anvil_has_sky(shared->space->world.dimensions, chunk->data_version);
    dot columns[256];
    shared->counts->wrong_cells +=
        columns_paint(&part->painter, around, has_sky, computed, columns);
    canvas_paint(shared->sheet, chunk->x, chunk->z, columns);
    return true;
}

// A chunk that needs no computed light is painted at once.
static bool paint_or_ask_for_light(void *context, const mc_neighbourhood *around) {
    const world_paint *shared = ((part_paint *)context)->shared;
    if (shared->view->computed ||
        (shared->view->light == VIEW_WRONG && mc_is_all_generated(around) &&
         mc_chunk_is_lit(around->chunks[1][1]) &&
         !expected_light_is_unknown(shared->space, around)))
        return true;
    paint_chunk(context, around, NULL, NULL);
    return false;
}

static bool paint_band(void *context, const anvil_band *band, mc_error *why) {
    part_paint *part = context;
    const band_lighting lighting = {part, paint_or_ask_for_light, paint_chunk};
    return part->shared->view->computed
               ? workspace_light_band(part->shared->space, band, &lighting, why)
               : expected_light_of_band(part->shared->space, band, &lighting, why);
}

static bool paint_part(void *context, unsigned worker, anvil_window *window, const anvil_part *part,
                       mc_error *why) {
    (void)worker;
    world_paint *shared = context;
    part_paint paint = {shared, {.view = shared->view, .blocks = shared->space->blocks}};
    anvil_sweep sweep = {.context = &paint, .on_stored = note_stored, .on_band = paint_band};
    return anvil_window_sweep(window, part, &sweep, why);
}

bool paint_world(const workspace *space, const map_view *view, canvas *sheet, paint_counts *counts,
                 mc_error *why) {
    world_paint shared = {space, view, sheet, counts, workspace_progress(space, "Rendering")};
    return workspace_traverse(space, MC_KEEP_LIGHT | MC_KEEP_POPULATED, paint_part, &shared, why);
}
