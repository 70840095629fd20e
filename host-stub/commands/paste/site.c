#include "commands/paste/site.h"

#include "cli/output.h"
#include "support/interruption.h"

int site_run(world_options *options, int (*work)(site *place, void *context), void *context) {
    site place = {0};
    mc_error why;
    options->common.minecraft_data_version = WICK_NEWEST_DATA_VERSION;
    if (!workspace_open(&place.space, options, &why))
        return cli_fail(&options->common, &why);
    anvil_world_keep_first(&place.space.world);
    interruption_catch();
    const bool is_open =
        session_bind(&place.space.wick, WICK_EDIT_API, &place.edits, sizeof place.edits, &why) &&
        anvil_lock_world(&place.lock, &place.space.world,
                         options->writes ? LOCK_TO_WRITE : LOCK_TO_READ, &why) &&
        chunk_files_open(&place.files, &place.space.world.dimensions[0], place.space.blocks, &why);
    const int status = is_open ? work(&place, context) : cli_fail(&options->common, &why);
    chunk_files_close(&place.files);
    anvil_unlock(&place.lock);
    workspace_close(&place.space);
    interruption_pass_on();
    return status;
}
