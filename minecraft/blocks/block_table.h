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

typedef struct mc_blocks mc_blocks;

#define MC_AIR 0U    // the state minecraft:air, in every table
#define MC_PLAINS 0U // the biome minecraft:plains, likewise

// What light does in a block that is neither vanilla nor described by a file.
typedef enum mc_unknown_blocks {
    MC_UNKNOWN_UNDECIDED, // the registry answers WICK_ABSENT: clear, and the module logs it
    MC_UNKNOWN_TRANSPARENT,
    MC_UNKNOWN_OPAQUE,
} mc_unknown_blocks;

// Takes or releases the caller's mutex, which is held while a state or biome is added.
typedef void mc_lock(void *mutex, bool take);

// Returns a table that knows the vanilla blocks, or NULL. With no `lock`, it is for one thread.
mc_blocks *mc_blocks_create(const mc_allocator *allocator, mc_lock *lock, void *mutex,
                            mc_error *why);
const mc_allocator *mc_blocks_allocator(const mc_blocks *table);
// NULL is ignored.
void mc_blocks_destroy(mc_blocks *table);

// Set-up. Make these two calls from one thread, before the table is otherwise used.

// Adds or overrides states from the text of a blocks file (docs/blocks.md), in lower case and with
// '\n' for line ends. Messages call it `name`. A later file wins. After a failure the table is good
// only for destroying.
bool mc_blocks_load_text(mc_blocks *table, const char *name, mc_text text, mc_error *why);
void mc_blocks_assume(mc_blocks *table, mc_unknown_blocks assumption);

// Callbacks for wick_engine_options, which last as long as the table.
const wick_registry *mc_blocks_registry(mc_blocks *table);

// Finds a state as the game of `data_version` saved it in a palette. Old names and values become
// today's, omitted properties take their default, and properties that the block lacks are ignored.
// A block or a value that nobody described gives an unknown state, not a failure. Fails on text
// that cannot be a name.
//
// Where that version's light differed, the result is a legacy state: it has a number of its own and
// the light of that version, but the same name as the current state.
bool mc_blocks_intern(mc_blocks *table, mc_text name, const mc_property *properties,
                      size_t property_count, int32_t data_version, uint32_t *state, mc_error *why);

// The same for a palette that spells each state as one string, as schematics do.
bool mc_blocks_intern_text(mc_blocks *table, mc_text text, int32_t data_version, uint32_t *state,
                           mc_error *why);

// Finds a state that a person typed, such as "oak_stairs[facing=north]". Fails on a block, a
// property or a value that the table does not know, and names it.
bool mc_blocks_parse(mc_blocks *table, const char *text, uint32_t *state, mc_error *why);

// Every state given out so far is below this.
uint32_t mc_blocks_state_count(const mc_blocks *table);

// The next six take a state that this table gave out.

// The full name, with the namespace and all properties in alphabetical order. Interning it
// with MC_NEWEST_VERSION gives mc_blocks_current's state. It lasts as long as the table.
const char *mc_blocks_name(const mc_blocks *table, uint32_t state);
// The same with the names and values of `data_version`, for writing into a chunk of that version.
// Returns false, with today's name, for a block that the version lacks and would load as air.
bool mc_blocks_name_in_version(const mc_blocks *table, uint32_t state, int32_t data_version,
                               char name[MC_MAX_NAME_BYTES]);
// For a legacy state, the state of that name in the newest game. Any other is returned as it is.
uint32_t mc_blocks_current(const mc_blocks *table, uint32_t state);
bool mc_blocks_is_air(const mc_blocks *table, uint32_t state);
bool mc_blocks_is_unknown(const mc_blocks *table, uint32_t state);
// Fills all of `info` but its size. An unknown state is as assumed, and clear if undecided.
void mc_blocks_describe(const mc_blocks *table, uint32_t state, wick_block_info *info);

// Returns how many distinct unknown blocks were interned, and puts the alphabetically first
// `capacity` of their names in `names`. The names last as long as the table.
size_t mc_blocks_unknown_names(mc_blocks *table, const char **names, size_t capacity);

// Biomes are only names: any well-formed one is accepted. `minecraft:` is optional.
bool mc_blocks_intern_biome(mc_blocks *table, mc_text name, uint32_t *biome, mc_error *why);
// NULL for a number that was not given out.
const char *mc_blocks_biome_name(const mc_blocks *table, uint32_t biome);

#endif
