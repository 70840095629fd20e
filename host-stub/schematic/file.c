#include "schematic/file.h"

#include <stdlib.h>
#include <strings.h>

#include <wick/edit.h>

#include "cli/output.h"
#include "support/file.h"
#include "support/replacement.h"

static const char *const format_names[] = {[WICK_SCHEMATIC_SPONGE_1] = "sponge1",
                                           [WICK_SCHEMATIC_SPONGE_2] = "sponge2",
                                           [WICK_SCHEMATIC_SPONGE_3] = "sponge3",
                                           [WICK_SCHEMATIC_STRUCTURE] = "structure",
                                           [WICK_SCHEMATIC_LITEMATICA] = "litematica"};

bool schematic_load(session *wick, const char *path, const wick_schematic_load_options *options,
                    wick_schematic_info *info, wick_handle *buffer, mc_error *why) {
    mc_buffer bytes = {0};
    const bool done = session_require_game(wick, why) &&
                      file_read_all(path, WICK_MAX_SCHEMATIC_BYTES, &bytes, why) &&
                      (bytes.size > 0 || mc_fail(why, "the file is empty")) &&
                      SESSION_CALL(wick, why, wick->minecraft.load_schematic, bytes.bytes,
                                   bytes.size, options, info, buffer);
    mc_buffer_free(&bytes);
    return done || mc_error_prefix(why, "%s", path);
}

static void warn_of_losses(const char *path, uint32_t losses) {
    if (losses & WICK_LOST_BIOMES)
        cli_warn("%s has no biomes: only a Sponge schematic holds them, and only for all its cells",
                 path);
    if (losses & WICK_LOST_BIOME_LAYERS)
        cli_warn("%s has only the highest biome of each column: sponge3 holds all", path);
    if (losses & WICK_LOST_OFFSET)
        cli_warn("%s has no origin: a structure file is placed by its corner", path);
}

bool schematic_save(session *wick, wick_handle buffer, const char *path, uint32_t format,
                    uint32_t data_version, wick_schematic_info *info, mc_error *why) {
    char name[PATH_MAX];
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    wick_schematic_save_options options = {
        .size = sizeof options,
        .format = format == SCHEMATIC_ANY_SPONGE ? WICK_SCHEMATIC_SPONGE_2 : format,
        .data_version = data_version,
        .name = name};
    mc_buffer bytes = {0};
    *info = (wick_schematic_info){.size = sizeof *info};
    bool done =
        session_require_game(wick, why) &&
        path_format(name, why, "%.*s", (int)(strlen(file) - strlen(path_extension(file))), file) &&
        SESSION_CALL(wick, why, wick->minecraft.save_schematic, buffer, &options, write_to_buffer,
                     &bytes, info);
    if (done && format == SCHEMATIC_ANY_SPONGE && info->losses & WICK_LOST_BIOME_LAYERS) {
        options.format = WICK_SCHEMATIC_SPONGE_3;
        bytes.size = 0;
        done = SESSION_CALL(wick, why, wick->minecraft.save_schematic, buffer, &options,
                            write_to_buffer, &bytes, info);
    }
    done = done ? replace_file(path, NULL, bytes.bytes, bytes.size, why)
                : mc_error_prefix(why, "%s", path);
    mc_buffer_free(&bytes);
    if (done)
        warn_of_losses(path, info->losses);
    return done;
}

bool schematic_format_for(const char *path, uint32_t *format, mc_error *why) {
    const char *extension = path_extension(path);
    *format = strcasecmp(extension, ".schem") == 0       ? SCHEMATIC_ANY_SPONGE
              : strcasecmp(extension, ".nbt") == 0       ? WICK_SCHEMATIC_STRUCTURE
              : strcasecmp(extension, ".litematic") == 0 ? WICK_SCHEMATIC_LITEMATICA
                                                         : 0;
    return *format || mc_fail(why, "the name '%s' must end in .schem, .nbt or .litematic", path);
}

const char *schematic_format_name(uint32_t format) {
    return format > 0 && format < sizeof format_names / sizeof *format_names ? format_names[format]
                                                                             : "unknown";
}

bool schematic_parse_format(void *target, const char *text, mc_error *why) {
    uint32_t *format = target;
    for (*format = WICK_SCHEMATIC_SPONGE_2; *format <= WICK_SCHEMATIC_LITEMATICA; ++*format)
        if (strcasecmp(text, format_names[*format]) == 0)
            return true;
    return mc_fail(why, "'%.40s' is not sponge2, sponge3, structure or litematica", text);
}

bool schematic_parse_turn(void *target, const char *text, mc_error *why) {
    uint32_t *turns = target;
    char *end;
    const long degrees = strtol(text, &end, 10);
    *turns = (uint32_t)(degrees / 90) % 4;
    return (end != text && !*end && degrees % 90 == 0) ||
           mc_fail(why, "'%.40s' is not degrees in steps of 90, such as 90, 180 or -90", text);
}

bool schematic_parse_mirror(void *target, const char *text, mc_error *why) {
    uint32_t *mirror = target;
    *mirror = strcasecmp(text, "x") == 0   ? WICK_MIRROR_X
              : strcasecmp(text, "z") == 0 ? WICK_MIRROR_Z
                                           : WICK_MIRROR_NONE;
    return *mirror || mc_fail(why, "'%.40s' is not x or z", text);
}
