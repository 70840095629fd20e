// Decides from the evidence what each unknown state is, and whether that can be trusted.
//
// A cell's neighbours may be unknown too, so it takes a survey before each of these calls, in their
// order.

#ifndef HOST_COMMANDS_LEARN_CONCLUSION_H
#define HOST_COMMANDS_LEARN_CONCLUSION_H

#include "commands/learn/states.h"

// Narrows each state's bounds to the hypotheses that its cells allow.
void conclude_bounds(state_list states);

// Picks one hypothesis for each state, and narrows its bounds to that.
void conclude_rows(state_list states);

// Now that the picks have been tested together, withdraws those that could change right light.
// `is_partial` says that the surveys left out a part of the world.
void conclude_review(state_list states, bool is_partial);

#endif
