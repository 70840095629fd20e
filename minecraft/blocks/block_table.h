// Interns block states and biomes: gives each name a dense number, and each state its light.
//
// A number is given out when its state is first asked for, and never changes. Numbers therefore
// differ from run to run: store names.
//
// Threads: any number at once, except where a call says otherwise. Finding a state that was seen
// before, and every question about a number, takes no lock.

#ifndef MC_BLOCKS_BLOCK_TABLE_H
#define MC_BLOCKS_BLOCK_TABLE_H

#include "minecraft/blocks/catalogue.h"

typedef struct block_table block_table;

#define BLOCK_AIR 0U    // the state minecraft:air, in every table
#define BIOME_PLAINS 0U // the biome minecraft:plains, likewise

// What light does in a block that is neither vanilla nor described by a file.
typedef enum unknown_blocks {
    UNKNOWN_BLOCKS_UNDECIDED, // the registry answers WICK_ABSENT: clear, and the module logs it
    UNKNOWN_BLOCKS_TRANSPARENT,
    UNKNOWN_BLOCKS_OPAQUE,
} unknown_blocks;

// Takes or releases the caller's mutex, which is held while a state or biome is added.
typedef void mc_lock(void *mutex, bool take);

// Returns a table that knows the vanilla blocks, or NULL. With no `lock`, it is for one thread.
block_table *mc_blocks_create(const mc_allocator *allocator, mc_lock *lock, void *mutex,
                              problem *why);
const mc_allocator *mc_blocks_allocator(const block_table *table);
// NULL is ignored.
void block_table_destroy(block_table *table);

// Set-up. Make these two calls from one thread, before the table is otherwise used.

// Adds or overrides states from the text of a blocks file (docs/blocks.md), in lower case and with
// '\n' for line ends. Messages call it `name`. A later file wins. After a failure the table is good
// only for destroying.
bool block_table_load_text(block_table *table, const char *name, block_text text, problem *why);
void block_table_assume(block_table *table, unknown_blocks assumption);

// Callbacks for wick_engine_options, which last as long as the table.
const wick_registry *block_table_registry(block_table *table);

// Finds a state as the game of `data_version` saved it in a palette. Old names and values become
// today's, omitted properties take their default, and properties that the block lacks are ignored.
// A block or a value that nobody described gives an unknown state, not a failure. Fails on text
// that cannot be a name.
//
// Where that version's light differed, the result is a legacy state: it has a number of its own and
// the light of that version, but the same name as the current state.
bool block_table_intern(block_table *table, block_text name, const block_property *properties,
                        size_t property_count, int32_t data_version, uint32_t *state, problem *why);

// The same for a palette that spells each state as one string, as schematics do.
bool block_table_intern_text(block_table *table, block_text text, int32_t data_version,
                             uint32_t *state, problem *why);

// Finds a state that a person typed, such as "oak_stairs[facing=north]". Fails on a block, a
// property or a value that the table does not know, and names it.
bool block_table_parse(block_table *table, const char *text, uint32_t *state, problem *why);

// Every state given out so far is below this.
uint32_t block_table_state_count(const block_table *table);

// The next six take a state that this table gave out.

// The full name, with the namespace and all properties in alphabetical order. Interning it
// with BLOCK_NEWEST_VERSION gives block_table_current's state. It lasts as long as the table.
const char *block_table_name(const block_table *table, uint32_t state);
// The same with the names and values of `data_version`, for writing into a chunk of that version.
// Returns false, with today's name, for a block that the version lacks and would load as air.
bool block_table_name_in_version(const block_table *table, uint32_t state, int32_t data_version,
                                 char name[BLOCK_MAX_NAME_BYTES]);
// For a legacy state, the state of that name in the newest game. Any other is returned as it is.
uint32_t block_table_current(const block_table *table, uint32_t state);
bool block_table_is_air(const block_table *table, uint32_t state);
bool block_table_is_unknown(const block_table *table, uint32_t state);
// Fills all of `info` but its size. An unknown state is as assumed, and clear if undecided.
void block_table_describe(const block_table *table, uint32_t state, wick_block_info *info);

// Returns how many distinct unknown blocks were interned, and puts the alphabetically first
// `capacity` of their names in `names`. The names last as long as the table.
size_t block_table_unknown_names(block_table *table, const char **names, size_t capacity);

// Biomes are only names: any well-formed one is accepted. `minecraft:` is optional.
bool block_table_intern_biome(block_table *table, block_text name, uint32_t *biome, problem *why);
// NULL for a number that was not given out.
const char *block_table_biome_name(const block_table *table, uint32_t biome);

#endif
