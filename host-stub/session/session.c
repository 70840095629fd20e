#include "session/session.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "session/module_location.h"

static bool locate_module(char *path, size_t capacity, mc_error *why) {
    char folder[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", folder, sizeof folder);
    char *slash = length > 0 ? memrchr(folder, '/', (size_t)length) : NULL;
    if (!slash)
        return mc_fail(why, "cannot tell where this program is; name the module with --module");
    *slash = '\0';

    static const char *const places[] = {MODULE_IN_BUILD_TREE, MODULE_WHEN_INSTALLED};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int needed = snprintf(path, capacity, "%s/%s", folder, places[i]);
        if ((size_t)needed < capacity && access(path, F_OK) == 0)
            return true;
    }
    return mc_fail(why, "found no module at %s or %s, starting from %s; name one with --module",
                   places[0], places[1], folder);
}

static bool choose_module(session *wick, const char *named, mc_error *why) {
    if (!named)
        return locate_module(wick->module_path, sizeof wick->module_path, why);
    if (strlen(named) >= sizeof wick->module_path)
        return mc_fail(why, "the module's path is too long");
    memcpy(wick->module_path, named, strlen(named) + 1);
    return true;
}

static void log_to_stderr(void *context, uint32_t level, const char *message) {
    (void)context;
    const char *severity = level == WICK_LOG_ERROR     ? "error"
                           : level == WICK_LOG_WARNING ? "warning"
                                                       : "note";
    cli_warn("module %s: %s", severity, message);
}

static bool bind_light(session *wick, mc_error *why) {
    const wick_light_api *light = &wick->light;
    if (!session_bind(wick, WICK_LIGHT_API, &wick->light, sizeof wick->light, why))
        return false;
    return (light->light_section && light->light_chunk && light->light_chunks) ||
           mc_fail(why, "%s: its table " WICK_LIGHT_API " is incomplete", wick->module_path);
}

bool session_open(session *wick, const common_options *common, const wick_registry *registry,
                  mc_error *why) {
    memset(wick, 0, sizeof *wick);
    if (!choose_module(wick, common->module, why) || !arena_open(&wick->memory, why))
        return false;
    wick->registry = *registry;
    wick->services = (wick_services){.size = sizeof wick->services,
                                     .context = &wick->memory,
                                     .allocate = arena_allocate,
                                     .deallocate = arena_deallocate,
                                     .log = log_to_stderr};
    wick->options = (wick_engine_options){
        .size = sizeof wick->options,
        .workers = (uint32_t)cli_engine_setting(common->threads, WICK_NO_WORKERS),
        .kept_bytes = cli_engine_setting(common->kept_bytes, WICK_NO_CACHE),
        .registry = &wick->registry,
        .services = &wick->services,
        .minecraft_data_version = common->minecraft_data_version};
    wick_error error;
    if (wick_open(&wick->loader, wick->module_path, &wick->options, &error) != WICK_OK)
        mc_fail(why, "cannot load the module: %s", error.message);
    else if (bind_light(wick, why) &&
             session_bind(wick, WICK_STORE_API, &wick->stores, sizeof wick->stores, why) &&
             (!common->minecraft_data_version ||
              session_bind(wick, WICK_MINECRAFT_API, &wick->minecraft, sizeof wick->minecraft,
                           why)))
        return true;
    session_close(wick);
    return false;
}

bool session_require_game(const session *wick, mc_error *why) {
    return wick->minecraft.load_schematic || mc_fail(why, "the module has no " WICK_MINECRAFT_API);
}

void session_close(session *wick) {
    wick_close(&wick->loader);
    arena_close(&wick->memory);
}

bool session_bind(session *wick, const char *name, void *table, uint32_t size, mc_error *why) {
    wick_error error;
    return wick_bind(&wick->loader, name, table, size, &error) == WICK_OK ||
           mc_fail(why, "%s: %s", wick->module_path, error.message);
}

static wick_engine_info describe_engine(const session *wick) {
    wick_engine_info info = {.size = sizeof info};
    if (wick->loader.core.engine_info)
        wick->loader.core.engine_info(wick->loader.engine, &info, NULL);
    return info;
}

void session_print_report(const session *wick) {
    wick_engine_info info = describe_engine(wick);
    arena_statistics memory = arena_measure(&wick->memory);
    char held[64] = "";
    if (memory.resident_bytes)
        snprintf(held, sizeof held, ", %s resident", cli_bytes(memory.resident_bytes).text);
    cli_print_line("Wick %s (%s); %s arena: %s at the peak, %s allocations%s", info.version,
                   info.cpu, memory.allocator, cli_bytes(memory.peak_bytes).text,
                   cli_count(memory.allocations).text, held);
}

json_t *session_json_report(const session *wick) {
    wick_engine_info info = describe_engine(wick);
    arena_statistics memory = arena_measure(&wick->memory);
    json_t *arena_report = json_pack(
        "{ss sI sI sI sI sI sI}", "allocator", memory.allocator, "allocations",
        (json_int_t)memory.allocations, "live_bytes", (json_int_t)memory.live_bytes, "peak_bytes",
        (json_int_t)memory.peak_bytes, "allocated_bytes", (json_int_t)memory.allocated_bytes,
        "resident_bytes", (json_int_t)memory.resident_bytes, "mapped_bytes",
        (json_int_t)memory.mapped_bytes);
    return json_pack("{so so so sI sI so}", "module", cli_json_text(wick->module_path), "version",
                     cli_json_text(info.version), "cpu", cli_json_text(info.cpu), "workers",
                     (json_int_t)info.workers, "kept_bytes", (json_int_t)info.kept_bytes, "arena",
                     arena_report);
}
