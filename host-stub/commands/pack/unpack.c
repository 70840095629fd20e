// wick-host unpack: a pack back into a world.

#include "cli/blocks.h"
#include "cli/command.h"
#include "cli/output.h"
#include "commands/pack/report.h"
#include "pack/extract.h"
#include "session/session.h"

static void warn(const extracted_world *made) {
    const uint64_t *count = made->chunks.stored;
    if (count[EXPORT_CHANGED] > 0)
        cli_warn("%s chunks have changed since they were packed; they keep their other tags, and "
                 "the game will work out their heightmaps",
                 cli_count(count[EXPORT_CHANGED]).text);
    if (count[EXPORT_ORPHANED] > 0)
        cli_warn("a program has replaced the store's data, so %s chunks are written as new ones, "
                 "without their entities and other tags",
                 cli_count(count[EXPORT_ORPHANED]).text);
    if (made->chunks.too_tall > 0)
        cli_warn("%s chunks have blocks outside y 0 to 255, which the game before 1.17 drops; open "
                 "the world with 1.18 or later",
                 cli_count(made->chunks.too_tall).text);
    if (made->replaced > 0)
        cli_warn("a server has built in %s chunks that were packed as they were, and its chunks "
                 "replace those",
                 cli_count(made->replaced).text);
    if (*made->level_fault.message)
        cli_warn("%s; the chunks' versions were not checked against it", made->level_fault.message);
    if (made->has_moved_siblings)
        cli_warn("Bukkit's Nether and End are now where the game keeps them, and their other files "
                 "in bukkit_nether and bukkit_the_end; "
                 "for a Bukkit server, unpack with --siblings");
}

static uint64_t count_exact(const extracted_world *made) {
    return made->chunks.stored[EXPORT_EXACT] + made->chunks.verbatim;
}

static json_t *describe(const extracted_world *made) {
    size_t count;
    const extracted_dimension *written = extracted_dimensions(made, &count);
    const extracted_chunks *chunks = &made->chunks;
    json_t *dimensions = json_array();
    for (size_t i = 0; i < count; i++)
        dimensions = cli_json_append(dimensions,
                                     json_pack("{so so sI}", "name", cli_json_text(written[i].name),
                                               "folder", cli_json_text(written[i].folder), "chunks",
                                               (json_int_t)written[i].chunks));
    return json_pack(
        "{so so sI sI sI sI sI sI sI sb so}", "out", cli_json_text(written->folder), "dimensions",
        dimensions, "chunks", (json_int_t)extracted_terrain(chunks), "exact",
        (json_int_t)count_exact(made), "changed", (json_int_t)chunks->stored[EXPORT_CHANGED],
        "regions", (json_int_t)made->regions, "with_entities",
        (json_int_t)chunks->sidecars[SIDECAR_ENTITIES], "with_poi",
        (json_int_t)chunks->sidecars[SIDECAR_POI], "files", (json_int_t)made->files, "level_dat",
        made->settings == SETTINGS_OF_PACK, "left_out", report_omissions_json(&made->left_out));
}

static int report(const extracted_world *made, bool as_json) {
    static const char *const of_settings[] = {
        [SETTINGS_NOWHERE] = "The pack has no level.dat, which the game needs to open a world.",
        [SETTINGS_OF_WORLD] = "The world keeps its own settings.",
        [SETTINGS_OF_PACK] = "Wrote level.dat too."};
    warn(made);
    if (as_json)
        return cli_print_json(describe(made), STATUS_SUCCESS);
    size_t count;
    const extracted_dimension *written = extracted_dimensions(made, &count);
    for (size_t i = 0; i < count; i++)
        cli_print_line("Wrote %s chunks into %s.", cli_count(written[i].chunks).text,
                       written[i].folder);
    if (count_exact(made) > 0)
        cli_print_line("%s of them are byte for byte as they were packed.",
                       cli_count(count_exact(made)).text);
    report_sidecars(made->chunks.sidecars);
    const uint64_t other_files = made->files - (made->settings == SETTINGS_OF_PACK);
    if (other_files > 0)
        cli_print_line("Wrote %s other files.", cli_count(other_files).text);
    cli_print_line("%s", of_settings[made->settings]);
    report_omissions(&made->left_out);
    return STATUS_SUCCESS;
}

static int run(const command *self, int argc, char **argv) {
    extract_options wanted = {0};
    cli_list block_files = {0};
    const cli_option options[] = {
        {"FILE", .help = "a .wickworld pack", .text = &wanted.path},
        {"--out", "WORLD", "the world's folder, which is made if need be", .text = &wanted.world,
         .required = true},
        {"--siblings", .help = "write Bukkit's WORLD_nether and WORLD_the_end beside it",
         .flag = &wanted.writes_siblings},
        {"--allow-newer", .help = "write chunks even if they are newer than level.dat",
         .flag = &wanted.allows_newer},
        cli_blocks_option(&block_files),
        {0},
    };
    common_options common;
    int status;
    if (!cli_parse(self, options, argc, argv, &common, &status))
        return status;
    mc_error why;
    session wick;
    extracted_world made = {0};
    mc_blocks *blocks = cli_load_blocks(&block_files, MC_UNKNOWN_TRANSPARENT, &why);
    bool opened = blocks && session_open(&wick, &common, mc_blocks_registry(blocks), &why);
    const store_ref module = opened ? store_ref_of(&wick, 0) : (store_ref){0};
    bool done = opened && extract_world(&module, blocks, &wanted, &made, &why);
    if (opened)
        session_close(&wick);
    mc_blocks_destroy(blocks);
    status = done ? report(&made, common.json) : cli_fail(&common, &why);
    extracted_world_free(&made);
    return status;
}

const command unpack_command = {
    .name = "unpack",
    .summary = "write a pack as a saved world",
    .details =
        "Writes every dimension and file of the pack. The folders of chunks must be empty or\n"
        "absent, and a level.dat that is there is kept: nothing is overwritten. A chunk that\n"
        "is newer than level.dat stops it.\n",
    .run = run,
};
