// Dimensions come first, each with the files of its own folders of regions, and then the other
// files. level.dat comes last, so the game opens no half a world.

#include "pack/extract.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "anvil/layout.h"
#include "anvil/lock.h"
#include "pack/entries.h"
#include "pack/world_path.h"
#include "support/file.h"
#include "support/folder.h"

#define PIECE_BYTES ((size_t)1 << 20)
#define MAIN_LEVEL "/" LEVEL_DAT

typedef struct extraction {
    const extract_options *options;
    char world[PATH_MAX]; // with a last part to which a sibling's suffix can be added
    bool has_own_settings;
    store_ref store;
    mc_blocks *blocks;
    pack_file pack;
    pack_entries entries;
    new_files made;
    extracted_world *result;
    mc_error *why;
} extraction;

static bool exists(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0;
}

static bool is_there(const extraction *job, const char *world_path) {
    char path[PATH_MAX];
    return path_format(path, NULL, "%s%s", job->world, world_path) && exists(path);
}

// A link that is in the world already could lead a pack's path out of it.
static bool refuse_links(const extraction *job, const char *world_path) {
    char path[PATH_MAX];
    struct stat facts;
    for (int length = world_path_suffix_length(world_path); world_path[length];) {
        length += 1 + (int)strcspn(world_path + length + 1, "/");
        if (!path_format(path, job->why, "%s%.*s", job->world, length, world_path))
            return false;
        if (lstat(path, &facts) != 0)
            break;
        if (S_ISLNK(facts.st_mode))
            return mc_fail(job->why, "%s is a link, and unpack writes through none", path);
    }
    return true;
}

// Files.

static bool write_file(extraction *job, pack_entry *file, const char *path) {
    file->is_done = true;
    if (exists(path))
        return omissions_add(&job->result->left_out, file->path,
                             "a file of that name is there already", job->why);
    FILE *out = new_files_create(&job->made, path, job->why);
    if (!out)
        return false;
    member_reader reader = {.stored = {file->member.bytes, file->member.length}};
    mc_buffer piece = {0};
    bool done;
    do
        done = entry_read(file, &reader, PIECE_BYTES, &piece, job->why) &&
               (piece.size == 0 || fwrite(piece.bytes, piece.size, 1, out) == 1 ||
                path_fail(path, job->why));
    while (done && piece.size == PIECE_BYTES);
    mc_buffer_free(&piece);
    member_reader_free(&reader);
    job->result->files++;
    return fclose(out) == 0 ? done : done && path_fail(path, job->why);
}

// The version of the level.dat that the world's folder, or a sibling's, has or will have.
static bool read_level_version(extraction *job, const char *suffix, int length, int32_t *version) {
    char world_path[PATH_MAX], path[PATH_MAX];
    *version = LEVEL_DAT_NO_VERSION;
    if (!path_format(world_path, job->why, "%.*s" MAIN_LEVEL, length, suffix) ||
        !path_format(path, job->why, "%s%s", job->world, world_path))
        return false;
    const pack_entry *packed =
        job->has_own_settings ? NULL : entries_find_file(&job->entries, world_path);
    if (!packed && !exists(path))
        return true;
    member_reader reader = {
        .stored = packed ? (mc_span){packed->member.bytes, packed->member.length} : (mc_span){0}};
    mc_buffer bytes = {0};
    const bool done = exists(path)
                          ? file_read_all(path, ANVIL_MAX_CHUNK_BYTES, &bytes, job->why) ||
                                mc_error_prefix(job->why, "%s", path)
                          : entry_read(packed, &reader, ANVIL_MAX_CHUNK_BYTES, &bytes, job->why);
    if (done &&
        !level_dat_version((mc_span){bytes.bytes, bytes.size}, version, &job->result->level_fault))
        mc_error_prefix(&job->result->level_fault, "%s", path);
    mc_buffer_free(&bytes);
    member_reader_free(&reader);
    return done;
}

// For chunks at a world path. In a sibling's folder, both its level.dat and the world's count.
static bool choose_rules(extraction *job, const char *path, region_rules *rules) {
    *rules = (region_rules){.compression = job->options->is_scratch ? ANVIL_LZ4 : ANVIL_ZLIB,
                            .level_version = LEVEL_DAT_NO_VERSION,
                            .allows_newer = job->options->allows_newer};
    const int suffix = world_path_suffix_length(path);
    int32_t of_sibling = LEVEL_DAT_NO_VERSION;
    if (!job->options->only_terrain &&
        (!read_level_version(job, "", 0, &rules->level_version) ||
         (suffix > 0 && !read_level_version(job, path, suffix, &of_sibling))))
        return false;
    if (of_sibling < rules->level_version)
        rules->level_version = of_sibling;
    return true;
}

// Dimensions.

// Both are world paths of the folder that holds `region`.
typedef struct dimension_place {
    char packed[PATH_MAX], written[PATH_MAX];
    bool was_recorded; // or else `packed` means nothing
} dimension_place;

static bool find_location(extraction *job, const char *name, dimension_place *place) {
    if (!entries_find_location(&job->entries, name, place->packed, job->why))
        return false;
    place->was_recorded = *place->packed != '\0';
    place->packed[world_path_parent_length(place->packed)] = '\0';
    return true;
}

// A new world gets the layout of the packed one. One with settings of its own keeps its layout.
static bool choose_place(extraction *job, const char *name, const chunk_converter *converter,
                         dimension_place *place) {
    const bool has_sibling = world_path_suffix_length(place->packed) > 0;
    if (place->was_recorded &&
        (!job->has_own_settings || has_sibling || !world_path_is_dimension_name(name)))
        return path_format(place->written, job->why, "%s", place->packed);
    const bool is_namespaced =
        job->has_own_settings
            ? is_there(job, "/data/minecraft") || is_there(job, "/dimensions/minecraft/overworld")
            : converter->dictionary.is_namespaced;
    if (!world_path_is_dimension_name(name))
        name = converter->has_sky ? ANVIL_OVERWORLD : ANVIL_NETHER;
    if (!layout_place("", name, is_namespaced, place->written, job->why))
        return false;
    place->written[world_path_parent_length(place->written)] = '\0';
    return true;
}

// Which of the dimension's folders of regions holds the entry, or CHUNK_FOLDERS for none.
static size_t chunk_folder_of(const pack_entry *file, const dimension_place *place) {
    const char *inner = place->was_recorded ? world_path_within(file->path, place->packed) : NULL;
    for (size_t i = 0; inner && i < CHUNK_FOLDERS; i++) {
        const char *name = world_path_within(inner + 1, chunk_folder_names[i]);
        if (name && !strchr(name + 1, '/'))
            return i;
    }
    return CHUNK_FOLDERS;
}

static bool write_chunk_entry(extraction *job, pack_entry *file, region_writer *writer,
                              uint64_t *count) {
    char path[PATH_MAX];
    region_pos position;
    const bool is_region = region_parse_name(basename(file->path), &position);
    if (file->role == MEMBER_FILE)
        return region_writer_claim(writer, job->why) &&
               path_format(path, job->why, "%s/%s", writer->folder, basename(file->path)) &&
               write_file(job, file, path) &&
               (!is_region ||
                region_check_versions(writer->rules, writer->folder, position, job->why));
    file->is_done = is_region;
    return !is_region || extract_verbatim_chunks(&file->member, position, writer, count, job->why);
}

// A region that was packed as a file comes first, and chunks are added to it.
static bool write_chunks(extraction *job, chunk_converter *converter, const dimension_place *place,
                         region_writer *writers) {
    static const member_role order[] = {MEMBER_FILE, MEMBER_CHUNKS};
    extracted_chunks *counts = &job->result->chunks;
    for (size_t pass = 0; pass < sizeof order / sizeof *order; pass++)
        EACH_ENTRY(&job->entries, each) {
            const size_t folder = each->role == order[pass] && !each->is_done
                                      ? chunk_folder_of(each, place)
                                      : CHUNK_FOLDERS;
            if (folder == CHUNK_FOLDERS || (folder != TERRAIN_FOLDER && job->options->only_terrain))
                continue;
            if (!write_chunk_entry(job, each, &writers[folder],
                                   folder == TERRAIN_FOLDER ? &counts->verbatim
                                                            : &counts->sidecars[folder]))
                return false;
        }
    return extract_stored_chunks(converter, writers, job->options->only_terrain, counts, job->why);
}

// A file such as a dimension's raids or its dragon fight, or one of the world's own.
static bool write_other_entry(extraction *job, pack_entry *file) {
    char path[PATH_MAX];
    region_pos position;
    if (!refuse_links(job, file->path) ||
        !path_format(path, job->why, "%s%s", job->world, file->path))
        return false;
    file->is_done = true;
    if (file->role == MEMBER_FOLDER)
        return new_files_make_folder(&job->made, path, job->why);
    if (exists(path) || !region_parse_name(basename(path), &position))
        return write_file(job, file, path);
    region_rules rules;
    if (!write_file(job, file, path) || !choose_rules(job, file->path, &rules))
        return false;
    path[world_path_parent_length(path)] = '\0';
    return region_check_versions(&rules, path, position, job->why);
}

static bool is_file_or_folder(const pack_entry *each) {
    return !each->is_done && (each->role == MEMBER_FILE || each->role == MEMBER_FOLDER);
}

// A world that has its own settings takes only the files in a dimension's own folder.
static bool write_dimension_files(extraction *job, const dimension_place *place) {
    if (!job->has_own_settings || !strchr(place->packed, '/') ||
        strcmp(place->packed, place->written) != 0)
        return true;
    EACH_ENTRY(&job->entries, each)
    if (is_file_or_folder(each) && world_path_within(each->path, place->packed) &&
        !write_other_entry(job, each))
        return false;
    return true;
}

static bool write_folders(extraction *job, chunk_converter *converter, const dimension_place *place,
                          extracted_dimension *result) {
    region_rules rules;
    region_writer *writers = calloc(CHUNK_FOLDERS, sizeof *writers);
    if (!writers)
        return mc_fail(job->why, "out of memory");
    bool done = choose_rules(job, place->written, &rules);
    for (size_t i = 0; done && i < CHUNK_FOLDERS; i++) {
        writers[i].rules = &rules;
        writers[i].made = &job->made;
        done = path_format(writers[i].folder, job->why, "%s%s/%s", job->world, place->written,
                           chunk_folder_names[i]) &&
               refuse_links(job, writers[i].folder + strlen(job->world));
    }
    const extracted_chunks before = job->result->chunks;
    done =
        done && write_chunks(job, converter, place, writers) && write_dimension_files(job, place);
    memcpy(result->folder, writers[TERRAIN_FOLDER].folder, sizeof result->folder);
    result->chunks = extracted_terrain(&job->result->chunks) - extracted_terrain(&before);
    if (result->chunks > job->result->chunks.verbatim - before.verbatim)
        result->height = converter->height;
    job->result->regions += writers[TERRAIN_FOLDER].new_regions;
    job->result->replaced += writers[TERRAIN_FOLDER].replaced;
    for (size_t i = 0; i < CHUNK_FOLDERS; i++)
        region_writer_free(&writers[i]);
    free(writers);
    return done;
}

static bool write_store(extraction *job, const char *name, chunk_converter *converter) {
    dimension_place place = {.was_recorded = false};
    extracted_dimension result = {.has_sky = converter->has_sky};
    if (!(*name ? find_location(job, name, &place)
                : entries_add_settings(&job->entries, &converter->dictionary.settings, job->why)))
        return false;
    snprintf(result.name, sizeof result.name, "%s", *name ? name : converter->dictionary.dimension);
    char root[PATH_MAX];
    anvil_lock lock = {0};
    const bool done = choose_place(job, result.name, converter, &place) &&
                      path_format(root, job->why, "%s%.*s", job->world,
                                  world_path_suffix_length(place.written), place.written) &&
                      anvil_lock_if_lockable(&lock, root, LOCK_TO_WRITE_PART, job->why) &&
                      write_folders(job, converter, &place, &result) &&
                      (mc_put_bytes(&job->result->dimensions, &result, sizeof result) ||
                       mc_fail(job->why, "out of memory"));
    anvil_unlock(&lock);
    return done;
}

static bool write_dimension(extraction *job, const wick_pack_member *member) {
    if (!pack_file_unpack(&job->pack, member, &job->store, job->why))
        return false;
    chunk_converter converter;
    const bool done = (converter_open(&converter, &job->store, job->blocks, job->why) ||
                       mc_error_prefix(job->why, "%s", job->pack.path)) &&
                      write_store(job, member->name, &converter);
    converter_close(&converter);
    job->store.api->destroy_store(job->store.engine, job->store.handle, NULL);
    return done;
}

// The world.

// One call for all the files, as a world may have tens of thousands of maps.
static bool sync_world(extraction *job) {
    if (job->options->is_scratch)
        return true;
    const int folder = open(job->world, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool done = (folder >= 0 && syncfs(folder) == 0) || path_fail(job->world, job->why);
    if (folder >= 0)
        close(folder);
    return done;
}

static bool write_other_entries(extraction *job) {
    pack_entry *level = job->has_own_settings ? NULL : entries_find_file(&job->entries, MAIN_LEVEL);
    job->result->settings = job->has_own_settings ? SETTINGS_OF_WORLD
                            : level               ? SETTINGS_OF_PACK
                                                  : SETTINGS_NOWHERE;
    EACH_ENTRY(&job->entries, each) {
        if (each->is_done || each == level ||
            (job->has_own_settings && each->role == MEMBER_FOLDER))
            continue;
        const char *reason = each->role == MEMBER_FOREIGN ? "it is another program's data"
                             : each->role == MEMBER_CHUNKS
                                 ? "the pack has no dimension for these chunks"
                             : job->has_own_settings ? "the world keeps its own settings and data"
                                                     : NULL;
        if (!(reason ? omissions_add(&job->result->left_out, each->path, reason, job->why)
                     : write_other_entry(job, each)))
            return false;
    }
    return sync_world(job) && (!level || (write_other_entry(job, level) && sync_world(job)));
}

static bool write_world(extraction *job) {
    const char *only = job->options->dimension;
    if (!pack_file_find(&job->pack, only, job->why) ||
        !new_files_make_folder(&job->made, job->world, job->why))
        return false;
    for (const wick_pack_member *member = job->pack.members;
         member < job->pack.members + job->pack.member_count; member++)
        if (member->kind == WICK_MEMBER_DIMENSION && member_is_called(member, only) &&
            !write_dimension(job, member))
            return false;
    return job->options->only_terrain || write_other_entries(job);
}

static bool find_world(extraction *job) {
    char folder[PATH_MAX];
    if (!folder_normalise(job->options->world, job->world, job->why) ||
        !path_format(folder, job->why, "%s/data/minecraft", job->world))
        return false;
    job->has_own_settings = is_there(job, MAIN_LEVEL) || !folder_require_empty(folder, NULL);
    return true;
}

bool extract_world(const store_ref *module, mc_blocks *blocks, const extract_options *options,
                   extracted_world *result, mc_error *why) {
    *result = (extracted_world){0};
    extraction job = {
        .options = options, .store = *module, .blocks = blocks, .result = result, .why = why};
    job.entries = (pack_entries){.pack = &job.pack, .keeps_siblings = options->writes_siblings};
    anvil_lock lock = {0};
    const bool done = pack_file_map(&job.pack, module, options->path, why) &&
                      pack_file_check(&job.pack, module, &(wick_pack_info){0}, why) &&
                      entries_list(&job.entries, why) && find_world(&job) &&
                      anvil_lock_if_lockable(&lock, job.world, LOCK_TO_WRITE_PART, why) &&
                      write_world(&job);
    if (!done)
        new_files_remove(&job.made);
    anvil_unlock(&lock);
    result->has_moved_siblings = job.entries.has_moved;
    entries_free(&job.entries);
    new_files_free(&job.made);
    pack_file_close(&job.pack);
    return done;
}

void extracted_world_free(extracted_world *world) {
    mc_buffer_free(&world->dimensions);
    omissions_free(&world->left_out);
}
