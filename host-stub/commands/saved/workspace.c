#include "commands/saved/workspace.h"

#include <assert.h>
#include <stdlib.h>

#include "anvil/archive.h"
#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/saved/pack_source.h"
#include "pack/file.h"

#define MAX_OPTIONS 32

world_options world_options_default(void) {
    return (world_options){.selection.area = AREA_EVERYWHERE, .common = cli_defaults()};
}

bool world_options_select_chunks(const world_options *options) {
    return memcmp(&options->selection.area, &AREA_EVERYWHERE, sizeof(chunk_area)) != 0;
}

mc_blocks *world_options_load_blocks(const world_options *options, mc_error *why) {
    const mc_unknown_blocks assumption =
        options->unknown == MC_UNKNOWN_UNDECIDED ? MC_UNKNOWN_TRANSPARENT : options->unknown;
    return cli_load_blocks(&options->block_files, assumption, why);
}

static bool parse_area(void *target, const char *text, mc_error *why) {
    int32_t numbers[4];
    const char *at = text;
    for (int i = 0; i < 4; i++) {
        char *end;
        long long number = strtoll(at, &end, 10);
        if (end == at || *end != (i < 3 ? ',' : '\0') || number < INT32_MIN || number > INT32_MAX)
            return mc_fail(why, "'%s' is not two corners in chunks, such as -8,-8,7,7", text);
        numbers[i] = (int32_t)number;
        at = end + 1;
    }
    chunk_area first = area_including(AREA_NOWHERE, numbers[0], numbers[1]);
    *(chunk_area *)target = area_including(first, numbers[2], numbers[3]);
    return true;
}

cli_option world_options_unpopulated(world_options *options) {
    return (cli_option){"--unpopulated", .flag = &options->unpopulated,
                        .help =
                            "also the chunks that the game has yet to populate, as WorldPainter's"};
}

cli_option world_options_world(world_options *options) {
    return (cli_option){
        "WORLD", .help = "a world, one of its dimensions, a folder of regions, a zip, or a pack",
        .text = &options->path};
}

cli_option world_options_one_dimension(world_options *options) {
    return (cli_option){"--dimension", "NAME",
                        "overworld, nether, end or NAMESPACE:NAME (default: the first)",
                        .text = &options->dimension};
}

// `scope` has the operand WORLD, and then the options that select from it.
static bool parse(const command *self, const cli_option *scope, const cli_option *own, int argc,
                  char **argv, world_options *options, int *status) {
    *options = world_options_default();
    const cli_option shared[] = {
        {"--sky", .help = "there is a sky, whatever the world says", .flag = &options->sky},
        {"--no-sky", .help = "there is no sky, and only block light counts",
         .flag = &options->no_sky},
        cli_blocks_option(&options->block_files),
        cli_unknown_blocks_option(&options->unknown),
        {0},
    };
    cli_option all[MAX_OPTIONS] = {scope[0]};
    size_t count = 1;
    const cli_option *const lists[] = {own, scope + 1, shared};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const cli_option *option = lists[i]; option->name; option++) {
            assert(count + 1 < MAX_OPTIONS);
            all[count++] = *option;
        }
    }
    if (!cli_parse(self, all, argc, argv, &options->common, status))
        return false;
    if (options->sky && options->no_sky)
        *status = cli_usage_error(self, &options->common, "--sky contradicts --no-sky");
    return *status == STATUS_SUCCESS;
}

bool world_options_parse(const command *self, const cli_option *own, int argc, char **argv,
                         world_options *options, int *status) {
    const cli_option scope[] = {
        world_options_world(options),
        {"--dimension", "NAME", "only this one: overworld, nether, end or NAMESPACE:NAME",
         .text = &options->dimension},
        {"--chunks", "X,Z,X2,Z2", "only the chunks between these corners, both included",
         .parse = parse_area, .target = &options->selection.area},
        {0},
    };
    return parse(self, scope, own, argc, argv, options, status);
}

bool world_options_parse_to_edit(const command *self, const cli_option *own, int argc, char **argv,
                                 world_options *options, int *status) {
    const cli_option scope[] = {
        {"WORLD", .help = "a world, one of its dimensions, or a folder of regions",
         .text = &options->path},
        world_options_one_dimension(options),
        {0},
    };
    return parse(self, scope, own, argc, argv, options, status);
}

static bool settle_skies(workspace *space, mc_error *why) {
    const char *last_fault = "";
    for (size_t i = 0; i < space->world.dimension_count; i++) {
        anvil_dimension *dimension = &space->world.dimensions[i];
        const char *fault = dimension->settings_fault.message;
        if (*fault && strcmp(fault, last_fault) != 0)
            cli_warn("%s; going on without it", fault);
        last_fault = fault;
        if (space->options->sky || space->options->no_sky) {
            dimension->sky = space->options->sky ? ANVIL_SKY_YES : ANVIL_SKY_NO;
            dimension->sky_source = ANVIL_SKY_FROM_USER;
        }
        if (!anvil_infer_sky(dimension, space->blocks, why))
            return false;
    }
    return true;
}

typedef struct age_search {
    const char *folder;
    bool found_finished;
    mc_error outdated; // of the first such chunk, or empty
} age_search;

static bool look_for_finished(void *context, mc_outcome outcome, mc_chunk *chunk,
                              const mc_error *why) {
    age_search *search = context;
    if (outcome == MC_OUTDATED && !*search->outdated.message)
        mc_fail(&search->outdated, "%s: %s", search->folder, why->message);
    search->found_finished = outcome == MC_OK;
    free(chunk);
    return !search->found_finished;
}

// Upgraded worlds keep old chunks where nobody has been since, so only a world that has no others
// is refused. A table of its own keeps chunks that are not selected out of the report.
static bool accept_age(const anvil_world *world, mc_error *why) {
    age_search search = {.found_finished = false};
    mc_blocks *blocks = block_table_create(why);
    bool walked = blocks != NULL;
    for (size_t i = 0; walked && i < world->dimension_count && !search.found_finished; i++) {
        search.folder = anvil_dimension_place(&world->dimensions[i]);
        walked = anvil_walk(&world->dimensions[i], blocks, 0, look_for_finished, &search, why);
    }
    mc_blocks_destroy(blocks);
    return walked && (search.found_finished || !*search.outdated.message ||
                      mc_fail(why, "%s", search.outdated.message));
}

static void release_world(workspace *space) {
    mc_blocks_destroy(space->blocks);
    anvil_world_free(&space->world);
    scratch_folder_remove(&space->scratch);
}

static bool open_pack(workspace *space, mc_error *why) {
    const world_options *options = space->options;
    if (options->writes)
        return mc_fail(why, "%s is a pack: unpack it first", options->path);
    const pack_source source = {&space->wick, space->blocks, options->path, options->dimension,
                                options->takes_files};
    return scratch_folder_create(&space->scratch, why) &&
           pack_source_open(&source, space->scratch.path, &space->world, why);
}

// A blocks file may override any vanilla block, so none of those will do.
static bool add_brightest_block(workspace *space, mc_error *why) {
    static const char row[] = "state\temission\topacity\nwick:brightest\t15\t0\n";
    return mc_blocks_load_text(space->blocks, "wick-host", (mc_text){row, sizeof row - 1}, why) &&
           mc_blocks_parse(space->blocks, "wick:brightest", &space->brightest, why);
}

bool workspace_open(workspace *space, const world_options *options, mc_error *why) {
    *space = (workspace){.options = options};
    bool is_pack = pack_file_is(options->path);
    char archive[PATH_MAX];
    if (options->writes && archive_find(options->path, archive))
        return mc_fail(why, "%s is a zip archive: unzip it first", archive);
    if (!is_pack && !anvil_find_world(&space->world, options->path, options->dimension, why))
        return false;
    space->blocks = world_options_load_blocks(options, why);
    if (!space->blocks || !add_brightest_block(space, why) ||
        (!options->takes_any_age && !accept_age(&space->world, why)) ||
        !session_open(&space->wick, &options->common, mc_blocks_registry(space->blocks), why)) {
        release_world(space);
        return false;
    }
    if ((!is_pack || open_pack(space, why)) && settle_skies(space, why))
        return true;
    workspace_close(space);
    return false;
}

void workspace_close(workspace *space) {
    session_close(&space->wick);
    release_world(space);
}

int workspace_run(const world_options *options, int (*work)(workspace *space, void *context),
                  void *context) {
    mc_error why;
    workspace space;
    if (!workspace_open(&space, options, &why))
        return cli_fail(&options->common, &why);
    const int status = work(&space, context);
    workspace_close(&space);
    return status;
}

bool workspace_traverse(const workspace *space, unsigned keep, anvil_part_visitor *visit,
                        void *context, mc_error *why) {
    anvil_traversal traversal = {.world = &space->world,
                                 .selection = space->options->selection,
                                 .blocks = space->blocks,
                                 .keep =
                                     keep | (space->options->unpopulated ? MC_KEEP_UNPOPULATED : 0),
                                 .threads = cli_thread_count(&space->options->common),
                                 .visit = visit,
                                 .context = context};
    bool done = anvil_traverse(&traversal, why);
    progress_erase();
    return done;
}

progress workspace_progress(const workspace *space, const char *activity) {
    progress meter = progress_start(activity, "chunks", 0);
    if (meter.visible)
        meter.total = anvil_count_chunks(&space->world, &space->options->selection).chunks;
    return meter;
}

typedef struct band_delivery {
    const anvil_band *band;
    const band_lighting *lighting;
    bool failed;
    mc_error *why;
} band_delivery;

static wick_status deliver(void *context, const wick_chunk_light *light) {
    band_delivery *delivery = context;
    mc_neighbourhood around = anvil_window_around(delivery->band->window, light->x, light->z);
    if (!around.chunks[1][1])
        return WICK_INVALID;
    delivery->failed =
        !delivery->lighting->take(delivery->lighting->context, &around, light, delivery->why);
    return delivery->failed ? WICK_HOST_FAILED : WICK_OK;
}

bool workspace_light_band(const workspace *space, const anvil_band *band,
                          const band_lighting *lighting, mc_error *why) {
    wick_chunk_pos wanted[ANVIL_BAND_CHUNKS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < band->chunk_count; i++) {
        wick_chunk_pos at = {band->chunks[i]->x, band->chunks[i]->z};
        mc_neighbourhood around = anvil_window_around(band->window, at.x, at.z);
        if (lighting->wants(lighting->context, &around))
            wanted[count++] = at;
    }
    if (count == 0)
        return true;
    band_delivery delivery = {band, lighting, false, why};
    wick_light_job job = band->job;
    job.context = &delivery;
    job.deliver = deliver;
    wick_error error;
    if (space->wick.light.light_chunks(space->wick.loader.engine, &job, wanted, count,
                                       sizeof *wanted, &error) == WICK_OK)
        return true;
    return !delivery.failed && mc_fail(why, "the module failed: %s", error.message);
}
