// wick-host copy: a box of a saved world, through an edit buffer, into a schematic file.

#include <stdlib.h>
#include <sys/param.h>

#include "cli/output.h"
#include "commands/paste/site.h"
#include "commands/saved/notes.h"
#include "minecraft/edit/parts.h"
#include "schematic/file.h"

// Numbers that come separated by commas, or as words of their own.
typedef struct number_list {
    int32_t values[6];
    size_t count;
} number_list;

typedef struct copy_job {
    const char *out;
    uint32_t format;
    number_list corners, origin;
    bool without_biomes, without_entities;

    site *place;
    wick_box box;
    wick_handle buffer;
    int32_t newest, oldest_nbt; // data versions: of any chunk, and of one with NBT in the box
    mc_buffer scratch;
} copy_job;

static bool parse_numbers(void *target, const char *text, mc_error *why) {
    number_list *list = target;
    for (const char *at = text; *at; at += strspn(at, ", ")) {
        char *end;
        const long long number = strtoll(at, &end, 10);
        if (end == at || (*end && !strchr(", ", *end)) || list->count == 6)
            return mc_fail(why, "'%s' is not x, y and z in blocks, such as -8,60,-8", text);
        if (list->count % 3 == 1 ? number < SITE_LOWEST_Y || number > SITE_HIGHEST_Y
                                 : number < -SITE_MAX_HORIZONTAL || number > SITE_MAX_HORIZONTAL)
            return mc_fail(why, "%lld lies outside any world", number);
        list->values[list->count++] = (int32_t)number;
        at = end;
    }
    return true;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

static bool set_section(copy_job *job, uint32_t list, const mc_chunk *chunk, int32_t y,
                        const uint32_t *values, mc_error *why) {
    const wick_box *all = &job->box;
    const wick_box part = {clamp(chunk->x * 16, all->min_x, all->max_x),
                           clamp(y * 16, all->min_y, all->max_y),
                           clamp(chunk->z * 16, all->min_z, all->max_z),
                           clamp(chunk->x * 16 + 15, all->min_x, all->max_x),
                           clamp(y * 16 + 15, all->min_y, all->max_y),
                           clamp(chunk->z * 16 + 15, all->min_z, all->max_z)};
    const wick_dense_box cells = {.size = sizeof cells,
                                  .flags = WICK_DENSE_SKIP,
                                  .indices =
                                      values + wick_cell_index(part.min_x, part.min_y, part.min_z),
                                  .row_stride = 16,
                                  .layer_stride = 256,
                                  .skipped = MC_KEPT};
    return SITE_EDIT(job->place, why, set_box, job->buffer, list, &part, &cells);
}

// Above and below the world lie air and the nearest biomes, as in the game.
static bool copy_cells(copy_job *job, const mc_chunk *chunk, mc_error *why) {
    mc_blocks *blocks = job->place->space.blocks;
    const mc_height height =
        mc_height_within(job->box.min_y >> 4, job->box.max_y >> 4, chunk->height);
    uint32_t values[WICK_SECTION_CELLS], biomes[MC_MAX_SECTIONS * WICK_SECTION_BIOMES];
    if (!job->without_biomes && !mc_read_biomes(blocks, chunk, height, biomes, why))
        return mc_error_prefix(why, "chunk %d, %d", chunk->x, chunk->z);
    for (int32_t y = job->box.min_y >> 4; y <= job->box.max_y >> 4; y++) {
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            values[cell] =
                mc_blocks_current(blocks, mc_section_state(mc_chunk_section(chunk, y), cell));
        if (!set_section(job, WICK_LIST_BLOCKS, chunk, y, values, why))
            return false;
        if (job->without_biomes)
            continue;
        for (int32_t cell = 0; cell < (int32_t)WICK_SECTION_CELLS; cell++) {
            const int32_t layer = clamp((y - height.first_section) * 4 + cell / 1024, 0,
                                        (int32_t)height.section_count * 4 - 1);
            values[cell] = biomes[(uint32_t)layer * 16 + wick_biome_index(cell, 0, cell / 16)];
        }
        if (!set_section(job, WICK_LIST_BIOMES, chunk, y, values, why))
            return false;
    }
    return true;
}

// Leaves the item's compound in `scratch`, if the cell is in the box.
static bool take_item(copy_job *job, mc_nbt_value item, int64_t x, int64_t y, int64_t z,
                      const char *left_out, int32_t version) {
    const wick_box *box = &job->box;
    if (x < box->min_x || x > box->max_x || y < box->min_y || y > box->max_y || z < box->min_z ||
        z > box->max_z)
        return false;
    job->oldest_nbt = version < job->oldest_nbt ? version : job->oldest_nbt;
    job->scratch.size = 0;
    mc_put_members(&job->scratch, item, left_out);
    mc_put_end(&job->scratch);
    return !job->scratch.failed;
}

// One with the id DUMMY only tells the game to make a new one.
static bool copy_block_entities(copy_job *job, const mc_chunk *chunk, mc_error *why) {
    mc_nbt_list items = mc_nbt_items(mc_nbt_find(mc_body_of(chunk), mc_block_entities_tag(chunk)));
    int64_t at[3];
    for (mc_nbt_value item; mc_nbt_next_item(&items, &item);) {
        if (!mc_nbt_triple(item, at) ||
            mc_span_is(mc_nbt_contents(mc_nbt_find(item, "id"), MC_NBT_STRING), "DUMMY"))
            continue;
        const int32_t x = chunk->x * 16 + (int32_t)(at[0] & 15),
                      z = chunk->z * 16 + (int32_t)(at[2] & 15);
        if (take_item(job, item, x, at[1], z, "x y z keepPacked", chunk->data_version) &&
            !SITE_EDIT(job->place, why, set_payload, job->buffer, x, (int32_t)at[1], z,
                       job->scratch.bytes, (uint32_t)job->scratch.size))
            return false;
    }
    return true;
}

static bool copy_listed_entities(copy_job *job, mc_nbt_value list, int32_t version, mc_error *why) {
    double at[3];
    mc_nbt_value item;
    for (mc_nbt_list items = mc_nbt_items(list); mc_nbt_next_item(&items, &item);) {
        int32_t cell[3];
        if (!mc_read_position(mc_nbt_find(item, "Pos"), at))
            continue;
        mc_entity_cell(item, at, cell);
        if (take_item(job, item, cell[0], cell[1], cell[2], "Pos", version) &&
            !SITE_EDIT(job->place, why, add_entity, job->buffer, at[0], at[1], at[2],
                       job->scratch.bytes, (uint32_t)job->scratch.size))
            return false;
    }
    return true;
}

// A chunk that the game has upgraded but not yet loaded still holds its entities itself.
static bool copy_entities(copy_job *job, const mc_chunk *chunk, mc_error *why) {
    mc_nbt_value root;
    if (!copy_listed_entities(
            job, mc_nbt_find(mc_body_of(chunk), chunk->in_level ? "Entities" : "entities"),
            chunk->data_version, why) ||
        !chunk_files_nbt(&job->place->files, FOLDER_ENTITIES, (wick_chunk_pos){chunk->x, chunk->z},
                         &(stored_chunk){0}, &(mc_span){0}, &root, why))
        return false;
    int64_t version = chunk->data_version;
    mc_nbt_integer(mc_nbt_find(root, "DataVersion"), &version);
    return copy_listed_entities(job, mc_nbt_find(root, "Entities"), (int32_t)version, why);
}

static bool copy_chunk(void *context, size_t index, const mc_chunk *chunk, mc_error *why) {
    (void)index;
    copy_job *job = context;
    job->newest = chunk->data_version > job->newest ? chunk->data_version : job->newest;
    return copy_cells(job, chunk, why) && copy_block_entities(job, chunk, why) &&
           (job->without_entities || copy_entities(job, chunk, why)) &&
           (!job->scratch.failed || mc_fail_memory(why, "out of memory"));
}

static bool fill_buffer(copy_job *job, mc_error *why) {
    const wick_box *box = &job->box;
    const int32_t corner[3] = {box->min_x, box->min_y, box->min_z},
                  *origin = job->origin.count ? job->origin.values : corner;
    const uint64_t area =
        (uint64_t)(box->max_x - box->min_x + 1) * (uint64_t)(box->max_z - box->min_z + 1);
    if (area > WICK_MAX_SCHEMATIC_CELLS / (uint64_t)(box->max_y - box->min_y + 1))
        return mc_fail(why, "the box is too large; the limit is %s blocks",
                       cli_count(WICK_MAX_SCHEMATIC_CELLS).text);
    if (!SITE_EDIT(job->place, why, create_buffer, NULL, &job->buffer) ||
        !SITE_EDIT(job->place, why, set_extent, job->buffer, box) ||
        !SITE_EDIT(job->place, why, set_origin, job->buffer, origin[0], origin[1], origin[2]))
        return false;
    chunk_set chunks = {0};
    for (int32_t z = box->min_z >> 4; z <= box->max_z >> 4; z++)
        for (int32_t x = box->min_x >> 4; x <= box->max_x >> 4; x++)
            chunk_set_add(&chunks, (wick_chunk_pos){x, z});
    const bool done = chunk_set_sort(&chunks, why) &&
                      chunk_files_visit(&job->place->files, &chunks, copy_chunk, job, why);
    mc_buffer_free(&chunks.items);
    return done;
}

static int report(const copy_job *job, const wick_buffer_info *held,
                  const wick_schematic_info *saved) {
    const wick_box *box = &job->box;
    const bool is_unconverted = job->oldest_nbt < job->newest;
    if (is_unconverted)
        cli_warn("the file is of data version %d, but some block entities or entities are of %d "
                 "and are not converted",
                 job->newest, job->oldest_nbt);
    if (job->place->space.options->common.json)
        return cli_print_json(
            json_pack("{s:o, s:s, s:i, s:[iiiiii], s:I, s:I, s:I, s:b}", "out",
                      cli_json_text(job->out), "format", schematic_format_name(saved->format),
                      "data_version", job->newest, "box", box->min_x, box->min_y, box->min_z,
                      box->max_x, box->max_y, box->max_z, "blocks", (json_int_t)held->blocks,
                      "block_entities", (json_int_t)held->payloads, "entities",
                      (json_int_t)held->entities, "unconverted", is_unconverted),
            STATUS_SUCCESS);
    cli_print_line("Copied %d by %d by %d blocks of %s to %s, as %s", box->max_x - box->min_x + 1,
                   box->max_y - box->min_y + 1, box->max_z - box->min_z + 1,
                   job->place->files.dimension->name, job->out,
                   schematic_format_name(saved->format));
    notes_print_count_if_any("Block entities", held->payloads, "");
    notes_print_count_if_any("Entities", held->entities, "");
    return STATUS_SUCCESS;
}

static int copy(site *place, void *context) {
    copy_job *job = context;
    job->place = place;
    wick_buffer_info held = {.size = sizeof held};
    wick_schematic_info saved;
    mc_error why;
    const bool done = fill_buffer(job, &why) &&
                      SITE_EDIT(place, &why, buffer_info, job->buffer, &held) &&
                      schematic_save(&place->space.wick, job->buffer, job->out, job->format,
                                     (uint32_t)job->newest, &saved, &why);
    mc_buffer_free(&job->scratch);
    return done ? report(job, &held, &saved) : cli_fail(&place->space.options->common, &why);
}

static bool check_arguments(copy_job *job, mc_error *why) {
    const int32_t *a = job->corners.values, *b = a + 3;
    if (job->corners.count != 6)
        return mc_fail(why, "BOX is not two corners in blocks, such as -8,60,-8,7,75,7");
    if (job->origin.count != 0 && job->origin.count != 3)
        return mc_fail(why, "--origin is not three numbers");
    job->box = (wick_box){MIN(a[0], b[0]), MIN(a[1], b[1]), MIN(a[2], b[2]),
                          MAX(a[0], b[0]), MAX(a[1], b[1]), MAX(a[2], b[2])};
    if (!job->format && !schematic_format_for(job->out, &job->format, why))
        return mc_error_prefix(why, "without --format");
    job->without_biomes |=
        job->format == WICK_SCHEMATIC_STRUCTURE || job->format == WICK_SCHEMATIC_LITEMATICA;
    return true;
}

static int run(const command *self, int argc, char **argv) {
    copy_job job = {.oldest_nbt = INT32_MAX};
    world_options options = world_options_default();
    const cli_option all[] = {
        world_options_world(&options),
        {"BOX", .help = "X,Y,Z,X2,Y2,Z2: two opposite corners, both included",
         .parse = parse_numbers, .target = &job.corners, .repeated = true},
        {"--out", "FILE", "the file to write: .schem, .nbt or .litematic", .text = &job.out,
         .required = true},
        {"--format", "NAME", "sponge2, sponge3, structure or litematica (default: by FILE's name)",
         .parse = schematic_parse_format, .target = &job.format},
        {"--origin", "X,Y,Z", "the block by which it is pasted (default: its lowest corner)",
         .parse = parse_numbers, .target = &job.origin},
        {"--without-biomes", .help = "leave out the biomes", .flag = &job.without_biomes},
        {"--without-entities", .help = "leave out the entities", .flag = &job.without_entities},
        world_options_one_dimension(&options),
        {0},
    };
    int status;
    mc_error why;
    if (!cli_parse(self, all, argc, argv, &options.common, &status))
        return status;
    if (!check_arguments(&job, &why))
        return cli_usage_error(self, &options.common, why.message);
    options.takes_files = true;
    return site_run(&options, copy, &job);
}

const command copy_command = {
    .name = "copy",
    .summary = "copy a box of a saved world into a schematic",
    .details =
        "Saves blocks, block entities, biomes and entities, in the world's version of the game.\n"
        "Only Sponge schematics hold biomes. It refuses chunks that are absent or unfinished.\n",
    .run = run,
};
