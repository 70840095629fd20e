// Linked into the targets' copy of the module. A swap's state holds the addresses of callbacks,
// which no reader can check. So they are replaced where they enter, unless they are NULL.

#include "fuzz/callbacks.h"
#include "fuzz/wrap.h"
#include "gen/pipeline.h"
#include "store/clone_group.h"
#include "store/coder.h"
#include "world/supplier.h"

__attribute__((visibility("default"))) const fuzz_callbacks *fuzz_forced_callbacks;

#define FORCE(owner, model, call)                                                                  \
    ((owner).call = (owner).call ? fuzz_forced_callbacks->model.call : NULL)

FUZZ_WRAP(supplier_read);
wick_status wrap_supplier_read(wick_supplier *ours, const wick_supplier *theirs,
                               wick_error *error) {
    const wick_status status = real_supplier_read(ours, theirs, error);
    if (status != WICK_OK || !fuzz_forced_callbacks)
        return status;
    FORCE(*ours, supplier, acquire);
    FORCE(*ours, supplier, release);
    FORCE(*ours, supplier, view_blocks);
    FORCE(*ours, supplier, view_light);
    FORCE(*ours, supplier, write_section);
    FORCE(*ours, supplier, write_cells);
    FORCE(*ours, supplier, read_biomes);
    FORCE(*ours, supplier, write_biomes);
    FORCE(*ours, supplier, list_payloads);
    FORCE(*ours, supplier, write_payload);
    return WICK_OK;
}

FUZZ_WRAP(pipeline_create);
wick_status wrap_pipeline_create(world *w, const wick_pipeline_options *options,
                                 wick_error *error) {
    wick_stage stages[WICK_MAX_STAGES];
    wick_pipeline_options forced = *options;
    for (uint32_t i = 0; fuzz_forced_callbacks && i < options->stage_count; i++) {
        stages[i] = options->stages[i];
        FORCE(stages[i], stage, run);
        forced.stages = stages;
    }
    return real_pipeline_create(w, &forced, error);
}

FUZZ_WRAP(group_create);
wick_status wrap_group_create(wick_engine *engine, const wick_store_options *options,
                              clone_group **out, wick_error *error) {
    wick_store_options forced = *options;
    wick_codec codec;
    if (fuzz_forced_callbacks && options->codec) {
        codec = *options->codec;
        FORCE(codec, codec, encode);
        FORCE(codec, codec, decode);
        forced.codec = &codec;
    }
    return real_group_create(engine, &forced, out, error);
}

// A host's codec may have any ratio, so the module must take the memory that such a chunk claims.
FUZZ_WRAP(coder_decompress);
wick_status wrap_coder_decompress(coder *with, const wick_codec *codec, uint32_t level,
                                  const uint8_t *bytes, size_t length, size_t plain_length,
                                  reader *out, wick_error *error) {
    if (codec && plain_length > length + UINT16_MAX)
        return fail(error, WICK_DAMAGED, "the targets' codec only copies");
    return real_coder_decompress(with, codec, level, bytes, length, plain_length, out, error);
}
