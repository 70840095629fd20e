// The calls of wick.minecraft/1. abi/wick/minecraft.h describes them.

#ifndef WICK_MINECRAFT_CALLS_H
#define WICK_MINECRAFT_CALLS_H

#include <wick/minecraft.h>

// Declares minecraft_NAME with the type of the table's entry.
#define MINECRAFT_CALL(name) __typeof__(*((wick_minecraft_api *)0)->name) minecraft_##name

MINECRAFT_CALL(import_chunk); // import.c
MINECRAFT_CALL(export_chunk); // export.c

#endif
