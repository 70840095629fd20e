// The input is a schematic of any format, gzipped or plain. It is loaded, turned, and saved in a
// format that its length picks. That file must load, with as much in it.

#include "anvil/saved_files.h"
#include "anvil/snbt.h"
#include "edit/schematic_recipe.h"
#include "fuzz/workshop.h"
#include "minecraft/schematic/schematic.h"

// Saving takes memory for every cell of the extent.
#define MOST_SAVED_CELLS 50000

static wick_buffer_info count_contents(workshop *shop, wick_handle buffer) {
    wick_buffer_info info = {.size = sizeof info};
    MUST(shop, edits.buffer_info, buffer, &info);
    return info;
}

static void use(workshop *shop, wick_handle buffer, uint32_t choice) {
    wick_box box;
    MUST(shop, edits.get_extent, buffer, &box);
    if ((int64_t)(box.max_x - box.min_x + 1) * (box.max_y - box.min_y + 1) *
                (box.max_z - box.min_z + 1) >
            MOST_SAVED_CELLS ||
        !WORKS(shop, wick.minecraft.turn_buffer, buffer, choice % 3, choice / 3 % 4, &buffer))
        return;
    const wick_schematic_save_options options = {.size = sizeof options,
                                                 .format = WICK_SCHEMATIC_SPONGE_2 + choice % 4};
    wick_schematic_info info = {.size = sizeof info};
    mc_buffer file = {0};
    if (WORKS(shop, wick.minecraft.save_schematic, buffer, &options, append_to_buffer, &file,
              &info)) {
        wick_handle back;
        MUST(shop, wick.minecraft.load_schematic, file.bytes, file.size, NULL, &info, &back);
        const wick_buffer_info before = count_contents(shop, buffer),
                               after = count_contents(shop, back);
        fuzz_require(before.blocks == after.blocks && before.payloads == after.payloads &&
                     before.entities == after.entities);
    }
    mc_buffer_free(&file);
}

// Most inputs fail here, which is far quicker than opening an engine.
static bool may_load(mc_span input, mc_error *why) {
    mc_schematic parsed;
    mc_schematic_init(&parsed, NULL);
    const bool is_gzip = input.size > 0 && input.bytes[0] == 0x1F;
    const bool read = is_gzip || mc_schematic_read(&parsed, input, why);
    mc_schematic_free(&parsed);
    return read;
}

static bool run(mc_span input, mc_error *why) {
    if (!may_load(input, why))
        return false;
    common_options common = fuzz_options();
    common.minecraft_data_version = WICK_NEWEST_DATA_VERSION;
    workshop shop;
    if (!session_open(&shop.wick, &common, mc_blocks_registry(fuzz_blocks()), why))
        return strstr(why->message, "built without") != NULL;
    fuzz_require(session_bind(&shop.wick, WICK_EDIT_API, &shop.edits, sizeof shop.edits, why));
    wick_handle buffer;
    const bool loaded =
        SESSION_CALL(&shop.wick, why, shop.wick.minecraft.load_schematic, input.bytes, input.size,
                     NULL, &(wick_schematic_info){.size = sizeof(wick_schematic_info)}, &buffer);
    if (loaded)
        use(&shop, buffer, (uint32_t)input.size);
    session_close(&shop.wick);
    return loaded;
}

static void make_seeds(fuzz_sink *sink) {
    for (int version = 1; version <= 3; version++)
        fuzz_give(sink, make_sponge((sponge_recipe){.version = version}));
    fuzz_give(sink, make_structure(2, 0, true));
    fuzz_give(sink, make_litematica());
    fuzz_give(sink, snbt_document("{Schematic:{Version:3,Width:1s,Height:1s,Length:1s,Offset:[I;1,"
                                  "2,3],Metadata:{WorldEdit:{Origin:[I;4,5,6]}},"
                                  "Blocks:{Palette:{'rail[shape=north_east]':0},Data:[B;0]},"
                                  "Entities:[{Id:'item_frame',Pos:[0d,0d,0d],"
                                  "Data:{Facing:1b,ItemRotation:2b,block_pos:[I;0,0,0],Passengers:["
                                  "{Rotation:[1f,2f],Motion:[1d,2d,3d]}]}}]}}"));
    mc_buffer plain = make_structure(2, 0, false);
    fuzz_give(sink, compress_as(ANVIL_GZIP, mc_span_of(&plain)));
    fuzz_give(sink, plain);
}

const fuzz_target schematic_target = {"schematic", make_seeds, run};
