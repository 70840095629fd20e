// What the commands on saved worlds share: their options, and the world, blocks and engine.

#ifndef HOST_COMMANDS_SAVED_WORKSPACE_H
#define HOST_COMMANDS_SAVED_WORKSPACE_H

#include "anvil/traversal.h"
#include "cli/progress.h"
#include "session/session.h"
#include "support/scratch.h"

typedef struct world_options {
    const char *path;
    const char *dimension; // NULL for all
    anvil_selection selection;
    bool sky, no_sky;
    bool writes;        // the command changes the world, which a pack does not allow
    bool unpopulated;   // chunks that the game has yet to populate count as finished
    bool takes_any_age; // the command has a use for a world with only chunks from before 1.14
    bool takes_files;   // the command needs a pack's other files, and not only its terrain
    cli_list block_files;
    mc_unknown_blocks unknown; // undecided, they are lit as transparent
    common_options common;
} world_options;

world_options world_options_default(void);

// Whether --chunks was given.
bool world_options_select_chunks(const world_options *options);

// The blocks that the options describe, or NULL.
mc_blocks *world_options_load_blocks(const world_options *options, mc_error *why);

// --unpopulated, for the commands that can work on such chunks.
cli_option world_options_unpopulated(world_options *options);

// As cli_parse, with the operand WORLD and the options above besides the command's own.
bool world_options_parse(const command *self, const cli_option *own, int argc, char **argv,
                         world_options *options, int *status);

// The same for a command that works at one place in one dimension, and so has no --chunks.
bool world_options_parse_to_edit(const command *self, const cli_option *own, int argc, char **argv,
                                 world_options *options, int *status);

// For a command that needs none of the others: WORLD, and a --dimension that defaults to the first.
cli_option world_options_world(world_options *options);
cli_option world_options_one_dimension(world_options *options);

// It must not move while it is open.
typedef struct workspace {
    const world_options *options;
    anvil_world world; // with its skies settled
    mc_blocks *blocks;
    uint32_t brightest;
    session wick;
    // A pack is read as the region files that it unpacks to, in a scratch folder.
    scratch_folder scratch;
} workspace;

// Refuses a world that is too old. After a failure there is nothing to close.
bool workspace_open(workspace *space, const world_options *options, mc_error *why);
void workspace_close(workspace *space);

// Opens a workspace, runs `work` in it and closes it. Returns the exit status.
int workspace_run(const world_options *options, int (*work)(workspace *space, void *context),
                  void *context);

// Visits the parts that the options select, on as many threads as they say.
bool workspace_traverse(const workspace *space, unsigned keep, anvil_part_visitor *visit,
                        void *context, mc_error *why);

// A meter of the selected chunks.
progress workspace_progress(const workspace *space, const char *activity);

typedef struct band_lighting {
    void *context;
    // Whether to light the middle chunk.
    bool (*wants)(void *context, const mc_neighbourhood *around);
    // Runs on the calling thread. A failure ends the band.
    bool (*take)(void *context, const mc_neighbourhood *around, const wick_chunk_light *light,
                 mc_error *why);
} band_lighting;

bool workspace_light_band(const workspace *space, const anvil_band *band,
                          const band_lighting *lighting, mc_error *why);

#endif
