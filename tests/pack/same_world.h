// Compares saved worlds, with none of the code that packs them.

#ifndef TESTS_PACK_SAME_WORLD_H
#define TESTS_PACK_SAME_WORLD_H

#include "commands/run_host.h"

// Both folders have the same files and folders. Regions have the same NBT and timestamp in every
// slot, and other files the same bytes. Returns the count of chunks in all regions.
size_t assert_same_world(const char *original, const char *copy);

// The reason that a run's JSON gives for leaving something out, or an empty one.
const char *why_left_out(const host_run *run, const char *what);

#endif
