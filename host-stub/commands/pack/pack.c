// wick-host pack: a saved world into one file.

#include "anvil/lock.h"
#include "cli/output.h"
#include "commands/pack/levels.h"
#include "commands/pack/pack_chunks.h"
#include "commands/pack/pack_files.h"
#include "commands/pack/repack.h"
#include "commands/pack/report.h"
#include "pack/file.h"
#include "pack/polar_file.h"
#include "support/clock.h"
#include "support/file.h"

typedef struct pack_request {
    world_options options;
    const char *out;
    uint32_t level;
    bool with_players;
    polar_tally polar; // zero for any other source
    double started;
} pack_request;

static json_t *describe(const packing *job, const pack_request *request, uint64_t bytes,
                        double seconds) {
    const anvil_world *world = &job->space->world;
    const packed_counts *counts = &job->counts;
    json_t *dimensions = json_array();
    for (size_t i = 0; i < world->dimension_count; i++)
        dimensions = cli_json_append(
            dimensions, json_pack("{so sI}", "name", cli_json_text(job->dimensions[i].name),
                                  "chunks", (json_int_t)job->dimensions[i].chunks));
    return json_pack(
        "{so so so ss sI sI sI sI sI sI sI sb so sI sf}", "out", cli_json_text(request->out),
        "dimension", cli_json_text(world->dimensions->name), "dimensions", dimensions, "level",
        level_names[request->level], "chunks", (json_int_t)counts->chunks, "unfinished",
        (json_int_t)counts->unfinished, "outdated", (json_int_t)counts->outdated, "unreadable",
        (json_int_t)counts->unreadable, "with_entities",
        (json_int_t)counts->sidecars[SIDECAR_ENTITIES], "with_poi",
        (json_int_t)counts->sidecars[SIDECAR_POI], "files", (json_int_t)counts->files, "level_dat",
        job->has_level_dat, "left_out", report_omissions_json(&job->left_out), "bytes",
        (json_int_t)bytes, "seconds", seconds);
}

static int report(const packing *job, const pack_request *request, uint64_t bytes) {
    const packed_counts *counts = &job->counts;
    const double seconds = clock_seconds() - request->started;
    if (counts->unreadable > 0)
        cli_warn("%s; it is one of %s chunks that are packed as they are, and that no store holds",
                 job->first_unreadable.message, cli_count(counts->unreadable).text);
    if (job->newest_version > job->level_version)
        cli_warn("the world has chunks of data version %d, and a level.dat of only %d; unpack will "
                 "need --allow-newer",
                 job->newest_version, job->level_version);
    if (request->polar.user_data + request->polar.entities > 0)
        cli_warn("the server's own data is kept in the chunks' tags polar:user_data and "
                 "polar:entities, which the game ignores");
    if (request->polar.nameless_block_entities > 0)
        cli_warn("%s block entities have no id, and the game will drop them",
                 cli_count(request->polar.nameless_block_entities).text);
    if (request->options.common.json)
        return cli_print_json(describe(job, request, bytes, seconds), STATUS_SUCCESS);
    cli_print_line("Packed %s chunks and %s other files into %s in %s: %s.",
                   cli_count(counts->chunks).text, cli_count(counts->files).text, request->out,
                   cli_duration(seconds).text, cli_bytes(bytes).text);
    for (size_t i = 0; i < job->space->world.dimension_count; i++)
        cli_print_line("  %s: %s chunks", job->dimensions[i].name,
                       cli_count(job->dimensions[i].chunks).text);
    if (counts->unfinished + counts->outdated > 0)
        cli_print_line(
            "Kept as they are, outside the stores: %s unfinished chunks, and %s from before 1.14.",
            cli_count(counts->unfinished).text, cli_count(counts->outdated).text);
    report_sidecars(counts->sidecars);
    cli_print_line("%s", job->has_level_dat ? "It holds level.dat, and so the world's seed."
                                            : "The world has no level.dat to pack.");
    report_omissions(&job->left_out);
    return STATUS_SUCCESS;
}

static bool name_polar_omissions(packing *job, const polar_tally *polar) {
    return (polar->heightmaps == 0 ||
            omissions_add(&job->left_out, "heightmaps", "the game works them out from the blocks",
                          job->why)) &&
           (polar->sky_arrays == 0 || omissions_add(&job->left_out, "sky light far from any block",
                                                    "the game keeps none there", job->why));
}

static bool write_pack(packing *job, uint64_t *bytes) {
    mc_buffer settings = {0};
    const bool done = pack_files_settings(job, &settings) &&
                      pack_chunks(job, mc_span_of(&settings)) && pack_files(job);
    mc_buffer_free(&settings);
    return done ? spool_finish(&job->out, &job->module, bytes, job->why)
                : mc_error_prefix(job->why, "nothing was packed");
}

static int pack_world(workspace *space, void *context) {
    const pack_request *request = context;
    mc_error why;
    packing job = {.space = space, .with_players = request->with_players, .why = &why};
    const store_ref module = store_ref_of(&space->wick, 0);
    anvil_lock lock = {0};
    uint64_t bytes = 0;
    const bool done = anvil_lock_world(&lock, &space->world, LOCK_TO_READ, &why) &&
                      packing_open(&job, &module, request->out, request->level) &&
                      name_polar_omissions(&job, &request->polar) && write_pack(&job, &bytes);
    anvil_unlock(&lock);
    const anvil_dimension *first = space->world.dimensions;
    if (first->origin) // the user knows no scratch folder
        mc_error_replace(done ? &job.first_unreadable : &why, space->world.path, first->origin);
    const int status =
        done ? report(&job, request, bytes) : cli_fail(&request->options.common, &why);
    packing_close(&job);
    return status;
}

static int pack_polar(pack_request request) {
    mc_error why;
    scratch_folder scratch = {0};
    char world[PATH_MAX];
    const bool extracted = scratch_folder_create(&scratch, &why) &&
                           path_format(world, &why, "%s/world", scratch.path) &&
                           polar_file_extract(request.options.path, world, &request.polar, &why);
    request.options.path = world;
    const int status = extracted ? workspace_run(&request.options, pack_world, &request)
                                 : cli_fail(&request.options.common, &why);
    scratch_folder_remove(&scratch);
    return status;
}

static bool only_changes_the_level(const world_options *options) {
    return pack_file_is(options->path) && !options->dimension && !options->sky &&
           !options->no_sky && !world_options_select_chunks(options);
}

static bool parse_level(void *target, const char *text, mc_error *why) {
    for (uint32_t level = 0; level <= WICK_PACK_SMALL; level++) {
        if (strcmp(text, level_names[level]) == 0) {
            *(uint32_t *)target = level;
            return true;
        }
    }
    return mc_fail(why, "'%s' is not fast, default or small", text);
}

static int run(const command *self, int argc, char **argv) {
    pack_request request = {.level = WICK_PACK_DEFAULT, .started = clock_seconds()};
    const cli_option own[] = {
        {"--out", "FILE", "the pack to write, such as arena.wickworld", .text = &request.out,
         .required = true},
        {"--level", "LEVEL", "fast, default, or small, which takes far longer",
         .parse = parse_level, .target = &request.level},
        {"--players", .help = "also the players' inventories, statistics and advancements",
         .flag = &request.with_players},
        {0},
    };
    world_options *options = &request.options;
    int status;
    if (!world_options_parse(self, own, argc, argv, options, &status))
        return status;
    options->takes_any_age = options->takes_files = true;
    mc_error why;
    if (!pack_file_may_write(request.out, &why))
        return cli_fail(&options->common, &why);
    return only_changes_the_level(options) ? repack(options, request.out, request.level)
           : polar_file_is(options->path)  ? pack_polar(request)
                                           : workspace_run(&request.options, pack_world, &request);
}

const command pack_command = {
    .name = "pack",
    .summary = "pack a saved world into one .wickworld file",
    .details =
        "Packs every dimension, every chunk and every other file, but for the players' private\n"
        "ones, and names all that it leaves out. WORLD may also be a .polar file. A chunk\n"
        "whose bytes are damaged stops it.\n",
    .run = run,
};
