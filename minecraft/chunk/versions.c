#include "minecraft/chunk/versions.h"

#include <stdio.h>

static const struct {
    int32_t data_version;
    const char *name;
} releases[] = {
    {169, "1.9"},     {175, "1.9.1"},   {176, "1.9.2"},
    {183, "1.9.3"},   {184, "1.9.4"},   {510, "1.10"},
    {511, "1.10.1"},  {512, "1.10.2"},  {819, "1.11"},
    {921, "1.11.1"},  {922, "1.11.2"},  {1139, "1.12"},
    {1241, "1.12.1"}, {1343, "1.12.2"}, {1519, "1.13"},
    {1628, "1.13.1"}, {1631, "1.13.2"}, {MC_VERSION_OLDEST_READ, "1.14"},
};

void mc_explain_outdated(int32_t data_version, mc_error *why) {
    char game[80] = "Minecraft 1.8.9 or older (numeric block ids)";
    if (data_version > MC_VERSION_UNSTATED) {
        size_t next = 0;
        while (next + 1 < sizeof releases / sizeof *releases &&
               releases[next].data_version < data_version)
            next++;
        snprintf(game, sizeof game, "%sMinecraft %s (data version %d)",
                 releases[next].data_version == data_version ? "" : "a snapshot of ",
                 releases[next].name, data_version);
    }
    mc_fail(why,
            "saved by %s, and Wick reads 1.14 and later; upgrade the world with the game's "
            "Optimize World or a server's --forceUpgrade",
            game);
}
