// Schematic files on disk, into edit buffers and out of them. The session must know the game.

#ifndef HOST_SCHEMATIC_FILE_H
#define HOST_SCHEMATIC_FILE_H

#include "session/session.h"

// As the module's load_schematic.
bool schematic_load(session *wick, const char *path, const wick_schematic_load_options *options,
                    wick_schematic_info *info, wick_handle *buffer, mc_error *why);

// Beside the WICK_SCHEMATIC_* formats: Sponge 2, which more tools read, unless only 3 holds the
// biomes.
#define SCHEMATIC_ANY_SPONGE UINT32_MAX

// Replaces the file atomically, and warns of what its format cannot hold. A `data_version` of 0 is
// the session's.
bool schematic_save(session *wick, wick_handle buffer, const char *path, uint32_t format,
                    uint32_t data_version, wick_schematic_info *info, mc_error *why);

// By the file's extension.
bool schematic_format_for(const char *path, uint32_t *format, mc_error *why);
const char *schematic_format_name(uint32_t format);

// As people type them: a format's name, degrees, and an axis. Each sets a uint32_t, and can be the
// `parse` of a cli_option.
bool schematic_parse_format(void *format, const char *text, mc_error *why);
bool schematic_parse_turn(void *turns, const char *text, mc_error *why);
bool schematic_parse_mirror(void *mirror, const char *text, mc_error *why);

#endif
