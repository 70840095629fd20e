#include "commands/serve/commands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define FILL_USAGE "usage: /fill X Y Z X2 Y2 Z2 STATE"
enum { MAX_FILL_CELLS = 1 << 22 };

void put_commands(mc_buffer *out) {
    enum { ROOT = 0, LITERAL = 1, ARGUMENT = 2, RUNS = 4, STRING_PARSER = 5, TO_THE_END = 2 };
    const size_t packet = mc_begin_packet(out, MC_OUT_COMMANDS);
    // Five nodes, each with its kind, its children and its name; then which is the root.
    mc_put_fields(out, "vbvvvv", 5, ROOT, 3, 1, 2, 3);
    mc_put_fields(out, "bvs", LITERAL | RUNS, 0, "undo");
    mc_put_fields(out, "bvs", LITERAL | RUNS, 0, "spectate");
    mc_put_fields(out, "bvvs", LITERAL, 1, 4, "fill");
    mc_put_fields(out, "bvsvv", ARGUMENT | RUNS, 0, "x y z x2 y2 z2 state", STRING_PARSER,
                  TO_THE_END);
    mc_put_varint(out, 0);
    mc_end_sized(out, packet);
}

// Messages may quote a client, and only ASCII is sure to be valid in NBT.
static void send_chat(client *who, const char *message) {
    mc_error plain;
    mc_fail(&plain, "%s", message);
    for (char *letter = plain.message; *letter; letter++)
        *letter = *letter >= ' ' && *letter <= '~' ? *letter : '?';
    mc_put_packet(&who->output, MC_OUT_SYSTEM_CHAT, "tb", plain.message, false);
}

// A number, or ~ and an optional offset from the player.
static bool parse_coordinate(const char *word, double own, int32_t *value, mc_error *why) {
    if (!word)
        return mc_fail(why, FILL_USAGE);
    const bool relative = *word == '~';
    char *end;
    const double number = (double)strtol(word + relative, &end, 10) + (relative ? floor(own) : 0);
    if (*end || fabs(number) > WORLD_BORDER)
        return mc_fail(why, "'%s' is not a coordinate", word);
    *value = (int32_t)number;
    return true;
}

static bool parse_box(const client *who, char **words, wick_box *box, mc_error *why) {
    const double own[] = {who->at.x, who->at.y, who->at.z};
    int32_t corners[6] = {0}, low[3], high[3];
    for (int i = 0; i < 6; i++)
        if (!parse_coordinate(strtok_r(NULL, " ", words), own[i % 3], &corners[i], why))
            return false;
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = MIN(corners[axis], corners[axis + 3]);
        high[axis] = MAX(corners[axis], corners[axis + 3]);
        cells *= high[axis] - low[axis] + 1;
    }
    *box = (wick_box){low[0], low[1], low[2], high[0], high[1], high[2]};
    return cells <= MAX_FILL_CELLS || mc_fail(why, "a fill has at most %d blocks", MAX_FILL_CELLS);
}

static bool push_undo(client *who, wick_handle edit, mc_error *why) {
    const wick_handle forgotten = who->edit_count == UNDO_DEPTH ? who->edits[0] : 0;
    if (forgotten)
        memmove(who->edits, who->edits + 1, --who->edit_count * sizeof *who->edits);
    who->edits[who->edit_count++] = edit;
    who->editing = true;
    return !forgotten || EDIT_CALL(&who->server->live, why, release_edit, forgotten);
}

static bool fill(client *who, char **words, mc_error *why) {
    live_world *live = &who->server->live;
    wick_box box = {0};
    if (!parse_box(who, words, &box, why))
        return false;
    const char *block = strtok_r(NULL, " ", words);
    if (!block || strtok_r(NULL, " ", words))
        return mc_fail(why, FILL_USAGE);
    // A chunk that is not yet visible may still be written by the generator.
    for (int32_t z = box.min_z >> 4; z <= box.max_z >> 4; z++)
        for (int32_t x = box.min_x >> 4; x <= box.max_x >> 4; x++)
            if (!chunk_map_find(&who->server->visible, x, z))
                return mc_fail(why, "chunk %d, %d is not loaded", x, z);
    const wick_buffer_options options = {.size = sizeof options, .world = live->handle};
    uint32_t state;
    wick_handle blocks, edit;
    if (!mc_blocks_parse(who->server->blocks, block, &state, why) ||
        !EDIT_CALL(live, why, create_buffer, &options, &blocks))
        return false;
    const bool begun =
        EDIT_CALL(live, why, fill, blocks, &box, state) &&
        EDIT_CALL(live, why, flush, live->handle, blocks, WICK_EDIT_FAIL_IF_UNLOADED, &edit) &&
        push_undo(who, edit, why);
    return EDIT_CALL(live, why, destroy_buffer, blocks) && begun;
}

static bool undo(client *who, mc_error *why) {
    if (who->edit_count == 0)
        return mc_fail(why, "there is nothing to undo");
    who->editing = EDIT_CALL(&who->server->live, why, undo, who->edits[who->edit_count - 1],
                             WICK_EDIT_FAIL_IF_UNLOADED);
    return who->editing;
}

static bool dispatch(client *who, char *line, mc_error *why) {
    char *words;
    const char *verb = strtok_r(line, " ", &words);
    if (verb && strcmp(verb, "spectate") == 0) {
        who->spectating = !who->spectating;
        who->changed = true;
        mc_put_packet(&who->output, MC_OUT_GAME_EVENT, "bf", MC_GAME_EVENT_MODE,
                      (double)(who->spectating ? MC_MODE_SPECTATOR : MC_MODE_CREATIVE));
        return true;
    }
    if (!verb || (strcmp(verb, "fill") != 0 && strcmp(verb, "undo") != 0))
        return mc_fail(why, "the commands are /fill, /undo and /spectate");
    if (who->editing)
        return mc_fail(why, "your last edit is still running");
    return strcmp(verb, "fill") == 0 ? fill(who, &words, why) : undo(who, why);
}

void command_run(client *who, char *line) {
    mc_error why;
    if (!dispatch(who, line, &why))
        send_chat(who, why.message);
}

bool command_on_edit_event(server *self, const wick_event *event) {
    for (size_t i = 0; i < self->client_count; i++) {
        client *who = self->clients[i];
        if (!who->editing || who->edits[who->edit_count - 1] != event->subject)
            continue;
        if (event->kind == WICK_EVENT_EDIT_FAILED) {
            send_chat(who, event->data);
            who->edit_failed = true;
            return true;
        }
        const bool undone = event->detail == WICK_RUN_BACKWARD && !who->edit_failed;
        if (!who->edit_failed)
            send_chat(who, undone ? "undone" : "filled");
        who->editing = who->edit_failed = false;
        return !undone ||
               SERVER_CALL(self, self->live.edits.release_edit, who->edits[--who->edit_count]);
    }
    return true;
}
