// wick-host paste: its arguments, its steps and its report.

#include "cli/output.h"
#include "commands/paste/pasting.h"
#include "commands/paste/undo_files.h"
#include "commands/saved/notes.h"
#include "schematic/file.h"

typedef struct paste_request {
    const char *file;
    int64_t at[3];
    uint32_t mirror, turns;
    bool at_origin, without_air, without_biomes, without_entities, dry_run;
} paste_request;

static bool load(pasting *job, const paste_request *request, mc_error *why) {
    session *wick = &job->place->space.wick;
    wick_schematic_info info = {.size = sizeof info};
    wick_handle plain;
    if (!schematic_load(wick, request->file, NULL, &info, &plain, why))
        return false;
    job->data_version = (int32_t)info.data_version;
    job->buffer = plain;
    if ((request->mirror || request->turns) &&
        !(SESSION_CALL(wick, why, wick->minecraft.turn_buffer, plain, request->mirror,
                       request->turns, &job->buffer) &&
          SITE_EDIT(job->place, why, destroy_buffer, plain)))
        return false;
    wick_box *box = &job->box;
    if (!SITE_EDIT(job->place, why, get_extent, job->buffer, box))
        return false;
    int32_t from[3] = {box->min_x, box->min_y, box->min_z}, *shift = job->shift;
    if (request->at_origin &&
        !SITE_EDIT(job->place, why, get_origin, job->buffer, &from[0], &from[1], &from[2]))
        return false;
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = (int32_t)request->at[axis] - from[axis];
    *box = (wick_box){box->min_x + shift[0], box->min_y + shift[1], box->min_z + shift[2],
                      box->max_x + shift[0], box->max_y + shift[1], box->max_z + shift[2]};
    return (box->min_x >= -SITE_MAX_HORIZONTAL && box->min_z >= -SITE_MAX_HORIZONTAL &&
            box->max_x <= SITE_MAX_HORIZONTAL && box->max_z <= SITE_MAX_HORIZONTAL) ||
           mc_fail(why, "it would lie outside the world border");
}

static int report(const pasting *job, const paste_request *request, const char *undo_file) {
    const rewrite_counts *counts = &job->change.counts;
    const wick_box *box = &job->box;
    if (job->other_version && job->data_version)
        cli_warn("block entities and entities are not converted from data version %d to the "
                 "world's %d, so the game may lose their items or text",
                 job->data_version, job->other_version);
    else if (job->other_version)
        cli_warn("block entities and entities are not converted, and the file states no game "
                 "version, so the game may lose their items or text");
    if (job->place->space.options->common.json)
        return cli_print_json(
            json_pack("{s:o, s:[iiiiii], s:I, s:I, s:I, s:I, s:I, s:b, s:b, s:o}", "dimension",
                      cli_json_text(job->place->files.dimension->name), "box", box->min_x,
                      box->min_y, box->min_z, box->max_x, box->max_y, box->max_z, "blocks",
                      (json_int_t)counts->blocks, "block_entities",
                      (json_int_t)counts->block_entities, "entities", (json_int_t)counts->entities,
                      "edited_chunks", (json_int_t)counts->edited_chunks, "relit_chunks",
                      (json_int_t)counts->relit_chunks, "unconverted", job->other_version != 0,
                      "dry_run", request->dry_run, "undo_file",
                      *undo_file ? cli_json_text(undo_file) : json_null()),
            STATUS_SUCCESS);
    cli_print_line("%s %s into %s, from %d %d %d to %d %d %d",
                   request->dry_run ? "Would paste" : "Pasted", request->file,
                   job->place->files.dimension->name, box->min_x, box->min_y, box->min_z,
                   box->max_x, box->max_y, box->max_z);
    notes_print_count("Blocks changed", counts->blocks, "");
    notes_print_count_if_any("Block entities", counts->block_entities, "");
    notes_print_count_if_any("Entities", counts->entities, "");
    notes_print_count("Chunks edited", counts->edited_chunks, "");
    notes_print_count("Others relit", counts->relit_chunks, "");
    if (*undo_file)
        cli_print_line("'wick-host undo' takes it back, from %s", undo_file);
    return STATUS_SUCCESS;
}

static int paste(site *place, void *context) {
    const paste_request *request = context;
    pasting job = {.place = place,
                   .without = (request->without_air ? WICK_WITHOUT_AIR : 0) |
                              (request->without_biomes ? WICK_WITHOUT_BIOMES : 0) |
                              (request->without_entities ? WICK_WITHOUT_ENTITIES : 0)};
    const journal *log = &job.change.log;
    char undo_file[PATH_MAX] = "";
    mc_error why;
    bool done = load(&job, request, &why) && pasting_prepare(&job, &why);
    const bool writes = done && !request->dry_run && log->records.size > 0;
    const bool began = writes && (done = undo_file_save(&place->files, log, undo_file, &why));
    done = done && (!writes || journal_apply(log, &place->files, AFTER, &why));
    const int status =
        done ? report(&job, request, undo_file) : cli_fail(&place->space.options->common, &why);
    if (began && !done)
        cli_warn("no region is half written; the same command finishes the paste, and 'wick-host "
                 "undo' takes it back");
    pasting_free(&job);
    return status;
}

static int run(const command *self, int argc, char **argv) {
    paste_request request = {0};
    const cli_option own[] = {
        {"FILE", .help = "a Sponge schematic, a structure file or a Litematica file",
         .text = &request.file},
        {"X", .help = "where its lowest corner goes, after any turn", .number = &request.at[0],
         .least = -SITE_MAX_HORIZONTAL, .most = SITE_MAX_HORIZONTAL},
        {"Y", .help = "the same", .number = &request.at[1], .least = SITE_LOWEST_Y,
         .most = SITE_HIGHEST_Y},
        {"Z", .help = "the same", .number = &request.at[2], .least = -SITE_MAX_HORIZONTAL,
         .most = SITE_MAX_HORIZONTAL},
        {"--at-origin", .help = "put its origin at X Y Z instead, as WorldEdit does",
         .flag = &request.at_origin},
        {"--turn", "DEGREES", "turn it clockwise from above, by 90, 180 or 270",
         .parse = schematic_parse_turn, .target = &request.turns},
        {"--mirror", "AXIS", "first exchange east and west with x, or north and south with z",
         .parse = schematic_parse_mirror, .target = &request.mirror},
        {"--without-air", .help = "leave the world as it is where the file has air",
         .flag = &request.without_air},
        {"--without-biomes", .help = "leave the world's biomes as they are",
         .flag = &request.without_biomes},
        {"--without-entities", .help = "leave out the file's entities",
         .flag = &request.without_entities},
        {"--dry-run", .help = "check and count what would change, and write nothing",
         .flag = &request.dry_run},
        {0},
    };
    world_options options;
    int status;
    if (!world_options_parse_to_edit(self, own, argc, argv, &options, &status))
        return status;
    options.writes = !request.dry_run;
    return site_run(&options, paste, &request);
}

const command paste_command = {
    .name = "paste",
    .summary = "paste a schematic into a saved world",
    .details =
        "Writes blocks, block entities, biomes and entities in each chunk's own version, with\n"
        "light and heightmaps. Stop the game first. Before it writes anything, it refuses\n"
        "blocks that the world's version lacks and chunks that are absent or unfinished, and\n"
        "saves an undo file in the folder wick-undo. Regions are replaced atomically.\n",
    .run = run,
};
