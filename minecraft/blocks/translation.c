#include "minecraft/blocks/translation.h"

#include "minecraft/blocks/biomes.h"
#include "minecraft/blocks/history.h"
#include "minecraft/blocks/vanilla.h"

mc_state_info mc_describe_in_version(const mc_catalogue *catalogue, mc_text name,
                                     int32_t data_version) {
    const mc_state_info unknown = {
        .unknown = true, .info.flags = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE)};
    mc_state state;
    mc_state_info description;
    if (!mc_state_parse(&state, name, NULL))
        return unknown;
    mc_upgrade(&state, data_version);
    if (!mc_catalogue_resolve(catalogue, &state, false, &description, NULL))
        return unknown;
    if (mc_was_passable(&state, data_version))
        description.info.flags =
            mc_vanilla_flags(&(mc_vanilla_family){.motion = MC_PASSABLE}, &state);
    return description;
}

bool mc_translate_state(const mc_catalogue *catalogue, mc_text name, int32_t data_version,
                        mc_translation purpose, mc_state_name *out, mc_error *why) {
    mc_state given;
    if (!mc_state_parse(&given, name, why))
        return false;
    mc_upgrade(&given, MC_NEWEST_VERSION);
    mc_remove_qualifier(&given);
    mc_state state = given;
    if (!mc_catalogue_resolve(catalogue, &state, false, &(mc_state_info){0}, why))
        return false;
    for (size_t i = 0; purpose != MC_FOR_VANILLA && i < given.count; i++)
        if (!mc_state_find(&state, given.properties[i].name) &&
            !mc_state_add(&state, given.properties[i], why))
            return false;
    if (purpose != MC_FOR_CHUNK || mc_has_block(state.name, data_version))
        mc_downgrade(&state, data_version);
    if (purpose != MC_FOR_CHUNK)
        mc_fit_properties(&state, data_version);
    return mc_state_format(&state, out, why);
}

bool mc_translate_biome(mc_text name, int32_t data_version, mc_state_name *out, mc_error *why) {
    mc_state biome;
    if (!mc_state_init(&biome, name, why))
        return false;
    const char *renamed = mc_biome_name(mc_biome_number(biome.name), data_version);
    if (renamed)
        biome.name = mc_text_of(renamed);
    return mc_state_format(&biome, out, why);
}
