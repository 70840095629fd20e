// The calls of wick.minecraft/1. abi/wick/minecraft.h describes them.

#ifndef WICK_MINECRAFT_CALLS_H
#define WICK_MINECRAFT_CALLS_H

#include <wick/minecraft.h>

// Declares minecraft_NAME with the type of the table's entry.
#define MINECRAFT_CALL(name) __typeof__(*((wick_minecraft_api *)0)->name) minecraft_##name

MINECRAFT_CALL(import_chunk);   // import.c
MINECRAFT_CALL(export_chunk);   // export.c
MINECRAFT_CALL(load_schematic); // load_schematic.c
MINECRAFT_CALL(save_schematic); // save_schematic.c
MINECRAFT_CALL(turn_buffer);    // turn.c
MINECRAFT_CALL(turn_state);     // turn.c
MINECRAFT_CALL(turn_entity);    // turn.c
MINECRAFT_CALL(place_entity);   // turn.c
MINECRAFT_CALL(encode_light);   // light.c

#endif
