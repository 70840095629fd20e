#include "support/registry.h"

#include <wick/store.h>

#include "support/faults.h"

static wick_status describe(void *context, uint32_t id, wick_block_info *info) {
    MAY_FAIL(AT_DESCRIBE);
    const registry_quirks *quirks = context;
    const uint32_t state = id ^ quirks->renumbering;
    if (id >= WICK_FIRST_STAND_IN || (state && state == quirks->unknown_state))
        return WICK_ABSENT;
    toy_registry.describe(NULL, state, info);
    info->emission -= quirks->dim_torches && state == TOY_TORCH;
    return WICK_OK;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    MAY_FAIL(AT_NAME_OF);
    const registry_quirks *quirks = context;
    if (id >= WICK_FIRST_STAND_IN || (kind == WICK_NAME_BIOME && quirks->no_biomes))
        return WICK_ABSENT;
    char whole[16];
    *length = (uint32_t)snprintf(whole, sizeof whole, "%c%u", "sb"[kind], id ^ quirks->renumbering);
    memcpy(name, whole, *length < capacity ? *length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    MAY_FAIL(AT_ID_OF);
    const registry_quirks *quirks = context;
    char whole[16] = "";
    memcpy(whole, name, length < sizeof whole ? length : 0);
    const uint32_t number = (uint32_t)strtoul(whole + 1, NULL, 10);
    *id = (quirks->merges_variants ? number % TOY_STATES : number) ^ quirks->renumbering;
    const bool unknown =
        kind == WICK_NAME_BIOME ? quirks->no_biomes : number && number == quirks->unknown_name;
    return whole[0] != "sb"[kind] || unknown ? WICK_ABSENT : WICK_OK;
}

wick_registry naming_registry(registry_quirks *quirks) {
    return *SIZED(wick_registry, quirks, describe, name_of, id_of);
}
