// The input is a chunk's NBT for import_chunk. What export_chunk then gives must import again, and
// give the same bytes. An input that is a template becomes a chunk's data, and is only exported.

#include <stdio.h>

#include <wick/minecraft.h>

#include "anvil/chunk_recipe.h"
#include "anvil/snbt.h"
#include "fuzz/workshop.h"
#include "minecraft/template/template.h"

typedef struct server {
    wick_loader wick;
    wick_store_api stores;
    wick_minecraft_api minecraft;
    wick_handle store;
    wick_error error;
} server;

#define WORKS_IN(self, call, ...)                                                                  \
    ((self)->call((self)->wick.engine, (self)->store, 0, 0, __VA_ARGS__, &(self)->error) == WICK_OK)

// The block table would take a mod's names too, and leave no work for stand-ins.
static wick_status id_of(void *blocks, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    return length > 0 && name[0] == 'm' && !memmem(name, length, "mod", 3)
               ? mc_blocks_registry(blocks)->id_of(blocks, kind, name, length, id)
               : WICK_ABSENT;
}

static void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t stand_in) {
    (void)context, (void)kind, (void)stand_in;
    stateless_read(name, length);
}

static bool import(server *self, mc_span nbt) {
    const wick_import_options options = {.size = sizeof options, .missing = note_missing};
    return WORKS_IN(self, minecraft.import_chunk, nbt.bytes, nbt.size, &options);
}

static bool export(server *self, mc_buffer *nbt) {
    mc_buffer_clear(nbt);
    return WORKS_IN(self, minecraft.export_chunk, append_to_buffer, nbt);
}

// The first trip may give a block another name, as the game would. Later ones change nothing.
static bool go_round(server *self, mc_span input) {
    mc_buffer first = {0}, second = {0};
    mc_reader reader;
    const bool is_template = mc_template_open(input, &reader) != MC_NO_TEMPLATE;
    const bool done =
        (is_template ? WORKS_IN(self, stores.set_chunk_data, input.bytes, (uint32_t)input.size)
                     : import(self, input)) &&
        export(self, &first);
    if (done && !is_template) {
        fuzz_require(import(self, mc_span_of(&first)) && export(self, &first));
        fuzz_require(import(self, mc_span_of(&first)) && export(self, &second));
        fuzz_require(mc_span_equals(mc_span_of(&first), mc_span_of(&second)));
    }
    mc_buffer_free(&first);
    mc_buffer_free(&second);
    return done;
}

static bool run(mc_span input, mc_error *why) {
    wick_registry registry = *mc_blocks_registry(fuzz_blocks());
    registry.id_of = id_of;
    const wick_engine_options options = {.size = sizeof options,
                                         .workers = WICK_NO_WORKERS,
                                         .registry = &registry,
                                         .minecraft_data_version = WICK_NEWEST_DATA_VERSION};
    const wick_store_options shape = {.size = sizeof shape, .min_y = -16, .height = 64};
    server self;
    fuzz_require(
        wick_open(&self.wick, fuzz_options().module, &options, NULL) == WICK_OK &&
        wick_bind(&self.wick, WICK_STORE_API, &self.stores, sizeof self.stores, NULL) == WICK_OK &&
        wick_bind(&self.wick, WICK_MINECRAFT_API, &self.minecraft, sizeof self.minecraft, NULL) ==
            WICK_OK &&
        self.stores.create_store(self.wick.engine, &shape, &self.store, NULL) == WICK_OK);
    const bool done = go_round(&self, input) || mc_fail(why, "%s", self.error.message);
    wick_close(&self.wick);
    return done;
}

static mc_buffer with_every_part(void) {
    char text[256];
    snprintf(text, sizeof text,
             "{DataVersion:%d,Status:'full',"
             "sections:[{Y:0b,'mod:tag':'kept',biomes:{palette:['river','mod:bog'],data:[L;6]}}],"
             "block_entities:[{id:'chest',x:3,y:3,z:3}]}",
             GAME_1_21_10);
    return snbt_document(text);
}

static void make_seeds(fuzz_sink *sink) {
    static const uint16_t cells[WICK_SECTION_CELLS] = {1, 2, 3, [999] = 2};
    const section_recipe sections[] = {
        {.y = 1,
         .palette = PALETTE("air", "cauldron[level=2]", "mod:pipe[a=b]", "chain"),
         .cells = cells},
        {.y = 9, .palette = PALETTE("minecraft:air")}};
    static const struct {
        int32_t version;
        size_t biomes;
    } forms[] = {{GAME_1_14_4, 256},
                 {GAME_1_16_5, 1024},
                 {GAME_1_17_1, 256},
                 {GAME_1_20_4, 0},
                 {GAME_26_3, 0}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        fuzz_give(sink, write_chunk(&(chunk_recipe){.version = forms[i].version,
                                                    .biome_count = forms[i].biomes,
                                                    .sections = sections,
                                                    .section_count = 2}));
    mc_buffer nbt = with_every_part(), data = {0};
    mc_put_skeleton_template(&data, mc_span_of(&nbt));
    fuzz_give(sink, nbt);
    fuzz_give(sink, data);
}

const fuzz_target import_target = {"import", make_seeds, run};
