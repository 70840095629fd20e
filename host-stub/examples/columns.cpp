// A host in C++17 that keeps its blocks in columns, a layout that no view can describe. It runs a
// live world, lands an edit across a swap of the engine, and undoes it.
//
//     c++ -std=c++17 -I abi host-stub/examples/columns.cpp -ldl -o columns
//     ./columns build/module/libwick.so

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <utility>

#include <wick/edit.h>
#include <wick/light.h>
#include <wick/loader.h>
#include <wick/world.h>

namespace {

enum Block : uint16_t { air, stone, torch };
constexpr int32_t height = 32;

using LightArray = std::array<uint8_t, WICK_LIGHT_BYTES>;

struct Chunk {
    uint16_t columns[16][16][height] = {};  // by x, then z, then y
    std::map<int32_t, LightArray> light[2]; // by kind, then by section

    // `cell` is a wick_cell_index.
    uint16_t &at(int32_t section_y, uint32_t cell) {
        return columns[cell & 15][cell >> 4 & 15][section_y * 16 + (cell >> 8)];
    }
};

using Chunks = std::map<std::pair<int32_t, int32_t>, Chunk>;

// No exception may cross the module, so the callbacks are noexcept. One that can throw must catch,
// and return WICK_HOST_FAILED.

wick_status describe(void *, uint32_t state, wick_block_info *info) noexcept {
    info->opacity = state == stone ? 15 : 0;
    info->emission = state == torch ? 14 : 0;
    return state <= torch ? WICK_OK : WICK_ABSENT;
}

wick_status acquire(void *context, int32_t x, int32_t z, uint32_t, void **chunk) noexcept {
    auto &chunks = *static_cast<Chunks *>(context);
    const auto found = chunks.find({x, z});
    if (found == chunks.end())
        return WICK_ABSENT;
    *chunk = &found->second;
    return WICK_OK;
}

wick_status view_blocks(void *, void *chunk, int32_t section_y, wick_view *view) noexcept {
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        view->buffer[cell] = static_cast<Chunk *>(chunk)->at(section_y, cell);
    view->data = view->buffer;
    view->bits = 32;
    return WICK_OK;
}

wick_status write_cells(void *, void *chunk, int32_t section_y, const uint16_t *cells,
                        const uint32_t *states, uint32_t count) noexcept {
    for (uint32_t i = 0; i < count; i++)
        static_cast<Chunk *>(chunk)->at(section_y, cells[i]) = static_cast<uint16_t>(states[i]);
    return WICK_OK;
}

// A struct of the ABI with its size set, and all else at its default.
template <typename Struct> Struct sized() {
    Struct value{};
    value.size = sizeof value;
    return value;
}

// Makes a call that takes a wick_error last, and throws if it fails.
template <typename Function, typename... Arguments>
void checked(Function function, Arguments... arguments) {
    wick_error error;
    if (function(arguments..., &error) != WICK_OK)
        throw std::runtime_error(error.message);
}

// The module and its engine. The loader holds the addresses of the tables, so this cannot move.
class Wick {
  public:
    wick_world_api worlds{};
    wick_edit_api edits{};

    Wick(const char *path, const wick_engine_options &options) {
        checked(wick_open, &loader, path, &options);
        try {
            checked(wick_bind, &loader, WICK_WORLD_API, &worlds, sizeof worlds);
            checked(wick_bind, &loader, WICK_EDIT_API, &edits, sizeof edits);
        } catch (...) {
            wick_close(&loader);
            throw;
        }
    }
    Wick(const Wick &) = delete;
    Wick &operator=(const Wick &) = delete;
    ~Wick() {
        wick_close(&loader);
    }

    // Never keep it: a swap replaces it.
    wick_engine *engine() const {
        return loader.engine;
    }

    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) {
        checked(function, engine(), arguments...);
    }

    void swap_engine(const char *path) {
        checked(wick_swap, &loader, path);
    }

  private:
    wick_loader loader{};
};

// Two chunks from west to east, with a floor of stone below y = 4.
wick_handle open_world(Wick &wick, Chunks &chunks) {
    auto supplier = sized<wick_supplier>();
    supplier.context = &chunks;
    supplier.acquire = acquire;
    supplier.view_blocks = view_blocks;
    supplier.write_cells = write_cells;

    auto options = sized<wick_world_options>();
    options.flags = WICK_WORLD_BOUNDED;
    options.max_chunk_x = 1;
    options.height = height;
    options.supplier = &supplier;

    wick_handle world = 0;
    wick.call(wick.worlds.create_world, &options, &world);
    for (int32_t x = 0; x <= options.max_chunk_x; x++) {
        for (auto &row : chunks[{x, 0}].columns)
            for (auto &column : row)
                std::fill_n(column, 4, stone);
        wick.call(wick.worlds.load_chunk, world, x, 0, 0, 0);
    }
    return world;
}

void keep_light(Chunks &chunks, const wick_event &event) {
    LightArray &array = chunks.at({event.x, event.z}).light[event.detail][event.y];
    if (event.value == WICK_LEVEL_MIXED)
        std::copy_n(static_cast<const uint8_t *>(event.data), array.size(), array.begin());
    else
        array.fill(static_cast<uint8_t>(event.value * 0x11));
}

void apply_events(Wick &wick, wick_handle world, Chunks &chunks) {
    std::array<wick_event, 64> events;
    uint32_t count = 0;
    do {
        wick.call(wick.worlds.poll_events, world, events.data(), events.size(), sizeof events[0],
                  &count);
        for (uint32_t i = 0; i < count; i++) {
            if (events[i].kind == WICK_EVENT_LIGHT)
                keep_light(chunks, events[i]);
            else if (events[i].kind == WICK_EVENT_EDIT_FAILED)
                std::fprintf(stderr, "edit: %s\n", static_cast<const char *>(events[i].data));
        }
    } while (count > 0);
}

// A server makes one such tick in each of its own, without WICK_TICK_WAIT.
void settle(Wick &wick, wick_handle world, Chunks &chunks) {
    auto tick = sized<wick_tick>();
    tick.flags = WICK_TICK_WAIT;
    tick.nanoseconds = 2'000'000;
    auto report = sized<wick_tick_report>();
    do {
        wick.call(wick.worlds.tick, world, &tick, &report);
        apply_events(wick, world, chunks);
    } while (report.pending > 0);
}

// Queues a roof over both chunks' border, and a torch under it.
wick_handle build_shelter(Wick &wick, wick_handle world) {
    const wick_box roof = {10, 8, 0, 21, 8, 15};
    wick_handle buffer = 0, edit = 0;
    wick.call(wick.edits.create_buffer, nullptr, &buffer);
    wick.call(wick.edits.fill, buffer, &roof, stone);
    wick.call(wick.edits.set_block, buffer, 14, 4, 8, torch);
    wick.call(wick.edits.flush, world, buffer, 0, &edit);
    wick.call(wick.edits.destroy_buffer, buffer);
    return edit;
}

// Prints the host's own copy of the light on the floor, from x = 12 to 19 at z = 8.
void print_row(const char *title, const Chunks &chunks) {
    std::printf("%s:", title);
    for (const uint32_t kind : {WICK_BLOCK_LIGHT, WICK_SKY_LIGHT}) {
        std::printf(kind == WICK_BLOCK_LIGHT ? " block" : ", sky");
        for (int32_t x = 12; x <= 19; x++) {
            const LightArray &array = chunks.at({x >> 4, 0}).light[kind].at(0);
            std::printf(" %u", wick_nibble(array.data(), wick_cell_index(x, 4, 8)));
        }
    }
    std::printf("\n");
}

void run(const char *path) {
    auto registry = sized<wick_registry>();
    registry.describe = describe;
    auto options = sized<wick_engine_options>();
    options.registry = &registry;

    Chunks chunks; // the supplier's context, which must outlive the world
    Wick wick(path, options);
    const wick_handle world = open_world(wick, chunks);
    settle(wick, world, chunks);
    print_row("loaded", chunks);

    // The edit is still to be written: the new engine takes it over, with every handle.
    const wick_handle edit = build_shelter(wick, world);
    wick.swap_engine(path);
    settle(wick, world, chunks);
    print_row("edited", chunks);

    wick.call(wick.edits.undo, edit, 0);
    wick.call(wick.edits.release_edit, edit);
    settle(wick, world, chunks);
    print_row("undone", chunks);
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: columns MODULE\n");
        return 2;
    }
    try {
        run(argv[1]);
        return 0;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "columns: %s\n", failure.what());
        return 1;
    }
}
