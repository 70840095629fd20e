// The reader and the writer of each format, for mc_schematic_read and mc_schematic_write.

#ifndef MC_SCHEMATIC_FORMATS_H
#define MC_SCHEMATIC_FORMATS_H

#include "minecraft/schematic/fields.h"

bool mc_read_sponge(mc_schematic *schematic, mc_nbt_value root, mc_error *why);
bool mc_read_structure(mc_schematic *schematic, mc_nbt_value root, mc_error *why);
bool mc_read_litematica(mc_schematic *schematic, mc_nbt_value root, mc_error *why);

// Each writes the members of the root.
void mc_write_sponge(const mc_schematic *schematic, const char *name, mc_buffer *out);
void mc_write_structure(const mc_schematic *schematic, mc_buffer *out);
void mc_write_litematica(const mc_schematic *schematic, const char *name, mc_buffer *out);

#endif
