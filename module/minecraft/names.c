#include "minecraft/names.h"

#include <stdio.h>

#include "minecraft/blocks/translation.h"
#include "world/encoding.h"
#include "world/stored_chunk.h"

static const char *noun_of(uint32_t kind) {
    return kind == WICK_NAME_STATE ? "state" : "biome";
}

// A name that is too long to be the game's counts as none. WICK_ABSENT leaves `error` alone.
static wick_status ask_name(const game *self, uint32_t kind, uint32_t id, mc_state_name *out,
                            wick_error *error) {
    uint32_t length = 0;
    TRY(registry_name_of(self->engine->registry, kind, id, out->bytes, sizeof out->bytes - 1,
                         &length, error));
    if (length >= sizeof out->bytes)
        return WICK_ABSENT;
    out->length = length;
    out->bytes[length] = '\0';
    return WICK_OK;
}

static wick_status ask_id(const game *self, uint32_t kind, mc_text name, uint32_t *id,
                          wick_error *error) {
    return registry_exact_id_of(self->engine->registry, kind, name.bytes, (uint32_t)name.length, id,
                                error);
}

static wick_status describe(void *context, uint32_t state, game_facts *facts, wick_error *error) {
    const game *self = context;
    mc_state_name name;
    const wick_status status = ask_name(self, WICK_NAME_STATE, state, &name, error);
    if (status != WICK_OK)
        return status == WICK_ABSENT ? WICK_OK : status;
    const mc_state_info found =
        mc_describe_in_version(&self->catalogue, mc_state_name_text(&name), self->data_version);
    facts->info = found.info;
    facts->is_known = !found.unknown;
    if (found.unknown)
        snprintf(facts->name, sizeof facts->name, "%.*s", (int)sizeof facts->name - 1,
                 name_printable(name.bytes, name.length).text);
    return WICK_OK;
}

static bool translate(const game *self, uint32_t kind, mc_text name, int32_t data_version,
                      mc_translation purpose, mc_state_name *out, mc_error *why) {
    return kind == WICK_NAME_BIOME
               ? mc_translate_biome(name, data_version, out, why)
               : mc_translate_state(&self->catalogue, name, data_version, purpose, out, why);
}

// A host may be lenient, and take an old name for another state: `cauldron[level=2]` for an empty
// cauldron. So its answer to the name as it stands comes first only if it spells that id just so.
static wick_status id_of(void *context, uint32_t kind, const char *bytes, uint32_t length,
                         uint32_t *id, wick_error *error) {
    const game *self = context;
    const mc_text name = {bytes, length};
    mc_state_name other;
    const wick_status literal = ask_id(self, kind, name, id, error);
    wick_status status = literal == WICK_OK ? ask_name(self, kind, *id, &other, error) : literal;
    if (status == WICK_OK ? mc_text_equal(name, mc_state_name_text(&other)) : status != WICK_ABSENT)
        return status;
    static const mc_translation purposes[] = {MC_FOR_MODDED, MC_FOR_VANILLA};
    for (size_t i = 0; i < sizeof purposes / sizeof *purposes; i++) {
        uint32_t found = 0;
        status = translate(self, kind, name, self->data_version, purposes[i], &other, NULL)
                     ? ask_id(self, kind, mc_state_name_text(&other), &found, error)
                     : WICK_ABSENT;
        if (status != WICK_ABSENT) {
            *id = found;
            return status;
        }
    }
    return literal;
}

static void forget(void *context) {
    game *self = context;
    name_cache_clear(&self->names);
}

const game_hooks minecraft_hooks = {.describe = describe, .id_of = id_of, .forget = forget};

wick_status host_id_of(game *self, uint32_t kind, mc_text name, uint32_t *id, wick_error *error) {
    const wick_status status = id_of(self, kind, name.bytes, (uint32_t)name.length, id, error);
    return status != WICK_ABSENT
               ? status
               : fail(error, WICK_ABSENT, "the registry has no %s called %s", noun_of(kind),
                      name_printable(name.bytes, name.length).text);
}

// The host's own spelling is already that of its version, and translating might merge two states.
static bool spell(const game *self, uint32_t kind, mc_text name, int32_t data_version,
                  mc_state_name *out, mc_error *why) {
    mc_state parsed;
    return data_version == self->data_version
               ? mc_state_parse(&parsed, name, why) && mc_state_format(&parsed, out, why)
               : translate(self, kind, name, data_version, MC_FOR_CHUNK, out, why);
}

wick_status host_name_of(game *self, uint32_t kind, uint32_t id, int32_t data_version,
                         mc_state_name *out, wick_error *error) {
    const uint32_t key[] = {kind, id, (uint32_t)data_version};
    const mc_text question = {(const char *)key, sizeof key},
                  known = name_cache_find(&self->names, NAME_OF_ID, question);
    if (known.bytes) {
        out->length = known.length - 1;
        memcpy(out->bytes, known.bytes, known.length);
        return WICK_OK;
    }
    mc_state_name given;
    const payload *stood_in = chunk_access_of(self->engine)->stood_in_for(self->engine, id);
    const wick_status status = stood_in ? WICK_OK : ask_name(self, kind, id, &given, error);
    TRY(status == WICK_ABSENT
            ? fail(error, WICK_INVALID, "the registry has no name for %s %u", noun_of(kind), id)
            : status);
    const mc_text name = stood_in ? (mc_text){(const char *)stood_in->bytes, stood_in->length}
                                  : mc_state_name_text(&given);
    mc_error why;
    if (!spell(self, kind, name, data_version, out, &why))
        return fail(error, WICK_INVALID, "the game cannot hold the name of %s %u: %s",
                    noun_of(kind), id, why.message);
    name_cache_add(&self->names, NAME_OF_ID, question, (mc_text){out->bytes, out->length + 1});
    return WICK_OK;
}
