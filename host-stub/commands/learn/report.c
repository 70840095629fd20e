#include "commands/learn/report.h"

#include <stdio.h>

#include "cli/output.h"
#include "commands/saved/notes.h"

#define STATES_IN_TEXT 20U

const term basis_terms[BASES] = {
    [BASIS_CERTAIN] = {"certain", "its cells allow one emission and one opacity"},
    [BASIS_SIBLINGS] = {"siblings", "other states of the block settle what its cells leave open"},
    [BASIS_HARMLESS] = {"harmless", "the values that fit all give the same light in this world"},
    [BASIS_LIKELY] = {"likely", "the best fit, but stale light may have misled it"},
    [BASIS_NONE] = {"no_row", "a guess could change light, so it stays unknown"},
};

const term doubt_terms[DOUBTS] = {
    [DOUBT_NO_FIT] = {"no_fit", "nothing fits: it seems to have a shape of its own, or much of "
                                "its light is stale"},
    [DOUBT_EMISSION_VARIES] = {"emission_varies", "it gives light in some places only"},
    [DOUBT_NAME] = {"bad_name", "a blocks file cannot hold its name"},
    [DOUBT_COVERS_OTHER] = {"covers_other",
                            "its row would also describe a state that must stay unknown"},
    [DOUBT_ONLY_UNLIT] = {"only_unlit", "it was seen only in unlit chunks"},
    [DOUBT_MATTERS_UNLIT] = {"matters_unlit", "what is open matters where no light is saved"},
    [DOUBT_MATTERS_UNREAD] = {"matters_unread", "what is open may matter outside the selection"},
    [DOUBT_NEVER_BESIDE_LIGHT] = {"never_beside_light", "it was never seen beside light"},
    [DOUBT_EMISSION_HIDDEN] = {"emission_hidden", "brighter light may hide its own"},
    [DOUBT_OPACITY_RANGE] = {"opacity_range", "its opacity is known only as a range"},
    [DOUBT_SHAPE_OPEN] = {"shape_open", "another shape fits too"},
};

bool learn_was_partial(const learn_report *report) {
    const world_options *options = report->space->options;
    return options->dimension || world_options_select_chunks(options);
}

static size_t count_with(state_list states, basis wanted) {
    size_t count = 0;
    for (size_t i = 0; i < states.count; i++)
        count += states.items[i]->basis == wanted;
    return count;
}

static void print_doubts(state_list states) {
    bool any = false;
    for (int reason = 0; reason < DOUBTS; reason++) {
        size_t count = 0;
        for (size_t i = 0; i < states.count; i++)
            count += states.items[i]->doubts >> reason & 1;
        if (count > 0 && !any)
            puts("\nWhat could not be told, by states");
        any |= count > 0;
        notes_print_count_if_any(doubt_terms[reason].key, count, doubt_terms[reason].meaning);
    }
}

static void print_states_without_row(state_list states) {
    size_t total = count_with(states, BASIS_NONE), listed = 0;
    if (total > 0)
        puts("\nStill unknown");
    for (size_t i = 0; i < states.count && listed < STATES_IN_TEXT; i++) {
        const unknown_state *state = states.items[i];
        if (state->basis != BASIS_NONE)
            continue;
        cli_print_line("  %s: %s", state->name, doubt_terms[__builtin_ctz(state->doubts)].key);
        listed++;
    }
    if (total > listed)
        cli_print_line("  and %s more; see the file", cli_count(total - listed).text);
}

void learn_print_text(const learn_report *report) {
    state_list states = report->states;
    cli_print_line("%s", report->space->options->path);
    notes_print_count("chunks", report->chunks.stored, "");
    notes_print_count("lit", report->chunks.lit, "only these are evidence");
    notes_print_count_if_any("damaged", report->chunks.damaged, "named on standard error");
    notes_print_count("unknown states", states.count, "");
    for (basis each = 0; each < BASES; each++)
        notes_print_count_if_any(basis_terms[each].key, count_with(states, each),
                                 basis_terms[each].meaning);
    print_doubts(states);
    print_states_without_row(states);
    putchar('\n');
    if (states.count == 0) {
        cli_print_line("No block is unknown, so there is nothing to learn. %s has no rows.",
                       report->path);
        return;
    }
    cli_print_line("Wrote rows for %s of %s unknown states to %s. Took %s.",
                   cli_count(states.count - count_with(states, BASIS_NONE)).text,
                   cli_count(states.count).text, report->path, cli_duration(report->seconds).text);
}

static json_t *json_of_place(const anvil_world *world, cell_place place) {
    if (!place.is_set)
        return json_null();
    return json_pack("{so si si si}", "dimension",
                     cli_json_text(world->dimensions[place.dimension].name), "x", place.x, "y",
                     place.y, "z", place.z);
}

static json_t *json_of_state(const anvil_world *world, const unknown_state *state) {
    const evidence *found = &state->found;
    json_t *doubts = json_array();
    for (int reason = 0; reason < DOUBTS; reason++)
        if (state->doubts >> reason & 1)
            doubts = cli_json_append(doubts, json_string(doubt_terms[reason].key));
    return json_pack(
        "{so ss si si ss s[ii] s[ii] so sI sI sI sI so so}", "state", cli_json_text(state->name),
        "basis", basis_terms[state->basis].key, "emission", state->best.emission, "opacity",
        state->best.opacity, "shape", state->shapes[state->best.shape].name, "emission_range",
        state->emission.least, state->emission.most, "opacity_range", state->opacity.least,
        state->opacity.most, "doubts", doubts, "cells", (json_int_t)found->cells[CELL_LIT], "for",
        (json_int_t)evidence_for(found, state->best), "against",
        (json_int_t)evidence_against(found, state->best), "untested",
        (json_int_t)found->cells[CELL_UNTESTED], "example", json_of_place(world, found->example),
        "counterexample", json_of_place(world, found->counterexample));
}

json_t *learn_json(const learn_report *report) {
    state_list states = report->states;
    json_t *bases = json_object(), *list = json_array();
    for (basis each = 0; each < BASES; each++)
        bases = cli_json_merge(
            bases, json_pack("{sI}", basis_terms[each].key, (json_int_t)count_with(states, each)));
    for (size_t i = 0; i < states.count; i++)
        list = cli_json_append(list, json_of_state(&report->space->world, states.items[i]));
    return json_pack("{so sI sI sI sb sI sI so so sf}", "file", cli_json_text(report->path),
                     "chunks", (json_int_t)report->chunks.stored, "lit",
                     (json_int_t)report->chunks.lit, "damaged", (json_int_t)report->chunks.damaged,
                     "partial", learn_was_partial(report), "unknown_states",
                     (json_int_t)states.count, "rows",
                     (json_int_t)(states.count - count_with(states, BASIS_NONE)), "bases", bases,
                     "states", list, "seconds", report->seconds);
}
