// The input is a scene, which is lit and drawn.

#include "anvil/saved_files.h"
#include "commands/plane/drawing.h"
#include "fuzz/fuzz.h"

// A larger picture would only take longer.
#define MAX_DRAWN_CELLS 4096

static bool run(mc_span input, mc_error *why) {
    write_file("input.scene", input.bytes, input.size);
    const common_options common = fuzz_options();
    plane_scene scene;
    if (!plane_scene_open(&scene, "input.scene", &common, why))
        return false;
    const uint64_t tiles = (uint64_t)scene.map.width * scene.map.height;
    if (tiles * scene.cells_per_tile * scene.cells_per_tile <= MAX_DRAWN_CELLS) {
        plane_drawing drawing;
        fuzz_require(plane_scene_draw(&scene, 1, &drawing, why));
        picture_free(&drawing.image);
    }
    plane_scene_close(&scene);
    return true;
}

static void make_seeds(fuzz_sink *sink) {
    fuzz_give_text(sink, "# Two rooms\nmap 3\naab\naéb\nend\nfloor é d0d8d0\ndoor 1 0 east open\n"
                         "door 1 1 north closed\nobject 1 1 2 2\nobject 7 4\nlight 4 1 9 ffc080\n"
                         "ambient 2 1 102030\nviewer 7 1 12\n");
    fuzz_give_text(sink, "\xEF\xBB\xBFMAP\r\n#.\r\nEnd # here\r\nfloor \"#\" 000000\r\n");
}

const fuzz_target scene_target = {"scene", make_seeds, run};
