// wick-host plane: reads a top-down scene, lights it through the module and draws it.

#include "cli/options.h"
#include "cli/output.h"
#include "commands/plane/drawing.h"
#include "picture/png_file.h"

typedef struct plane_job {
    common_options common;
    const char *path, *out;
    int64_t scale;
    plane_scene scene;
    plane_drawing drawing;
    wick_plane_info info;
} plane_job;

static int report(const plane_job *job) {
    const wick_plane_info *info = &job->info;
    const plane_drawing *drawing = &job->drawing;
    const uint64_t cells =
        (uint64_t)info->width * info->height * info->cells_per_tile * info->cells_per_tile;
    if (job->common.json)
        return cli_print_json(
            json_pack("{si si si si si si sI sI so so}", "width", info->width, "height",
                      info->height, "cells_per_tile", info->cells_per_tile, "rooms", info->rooms,
                      "lights", info->lights, "ambients", info->ambients, "lit_cells",
                      (json_int_t)drawing->lit_cells, "seen_cells", (json_int_t)drawing->seen_cells,
                      "picture", cli_json_text(job->out), "engine",
                      session_json_report(&job->scene.wick)),
            STATUS_SUCCESS);
    cli_print_line("Tiles: %u by %u. Rooms: %u. Lights: %u. Ambients: %u.", info->width,
                   info->height, info->rooms, info->lights, info->ambients);
    cli_print_line("Cells: %s. Lit: %s. In view: %s.", cli_count(cells).text,
                   cli_count(drawing->lit_cells).text, cli_count(drawing->seen_cells).text);
    cli_print_line("Wrote %s", job->out);
    return STATUS_SUCCESS;
}

static int run(const command *self, int argc, char **argv) {
    plane_job job = {.out = "wick-plane.png", .scale = 4, .info.size = sizeof job.info};
    const cli_option options[] = {
        {"SCENE", .help = "a text file with a map drawn in characters", .text = &job.path},
        {"--out", "FILE", "write the picture to FILE (default: wick-plane.png)", .text = &job.out},
        {"--scale", "N", "draw each cell N pixels wide (default: 4)", .number = &job.scale,
         .least = 1, .most = 64},
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &job.common, &status))
        return status;
    mc_error why;
    if (!plane_scene_open(&job.scene, job.path, &job.common, &why))
        return cli_fail(&job.common, &why);
    const bool done = plane_scene_draw(&job.scene, (int)job.scale, &job.drawing, &why) &&
                      SCENE_CALL(&job.scene, &why, plane_info, job.scene.plane, &job.info) &&
                      picture_write_png(&job.drawing.image, job.out, &why);
    status = done ? report(&job) : cli_fail(&job.common, &why);
    picture_free(&job.drawing.image);
    plane_scene_close(&job.scene);
    return status;
}

const command plane_command = {
    .name = "plane",
    .summary = "light a top-down scene, and draw it with what its viewers see",
    .details = "A scene opens with its map, in which each character is a tile:\n"
               "  map [CELLS_PER_TILE]\n"
               "  aab\n"
               "  aab\n"
               "  end\n"
               "Any of these may follow. X and Y count from 0, and a COLOUR is like ffc080.\n"
               "  door X Y north|east|south|west open|closed   in tiles\n"
               "  ambient X Y COLOUR                           in tiles\n"
               "  object X Y [X2 Y2]                           in cells\n"
               "  light X Y RADIUS COLOUR                      in cells\n"
               "  viewer X Y RADIUS                            in cells\n"
               "  floor CHARACTER COLOUR\n",
    .run = run,
};
