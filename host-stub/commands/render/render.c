// wick-host render: its arguments, its report and its exit status.

#include <stdio.h>
#include <strings.h>

#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/render/frame.h"
#include "commands/render/paint.h"
#include "picture/png_file.h"
#include "support/clock.h"
#include "support/file.h"

#define FROM_ABOVE INT64_MIN
#define MAX_SCALE 64

static const char *const view_names[VIEWS] = {[VIEW_DAY] = "day",
                                              [VIEW_NIGHT] = "night",
                                              [VIEW_SKY] = "sky",
                                              [VIEW_BLOCK] = "block",
                                              [VIEW_WRONG] = "wrong"};

typedef struct rendering {
    const workspace *space;
    const char *out;
    int64_t scale; // 0 to choose one
    map_view view;
    double started;
    paint_counts counts;
    char title[128], subtitle[400];
    picture map, page;
    frame layout;
} rendering;

static bool parse_light(void *target, const char *text, mc_error *why) {
    for (view_light light = 0; light < VIEWS; light++) {
        if (strcmp(text, view_names[light]) == 0) {
            *(view_light *)target = light;
            return true;
        }
    }
    return mc_fail(why, "'%s' is not day, night, sky, block or wrong", text);
}

// So a slip of the keyboard cannot put a picture in the place of a world's file.
static bool parse_out(void *target, const char *text, mc_error *why) {
    *(const char **)target = text;
    return strcasecmp(path_extension(text), ".png") == 0 ||
           mc_fail(why, "'%s' does not end in .png", text);
}

static void write_headings(rendering *job) {
    static const char *const subjects[VIEWS] = {[VIEW_DAY] = "light by day",
                                                [VIEW_NIGHT] = "light by night",
                                                [VIEW_SKY] = "sky light",
                                                [VIEW_BLOCK] = "block light",
                                                [VIEW_WRONG] = "light that is wrong"};
    const map_view *view = &job->view;
    char place[32], wrong[64] = "", shrunk[64] = "";
    if (view->is_slice)
        snprintf(place, sizeof place, "at y %d", view->y);
    else
        snprintf(place, sizeof place, "from %s", view->under_roof ? "under the roof" : "above");
    if (view->light == VIEW_WRONG)
        snprintf(wrong, sizeof wrong, ": %s cell%s", cli_count(job->counts.wrong_cells).text,
                 job->counts.wrong_cells == 1 ? "" : "s");
    if (job->layout.extent.blocks_per_dot > 1)
        snprintf(shrunk, sizeof shrunk, ", %s blocks a dot",
                 cli_count((uint64_t)job->layout.extent.blocks_per_dot).text);
    snprintf(job->title, sizeof job->title, "%s %s, %s%s", view->computed ? "Computed" : "Saved",
             subjects[view->light], place, wrong);
    snprintf(job->subtitle, sizeof job->subtitle, "%s, x across, z down%s",
             job->space->world.dimensions->name, shrunk);
}

static bool nothing_to_draw(const workspace *space, mc_error *why) {
    bool everywhere = area_holds(space->options->selection.area, INT32_MIN, INT32_MIN);
    return mc_fail(why,
                   "%s: found no finished chunk to draw%s; for a world that WorldPainter "
                   "wrote, try --unpopulated --computed",
                   anvil_dimension_place(space->world.dimensions),
                   everywhere ? "" : " within --chunks");
}

static bool draw_map(rendering *job, mc_error *why) {
    const workspace *space = job->space;
    anvil_chunk_count stored = anvil_count_chunks(&space->world, &space->options->selection);
    if (stored.chunks == 0)
        return nothing_to_draw(space, why);
    canvas sheet;
    if (!canvas_create(&sheet, stored.bounds, why))
        return false;
    bool done = paint_world(space, &job->view, &sheet, &job->counts, why) &&
                (!area_is_empty(sheet.painted) || nothing_to_draw(space, why)) &&
                canvas_develop(&sheet, (int)job->scale, &job->map, &job->layout.extent, why);
    canvas_free(&sheet);
    return done;
}

static bool draw_page(rendering *job, mc_error *why) {
    write_headings(job);
    frame *layout = &job->layout;
    layout->title = job->title;
    layout->subtitle = job->subtitle;
    layout->map = &job->map;
    layout->key =
        (legend){&job->view, !job->view.computed && job->counts.unlit > 0, job->counts.damaged > 0};
    return frame_draw(layout, &job->page, why);
}

static json_t *json_of(const rendering *job) {
    const frame *layout = &job->layout;
    const paint_counts *counts = &job->counts;
    json_t *map = json_pack("{si si si si sI sI sI si}", "left", layout->map_left, "top",
                            layout->map_top, "width", job->map.width, "height", job->map.height,
                            "x", (json_int_t)layout->extent.x, "z", (json_int_t)layout->extent.z,
                            "blocks_per_dot", (json_int_t)layout->extent.blocks_per_dot,
                            "pixels_per_dot", layout->extent.pixels_per_dot);
    return json_pack(
        "{so si si so ss so sI sI sI so so sf so}", "out", cli_json_text(job->out), "width",
        job->page.width, "height", job->page.height, "dimension",
        cli_json_text(job->space->world.dimensions->name), "light", view_names[job->view.light],
        "map", map, "finished", (json_int_t)counts->finished, "unlit", (json_int_t)counts->unlit,
        "damaged", (json_int_t)counts->damaged, "wrong_cells",
        job->view.light == VIEW_WRONG ? json_integer((json_int_t)counts->wrong_cells) : json_null(),
        "unknown_blocks", cli_json_unknown_blocks(job->space->blocks), "seconds",
        clock_seconds() - job->started, "engine", session_json_report(&job->space->wick));
}

static int print_report(const rendering *job) {
    int status = job->counts.damaged > 0 ? STATUS_BAD_INPUT : STATUS_SUCCESS;
    if (job->space->options->common.json)
        return cli_print_json(json_of(job), status);
    cli_print_unknown_blocks(job->space->blocks);
    cli_print_line("%s. Drew %s chunks of %s.", job->title, cli_count(job->counts.finished).text,
                   job->space->world.dimensions->name);
    if (job->layout.key.has_unlit)
        cli_print_line("%s of them have no saved light; --computed shows what they should have.",
                       cli_count(job->counts.unlit).text);
    if (job->layout.extent.blocks_per_dot > 1)
        cli_print_line("A dot stands for several blocks; --chunks gives a closer look.");
    cli_print_line("Wrote %s, %d by %d pixels. Took %s.", job->out, job->page.width,
                   job->page.height, cli_duration(clock_seconds() - job->started).text);
    session_print_report(&job->space->wick);
    return status;
}

static int render(workspace *space, void *context) {
    rendering *job = context;
    anvil_world_keep_first(&space->world);
    job->space = space;
    job->view.under_roof = strcmp(space->world.dimensions->name, ANVIL_NETHER) == 0;
    job->started = clock_seconds();
    mc_error why;
    bool done = draw_map(job, &why) && draw_page(job, &why) &&
                picture_write_png(&job->page, job->out, &why);
    int status = done ? print_report(job) : cli_fail(&space->options->common, &why);
    picture_free(&job->map);
    picture_free(&job->page);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    rendering job = {.view.light = VIEW_DAY};
    int64_t y = FROM_ABOVE;
    world_options options;
    const cli_option own[] = {
        {"--out", "FILE.png", "the picture to write", .required = true, .parse = parse_out,
         .target = &job.out},
        {"--light", "KIND", "day (the default), night, sky, block, or wrong for the wrong cells",
         .parse = parse_light, .target = &job.view.light},
        {"--y", "Y", "a slice at this height, not the view from above", .number = &y,
         .least = (MC_LOWEST_SECTION - 1) * 16, .most = (MC_HIGHEST_SECTION + 2) * 16 - 1},
        {"--computed", .help = "show the light that the blocks give, not the saved light",
         .flag = &job.view.computed},
        {"--scale", "N", "pixels for each block (default: to fill a screen)", .number = &job.scale,
         .least = 1, .most = MAX_SCALE},
        world_options_unpopulated(&options),
        {0},
    };
    int status;
    if (!world_options_parse(self, own, argc, argv, &options, &status))
        return status;
    if (job.view.computed && job.view.light == VIEW_WRONG)
        return cli_usage_error(self, &options.common, "--computed contradicts --light wrong");
    job.view.is_slice = y != FROM_ABOVE;
    job.view.y = job.view.is_slice ? (int32_t)y : 0;
    return workspace_run(&options, render, &job);
}

const command render_command = {
    .name = "render",
    .summary = "draw a saved world's light as a map",
    .details =
        "Draws one dimension, by default the first, with a legend and coordinates, and changes\n"
        "no file of the world.\n"
        "Exit status: 0 drawn, 2 bad usage, a failure, or drawn with damaged chunks.\n",
    .run = run,
};
