// The input is a saved buffer or edit, without its checksum. It is loaded, written to a world,
// undone, and saved and loaded again.

#include "fuzz/workshop.h"

static bool try_buffer(workshop *shop, wick_handle world, const mc_buffer *sealed) {
    wick_handle loaded, edit, again;
    if (!WORKS(shop, edits.load_buffer, sealed->bytes, sealed->size, &loaded))
        return false;
    if (WORKS(shop, edits.flush, world, loaded, 0, &edit))
        use_edit(shop, edit);
    use_buffer(shop, loaded);
    mc_buffer saved = {0};
    MUST(shop, edits.save_buffer, loaded, append_to_buffer, &saved);
    MUST(shop, edits.load_buffer, saved.bytes, saved.size, &again);
    mc_buffer_free(&saved);
    return true;
}

static bool try_edit(workshop *shop, wick_handle world, const mc_buffer *sealed) {
    wick_handle loaded, again;
    if (!WORKS(shop, edits.load_edit, world, sealed->bytes, sealed->size, &loaded))
        return false;
    use_edit(shop, loaded);
    use_world(shop, world);
    mc_buffer saved = {0};
    MUST(shop, edits.save_edit, loaded, append_to_buffer, &saved);
    MUST(shop, edits.load_edit, world, saved.bytes, saved.size, &again);
    mc_buffer_free(&saved);
    return true;
}

static bool run(mc_span input, mc_error *why) {
    workshop shop;
    workshop_open(&shop);
    const wick_handle world = make_world(&shop, 0);
    mc_buffer sealed = with_checksum(input);
    const bool loaded = try_buffer(&shop, world, &sealed) || try_edit(&shop, world, &sealed);
    mc_buffer_free(&sealed);
    workshop_close(&shop);
    return loaded || mc_fail(why, "%s", shop.error.message);
}

static void make_seeds(fuzz_sink *sink) {
    workshop shop;
    workshop_open(&shop);
    const wick_handle world = make_world(&shop, 0);
    for (uint32_t i = 0; i < 4; i++) {
        const wick_handle made = make_buffer(&shop, i % WICK_TRACK_NONE, i == 3);
        mc_buffer saved_buffer = {0}, saved_edit = {0};
        MUST(&shop, edits.save_buffer, made, append_to_buffer, &saved_buffer);
        give_without_checksum(sink, saved_buffer);
        wick_handle edit;
        MUST(&shop, edits.flush, world, made, i == 2 ? WICK_EDIT_NO_UNDO : 0, &edit);
        tick_world(&shop, world, i ? 100 : 1);
        MUST(&shop, edits.save_edit, edit, append_to_buffer, &saved_edit);
        give_without_checksum(sink, saved_edit);
    }
    workshop_close(&shop);
}

const fuzz_target edit_target = {"edit", make_seeds, run};
